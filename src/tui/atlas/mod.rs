//! A campaign's map and a battle's table: for each, a screen to play on, and a picture for other screens.

mod camera;
mod chart;
mod explorer;
mod ground_chart;
mod ground_screen;
mod hints;
mod lettering;
mod pens;
mod selection;
mod sidebar;
mod signs;

pub use camera::Camera;
use chart::Chart;
pub use explorer::Atlas;
pub use ground_chart::{Drawn, GroundChart, stepped};
pub use ground_screen::GroundScreen;
use ratatui::Frame;
use ratatui::layout::{Constraint, Layout, Rect};

use super::Theme;
use crate::engine::View;

/// The most rows that a legend takes from its map.
const LEGEND_ROWS: u16 = 2;

/// Draws the whole of a campaign's map, with the place that matters marked, and a legend if there is room.
pub fn overview(frame: &mut Frame, area: Rect, view: &View, theme: Theme) {
    let Some(map) = &view.map else { return };
    let chart = Chart { cursor: map.focus.as_ref(), ..Chart::new(view, map, theme) };
    let legend_rows = LEGEND_ROWS.min(area.height / 12);
    let [above, below] = Layout::vertical([Constraint::Fill(1), Constraint::Length(legend_rows)]).areas(area);
    let camera = Camera::new(map, above);
    chart.draw(frame.buffer_mut(), &camera);
    chart.legend(&camera, below.width).draw(frame, below, 0);
}
