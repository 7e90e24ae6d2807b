//! What a player has told the importer, by flags or on screen, and the file that remembers it.

use std::collections::BTreeMap;
use std::fs;

use serde::{Deserialize, Serialize};
use shell_words::quote;

use super::words::Key;
use crate::engine::{Fault, to_file};
use crate::store::error::io_fault;
use crate::store::files::folder_of;
use crate::store::{Home, write_file};

const FILE: &str = "rosters/answers.ron";

/// Something that the importer can be told: as a file spells it, or by its [`Key`], which is alike for all spellings.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Topic<T = String> {
    /// What the column with this title holds.
    Column(T),
    Word(T),
    /// The strength of units that are given none.
    Strength,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Answers(pub(super) BTreeMap<Topic<Key>, String>);

impl Topic {
    /// The title or the word.
    pub fn subject(&self) -> &str {
        if let Self::Column(text) | Self::Word(text) = self { text } else { "" }
    }

    pub fn key(&self) -> Topic<Key> {
        match self {
            Self::Column(title) => Topic::Column(Key::of(title)),
            Self::Word(word) => Topic::Word(Key::of(word)),
            Self::Strength => Topic::Strength,
        }
    }

    /// The flag that gives it a meaning, as a shell takes it.
    pub(super) fn flag(&self, meaning: &str) -> String {
        let (flag, value) = match self {
            Self::Column(title) => ("column", format!("{meaning}={title}")),
            Self::Word(word) => ("word", format!("{word}={meaning}")),
            Self::Strength => ("strength", meaning.to_owned()),
        };
        let is_plain = value.chars().all(|c| c.is_alphanumeric() || "=-./".contains(c));
        // Windows' Command Prompt knows only double quotes, within which other shells read these signs.
        let quoted =
            if value.contains(['"', '$', '`', '\\', '!']) { quote(&value).into() } else { format!("\"{value}\"") };
        format!("--{flag} {}", if is_plain { value } else { quoted })
    }
}

impl Answers {
    pub fn remembered(home: &Home) -> Result<Self, Fault> {
        home.data_file(FILE).map_or(Ok(Self::default()), |source| source?.parse())
    }

    /// Keeps them for every later import, but for the strength, which belongs to one file.
    pub fn remember(&self, home: &Home) -> Result<(), Fault> {
        let (path, mut kept) = (home.own_file(FILE), self.clone());
        kept.give(&Topic::Strength, None);
        fs::create_dir_all(folder_of(&path)).map_err(io_fault(&path))?;
        write_file(&path, to_file(&kept).map_err(|cause| Fault::new(FILE, None, cause))?.as_bytes())
    }

    /// `None` takes an answer back.
    pub fn give(&mut self, topic: &Topic, meaning: Option<&str>) {
        match meaning {
            Some(meaning) => self.0.insert(topic.key(), meaning.to_owned()),
            None => self.0.remove(&topic.key()),
        };
    }

    pub fn get(&self, topic: &Topic) -> Option<&str> {
        self.0.get(&topic.key()).map(String::as_str)
    }

    pub(super) fn word(&self, word: &str) -> Option<&str> {
        self.get(&Topic::Word(word.to_owned()))
    }
}
