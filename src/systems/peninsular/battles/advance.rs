//! Taking the ground: the winner's advance and pursuit, and supporters who follow up a withdrawal.

use std::rc::Rc;

use itertools::Itertools;

use super::{
    AFTER, Battle, BattleArgs, Duty, OwedMove, SECTION, Stage, Verdict, at_stage, battle_pick, forces_of, retreat, spec,
};
use crate::engine::{
    Arg, Authority, Die, Id, NotPlayed, Outcome, ParamName, Pick, Refusal, Spec, Suggestion, Then, args, text,
};
use crate::systems::peninsular::data::{Alliance, Area, Path};
use crate::systems::peninsular::ground::{area_pick, force_pick, only_among};
use crate::systems::peninsular::pieces::{FORCE, Force};
use crate::systems::peninsular::secrets::{announce, require_command, require_part, require_side};
use crate::systems::peninsular::{Cx, Dialog, Theatre, Verb, arrival, obstacles, offer_if, section, sieges};

args! {
    struct PursueArgs {
        force: Id = Arg::piece(FORCE, "The force"),
        area: Option<Id> = Arg::word("Where it ends, once the dice are rolled; it stays if left out"),
        ask: bool = retreat::ask_arg(),
    }
}

args! {
    struct FollowArgs {
        force: Id = Arg::piece(FORCE, "The force"),
        stay: bool = Arg::key("It stays where it is instead"),
    }
}

pub fn verbs() -> [Verb; 3] {
    let advance_spec = spec("advance", "Moves the winners into the defending area").section(AFTER);
    let pursue_spec = Spec::new("pursue", "Rolls for a winner's move after the battle; given again, moves it")
        .section(AFTER)
        .by(Authority::Owner)
        .choice(retreat::ENDS, "Where it ends, if `ask` is given");
    let follow_spec = Spec::new("follow", "Moves a supporter to the area that it named, after a withdrawal")
        .section(SECTION)
        .by(Authority::Owner);
    [
        Verb::with_dialog(advance_spec, advance, |world, _, _| Suggestion::among(won(world)))
            .offered(|world| offer_if(!won(world).is_empty(), "no battle waits for this")),
        Verb::with_dialog(pursue_spec, pursue, suggest_pursue)
            .offered(|world| offer_if(!with_duty(world, is_pursuit).is_empty(), "no force has just won a battle")),
        Verb::with_dialog(follow_spec, follow, |world, _, param| {
            if param == FollowArgs::force {
                Suggestion::among(with_duty(world, is_following))
            } else {
                Suggestion::default()
            }
        })
        .offered(|world| offer_if(!with_duty(world, is_following).is_empty(), "no enemy has just withdrawn")),
    ]
}

fn is_pursuit(duty: &Duty) -> bool {
    *duty == Duty::Pursue
}

fn is_following(duty: &Duty) -> bool {
    matches!(duty, Duty::Follow(_))
}

fn with_duty(world: &Theatre, wanted: fn(&Duty) -> bool) -> Vec<Pick> {
    let forces =
        world.forces().filter(|force| force.owed_move.as_ref().is_some_and(|owed_move| wanted(&owed_move.duty)));
    forces.map(|force| force_pick(world, force)).collect()
}

fn won(world: &Theatre) -> Vec<Pick> {
    let battles = world.open_battles().filter(|it| it.stage == Stage::Decided && !world.is_retreating_from(it));
    battles.map(|battle| battle_pick(battle)).collect()
}

/// Moves forces together into an area, if the enemy has left it and they are enough for any fortress there.
pub fn enter(cx: &mut Cx, forces: &[Rc<Force>], area: &Area) -> Result<bool, NotPlayed> {
    let outside = forces.iter().filter(|force| force.area != area.id).cloned().collect_vec();
    let Some(first) = outside.first() else { return Ok(true) };
    if cx.is_occupied_by(&area.id, first.alliance.enemy()) {
        announce(cx, AFTER, format_args!("The enemy is at {area}, so nobody moves in."));
        return Ok(false);
    }
    if !sieges::can_enter(cx, &outside, area) {
        announce(cx, section::SIEGES, format_args!("{}: too weak to invest {area}.", text::listed(&outside, "and")));
        return Ok(false);
    }
    for force in &outside {
        announce(cx, AFTER, format_args!("{force} moves into {area}."));
        arrival::arrive(cx, &force.id, area)?;
    }
    Ok(true)
}

fn advance(cx: &mut Cx, args: &BattleArgs) -> Outcome {
    let battle = at_stage(cx, &args.battle, Stage::Decided)?;
    let winner = battle.verdict.and_then(Verdict::winner).ok_or_else(|| Refusal::new("nobody won the battle"))?;
    require_side(cx, winner)?;
    require_part(cx, &forces_of(cx, battle.host(winner)))?;
    if cx.is_retreating_from(&battle) {
        return Err(Refusal::under(AFTER, format!("the {} must `retreat` first", winner.enemy().name())).into());
    }
    take_ground(cx, &battle, winner)
}

