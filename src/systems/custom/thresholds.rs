//! What follows when a track reaches a threshold, or leaves one.

use std::collections::BTreeSet;

use super::file::{RulesFile, Threshold, Track};
use super::pieces::Piece;
use super::tracks::level;
use super::{Custom, arrivals};
use crate::battle::file_rules::Scene;
use crate::engine::{Cx, GamePiece, Id, NotPlayed, Refusal, World};

/// Thresholds that still set each other off after this many rounds would never stop.
const MOST_ROUNDS: usize = 50;

/// Every threshold of a kind of piece, with its track and its place there.
fn all_of<'r>(rules: &'r RulesFile, kind: &'r str) -> impl Iterator<Item = (&'r Track, usize, &'r Threshold)> {
    let tracks = rules.tracks.iter().filter(move |track| track.owner_kind.kind() == kind);
    tracks
        .flat_map(|track| track.thresholds.iter().enumerate().map(move |(place, threshold)| (track, place, threshold)))
}

/// The thresholds at which a piece stands: each one's track, and its place in that track's list.
type Reached = BTreeSet<(Id, usize)>;

fn reached(world: &World<Custom>, piece: &Piece) -> Result<Reached, Refusal> {
    let mut reached = Reached::new();
    for (track, place, threshold) in all_of(world.tables(), piece.kind()) {
        let own = level(piece, &track.id);
        let measured = match &threshold.over {
            Some(other) => own - level(piece, other),
            None if threshold.percent => -(-own * 100).div_euclid(piece.full.max(1).into()),
            None => own,
        };
        if world.span(&threshold.at, &Scene::of([&piece.id]))?.contains(measured) {
            reached.insert((track.id.clone(), place));
        }
    }
    Ok(reached)
}

/// The markers that these thresholds keep on a piece.
fn kept_markers<'r>(rules: &'r RulesFile, reached: &Reached) -> BTreeSet<&'r Id> {
    reached.iter().filter_map(|(track, place)| rules.track(track)?.thresholds.get(*place)?.mark.as_ref()).collect()
}

/// Notes where a new or corrected piece stands. Its markers follow its tracks, and nothing else happens.
///
/// `earlier` is the rules under which its standing was last noted.
pub fn note_standing(world: &mut World<Custom>, earlier: &RulesFile, id: &Id) -> Result<(), Refusal> {
    let rules = world.tables();
    let now = world.piece(id).map_or(Ok(Reached::new()), |piece| reached(world, piece))?;
    let piece = world.piece_mut(id)?;
    let (had, has) = (kept_markers(earlier, &piece.sheet().reached), kept_markers(rules, &now));
    had.difference(&has).filter_map(|id| earlier.marker(id)).for_each(|marker| piece.unmark(&marker));
    has.difference(&had).filter_map(|id| rules.marker(id)).for_each(|marker| piece.mark(&marker));
    piece.sheet_mut()?.reached = now;
    Ok(())
}

/// Acts on each threshold that has been crossed, and then on those that this crosses.
pub fn follow_up(cx: &mut Cx<Custom>) -> Result<(), NotPlayed> {
    for _ in 0..MOST_ROUNDS {
        let mut crossed = Vec::new();
        for piece in cx.touched().filter_map(|id| cx.piece(id)) {
            crossed.extend((reached(cx, piece)? != piece.sheet().reached).then(|| piece.id.clone()));
        }
        if crossed.is_empty() {
            return arrivals::bring_on(cx);
        }
        for id in &crossed {
            let to = cx.audience_of(id);
            cx.with_audience(to, |cx| cross(cx, id))?;
        }
    }
    cx.caution("", "The thresholds of the rules file keep setting each other off, so they were stopped.");
    Ok(())
}

fn cross(cx: &mut Cx<Custom>, id: &Id) -> Result<(), NotPlayed> {
    let rules = cx.tables();
    let now = cx.piece(id).map_or(Ok(Reached::new()), |piece| reached(cx, piece))?;
    let piece = cx.piece_mut(id)?;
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
            let why = format!("{} has {} {}", piece.title(), track.id, level(&piece, &track.id));
            if !threshold.text.is_empty() {
                cx.instruct("", format_args!("{why}. {}", threshold.text));
            }
            cx.carry_out(&threshold.then, Scene::of([id]), &why)?;
        }
    }
    Ok(())
}
