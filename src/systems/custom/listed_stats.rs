//! Finds a stat among those of an army list, and reads its value.

use itertools::Itertools;

use crate::battle::file_rules::Formula;
use crate::engine::{Stat, limits, text};

/// Whether two names are the same, but for letter case and punctuation.
pub fn is_alike(one: &str, other: &str) -> bool {
    // A long list compares each of its stats with every name, and nearly all differ in their first letter.
    if let ([first, ..], [others, ..]) = (one.as_bytes(), other.as_bytes())
        && first.is_ascii_alphanumeric()
        && others.is_ascii_alphanumeric()
        && !first.eq_ignore_ascii_case(others)
    {
        return false;
    }
    one.eq_ignore_ascii_case(other)
        || text::words(one)
            .zip_longest(text::words(other))
            .all(|pair| pair.both().is_some_and(|(one, other)| text::same_word(one, other)))
}

pub struct Found {
    /// Without its marks: `4` for `4+`.
    value: String,
    sign: i64,
    /// The name and the value, as the list has them.
    pub text: String,
}

/// The first stat, or keyword with a rating such as `Tough(3)`, that has one of the names.
///
/// `-AP` changes the sign, and `Nerve#2` is the second part of a value such as `13/15`.
pub fn find<'n>(mut names: impl Iterator<Item = &'n str>, stats: &[Stat], keywords: &[String]) -> Option<Found> {
    names.find_map(|name| {
        let (wanted, part) = name.split_once('#').map_or((name, None), |(name, part)| (name, part.parse().ok()));
        let stats = stats.iter().filter(|(name, _)| is_alike(name, wanted));
        let stats = stats.map(|(name, value)| (value.as_str(), format!("{name} {value}")));
        let rated = keywords.iter().filter_map(|keyword| {
            let (name, rating) = keyword.split_once('(').or_else(|| keyword.rsplit_once(' '))?;
            (is_alike(name, wanted) && rating.contains(|c: char| c.is_ascii_digit())).then(|| (rating, keyword.clone()))
        });
        let (value, text) = stats.chain(rated).next()?;
        let value = part.and_then(|part: usize| value.split('/').nth(part.checked_sub(1)?)).unwrap_or(value);
        let mut value = value.trim_end_matches([')', '+', '"', '”', '″', '\'', '*']).to_lowercase();
        value.retain(|c| c != ' ');
        Some(Found { value, sign: if name.starts_with('-') { -1 } else { 1 }, text })
    })
}

/// Takes out the stats and keywords with these texts.
pub fn take_out(taken: &[String], stats: &mut Vec<Stat>, keywords: &mut Vec<String>) {
    let spells = |text: &str, (name, value): &Stat| {
        text.strip_prefix(name.as_str()).and_then(|rest| rest.strip_prefix(' ')) == Some(value)
    };
    stats.retain(|stat| !taken.iter().any(|text| spells(text, stat)));
    keywords.retain(|keyword| !taken.contains(keyword));
}

fn amount(digits: &str) -> Option<i64> {
    digits.parse().ok().filter(|number: &i64| number.unsigned_abs() <= limits::AMOUNT.into())
}

impl Found {
    pub fn number(&self) -> Option<i64> {
        amount(&self.value).map(|number| number * self.sign)
    }

    /// A weapon's number. It may be dice, or go by its bearer's stat of the same name: `User`, `+1` or `x2`.
    pub fn formula(&self, bearer: Option<&Self>) -> Option<Formula> {
        let number = match (bearer.map(Self::number), self.value.split_at_checked(1)) {
            (Some(_), _) if self.value == "user" => return bearer?.formula(None),
            (Some(base), Some(("+", more))) => base? + amount(more)?,
            (Some(base), Some(("x", times))) => amount(&(base? * amount(times)?).to_string())?,
            _ if self.is_dice() => return Some(Formula::quoted(&self.value)),
            _ => self.number()?,
        };
        Some(number.into())
    }

    /// `d3`, `2d6+1`
    fn is_dice(&self) -> bool {
        let is_small =
            |digits: &str| digits.parse::<u8>().is_ok_and(|it| (1..=20).contains(&it) && !digits.starts_with('+'));
        let (dice, more) = self.value.split_once(['+', '-']).unwrap_or((&self.value, "1"));
        let is_throw =
            |(count, faces): (&str, &str)| (count.is_empty() || is_small(count)) && is_small(faces) && faces != "1";
        self.sign > 0 && is_small(more) && dice.split_once('d').is_some_and(is_throw)
    }
}
