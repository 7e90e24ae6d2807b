//! Pieces: the two sides, and a record of each battle. Who holds what follows from the battles.

use std::iter::repeat_n;
use std::rc::Rc;

use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::map::Sector;
use super::{GOVERNMENT, Island};
use crate::battle::{Base, belonging, name_and_note, pieces};
use crate::engine::{Field, Id, Kind, PieceKind, Refusal, World, field, is_default, text};
use crate::systems::simon::{Arm, ByArm, RuleSet, Weight};

pub const BATTLE: &[&str] = &["battle"];
pub const COMPANY: &[&str] = &["company"];

pieces! { pub enum Piece { Side = "side", Battle = "battle", Company = "company" } }

#[serde_with::apply(_ => #[serde(default, skip_serializing_if = "is_default")])]
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Side {
    pub base: Base,
    /// The companies that the rebels have built up for their next battle.
    pub banked: Vec<Arm>,
}

#[serde_with::apply(_ => #[serde(default, skip_serializing_if = "is_default")])]
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Battle {
    pub base: Base,
    pub turn: u32,
    pub sector: u32,
    pub rules: RuleSet,
    /// The banked companies that it used up.
    pub extras: Vec<Arm>,
    /// The sector from which the government comes.
    pub road: Option<u32>,
    pub result: Option<Verdict>,
    /// The companies of its own army that the government has chosen.
    pub sent: Vec<Id>,
    pub sure_reactions: bool,
}

/// One of the government's army. What has become of it follows from the battles.
#[serde_with::apply(_ => #[serde(default, skip_serializing_if = "is_default")])]
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Company {
    pub base: Base,
    pub arm: Arm,
    pub weight: Weight,
    pub heavy_weapons: bool,
}

/// How a battle ended. Players may leave the figures out.
#[serde_with::apply(_ => #[serde(default, skip_serializing_if = "is_default")])]
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Verdict {
    /// `None` for a draw.
    pub winner: Option<Id>,
    pub bounds: Option<u32>,
    pub rebels_lost: Option<u32>,
    pub government_lost: Option<u32>,
    /// Which of the companies that were sent those are.
    pub destroyed: Vec<Id>,
}

impl Verdict {
    pub fn winner_or_draw(&self) -> Id {
        self.winner.clone().unwrap_or_else(|| "draw".into())
    }
}

impl<'a> World<'a, Island> {
    /// The battles that have no result yet, oldest first.
    pub(super) fn waiting(&self) -> impl Iterator<Item = &Rc<Battle>> {
        self.all::<Battle>().filter(|battle| battle.result.is_none())
    }

    /// The winner of a sector's latest battle that had one, and otherwise the government.
    pub(super) fn holder(&self, sector: u32) -> Id {
        let fought_here = self.all::<Battle>().filter(|battle| battle.sector == sector);
        let winner = fought_here.filter_map(|battle| battle.result.as_ref()?.winner.as_ref()).last();
        winner.cloned().unwrap_or_else(|| GOVERNMENT.into())
    }

    pub(super) fn sectors_held(&self, side: &Id) -> u32 {
        self.tables().map.sectors.iter().filter(|sector| self.holder(sector.number) == *side).count() as u32
    }

    pub(super) fn sector_of(&self, battle: &Battle) -> Result<&'a Sector, Refusal> {
        let missing = || Refusal::new(format!("the map has no sector {}", battle.sector));
        self.tables().map.sector(battle.sector).ok_or_else(missing)
    }

    pub(super) fn government_force(&self, battle: &Battle) -> Vec<Arm> {
        match self.tables().war {
            Some(_) => self.sent_to(battle).iter().map(|company| company.arm).collect(),
            None => companies(&self.tables().forces.government).collect(),
        }
    }

    pub(super) fn rebel_force(&self, battle: &Battle) -> Vec<Arm> {
        companies(&self.tables().forces.rebels).chain(battle.extras.iter().copied()).sorted().collect()
    }

    /// Each rebel company and the town in whose district it starts. They are dealt out in turn, arm by arm.
    pub(super) fn deployment(&self, battle: &Battle) -> Vec<(Arm, &'a String)> {
        let towns = self.sector_of(battle).map_or(&[][..], |sector| &sector.towns);
        self.rebel_force(battle).into_iter().zip(towns.iter().cycle()).collect()
    }

    /// "Rebels around Taras: 3 infantry, 1 tank and 1 anti-tank.", for each district.
    pub(super) fn districts(&self, battle: &Battle) -> Vec<String> {
        let deployment = self.deployment(battle);
        let towns = deployment.iter().map(|(_, town)| town).unique();
        let force = |town| deployment.iter().filter(move |(_, there)| there == town).map(|(arm, _)| *arm);
        towns.map(|town| format!("Rebels around {town}: {}.", tally(force(town)))).collect()
    }
}

fn companies(force: &ByArm<u32>) -> impl Iterator<Item = Arm> {
    Arm::ALL.iter().flat_map(|&arm| repeat_n(arm, force.of(arm) as usize))
}

/// "5 infantry, 3 tank and 2 anti-tank"
pub fn tally(companies: impl IntoIterator<Item = Arm>) -> String {
    text::listed(companies.into_iter().sorted().dedup_with_count().map(|(count, arm)| format!("{count} {arm}")), "and")
}

pub fn kinds() -> Vec<PieceKind<Piece>> {
    let side = [
        field!(Side.banked, "banked", "The rebels' extra companies for their next battle"),
        Field::read_only("build-up", "How many those are", |side: &Side| side.banked.len() as u32),
    ];
    let figure = |name, help, read: fn(&Verdict) -> Option<u32>| {
        Field::read_only(name, help, move |battle: &Battle| battle.result.as_ref().and_then(read))
    };
    let battle = [
        field!(Battle.rules, "rules", "The rule set by which it is fought"),
        field!(Battle.note, "note", "Anything worth remembering").of(Kind::Text),
        Field::read_only("sector", "Where it is", |battle: &Battle| battle.sector),
        Field::read_only("road", "The sector from which the government comes", |battle: &Battle| battle.road),
        Field::read_only("extras", "The banked companies that it used", |battle: &Battle| battle.extras.clone()),
        Field::read_only("sent", "The companies that the government has sent", |battle: &Battle| battle.sent.clone()),
        Field::read_only("winner", "Who won", |battle: &Battle| battle.result.as_ref().map(Verdict::winner_or_draw)),
        figure("bounds", "How long it lasted", |result| result.bounds),
        figure("bol-lost", "The companies that the rebels lost", |result| result.rebels_lost),
        figure("lg-lost", "The companies that the government lost", |result| result.government_lost),
    ];
    let company = [
        belonging(None),
        field!(Company.arm, "type", "Its arm").required(),
        field!(Company.weight, "weight", "A tank's weight"),
        field!(Company.heavy_weapons, "heavy-weapons", "Whether it carries heavy weapons"),
    ];
    vec![
        PieceKind::new::<Side>("The rebels or the government", side.into_iter().chain(name_and_note())).never_added(),
        PieceKind::new::<Battle>("A battle that an uprising brought on", battle).never_added(),
        PieceKind::new::<Company>(
            "One of the government's army, in a scenario that gives it one",
            company.into_iter().chain(name_and_note()),
        ),
    ]
}
