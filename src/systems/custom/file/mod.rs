//! A rules file, as players write it. docs/custom.md explains every field.

mod sequence;
mod tracks;

use crate::engine::Inches;
use std::cell::OnceCell;
use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

pub use self::sequence::{Called, CardRule, Counted, Deck, OrderOfPlay, Pack};
pub use self::tracks::{Allows, Lifted, MarkerRule, Threshold, Track};
use crate::battle::MarkerSpec;
use crate::battle::file_rules::{Carried, Findings, Formula, Lookup, STRENGTH, Steps, Weapon, fixed_or_none};
use crate::engine::{Id, Word};

#[serde_with::apply(_ => #[serde(default)])]
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct RulesFile {
    pub title: String,
    pub summary: String,
    /// Whose rules these are.
    pub credit: String,
    #[serde_with(skip_apply)]
    pub sequence: OrderOfPlay,
    /// The sides go in the order of this, highest first.
    pub initiative: Option<Formula>,
    /// Whether dice from the pool, whose total is `spent`, activate a piece.
    pub spend: Option<Formula>,
    pub pack: Option<Pack>,
    /// The inches that a blind moves on the map, and any unit whose type does not say.
    pub moves: Option<Inches>,
    /// A unit may shoot after it has moved, in a go that has no phase for each.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub moves_and_shoots: bool,
    pub tracks: Vec<Track>,
    pub markers: Vec<MarkerRule>,
    /// The markers of which a unit is given one as it is activated.
    pub orders: Vec<Id>,
    pub tables: Vec<Lookup>,
    pub reminders: Vec<Reminder>,
    pub weapons: Vec<Weapon>,
    /// Tags that no type has, but that a piece may be given.
    pub tags: Vec<Id>,
    pub types: Vec<TroopType>,
    pub formations: Vec<FormationRule>,
    pub lists: Mapping,
    #[serde_with(skip_apply)]
    #[serde(skip)]
    pub(super) findings: OnceCell<Findings>,
}

#[serde_with::apply(_ => #[serde(default)])]
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Reminder {
    #[serde_with(skip_apply)]
    pub at: Cue,
    /// It is only for the units of which this is true.
    pub when: Option<Formula>,
    pub text: String,
    pub then: Steps,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Cue {
    /// As a turn begins.
    Turn,
    Phase(Id),
    /// As a card takes effect.
    Card(Id),
    /// As it is dealt, even if it only goes to a hand.
    Dealt(Id),
    /// As units are activated.
    Go,
    LeaderGo,
}

#[serde_with::apply(_ => #[serde(default)])]
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct TroopType {
    #[serde_with(skip_apply)]
    pub id: Id,
    pub name: String,
    /// What players look up most, such as its move and range.
    pub text: String,
    #[serde(deserialize_with = "fixed_or_none")]
    pub strength: Option<u32>,
    /// The inches that it moves on the map.
    pub moves: Option<Inches>,
    /// Where its tracks start.
    pub tracks: BTreeMap<Id, Formula>,
    pub weapons: Vec<Carried>,
    pub tags: Vec<Id>,
}

/// A ready-made command for the force builder.
#[serde_with::apply(_ => #[serde(default)])]
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct FormationRule {
    #[serde_with(skip_apply)]
    pub name: String,
    /// The type of each unit.
    #[serde_with(skip_apply)]
    pub units: Vec<Id>,
    pub leader: bool,
}

/// For each name of the file's own, what lists call it. Its own name always counts.
pub type Names = BTreeMap<Id, Vec<String>>;

/// How an imported army list fills the tracks, weapons and tags.
#[serde_with::apply(_ => #[serde(default)])]
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Mapping {
    pub tracks: Names,
    /// The tracks that a list gives for one figure, and a unit keeps for all.
    pub per_figure: Vec<Id>,
    /// The numbers of weapons.
    pub numbers: Names,
    pub tags: Names,
    pub types: Names,
    /// The weapons that lists have brought. An import writes them into its scenario.
    pub weapons: Vec<Weapon>,
}

/// A name as the board and the markers keep it.
pub fn word(id: &Id) -> Word {
    id.as_str().to_lowercase().into()
}

impl RulesFile {
    pub fn track(&self, id: &Id) -> Option<&Track> {
        self.tracks.iter().find(|track| track.id == *id)
    }

    /// The tracks that a kind of piece keeps, besides strength.
    pub fn tracks_of<'r>(&'r self, kind: &'r str) -> impl Iterator<Item = &'r Track> {
        self.tracks.iter().filter(move |track| track.owner_kind.kind() == kind && !track.id.is(STRENGTH))
    }

    pub fn marker(&self, id: &Id) -> Option<MarkerSpec> {
        self.markers.iter().find(|marker| marker.id == *id).map(|marker| self.spec_of(marker))
    }

    /// An order or a reaction says what a piece may do, so a player cannot give it one by hand.
    pub fn spec_of(&self, marker: &MarkerRule) -> MarkerSpec {
        MarkerSpec { is_umpires: marker.reaction.is_some() || self.orders.contains(&marker.id), ..marker.spec() }
    }

    pub fn troop_type(&self, id: Option<&Id>) -> Option<&TroopType> {
        self.types.iter().find(|troop_type| Some(&troop_type.id) == id)
    }
}
