//! Earlier steps, to read and to put right: the whole log, or one piece's history under its card.

use ratatui::Frame;
use ratatui::layout::Rect;
use ratatui::text::{Line, Span};

use crate::engine::{self, Logged, Tone};
use crate::output::text::line_and_author;
use crate::tui::widgets::{cells, entry_lines, fit, popup, rule};
use crate::tui::{Action, Context, Input, KeyHint, OpenGame, Screen, Theme};

/// Enough for the longest evening. The report has the rest.
pub const MOST_STEPS: usize = 2_000;
/// The keys of the latest steps, latest first. `q` closes.
const LABELS: &str = "123456789abcdefghijklmnoprstuvwxyz";
const WIDEST: u16 = 110;

type Heading = Box<dyn Fn(u16) -> Vec<Line<'static>>>;

pub struct Steps {
    title: String,
    heading: Heading,
    /// Latest first, each with how far back it is if it can be amended.
    steps: Vec<(Option<usize>, Logged)>,
    /// How many steps were in force when these were listed.
    in_force: usize,
    is_brief: bool,
    layout: Layout,
    /// A place in [`Layout::picks`]. Nothing is picked at first, so that a stray Enter only closes.
    cursor: Option<usize>,
    top: usize,
    inside: Rect,
}

#[derive(Default)]
struct Layout {
    width: u16,
    lines: Vec<Line<'static>>,
    /// The row of each step that can be amended and how far back it is, latest first.
    picks: Vec<(usize, usize)>,
}

impl Steps {
    pub fn log(open_game: &OpenGame, is_brief: bool) -> Self {
        let steps = open_game.game().numbered_log(open_game.reader());
        Self { top: usize::MAX, ..Self::new("Log", open_game, steps, is_brief, Box::new(|_| Vec::new())) }
    }

    pub fn new(
        title: &str,
        open_game: &OpenGame,
        steps: impl Iterator<Item = (Option<usize>, Logged)>,
        is_brief: bool,
        heading: Heading,
    ) -> Self {
        let (in_force, _) = open_game.game().steps();
        let steps = steps.take(MOST_STEPS).map(|(number, step)| {
            (number.filter(|_| !step.line.is_empty() && !step.is_amendment).map(|number| in_force + 1 - number), step)
        });
        let (title, steps, layout) = (title.to_owned(), steps.collect(), Layout::default());
        Self { title, heading, steps, in_force, is_brief, layout, cursor: None, top: 0, inside: Rect::default() }
    }

    fn lay_out(&self, width: u16) -> Layout {
        let (mut lines, mut picks, mut turn) = ((self.heading)(width), Vec::new(), None);
        let mut later = self.steps.iter().filter(|(back, _)| back.is_some()).count();
        for (back, step) in self.steps.iter().rev().filter(|(back, _)| back.is_some() || !self.is_brief) {
            if turn.replace(step.turn) != Some(step.turn) {
                lines.push(rule(&format!("Turn {}", step.turn), width));
            }
            if let Some(back) = back {
                later -= 1;
                picks.push((lines.len(), *back));
            }
            let label = LABELS.chars().nth(later).filter(|_| back.is_some());
            lines.extend((!step.line.is_empty()).then(|| self.step_line(label, step, width)));
            if !self.is_brief {
                lines.extend(step.log.iter().flat_map(|entry| entry_lines(entry, width)));
            }
        }
        picks.reverse();
        Layout { width, lines, picks }
    }

    /// A step's key and its line; in brief, also the first thing that came of it.
    fn step_line(&self, label: Option<char>, step: &Logged, width: u16) -> Line<'static> {
        let said = |tone| step.log.iter().rfind(|entry| entry.tone == tone);
        let first_result = step.log.iter().find(|entry| entry.tone == Tone::Do);
        let result = said(Tone::Heading).or(first_result).filter(|_| self.is_brief).map_or("", |entry| &entry.text);
        let room = usize::from(width).saturating_sub(2);
        let line = fit(&line_and_author(step), room).trim_end().to_owned();
        let result = fit(&format!("  {result}"), room.saturating_sub(Span::raw(&line).width()));
        Line::from(vec![
            Span::styled(format!("{} ", label.unwrap_or(':')), Theme::KEY),
            Span::styled(line, Theme::STRONG),
            Span::styled(result, Theme::FAINT),
        ])
    }

    fn amend(&self, place: Option<usize>) -> Action {
        let pick = place.and_then(|place| self.layout.picks.get(place));
        pick.map_or(Action::Stay, |(_, back)| Action::Amend(*back).after_closing())
    }

    /// Up and Down go from step to step, starting with the latest that is in sight.
    fn step(&mut self, input: Input) {
        let (picks, rows) = (&self.layout.picks, usize::from(self.inside.height));
        let in_sight = picks.iter().position(|(row, _)| *row < self.top + rows);
        self.cursor = match (self.cursor, input) {
            (None, _) => in_sight.or(picks.len().checked_sub(1)),
            (Some(place), Input::Up) => Some((place + 1).min(picks.len().saturating_sub(1))),
            (Some(place), _) => Some(place.saturating_sub(1)),
        };
        if let Some((row, _)) = self.cursor.and_then(|place| picks.get(place)) {
            self.top = self.top.max((row + 4).saturating_sub(rows)).min(*row);
        }
    }
}

