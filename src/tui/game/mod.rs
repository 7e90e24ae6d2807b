//! The screen on which a game is played.

mod campaign;
mod command_line;
mod completion;
mod hints;
mod keys;
mod menus;
mod phones;
mod reading;
mod saving;
mod setting_list;
mod settings;

pub use hints::hints;
pub use keys::press;
use ratatui::Frame;
use ratatui::layout::Rect;
pub use reading::{briefing_lines, open_log};
pub use saving::save_elsewhere;
pub use setting_list::{Change, SettingList};

use super::atlas::Atlas;
use super::board::{Board, Scene};
use super::{Action, Context, Input, KeyHint, Screen, Table};
use crate::engine::{Id, Inspection, Logged};

/// More steps than the tallest terminal shows.
const LOG_TAIL: usize = 40;

#[derive(Default)]
pub struct GameScreen {
    board: Board,
    /// The latest steps, latest first.
    log: Vec<Logged>,

    inspected: Option<(Id, Inspection)>,
}

impl GameScreen {
    fn inspect_picked(&mut self, table: &Table) {
        if self.inspected.as_ref().map(|(id, _)| id) != table.picked.as_ref() {
            self.inspected = table.picked.clone().map(|id| (id.clone(), table.game().inspect(table.reader(), &id)));
        }
    }
}

impl Screen for GameScreen {
    fn draw(&mut self, frame: &mut Frame, area: Rect, cx: &Context) {
        let Some(table) = &cx.table else { return };
        self.inspect_picked(table);
        let scene = Scene {
            view: table.view(),
            log: &self.log,
            picked: self.inspected.as_ref().map(|(id, inspection)| (id, inspection)),
            status: if table.fault().is_some() { "NOT SAVED" } else { "saved" },
            theme: cx.theme,
        };
        self.board.draw(frame, area, &scene);
    }

    fn handle(&mut self, input: Input, cx: &mut Context) -> Action {
        let Some(table) = &mut cx.table else { return Action::Close };
        match input {
            Input::Char('q') => return saving::leave(cx),
            Input::Char('g') if table.view().map.is_some() => return Action::push(Atlas::new(cx)),
            Input::Char(_) | Input::Ctrl(_) => return press(input, cx),
            Input::Enter => return reading::card(table),
            Input::Tab => self.board.turn_page(),
            Input::Esc if table.picked.is_some() => table.picked = None,
            Input::Esc => self.board.show_play(),
            _ => table.picked = self.board.pick(input, table.picked.as_ref()).or(table.picked.take()),
        }
        Action::Stay
    }

    fn keys(&self, cx: &Context) -> Vec<KeyHint> {
        let Some(table) = &cx.table else { return Vec::new() };
        let mut hints = hints(table);
        if table.view().map.is_some() {
            hints.insert(1, KeyHint::new("g", "map"));
        }
        hints.extend([
            KeyHint::new("Tab", self.board.next_page()).explained("the armies at full height; then every table"),
            KeyHint::new("q", "home").explained("leave the game, which is saved"),
            KeyHint::new("Arrows", "pick a piece, as a click does, and see its card. A verb's key then starts from it")
                .minor(),
            KeyHint::new("Enter", "all that is known of the picked piece").minor(),
        ]);
        hints
    }

    fn refresh(&mut self, cx: &Context) {
        let Some(table) = &cx.table else { return };
        self.log = table.game().log(table.reader()).take(LOG_TAIL).collect();

        self.inspected = None;
        self.board.show_play();
    }
}
