//! The steps played and undone, and their records in a save.

use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::draws::Draws;
use crate::engine::position::{Event, EventOf};
use crate::engine::record::StepRecord;
use crate::engine::{Entry, GamePiece, Id, Position, Referee, Seen, to_record};

/// A line of a save, after the first.
#[derive(Serialize, Deserialize)]
pub enum SavedLine<E> {
    Step(Box<StepRecord>, Vec<E>),
    Undo(usize, Vec<Entry>),
    Redo(usize, Vec<Entry>),
    /// A step that changes nothing itself, and the steps that take the places of as many before it.
    Amend(Box<StepRecord>, Vec<(Box<StepRecord>, Vec<E>)>),
    /// A line that was not played, after these had been seen.
    GivenUp(Vec<Seen>, Vec<Entry>),
}

pub struct Step<R: Referee> {
    pub record: Box<StepRecord>,
    /// While the step is in force, the events that undo it; otherwise those that redo it.
    events: Vec<EventOf<R>>,
    amendment: Option<Box<Amendment<R>>>,
}

struct Amendment<R: Referee> {
    /// The other version of the steps before it, none of which is in force.
    other: Vec<Step<R>>,
    is_made: bool,
}

impl<R: Referee> Step<R> {
    fn new(record: &StepRecord, events: &[EventOf<R>]) -> Self {
        // A long game keeps every step in memory, and a copy has no spare capacity.
        Self { record: Box::new(record.clone()), events: events.to_vec(), amendment: None }
    }

    /// Whether it changed this piece.
    pub fn touches(&self, piece: &Id) -> bool {
        self.events.iter().any(|event| matches!(event, Event::Put(it) if it.id() == piece))
    }

    /// Takes a step that is in force back on a copy of the position, and returns the events that do it again.
    pub fn take_back(&self, position: &mut Position<R>) -> Vec<EventOf<R>> {
        position.apply_all(self.events.iter().cloned())
    }
}

/// What an undo or a redo said, and how many steps came before it.
pub struct Notice {
    pub after: usize,
    pub turn: u32,
    pub log: Vec<Entry>,
}

pub struct History<R: Referee> {
    position: Position<R>,
    steps: Vec<Step<R>>,
    in_force: usize,
    notices: Vec<Notice>,
    draws: Draws,
    /// How many of the cards to come have been seen, by steps that were taken back or given up.
    cards_seen_ahead: usize,
}

impl<R: Referee> History<R> {
    pub fn new(position: Position<R>) -> Self {
        let (steps, notices, draws) = Default::default();
        Self { position, steps, in_force: 0, notices, draws, cards_seen_ahead: 0 }
    }

    pub fn position(&self) -> &Position<R> {
        &self.position
    }

    pub fn draws(&self) -> &Draws {
        &self.draws
    }

    pub fn is_deck_known(&self) -> bool {
        self.cards_seen_ahead > 0
    }

    pub fn steps_in_force(&self) -> &[Step<R>] {
        &self.steps[..self.in_force]
    }

    pub fn done(&self) -> impl DoubleEndedIterator<Item = &StepRecord> + ExactSizeIterator {
        self.steps_in_force().iter().map(|step| step.record.as_ref())
    }

    pub fn undone(&self) -> impl DoubleEndedIterator<Item = &StepRecord> + ExactSizeIterator {
        self.steps[self.in_force..].iter().map(|step| step.record.as_ref())
    }

    pub fn notices(&self) -> &[Notice] {
        &self.notices
    }

    pub fn apply(&mut self, line: SavedLine<EventOf<R>>) -> Result<(), String> {
        const TOO_MANY: &str = "it undoes, redoes or amends more steps than there are";
        let (target, log) = match line {
            SavedLine::Step(record, events) => {
                self.push(Step::new(&record, &events));
                return Ok(());
            }
            SavedLine::Amend(_, steps) if steps.len() > self.in_force => return Err(TOO_MANY.into()),
            SavedLine::Amend(record, steps) => {
                let other = steps.iter().map(|(record, events)| Step::new(record, events)).collect();
                let amendment = Some(Box::new(Amendment { other, is_made: false }));
                self.push(Step { amendment, ..Step::new(&record, &[]) });
                return Ok(());
            }
            SavedLine::Undo(count, log) => (self.in_force.checked_sub(count), log),
            SavedLine::Redo(count, log) => (self.in_force.checked_add(count).filter(|it| *it <= self.steps.len()), log),
            SavedLine::GivenUp(seen, log) => {
                self.cards_seen_ahead = self.cards_seen_ahead.max(seen.contains(&Seen::Cards).into());
                (Some(self.in_force), log)
            }
        };
        self.go_to(target.ok_or(TOO_MANY)?);
        for notice in self.notices.iter_mut().rev().take_while(|notice| notice.after > self.in_force) {
            notice.after = self.in_force;
        }
        self.notices.push(Notice { after: self.in_force, turn: R::turn(self.position.turn_state()), log });
        Ok(())
    }

