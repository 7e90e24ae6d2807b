//! Who has won a round, and what becomes of the loser and the winner (10, 10.3).

use super::MeleeArgs;
use super::{Party, Stance, Toll};
use crate::systems::totw::prelude::*;
use crate::systems::totw::{losses, movement, vehicles};

/// The level of a defeat that leaves nothing of the loser.
const DESTROYED: u32 = 4;
const ROUTED: u32 = 3;

fn report(cx: &mut Cx, winner: &'static str, level: u32, inches: Inches) {
    cx.fact("winner", winner);
    cx.fact("level", level);
    cx.fact("inches", inches);
}

/// A defender with no moral fibre, caught in the open.
pub fn flight(cx: &mut Cx, defender: &Party) -> Outcome {
    let inches = cx.tables().melee.fled;
    for unit in &defender.units {
        cx.instruct("10", format_args!("{unit} will not stand: move it back {inches}\"."));
        cx.fall_back(&unit.id, inches)?;
        cx.place("10", &unit.id, &marker::SUPPRESSED, 1)?;
    }
    cx.fact("result", "fled");
    cx.fact("winner", Stance::Attacker);
    cx.fact("inches", inches);
    Ok(Then::Done)
}

/// The winner has no enemy left.
pub fn walk_over(cx: &mut Cx, winner: &Party, units_fought: usize) -> Outcome {
    report(cx, winner.stance.word(), DESTROYED, Inches::ZERO);
    follow_up(cx, winner, units_fought)?;
    Ok(Then::Done)
}

pub fn decide(cx: &mut Cx, args: &MeleeArgs, mut sides: [(&Party, Toll); 2]) -> Outcome {
    sides.sort_by_key(|(_, toll)| (toll.is_wiped_out, toll.lost));
    let [(winner, lighter), (loser, heavier)] = sides;
    if heavier.is_wiped_out {
        loser.units.iter().try_for_each(|unit| sweep_away_cheka(cx, unit))?;
        if !lighter.is_wiped_out {
            return walk_over(cx, winner, loser.units.len());
        }
        cx.explain("10", "Neither side has a figure left.");
        report(cx, "none", DESTROYED, Inches::ZERO);
        return Ok(Then::Done);
    }
    let margin = heavier.lost - lighter.lost;
    let level = if margin == 0 { 0 } else { level(cx, winner, loser, margin) };
    if level == 0 {
        cx.explain("10", "The round is drawn: fight again.");
        return Ok(Then::Again);
    }
    let stays_put = loser.stance == Stance::Attacker && args.from_building;
    let mut inches = None;
    for named in &loser.units {
        if let Some(unit) = cx.find::<Unit>(&named.id).filter(|unit| unit.is_active()) {
            let retreat = give_way(cx, args, &unit, level, stays_put)?;
            inches.get_or_insert(retreat);
        }
    }
    report(cx, winner.stance.word(), level, inches.unwrap_or_default());
    if winner.lead.is(Trait::Cossack) && winner.lead.arm == Arm::Cavalry {
        for unit in loser.units.iter().filter(|_| level < DESTROYED) {
            cx.base_mut(&unit.id)?.mark(&marker::PURSUED);
        }
    }
    follow_up(cx, winner, loser.units.len())?;
    Ok(Then::Done)
}

fn level(cx: &mut Cx, winner: &Party, loser: &Party, margin: u32) -> u32 {
    let (table, mut why) = (&cx.tables().melee, Modifiers::default());
    why.add_if(loser.training == Training::Regular, &table.regular_loser);
    why.add_if(loser.training == Training::Militia && winner.lead.arm == Arm::Cavalry, &table.militia_ridden_down);
    why.add_if(winner.lead.is(Trait::Cossack), &table.cossack_winner);
    why.add_if(loser.lead.is(Trait::Cossack), &table.cossack_loser);
    let level = margin.min(DESTROYED).saturating_add_signed(why.total()).min(DESTROYED);
    let breaks = loser.lead.is(Trait::Lmf) && (1..ROUTED).contains(&level);
    cx.say_with(Tone::Plain, "10", |_| {
        let why = if why == Modifiers::default() { String::new() } else { format!(" [{why}]") };
        let fibre = if breaks { ", and with no moral fibre it breaks" } else { "" };
        format!("{} is beaten by {margin}{why}: level {level}{fibre}.", loser.lead)
    });
    if breaks { ROUTED } else { level }
}

