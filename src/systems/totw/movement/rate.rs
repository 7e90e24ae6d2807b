//! Section 6.2: how far troops move, and what stops any unit from moving.

use super::MoveArgs;
use crate::systems::totw::fire;
use crate::systems::totw::prelude::*;
use crate::systems::totw::settings::SpeedCap;
use crate::systems::totw::working::Working;

/// How a move is made.
#[derive(Clone, Copy, Default)]
pub struct Route {
    pub going: Going,
    pub back: bool,
    pub about_face: bool,
}

impl Route {
    pub fn of(args: &MoveArgs) -> Self {
        Self { going: args.going, back: args.back, about_face: args.about_face }
    }
}

pub fn needs_escort(world: &World, unit: &Unit) -> bool {
    matches!(unit.arm, Arm::Mg | Arm::Mortar) && !unit.is_ordered_to(world, Order::Consolidate)
}

pub fn cannot_move(unit: &Unit, route: Route) -> Option<Restriction> {
    let (has_fired, is_rough) = (unit.has(&marker::FIRED), matches!(route.going, Going::Bad | Going::Obstacle));
    Restriction::first([
        (unit.has(&marker::ROUTED), "10", "is routed"),
        (unit.has(&marker::STUNNED), "10", "is stunned"),
        (unit.has(&marker::SUPPRESSED), "5.9", "is suppressed"),
        (unit.has(&marker::NO_ADVANCE) && !route.back, "10", "may only move back"),
        (has_fired && fire::moves_or_fires(unit), "5.8", "has fired"),
        (has_fired && !unit.fired_moving, "5.8", "has fired without the modifier for moving"),
        (unit.is(Trait::OffTable), "5.3", "is off the table"),
        (unit.arm == Arm::Gun && route.going == Going::Obstacle, "6.2", "cannot cross an obstacle"),
        (matches!(unit.arm, Arm::Car | Arm::Makeshift) && is_rough, "6.2", "needs a road or hard ground"),
        (unit.has(&marker::IMMOBILE), "Russia", "is immobile"),
        (unit.has(&marker::BROKEN_DOWN), "Russia", "is broken down"),
        (unit.has(&marker::OVERHEATED), "Russia", "is overheated"),
        (unit.has(&marker::GASSED), "Russia", "is full of fumes"),
        (unit.has(&marker::UNDER_REPAIR), "Russia", "is under repair"),
        (unit.has(&marker::ENGINE_TROUBLE) && !route.back, "Russia", "must go back with its engine trouble"),
    ])
}

/// The move of troops by themselves, in the book's five steps.
pub fn rate(world: &World, unit: &Unit, route: Route) -> Working<Inches> {
    let periods = &world.tables().periods;
    let mut rate = over_the_ground(world, unit, unit.strength, route.going);
    let is_advised =
        unit.arm == Arm::Infantry && unit.training == Training::Militia && unit.is_with(world, Role::Adviser);
    rate.step_if(is_advised, "adviser", |inches| inches + periods.spain.adviser_move);
    rate.step_if(unit.is_with(world, Role::Commissar), "commissar", |inches| {
        let at_full_strength = over_the_ground(world, unit, unit.full, route.going).value;
        (inches + periods.russia.commissar_move).min(at_full_strength).max(inches)
    });
    hurry_or_hinder(world, unit, route, &mut rate);
    rate
}

/// Steps 1 to 3.
fn over_the_ground(world: &World, unit: &Unit, figures: u32, going: Going) -> Working<Inches> {
    let table = &world.tables().movement;
    let stride =
        unit.arm.has_rifles().then_some(if unit.arm == Arm::Cavalry { &table.cavalry } else { &table.infantry });
    let mut rate = match (stride, unit.arm) {
        (Some(stride), _) => {
            let mut rate = Working::new("figures", stride.per_figure * figures);
            rate.step("officer", |inches| inches + stride.per_figure * unit.officer_figures(world));
            rate
        }
        (_, Arm::Gun) => {
            Working::new("gun", Inches::from(figures) + if unit.is(Trait::Horse) { table.horse_gun } else { table.gun })
        }
        (_, Arm::Tchanka) => Working::new("tchanka", table.tchanka),
        _ => Working::new("on foot", table.team),
    };
    let cap = |inches: Inches| stride.map_or(inches, |stride| inches.min(stride.most));
    let is_mounted = matches!(unit.arm, Arm::Cavalry | Arm::Tchanka | Arm::Gun);
    let obstacle = if is_mounted { table.obstacle_mounted } else { table.obstacle_on_foot };
    rate.step_if(world.settings().speed_cap == SpeedCap::First, "at most", cap);
    rate.step_if(going == Going::Bad && !unit.is(Trait::Hillmen), "bad going", |inches| inches - table.bad_going);
    rate.step_if(going == Going::Obstacle, "obstacle", |inches| inches - obstacle);
    rate.step("at most", cap);
    rate.step_if(unit.formation == Formation::Column, "column", |inches| inches + table.column);
    rate
}

/// Steps 4 and 5, which vehicles share.
pub fn hurry_or_hinder(world: &World, unit: &Unit, route: Route, rate: &mut Working<Inches>) {
    let percent = 100 + world.tables().movement.retire_percent;
    rate.step_if(unit.is_ordered_to(world, Order::Retire), "retiring", |inches| inches.scaled(percent, 100));
    rate.step_if(route.about_face && unit.arm == Arm::Cavalry, "turning about", Inches::halved);
    rate.step_if(unit.has(&marker::SHELLED), "shelled", Inches::halved);
    rate.step("slowed", |inches| inches - unit.amount(&marker::SLOWED).into());
    rate.step("at least", |inches| inches.max(Inches::ZERO));
}
