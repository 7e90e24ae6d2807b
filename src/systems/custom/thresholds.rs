//! What follows when a track reaches a threshold, or leaves one.

use std::collections::BTreeSet;

use itertools::Itertools;

use super::file::{RulesFile, Threshold, Track};
use super::pieces::Piece;
use super::tracks::level;
use super::{Custom, arrivals};
use crate::battle::file_rules::Parties;
use crate::engine::{Cx, GamePiece, Id, NotPlayed};

/// Thresholds that still set each other off after this many rounds would never stop.
const MOST_ROUNDS: usize = 50;

/// Every threshold of a kind of piece, with its track and its place there.
fn all_of<'r>(rules: &'r RulesFile, kind: &'r str) -> impl Iterator<Item = (&'r Track, usize, &'r Threshold)> {
    let tracks = rules.tracks.iter().filter(move |track| track.owner_kind.kind() == kind);
    tracks
        .flat_map(|track| track.thresholds.iter().enumerate().map(move |(place, threshold)| (track, place, threshold)))
}

fn reached(rules: &RulesFile, piece: &Piece) -> BTreeSet<(Id, usize)> {
    let is_reached = |track: &Track, threshold: &Threshold| {
        let own = level(rules, piece, &track.id);
        let measured = match &threshold.over {
            Some(other) => i64::from(own) - i64::from(level(rules, piece, other)),
            None if threshold.percent => (u64::from(own) * 100).div_ceil(piece.full.max(1).into()).cast_signed(),
            None => own.into(),
        };
        threshold.at.contains(measured)
    };
    let reached = all_of(rules, piece.kind()).filter(|(track, _, threshold)| is_reached(track, threshold));
    reached.map(|(track, place, _)| (track.id.clone(), place)).collect()
}

/// The markers that these thresholds keep on a piece.
fn kept_markers<'r>(rules: &'r RulesFile, reached: &BTreeSet<(Id, usize)>) -> BTreeSet<&'r Id> {
    reached.iter().filter_map(|(track, place)| rules.track(track)?.thresholds.get(*place)?.mark.as_ref()).collect()
}

/// Notes where a new or corrected piece stands. Its markers follow its tracks, and nothing else happens.
pub fn note_standing(rules: &RulesFile, piece: &mut Piece) {
    let now = reached(rules, piece);
    let (had, has) = (kept_markers(rules, &piece.sheet().reached), kept_markers(rules, &now));
    had.difference(&has).filter_map(|id| rules.marker(id)).for_each(|marker| piece.unmark(&marker));
    has.difference(&had).filter_map(|id| rules.marker(id)).for_each(|marker| piece.mark(&marker));
    if let Ok(sheet) = piece.sheet_mut() {
        sheet.reached = now;
    }
}

/// Acts on each threshold that has been crossed, and then on those that this crosses.
pub fn follow_up(cx: &mut Cx<Custom>) -> Result<(), NotPlayed> {
    let rules = cx.tables();
    for _ in 0..MOST_ROUNDS {
        let has_crossed = |piece: &&Piece| reached(rules, piece) != piece.sheet().reached;
        let crossed = cx.touched().filter_map(|id| cx.piece(id)).filter(has_crossed).map(|piece| piece.id.clone());
        let crossed = crossed.collect_vec();
        if crossed.is_empty() {
            return arrivals::bring_on(cx);
        }
        crossed.iter().try_for_each(|id| cross(cx, id))?;
    }
    cx.caution("", "The thresholds of the rules file keep setting each other off, so they were stopped.");
    Ok(())
}

fn cross(cx: &mut Cx<Custom>, id: &Id) -> Result<(), NotPlayed> {
    let rules = cx.tables();
    let piece = cx.piece_mut(id)?;
    let now = reached(rules, piece);
    let before = std::mem::replace(&mut piece.sheet_mut()?.reached, now.clone());
    let piece = piece.clone();
    if piece.is_active() {
        let (had, has) = (kept_markers(rules, &before), kept_markers(rules, &now));
        had.difference(&has).filter_map(|id| rules.marker(id)).try_for_each(|marker| cx.lift(id, &marker))?;
        has.difference(&had).filter_map(|id| rules.marker(id)).try_for_each(|marker| cx.place("", id, &marker, 1))?;
    }
    for (track, place, threshold) in all_of(rules, piece.kind()) {
        let key = (track.id.clone(), place);
        if now.contains(&key) && !before.contains(&key) {
            let why = format!("{} has {} {}", piece.title(), track.id, level(rules, &piece, &track.id));
            if !threshold.text.is_empty() {
                cx.instruct("", format_args!("{why}. {}", threshold.text));
            }
            cx.carry_out(&threshold.then, &Parties::of([id]), &why)?;
        }
    }
    Ok(())
}
