//! Keys and clicks, the same on every platform.

use crossterm::event::{Event, KeyCode, KeyEvent, KeyEventKind, KeyModifiers, MouseButton, MouseEvent, MouseEventKind};
use ratatui::layout::Position;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Input {
    Char(char),
    Ctrl(char),
    Enter,
    Esc,
    Tab,
    BackTab,
    Backspace,
    Delete,
    Up,
    Down,
    Left,
    Right,
    Home,
    End,
    PageUp,
    PageDown,
    /// F1, which works even while text is being typed.
    Help,
    Click(Position),
    Drag(Position),
    ScrollUp(Position),
    ScrollDown(Position),
}

impl Input {
    pub fn from_event(event: &Event) -> Option<Self> {
        match event {
            // Windows reports releases too, and one press must not deal two cards.
            Event::Key(key) if key.kind != KeyEventKind::Release => Self::from_key(key),
            Event::Mouse(mouse) => Self::from_mouse(mouse),
            _ => None,
        }
    }

    fn from_key(key: &KeyEvent) -> Option<Self> {
        let held = (key.modifiers.contains(KeyModifiers::CONTROL), key.modifiers.contains(KeyModifiers::ALT));
        Some(match key.code {
            KeyCode::Char(c) if held == (true, false) => Self::Ctrl(c.to_ascii_lowercase()),
            // With Alt, a key is meant for the window: Alt+Space opens its menu.
            KeyCode::Char(c) if held == (false, true) && c.is_ascii() => return None,
            // AltGr arrives as Ctrl and Alt together.
            KeyCode::Char(c) => Self::Char(c),
            KeyCode::Enter => Self::Enter,
            KeyCode::Esc => Self::Esc,
            KeyCode::Tab => Self::Tab,
            KeyCode::BackTab => Self::BackTab,
            KeyCode::Backspace => Self::Backspace,
            KeyCode::Delete => Self::Delete,
            KeyCode::Up => Self::Up,
            KeyCode::Down => Self::Down,
            KeyCode::Left => Self::Left,
            KeyCode::Right => Self::Right,
            KeyCode::Home => Self::Home,
            KeyCode::End => Self::End,
            KeyCode::PageUp => Self::PageUp,
            KeyCode::PageDown => Self::PageDown,
            KeyCode::F(1) => Self::Help,
            _ => return None,
        })
    }

    fn from_mouse(mouse: &MouseEvent) -> Option<Self> {
        let at = Position::new(mouse.column, mouse.row);
        match mouse.kind {
            MouseEventKind::Down(MouseButton::Left) => Some(Self::Click(at)),
            MouseEventKind::Drag(MouseButton::Left) => Some(Self::Drag(at)),
            MouseEventKind::ScrollUp => Some(Self::ScrollUp(at)),
            MouseEventKind::ScrollDown => Some(Self::ScrollDown(at)),
            _ => None,
        }
    }

    /// The key that the key bar writes as `name`, so that a click there can press it.
    pub(super) fn named(name: &str) -> Option<Self> {
        let mut chars = name.chars();
        match (name, chars.next(), chars.next()) {
            ("Space", ..) => Some(Self::Char(' ')),
            ("Enter", ..) => Some(Self::Enter),
            ("Esc", ..) => Some(Self::Esc),
            ("Tab", ..) => Some(Self::Tab),
            ("F1", ..) => Some(Self::Help),
            ("Ctrl+P", ..) => Some(Self::Ctrl('p')),
            (_, Some(only), None) => Some(Self::Char(only)),
            _ => None,
        }
    }

    /// How many rows this moves a cursor or a page down, where a page has `page` rows.
    pub fn rows_down(self, page: usize) -> Option<isize> {
        let page = isize::try_from(page.max(1)).unwrap_or(1);
        match self {
            Self::Up | Self::ScrollUp(_) => Some(-1),
            Self::Down | Self::ScrollDown(_) => Some(1),
            Self::PageUp => Some(-page),
            Self::PageDown => Some(page),
            Self::Home => Some(isize::MIN),
            Self::End => Some(isize::MAX),
            _ => None,
        }
    }
}
