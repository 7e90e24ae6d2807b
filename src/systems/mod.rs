//! The rule sets. A new one is a folder, and a line in the list.

mod custom;
mod island;
mod mud;
mod peninsular;
mod simon;
mod tin;
mod totw;

use crate::engine::{Game, Header, System, text};

pub static SYSTEMS: [Option<System>; 7] =
    [totw::SYSTEM, tin::SYSTEM, simon::SYSTEM, mud::SYSTEM, custom::SYSTEM, peninsular::SYSTEM, island::SYSTEM];

/// The system that plays a rules file of the player's own.
pub const OWN_RULES: &str = "custom";

pub fn all() -> impl Iterator<Item = &'static System> {
    SYSTEMS.iter().flatten()
}

pub fn find(id: &str) -> Result<&'static System, String> {
    all()
        .find(|system| system.id.eq_ignore_ascii_case(id))
        .ok_or_else(|| text::unknown("system", id, all().map(|system| system.id)))
}

/// The game that a save's first record starts.
pub fn open(header: Header) -> Result<Box<dyn Game>, String> {
    (find(&header.scenario.system)?.open)(header)
}
