//! Steps through a game in memory, backwards and forwards.

use std::path::Path;
use std::time::Duration;

use ratatui::Frame;
use ratatui::layout::{Constraint, Layout, Rect};
use ratatui::text::{Line, Span};

use super::banner;
use super::sight::{Pages, Sight, latest_steps};
use crate::engine::{Game, Viewer};
use crate::store::{self, Error, Reader};
use crate::tui::game::open_log;
use crate::tui::widgets::{Choice, Picked, Picker, fit, popup};
use crate::tui::{Action, Context, Input, KeyHint, Screen, Theme};

const DEMONSTRATION: &str = "kuban";
const USUAL_PAUSE: Duration = Duration::from_secs(2);
const SHORTEST_PAUSE: Duration = Duration::from_millis(250);
const LONGEST_PAUSE: Duration = Duration::from_secs(8);
/// The height from which the card is worth large letters.
const TALL: u16 = 32;

struct Replay {
    game: Box<dyn Game>,
    /// The steps that were in force in the save. Those that had been undone are not shown.
    length: usize,
    viewer: Viewer,
    sight: Sight,
    pages: Pages,
    is_playing: bool,
    pause: Duration,
    viewers: Option<Picker<Viewer>>,
    /// Where the bar that shows the progress was last drawn.
    track: Rect,
}

/// `viewer` is `open_game`, `umpire`, or a side.
pub fn replay(save: &Path, viewer: &str) -> Result<impl Screen + use<>, Error> {
    let game = Reader::open(save)?.into_game();
    let viewer = game.viewer(viewer)?;
    Ok(Replay::new(game, viewer))
}

/// A shipped game, playing by itself.
pub fn demonstration() -> Result<impl Screen + use<>, Error> {
    Ok(Replay { is_playing: true, ..Replay::new(store::sample_game(DEMONSTRATION)?, Viewer::Table) })
}

impl Replay {
    fn new(mut game: Box<dyn Game>, viewer: Viewer) -> Self {
        let (length, _) = game.steps();
        game.seek(0);
        Self {
            sight: Sight::of(game.as_ref(), &viewer),
            game,
            length,
            viewer,
            pages: Pages::default(),
            is_playing: false,
            pause: USUAL_PAUSE,
            viewers: None,
            track: Rect::default(),
        }
    }

    fn position(&self) -> usize {
        self.game.steps().0
    }

    /// Moves a step at a time until `mark` changes, or the game runs out.
    fn seek_change<T: PartialEq>(&mut self, direction: isize, mark: impl Fn(&dyn Game, &Viewer) -> T) {
        let before = mark(self.game.as_ref(), &self.viewer);
        while let Some(next) = self.position().checked_add_signed(direction).filter(|next| *next <= self.length) {
            self.game.seek(next);
            if mark(self.game.as_ref(), &self.viewer) != before {
                break;
            }
        }
    }

    /// Steps that the viewer may not know of are passed over.
    fn step(&mut self, direction: isize) {
        self.seek_change(direction, latest_steps);
    }

    /// Goes to the start of this turn, or from there to the start of the one before.
    fn back_a_turn(&mut self) {
        self.game.seek(self.position().saturating_sub(1));
        let turn = turn_of(self.game.as_ref(), &self.viewer);
        self.seek_change(-1, turn_of);
        if turn_of(self.game.as_ref(), &self.viewer) != turn {
            self.game.seek(self.position() + 1);
        }
    }

    /// Returns whether the input was one for moving through the game.
    fn travel(&mut self, input: Input) -> bool {
        match input {
            Input::Right | Input::Char(' ') => self.step(1),
            Input::Left | Input::Backspace => self.step(-1),
            Input::PageDown | Input::Char(']') => self.seek_change(1, turn_of),
            Input::PageUp | Input::Char('[') => self.back_a_turn(),
            Input::Home => self.game.seek(0),
            Input::End => self.game.seek(self.length),
            Input::Click(at) | Input::Drag(at) if self.track.contains(at) => {
                let last = usize::from(self.track.width.saturating_sub(1).max(1));
                self.game.seek(self.length * usize::from(at.x - self.track.x) / last);
            }
            _ => return false,
        }
        true
    }

    fn look(&mut self) {
        self.sight = Sight::of(self.game.as_ref(), &self.viewer);
    }

    fn private_viewers(&self) -> Picker<Viewer> {
        let sides = self.sight.view.sides().filter_map(|side| {
            Some(Choice::new(self.game.viewer(side.id.as_str()).ok()?, &side.name, "with its own secrets"))
        });
        Picker::new(sides.chain([Choice::new(Viewer::Umpire, "Umpire", "with every secret")]))
    }

