//! Movement.

use std::fmt::Display;

use super::data::{Area, Feature, Link, LinkFeature};
use super::ground::{area_pick, force_pick, word};
use super::pieces::{FORCE, Force};
use super::secrets::{announce, require_command, staff};
use super::{Cx, Dialog, Theatre, Verb, points, routes, section, sieges, supply};
use crate::engine::{
    Arg, Authority, DiceRow, Die, Id, Modifiers, NotPlayed, Offer, Outcome, ParamName, Refusal, Roll, Spec, Suggestion,
    Then, args, text,
};

args! {
    struct TravelArgs {
        force: Id = Arg::piece(FORCE, "The force that marches"),
        area: Id = Arg::word("Where to"),
        via: Vec<Id> = Arg::key("Every area on the way; the likeliest route if left out").advanced(),
    }
}

args! {
    struct MarchArgs {
        force: Id = Arg::piece(FORCE, "The force that marches"),
        area: Id = Arg::word("The adjacent area"),
    }
}

pub fn verbs() -> [Verb; 2] {
    let spec = |name, help| Spec::new(name, help).section(section::MOVEMENT).by(Authority::OwnerInGo);
    let travel_spec = spec("travel", "Rolls a force's dice along a route until it arrives or they run out").key('m');
    [
        Verb::with_dialog(travel_spec, travel, suggest_travel).offered(|world| offer(world, Offer::Timely)),
        Verb::with_dialog(spec("march", "Rolls one die to enter an adjacent area"), march, suggest_march)
            .offered(|world| offer(world, Offer::Available)),
    ]
}

fn march(cx: &mut Cx, args: &MarchArgs) -> Outcome {
    let (id, area) = (&args.force, cx.map().area(&args.area)?);
    let force = cx.get::<Force>(id)?;
    check_route(cx, &force, &[area])?;
    set_out(cx, &force)?;
    let (needs, moved) = step(cx, id, area)?;
    cx.fact("needs", needs);
    cx.fact("result", if moved { "moved" } else { "stayed" });
    Ok(Then::Done)
}

fn travel(cx: &mut Cx, args: &TravelArgs) -> Outcome {
    let (id, goal) = (&args.force, cx.map().area(&args.area)?);
    let force = cx.get::<Force>(id)?;
    let mut route = args.via.iter().map(|id| cx.map().area(id)).collect::<Result<Vec<_>, _>>()?;
    route.push(goal);
    if route.len() == 1 && cx.map().link(&force.area, &goal.id).is_none() {
        route = routes::route_to(cx, &force, goal)?;
    }
    check_route(cx, &force, &route)?;
    set_out(cx, &force)?;
    let mut ahead = route.as_slice();
    while let [area, rest @ ..] = ahead {
        let (_, moved) = step(cx, id, area)?;
        ahead = if moved { rest } else { ahead };
        if cx.get::<Force>(id)?.dice == 0 {
            break;
        }
    }
    let reached = cx.get::<Force>(id)?.area.clone();
    cx.fact("result", if ahead.is_empty() { "arrived" } else { "short" });
    cx.fact("area", reached);
    Ok(Then::Done)
}

fn check_route(cx: &mut Cx, force: &Force, route: &[&Area]) -> Result<(), NotPlayed> {
    require_command(cx, force)?;
    if let Some(why) = why_held(cx, force) {
        return Err(Refusal::under(section::MOVEMENT, why).into());
    }
    let mut from = cx.map().area(&force.area)?;
    for to in route {
        let link = cx.map().link(&from.id, &to.id).ok_or_else(|| not_adjacent(cx, from, to))?;
        if cx.is_occupied_by(&to.id, force.alliance.enemy()) {
            let why = format!("the enemy is at {to}, and enemies never share an area: `attack` it instead");
            return Err(Refusal::under(section::MOVEMENT, why).into());
        }
        if let Some(why) = obstacle(cx, force, from, to, link) {
            cx.forbid(section::MOVEMENT, why)?;
        }
        if let Some(why) = secret_obstacle(cx, force, from, to) {
            cx.forbid_in_secret(staff(cx, force), section::MOVEMENT, why)?;
        }
        from = to;
    }
    Ok(())
}

