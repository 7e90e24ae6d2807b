//! Retreat, break-out and surrender.

use itertools::Itertools;

use super::ways::{Ending, endings, lost_ground};
use super::{AFTER, Battle, Duty, OwedMove, Verdict, forces_of, ways};
use crate::engine::{
    Arg, Authority, Die, Id, NotPlayed, Outcome, ParamName, Pick, Refusal, Spec, Suggestion, Then, args, text,
};
use crate::systems::peninsular::data::Area;
use crate::systems::peninsular::ground::{area_pick, force_pick, only_among};
use crate::systems::peninsular::pieces::{FORCE, Force};
use crate::systems::peninsular::secrets::{announce, confide, require_command, staff};
use crate::systems::peninsular::{Cx, Dialog, Theatre, Verb, arrival, divisions, offer_if, sieges};

pub const ENDS: ParamName = ParamName::new("ends");

args! {
    struct RetreatArgs {
        force: Id = Arg::piece(FORCE, "The force"),
        area: Option<Id> = Arg::word("Where it ends, once the dice are rolled; towards supply if left out"),
        fortress: bool = Arg::key("It goes into the fortress there"),
        count: Option<u32> = Arg::key("After a draw: how many dice it rolls; with 0 it stays"),
        ask: bool = ask_arg(),
    }
}

pub fn verb() -> Verb {
    let spec = Spec::new("retreat", "Rolls for a force's retreat; given again, moves it")
        .section(AFTER)
        .key('r')
        .by(Authority::Owner)
        .choice(ENDS, "Where it ends, if `ask` is given");
    Verb::with_dialog(spec, retreat, suggest)
        .offered(|world| offer_if(world.forces().any(|force| errand_of(force).is_some()), "no force is retreating"))
}

pub fn ask_arg() -> Arg {
    Arg::key("Asks where it ends as soon as the dice are rolled").advanced()
}

/// A dialog asks at once, unless the dice have been rolled and it can offer the areas itself.
pub fn suggest_ask(force: Option<&Force>) -> Suggestion {
    let is_unrolled =
        force.and_then(|force| force.owed_move.as_ref()).is_some_and(|owed_move| owed_move.areas.is_none());
    Suggestion::relevant_if(is_unrolled).starting_at(Some("yes"))
}

fn errand_of(force: &Force) -> Option<&OwedMove> {
    force.owed_move.as_ref().filter(|owed_move| matches!(owed_move.duty, Duty::Retreat | Duty::FallBack))
}

/// Gives each force that must or may retreat its dice. A garrison goes back behind its walls instead.
pub fn order(cx: &mut Cx, battle: &Battle, verdict: Verdict) -> Result<(), NotPlayed> {
    let rules = &cx.figures().aftermath;
    for host in battle.hosts().into_iter().filter(|host| verdict.winner() != Some(host.alliance)) {
        let forces = forces_of(cx, host).into_iter().chain(cx.in_the_field(battle.area(), host.alliance));
        for (place, force) in forces.unique_by(|force| force.id.clone()).enumerate().filter(|(_, it)| !it.garrison) {
            let (duty, dice) = match place {
                _ if verdict == Verdict::Draw => (Duty::FallBack, rules.drawn_retreat),
                _ if host.alliance == battle.attacker.alliance => (Duty::Retreat, rules.attackers_retreat),
                0 => (Duty::Retreat, rules.main_defender_retreats),
                _ => (Duty::Retreat, rules.other_defenders_retreat),
            };
            let must = if duty == Duty::Retreat { "must retreat, on" } else { "may retreat, on up to" };
            cx.explain(AFTER, format_args!("{force} {must} {}.", text::counted(dice, "die", "dice")));
            cx.edit::<Force>(&force.id)?.owed_move = Some(OwedMove::new(&battle.id, duty, dice));
        }
    }
    Ok(())
}

fn roll(cx: &mut Cx, force: &Force, owed_move: &OwedMove, dice: u32) -> Result<OwedMove, NotPlayed> {
    let dice = Die::D6.times(dice).at_least(cx.figures().aftermath.needs);
    let least = u32::from(lost_ground(cx, owed_move).as_ref() == Some(&force.area));
    let areas = cx.throw(AFTER, "to retreat", &force.id, dice)?.max(least);
    let owed_move = OwedMove { areas: Some(areas), gaps: ways::gaps(cx, force, owed_move), ..owed_move.clone() };
    cx.edit::<Force>(&force.id)?.owed_move = Some(owed_move.clone());
    cx.fact("areas", areas);
    Ok(owed_move)
}

