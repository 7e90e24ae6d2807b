//! A list that narrows as one types.

use std::cmp::Reverse;

use itertools::Itertools;
use nucleo_matcher::pattern::{AtomKind, CaseMatching, Normalization, Pattern};
use nucleo_matcher::{Config, Matcher, Utf32Str};
use ratatui::Frame;
use ratatui::layout::{Constraint, Layout, Rect};
use ratatui::text::{Line, Span};
use ratatui::widgets::{List, ListState};
use unicode_width::UnicodeWidthStr;

use super::{TextInput, fit};
use crate::tui::{Input, Theme};

pub struct Choice<T> {
    pub value: T,
    pub label: String,
    /// Shown faintly beside the label, and searched too.
    pub detail: String,
}

impl<T> Choice<T> {
    pub fn new(value: T, label: impl ToString, detail: impl ToString) -> Self {
        Self { value, label: label.to_string(), detail: detail.to_string() }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Picked<T> {
    Chosen(T),
    Cancelled,
    Pending,
}

pub struct Picker<T> {
    choices: Vec<Choice<T>>,
    query: TextInput,
    /// The places of the choices that match, best first.
    matches: Vec<usize>,
    state: ListState,
    list_area: Rect,
}

impl<T: Clone> Picker<T> {
    pub fn new(choices: impl IntoIterator<Item = Choice<T>>) -> Self {
        let choices = choices.into_iter().collect_vec();
        Self {
            matches: (0..choices.len()).collect(),
            choices,
            query: TextInput::default(),
            state: ListState::default().with_selected(Some(0)),
            list_area: Rect::default(),
        }
    }

    pub fn query(&self) -> &str {
        self.query.text()
    }

    pub fn selected(&self) -> Option<&T> {
        self.choices.get(*self.matches.get(self.state.selected()?)?).map(|choice| &choice.value)
    }

    /// The rows that it needs to show every choice.
    pub fn height(&self) -> u16 {
        super::cells(self.choices.len().max(1) + 1)
    }

    /// Letters narrow the list, arrows move, Enter or a click chooses, and Esc cancels.
    pub fn handle(&mut self, input: Input) -> Picked<T> {
        let chosen = |picker: &Self| picker.selected().cloned().map_or(Picked::Pending, Picked::Chosen);
        match input {
            Input::Esc => return Picked::Cancelled,
            Input::Enter => return chosen(self),
            Input::Click(at) if self.list_area.contains(at) => {
                let row = self.state.offset() + usize::from(at.y - self.list_area.y);
                if row < self.matches.len() {
                    self.state.select(Some(row));
                    return chosen(self);
                }
            }
            Input::Tab => self.step(1),
            Input::BackTab => self.step(-1),
            _ => match input.rows_down(self.list_area.height.into()) {
                Some(rows) => self.step(rows),
                None if self.query.handle(input) => self.narrow(),
                None => {}
            },
        }
        Picked::Pending
    }

    fn step(&mut self, rows: isize) {
        let row = self.state.selected().unwrap_or(0).saturating_add_signed(rows);
        self.state.select(Some(row.min(self.matches.len().saturating_sub(1))));
    }

    fn narrow(&mut self) {
        let query = self.query.text().trim().to_lowercase();
        let pattern = |kind| Pattern::new(&query, CaseMatching::Ignore, Normalization::Smart, kind);
        let (loosely, exactly) = (pattern(AtomKind::Fuzzy), pattern(AtomKind::Substring));
        let (mut matcher, mut buffer) = (Matcher::new(Config::DEFAULT), Vec::new());
        let mut score = |pattern: &Pattern, text: &str| pattern.score(Utf32Str::new(text, &mut buffer), &mut matcher);
        let ranks = self.choices.iter().enumerate().filter_map(|(place, choice)| {
            let label = choice.label.to_lowercase();
            let (by_label, by_detail) = (score(&loosely, &choice.label), score(&exactly, &choice.detail));
            by_label.or(by_detail).map(|_| (Reverse((label == query, label.starts_with(&query), by_label)), place))
        });
        self.matches = ranks.sorted().map(|(_, place)| place).collect();
        self.state = ListState::default().with_selected(Some(0));
    }

    /// Draws the query on the first row, and the list under it.
    pub fn draw(&mut self, frame: &mut Frame, area: Rect) {
        let [query, list] = Layout::vertical([Constraint::Length(1), Constraint::Fill(1)]).areas(area);
        self.list_area = list;
        if self.matches.len() > list.height.into() {
            let count = format!("{} in all ↓", self.matches.len());
            frame.render_widget(Line::styled(count, Theme::FAINT).right_aligned(), query);
        }
        self.query.draw(frame, query, "Find: ");
        let widest = self.choices.iter().map(|choice| choice.label.width()).max().unwrap_or(0);
        let has_details = self.choices.iter().any(|choice| !choice.detail.is_empty());
        let room = usize::from(area.width).saturating_sub(2);
        let width = if has_details { widest.min(room / 2) } else { room };
        let rows = self.matches.iter().filter_map(|place| self.choices.get(*place)).map(|choice| {
            let detail = fit(&format!("  {}", choice.detail), room - width);
            Line::from(vec![Span::raw(fit(&choice.label, width)), Span::styled(detail, Theme::FAINT)])
        });
        let rows = List::new(rows).highlight_style(Theme::SELECTED).highlight_symbol("▸ ");
        frame.render_stateful_widget(rows, list, &mut self.state);
        if self.matches.is_empty() {
            frame.render_widget(Span::styled("  Nothing matches.", Theme::FAINT), list);
        }
    }
}
