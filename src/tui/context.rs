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
    /// The import that is being put together.
    pub(super) import: Option<super::importer::Job>,
    /// Where files are looked for first.
    pub folder: std::path::PathBuf,
    /// Shown above the key bar until the next key.
    pub(super) notice: Option<(Tone, String)>,
}

impl Context {
    pub fn new(home: Home, theme: Theme) -> Self {
        let folder = std::env::current_dir().unwrap_or_default();
        Self { home, theme, folder, open_game: None, draft: None, import: None, notice: None }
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
