//! The after-action report.

mod chart;
mod effects;
mod incident;
mod luck;
mod names;
mod sentence;
pub(super) mod story;
mod tally;
mod text_map;

use std::collections::HashSet;

use itertools::Itertools;
use minijinja::{Error, Value, context};

pub(super) use self::sentence::Sentence;
use super::html::{self, Colours, forces, ground, map};
use super::text;
use crate::engine::{Account, Game, Logged, PieceView, View, Viewer};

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
    let sentences = story::sentences(game, viewer, &steps, &view);
    game.seek(in_force);
    let colours = Colours::of(&view);
    let parts = context! {
            about => html::about(&view),
            result => text::result(&view),
            progress => if view.phase == "setup" { "Not yet begun.".to_owned() } else { format!("Unfinished, in turn {}.", view.turn) },
            winner_colour => colours.side(view.over.as_ref().and_then(|over| over.winner.as_ref())),
            sides => view.sides().map(|side| force(&view, side, &colours)).collect::<Value>(),
            losses => tally::accounts(&view).iter().map(|account| account_row(account, &colours)).collect::<Value>(),

    holds_secrets => holds_secrets(game, viewer, &view, &steps),
    story => story::turns(&view, &steps, sentences, &turns, format),
            strength => chart::strength(&view, &turns, &colours),
            holdings => chart::holdings(&turns, &colours),
            is_partial => *viewer != Viewer::Umpire && turns.iter().any(|turn| turn.has_secrets),
            luck => luck::of_sides(&view, &steps, &colours),
            map => map::drawing(&view),
        ground => ground::of(&view),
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
        context! { head => group.head.map(|head| forces::piece(view, head)), members, ..account_row(&tally::account_of(side, pieces), colours) }
    });
    context! {
        name => &side.name,
        colour => colours.side(Some(&side.id)),
        groups => groups.collect::<Value>(),
    }
}

fn account_row(account: &Account, colours: &Colours) -> Value {
    let Account { name, full, left, in_hospital, units, units_lost, side } = account;
    let lost = full.saturating_sub(*left);
    context! { name, full, left, lost, in_hospital, units, units_lost, colour => colours.side(side.as_ref()), percent => (lost * 100 + full / 2).checked_div(*full), }
}

/// Whether it tells more than the table's report would.
fn holds_secrets(game: &dyn Game, viewer: &Viewer, view: &View, steps: &[(usize, Logged)]) -> bool {
    // An amendment is no part of the story, and is logged once for each viewer.
    let entries = |step: &Logged| if step.is_amendment { 0 } else { step.log.len() };
    let public_entries = || game.numbered_steps(&Viewer::Table).map(|(_, step)| entries(&step)).sum::<usize>();
    *viewer != Viewer::Table
        && (!view.about.orders.is_empty()
            || view.pieces != game.view(&Viewer::Table).pieces
            || steps.iter().map(|(_, step)| entries(step)).sum::<usize>() != public_entries())
}
