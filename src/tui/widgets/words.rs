//! Fits text to columns.

use ratatui::style::Style;
use ratatui::text::{Line, Span};
use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};

use crate::engine::Entry;
use crate::tui::Theme;

/// A count of rows or columns, as the terminal measures them.
pub fn cells(count: usize) -> u16 {
    u16::try_from(count).unwrap_or(u16::MAX)
}

/// `text`, padded or cut to exactly `width` columns.
pub fn fit(text: &str, width: usize) -> String {
    let mut kept = String::new();
    if text.width() <= width {
        kept.push_str(text);
    } else if width > 0 {
        let ends = text.chars().scan(0, |used, c| {
            *used += c.width().unwrap_or(0);
            Some((c, *used))
        });
        kept.extend(ends.take_while(|(_, used)| *used < width).map(|(c, _)| c));
        kept.push('…');
    }
    let padding = width.saturating_sub(kept.width());
    kept + &" ".repeat(padding)
}

pub fn wrapped(text: &str, width: u16, style: Style) -> Vec<Line<'static>> {
    let lines = textwrap::wrap(text, usize::from(width.max(1)));
    lines.into_iter().map(|line| Line::styled(line.into_owned(), style)).collect()
}

/// A log entry with its sign and section, wrapped.
pub fn entry_lines(entry: &Entry, width: u16) -> Vec<Line<'static>> {
    let (sign, style) = Theme::tone(entry.tone);
    let text = entry.to_string();
    let lines = textwrap::wrap(&text, usize::from(width.saturating_sub(2).max(1)));
    let signs = std::iter::once(sign).chain(std::iter::repeat(" "));
    signs.zip(lines).map(|(sign, line)| Line::from(Span::styled(format!("{sign} {line}"), style))).collect()
}

/// A line across the screen, with a title.
pub fn rule(title: &str, width: u16) -> Line<'static> {
    let title = if title.is_empty() { String::new() } else { format!(" {title} ") };
    let rest = "─".repeat(usize::from(width).saturating_sub(title.width() + 1));
    Line::from(vec![
        Span::styled("─", Theme::FAINT),
        Span::styled(title, Theme::TITLE),
        Span::styled(rest, Theme::FAINT),
    ])
}
