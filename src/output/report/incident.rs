//! One step of a battle, told from its actions and from what it changed.
//!
//! The log says what to do to the table and why, which suits the players and not a reader.

use std::collections::{HashMap, HashSet};

use itertools::Itertools;

use crate::engine::text::capitalised;
use crate::engine::{ActionView, BLIND, Id, Logged, MarkerView, PieceView, Story, Tone, Value, View, text};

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
    pub fn as_logged(step: &Logged, actions: &[ActionView]) -> Option<Self> {
        let told = step.log.iter().filter(|entry| matches!(entry.tone, Tone::Plain | Tone::Do));
        let outcome = told.map(|entry| &entry.text).dedup().join(" ");
        (!outcome.is_empty() && story_of(actions) != Story::Untold).then(|| Self { outcome, ..Self::default() })
    }

    /// It mentions only pieces that are still `known` at the end, since one may have been hidden again.
    pub fn between(
        step: &Logged,
        actions: &[ActionView],
        [before, after]: [&View; 2],
        known: &HashSet<&Id>,
    ) -> Option<Self> {
        let story = story_of(actions);
        if matches!(story, Story::Untold | Story::Logged) {
            return Self::as_logged(step, actions).filter(|_| before.about.victory != after.about.victory);
        }
        let facts = step.facts.iter().filter_map(|(name, value)| fact(name, value, after));
        let outcome = facts.chain(effects(story, before, after, known)).join(" ");
        let mut named =
            actions.iter().flat_map(|action| action.pieces.iter().flatten()).filter_map(|id| before.piece(id));
        if !matches!(story, Story::Action | Story::NamedAction)
            || (outcome.is_empty() && named.all(|piece| piece.kind == "side"))
        {
            return (!outcome.is_empty()).then(|| Self { outcome, ..Self::default() });
        }
        Some(Self {
            action: actions.iter().map(|action| capitalised(&action.title.replace('-', " "))).unique().join(", "),
            actors: actions.iter().map(|action| actors(action, before)).unique().join("; "),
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

fn story_of(actions: &[ActionView]) -> Story {
    actions.first().map_or(Story::Action, |action| action.story)
}

/// Units go by their ids, since many share a name such as "1st Company".
fn called(piece: &PieceView) -> &str {
    if piece.kind == "unit" { piece.id.as_str() } else { &piece.name }
}

/// "K1, K2 → G1 (close)"
fn actors(action: &ActionView, view: &View) -> String {
    let names = |ids: &Vec<Id>| ids.iter().filter_map(|id| view.piece(id)).map(called).join(", ");
    match (action.pieces.iter().map(names).join(" → "), action.details.join(", ")) {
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
fn effects(story: Story, before: &View, after: &View, known: &HashSet<&Id>) -> Vec<String> {
    let earlier: HashMap<&Id, &PieceView> = before.pieces.iter().map(|piece| (&piece.id, piece)).collect();
    let pieces = after.pieces.iter().filter(|piece| known.contains(&piece.id) && piece.kind != BLIND);
    let sentences = pieces.filter_map(|piece| {
        let changes = match earlier.get(&piece.id) {
            Some(was) => changes(was, piece, story == Story::TimePasses),
            None if piece.parent.as_ref().is_some_and(|parent| !earlier.contains_key(parent)) => Vec::new(),
            None => vec![if story == Story::Arrival { "arrives" } else { "appears" }.to_owned()],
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
