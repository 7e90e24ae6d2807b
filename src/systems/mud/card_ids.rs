//! The ids of the cards that stand for no piece.

use super::Mud;
use crate::engine::{Id, Refusal, World};

pub const SNIFTER: &str = "snifter";
pub const WIND: &str = "wind";

pub fn blinds_card(side: &Id) -> Id {
    side.suffixed("blinds")
}

pub fn command_card(side: &Id) -> Id {
    side.suffixed("initiative")
}

/// Refuses a new piece the id of a card that stands for no piece.
pub fn require_free(world: &World<Mud>, id: &Id) -> Result<(), Refusal> {
    let is_a_sides = world.sides().any(|side| [blinds_card(side), command_card(side)].contains(id));
    if is_a_sides || id.is(SNIFTER) || id.is(WIND) {
        return Err(Refusal::new(format!("the id `{id}` is taken by a card")));
    }
    Ok(())
}
