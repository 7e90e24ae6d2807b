//! The chances of a line's facts, found by running the line's own procedure.

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::apply::{apply, apply_round, bind};
use super::step::StepContext;
use crate::engine::command::Bound;
use crate::engine::dice::{DiceSource, Respondent, Streams, Thrower, Tree};
use crate::engine::edits::Edits;
use crate::engine::record::Fact;
use crate::engine::work::{Budget, Work};
use crate::engine::{Line, NotPlayed, Referee, Refusal, Stream, Then, Value, Word, World, limits};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Odds {
    /// False when the chances come from sampling.
    pub exact: bool,
    /// How many runs were sampled; 0 when the chances are exact.
    pub samples: u32,
    /// The probability of each value of each single-valued fact.
    /// Dice after which the line would be refused count as the fact `refused`.
    pub outcomes: BTreeMap<Word, BTreeMap<Value, f64>>,
    /// Each question that the line leaves to a player, and the answers that these chances take him to give.
    pub assumed: BTreeMap<String, BTreeSet<String>>,
}

/// How much an exact answer may take before sampling takes over, and how much that may take.
#[derive(Clone, Copy, Debug)]
pub struct Effort {
    runs: usize,
    samples: u32,
    /// Units of work for the samples. The exact answer has half as many.
    work: u64,
}

impl Effort {
    pub const FULL: Self = Self { runs: 50_000, samples: 40_000, work: limits::ODDS_WORK };
    /// Little enough to fit between two keys of a dialog.
    pub const DIALOG: Self = Self { runs: 8_000, samples: 4_000, work: 8_000_000 };
    /// Little enough for the opponent to ask about every attack that it weighs.
    pub(super) const TRIAL: Self = Self { runs: 160, samples: 80, work: 8_000_000 };
}

/// With fewer, a chance could well be out by more than five points in a hundred.
const LEAST_SAMPLES: u32 = 400;

/// A simulation spends this much to find what a run costs.
const TRIAL_WORK: u64 = limits::SIMULATION_WORK / 200;

/// Rounds within rounds past which the exact answer would risk the stack.
const DEEPEST: usize = 200;

type Tally = FxHashMap<(Word, Value), f64>;

enum GiveUp {
    Refused(Refusal),
    TooMany,
}

/// What sampling has found so far.
struct Samples {
    streams: Streams,
    runs: u32,
    tally: Tally,
    refusals: u32,
    last_refusal: Option<Refusal>,
}

impl Samples {
    fn new(seed: u64, stream: &str) -> Self {
        let streams = Stream::new(seed, stream, 0).into();
        Self { streams, runs: 0, tally: Tally::default(), refusals: 0, last_refusal: None }
    }

    fn into_odds(mut self) -> Result<Odds, Refusal> {
        match self.last_refusal {
            Some(refusal) if self.refusals == self.runs => return Err(refusal),
            Some(_) => self.tally.extend([(refused(), self.refusals.into())]),
            None => {}
        }
        self.tally.values_mut().for_each(|times| *times /= f64::from(self.runs));
        Ok(Odds { samples: self.runs, ..arrange(&self.tally, false) })
    }
}

/// Where a step stands as a round begins.
struct RoundStart<R: Referee> {
    line: usize,
    first_round: bool,
    edits: Edits<R>,
}

pub struct OddsCalculator<'a, R: Referee> {
    context: &'a StepContext<'a, R>,
    lines: &'a [Line],
    /// Each line, bound when it was first reached.
    bound: Vec<Rc<Bound<'a, R>>>,
    /// The tally from each position; `None` while it is being worked out.
    known: FxHashMap<(usize, bool, Edits<R>), Option<Rc<Tally>>>,
    runs_left: usize,
    budget: Budget,
    assumed: BTreeMap<String, BTreeSet<String>>,
    /// The first refusal met. It is the answer if no fall of the dice can end the line.
    refusal: Option<Refusal>,
    can_end: bool,
    /// Gives further facts, from the state in which a run ends.
    measure: Option<Measure<'a, R>>,
}

type Measure<'a, R> = &'a dyn Fn(&World<R>) -> Vec<Fact>;

impl<'a, R: Referee> OddsCalculator<'a, R> {
    pub fn new(context: &'a StepContext<'a, R>, lines: &'a [Line]) -> Self {
        let (bound, known, assumed) = Default::default();
        let budget = Budget::new(limits::ODDS_WORK);
        Self {
            context,
            lines,
            bound,
            known,
            runs_left: 0,
            budget,
            assumed,
            refusal: None,
            can_end: false,
            measure: None,
        }
    }

    pub fn measuring(self, measure: Measure<'a, R>) -> Self {
        Self { measure: Some(measure), ..self }
    }

    /// Whether the lines can be played, by one set of dice.
    pub fn is_allowed(mut self) -> bool {
        self.run(&mut Stream::new(self.context.seed, "", 0).into(), false).is_ok()
    }

