//! What a force does to an area by entering it.

use super::data::Area;
use super::pieces::{EmptyFortress, Force};
use super::secrets::announce;
use super::{Cx, Theatre, points, section, supply};
use crate::engine::{Id, NotPlayed};

/// Puts a force in an area, where it overruns any depot and takes nothing.
pub fn pass_into(cx: &mut Cx, id: &Id, to: &Area) -> Result<(), NotPlayed> {
    let force = cx.edit::<Force>(id)?;
    if force.area != to.id {
        force.came_from = Some(std::mem::replace(&mut force.area, to.id.clone()));
    }
    force.garrison = false;
    let alliance = force.alliance;
    supply::overrun(cx, to, alliance);
    Ok(())
}

/// Puts a force in an area, which it takes or besieges if it is the enemy's.
pub fn arrive(cx: &mut Cx, id: &Id, to: &Area) -> Result<(), NotPlayed> {
    pass_into(cx, id, to)?;
    let force = cx.get::<Force>(id)?;
    if !to.can_change_hands() || cx.holder(to) == Some(force.alliance) {
        return Ok(());
    }
    if !is_defended(cx, to) {
        return points::take(cx, to, &force);
    }
    announce(cx, section::SIEGES, format_args!("{force} besieges {to}."));
    Ok(())
}

pub fn arrive_by(cx: &mut Cx, id: &Id, path: &[&Area]) -> Result<(), NotPlayed> {
    path.iter().try_for_each(|area| arrive(cx, id, area))
}

/// Whether an area holds out against an enemy who has entered it. The campaign does not count a fortress's own troops.
pub fn is_defended(world: &Theatre, area: &Area) -> bool {
    let holds = area.can_be_besieged() && world.settings().empty_fortress == EmptyFortress::Holds;
    holds || !world.garrison_of(&area.id).is_empty()
}
