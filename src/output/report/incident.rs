//! One step of a battle, told from its line and from what it changed.
//!
//! The log says what to do to the table and why, which suits the players and not a reader.

use std::collections::{HashMap, HashSet};

use itertools::Itertools;

use crate::engine::text::capitalised;
use crate::engine::{BLIND, Id, Line, Logged, MarkerView, PieceView, Tone, Value, View, text};

/// Corrections are no part of the story.
const UNTOLD: [&str; 4] = ["set", "setting", "remove", "roll"];
/// What these change says it all.
const TOLD_BY_EFFECT: [&str; 6] = ["next", "add", "lose", "mark", "unmark", "reveal"];

#[derive(Default)]
pub struct Incident {
    /// "Fire"
    pub action: String,
    /// "K1, K2 → G1"
    pub actors: String,
    /// "3 hits. G1 loses 3 (4 left)."
    pub outcome: String,
}

impl Incident {
    /// The log's own sentences, without its dice and reminders.
    pub fn as_logged(step: &Logged) -> Option<Self> {
        let told = step.log.iter().filter(|entry| matches!(entry.tone, Tone::Plain | Tone::Do));
        let outcome = told.map(|entry| &entry.text).dedup().join(" ");
        (!outcome.is_empty() && !is_among(step, &UNTOLD)).then(|| Self { outcome, ..Self::default() })
    }

    /// It mentions only pieces that are still `known` at the end, since one may have been hidden again.
    pub fn between(step: &Logged, before: &View, after: &View, known: &HashSet<&Id>) -> Option<Self> {
        if is_among(step, &UNTOLD) {
            return None;
        }
        if is_among(step, &["hold"]) && before.about.victory != after.about.victory {
            return Self::as_logged(step);
        }
        let facts = step.facts.iter().filter_map(|(name, value)| fact(name, value, after));
        let outcome = facts.chain(effects(step, before, after, known)).join(" ");
        let lines = Line::split(&step.line).unwrap_or_default();
        let names_a_piece = |line: &Line| named(line, before).any(|piece| piece.kind != "side");
        if is_among(step, &TOLD_BY_EFFECT) || (outcome.is_empty() && !lines.iter().any(names_a_piece)) {
            return (!outcome.is_empty()).then(|| Self { outcome, ..Self::default() });
        }
        Some(Self {
            action: lines.iter().map(|line| capitalised(&action(line).0.replace('-', " "))).unique().join(", "),
            actors: lines.iter().map(|line| actors(line, before)).unique().join("; "),
            outcome,
        })
    }

    /// Takes in the next incident, if both are the same action and nothing came of either.
    pub fn absorb(&mut self, next: &Self) -> bool {
        let are_alike = self.action == next.action && self.outcome.is_empty() && next.outcome.is_empty();
        if are_alike && !self.actors.split("; ").contains(&next.actors.as_str()) {
            self.actors = format!("{}; {}", self.actors, next.actors);
        }
        are_alike
    }
}

fn is_among(step: &Logged, verbs: &[&str]) -> bool {
    let verb = step.line.split([' ', ';']).next().unwrap_or_default();
    verbs.iter().any(|listed| listed.eq_ignore_ascii_case(verb))
}

/// Units go by their ids, since many share a name such as "1st Company".
fn called(piece: &PieceView) -> &str {
    if piece.kind == "unit" { piece.id.as_str() } else { &piece.name }
}

fn find<'a>(view: &'a View, word: &str) -> Option<&'a PieceView> {
    let id = Id::new(word);
    view.pieces.iter().find(|piece| piece.id == id || piece.alias.as_ref() == Some(&id))
}

fn named<'a>(line: &'a Line, view: &'a View) -> impl Iterator<Item = &'a PieceView> {
    line.words.iter().flat_map(|list| list.split(',')).filter_map(|word| find(view, word))
}

/// A line's verb and the words after it. A roll on one of the players' own tables goes by the table's name.
fn action(line: &Line) -> (&str, &[String]) {
    match line.words.split_first() {
        Some((table, rest)) if line.verb.eq_ignore_ascii_case("table") => (table, rest),
        _ => (&line.verb, &line.words),
    }
}

