//! Commanders, and the roll for the ground.

use std::cmp::Ordering;
use std::rc::Rc;

use super::{
    Arm, Arrival, Battle, BattleArgs, Host, SECTION, Stage, at_stage, combatants, guns, offer_at, order, spec,
    suggest_at,
};
use crate::engine::{DiceRow, Die, Id, Modifiers, NotPlayed, Outcome, Roll, Then};
use crate::systems::peninsular::data::{Event, Rank};
use crate::systems::peninsular::pieces::Force;
use crate::systems::peninsular::secrets::require_part;
use crate::systems::peninsular::{Cx, Theatre, Verb};

pub fn verb() -> Verb {
    let help = "Draws up both orders of battle, then rolls for each commander and for the ground, the attacker first";
    Verb::with_dialog(spec("deploy", help), deploy, |world, _, _| suggest_at(world, Stage::Deploying))
        .offered(|world| offer_at(world, Stage::Deploying))
}

fn deploy(cx: &mut Cx, args: &BattleArgs) -> Outcome {
    let battle = at_stage(cx, &args.battle, Stage::Deploying)?;
    require_part(cx, &combatants(cx, &battle))?;
    lay_out(cx, &battle)
}

pub fn lay_out(cx: &mut Cx, before: &Battle) -> Outcome {
    let mut battle = before.clone();
    let (mut dice, mut formations) = (cx.stream(format_args!("order of battle {battle}")), 0);
    for host in [&mut battle.attacker, &mut battle.defender] {
        let Some(force) = commanding(cx, host) else { continue };
        (host.commander, host.player) = (force.leader.clone(), force.player());
        host.formations = order::draw_up(cx, host, &force, formations, &mut dice)?;
        guns::place(cx, &before.id, host, &guns::proposal(cx, host));
        order::number(cx, host);
        formations += host.formations.len();
    }
    let better = roll_commanders(cx, &mut battle)?;
    battle.deployment = roll_for_ground(cx, &battle, better)?;
    cx.stand_in("the tables of commanders, unit types, quality and guns", "peninsular/troops.ron");
    cx.stand_in("the cavalry divisors", "peninsular/armies.ron");
    for sentence in battle.hosts().map(strength).iter().chain(&battle.deployment) {
        cx.instruct(SECTION, sentence);
    }
    cx.remind(
        SECTION,
        "This order of battle is a proposal: each player may `form` his units and place his `batteries`.",
    );
    battle.stage = Stage::Waiting;
    *cx.edit::<Battle>(&before.id)? = battle;
    Ok(Then::Done)
}

/// The force of the senior commander who is there at the start.
pub fn commanding(world: &Theatre, host: &Host) -> Option<Rc<Force>> {
    let present = host.forces.iter().filter(|contingent| contingent.arrival == Arrival::AtStart);
    present.filter_map(|contingent| world.find::<Force>(&contingent.force)).min_by(|a, b| a.leader.cmp(&b.leader))
}

/// "French under Soult (average): 100 UI of infantry, 17 of cavalry and 6 batteries."
pub fn strength(host: &Host) -> String {
    let (foot, horse) = (host.ui_of(&[Arm::Infantry]), host.ui_of(&[Arm::Cavalry, Arm::LightCavalry]));
    let guns = host.units().filter(|unit| unit.arm == Arm::Artillery).count();
    let (side, name, quality) = (host.alliance.name(), &host.commander.name, &host.quality);
    format!("{side} under {name} ({quality}): infantry {foot} UI, cavalry {horse} UI, artillery units {guns}.")
}

/// The totals of one die for each side, the attacker's first.
fn opposed(
    cx: &mut Cx,
    battle: &Battle,
    purpose: &str,
    die: Die,
    modifiers: &[Modifiers; 2],
) -> Result<[i32; 2], NotPlayed> {
    let sides = battle.hosts().map(|host| Id::new(host.alliance.word()));
    let rows = sides.iter().zip(modifiers).map(|(side, why)| DiceRow::new(side, die.one()).why(why));
    let mut faces = cx.roll(&Roll::new(SECTION, purpose).rows(rows))?.into_iter();
    Ok(modifiers.each_ref().map(|modifiers| modifiers.total().saturating_add_unsigned(faces.next().unwrap_or(0))))
}

/// Dices each commander's quality, and says how the attacker's compares. A gifted commander is always the better.
fn roll_commanders(cx: &mut Cx, battle: &mut Battle) -> Result<Ordering, NotPlayed> {
    let table = &cx.tables().troops.commanders;
    let faces = opposed(cx, battle, "for their commander", Die::Sided(table.len() as u32), &Default::default())?;
    for (host, face) in [&mut battle.attacker, &mut battle.defender].into_iter().zip(faces) {
        host.quality = table.get((face.unsigned_abs() as usize).saturating_sub(1)).cloned().unwrap_or_default();
    }
    let [attacker, defender] =
        battle.hosts().map(|host| (host.commander.gifted, table.iter().position(|quality| *quality == host.quality)));
    Ok(attacker.cmp(&defender))
}

fn roll_for_ground(cx: &mut Cx, battle: &Battle, better: Ordering) -> Result<Vec<String>, NotPlayed> {
    let rules = &cx.figures().deployment;
    let modifiers = battle.hosts().map(|host| {
        let (is_defender, mut modifiers) = (host.alliance == battle.defender.alliance, Modifiers::default());
        modifiers.add_if(if is_defender { better.is_lt() } else { better.is_gt() }, &rules.better);
        modifiers.add_if(host.commander.rank == Rank::Acting, &rules.acting);
        modifiers.add_if(is_defender, &rules.defending);
        modifiers.add_if(host.cards.contains(&Event::KeptItInMyPocket), &rules.pocket);
        modifiers
    });
    let [attack, defence] = opposed(cx, battle, "for the ground", Die::D6, &modifiers)?;
    let [attackers, defenders] = battle.hosts().map(|host| host.alliance);
    cx.explain(SECTION, format_args!("The attacker has {attack}, and the defender {defence}."));
    let (picks, first, how) = if attack == defence {
        let (higher, lower) = if roll_off(cx, battle)? { (attackers, defenders) } else { (defenders, attackers) };
        (higher, lower, "Deploy a division at a time, the {} first.")
    } else {
        let doubles = |one: i32, other: i32| one > other && one >= other.saturating_mul(2);
        let picks = if doubles(attack, defence) { attackers } else { defenders };
        (picks, if doubles(defence, attack) { attackers } else { defenders }, "The {} deploy first.")
    };
    cx.fact("picks", picks);
    cx.fact("first", first);
    Ok(vec![format!("The {} pick the table side.", picks.name()), how.replace("{}", first.name())])
}

/// Whether the attacker wins a plain roll, thrown again on a tie.
fn roll_off(cx: &mut Cx, battle: &Battle) -> Result<bool, NotPlayed> {
    let sides = battle.hosts().map(|host| Id::new(host.alliance.word()));
    let rows = sides.iter().map(|side| DiceRow::new(side, Die::D6.one()));
    let [attack, defence] = cx.roll_off(&Roll::new(SECTION, "to roll off").rows(rows))?;
    Ok(attack > defence)
}
