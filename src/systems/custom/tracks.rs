//! The numbers that pieces keep, and what follows when one reaches a threshold.

use std::collections::BTreeSet;

use itertools::Itertools;

use super::Custom;
use super::file::{RulesFile, Threshold, Track};
use super::pieces::Piece;
use crate::battle::house::{House, Keeper, Parties, STRENGTH};
use crate::engine::{
    Args, Cx, Id, Offer, Outcome, PIECE, Param, Pick, Record, Refusal, Spec, Stop, Suggestion, Then, Verb, World, text,
};

/// Thresholds that still set each other off after this many rounds would never stop.
const MOST_ROUNDS: usize = 50;

pub fn level(rules: &RulesFile, piece: &Piece, track: &Id) -> u32 {
    match piece.sheet().levels.get(track) {
        Some(level) => *level,
        None if track.is(STRENGTH) => piece.strength,
        None => rules.track(track).map_or(0, |track| track.start),
    }
}

/// Where a track starts for this piece: its type may say.
pub fn start(rules: &RulesFile, piece: &Piece, track: &Track) -> u32 {
    let troop_type = rules.troop_type(piece.sheet().troop_type.as_ref());
    troop_type.and_then(|troop_type| troop_type.tracks.get(&track.id)).copied().unwrap_or(track.start)
}

pub fn set_level(cx: &mut Cx<Custom>, id: &Id, track: &Id, level: u32) -> Result<(), Refusal> {
    let Some(track) = cx.tables().track(track) else { return Ok(()) };
    let level = track.within_limits(level);
    let was = cx.piece_mut(id)?.sheet_mut().levels.insert(track.id.clone(), level).unwrap_or(track.start);
    if was != level {
        cx.instruct("", format_args!("{id}: {} {level} (was {was}).", track.id));
    }
    Ok(())
}

pub fn reset(cx: &mut Cx<Custom>) -> Result<(), Refusal> {
    let rules = cx.tables();
    for track in rules.tracks.iter().filter(|track| track.resets) {
        let starts = cx.present(track.keeper).map(|piece| (piece.id.clone(), start(rules, piece, track))).collect_vec();
        starts.iter().try_for_each(|(id, start)| set_level(cx, id, &track.id, *start))?;
    }
    Ok(())
}

/// Every threshold of a kind of piece, with its track and its place there.
fn thresholds<'r>(rules: &'r RulesFile, kind: &'r str) -> impl Iterator<Item = (&'r Track, usize, &'r Threshold)> {
    let tracks = rules.tracks.iter().filter(move |track| track.keeper.kind() == kind);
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
    let reached = thresholds(rules, piece.kind()).filter(|(track, _, threshold)| is_reached(track, threshold));
    reached.map(|(track, place, _)| (track.id.clone(), place)).collect()
}

/// The markers that these thresholds keep on a piece.
fn kept_markers<'r>(rules: &'r RulesFile, reached: &BTreeSet<(Id, usize)>) -> BTreeSet<&'r Id> {
    reached.iter().filter_map(|(track, place)| rules.track(track)?.thresholds.get(*place)?.mark.as_ref()).collect()
}

/// Notes where a new or corrected piece stands. Its markers follow its tracks, and nothing else happens.
pub fn take_stock(rules: &RulesFile, piece: &mut Piece) {
    let now = reached(rules, piece);
    let (had, has) = (kept_markers(rules, &piece.sheet().reached), kept_markers(rules, &now));
    had.difference(&has).filter_map(|id| rules.marker(id)).for_each(|marker| piece.unmark(&marker));
    has.difference(&had).filter_map(|id| rules.marker(id)).for_each(|marker| piece.mark(&marker));
    piece.sheet_mut().reached = now;
}

/// Acts on each threshold that has been crossed, and then on those that this crosses.
pub fn follow_up(cx: &mut Cx<Custom>) -> Result<(), Stop> {
    let rules = cx.tables();
    for _ in 0..MOST_ROUNDS {
        let has_crossed = |piece: &&Piece| reached(rules, piece) != piece.sheet().reached;
        let crossed = cx.touched().filter_map(|id| cx.piece(id)).filter(has_crossed).map(|piece| piece.id.clone());
        let crossed = crossed.collect_vec();
        if crossed.is_empty() {
            return bring_on(cx);
        }
        crossed.iter().try_for_each(|id| cross(cx, id))?;
    }
    cx.warn("", "The thresholds of the rules file keep setting each other off, so they were stopped.");
    Ok(())
}

