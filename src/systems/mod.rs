//! The rule sets. A new one is a folder, and a line in the list.

mod custom;
mod island;
mod mud;
mod peninsular;
mod simon;
mod tin;
mod totw;

use std::sync::LazyLock;

use itertools::Itertools;

use crate::engine::{Game, Header, Rules, System, text};

pub static SYSTEMS: &[System] = &[
    System::of::<totw::Totw>(),
    System::of::<tin::Tin>(),
    System::of::<simon::Simon>(),
    System::of::<mud::Mud>(),
    System::of::<custom::Custom>(),
    System::of::<peninsular::Peninsular>(),
    System::of::<island::Island>(),
];

/// The system that plays a rules file of the player's own.
pub const OWN_RULES: &str = custom::Custom::ID;

pub fn find(id: &str) -> Result<&'static System, String> {
    let unknown = || text::unknown("system", id, SYSTEMS.iter().map(|system| system.id));
    SYSTEMS.iter().find(|system| system.id.eq_ignore_ascii_case(id)).ok_or_else(unknown)
}

/// The keys of every system's interrupting verbs. No option takes one, so that a letter means the same in all games.
pub fn interruption_keys() -> &'static [char] {
    static KEYS: LazyLock<Vec<char>> = LazyLock::new(|| {
        let specs = SYSTEMS.iter().flat_map(|system| (system.specs)());
        specs.filter(|spec| spec.interrupts).filter_map(|spec| spec.key).unique().collect()
    });
    &KEYS
}

/// The game that a save's first record starts.
pub fn open(header: Header) -> Result<Box<dyn Game>, String> {
    (find(&header.scenario.system)?.open)(header)
}
