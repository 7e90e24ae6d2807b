//! Tests and rolls that players must not forget.

use crate::engine::Line;
use serde::{Deserialize, Serialize};

use super::{Base, Tabletop};
use crate::engine::{Audience, Cx, Id, Word, World, is_default};

/// How long something stays due if nobody does it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub enum Lasts {
    /// Until the next `next`.
    #[default]
    Step,
    /// Until the activation ends.
    Go,
    UntilDone,
}

#[serde_with::apply(_ => #[serde(default, skip_serializing_if = "is_default")])]
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Due {
    /// For a verb that rolls on one of several tables, the table's id follows it after a space.
    pub verb: Word,
    pub pieces: Vec<Id>,
    /// The opponent, for a verb that takes one as `target=`.
    pub target: Option<Id>,
    /// What to roll, and why.
    pub why: String,
    pub lasts: Lasts,
    /// It is public even while its piece is a blind.
    pub on_blinds: bool,
}

impl Due {
    pub fn new<'i>(verb: &'static str, pieces: impl IntoIterator<Item = &'i Id>, why: impl ToString) -> Self {
        Self {
            verb: verb.into(),
            pieces: pieces.into_iter().cloned().collect(),
            why: why.to_string(),
            ..Self::default()
        }
    }

    pub fn lasting(self, lasts: Lasts) -> Self {
        Self { lasts, ..self }
    }

    pub fn on_blinds(self) -> Self {
        Self { on_blinds: true, ..self }
    }

    /// The line that does it.
    pub fn line(&self) -> Line {
        let mut words = self.verb.split(' ').chain(self.pieces.iter().map(Id::as_str));
        let verb = Line::new(words.next().unwrap_or_default());
        self.target.iter().fold(words.fold(verb, Line::word), |line, target| line.key("target", target))
    }

    fn is(&self, verb: &str, piece: Option<&Id>) -> bool {
        self.pieces.first() == piece && self.verb == verb
    }
}

impl<R: Tabletop> World<'_, R> {
    pub fn make_due(&mut self, due: Due) {
        self.done(&due.verb, due.pieces.first());
        self.turn_state_mut().due.push(due);
    }

    /// Whether the verb is due, for this first piece or for none.
    pub fn is_due(&self, verb: &str, piece: Option<&Id>) -> bool {
        self.turn_state().due.iter().any(|due| due.is(verb, piece))
    }

    /// The opponent in what is due.
    pub fn due_against(&self, verb: &str, piece: Option<&Id>) -> Option<&Id> {
        self.turn_state().due.iter().find(|due| due.is(verb, piece))?.target.as_ref()
    }

    /// The first pieces of all that is due under a verb.
    pub fn due_for<'w>(&'w self, verb: &'w str) -> impl Iterator<Item = &'w Id> {
        self.turn_state().due.iter().filter(move |due| due.verb == verb).filter_map(|due| due.pieces.first())
    }

    /// Strikes something off the list; false if it was not on it.
    pub fn done(&mut self, verb: &str, piece: Option<&Id>) -> bool {
        let was_due = self.is_due(verb, piece);
        if was_due {
            self.turn_state_mut().due.retain(|due| !due.is(verb, piece));
        }
        was_due
    }

    /// Whether the next `next` would skip it.
    pub(super) fn lapses(&self, due: &Due) -> bool {
        due.lasts == Lasts::Step || (due.lasts == Lasts::Go && self.is_last_step_of_go())
    }

    /// The due as those who may know of it see it, and who they are.
    pub(super) fn publish(&self, due: &Due) -> (Due, Audience) {
        let (mut public, mut to) = (due.clone(), Audience::All);
        for id in &mut public.pieces {
            match self.piece(id) {
                Some(piece) if due.on_blinds && Base::alias(piece).is_some() => *id = piece.handle().clone(),
                Some(piece) => to = to.and(&R::audience(self, piece)),
                None => {}
            }
        }
        public.target.take_if(|id| self.piece(id).is_none_or(|piece| R::audience(self, piece) != Audience::All));
        (public, to)
    }

    /// Forgets what was due for pieces that are no longer in play.
    pub(super) fn drop_void_dues(&mut self) {
        let stands = |due: &&Due| due.pieces.iter().all(|id| self.piece(id).is_some_and(|piece| piece.is_active()));
        if !self.turn_state().due.iter().all(|due| stands(&due)) {
            self.turn_state_mut().due = self.turn_state().due.iter().filter(stands).cloned().collect();
        }
    }
}

impl<R: Tabletop> Cx<'_, R> {
    /// Logs and forgets whatever lasts no longer than this.
    pub(super) fn skip_dues(&mut self, longest: Lasts) {
        let (skipped, kept) = self.turn_state().due.iter().cloned().partition::<Vec<_>, _>(|due| due.lasts <= longest);
        for due in &skipped {
            let (due, to) = self.publish(due);
            self.with_audience(to, |cx| cx.caution("", format_args!("Skipped: {}.", due.line())));
        }
        self.turn_state_mut().due = kept;
    }
}
