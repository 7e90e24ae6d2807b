//! One roll on one table: its dice and modifiers, and the row that it gives.

use std::fmt;

use itertools::Itertools;

use super::lookup::TickBox;
use super::rows::ResultRow;
use super::{FileRules, Lookup, Parties, Span, TOTAL};
use crate::battle::HITS;
use crate::engine::{Cx, Dice, DiceRow, Id, NotPlayed, Refusal, Roll, Tone, World};

/// The widest total for which the raw scores of each row are listed before the roll.
const MOST_LISTED: u32 = 1000;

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
            points.saturating_mul(table.dice.count) / table.every.unwrap_or(1).max(1)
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
        self.sum(|tick| tick.add).saturating_add(self.extra)
    }

    /// The dice to pick up, and the raw score that each needs.
    fn dice(&self) -> Dice {
        let count = self.sum(|tick| tick.dice).saturating_add(self.count.into()).max(0);
        let die = self.table.dice.die;
        let dice = die.times(u32::try_from(count).unwrap_or(u32::MAX));
        let Some(hits) = self.table.hits else { return dice };
        let Span { low: worst, high: best } = totals(die.one());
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
    fn raw_scores(&self, dice: Dice) -> String {
        let Span { low, high } = totals(dice);
        let text = |natural: &i64| {
            self.table.rows.read(*natural, natural.saturating_add(self.modifier())).map(|row| &row.text)
        };
        let runs = (low..=high).chunk_by(text);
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
        let is_total = table.hits.is_none();
        if is_total && table.against.is_none() {
            cx.say_with(Tone::Reminder, &table.section, |_| {
                (dice.most() <= MOST_LISTED).then(|| format!("On the dice: {}.", self.raw_scores(dice)))
            });
        }
        let roll = Roll::new(&table.section, table.title()).row(DiceRow::new(who, dice).why(self));
        if !is_total {
            let hits = cx.roll(&roll.counted_as(HITS))?.iter().sum::<u32>().into();
            return Ok((hits, table.rows.read(hits, hits)));
        }
        let natural = total(cx, roll, dice)?;
        let opposed = match table.against {
            Some(dice) => total(cx, Roll::new(&table.section, "against").row(DiceRow::new(opponent, dice)), dice)?,
            None => 0,
        };
        let score = natural.saturating_add(self.modifier()).saturating_sub(opposed);
        Ok((score, table.rows.read(natural, score)))
    }
}

/// The sum of a roll's dice, which players may give as `total=`.
fn total<R: FileRules>(cx: &mut Cx<R>, roll: Roll, dice: Dice) -> Result<i64, NotPlayed> {
    let total = cx.roll(&roll.counted_as(TOTAL))?.iter().sum::<u32>().into();
    if !totals(dice).contains(total) {
        return Err(Refusal::new(format!("total={total} is impossible: {dice} score {}", totals(dice))).into());
    }
    Ok(total)
}

/// What these dice can add up to.
pub fn totals(dice: Dice) -> Span {
    let (least, most) = dice.die.faces().minmax().into_option().unwrap_or_default();
    Span::new(i64::from(least) * i64::from(dice.count), i64::from(most) * i64::from(dice.count))
}

/// The modifiers, for the log and the dialog.
impl fmt::Display for Reading<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let extra = (self.extra != 0).then(|| format!("other {:+}", self.extra));
        self.applied.iter().map(|(tick, times)| tick.describe(*times)).chain(extra).format(", ").fmt(f)
    }
}
