//! What the screen shows of a player's own rules.

use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::file::{OrderOfPlay, Track, word};
use super::pieces::Piece;
use super::{Custom, activation, arrivals, calling, cards, dealing, flow, pack, reminders, tracks, turn};
use crate::battle::file_rules::{self, OwnerKind};
use crate::battle::{self, Sight};
use crate::engine::{GamePiece, GridRow, Id, Inspection, MarkerView, Panel, PieceView, View, Viewer, World, text};

/// The characters of a unit's type that fit the roster.
const TAG: usize = 3;

pub fn view(world: &World<Custom>, viewer: &Viewer) -> View {
    let mut view = battle::view(world, viewer);
    let (rules, turn_state) = (world.tables(), world.turn_state());
    view.deck.take_if(|_| rules.deck().is_none());
    view.shortcuts = file_rules::shortcuts(world);
    view.active.retain(|id| world.piece(id).is_none_or(|piece| !flow::has_stopped(world, piece)));
    if let Some(called) = calling::rules(rules) {
        view.has_secrets = true;
        if let Some((card, side)) = turn_state.card.as_ref().zip(turn_state.side.as_ref()) {
            view.headline = called.card(world, card, side).title;
        }
    }
    if let Some((card, nth)) = cards::dealt(world).and_then(|dealt| Some((dealt.card, dealt.rule.nth?))) {
        let count = world.turn_state().own.appearances.get(&card.id).copied().filter(|count| *count > 0).unwrap_or(nth);
        if count != nth {
            view.caption = format!("Appearance {count} of {nth}: nothing happens.");
        }
    }
    let holdings = [hands(world), calling::hands(world), side_tracks(world)].into_iter().flatten();
    view.reminders = to_come(world)
        .chain(picking(world))
        .chain(pools(world))
        .chain(reminders::showing(world))
        .chain(holdings)
        .collect();
    let others = [still_to_arrive(world), weapons(world), file_rules::tables_panel(world), Some(about(world))];
    view.panels = [units(world)].into_iter().chain(others.into_iter().flatten()).collect();
    view
}

/// What effects have done to the go and the turn.
fn to_come(world: &World<Custom>) -> impl Iterator<Item = String> {
    let own = &world.turn_state().own;
    let stopped = own.stopped.iter().filter_map(|id| world.piece(id));
    let stopped = stopped.map(|piece| format!("{} go is over.", text::possessive(piece.title())));
    let again = own.again.iter().map(|side| format!("{} will go again.", world.title_of(side)));
    let ends = (own.ends_turn && !turn::is_between_turns(world)).then(|| "The turn ends after this go.".to_owned());
    stopped.chain(again).chain(ends)
}

fn picking(world: &World<Custom>) -> Option<String> {
    let (side, left) = world.turn_state().own.picks.as_ref().filter(|_| !world.is_due(activation::ACTIVATE, None))?;
    let how_many =
        if *left == activation::ANY_NUMBER { "any that have not acted".to_owned() } else { format!("{left} more") };
    Some(format!("{} may activate {how_many}.", world.title_of(side)))
}

fn pools(world: &World<Custom>) -> impl Iterator<Item = String> {
    let sides = world.present(OwnerKind::Side).filter(|side| !side.sheet().pool.is_empty());
    sides.map(|side| format!("{} has these dice to spend: {}.", side.title(), side.sheet().pool.iter().format(" ")))
}

fn weapons(world: &World<Custom>) -> Option<Panel> {
    let carried: FxHashSet<&Id> =
        world.pieces().flat_map(|piece| &piece.sheet().weapons).map(|it| &it.weapon).collect();
    let weapons = world.tables().all_weapons().filter(|weapon| carried.contains(&weapon.id));
    let rows = weapons.map(|it| GridRow { cells: vec![it.title().to_owned(), it.profile()], ..GridRow::default() });
    (!carried.is_empty()).then(|| Panel::grid("Weapons", &["weapon", "profile"], rows))
}

/// A piece's card lists its weapons in full.
pub fn inspect(world: &World<Custom>, id: &Id) -> Inspection {
    let carried = world.piece(id).into_iter().flat_map(|piece| &piece.sheet().weapons);
    Inspection {
        notes: carried.filter_map(|it| it.describe(world.tables().all_weapons())).collect(),
        ..Inspection::default()
    }
}

