//! What others see of a blind, and of open pieces that refer to hidden ones.

use crate::engine::Viewer;
use crate::systems::totw::prelude::*;

/// Every blind looks like a blank.
pub fn mask(hidden: &Piece) -> Option<Piece> {
    Some(Blank { base: Base::default(), blind: Blind { spur: 0, ..hidden.blind()?.clone() } }.into_piece())
}

pub fn redact(world: &World, piece: &mut Piece, viewer: &Viewer) {
    let is_secret = |id: &Id| !world.audience_of(id).includes(viewer);
    match piece {
        Piece::Leader(leader) if leader.with.iter().any(is_secret) => {
            Rc::make_mut(leader).with.retain(|id| !is_secret(id));
        }
        Piece::Unit(unit) if unit.leaders.iter().chain(&unit.aboard).chain(&unit.backed_by).any(is_secret) => {
            let unit = Rc::make_mut(unit);
            unit.leaders.retain(|id| !is_secret(id));
            unit.aboard.take_if(|id| is_secret(id));
            unit.backed_by.take_if(|id| is_secret(id));
        }
        Piece::Command(command) if command.call.is_some() => {
            let known_as = |id: &Id| if is_secret(id) { world.piece(id)?.alias().cloned() } else { Some(id.clone()) };
            if let Some(call) = &mut Rc::make_mut(command).call {
                call.targets = call.targets.iter().filter_map(known_as).collect();
            }
        }
        _ => {}
    }
}
