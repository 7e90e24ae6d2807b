//! What an army list says of a unit, in the list's own words.

use std::collections::BTreeMap;

use ron::value::RawValue;

/// A name, and its value as text: `Save` and `4+`.
pub type Stat = (String, String);

/// A system takes out whatever it has a place for, and what is left is kept as text.
#[derive(Clone, Debug, Default)]
pub struct Profile {
    pub name: String,
    pub figures: Option<u32>,
    pub points: Option<f64>,
    pub stats: Vec<Stat>,
    /// Those in which some of its figures differ from the rest.
    pub exceptions: Vec<Stat>,
    /// Such as `Hero` and `Tough(3)`.
    pub keywords: Vec<String>,
    pub weapons: Vec<WeaponProfile>,
    /// What the system has made of it: fields for the line that adds the unit.
    pub fields: Vec<(String, String)>,
    /// What the system has a place for, but the list does not give in a form that fits.
    pub unread: Vec<String>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct WeaponProfile {
    pub name: String,
    /// How many the whole unit has.
    pub count: u32,
    pub stats: Vec<Stat>,
    pub keywords: Vec<String>,
}

/// Figures of a system's tables to replace, as a scenario gives them.
pub type TableChanges = BTreeMap<String, Box<RawValue>>;
