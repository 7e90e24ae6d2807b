//! The step that throws dice or draws cards.

use std::borrow::Cow;
use std::fmt;

use itertools::Itertools;
use smallvec::SmallVec;

use super::run::dice_count;
use super::{Local, Rolling, Run};
use crate::battle::file_rules::formula::{Readings, Tree, Working};
use crate::battle::file_rules::{FileRules, Span};
use crate::engine::{Band, DiceRow, DiceSum, Id, NotPlayed, Refusal, Roll, Tone, limits};

/// How a roll's numbers came about.
struct Reasons<'r> {
    parts: SmallVec<[(&'r str, &'r Tree, Readings); 2]>,
    modifiers: String,
}

impl fmt::Display for Reasons<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let parts = self.parts.iter().filter(|(_, tree, _)| !tree.is_number());
        let parts = parts.map(|(what, tree, readings)| format!("{what}: {}", Working(tree, readings)));
        Some(self.modifiers.clone()).filter(|it| !it.is_empty()).into_iter().chain(parts).format("; ").fmt(f)
    }
}

impl<R: FileRules> Run<'_, '_, R> {
    pub(super) fn roll(&mut self, rolling: &Rolling) -> Result<(), NotPlayed> {
        let Some(first) = rolling.names.first() else { return Ok(()) };
        let who = if rolling.is_targets { self.scene.target.as_ref() } else { self.scene.own.first() };
        let who = who.cloned().unwrap_or_default();
        let mut reasons = Reasons { parts: SmallVec::new(), modifiers: std::mem::take(&mut self.modifiers) };
        let count = rolling.count.as_ref().map(|tree| self.reasoned(tree, "dice", &mut reasons)).transpose()?;
        let mut spans = SmallVec::<[Span; 4]>::new();
        for (band, local) in rolling.bands.iter().zip(&rolling.names) {
            let what = if rolling.bands.len() == 1 { "score" } else { local.name.as_str() };
            spans.push(band.span(|tree| self.reasoned(tree, what, &mut reasons))?);
        }
        let purpose = match (self.label, &rolling.names[..]) {
            (None, [only]) => Cow::Borrowed(only.name.as_str()),
            (label, names) => label
                .into_iter()
                .map(str::to_owned)
                .chain([names.iter().map(|it| &it.name).join(", ")])
                .join(" ")
                .into(),
        };
        let throw = Throw { who: &who, purpose: &purpose, names: &rolling.names, reasons: &reasons };
        let count = count.map(dice_count);
        let numbers = match &rolling.dice {
            None => self.draw(&throw, count.unwrap_or(1), &spans)?,
            Some(dice) if spans.is_empty() => {
                let dice = count.map_or(Cow::Borrowed(dice), |count| Cow::Owned(dice.clone().with_count(count)));
                [self.total(&throw, first, &dice)?].into_iter().collect()
            }
            Some(dice) => self.count(&throw, dice, count, &spans)?,
        };
        rolling.names.iter().zip(&numbers).for_each(|(local, number)| self.scene.set(local.slot, *number));
        if let (Some(plus), Some(thrown)) = (&rolling.plus, numbers.first()) {
            let (added, readings) = self.work_out(plus, &purpose)?;
            let total = thrown.saturating_add(added);
            self.explain(|| {
                Some(format!("{}: {thrown}, plus {}, makes {total}", first.name, Working(plus, &readings)))
            });
            self.scene.set(first.slot, total);
        }
        Ok(())
    }

    fn reasoned<'r>(&mut self, tree: &'r Tree, what: &'r str, reasons: &mut Reasons<'r>) -> Result<i64, NotPlayed> {
        let (value, readings) = self.work_out(tree, what)?;
        reasons.parts.push((what, tree, readings));
        Ok(value)
    }

    fn total(&mut self, throw: &Throw, local: &Local, dice: &DiceSum) -> Result<i64, NotPlayed> {
        let roll = Roll::new(self.section, throw.purpose).rows(dice.rows(throw.who).map(|row| row.why(throw.reasons)));
        let total = dice.total(&self.cx.roll(&local.key.into_iter().fold(roll, Roll::counted_as))?);
        if !dice.can_show(total) {
            let range = Span::new(dice.range().0, dice.range().1);
            return Err(Refusal::new(format!("{}={total} is impossible: {dice} score {range}", local.name)).into());
        }
        Ok(total)
    }

    fn count(
        &mut self,
        throw: &Throw,
        dice: &DiceSum,
        count: Option<u32>,
        spans: &[Span],
    ) -> Result<Numbers, NotPlayed> {
        let dice = dice.first().die.times(count.unwrap_or(dice.first().count));
        if let ([local], [span]) = (throw.names, spans) {
            let (low, high) = span.faces();
            let row = DiceRow::new(throw.who, dice.between(low, high)).why(throw.reasons);
            let roll = local.key.into_iter().fold(Roll::new(self.section, throw.purpose).row(row), Roll::counted_as);
            return Ok(self.cx.roll(&roll)?.into_iter().map(i64::from).collect());
        }
        self.cx.say_with(Tone::Reminder, self.section, |_| {
            let each =
                throw.names.iter().zip(spans).map(|(local, span)| format!("{} on {span}", local.name)).join(", ");
            let why = Some(throw.reasons.to_string()).filter(|it| !it.is_empty()).map(|why| format!(" [{why}]"));
            (dice.count > 0).then(|| format!("One throw of {dice} counts {each}{}.", why.unwrap_or_default()))
        });
        let has_keys = throw.names.iter().all(|local| local.key.is_some());
        let bands = throw.names.iter().zip(spans).map(|(local, span)| {
            let (low, high) = span.faces();
            Band { name: local.name.as_str(), key: local.key.filter(|_| has_keys), low, high }
        });
        let bands: SmallVec<[Band; 4]> = bands.collect();
        let counts = self.cx.count_faces(self.section, throw.purpose, throw.who, dice, &bands)?;
        Ok(counts.into_iter().map(i64::from).collect())
    }

    fn draw(&mut self, throw: &Throw, count: u32, spans: &[Span]) -> Result<Numbers, NotPlayed> {
        if count > limits::DICE_IN_A_ROLL {
            return Err(Refusal::new(format!("a draw has at most {} cards", limits::DICE_IN_A_ROLL)).into());
        }
        let key = throw.names.first().and_then(|local| local.key).filter(|_| count == 1 && spans.is_empty());
        let mut cards = Numbers::new();
        for _ in 0..count {
            let pack = R::pack(self.cx, throw.who)?;
            let roll = Roll::new(self.section, throw.purpose).row(DiceRow::card(throw.who, &pack).why(throw.reasons));
            let card = self.cx.roll(&key.into_iter().fold(roll, Roll::counted_as))?.iter().sum();
            R::take_card(self.cx, throw.who, card)?;
            cards.push(card.into());
        }
        let within = |span: &Span| cards.iter().filter(|card| span.contains(**card)).count() as i64;
        Ok(if spans.is_empty() {
            [cards.iter().sum()].into_iter().collect()
        } else {
            spans.iter().map(within).collect()
        })
    }
}

type Numbers = SmallVec<[i64; 4]>;

/// Who throws, for what, and why.
struct Throw<'t, 'r> {
    who: &'t Id,
    purpose: &'t str,
    names: &'t [Local],
    reasons: &'t Reasons<'r>,
}
