//! What goes on the app's stack: a whole screen, or a dialog over one.

use std::time::Duration;

use ratatui::Frame;
use ratatui::layout::Rect;

use super::builder::ScenarioDraft;
use super::{Context, Input};
use crate::engine::Line;
use crate::store::{Error, Session};

pub trait Screen {
    /// `area` is the terminal without the key bar and any banner, which the app draws.
    fn draw(&mut self, frame: &mut Frame, area: Rect, cx: &Context);

    fn handle(&mut self, input: Input, cx: &mut Context) -> Action;

    /// The keys that work now, most useful first. The key bar shows as many as fit, and help shows all.
    fn keys(&self, cx: &Context) -> Vec<KeyHint>;

    /// A dialog is drawn over the screen beneath it.
    fn is_dialog(&self) -> bool {
        false
    }

    /// While text is being typed, `?` is a character and not the key for help.
    fn is_typing(&self) -> bool {
        false
    }

    /// What stands for a line break in a text that is pasted.
    fn line_break(&self) -> &'static str {
        " "
    }

    /// Moves from phones wait while this is open, since it counts steps back from the latest.
    fn holds_up_phones(&self) -> bool {
        false
    }

    /// Called before the next key or frame, after the open game or its viewer has changed.
    fn refresh(&mut self, _cx: &Context) {}

    /// Called when the screen over this one has closed.
    fn resume(&mut self, _cx: &mut Context) -> Action {
        Action::Stay
    }

    /// Called on Ctrl+C, to save any work that is only in memory.
    fn before_quitting(&mut self, _cx: &mut Context) -> Result<(), Error> {
        Ok(())
    }

    /// Called once a frame is drawn and no key is waiting, for costly extras. Returns whether there is more to draw.
    fn idle(&mut self, _cx: &Context) -> bool {
        false
    }

    /// How often [`Screen::tick`] is wanted. With `None` the program sleeps until a key is pressed.
    fn tick_interval(&self) -> Option<Duration> {
        None
    }

    /// Returns whether there is anything new to draw.
    fn tick(&mut self) -> bool {
        false
    }
}

/// What the app should do after a key.
pub enum Action {
    Stay,
    /// Closes this screen. Closing the last one ends the program.
    Close,
    Push(Box<dyn Screen>),
    /// Closes this screen, and then does that.
    CloseThen(Box<Action>),
    /// Closes everything above the home screen, and plays this game.
    Open(Box<Session>),
    /// Opens the force builder on this scenario.
    Build(Box<ScenarioDraft>),
    /// Plays lines as one step in the open game. If it wants dice or is refused, its dialog opens.
    Play(Vec<Line>),
    /// Opens the dialog of a verb, with whatever the line already gives filled in.
    Dialog(Line),
    /// The same for something that is due. If it needs only to be rolled, so are these others.
    Due(Line, Vec<Line>),
    /// Reopens the dialog of the step that is so far back, to put it right.
    Amend(usize),
    Quit,
}

impl Action {
    pub fn push(screen: impl Screen + 'static) -> Self {
        Self::Push(Box::new(screen))
    }

    pub fn play(line: Line) -> Self {
        Self::Play(vec![line])
    }

    pub fn open(session: Session) -> Self {
        Self::Open(Box::new(session))
    }

    /// The same, once this screen has closed.
    pub fn after_closing(self) -> Self {
        Self::CloseThen(Box::new(self))
    }
}

/// A key on the key bar. One called `Space`, `Enter`, `Esc`, `Tab` or a single character can be clicked.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct KeyHint {
    pub key: String,
    pub label: String,
    /// What help says in place of the label.
    pub help: Option<String>,
    /// Why it does not work just now.
    pub disabled: Option<String>,
    /// It is listed in help, and not on the key bar.
    pub is_minor: bool,
}

impl KeyHint {
    pub fn new(key: impl ToString, label: impl ToString) -> Self {
        Self { key: key.to_string(), label: label.to_string(), help: None, disabled: None, is_minor: false }
    }

    pub fn disabled(self, why: Option<impl ToString>) -> Self {
        Self { disabled: why.map(|why| why.to_string()), ..self }
    }

    pub fn explained(self, help: impl ToString) -> Self {
        Self { help: Some(help.to_string()), ..self }
    }

    pub fn minor(self) -> Self {
        Self { is_minor: true, ..self }
    }
}
