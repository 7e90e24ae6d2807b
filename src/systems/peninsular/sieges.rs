//! Fortresses and sieges. Assaults, sallies and reliefs are battles.

use std::rc::Rc;

use itertools::Itertools;

use super::data::{Alliance, Area, Feature};
use super::ground::{area_pick, force_pick};
use super::pieces::{FORCE, Force};
use super::secrets::{announce, in_private, require_command, require_side, staff};
use super::{Cx, Dialog, Theatre, Verb, arrival, divisions, forces, obstacles, points, section};
use crate::engine::{Arg, Authority, Id, NotPlayed, Offer, Outcome, ParamName, Refusal, Spec, Suggestion, Then, args};

args! {
    struct GarrisonArgs {
        force: Id = Arg::piece(FORCE, "A force at a friendly fortress"),
    }
}

args! {
    struct SurrenderArgs {
        force: Id = Arg::piece(FORCE, "Any force of the garrison"),
        to: Option<Id> = Arg::key("Where the garrison marches out to; it is taken prisoner if left out").umpire_only(),
    }
}

args! {
    struct YieldArgs {
        area: Id = Arg::word("A besieged fortress with no force in it"),
    }
}

pub fn verbs() -> [Verb; 3] {
    let yield_spec = Spec::new("yield", "Gives up a besieged fortress that has no force in it")
        .section(section::SIEGES)
        .by(Authority::Anyone);
    let spec = |name, help| Spec::new(name, help).section(section::SIEGES).by(Authority::Owner);
    let garrison_spec = spec("garrison", "Puts a force within the walls of its fortress, or brings it out");
    let surrender_spec = spec("surrender", "Gives up a besieged fortress, on terms agreed between the players");
    [
        Verb::with_dialog(yield_spec, give_up, |world, _, _| Suggestion::among(could_yield(world).map(area_pick)))
            .offered(|world| {
                Offer::Available.provided(could_yield(world).next().is_some(), "no empty fortress is besieged")
            }),
        Verb::with_dialog(garrison_spec, garrison, |world, _, _| {
            Suggestion::among(could_garrison(world).iter().map(|it| force_pick(world, it)))
        })
        .offered(|world| {
            Offer::Available
                .provided(!could_garrison(world).is_empty(), "no force in this view could go into a fortress")
        }),
        Verb::with_dialog(surrender_spec, surrender, suggest_surrender).offered(|world| {
            Offer::Available.provided(world.forces().any(|force| world.is_besieged(force)), "no fortress is besieged")
        }),
    ]
}

/// How many more of a side's UI the fortress of an area would take.
pub fn room_in(world: &Theatre, area: &Area, alliance: Alliance) -> u32 {
    let is_theirs = area.can_be_besieged() && world.holder(area) == Some(alliance);
    let most = if is_theirs { world.figures().sieges.most_in_a_fortress } else { 0 };
    most.saturating_sub(world.ui_of_all(&world.garrison_of(&area.id)))
}

/// Whether these forces, arriving together, are enough for whatever fortress is there.
pub fn can_enter(world: &Theatre, forces: &[Rc<Force>], area: &Area) -> bool {
    forces.first().is_none_or(|first| !obstacles::must_invest(world, area, first.alliance))
        || are_enough(world, forces, area)
}

/// A viewer who cannot count them takes it that they are.
fn are_enough(world: &Theatre, besiegers: &[Rc<Force>], area: &Area) -> bool {
    let needed = world.ui_of_all(&world.garrison_of(&area.id)).max(world.figures().sieges.least_to_invest);
    besiegers.iter().any(|force| force.veiled) || world.ui_of_all(besiegers) >= needed
}

