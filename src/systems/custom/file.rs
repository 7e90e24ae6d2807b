//! A rules file, as players write it. docs/custom.md explains every field.

use std::cell::OnceCell;
use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::battle::file_rules::{
    Carried, Findings, Formula, Lookup, OwnerKind, STRENGTH, Scores, Span, Steps, Weapon, fixed, fixed_or_none,
};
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
    /// The sides go in the order of this, highest first.
    pub initiative: Option<Formula>,
    /// Whether dice from the pool, whose total is `spent`, activate a piece.
    pub spend: Option<Formula>,
    pub pack: Option<Pack>,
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
    #[serde_with(skip_apply)]
    #[serde(skip)]
    pub(super) findings: OnceCell<Findings>,
}

/// Each side's own pack of numbered cards.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Pack {
    /// The cards are numbered from 1 to this.
    #[serde(deserialize_with = "fixed")]
    pub values: u32,
    #[serde(deserialize_with = "fixed")]
    pub copies: u32,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub enum OrderOfPlay {
    /// One side goes through all the phases, and then the other.
    Alternate {
        phases: Vec<Id>,
        /// The phases that the sides share before their moves,
        #[serde(default)]
        opening: Vec<Id>,
        /// and after them.
        #[serde(default)]
        closing: Vec<Id>,
        /// The sides go on moving in turn until an effect ends the turn.
        #[serde(default)]
        repeats: bool,
    },
    /// Both sides share each phase.
    Together {
        phases: Vec<Id>,
        /// The phase in which they take turns to activate a unit.
        #[serde(default)]
        unit_by_unit: Option<Id>,
        /// The phases that each side plays in its turn.
        #[serde(default)]
        in_order: Vec<Id>,
        /// In those, a side activates whichever units it likes, each once in a turn.
        #[serde(default)]
        picks: bool,
    },
    Deck(Deck),
    Bag(Deck),
    Hands(Called),
}

/// Secret hands of playing cards. The ranks are called in order, and the suits break ties.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Called {
    pub ranks: Vec<Id>,
    pub suits: Vec<Id>,
    /// The ranks that may be played at any time.
    #[serde(default)]
    pub wild: Vec<Id>,
    /// How many a side is dealt.
    pub cards: Formula,
    #[serde(default)]
    pub closing: Vec<Id>,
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
    pub copies: Formula,
    /// A side has its copies once for each of its pieces of this kind.
    #[serde(default)]
    pub one_per: Option<OwnerKind>,
    /// How many units or commands its player activates.
    #[serde(default)]
    pub picks: Formula,
    /// It gives its side's blinds their go.
    #[serde(default)]
    pub blinds: bool,
    #[serde(default)]
    pub hand: bool,
    /// It does nothing until this appearance.
    #[serde(default, deserialize_with = "fixed_or_none")]
    pub nth: Option<u32>,
    #[serde(default)]
    pub counted: Counted,
    #[serde(default)]
    pub then: Steps,
}

fn nobody() -> OwnerKind {
    OwnerKind::Nobody
}

fn one() -> Formula {
    1.into()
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
    pub start: Formula,
    #[serde(deserialize_with = "fixed")]
    pub min: i64,
    pub max: Option<Formula>,
    /// Its character in the roster, where it shows while above 0.
    pub sign: Option<String>,
    /// It returns to `start` as each turn begins.
    pub resets: bool,
    /// It is book-keeping between tables, and is neither logged nor listed.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub hidden: bool,
    /// `arrives=` goes by this track, not by the turn.
    pub arrivals: bool,
    pub thresholds: Vec<Threshold>,
}

#[serde_with::apply(_ => #[serde(default)])]
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Threshold {
    #[serde_with(skip_apply)]
    pub at: Scores,
    /// `at` is how far the track stands above this other one.
    pub over: Option<Id>,
    /// `at` is a percentage of the unit's starting strength.
    pub percent: bool,
    /// A marker that stays for as long as the track is there.
    pub mark: Option<Id>,
    pub text: String,
    /// What happens as the track gets there.
    pub then: Steps,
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
    /// So many turns, counting the one in which it is placed.
    Turns(#[serde(deserialize_with = "fixed")] u32),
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
            _ => None,
        }
    }

    pub fn cards(&self) -> &[CardRule] {
        self.deck().map_or(&[], |deck| &deck.cards)
    }

    /// The phases that the file names, in order.
    pub fn phases(&self) -> Vec<&Id> {
        match &self.sequence {
            OrderOfPlay::Alternate { opening, phases, closing, .. } => {
                opening.iter().chain(phases).chain(closing).collect()
            }
            OrderOfPlay::Together { phases, .. } => phases.iter().collect(),
            OrderOfPlay::Hands(called) => called.closing.iter().collect(),
            OrderOfPlay::Deck(deck) | OrderOfPlay::Bag(deck) => deck.leftovers.iter().chain(&deck.closing).collect(),
        }
    }

    /// Whether units have goes of their own, which shared phases do not give them.
    pub fn has_goes(&self) -> bool {
        !matches!(self.sequence, OrderOfPlay::Together { .. }) || self.has_lead() || self.spend.is_some()
    }

    pub fn in_order(&self) -> &[Id] {
        if let OrderOfPlay::Together { in_order, .. } = &self.sequence { in_order } else { &[] }
    }

    /// Whether the sides go in an order that players or effects can change.
    pub fn has_lead(&self) -> bool {
        matches!(self.sequence, OrderOfPlay::Alternate { .. })
            || self.unit_by_unit().is_some()
            || !self.in_order().is_empty()
    }

    pub fn unit_by_unit(&self) -> Option<&Id> {
        if let OrderOfPlay::Together { unit_by_unit, .. } = &self.sequence { unit_by_unit.as_ref() } else { None }
    }
}

impl CardRule {
    pub fn gives_picks(&self) -> bool {
        !self.picks.is_zero()
    }
}

impl Track {
    /// Its limits, as far as they are the same for every piece.
    pub fn limits(&self) -> Span {
        Span::new(self.min, self.max.as_ref().and_then(Formula::constant).unwrap_or(limits::AMOUNT.into()))
    }
}

impl MarkerRule {
    pub fn spec(&self) -> MarkerSpec {
        let ends = match &self.ends {
            Lifted::Never => Ends::Never,
            Lifted::EndOfTurn => Ends::EndOfTurn,
            Lifted::Turns(turns) => Ends::after_turns(*turns),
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
