//! The row that says how near the battle is to its end: each side's objectives, and its losses against its break point.

use itertools::Itertools;
use ratatui::text::{Line, Span};
use unicode_width::UnicodeWidthStr;

use super::side_style;
use crate::engine::{Losses, PieceView, View};
use crate::tui::widgets::fit;

pub fn is_shown(view: &View) -> bool {
    !view.standing.objectives.is_empty() || !view.standing.losses.is_empty()
}

/// Each side has an equal share of the row, as it has of the roster beneath.
pub fn line(view: &View, width: usize) -> Line<'static> {
    let room = width / view.sides().count().max(1);
    view.sides()
        .map(|side| Span::styled(fit(&of_side(view, side, room), room), side_style(view, Some(&side.id))))
        .collect()
}

/// As fully as `room` allows.
fn of_side(view: &View, side: &PieceView, room: usize) -> String {
    let (objectives, losses) = (&view.standing.objectives, view.standing.losses.iter().find(|it| it.side == side.id));
    let held =
        objectives.iter().filter(|(_, holder)| holder.as_ref() == Some(&side.id)).map(|(id, _)| id).collect_vec();
    let counted = (!objectives.is_empty()).then(|| format!("holds {} of {}", held.len(), objectives.len()));
    let named = if held.is_empty() { counted.clone() } else { Some(format!("holds {}", held.iter().join(", "))) };
    let told = |in_full: bool, holds: &Option<String>| {
        let parts = losses.map(|losses| tell_losses(losses, in_full)).into_iter().chain(holds.clone()).join("; ");
        if in_full { format!(" {}: {parts}", side.name) } else { format!(" {parts}") }
    };
    let mut tries = [(true, &named), (false, &named)].into_iter().map(|(in_full, holds)| told(in_full, holds));
    tries.find(|text| text.width() < room).unwrap_or_else(|| told(false, &counted))
}

/// "lost 5, breaks at 20+". The plus stands for what its blinds may hide.
fn tell_losses(losses: &Losses, in_full: bool) -> String {
    let break_point = match (losses.break_point, losses.has_blinds) {
        (0, true) => "?".to_owned(),
        (point, true) => format!("{point}+"),
        (point, false) => point.to_string(),
    };
    let unit = if in_full { format!(" {}", losses.counted_in) } else { String::new() };
    format!("lost {}, breaks at {break_point}{unit}", losses.lost)
}
