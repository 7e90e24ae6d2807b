//! Section 3: the pieces, and what the other chapters ask of them.

use serde::{Deserialize, Serialize};

use super::prelude::*;
use super::tables::Class;
use crate::battle::pieces;
use crate::engine::is_default;

pieces! {
    pub enum Piece {
        Side = "side",
        Command = "command",
        Blank = "blank",
        Unit = "unit",
        Leader = "leader",
        Feature = "feature",
    }
}

macro_rules! saved {
    ($($item:item)+) => {$(
        #[serde_with::apply(_ => #[serde(default, skip_serializing_if = "is_default")])]
        #[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
        $item
    )+};
}

saved! {
    pub struct Side {
        pub base: Base,
        pub character: Character,
        pub quality: Quality,
        pub gifted: bool,
        pub regular_bonus: bool,
        /// Attempts at an order change in this turn.
        pub attempts: u32,
        /// An insane commander has given up for this turn.
        pub raving: bool,
        pub used_propaganda: bool,
    }

    /// What a command shares with a blank while it is hidden.
    pub struct Blind {
        pub base: BlindBase,
        /// What is left of the base's own points, which anyone can count.
        pub impetus: u32,
        /// The commander-in-chief's points. They are the only secret here.
        pub spur: u32,
        /// Points spent beyond the base's own.
        pub overspent: u32,
        /// What its points have bought in this go, before any `slowed`.
        pub travelled: Inches,
        pub changed_base: bool,
        pub cover: Cover,
    }

    pub struct Command {
        pub base: Base,
        pub order: Order,
        pub place: String,
        pub blind: Blind,
        pub class: Option<String>,
        pub officer: Officer,
        pub officer_id: Option<Id>,
        /// Its leaders other than the officer.
        pub staff: Vec<Id>,
        pub standard: bool,
        pub card: Option<Id>,
        pub arrives: Option<u32>,
        /// Reinforcement cards, or failed rolls for a flank march, so far.
        pub waited: u32,
        pub flank_from: Option<u32>,
        pub quarter: Option<u32>,
        pub call: Option<Call>,
        pub tested_quality: bool,
        /// A train's most dice, the dice of its latest move, and how far they took it.
        pub speed_dice: Option<u32>,
        pub speed: u32,
        pub pace: Inches,
    }

    /// A barrage that has been called.
    pub struct Call {
        pub targets: Vec<Id>,
        pub place: String,
        pub turn: u32,
    }

    /// A dummy blind. It also stands for any enemy blind in a viewer's state.
    pub struct Blank {
        pub base: Base,
        pub blind: Blind,
    }

    pub struct Unit {
        pub base: Base,
        pub arm: Arm,
        pub training: Training,
        pub traits: Traits,
        pub cover: Cover,
        pub formation: Formation,
        pub gun: Option<Calibre>,
        pub armour: Option<Armour>,
        pub speed: Option<Speed>,
        pub mortar: Option<MortarSize>,
        pub turrets: u32,
        pub open: bool,
        pub ammo: Option<u32>,
        pub strafes: u32,
        pub bombs: u32,
        pub bursts: u32,
        /// An aircraft's activations so far.
        pub goes: u32,
        pub inside: Option<Id>,
        pub aboard: Option<Id>,
        pub backed_by: Option<Id>,
        /// In the order in which they were attached.
        pub leaders: Vec<Id>,
        /// Figures that count towards suppression (5.9).
        pub lost_to_fire: u32,
        /// It took the modifier for moving when it fired, so it may still move.
        pub fired_moving: bool,

    }

    pub struct Leader {
        pub base: Base,
        pub role: Role,
        pub hero: bool,
        /// The units, or the commander-in-chief's command, that he is attached to.
        pub with: Vec<Id>,
        pub charges: u32,
    }

    pub struct Feature {
        pub base: Base,
        pub work: Work,
        pub state: WorkState,
        /// The turn in which a building fell.
        pub fell: Option<u32>,
    }
}

impl Piece {
    /// `Some` for a command or a blank, hidden or not.
    pub fn blind(&self) -> Option<&Blind> {
        match self {
            Self::Command(command) => Some(&command.blind),
            Self::Blank(blank) => Some(&blank.blind),
            _ => None,
        }
    }
}

impl Blind {
    /// All the points that it has left.
    pub fn points(&self) -> u32 {
        self.impetus.saturating_add(self.spur.saturating_sub(self.overspent))
    }
}

pub fn edit_blind<'w>(world: &'w mut World, id: &Id) -> Result<&'w mut Blind, Refusal> {
    match world.piece_mut(id)? {
        Piece::Command(command) => Ok(&mut Rc::make_mut(command).blind),
        Piece::Blank(blank) => Ok(&mut Rc::make_mut(blank).blind),
        other => Err(Refusal::new(format!("{} is not a blind", other.id))),
    }
}

/// Every blind and blank that is on the table.
pub fn blinds<'w>(world: &'w World) -> impl Iterator<Item = &'w Piece> {
    world.pieces().filter(|piece| piece.alias().is_some() && piece.is_active())
}

/// Every unit that is still in play.
pub fn units<'w>(world: &'w World) -> impl Iterator<Item = &'w Rc<Unit>> {
    world.all::<Unit>().filter(|unit| unit.is_active())
}

pub fn commands<'w>(world: &'w World) -> impl Iterator<Item = &'w Rc<Command>> {
    world.all::<Command>().filter(|command| command.is_active())
}

