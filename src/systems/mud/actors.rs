//! What moves on the table: Groups, Formations and blinds.

use itertools::Itertools;

use super::Mud;
use super::pieces::{Group, Piece};
use crate::engine::{BLIND, Cx, GamePiece, Id, Pick, Refusal, World, text};

pub const ACTORS: &[&str] = &["unit", "command", BLIND];

/// The Groups in plain sight, and then the blinds: all that moves on the table.
pub fn all<'w>(world: &'w World<Mud>) -> impl Iterator<Item = &'w Piece> {
    let is_seen_group =
        |piece: &&Piece| matches!(piece, Piece::Group(_)) && piece.is_active() && !world.is_hidden(piece);
    world.pieces().filter(is_seen_group).chain(blinds(world))
}

/// The piece itself or, for a Formation that is not on a blind, its Groups.
pub fn actors_of(world: &World<Mud>, piece: &Piece) -> Vec<Piece> {
    if !matches!(piece, Piece::Formation(_)) || piece.alias().is_some() {
        return vec![piece.clone()];
    }
    let groups =
        world.members(&piece.id).filter(|member| member.is_active() && world.find::<Group>(&member.id).is_some());
    groups.cloned().collect()
}

/// Those on the table, in the order of their neutral ids, which tells nothing.
pub fn blinds<'w>(world: &'w World<Mud>) -> Vec<&'w Piece> {
    let blinds = world.pieces().filter(|piece| piece.alias().is_some() && piece.is_active());
    blinds.sorted_by_key(|blind| blind.handle()).collect()
}

/// The piece that the line names, if it can act as one.
pub fn actor(cx: &Cx<Mud>, id: &Id) -> Result<Piece, Refusal> {
    let piece = cx.piece(id).ok_or_else(|| Refusal::new(format!("there is no piece `{id}`")))?;
    cx.require_active(piece)?;
    if let Some(blind) = piece.parent.as_ref().filter(|_| cx.is_hidden(piece)) {
        return Err(Refusal::new(format!("{id} is on the blind of {blind}, which acts as one")));
    }
    if actors_of(cx, piece).is_empty() {
        return Err(Refusal::new(format!("{id} has no Groups")));
    }
    Ok(piece.clone())
}

/// A blind goes by its neutral id, so that choosing it gives nothing away.
pub fn pick(piece: &Piece) -> Pick {
    Pick::new(piece.handle()).label(if piece.alias().is_some() { "blind" } else { piece.label() })
}

pub fn action_dice(count: u32) -> String {
    text::counted(count, "action die", "action dice")
}
