//! Kinds of die, and groups of them that score alike.

use std::fmt;
use std::str::FromStr;

use itertools::Itertools;
use serde::{Deserialize, Serialize};

use crate::engine::{Refusal, limits};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Die {
    Sided(u32),
    /// Faces 2, 3, 3, 4, 4 and 5.
    Average,
}

const AVERAGE_FACES: [u32; 6] = [2, 3, 3, 4, 4, 5];
pub(super) const MOST_SIDES: u32 = 1000;

impl Die {
    pub const D6: Self = Self::Sided(6);
    pub const D8: Self = Self::Sided(8);
    pub const D10: Self = Self::Sided(10);
    pub const D100: Self = Self::Sided(100);

    pub const fn one(self) -> Dice {
        self.times(1)
    }

    /// `count` dice whose faces are added up.
    pub const fn times(self, count: u32) -> Dice {
        Dice { die: self, count, score: Score::Face }
    }

    pub fn sides(self) -> u32 {
        match self {
            Self::Sided(sides) => sides.max(1),
            Self::Average => 6,
        }
    }

    /// The number on a side, counting sides from 0.
    pub(super) fn face(self, side: u32) -> u32 {
        match self {
            Self::Sided(_) => side + 1,
            Self::Average => AVERAGE_FACES[side as usize % AVERAGE_FACES.len()],
        }
    }

    /// The number on each side, in rising order.
    pub fn faces(self) -> impl Iterator<Item = u32> {
        (0..self.sides()).map(move |side| self.face(side))
    }

    /// The face that a player means by `typed`, if this die has it. The 0 of a d10 or d100 is its highest.
    pub fn read(self, typed: u32) -> Option<u32> {
        match (self, typed) {
            (Self::D10 | Self::D100, 0) => Some(self.sides()),
            _ => Some(typed).filter(|face| (self.lowest()..=self.highest()).contains(face)),
        }
    }

    pub(super) fn lowest(self) -> u32 {
        self.face(0)
    }

    pub(super) fn highest(self) -> u32 {
        self.face(self.sides() - 1)
    }
}

impl fmt::Display for Die {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Sided(sides) => write!(f, "d{sides}"),
            Self::Average => f.write_str("dav"),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Score {
    Face,
    /// Only so many of the highest faces, or of the lowest, are added up.
    Kept {
        highest: bool,
        kept: u32,
    },
    /// Each pair of dice is read as tens and units.
    TensAndUnits,
    /// A face from `low` to `high` scores one; a 1 scores `ones` if that is more.
    Hits {
        low: i32,
        high: i32,
        ones: u32,
    },
}

/// Dice of one kind that score alike. Files write plain ones as `"2d6"`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Dice {
    pub die: Die,
    pub count: u32,
    pub(super) score: Score,
}

impl Dice {
    /// Each die scores one on a face from `low` to `high`.
    pub const fn between(self, low: i32, high: i32) -> Self {
        Self { score: Score::Hits { low, high, ones: 0 }, ..self }
    }

    pub const fn at_most(self, face: i32) -> Self {
        self.between(1, face)
    }

    pub const fn at_least(self, face: i32) -> Self {
        self.between(face, i32::MAX)
    }

    /// A natural 1 scores this many, whatever else hits.
    pub const fn ones_score(mut self, hits: u32) -> Self {
        if let Score::Hits { low, high, .. } = self.score {
            self.score = Score::Hits { low, high, ones: hits };
        }
        self
    }

    pub(super) const fn keeping(self, highest: bool, kept: u32) -> Self {
        Self { score: Score::Kept { highest, kept }, ..self }
    }

    /// So many throws of a `d66`.
    pub(super) const fn tens_and_units(throws: u32) -> Self {
        Self { die: Die::D6, count: throws.saturating_mul(2), score: Score::TensAndUnits }
    }

    /// The number that is written before the `d`.
    pub fn throws(self) -> u32 {
        if self.score == Score::TensAndUnits { self.count / 2 } else { self.count }
    }

    pub(super) fn with_throws(self, count: u32) -> Self {
        if self.score == Score::TensAndUnits { Self::tens_and_units(count) } else { Self { count, ..self } }
    }

    /// As dice that can each be given a score to reach. For that, a `d66` is one die of 66 sides.
    pub(super) fn one_by_one(self) -> Option<Self> {
        match self.score {
            Score::Kept { .. } => None,
            Score::TensAndUnits => Some(Die::Sided(66).times(self.throws())),
            Score::Face | Score::Hits { .. } => Some(self),
        }
    }

    /// What these faces, one for each die, come to.
    pub(super) fn total(self, faces: &[u32]) -> u32 {
        match self.score {
            Score::Kept { highest: true, kept } => faces.iter().k_largest(kept as usize).sum(),
            Score::Kept { highest: false, kept } => faces.iter().k_smallest(kept as usize).sum(),
            Score::TensAndUnits => faces.iter().zip([10, 1].iter().cycle()).map(|(face, worth)| face * worth).sum(),
            Score::Face | Score::Hits { .. } => {
                faces.iter().fold(0, |total, face| total.saturating_add(self.score(*face)))
            }
        }
    }

