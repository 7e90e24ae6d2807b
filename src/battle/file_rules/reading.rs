//! One roll on one table: its dice and modifiers, and the row that it gives.

use std::fmt;

use itertools::Itertools;

use super::lookup::TickBox;
use super::rows::ResultRow;
use super::{FileRules, Lookup, Parties, Span, TOTAL};
use crate::battle::HITS;
use crate::engine::{Cx, Dice, DiceRow, DiceSum, Id, NotPlayed, Refusal, Roll, Tone, World};

/// The widest total for which the raw scores of each row are listed before the roll.
const MOST_LISTED: i64 = 1000;

pub struct Reading<'t> {
    table: &'t Lookup,
    /// Each modifier that applies, and how many times.
    applied: Vec<(&'t TickBox, u32)>,
    /// A modifier that the table does not list.
    extra: i64,
    /// The number of dice, before modifiers.
    count: u32,
}

impl<'t> Reading<'t> {
    /// `count` is a number of dice to use instead of the table's own.
    pub fn new<R: FileRules>(
        world: &World<R>,
        table: &'t Lookup,
        parties: &Parties,
        ticked: &[&Id],
        count: Option<u32>,
    ) -> Self {
        let times = |tick: &TickBox| {
            let seen = tick.when.as_ref().map_or(tick.per.is_some(), |condition| world.measure(condition, parties) > 0);
            let times = tick.per.as_ref().map_or(1, |condition| world.measure(condition, parties));
            if seen || ticked.contains(&&tick.id) { times } else { 0 }
        };
        let applied = table.modifiers.iter().map(|tick| (tick, times(tick))).filter(|(_, times)| *times > 0);
        let count = count.unwrap_or_else(|| {
            let points = table.per.as_ref().map_or(1, |condition| world.measure(condition, parties));
            points.saturating_mul(table.dice.first().throws()) / table.every.unwrap_or(1).max(1)
        });
        Self { table, applied: applied.collect(), extra: 0, count }
    }

    pub fn with_extra(self, extra: i64) -> Self {
        Self { extra, ..self }
    }

    pub fn without_extra_dice(mut self) -> Self {
        self.applied.retain(|(tick, _)| tick.dice <= 0);
        self
    }

    fn sum(&self, part: fn(&TickBox) -> i32) -> i64 {
        self.applied.iter().map(|(tick, times)| i64::from(part(tick)) * i64::from(*times)).fold(0, i64::saturating_add)
    }

    fn modifier(&self) -> i64 {
        self.sum(|tick| tick.add).saturating_add(self.extra).saturating_add(self.table.dice.constant)
    }

    /// The dice to pick up.
    fn dice(&self) -> DiceSum {
        let count = self.sum(|tick| tick.dice).saturating_add(self.count.into()).max(0);
        self.table.dice.clone().with_count(u32::try_from(count).unwrap_or(u32::MAX))
    }

    /// These dice, with the raw score that each needs.
    fn needing(&self, dice: Dice, hits: Span) -> Dice {
        let Span { low: worst, high: best } = totals(&dice.die.one().into());
        let raw = |needed: i64| needed.saturating_sub(self.modifier());
        let (low, high) = match (hits.low <= worst, hits.high >= best) {
            (true, false) if self.table.naturals => (worst, raw(hits.high).min(best - 1).max(worst)),
            (true, false) => (worst, raw(hits.high)),
            (_, true) if self.table.naturals => (raw(hits.low).max(worst + 1).min(best), best),
            (_, true) => (raw(hits.low), best),
            (false, false) => (raw(hits.low), raw(hits.high)),
        };
        let face = |score: i64| i32::try_from(score.clamp(0, best + 1)).unwrap_or_default();
        dice.between(face(low), face(high))
    }

    /// "2-4 Routs; 5-12 Stands", in the scores that the dice themselves must show.
    fn raw_scores(&self, dice: &DiceSum) -> String {
        let (low, high) = dice.range();
        let text = |natural: &i64| {
            self.table.rows.read(*natural, natural.saturating_add(self.modifier())).map(|row| &row.text)
        };
        let runs = (low..=high).filter(|natural| dice.can_show(*natural)).chunk_by(text);
        let runs = runs.into_iter().filter_map(|(text, run)| {
            let (low, high) = run.minmax().into_option()?;
            Some(format!("{} {}", Span::new(low, high), text?))
        });
        runs.format("; ").to_string()
    }

    /// Rolls, and gives the score and its row.
    pub fn roll<R: FileRules>(
        &self,
        cx: &mut Cx<R>,
        who: &Id,
        opponent: &Id,
    ) -> Result<(i64, Option<&'t ResultRow>), NotPlayed> {
        let (table, dice) = (self.table, self.dice());
        let roll = Roll::new(&table.section, table.title());
        if let Some((hits, dice)) = table.hits.zip(dice.alike()) {
            let roll = roll.row(DiceRow::new(who, self.needing(dice, hits)).why(self)).counted_as(HITS);
            let hits = cx.roll(&roll)?.iter().sum::<u32>().into();
            return Ok((hits, table.rows.read(hits, hits)));
        }
        cx.say_with(Tone::Reminder, &table.section, |_| {
            let is_listed = table.against.is_none() && dice.range().1 - dice.range().0 < MOST_LISTED;
            is_listed.then(|| format!("On the dice: {}.", self.raw_scores(&dice)))
        });
        let natural = total(cx, roll.rows(dice.rows(who).map(|row| row.why(self))), &dice)?;
        let opposed = match &table.against {
            Some(dice) => {
                total(cx, Roll::new(&table.section, "against").rows(dice.rows(opponent)), dice)? + dice.constant
            }
            None => 0,
        };
        let score = natural.saturating_add(self.modifier()).saturating_sub(opposed);
        Ok((score, table.rows.read(natural, score)))
    }
}

/// The sum of a roll's dice, which players may give as `total=`.
fn total<R: FileRules>(cx: &mut Cx<R>, roll: Roll, dice: &DiceSum) -> Result<i64, NotPlayed> {
    let total = dice.total(&cx.roll(&roll.counted_as(TOTAL))?);
    if !dice.can_show(total) {
        let range = Span::new(dice.range().0, dice.range().1);
        return Err(Refusal::new(format!("total={total} is impossible: {dice} score {range}")).into());
    }
    Ok(total)
}

/// What these dice can come to.
pub fn totals(dice: &DiceSum) -> Span {
    Span::new(dice.range().0 + dice.constant, dice.range().1 + dice.constant)
}

/// The modifiers, for the log and the dialog.
impl fmt::Display for Reading<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let extra = self.extra + self.table.dice.constant;
        let extra = (extra != 0).then(|| format!("other {extra:+}"));
        self.applied.iter().map(|(tick, times)| tick.describe(*times)).chain(extra).format(", ").fmt(f)
    }
}
