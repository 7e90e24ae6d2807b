//! Pieces: sides, commands, units, and the markers that units carry.

use std::collections::BTreeSet;
use std::rc::Rc;

use serde::{Deserialize, Serialize};

use super::{ORDERS, Tin};
use crate::battle::{Base, Ends, MarkerSpec, belonging, field_name, kind, name_and_note, pieces, strength_fields};
use crate::engine::{
    Cx, Field, GivenFields, Id, Kind, NotPlayed, PieceKind, Refusal, Word, World, field, is_default, words,
};

const MOUNTED: &str = "mounted";

/// A side's move ends as the next begins, with its orders.
const THIS_MOVE: Ends = Ends::Phase(Word::Borrowed(ORDERS));

pub static DISORDERED: MarkerSpec =
    MarkerSpec::new("disordered", Some('D'), Ends::Never, "until rallied it may only fall back").umpire_only();
pub static ENGAGED: MarkerSpec =
    MarkerSpec::new("engaged", Some('E'), Ends::Never, "it is locked in melee").umpire_only();
pub static ENTRENCHED: MarkerSpec =
    MarkerSpec::new("entrenched", Some('T'), Ends::Never, "it is dug in until it moves").umpire_only();
pub static LIMBERED: MarkerSpec = MarkerSpec::new("limbered", Some('L'), Ends::Never, "it unlimbers by shooting");
pub static MOVED: MarkerSpec = MarkerSpec::new("moved", None, THIS_MOVE, "it has made a full move");
pub static HALF_MOVED: MarkerSpec = MarkerSpec::new("half-moved", None, THIS_MOVE, "it has moved, and may still shoot");
pub static FIRED: MarkerSpec = MarkerSpec::new("fired", None, THIS_MOVE, "it has shot in this move");
pub static CHARGED: MarkerSpec = MarkerSpec::new("charged", None, THIS_MOVE, "it has charged in this move");
pub static DUG: MarkerSpec = MarkerSpec::new("dug", None, THIS_MOVE, "it has dug in this move");

pub static MARKERS: [&MarkerSpec; 9] =
    [&DISORDERED, &ENGAGED, &ENTRENCHED, &LIMBERED, &MOVED, &HALF_MOVED, &FIRED, &CHARGED, &DUG];

words! { pub enum Arm { Infantry = "infantry", Cavalry = "cavalry", Mg = "mg", Gun = "gun" } }
words! { pub enum Calibre { Medium = "medium", Light = "light", Heavy = "heavy" } }
words! { pub enum Cover { Open = "open", Covered = "cover", Fortified = "fortified" } }
words! { pub enum Formation { Extended = "extended", Column = "column" } }
words! { pub enum Trait { Howitzer = "howitzer", Shield = "shield", Sappers = "sappers", NoTools = "no-tools" } }

pieces! { pub enum Piece { Side = "side", Command = "command", Unit = "unit" } }

#[serde_with::apply(_ => #[serde(default, skip_serializing_if = "is_default")])]
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Side {
    pub base: Base,
    pub orders: u32,
}

#[serde_with::apply(_ => #[serde(default, skip_serializing_if = "is_default")])]
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Command {
    pub base: Base,
    pub lacks_hq: bool,
}

#[serde_with::apply(_ => #[serde(default, skip_serializing_if = "is_default")])]
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Unit {
    pub base: Base,
    pub arm: Arm,
    pub calibre: Calibre,
    pub traits: BTreeSet<Trait>,
    pub cover: Cover,
    pub formation: Formation,
    pub dismounted: bool,
    pub digging: u32,
    /// The target that a gun has found the range of.
    pub acquired: Option<Id>,
    /// The latest turn in which it mounted or dismounted.
    pub saddled_in: Option<u32>,
}

impl Unit {
    pub fn is(&self, quality: Trait) -> bool {
        self.traits.contains(&quality)
    }

    pub fn is_mounted(&self) -> bool {
        self.arm == Arm::Cavalry && !self.dismounted
    }

    /// Cavalry on foot counts as infantry.
    pub fn acts_as(&self) -> Arm {
        if self.arm == Arm::Cavalry && self.dismounted { Arm::Infantry } else { self.arm }
    }

