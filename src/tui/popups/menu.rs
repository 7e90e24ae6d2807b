//! A list to search and choose from.

use ratatui::Frame;
use ratatui::layout::Rect;

use crate::tui::widgets::{Choice, Picked, Picker, popup};
use crate::tui::{Action, Context, Input, KeyHint, Screen};

const WIDEST: u16 = 110;

pub struct Menu<T> {
    title: String,
    picker: Picker<T>,
    choose: fn(T, &mut Context) -> Action,
}

impl<T: Clone> Menu<T> {
    pub fn new(
        title: &str,
        choices: impl IntoIterator<Item = Choice<T>>,
        choose: fn(T, &mut Context) -> Action,
    ) -> Self {
        Self { title: title.to_owned(), picker: Picker::new(choices), choose }
    }
}

impl<T: Clone> Screen for Menu<T> {
    fn draw(&mut self, frame: &mut Frame, area: Rect, _: &Context) {
        let inside = popup(frame, area, &self.title, WIDEST, self.picker.height().saturating_add(2));
        self.picker.draw(frame, inside);
    }

    fn handle(&mut self, input: Input, cx: &mut Context) -> Action {
        match self.picker.handle(input) {
            Picked::Chosen(value) => (self.choose)(value, cx).after_closing(),
            Picked::Cancelled => Action::Close,
            Picked::Pending => Action::Stay,
        }
    }

    fn keys(&self, _: &Context) -> Vec<KeyHint> {
        [("a-z", "find"), ("↑↓", "move"), ("Enter", "choose"), ("Esc", "close")]
            .map(|(key, label)| KeyHint::new(key, label))
            .into()
    }

    fn is_dialog(&self) -> bool {
        true
    }
}
