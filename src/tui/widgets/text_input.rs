//! One line of text being typed.

use ratatui::Frame;
use ratatui::layout::Rect;
use ratatui::text::Span;
use ratatui::widgets::Paragraph;
use tui_input::InputRequest;
use unicode_width::UnicodeWidthStr;

use super::cells;
use crate::engine::{limits, text};
use crate::tui::{Input, Theme};

#[derive(Clone, Debug, Default)]
pub struct TextInput(tui_input::Input);

impl TextInput {
    pub fn new(text: &str) -> Self {
        Self(tui_input::Input::new(text.to_owned()))
    }

    pub fn text(&self) -> &str {
        self.0.value()
    }

    /// At most `count` characters before the cursor, and all after it.
    pub fn around_cursor(&self, count: usize) -> (String, String) {
        let cursor = self.0.cursor();
        let before = self.text().chars().take(cursor).skip(cursor.saturating_sub(count));
        (before.collect(), self.text().chars().skip(cursor).collect())
    }

    /// Returns whether the key was one for editing. Enter, Esc, Tab, Up and Down are not.
    pub fn handle(&mut self, input: Input) -> bool {
        let request = match input {
            Input::Char(c) if text::is_unsafe(c) || self.text().len() >= limits::LINE_CHARACTERS => return true,
            Input::Char(c) => InputRequest::InsertChar(c),
            Input::Backspace | Input::Ctrl('h') => InputRequest::DeletePrevChar,
            Input::Delete => InputRequest::DeleteNextChar,
            Input::Left => InputRequest::GoToPrevChar,
            Input::Right => InputRequest::GoToNextChar,
            Input::Home | Input::Ctrl('a') => InputRequest::GoToStart,
            Input::End | Input::Ctrl('e') => InputRequest::GoToEnd,
            Input::Ctrl('w') => InputRequest::DeletePrevWord,
            Input::Ctrl('u') => InputRequest::DeleteLine,
            Input::Ctrl('k') => InputRequest::DeleteTillEnd,
            _ => return false,
        };
        self.0.handle(request);
        true
    }

    /// Draws the prompt and the text on the first row of `area`, and puts the cursor there.
    pub fn draw(&self, frame: &mut Frame, area: Rect, prompt: &str) {
        let indent = cells(prompt.width()).min(area.width);
        let field = Rect { x: area.x + indent, width: area.width - indent, height: area.height.min(1), ..area };
        if field.is_empty() {
            return;
        }
        let scroll = self.0.visual_scroll(usize::from(field.width - 1));
        frame.render_widget(Span::styled(prompt, Theme::KEY), area);
        frame.render_widget(Paragraph::new(self.text()).scroll((0, cells(scroll))), field);
        let cursor = cells(self.0.visual_cursor().saturating_sub(scroll)).min(field.width - 1);
        frame.set_cursor_position((field.x + cursor, field.y));
    }
}
