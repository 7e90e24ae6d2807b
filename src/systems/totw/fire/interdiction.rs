//! Section 5.6: fire that is held for the enemy's go.

use super::Target;
use crate::systems::totw::prelude::*;

/// Infantry and MGs that did nothing in their go hold their fire (5.6).
pub fn reserve_if_idle(cx: &mut Cx, unit: &Unit) -> Result<(), Refusal> {
    let was_idle = !unit.has(&marker::MOVED) && !unit.has(&marker::FIRED) && !unit.is_helpless();
    if was_idle && matches!(unit.arm, Arm::Infantry | Arm::Mg) {
        cx.base_mut(&unit.id)?.mark(&marker::RESERVED);
    }
    Ok(())
}

pub fn may_interdict(world: &World, unit: &Unit) -> bool {
    unit.has(&marker::RESERVED) && world.turn_state().side != unit.side
}

pub fn warn_unless_reserved(cx: &mut Cx, firers: &[Rc<Unit>]) {
    let Some(unit) = firers.iter().find(|unit| !may_interdict(cx, unit)) else { return };
    let why = if unit.has(&marker::RESERVED) {
        "keeps its reserved fire for the enemy's go"
    } else {
        "has no fire in reserve"
    };
    cx.warn("5.6", format_args!("{unit} {why}."));
}

/// A unit that interdiction suppresses stops where it is, and that was its move (5.6).
pub fn halt_movers(cx: &mut Cx, targets: &[Target]) -> Result<(), Refusal> {
    for target in targets.iter().filter(|target| !target.is_suppressed) {
        let is_halted = |unit: &Rc<Unit>| unit.is_active() && unit.is_suppressed() && cx.is_acting(unit);
        if let Some(unit) = cx.find::<Unit>(&target.id).filter(is_halted) {
            cx.base_mut(&unit.id)?.mark(&marker::MOVED);
            cx.instruct("5.6", format_args!("{unit} halts where it was shot at, and counts as having moved."));
        }
    }
    Ok(())
}