fn not_adjacent(world: &Theatre, from: &Area, to: &Area) -> Refusal {
    let near = text::listed(world.map().neighbours(&from.id).map(|(area, _)| &area.id), "and");
    Refusal::under(section::MOVEMENT, format!("{to} is not next to {from}, whose neighbours are {near}"))
}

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
    if sieges::must_invest(world, to, force.alliance) && world.ui(force) < least {
        return Some(format!("it takes {least} UI to invest {to}, and {force} has {}", world.ui(force)));
    }
    let divisions = world.divisions_of(&force.id);
    let weak = divisions.iter().find(|division| division.ready() < world.figures().divisions.least)?;
    let refuge = |area: &Area| world.map().nearest(&area.id, |area| world.is_refuge(area, force.alliance));
    let (fortress, links) = refuge(from)?;
    (refuge(to)?.1 >= links).then(|| format!("{weak} is too weak: it must make for {fortress}, or disband"))
}

/// Checks that the force has a die, and ends the move of any that marched before it.
pub fn set_out(cx: &mut Cx, force: &Force) -> Result<(), NotPlayed> {
    if cx.is_before_the_first_card() {
        cx.warn(section::MOVEMENT, "No card has been dealt yet.");
    } else if force.dice == 0 && cx.is_acting(force) {
        cx.forbid(section::MOVEMENT, format_args!("{force} has no dice left"))?;
    } else if force.dice == 0 {
        cx.forbid(section::MOVEMENT, format_args!("{force} has no dice until the card `{}` is dealt", force.army))?;
    }
    let earlier = cx.campaign().marched.last().filter(|id| **id != force.id).and_then(|id| cx.find::<Force>(id));
    if let Some(earlier) = earlier.filter(|earlier| earlier.dice > 0) {
        cx.edit::<Force>(&earlier.id)?.dice = 0;
        cx.explain(section::MOVEMENT, format_args!("Forces move one at a time, so {earlier}'s move is over."));
    }
    let marched = &mut cx.campaign_mut().marched;
    marched.retain(|id| *id != force.id);
    marched.push(force.id.clone());
    Ok(())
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

/// Rolls one die. Returns what it needed, and whether the force moved.
pub fn step(cx: &mut Cx, id: &Id, to: &Area) -> Result<(i32, bool), NotPlayed> {
    let force = cx.get::<Force>(id)?;
    let from = cx.map().area(&force.area)?;
    let link = cx.map().link(&from.id, &to.id).ok_or_else(|| not_adjacent(cx, from, to))?;
    let (needs, modifiers) = (needs(cx, to, link), modifiers(cx, to, link));
    let passed = passes(cx, section::MOVEMENT, &format!("to enter {to}"), id, needs, &modifiers)?;
    let left = force.dice.saturating_sub(1);
    cx.edit::<Force>(id)?.dice = left;
    let dice = text::counted(left, "die", "dice");
    if !passed {
        cx.explain(section::MOVEMENT, format_args!("{force} stays at {from}, with {dice} left."));
    } else if !sieges::can_enter(cx, std::slice::from_ref(&force), to) {
        cx.edit::<Force>(id)?.dice = 0;
        cx.explain(section::SIEGES, format_args!("{force} is too weak to invest {to}, and halts at {from}."));
    } else {
        cx.explain(section::MOVEMENT, format_args!("{force} marches to {to}, with {dice} left."));
        arrive(cx, id, to)?;
        return Ok((needs, true));
    }
    Ok((needs, false))
}

/// Rolls one d6 that needs a score, and shows why.
pub fn passes(
    cx: &mut Cx,
    section: &str,
    purpose: &str,
    who: &Id,
    needs: i32,
    why: &dyn Display,
) -> Result<bool, NotPlayed> {
    let row = DiceRow::new(who, Die::D6.one().at_least(needs)).why(why);
    Ok(cx.roll(&Roll::new(section, purpose).row(row))?.iter().any(|hits| *hits > 0))
}

/// Puts a force in an area, where it overruns any depot and takes nothing.
pub fn pass_into(cx: &mut Cx, id: &Id, to: &Area) -> Result<(), NotPlayed> {
    let force = cx.edit::<Force>(id)?;
    if force.area != to.id {
        force.came_from = Some(std::mem::replace(&mut force.area, to.id.clone()));
    }
    force.garrison = false;
    let alliance = force.alliance;
    supply::overrun(cx, to, alliance);
    Ok(())
}

/// Puts a force in an area, which it takes or besieges if it is the enemy's.
pub fn arrive(cx: &mut Cx, id: &Id, to: &Area) -> Result<(), NotPlayed> {
    pass_into(cx, id, to)?;
    let force = cx.get::<Force>(id)?;
    if !to.can_change_hands() || cx.holder(to) == Some(force.alliance) {
        return Ok(());
    }
    if !sieges::is_defended(cx, to) {
        return points::take(cx, to, &force);
    }
    announce(cx, section::SIEGES, format_args!("{force} besieges {to}."));
    Ok(())
}

pub fn arrive_by(cx: &mut Cx, id: &Id, path: &[&Area]) -> Result<(), NotPlayed> {
    path.iter().try_for_each(|area| arrive(cx, id, area))
}

/// Whether another force has marched since this one did, or the army has gone on to attack.
pub fn has_finished(world: &Theatre, force: &Force) -> bool {
    let campaign = world.campaign();
    campaign.has_attacked || campaign.marched.split_last().is_some_and(|(_, earlier)| earlier.contains(&force.id))
}

pub fn can_march(world: &Theatre, force: &Force) -> bool {
    force.dice > 0 && why_held(world, force).is_none()
}

fn offer(world: &Theatre, offer: Offer) -> Offer {
    offer.provided(world.forces().any(|force| can_march(world, force)), "no force has dice to march with")
}

fn suggest_force(world: &Theatre) -> Suggestion {
    let forces = world.forces().filter(|force| can_march(world, force));
    let marching = world.campaign().marched.last().and_then(|id| world.find::<Force>(id));
    Suggestion::among(forces.map(|force| force_pick(world, force)))
        .starting_at(marching.filter(|force| force.dice > 0).map(|force| word(world, &force.id)))
}

fn suggest_march(world: &Dialog, args: &MarchArgs, param: ParamName) -> Suggestion {
    let Some(force) = world.find::<Force>(&args.force).filter(|_| param == MarchArgs::area) else {
        return if param == MarchArgs::force { suggest_force(world) } else { Suggestion::default() };
    };
    let Some(from) = world.map().find(&force.area) else { return Suggestion::default() };
    let open = world.map().neighbours(&from.id).filter(|(to, link)| routes::is_open(world, &force, from, to, link));
    Suggestion::among(open.map(|(to, link)| area_pick(to).label(format_args!("{to}, {}+", needs(world, to, link)))))
}

fn suggest_travel(world: &Dialog, args: &TravelArgs, param: ParamName) -> Suggestion {
    match (param, world.find::<Force>(&args.force)) {
        (TravelArgs::force, _) => suggest_force(world),
        (TravelArgs::area, Some(force)) => {
            Suggestion::among(routes::likeliest(world, &force, force.dice).iter().filter_map(|way| {
                let goal = way.path.last()?;
                Some(area_pick(goal).label(format_args!("{goal}, {}", text::percent(way.chance()))))
            }))
        }
        _ => Suggestion::default(),
    }
}
