//! Dice as players write them: `2d6+3`, `d6+d8`, `4d6kh3` and `d66`.

use std::fmt;
use std::str::FromStr;

use itertools::Itertools;
use serde::{Deserialize, Serialize};
use winnow::ascii::{Caseless, digit1, space0};
use winnow::combinator::{alt, delimited, opt, repeat};
use winnow::error::EmptyError;
use winnow::token::one_of;
use winnow::{Parser, Result as Parsed};

use super::die::MOST_SIDES;
use super::{Dice, DiceRow, Die};
use crate::engine::{Id, Refusal, limits};

/// Dice that are added or taken away, and a plain number. There is at least one die.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct DiceSum {
    /// Each is counted once or, if it is taken away, -1 times.
    terms: Vec<(i64, Dice)>,
    pub constant: i64,
}

impl DiceSum {
    /// The dice that are written first.
    pub fn first(&self) -> Dice {
        self.terms.first().map_or(Die::D6.times(0), |(_, dice)| *dice)
    }

    /// The same, with this many of the first dice.
    pub fn with_count(mut self, count: u32) -> Self {
        if let Some((_, dice)) = self.terms.first_mut() {
            *dice = dice.with_throws(count);
        }
        self
    }

    /// The dice, if they are all of one kind and each is read by itself.
    pub fn alike(&self) -> Option<Dice> {
        match self.terms[..] {
            [(1, dice)] if self.constant == 0 => dice.one_by_one(),
            _ => None,
        }
    }

    /// The least and the most that the dice can come to, without the constant.
    pub fn range(&self) -> (i64, i64) {
        self.terms.iter().fold((0, 0), |(low, high), (sign, dice)| {
            let ends = [dice.least(), dice.most()].map(|end| sign * i64::from(end));
            (low + ends[0].min(ends[1]), high + ends[0].max(ends[1]))
        })
    }

    /// Whether the dice can come to this, without the constant. A `d66` has no 17.
    pub fn can_show(&self, total: i64) -> bool {
        match self.terms[..] {
            [(1, dice)] => u32::try_from(total).is_ok_and(|total| dice.can_total(total)),
            _ => (self.range().0..=self.range().1).contains(&total),
        }
    }

    /// The runs of terms that have one sign, each of which is thrown as a row.
    fn runs(&self) -> impl Iterator<Item = &[(i64, Dice)]> {
        self.terms.chunk_by(|one, next| one.0 == next.0)
    }

    pub fn rows<'a>(&self, who: &'a Id) -> impl Iterator<Item = DiceRow<'a>> {
        self.runs().filter_map(move |run| {
            let ((_, first), rest) = run.split_first()?;
            Some(rest.iter().fold(DiceRow::new(who, *first), |row, (_, dice)| row.and(*dice)))
        })
    }

    /// What the totals of its [rows](Self::rows) come to, without the constant.
    pub fn total(&self, rows: &[u32]) -> i64 {
        let signs = self.runs().filter_map(|run| Some(run.first()?.0));
        signs.zip(rows).map(|(sign, total)| sign * i64::from(*total)).sum()
    }

    /// Reads dice from the front of a longer text, and stops before any plain number.
    pub fn take_dice(text: &mut &str) -> Option<Result<Self, Refusal>> {
        let start = *text;
        let more = repeat(0.., (sign, dice.map(Term::Dice)));
        let Ok((first, more)): Parsed<(_, Vec<_>), _> = (dice, more).parse_next(text) else {
            *text = start;
            return None;
        };
        let written = start.get(..start.len() - text.len()).unwrap_or(start);
        Some(Self::of(written, [(1, Term::Dice(first))].into_iter().chain(more)))
    }

    fn of(text: &str, terms: impl Iterator<Item = (i64, Term)>) -> Result<Self, Refusal> {
        let mut sum = Self { terms: Vec::new(), constant: 0 };
        for (sign, term) in terms {
            match term {
                Term::Number(number) => sum.constant = sum.constant.saturating_add(sign * i64::from(number)),
                Term::Dice(written) => sum.terms.push((sign, written.dice(text)?)),
            }
        }
        Die::D6.times(sum.terms.iter().fold(0, |count, (_, dice)| dice.count.saturating_add(count))).check_count()?;
        if sum.constant.unsigned_abs() > limits::AMOUNT.into() {
            return Err(Refusal::new(format!("at most {} may be added to dice, or taken away", limits::AMOUNT)));
        }
        if sum.terms.is_empty() { Err(unreadable(text)) } else { Ok(sum) }
    }
}

