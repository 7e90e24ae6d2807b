//! The story: what happened under each card or phase, and the players' notes.

use std::collections::HashSet;

use itertools::Itertools;
use minijinja::{Value, context};

use super::incident::Incident;
use super::tally::Tally;
use crate::engine::{Game, Logged, Tone, View, Viewer};
use crate::output::text;

/// To see what a step changed takes a view of every piece. Past this many in all, the log's words must do.
const MOST_PIECES_VIEWED: usize = 1_000_000;

enum Passage<'a> {
    Incident(Incident),
    Note(&'a str),
}

/// A card or a phase.
struct Episode<'a> {
    turn: u32,
    heading: &'a str,
    passages: Vec<Passage<'a>>,
}

/// What each of the numbered `steps` did. `last` is the view at the end of the game.
pub fn incidents(
    game: &mut dyn Game,
    viewer: &Viewer,
    steps: &[(usize, Logged)],
    last: &View,
) -> Vec<Option<Incident>> {
    // A campaign's log is already written as a diary.
    if last.map.is_some() || steps.len().saturating_mul(last.pieces.len()) > MOST_PIECES_VIEWED {
        return steps.iter().map(|(_, step)| Incident::as_logged(step, &game.actions(viewer, step))).collect();
    }
    let known: HashSet<_> = last.pieces.iter().map(|piece| &piece.id).collect();
    let mut latest: Option<(usize, View)> = None;
    let incidents = steps.iter().map(|(number, step)| {
        let previous = number.checked_sub(1).filter(|_| step.turn > 0)?;
        game.seek(previous);
        let before = latest.take_if(|(seen, _)| *seen == previous).map_or_else(|| game.view(viewer), |(_, view)| view);
        let actions = game.actions(viewer, step);
        game.seek(*number);
        let (_, after) = latest.insert((*number, game.view(viewer)));
        Incident::between(step, &actions, [&before, after], &known)
    });
    incidents.collect()
}

pub fn turns(view: &View, steps: &[(usize, Logged)], incidents: Vec<Option<Incident>>, tallies: &[Tally]) -> Value {
    let episodes = episodes(steps.iter().map(|(_, step)| step).zip(incidents), text::result(view).as_deref());
    let turns = episodes.chunk_by(|a, b| a.turn == b.turn).filter_map(|episodes| {
        let turn = episodes.first()?.turn;
        let told = episodes.iter().filter(|episode| !episode.passages.is_empty()).map(Episode::drawn).collect_vec();
        let is_this_turn = |before: &Tally, after: &Tally| after.turn == turn && turn - before.turn == 1;
        let ends = tallies.iter().tuple_windows().find(|(before, after)| is_this_turn(before, after));
        let losses = ends.map(|(before, after)| losses(view, before, after));
        (turn > 0 || !told.is_empty()).then(|| context! { turn, episodes => told, losses })
    });
    turns.collect()
}

/// The `result` is logged as a heading too, but starts no episode.
fn episodes<'a>(steps: impl Iterator<Item = (&'a Logged, Option<Incident>)>, result: Option<&str>) -> Vec<Episode<'a>> {
    let mut episodes = vec![Episode { turn: 0, heading: "", passages: Vec::new() }];
    for (step, incident) in steps {
        let said = |tone| step.log.iter().filter(move |entry| entry.tone == tone).map(|entry| entry.text.as_str());
        let heading = said(Tone::Heading).rfind(|text| Some(*text) != result);
        if heading.is_some() || episodes.last().is_some_and(|episode| episode.turn != step.turn) {
            let heading = heading.unwrap_or_default().trim_start_matches("Card: ").trim_end_matches('.');
            episodes.push(Episode { turn: step.turn, heading, passages: Vec::new() });
        }
        if let Some(episode) = episodes.last_mut() {
            if let Some(incident) = incident {
                episode.tell(incident);
            }
            episode.passages.extend(said(Tone::Note).map(Passage::Note));
        }
    }
    episodes
}

impl Episode<'_> {
    fn tell(&mut self, incident: Incident) {
        let is_absorbed = self.passages.last_mut().is_some_and(|last| match last {
            Passage::Incident(earlier) => earlier.absorb(&incident),
            Passage::Note(_) => false,
        });
        if !is_absorbed {
            self.passages.push(Passage::Incident(incident));
        }
    }

    fn drawn(&self) -> Value {
        let passages = self.passages.iter().map(|passage| match passage {
            Passage::Incident(Incident { action, actors, outcome }) => context! { action, actors, outcome },
            Passage::Note(note) => context! { note => *note },
        });
        context! { heading => self.heading, passages => passages.collect::<Value>() }
    }
}

/// How much weaker each side is after a turn.
fn losses(view: &View, before: &Tally, after: &Tally) -> Value {
    let sides = view.sides().filter_map(|side| {
        // Net of what one unit passed to another, and leaving out those that arrived in this turn.
        let both = before.units.iter().filter(|(_, unit)| unit.side == side.id);
        let both = both.filter_map(|(id, unit)| Some((unit.standing, after.units.get(id)?.standing)));
        let lost: i64 = both.map(|(had, has)| i64::from(had) - i64::from(has)).sum();
        (lost > 0).then(|| format!("{} {lost}", side.name))
    });
    sides.collect()
}
