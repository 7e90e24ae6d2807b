//! What the dialog for `fire` offers.

use std::rc::Rc;

use super::pieces::{Arm, Cover, Unit};
use super::shooting::{FireArgs, may_shoot};
use super::volley::reach;
use super::{ACTIONS, Tin};
use crate::engine::{DialogCx, Id, Inches, Offer, ParamName, Pick, Suggestion, World};

/// The keys of a gun's ranges, nearest first: one for each face of the acquiring die.
pub const RANGE_KEYS: &str = "pnelwy";
pub const COVER_KEYS: &str = "och";

pub fn offer(world: &World<Tin>) -> Offer {
    Offer::timely_if(world.in_phase(ACTIONS))
        .provided(world.movers().any(|unit| may_shoot(unit)), "nobody is left to shoot")
}

pub fn suggest(dialog: &DialogCx<Tin>, args: &FireArgs, param: ParamName) -> Suggestion {
    match (param, dialog.first_unit(&args.firers)) {
        (FireArgs::firers, _) => {
            let ready = || dialog.movers().filter(|unit| may_shoot(unit));
            let next = ready().min_by_key(|unit| {
                let has_no_shot = dialog.seems_to_have_no_shot(&unit.id, reach(&dialog.tables().shooting, unit));
                (has_no_shot, standing_target(dialog, unit).is_none())
            });
            Suggestion::of_pieces(ready().map(|unit| &unit.base)).ticking(next.map(|unit| &unit.base))
        }
        (FireArgs::target, Some(firer)) => {
            let enemies = Suggestion::of_pieces(dialog.enemies_of(&firer).map(|unit| &unit.base));
            dialog.aimed_from(&firer.id, enemies.starting_at(standing_target(dialog, &firer)))
        }
        (FireArgs::range, Some(firer)) => suggest_range(dialog, &firer, &args.target),
        (FireArgs::cover, _) => {
            let picks = Cover::ALL.iter().zip(COVER_KEYS.chars()).map(|(cover, key)| Pick::new(cover).key(key));
            Suggestion::among(picks).starting_at(dialog.find::<Unit>(&args.target).map(|target| target.cover))
        }
        (FireArgs::indirect, Some(firer)) => Suggestion::relevant_if(firer.arm == Arm::Gun),
        (FireArgs::behind, Some(firer)) => {
            let others = dialog.enemies_of(&firer).filter(|unit| unit.id != args.target);
            Suggestion::of_pieces(others.map(|unit| &unit.base))
        }
        _ => Suggestion::default(),
    }
}

fn standing_target(dialog: &DialogCx<Tin>, firer: &Unit) -> Option<Rc<Unit>> {
    dialog.find::<Unit>(&dialog.last::<FireArgs>(&firer.id)?.args.target).filter(|target| target.is_active())
}

/// Small arms are in range or not; a gun's range matters by the foot.
fn suggest_range(dialog: &DialogCx<Tin>, firer: &Unit, target: &Id) -> Suggestion {
    let table = &dialog.tables().shooting;
    let band = |range: Inches, key| Pick::new(range).label(format!("to {range}\"")).key(key);
    let estimate = dialog.range_between(&firer.id, target);
    if let Some(reach) = reach(table, firer) {
        return Suggestion::among([band(reach, 'e')]).starting_at(estimate.or(Some(reach)));
    }
    let bands = (1..).zip(RANGE_KEYS.chars()).map(|(feet, key)| band(table.acquiring_step * feet, key));
    // A range is true only of the target to which it was measured.
    let last = dialog.last::<FireArgs>(&firer.id).filter(|shot| shot.args.target == *target);
    let last_range = last.and_then(|shot| shot.args.range.row(shot.row).copied());
    Suggestion::among(bands).starting_at(estimate.or(last_range))
}
