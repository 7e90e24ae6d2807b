//! A system's own tables and lists.

use itertools::Itertools;
use ratatui::text::{Line, Span};

use crate::engine::{GridRow, Id, Panel, PanelBody};
use crate::output::text::columns;
use crate::tui::Theme;
use crate::tui::widgets::{Flow, fit, rule, wrapped};

pub fn write(page: &mut Flow<Id>, panel: &Panel) {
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
        PanelBody::Grid { columns, rows } => write_table(page, columns, rows),
    }
}

/// The same in at most `rows` rows, saying how many more there are.
pub fn write_within(page: &mut Flow<Id>, panel: &Panel, rows: usize) {
    let mut whole = Flow::new(page.width());
    write(&mut whole, panel);
    if whole.height() <= rows {
        return page.window(whole, rows);
    }
    let shown = rows.saturating_sub(1);
    let more = format!(" … and {} more: Tab twice shows all", whole.height() - shown);
    page.window(whole, shown);
    page.line(Line::styled(more, Theme::FAINT));
}

fn write_table(page: &mut Flow<Id>, headings: &[&str], rows: &[GridRow]) {
    let headings = headings.iter().map(|heading| (*heading).to_owned()).collect();
    let lines = columns(&[headings].into_iter().chain(rows.iter().map(|row| row.cells.clone())).collect_vec());
    let room = usize::from(page.width()).saturating_sub(1);
    let mut lines = lines.iter();
    page.lines(lines.next().filter(|line| !line.is_empty()).map(|line| Line::styled(format!(" {line}"), Theme::FAINT)));
    for (line, row) in lines.zip(rows) {
        let (sign, style) = if row.urgent { ('!', Theme::WARNING) } else { (' ', Theme::PLAIN) };
        page.line("");
        page.put([Span::styled(format!("{sign}{}", fit(line, room)), style)], row.piece.clone());
    }
}
