//! A battle as the campaign keeps it, from the challenge to the last retreat.

use serde::{Deserialize, Serialize};

use crate::battle::Base;
use crate::engine::{Id, is_default, words};
use crate::systems::peninsular::data::{Alliance, Event, General};
use crate::systems::peninsular::pieces::total;

words! {
    /// What a battle waits for.
    pub enum Stage {
        Challenged = "challenged",
        RiverHeld = "river-held",
        Concentrating = "concentrating",
        Deploying = "deploying",
        Waiting = "waiting",
        Decided = "decided",
        Over = "over",
    }
}

words! {
    pub enum Verdict { Allies = "allies", France = "france", Draw = "draw" }
}

impl Verdict {
    pub fn winner(self) -> Option<Alliance> {
        match self {
            Self::Allies => Some(Alliance::Allies),
            Self::France => Some(Alliance::France),
            Self::Draw => None,
        }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum River {
    #[default]
    Absent,
    Unclaimed,
    /// The defender holds it, with this many bridges.
    Held(u32),
}

#[serde_with::apply(_ => #[serde(default, skip_serializing_if = "is_default")])]
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Battle {
    pub base: Base,
    pub stage: Stage,
    pub turn: u32,
    pub attacker: Host,
    pub defender: Host,
    pub is_assault: bool,
    pub river: River,
    /// Who picks the table side and who deploys first, in sentences.
    pub deployment: Vec<String>,
    pub verdict: Option<Verdict>,
    /// Why it is over without a fight.
    pub unfought: Option<Unfought>,
    /// Each force and its area, as the result came in.
    pub pins: Vec<(Id, Id)>,
    /// What the result has cost and given, so that a correction can take it back.
    pub tolls: Vec<Toll>,
    pub points: Vec<(Id, i32)>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Unfought {
    Withdrawn,
    CalledOff,
}

/// One side of a battle.
#[serde_with::apply(_ => #[serde(default, skip_serializing_if = "is_default")])]
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Host {
    pub alliance: Alliance,
    /// The attacking or the defending area.
    pub area: Id,
    /// The main force comes first.
    pub forces: Vec<Contingent>,
    pub cards: Vec<Event>,
    pub commander: General,
    /// The player whose general commands.
    pub player: Id,
    pub quality: String,
    pub formations: Vec<DeployedFormation>,
    /// The player who has played Ambush, and the unit that deploys last for it.
    pub ambusher: Id,
    pub ambush: Option<Id>,
}

#[serde_with::apply(_ => #[serde(default, skip_serializing_if = "is_default")])]
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Contingent {
    pub force: Id,
    pub role: Role,
    pub is_pinned: bool,
    pub arrival: Arrival,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Role {
    #[default]
    Leading,
    /// It concentrates in its own side's area.
    Support,
    /// It concentrates in the other side's area.
    Flank,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub enum Arrival {
    #[default]
    AtStart,
    /// On this appearance of the side's Stratagem card.
    OnCard(u32),
    Never,
}

/// A division, or a side's cavalry, as it goes on the table.
#[serde_with::apply(_ => #[serde(default, skip_serializing_if = "is_default")])]
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct DeployedFormation {
    pub id: Id,
    pub name: String,
    pub force: Id,
    pub division: Option<Id>,
    pub arrival: Arrival,
    /// Its guns come last. There are none at all if it stays out.
    pub units: Vec<Unit>,
    /// The arm and name diced for each place in `units`, kept so that forming it afresh dices nothing again.
    pub diced: Vec<(Arm, String)>,
}

#[serde_with::apply(_ => #[serde(default, skip_serializing_if = "is_default")])]
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Unit {
    pub id: Id,
    pub arm: Arm,
    pub ui: u32,
    /// Its quality and type.
    pub name: String,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Arm {
    #[default]
    Infantry,
    Cavalry,
    LightCavalry,
    Artillery,
}

/// What a result has cost one division.
#[serde_with::apply(_ => #[serde(default, skip_serializing_if = "is_default")])]
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Toll {
    pub division: Id,
    /// The player on whose books the loss stands.
    pub player: Id,
    pub lost: u32,
    pub in_hospital: u32,
    pub until: u32,
}

/// A move that a battle has given a force.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct OwedMove {
    pub battle: Id,
    pub duty: Duty,
    pub dice: u32,
    /// How far it goes, once the dice are rolled.
    pub areas: Option<u32>,
    /// The areas through which it could break out, when it has no free way.
    pub gaps: Vec<Id>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Duty {
    Retreat,
    /// It may retreat after a draw.
    FallBack,
    Pursue,
    /// It may move to this area, which it named, after a withdrawal.
    Follow(Id),
}

impl OwedMove {
    pub fn new(battle: &Id, duty: Duty, dice: u32) -> Self {
        Self { battle: battle.clone(), duty, dice, areas: None, gaps: Vec::new() }
    }
}

impl Battle {
    /// The defending area.
    pub fn area(&self) -> &Id {
        &self.defender.area
    }

    pub fn hosts(&self) -> [&Host; 2] {
        [&self.attacker, &self.defender]
    }

    pub fn host(&self, alliance: Alliance) -> &Host {
        if self.attacker.alliance == alliance { &self.attacker } else { &self.defender }
    }

    pub fn host_mut(&mut self, alliance: Alliance) -> &mut Host {
        if self.attacker.alliance == alliance { &mut self.attacker } else { &mut self.defender }
    }

    pub fn involves(&self, force: &Id) -> bool {
        self.hosts().iter().any(|host| host.force_ids().any(|id| id == force))
    }

    /// The area in which a contingent of this side concentrates.
    pub fn named_area(&self, alliance: Alliance, role: Role) -> &Id {
        &self.host(if role == Role::Flank { alliance.enemy() } else { alliance }).area
    }
}

impl DeployedFormation {
    /// Its infantry or its cavalry.
    pub fn troops(&self) -> impl Iterator<Item = &Unit> {
        self.units.iter().filter(|unit| unit.arm != Arm::Artillery)
    }

    pub fn ui(&self) -> u32 {
        total(self.troops().map(|unit| unit.ui))
    }

    pub fn is_cavalry(&self) -> bool {
        self.division.is_none()
    }
}

impl Host {
    /// The formations that go on the table.
    pub fn fielded(&self) -> impl Iterator<Item = &DeployedFormation> {
        self.formations.iter().filter(|formation| !formation.units.is_empty())
    }

    pub fn force_ids(&self) -> impl Iterator<Item = &Id> {
        self.forces.iter().map(|contingent| &contingent.force)
    }

    pub fn units(&self) -> impl Iterator<Item = &Unit> {
        self.formations.iter().flat_map(|formation| &formation.units)
    }

    pub fn ui_of(&self, arms: &[Arm]) -> u32 {
        total(self.units().filter(|unit| arms.contains(&unit.arm)).map(|unit| unit.ui))
    }
}
