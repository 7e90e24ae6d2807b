//! What to do to a table that shows one position, so that it shows another.

use itertools::Itertools;

use super::{Base, MarkerSpec, Tabletop, field_name};
use crate::engine::{GamePiece, Value, Word, World, text};

/// Fields whose changes have sentences of their own.
const TOLD_APART: [&str; 2] = ["strength", "status"];

pub fn differences<R: Tabletop>(was: &World<R>, is: &World<R>) -> Vec<String> {
    let markers = R::markers(is.tables());
    let is_whole =
        |world: &World<R>, piece: &R::Piece| piece.parent.as_ref().is_none_or(|it| world.piece(it).is_some());
    let gone = was.pieces().filter(|piece| is.piece(&piece.id).is_none() && is_whole(is, piece));
    let mut changes = gone.map(|piece| format!("Take {} off the table.", called(piece))).collect_vec();
    for piece in is.pieces() {
        match was.piece(&piece.id) {
            None if is_whole(was, piece) => changes.push(format!("Put {} on the table.", called(piece))),
            Some(old) if old != piece => {
                changes.extend(strength::<R>(old, piece));
                if piece.is_active() {
                    changes.extend(marker_changes(old, piece, &markers).into_iter().chain(fields(is, old, piece)));
                }
            }
            _ => {}
        }
    }
    changes.into_iter().chain(turn(was, is)).collect()
}

fn called(piece: &Base) -> String {
    piece.alias().map_or_else(|| piece.id.to_string(), |alias| format!("the blind {alias}"))
}

fn strength<R: Tabletop>(was: &Base, is: &Base) -> Option<String> {
    let ((one, many), id, left) = (R::STRENGTH, &is.id, is.strength);
    let amount = text::counted(was.strength.abs_diff(left), one, many);
    Some(match (was.is_active(), is.is_active()) {
        (_, false) if was.status == is.status => return None,
        (_, false) => format!("Take {} off the table: it is {}.", called(is), is.status),
        (false, true) if is.full == 0 => format!("Put {} back on the table.", called(is)),
        (false, true) => format!("Put {id} back on the table, with {}.", text::counted(left, one, many)),
        (true, true) if left > was.strength => format!("Put {amount} back on {id}: {left} now."),
        (true, true) if left < was.strength => format!("Take {amount} off {id}: {left} left."),
        (true, true) => return None,
    })
}

fn marker_changes(was: &Base, is: &Base, known: &[MarkerSpec]) -> Vec<String> {
    let names = was.markers.iter().chain(&is.markers).map(|marker| &marker.name).unique();
    let specs = names.map(|name| {
        known.iter().find(|spec| spec.name == *name).cloned().unwrap_or_else(|| MarkerSpec::players_own(name))
    });
    let changes = specs.filter(|spec| spec.sign.is_some()).filter_map(|spec| {
        let (who, name) = (is.handle(), &spec.name);
        match (was.amount(&spec), is.amount(&spec)) {
            (before, now) if before == now && (was.is_active() || now == 0) => None,
            (_, 0) => Some(format!("Lift {} {name} marker.", text::possessive(who.as_str()))),
            (_, 1) if !spec.adds_up => Some(format!("Mark {who} {name}.")),
            (_, now) => Some(format!("Mark {who} {name} {now}.")),
        }
    });
    changes.collect()
}

/// "K's order is now hold, not attack."
fn fields<R: Tabletop>(world: &World<R>, was: &R::Piece, is: &R::Piece) -> Option<String> {
    let kind = world.setup.kind(is.kind()).filter(|_| was.kind() == is.kind())?;
    let told = kind.fields.iter().filter(|field| field.can_be_set() && !TOLD_APART.contains(&&*field.param.name));
    let changed = told.map(|field| (&field.param.name, field.get(was), field.get(is))).filter(|(_, was, is)| was != is);
    let said = changed
        .map(|(name, was, is): (&Word, Value, Value)| format!("{} is now {is}, not {was}", field_name::in_words(name)))
        .join("; its ");
    (!said.is_empty()).then(|| format!("{} {said}.", text::possessive(&is.id)))
}

fn turn<R: Tabletop>(was: &World<R>, is: &World<R>) -> Vec<String> {
    let (before, now) = (was.turn_state(), is.turn_state());
    let mut changes = Vec::new();
    if (before.turn, &before.phase, &before.side, &before.card) != (now.turn, &now.phase, &now.side, &now.card) {
        let moment = match &now.card {
            Some(card) if is.in_phase(super::CARD) => format!("the card {card} is up"),
            _ => is.phase_heading(),
        };
        changes.push(format!("It is now turn {}: {moment}.", now.turn));
    }
    let objectives = is.scenario().victory.objectives.iter().filter(|it| was.holder_of(it) != is.holder_of(it));
    changes.extend(objectives.map(|objective| {
        let holder = is.holder_of(objective).map_or("nobody".to_owned(), |side| is.title_of(side));
        format!("{} is now held by {holder}.", objective.name)
    }));
    changes.extend((before.over != now.over).then(|| match &now.over {
        Some(over) => format!("The game is now over: {}.", over.why),
        None => "The game is no longer over.".to_owned(),
    }));
    changes
}
