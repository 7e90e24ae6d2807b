//! A request for dice. The one description gives the prompt, the log and the odds.

use std::fmt::Display;

use itertools::Itertools;
use smallvec::{SmallVec, smallvec};

use super::{Dice, Die};
use crate::engine::{Id, ParamName, text};

/// One total for each row of a [`Roll`].
pub type Totals = SmallVec<[u32; 8]>;

/// Rows of dice that are thrown together.
pub struct Roll<'a> {
    pub(in crate::engine) section: &'a str,
    /// What the dice are for, such as "to hit".
    pub(in crate::engine) purpose: &'a str,
    pub(in crate::engine) rows: SmallVec<[DiceRow<'a>; 2]>,
    pub(super) count_key: Option<&'static str>,
    pub(super) pooled: bool,
    pub(super) is_joint: bool,
}

impl<'a> Roll<'a> {
    pub fn new(section: &'a str, purpose: &'a str) -> Self {
        Self { section, purpose, rows: SmallVec::new(), count_key: None, pooled: false, is_joint: false }
    }

    pub fn row(mut self, row: DiceRow<'a>) -> Self {
        self.rows.push(row);
        self
    }

    pub fn rows(mut self, rows: impl IntoIterator<Item = DiceRow<'a>>) -> Self {
        self.rows.extend(rows);
        self
    }

    /// Players may give each row's total as `key=`, which the verb declares with [`Spec::count`](crate::engine::Spec::count).
    pub fn counted_as(mut self, key: ParamName<'static>) -> Self {
        self.count_key = Some(key.as_str());
        self
    }

    /// Says that only the sum of the rows matters, so one count may stand for them all, and odds are quicker.
    pub fn pooled(mut self, pooled: bool) -> Self {
        self.pooled = pooled;
        self
    }

    /// Says that a row's piece throws for others too, so that naming another first cannot get new dice.
    pub fn joint(mut self) -> Self {
        self.is_joint = true;
        self
    }
}

impl Roll<'_> {
    pub(super) fn most(&self) -> u32 {
        self.rows.iter().fold(0, |most, row| most.saturating_add(row.most()))
    }

    /// All its dice, with those that need the same score together.
    pub(super) fn pooled_dice(&self) -> String {
        merged(self.rows.iter().flat_map(|row| &row.groups))
    }

    /// Why these are the dice, once for the rows that share their reasons.
    pub(super) fn pooled_reasons(&self) -> String {
        let mut groups = indexmap::IndexMap::<String, Vec<&Id>>::new();
        self.rolling().for_each(|row| groups.entry(row.reasons()).or_default().push(row.who));
        let is_shared = groups.len() == 1;
        let told = groups.into_iter().filter(|(why, _)| !why.is_empty());
        told.map(|(why, who)| if is_shared { why } else { format!("{}: {why}", who.iter().join(",")) }).join("; ")
    }

    fn rolling(&self) -> impl Iterator<Item = &DiceRow<'_>> {
        self.rows.iter().filter(|row| row.count() > 0)
    }

    /// The log's sentence for one count that players gave for all the rows.
    pub(in crate::engine) fn tell_total(&self, total: u32) -> String {
        let (who, dice) = (text::listed(self.rolling().map(|row| row.who), "and"), self.pooled_dice());
        format!("{who} {}: {dice}{}. Players counted {total}.", self.purpose, bracketed(&self.pooled_reasons()))
    }

    /// Gives each row in turn as much of a pooled total as it could have scored.
    pub(super) fn share_out(&self, mut total: u32) -> Totals {
        let shares = self.rows.iter().map(|row| {
            let share = total.min(row.most());
            total -= share;
            share
        });
        shares.collect()
    }
}

/// The dice of one piece, whose scores are added up.
pub struct DiceRow<'a> {
    /// The piece that rolls, by an id that the line's audience may know.
    pub(in crate::engine) who: &'a Id,
    pub(super) groups: SmallVec<[Dice; 2]>,
    why: Option<&'a dyn Display>,
    pub(super) enough: u32,
    /// What else is known of the throw leaves no higher total.
    pub(super) ceiling: u32,
    /// For a card that is drawn in place of a die, how many of each value are left, from 1 up.
    pub(super) pack: &'a [u32],
}

impl<'a> DiceRow<'a> {
    pub fn new(who: &'a Id, dice: Dice) -> Self {
        Self { who, groups: smallvec![dice], why: None, enough: u32::MAX, ceiling: u32::MAX, pack: &[] }
    }

    /// One card from a pack that has so many left of each value, from 1 up. It is given as a die's face is.
    pub fn card(who: &'a Id, pack: &'a [u32]) -> Self {
        Self { pack, ..Self::new(who, Die::Sided(pack.len() as u32).one()) }
    }

    /// More dice, which need something else.
    pub fn and(mut self, dice: Dice) -> Self {
        self.groups.push(dice);
        self
    }

