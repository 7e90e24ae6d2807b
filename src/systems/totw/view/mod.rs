//! What the screen shows of this system: the active command, reminders, and a line about each piece.

mod describe;
mod panels;
mod reminders;

pub use describe::describe;
pub use panels::abilities;

use super::command::order_line;
use super::prelude::*;
use crate::engine::View;

pub fn complete(world: &World, shared: View) -> View {
    let caption = match acting_commands(world).as_slice() {
        [command] if world.in_phase(CARD) && world.turn_state().active.len() == 1 => order_line(command),
        _ if world.in_phase(CARD) => shared.caption.clone(),
        _ => phase_caption(world).to_owned(),
    };
    let warnings = reminders::lone_pieces(world).into_iter().collect();
    View { caption, panels: panels::all(world), reminders: reminders::all(world), warnings, ..shared }
}

/// The commands in plain sight whose go it is.
fn acting_commands(world: &World) -> Vec<Rc<Command>> {
    let acting = world.turn_state().active.iter().filter_map(|id| world.find::<Command>(id));
    acting.filter(|command| command.sight == Sight::Seen && command.is_active()).collect()
}

fn phase_caption(world: &World) -> &'static str {
    match Phase::from_word(&world.turn_state().phase) {
        Some(Phase::Spotting) => "Try to spot the enemy's blinds.",
        Some(Phase::Fire) => "Infantry, cavalry and MGs fire.",
        Some(Phase::Movement) => "Blinds and troops move.",
        Some(Phase::Guns) => "Guns, vehicles and aircraft act.",
        Some(Phase::Melee) => "Enemies within 2\" fight.",
        Some(Phase::Command) => "Change orders; officers who have not moved may.",
        None if world.in_phase(SETUP) => "Deploy, and then begin the first turn.",
        None => "",
    }
}