fn hands(world: &World<Custom>) -> Option<String> {
    let copies = |held: &cards::Printed| match world.turn_state().own.hands.count(&held.card.id) {
        1 => held.card.title.clone(),
        count => format!("{} x{count}", held.card.title),
    };
    let held = dealing::held(world);
    (!held.is_empty()).then(|| format!("In hand: {}.", held.iter().map(copies).format("; ")))
}

fn side_tracks(world: &World<Custom>) -> Option<String> {
    if world.tables().pack.is_none() {
        world.tables().tracks_of("side").next()?;
    }
    Some(world.present(OwnerKind::Side).map(|side| format!("{}: {}.", side.title(), levels(world, side))).join(" "))
}

/// "pins 2, morale 9"
fn levels(world: &World<Custom>, piece: &Piece) -> String {
    let rules = world.tables();
    let mut levels = shown_tracks(world, piece);
    if levels.len() > FEW_TRACKS {
        levels.sort_by_cached_key(|track| !has_moved(world, piece, track));
    }
    let cards = rules.pack.as_ref().filter(|_| matches!(piece, Piece::Side(_))).map(|_| pack::left(world, piece));
    let cards = cards.map(|left| format!("{} cards in the pack", left.iter().sum::<u32>()));
    levels.into_iter().map(|track| level(piece, track)).chain(cards).join(", ")
}

fn level(piece: &Piece, track: &Track) -> String {
    format!("{} {}", track.id, tracks::level(piece, &track.id))
}

/// More than this are a profile, which would crowd out what has changed.
const FEW_TRACKS: usize = 5;

fn shown_tracks<'w>(world: &World<'w, Custom>, piece: &Piece) -> Vec<&'w Track> {
    tracks::kept(world.tables(), piece).into_iter().filter(|track| !track.hidden).collect()
}

fn has_moved(world: &World<Custom>, piece: &Piece, track: &Track) -> bool {
    tracks::starting_level(world, piece, track).ok() != Some(tracks::level(piece, &track.id))
}

/// Of a long profile, only the tracks that have left their start.
fn levels_in_brief(world: &World<Custom>, piece: &Piece) -> String {
    let shown = shown_tracks(world, piece);
    let is_of_note = |track: &&&Track| shown.len() <= FEW_TRACKS || has_moved(world, piece, track);
    shown.iter().filter(is_of_note).map(|track| level(piece, track)).join(", ")
}

/// Its tracks, its markers and what its type says. A campaign gives a unit's quality in its name.
fn state(world: &World<Custom>, piece: &Piece) -> String {
    let markers = piece.markers.iter().map(|marker| marker.name.to_uppercase()).unique().join(" ");
    let troop_type = world.tables().troop_type(piece.sheet().troop_type.as_ref());
    let name = piece.name.as_deref().filter(|_| world.scenario().campaign.is_some()).unwrap_or_default().to_owned();
    let parts =
        [markers, name, levels_in_brief(world, piece), troop_type.map(|known| known.text.clone()).unwrap_or_default()];
    parts.iter().filter(|part| !part.is_empty()).join("; ")
}

/// How much of a name the list of units has room for.
const SHOWN_NAME: usize = 16;

/// Those who may be picked, those who act, or else everyone.
fn units(world: &World<Custom>) -> Panel {
    let mut acting = activation::acting(world).filter(|unit| !flow::has_stopped(world, unit)).collect_vec();
    let (title, units) = match (acting.is_empty(), &world.turn_state().own.picks) {
        (true, Some(_)) => ("Who may act", activation::candidates(world)),
        (true, None) if world.tables().spend.is_some() && activation::can_pick(world) => {
            ("Who may act", activation::candidates(world))
        }
        (true, None) => ("On the table", world.present(OwnerKind::Unit).collect()),
        (false, _) => {
            acting.extend(world.present(OwnerKind::Leader).filter(|leader| world.is_acting(leader)));
            ("Acting now", acting)
        }
    };
    let rows = units.into_iter().map(|unit| {
        // An imported unit has a name and no type.
        let untyped = format!("{:.SHOWN_NAME$}", unit.name.as_deref().unwrap_or(unit.kind()));
        let troop_type = unit.sheet().troop_type.as_ref().map_or(untyped, Id::to_string);
        let strength = if unit.full > 0 { format!("{}/{}", unit.strength, unit.full) } else { String::new() };
        let cells = [unit.id.to_string(), troop_type, strength, state(world, unit)];
        let urgent = world.turn_state().due.iter().any(|due| due.pieces.contains(&unit.id));
        GridRow { urgent, ..GridRow::of(&unit.id, cells) }
    });
    Panel::grid(title, &["", "type", "strength", "state"], rows)
}

