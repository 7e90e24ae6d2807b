//! A battle's result: losses, points and green pins, and the umpire's correction of them.

use std::rc::Rc;

use itertools::Itertools;

use super::{
    AFTER, Arm, Battle, DeployedFormation, Host, Stage, Toll, Unit, Verdict, at_stage, cancel_errands, combatants,
    offer_at, retreat, suggest_at,
};
use crate::engine::{
    Arg, Id, NotPlayed, Outcome, ParamName, Pick, Refusal, Spec, Suggestion, Then, Viewer, args, text,
};
use crate::systems::peninsular::ground::only_among;
use crate::systems::peninsular::pieces::{BATTLE, Division, Force, GREEN_PIN, Player};
use crate::systems::peninsular::secrets::{confide, division_staff};
use crate::systems::peninsular::{Cx, Dialog, Verb, attrition, divisions, points};

args! {
    struct ResultArgs {
        battle: Id = Arg::piece(BATTLE, "The battle"),
        winner: Verdict = Arg::key("Who won"),
        hurt: Vec<Id> = Arg::key("Infantry units that took any loss").or_none(),
        broken: Vec<Id> = Arg::key("Units routed, destroyed or at 0 UI").or_none(),
        spent: Vec<Id> = Arg::key("Light cavalry units too weak to pursue").or_none(),
        added: Vec<Id> = Arg::key("Units that were formed at the table, each by its formation's letter and a new number").advanced(),
        added_light as "added-light": Vec<Id> = Arg::key("The same, for light cavalry").advanced(),
    }
}

pub fn verb() -> Verb {
    let spec =
        Spec::new("result", "Brings back a battle's result; the umpire corrects one with force=yes").section(AFTER);
    Verb::with_dialog(spec, result, suggest).offered(|world| offer_at(world, Stage::Waiting))
}

/// The arms that each of the line's lists takes.
fn takes(key: ParamName, unit: &Unit) -> bool {
    match key {
        ResultArgs::hurt => unit.arm == Arm::Infantry,
        ResultArgs::spent => unit.arm == Arm::LightCavalry,
        _ => key == ResultArgs::broken,
    }
}

fn suggest(world: &Dialog, args: &ResultArgs, param: ParamName) -> Suggestion {
    match (param, world.find::<Battle>(&args.battle)) {
        (ResultArgs::battle, _) => suggest_at(world, Stage::Waiting),
        (ResultArgs::winner, _) | (_, None) => Suggestion::default(),
        (_, Some(battle)) => {
            let picks = battle.hosts().into_iter().flat_map(|host| {
                let units = host.units().filter(|unit| takes(param, unit));
                units.map(|unit| Pick::new(&unit.id).label(format_args!("{}: {}", host.alliance.name(), unit.name)))
            });
            only_among(picks.collect())
        }
    }
}

fn result(cx: &mut Cx, args: &ResultArgs) -> Outcome {
    let (battle, verdict) = (with_added_units(&*cx.get::<Battle>(&args.battle)?, args)?, args.winner);
    let units = || battle.hosts().into_iter().flat_map(Host::units).map(|unit| &unit.id);
    if battle.verdict.is_some() {
        take_back(cx, &battle)?;
    } else {
        at_stage(cx, &args.battle, Stage::Waiting)?;
    }
    if let Some(id) = itertools::chain!(&args.hurt, &args.broken, &args.spent).find(|id| !units().contains(id)) {
        return Err(Refusal::new(text::unknown("unit in this battle", id.as_str(), units().map(Id::as_str))).into());
    }
    let outcome = verdict.winner().map_or("drawn".to_owned(), |side| format!("won by the {}", side.name()));
    cx.explain(AFTER, format_args!("The {} is {outcome}.", battle.title()));
    cx.fact("winner", verdict);
    for host in battle.hosts() {
        count_losses(cx, args, &battle, host, verdict.winner() == Some(host.alliance.enemy()))?;
    }
    if battle.verdict != Some(verdict) {
        decide(cx, &battle, verdict)?;
    }
    Ok(Then::Done)
}

fn with_added_units(battle: &Battle, args: &ResultArgs) -> Result<Battle, Refusal> {
    let mut battle = battle.clone();
    for id in args.added.iter().chain(&args.added_light) {
        let letters = id.as_str().trim_end_matches(|c: char| c.is_ascii_digit());
        let mut formations = battle.attacker.formations.iter_mut().chain(&mut battle.defender.formations);
        let formation =
            formations.find(|it| it.id.is(letters) && it.ui() > 0 && it.units.iter().all(|unit| unit.id != *id));
        let formation =
            formation.ok_or_else(|| Refusal::new(format!("`{id}` is not a formation's letter with a new number")))?;
        let horse = if args.added_light.contains(id) { Arm::LightCavalry } else { Arm::Cavalry };
        let arm = if formation.is_cavalry() { horse } else { Arm::Infantry };
        formation.units.push(Unit { id: id.clone(), arm, ..Unit::default() });
    }
    Ok(battle)
}

