//! Asks for one line of text.

use ratatui::Frame;
use ratatui::layout::{Constraint, Layout, Rect};
use ratatui::widgets::Paragraph;

use crate::tui::widgets::{TextInput, cells, drawer, drawer_width, wrapped};
use crate::tui::{Action, Context, Input, KeyHint, Screen, Theme};

/// An error keeps the prompt open, so that the text can be put right.
type Accept = dyn Fn(&str, &mut Context) -> Result<Action, String>;

pub struct Prompt {
    title: String,
    message: String,
    input: TextInput,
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
            accept: Box::new(accept),
        }
    }
}

impl Screen for Prompt {
    fn draw(&mut self, frame: &mut Frame, area: Rect, _: &Context) {
        let message = wrapped(&self.message, drawer_width(area), Theme::PLAIN);
        let inside = drawer(frame, area, &self.title, cells(message.len() + 1));
        let [above, line] = Layout::vertical([Constraint::Fill(1), Constraint::Length(1)]).areas(inside);
        frame.render_widget(Paragraph::new(message), above);
        self.input.draw(frame, line, "> ");
    }

    fn handle(&mut self, input: Input, cx: &mut Context) -> Action {
        match input {
            Input::Esc => return Action::Close,
            Input::Enter if self.input.text().trim().is_empty() => return Action::Close,
            Input::Enter => match (self.accept)(self.input.text().trim(), cx) {
                Ok(action) => return action.after_closing(),
                Err(why) => cx.warn(why),
            },
            _ => drop(self.input.handle(input)),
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
