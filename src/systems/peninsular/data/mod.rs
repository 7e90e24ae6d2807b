//! The files in `assets/peninsular/`, which explain their own fields.

mod armies;
mod decks;
mod faults;
mod figures;
mod map;

use serde::{Deserialize, Serialize};

pub use armies::{Alliance, Armies, Army, General, Nation, Rank, StartingForce, Troops};
pub use decks::{Decks, Does, Event, OtherCard};
pub use faults::{MOST_DICE, faults};
pub use figures::Figures;
pub use map::{Area, Coordinates, Feature, Link, LinkFeature, Map, Path};

use crate::engine::{Fault, TableLoader};

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Tables {
    pub map: Map,
    pub armies: Armies,
    pub decks: Decks,
    pub rules: Figures,
    pub troops: Troops,
}

impl Tables {
    pub fn read(loader: &mut TableLoader) -> Result<Self, Fault> {
        Ok(Self {
            map: loader.read("peninsular/map.ron")?,
            armies: loader.read("peninsular/armies.ron")?,
            decks: loader.read("peninsular/decks.ron")?,
            rules: loader.read("peninsular/rules.ron")?,
            troops: loader.read("peninsular/troops.ron")?,
        })
    }
}
