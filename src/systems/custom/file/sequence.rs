//! A rules file's order of play, and its cards.

use serde::{Deserialize, Serialize};

use super::RulesFile;
use crate::battle::file_rules::{Formula, OwnerKind, Steps, fixed, fixed_or_none};
use crate::engine::Id;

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

impl CardRule {
    pub fn gives_picks(&self) -> bool {
        !self.picks.is_zero()
    }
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

impl RulesFile {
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
