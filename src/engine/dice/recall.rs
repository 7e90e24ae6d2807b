//! A step's answers, kept by the roll that each belongs to, so that the step can be played again on a changed position.

use std::collections::VecDeque;

use internment::Intern;
use serde::{Deserialize, Serialize};

use super::{Answer, DiceRow, Roll};
use crate::engine::{Id, is_default};

/// Words that many steps share, kept once.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(from = "String", into = "String")]
pub struct Phrase(Intern<String>);

impl From<String> for Phrase {
    fn from(words: String) -> Self {
        Self(Intern::new(words))
    }
}

impl From<&str> for Phrase {
    fn from(words: &str) -> Self {
        Self(Intern::from_ref(words))
    }
}

impl From<Phrase> for String {
    fn from(phrase: Phrase) -> Self {
        phrase.0.to_string()
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct KeyedAnswer {
    /// Nobody, for a card or for one count that stands for several rows.
    #[serde(default, skip_serializing_if = "is_default")]
    who: Id,
    #[serde(default, skip_serializing_if = "is_default")]
    section: Phrase,
    #[serde(default, skip_serializing_if = "is_default")]
    purpose: Phrase,
    pub given: Given,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Given {
    /// What players counted, and the dice that they were told to roll.
    Count(u32, Phrase),
    /// The sides of the first die, and each face.
    Faces(u32, Box<[u32]>),
    Card(Id),
    /// The deck had run out.
    NoCard,
}

impl KeyedAnswer {
    pub(super) fn new(who: &Id, roll: &Roll, given: Given) -> Self {
        Self { who: who.clone(), section: roll.section.into(), purpose: roll.purpose.into(), given }
    }

    pub(super) fn card(card: Option<&Id>) -> Self {
        let given = card.cloned().map_or(Given::NoCard, Given::Card);
        Self { who: Id::default(), section: Phrase::default(), purpose: Phrase::default(), given }
    }
}

impl Given {
    pub fn faces(&self) -> &[u32] {
        if let Self::Faces(_, faces) = self { faces } else { &[] }
    }

    pub(super) fn answer(&self) -> Option<Answer> {
        match self {
            Self::Count(count, _) => Some(Answer::Count(*count)),
            Self::Faces(_, faces) => Some(Answer::Faces(faces.to_vec())),
            Self::Card(_) | Self::NoCard => None,
        }
    }

    /// Whether it answers this row with nothing more to roll.
    pub(super) fn settles(&self, row: &DiceRow) -> bool {
        match self {
            Self::Count(count, _) => *count <= row.most(),
            Self::Faces(_, faces) => faces.len() >= row.count() as usize,
            Self::Card(_) | Self::NoCard => false,
        }
    }
}

/// The answers that a step had when it was last played. Each is used at most once.
#[derive(Clone, Debug, Default)]
pub struct Recall {
    unused: Vec<KeyedAnswer>,
    /// The step has a new line. That line's own dice come first, and a dialog asks for every roll again.
    pub is_rewritten: bool,
    /// Faces for the dice that the step did not need before.
    pub spare: VecDeque<u32>,
    /// The pieces whose counts were kept, though their dice now need other scores.
    pub stale: Vec<Id>,
}

impl Recall {
    pub fn new(answers: &[KeyedAnswer], is_rewritten: bool, spare: VecDeque<u32>) -> Self {
        Self { unused: answers.to_vec(), is_rewritten, spare, stale: Vec::new() }
    }

    /// The answer of one row of a roll or, with `None`, the one count of all its rows.
    pub(super) fn take(&mut self, roll: &Roll, row: Option<&DiceRow>) -> Option<Given> {
        let nobody = Id::default();
        let fits = |answer: &KeyedAnswer| {
            answer.who == *row.map_or(&nobody, |row| row.who)
                && *answer.section.0 == roll.section
                && match &answer.given {
                    Given::Count(..) => roll.count_key.is_some(),
                    Given::Faces(sides, _) => row.is_some_and(|row| row.sides() == *sides),
                    Given::Card(_) | Given::NoCard => false,
                }
        };
        let same = self.unused.iter().position(|answer| fits(answer) && *answer.purpose.0 == roll.purpose);
        // A new target must not bring new dice.
        let place = same.or_else(|| self.unused.iter().position(fits).filter(|_| self.is_rewritten))?;
        Some(self.unused.remove(place).given)
    }

    pub(super) fn take_card(&mut self) -> Option<Option<Id>> {
        let place = self.unused.iter().position(|answer| matches!(answer.given, Given::Card(_) | Given::NoCard))?;
        Some(if let Given::Card(card) = self.unused.remove(place).given { Some(card) } else { None })
    }
}
