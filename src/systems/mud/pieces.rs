//! Groups, Formations, Big Men, dummies, gas and smoke, and bonus cards (3).

use std::ops::DerefMut;
use std::rc::Rc;

use serde::{Deserialize, Serialize};

use super::tables::{Bonus, Tables};
use super::{Mud, card_ids};
use crate::battle::file_rules::Carried;
use crate::battle::{Base, belonging, field_name, kind, name_and_note, pieces, strength_fields};
use crate::engine::{
    Cx, Field, GamePiece, GivenFields, Id, Kind, NotPlayed, PieceKind, Refusal, field, is_default, text, words,
};

pieces! {
    pub enum Piece {
        Side = "side",
        Formation = "command",
        Group = "unit",
        BigMan = "leader",
        Blank = "blank",
        Feature = "feature",
        BonusCard = "card",
    }
}

const BLIND: &str = "blind";
const LEVEL: &str = "level";

/// What a Big Man may be with.
const TROOPS: &[&str] = &["unit", "command"];

words! {
    pub enum FeatureType { Smoke = "smoke", Gas = "gas", Other = "other" }
}

#[serde_with::apply(_ => #[serde(default, skip_serializing_if = "is_default")])]
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Side {
    pub base: Base,
}

/// It has action dice of its own only while it is on a blind.
#[serde_with::apply(_ => #[serde(default, skip_serializing_if = "is_default")])]
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Formation {
    pub base: Base,
    pub actions: u32,
}

#[serde_with::apply(_ => #[serde(default, skip_serializing_if = "is_default")])]
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Group {
    pub base: Base,
    pub troop_type: Option<Id>,
    pub weapons: Vec<Carried>,
    pub tags: Vec<Id>,
    pub actions: u32,
}

#[serde_with::apply(_ => #[serde(default, skip_serializing_if = "is_default")])]
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct BigMan {
    pub base: Base,
    pub level: u32,
    pub initiative: u32,
    /// He is hidden for as long as this Group or Formation is.
    pub with: Option<Id>,
}

#[serde_with::apply(_ => #[serde(default, skip_serializing_if = "is_default")])]
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Blank {
    pub base: Base,
    pub actions: u32,
}

#[serde_with::apply(_ => #[serde(default, skip_serializing_if = "is_default")])]
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Feature {
    pub base: Base,
    pub feature_type: FeatureType,
}

#[serde_with::apply(_ => #[serde(default, skip_serializing_if = "is_default")])]
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct BonusCard {
    pub base: Base,
    pub bonus: Bonus,
}

impl Piece {
    /// The action dice that it has left.
    pub fn actions(&self) -> u32 {
        match self {
            Self::Group(group) => group.actions,
            Self::Formation(formation) => formation.actions,
            Self::Blank(blank) => blank.actions,
            _ => 0,
        }
    }

    pub fn set_actions(&mut self, actions: u32) {
        match self {
            Self::Group(group) => Rc::make_mut(group).actions = actions,
            Self::Formation(formation) => Rc::make_mut(formation).actions = actions,
            Self::Blank(blank) => Rc::make_mut(blank).actions = actions,
            _ => {}
        }
    }
}

