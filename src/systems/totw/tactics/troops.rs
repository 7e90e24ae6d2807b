//! Units, blinds and batteries, with what the sequence and their orders let each do just now.

use super::Viewpoint;
use super::specimens::{USUAL_COMPANY, leading_unit};
use crate::engine::{Area, Orders, Shelter, Spot, Timing, Troop, TroopKind};
use crate::systems::totw::fire::{self, Weapon};
use crate::systems::totw::movement::{self, Route};
use crate::systems::totw::prelude::*;
use crate::systems::totw::{aircraft, ground, melee, vehicles};

/// How far from its place a command that holds may go, on each side (11.2).
const LEEWAY: u16 = 4;

/// The mean of an average die.
pub const AVERAGE_DIE: f32 = 3.5;

pub fn all(view: &Viewpoint) -> Vec<Troop> {
    let on_their_own = view.pieces().filter(|piece| piece.is_active()).filter_map(|piece| match piece {
        Piece::Unit(it) if it.arm == Arm::Aircraft => plane(view, piece, it),
        Piece::Unit(it) => unit(view, piece, it),
        _ if piece.alias().is_some() => blind(view, piece),
        _ => None,
    });
    let ours = commands(view).filter(|command| command.is_of(view.side()) && view.is_acting(command));
    ours.filter_map(|command| battery(view, command)).chain(on_their_own).collect()
}

fn kind_of(unit: &Unit) -> TroopKind {
    match unit.arm {
        Arm::Infantry | Arm::Flamethrower => TroopKind::Foot,
        Arm::Cavalry => TroopKind::Horse,
        Arm::Gun => TroopKind::Gun,
        arm if arm.is_vehicle() => TroopKind::Vehicle,
        _ => TroopKind::Support,
    }
}

/// When one of our pieces may do the work of these phases.
fn timing(view: &Viewpoint, piece: &Base, phases: &[Phase]) -> Timing {
    if !piece.is_of(view.side()) || !view.is_acting(piece) {
        return Timing::Never;
    }
    let is_to_come = Phase::from_word(&view.turn_state().phase).is_some_and(|now| phases.iter().any(|it| *it > now));
    match is_time_for(view, phases) {
        true => Timing::Now,
        false if is_to_come => Timing::Later,
        false => Timing::Never,
    }
}

fn orders(view: &Viewpoint, command: &Piece, at: Spot) -> Orders {
    let here = Area { at, size: (0, 0) };
    let widened = |area: Area| Area { size: (area.size.0 + 2 * LEEWAY, area.size.1 + 2 * LEEWAY), ..area };
    match Command::of(command).map(|command| command.order) {
        None => Orders::Free,
        Some(Order::Attack) => Orders::Attack,
        Some(Order::Engage) => Orders::Engage(view.tables().fire.bands.rifles.point_blank.into()),
        Some(Order::Hold) => Orders::Hold(ground::post(view, command).map_or(here, |place| widened(place.area()))),
        Some(Order::Consolidate) => Orders::Hold(here),
        Some(Order::Retire) => Orders::Retire,
    }
}

fn pace(view: &Viewpoint, unit: &Unit, going: Going) -> f32 {
    match unit.arm.is_vehicle() {
        true => vehicles::move_dice(view.tables(), unit, going) as f32 * AVERAGE_DIE,
        false => movement::rate(view, unit, Route { going, ..Route::default() }).value.into(),
    }
}