    /// Why these are the dice: usually the [`Modifiers`](super::Modifiers).
    pub fn why(mut self, why: &'a dyn Display) -> Self {
        self.why = Some(why);
        self
    }

    /// Says that a total above this does no more than this one does, so odds are quicker.
    pub fn enough_at(mut self, total: u32) -> Self {
        self.enough = total;
        self
    }

    pub(in crate::engine) fn count(&self) -> u32 {
        self.groups.iter().fold(0, |count, dice| count.saturating_add(dice.count))
    }

    /// The sides of its first die.
    pub(super) fn sides(&self) -> u32 {
        self.groups.first().map_or(0, |dice| dice.die.sides())
    }

    pub(super) fn most(&self) -> u32 {
        self.groups.iter().fold(0, |most: u32, dice| most.saturating_add(dice.most())).min(self.ceiling)
    }

    pub(super) fn least(&self) -> u32 {
        let added = self.groups.iter().filter(|dice| !dice.counts_hits());
        added.fold(0, |least: u32, dice| least.saturating_add(dice.least())).min(self.most())
    }

    /// The group of each die, in the order in which faces are given.
    pub(super) fn each_die(&self) -> impl Iterator<Item = Dice> {
        self.groups.iter().flat_map(|dice| std::iter::repeat_n(*dice, dice.count as usize))
    }

    /// What one face for each die comes to.
    pub(super) fn total(&self, mut faces: &[u32]) -> u32 {
        let totals = self.groups.iter().map(|dice| dice.total(faces.split_off(..dice.count as usize).unwrap_or(&[])));
        totals.fold(0, u32::saturating_add)
    }

    pub(super) fn what(&self) -> String {
        if !self.pack.is_empty() {
            return format!("a card from {}", self.pack.iter().sum::<u32>());
        }
        if self.most() == 0 {
            return merged(self.groups.iter());
        }
        let joint = if self.groups.iter().any(|dice| dice.counts_hits()) { "; " } else { "+" };
        self.groups.iter().filter(|dice| dice.count > 0).join(joint)
    }

    pub(super) fn reasons(&self) -> String {
        self.why.map(ToString::to_string).unwrap_or_default()
    }

    pub(super) fn counts_hits(&self) -> bool {
        self.groups.iter().all(|dice| dice.counts_hits())
    }

    /// The mean and variance of the hits. Plain totals have none, since high may be good or bad.
    pub(in crate::engine) fn expectation(&self) -> Option<(f32, f32)> {
        let moments = self.groups.iter().map(|dice| {
            let mean_of =
                |power| dice.scores().map(|score| (score as f32).powi(power)).sum::<f32>() / dice.die.sides() as f32;
            (dice.count as f32 * mean_of(1), dice.count as f32 * (mean_of(2) - mean_of(1).powi(2)))
        });
        self.counts_hits().then(|| moments.fold((0.0, 0.0), |sum, group| (sum.0 + group.0, sum.1 + group.1)))
    }

    /// The log's sentence for this row. There are no faces when players gave a count.
    pub(in crate::engine) fn tell(&self, who: &str, purpose: &str, faces: Option<&[u32]>, total: u32) -> String {
        let reasons = bracketed(&self.reasons());
        let result = match faces {
            _ if !self.pack.is_empty() => format!("Drew {total}"),
            None if self.most() == 0 => return format!("{}: {}{reasons}.", self.heading(purpose), self.what()),
            None => format!("Players counted {total}"),
            Some([face]) if self.counts_hits() && total <= 1 => {
                format!("Rolled {face}: {}", if total == 1 { "yes" } else { "no" })
            }
            Some(faces) if self.counts_hits() => format!("Rolled {}, scoring {total}", faces.iter().format(" ")),
            Some([face]) => format!("Rolled {face}"),
            Some(faces) if faces.iter().sum::<u32>() != total => {
                format!("Rolled {}, making {total}", faces.iter().format(" "))
            }
            Some(faces) => format!("Rolled {} = {total}", faces.iter().format("+")),
        };
        format!("{}: {}{reasons}. {result}.", format!("{who} {purpose}").trim(), self.what())
    }

    pub(super) fn heading(&self, purpose: &str) -> String {
        format!("{} {purpose}", self.who).trim().to_owned()
    }
}

/// Dice that need the same score, or that cannot score at all, are told together.
fn merged<'d>(groups: impl Iterator<Item = &'d Dice>) -> String {
    let mut merged: Vec<Dice> = Vec::new();
    for dice in groups.filter(|dice| dice.count > 0) {
        let is_alike =
            |other: &&mut Dice| Dice { count: dice.count, ..**other } == *dice || (other.most(), dice.most()) == (0, 0);
        match merged.iter_mut().find(is_alike) {
            Some(other) => other.count = other.count.saturating_add(dice.count),
            None => merged.push(*dice),
        }
    }
    merged.iter().join("; ")
}

fn bracketed(reasons: &str) -> String {
    if reasons.is_empty() { String::new() } else { format!(" [{reasons}]") }
}
