//! Asks for one line of text.

use ratatui::Frame;
use ratatui::layout::{Constraint, Layout, Rect};
use ratatui::widgets::Paragraph;
use unicode_width::UnicodeWidthStr;

use crate::tui::widgets::{TextInput, cells, drawer, drawer_width, wrapped};
use crate::tui::{Action, Context, Input, KeyHint, Screen, Theme};

const SIGN: &str = "> ";

/// An error keeps the prompt open, so that the text can be put right.
type Accept = dyn Fn(&str, &mut Context) -> Result<Action, String>;

pub struct Prompt {
    title: String,
    message: String,
    input: TextInput,
    /// Until the text is touched, typing replaces it.
    is_offered: bool,
    takes_blank: bool,
    accept: Box<Accept>,
}

impl Prompt {
    pub fn new(
        title: &str,
        message: &str,
        text: &str,
        accept: impl Fn(&str, &mut Context) -> Result<Action, String> + 'static,
    ) -> Self {
        Self {
            title: title.to_owned(),
            message: message.to_owned(),
            input: TextInput::new(text),
            is_offered: false,
            takes_blank: false,
            accept: Box::new(accept),
        }
    }

    /// Its text is only an offer: Enter takes it, and typing replaces it.
    pub fn offering(self) -> Self {
        Self { is_offered: true, ..self }
    }

    /// No text is an answer too. Otherwise it closes the prompt, as Esc does.
    pub fn taking_blank(self) -> Self {
        Self { takes_blank: true, ..self }
    }
}

impl Screen for Prompt {
    fn draw(&mut self, frame: &mut Frame, area: Rect, _: &Context) {
        let message =
            if self.message.is_empty() { Vec::new() } else { wrapped(&self.message, drawer_width(area), Theme::PLAIN) };
        let inside = drawer(frame, area, &self.title, cells(message.len() + 1));
        let [above, line] = Layout::vertical([Constraint::Fill(1), Constraint::Length(1)]).areas(inside);
        frame.render_widget(Paragraph::new(message), above);
        self.input.draw(frame, line, SIGN);
        if self.is_offered {
            let offered = Rect { x: line.x + cells(SIGN.len()), width: cells(self.input.text().width()), ..line };
            frame.buffer_mut().set_style(offered.intersection(line), Theme::SELECTED);
        }
    }

    fn handle(&mut self, input: Input, cx: &mut Context) -> Action {
        if self.is_offered && matches!(input, Input::Char(_) | Input::Backspace | Input::Delete) {
            self.input = TextInput::default();
        }
        match input {
            Input::Esc => return Action::Close,
            Input::Enter if !self.takes_blank && self.input.text().trim().is_empty() => return Action::Close,
            Input::Enter => match (self.accept)(self.input.text().trim(), cx) {
                Ok(action) => return action.after_closing(),
                Err(why) => cx.warn(why),
            },
            _ => self.is_offered &= !self.input.handle(input),
        }
        Action::Stay
    }

    fn keys(&self, _: &Context) -> Vec<KeyHint> {
        vec![KeyHint::new("Enter", "done"), KeyHint::new("Ctrl+U", "clear"), KeyHint::new("Esc", "close")]
    }

    fn is_dialog(&self) -> bool {
        true
    }

    fn is_typing(&self) -> bool {
        true
    }
}
