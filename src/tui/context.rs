//! What every screen shares.

use super::builder::ScenarioDraft;
use super::{Action, OpenGame, Theme};
use crate::engine::Tone;
use crate::engine::text::capitalised;
use crate::store::Home;

pub struct Context {
    pub home: Home,
    pub theme: Theme,
    /// The game that is open for play.
    pub open_game: Option<OpenGame>,
    /// The scenario that is open in the force builder.
    pub(super) draft: Option<ScenarioDraft>,
    /// Shown above the key bar until the next key.
    pub(super) notice: Option<(Tone, String)>,
}

impl Context {
    pub fn new(home: Home, theme: Theme) -> Self {
        Self { home, theme, open_game: None, draft: None, notice: None }
    }

    pub fn say(&mut self, message: impl ToString) {
        self.notice = Some((Tone::Do, message.to_string()));
    }

    /// Says why something could not be done.
    pub fn warn(&mut self, message: impl ToString) {
        self.notice = Some((Tone::Warning, capitalised(&message.to_string())));
    }

    /// The action or, if it was refused, a warning and no action.
    pub fn or_warn(&mut self, action: Result<Action, String>) -> Action {
        action.unwrap_or_else(|why| {
            self.warn(why);
            Action::Stay
        })
    }
}
