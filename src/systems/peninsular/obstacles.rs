//! What bars a force's way, and what a die needs to take it a step.

use super::Theatre;
use super::data::{Alliance, Area, Feature, Link, LinkFeature};
use super::pieces::Force;
use crate::engine::Modifiers;

/// Why a force cannot leave its area at all.
pub fn why_held(world: &Theatre, force: &Force) -> Option<String> {
    if let Some(battle) = world.battle_of(force) {
        return Some(format!("{force} cannot move until the battle {battle} is over"));
    }
    world.is_besieged(force).then(|| format!("{force} is besieged: it must `attack` its own area to get out"))
}

/// What everyone can see to bar one step of a march.
pub fn obstacle(world: &Theatre, force: &Force, from: &Area, to: &Area, link: &Link) -> Option<String> {
    let enemy = force.alliance.enemy();
    let is_enemys = world.holder(to) == Some(enemy);
    if world.is_occupied_by(&to.id, enemy) {
        Some(format!("the enemy is at {to}"))
    } else if let Some(battle) = world.open_battles().find(|battle| *battle.area() == to.id) {
        Some(format!("nobody may enter {to} until the battle {battle} is over"))
    } else if link.is(LinkFeature::Sea) && !world.figures().movement.by_sea.contains(&force.alliance) {
        Some(format!("the {} cannot go by sea", force.alliance.name()))
    } else if is_enemys && to.is(Feature::Key) && world.is_set_up_turn() {
        Some(format!("{to} is an enemy key area, which may not be entered in the set-up turn"))
    } else if is_enemys && to.is(Feature::Impregnable) && !to.is(Feature::Passable) {
        Some(format!("{to} is impregnable"))
    } else {
        confinement(world, force, from, to)
    }
}

/// An army that is confined to a region may not leave it; driven out, it may only head back.
pub fn confinement(world: &Theatre, force: &Force, from: &Area, to: &Area) -> Option<String> {
    let map = world.map();
    let region = map.region(world.tables().armies.army(&force.army).ok()?.confined_to.as_ref()?)?;
    let away = |area: &Area| map.nearest(&area.id, |area| area.region == region.id).map(|(_, links)| links);
    let strays = to.region != region.id && (from.region == region.id || away(to) >= away(from));
    strays.then(|| format!("{force} must stay in {}", region.name))
}

/// What only its owner knows to bar one step.
pub fn secret_obstacle(world: &Theatre, force: &Force, from: &Area, to: &Area) -> Option<String> {
    if force.veiled {
        return None;
    }
    let least = world.figures().sieges.least_to_invest;
    if must_invest(world, to, force.alliance) && world.ui(force) < least {
        return Some(format!("it takes {least} UI to invest {to}, and {force} has {}", world.ui(force)));
    }
    let divisions = world.divisions_of(&force.id);
    let weak = divisions.iter().find(|division| division.ready() < world.figures().divisions.least)?;
    let refuge = |area: &Area| world.map().nearest(&area.id, |area| world.is_refuge(area, force.alliance));
    let (fortress, links) = refuge(from)?;
    (refuge(to)?.1 >= links).then(|| format!("{weak} is too weak: it must make for {fortress}, or disband"))
}

/// Whether it is an enemy fortress that this side does not yet invest.
pub fn must_invest(world: &Theatre, area: &Area, alliance: Alliance) -> bool {
    area.can_be_besieged() && world.holder(area) == Some(alliance.enemy()) && !world.is_occupied_by(&area.id, alliance)
}

pub fn modifiers<'t>(world: &Theatre<'t>, to: &Area, link: &Link) -> Modifiers<'t> {
    let (rules, mut modifiers) = (&world.figures().movement, Modifiers::default());
    modifiers.add_if(to.is_open(), &rules.open);
    modifiers.add_if(link.is(LinkFeature::Road), &rules.road);
    modifiers.add_if(world.weather_in(to).is_some(), &rules.weather);
    modifiers
}

/// The face that a die needs to enter an area.
pub fn needs(world: &Theatre, to: &Area, link: &Link) -> i32 {
    world.figures().movement.needs.saturating_sub(modifiers(world, to, link).total())
}