impl From<Dice> for DiceSum {
    fn from(dice: Dice) -> Self {
        Self { terms: vec![(1, dice)], constant: 0 }
    }
}

enum Term {
    Number(u32),
    Dice(Written),
}

/// Dice of one kind, not yet held to the limits.
struct Written {
    count: u32,
    die: Die,
    /// Whether the highest are kept, and how many.
    keep: Option<(bool, u32)>,
}

impl Written {
    fn dice(&self, text: &str) -> Result<Dice, Refusal> {
        let Self { count, die, keep } = *self;
        if count == 0 || matches!(die, Die::Sided(sides) if !(2..=MOST_SIDES).contains(&sides)) {
            return Err(unreadable(text));
        }
        match (keep, die) {
            (None, Die::Sided(66)) => Ok(Dice::tens_and_units(count)),
            (None, _) => Ok(die.times(count)),
            (Some(_), Die::Sided(66)) => Err(Refusal::new(format!("`{text}`: a d66 cannot go with kh or kl"))),
            (Some((highest, kept)), _) if (1..=count).contains(&kept) => Ok(die.times(count).keeping(highest, kept)),
            (Some(_), _) => Err(Refusal::new(format!("`{text}` must keep from 1 to {count} of its dice"))),
        }
    }
}

fn unreadable(text: &str) -> Refusal {
    Refusal::new(format!(
        "`{text}` is not dice: write 3d6, 2d6+3, d6+d8, 4d6kh3, d66 or 2dav, with 2 to {MOST_SIDES} sides"
    ))
}

/// One that is too large reads as the largest, which every limit refuses.
fn number(text: &mut &str) -> Parsed<u32, EmptyError> {
    digit1.map(|digits: &str| digits.parse().unwrap_or(u32::MAX)).parse_next(text)
}

fn sign(text: &mut &str) -> Parsed<i64, EmptyError> {
    delimited(space0, alt(('+'.value(1), one_of(['-', '–', '—', '−']).value(-1))), space0).parse_next(text)
}

fn dice(text: &mut &str) -> Parsed<Written, EmptyError> {
    let die = alt((Caseless("av").value(Die::Average), number.map(Die::Sided)));
    let keep = (alt((Caseless("kh").value(true), Caseless("kl").value(false))), opt(number).map(|n| n.unwrap_or(1)));
    let (count, _, die, keep) = (opt(number), Caseless("d"), die, opt(keep)).parse_next(text)?;
    Ok(Written { count: count.unwrap_or(1), die, keep })
}

fn term(text: &mut &str) -> Parsed<Term, EmptyError> {
    alt((dice.map(Term::Dice), number.map(Term::Number))).parse_next(text)
}

impl FromStr for DiceSum {
    type Err = Refusal;

    fn from_str(text: &str) -> Result<Self, Refusal> {
        let first = (opt(sign).map(|sign| sign.unwrap_or(1)), term);
        let (first, more): (_, Vec<_>) =
            (first, repeat(0.., (sign, term))).parse(text.trim()).map_err(|_| unreadable(text))?;
        Self::of(text, [first].into_iter().chain(more))
    }
}

impl fmt::Display for DiceSum {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let terms = self.terms.iter().map(|(sign, dice)| format!("{}{dice}", if *sign < 0 { '-' } else { '+' }));
        let constant = (self.constant != 0).then(|| format!("{:+}", self.constant));
        f.write_str(terms.chain(constant).join("").trim_start_matches('+'))
    }
}

impl TryFrom<String> for DiceSum {
    type Error = Refusal;

    fn try_from(text: String) -> Result<Self, Refusal> {
        text.parse()
    }
}

impl From<DiceSum> for String {
    fn from(sum: DiceSum) -> Self {
        sum.to_string()
    }
}
