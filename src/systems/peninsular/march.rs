//! Movement.

use std::fmt::Display;

use super::data::Area;
use super::ground::{area_pick, force_pick, word};
use super::obstacles::{modifiers, needs, obstacle, secret_obstacle, why_held};
use super::pieces::{FORCE, Force};
use super::secrets::{require_command, staff};
use super::{Cx, Dialog, Theatre, Verb, arrival, routes, section, sieges};
use crate::engine::{
    Arg, Authority, DiceRow, Die, Id, NotPlayed, Offer, Outcome, ParamName, Refusal, Roll, Spec, Suggestion, Then,
    args, text,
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
        arrival::arrive(cx, id, to)?;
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
