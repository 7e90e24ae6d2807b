//! The target, cover and range that the dialog for any attack offers.

use std::rc::Rc;

use super::Simon;
use super::fire::FireArgs;
use super::pieces::{Cover, Unit};
use super::reaction::ReactArgs;
use crate::engine::{DialogCx, Id, Pick, Suggestion, World};

pub fn targets(dialog: &DialogCx<Simon>, firer: &Unit) -> Suggestion {
    dialog.aimed_from(&firer.id, enemies(dialog, firer))
}

pub fn enemies(dialog: &DialogCx<Simon>, firer: &Unit) -> Suggestion {
    let enemies = dialog.units().filter(|other| other.side != firer.side);
    Suggestion::of_pieces(enemies.map(|enemy| &enemy.base)).starting_at(standing_target(dialog, firer))
}

/// The company that it last shot at, if that is still in play.
pub fn standing_target(dialog: &DialogCx<Simon>, firer: &Unit) -> Option<Rc<Unit>> {
    let fired = dialog.last::<FireArgs>(&firer.id).map(|shot| (shot.turn, shot.args.target));
    let reacted = dialog.last_where(&firer.id, |args: &ReactArgs| args.target.is_some());
    let reacted = reacted.and_then(|shot| Some((shot.turn, shot.args.target?)));
    // Reactions follow the fire phase, so within a bound they win the tie.
    let (_, target) = fired.into_iter().chain(reacted).max_by_key(|(turn, _)| *turn)?;
    dialog.find::<Unit>(&target).filter(|target| target.is_active())
}

pub const COVER_KEYS: &str = "oc";

pub fn cover(world: &World<Simon>, target: Option<&Id>) -> Suggestion {
    let target = target.and_then(|id| world.find::<Unit>(id));
    if target.as_ref().is_some_and(|target| target.town.is_some()) {
        return Suggestion::relevant_if(false);
    }
    let picks = Cover::ALL.iter().zip(COVER_KEYS.chars()).map(|(cover, key)| Pick::new(cover).key(key));
    Suggestion::among(picks).starting_at(target.map(|target| target.cover))
}

pub fn range(world: &World<Simon>, firer: &Unit, target: Option<&Id>) -> Suggestion {
    let reach = world.tables().stand_ins.ranges.of(firer.arm);
    Suggestion::among([Pick::new(reach).label(format!("to {reach}\"")).key('e')])
        .starting_at(target.and_then(|target| world.range_between(&firer.id, target)))
}
