//! The after-action report.

mod chart;
mod incident;
mod luck;
mod story;
mod tally;
mod text_map;

use std::collections::HashSet;

use itertools::Itertools;
use minijinja::{Error, Value, context};

use super::html::{self, Colours, forces, map};
use super::text;
use crate::engine::{Game, PieceView, View, Viewer};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    Markdown,
    Html,
}

/// The report, from what `viewer` may know. It steps back through the game, and leaves it as it was.
pub fn write(game: &mut dyn Game, viewer: &Viewer, format: Format) -> Result<String, Error> {
    let (view, (in_force, _)) = (game.view(viewer), game.steps());
    let mut steps = game.numbered_steps(viewer).collect_vec();
    steps.reverse();
    let turns = tally::turn_by_turn(game, viewer, &steps);
    let incidents = story::incidents(game, viewer, &steps, &view);
    game.seek(in_force);
    let colours = Colours::of(&view);
    let parts = context! {
        about => html::about(&view),
        result => text::result(&view),
        progress => if view.phase == "setup" { "Not yet begun.".to_owned() } else { format!("Unfinished, in turn {}.", view.turn) },
        winner_colour => colours.side(view.over.as_ref().and_then(|over| over.winner.as_ref())),
        sides => view.sides().map(|side| force(&view, side, &colours)).collect::<Value>(),
        story => story::turns(&view, &steps, incidents, &turns),
        strength => chart::strength(&view, &turns, &colours),
        holdings => chart::holdings(&turns, &colours),
        is_partial => *viewer != Viewer::Umpire && turns.iter().any(|turn| turn.has_secrets),
        luck => luck::of_sides(&view, &steps, &colours),
        map => map::drawing(&view),
        text_map => view.map.as_ref().and_then(|map| text_map::drawing(map, &colours)),
    };
    html::render(if format == Format::Html { "report.html" } else { "report.md" }, parts)
}

/// A side's order of battle, with what is left of each command.
fn force(view: &View, side: &PieceView, colours: &Colours) -> Value {
    let fighters = forces::fighters(view);
    let counted = fighters.iter().map(|piece| &piece.id).collect::<HashSet<_>>();
    let groups = forces::groups(view, Some(&side.id)).into_iter().map(|group| {
        let members: Value = group.members.iter().map(|piece| forces::piece(view, piece)).collect();
        let pieces = group.members.iter().copied().chain(group.head).filter(|piece| counted.contains(&piece.id));
        context! { head => group.head.map(|head| forces::piece(view, head)), members, ..losses(pieces) }
    });
    context! {
        name => &side.name,
        colour => colours.side(Some(&side.id)),
        groups => groups.collect::<Value>(),
        ..losses(fighters.iter().copied().filter(|piece| piece.side.as_ref() == Some(&side.id)))
    }
}

fn losses<'a>(pieces: impl Iterator<Item = &'a PieceView>) -> Value {
    let pieces = pieces.collect_vec();
    let full: u64 = pieces.iter().filter_map(|piece| piece.strength).map(|strength| u64::from(strength.full)).sum();
    let left: u64 = pieces.iter().map(|piece| u64::from(tally::standing(piece))).sum();
    let lost = full.saturating_sub(left);
    context! {
        full,
        left,
        lost,
        percent => (lost * 100 + full / 2).checked_div(full),
        units => pieces.len(),
        units_lost => pieces.iter().filter(|piece| !piece.in_play).count(),
    }
}
