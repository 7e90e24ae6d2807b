//! Pieces that wait off the table for a turn, or for a count on their side's track.

use itertools::Itertools;

use super::Custom;
use super::file::RulesFile;
use super::pieces::Piece;
use super::tracks::level;
use crate::engine::{Audience, Cx, NotPlayed, World};

/// When a piece will arrive, by itself or with its command; 0 if it is there.
pub fn awaited(world: &World<Custom>, piece: &Piece) -> u32 {
    let command = piece.parent.as_ref().and_then(|parent| world.piece(parent));
    piece.sheet().arrives.max(command.map_or(0, |command| command.sheet().arrives))
}

/// What `arrives=` is counted in: "turn", or the name of the track of arrivals.
pub fn clock_name(rules: &RulesFile) -> &str {
    rules.tracks.iter().find(|track| track.arrivals).map_or("turn", |track| track.id.as_str())
}

/// Brings on the pieces whose turn, or whose count on their side's track of arrivals, has come.
pub fn bring_on(cx: &mut Cx<Custom>) -> Result<(), NotPlayed> {
    let rules = cx.tables();
    let track = rules.tracks.iter().find(|track| track.arrivals);
    let clock = |piece: &Piece| match (track, piece.side.as_ref().and_then(|side| cx.piece(side))) {
        (Some(track), Some(side)) => level(side, &track.id),
        _ => cx.turn_state().turn.into(),
    };
    let is_due = |piece: &&Piece| piece.sheet().arrives > 0 && i64::from(piece.sheet().arrives) <= clock(piece);
    // While no clock has moved, only a piece that this step has edited can have fallen due.
    let touched = || cx.touched().filter_map(|id| cx.piece(id));
    let has_clock_moved = match track {
        Some(_) => touched().any(|piece| matches!(piece, Piece::Side(_))),
        None => cx.turn_state().turn != cx.before().turn_state().turn,
    };
    if !has_clock_moved && !touched().any(|piece| is_due(&piece)) {
        return Ok(());
    }
    for piece in cx.pieces().filter(is_due).cloned().collect_vec() {
        cx.piece_mut(&piece.id)?.sheet_mut()?.arrives = 0;
        let (to, called) = match piece.alias() {
            Some(alias) => (Audience::All, alias.as_str()),
            None => (cx.audience_of(&piece.id), piece.title()),
        };
        cx.with_audience(to, |cx| cx.instruct("", format_args!("{called} arrives: bring it on to the table.")));
    }
    Ok(())
}
