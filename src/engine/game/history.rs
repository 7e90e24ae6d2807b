//! The steps played and undone, and their records in a save.

use itertools::Itertools;
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use crate::engine::position::{Event, EventOf};
use crate::engine::step::StepRecord;
use crate::engine::{Entry, Position, Referee, to_record};

/// A line of a save, after the first.
#[derive(Serialize, Deserialize)]
pub enum SavedLine<E> {
    Step(Box<StepRecord>, Vec<E>),
    Undo(usize, Vec<Entry>),
    Redo(usize, Vec<Entry>),
}

struct Step<R: Referee> {
    account: Box<StepRecord>,
    /// While the step is in force, the events that undo it; otherwise those that redo it.
    events: Vec<EventOf<R>>,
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
    /// How many lines in force have drawn on each stream of dice.
    draws: FxHashMap<String, u64>,
}

impl<R: Referee> History<R> {
    pub fn new(position: Position<R>) -> Self {
        Self { position, steps: Vec::new(), in_force: 0, notices: Vec::new(), draws: FxHashMap::default() }
    }

    pub fn position(&self) -> &Position<R> {
        &self.position
    }

    pub fn draws(&self, stream: &str) -> u64 {
        self.draws.get(stream).copied().unwrap_or(0)
    }

    pub fn done(&self) -> impl DoubleEndedIterator<Item = &StepRecord> + ExactSizeIterator {
        self.steps[..self.in_force].iter().map(|step| step.account.as_ref())
    }

    pub fn undone(&self) -> impl DoubleEndedIterator<Item = &StepRecord> + ExactSizeIterator {
        self.steps[self.in_force..].iter().map(|step| step.account.as_ref())
    }

    pub fn notices(&self) -> &[Notice] {
        &self.notices
    }

    pub fn apply(&mut self, line: SavedLine<EventOf<R>>) -> Result<(), String> {
        let (target, log) = match line {
            SavedLine::Step(account, events) => {
                self.steps.truncate(self.in_force);
                // A long game keeps every step in memory, and a copy has no spare capacity.
                self.steps.push(Step { account: account.clone(), events: events.clone() });
                self.seek(self.steps.len());
                return Ok(());
            }
            SavedLine::Undo(count, log) => (self.in_force.checked_sub(count), log),
            SavedLine::Redo(count, log) => {
                (self.in_force.checked_add(count).filter(|target| *target <= self.steps.len()), log)
            }
        };
        self.seek(target.ok_or("it undoes or redoes more steps than there are")?);
        for notice in self.notices.iter_mut().rev().take_while(|notice| notice.after > self.in_force) {
            notice.after = self.in_force;
        }
        self.notices.push(Notice { after: self.in_force, turn: R::turn(&self.position.turn_state), log });
        Ok(())
    }

    /// The history as a save would hold it, without the branches that can no longer be redone.
    pub fn records(&mut self) -> Result<Vec<String>, String> {
        let (in_force, all) = (self.in_force, self.steps.len());
        // Only an undone step holds the events that do it.
        self.seek(0);
        let steps = self.steps.iter().enumerate().map(|(place, step)| {
            (place + 1, SavedLine::Step(step.account.clone(), step.events.iter().map(Event::as_saved).collect()))
        });
        let notices = self.notices.iter().map(|notice| (notice.after, SavedLine::Undo(0, notice.log.clone())));
        let undone = (in_force < all).then(|| SavedLine::Undo(all - in_force, Vec::new()));
        let lines = steps.merge_by(notices, |step, notice| step.0 <= notice.0).map(|(_, line)| line).chain(undone);
        let records = lines.map(|line| to_record(&line)).collect();
        self.seek(in_force);
        records
    }

    pub fn seek(&mut self, target: usize) {
        while self.in_force < target.min(self.steps.len()) {
            self.flip(self.in_force, 1);
            self.in_force += 1;
        }
        while self.in_force > target {
            self.in_force -= 1;
            self.flip(self.in_force, -1);
        }
    }

    /// Does a step that is undone, or undoes one that is done.
    fn flip(&mut self, place: usize, draws: i64) {
        let step = &mut self.steps[place];
        step.events = std::mem::take(&mut step.events).into_iter().map(|event| self.position.apply(event)).collect();
        step.events.reverse();
        for stream in &step.account.streams {
            let count = self.draws.entry(stream.clone()).or_default();
            *count = count.saturating_add_signed(draws);
        }
    }
}
