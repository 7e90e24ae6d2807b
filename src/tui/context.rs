//! What every screen shares.

use super::builder::ScenarioDraft;
use super::{Action, Input, OpenGame, Theme};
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
    /// The latest key ended a name or a count by itself, so an Enter after it is only habit.
    pub(super) ignores_enter: bool,
}

impl Context {
    pub fn new(home: Home, theme: Theme) -> Self {
        let folder = std::env::current_dir().unwrap_or_default();
        Self { home, theme, folder, open_game: None, draft: None, import: None, notice: None, ignores_enter: false }
    }

    pub fn say(&mut self, message: impl ToString) {
        self.notice = Some((Tone::Do, message.to_string()));
    }

    /// Says why something could not be done.
    pub fn warn(&mut self, message: impl ToString) {
        self.notice = Some((Tone::Warning, capitalised(&message.to_string())));
    }

    /// Notes that this key has ended an answer. Unless it was Enter, an Enter that follows must not give the next one.
    pub(super) fn expect_stray_enter(&mut self, input: Input) {
        self.ignores_enter = matches!(input, Input::Char(key) if key.is_alphanumeric());
    }

    /// For a key that means nothing. One from another alphabet gets a hint, since no key would work.
    pub(super) fn unused(&mut self, input: Input) -> Action {
        if let Input::Char(key) = input
            && key.is_alphabetic()
            && !key.is_ascii()
        {
            self.warn(format_args!(
                "The keyboard typed `{key}`. Galloper's keys are Latin letters: switch its layout."
            ));
        }
        Action::Stay
    }

    /// The action or, if it was refused, a warning and no action.
    pub fn or_warn(&mut self, action: Result<Action, String>) -> Action {
        action.unwrap_or_else(|why| {
            self.warn(why);
            Action::Stay
        })
    }
}
