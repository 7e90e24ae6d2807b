//! `decks.ron`.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::engine::{Dice, Id, words};

words! {
    pub enum Event {
        ForcedMarch = "forced-march",
        Logistics = "logistics",
        SiegeArtillery = "siege-artillery",
        JointCommand = "joint-command",
        ForwardSupplyDepot = "forward-supply-depot",
        Bridging = "bridging",
        NavalSupply = "naval-supply",
        KeptItInMyPocket = "kept-it-in-my-pocket",
        SurpriseMove = "surprise-move",
        Ambush = "ambush",
    }
}

impl Event {
    pub fn title(self) -> &'static str {
        match self {
            Self::ForcedMarch => "Forced March",
            Self::Logistics => "Logistics",
            Self::SiegeArtillery => "Siege Artillery",
            Self::JointCommand => "Joint Command",
            Self::ForwardSupplyDepot => "Forward Supply Depot",
            Self::Bridging => "Bridging",
            Self::NavalSupply => "Naval Supply",
            Self::KeptItInMyPocket => "Kept It in My Pocket",
            Self::SurpriseMove => "Surprise Move",
            Self::Ambush => "Ambush",
        }
    }

    pub fn effect(self) -> &'static str {
        match self {
            Self::ForcedMarch => "more dice for one force's march",
            Self::Logistics => "cancels one force's attrition test",
            Self::SiegeArtillery => "a besieger storms the fortress",
            Self::JointCommand => "other armies concentrate with no penalty",
            Self::ForwardSupplyDepot => "makes or maintains a depot for one army",
            Self::Bridging => "the attacker gets over a held river",
            Self::NavalSupply => "makes or maintains a supply port for one army",
            Self::KeptItInMyPocket => "a bonus on the deployment roll",
            Self::SurpriseMove => "the defender may not withdraw",
            Self::Ambush => "one unit deploys last, anywhere in its own half",
        }
    }
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Decks {
    pub army_cards: u32,
    pub event_draws: u32,
    pub others: Vec<OtherCard>,
    pub weather_needs: i32,
    pub events: BTreeMap<Event, u32>,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct OtherCard {
    pub id: Id,
    pub title: String,
    pub does: Does,
}

#[derive(Serialize, Deserialize)]
pub enum Does {
    Recruits(Vec<Levy>),
    Sickness,
    Weather,
    EndOfTurn,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Levy {
    pub players: Vec<Id>,
    pub dice: Dice,
    pub at_fortress: bool,
}

impl Decks {
    pub fn other(&self, id: &Id) -> Option<&OtherCard> {
        self.others.iter().find(|card| card.id == *id)
    }

    pub fn levies(&self) -> impl Iterator<Item = &Levy> {
        self.others.iter().flat_map(OtherCard::levies)
    }

    /// The id of the card on which a player draws an event.
    pub fn draw_card(player: &Id) -> Id {
        player.suffixed("event")
    }
}

impl OtherCard {
    pub fn levies(&self) -> &[Levy] {
        if let Does::Recruits(levies) = &self.does { levies } else { &[] }
    }
}
