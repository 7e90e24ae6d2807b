//! Retreat, break-out and surrender.

use itertools::Itertools;

use super::{AFTER, Battle, Duty, OwedMove, Verdict, forces_of};
use crate::engine::{
    Arg, Authority, Die, Id, NotPlayed, Outcome, ParamName, Refusal, Spec, Suggestion, Then, args, text,
};
use crate::systems::peninsular::data::{Alliance, Area, Feature, Link, LinkFeature, Path};
use crate::systems::peninsular::ground::{area_pick, force_pick, only_among};
use crate::systems::peninsular::pieces::{FORCE, Force};
use crate::systems::peninsular::secrets::{announce, confide, require_command, staff};
use crate::systems::peninsular::{Cx, Dialog, Theatre, Verb, divisions, march, offer_if, sieges};

args! {
    struct RetreatArgs {
        force: Id = Arg::piece(FORCE, "The force"),
        area: Option<Id> = Arg::word("Where it ends, once the dice are rolled; towards supply if left out"),
        fortress: bool = Arg::key("It goes into the fortress there"),
    }
}

pub fn verb() -> Verb {
    let spec = Spec::new("retreat", "Rolls for a force's retreat; given again, moves it")
        .section(AFTER)
        .key('r')
        .by(Authority::Owner);
    Verb::with_dialog(spec, retreat, suggest)
        .offered(|world| offer_if(world.forces().any(|force| errand_of(force).is_some()), "no force is retreating"))
}

/// One way in which a retreat could end.
struct Ending<'m> {
    /// The areas entered. It passes by the one through which it breaks out.
    path: Path<'m>,
    end: &'m Area,
    gap: Option<&'m Area>,
    into_fortress: bool,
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
            let must = if duty == Duty::Retreat { "must" } else { "may" };
            cx.explain(AFTER, format_args!("{force} {must} retreat, on {}.", text::counted(dice, "die", "dice")));
            cx.edit::<Force>(&force.id)?.owed_move = Some(OwedMove::new(&battle.id, duty, dice));
        }
    }
    Ok(())
}

/// Whether troops who are falling back can take this step.
pub fn is_free(world: &Theatre, alliance: Alliance, area: &Area, link: &Link) -> bool {
    is_land(world, alliance, area, link)
        && !world.is_occupied_by(&area.id, alliance.enemy())
        && !sieges::must_invest(world, area, alliance)
}

/// Whether they could take it if no enemy stood in the way.
fn is_land(world: &Theatre, alliance: Alliance, area: &Area, link: &Link) -> bool {
    !link.is(LinkFeature::Sea) && (!area.is(Feature::Impregnable) || world.holder(area) == Some(alliance))
}

/// The area that the winner will take, which the beaten must leave and may not enter.
fn lost_ground(world: &Theatre, owed_move: &OwedMove) -> Option<Id> {
    let battle =
        world.find::<Battle>(&owed_move.battle).filter(|it| owed_move.duty == Duty::Retreat && !it.is_assault)?;
    Some(battle.area().clone())
}

fn roll(cx: &mut Cx, force: &Force, owed_move: &OwedMove) -> Result<OwedMove, NotPlayed> {
    let dice = Die::D6.times(owed_move.dice).at_least(cx.figures().aftermath.needs);
    let lost = lost_ground(cx, owed_move);
    let areas = cx.throw(AFTER, "to retreat", &force.id, dice)?.max(u32::from(lost.as_ref() == Some(&force.area)));
    let enemy_ui =
        |area: &Area| cx.ui_of_all(&cx.forces_where(|it| it.area == area.id && it.alliance != force.alliance));
    let exits = cx.map().neighbours(&force.area).filter(|(area, _)| Some(&area.id) != lost.as_ref()).collect_vec();
    let is_surrounded = exits.iter().all(|(area, link)| !is_free(cx, force.alliance, area, link));
    let gaps = exits.iter().filter(|(area, link)| {
        is_surrounded && is_land(cx, force.alliance, area, link) && enemy_ui(area) < cx.ui(force)
    });
    let owed_move =
        OwedMove { areas: Some(areas), gaps: gaps.map(|(area, _)| area.id.clone()).collect(), ..owed_move.clone() };
    cx.edit::<Force>(&force.id)?.owed_move = Some(owed_move.clone());
    cx.fact("areas", areas);
    Ok(owed_move)
}

