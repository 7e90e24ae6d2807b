//! In which phase troops move, shoot and fight: that of the table for it, or else the one whose name says so.

use super::super::file::OrderOfPlay;
use super::super::pieces::Piece;
use super::super::{Custom, activation, flow, turn};
use crate::battle::CARD;
use crate::battle::file_rules::Lookup;
use crate::battle::file_rules::tactics::Combat;
use crate::engine::{Id, World};

#[derive(Clone, Copy)]
pub enum Act {
    March,
    Charge,
    Shoot,
    Fight,
}

fn is_for_charges(table: &Lookup) -> bool {
    table.fights || table.asks_range()
}

/// The table on which a move must be rolled for.
pub fn march_table<'r>(world: &World<'r, Custom>) -> Option<&'r Lookup> {
    world.tables().tables.iter().find(|table| table.moves.is_some() && table.shoots.is_none() && !is_for_charges(table))
}

/// The same for a charge. It may be the table on which the charge is fought.
pub fn charge_table<'r>(world: &World<'r, Custom>) -> Option<&'r Lookup> {
    world.tables().tables.iter().find(|table| table.moves.is_some() && table.shoots.is_none() && is_for_charges(table))
}

/// `None` for any time in a unit's go.
pub fn phase_of<'r>(world: &World<'r, Custom>, act: Act) -> Option<&'r Id> {
    let rules = world.tables();
    let (phases, first): (&[Id], _) = match &rules.sequence {
        _ if rules.spend.is_some() => (&[], None),
        OrderOfPlay::Alternate { phases, .. } => (phases, phases.first()),
        OrderOfPlay::Together { phases, in_order, unit_by_unit: None, picks: false } => {
            (phases, in_order.first().or(phases.first()))
        }
        _ => (&[], None),
    };
    let named = |stems: &[&str]| {
        phases.iter().find(|phase| stems.iter().any(|stem| phase.as_str().to_lowercase().starts_with(stem)))
    };
    let of_tables = |combat| world.tables_for(combat).find_map(|table| table.phase.as_ref());
    let of_table = |table: Option<&'r Lookup>| table?.phase.as_ref();
    match act {
        Act::March => of_table(march_table(world)).or_else(|| named(&["mov"])).or(first),
        Act::Charge => of_table(charge_table(world)).or_else(|| phase_of(world, Act::March)),
        Act::Shoot => {
            of_tables(Combat::Shooting).or_else(|| named(&["shoot", "fir"])).or_else(|| phase_of(world, Act::March))
        }
        Act::Fight => of_tables(Combat::Melee)
            .or_else(|| named(&["melee", "fight", "combat", "close"]))
            .or_else(|| phase_of(world, Act::Shoot)),
    }
}

/// Whether the turn lets a piece do this just now.
pub fn is_time(world: &World<Custom>, piece: &Piece, act: Act) -> bool {
    let turn_state = world.turn_state();
    let is_now = |phase: &Id| phase.is(&turn_state.phase);
    if turn::is_between_turns(world) || flow::has_stopped(world, piece) {
        return false;
    }
    if !world.is_acting(piece) {
        let is_nobodys_go = turn_state.side.is_none() && !world.in_phase(CARD) && !activation::is_unit_by_unit(world);
        return is_nobodys_go && phase_of(world, act).is_some_and(is_now);
    }
    let is_left_over = world.tables().deck().is_some_and(|deck| deck.leftovers.as_ref().is_some_and(is_now));
    phase_of(world, act).map_or(!is_left_over || matches!(act, Act::Shoot | Act::Fight), is_now)
}
