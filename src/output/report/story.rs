//! The log, cut down to a story: what happened under each card or phase, and the players' notes.

use itertools::Itertools;
use minijinja::{Value, context};

use super::tally::Tally;
use crate::engine::{Entry, Logged, Tone, View};

/// Lines that build or correct the forces. They are no part of the story.
const BOOKKEEPING: [&str; 5] = ["add", "set", "remove", "shuffle", "option"];

enum Passage<'a> {
    /// What one step did.
    Deed(String),
    Note(&'a str),
}

/// A card or a phase.
#[derive(Default)]
struct Episode<'a> {
    heading: &'a str,
    passages: Vec<Passage<'a>>,
}

/// `steps` are in the order of play.
pub fn turns(view: &View, steps: &[Logged], tallies: &[Tally]) -> Value {
    let by_turn = steps.chunk_by(|a, b| a.turn == b.turn).filter_map(|steps| {
        let turn = steps.first()?.turn;
        let episodes = episodes(steps).into_iter().filter(|episode| !episode.passages.is_empty()).collect_vec();
        let ends = tallies.iter().tuple_windows().find(|(before, after)| after.turn == turn && turn - before.turn == 1);
        let losses = ends.map(|(before, after)| losses(view, before, after));
        (turn > 0 || !episodes.is_empty())
            .then(|| context! { turn, episodes => episodes.iter().map(Episode::drawn).collect::<Value>(), losses })
    });
    by_turn.collect()
}

fn episodes(steps: &[Logged]) -> Vec<Episode<'_>> {
    let (mut done, mut episode) = (Vec::new(), Episode::default());
    for step in steps.iter().filter(|step| is_play(step)) {
        for run in
            step.log.chunk_by(|a, b| [a, b].iter().all(|entry| !matches!(entry.tone, Tone::Heading | Tone::Note)))
        {
            match run {
                [Entry { tone: Tone::Heading, text, .. }] => {
                    let heading = text.trim_start_matches("Card: ").trim_end_matches('.');
                    done.push(std::mem::replace(&mut episode, Episode { heading, passages: Vec::new() }));
                }
                [Entry { tone: Tone::Note, text, .. }] => episode.passages.push(Passage::Note(text)),
                entries => episode.passages.extend(deed(entries)),
            }
        }
    }
    done.push(episode);
    done
}

fn is_play(step: &Logged) -> bool {
    let verb = step.line.split_whitespace().next().unwrap_or_default();
    let is_undo = step.line.is_empty()
        && step.log.iter().any(|entry| entry.text.starts_with("Undid") || entry.text.starts_with("Redid"));
    !is_undo && !BOOKKEEPING.iter().any(|word| word.eq_ignore_ascii_case(verb))
}

fn deed(entries: &[Entry]) -> Option<Passage<'static>> {
    let told = entries.iter().filter(|entry| matches!(entry.tone, Tone::Plain | Tone::Do));
    let sentences = told.map(|entry| &entry.text).dedup().join(" ");
    (!sentences.is_empty()).then_some(Passage::Deed(sentences))
}

impl Episode<'_> {
    fn drawn(&self) -> Value {
        let passages = self.passages.iter().map(|passage| match passage {
            Passage::Deed(text) => context! { text },
            Passage::Note(text) => context! { text => *text, is_note => true },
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
