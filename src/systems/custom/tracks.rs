//! The numbers that pieces keep, and the verbs that move them.

use indexmap::IndexSet;
use itertools::Itertools;

use super::Custom;
use super::file::{RulesFile, Track};
use super::pieces::Piece;
use crate::battle::Status;
use crate::battle::file_rules::{Formula, OwnerKind, STRENGTH, Scene, Span};
use crate::engine::{
    Arg, Authority, Cx, DialogCx, GamePiece, Id, Offer, Outcome, PIECE, ParamName, Pick, Referee, Refusal, Spec,
    Suggestion, Then, Verb, World, args, limits, text,
};

pub fn level(piece: &Piece, track: &Id) -> i64 {
    if track.key() == STRENGTH { piece.strength.into() } else { piece.sheet().levels.get(track).copied().unwrap_or(0) }
}

/// Who keeps a track; `None` if it is not one.
fn keeper(rules: &RulesFile, track: &Id) -> Option<OwnerKind> {
    rules.track(track).map(|track| track.owner_kind).or(track.is(STRENGTH).then_some(OwnerKind::Unit))
}

/// The tracks of its kind. A leader also has those of the units' that his type gives him.
pub fn kept<'r>(rules: &'r RulesFile, piece: &Piece) -> Vec<&'r Track> {
    let leaders = rules.troop_type(piece.sheet().troop_type.as_ref()).filter(|_| matches!(piece, Piece::Leader(_)));
    let is_given = |track: &&Track| leaders.is_some_and(|it| it.tracks.contains_key(&track.id));
    rules.tracks_of(piece.kind()).chain(rules.tracks_of(OwnerKind::Unit.kind()).filter(is_given)).collect()
}

/// Where a track starts for this piece: its type may say.
pub fn start<'r>(rules: &'r RulesFile, piece: &Piece, track: &'r Track) -> &'r Formula {
    let troop_type = rules.troop_type(piece.sheet().troop_type.as_ref());
    troop_type.and_then(|troop_type| troop_type.tracks.get(&track.id)).unwrap_or(&track.start)
}

pub fn starting_level(world: &World<Custom>, piece: &Piece, track: &Track) -> Result<i64, Refusal> {
    let start = world.value(start(world.tables(), piece, track), &Scene::of([&piece.id]))?;
    within_limits(world, &piece.id, track, start)
}

pub fn limits(world: &World<Custom>, id: &Id, track: &Track) -> Result<Span, Refusal> {
    let most = i64::from(limits::AMOUNT);
    let max = track.max.as_ref().map_or(Ok(most), |max| world.value(max, &Scene::of([id])))?;
    Ok(Span::new(track.min, max.min(most).max(track.min)))
}

pub fn within_limits(world: &World<Custom>, id: &Id, track: &Track, level: i64) -> Result<i64, Refusal> {
    limits(world, id, track).map(|limits| level.clamp(limits.low, limits.high))
}

pub fn set_level(cx: &mut Cx<Custom>, id: &Id, track: &Id, level: i64) -> Result<(), Refusal> {
    let Some(track) = cx.tables().track(track) else { return Ok(()) };
    let level = within_limits(cx, id, track, level)?;
    let was = cx.piece_mut(id)?.sheet_mut()?.levels.insert(track.id.clone(), level).unwrap_or(0);
    if was != level && !track.hidden {
        cx.instruct("", format_args!("{id}: {} {level} (was {was}).", track.id));
    }
    Ok(())
}

pub fn reset(cx: &mut Cx<Custom>) -> Result<(), Refusal> {
    for track in cx.tables().tracks.iter().filter(|track| track.resets) {
        for piece in cx.present(track.owner_kind).cloned().collect_vec() {
            set_level(cx, &piece.id, &track.id, starting_level(cx, &piece, track)?)?;
        }
    }
    Ok(())
}

