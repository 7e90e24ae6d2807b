//! The odds of an attack between two pieces, on a table with nothing else on it. The opponent weighs its moves by them.

use std::sync::{Arc, Mutex};

use rustc_hash::FxHashMap;

use super::odds::OddsCalculator;
use super::step::StepContext;
use super::{Effort, Odds};
use crate::engine::record::Fact;
use crate::engine::{Author, Condition, Exchange, Id, Line, Position, Referee, Toll, Typed, Value, World};

/// A close combat names its winner in this fact, as one of these.
const WINNER: (&str, [&str; 2]) = ("winner", ["attacker", "defender"]);

/// More than a long run of the largest battle meets. It keeps memory bounded.
const MOST_KEPT: usize = 400_000;

const LOST: [&str; 2] = ["attacker-lost", "target-lost"];
const CONDITION: [&str; 2] = ["attacker-condition", "target-condition"];

/// The result of each trial, by its key.
pub type Trials = FxHashMap<u64, Option<Exchange>>;

/// Trials that games of the same tables share between threads.
#[derive(Clone, Default)]
pub struct SharedTrials(Arc<Mutex<Trials>>);

pub struct Trial<R: Referee> {
    pub pieces: Vec<R::Piece>,
    pub line: Line,
    /// The attacker and the target.
    pub parties: [Id; 2],
    /// A piece's strength and condition.
    pub state: fn(&R::Piece) -> (u32, Condition),
    /// Any harm done to a piece that its own condition does not show.
    pub setback: fn(&World<R>, &Id) -> Condition,
}

impl<R: Referee> World<'_, R> {
    /// The result of a trial, which is run once and kept. `key` must stand for all that `set_up` puts into it.
    pub fn trial(&self, key: u64, set_up: impl FnOnce() -> Option<Trial<R>>) -> Option<Exchange> {
        if let Some(known) = self.setup.trials.borrow().get(&key) {
            return *known;
        }
        let shared = self.setup.shared_trials.get();
        let known = shared.and_then(|shared| shared.0.lock().ok()?.get(&key).copied());
        let result = known.unwrap_or_else(|| set_up().and_then(|trial| self.run_trial(trial)));
        if let Some(mut shared) = shared.filter(|_| known.is_none()).and_then(|shared| shared.0.lock().ok()) {
            keep(&mut shared, key, result);
        }
        keep(&mut self.setup.trials.borrow_mut(), key, result);
        result
    }

    fn run_trial(&self, Trial { pieces, line, parties, state, setback }: Trial<R>) -> Option<Exchange> {
        let position = Position::new(self.settings().clone(), R::TurnState::default(), pieces);
        let context = StepContext { setup: self.setup, position: &position, by: &Author::UMPIRE, seed: 0 };
        let measure = |after: &World<R>| {
            let mut facts = Vec::new();
            for (party, id) in parties.iter().enumerate() {
                let [was, is] = [&after.before(), after].map(|world| world.piece(id).map(state).unwrap_or_default());
                let condition = if is.1 > was.1 { is.1 } else { Condition::Steady }.max(setback(after, id));
                facts.push(Fact::new(LOST[party], was.0.saturating_sub(is.0)));
                facts.push(Fact::new(CONDITION[party], condition as u32));
            }
            facts
        };
        let lines = [line];
        let odds = OddsCalculator::new(&context, &lines).measuring(&measure).odds(Effort::TRIAL).ok()?;
        Some(Exchange { suffered: toll(&odds, 0), inflicted: toll(&odds, 1) })
    }
}

fn keep(kept: &mut Trials, key: u64, result: Option<Exchange>) {
    if kept.len() >= MOST_KEPT {
        kept.clear();
    }
    kept.insert(key, result);
}

fn toll(odds: &Odds, party: usize) -> Toll {
    let spread = |fact: &str| odds.outcomes.get(fact).into_iter().flatten();
    let number = |value: &Value| u32::from_value(value).unwrap_or(0);
    let chance = |wanted: Condition| {
        spread(CONDITION[party]).find(|(value, _)| number(value) == wanted as u32).map_or(0.0, |(_, it)| *it as f32)
    };
    let is_others_win = |(value, _): &(&Value, _)| value.to_string() == WINNER.1[1 - party];
    let loses = spread(WINNER.0).find(is_others_win).map_or(0.0, |(_, chance)| *chance as f32);
    Toll {
        lost: spread(LOST[party]).map(|(lost, chance)| f64::from(number(lost)) * chance).sum::<f64>() as f32,
        hindered: chance(Condition::Hindered),
        shaken: chance(Condition::Shaken),
        beaten: chance(Condition::Beaten).max(loses),
    }
}
