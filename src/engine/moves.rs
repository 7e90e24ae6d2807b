//! A move as a value: who makes it, what it is, and the answers given for it.

use std::rc::Rc;

use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::{Answers, Id, Line, Refusal, Viewer, is_default};

/// Who makes a move. Knowledge and authority are separate: the umpire may play with a side's knowledge.
#[serde_with::apply(_ => #[serde(default, skip_serializing_if = "is_default")])]
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Author {
    /// What he may know.
    pub viewer: Viewer,
    /// What he may do is this player's part. With `None` he has the umpire's powers.
    pub player: Option<Id>,
    /// Players see whatever he is told.
    #[serde_with(skip_apply)]
    #[serde(skip)]
    pub is_watched: bool,
}

impl Author {
    pub const UMPIRE: Self = Self { viewer: Viewer::Umpire, player: None, is_watched: false };

    /// The umpire's powers, with this viewer's knowledge.
    pub fn knowing(viewer: &Viewer) -> Self {
        Self { viewer: viewer.clone(), ..Self::UMPIRE }
    }

    /// A side as a player, with its own knowledge and authority.
    pub fn of_side(side: &Id) -> Self {
        Self { player: Some(side.clone()), ..Self::knowing(&Viewer::Player(side.clone())) }
    }

    /// Whether nobody but the umpire sees what he is told.
    pub(super) fn is_alone(&self) -> bool {
        self.viewer == Viewer::Umpire && !self.is_watched
    }
}

/// One step, not yet played.
#[derive(Clone, Debug)]
pub struct Move {
    pub by: Author,
    /// They are played in order, all or none.
    pub lines: Vec<Line>,
    /// A dialog's answers so far. With them, whatever is missing is asked for;
    /// without them, the game's [`DiceMode`](super::DiceMode) decides.
    pub answers: Option<Answers>,
    /// For `reload`, the tables of the file that it names. The engine reads no file itself.
    pub tables: Option<Rc<str>>,
    /// Why the opponent plays it. The log has this before all else.
    pub reason: String,
    /// The program rolls whatever it does not give, whoever usually rolls.
    pub is_rolled_for: bool,
    /// The text that it was read from, which the log keeps as it was typed.
    typed: Option<String>,
}

impl Move {
    pub fn new(by: &Author, lines: impl IntoIterator<Item = Line>) -> Self {
        let (by, lines) = (by.clone(), lines.into_iter().collect());
        Self { by, lines, answers: None, tables: None, reason: String::new(), is_rolled_for: false, typed: None }
    }

    /// The move that a command line writes down. A blank line or a comment gives one with no lines.
    pub fn read(by: &Author, text: &str) -> Result<Self, Refusal> {
        Ok(Self { typed: Some(text.trim().to_owned()), ..Self::new(by, Line::split(text)?) })
    }

    pub fn answered(self, answers: Answers) -> Self {
        Self { answers: Some(answers), ..self }
    }

    /// The same move with `force=yes`.
    pub fn forced(self) -> Self {
        Self { lines: self.lines.into_iter().map(|line| line.key("force", "yes")).collect(), typed: None, ..self }
    }

    /// Its command line.
    pub fn text(&self) -> String {
        self.typed.clone().unwrap_or_else(|| self.lines.iter().join("; "))
    }
}
