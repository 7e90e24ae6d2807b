//! Pieces: sides and their points, companies, officers, and the towns that companies stand in.

use std::rc::Rc;

use serde::{Deserialize, Serialize};

use super::sequence::Phase;
use super::{RuleSet, STAND_INS, Simon};
use crate::battle::{Base, Ends, MarkerSpec, belonging, field_name, name_and_note, pieces, strength_fields};
use crate::engine::{Cx, Field, GivenFields, Id, NotPlayed, PieceKind, Refusal, Word, World, field, is_default, words};

const SECTION: &str = "Battle";
const TOWN: &str = "town";

/// A half of a bound ends as the next begins, with its moves.
const THIS_HALF: Ends = Ends::Phase(Word::Borrowed(Phase::Move.word()));

pub static CASUALTY: MarkerSpec =
    MarkerSpec::new("casualty", Some('C'), Ends::Never, "each adds 1 to its additional damage")
        .adding_up()
        .umpire_only();
pub static MOVED: MarkerSpec = MarkerSpec::new("moved", None, THIS_HALF, "it has moved in this half");
pub static FIRED: MarkerSpec = MarkerSpec::new("fired", None, THIS_HALF, "it has fired in this half");

pub static MARKERS: [&MarkerSpec; 3] = [&CASUALTY, &MOVED, &FIRED];

words! { pub enum Arm { Infantry = "infantry", Tank = "tank", AntiTank = "anti-tank" } }
words! { pub enum Weight { Medium = "medium", Light = "light", Heavy = "heavy" } }
words! { pub enum Cover { Open = "open", Covered = "cover" } }

pieces! { pub enum Piece { Side = "side", Unit = "unit", Leader = "leader" } }

#[serde_with::apply(_ => #[serde(default, skip_serializing_if = "is_default")])]
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Side {
    pub base: Base,
    pub morale: u32,
    pub reaction: u32,
    pub coordination: u32,
    pub field_orders: u32,
    pub opportunity: u32,
    /// The latest bound in which it tested to stay.
    pub stood_in: Option<u32>,
}

#[serde_with::apply(_ => #[serde(default, skip_serializing_if = "is_default")])]
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Unit {
    pub base: Base,
    pub arm: Arm,
    pub weight: Weight,
    pub heavy_weapons: bool,
    pub reserve: bool,
    pub cover: Cover,
    pub town: Option<String>,
    /// R2's points towards the next level lost.
    pub damage: u32,
    /// It has made its one assault of this phase.
    pub has_assaulted: bool,
}

#[serde_with::apply(_ => #[serde(default, skip_serializing_if = "is_default")])]
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Leader {
    pub base: Base,
}

impl Unit {
    pub fn is_in_cover(&self) -> bool {
        self.cover == Cover::Covered || self.town.is_some()
    }

    pub fn is_heavy_tank(&self) -> bool {
        self.arm == Arm::Tank && self.weight == Weight::Heavy
    }
}

impl World<'_, Simon> {
    /// The companies on the table.
    pub(super) fn units(&self) -> impl Iterator<Item = &Rc<Unit>> {
        self.all::<Unit>().filter(|unit| unit.is_active() && !unit.reserve)
    }

    /// Those of the side that this phase belongs to or, if it belongs to neither, of both.
    pub(super) fn actors(&self) -> impl Iterator<Item = &Rc<Unit>> {
        let side = self.acting_side();
        self.units().filter(move |unit| side.is_none_or(|side| unit.is_of(side)))
    }

    pub(super) fn side_of(&self, unit: &Base) -> Result<Rc<Side>, Refusal> {
        self.get(unit.side.as_ref().unwrap_or(&unit.id))
    }
}

impl Cx<'_, Simon> {
    /// The company that a line names, which must be on the table.
    pub(super) fn on_table(&mut self, id: &Id) -> Result<Rc<Unit>, NotPlayed> {
        let unit = self.get::<Unit>(id)?;
        self.require_active(&unit)?;
        if unit.reserve {
            self.forbid(SECTION, format_args!("{unit} is still in reserve"))?;
        }
        Ok(unit)
    }
}