/// Why these forces cannot go within the walls of an area.
pub fn why_no_room(world: &Theatre, forces: &[Rc<Force>], area: &Area) -> Option<String> {
    let most = world.figures().sieges.most_in_a_fortress;
    if !area.can_be_besieged() || forces.iter().any(|force| world.holder(area) != Some(force.alliance)) {
        return Some(format!("{area} has no friendly fortress that takes a garrison"));
    }
    let within = world.ui_of_all(&world.garrison_of(&area.id)).saturating_add(world.ui_of_all(forces));
    (within > most).then(|| format!("the fortress of {area} holds at most {most} UI, hospital included"))
}

pub fn go_within(cx: &mut Cx, force: &Force, area: &Area) -> Result<(), NotPlayed> {
    cx.edit::<Force>(&force.id)?.garrison = true;
    announce(cx, section::SIEGES, format_args!("{force} goes into the fortress of {area}."));
    Ok(())
}

fn could_garrison(world: &Theatre) -> Vec<Rc<Force>> {
    let fits = |force: &Rc<Force>| {
        let area = world.map().find(&force.area);
        force.garrison || area.is_some_and(|area| why_no_room(world, std::slice::from_ref(force), area).is_none())
    };
    let free = world.forces_where(|force| !force.veiled && obstacles::why_held(world, force).is_none());
    free.into_iter().filter(fits).collect()
}

fn garrison(cx: &mut Cx, args: &GarrisonArgs) -> Outcome {
    let force = cx.get::<Force>(&args.force)?;
    let area = cx.map().area(&force.area)?;
    in_private(cx, &staff(cx, &force))?;
    require_command(cx, &force)?;
    if let Some(why) = obstacles::why_held(cx, &force) {
        return Err(Refusal::under(section::SIEGES, why).into());
    }
    forces::warn_if_out_of_turn(cx, &force);
    if force.garrison {
        cx.edit::<Force>(&force.id)?.garrison = false;
        announce(cx, section::SIEGES, format_args!("{force} comes out of the fortress of {area}."));
        return Ok(Then::Done);
    }
    if let Some(why) = why_no_room(cx, std::slice::from_ref(&force), area) {
        return Err(Refusal::under(section::SIEGES, why).into());
    }
    go_within(cx, &force, area)?;
    Ok(Then::Done)
}

fn surrender(cx: &mut Cx, args: &SurrenderArgs) -> Outcome {
    let force = cx.get::<Force>(&args.force)?;
    require_command(cx, &force)?;
    if !cx.is_besieged(&force) {
        return Err(Refusal::under(section::SIEGES, format!("{force} is not besieged")).into());
    }
    if let Some(battle) = cx.battle_of(&force) {
        return Err(Refusal::under(section::SIEGES, format!("the battle {battle} must be settled first")).into());
    }
    let haven = args.to.as_ref().map(|id| cx.map().area(id)).transpose()?;
    if let Some(haven) = haven.filter(|haven| !is_haven(cx, haven, force.alliance)) {
        return Err(Refusal::under(
            section::SIEGES,
            format!("{haven} is in the enemy's hands, or is being fought for"),
        )
        .into());
    }
    capitulate(cx, cx.map().area(&force.area)?, haven)?;
    Ok(Then::Done)
}

fn is_haven(world: &Theatre, area: &Area, alliance: Alliance) -> bool {
    let is_contested = world.open_battles().any(|battle| *battle.area() == area.id);
    world.holder(area) != Some(alliance.enemy()) && !world.is_occupied_by(&area.id, alliance.enemy()) && !is_contested
}

fn suggest_surrender(world: &Dialog, args: &SurrenderArgs, param: ParamName) -> Suggestion {
    let Some(force) = world.find::<Force>(&args.force).filter(|_| param == SurrenderArgs::to) else {
        let besieged = world.forces().filter(|force| param == SurrenderArgs::force && world.is_besieged(force));
        return Suggestion::among(besieged.map(|force| force_pick(world, force)));
    };
    let near = world.map().paths(&force.area, world.figures().attack.withdrawal_areas, |_, _| true);
    let ends = near.iter().filter_map(|path| path.last().copied());
    Suggestion::among(ends.filter(|area| is_haven(world, area, force.alliance)).map(area_pick))
}

