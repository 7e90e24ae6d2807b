//! Says what has happened, and offers a key for each thing that can be done about it.

use ratatui::Frame;
use ratatui::layout::Rect;
use ratatui::text::Span;

use crate::engine::text::capitalised;
use crate::tui::widgets::{Flow, Targets, cells, popup, wrapped};
use crate::tui::{Action, Context, Input, KeyHint, Screen, Theme};

const WIDTH: u16 = 72;

struct KeyedChoice {
    key: char,
    label: String,
    take: Box<dyn Fn(&mut Context) -> Action>,
}

pub struct Offer {
    title: String,
    message: String,
    ways: Vec<KeyedChoice>,
    /// Nothing is under the cursor at first, so that a stray Enter takes no way.
    cursor: Option<usize>,
    targets: Targets<usize>,
}

impl Offer {
    pub fn new(title: &str, message: impl ToString) -> Self {
        let message = capitalised(&message.to_string());
        Self { title: title.to_owned(), message, ways: Vec::new(), cursor: None, targets: Targets::default() }
    }

    pub fn way(mut self, key: char, label: impl ToString, take: impl Fn(&mut Context) -> Action + 'static) -> Self {
        self.ways.push(KeyedChoice { key, label: label.to_string(), take: Box::new(take) });
        self
    }
}

impl Screen for Offer {
    fn draw(&mut self, frame: &mut Frame, area: Rect, _: &Context) {
        let mut page = Flow::new(WIDTH);
        page.lines(wrapped(&self.message, WIDTH, Theme::PLAIN));
        page.lines((!self.ways.is_empty()).then(Default::default));
        for (place, way) in self.ways.iter().enumerate() {
            let style = if self.cursor == Some(place) { Theme::SELECTED } else { Theme::PLAIN };
            page.line("");
            page.put(
                [Span::styled(format!("{}  ", way.key), Theme::KEY), Span::styled(way.label.clone(), style)],
                Some(place),
            );
        }
        let inside = popup(frame, area, &self.title, WIDTH + 4, cells(page.height() + 2));
        self.targets = page.draw(frame, inside, 0);
    }

    fn handle(&mut self, input: Input, cx: &mut Context) -> Action {
        let taken = match input {
            Input::Esc => return Action::Close,
            Input::Enter if self.ways.is_empty() => return Action::Close,
            Input::Enter => self.cursor,
            Input::Click(at) => self.targets.at(at),
            Input::Char(key) => self.ways.iter().position(|way| way.key == key),
            _ => {
                if let Some(rows) = input.rows_down(1) {
                    let place = self.cursor.map_or(0, |place| place.saturating_add_signed(rows));
                    self.cursor = Some(place.min(self.ways.len().saturating_sub(1)));
                }
                None
            }
        };
        taken.and_then(|place| self.ways.get(place)).map_or(Action::Stay, |way| (way.take)(cx).after_closing())
    }

    fn keys(&self, _: &Context) -> Vec<KeyHint> {
        let ways = self.ways.iter().map(|way| KeyHint::new(way.key, &way.label).minor());
        ways.chain([KeyHint::new("Esc", "close")]).collect()
    }

    fn is_dialog(&self) -> bool {
        true
    }
}
