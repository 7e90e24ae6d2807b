//! The players' own short names for things.

use std::cmp::Ordering;
use std::fmt;
use std::hash::{Hash, Hasher};

use compact_str::CompactString;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::{Refusal, limits};

/// A short word in any script. It keeps its spelling, and compares without regard to case.
#[derive(Clone)]
pub struct Id {
    text: CompactString,
    /// A hash of the folded spelling, which settles most comparisons.
    digest: u64,
}

impl Id {
    pub fn new(text: &str) -> Self {
        Self { text: text.into(), digest: digest(text) }
    }

    /// An id as a player typed it, which must be fit to appear in any command line.
    pub fn typed(text: &str) -> Result<Self, Refusal> {
        if text.chars().count() > limits::ID_CHARACTERS {
            return Err(Refusal::new(format!("an id has at most {} characters", limits::ID_CHARACTERS)));
        }
        let breaks_a_line = |c: char| c.is_whitespace() || ",;=:#\\\"“”„".contains(c);
        if text.is_empty() || text.contains(breaks_a_line) {
            return Err(Refusal::new(format!(
                "`{text}` cannot be an id: use one word, without , ; = : # \\ or quotes"
            )));
        }
        Ok(Self::new(text))
    }

    pub fn as_str(&self) -> &str {
        &self.text
    }

    /// Whether this is the id spelt `text`.
    pub fn is(&self, text: &str) -> bool {
        folded(&self.text).eq(folded(text))
    }

    /// The id `SELF-suffix`.
    pub fn suffixed(&self, suffix: &str) -> Self {
        Self::new(&format!("{self}-{suffix}"))
    }
}

fn folded(text: &str) -> impl Iterator<Item = char> {
    // Greek has two small sigmas and one capital.
    text.chars().flat_map(char::to_lowercase).map(|c| if c == 'ς' { 'σ' } else { c })
}

/// FNV-1a of the folded text. Dice are seeded from it, so it must be the same on every platform.
pub(super) fn digest(text: &str) -> u64 {
    folded(text).fold(0xcbf2_9ce4_8422_2325, |hash, c| (hash ^ u64::from(c)).wrapping_mul(0x0100_0000_01b3))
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
        self.digest == other.digest && (self.text == other.text || self.is(&other.text))
    }
}

impl Eq for Id {}

impl Hash for Id {
    fn hash<H: Hasher>(&self, state: &mut H) {
        state.write_u64(self.digest);
    }
}

impl Ord for Id {
    fn cmp(&self, other: &Self) -> Ordering {
        folded(&self.text).cmp(folded(&other.text))
    }
}

impl PartialOrd for Id {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl fmt::Display for Id {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.pad(&self.text)
    }
}

impl fmt::Debug for Id {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        fmt::Debug::fmt(self.as_str(), f)
    }
}

impl Serialize for Id {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(&self.text)
    }
}

impl<'de> Deserialize<'de> for Id {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        String::deserialize(deserializer).map(|text| Self::new(&text))
    }
}
