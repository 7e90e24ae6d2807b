//! What every screen shares.

use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::builder::ScenarioDraft;
use super::{Action, Input, OpenGame, Theme};
use crate::engine::Tone;
use crate::engine::text::capitalised;
use crate::store::Home;
use crate::web::{Server, Wake};

type Browser = dyn Fn(&Path) -> io::Result<()>;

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
    pub folder: PathBuf,
    /// Shows a page in the browser. Only the real program is given one, so that no test can start it.
    pub browser: Box<Browser>,
    /// The pages for phones, while they are being served. They outlast the passage from a campaign to its battle.
    pub phones: Option<Server>,
    /// Makes the app look for their moves.
    pub(super) wake: Wake,
    /// Shown above the key bar until the next key.
    pub(super) notice: Option<(Tone, String)>,
    /// The latest key ended a name or a count by itself, so an Enter after it is only habit.
    pub(super) ignores_enter: bool,
}

impl Context {
    pub fn new(home: Home, theme: Theme) -> Self {
        let folder = std::env::current_dir().unwrap_or_default();
        Self {
            home,
            theme,
            folder,
            open_game: None,
            draft: None,
            import: None,
            browser: Box::new(|_| Err(io::ErrorKind::Unsupported.into())),
            phones: None,
            wake: Arc::new(|| ()),
            notice: None,
            ignores_enter: false,
        }
    }

    /// Takes the phones along to the save that is now open, or stops them if it is another game's.
    pub(super) fn bring_phones(&mut self) {
        let Some(server) = &self.phones else { return };
        if let Some(Err(why)) = self.open_game.as_ref().map(|open_game| server.follow(open_game.path())) {
            self.warn(format_args!("The phones' pages have stopped: {why}. Press S to start them again."));
            self.phones = None;
        }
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
