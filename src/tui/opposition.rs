//! What the screen remembers of the side that Galloper plays. Galloper itself remembers nothing.

use std::cell::OnceCell;

use crate::engine::{Id, Line, View, Word};
use crate::opponent::{self, Decision, Style};
use crate::store::Session;

/// The turn, the phase, the side and the card.
type Go = (u32, Word, Option<Id>, Option<Id>);

/// Why Galloper should speak once no dialog is open.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Cue {
    /// A step has been played, to which it may have an answer.
    Answer,
    /// The facts of its instruction have been put right, so it gives another.
    ThinkAgain,
}

#[derive(Default)]
pub struct Opposition {
    /// It is worked out once for each position, and only if it is wanted.
    decision: OnceCell<Option<Decision>>,
    /// The lines that the player has turned down in this go.
    declined: Vec<Line>,
    go: Go,
    pub cue: Option<Cue>,
}

impl Opposition {
    /// Takes note that the game has changed.
    pub fn follow(&mut self, view: &View) {
        let go = (view.turn, view.phase.clone(), view.side.clone(), view.card.clone());
        if self.go != go {
            (self.go, self.declined) = (go, Vec::new());
        }
        self.decision.take();
    }

    pub fn decision(&self, session: &Session) -> Option<&Decision> {
        let decide = || {
            let (game, side) = (session.game(), session.game().opponent()?);
            opponent::decide_without(game, &side, Style::Best, session.weights().ok()?, &self.declined)
        };
        self.decision.get_or_init(decide).as_ref()
    }

    pub fn decline(&mut self, lines: &[Line]) {
        self.declined.extend_from_slice(lines);
        self.decision.take();
        self.cue = Some(Cue::ThinkAgain);
    }
}