fn unit(view: &Viewpoint, piece: &Piece, unit: &Unit) -> Option<Troop> {
    let mut troop = view.troop(piece, kind_of(unit))?;
    let is_carried = unit.arm.is_on_rails() || unit.aboard.is_some();
    let (is_acting, has_fired) = (view.is_acting(unit), unit.has(&marker::FIRED));
    troop.is_target = unit.aboard.is_none() && !(is_carried && unit.train(view).is_some_and(|it| it.speed > 0));
    troop.has_moved = is_acting && unit.has(&marker::MOVED);
    troop.has_fired = has_fired;
    troop.shelter = match unit.cover {
        Cover::Open => Shelter::Open,
        Cover::Soft | Cover::Woods => Shelter::Soft,
        Cover::Hard | Cover::Bunker => Shelter::Hard,
    };
    troop.is_armed = Weapon::of(unit).is_some() && !unit.is_helpless() && !unit.has(&marker::NO_AMMO);
    troop.can_charge = unit.arm.has_rifles() && !is_carried && melee::cannot_attack(view, unit).is_none();
    troop.can_charge &= !unit.is_suppressed() && !unit.is_ordered_to(view, Order::Engage);
    troop.pace = [if is_carried { 0.0 } else { pace(view, unit, Going::Open) }; 3];
    if !troop.is_ours {
        return Some(troop);
    }
    troop.orders = orders(view, view.piece(&troop.group)?, troop.at);
    troop.firing_pace = (!fire::moves_or_fires(unit)).then_some(1.0);
    troop.can_reserve = matches!(unit.arm, Arm::Infantry | Arm::Mg);
    troop.needs_escort = movement::needs_escort(view, unit);
    if troop.is_armed && (is_acting || unit.has(&marker::RESERVED)) && fire::cannot_fire(view, unit, false).is_none() {
        troop.fire = match fire::may_interdict(view, unit) {
            true => Timing::Now,
            false if has_fired => Timing::Never,
            false => timing(view, unit, fire::phases_of(unit)),
        };
    }
    if !is_acting {
        return Some(troop);
    }
    let must_go_back = unit.has(&marker::NO_ADVANCE) || unit.has(&marker::ENGINE_TROUBLE);
    let is_stuck = movement::cannot_move(unit, Route { back: must_go_back, ..Route::default() }).is_some();
    // A lorry has no part in the fighting, and the Cheka's is to stand behind others.
    let stays = troop.has_moved || troop.is_hidden || is_carried || unit.arm.is_truck() || unit.arm == Arm::Cheka;
    if !is_stuck && !stays && !view.seating.has_named("melee", &unit.id) {
        troop.movement = timing(view, unit, movement::phases_of(piece));
        troop.pace[1..].copy_from_slice(&[Going::Bad, Going::Obstacle].map(|going| pace(view, unit, going)));
    }
    if must_go_back {
        troop.orders = Orders::Retire;
    }
    troop.can_charge &= !has_fired || unit.fired_moving;
    let has_fought = view.seating.has_named("melee", &unit.id);
    troop.may_fight = troop.can_charge && !has_fought && timing(view, unit, &[Phase::Melee]) == Timing::Now;
    if has_fought {
        troop.fire = Timing::Never;
    }
    Some(troop)
}

fn blind(view: &Viewpoint, piece: &Piece) -> Option<Troop> {
    let lead = Command::of(piece).and_then(|command| leading_unit(view, command));
    let troop = view.troop(piece, lead.map_or(TroopKind::Foot, |unit| kind_of(unit)))?;
    let (table, blind) = (&view.tables().movement.blinds, piece.blind()?);
    let points = match blind.base {
        BlindBase::A => table.a,
        BlindBase::B => table.b,
        BlindBase::C | BlindBase::None => table.c,
    };
    let strength = lead.map_or(USUAL_COMPANY, |unit| unit.strength);
    let has_moved = view.is_acting(piece) && piece.has(&marker::MOVED);
    let has_called = view.members(&piece.id).any(|unit| unit.has(&marker::FIRED));
    let may_move = !has_moved && !has_called && blind.impetus > 0;
    Some(Troop {
        strength,
        full: strength,
        has_moved,
        pace: [table.open, table.bad, table.bad].map(|inches| f32::from(inches * points)),
        orders: orders(view, piece, troop.at),
        movement: if may_move { timing(view, piece, &[Phase::Movement]) } else { Timing::Never },
        is_armed: true,
        ..troop
    })
}

fn plane(view: &Viewpoint, piece: &Piece, plane: &Unit) -> Option<Troop> {
    let is_armed = plane.bombs > 0 || plane.strafes > 0;
    (is_armed && aircraft::is_about_to_attack(view, plane)).then(|| {
        let troop = view.distant_troop(piece, TroopKind::Aircraft);
        Troop { fire: Timing::now_if(troop.is_ours), ..troop }
    })
}

fn battery(view: &Viewpoint, battery: &Command) -> Option<Troop> {
    let (guns, table) = (fire::able_guns(view, battery).collect_vec(), &view.tables().fire.barrage);
    let is_spent = guns.iter().any(|gun| gun.has(&marker::FIRED) || gun.has(&marker::MOVED));
    if is_spent || guns.len() < table.fewest_guns.max(1) as usize || fire::silence(battery).is_some() {
        return None;
    }
    let is_ready = battery.call.as_ref().is_some_and(|call| call.turn < view.turn_state().turn);
    let called_on = view.pieces().filter(|piece| is_ready && fire::is_called_on(battery, piece));
    Some(Troop {
        handle: battery.id.clone(),
        strength: guns.len() as u32,
        is_blind: false,
        fire: timing(view, battery, &[Phase::Guns]),
        laid_on: called_on.map(|piece| piece.id.clone()).collect(),
        safe_distance: table.danger_close.into(),
        ..view.distant_troop(view.piece(&battery.id)?, TroopKind::Battery)
    })
}