pub fn kinds() -> Vec<PieceKind<Piece>> {
    let side = [
        field!(Side.morale, "morale", "The most that a d100 may show in its morale tests"),
        field!(Side.reaction, "reaction", "Its reaction points (R1)"),
        field!(Side.coordination, "coordination", "Its points for coordinated fire (R1)"),
        field!(Side.field_orders, "field-orders", "The field orders that it has left (R1)").advanced(),
        field!(Side.opportunity, "opportunity", "Its total of opportunity dice in this phase (R2)").advanced(),
    ];
    vec![
        PieceKind::new::<Side>("An army", side.into_iter().chain(name_and_note())).never_added(),
        PieceKind::new::<Unit>("A company", unit_fields()),
        PieceKind::new::<Leader>("An officer", [belonging(None)].into_iter().chain(name_and_note())),
    ]
}

fn unit_fields() -> impl Iterator<Item = Field<Unit>> {
    let own = [
        belonging(None),
        field!(Unit.arm, "type", "Its arm").defining().required(),
        field!(Unit.weight, "weight", "A tank's weight"),
        field!(Unit.heavy_weapons, "heavy-weapons", "Whether it carries heavy weapons"),
        field!(Unit.reserve, "reserve", "Whether it waits off the table"),
        field!(Unit.cover, "cover", "Whether it is in cover"),
        field!(Unit.town, TOWN, "The town that it is in"),
        field!(Unit.damage, "damage", "Its damage points (R2)").advanced(),
    ];
    own.into_iter().chain(strength_fields("Its hits left (R1), or its efficiency levels (R2)")).chain(name_and_note())
}

/// Gives a new side its points and a new company its strength, and checks the room in a town.
pub fn complete(cx: &mut Cx<Simon>, id: &Id, given: &GivenFields, is_new: bool) -> Result<(), NotPlayed> {
    let ours = &cx.tables().stand_ins;
    if is_new && cx.find::<Side>(id).is_some() {
        let side = cx.edit::<Side>(id)?;
        (side.morale, side.reaction, side.coordination) =
            (ours.morale, ours.reaction_at_first, ours.coordination_at_first);
    }
    let Some(unit) = cx.find::<Unit>(id) else { return Ok(()) };
    if is_new && !given.has(field_name::STRENGTH) {
        let strength = usual_strength(cx, &unit);
        cx.edit::<Unit>(id)?.set_strength(strength);
    }
    if given.has(TOWN) { check_room(cx, &unit) } else { Ok(()) }
}

fn usual_strength(cx: &mut Cx<Simon>, unit: &Unit) -> u32 {
    let (article, ours) = (&cx.tables().article, &cx.tables().stand_ins);
    let levels = match unit.arm {
        _ if cx.plays(RuleSet::R1) => return article.r1.strength.of(unit.arm),
        Arm::Infantry => return article.r2.infantry_levels,
        Arm::Tank if unit.is_heavy_tank() => return article.r2.heavy_tank_levels,
        Arm::Tank => ours.r2_tank_levels,
        Arm::AntiTank => ours.r2_anti_tank_levels,
    };
    cx.stand_in(format_args!("{unit} has {levels} efficiency levels"), STAND_INS);
    levels
}

/// Refuses a company that would be one too many in its town.
pub fn check_room(cx: &mut Cx<Simon>, unit: &Unit) -> Result<(), NotPlayed> {
    let Some(town) = &unit.town else { return Ok(()) };
    let (name, room) = (Id::new(town), cx.tables().article.town_holds);
    let is_there = |other: &&Rc<Unit>| other.id != unit.id && other.town.as_ref().is_some_and(|town| name.is(town));
    if cx.all::<Unit>().filter(|other| other.is_active()).filter(is_there).count() >= room as usize {
        cx.forbid(SECTION, format_args!("{town} has room for only {room} units"))?;
    }
    Ok(())
}
