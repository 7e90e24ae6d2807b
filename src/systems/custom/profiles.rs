//! The weapons and tags that types and pieces have.

use std::collections::BTreeMap;
use std::fmt;

use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::file::RulesFile;
use super::pieces::Stats;
use crate::engine::{Id, Kind, Refusal, Typed, Value, limits, text};

pub const WEAPONS: &str = "weapons";
pub const TAGS: &str = "tags";

#[serde_with::apply(_ => #[serde(default)])]
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Weapon {
    #[serde_with(skip_apply)]
    pub id: Id,
    pub name: String,
    pub numbers: BTreeMap<Id, i32>,
    pub tags: Vec<Id>,
}

/// A weapon that a piece has. It is written `rifle`, or `rifle*9` to say how many.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(from = "String", into = "String")]
pub struct Carried {
    pub weapon: Id,
    /// `None` for one to each point of strength.
    pub count: Option<u32>,
}

impl From<String> for Carried {
    fn from(text: String) -> Self {
        let counted = text.rsplit_once('*').and_then(|(id, count)| Some((id, count.parse().ok()?)));
        match counted.filter(|(_, count)| *count <= limits::AMOUNT) {
            Some((id, count)) => Self { weapon: Id::new(id), count: Some(count) },
            None => Self { weapon: Id::new(&text), count: None },
        }
    }
}

impl fmt::Display for Carried {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.weapon.fmt(f)?;
        self.count.map_or(Ok(()), |count| write!(f, "*{count}"))
    }
}

impl From<Carried> for String {
    fn from(carried: Carried) -> Self {
        carried.to_string()
    }
}

impl Typed for Carried {
    fn kind() -> Kind {
        Kind::Word
    }

    fn to_value(&self) -> Value {
        Value::Id(Id::new(&self.to_string()))
    }

    fn from_value(value: &Value) -> Option<Self> {
        Id::from_value(value).map(|word| word.to_string().into())
    }
}

impl RulesFile {
    pub fn weapon(&self, id: &Id) -> Option<&Weapon> {
        self.weapons.iter().chain(&self.lists.weapons).find(|weapon| weapon.id == *id)
    }

    /// The tags that a piece may have: the file's own, and those of its types.
    pub fn all_tags(&self) -> impl Iterator<Item = &Id> {
        self.tags.iter().chain(self.types.iter().flat_map(|known| &known.tags))
    }
}

/// Refuses a weapon or a tag that the rules file does not have.
pub fn check(rules: &RulesFile, stats: &Stats) -> Result<(), Refusal> {
    if let Some(Carried { weapon, .. }) = stats.weapons.iter().find(|it| rules.weapon(&it.weapon).is_none()) {
        let known = rules.weapons.iter().map(|known| known.id.as_str());
        return Err(Refusal::new(text::unknown("weapon", weapon.as_str(), known)));
    }
    if let Some(twice) = stats.weapons.iter().map(|carried| &carried.weapon).duplicates().next() {
        return Err(Refusal::new(format!("`{twice}` is listed twice: write `{twice}*2` for two")));
    }
    match stats.tags.iter().find(|tag| !rules.all_tags().contains(tag)) {
        Some(tag) => Err(Refusal::new(text::unknown("tag", tag.as_str(), rules.all_tags().unique().map(Id::as_str)))),
        None => Ok(()),
    }
}
