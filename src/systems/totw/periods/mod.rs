//! The verbs that belong to one war. Rules that only bend another chapter's are in that chapter.

mod cossacks;
mod flank;
mod propaganda;
mod quality;

pub use flank::{flank_chance, list_flank_marches};
pub use quality::list_untested_commands;

use super::prelude::*;

pub fn verbs() -> Vec<Verb> {
    [quality::verb(), flank::verb()].into_iter().chain(propaganda::verbs()).chain(cossacks::verbs()).collect()
}

/// Refuses, unless it is forced, something that belongs to another war.
pub fn require(cx: &mut Cx, periods: &[Period], what: &str) -> Result<(), NotPlayed> {
    let period = cx.settings().period;
    if periods.contains(&period) {
        return Ok(());
    }
    cx.forbid("", format_args!("{what} belongs to period={}, and this game's is {period}", text::listed(periods, "or")))
}

fn is_russia(world: &World) -> bool {
    world.settings().period == Period::Russia
}
