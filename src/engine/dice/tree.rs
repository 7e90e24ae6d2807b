//! Walks every way in which a procedure's dice can fall, one run of the procedure at a time.

use itertools::Itertools;

use super::chances::{self, distribution};
use super::{Dice, DiceRow};
use crate::engine::work::Work;

/// Past this many steps in one run, the distributions of its totals are not worth working out.
const MOST_WORK: u64 = 5_000_000;

#[derive(Default)]
pub struct Tree {
    /// The totals that each row of the present run could have had, and which one it has.
    forks: Vec<Fork>,
    depth: usize,
    /// The steps that the distributions of the present run have taken.
    work: u64,
}

struct Fork {
    totals: Vec<(u32, f64)>,
    taken: usize,
}

/// How the dice fell in one run.
pub struct DiceOutcome {
    pub chance: f64,
    /// How many runs there would be if all were like this one.
    pub breadth: usize,
    pub has_rolled: bool,
    pub is_last: bool,
}

impl DiceOutcome {
    /// Of dice that are given or rolled, and not tried in every way.
    pub(super) const ONLY: Self = Self { chance: 1.0, breadth: 1, has_rolled: false, is_last: true };
}

impl Tree {
    /// The total of these dice in the present run. The least total that is `enough` stands for all above it.
    pub(super) fn total<'a>(&mut self, groups: impl Iterator<Item = &'a Dice> + Clone, enough: u32) -> u32 {
        self.fork(|tree| {
            let mut totals = tree.chances(groups);
            while let [.., (lower, chance), (_, more)] = totals.as_mut_slice()
                && *lower >= enough
            {
                *chance += *more;
                totals.pop();
            }
            totals
        })
    }

    /// The total of a row in the present run.
    pub(super) fn row(&mut self, row: &DiceRow) -> u32 {
        if row.pack.is_empty() {
            return self.total(row.groups.iter(), row.enough);
        }
        let cards = f64::from(row.pack.iter().sum::<u32>());
        let values = (1..).zip(row.pack).filter(|(_, copies)| **copies > 0);
        self.fork(|_| values.map(|(value, copies)| (value, f64::from(*copies) / cards)).collect())
    }

    /// The two totals in the present run, of rows that are thrown again while they tie.
    pub(super) fn untied(&mut self, rows: [&[Dice]; 2]) -> [u32; 2] {
        let pairs = rows.map(|groups| self.chances(groups.iter()));
        if !self.affords((pairs[0].len() as u64).saturating_mul(pairs[1].len() as u64)) {
            return [0, 0];
        }
        let pairs = pairs[0].iter().cartesian_product(&pairs[1]).filter(|(one, other)| one.0 != other.0).collect_vec();
        let untied: f64 = pairs.iter().map(|(one, other)| one.1 * other.1).sum();
        let place = self.fork(|_| (0..).zip(pairs.iter().map(|(one, other)| one.1 * other.1 / untied)).collect());
        pairs.get(place as usize).map_or([0, 0], |(one, other)| [one.0, other.0])
    }

    fn chances<'a>(&mut self, groups: impl Iterator<Item = &'a Dice> + Clone) -> Vec<(u32, f64)> {
        let count: u64 = groups.clone().map(|dice| u64::from(dice.count)).sum();
        let most: u64 = groups.clone().map(|dice| u64::from(dice.most())).sum();
        let sides: u64 = groups.clone().map(|dice| u64::from(dice.die.sides())).sum();
        // Each die's scores meet every total so far, and all the dice together have about `most` scores.
        let work = most.saturating_mul(most.max(count)).saturating_add(sides);
        let work = groups.clone().map(|dice| chances::work_of_keeping(*dice)).fold(work, u64::saturating_add);
        if self.affords(work) { distribution(groups) } else { Vec::new() }
    }

    fn affords(&mut self, work: u64) -> bool {
        self.work = self.work.saturating_add(work);
        let is_affordable = self.work <= MOST_WORK;
        if is_affordable {
            Work::Glance.count(work as usize);
        }
        is_affordable
    }

    /// The value that the present run has at its next fork.
    fn fork(&mut self, chances: impl FnOnce(&mut Self) -> Vec<(u32, f64)>) -> u32 {
        if self.depth == self.forks.len() {
            let totals = Some(chances(self)).filter(|totals| !totals.is_empty()).unwrap_or_else(|| vec![(0, 1.0)]);
            self.forks.push(Fork { totals, taken: 0 });
        }
        let fork = &self.forks[self.depth];
        self.depth += 1;
        fork.totals[fork.taken].0
    }

    /// Ends the present run, and moves on to another.
    pub(super) fn advance(&mut self) -> DiceOutcome {
        let breadth = self.forks.iter().fold(1, |runs: usize, fork| runs.saturating_mul(fork.totals.len()));
        let chance = self.forks.iter().map(|fork| fork.totals[fork.taken].1).product();
        let has_rolled = std::mem::take(&mut self.depth) > 0;
        while let Some(fork) = self.forks.last_mut() {
            fork.taken += 1;
            if fork.taken < fork.totals.len() {
                break;
            }
            self.forks.pop();
        }
        DiceOutcome {
            chance,
            breadth: if std::mem::take(&mut self.work) > MOST_WORK { usize::MAX } else { breadth },
            has_rolled,
            is_last: self.forks.is_empty(),
        }
    }
}