    fn push(&mut self, step: Step<R>) {
        self.steps.truncate(self.in_force);
        self.steps.push(step);
        self.seek(self.steps.len());
    }

    /// The history as a save would hold it, without the branches that can no longer be redone.
    pub fn records(&mut self) -> Result<Vec<String>, String> {
        let (in_force, all, cards_seen_ahead) = (self.in_force, self.steps.len(), self.cards_seen_ahead);
        // Only an undone step holds the events that do it.
        self.go_to(0);
        let steps = (1..).zip(&self.steps).map(|(number, step)| {
            let events = |step| Step::<R>::saved_events(step);
            let line = match &step.amendment {
                None => SavedLine::Step(step.record.clone(), events(step)),
                Some(amendment) => {
                    let steps = amendment.other.iter().map(|step| (step.record.clone(), events(step)));
                    SavedLine::Amend(step.record.clone(), steps.collect())
                }
            };
            (number, line)
        });
        let notices = self.notices.iter().map(|notice| (notice.after, SavedLine::Undo(0, notice.log.clone())));
        let undone = (in_force < all).then(|| SavedLine::Undo(all - in_force, Vec::new()));
        let seen = (cards_seen_ahead > 0).then(|| SavedLine::GivenUp(vec![Seen::Cards], Vec::new()));
        let lines = steps.merge_by(notices, |step, notice| step.0 <= notice.0).map(|(_, line)| line);
        let records = lines.chain(undone).chain(seen).map(|line| to_record(&line)).collect();
        self.seek(in_force);
        self.cards_seen_ahead = cards_seen_ahead;
        records
    }

    /// Undoes or redoes until this many steps are in force. Undoing an amendment brings back the steps as they were.
    fn go_to(&mut self, target: usize) {
        while self.in_force > target {
            self.seek(self.in_force - 1);
            self.exchange(false);
        }
        self.seek(target);
    }

    /// Moves through the game as it stands corrected.
    pub fn seek(&mut self, target: usize) {
        while self.in_force < target.min(self.steps.len()) {
            self.exchange(true);
            self.step_on();
        }
        while self.in_force > target {
            self.step_back();
        }
    }

    /// If the next step is an amendment, puts its version of the steps before it in force, or theirs.
    fn exchange(&mut self, is_made: bool) {
        let place = self.in_force;
        let Some(mut amendment) = self.steps[place].amendment.take_if(|it| it.is_made != is_made) else { return };
        let first = place - amendment.other.len();
        (first..place).for_each(|_| self.step_back());
        self.steps[first..place].swap_with_slice(&mut amendment.other);
        (first..place).for_each(|_| self.step_on());
        amendment.is_made = is_made;
        self.steps[place].amendment = Some(amendment);
    }

    fn step_on(&mut self) {
        let step = &mut self.steps[self.in_force];
        step.events = self.position.apply_all(std::mem::take(&mut step.events));
        self.draws.take(&mut step.record);
        self.cards_seen_ahead = self.cards_seen_ahead.saturating_sub(step.record.cards_dealt());
        self.in_force += 1;
    }

    fn step_back(&mut self) {
        self.in_force -= 1;
        let step = &mut self.steps[self.in_force];
        step.events = self.position.apply_all(std::mem::take(&mut step.events));
        self.draws.release(&step.record);
        self.cards_seen_ahead += step.record.cards_dealt();
    }
}

impl<R: Referee> Step<R> {
    fn saved_events(&self) -> Vec<Event<&R::Settings, &R::TurnState, &R::Piece>> {
        self.events.iter().map(Event::as_saved).collect()
    }
}
