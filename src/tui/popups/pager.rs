//! Text to read, which scrolls.

use ratatui::Frame;
use ratatui::layout::{Margin, Rect};
use ratatui::text::Line;
use ratatui::widgets::{Scrollbar, ScrollbarOrientation, ScrollbarState};

use crate::engine;
use crate::tui::widgets::{cells, popup};
use crate::tui::{Action, Context, Input, KeyHint, Screen};

const WIDEST: u16 = 110;

pub struct Pager {
    title: String,
    lay_out: Box<dyn Fn(u16) -> Vec<Line<'static>>>,
    lines: Vec<Line<'static>>,
    /// The width for which the lines were laid out.
    width: u16,
    top: usize,
    page: usize,
    /// Keys that close the page, and play a line.
    ways: Vec<(char, String, engine::Line)>,
    /// Space closes it, once its end is in sight.
    is_passing: bool,
}

impl Pager {
    /// `lay_out` gives the lines for a width.
    pub fn new(title: &str, lay_out: impl Fn(u16) -> Vec<Line<'static>> + 'static) -> Self {
        Self {
            title: title.to_owned(),
            lay_out: Box::new(lay_out),
            lines: Vec::new(),
            width: 0,
            top: 0,
            page: 1,
            ways: Vec::new(),
            is_passing: false,
        }
    }

    pub fn way(mut self, key: char, label: String, line: engine::Line) -> Self {
        self.ways.push((key, label, line));
        self
    }

    /// For a page that comes up in the course of play, where Space goes on.
    pub fn passing(self) -> Self {
        Self { is_passing: true, ..self }
    }

    pub fn at_its_end(self) -> Self {
        Self { top: usize::MAX, ..self }
    }
}

impl Screen for Pager {
    fn draw(&mut self, frame: &mut Frame, area: Rect, _: &Context) {
        let width = area.width.min(WIDEST);
        if self.width != width {
            (self.lines, self.width) = ((self.lay_out)(width.saturating_sub(4)), width);
        }
        let lines = &self.lines;
        let inside = popup(frame, area, &self.title, width, cells(lines.len() + 2));
        self.page = inside.height.into();
        let hidden = lines.len().saturating_sub(self.page);
        self.top = self.top.min(hidden);
        for (line, row) in lines.iter().skip(self.top).zip(inside.rows()) {
            frame.render_widget(line, row);
        }
        if hidden > 0 && !inside.is_empty() {
            let mut state = ScrollbarState::new(hidden + 1).viewport_content_length(self.page).position(self.top);
            let bar = Scrollbar::new(ScrollbarOrientation::VerticalRight).track_symbol(None);
            frame.render_stateful_widget(bar, inside.outer(Margin::new(2, 0)).intersection(area), &mut state);
        }
    }

    fn handle(&mut self, input: Input, _: &mut Context) -> Action {
        if let Some((.., line)) = self.ways.iter().find(|(key, ..)| input == Input::Char(*key)) {
            return Action::play(line.clone()).after_closing();
        }
        if self.is_passing && input == Input::Char(' ') && self.top + self.page >= self.lines.len() {
            return Action::Close;
        }
        let input = if input == Input::Char(' ') { Input::PageDown } else { input };
        match input.rows_down(self.page.saturating_sub(1)) {
            Some(rows) => self.top = self.top.saturating_add_signed(rows),
            None if matches!(input, Input::Esc | Input::Enter | Input::Char('q')) => return Action::Close,
            None => {}
        }
        Action::Stay
    }

    fn keys(&self, _: &Context) -> Vec<KeyHint> {
        let own = [("↑↓", "scroll"), ("PgUp PgDn", "page"), ("Home End", "start, end"), ("Esc", "close")];
        let mut hints: Vec<_> = own.map(|(key, label)| KeyHint::new(key, label)).into();
        if !self.ways.is_empty() {
            hints.rotate_right(1);
        }
        let go_on = self.is_passing.then(|| KeyHint::new("Space", "go on"));
        self.ways.iter().map(|(key, label, _)| KeyHint::new(key, label)).chain(go_on).chain(hints).collect()
    }

    fn is_dialog(&self) -> bool {
        true
    }
}