/// Edits each unit that `needs` it.
pub fn edit_units(world: &mut World, needs: impl Fn(&Unit) -> bool, edit: impl Fn(&mut Unit)) -> Result<(), Refusal> {
    let ids = world.all::<Unit>().filter(|unit| needs(unit)).map(|unit| unit.id.clone()).collect_vec();
    ids.iter().try_for_each(|id| world.edit::<Unit>(id).map(&edit))
}

fn living(world: &World, id: &Id) -> Option<Rc<Leader>> {
    world.find::<Leader>(id).filter(|leader| leader.is_active())
}

impl Side {
    pub fn chief_id(&self) -> Id {
        self.id.suffixed("chief")
    }

    pub fn living_chief(&self, world: &World) -> Option<Rc<Leader>> {
        living(world, &self.chief_id())
    }
}

impl Command {
    pub fn units<'w>(&'w self, world: &'w World) -> impl Iterator<Item = &'w Rc<Unit>> {
        world.members(&self.id).filter_map(Unit::of).filter(|unit| unit.is_active())
    }

    pub fn living_officer(&self, world: &World) -> Option<Rc<Leader>> {
        living(world, self.officer_id.as_ref()?)
    }

    pub fn is_mostly(&self, world: &World, test: impl Fn(&Unit) -> bool) -> bool {
        self.units(world).map(|unit| if test(unit) { 1 } else { -1 }).sum::<i32>() > 0
    }

    pub fn is_of_training(&self, world: &World, training: Training) -> bool {
        self.is_mostly(world, |unit| unit.counts_as(world) == training)
    }

    pub fn class_in<'t>(&self, tables: &'t Tables) -> Option<&'t Class> {
        tables.command.classes.get(self.class.as_ref()?)
    }

    pub fn is_train(&self) -> bool {
        self.speed_dice.is_some()
    }

    pub fn card_id(&self) -> &Id {
        self.card.as_ref().unwrap_or(&self.id)
    }

    /// It is a reinforcement or on a flank march, and has not yet come.
    pub fn is_awaited(&self) -> bool {
        self.sight == Sight::Unseen && self.is_active()
    }
}

impl Unit {
    pub fn is(&self, wanted: Trait) -> bool {
        self.traits.has(wanted)
    }

    pub fn command(&self, world: &World) -> Option<Rc<Command>> {
        world.find(self.parent.as_ref()?)
    }

    pub fn is_ordered_to(&self, world: &World, order: Order) -> bool {
        self.command(world).is_some_and(|command| command.order == order)
    }

    pub fn attached<'w>(&'w self, world: &'w World) -> impl Iterator<Item = Rc<Leader>> {
        self.leaders.iter().filter_map(|id| living(world, id))
    }

    pub fn is_with(&self, world: &World, role: Role) -> bool {
        self.attached(world).any(|leader| leader.role == role)
    }

    /// The figures that an officer with it counts for (6.2, 6.4).
    pub fn officer_figures(&self, world: &World) -> u32 {
        let table = &world.tables().movement;
        let officers = self.attached(world).filter(|leader| leader.role == Role::Officer);
        officers.map(|officer| if officer.hero { table.hero } else { table.officer }).max().unwrap_or(0)
    }

    /// Its training, as an adviser or a specialist raises it.
    pub fn counts_as(&self, world: &World) -> Training {
        self.counts_as_in(world, self.command(world).as_deref())
    }

    pub fn counts_as_in(&self, world: &World, command: Option<&Command>) -> Training {
        let advised = self.training == Training::Militia && self.is_with(world, Role::Adviser);
        let mut staff = command.into_iter().flat_map(|command| &command.staff).filter_map(|id| living(world, id));
        if advised || staff.any(|leader| leader.role == Role::Specialist) {
            self.training.raised()
        } else {
            self.training
        }
    }

    /// It is neither an aircraft nor a gun off the table.
    pub fn is_on_the_ground(&self) -> bool {
        self.arm != Arm::Aircraft && !self.is(Trait::OffTable)
    }

    pub fn is_suppressed(&self) -> bool {
        self.has(&marker::SUPPRESSED) || self.has(&marker::ROUTED)
    }

    /// Stunned or routed.
    pub fn is_helpless(&self) -> bool {
        self.has(&marker::STUNNED) || self.has(&marker::ROUTED)
    }

    pub fn points_lost(&self) -> u32 {
        self.full.saturating_sub(self.strength)
    }

    /// The Cheka detachment that stands behind it.
    pub fn cheka(&self, world: &World) -> Option<Rc<Unit>> {
        world.find::<Unit>(self.backed_by.as_ref()?).filter(|cheka| cheka.is_active())
    }

    pub fn carriage(&self, world: &World) -> Option<Rc<Unit>> {
        world.find::<Unit>(self.aboard.as_ref()?).filter(|carriage| carriage.is_active())
    }

    pub fn passengers<'w>(&'w self, world: &'w World) -> impl Iterator<Item = &'w Rc<Unit>> {
        units(world).filter(|unit| unit.aboard.as_ref() == Some(&self.id))
    }

    /// The train that it is part of or rides in.
    pub fn train(&self, world: &World) -> Option<Rc<Command>> {
        match self.carriage(world) {
            Some(carriage) if carriage.has(&marker::UNCOUPLED) => None,
            Some(carriage) => carriage.command(world),
            None if self.arm.is_on_rails() && !self.has(&marker::UNCOUPLED) => self.command(world),
            None => None,
        }
    }
}
