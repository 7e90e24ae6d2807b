//! What the screen shows of a player's own rules.

use itertools::Itertools;

use super::file::{OrderOfPlay, word};
use super::pieces::Piece;
use super::{Custom, activation, arrivals, cards, dealing, reminders, tracks};
use crate::battle;
use crate::battle::file_rules::{self, OwnerKind};
use crate::engine::{GamePiece, GridRow, MarkerView, Panel, PieceView, View, Viewer, World, text};

/// The characters of a unit's type that fit the roster.
const TAG: usize = 3;

pub fn view(world: &World<Custom>, viewer: &Viewer) -> View {
    let mut view = battle::view(world, viewer);
    if matches!(world.tables().sequence, OrderOfPlay::Together { .. }) {
        view.deck = None;
    }
    if let Some((card, nth)) = cards::dealt(world).and_then(|dealt| Some((dealt.card, dealt.rule.nth?))) {
        let count = world.turn_state().own.appearances.get(&card.id).copied().filter(|count| *count > 0).unwrap_or(nth);
        if count != nth {
            view.caption = format!("Appearance {count} of {nth}: nothing happens.");
        }
    }
    view.reminders = picking(world).into_iter().chain(reminders::showing(world)).chain(hands(world)).collect();
    view.reminders.extend(side_tracks(world));
    let others = [still_to_arrive(world), file_rules::tables_panel(world), Some(about(world))];
    view.panels = [units(world)].into_iter().chain(others.into_iter().flatten()).collect();
    view
}

fn picking(world: &World<Custom>) -> Option<String> {
    let (side, left) = world.turn_state().own.picks.as_ref()?;
    Some(format!("{} may activate {left} more.", world.title_of(side)))
        .filter(|_| !world.is_due(activation::ACTIVATE, None))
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
    world.tables().tracks_of("side").next()?;
    Some(world.present(OwnerKind::Side).map(|side| format!("{}: {}.", side.title(), levels(world, side))).join(" "))
}

/// "pins 2, morale 9"
fn levels(world: &World<Custom>, piece: &Piece) -> String {
    let rules = world.tables();
    let levels = rules.tracks_of(piece.kind());
    levels.map(|track| format!("{} {}", track.id, tracks::level(rules, piece, &track.id))).join(", ")
}

/// Its tracks, its markers and what its type says. A campaign gives a unit's quality in its name.
fn state(world: &World<Custom>, piece: &Piece) -> String {
    let markers = piece.markers.iter().map(|marker| marker.name.to_uppercase()).unique().join(" ");
    let troop_type = world.tables().troop_type(piece.sheet().troop_type.as_ref());
    let name = piece.name.as_deref().filter(|_| world.scenario().campaign.is_some()).unwrap_or_default().to_owned();
    let parts = [markers, name, levels(world, piece), troop_type.map(|known| known.text.clone()).unwrap_or_default()];
    parts.iter().filter(|part| !part.is_empty()).join("; ")
}

/// Those who may be picked, those who act, or else everyone.
fn units(world: &World<Custom>) -> Panel {
    let mut acting = activation::acting(world).collect_vec();
    let (title, units) = match (acting.is_empty(), &world.turn_state().own.picks) {
        (true, Some(_)) => ("Who may act", activation::candidates(world)),
        (true, None) => ("On the table", world.present(OwnerKind::Unit).collect()),
        (false, _) => {
            acting.extend(world.present(OwnerKind::Leader).filter(|leader| world.is_acting(leader)));
            ("Acting now", acting)
        }
    };
    let rows = units.into_iter().map(|unit| {
        let troop_type = unit.sheet().troop_type.as_ref().map_or(unit.kind(), |id| id.as_str());
        let strength = if unit.full > 0 { format!("{}/{}", unit.strength, unit.full) } else { String::new() };
        let cells = [unit.id.to_string(), troop_type.to_owned(), strength, state(world, unit)];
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
        OrderOfPlay::Alternate { .. } => format!("Each side in turn: {phases}."),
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

    view.has_acted = activation::has_acted(world, piece);
    view.summary =
        [type_name.to_owned(), levels(world, piece), text, wait].iter().filter(|part| !part.is_empty()).join("; ");
    view.tag = match piece.sheet().arrives {
        0 => named.map(|id| id.as_str().chars().take(TAG).collect()).unwrap_or_default(),
        at => format!("@{at}"),
    };
    for track in rules.tracks_of(piece.kind()) {
        let (sign, amount) = (track.sign.as_ref(), tracks::level(rules, piece, &track.id));
        if let Some(sign) = sign.and_then(|sign| sign.chars().next()).filter(|_| amount > 0) {
            let (name, effect) = (word(&track.id), track.text.clone().into());
            view.markers.push(MarkerView { name, amount, sign: Some(sign), effect, until: String::new() });
        }
    }
}