args! {
    struct ShiftArgs {
        id: Vec<Id> = Arg::piece(&[PIECE], "Whose track"),
        track: Id = Arg::word("The track"),
        amount: Option<u32> = Arg::word("By how much; 1 if left out"),
    }
}

pub fn verbs() -> [Verb<Custom>; 2] {
    let spec = |name, help, key| Spec::new(name, help).key(key).by(Authority::Owner);
    [
        Verb::with_dialog(spec("raise", "Adds to a track, with all that follows", '+'), raise, suggest),
        Verb::with_dialog(spec("lower", "Takes from a track, with all that follows", '-'), lower, suggest),
    ]
    .map(|verb| verb.offered(offer))
}

fn raise(cx: &mut Cx<Custom>, args: &ShiftArgs) -> Outcome {
    if cx.held_to_the_rules().is_some() && args.track.is(STRENGTH) {
        return Err(Refusal::new("only the umpire gives strength back").into());
    }
    shift(cx, args, i64::saturating_add)
}

fn lower(cx: &mut Cx<Custom>, args: &ShiftArgs) -> Outcome {
    shift(cx, args, i64::saturating_sub)
}

fn shift(cx: &mut Cx<Custom>, args: &ShiftArgs, shifted: fn(i64, i64) -> i64) -> Outcome {
    let (rules, ShiftArgs { id: named, track, amount }) = (cx.tables(), args);
    let Some(owner_kind) = keeper(rules, track) else {
        let known = rules.tracks.iter().map(|track| track.id.as_str()).chain([STRENGTH]).unique();
        return Err(Refusal::new(text::unknown("track", track.as_str(), known)).into());
    };
    let mut keepers = IndexSet::new();
    for id in named {
        let (reached, status) = (cx.reach(id, owner_kind), cx.base(id)?.status);
        if reached.is_empty() {
            return Err(Refusal::new(format!("`{track}` is kept by a {}, and {id} has none", owner_kind.kind())).into());
        }
        // Strength that is given back brings a unit back.
        if status != Status::Active && reached.contains(id) && !track.is(STRENGTH) {
            cx.forbid("", format_args!("{id} is {status}"))?;
        }
        keepers.extend(reached);
    }
    // A side's name reaches all its units, and some may be a friend's.
    if let Some(player) = cx.held_to_the_rules() {
        keepers.iter().try_for_each(|keeper| Custom::check_owner(cx, player, keeper))?;
    }
    for id in &keepers {
        let level_of = |cx: &Cx<Custom>| cx.piece(id).map_or(0, |piece| level(piece, track));
        let was = level_of(cx);
        cx.move_track(id, track, shifted(was, amount.unwrap_or(1).into()))?;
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

fn suggest(world: &DialogCx<Custom>, args: &ShiftArgs, param: ParamName) -> Suggestion {
    let rules = world.tables();
    let piece = args.id.first().and_then(|id| world.piece(id));
    match (param, piece) {
        (ShiftArgs::id, _) => {
            let has_tracks = |piece: &&Piece| piece.full > 0 || rules.tracks_of(piece.kind()).next().is_some();
            let pieces = world.pieces().filter(|piece| piece.is_active()).filter(has_tracks);
            Suggestion::among(pieces.map(|piece| Pick::new(&piece.id).label(piece.label())))
        }
        (ShiftArgs::track, Some(piece)) => {
            let tracks = rules.tracks_of(piece.kind()).filter(|track| !track.hidden).map(|track| track.id.clone());
            let tracks =
                tracks.chain((piece.kind() == OwnerKind::Unit.kind()).then(|| Id::new(STRENGTH))).collect_vec();
            let picks = tracks.iter().map(|id| Pick::new(id).label(format_args!("now {}", level(piece, id))));
            Suggestion::among(picks).starting_at(tracks.first())
        }
        (ShiftArgs::amount, _) => Suggestion::default().starting_at(Some(1)),
        _ => Suggestion::default(),
    }
}
