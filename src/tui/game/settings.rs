//! The settings of a game in play.

use ratatui::Frame;
use ratatui::layout::Rect;

use super::setting_list::{Change, SettingList};
use super::solo;
use crate::engine::{CommonSettings, Line};
use crate::tui::popups::Prompt;
use crate::tui::widgets::popup;
use crate::tui::{Action, Context, Input, KeyHint, OpenGame, Screen};

pub struct SettingsScreen(SettingList);

impl SettingsScreen {
    pub fn new(open_game: &OpenGame) -> Self {
        let mut list = SettingList::default();
        list.read(open_game.game(), open_game.view());
        Self(list)
    }
}

fn set(name: &str, value: &str) -> Action {
    Action::play(Line::new("setting").key(name, value))
}

impl Screen for SettingsScreen {
    fn draw(&mut self, frame: &mut Frame, area: Rect, _: &Context) {
        let title = "Settings: a change is logged, and can be undone";
        let inside = popup(frame, area, title, 100, self.0.height().saturating_add(3));
        self.0.draw(frame, inside);
    }

    fn handle(&mut self, input: Input, cx: &mut Context) -> Action {
        match self.0.handle(input) {
            Some(Change::To { name, .. }) if name == CommonSettings::OPPONENT => {
                cx.open_game.as_ref().map_or(Action::Stay, solo::choose_side).after_closing()
            }
            Some(Change::To { name, value }) => set(&name, &value),
            Some(Change::Ask { name, value, reason }) => {
                Action::push(Prompt::new(&name.clone(), &reason, &value, move |value, _| Ok(set(&name, value))))
            }
            None if matches!(input, Input::Esc | Input::Enter) => Action::Close,
            None => Action::Stay,
        }
    }

    fn keys(&self, _: &Context) -> Vec<KeyHint> {
        vec![KeyHint::new("↑↓", "move"), KeyHint::new("←→", "change"), KeyHint::new("Esc", "close")]
    }

    fn refresh(&mut self, cx: &Context) {
        if let Some(open_game) = &cx.open_game {
            self.0.read(open_game.game(), open_game.view());
        }
    }

    fn is_dialog(&self) -> bool {
        true
    }
}