fn still_to_arrive(world: &World<Custom>) -> Option<Panel> {
    let clock = arrivals::clock_name(world.tables());
    let waiting = world.pieces().filter(|piece| piece.is_active() && piece.sheet().arrives > 0);
    let lines = waiting.map(|piece| format!("{}: at {clock} {}", piece.title(), piece.sheet().arrives)).collect_vec();
    (!lines.is_empty()).then(|| Panel::lines("Still to arrive", lines))
}

fn about(world: &World<Custom>) -> Panel {
    let rules = world.tables();
    let phases = text::listed(rules.phases(), "and");
    let order = match &rules.sequence {
        OrderOfPlay::Alternate { phases: own, .. } if own.len() == rules.phases().len() => {
            format!("Each side in turn: {phases}.")
        }
        OrderOfPlay::Alternate { phases: own, .. } => {
            format!("The phases: {phases}. Each side in turn plays {}.", text::listed(own, "and"))
        }
        OrderOfPlay::Together { in_order, .. } if !in_order.is_empty() => {
            format!("The phases: {phases}. The sides play {} in order.", text::listed(in_order, "and"))
        }
        OrderOfPlay::Together { .. } => format!("Both sides together: {phases}."),
        _ if phases.is_empty() => String::new(),
        _ => format!("After the last draw: {phases}."),
    };
    let markers = rules.markers.iter().map(|marker| marker.spec());
    let markers = markers.map(|spec| format!("{} {}: {}", spec.sign.unwrap_or(' '), spec.name, spec.effect));
    let lines = [rules.summary.clone(), rules.credit.clone(), order].into_iter().filter(|line| !line.is_empty());
    Panel::lines(if rules.title.is_empty() { "Rules" } else { &rules.title }, lines.chain(markers))
}

pub fn describe(world: &World<Custom>, piece: &Piece, view: &mut PieceView) {
    let rules = world.tables();
    let named = piece.sheet().troop_type.as_ref();
    let known = rules.troop_type(named);
    let type_name = known.map(|known| known.name.as_str()).filter(|name| !name.is_empty());
    let type_name = type_name.or(named.map(|id| id.as_str())).unwrap_or_default();
    let arrives = arrivals::awaited(world, piece);
    let wait =
        if arrives > 0 { format!("arrives at {} {arrives}", arrivals::clock_name(rules)) } else { String::new() };
    let text = known.map(|known| known.text.clone()).unwrap_or_default();

    view.has_acted = world.has_acted(piece);
    let blind = match (piece, &piece.sight) {
        (_, Sight::Masked) => "blind",
        (Piece::Blank(_), _) => "blank",
        _ => "",
    };
    let (tags, weapons) = (piece.sheet().tags.iter().join(", "), piece.sheet().weapons.iter().join(", "));
    let parts = [blind.to_owned(), type_name.to_owned(), tags, levels(world, piece), weapons, text, wait];
    view.summary = parts.iter().filter(|part| !part.is_empty()).join("; ");
    view.tag = match piece.sheet().arrives {
        0 => named.map(|id| id.as_str().chars().take(TAG).collect()).unwrap_or_default(),
        at => format!("@{at}"),
    };
    for track in rules.tracks_of(piece.kind()) {
        let (sign, amount) = (track.sign.as_ref(), u32::try_from(tracks::level(piece, &track.id)).unwrap_or(0));
        if let Some(sign) = sign.and_then(|sign| sign.chars().next()).filter(|_| amount > 0) {
            let (name, effect) = (word(&track.id), track.text.clone().into());
            view.markers.push(MarkerView { name, amount, sign: Some(sign), effect, until: String::new() });
        }
    }
}
