//! A rules file, as players write it. docs/custom.md explains every field.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::profiles::{Carried, Weapon};
use crate::battle::file_rules::{Condition, Effect, Lookup, OwnerKind, STRENGTH, Span};
use crate::battle::{Ends, MarkerSpec};
use crate::engine::{Id, Word, limits};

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
    pub lists: super::lists::Mapping,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub enum OrderOfPlay {
    /// One side goes through all the phases, and then the other.
    Alternate {
        phases: Vec<Id>,
    },
    /// Both sides share each phase.
    Together {
        phases: Vec<Id>,
        /// The phase in which they take turns to activate a unit.
        #[serde(default)]
        unit_by_unit: Option<Id>,
    },
    Deck(Deck),
    Bag(Deck),
}

#[serde_with::apply(_ => #[serde(default)])]
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Deck {
    #[serde_with(skip_apply)]
    pub cards: Vec<CardRule>,
    /// The card that ends the turn. Without one, all are dealt.
    pub stop: Option<Id>,
    /// A phase, straight after the cards, for the units that have not acted.
    pub leftovers: Option<Id>,
    /// The phases that end the turn.
    pub closing: Vec<Id>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct CardRule {
    pub id: Id,
    #[serde(default)]
    pub name: String,
    #[serde(default)]
    pub text: String,
    /// Each piece of this kind has the card. A card for nobody is an event.
    #[serde(rename = "for", default = "nobody")]
    pub owner_kind: OwnerKind,
    #[serde(default = "one")]
    pub copies: u32,
    /// A side has its copies once for each of its pieces of this kind.
    #[serde(default)]
    pub one_per: Option<OwnerKind>,
    /// How many units or commands its player activates.
    #[serde(default)]
    pub picks: u32,
    #[serde(default)]
    pub hand: bool,
    /// It does nothing until this appearance.
    #[serde(default)]
    pub nth: Option<u32>,
    #[serde(default)]
    pub counted: Counted,
    #[serde(default)]
    pub then: Vec<Effect>,
}

fn nobody() -> OwnerKind {
    OwnerKind::Nobody
}

fn one() -> u32 {
    1
}

/// How a card's appearances are counted towards its `nth`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Counted {
    /// From the start of the game, and afresh each time that it fires.
    #[default]
    Repeating,
    /// Afresh in each turn.
    EachTurn,
    /// From the start of the game; having fired, it leaves the deck.
    Once,
}

#[serde_with::apply(_ => #[serde(default)])]
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Track {
    #[serde_with(skip_apply)]
    pub id: Id,
    pub text: String,
    #[serde(rename = "for")]
    pub owner_kind: OwnerKind,
    pub start: u32,
    pub min: u32,
    pub max: Option<u32>,
    /// Its character in the roster, where it shows while above 0.
    pub sign: Option<String>,
    /// It returns to `start` as each turn begins.
    pub resets: bool,
    /// `arrives=` goes by this track, not by the turn.
    pub arrivals: bool,
    pub thresholds: Vec<Threshold>,
}

#[serde_with::apply(_ => #[serde(default)])]
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Threshold {
    #[serde_with(skip_apply)]
    pub at: Span,
    /// `at` is how far the track stands above this other one.
    pub over: Option<Id>,
    /// `at` is a percentage of the unit's starting strength.
    pub percent: bool,
    /// A marker that stays for as long as the track is there.
    pub mark: Option<Id>,
    pub text: String,
    /// What happens as the track gets there.
    pub then: Vec<Effect>,
}

#[serde_with::apply(_ => #[serde(default)])]
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct MarkerRule {
    #[serde_with(skip_apply)]
    pub id: Id,
    pub text: String,
    pub sign: Option<String>,
    pub ends: Lifted,
    pub adds_up: bool,
    /// A table on which a player may roll for the marked piece out of its go.
    pub reaction: Option<Id>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Lifted {
    #[default]
    Never,
    EndOfTurn,
    Phase(Id),
    StartOfNextGo,
    EndOfNextGo,
    EndOfThisGo,
}

#[serde_with::apply(_ => #[serde(default)])]
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Reminder {
    #[serde_with(skip_apply)]
    pub at: Cue,
    /// It is only for the units that have this marker, track or type.
    pub when: Option<Condition>,
    pub text: String,
    pub then: Vec<Effect>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Cue {
    Phase(Id),
    Card(Id),
    /// As units are activated.
    Go,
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
    pub strength: Option<u32>,
    /// Where its tracks start.
    pub tracks: BTreeMap<Id, u32>,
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

    pub fn deck(&self) -> Option<&Deck> {
        match &self.sequence {
            OrderOfPlay::Deck(deck) | OrderOfPlay::Bag(deck) => Some(deck),
            OrderOfPlay::Alternate { .. } | OrderOfPlay::Together { .. } => None,
        }
    }

    pub fn cards(&self) -> &[CardRule] {
        self.deck().map_or(&[], |deck| &deck.cards)
    }

    /// The phases that the file names, in order.
    pub fn phases(&self) -> Vec<&Id> {
        match &self.sequence {
            OrderOfPlay::Alternate { phases } | OrderOfPlay::Together { phases, .. } => phases.iter().collect(),
            OrderOfPlay::Deck(deck) | OrderOfPlay::Bag(deck) => deck.leftovers.iter().chain(&deck.closing).collect(),
        }
    }

    pub fn unit_by_unit(&self) -> Option<&Id> {
        if let OrderOfPlay::Together { unit_by_unit, .. } = &self.sequence { unit_by_unit.as_ref() } else { None }
    }
}

impl Track {
    pub fn limits(&self) -> Span {
        Span::new(self.min, self.max.unwrap_or(limits::AMOUNT))
    }

    pub fn within_limits(&self, level: u32) -> u32 {
        level.min(self.max.unwrap_or(limits::AMOUNT)).max(self.min)
    }
}

impl MarkerRule {
    pub fn spec(&self) -> MarkerSpec {
        let ends = match &self.ends {
            Lifted::Never => Ends::Never,
            Lifted::EndOfTurn => Ends::EndOfTurn,
            Lifted::Phase(phase) => Ends::Phase(word(phase)),
            Lifted::StartOfNextGo => Ends::StartOfNextGo,
            Lifted::EndOfNextGo => Ends::END_OF_NEXT_GO,
            Lifted::EndOfThisGo => Ends::END_OF_THIS_GO,
        };
        let sign = self.sign.clone().unwrap_or_else(|| self.id.as_str().to_uppercase()).chars().next();
        let effect = self.text.trim_end_matches('.').to_owned().into();
        MarkerSpec { name: word(&self.id), effect, ends, sign, adds_up: self.adds_up, secret: false, is_umpires: false }
    }
}