/// Gives back the losses of the earlier result.
fn take_back(cx: &mut Cx, battle: &Battle) -> Result<(), NotPlayed> {
    if *cx.viewer() != Viewer::Umpire {
        return Err(Refusal::under(AFTER, format!("{battle} has its result, which only the umpire can correct")).into());
    }
    cx.forbid(AFTER, format_args!("{battle} has its result already"))?;
    cx.explain(AFTER, "The earlier result's losses are given back.");
    for toll in std::mem::take(&mut cx.edit::<Battle>(&battle.id)?.tolls) {
        if cx.find::<Division>(&toll.division).is_some() {
            let division = cx.edit::<Division>(&toll.division)?;
            division.discharge(toll.in_hospital, toll.until);
            division.resize(division.strength.saturating_add(toll.lost));
            division.dead.entry(toll.player.clone()).and_modify(|dead| *dead = dead.saturating_sub(toll.lost));
            division.dead.retain(|_, dead| *dead > 0);
            let player = cx.edit::<Player>(&toll.player)?;
            player.lost = player.lost.saturating_sub(toll.lost);
        }
    }
    for force in cx.forces_where(|force| !force.debts.is_empty()) {
        cx.edit::<Force>(&force.id)?.debts.retain(|debt| debt.battle.as_ref() != Some(&battle.id));
    }
    Ok(())
}

fn count_losses(
    cx: &mut Cx,
    args: &ResultArgs,
    battle: &Battle,
    host: &Host,
    is_beaten: bool,
) -> Result<(), NotPlayed> {
    // A correction keeps the day of return that the first result gave.
    let until = battle.tolls.iter().map(|toll| toll.until).max().filter(|until| *until > 0);
    let (until, mut cases_so_far) = (until.unwrap_or(attrition::return_turn(cx)), 0);
    for formation in &host.formations {
        let (foot, others): (Vec<_>, Vec<_>) = formation.units.iter().partition(|unit| unit.arm == Arm::Infantry);
        let broken = |units: &[&Unit]| units.iter().filter(|unit| args.broken.contains(&unit.id)).count() as u32;
        let cases =
            foot.iter().filter(|unit| args.hurt.contains(&unit.id) || args.broken.contains(&unit.id)).count() as u32;
        // Every second case of the beaten side is lost for good.
        let left_behind = if is_beaten { (cases_so_far + cases) / 2 - cases_so_far / 2 } else { 0 };
        cases_so_far += cases;
        if let Some(division) = formation.division.as_ref().and_then(|id| cx.find::<Division>(id)).filter(|_| cases > 0)
        {
            take_toll(cx, &battle.id, &division, broken(&foot) + left_behind, cases - left_behind, until)?;
        }
        let why = format!("for the cavalry or guns broken in {}", formation.id);
        charge(cx, battle, host, Some(formation), broken(&others), &why)?;
    }
    if is_beaten {
        let enemies = battle.host(host.alliance.enemy()).units();
        let fresh = enemies
            .filter(|it| it.arm == Arm::LightCavalry && !args.broken.contains(&it.id) && !args.spent.contains(&it.id));
        let ui = fresh.count() as u32 * cx.figures().aftermath.cavalry_takes;
        charge(cx, battle, host, None, ui, "to the enemy's light cavalry")?;
    }
    Ok(())
}

fn take_toll(
    cx: &mut Cx,
    battle: &Id,
    division: &Division,
    lost: u32,
    cases: u32,
    until: u32,
) -> Result<(), NotPlayed> {
    let lost = divisions::strike_off(cx, &division.id, lost)?;
    let cases = if until > cx.turn_state().turn { cases } else { 0 };
    let in_hospital = cx.edit::<Division>(&division.id)?.admit(cases, until);
    let toll = Toll { division: division.id.clone(), player: division.player(), lost, in_hospital, until };
    cx.edit::<Battle>(battle)?.tolls.push(toll);
    let text = format_args!("{division} loses {lost} UI, and sends {in_hospital} to hospital until turn {until}.");
    confide(cx, division_staff(cx, division), AFTER, text);
    Ok(())
}

/// Charges a formation's force, or else the side's main one. By a correction they may have merged into others.
fn charge(
    cx: &mut Cx,
    battle: &Battle,
    host: &Host,
    own: Option<&DeployedFormation>,
    ui: u32,
    why: &str,
) -> Result<(), NotPlayed> {
    let force_now = |formation: &DeployedFormation| {
        let division = formation.division.as_ref().and_then(|id| cx.find::<Division>(id));
        division.and_then(|division| cx.force_of(&division)).or_else(|| cx.find::<Force>(&formation.force))
    };
    let force: Option<Rc<Force>> = own.into_iter().chain(&host.formations).find_map(force_now);
    force.map_or(Ok(()), |force| divisions::charge(cx, &force.id, ui, Some(&battle.id), why))
}

/// What follows from who won: points, pins and retreats.
fn decide(cx: &mut Cx, battle: &Battle, verdict: Verdict) -> Result<(), NotPlayed> {
    points::revoke(cx, &battle.id)?;
    cancel_errands(cx, &battle.id)?;
    if let Some(winner) = verdict.winner() {
        points::award_victory(cx, battle, winner, battle.host(winner.enemy()).ui_of(&[Arm::Infantry]))?;
    }
    let forces = combatants(cx, battle);
    let pins = forces.iter().map(|force| (force.id.clone(), force.area.clone())).collect_vec();
    let is_elsewhere = |force: &Rc<Force>| cx.battle_of(force).is_some_and(|other| other.id != battle.id);
    let have_moved = battle.verdict.is_some() && (pins != battle.pins || forces.iter().any(is_elsewhere));
    let record = cx.edit::<Battle>(&battle.id)?;
    record.verdict = Some(verdict);
    record.stage = if have_moved || verdict == Verdict::Draw { Stage::Over } else { Stage::Decided };
    if have_moved {
        cx.caution(
            AFTER,
            "Pins have moved since the first result, and stay where they are: `set` and `hold` correct them.",
        );
        return Ok(());
    }
    if battle.verdict.is_none() {
        record.pins = pins;
        forces.iter().try_for_each(|force| cx.place(AFTER, &force.id, &GREEN_PIN, 1))?;
    }
    retreat::order(cx, battle, verdict)
}
