//! The files in `assets/peninsular/`, which explain their own fields.

mod armies;
mod decks;
mod figures;
mod flaws;
mod map;

use serde::{Deserialize, Serialize};

pub use armies::{Alliance, Armies, Army, General, Nation, Rank, StartingForce, Troops};
pub use decks::{Decks, Does, Event, OtherCard};
pub use figures::Figures;
pub use flaws::{MOST_DICE, flaws};
pub use map::{Area, Feature, Link, LinkFeature, Map, Path, Position};

use crate::engine::{Fault, Shelf};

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
    pub fn read(shelf: &mut Shelf) -> Result<Self, Fault> {
        Ok(Self {
            map: shelf.read("peninsular/map.ron")?,
            armies: shelf.read("peninsular/armies.ron")?,
            decks: shelf.read("peninsular/decks.ron")?,
            rules: shelf.read("peninsular/rules.ron")?,
            troops: shelf.read("peninsular/troops.ron")?,
        })
    }
}