    pub fn odds(mut self, effort: Effort) -> Result<Odds, Refusal> {
        (self.runs_left, self.budget) = (effort.runs, Budget::new(effort.work / 2));
        match self.tally(RoundStart { line: 0, first_round: true, edits: Edits::default() }, 0) {
            Ok(tally) => {
                let odds = Odds { assumed: self.assumed, ..arrange(&tally, true) };
                return self.refusal.filter(|_| !self.can_end).map_or(Ok(odds), Err);
            }
            Err(GiveUp::Refused(refusal)) => return Err(refusal),
            Err(GiveUp::TooMany) => self.budget = Budget::new(effort.work),
        }
        let mut samples = Samples::new(self.context.seed, "odds");
        while samples.runs < effort.samples && self.sample(&mut samples) {}
        if samples.runs < LEAST_SAMPLES.min(effort.samples) {
            return Err(too_much_for_odds(self.budget));
        }
        Ok(Odds { assumed: self.assumed, ..samples.into_odds()? })
    }

    /// Samples exactly this many runs, or says at once that they would take too long.
    pub fn simulate(mut self, runs: u32) -> Result<Odds, Refusal> {
        self.budget = Budget::new(limits::SIMULATION_WORK);
        let mut samples = Samples::new(self.context.seed, "simulation");
        while samples.runs < runs {
            let is_within_limit = self.sample(&mut samples);
            let spent = self.budget.spent();
            let affordable = u64::from(samples.runs).saturating_mul(self.budget.limit) / spent.max(1);
            if !is_within_limit || (spent > TRIAL_WORK && samples.runs < runs && affordable < runs.into()) {
                return Err(too_much_to_simulate(affordable));
            }
        }
        Ok(Odds { assumed: self.assumed, ..samples.into_odds()? })
    }

    /// Adds one run, unless the budget runs out first.
    fn sample(&mut self, samples: &mut Samples) -> bool {
        match self.run(&mut samples.streams, false) {
            Ok((_, facts)) => count(&mut samples.tally, &facts, 1.0),
            Err(GiveUp::Refused(refusal)) => {
                (samples.refusals, samples.last_refusal) = (samples.refusals + 1, Some(refusal))
            }
            Err(GiveUp::TooMany) => return false,
        }
        samples.runs += 1;
        true
    }

    /// What one run changes and reports, as text to compare.
    #[cfg(feature = "harness")]
    pub fn changes(mut self, is_heard: bool) -> Result<String, Refusal> {
        let run = self.run(&mut Stream::new(self.context.seed, "", 0).into(), is_heard);
        let (edits, mut facts) = run.map_err(|stop| match stop {
            GiveUp::Refused(refusal) => refusal,
            GiveUp::TooMany => too_much_for_odds(self.budget),
        })?;
        facts.retain(|fact| !matches!(fact.value, Value::List(_)));
        crate::engine::to_record(&(edits.pruned(self.context.position).into_events(), facts)).map_err(Refusal::new)
    }

    fn run(&mut self, streams: &mut Streams, is_heard: bool) -> Result<(Edits<R>, Vec<Fact>), GiveUp> {
        let (mut edits, mut facts) = (Edits::default(), Vec::new());
        for line in 0..self.lines.len() {
            if self.budget.is_spent() {
                return Err(GiveUp::TooMany);
            }
            let bound = self.bind(line, &edits).map_err(GiveUp::Refused)?;
            let thrower = Thrower::new(&bound.args, DiceSource::Program(streams), Respondent::Assumed(Vec::new()));
            let mut cx = self.context.cx(self.context.world(edits), thrower);
            cx.notes = is_heard.then(Default::default);
            let outcome = apply(&mut cx, &bound);
            self.note_assumed(&mut cx.thrower);
            outcome.map_err(NotPlayed::into_refusal).map_err(GiveUp::Refused)?;
            cx.facts.extend(self.measure.into_iter().flat_map(|measure| measure(&cx.world)));
            (edits, facts) = (cx.world.edits, cx.facts);
        }
        Ok((edits, facts))
    }

    fn note_assumed(&mut self, thrower: &mut Thrower) {
        for (question, answer) in thrower.take_assumed() {
            self.assumed.entry(question).or_default().insert(answer);
        }
    }

