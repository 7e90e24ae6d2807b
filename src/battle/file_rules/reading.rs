//! One roll on a table of rows: its dice and modifiers, and the row that it gives.

use std::fmt;

use itertools::Itertools;

use super::lookup::TableDice;
use super::modifiers::Applied;
use super::rows::ResultRow;
use super::{FileRules, Lookup, NATURAL, Scene, Span, TOTAL};
use crate::battle::HITS;
use crate::engine::{Band, Cx, Dice, DiceRow, DiceSum, Id, NotPlayed, Refusal, Roll, Tone, World};

/// The widest total for which the raw scores of each row are listed before the roll.
const MOST_LISTED: i64 = 1000;

pub struct Reading<'t> {
    table: &'t Lookup,
    sum: &'t DiceSum,
    applied: Vec<Applied<'t>>,
    /// A modifier that the table does not list.
    extra: i64,
    /// The number of dice, before modifiers.
    count: i64,
    hits: Option<Span>,
    /// The rows whose scores are formulas, and what those come to.
    worked: Vec<(Span, &'t ResultRow)>,
}

impl<'t> Reading<'t> {
    /// `count` is a number of dice to use instead of the table's own.
    pub fn new<R: FileRules>(
        world: &World<R>,
        (table, dice): (&'t Lookup, &'t TableDice),
        scene: &Scene,
        applied: Vec<Applied<'t>>,
        count: Option<u32>,
    ) -> Result<Self, Refusal> {
        let or_one = |formula: &Option<_>| formula.as_ref().map_or(Ok(1), |it| world.value(it, scene));
        let count = match count {
            Some(count) => count.into(),
            None => {
                let points = or_one(&table.per)?.max(0).saturating_mul(or_one(&dice.count)?);
                points.saturating_mul(dice.sum.first().throws().into()) / or_one(&table.every)?.max(1)
            }
        };
        let hits = table.hits.as_ref().map(|hits| world.span(hits, scene)).transpose()?;
        let worked = table.rows.worked().map(|row| world.span(&row.roll, scene).map(|it| (it, row))).try_collect()?;
        Ok(Self { table, sum: &dice.sum, applied, extra: 0, count, hits, worked })
    }

    pub fn with_extra(self, extra: i64) -> Self {
        Self { extra, ..self }
    }

    pub fn without_extra_dice(mut self) -> Self {
        self.applied.retain(|applied| applied.dice <= 0);
        self
    }

    fn modifier(&self) -> i64 {
        self.applied.iter().map(|it| it.add).fold(self.extra + self.sum.constant, i64::saturating_add)
    }

    /// The dice to pick up.
    fn dice(&self) -> DiceSum {
        let count = self.applied.iter().map(|it| it.dice).fold(self.count, i64::saturating_add).max(0);
        self.sum.clone().with_count(u32::try_from(count).unwrap_or(u32::MAX))
    }