impl Screen for Steps {
    fn draw(&mut self, frame: &mut Frame, area: Rect, _: &Context) {
        let width = area.width.min(WIDEST);
        if self.layout.width != width.saturating_sub(4) {
            self.layout = self.lay_out(width.saturating_sub(4));
        }
        let lines = &self.layout.lines;
        let hidden = lines.len().saturating_sub(area.height.saturating_sub(2).into());
        self.top = self.top.min(hidden);
        let more =
            if hidden == 0 { String::new() } else { format!(" (↑{} ↓{} more rows)", self.top, hidden - self.top) };
        let hint = if self.layout.picks.is_empty() { "" } else { ": a step's key puts it right" };
        self.inside = popup(frame, area, &format!("{}{hint}{more}", self.title), width, cells(lines.len() + 2));
        let picked = self.cursor.and_then(|place| self.layout.picks.get(place)).map(|(row, _)| *row);
        for ((row, line), place) in lines.iter().enumerate().skip(self.top).zip(self.inside.rows()) {
            frame.render_widget(line, place);
            if picked == Some(row) {
                frame.buffer_mut().set_style(place, Theme::SELECTED);
            }
        }
    }

    fn handle(&mut self, input: Input, _: &mut Context) -> Action {
        let page = usize::from(self.inside.height).saturating_sub(1);
        match input {
            Input::Enter if self.cursor.is_some() => return self.amend(self.cursor),
            Input::Esc | Input::Enter | Input::Char('q') => return Action::Close,
            Input::Delete if let Some((_, back)) = self.cursor.and_then(|place| self.layout.picks.get(place)) => {
                return Action::play(engine::Line::amending(*back, &[])).after_closing();
            }
            Input::Char(' ') => self.top = self.top.saturating_add(page),
            Input::Char(key) => return self.amend(LABELS.find(key)),
            Input::Click(at) if self.inside.contains(at) => {
                let clicked = self.top + usize::from(at.y - self.inside.y);
                return self.amend(self.layout.picks.iter().position(|(row, _)| *row == clicked));
            }
            Input::Tab => (self.is_brief, self.layout.width, self.top) = (!self.is_brief, 0, usize::MAX),
            Input::Up | Input::Down if !self.layout.picks.is_empty() => self.step(input),
            _ => {
                self.top = self.top.saturating_add_signed(input.rows_down(page).unwrap_or(0));
                self.cursor = None;
            }
        }
        Action::Stay
    }

    fn keys(&self, _: &Context) -> Vec<KeyHint> {
        let if_picked = |hint: KeyHint| if self.cursor.is_some() { hint } else { hint.minor() };
        vec![
            KeyHint::new("1-9 a-z", "amend").explained("reopen the step that has this key, and put it right"),
            KeyHint::new("↑↓", "pick").explained("pick any step"),
            if_picked(KeyHint::new("Enter", "amend it")),
            if_picked(KeyHint::new("Delete", "drop it").explained("as if the picked step had never been played")),
            KeyHint::new("Tab", if self.is_brief { "in full" } else { "in brief" }),
            KeyHint::new("Esc", "close"),
            KeyHint::new("PgUp PgDn", "page"),
            KeyHint::new("Home End", "start, end").minor(),
        ]
    }

    /// Moves that have landed from phones put every step further back.
    fn refresh(&mut self, cx: &Context) {
        let Some((in_force, _)) = cx.open_game.as_ref().map(|open_game| open_game.game().steps()) else { return };
        for (back, _) in &mut self.steps {
            *back = back.and_then(|back| (back + in_force).checked_sub(self.in_force)).filter(|back| *back > 0);
        }
        (self.in_force, self.layout) = (in_force, self.lay_out(self.layout.width));
    }

    fn is_dialog(&self) -> bool {
        true
    }
}
