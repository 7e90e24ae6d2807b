//! A second display, which follows a save as it is played.

use std::path::Path;
use std::time::Duration;

use ratatui::Frame;
use ratatui::layout::Rect;

use super::banner;
use super::sight::{Pages, Sight, above_warning};
use crate::engine::Viewer;
use crate::store::{Error, Reader};
use crate::tui::game::open_log;
use crate::tui::{Action, Context, Input, KeyHint, Screen};

const GLANCE: Duration = Duration::from_millis(100);
/// The height from which the card gets two lines of large letters, or one of the largest.
const TALL: u16 = 36;

struct Watch {
    reader: Reader,
    viewer: Viewer,
    sight: Sight,
    pages: Pages,
    /// Why the file cannot be read just now.
    fault: Option<String>,
}

/// `viewer` is `open_game`, `umpire`, or a side.
pub fn watch(save: &Path, viewer: &str) -> Result<impl Screen + use<>, Error> {
    let reader = Reader::open(save)?;
    let viewer = reader.game().viewer(viewer)?;
    Ok(Watch { sight: Sight::of(reader.game(), &viewer), reader, viewer, pages: Pages::default(), fault: None })
}

impl Watch {
    /// The file may now hold another game, without the side that was asked for.
    fn viewer(&self) -> Viewer {
        self.reader.game().viewer(&self.viewer.to_string()).unwrap_or(Viewer::Table)
    }
}

impl Screen for Watch {
    fn draw(&mut self, frame: &mut Frame, area: Rect, cx: &Context) {
        let area = self.sight.under_banner(frame, area);
        let area = above_warning(frame, area, self.fault.as_deref());
        let scene = self.sight.scene(if self.fault.is_some() { "waiting" } else { "watching" }, cx.theme);
        let wants_tall = cx.theme.is_ascii() && !self.pages.shows_map(scene.view);
        let rows = if area.height >= TALL || wants_tall { 8 } else { 4 };
        let rest = banner::draw(frame, area, scene.view, rows, scene.status, cx.theme);
        self.pages.draw(frame, rest, &scene);
    }

    fn handle(&mut self, input: Input, _: &mut Context) -> Action {
        match input {
            Input::Char('q') => return Action::Close,
            Input::Char('l') => return open_log(self.reader.game(), &self.viewer()),
            _ => self.pages.handle(input, &self.sight.view),
        }
        Action::Stay
    }

    fn keys(&self, _: &Context) -> Vec<KeyHint> {
        vec![Pages::key(), KeyHint::new("l", "log"), KeyHint::new("q", "stop watching")]
    }

    fn tick_interval(&self) -> Option<Duration> {
        Some(GLANCE)
    }

    fn tick(&mut self) -> bool {
        let refreshed = self.reader.refresh();
        let fault = refreshed.as_ref().err().map(|error| format!("This is the game as last seen. {error}"));
        let mut has_changed = std::mem::replace(&mut self.fault, fault) != self.fault;
        if let Ok(true) = refreshed {
            let sight = Sight::of(self.reader.game(), &self.viewer());
            has_changed |= std::mem::replace(&mut self.sight, sight) != self.sight;
        }
        has_changed
    }
}
