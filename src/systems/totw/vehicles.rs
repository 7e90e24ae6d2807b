//! Section 7: tanks, armoured cars and trucks, and Russia's breakdowns.

use super::losses;
use super::movement::MoveArgs;
use super::movement::{Route, hurry_or_hinder};
use super::prelude::*;
use super::working::Working;

args! {
    struct RepairArgs {
        vehicle: Id = Arg::piece(&["unit", "command"], "The tank or train"),
    }
}

pub fn verbs() -> Vec<Verb> {
    let spec = Spec::new("repair", "Works on a broken-down tank, or on a runaway train's brakes")
        .section("Russia")
        .by(Authority::OwnerInGo);
    let repair =
        Verb::with_dialog(spec, repair, |world, _, _| Suggestion::among(faulty(world).map(|piece| pick(piece))));
    vec![repair.offered(|world| Offer::shown_if(faulty(world).next().is_some()))]
}

/// The shots that a vehicle has with the points it has left.
pub fn shots(tables: &Tables, vehicle: &Unit) -> u32 {
    if vehicle.arm.is_on_rails() {
        return (tables.vehicles.trains.shots * vehicle.strength).div_ceil(vehicle.full.max(vehicle.strength).max(1));
    }
    let by_points = &tables.vehicles.hull(vehicle.armour).shots;
    by_points.iter().take(vehicle.strength as usize).next_back().copied().unwrap_or(0)
}

/// The test of 7.1.1, which an undamaged vehicle does not need.
pub fn keeps_its_nerve(cx: &mut Cx, vehicle: &Unit) -> Result<bool, NotPlayed> {
    let lost = vehicle.points_lost();
    let dice = Die::D6.one().at_least(signed(lost).saturating_add(1));
    Ok(lost == 0 || roll_for(cx, "7.1.1", "for its crew's nerve", &vehicle.id, dice, &format_args!("{lost} lost"))? > 0)
}

/// Tests a vehicle that is not yet suppressed; false if it fails.
fn test_crew(cx: &mut Cx, vehicle: &Unit) -> Result<bool, NotPlayed> {
    if vehicle.has(&marker::SUPPRESSED) || keeps_its_nerve(cx, vehicle)? {
        return Ok(true);
    }
    cx.place_for("7.1.1", &vehicle.id, &marker::SUPPRESSED, 1, Ends::EndOfTurn)?;
    Ok(false)
}

/// A shot at armour, whether or not it hit.
pub fn take_hits(cx: &mut Cx, id: &Id, hits: u32) -> Result<u32, NotPlayed> {
    let was_damaged = cx.get::<Unit>(id)?.points_lost() > 0;
    let lost = losses::reduce(cx, "7", id, hits)?;
    let vehicle = cx.get::<Unit>(id)?;
    if was_damaged && vehicle.is_active() {
        test_crew(cx, &vehicle)?;
    }
    Ok(lost)
}

pub fn hit_truck(cx: &mut Cx, id: &Id, hits: u32) -> Result<u32, NotPlayed> {
    let dice = Die::D6.times(hits).at_most(signed(cx.tables().vehicles.wrecks_truck));
    let is_wrecked = hits > 0 && cx.test("7", "is wrecked", id, dice)?;
    Ok(losses::reduce(cx, "7", id, if is_wrecked { u32::MAX } else { 0 })?)
}

/// The average dice that a vehicle may throw on this going.
pub fn move_dice(tables: &Tables, vehicle: &Unit, going: Going) -> u32 {
    let dice = &tables.vehicles.dice;
    match vehicle.arm {
        Arm::Car => dice.car,
        Arm::Makeshift => dice.makeshift,
        Arm::Tank if vehicle.speed == Some(Speed::Fast) => dice.fast_tank,
        Arm::Tank => dice.slow_tank,
        _ if going == Going::Road => dice.truck_on_road,
        _ => dice.truck,
    }
}

/// As [`move_dice`], less what its passengers cost.
pub fn most_dice(tables: &Tables, vehicle: &Unit, args: &MoveArgs) -> u32 {
    let dice = &tables.vehicles.dice;
    let cost = dice.debus * u32::from(args.debus) + dice.embark * u32::from(args.embark);
    move_dice(tables, vehicle, args.going).saturating_sub(cost)
}

