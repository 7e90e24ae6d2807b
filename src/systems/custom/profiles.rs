//! The weapons and tags that types and pieces have.

use itertools::Itertools;

use super::file::RulesFile;
use super::pieces::Stats;
use crate::battle::file_rules::{Carried, Weapon};
use crate::engine::{Id, Refusal, text};

pub const WEAPONS: &str = "weapons";
pub const TAGS: &str = "tags";

impl RulesFile {
    /// The file's own, and those that imported lists have brought.
    pub fn all_weapons(&self) -> impl Iterator<Item = &Weapon> + Clone {
        self.weapons.iter().chain(&self.lists.weapons)
    }

    /// The tags that a piece may have: the file's own, and those of its types.
    pub fn all_tags(&self) -> impl Iterator<Item = &Id> {
        self.tags.iter().chain(self.types.iter().flat_map(|known| &known.tags))
    }
}

/// Refuses a weapon or a tag that the rules file does not have.
pub fn check(rules: &RulesFile, stats: &Stats) -> Result<(), Refusal> {
    Carried::check(&stats.weapons, rules.all_weapons())?;
    match stats.tags.iter().find(|tag| !rules.all_tags().contains(tag)) {
        Some(tag) => Err(Refusal::new(text::unknown("tag", tag.as_str(), rules.all_tags().unique().map(Id::as_str)))),
        None => Ok(()),
    }
}