/// After a draw the player says how many dice he rolls, with `count` or by giving only so many faces.
fn dice_chosen(cx: &Cx, owed_move: &OwedMove, count: Option<u32>) -> Result<u32, Refusal> {
    let (most, is_free) = (owed_move.dice, owed_move.duty == Duty::FallBack);
    match count {
        Some(count) if count == most || (is_free && count < most) => Ok(count),
        Some(_) if is_free => Err(Refusal::under(AFTER, format!("after a draw a force rolls at most {most} dice"))),
        Some(_) => Err(Refusal::under(AFTER, format!("a beaten force rolls all its {most} dice"))),
        None if is_free && cx.gives_faces() => Ok(most.min(cx.faces_given() as u32)),
        None => Ok(most),
    }
}

fn listed(ways: &[Ending]) -> String {
    let name = |way: &Ending| format!("{}{}", way.end.id, if way.into_fortress { " (fortress)" } else { "" });
    text::listed(ways.iter().map(name).unique(), "or")
}

fn retreat(cx: &mut Cx, args: &RetreatArgs) -> Outcome {
    let force = cx.get::<Force>(&args.force)?;
    require_command(cx, &force)?;
    let ordered = errand_of(&force).ok_or_else(|| Refusal::under(AFTER, format!("{force} has no retreat to make")))?;
    let owed_move = match ordered.areas {
        Some(_) if args.count.is_some() => {
            return Err(Refusal::under(AFTER, format!("{force} has rolled already")).into());
        }
        Some(_) => ordered.clone(),
        None => roll(cx, &force, ordered, dice_chosen(cx, ordered, args.count)?)?,
    };
    let mut ways = endings(cx, &force, &owed_move);
    // Whether it fits into a fortress is a secret, so only its owner is offered one.
    let knows = staff(cx, &force).includes(cx.viewer());
    let is_open = |way: &Ending| knows || !way.into_fortress;
    if let Some(goal) = args.area.as_ref().filter(|_| !ways.is_empty()) {
        let goal = cx.map().area(goal)?;
        ways.retain(is_open);
        let chosen = ways.iter().find(|way| way.end.id == goal.id && (way.into_fortress || !args.fortress));
        let why = if ways.is_empty() {
            format!("{force} cannot end there; leave the area out")
        } else {
            format!("{force} can end his retreat only at {}", listed(&ways))
        };
        go(cx, &force, chosen.ok_or_else(|| Refusal::under(AFTER, why))?)?;
        return Ok(Then::Done);
    }
    let offered =
        ways.iter().filter(|way| is_open(way)).unique_by(|way| (&way.end.id, way.into_fortress)).collect_vec();
    let areas = text::counted(owed_move.areas.unwrap_or(0), "area", "areas");
    if args.ask && offered.len() > 1 {
        let word = |way: &Ending| if way.into_fortress { way.end.id.suffixed("fortress") } else { way.end.id.clone() };
        let picks = offered.iter().map(|way| Pick { value: word(way).to_string(), ..pick(way) }).collect_vec();
        let place = cx.choose(AFTER, ENDS, &format!("{force} has {areas} to go. Where does he end?"), &picks)?;
        end(cx, &force, offered.get(place).copied())?;
    } else if !args.ask && !ways.is_empty() && ordered.areas.is_none() && owed_move.areas > Some(0) {
        let (open, havens): (Vec<_>, Vec<_>) = ways.into_iter().partition(|way| !way.into_fortress);
        let ends = if open.is_empty() { String::new() } else { format!(" He can end at {}.", listed(&open)) };
        cx.instruct(AFTER, format_args!("{force} has {areas} to go.{ends} `retreat` again to say where."));
        if !havens.is_empty() {
            confide(cx, staff(cx, &force), AFTER, format_args!("He can also end at {}.", listed(&havens)));
        }
    } else {
        end(cx, &force, ways.first())?;
    }
    Ok(Then::Done)
}

/// With no way to go, the force surrenders.
fn end(cx: &mut Cx, force: &Force, way: Option<&Ending>) -> Result<(), NotPlayed> {
    let Some(way) = way else {
        cx.fact("result", "surrendered");
        return divisions::take_prisoner(cx, force);
    };
    go(cx, force, way)
}

