//! The short phrases in which a file says what happens (`"target pins +1"`) and what to look at (`"target down"`).

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::engine::{DiceSum, Id, limits, words};

words! {
    /// Whom a phrase is about.
    pub enum Selector { Own = "own", Target = "target", Side = "side", Enemy = "enemy", All = "all" }
}

impl Selector {
    /// Splits a phrase into whom it is about and its other words. A lone word is a name, even `target`.
    fn lead(phrase: &str) -> (Self, Vec<&str>) {
        let words: Vec<&str> = phrase.split_whitespace().collect();
        match words.split_first() {
            Some((first, rest @ [_, ..])) if let Some(selector) = Self::from_word(first) => (selector, rest.to_vec()),
            _ => (Self::Own, words),
        }
    }

    fn introduce(self, f: &mut fmt::Formatter) -> fmt::Result {
        if self == Self::Own { Ok(()) } else { write!(f, "{self} ") }
    }
}

/// A marker, a track or a type of unit to look for.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Condition {
    pub selector: Selector,
    pub name: Id,
}

impl TryFrom<String> for Condition {
    type Error = String;

    fn try_from(phrase: String) -> Result<Self, String> {
        let lower = phrase.to_lowercase();
        let (selector, words) = Selector::lead(&lower);
        match words[..] {
            [name] => Ok(Self { selector, name: Id::new(name) }),
            _ => Err(format!("`{phrase}` should be one name, as in \"pins\" or \"target pins\"")),
        }
    }
}

impl fmt::Display for Condition {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.selector.introduce(f)?;
        self.name.fmt(f)
    }
}

impl From<Condition> for String {
    fn from(condition: Condition) -> Self {
        condition.to_string()
    }
}

/// One thing that a result, a card, a threshold or a reminder does.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Effect {
    pub selector: Selector,
    pub effect_kind: EffectKind,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum EffectKind {
    Change(Id, Change, Amount),
    Mark(Id),
    Unmark(Id),
    /// A roll on this table falls due.
    Roll(Id),
    Destroy,
    Win,
    Defeat,
}

words! {
    pub enum Change { Raise = "+", Lower = "-", Set = "=" }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Amount {
    Fixed(u32),
    Dice(DiceSum),
    /// The hits or the total that the table was read with.
    Score,
    /// The level of a track of the piece concerned.
    Track(Id),
}

impl Effect {
    /// The words that start a phrase, and so cannot name a track.
    pub const WORDS: [&str; 11] =
        ["own", "target", "side", "enemy", "all", "mark", "unmark", "roll", "destroy", "win", "defeat"];
}

impl TryFrom<String> for Effect {
    type Error = String;

    fn try_from(phrase: String) -> Result<Self, String> {
        let plain = phrase.to_lowercase().replace(['–', '—', '−'], "-");
        let (selector, words) = Selector::lead(&plain);
        let effect_kind = match &words[..] {
            ["mark", marker] => Some(EffectKind::Mark(Id::new(marker))),
            ["unmark", marker] => Some(EffectKind::Unmark(Id::new(marker))),
            ["roll", table] => Some(EffectKind::Roll(Id::new(table))),
            ["destroy"] => Some(EffectKind::Destroy),
            ["win"] => Some(EffectKind::Win),
            ["defeat"] => Some(EffectKind::Defeat),
            [track, change @ ..] => read_change(track, &change.concat()),
            [] => None,
        };
        effect_kind.map(|effect_kind| Self { selector, effect_kind }).ok_or_else(|| {
            format!(
                "`{phrase}` is not an effect: write \"TRACK +1\", \"TRACK -d6\", \"TRACK =0\", \"TRACK -score\", \
                 \"mark MARKER\", \"unmark MARKER\", \"roll TABLE\", \"destroy\", \"win\" or \"defeat\", \
                 after \"target\", \"side\", \"enemy\" or \"all\" if it is for another"
            )
        })
    }
}

fn read_change(track: &str, change: &str) -> Option<EffectKind> {
    let (sign, amount) = change.split_at_checked(1)?;
    let amount = match amount {
        "score" | "hits" => Amount::Score,
        dice if let Ok(dice) = dice.parse() => Amount::Dice(dice),
        track if track.starts_with(char::is_alphabetic) => Amount::Track(Id::new(track)),
        number => Amount::Fixed(number.parse().ok().filter(|number| *number <= limits::AMOUNT)?),
    };
    Some(EffectKind::Change(Id::new(track), Change::from_word(sign)?, amount))
}

impl fmt::Display for Effect {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.selector.introduce(f)?;
        match &self.effect_kind {
            EffectKind::Change(track, change, Amount::Fixed(number)) => write!(f, "{track} {change}{number}"),
            EffectKind::Change(track, change, Amount::Dice(dice)) => write!(f, "{track} {change}{dice}"),
            EffectKind::Change(track, change, Amount::Score) => write!(f, "{track} {change}score"),
            EffectKind::Change(track, change, Amount::Track(other)) => write!(f, "{track} {change}{other}"),
            EffectKind::Mark(marker) => write!(f, "mark {marker}"),
            EffectKind::Unmark(marker) => write!(f, "unmark {marker}"),
            EffectKind::Roll(table) => write!(f, "roll {table}"),
            EffectKind::Destroy => f.write_str("destroy"),
            EffectKind::Win => f.write_str("win"),
            EffectKind::Defeat => f.write_str("defeat"),
        }
    }
}

impl From<Effect> for String {
    fn from(effect: Effect) -> Self {
        effect.to_string()
    }
}
