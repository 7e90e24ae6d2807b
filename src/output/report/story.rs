//! The story: paragraphs of what happened in each turn, and the players' notes.

use itertools::Itertools;
use minijinja::{Value, context};

use super::incident::{self, Teller};
use super::sentence::Sentence;
use super::tally::Tally;
use super::{Format, text_map};
use crate::engine::{Game, Logged, Tone, View, Viewer};
use crate::output::html::ground;

/// To see what a step changed takes a view of every piece. Past this many in all, the log's words must do.
const MOST_PIECES_VIEWED: usize = 1_000_000;
/// A paragraph of so many sentences ends with its card or phase.
const FULL_PARAGRAPH: usize = 5;

/// What each of the numbered `steps` did, in sentences. `last` is the view at the end of the game.
pub fn sentences(game: &mut dyn Game, viewer: &Viewer, steps: &[(usize, Logged)], last: &View) -> Vec<Vec<Sentence>> {
    if last.map.is_some() {
        return chronicled(game, viewer, steps);
    }
    if steps.len().saturating_mul(last.pieces.len()) > MOST_PIECES_VIEWED {
        return steps.iter().map(|(_, step)| incident::as_logged(step, &game.actions(viewer, step))).collect();
    }
    let (wording, shared_phrases) = game.wording();
    let teller = Teller {
        wording,
        shared_phrases,
        objectives: game.scenario().victory.objectives.clone(),
        known: last.pieces.iter().map(|piece| &piece.id).collect(),
    };
    let mut latest: Option<(usize, View)> = None;
    let told = steps.iter().map(|(number, step)| {
        let previous = number.checked_sub(1).filter(|_| step.turn > 0)?;
        game.seek(previous);
        let before = latest.take_if(|(seen, _)| *seen == previous).map_or_else(|| game.view(viewer), |(_, view)| view);
        let mut actions = game.actions(viewer, step);
        game.seek(*number);
        // A piece that shows itself by acting is known only afterwards.
        if actions.iter().any(|action| action.is_garbled) {
            let pairs = actions.iter_mut().zip(game.actions(viewer, step));
            pairs.filter(|(earlier, _)| earlier.is_garbled).for_each(|(earlier, later)| *earlier = later);
        }
        let (_, after) = latest.insert((*number, game.view(viewer)));
        Some(teller.tell(step, &actions, [&before, after]))
    });
    told.map(Option::unwrap_or_default).collect()
}

/// A campaign tells its own story, a card at a time. It is given to the last step before the next card or note.
fn chronicled(game: &mut dyn Game, viewer: &Viewer, steps: &[(usize, Logged)]) -> Vec<Vec<Sentence>> {
    let (in_force, mut from) = (game.steps().0, 0);
    let told = (1..=steps.len()).map(|later| {
        let to = match steps.get(later) {
            Some((_, next)) if !has(next, Tone::Heading) && !has(next, Tone::Note) => return Vec::new(),
            Some((number, _)) => number.saturating_sub(1),
            None => in_force,
        };
        let sentences = game.chronicle(viewer, std::mem::replace(&mut from, to), to).unwrap_or_default();
        sentences.iter().map(|text| Sentence::whole(text)).collect()
    });
    told.collect()
}

fn has(step: &Logged, tone: Tone) -> bool {
    step.log.iter().any(|entry| entry.tone == tone)
}

enum Passage<'a> {
    Paragraph(Vec<Sentence>),
    Note(&'a str),
}

impl Passage<'_> {
    fn drawn(&self) -> Value {
        match self {
            Self::Paragraph(sentences) => context! { text => sentences.iter().join(" ") },
            Self::Note(note) => context! { note => *note },
        }
    }
}

fn passages<'a>(steps: impl IntoIterator<Item = (&'a Logged, Vec<Sentence>)>) -> Vec<Passage<'a>> {
    let (mut passages, mut paragraph) = (Vec::new(), Vec::<Sentence>::new());
    for (step, sentences) in steps {
        let is_full = has(step, Tone::Heading) && paragraph.len() >= FULL_PARAGRAPH;
        if !paragraph.is_empty() && (is_full || has(step, Tone::Note)) {
            passages.push(Passage::Paragraph(std::mem::take(&mut paragraph)));
        }
        passages
            .extend(step.log.iter().filter(|entry| entry.tone == Tone::Note).map(|entry| Passage::Note(&entry.text)));
        for sentence in sentences {
            if !paragraph.last_mut().is_some_and(|last| last.absorb(&sentence)) {
                paragraph.push(sentence);
            }
        }
    }
    passages.extend((!paragraph.is_empty()).then_some(Passage::Paragraph(paragraph)));
    passages
}

pub fn turns(
    view: &View,
    steps: &[(usize, Logged)],
    sentences: Vec<Vec<Sentence>>,
    tallies: &[Tally],
    format: Format,
) -> Value {
    let by_turn = steps.iter().map(|(_, step)| step).zip(sentences).chunk_by(|(step, _)| step.turn);
    let turns = by_turn.into_iter().filter_map(|(turn, steps)| {
        let passages = passages(steps).iter().map(Passage::drawn).collect_vec();
        let is_this_turn = |before: &Tally, after: &Tally| after.turn == turn && turn - before.turn == 1;
        let ends = tallies.iter().tuple_windows().find(|(before, after)| is_this_turn(before, after));
        // A campaign's own story tells its losses.
        let losses = ends.filter(|_| view.map.is_none()).map(|(before, after)| losses(view, before, after));
        let table = tallies.iter().find(|tally| tally.turn == turn).and_then(|tally| tally.ground.as_ref());
        let earlier = ends.and_then(|(before, _)| before.ground.as_ref());
        let drawn = match format {
            Format::Html => context! { ground => table.and_then(|it| ground::drawing(view, it, earlier)) },
            Format::Markdown => context! { text_ground => table.and_then(text_map::ground) },
        };
        (turn > 0 || !passages.is_empty() || table.is_some()).then(|| context! { turn, passages, losses, ..drawn })
    });
    turns.collect()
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
