//! One line for each thing that players would forget at this moment.

use super::acting_commands;
use crate::systems::totw::prelude::*;
use crate::systems::totw::settings::Ammo;
use crate::systems::totw::{aircraft, fire, spotting};

pub fn all(world: &World) -> Vec<String> {
    let commands = acting_commands(world);
    let acting = units(world).filter(|unit| commands.iter().any(|command| unit.is_in(&command.id))).collect_vec();
    let general = [hidden_rolls(world), interdiction(world), automatic_spotting(world), flak(world, &acting)];
    let of_commands =
        commands.iter().flat_map(|command| [barrage(world, command), makeshift(world, command), track(command)]);
    let of_units = [routed(&acting), going(world, &acting), standard(world, &commands), cheka(world, &acting)];
    general.into_iter().chain(of_commands).chain(of_units).flatten().collect()
}

fn names<'u>(units: impl IntoIterator<Item = &'u Rc<Unit>>) -> Option<String> {
    Some(units.into_iter().map(|unit| &unit.id).join(" ")).filter(|ids| !ids.is_empty())
}

/// It rests on the settings alone, so that it says nothing of what the blinds hide.
fn hidden_rolls(world: &World) -> Option<String> {
    let settings = world.settings();
    let rolls = [(settings.period == Period::Germany, "quality"), (settings.ammo != Ammo::Unlimited, "ammunition")];
    let rolls = text::listed(rolls.into_iter().filter(|(applies, _)| *applies).map(|(_, roll)| roll), "and");
    let is_needed = world.in_phase(SETUP) && !rolls.is_empty() && blinds(world).any(|it| it.sight == Sight::Masked);
    is_needed.then(|| format!("Hidden troops roll for {rolls} in their side's view"))
}

fn interdiction(world: &World) -> Option<String> {
    let is_a_chance =
        !world.turn_state().active.is_empty() || (spotting::is_time_to_be_seen(world) && has_had_blinds(world));
    names(fire::interdictors(world).filter(|_| is_a_chance)).map(|names| format!("Can interdict: {names}"))
}

/// A blind that has just been seen may be shot at, even if it was the last.
fn has_had_blinds(world: &World) -> bool {
    blinds(world).next().is_some() || units(world).any(|unit| unit.has(&marker::MOVED))
}

fn automatic_spotting(world: &World) -> Option<String> {
    (spotting::is_time_to_be_seen(world) && blinds(world).next().is_some())
        .then(|| format!("Reveal each blind near an enemy: within {} (4.2)", spotting::automatic_distances(world)))
}

pub fn lone_pieces(world: &World) -> Option<String> {
    let alone =
        world.in_phase(SETUP).then(|| commands(world))?.filter_map(|command| command.units(world).exactly_one().ok());
    let names = names(alone.filter(|unit| {
        unit.is_on_the_ground() && (unit.arm == Arm::Gun || unit.arm.is_armour() || unit.arm.is_truck())
    }))?;
    Some(format!("A lone gun or vehicle must join another command: {names} (6.1)"))
}

fn flak(world: &World, acting: &[&Rc<Unit>]) -> Option<String> {
    let reach = world.tables().weapons.flak.reach;
    let planes = names(acting.iter().copied().filter(|unit| aircraft::is_about_to_attack(world, unit)))?;
    Some(format!("Before {planes} attacks, infantry and MGs within {reach}\" may use flak (8.1)"))
}

fn barrage(world: &World, battery: &Command) -> Option<String> {
    let call = battery
        .call
        .as_ref()
        .filter(|call| call.turn < world.turn_state().turn && is_time_for(world, &[Phase::Guns]))?;
    let targets = call.targets.iter().filter_map(|id| Some(world.piece(id)?.handle().as_str()));
    let on = text::listed(targets.chain(Some(call.place.as_str()).filter(|place| !place.is_empty())), "and");
    Some(format!("{battery} has a barrage ready on {on} (5.3)"))
}

fn makeshift(world: &World, command: &Command) -> Option<String> {
    let is_left_out = world.settings().period == Period::Russia && command.order == Order::Attack;
    let names = names(command.units(world).filter(|unit| is_left_out && unit.has(&marker::MAKESHIFT)))?;
    Some(format!("Makeshift, so no part in the attack: {names} (11.2)"))
}

fn track(train: &Command) -> Option<String> {
    let cut = [(&marker::TRACK_CUT_AHEAD, "ahead of"), (&marker::TRACK_CUT_BEHIND, "behind")];
    let (_, side) = cut.into_iter().find(|(marker, _)| train.has(marker))?;
    Some(format!("The track is cut {side} {train}"))
}

fn routed(acting: &[&Rc<Unit>]) -> Option<String> {
    let names = names(acting.iter().copied().filter(|unit| unit.has(&marker::ROUTED)))?;
    Some(format!("Routed until a leader reaches it and rallies it: {names} (11.1)"))
}

/// The rules of the ground, until the first unit has moved.
fn going(world: &World, acting: &[&Rc<Unit>]) -> Option<String> {
    let is_to_move = |unit: &&Rc<Unit>| unit.arm == Arm::Infantry && unit.markers.is_empty();
    if !is_time_for(world, &[Phase::Movement]) || acting.iter().any(|unit| unit.has(&marker::MOVED)) {
        return None;
    }
    let has_wire =
        world.all::<Feature>().any(|feature| feature.work == Work::Wire && feature.state == WorkState::Intact);
    let obstacle = if has_wire { "wire stops all but tanks" } else { "rivers need a bridge, ford or ice" };
    acting.iter().any(is_to_move).then(|| format!("Infantry moves in full; 1\" is no move; {obstacle}"))
}

fn standard(world: &World, commands: &[Rc<Command>]) -> Option<String> {
    let [command] = commands else { return None };
    let is_needed = command.standard && command.units(world).any(|unit| unit.is_helpless());
    (is_needed && world.settings().period == Period::Russia)
        .then(|| "A standard left in the rear rallies too; it moves only with its troops".to_owned())
}

fn cheka(world: &World, acting: &[&Rc<Unit>]) -> Option<String> {
    let idle =
        |cheka: &&Rc<Unit>| cheka.arm == Arm::Cheka && !units(world).any(|it| it.backed_by.as_ref() == Some(&cheka.id));
    let front = world.tables().periods.russia.cheka_front;
    let names = names(acting.iter().copied().filter(idle))?;
    Some(format!("{names} backs nobody: set backed-by on the units along its {front}\" of front"))
}
