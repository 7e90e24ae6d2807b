//! A run of scores, as a rule book prints it: `7`, `"2-4"`, `"10+"` or `"3 or less"`.

use std::cell::OnceCell;
use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use super::formula::Band;
use crate::engine::limits;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Span {
    pub low: i64,
    pub high: i64,
}

impl Span {
    const ANY: Self = Self { low: i64::MIN, high: i64::MAX };

    pub fn new(low: impl Into<i64>, high: impl Into<i64>) -> Self {
        Self { low: low.into(), high: high.into() }
    }

    pub fn contains(self, score: i64) -> bool {
        (self.low..=self.high).contains(&score)
    }

    /// Its ends, as dice take them.
    pub(super) fn faces(self) -> (i32, i32) {
        let face = |score: i64| score.clamp(0, i32::MAX.into()) as i32;
        (face(self.low), face(self.high))
    }

    /// The scores that are in both, if any.
    pub fn shared(self, other: Self) -> Option<Self> {
        Some(Self::new(self.low.max(other.low), self.high.min(other.high))).filter(|both| both.low <= both.high)
    }
}

impl fmt::Display for Span {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match (self.low, self.high) {
            (i64::MIN, i64::MAX) => f.write_str("any"),
            (i64::MIN, high) => write!(f, "{high} or less"),
            (low, i64::MAX) => write!(f, "{low}+"),
            (low, high) if low == high => low.fmt(f),
            (low @ ..0, high) => write!(f, "{low} to {high}"),
            (low, high) => write!(f, "{low}-{high}"),
        }
    }
}

impl FromStr for Span {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        match read(&plain(text)) {
            Some(Self { low, high }) if low > high => {
                Err(format!("`{text}` runs backwards: write \"{}\"", Self::new(high, low)))
            }
            Some(span) => Ok(span),
            None => Err(format!("`{text}` is not a score: write \"7\", \"2-4\", \"10+\", \"3 or less\" or \"any\"")),
        }
    }
}

/// In lower case, with no spaces and one kind of dash.
fn plain(text: &str) -> String {
    text.to_lowercase().replace(['–', '—', '−'], "-").split_whitespace().collect()
}

fn read(plain: &str) -> Option<Span> {
    // An end that `>` or `<` has moved must be within the limit too, or a save could not be read back.
    let end = |digits: &str, shift: i64| {
        digits.parse::<i64>().ok()?.checked_add(shift).filter(|end| end.unsigned_abs() <= limits::AMOUNT.into())
    };
    let before = |ending: &str| end(plain.strip_suffix(ending)?, 0);
    let after = |sign: &str, shift| end(plain.strip_prefix(sign)?, shift);
    if plain == "any" {
        return Some(Span::ANY);
    }
    if let Some(only) = end(plain, 0) {
        return Some(Span::new(only, only));
    }
    if let Some(low) = before("+").or(before("ormore")).or(after(">=", 0)).or(after(">", 1)) {
        return Some(Span { low, ..Span::ANY });
    }
    if let Some(high) = before("-").or(before("orless")).or(after("<=", 0)).or(after("<", -1)) {
        return Some(Span { high, ..Span::ANY });
    }
    // Any dash may be a minus sign, so each is tried as the joint.
    let mut joints = plain.match_indices("to").chain(plain.match_indices("-"));
    joints.find_map(|(at, joint)| Some(Span::new(end(plain.get(..at)?, 0)?, end(plain.get(at + joint.len()..)?, 0)?)))
}

/// A run of scores, or one whose ends are formulas, such as `"nerve or less"`.
#[derive(Clone, Debug)]
pub enum Scores {
    Fixed(Span),
    /// Checking the file reads its text.
    Worked(String, OnceCell<Band>),
}

impl Scores {
    pub fn fixed(&self) -> Option<Span> {
        if let Self::Fixed(span) = self { Some(*span) } else { None }
    }
}

impl fmt::Display for Scores {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Fixed(span) => span.fmt(f),
            Self::Worked(text, _) => text.fmt(f),
        }
    }
}

impl Serialize for Scores {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

/// A single score needs no quotation marks.
impl<'de> Deserialize<'de> for Scores {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let text = deserializer.deserialize_any(ScoreVisitor)?;
        let has_formula = text.contains(|c: char| c.is_alphabetic() || c == '(') && read(&plain(&text)).is_none();
        if has_formula {
            Ok(Self::Worked(text, OnceCell::new()))
        } else {
            text.parse().map(Self::Fixed).map_err(de::Error::custom)
        }
    }
}

impl Serialize for Span {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

impl<'de> Deserialize<'de> for Span {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(ScoreVisitor)?.parse().map_err(de::Error::custom)
    }
}

struct ScoreVisitor;

impl de::Visitor<'_> for ScoreVisitor {
    type Value = String;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a score such as 7, \"2-4\" or \"10+\"")
    }

    fn visit_str<E: de::Error>(self, text: &str) -> Result<String, E> {
        Ok(text.to_owned())
    }

    fn visit_i64<E: de::Error>(self, score: i64) -> Result<String, E> {
        Ok(score.to_string())
    }

    fn visit_u64<E: de::Error>(self, score: u64) -> Result<String, E> {
        Ok(score.to_string())
    }
}
