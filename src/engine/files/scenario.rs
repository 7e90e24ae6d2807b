//! A scenario as its file gives it, not yet checked.

use std::collections::BTreeMap;
use std::path::PathBuf;

use ron::value::RawValue;
use serde::{Deserialize, Serialize};

use crate::engine::{Ground, Id, is_default};

#[serde_with::apply(_ => #[serde(default, skip_serializing_if = "is_default")])]
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Scenario {
    pub title: String,
    #[serde_with(skip_apply)]
    pub system: String,
    /// The rules file of a system that takes one.
    pub rules: Option<String>,
    /// One line for lists of scenarios.
    pub summary: String,
    /// What both sides are told.
    pub briefing: String,
    /// A sketch of the table, in text.
    pub map: String,
    pub ground: Ground,
    /// None stands for `red` and `blue`.
    pub sides: Vec<ScenarioSide>,
    pub attacker: Option<Id>,
    pub victory: Victory,
    pub settings: BTreeMap<String, String>,
    /// Figures of the tables to replace, by dotted path. A save holds the resulting tables instead.
    pub tables: BTreeMap<String, Box<RawValue>>,
    /// Command lines that build the forces.
    pub forces: String,
    /// Set for a battle that a campaign brought on.
    pub campaign: Option<Campaign>,
}

#[serde_with::apply(_ => #[serde(default, skip_serializing_if = "is_default")])]
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ScenarioSide {
    #[serde_with(skip_apply)]
    pub id: Id,
    pub name: String,
    /// What only this side is told.
    pub briefing: String,
}

/// How the game ends by itself, judged at the end of each turn.
#[serde_with::apply(_ => #[serde(default, skip_serializing_if = "is_default")])]
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Victory {
    /// After this turn, the side with more objective points wins.
    pub turns: Option<u32>,
    pub objectives: Vec<Objective>,
    /// Who wins on equal points; a draw if nobody is named.
    pub on_a_tie: Option<Id>,
    /// A side that has lost this percentage of its strength is beaten.
    pub losses: Option<u32>,
    /// `finish` warns in any earlier turn.
    pub least_turns: Option<u32>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Objective {
    pub id: Id,
    pub name: String,
    pub points: u32,
    /// Who holds it at the start.
    #[serde(default)]
    pub holder: Option<Id>,
}

/// Where a battle's result must go.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Campaign {
    /// The campaign's save, relative to the battle's.
    pub save: PathBuf,
    pub battle: Id,
    /// The [`Header::stamp`](crate::engine::Header::stamp) of the campaign's save. Format 1 has none.
    #[serde(default, skip_serializing_if = "is_default")]
    pub stamp: Option<u64>,
    /// The marker by which the campaign knows a unit that has run. The screen gives it a key.
    #[serde(default, skip_serializing_if = "is_default")]
    pub rout_marker: Option<Id>,
}

impl Victory {
    pub fn ends_the_game(&self) -> bool {
        self.turns.is_some() || self.losses.is_some()
    }
}

impl Scenario {
    /// A game of this system with no forces.
    pub fn empty(system: &str) -> Self {
        Self { system: system.to_owned(), ..Self::default() }
    }

    pub fn sides_or_usual(&self) -> Vec<ScenarioSide> {
        let side =
            |(id, name): (&str, &str)| ScenarioSide { id: id.into(), name: name.into(), ..ScenarioSide::default() };
        if self.sides.is_empty() { [("red", "Red"), ("blue", "Blue")].map(side).into() } else { self.sides.clone() }
    }

    /// The text of a file that a player can go on editing.
    pub fn to_ron(&self) -> Result<String, String> {
        // Forces start on a line of their own, as they do in files written by hand.
        let forces =
            if self.forces.is_empty() { String::new() } else { format!("\n{}\n", self.forces.trim_matches('\n')) };
        super::source::to_file(&Self { forces, ..self.clone() })
    }
}
