//! A list to search and choose from.

use ratatui::Frame;
use ratatui::layout::Rect;

use crate::tui::widgets::{Choice, Picked, Picker, popup};
use crate::tui::{Action, Context, Input, KeyHint, Screen};

const WIDEST: u16 = 110;

type Choose<T> = dyn Fn(T, &mut Context) -> Action;
type Read<T> = dyn Fn(&str) -> Option<T>;

pub struct Menu<T> {
    title: String,
    picker: Picker<T>,
    choose: Box<Choose<T>>,
    read: Option<Box<Read<T>>>,
}

impl<T: Clone> Menu<T> {
    /// A menu that closes once something is chosen.
    pub fn new(
        title: &str,
        choices: impl IntoIterator<Item = Choice<T>>,
        choose: impl Fn(T, &mut Context) -> Action + 'static,
    ) -> Self {
        Self::staying(title, choices, move |value, cx| choose(value, cx).after_closing())
    }

    /// A menu that stays open unless `choose` closes it, so that a choice can be refused.
    pub fn staying(
        title: &str,
        choices: impl IntoIterator<Item = Choice<T>>,
        choose: impl Fn(T, &mut Context) -> Action + 'static,
    ) -> Self {
        Self { title: title.to_owned(), picker: Picker::new(choices), choose: Box::new(choose), read: None }
    }

    /// Enter chooses whatever `read` makes of the typed text, even if it is not in the list.
    pub fn or_typed(self, read: impl Fn(&str) -> Option<T> + 'static) -> Self {
        Self { read: Some(Box::new(read)), ..self }
    }
}

impl<T: Clone> Screen for Menu<T> {
    fn draw(&mut self, frame: &mut Frame, area: Rect, _: &Context) {
        let inside = popup(frame, area, &self.title, WIDEST, self.picker.height().saturating_add(2));
        self.picker.draw(frame, inside);
    }

    fn handle(&mut self, input: Input, cx: &mut Context) -> Action {
        let typed = self.read.as_ref().filter(|_| input == Input::Enter).and_then(|read| read(self.picker.query()));
        match typed.map_or_else(|| self.picker.handle(input), Picked::Chosen) {
            Picked::Chosen(value) => (self.choose)(value, cx),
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

    fn is_typing(&self) -> bool {
        self.read.is_some()
    }
}
