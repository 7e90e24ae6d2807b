//! The table as a scenario describes it, in inches east and north of its south-west corner.

mod faults;
mod geometry;
mod sight;
mod terrain;
mod ways;

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

pub use geometry::{Area, Offset, Spot};
pub use sight::{Measurement, Survey};
pub use terrain::{Edge, Terrain};
pub use ways::{CONTACT, Crowd, Way};

use super::{Id, is_default, words};

words! {
    /// The cover that the ground gives. Each system has its own word for it.
    pub enum Shelter { Open = "open", Soft = "soft", Hard = "hard" }
}

words! {
    /// The going, from best to worst. Each system has its own word for it.
    pub enum Footing { Open = "open", Bad = "bad", Obstacle = "obstacle", Impassable = "impassable" }
}

words! {
    pub enum LineKind { River = "river", Hedge = "hedge", Wire = "wire", Railway = "railway" }
}

#[serde_with::apply(_ => #[serde(default, skip_serializing_if = "is_default")])]
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Ground {
    /// From west to east, and from south to north.
    pub size: Option<(u16, u16)>,
    pub places: Vec<Place>,
    pub lines: Vec<GroundLine>,
    pub roads: Vec<Vec<Spot>>,
    /// Where each side deploys.
    pub deployment: BTreeMap<Id, Area>,
}

#[serde_with::apply(_ => #[serde(default, skip_serializing_if = "is_default")])]
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Place {
    #[serde_with(skip_apply)]
    pub id: Id,
    /// As a sentence would have it, such as "the church".
    pub name: String,
    #[serde_with(skip_apply)]
    pub at: Spot,
    #[serde_with(skip_apply)]
    #[serde(deserialize_with = "geometry::whole_inches")]
    pub size: (u16, u16),
    pub cover: Shelter,
    pub going: Footing,
    /// In contours.
    pub height: u8,
    pub blocks_sight: bool,
    pub objective: Option<Id>,
}

#[serde_with::apply(_ => #[serde(default, skip_serializing_if = "is_default")])]
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct GroundLine {
    #[serde_with(skip_apply)]
    pub kind: LineKind,
    #[serde_with(skip_apply)]
    pub points: Vec<Spot>,
    /// What it is to cross, if not what is usual for its kind.
    pub going: Option<Footing>,
    /// The places at which it is crossed freely.
    pub crossings: Vec<Id>,
}

impl Ground {
    pub const USUAL_SIZE: (u16, u16) = (72, 48);
}

impl Place {
    pub fn area(&self) -> Area {
        Area { at: self.at, size: self.size }
    }

    /// Whether troops on this spot hold it, or deny it to the enemy.
    pub fn is_held_from(&self, spot: Spot) -> bool {
        self.area().distance(spot) <= 1.0
    }

    pub fn title(&self) -> &str {
        if self.name.is_empty() { self.id.as_str() } else { &self.name }
    }
}

impl GroundLine {
    /// Where a road meets it.
    pub fn meetings(&self, road: &[Spot]) -> Vec<Spot> {
        let legs = geometry::Segment::chain(road);
        let points =
            legs.flat_map(|leg| geometry::Segment::chain(&self.points).filter_map(move |own| leg.crossing(own)));
        points.map(Spot::near).collect()
    }

    pub fn footing(&self) -> Footing {
        self.going.unwrap_or(match self.kind {
            LineKind::River | LineKind::Wire => Footing::Impassable,
            LineKind::Hedge => Footing::Obstacle,
            LineKind::Railway => Footing::Open,
        })
    }
}
