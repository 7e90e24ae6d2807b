//! The row that says how near the battle is to its end: each side's objectives, and its losses against its break point.

use ratatui::text::{Line, Span};

use super::side_style;
use crate::engine::View;
use crate::output::standing::standing;
use crate::tui::widgets::fit;

pub fn is_shown(view: &View) -> bool {
    !view.standing.objectives.is_empty() || !view.standing.losses.is_empty()
}

/// Each side has an equal share of the row, as it has of the roster beneath.
pub fn line(view: &View, width: usize) -> Line<'static> {
    let room = width / view.sides().count().max(1);
    view.sides()
        .map(|side| {
            Span::styled(
                fit(&format!(" {}", standing(view, side, room.saturating_sub(2)).unwrap_or_default()), room),
                side_style(view, Some(&side.id)),
            )
        })
        .collect()
}