    /// Natural rows come first, and then those with formulas. A score beyond either end reads as that end.
    fn row(&self, natural: Option<i64>, score: i64) -> Option<&'t ResultRow> {
        let worked = |is_natural: bool| self.worked.iter().filter(move |(_, row)| row.natural == is_natural);
        let by_formula = |is_natural, score| Some(worked(is_natural).find(|(span, _)| span.contains(score))?.1);
        let nearest =
            || Some(worked(false).min_by_key(|(it, _)| it.low.abs_diff(score).min(it.high.abs_diff(score)))?.1);
        natural
            .and_then(|natural| self.table.rows.natural_row(natural).or_else(|| by_formula(true, natural)))
            .or_else(|| by_formula(false, score))
            .or_else(|| self.table.rows.modified_row(score))
            .or_else(nearest)
    }

    /// The raw scores that each of these dice needs.
    fn needed(&self, dice: Dice, hits: Span) -> (i32, i32) {
        let Span { low: worst, high: best } = totals(&dice.die.one().into());
        let raw = |needed: i64| needed.saturating_sub(self.modifier());
        let (low, high) = match (hits.low <= worst, hits.high >= best) {
            (true, false) if self.table.naturals => (worst, raw(hits.high).min(best - 1).max(worst)),
            (true, false) => (worst, raw(hits.high)),
            (_, true) if self.table.naturals => (raw(hits.low).max(worst + 1).min(best), best),
            (_, true) => (raw(hits.low), best),
            (false, false) => (raw(hits.low), raw(hits.high)),
        };
        Span::new(low, high).faces()
    }

    /// "2-4 Routs; 5-12 Stands", in the scores that the dice themselves must show.
    fn raw_scores(&self, dice: &DiceSum) -> String {
        let (low, high) = dice.range();
        let text =
            |natural: &i64| self.row(Some(*natural), natural.saturating_add(self.modifier())).map(|row| &row.text);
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
        if let Some((hits, dice)) = self.hits.zip(dice.alike()) {
            return self.count_hits(cx, who, dice, hits);
        }
        cx.say_with(Tone::Reminder, &table.section, |_| {
            let is_listed = table.against.is_none() && dice.range().1 - dice.range().0 < MOST_LISTED;
            is_listed.then(|| format!("On the dice: {}.", self.raw_scores(&dice)))
        });
        let roll = Roll::new(&table.section, table.title()).rows(dice.rows(who).map(|row| row.why(self)));
        let natural = total(cx, roll, &dice)?;
        let opposed = match &table.against {
            Some(dice) => {
                total(cx, Roll::new(&table.section, "against").rows(dice.rows(opponent)), dice)? + dice.constant
            }
            None => 0,
        };
        let score = natural.saturating_add(self.modifier()).saturating_sub(opposed);
        Ok((score, self.row(Some(natural), score)))
    }

    /// The first natural row that any die shows is read in place of the row for the hits.
    fn count_hits<R: FileRules>(
        &self,
        cx: &mut Cx<R>,
        who: &Id,
        dice: Dice,
        hits: Span,
    ) -> Result<(i64, Option<&'t ResultRow>), NotPlayed> {
        let (table, (low, high)) = (self.table, self.needed(dice, hits));
        let fixed = table.rows.iter().filter_map(|row| Some((row.roll.fixed()?, row)));
        let naturals = || fixed.clone().chain(self.worked.iter().copied()).filter(|(_, row)| row.natural);
        if !table.counts_naturals() || (!cx.given(HITS).is_empty() && cx.given(NATURAL).is_empty()) {
            let roll =
                Roll::new(&table.section, table.title()).row(DiceRow::new(who, dice.between(low, high)).why(self));
            let hits = cx.roll(&roll.counted_as(HITS))?.iter().sum::<u32>().into();
            if table.counts_naturals() {
                let faces = naturals().map(|(span, _)| span).format(" or ");
                cx.caution(
                    &table.section,
                    format_args!("No `natural=` was given, so no die is taken to show {faces}."),
                );
            }
            return Ok((hits, self.row(None, hits)));
        }
        let others = naturals().map(|(span, row)| {
            let (low, high) = span.faces();
            Band { name: &row.text, key: Some(NATURAL), low, high }
        });
        let bands = [Band { name: "hits", key: Some(HITS), low, high }].into_iter().chain(others).collect_vec();
        let why = || Some(self.to_string()).filter(|why| !why.is_empty()).map(|why| format!("Modifiers: {why}."));
        cx.say_with(Tone::Reminder, &table.section, |_| why());
        let counts = cx.count_faces(&table.section, table.title(), who, dice, &bands)?;
        let hits = counts.first().copied().unwrap_or(0).into();
        let shown = naturals().zip(counts.iter().skip(1)).find(|(_, count)| **count > 0).map(|((_, row), _)| row);
        Ok((hits, shown.or_else(|| self.row(None, hits))))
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
        let extra = self.extra + self.sum.constant;
        let extra = (extra != 0).then(|| format!("other {extra:+}"));
        self.applied.iter().map(Applied::to_string).chain(extra).format(", ").fmt(f)
    }
}