/// Rolls for a retreat if that is still to do, and ends it as near as may be to `goal`, or else to supply.
pub fn towards(cx: &mut Cx, force: &Force, goal: Option<&Id>) -> Result<(), NotPlayed> {
    let Some(ordered) = errand_of(force) else { return Ok(()) };
    let owed_move = if ordered.areas.is_some() { ordered.clone() } else { roll(cx, force, ordered, ordered.dice)? };
    let ways = endings(cx, force, &owed_move);
    let best = ways.iter().min_by_key(|way| {
        let is_unasked_haven = way.into_fortress && Some(&way.end.id) != goal;
        (is_unasked_haven, ways::links_to_safety(cx, force, goal, way.end))
    });
    end(cx, force, best)
}

/// A force that has rolled to retreat after a draw must go.
pub fn complete_fall_backs(cx: &mut Cx) -> Result<(), NotPlayed> {
    let has_rolled = |it: &OwedMove| it.duty == Duty::FallBack && it.areas.is_some();
    cx.forces_where(|force| force.owed_move.as_ref().is_some_and(has_rolled))
        .iter()
        .try_for_each(|it| towards(cx, it, None))
}

/// Where a force that has rolled can end, and whether that is within a fortress.
pub fn ends_of_retreat<'m>(world: &Theatre<'m>, force: &Force) -> Vec<(&'m Area, bool)> {
    let ways = errand_of(force).filter(|it| it.areas.is_some()).map(|it| endings(world, force, it)).unwrap_or_default();
    ways.iter().map(|way| (way.end, way.into_fortress)).unique_by(|(area, within)| (&area.id, *within)).collect()
}

fn pick(way: &Ending) -> Pick {
    match (way.gap, way.into_fortress) {
        (Some(gap), _) => area_pick(way.end).label(format_args!("{}, breaking out through {gap}", way.end)),
        (None, true) => area_pick(way.end).label(format_args!("{}, into the fortress", way.end)),
        (None, false) => area_pick(way.end),
    }
}

fn go(cx: &mut Cx, force: &Force, way: &Ending) -> Result<(), NotPlayed> {
    cx.edit::<Force>(&force.id)?.owed_move = None;
    if let Some(gap) = way.gap {
        announce(cx, AFTER, format_args!("{force} breaks out through {gap}."));
        let ui = cx.ui(force).div_ceil(cx.figures().aftermath.break_out_divisor);
        divisions::charge(cx, &force.id, ui, None, "for breaking out")?;
    }
    let does = if way.path.is_empty() { "stays at" } else { "retreats to" };
    announce(cx, AFTER, format_args!("{force} {does} {}.", way.end));
    way.path.iter().try_for_each(|area| arrival::pass_into(cx, &force.id, area))?;
    cx.fact("area", way.end.id.clone());
    if way.into_fortress { sieges::go_within(cx, force, way.end) } else { Ok(()) }
}

fn suggest(world: &Dialog, args: &RetreatArgs, param: ParamName) -> Suggestion {
    if param == RetreatArgs::force {
        let forces = world.forces().filter(|force| errand_of(force).is_some());
        return Suggestion::among(forces.map(|force| force_pick(world, force)));
    }
    let force = world.find::<Force>(&args.force);
    if param == RetreatArgs::ask {
        return suggest_ask(force.as_deref());
    }
    if param == RetreatArgs::count {
        let choice = force.as_deref().and_then(errand_of).filter(|it| it.duty == Duty::FallBack && it.areas.is_none());
        let counts = choice.into_iter().flat_map(|it| 0..=it.dice);
        return only_among(counts.map(Pick::new).collect()).starting_at(choice.map(|it| it.dice));
    }
    let rolled = force.as_ref().and_then(|force| Some((force, errand_of(force).filter(|it| it.areas.is_some())?)));
    let ways = rolled.map(|(force, owed_move)| endings(world, force, owed_move)).unwrap_or_default();
    if param == RetreatArgs::fortress {
        return Suggestion::relevant_if(
            ways.iter().any(|way| way.into_fortress && args.area.as_ref() == Some(&way.end.id)),
        );
    }

    only_among(ways.iter().unique_by(|way| &way.end.id).map(pick).collect())
}
