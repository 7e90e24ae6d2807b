//! What is left of a piece in the position that a viewer may know.

use std::rc::Rc;

use super::pieces::{Force, Piece, Player};
use super::secrets::staff;
use super::{Theatre, recruits};
use crate::engine::{Audience, Variant, Viewer};

pub fn redact(world: &Theatre, piece: &mut Piece, viewer: &Viewer) {
    match piece {
        Piece::Player(player) if !Audience::player(&player.id).includes(viewer) => {
            let Player { base, alliance, vp, bonus_rolls, .. } = Player::clone(player);
            let owes = owes(world, player);
            *piece = Player { base, alliance, vp, bonus_rolls, owes, veiled: true, ..Player::default() }.into_piece();
        }
        Piece::Force(force) if !staff(world, force).includes(viewer) => {
            let is_ally = matches!(viewer, Viewer::Player(id) if world.find::<Player>(id).is_some_and(|it| it.alliance == force.alliance));
            let will_support = force.will_support && is_ally;
            *piece = Force {
                test: None,
                debts: Vec::new(),
                orders: None,
                will_support,
                veiled: true,
                ..Force::clone(force)
            }
            .into_piece();
        }
        Piece::Battle(battle) if !battle.tolls.is_empty() => Rc::make_mut(battle).tolls.clear(),
        _ => {}
    }
}

/// Whether a player has a test to take, a loss to share out, or fresh UI that could join a division.
fn owes(world: &Theatre, player: &Player) -> bool {
    world.forces().any(|force| force.is_of(&player.id) && (force.test.is_some() || force.owed() > 0))
        || (player.recruits > 0 && recruits::takers(world).iter().any(|division| division.is_of(&player.id)))
}
