//! What a player has told the importer, by flags or on screen, and the file that remembers it.

use std::collections::BTreeMap;
use std::fs;

use serde::{Deserialize, Serialize};

use super::words::Key;
use crate::engine::{Fault, to_file};
use crate::store::error::io_fault;
use crate::store::files::folder_of;
use crate::store::{Home, write_file};

const FILE: &str = "rosters/answers.ron";

/// Something that the importer can be told.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Topic {
    /// What the column with this title holds.
    Column(String),
    Word(String),
    /// The strength of units that are given none.
    Strength,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Answers {
    /// By title.
    pub(super) columns: BTreeMap<Key, String>,
    pub(super) words: BTreeMap<Key, String>,
    /// It belongs to one file, so it is never remembered.
    #[serde(skip)]
    pub(super) strength: Option<String>,
}

impl Topic {
    /// The title or the word.
    pub fn subject(&self) -> &str {
        if let Self::Column(text) | Self::Word(text) = self { text } else { "" }
    }

    /// Whether one answer serves for both.
    pub fn is(&self, other: &Self) -> bool {
        std::mem::discriminant(self) == std::mem::discriminant(other)
            && Key::of(self.subject()) == Key::of(other.subject())
    }

    /// The flag that gives it a meaning, as a shell takes it.
    pub(super) fn flag(&self, meaning: &str) -> String {
        let (flag, value) = match self {
            Self::Column(title) => ("column", format!("{meaning}={title}")),
            Self::Word(word) => ("word", format!("{word}={meaning}")),
            Self::Strength => ("strength", meaning.to_owned()),
        };
        let is_plain = value.chars().all(|c| c.is_alphanumeric() || "=-./".contains(c));
        if is_plain { format!("--{flag} {value}") } else { format!("--{flag} '{}'", value.replace('\'', r"'\''")) }
    }
}

impl Answers {
    pub fn remembered(home: &Home) -> Result<Self, Fault> {
        home.data_file(FILE).map_or(Ok(Self::default()), |source| source?.parse())
    }

    /// Keeps them for every later import.
    pub fn remember(&self, home: &Home) -> Result<(), Fault> {
        let path = home.own_file(FILE);
        fs::create_dir_all(folder_of(&path)).map_err(io_fault(&path))?;
        write_file(&path, to_file(self).map_err(|cause| Fault::new(FILE, None, cause))?.as_bytes())
    }

    /// `None` takes an answer back.
    pub fn give(&mut self, topic: &Topic, meaning: Option<&str>) {
        let (answers, about) = match topic {
            Topic::Column(title) => (&mut self.columns, title),
            Topic::Word(word) => (&mut self.words, word),
            Topic::Strength => return self.strength = meaning.map(str::to_owned),
        };
        match meaning {
            Some(meaning) => answers.insert(Key::of(about), meaning.to_owned()),
            None => answers.remove(&Key::of(about)),
        };
    }

    pub fn get(&self, topic: &Topic) -> Option<&str> {
        match topic {
            Topic::Column(title) => self.columns.get(&Key::of(title)).map(String::as_str),
            Topic::Word(word) => self.word(word),
            Topic::Strength => self.strength.as_deref(),
        }
    }

    pub(super) fn word(&self, word: &str) -> Option<&str> {
        self.words.get(&Key::of(word)).map(String::as_str)
    }
}
