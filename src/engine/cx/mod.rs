//! What a procedure works with: the game to edit, dice and choices to ask for, and the log.

mod log;
mod rolls;

use std::fmt::Display;
use std::ops::{Deref, DerefMut};

use super::dice::Thrower;
use super::record::Fact;
use super::work::Work;
use super::{
    Audience, Author, Entry, GivenFields, Id, Luck, NotPlayed, ParamName, Refusal, Rules, Seen, Value, Viewer, World,
    limits,
};

/// What a line has said so far.
#[derive(Default)]
pub(super) struct Notes {
    /// Each entry, and whether it has an audience of its own rather than the line's.
    pub log: Vec<(Entry, bool)>,
    pub seen: Vec<Seen>,
    pub luck: Vec<Luck>,
    /// Who may know of the line, whatever pieces it names.
    pub to: Audience,
}

/// The context of one line. It derefs to the [`World`], which it edits.
pub struct Cx<'a, R: Rules> {
    pub(super) world: World<'a, R>,
    pub(super) thrower: Thrower<'a>,
    by: &'a Author,
    seed: u64,
    pub(super) first_round: bool,
    pub(super) steps_run: u32,
    pub(super) facts: Vec<Fact>,
    /// `None` while nobody is listening. No rule can tell.
    pub(super) notes: Option<Notes>,
    scope: Option<Audience>,
    /// The step has been played before, so it is not held to its player's authority again.
    pub(super) is_replayed: bool,
    pub(super) is_deck_known: bool,
    /// The first warning that a player's line has earned.
    breach: Option<Refusal>,
}

impl<'a, R: Rules> Deref for Cx<'a, R> {
    type Target = World<'a, R>;
    fn deref(&self) -> &Self::Target {
        &self.world
    }
}

impl<R: Rules> DerefMut for Cx<'_, R> {
    fn deref_mut(&mut self) -> &mut Self::Target {
        &mut self.world
    }
}

impl<'a, R: Rules> Cx<'a, R> {
    pub(super) fn new(world: World<'a, R>, thrower: Thrower<'a>, by: &'a Author, seed: u64) -> Self {
        Self {
            world,
            thrower,
            by,
            seed,
            first_round: true,
            steps_run: 0,
            facts: Vec::new(),
            notes: None,
            scope: None,
            is_replayed: false,
            is_deck_known: false,
            breach: None,
        }
    }

    /// What the line's author knows. A refusal must not depend on anything else.
    pub fn viewer(&self) -> &'a Viewer {
        &self.by.viewer
    }

    /// The player who gave the line, unless the umpire did.
    pub fn player(&self) -> Option<&'a Id> {
        self.by.player.as_ref()
    }

    /// The player, if the line must keep within his authority.
    pub fn held_to_the_rules(&self) -> Option<&'a Id> {
        self.player().filter(|_| !self.is_replayed)
    }

    /// The fields or settings that the line gives.
    pub fn given_fields(&self) -> &'a GivenFields {
        self.thrower.args().fields()
    }

    /// What the line itself gives under one of its verb's counts or choices.
    pub fn given(&self, key: ParamName) -> &'a [Value] {
        self.thrower.args().value(key.as_str()).items()
    }

    /// Whether the line itself gives any face.
    pub fn gives_faces(&self) -> bool {
        !self.thrower.args().faces().is_empty()
    }

    /// How many faces the line itself gives.
    pub fn faces_given(&self) -> usize {
        self.thrower.args().faces().len()
    }

    /// Whether somebody has seen a card that is still to come, by a step that was taken back.
    pub fn is_deck_known(&self) -> bool {
        self.is_deck_known
    }

    /// The card that this step dealt when it was last played; `Some(None)` if the deck had run out.
    pub fn earlier_card(&mut self) -> Option<Option<Id>> {
        self.thrower.earlier_card()
    }

    /// Records the card that is dealt, so that an amendment deals it again.
    pub fn record_card(&mut self, card: Option<&Id>) {
        self.thrower.record_card(card);
    }

    pub(super) fn check_breach(&mut self) -> Result<(), Refusal> {
        self.breach.take().map_or(Ok(()), Err)
    }

    /// Whether the procedure has not yet returned [`Then::Again`](super::Then::Again).
    pub fn is_first_round(&self) -> bool {
        self.first_round
    }

    /// Counts one step of a rules file towards the most that a line may run.
    pub fn count_step(&mut self) -> Result<(), Refusal> {
        Work::Edit.count(1);
        self.steps_run += 1;
        if self.steps_run > limits::STEPS_IN_A_LINE {
            return Err(Refusal::new(format!("a line runs at most {} steps", limits::STEPS_IN_A_LINE)));
        }
        Ok(())
    }

    /// Refuses the line under a rule, unless it has `force=yes`.
    pub fn forbid(&mut self, section: &str, reason: impl Display) -> Result<(), NotPlayed> {
        if !self.thrower.args().forced {
            return Err(Refusal { can_force: true, ..Refusal::under(section, reason) }.into());
        }
        self.warn(section, format_args!("Forced, although {reason}."));
        Ok(())
    }

    /// Forbids a line for a reason that only some may know. Anyone else's goes ahead, and they are told of the breach.
    pub fn forbid_in_secret(
        &mut self,
        knowers: Audience,
        section: &str,
        reason: impl Display,
    ) -> Result<(), NotPlayed> {
        let knows = knowers.includes(self.viewer());
        self.with_audience(knowers, |cx| {
            if knows {
                return cx.forbid(section, reason);
            }
            cx.warn(section, format_args!("Against the rules: {reason}."));
            Ok(())
        })
    }
}