/// "K1, K2 → G1 (close)"
fn actors(line: &Line, view: &View) -> String {
    let targets = line.keys.iter().filter(|(key, _)| key == "at" || key == "target").map(|(_, target)| target);
    let lists = action(line).1.iter().chain(targets).map(|list| {
        let pieces = list.split(',').map(|word| find(view, word).map(called)).collect::<Option<Vec<_>>>();
        pieces.map(|pieces| pieces.join(", ")).ok_or(list)
    });
    let (pieces, words): (Vec<_>, Vec<_>) = lists.partition_result();
    match (pieces.join(" → "), words.iter().join(", ")) {
        (pieces, words) if pieces.is_empty() || words.is_empty() => pieces + &words,
        (pieces, words) => format!("{pieces} ({words})"),
    }
}

/// The facts that mean the same in every system.
fn fact(name: &str, value: &Value, view: &View) -> Option<String> {
    match (name, value) {
        ("hits", Value::Whole(0)) => Some("No hits.".to_owned()),
        ("passed", Value::Flag(passed)) => Some(if *passed { "Passed." } else { "Failed." }.to_owned()),
        ("winner", Value::Id(id)) => view.piece(id).map(|winner| format!("{} wins.", called(winner))),
        ("result", Value::Word(word)) => Some(format!("{}.", capitalised(word.trim_end_matches('.')))),
        _ => None,
    }
}

/// A sentence for each piece that the step changed.
fn effects(step: &Logged, before: &View, after: &View, known: &HashSet<&Id>) -> Vec<String> {
    let earlier: HashMap<&Id, &PieceView> = before.pieces.iter().map(|piece| (&piece.id, piece)).collect();
    let pieces = after.pieces.iter().filter(|piece| known.contains(&piece.id) && piece.kind != BLIND);
    let sentences = pieces.filter_map(|piece| {
        let changes = match earlier.get(&piece.id) {
            Some(was) => changes(was, piece, is_among(step, &["next"])),
            None if piece.parent.as_ref().is_some_and(|parent| !earlier.contains_key(parent)) => Vec::new(),
            None => vec![if is_among(step, &["add"]) { "arrives" } else { "appears" }.to_owned()],
        };
        (!changes.is_empty()).then(|| format!("{} {}.", called(piece), text::listed(changes, "and")))
    });
    sentences.collect()
}

/// A lifted marker is mentioned only if nothing else happened to its piece, and it did not just run out.
fn changes(was: &PieceView, is: &PieceView, is_next: bool) -> Vec<String> {
    if was.in_play != is.in_play {
        return vec![if is.in_play { "is back in play".to_owned() } else { format!("is {}", is.status) }];
    }
    let strength = was.strength.zip(is.strength).and_then(|(was, is)| match was.left.abs_diff(is.left) {
        0 => None,
        lost if is.left < was.left => Some(format!("loses {lost} ({} left)", is.left)),
        gained => Some(format!("gains {gained} (now {})", is.left)),
    });
    let revealed = (was.alias.is_some() && is.alias.is_none()).then(|| "is revealed".to_owned());
    let placed = markers_beyond(is, was).map(|marker| match marker.amount {
        1 => marker.name.to_string(),
        amount => format!("{} {amount}", marker.name),
    });
    let lifted = markers_beyond(was, is).filter(|marker| !is_next && amount(is, marker) == 0);
    let marking = |how: &str, names: String| (!names.is_empty()).then(|| format!("is {how} {names}"));
    let told = revealed.into_iter().chain(strength).chain(marking("marked", text::listed(placed, "and"))).collect_vec();
    if told.is_empty() {
        return marking("no longer marked", text::listed(lifted.map(|marker| &marker.name), "or"))
            .into_iter()
            .collect();
    }
    told
}

/// The markers on the table of which `piece` has more than `other`.
fn markers_beyond<'a>(piece: &'a PieceView, other: &'a PieceView) -> impl Iterator<Item = &'a MarkerView> {
    piece.markers.iter().filter(|marker| marker.sign.is_some() && marker.amount > amount(other, marker))
}

fn amount(piece: &PieceView, like: &MarkerView) -> u32 {
    piece.markers.iter().find(|marker| marker.name == like.name).map_or(0, |marker| marker.amount)
}