    fn bind(&mut self, line: usize, edits: &Edits<R>) -> Result<Rc<Bound<'a, R>>, Refusal> {
        if let Some(bound) = self.bound.get(line) {
            return Ok(bound.clone());
        }
        let typed = self.lines.get(line).ok_or_else(|| Refusal::new("there is no line to give odds for"))?;
        let bound = Rc::new(bind(&self.context.world(edits.clone()), self.context.by, typed)?);
        self.bound.push(bound.clone());
        Ok(bound)
    }

    fn tally(&mut self, start: RoundStart<R>, depth: usize) -> Result<Rc<Tally>, GiveUp> {
        let key = (start.line, start.first_round, start.edits.clone());
        match self.known.get(&key) {
            Some(Some(tally)) => return Ok(tally.clone()),
            // A cycle through several positions, which sampling handles and division does not.
            Some(None) => return Err(GiveUp::TooMany),
            None if depth > DEEPEST => return Err(GiveUp::TooMany),
            None => self.known.insert(key.clone(), None),
        };
        Work::Heavy.count(1 + start.edits.pieces().len());
        let tally = Rc::new(self.enumerate(&start, depth)?);
        self.known.insert(key, Some(tally.clone()));
        Ok(tally)
    }

    /// Runs one round in every way that its dice can fall.
    fn enumerate(&mut self, from: &RoundStart<R>, depth: usize) -> Result<Tally, GiveUp> {
        let bound = self.bind(from.line, &from.edits).map_err(GiveUp::Refused)?;
        let (mut tally, mut unchanged) = (Tally::default(), 0.0);
        let thrower =
            Thrower::new(&bound.args, DiceSource::EveryOutcome(Tree::default()), Respondent::Assumed(Vec::new()));
        // One context serves every run, so that a run allocates little.
        let mut cx = self.context.cx(self.context.world(Edits::default()), thrower);
        cx.first_round = from.first_round;
        loop {
            Work::Edit.count(from.edits.pieces().len());
            cx.world.edits.clone_from(&from.edits);
            cx.facts.clear();
            let outcome = apply_round(&mut cx, &bound);
            // Counts given for later rounds cannot be placed, since each round is run by itself.
            let given_ahead = matches!(outcome, Ok(Then::Again)) && cx.thrower.has_used_given();
            let dice = cx.thrower.next_outcome();
            self.runs_left = self
                .runs_left
                .checked_sub(1)
                .filter(|left| dice.breadth / 4 <= *left && !given_ahead && !self.budget.is_spent())
                .ok_or(GiveUp::TooMany)?;
            match outcome {
                Ok(Then::Done) if from.line + 1 == self.lines.len() => {
                    self.can_end = true;
                    cx.facts.extend(self.measure.into_iter().flat_map(|measure| measure(&cx.world)));
                    count(&mut tally, &cx.facts, dice.chance);
                }
                Ok(then) => {
                    let again = then == Then::Again;
                    let next = RoundStart {
                        line: from.line + usize::from(!again),
                        first_round: !again,
                        edits: cx.world.edits.clone().pruned(self.context.position),
                    };
                    if again && !from.first_round && next.edits == from.edits {
                        unchanged += dice.chance;
                    } else {
                        let later = self.tally(next, depth + 1)?;
                        Work::Edit.count(later.len());
                        for (outcome, share) in later.iter() {
                            *tally.entry(outcome.clone()).or_default() += dice.chance * share;
                        }
                    }
                }
                Err(stop) if depth == 0 && !dice.has_rolled => {
                    return Err(GiveUp::Refused(stop.into_refusal()));
                }
                Err(stop) => {
                    self.refusal.get_or_insert_with(|| stop.into_refusal());
                    *tally.entry(refused()).or_default() += dice.chance;
                }
            }
            if dice.is_last {
                break;
            }
        }
        self.note_assumed(&mut cx.thrower);
        if tally.is_empty() && unchanged > 0.0 {
            return Err(GiveUp::Refused(Refusal::new("no dice can ever settle it")));
        }
        // A round that changes nothing is fought again, so it only scales the rest.
        tally.values_mut().for_each(|chance| *chance /= 1.0 - unchanged);
        Ok(tally)
    }
}

fn too_much_for_odds(budget: Budget) -> Refusal {
    Refusal::new(format!(
        "odds take at most {} units of work, which is too few for {LEAST_SAMPLES} runs of this line: \
         ask about a part of it, or use `simulate`",
        budget.limit
    ))
}

fn too_much_to_simulate(affordable: u64) -> Refusal {
    // Later runs may cost more than those that were tried, so the advice is on the safe side.
    let safe = affordable - affordable / 5;
    let step = 10u64.pow(safe.checked_ilog10().unwrap_or(0).saturating_sub(1));
    let advice = match safe / step * step {
        0 => "even one run of this line takes more".to_owned(),
        runs => format!("for this line, `--runs {runs}` would do"),
    };
    Refusal::new(format!("a simulation takes at most {} units of work: {advice}", limits::SIMULATION_WORK))
}

fn refused() -> (Word, Value) {
    ("refused".into(), true.into())
}

fn count(tally: &mut Tally, facts: &[Fact], chance: f64) {
    Work::Edit.count(facts.len());
    for fact in facts.iter().filter(|fact| !matches!(fact.value, Value::List(_))) {
        *tally.entry((fact.name.clone(), fact.value.clone())).or_default() += chance;
    }
}

fn arrange(tally: &Tally, exact: bool) -> Odds {
    let mut odds = Odds { exact, ..Odds::default() };
    for ((fact, value), chance) in tally {
        // A sum of rounded chances can come to a hair over a certainty.
        odds.outcomes.entry(fact.clone()).or_default().insert(value.clone(), chance.min(1.0));
    }
    odds
}
