//! Parts that many screens use.

mod picker;
mod text_input;
mod words;

pub use picker::{Choice, Picked, Picker};
use ratatui::Frame;
use ratatui::layout::Rect;
use ratatui::widgets::Clear;
pub use text_input::TextInput;
pub use words::{cells, entry_lines, fit, wrapped};

use super::Theme;

/// Draws an empty framed box in the middle of `area`, never larger than it, and returns its inside.
pub fn popup(frame: &mut Frame, area: Rect, title: &str, width: u16, height: u16) -> Rect {
    let (width, height) = (width.min(area.width), height.min(area.height));
    let outer = Rect::new(area.x + (area.width - width) / 2, area.y + (area.height - height) / 2, width, height);
    framed(frame, outer, title)
}

/// Clears and frames `area`, and returns its inside.
pub fn framed(frame: &mut Frame, area: Rect, title: &str) -> Rect {
    let block = Theme::frame(title);
    let inside = block.inner(area);
    frame.render_widget(Clear, area);
    frame.render_widget(block, area);
    inside
}
