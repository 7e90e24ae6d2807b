//! What a dialog is asked, and what it answers.

use rustc_hash::FxHashMap;

use super::Die;
use crate::engine::Id;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Question {
    Dice {
        section: String,
        purpose: String,
        /// The word for a row's total, such as `hits`, if players may give just that.
        count: Option<&'static str>,
        rows: Vec<AskedRow>,
        /// Where only their sum matters, one count may stand for all the rows.
        total: Option<Box<AskedRow>>,
    },
    Choice {
        key: AnswerKey,
        section: String,
        prompt: String,
        picks: Vec<Pick>,
    },
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct AskedRow {
    pub key: AnswerKey,
    pub who: Id,
    /// "1 die needs 1-4; 1 die needs 1-2"
    pub what: String,
    /// "militia -1, soft cover +1"
    pub why: String,
    /// Each die, in the order in which faces are given.
    pub dice: Vec<Die>,
    /// The lowest count.
    pub least: u32,
    /// The highest count.
    pub most: u32,
    /// What it had before its step was amended. [`Answer::Roll`] keeps that.
    pub earlier: Option<Answer>,
}

/// Names a row by who rolls what, so an answer lapses when the dice that it answered change,
/// and holds however the rows are grouped into lines.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct AnswerKey {
    pub(super) asked: String,
    /// How often the step had asked this piece for the same purpose before.
    pub(super) repeat: usize,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Answer {
    Count(u32),
    Faces(Vec<u32>),
    /// The program rolls whatever is not known.
    Roll,
    /// The value of a [`Pick`].
    Pick(String),
}

pub type Answers = FxHashMap<AnswerKey, Answer>;

/// One thing that a player can choose.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Pick {
    /// What goes into the line.
    pub value: String,
    /// What it is, where the value alone does not say.
    pub label: String,
    /// The key that picks it, where one is natural. Otherwise the screen finds one.
    pub key: Option<char>,
}

impl Pick {
    pub fn new(value: impl ToString) -> Self {
        Self { value: value.to_string(), ..Self::default() }
    }

    pub fn label(self, label: impl ToString) -> Self {
        Self { label: label.to_string(), ..self }
    }

    pub fn key(self, key: char) -> Self {
        Self { key: Some(key), ..self }
    }
}