/// Every way in which the retreat could end, those nearest to supply first and fortresses last.
fn ways<'m>(world: &Theatre<'m>, force: &Force, owed_move: &OwedMove) -> Vec<Ending<'m>> {
    let (map, areas, lost) = (world.map(), owed_move.areas.unwrap_or(0), lost_ground(world, owed_move));
    let Some(here) = map.find(&force.area) else { return Vec::new() };
    let free = |area: &Area, link: &Link| {
        area.id != here.id && Some(&area.id) != lost.as_ref() && is_free(world, force.alliance, area, link)
    };
    let way =
        |path: Path<'m>, gap, into_fortress| Ending { end: path.last().unwrap_or(&here), path, gap, into_fortress };
    let within_reach = [Vec::new()].into_iter().chain(map.paths(&here.id, areas, free)).collect_vec();
    let mut ways = match (owed_move.duty == Duty::FallBack || areas == 0, within_reach.len()) {
        (true, _) => within_reach.iter().map(|path| way(path.clone(), None, false)).collect_vec(),
        (false, 2..) => within_reach
            .iter()
            .max_set_by_key(|it| it.len())
            .into_iter()
            .map(|it| way(it.clone(), None, false))
            .collect(),
        (false, _) => {
            let beyond = |gap: &Area| map.paths(&gap.id, (areas - 1).max(1), free).into_iter().max_set_by_key(Vec::len);
            let gaps = owed_move.gaps.iter().filter_map(|id| map.find(id));
            gaps.flat_map(|gap| beyond(gap).into_iter().map(move |path| way(path, Some(gap), false))).collect()
        }
    };
    let is_source = |area: &Area| area.gives_supply() && world.holder(area) == Some(force.alliance);
    ways.sort_by_cached_key(|way| (!way.path.is_empty(), map.nearest(&way.end.id, is_source).map(|(_, links)| links)));
    let alone = [force.clone().into()];
    let havens = within_reach.into_iter().map(|path| way(path, None, true));
    ways.extend(havens.filter(|way| !force.veiled && sieges::why_no_room(world, &alone, way.end).is_none()));
    ways
}

fn listed(ways: &[Ending]) -> String {
    let name = |way: &Ending| format!("{}{}", way.end.id, if way.into_fortress { " (fortress)" } else { "" });
    text::listed(ways.iter().map(name).unique(), "or")
}

fn retreat(cx: &mut Cx, args: &RetreatArgs) -> Outcome {
    let force = cx.get::<Force>(&args.force)?;
    require_command(cx, &force)?;
    let ordered = errand_of(&force).ok_or_else(|| Refusal::under(AFTER, format!("{force} has no retreat to make")))?;
    let owed_move = if ordered.areas.is_some() { ordered.clone() } else { roll(cx, &force, ordered)? };
    let mut ways = ways(cx, &force, &owed_move);
    if let Some(goal) = args.area.as_ref().filter(|_| !ways.is_empty()) {
        let goal = cx.map().area(goal)?;
        // Whether it fits into a fortress is a secret, so only its owner is offered one.
        let knows = staff(cx, &force).includes(cx.viewer());
        ways.retain(|way| knows || !way.into_fortress);
        let chosen = ways.iter().find(|way| way.end.id == goal.id && (way.into_fortress || !args.fortress));
        let why = if ways.is_empty() {
            format!("{force} cannot end there; leave the area out")
        } else {
            format!("{force} can end its retreat only at {}", listed(&ways))
        };
        go(cx, &force, chosen.ok_or_else(|| Refusal::under(AFTER, why))?)?;
        return Ok(Then::Done);
    }
    match (ways.first(), owed_move.areas) {
        (None, _) => {
            divisions::take_prisoner(cx, &force)?;
            cx.fact("result", "surrendered");
        }
        (Some(_), Some(areas @ 1..)) if ordered.areas.is_none() => {
            let areas = text::counted(areas, "area", "areas");
            cx.explain(AFTER, format_args!("{force} has {areas} to go: `retreat` again to say where."));
            confide(cx, staff(cx, &force), AFTER, format_args!("It can end at {}.", listed(&ways)));
        }
        (Some(way), _) => go(cx, &force, way)?,
    }
    Ok(Then::Done)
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
    march::arrive_by(cx, &force.id, &way.path)?;
    cx.fact("area", way.end.id.clone());
    if way.into_fortress { sieges::go_within(cx, force, way.end) } else { Ok(()) }
}

fn suggest(world: &Dialog, args: &RetreatArgs, param: ParamName) -> Suggestion {
    if param == RetreatArgs::force {
        let forces = world.forces().filter(|force| errand_of(force).is_some());
        return Suggestion::among(forces.map(|force| force_pick(world, force)));
    }
    let force = world.find::<Force>(&args.force);
    let rolled = force.as_ref().and_then(|force| Some((force, errand_of(force).filter(|it| it.areas.is_some())?)));
    let ways = rolled.map(|(force, owed_move)| ways(world, force, owed_move)).unwrap_or_default();
    if param == RetreatArgs::fortress {
        return Suggestion::relevant_if(
            ways.iter().any(|way| way.into_fortress && args.area.as_ref() == Some(&way.end.id)),
        );
    }
    let pick = |way: &Ending| match (way.gap, way.into_fortress) {
        (Some(gap), _) => area_pick(way.end).label(format_args!("{}, breaking out through {gap}", way.end)),
        (None, true) => area_pick(way.end).label(format_args!("{}, into the fortress", way.end)),
        (None, false) => area_pick(way.end),
    };
    only_among(ways.iter().unique_by(|way| &way.end.id).map(pick).collect())
}
