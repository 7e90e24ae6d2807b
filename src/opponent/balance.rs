//! How fair a scenario is: many battles in which Galloper plays every side.

use std::sync::atomic::{AtomicBool, AtomicU32, Ordering};

use itertools::Itertools;

use super::{Styles, Weights, play_out};
use crate::engine::{Game, Header, Id, Refusal, SharedTrials, Stream, View, Viewer};
use crate::systems;

/// The number of standard errors within which the truth lies 19 times in 20.
const CONFIDENCE: f64 = 1.96;

/// The battles to be played.
pub struct Games<'a> {
    /// Its seed decides those of all the games.
    pub header: &'a Header,
    pub count: u32,
    pub styles: &'a Styles,
    pub weights: &'a Weights,
    /// Once this is set, no further game is begun.
    pub is_called_off: &'a AtomicBool,
}

/// How one battle ended.
struct Outcome {
    seed: u64,
    winner: Option<Id>,
    is_over: bool,
    turns: u32,
    /// The share of its strength that each side lost.
    losses: Vec<f64>,
    holders: Vec<(Id, Option<Id>)>,
}

/// How often something happened.
#[derive(Clone, Copy)]
pub struct Share {
    pub times: u32,
    pub out_of: u32,
}

pub struct Balance {
    pub games: u32,
    /// One for each of the styles' sides, in their order.
    pub wins: Vec<Share>,
    pub draws: Share,
    /// Those of the draws that were given up after [`MOST_TURNS`](super::MOST_TURNS).
    pub unfinished: u32,
    /// Each side's mean share of its strength lost.
    pub losses: Vec<f64>,
    pub mean_turns: f64,
    pub turns: (u32, u32),
    /// For each objective, how often each side held it at the end.
    pub objectives: Vec<(Id, Vec<Share>)>,
    /// The seed of the game that has the commonest result, and is nearest the mean in length and losses.
    pub typical: u64,
}

impl Share {
    pub fn fraction(self) -> f64 {
        f64::from(self.times) / f64::from(self.out_of.max(1))
    }

    /// Half the width of Wilson's 95% interval, which is sound even for a share of all or none.
    pub fn margin(self) -> f64 {
        let (share, count, square) = (self.fraction(), f64::from(self.out_of.max(1)), CONFIDENCE * CONFIDENCE);
        CONFIDENCE * (share * (1.0 - share) / count + square / (4.0 * count * count)).sqrt() / (1.0 + square / count)
    }
}

/// Plays the games on every core, and calls `on_game` after each. The answer does not depend on the cores.
pub fn measure(games: &Games, on_game: &(dyn Fn() + Sync)) -> Result<Balance, Refusal> {
    let (next, trials) = (AtomicU32::new(0), SharedTrials::default());
    let played = rayon::broadcast(|_| {
        // A game cannot be sent between threads, so each opens its own.
        let first = systems::open(games.header.clone()).map_err(Refusal::new)?;
        let numbers = std::iter::repeat_with(|| next.fetch_add(1, Ordering::Relaxed));
        let play = |number| Ok((number, games.play(first.as_ref(), &trials, number).inspect(|_| on_game())?));
        let outcomes: Result<Vec<_>, Refusal> = numbers.take_while(|number| *number < games.count).map(play).collect();
        outcomes.inspect_err(|_| next.store(games.count, Ordering::Relaxed))
    });
    let outcomes: Vec<(u32, Outcome)> = played.into_iter().flatten_ok().try_collect()?;
    let in_order = outcomes.into_iter().sorted_by_key(|(number, _)| *number).map(|(_, outcome)| outcome);
    Ok(games.sum_up(&in_order.collect_vec()))
}

impl Games<'_> {
    fn play(&self, first: &dyn Game, trials: &SharedTrials, number: u32) -> Result<Outcome, Refusal> {
        if self.is_called_off.load(Ordering::Relaxed) {
            return Err(Refusal::new("the games were called off"));
        }
        // Small enough for JSON readers that hold numbers as floats.
        let seed = Stream::new(self.header.seed, "balance", number.into()).number() >> 11;
        let mut game = first.rematch(seed, trials);
        play_out(game.as_mut(), self.styles, self.weights)?;
        let view = game.view(&Viewer::Umpire);
        Ok(Outcome {
            seed,
            winner: view.over.as_ref().and_then(|over| over.winner.clone()),
            is_over: view.over.is_some(),
            turns: view.turn - u32::from(view.over.is_none() && view.turn > 0),
            losses: self.styles.iter().map(|(side, _)| share_lost(&view, side)).collect(),
            holders: view.standing.objectives,
        })
    }

    fn sum_up(&self, outcomes: &[Outcome]) -> Balance {
        let count = outcomes.len().max(1) as f64;
        let share = |holds: &dyn Fn(&Outcome) -> bool| Share {
            times: outcomes.iter().filter(|outcome| holds(outcome)).count() as u32,
            out_of: self.count,
        };
        let sides = || self.styles.iter().map(|(side, _)| side);
        let mean_loss = |nth: usize| outcomes.iter().map(|outcome| outcome.losses[nth]).sum::<f64>() / count;
        let losses = (0..self.styles.len()).map(mean_loss).collect_vec();
        let mean_turns = outcomes.iter().map(|outcome| f64::from(outcome.turns)).sum::<f64>() / count;
        let held =
            |objective: &Id, side: &Id| share(&|it| it.holders.contains(&(objective.clone(), Some(side.clone()))));
        let objectives = self.header.scenario.victory.objectives.iter().map(|objective| &objective.id);
        let results = outcomes.iter().map(|outcome| &outcome.winner).counts();
        let oddness = |outcome: &Outcome| {
            let in_losses: f64 = outcome.losses.iter().zip(&losses).map(|(own, mean)| (own - mean).abs()).sum();
            let rarity = 1.0 - results[&outcome.winner] as f64 / results.values().copied().max().unwrap_or(1) as f64;
            in_losses + (f64::from(outcome.turns) - mean_turns).abs() / mean_turns.max(1.0) + 100.0 * rarity
        };
        Balance {
            games: self.count,
            wins: sides().map(|side| share(&|outcome| outcome.winner.as_ref() == Some(side))).collect(),
            draws: share(&|outcome| outcome.winner.is_none()),
            unfinished: share(&|outcome| !outcome.is_over).times,
            mean_turns,
            turns: outcomes.iter().map(|outcome| outcome.turns).minmax().into_option().unwrap_or_default(),
            objectives: objectives.map(|id| (id.clone(), sides().map(|side| held(id, side)).collect())).collect(),
            typical: outcomes
                .iter()
                .min_by(|one, other| oddness(one).total_cmp(&oddness(other)))
                .map_or(0, |it| it.seed),
            losses,
        }
    }
}

fn share_lost(view: &View, side: &Id) -> f64 {
    let units = view.pieces.iter().filter(|piece| piece.kind == "unit" && piece.side.as_ref() == Some(side));
    let strengths = units.filter_map(|unit| Some((unit.in_play, unit.strength.as_ref()?)));
    let (left, full) = strengths.fold((0.0, 0.0), |(left, full), (in_play, strength)| {
        (left + if in_play { f64::from(strength.left) } else { 0.0 }, full + f64::from(strength.full))
    });
    if full > 0.0 { 1.0 - left / full } else { 0.0 }
}