pub fn kinds() -> Vec<PieceKind<Piece>> {
    let actions = "The action dice that it has left";
    let [strength, full] = strength_fields("Its men");
    let group = [
        optional(belonging(None)),
        field!(Group.parent, field_name::IN, "Its Formation").of(Kind::Piece(kind::COMMAND)),
        strength.required(),
        full,
        field!(Group.troop_type, "type", "A word for what it is, such as rifles or bombers").defining(),
        blind(),
        field!(Group.actions, "actions", actions).advanced(),
        field!(Group.weapons, "weapons", "Its weapons, for your own tables; rifle*9 says how many").advanced(),
        field!(Group.tags, "tags", "Its tags, for your own tables").advanced(),
    ];
    let formation = [belonging(None), blind(), field!(Formation.actions, "actions", actions).advanced()];
    let big_man = [
        belonging(None),
        field!(BigMan.level, LEVEL, "His status in the book, from 1"),
        field!(BigMan.with, "with", "The Group or Formation whose blind hides him").of(Kind::Piece(TROOPS)),
        field!(BigMan.initiative, "initiative", "The initiatives that he has left").advanced(),
    ];
    let is_blind = Field::read_only(BLIND, "It is on a blind", |blank: &Blank| blank.alias().is_some());
    let blank = [belonging(None), is_blind, field!(Blank.actions, "actions", actions).advanced()];
    let feature = [field!(Feature.feature_type, "type", "What it is").defining()];
    let card = [optional(belonging(None)), field!(BonusCard.bonus, "type", "Which card it is").defining()];
    vec![
        PieceKind::new::<Side>("One of the two armies", name_and_note()).never_added(),
        PieceKind::new("A Group of up to a section", group.into_iter().chain(name_and_note())),
        PieceKind::new("A Formation of Groups", formation.into_iter().chain(name_and_note())),
        PieceKind::new("A Big Man", big_man.into_iter().chain(name_and_note())),
        PieceKind::new("A dummy blind", blank.into_iter().chain(name_and_note())),
        PieceKind::new("Gas, smoke or anything else on the table", feature.into_iter().chain(name_and_note())),
        PieceKind::new("A bonus card, with your own note of what it does", card.into_iter().chain(name_and_note())),
    ]
}

fn optional<T>(mut field: Field<T>) -> Field<T> {
    field.param.required = false;
    field
}

/// [`edited`] does the hiding, which needs the whole game.
fn blind<T: DerefMut<Target = Base> + 'static>() -> Field<T> {
    Field::new(BLIND, "It is on a blind", |piece: &T| piece.alias().is_some(), |_, _| {})
}

pub fn edited(cx: &mut Cx<Mud>, id: &Id, given: &GivenFields, is_new: bool) -> Result<(), NotPlayed> {
    if is_new {
        card_ids::require_free(cx, id)?;
    }
    match cx.piece_mut(id)?.clone() {
        Piece::Group(group) if group.side.is_none() => {
            return Err(Refusal::new("a unit needs side=SIDE, or in=FORMATION")
                .wanting(&[field_name::SIDE, field_name::IN])
                .into());
        }
        Piece::Group(group) if given.has("weapons") || given.has("tags") => check_profile(cx.tables(), &group)?,
        Piece::BigMan(_) => check_big_man(cx, id, is_new && !given.has(LEVEL))?,
        Piece::Blank(_) if is_new => cx.hide(id)?,
        _ => {}
    }
    let on_blind = given.get(BLIND).map(|value| *value == true.into());
    Ok(cx.set_blind(id, on_blind, "Formation")?)
}

fn check_profile(tables: &Tables, group: &Group) -> Result<(), Refusal> {
    Carried::check(&group.weapons, &tables.weapons)?;
    match group.tags.iter().find(|tag| !tables.tags.contains(tag)) {
        Some(tag) => Err(Refusal::new(text::unknown("tag", tag.as_str(), tables.tags.iter().map(Id::as_str)))),
        None => Ok(()),
    }
}

fn check_big_man(cx: &mut Cx<Mud>, id: &Id, needs_level: bool) -> Result<(), Refusal> {
    if needs_level {
        cx.edit::<BigMan>(id)?.level = 1;
    }
    let (big_man, stand_ins) = (cx.get::<BigMan>(id)?, &cx.tables().stand_ins);
    if stand_ins.initiatives_at(big_man.level).is_none() {
        return Err(Refusal::new(format!("a Big Man's level is 1 to {}", stand_ins.initiatives.len())));
    }
    match big_man.with.as_ref().and_then(|with| cx.piece(with)) {
        Some(troops) if troops.side != big_man.side => {
            Err(Refusal::new(format!("{id} cannot be with an enemy {}", troops.kind())))
        }
        _ => Ok(()),
    }
}
