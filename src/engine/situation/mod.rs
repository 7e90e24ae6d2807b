//! A battle as one side knows it, in words that belong to no system. It is all that the opponent is given.

mod troop;

pub use troop::{Condition, Orders, Timing, Troop, TroopKind};

use super::{Area, Id, Line, Place, Shelter, Survey};

/// What a system tells the opponent, and how it writes down what the opponent chooses.
pub trait Situation {
    fn outlook(&self) -> &Outlook<'_>;

    /// What an attack would come to, by the rules' own odds. `None` if they do not allow it.
    fn odds(&self, attack: Attack) -> Option<Exchange>;

    /// What must be done before anything is chosen, such as the tests that are due.
    fn duties(&self) -> Vec<Proposal>;

    /// What is worth doing once the troops have moved and fired.
    fn chores(&self) -> Vec<Proposal>;

    /// The lines that carry out an action. `None` if the rules have none for it just now.
    fn write(&self, action: &Action) -> Option<Proposal>;
}

/// Who is asking for a [`Situation`].
pub struct Seating {
    pub side: Id,
    /// The lines that it has played in this phase, or on this card.
    pub played: Vec<Line>,
    /// A number drawn for this side in this game. The seed cannot be worked out from it.
    pub lot: u64,
}

impl Seating {
    pub fn has_played(&self, verb: &str) -> bool {
        self.played.iter().any(|line| line.verb == verb)
    }

    /// Whether it has played this verb with this piece as one of its words.
    pub fn has_named(&self, verb: &str, piece: &Id) -> bool {
        let words = self.played.iter().filter(|line| line.verb == verb).flat_map(|line| &line.words);
        words.flat_map(|word| word.split(',')).any(|word| piece.is(word))
    }
}

pub struct Outlook<'a> {
    pub side: Id,
    pub lot: u64,
    pub go: Go,
    pub turn: u32,
    /// The turns that the victory rule leaves, this one included.
    pub turns_left: Option<u32>,
    pub wins_a_tie: bool,
    pub objectives: Vec<Stake<'a>>,
    pub survey: Survey<'a>,
    /// Those of both sides.
    pub troops: Vec<Troop>,
    /// In set-up, the groups that have still to be placed.
    pub undeployed: Vec<Undeployed>,
    /// `None` where the rules give commanders no character.
    pub temper: Option<Temper>,
    /// Each move is paid for out of a small store, so the best must come first.
    pub is_rationed: bool,
    /// Somebody may try to change an order just now.
    pub may_change_orders: bool,
    /// Several attackers fight one close combat, and not one each.
    pub fights_together: bool,
    /// Several may fire at one target in one step.
    pub fires_together: bool,
}

/// Whose go it is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Go {
    Ours,
    /// It ends when every side has said so.
    Shared,
    Theirs,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Temper {
    Cautious,
    Steady,
    Bold,
}

/// An objective, on the ground.
pub struct Stake<'a> {
    pub place: &'a Place,
    pub points: u32,
    pub holder: Option<Id>,
}

pub struct Undeployed {
    pub group: Id,
    pub handle: Id,
    /// Where the scenario puts it.
    pub post: Option<Area>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Manner {
    Fire,
    FireOnTheMove,
    Melee,
    /// A close combat in which the defender shoots, where the rules give him that choice.
    MeleeUnderFire,
}

/// An attack that might be made.
#[derive(Clone, Copy)]
pub struct Attack<'t> {
    pub by: &'t Troop,
    pub on: &'t Troop,
    pub manner: Manner,
    pub inches: f32,
    /// The target's cover, if it is not where it now stands.
    pub shelter: Option<Shelter>,
    /// The strength of others who fight beside the attacker.
    pub joined_by: u32,
}

impl<'t> Attack<'t> {
    pub fn new(by: &'t Troop, on: &'t Troop, manner: Manner) -> Self {
        Self { by, on, manner, inches: 0.0, shelter: None, joined_by: 0 }
    }
}

/// What an attack costs each party, on average.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Exchange {
    pub inflicted: Toll,
    pub suffered: Toll,
}

/// The strength lost, and the chance of ending in each [`Condition`].
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Toll {
    pub lost: f32,
    pub hindered: f32,
    pub shaken: f32,
    pub beaten: f32,
}

/// What the opponent can choose to do.
pub enum Action<'t> {
    /// `to` is a place, an enemy or a point, as `to=` takes it.
    Move {
        who: Vec<&'t Troop>,
        to: Id,
        /// For each, whether it means to fire afterwards.
        will_fire: Vec<bool>,
    },
    Fire {
        who: Vec<&'t Troop>,
        target: &'t Troop,
        /// One for each firer.
        ranges: Vec<f32>,
        will_move: bool,
    },
    /// Moves into contact.
    Charge {
        who: Vec<&'t Troop>,
        target: &'t Troop,
    },
    /// Fights an enemy who is in contact.
    Fight {
        who: Vec<&'t Troop>,
        target: &'t Troop,
    },
    Reveal(&'t Troop),
    /// Asks for orders that will let these groups attack. The most pressing is first.
    Order(Vec<&'t Id>),
}

/// A step that a side could play.
#[derive(Clone, Debug, Default)]
pub struct Proposal {
    pub lines: Vec<Line>,
    /// What is done and why, in a sentence. For an [`Action`], the opponent has its own unless this gives one.
    pub reason: String,
    /// For a line that asks for choices once its dice are seen: the sets of answers to try, best first.
    pub wishes: Vec<Vec<String>>,
    /// The enemy may not know of it.
    pub is_secret: bool,
}

impl Proposal {
    pub fn new(lines: impl IntoIterator<Item = Line>) -> Self {
        Self { lines: lines.into_iter().collect(), ..Self::default() }
    }

    pub fn because(self, reason: impl ToString) -> Self {
        Self { reason: reason.to_string(), ..self }
    }
}