    /// How many times a face would count if every die showed it.
    fn weight(self) -> u32 {
        match self.score {
            Score::Kept { kept, .. } => kept.min(self.count),
            Score::TensAndUnits => self.throws().saturating_mul(11),
            Score::Face | Score::Hits { .. } => self.count,
        }
    }

    /// The lowest total of dice that are added up.
    pub(super) fn least(self) -> u32 {
        self.weight().saturating_mul(self.die.lowest())
    }

    pub(super) fn can_total(self, total: u32) -> bool {
        let is_one_d66 = self.score == Score::TensAndUnits && self.throws() == 1;
        (self.least()..=self.most()).contains(&total) && (!is_one_d66 || (1..=6).contains(&(total % 10)))
    }

    /// What one die showing `face` adds to the total.
    pub fn score(self, face: u32) -> u32 {
        match self.score {
            Score::Face | Score::Kept { .. } | Score::TensAndUnits => face,
            Score::Hits { low, high, ones } => {
                let hit = u32::from((i64::from(low)..=i64::from(high)).contains(&face.into()));
                if face == 1 { hit.max(ones) } else { hit }
            }
        }
    }

    pub(super) fn counts_hits(self) -> bool {
        matches!(self.score, Score::Hits { .. })
    }

    /// What each side scores.
    pub(super) fn scores(self) -> impl Iterator<Item = u32> {
        self.die.faces().map(move |face| self.score(face))
    }

    /// The highest total.
    pub fn most(self) -> u32 {
        let (lowest, highest) = (self.die.lowest(), self.die.highest());
        let best = match self.score {
            Score::Face | Score::Kept { .. } | Score::TensAndUnits => highest,
            Score::Hits { low, .. } => u32::try_from(low).unwrap_or(0).clamp(lowest, highest),
        };
        self.weight().saturating_mul(self.score(best).max(self.score(lowest)))
    }

    pub(in crate::engine) fn check_count(self) -> Result<(), Refusal> {
        if self.count > limits::DICE_IN_A_ROLL {
            return Err(Refusal::new(format!("a roll has at most {} dice", limits::DICE_IN_A_ROLL)));
        }
        Ok(())
    }
}

/// "2d6", or "2 dice need 1-4, a 1 counting twice".
impl fmt::Display for Dice {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let Self { die, count, .. } = *self;
        if !self.counts_hits() {
            if self.throws() != 1 {
                self.throws().fmt(f)?;
            }
            return match self.score {
                Score::Kept { highest, kept } => write!(f, "{die}k{}{kept}", if highest { 'h' } else { 'l' }),
                Score::TensAndUnits => f.write_str("d66"),
                Score::Face | Score::Hits { .. } => die.fmt(f),
            };
        }
        match (die, count) {
            (Die::D6, 1) => f.write_str("1 die")?,
            (Die::D6, _) => write!(f, "{count} dice")?,
            _ => die.times(count).fmt(f)?,
        }
        let hitting = || die.faces().filter(|face| self.score(*face) > 0);
        let need = if count == 1 { "needs" } else { "need" };
        match (hitting().min(), hitting().max()) {
            (Some(low), Some(high)) if low == high => write!(f, " {need} {low}")?,
            (Some(low), Some(high)) => write!(f, " {need} {low}-{high}")?,
            _ => f.write_str(" cannot score")?,
        }
        match self.score(1) {
            0 | 1 => Ok(()),
            2 => f.write_str(", a 1 counting twice"),
            more => write!(f, ", a 1 counting {more}"),
        }
    }
}

impl FromStr for Dice {
    type Err = Refusal;

    fn from_str(text: &str) -> Result<Self, Refusal> {
        let unreadable =
            || Refusal::new(format!("`{text}` is not dice: write 3d6, d100 or 2dav, with 2 to {MOST_SIDES} sides"));
        let lower = text.trim().to_lowercase();
        let (count, die) = lower.split_once('d').ok_or_else(unreadable)?;
        let count =
            if count.is_empty() { 1 } else { count.parse().ok().filter(|count| *count > 0).ok_or_else(unreadable)? };
        let die = match die {
            "av" => Die::Average,
            sides => {
                Die::Sided(sides.parse().ok().filter(|sides| (2..=MOST_SIDES).contains(sides)).ok_or_else(unreadable)?)
            }
        };
        let dice = die.times(count);
        dice.check_count().map(|()| dice)
    }
}

impl TryFrom<String> for Dice {
    type Error = Refusal;
    fn try_from(text: String) -> Result<Self, Refusal> {
        text.parse()
    }
}

impl From<Dice> for String {
    fn from(dice: Dice) -> Self {
        dice.die.times(dice.count).to_string()
    }
}
