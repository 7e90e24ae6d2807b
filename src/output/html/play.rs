//! Where the game stands: the turn, the card, what is due, and the system's own panels.

use minijinja::{Value, context};

use crate::engine::{DueView, Panel, PanelBody, View};
use crate::output::text;

pub fn state(view: &View) -> Value {
    context! {
        turn => view.turn,
        headline => &view.headline,
        caption => &view.caption,
        colour => super::Colours::of(view).side(view.side.as_ref()),
        cards_left => view.deck.as_ref().filter(|_| view.phase == "card").map(|deck| deck.left),
        result => text::result(view),
        due => view.due.iter().map(|it| due(view, it)).collect::<Value>(),
        reminders => view.reminders.iter().collect::<Value>(),
        panels => view.panels.iter().filter_map(panel).collect::<Value>(),
    }
}

pub fn due(view: &View, due: &DueView) -> Value {
    context! { line => text::by_name(view, &due.line).to_string(), why => &due.why }
}

/// `None` for a panel with nothing in it.
pub fn panel(panel: &Panel) -> Option<Value> {
    let title = &panel.title;
    match &panel.body {
        PanelBody::Lines(lines) => {
            (!lines.is_empty()).then(|| context! { title, lines => lines.iter().collect::<Value>() })
        }
        PanelBody::Picture(lines) => (!lines.is_empty()).then(|| context! { title, picture => lines.join("\n") }),
        PanelBody::Grid { columns, rows } => (!rows.is_empty()).then(|| {
            let rows =
                rows.iter().map(|row| context! { cells => row.cells.iter().collect::<Value>(), urgent => row.urgent });
            context! { title, columns => columns.iter().copied().collect::<Value>(), rows => rows.collect::<Value>() }
        }),
    }
}
