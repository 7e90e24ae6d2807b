//! A game as one viewer sees it at one moment, and the pages on which it is drawn.

use ratatui::Frame;
use ratatui::layout::{Constraint, Layout, Rect};
use ratatui::text::Line;
use ratatui::widgets::Paragraph;

use crate::engine::{Game, Logged, View, Viewer};
use crate::output::text::name_of;
use crate::tui::board::{Board, Scene, draw_log};
use crate::tui::widgets::{cells, wrapped};
use crate::tui::{Input, KeyHint, Theme, atlas};

/// More steps than the tallest screen shows.
const STEPS_SHOWN: usize = 40;

#[derive(PartialEq)]
pub struct Sight {
    pub view: View,
    log: Vec<Logged>,
}

impl Sight {
    pub fn of(game: &dyn Game, viewer: &Viewer) -> Self {
        Self { view: game.view(viewer), log: latest_steps(game, viewer) }
    }

    pub fn scene<'a>(&'a self, status: &'a str, theme: Theme) -> Scene<'a> {
        Scene { view: &self.view, log: &self.log, picked: None, status, theme }
    }

    /// Warns on the top row if secrets may be showing, and returns the rest of `area`.
    pub fn under_banner(&self, frame: &mut Frame, area: Rect) -> Rect {
        let whose = match &self.view.about.viewer {
            None | Some(Viewer::Table) => return area,
            Some(Viewer::Umpire) => "the umpire",
            Some(Viewer::Player(id)) => name_of(&self.view, id),
        };
        let [top, rest] = Layout::vertical([Constraint::Length(1), Constraint::Fill(1)]).areas(area);
        frame.render_widget(Line::styled(format!("PRIVATE VIEW for {whose}"), Theme::BANNER).centered(), top);
        rest
    }
}

pub fn latest_steps(game: &dyn Game, viewer: &Viewer) -> Vec<Logged> {
    game.log(viewer).take(STEPS_SHOWN).collect()
}

/// A campaign's map, and then the board's own pages.
#[derive(Default)]
pub struct Pages {
    board: Board,
    is_past_map: bool,
}

impl Pages {
    pub fn shows_map(&self, view: &View) -> bool {
        view.map.is_some() && !self.is_past_map
    }

    /// Tab turns the page, and the arrows scroll the tables.
    pub fn handle(&mut self, input: Input, view: &View) {
        match input {
            Input::Tab if self.shows_map(view) => self.is_past_map = true,
            Input::Tab => {
                self.board.turn_page();
                self.is_past_map = !self.board.is_on_first_page();
            }
            _ => drop(self.board.pick(input, None)),
        }
    }

    pub fn key() -> KeyHint {
        KeyHint::new("Tab", "page").explained("the next page: a campaign's map, the play, the armies, the tables")
    }

    /// Draws all but the headline.
    pub fn draw(&mut self, frame: &mut Frame, area: Rect, scene: &Scene) {
        if !self.shows_map(scene.view) {
            return self.board.draw_body(frame, area, scene);
        }
        let [map, side] = beside_map(area);
        atlas::overview(frame, map, scene.view, scene.theme);
        draw_log(frame, side, scene.log);
    }
}

fn beside_map(area: Rect) -> [Rect; 2] {
    Layout::horizontal([Constraint::Fill(1), Constraint::Length(area.width / 3)]).spacing(1).areas(area)
}

/// Writes a warning at the foot of `area`, and returns the rest.
pub fn above_warning(frame: &mut Frame, area: Rect, warning: Option<&str>) -> Rect {
    let lines = warning.map(|warning| wrapped(warning, area.width, Theme::WARNING)).unwrap_or_default();
    let [rest, foot] =
        Layout::vertical([Constraint::Fill(1), Constraint::Length(cells(lines.len()).min(3))]).areas(area);
    frame.render_widget(Paragraph::new(lines), foot);
    rest
}
