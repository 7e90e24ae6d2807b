//! Parts that many screens use.

mod flow;
mod picker;
mod text_input;
mod words;

pub use flow::{Flow, Spot, Targets};
pub use picker::{Choice, Picked, Picker};
use ratatui::Frame;
use ratatui::layout::Rect;
use ratatui::widgets::Clear;
pub use text_input::TextInput;
pub use words::{cells, entry_lines, fit, rule, wrapped};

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

/// The same at the foot of `area`, next to the key bar, so that the armies stay in sight.
pub fn drawer(frame: &mut Frame, area: Rect, title: &str, inner_height: u16) -> Rect {
    let (width, height) = (drawer_width(area).saturating_add(4).min(area.width), inner_height.saturating_add(2));
    let height = height.min(area.height);
    framed(frame, Rect::new(area.right() - width, area.bottom() - height, width, height), title)
}

/// The width of a drawer's inside. On a wide screen it covers only the right half.
pub fn drawer_width(area: Rect) -> u16 {
    let outer = if area.width >= super::board::WIDE { area.width - area.width / 2 } else { area.width };
    outer.saturating_sub(4)
}
