//! What one step changed, piece by piece, in the past tense.

use std::collections::HashSet;

use itertools::Itertools;

use super::names::{Name, Names, adjective, singular};
use crate::engine::{BLIND, Id, MarkerView, PieceView, Story, View, Wording};

pub struct Effect<'a> {
    pub piece: &'a PieceView,
    pub name: Name,
    /// "lost 2 of 8", "was suppressed"
    pub changes: Vec<String>,
    /// Markers that are mere counts, such as "took 2 shock". They are told when nothing else is.
    pub counts: Vec<String>,
    /// It only came into sight or onto the table, and so is told before what it did.
    pub is_entrance: bool,
}

/// It mentions only pieces that are still `known` at the end, since one may have been hidden again.
pub fn between<'a>(
    [before, after]: [&View; 2],
    story: Story,
    names: &Names<'a>,
    wording: &Wording,
    known: &HashSet<&Id>,
) -> Vec<Effect<'a>> {
    let earlier = before.pieces_by_id();
    let pieces = after.pieces.iter().filter(|piece| known.contains(&piece.id) && piece.kind != BLIND);
    let effects = pieces.filter_map(|is| {
        let (was, piece) = (earlier.get(&is.id), names.piece(&is.id)?);
        let mut name = names.one(piece);
        let only = |change: &str| vec![change.to_owned()];
        let (changes, is_entrance) = match was {
            _ if is.kind == "blank" => {
                name = Name::of(format!("one {} blind", adjective(names.piece(is.side.as_ref()?)?)));
                let is_found_out = !is.in_play && was.is_none_or(|was| was.in_play);
                (is_found_out.then(|| only("turned out to be a dummy"))?, false)
            }
            None if is.parent.as_ref().is_some_and(|parent| !earlier.contains_key(parent)) => return None,
            None => (only(if story == Story::Arrival { "arrived" } else { "came into sight" }), true),
            Some(was) if was.alias.is_some() && is.alias.is_none() => (only("came into sight"), true),
            Some(was) => (changes(was, is, story, wording), false),
        };
        let changes = changes.iter().map(|change| change.replace("{was}", name.was())).collect_vec();
        let counts = was.filter(|_| is.in_play).map(|was| counts(was, is)).unwrap_or_default();
        (!changes.is_empty() || !counts.is_empty()).then_some(Effect { piece, name, changes, counts, is_entrance })
    });
    let mut effects: Vec<Effect> = effects.collect();
    // A command is destroyed after its last unit.
    effects.sort_by_key(|effect| effect.piece.kind == "command");
    effects
}

/// A lifted marker is mentioned only if nothing else happened to its piece, and it did not just run out.
fn changes(was: &PieceView, is: &PieceView, story: Story, wording: &Wording) -> Vec<String> {
    if was.in_play != is.in_play {
        let fate = match is.status {
            _ if is.in_play => "came back into play".to_owned(),
            "dead" => "{was} killed".to_owned(),
            "gone" | "removed" | "withdrawn" => "left the field".to_owned(),
            status => format!("{{was}} {status}"),
        };
        return vec![fate];
    }
    let strength = was.strength.zip(is.strength).and_then(|(was, is)| match was.left.abs_diff(is.left) {
        0 => None,
        lost if is.left < was.left => Some(format!("lost {lost} of {}", was.left)),
        _ => Some(format!("{{was}} brought up to {}", is.left)),
    });
    let fields = wording.fields.iter().filter_map(|(name, words)| {
        let (old, new) = was.field(name).zip(is.field(name))?;
        (old != new && !new.items().is_empty()).then(|| words.replace("{}", &new.to_string()))
    });
    let marked = if story == Story::Effect { "marked as " } else { "" };
    let placed =
        markers_beyond(is, was).filter(|marker| is_a_state(marker)).map(|it| format!("{{was}} {marked}{}", words(it)));
    let told: Vec<String> = strength.into_iter().chain(fields).chain(placed).collect();
    if !told.is_empty() || story != Story::Effect {
        return told;
    }
    let lifted = markers_beyond(was, is).filter(|marker| amount(is, marker) == 0).map(|marker| match words(marker) {
        state if is_a_state(marker) => format!("{{was}} no longer {state}"),
        thing => format!("{{was}} rid of the {thing} marker"),
    });
    lifted.collect()
}

fn counts(was: &PieceView, is: &PieceView) -> Vec<String> {
    let placed = markers_beyond(is, was).filter(|marker| !is_a_state(marker));
    let told = placed.map(|marker| {
        let thing = singular(&words(marker)).to_owned();
        match marker.amount - amount(was, marker) {
            1 => format!("took one {thing} marker"),
            added => format!("took {added} {thing} markers"),
        }
    });
    told.collect()
}

fn words(marker: &MarkerView) -> String {
    marker.name.replace('-', " ")
}

/// "suppressed" and "retiring" are, and "shock" is not.
fn is_a_state(marker: &MarkerView) -> bool {
    marker.name.split('-').any(|word| word.ends_with("ed") || word.ends_with("ing") || word.ends_with("en"))
}

/// The markers on the table of which `piece` has more than `other`.
fn markers_beyond<'a>(piece: &'a PieceView, other: &'a PieceView) -> impl Iterator<Item = &'a MarkerView> {
    piece.markers.iter().filter(|marker| marker.sign.is_some() && marker.amount > amount(other, marker))
}

fn amount(piece: &PieceView, like: &MarkerView) -> u32 {
    piece.markers.iter().find(|marker| marker.name == like.name).map_or(0, |marker| marker.amount)
}