    /// The line that was played, and how far through the game it is.
    fn draw_progress(&mut self, frame: &mut Frame, area: Rect) {
        let [line, track] = Layout::horizontal([Constraint::Fill(2), Constraint::Fill(1)]).spacing(1).areas(area);
        let played = match &self.sight.view.last {
            Some(last) => format!(": {}", last.line),
            None => self.sight.view.about.title.clone(),
        };
        frame.render_widget(Span::styled(fit(&played, line.width.into()), Theme::KEY), line);
        let width = usize::from(track.width);
        let done = (width * self.position()).checked_div(self.length).unwrap_or(width);
        let bar = [Span::raw("█".repeat(done)), Span::styled("░".repeat(width.saturating_sub(done)), Theme::FAINT)];
        frame.render_widget(Line::from_iter(bar), track);
        self.track = track;
    }
}

/// The turn is public, whoever may know the step.
fn turn_of(game: &dyn Game, _: &Viewer) -> u32 {
    game.log(&Viewer::Umpire).find(|step| !step.line.is_empty()).map_or(0, |step| step.turn)
}

impl Screen for Replay {
    fn draw(&mut self, frame: &mut Frame, whole: Rect, cx: &Context) {
        let area = self.sight.under_banner(frame, whole);
        let [area, foot] = Layout::vertical([Constraint::Fill(1), Constraint::Length(1)]).areas(area);
        let status = match (self.position() == self.length, self.is_playing) {
            (true, _) => "replay: the end".to_owned(),
            (false, true) => format!("replay: a step every {} s", self.pause.as_secs_f32()),
            (false, false) => "replay".to_owned(),
        };
        let scene = self.sight.scene(&status, cx.theme);
        let rest = banner::draw(frame, area, scene.view, if area.height >= TALL { 4 } else { 0 }, &status, cx.theme);
        self.pages.draw(frame, rest, &scene);
        self.draw_progress(frame, foot);
        if let Some(viewers) = &mut self.viewers {
            let inside = popup(frame, whole, "Whose view?", 60, viewers.height().saturating_add(2));
            viewers.draw(frame, inside);
        }
    }

    fn handle(&mut self, input: Input, _: &mut Context) -> Action {
        match (self.viewers.as_mut().map(|viewers| viewers.handle(input)), input) {
            (Some(Picked::Chosen(viewer)), _) => (self.viewer, self.viewers) = (viewer, None),
            (Some(Picked::Cancelled), _) => self.viewers = None,
            (Some(Picked::Pending), _) => {}
            (None, Input::Esc | Input::Char('q')) => return Action::Close,
            (None, Input::Char('l')) => return open_log(self.game.as_ref(), &self.viewer),
            (None, Input::Char('v')) if self.viewer == Viewer::Table => self.viewers = Some(self.private_viewers()),
            (None, Input::Char('v')) => self.viewer = Viewer::Table,
            (None, Input::Char('a')) if self.position() == self.length => {
                self.game.seek(0);
                self.is_playing = true;
            }
            (None, Input::Char('a')) => self.is_playing = !self.is_playing,
            (None, Input::Char('+' | '=')) => self.pause = (self.pause / 2).max(SHORTEST_PAUSE),
            (None, Input::Char('-')) => self.pause = (self.pause * 2).min(LONGEST_PAUSE),
            (None, _) if self.travel(input) => self.is_playing = false,
            (None, _) => self.pages.handle(input, &self.sight.view),
        }
        self.look();
        Action::Stay
    }

    fn keys(&self, _: &Context) -> Vec<KeyHint> {
        let key = KeyHint::new;
        if self.viewers.is_some() {
            return vec![key("↑↓", "move"), key("Enter", "choose"), key("Esc", "close")];
        }
        vec![
            key("←→", "step").explained("a step back or on; Space also goes on"),
            key("[ ]", "turn").explained("a turn back or on; so do PgUp and PgDn"),
            key("a", if self.is_playing { "pause" } else { "auto" }).explained("play by itself, or pause"),
            key("+-", "speed"),
            key("v", if self.viewer == Viewer::Table { "view" } else { "hide" }).explained("show or hide secrets"),
            key("Esc", "close"),
            Pages::key(),
            key("l", "log"),
            key("Home End", "the start and the end; a click on the bar goes anywhere between").minor(),
        ]
    }

    fn is_typing(&self) -> bool {
        self.viewers.is_some()
    }

    fn tick_interval(&self) -> Option<Duration> {
        (self.is_playing && self.viewers.is_none()).then_some(self.pause)
    }

    fn tick(&mut self) -> bool {
        if self.tick_interval().is_none() {
            return false;
        }
        self.step(1);
        self.is_playing = self.position() < self.length;
        self.look();
        true
    }
}
