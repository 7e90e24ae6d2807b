//! A system's own tables and lists.

use itertools::Itertools;
use ratatui::text::{Line, Span};

use crate::engine::{GridRow, Id, Panel, PanelBody};
use crate::output::text::columns;
use crate::tui::Theme;
use crate::tui::widgets::{Flow, fit, rule, wrapped};

/// The least width of a table that stands beside another part of itself.
const LEAST_WIDTH: usize = 38;

pub fn write(page: &mut Flow<Id>, panel: &Panel) {
    write_in_parts(page, panel, 1);
}

fn write_in_parts(page: &mut Flow<Id>, panel: &Panel, parts: usize) {
    let width = page.width();
    page.line(rule(&panel.title, width));
    match &panel.body {
        PanelBody::Picture(lines) => page.lines(lines.iter().map(|line| Line::raw(format!(" {line}")))),
        PanelBody::Lines(lines) => {
            for mut line in lines.iter().flat_map(|line| wrapped(line, width.saturating_sub(1), Theme::PLAIN)) {
                line.spans.insert(0, Span::raw(" "));
                page.line(line);
            }
        }
        PanelBody::Grid { columns, rows } => write_table(page, columns, rows, parts),
    }
}

/// The same in at most `rows` rows. A long table is set in parts side by side, and what is still cut is counted.
pub fn write_within(page: &mut Flow<Id>, panel: &Panel, rows: usize) {
    let (length, most_parts) = match &panel.body {
        PanelBody::Grid { rows, .. } => (rows.len(), (usize::from(page.width()) / LEAST_WIDTH).max(1)),
        _ => (0, 1),
    };
    let parts = length.div_ceil(rows.saturating_sub(2).max(1)).clamp(1, most_parts);
    let mut whole = Flow::new(page.width());
    write_in_parts(&mut whole, panel, parts);
    if whole.height() <= rows {
        return page.window(whole, rows);
    }
    let shown = rows.saturating_sub(1);
    let cut = whole.spots().iter().filter(|spot| spot.row >= shown).count().max(whole.height() - shown);
    page.window(whole, shown);
    page.line(Line::styled(format!(" … and {cut} more: Tab twice shows all"), Theme::FAINT));
}

fn write_table(page: &mut Flow<Id>, headings: &[&str], rows: &[GridRow], parts: usize) {
    let headings = headings.iter().map(|heading| (*heading).to_owned()).collect();
    let lines = columns(&[headings].into_iter().chain(rows.iter().map(|row| row.cells.clone())).collect_vec());
    let Some((heading, lines)) = lines.split_first() else { return };
    let (room, length) = ((usize::from(page.width()) / parts).saturating_sub(1), rows.len().div_ceil(parts));
    page.lines(
        (!heading.is_empty()).then(|| Line::styled(format!(" {}", fit(heading, room)).repeat(parts), Theme::FAINT)),
    );
    for first in 0..length {
        page.line("");
        for (line, row) in lines.iter().zip(rows).skip(first).step_by(length) {
            let (sign, style) = if row.urgent { ('!', Theme::WARNING) } else { (' ', Theme::PLAIN) };
            page.put([Span::styled(format!("{sign}{}", fit(line, room)), style)], row.piece.clone());
        }
    }
}