fn could_yield<'m>(world: &Theatre<'m>) -> impl Iterator<Item = &'m Area> {
    let besiegers = world.forces().filter(|force| world.is_besieging(force) && world.battle_of(force).is_none());
    let areas = besiegers.map(|force| &force.area).unique().filter(|area| world.garrison_of(area).is_empty());
    areas.filter_map(|area| world.map().find(area))
}

fn give_up(cx: &mut Cx, args: &YieldArgs) -> Outcome {
    let area = cx.map().area(&args.area)?;
    let Some(holder) = cx.holder(area).filter(|_| could_yield(cx).any(|it| it.id == area.id)) else {
        let why = format!("{area} is not an empty fortress under siege; a force within one would `surrender`");
        return Err(Refusal::under(section::SIEGES, why).into());
    };
    require_side(cx, holder)?;
    capitulate(cx, area, None)?;
    Ok(Then::Done)
}

/// The whole garrison marches out to a haven, or else is taken prisoner, and the fortress falls.
pub fn capitulate(cx: &mut Cx, area: &Area, haven: Option<&Area>) -> Result<(), NotPlayed> {
    for force in cx.garrison_of(&area.id) {
        match haven {
            Some(haven) => {
                announce(cx, section::SIEGES, format_args!("{force} marches out of {area} to {haven}."));
                arrival::arrive(cx, &force.id, haven)?;
            }
            None => divisions::take_prisoner(cx, &force)?,
        }
    }
    fall(cx, area)
}

pub fn take_if_undefended(cx: &mut Cx, area: &Area) -> Result<(), NotPlayed> {
    if arrival::is_defended(cx, area) { Ok(()) } else { fall(cx, area) }
}

/// A fortress goes to its senior besieger, if it has any.
fn fall(cx: &mut Cx, area: &Area) -> Result<(), NotPlayed> {
    let Some(holder) = cx.holder(area).filter(|_| area.can_be_besieged()) else { return Ok(()) };
    let besieger = cx.in_the_field(&area.id, holder.enemy()).into_iter().min_by(|a, b| a.leader.cmp(&b.leader));
    besieger.map_or(Ok(()), |force| points::take(cx, area, &force))
}

/// As each card ends, forces that may not stay where they are fall back one area.
pub fn review(cx: &mut Cx) -> Result<(), NotPlayed> {
    let map = cx.map();
    let free = cx.forces().filter(|force| !force.garrison && cx.battle_of(force).is_none());
    let intruders = free.filter_map(|force| Some((map.find(&force.area)?, force.alliance)));
    let intruders = intruders.filter(|(area, alliance)| cx.holder(area) == Some(alliance.enemy()));
    for (area, alliance) in intruders.unique_by(|(area, _)| &area.id).collect_vec() {
        let forces = cx.in_the_field(&area.id, alliance);
        let why = if area.is(Feature::Impregnable) {
            "may march through, but not stay at,"
        } else if area.is(Feature::Fortress) && !are_enough(cx, &forces, area) {
            "is too weak to keep up the siege of"
        } else {
            take_if_undefended(cx, area)?;
            continue;
        };
        for force in &forces {
            fall_back(cx, force, area, why)?;
        }
    }
    Ok(())
}

fn fall_back(cx: &mut Cx, force: &Force, from: &Area, why: &str) -> Result<(), NotPlayed> {
    let exits = cx.map().neighbours(&from.id).filter(|(to, link)| {
        obstacles::obstacle(cx, force, from, to, link).is_none() && !obstacles::must_invest(cx, to, force.alliance)
    });
    let exit = exits.map(|(to, _)| to).min_by_key(|to| Some(&to.id) != force.came_from.as_ref());
    let Some(to) = exit.filter(|_| cx.battle_of(force).is_none()) else { return Ok(()) };
    announce(cx, section::SIEGES, format_args!("{force} {why} {from}, and falls back to {to}."));
    arrival::arrive(cx, &force.id, to)
}
