//! How many dice a side throws: the book's ten steps, rounding up at each.

use super::MeleeArgs;
use super::{Armoured, Ground, Party, Stance};
use crate::systems::totw::prelude::*;
use crate::systems::totw::working::Working;

fn plus(more: u32) -> impl Fn(u32) -> u32 {
    move |dice| dice.saturating_add(more)
}

fn plus_percent(percent: u32) -> impl Fn(u32) -> u32 {
    move |dice| dice.saturating_add(dice.saturating_mul(percent).div_ceil(100))
}

fn halved(dice: u32) -> u32 {
    dice.div_ceil(2)
}

fn figures(world: &World, unit: &Unit) -> u32 {
    match unit.arm {
        Arm::Mg | Arm::Tchanka | Arm::Gun => unit.strength.saturating_mul(world.tables().melee.crew_figure),
        Arm::Engine | Arm::Carriage => halved(unit.strength),
        _ => unit.strength,
    }
}

/// Half the points of each closed carriage that the side's units ride in.
fn carriages(world: &World, party: &Party) -> u32 {
    let is_first_in =
        |(place, unit): &(usize, &Rc<Unit>)| !party.units.iter().take(*place).any(|it| it.aboard == unit.aboard);
    let ridden = party.units.iter().enumerate().filter(is_first_in).filter_map(|(_, unit)| unit.carriage(world));
    ridden.filter(|carriage| !carriage.open).map(|carriage| halved(carriage.strength)).fold(0, u32::saturating_add)
}

/// The dice for its own command's officer, if he is with one of its units.
fn officer(world: &World, party: &Party) -> u32 {
    let table = &world.tables().melee;
    let id = party.command.as_ref().and_then(|command| command.officer_id.as_ref());
    let present = id.filter(|id| party.units.iter().any(|unit| unit.leaders.contains(id)));
    let officer = present.and_then(|id| world.find::<Leader>(id)).filter(|officer| officer.is_active());
    officer.map_or(0, |officer| if officer.hero { table.hero } else { table.officer })
}

fn is_leaderless(world: &World, party: &Party) -> bool {
    party.command.as_ref().is_none_or(|command| command.living_officer(world).is_none())
}

fn is_a_charge(args: &MeleeArgs, us: &Party, them: &Party) -> bool {
    let usual = if them.is_in_cover() || them.lead.aboard.is_some() { Ground::Bad } else { Ground::Open };
    us.lead.arm == Arm::Cavalry && them.lead.arm == Arm::Infantry && args.going.unwrap_or(usual) == Ground::Open
}

pub fn pool(world: &World, args: &MeleeArgs, us: &Party, them: &Party) -> Working<u32> {
    let (table, lead) = (&world.tables().melee, &us.lead);
    let attacks = us.stance == Stance::Attacker;
    let has_armour = match args.armour {
        Armoured::None => false,
        Armoured::Attacker => attacks,
        Armoured::Defender => !attacks,
        Armoured::Both => true,
    };
    let mut dice =
        Working::new("figures", us.units.iter().map(|unit| figures(world, unit)).fold(0, u32::saturating_add));
    dice.step("carriage", plus(carriages(world, us)));
    dice.step_if(attacks && lead.is(Trait::Aggressive), "aggressive", plus_percent(table.aggressive_percent));
    dice.step_if(!attacks && us.is_in_cover(), "cover", plus_percent(table.cover_percent));
    dice.step_if(has_armour, "armour", plus(table.armour_support));
    dice.step_if(attacks && is_a_charge(args, us, them), "charge", |dice| dice.saturating_mul(table.charge_times));
    dice.step("officer", plus(officer(world, us)));
    dice.step_if(is_leaderless(world, them), "enemy leaderless", plus(table.enemy_leaderless));
    dice.step_if(attacks && (args.flag || us.has(world, Role::Priest)), "flag", plus(table.flag));
    dice.step_if(attacks && lead.arm == Arm::Cavalry && lead.is(Trait::Lances), "lances", plus(table.lances));
    dice.step("training", plus(us.training.level().saturating_sub(them.training.level()) * table.training_level));
    dice.step_if(!attacks && args.flank, "flanked", halved);
    if !lead.markers.is_empty() {
        dice.step_if(lead.is_suppressed() || lead.has(&marker::TURNED_OUT), "suppressed", halved);
        dice.step_if(lead.has(&marker::DISORDERED), "disordered", halved);
        dice.step_if(lead.has(&marker::IMMOBILE), "immobile", halved);
    }
    for support in args.support.iter().filter_map(|id| world.find::<Unit>(id)).filter(|unit| unit.side == lead.side) {
        dice.step("support", plus(halved(support.strength)));
    }
    dice
}

pub fn ready_dynamiters(world: &World, unit: &Unit) -> Option<Rc<Leader>> {
    unit.attached(world)
        .find(|leader| leader.role == Role::Dynamiters && leader.charges > 0 && !leader.has(&marker::CHARGE_THROWN))
}

/// Each side whose dynamiters are ready throws one charge.
pub fn throw_dynamite(cx: &mut Cx, parties: [&Party; 2], pools: &mut [Working<u32>; 2]) -> Result<(), NotPlayed> {
    let throwers = parties.map(|party| party.units.iter().find_map(|unit| ready_dynamiters(cx, unit)));
    if throwers.iter().all(Option::is_none) {
        return refuse("Spain", "no dynamiters with these units have a charge to throw in this turn");
    }
    for (thrower, pool) in throwers.iter().zip(pools) {
        let Some(thrower) = thrower else { continue };
        pool.step("dynamite", plus(cx.tables().periods.spain.dynamite_dice));
        let spent = cx.edit::<Leader>(&thrower.id)?;
        spent.charges -= 1;
        spent.mark(&marker::CHARGE_THROWN);
        cx.explain("Spain", format_args!("{thrower} throws a charge: {} left.", thrower.charges - 1));
    }
    Ok(())
}