/// Rolls a vehicle's move (6.2). `None` if its crew will not go.
pub fn drive(cx: &mut Cx, vehicle: &Unit, args: &MoveArgs) -> Result<Option<Inches>, NotPlayed> {
    let most = most_dice(cx.tables(), vehicle, args);
    let dice = args.throw.unwrap_or(most);
    if dice > most {
        cx.forbid("6.2", format_args!("{vehicle} has only {} to move with", text::counted(most, "die", "dice")))?;
    }
    if vehicle.arm.is_armour() && !test_crew(cx, vehicle)? {
        return Ok(None);
    }
    let mut rate = Working::new("dice", cx.throw("6.2", "to move", &vehicle.id, Die::Average.times(dice))?.into());
    hurry_or_hinder(cx, vehicle, Route::of(args), &mut rate);
    cx.instruct("6.2", format_args!("Move {vehicle} {}\" [{rate}].", rate.value));
    if vehicle.arm == Arm::Tank && dice > 0 && cx.settings().period == Period::Russia {
        risk_breakdown(cx, vehicle)?;
    }
    Ok(Some(rate.value))
}

/// Rolls two dice, and returns the face of a double.
pub fn roll_for_a_double(cx: &mut Cx, section: &str, purpose: &str, who: &Id) -> Result<Option<u32>, NotPlayed> {
    Ok(cx.faces(section, purpose, who, Die::D6.times(2))?.into_iter().all_equal_value().ok())
}

fn risk_breakdown(cx: &mut Cx, tank: &Unit) -> Result<(), NotPlayed> {
    let fault = match roll_for_a_double(cx, "Russia", "for a breakdown, on a double", &tank.id)? {
        Some(1) => &marker::OVERHEATED,
        Some(2) => &marker::BROKEN_DOWN,
        Some(3) => &marker::IMMOBILE,
        Some(4) => &marker::ENGINE_TROUBLE,
        Some(5) if tank.has(&marker::FIRED) => &marker::NO_AMMO,
        Some(6) => &marker::GASSED,
        _ => {
            cx.fact("breakdown", "none");
            return Ok(());
        }
    };
    cx.fact("breakdown", fault.name.to_string());
    Ok(cx.place("Russia", &tank.id, fault, 1)?)
}

pub fn list_repair(cx: &mut Cx, vehicle: &Base) {
    if vehicle.has(&marker::BROKEN_DOWN) || vehicle.has(&marker::RUNAWAY) {
        let why = format!("d6, {} or more", cx.tables().vehicles.repaired_on);
        cx.make_due(Due::new("repair", [&vehicle.id], why).lasting(Lasts::Go));
    }
}

fn fault_of(vehicle: &Base) -> Option<&'static MarkerSpec> {
    [&marker::BROKEN_DOWN, &marker::RUNAWAY, &marker::ENGINE_TROUBLE].into_iter().find(|fault| vehicle.has(fault))
}

fn faulty<'w>(world: &'w World) -> impl Iterator<Item = &'w Piece> {
    world.pieces().filter(|piece| piece.is_active() && fault_of(piece).is_some())
}

fn repair(cx: &mut Cx, args: &RepairArgs) -> Outcome {
    let vehicle = cx.base(&args.vehicle)?.clone();
    cx.require_active(&vehicle)?;
    let Some(fault) = fault_of(&vehicle) else {
        return refuse("Russia", format_args!("{vehicle} has no fault that can be repaired"));
    };
    let was_due = cx.done("repair", Some(&vehicle.id));
    let is_mended = if *fault == marker::ENGINE_TROUBLE {
        cx.remind("Russia", format_args!("{vehicle} must be at the line-of-communication marker."));
        cx.place("Russia", &vehicle.id, &marker::UNDER_REPAIR, 1)?;
        true
    } else {
        if !was_due {
            cx.warn("Russia", format_args!("No repair is due for {vehicle}: it has one roll in each go."));
        }
        cx.test("Russia", "for repairs", &vehicle.id, Die::D6.one().at_least(signed(cx.tables().vehicles.repaired_on)))?
    };
    if is_mended {
        cx.base_mut(&vehicle.id)?.unmark(fault);
        cx.instruct("Russia", format_args!("Lift {vehicle}'s {} marker.", fault.name));
    }
    cx.fact("result", if is_mended { "repaired" } else { "failed" });
    Ok(Then::Done)
}