fn cross(cx: &mut Cx<Custom>, id: &Id) -> Result<(), Stop> {
    let rules = cx.tables();
    let piece = cx.piece_mut(id)?;
    let now = reached(rules, piece);
    let before = std::mem::replace(&mut piece.sheet_mut().reached, now.clone());
    let piece = piece.clone();
    if piece.is_active() {
        let (had, has) = (kept_markers(rules, &before), kept_markers(rules, &now));
        had.difference(&has).filter_map(|id| rules.marker(id)).try_for_each(|marker| cx.lift(id, &marker))?;
        has.difference(&had).filter_map(|id| rules.marker(id)).try_for_each(|marker| cx.place("", id, &marker, 1))?;
    }
    for (track, place, threshold) in thresholds(rules, piece.kind()) {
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

/// What `arrives=` is counted in: "turn", or the name of the track of arrivals.
pub fn arrival_clock(rules: &RulesFile) -> &str {
    rules.tracks.iter().find(|track| track.arrivals).map_or("turn", |track| track.id.as_str())
}

/// Brings on the pieces whose turn, or whose count on their side's track of arrivals, has come.
fn bring_on(cx: &mut Cx<Custom>) -> Result<(), Stop> {
    if !cx.explains() {
        return Ok(());
    }
    let rules = cx.tables();
    let track = rules.tracks.iter().find(|track| track.arrivals);
    let clock = |piece: &Piece| match (track, piece.side.as_ref().and_then(|side| cx.piece(side))) {
        (Some(track), Some(side)) => level(rules, side, &track.id),
        _ => cx.board().turn,
    };
    let is_due = |piece: &&Piece| piece.sheet().arrives > 0 && piece.sheet().arrives <= clock(piece);
    for piece in cx.pieces().filter(is_due).cloned().collect_vec() {
        cx.piece_mut(&piece.id)?.sheet_mut().arrives = 0;
        cx.instruct("", format_args!("{} arrives: bring it on to the table.", piece.title()));
    }
    Ok(())
}

pub fn verbs() -> [Verb<Custom>; 2] {
    let spec = |name, help, key| {
        Spec::new(name, help)
            .key(key)
            .param(Param::piece("id", &[PIECE], "Whose track"))
            .param(Param::word::<Id>("track", "The track"))
            .param(Param::word::<u32>("amount", "By how much; 1 if left out").optional())
    };
    let raise = |cx: &mut Cx<Custom>, args: &Args| shift(cx, args, u32::saturating_add);
    let lower = |cx: &mut Cx<Custom>, args: &Args| shift(cx, args, u32::saturating_sub);
    [
        Verb::new(spec("raise", "Adds to a track, with all that follows", '+'), raise),
        Verb::new(spec("lower", "Takes from a track, with all that follows", '-'), lower),
    ]
    .map(|verb| verb.offered(offer).suggesting(suggest))
}

fn shift(cx: &mut Cx<Custom>, args: &Args, shifted: fn(u32, u32) -> u32) -> Outcome {
    let (rules, id, track) = (cx.tables(), args.id("id")?, args.id("track")?);
    let Some(keeper) = Custom::keeper(rules, track) else {
        let known = rules.tracks.iter().map(|track| track.id.as_str()).chain([STRENGTH]).unique();
        return Err(Refusal::new(text::unknown("track", track.as_str(), known)).into());
    };
    let keepers = cx.reach(id, keeper);
    if keepers.is_empty() {
        return Err(Refusal::new(format!("`{track}` is kept by a {}, and {id} has none", keeper.kind())).into());
    }
    for id in &keepers {
        let level_of = |cx: &Cx<Custom>| cx.piece(id).map_or(0, |piece| level(rules, piece, track));
        let was = level_of(cx);
        cx.move_track(id, track, shifted(was, args.get("amount").unwrap_or(1)))?;
        if level_of(cx) == was {
            cx.explain("", format_args!("{id}: {track} stays at {was}."));
        }
        cx.fact("level", level_of(cx));
    }
    Ok(Then::Done)
}

fn offer(world: &World<Custom>) -> Offer {
    Offer::timely_if(world.tables().tracks.iter().any(|track| !track.id.is(STRENGTH)))
}

fn suggest(world: &World<Custom>, args: &Args, param: &str) -> Suggestion {
    let rules = world.tables();
    let piece = args.id("id").ok().and_then(|id| world.piece(id));
    match (param, piece) {
        ("id", _) => {
            let has_tracks = |piece: &&Piece| piece.full > 0 || rules.tracks_of(piece.kind()).next().is_some();
            let pieces = world.pieces().filter(|piece| piece.is_active()).filter(has_tracks);
            Suggestion::among(pieces.map(|piece| Pick::new(&piece.id).label(piece.label())))
        }
        ("track", Some(piece)) => {
            let tracks = rules.tracks_of(piece.kind()).map(|track| track.id.clone());
            let tracks = tracks.chain((piece.kind() == Keeper::Unit.kind()).then(|| Id::new(STRENGTH))).collect_vec();
            let picks = tracks.iter().map(|id| Pick::new(id).label(format_args!("now {}", level(rules, piece, id))));
            Suggestion::among(picks).starting_at(tracks.first())
        }
        ("amount", _) => Suggestion::default().starting_at(Some(1)),
        _ => Suggestion::default(),
    }
}
