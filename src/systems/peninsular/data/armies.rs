//! `armies.ron` and `troops.ron`.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::engine::{Id, Refusal, text, words};

words! {
    pub enum Alliance { Allies = "allies", France = "france" }
}

impl Alliance {
    pub fn enemy(self) -> Self {
        match self {
            Self::Allies => Self::France,
            Self::France => Self::Allies,
        }
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Allies => "Allies",
            Self::France => "French",
        }
    }
}

words! {
    /// Senior first.
    pub enum Rank { Army = "army", Corps = "corps", Acting = "acting" }
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Armies {
    pub players: Vec<PlayerData>,
    pub armies: Vec<Army>,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct PlayerData {
    pub id: Id,
    pub name: String,
    pub alliance: Alliance,
    #[serde(default)]
    pub rolls_for_bonus: bool,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Army {
    pub id: Id,
    pub name: String,
    pub players: Vec<Id>,
    pub troops: String,
    pub cavalry_divisor: u32,
    #[serde(default)]
    pub confined_to: Option<Id>,
    #[serde(default)]
    pub lends: Option<Loan>,
    pub forces: Vec<StartingForce>,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Loan {
    pub to: Id,
    pub divisions: u32,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct StartingForce {
    pub id: Id,
    pub area: Id,
    pub strength: u32,
    #[serde(default)]
    pub generals: Vec<General>,
    pub divisions: Vec<String>,
    #[serde(default)]
    pub may_join: Vec<Id>,
}

/// Generals sort senior first.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct General {
    pub rank: Rank,
    pub seniority: u32,
    pub name: String,
    #[serde(default)]
    pub gifted: bool,
}

impl Armies {
    pub fn seat(&self, id: &Id) -> Option<&PlayerData> {
        self.players.iter().find(|seat| seat.id == *id)
    }

    pub fn army(&self, id: &Id) -> Result<&Army, Refusal> {
        let unknown = || text::unknown("army", id.as_str(), self.armies.iter().map(|army| army.id.as_str()));
        self.armies.iter().find(|army| army.id == *id).ok_or_else(|| Refusal::new(unknown()))
    }
}

impl Army {
    pub fn player_in(&self, turn: u32) -> Option<&Id> {
        Self::by_turns(&self.players, turn)
    }

    /// Whose turn it is, of players who share something.
    pub fn by_turns(players: &[Id], turn: u32) -> Option<&Id> {
        players.get((turn as usize).checked_rem(players.len())?)
    }
}

impl StartingForce {
    pub fn division_ids(&self) -> impl Iterator<Item = Id> {
        (1..=self.divisions.len()).map(|number| self.id.suffixed(&number.to_string()))
    }
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Troops {
    pub commanders: Vec<String>,
    pub half_battery_ui: u32,
    pub light_cavalry: Vec<String>,
    #[serde(default = "usual_batteries")]
    pub batteries: Vec<String>,
    pub nations: BTreeMap<String, Nation>,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Nation {
    pub infantry: Vec<String>,
    pub cavalry: Vec<String>,
    pub quality: Vec<String>,
}

/// For a file or a save that has no such table.
fn usual_batteries() -> Vec<String> {
    ["foot", "foot", "foot", "foot", "horse", "horse"].map(str::to_owned).into()
}
