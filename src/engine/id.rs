//! The players' own short names for things.

use std::cmp::Ordering;
use std::fmt;
use std::hash::{Hash, Hasher};

use internment::Intern;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::work::Work;
use super::{Refusal, limits, text};

/// A short word in any script. It keeps its spelling, and compares without regard to case.
///
/// Each spelling is kept once, for as long as the program runs, so ids are cheap to copy and to compare.
#[derive(Clone)]
pub struct Id {
    spelling: Intern<String>,
    folded: Intern<String>,
}

impl Id {
    pub fn new(word: &str) -> Self {
        Work::Edit.count(1);
        let spelling = Intern::from_ref(word);
        let is_folded = word.bytes().all(|byte| byte.is_ascii() && !byte.is_ascii_uppercase());
        Self { spelling, folded: if is_folded { spelling } else { Intern::new(text::folded(word).collect()) } }
    }

    /// An id as a player typed it, which must be fit to appear in any command line.
    pub fn typed(text: &str) -> Result<Self, Refusal> {
        if text::is_longer_than(text, limits::ID_CHARACTERS) {
            return Err(Refusal::new(format!("an id has at most {} characters", limits::ID_CHARACTERS)));
        }
        if text.is_empty() || text.contains(Self::cannot_have) {
            return Err(Refusal::new(format!(
                "`{text}` cannot be an id: use one word, without , ; = : # \\ or quotes"
            )));
        }
        Ok(Self::new(text))
    }

    /// Whether a character would break a command line.
    pub fn cannot_have(c: char) -> bool {
        c.is_whitespace() || matches!(c, ',' | ';' | '=' | ':' | '#' | '\\' | '"' | '“' | '”' | '„')
    }

    /// Whether lines or `--as` give the word a meaning of its own, so that no piece may have it.
    pub fn is_reserved(&self) -> bool {
        ["none", "draw", "table", "umpire", "_"].contains(&self.key())
    }

    pub fn as_str(&self) -> &str {
        self.spelling.as_str()
    }

    /// In lower case, as the key of a line or the name of a fact.
    pub fn key(&self) -> &'static str {
        self.folded.as_ref()
    }

    /// Whether this is the id spelt `word`.
    pub fn is(&self, word: &str) -> bool {
        text::same_word(&self.folded, word)
    }

    /// The id `SELF-suffix`.
    pub fn suffixed(&self, suffix: &str) -> Self {
        Self::new(&format!("{self}-{suffix}"))
    }
}

impl Default for Id {
    fn default() -> Self {
        Self::new("")
    }
}

impl From<&str> for Id {
    fn from(text: &str) -> Self {
        Self::new(text)
    }
}

impl PartialEq for Id {
    fn eq(&self, other: &Self) -> bool {
        self.folded == other.folded
    }
}

impl Eq for Id {}

impl Hash for Id {
    fn hash<H: Hasher>(&self, position: &mut H) {
        self.folded.hash(position);
    }
}

impl Ord for Id {
    fn cmp(&self, other: &Self) -> Ordering {
        self.folded.cmp(&other.folded)
    }
}

impl PartialOrd for Id {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl fmt::Display for Id {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.pad(self.as_str())
    }
}

impl fmt::Debug for Id {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        fmt::Debug::fmt(self.as_str(), f)
    }
}

impl Serialize for Id {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.as_str())
    }
}

impl<'de> Deserialize<'de> for Id {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        String::deserialize(deserializer).map(|text| Self::new(&text))
    }
}
