//! What any dialog offers as a target, and for its cover.

use crate::systems::totw::fire::Weapon;
use crate::systems::totw::fire::interdiction::may_interdict;
use crate::systems::totw::prelude::*;

/// The enemy's units, blinds and trains, and wire for a gun. It starts from the firer's last target.
pub fn suggest_target(world: &World, firer: &Unit, last: Option<&Id>) -> Suggestion {
    let cuts_wire = firer.arm == Arm::Aircraft || Weapon::of(firer).is_some_and(Weapon::is_gun);
    let is_target = |piece: &&Piece| match piece {
        Piece::Feature(feature) => cuts_wire && feature.work == Work::Wire,
        _ if piece.side == firer.side => false,
        _ if piece.alias().is_some() => true,
        Piece::Command(command) => command.is_train() && command.sight == Sight::Seen,
        Piece::Unit(unit) => {
            let is_out_of_reach = !unit.is_on_the_ground() || unit.aboard.is_some();
            !is_out_of_reach && !world.is_hidden(unit)
        }
        _ => false,
    };
    let targets = world.pieces().filter(|piece| piece.is_active()).filter(is_target);
    let targets = targets.sorted_by_key(|piece| (!world.is_acting(piece), piece.alias().is_some())).collect_vec();
    let is_likely =
        |target: &&&Piece| Some(&target.id) == last && (world.is_acting(target) || !may_interdict(world, firer));
    let last = targets.iter().find(is_likely).map(|target| target.handle());
    world.aimed_from(&firer.id, Suggestion::among(targets.iter().map(|target| pick(target))).starting_at(last))
}

pub fn suggest_cover(world: &World, target: Option<&Id>) -> Suggestion {
    match target.and_then(|id| world.piece(id)) {
        Some(Piece::Feature(_)) => irrelevant(),
        Some(Piece::Unit(unit)) => covers(Some(unit.cover)),
        other => covers(other.and_then(Piece::blind).map(|blind| blind.cover)),
    }
}

pub fn suggest_together(targets: &[Id]) -> Suggestion {
    Suggestion::relevant_if(targets.len() > 1).starting_at(Some("yes"))
}
