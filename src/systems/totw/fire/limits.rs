//! Sections 2 and 5.8: who may fire, and when.

use super::Weapon;
use super::interdiction::may_interdict;
use crate::systems::totw::prelude::*;
use crate::systems::totw::sequence::out_of_turn;

pub fn cannot_fire(world: &World, unit: &Unit, moving: bool) -> Option<Restriction> {
    let train = unit.train(world);
    let is_abandoned = unit.arm.is_on_rails() && train.as_ref().is_some_and(|train| train.has(&marker::ABANDONED));
    let restriction = Restriction::first([
        (unit.has(&marker::ROUTED), "10", "is routed"),
        (unit.has(&marker::STUNNED), "10", "is stunned"),
        (unit.has(&marker::NO_AMMO), "5.7", "has no ammunition"),
        (unit.has(&marker::GASSED), "Russia", "is full of fumes"),
        (unit.arm == Arm::Flamethrower && unit.bursts == 0, "9.2", "has no burst left"),
        (unit.is(Trait::OffTable), "5.3", "is off the table, and fires only barrages"),
        (moves_or_fires(unit) && (moving || unit.has(&marker::MOVED)), "5.8", "moves or fires, but not both"),
        (is_abandoned, "Trains", "has been abandoned"),
        (train.is_some_and(|train| train.speed > 0), "Trains", "fires only while the train stands"),
    ]);
    restriction.or_else(|| silence(&*unit.command(world).filter(|_| unit.arm == Arm::Gun)?))
}

/// Crew-served weapons, and a vehicle's gun, move or fire.
pub fn moves_or_fires(unit: &Unit) -> bool {
    unit.arm.is_mg() || matches!(Weapon::of(unit), Some(Weapon::Gun { .. } | Weapon::Mortar))
}

pub fn silence(battery: &Command) -> Option<Restriction> {
    Restriction::first([(battery.has(&marker::SILENT), "5.5", "is silent, for want of an observer")])
}

pub fn phases_of(unit: &Unit) -> &'static [Phase] {
    if unit.arm == Arm::Gun || !unit.arm.is_troops() {
        &[Phase::Guns]
    } else if unit.arm == Arm::Mortar {
        &[Phase::Fire, Phase::Guns]
    } else {
        &[Phase::Fire]
    }
}

pub fn out_of_sequence(world: &World, firers: &[Rc<Unit>]) -> Option<String> {
    let in_turn = || firers.iter().filter(|unit| !may_interdict(world, unit));
    let second_shot =
        || in_turn().find(|unit| unit.has(&marker::FIRED)).map(|unit| format!("{unit} has already fired."));
    in_turn().find_map(|unit| out_of_turn(world, unit, phases_of(unit))).or_else(second_shot)
}
