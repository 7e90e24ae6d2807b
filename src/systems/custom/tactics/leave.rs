//! What each unit has leave to do just now, by the turn, its markers, its order and what it has done.

use itertools::Itertools;

use super::super::file::Allows;
use super::super::pieces::Piece;
use super::super::{Custom, activation};
use super::timing::{self, Act, is_time, phase_of};
use crate::battle::Viewpoint;
use crate::battle::file_rules::tactics::{self, Combat};
use crate::engine::{Condition, Id, Timing, Troop, World};

/// What a piece's markers allow: its orders, or else the others.
fn marked<'w>(world: &'w World<Custom>, piece: &'w Piece, by_orders: bool) -> impl Iterator<Item = Allows> + 'w {
    let rules = world.tables();
    let markers = rules.markers.iter().filter(move |marker| rules.orders.contains(&marker.id) == by_orders);
    markers.filter(|marker| piece.markers.iter().any(|placed| marker.id.is(&placed.name))).filter_map(|it| it.allows)
}

pub fn condition(world: &World<Custom>, piece: &Piece) -> Condition {
    let condition = |allows| match allows {
        Allows::Retreat => Condition::Beaten,
        Allows::Nothing | Allows::Shooting => Condition::Shaken,
        Allows::Moving => Condition::Hindered,
        Allows::Both | Allows::Running => Condition::Steady,
    };
    marked(world, piece, false).map(condition).max().unwrap_or_default()
}

/// The orders of which the file says what they allow.
pub fn orders<'r>(world: &World<'r, Custom>) -> impl Iterator<Item = (&'r Id, Allows)> + use<'r> {
    let rules = world.tables();
    rules.orders.iter().filter_map(|id| Some((id, rules.markers.iter().find(|marker| marker.id == *id)?.allows?)))
}

pub fn needs_order(world: &World<Custom>, piece: &Piece) -> bool {
    piece.alias().is_none() && orders(world).next().is_some() && activation::awaits_order(world, piece)
}

/// Whether it has attacked in this step, or spent it on something else.
fn is_done(view: &Viewpoint<Custom>, id: &Id) -> bool {
    let remedies = || view.tables().tables.iter().filter(|table| table.is_remedy());
    let mut played = view.seating.played.iter();
    played.any(|line| view.is_attack_by(line, id) || remedies().any(|table| table.is_rolled_in(line, id)))
}

pub fn has_a_move(view: &Viewpoint<Custom>, piece: &Piece, troop: &Troop) -> bool {
    let again = || timing::march_table(view).is_some_and(|table| view.would_repeat(table, &piece.id));
    is_time(view, piece, Act::March) && (!troop.has_moved || again())
}

pub fn troop(view: &Viewpoint<Custom>, piece: &Piece, troop: Troop) -> Troop {
    let (id, limits) = (&piece.id, marked(view, piece, false).collect_vec());
    let orders = match view.turn_state().own.ordered.contains(id) {
        _ if troop.is_blind => Vec::new(),
        true => marked(view, piece, true).collect_vec(),
        false => orders(view).map(|(_, allows)| allows).collect(),
    };
    let lets = |test: fn(Allows) -> bool| {
        limits.iter().copied().all(test) && (orders.is_empty() || orders.iter().copied().any(test))
    };
    let is_able = lets(|allows| !matches!(allows, Allows::Nothing | Allows::Retreat));
    let is_one_step = phase_of(view, Act::March) == phase_of(view, Act::Shoot);
    let does_both = match &orders[..] {
        [] => view.tables().moves_and_shoots || !is_one_step,
        orders => orders.contains(&Allows::Both),
    };
    let stride = if orders.contains(&Allows::Running) { 2.0 } else { 1.0 };
    let troop = Troop {
        condition: condition(view, piece),
        pace: troop.pace.map(|pace| pace * stride),
        firing_pace: (does_both && troop.is_armed && !troop.is_blind).then_some(1.0 / stride),
        is_armed: troop.is_armed && limits.iter().all(|allows| allows.shoots()),
        can_charge: troop.can_charge && lets(Allows::moves),
        ..troop
    };
    if !troop.is_ours {
        return troop;
    }

    let is_unit = !troop.is_blind && !troop.is_hidden;
    let (is_fresh, is_engaged) = (!is_done(view, id), is_unit && tactics::is_in_contact(view, &troop));
    let would_repeat = |combat| view.tables_for(combat).any(|table| view.would_repeat(table, id));
    let is_free = is_fresh && !is_engaged && !troop.is_hidden && lets(Allows::moves);
    let marches = is_free && has_a_move(view, piece, &troop);
    let charges = match phase_of(view, Act::Charge) == phase_of(view, Act::March) {
        true => marches,
        false => is_free && is_time(view, piece, Act::Charge) && !view.seating.has_named("move", id),
    };
    let has_a_shot =
        troop.is_armed && !troop.is_blind && !is_engaged && lets(Allows::shoots) && (does_both || !troop.has_moved);
    let fire = match has_a_shot && (is_fresh || would_repeat(Combat::Shooting)) {
        true if is_time(view, piece, Act::Shoot) => Timing::Now,
        true if marches && does_both => Timing::Later,
        _ => Timing::Never,
    };
    let may_fight =
        is_engaged && is_able && is_time(view, piece, Act::Fight) && (is_fresh || would_repeat(Combat::Melee));
    // Each rolls for its own move, and a failure may stop the rest.
    let goes_alone =
        is_unit && (timing::march_table(view).is_some() || timing::charge_table(view).is_some_and(|it| it.fights));
    Troop {
        group: if goes_alone { id.clone() } else { troop.group.clone() },
        movement: Timing::now_if(marches || (charges && troop.can_charge)),
        can_charge: troop.can_charge && (charges || !marches),
        fire,
        may_fight,
        // Troops in contact do not weigh whether to fight.
        has_moved: troop.has_moved || may_fight,
        ..troop
    }
}
