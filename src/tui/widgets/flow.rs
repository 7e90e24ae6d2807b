//! Lines built from pieces that wrap whole, some of which can be clicked.

use ratatui::Frame;
use ratatui::layout::{Position, Rect};
use ratatui::text::{Line, Span};

use super::cells;

pub struct Flow<T> {
    width: usize,
    lines: Vec<Line<'static>>,
    /// Where the present line goes on when it wraps.
    indent: usize,
    spots: Vec<Spot<T>>,
    /// The line that must stay in sight.
    focus: usize,
}

/// Where a piece that can be clicked has come to lie.
#[derive(Clone)]
pub struct Spot<T> {
    pub row: usize,
    pub column: usize,
    width: usize,
    pub target: T,
}

/// What can be clicked in the latest frame.
pub struct Targets<T>(Vec<(Rect, T)>);

impl<T> Default for Targets<T> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<T: Clone> Targets<T> {
    pub fn at(&self, position: Position) -> Option<T> {
        self.0.iter().find(|(area, _)| area.contains(position)).map(|(_, target)| target.clone())
    }

    pub fn extend(&mut self, more: Self) {
        self.0.extend(more.0);
    }
}

impl<T: Clone> Flow<T> {
    pub fn new(width: u16) -> Self {
        Self { width: width.into(), lines: Vec::new(), indent: 0, spots: Vec::new(), focus: 0 }
    }

    pub fn width(&self) -> u16 {
        cells(self.width)
    }

    pub fn height(&self) -> usize {
        self.lines.len()
    }

    pub fn spots(&self) -> &[Spot<T>] {
        &self.spots
    }

    /// Starts a line. What is put on it wraps to the end of this beginning.
    pub fn line(&mut self, beginning: impl Into<Line<'static>>) {
        let line = beginning.into();
        self.indent = line.width().min(self.width / 2);
        self.lines.push(line);
    }

    pub fn lines(&mut self, lines: impl IntoIterator<Item = Line<'static>>) {
        self.lines.extend(lines);
    }

    /// Makes the present line wrap to where it has got to.
    pub fn hang(&mut self) {
        self.indent = self.used().min(self.width / 2);
    }

    pub fn put(&mut self, spans: impl IntoIterator<Item = Span<'static>>, target: Option<T>) {
        let spans: Vec<_> = spans.into_iter().collect();
        let width: usize = spans.iter().map(Span::width).sum();
        let padding = spans.last().map_or(0, |last| last.content.len() - last.content.trim_end_matches(' ').len());
        if self.lines.is_empty() || (self.used() + width - padding > self.width && self.used() > self.indent) {
            self.lines.push(Line::raw(" ".repeat(self.indent)));
        }
        let (row, column) = (self.lines.len() - 1, self.used());
        self.spots.extend(target.map(|target| Spot { row, column, width, target }));
        if let Some(line) = self.lines.last_mut() {
            line.spans.extend(spans);
        }
    }

    fn used(&self) -> usize {
        self.lines.last().map_or(0, Line::width)
    }

    /// Keeps the present line in sight.
    pub fn focus(&mut self) {
        self.focus = self.lines.len().saturating_sub(1);
    }

    /// The least scrolling that shows the focus, and the line after it, in this many rows.
    pub fn scroll_for(&self, rows: usize) -> usize {
        (self.focus + 2).min(self.height()).saturating_sub(rows).min(self.focus)
    }

    /// Adds at most `rows` lines of another flow: those about its focus, which becomes this one's.
    pub fn window(&mut self, other: Self, rows: usize) {
        let (top, scroll) = (self.height(), other.scroll_for(rows));
        let shown = other.spots.into_iter().filter(|spot| (scroll..scroll + rows).contains(&spot.row));
        self.spots.extend(shown.map(|spot| Spot { row: top + spot.row - scroll, ..spot }));
        self.lines.extend(other.lines.into_iter().skip(scroll).take(rows));
        self.focus = top + other.focus - scroll;
    }

    pub fn draw(&self, frame: &mut Frame, area: Rect, scroll: usize) -> Targets<T> {
        for (line, row) in self.lines.iter().skip(scroll).zip(area.rows()) {
            frame.render_widget(line, row);
        }
        let placed = self.spots.iter().filter_map(|spot| {
            let y = area.y.saturating_add(cells(spot.row.checked_sub(scroll)?));
            let place = Rect::new(area.x.saturating_add(cells(spot.column)), y, cells(spot.width), 1);
            Some((place.intersection(area), spot.target.clone()))
        });
        Targets(placed.collect())
    }
}
