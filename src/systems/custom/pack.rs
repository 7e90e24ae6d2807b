//! A side's own pack of numbered cards, which are drawn like dice.

use super::Custom;
use super::pieces::Piece;
use crate::engine::{Cx, Id, Refusal, World};

/// How many of each value, from 1 up, have not been drawn.
pub fn left(world: &World<Custom>, side: &Piece) -> Vec<u32> {
    let Some(pack) = &world.tables().pack else { return Vec::new() };
    let drawn = |value: u32| side.sheet().drawn.get(&value).copied().unwrap_or(0);
    (1..=pack.values).map(|value| pack.copies.saturating_sub(drawn(value))).collect()
}

fn side_of(world: &World<Custom>, piece: &Id) -> Result<Piece, Refusal> {
    let side = world.piece(piece).and_then(|piece| world.piece(piece.side.as_ref()?));
    side.cloned().ok_or_else(|| Refusal::new("name who draws the card, since each side has its own pack"))
}

/// A pack that has run out is shuffled first.
pub fn ready(cx: &mut Cx<Custom>, piece: &Id) -> Result<Vec<u32>, Refusal> {
    let side = side_of(cx, piece)?;
    if left(cx, &side).iter().all(|copies| *copies == 0) {
        shuffle(cx, &side.id)?;
    }
    Ok(left(cx, &side_of(cx, piece)?))
}

pub fn take(cx: &mut Cx<Custom>, piece: &Id, value: u32) -> Result<(), Refusal> {
    let side = side_of(cx, piece)?;
    if value.checked_sub(1).and_then(|place| left(cx, &side).get(place as usize).copied()).unwrap_or(0) == 0 {
        return Err(Refusal::new(format!("the pack of {} has no {value} left", side.title())));
    }
    *cx.piece_mut(&side.id)?.sheet_mut()?.drawn.entry(value).or_default() += 1;
    Ok(())
}

pub fn shuffle(cx: &mut Cx<Custom>, side: &Id) -> Result<(), Refusal> {
    if cx.piece(side).is_some_and(|side| !side.sheet().drawn.is_empty()) {
        cx.piece_mut(side)?.sheet_mut()?.drawn.clear();
        let title = cx.title_of(side);
        cx.instruct("", format_args!("Gather the cards of {title}, and shuffle its pack."));
    }
    Ok(())
}
