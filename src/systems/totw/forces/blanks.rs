//! How many blanks a side may take in a game without an umpire.

use crate::engine::Allowance;
use crate::systems::totw::prelude::*;

pub fn blank_allowance(world: &World, side: &Id) -> Allowance {
    let is_real_blind = |command: &&Rc<Command>| command.side.as_ref() == Some(side) && Base::alias(command).is_some();
    let real = world.all::<Command>().filter(is_real_blind).count();
    let blinds = text::counted(real as u32, "real blind", "real blinds");
    Allowance { count: (real * 3).div_ceil(2), rule: format!("up to one and a half times its {blinds}, rounded up") }
}