    pub fn has_moved(&self) -> bool {
        self.has(&MOVED) || self.has(&HALF_MOVED)
    }

    /// A die for so many figures, rounded down, but one for a last figure.
    pub fn dice_at(&self, figures_per_die: u32) -> u32 {
        (self.strength / figures_per_die.max(1)).max(self.strength.min(1))
    }
}

impl World<'_, Tin> {
    pub(super) fn units(&self) -> impl Iterator<Item = &Rc<Unit>> {
        self.all::<Unit>().filter(|unit| unit.is_active())
    }

    /// The units of the side whose move it is or, between moves, of both.
    pub(super) fn movers(&self) -> impl Iterator<Item = &Rc<Unit>> {
        self.units().filter(|unit| self.turn_state().side.as_ref().is_none_or(|side| unit.is_of(side)))
    }

    pub(super) fn first_unit(&self, named: &[Id]) -> Option<Rc<Unit>> {
        self.find(named.first()?)
    }

    pub(super) fn enemies_of<'w>(&'w self, unit: &'w Unit) -> impl Iterator<Item = &'w Rc<Unit>> {
        self.units().filter(|other| other.side != unit.side)
    }
}

pub fn kinds() -> Vec<PieceKind<Piece>> {
    let orders = field!(Side.orders, "orders", "The orders that it has in store");
    let hq = Field::new(
        "hq",
        "With its HQ, one order serves all its units",
        |command: &Command| !command.lacks_hq,
        |command, hq| command.lacks_hq = !hq,
    );
    vec![
        PieceKind::new::<Side>("An army", [orders].into_iter().chain(name_and_note())).never_added(),
        PieceKind::new::<Command>("A battalion or its like", [belonging(None), hq].into_iter().chain(name_and_note())),
        PieceKind::new::<Unit>("A company, squadron, MG or gun", unit_fields()),
    ]
}

fn unit_fields() -> impl Iterator<Item = Field<Unit>> {
    let own = [
        field!(Unit.calibre, "gun", "A gun's weight").only_if(|unit| unit.arm == Arm::Gun),
        field!(Unit.traits, "traits", "What sets it apart"),
        field!(Unit.cover, "cover", "The cover that it is in"),
        field!(Unit.formation, "formation", "How it is drawn up"),
        Field::new(MOUNTED, "Whether cavalry is on horseback", Unit::is_mounted, |unit, up| unit.dismounted = !up)
            .only_if(|unit| unit.arm == Arm::Cavalry)
            .advanced(),
        field!(Unit.digging, "digging", "Its points towards an entrenchment").advanced(),
        field!(Unit.acquired, "acquired", "The target that a gun has acquired")
            .of(Kind::Piece(kind::UNIT))
            .only_if(|unit| unit.arm == Arm::Gun)
            .advanced(),
    ];
    let first = [belonging(Some(kind::COMMAND)), field!(Unit.arm, "type", "Its arm").defining().required()];
    first.into_iter().chain(strength_fields("Its figures")).chain(own).chain(name_and_note())
}

/// Gives a new unit its arm's usual figures, and refuses fields that its arm cannot have.
pub fn complete(cx: &mut Cx<Tin>, id: &Id, given: &GivenFields, is_new: bool) -> Result<(), NotPlayed> {
    let Some(unit) = cx.find::<Unit>(id) else { return Ok(()) };
    if unit.arm != Arm::Gun && (unit.is(Trait::Howitzer) || unit.is(Trait::Shield)) {
        return Err(Refusal::under("Pieces", "only a gun can be a howitzer or have a shield").into());
    }
    if unit.arm != Arm::Cavalry && given.get(MOUNTED) == Some(&true.into()) {
        return Err(Refusal::under("Pieces", "only cavalry can be mounted").into());
    }
    if is_new && !given.has(field_name::STRENGTH) {
        let figures = *cx.tables().troops.figures.of(unit.arm);
        cx.edit::<Unit>(id)?.set_strength(figures);
    }
    Ok(())
}
