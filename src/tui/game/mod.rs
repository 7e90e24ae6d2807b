//! The screen on which a game is played.

mod campaign;
mod command_line;
mod completion;
mod hints;
mod keys;
mod menus;
mod messages;
pub mod phones;
mod reading;
mod saving;
mod setting_list;
mod settings;
pub mod solo;
mod steps;

pub use campaign::opening_sheet;
pub use command_line::CommandLine;
pub use hints::hints;
pub use keys::press;
use ratatui::Frame;
use ratatui::layout::Rect;
pub use reading::{briefing_lines, open_log};
pub use saving::save_elsewhere;
pub use setting_list::{Change, SettingList};

use super::atlas::{Atlas, GroundScreen};
use super::board::{Board, Scene};
use super::{Action, Context, Input, KeyHint, OpenGame, Screen};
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
    fn inspect_picked(&mut self, open_game: &OpenGame) {
        if self.inspected.as_ref().map(|(id, _)| id) != open_game.picked.as_ref() {
            self.inspected =
                open_game.picked.clone().map(|id| (id.clone(), open_game.game().inspect(open_game.reader(), &id)));
        }
    }
}

impl Screen for GameScreen {
    fn draw(&mut self, frame: &mut Frame, area: Rect, cx: &Context) {
        let Some(open_game) = &cx.open_game else { return };
        self.inspect_picked(open_game);
        let scene = Scene {
            view: open_game.view(),
            log: &self.log,
            picked: self.inspected.as_ref().map(|(id, inspection)| (id, inspection)),
            status: if open_game.fault().is_some() { "NOT SAVED" } else { "saved" },
            theme: cx.theme,
        };
        self.board.draw(frame, area, &scene);
    }

    fn handle(&mut self, input: Input, cx: &mut Context) -> Action {
        let Some(open_game) = &mut cx.open_game else { return Action::Close };
        match input {
            Input::Char('q') => return saving::leave(cx),
            Input::Char('g') if open_game.view().map.is_some() => return Action::push(Atlas::new(cx)),
            Input::Char(key) if Some(key) == GroundScreen::key(open_game) => {
                return Action::push(GroundScreen::new(open_game));
            }
            Input::Click(at) if let Some(spot) = self.board.spot_at(at) => {
                let (picked, ground) = (open_game.picked.take(), open_game.view().ground.as_ref());
                let counter = ground.zip(picked).and_then(|(ground, piece)| ground.counter(&piece));
                return counter.map_or(Action::Stay, |counter| GroundScreen::correction(counter, spot));
            }
            Input::Char(_) | Input::Ctrl(_) => return press(input, cx),
            Input::Enter => return reading::card(open_game),
            Input::Tab => self.board.turn_page(),
            Input::Esc if open_game.picked.is_some() => open_game.picked = None,
            Input::Esc => self.board.show_play(),
            _ => open_game.picked = self.board.pick(input, open_game.picked.as_ref()).or(open_game.picked.take()),
        }
        Action::Stay
    }

    fn keys(&self, cx: &Context) -> Vec<KeyHint> {
        let Some(open_game) = &cx.open_game else { return Vec::new() };
        let mut hints = hints(open_game);
        if open_game.view().map.is_some() {
            hints.insert(1, KeyHint::new("g", "map"));
        }
        if let Some(key) = GroundScreen::key(open_game) {
            let hint = KeyHint::new(key, "map").explained("the table, and where the troops are if positions are kept");
            match open_game.view().ground.as_ref().is_some_and(|ground| ground.keeps_positions) {
                true => hints.insert(1 + usize::from(open_game.view().due.iter().any(|due| due.lapses)), hint),
                false => hints.push(hint.minor()),
            }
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
        let Some(open_game) = &cx.open_game else { return };
        self.log = open_game.game().log(open_game.reader()).take(LOG_TAIL).collect();

        self.inspected = None;
        // A move from a phone leaves the umpire on the page that he is reading.
        if self.log.first().is_none_or(|step| step.by.is_none()) {
            self.board.show_play();
        }
    }
}
