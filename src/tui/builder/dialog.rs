//! The builder's dialogs work on its draft: a question to type an answer to, a list to choose from, a page to read.

use ratatui::Frame;
use ratatui::layout::{Constraint, Layout, Rect};
use ratatui::widgets::Paragraph;
use unicode_width::UnicodeWidthStr;

use super::draft::ScenarioDraft;
use crate::tui::widgets::{Choice, Picked, Picker, TextInput, cells, popup, wrapped};
use crate::tui::{Input, KeyHint, Theme};

pub const WIDE: u16 = 78;
const NARROW: u16 = 60;
const PROMPT: &str = "> ";

pub trait Dialog {
    fn draw(&mut self, frame: &mut Frame, area: Rect, draft: &ScenarioDraft);
    fn handle(&mut self, input: Input, draft: &mut ScenarioDraft) -> Reply;
    fn keys(&self) -> Vec<KeyHint>;
    fn is_typing(&self) -> bool {
        true
    }
}

/// A refusal is shown, and leaves the dialog open.
pub type Reply = Result<Next, String>;

pub enum Next {
    Stay,
    Close,
    Open(Box<dyn Dialog>),
    /// Gives way to the next question.
    Become(Box<dyn Dialog>),
}

impl Next {
    pub fn open(dialog: impl Dialog + 'static) -> Self {
        Self::Open(Box::new(dialog))
    }

    /// What a dialog does once it is answered: it closes, and whatever it opens takes its place.
    fn in_its_place(self) -> Self {
        match self {
            Self::Open(dialog) | Self::Become(dialog) => Self::Become(dialog),
            Self::Stay | Self::Close => Self::Close,
        }
    }
}

type Answer<T> = Box<dyn Fn(&mut ScenarioDraft, &T) -> Reply>;

pub struct Ask {
    title: String,
    help: String,
    text: TextInput,
    /// Until it is touched, typing replaces the text that was offered.
    is_offered: bool,
    answer: Answer<str>,
}

impl Ask {
    pub fn new(
        title: &str,
        help: &str,
        offered: &str,
        answer: impl Fn(&mut ScenarioDraft, &str) -> Reply + 'static,
    ) -> Self {
        let (title, help) = (title.to_owned(), help.to_owned());
        Self { title, help, text: TextInput::new(offered), is_offered: true, answer: Box::new(answer) }
    }
}

impl Dialog for Ask {
    fn draw(&mut self, frame: &mut Frame, area: Rect, _: &ScenarioDraft) {
        let help = if self.help.is_empty() { Vec::new() } else { wrapped(&self.help, NARROW - 4, Theme::FAINT) };
        let inside = popup(frame, area, &self.title, NARROW, cells(help.len() + 3));
        let [text, below] = Layout::vertical([Constraint::Length(1), Constraint::Fill(1)]).areas(inside);
        self.text.draw(frame, text, PROMPT);
        frame.render_widget(Paragraph::new(help), below);
        if self.is_offered {
            let offered = Rect { x: text.x + cells(PROMPT.len()), width: cells(self.text.text().width()), ..text };
            frame.buffer_mut().set_style(offered.intersection(text), Theme::SELECTED);
        }
    }

    fn handle(&mut self, input: Input, draft: &mut ScenarioDraft) -> Reply {
        match input {
            Input::Esc => return Ok(Next::Close),
            Input::Enter => return (self.answer)(draft, self.text.text().trim()).map(Next::in_its_place),
            Input::Char(_) | Input::Backspace | Input::Delete if self.is_offered => self.text = TextInput::default(),
            _ => {}
        }
        self.is_offered &= !self.text.handle(input);
        Ok(Next::Stay)
    }

    fn keys(&self) -> Vec<KeyHint> {
        vec![KeyHint::new("Enter", "accept"), KeyHint::new("Esc", "cancel")]
    }
}

pub struct Choose<T> {
    title: String,
    picker: Picker<T>,
    width: u16,
    answer: Answer<T>,
}

impl<T: Clone> Choose<T> {
    pub fn new(
        title: &str,
        choices: impl IntoIterator<Item = Choice<T>>,
        answer: impl Fn(&mut ScenarioDraft, &T) -> Reply + 'static,
    ) -> Self {
        let choices: Vec<_> = choices.into_iter().collect();
        let is_short = choices.iter().all(|choice| choice.label.width() + choice.detail.width() < 40);
        let width = if is_short { NARROW } else { WIDE };
        Self { title: title.to_owned(), picker: Picker::new(choices), width, answer: Box::new(answer) }
    }
}

impl<T: Clone> Dialog for Choose<T> {
    fn draw(&mut self, frame: &mut Frame, area: Rect, _: &ScenarioDraft) {
        let inside = popup(frame, area, &self.title, self.width, self.picker.height().saturating_add(2));
        self.picker.draw(frame, inside);
    }

    fn handle(&mut self, input: Input, draft: &mut ScenarioDraft) -> Reply {
        match self.picker.handle(input) {
            Picked::Chosen(value) => (self.answer)(draft, &value).map(Next::in_its_place),
            Picked::Cancelled => Ok(Next::Close),
            Picked::Pending => Ok(Next::Stay),
        }
    }

    fn keys(&self) -> Vec<KeyHint> {
        picker_keys()
    }
}

pub fn picker_keys() -> Vec<KeyHint> {
    vec![KeyHint::new("↑↓", "move"), KeyHint::new("Enter", "choose"), KeyHint::new("Esc", "back")]
}

pub struct Page {
    title: String,
    text: String,
    scroll: usize,
}

impl Page {
    pub fn new(title: &str, text: String) -> Self {
        Self { title: title.to_owned(), text, scroll: 0 }
    }
}

impl Dialog for Page {
    fn draw(&mut self, frame: &mut Frame, area: Rect, _: &ScenarioDraft) {
        let lines = wrapped(&self.text, WIDE - 4, Theme::PLAIN);
        let inside = popup(frame, area, &self.title, WIDE, cells(lines.len() + 2));
        self.scroll = self.scroll.min(lines.len().saturating_sub(inside.height.into()));
        frame.render_widget(Paragraph::new(lines).scroll((cells(self.scroll), 0)), inside);
    }

    fn handle(&mut self, input: Input, _: &mut ScenarioDraft) -> Reply {
        self.scroll = self.scroll.saturating_add_signed(input.rows_down(10).unwrap_or(0));
        Ok(if matches!(input, Input::Enter | Input::Esc) { Next::Close } else { Next::Stay })
    }

    fn keys(&self) -> Vec<KeyHint> {
        vec![KeyHint::new("↑↓", "scroll"), KeyHint::new("Enter", "close")]
    }

    fn is_typing(&self) -> bool {
        false
    }
}
