//! Weapons, as a file lists them and as pieces carry them.

use std::collections::BTreeMap;
use std::fmt;

use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::Formula;
use crate::engine::{Id, Kind, Refusal, Typed, Value, limits, text};

#[serde_with::apply(_ => #[serde(default)])]
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Weapon {
    #[serde_with(skip_apply)]
    pub id: Id,
    pub name: String,
    pub numbers: BTreeMap<Id, Formula>,
    pub tags: Vec<Id>,
}

impl Weapon {
    pub fn title(&self) -> &str {
        if self.name.is_empty() { self.id.as_str() } else { &self.name }
    }

    /// What a formula may ask of any of these weapons: their numbers and their tags.
    pub fn stats<'w>(all: impl IntoIterator<Item = &'w Self>) -> impl Iterator<Item = Id> {
        all.into_iter().flat_map(|weapon| weapon.numbers.keys().chain(&weapon.tags)).cloned()
    }

    /// "ap 1, shots 2, rapid"
    pub fn profile(&self) -> String {
        let numbers = self.numbers.iter().map(|(name, number)| format!("{name} {number}"));
        numbers.chain(self.tags.iter().map(Id::to_string)).join(", ")
    }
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

impl Carried {
    /// Refuses a weapon that the rules do not have, or one that is listed twice.
    pub fn check<'w>(carried: &[Self], all: impl IntoIterator<Item = &'w Weapon> + Clone) -> Result<(), Refusal> {
        if let Some(Self { weapon, .. }) = carried.iter().find(|it| it.among(all.clone()).is_none()) {
            let known = all.into_iter().map(|known| known.id.as_str());
            return Err(Refusal::new(text::unknown("weapon", weapon.as_str(), known)));
        }
        match carried.iter().map(|carried| &carried.weapon).duplicates().next() {
            Some(twice) => Err(Refusal::new(format!("`{twice}` is listed twice: write `{twice}*2` for two"))),
            None => Ok(()),
        }
    }

    pub fn among<'w>(&self, all: impl IntoIterator<Item = &'w Weapon>) -> Option<&'w Weapon> {
        all.into_iter().find(|weapon| weapon.id == self.weapon)
    }

    /// A line for a unit's card: "9 x rifle: ap 0, shots 1".
    pub fn describe<'w>(&self, all: impl IntoIterator<Item = &'w Weapon>) -> Option<String> {
        let (weapon, count) = (self.among(all)?, self.count.map(|count| format!("{count} x ")).unwrap_or_default());
        let name = format!("{count}{}", weapon.title());
        Some([name, weapon.profile()].iter().filter(|part| !part.is_empty()).join(": "))
    }
}