/// Applies a defeat to one of the loser's units, and returns how far it goes back.
fn give_way(cx: &mut Cx, args: &MeleeArgs, unit: &Unit, level: u32, stays_put: bool) -> Result<Inches, NotPlayed> {
    let tables = cx.tables();
    let is_backed = unit.cheka(cx).is_some();
    if level == DESTROYED || (is_backed && level == ROUTED) {
        let is_taken = unit.arm.is_on_rails() && args.capture;
        losses::remove(cx, "10", &unit.id, if is_taken { Status::Captured } else { Status::Destroyed })?;
        sweep_away_cheka(cx, unit)?;
        return Ok(Inches::ZERO);
    }
    if is_backed {
        cx.explain("Russia", format_args!("The Cheka keeps {unit} in its place."));
        losses::reduce(cx, "Russia", &unit.id, tables.periods.russia.cheka_toll)?;
        return Ok(Inches::ZERO);
    }
    if stays_put {
        cx.explain("10", format_args!("{unit} stays in its building."));
        cx.place("10", &unit.id, &marker::SUPPRESSED, 1)?;
        return Ok(Inches::ZERO);
    }
    if unit.arm.is_armour() && !vehicles::keeps_its_nerve(cx, unit)? {
        losses::remove(cx, "7.1.1", &unit.id, Status::Captured)?;
        return Ok(Inches::ZERO);
    }
    let (inches, marker, how) = match level {
        1 => (tables.melee.pushed_back, &marker::NO_ADVANCE, "facing the enemy"),
        2 => (tables.melee.thrown_back, &marker::STUNNED, "facing the enemy"),
        _ => (tables.melee.routed, &marker::ROUTED, "running"),
    };
    let inches = if unit.train(cx).is_some() { inches * tables.vehicles.trains.retreat_times } else { inches };
    cx.instruct("10", format_args!("Move {unit} back {inches}\", {how}."));
    cx.place("10", &unit.id, marker, 1)?;
    if unit.inside.is_some() {
        cx.edit::<Unit>(&unit.id)?.inside = None;
    }
    if !unit.arm.is_on_rails() {
        cx.fall_back(&unit.id, inches)?;
    }
    Ok(inches)
}

fn sweep_away_cheka(cx: &mut Cx, unit: &Unit) -> Result<(), Refusal> {
    unit.cheka(cx).map_or(Ok(()), |cheka| losses::remove(cx, "Russia", &cheka.id, Status::Destroyed))
}

/// Winning infantry halts. Cavalry may ride on, and in Russia it may have no choice.
fn follow_up(cx: &mut Cx, winner: &Party, units_fought: usize) -> Result<(), NotPlayed> {
    let lead = &winner.lead;
    if lead.arm != Arm::Cavalry {
        cx.explain("10.3", format_args!("{lead} has won, and halts."));
        return Ok(());
    }
    let is_headlong =
        lead.is(Trait::Cossack) || (cx.settings().period == Period::Russia && !stays_in_hand(cx, winner)?);
    if is_headlong || cx.settings().period == Period::Russia {
        cx.fact("pursuit", if is_headlong { "headlong" } else { "in-hand" });
    }
    cx.say_with(Tone::Reminder, "10.3", |world| {
        let cost = world.tables().melee.ride_on_cost * u32::try_from(units_fought).unwrap_or(u32::MAX);
        let rate = movement::rate(world, &*world.find::<Unit>(&lead.id)?, movement::Route::default());
        let (left, must) = ((rate.value - cost).max(Inches::ZERO), if is_headlong { "must" } else { "may" });
        Some(format!("{lead} has won, and {must} ride on {left}\", less what it has already moved."))
    });
    Ok(())
}

fn stays_in_hand(cx: &mut Cx, winner: &Party) -> Result<bool, NotPlayed> {
    let table = &cx.tables().periods.russia.in_hand;
    let needs = match winner.training {
        Training::Militia => table.militia,
        Training::Drilled => table.drilled,
        Training::Regular => table.regular,
    };
    let dice = Die::D6.one().at_least(signed(needs));
    Ok(roll_for(cx, "Russia", "to stay in hand", &winner.lead.id, dice, &winner.training)? > 0)
}