pub fn take_ground(cx: &mut Cx, battle: &Battle, winner: Alliance) -> Outcome {
    let (area, rules) = (cx.map().area(battle.area())?, &cx.figures().aftermath);
    cx.edit::<Battle>(&battle.id)?.stage = Stage::Over;
    let is_attacker = winner == battle.attacker.alliance;
    if battle.is_assault && is_attacker {
        sieges::capitulate(cx, area, None)?;
    }
    let mut winners = forces_of(cx, battle.host(winner));
    // The commander goes in first, and so takes the area in person.
    winners.sort_by_key(|force| force.leader != battle.host(winner).commander);
    enter(cx, &winners, area)?;
    cx.explain(AFTER, format_args!("The battle {battle} is over."));
    let dice = if is_attacker { rules.attacker_pursues } else { rules.defender_pursues };
    for force in forces_of(cx, battle.host(winner)) {
        if obstacles::why_held(cx, &force).is_none() {
            cx.edit::<Force>(&force.id)?.owed_move = Some(OwedMove::new(&battle.id, Duty::Pursue, dice));
            cx.explain(AFTER, format_args!("{force} may pursue, on {}.", text::counted(dice, "die", "dice")));
        }
    }
    Ok(Then::Done)
}

pub fn pursuits<'m>(world: &Theatre<'m>, force: &Force, areas: u32) -> Vec<Path<'m>> {
    let Some(here) = world.map().find(&force.area) else { return Vec::new() };
    world.map().paths(&here.id, areas, |to, link| obstacles::obstacle(world, force, here, to, link).is_none())
}

/// The force that a line names, with the move that it owes, which it must be free to make.
fn with_owed_move(
    cx: &mut Cx,
    id: &Id,
    wanted: fn(&Duty) -> bool,
    lack: &str,
) -> Result<(Rc<Force>, OwedMove), NotPlayed> {
    let force = cx.get::<Force>(id)?;
    require_command(cx, &force)?;
    let owed_move = cx.edit::<Force>(&force.id)?.owed_move.take().filter(|owed_move| wanted(&owed_move.duty));
    match (owed_move, obstacles::why_held(cx, &force)) {
        (Some(owed_move), None) => Ok((force, owed_move)),
        (None, _) => Err(Refusal::under(AFTER, format!("{force} {lack}")).into()),
        (_, Some(why)) => Err(Refusal::under(AFTER, why).into()),
    }
}

fn pursue(cx: &mut Cx, args: &PursueArgs) -> Outcome {
    let (force, owed_move) = with_owed_move(cx, &args.force, is_pursuit, "has not just won a battle")?;
    let dice = Die::D6.times(owed_move.dice).at_least(cx.figures().aftermath.needs);
    let areas = owed_move.areas.map_or_else(|| cx.throw(AFTER, "to pursue", &force.id, dice), Ok)?;
    let (paths, reach) = (pursuits(cx, &force, areas), text::counted(areas, "area", "areas"));
    cx.fact("areas", areas);
    let mut goal = args.area.clone();
    if args.ask && goal.is_none() && !paths.is_empty() {
        let ends =
            paths.iter().filter_map(|path| path.last().copied()).chain([cx.map().area(&force.area)?]).collect_vec();
        let picks = ends.iter().copied().map(area_pick).collect_vec();
        let place = cx.choose(AFTER, retreat::ENDS, &format!("Where does {force} go, within {reach}?"), &picks)?;
        goal = ends.get(place).map(|area| area.id.clone());
    }
    let Some(goal) = goal.as_ref().filter(|goal| **goal != force.area) else {
        if owed_move.areas.is_none() && !paths.is_empty() && goal.is_none() {
            cx.edit::<Force>(&force.id)?.owed_move = Some(OwedMove { areas: Some(areas), ..owed_move });
            cx.remind(AFTER, format_args!("{force} may go up to {reach}: `pursue` again to say where."));
        } else {
            cx.explain(AFTER, format_args!("{force} stays at {}.", cx.map().name_of(&force.area)));
        }
        return Ok(Then::Done);
    };
    let goal = cx.map().area(goal)?;
    let path = paths.into_iter().find(|path| path.last().is_some_and(|area| area.id == goal.id));
    for area in
        path.ok_or_else(|| Refusal::under(AFTER, format!("{force} has no open way to {goal} within {reach}")))?
    {
        if !enter(cx, &[cx.get(&force.id)?], area)? {
            break;
        }
    }
    Ok(Then::Done)
}

fn suggest_pursue(world: &Dialog, args: &PursueArgs, param: ParamName) -> Suggestion {
    if param == PursueArgs::ask {
        return retreat::suggest_ask(world.find::<Force>(&args.force).as_deref());
    }
    let Some(force) = world.find::<Force>(&args.force).filter(|_| param == PursueArgs::area) else {
        return Suggestion::among(with_duty(world, is_pursuit));
    };
    let paths = pursuits(world, &force, force.owed_move.as_ref().and_then(|owed_move| owed_move.areas).unwrap_or(0));
    only_among(paths.iter().filter_map(|path| path.last().copied()).map(area_pick).collect())
}

fn follow(cx: &mut Cx, args: &FollowArgs) -> Outcome {
    let (force, owed_move) = with_owed_move(cx, &args.force, is_following, "has no withdrawal to follow up")?;
    if args.stay {
        cx.explain(SECTION, format_args!("{force} stays at {}.", cx.map().name_of(&force.area)));
    } else if let Duty::Follow(area) = &owed_move.duty {
        enter(cx, &[force], cx.map().area(area)?)?;
    }
    Ok(Then::Done)
}
