//! The lines of a map. Each kind has its own pattern, so that none is told by colour alone.

use itertools::Itertools;
use ratatui::buffer::{Buffer, Cell};
use ratatui::layout::Position;
use ratatui::style::{Color, Style};
use ratatui::text::Span;

use super::camera::Camera;
use crate::engine::{Point, StrokeKind};
use crate::tui::Theme;

const BLANK_BRAILLE: u32 = 0x2800;
/// The bit of each dot of a braille character, row by row.
const DOTS: [[u32; 2]; 4] = [[0x01, 0x08], [0x02, 0x10], [0x04, 0x20], [0x40, 0x80]];

#[derive(Clone, Copy)]
enum LineStyle {
    /// Braille, with one dot in every so many.
    Dots(usize),
    Sign(char),
    /// One of `-|/\`, by the line's direction.
    Slope,
}

#[derive(Clone, Copy)]
pub struct Pen {
    name: &'static str,
    line_style: LineStyle,
    style: Style,
}

impl Pen {
    pub fn of(kind: StrokeKind, theme: Theme) -> Self {
        let (name, fine, ascii, style) = match kind {
            StrokeKind::Border => {
                ("border", LineStyle::Dots(3), LineStyle::Sign('\''), Theme::FAINT.fg(Color::Magenta))
            }
            StrokeKind::SeaLane => ("by sea", LineStyle::Dots(4), LineStyle::Sign(','), Theme::FAINT.fg(Color::Cyan)),
            StrokeKind::Track => ("track", LineStyle::Dots(2), LineStyle::Sign('.'), Theme::FAINT),
            StrokeKind::River => ("river", LineStyle::Sign('~'), LineStyle::Sign('~'), Theme::FAINT.fg(Color::Cyan)),
            StrokeKind::Road => ("road", LineStyle::Dots(1), LineStyle::Slope, Theme::FAINT),
            StrokeKind::Hedge => ("hedge", LineStyle::Sign('"'), LineStyle::Sign('"'), Theme::GOOD),
            StrokeKind::Wire => ("wire", LineStyle::Sign('x'), LineStyle::Sign('x'), Theme::FAINT),
            StrokeKind::Railway => ("railway", LineStyle::Sign('+'), LineStyle::Sign('+'), Theme::FAINT),
            StrokeKind::TableEdge => ("edge", LineStyle::Dots(1), LineStyle::Sign(':'), Theme::PLAIN),
            StrokeKind::Coast => ("coast", LineStyle::Dots(1), LineStyle::Sign(':'), Theme::STRONG.fg(Color::Cyan)),
        };
        Self { name, line_style: if theme.has_every_symbol() { fine } else { ascii }, style }
    }

    /// Round where a side deploys.
    pub fn zone(style: Style, theme: Theme) -> Self {
        let line_style = if theme.has_every_symbol() { LineStyle::Dots(3) } else { LineStyle::Sign('.') };
        Self { name: "deploys", line_style, style }
    }

    pub const MARCH: Self =
        Self { name: "march", line_style: LineStyle::Sign('*'), style: Theme::STRONG.fg(Color::Green) };
    pub const SUPPLY: Self =
        Self { name: "supply", line_style: LineStyle::Sign('='), style: Theme::STRONG.fg(Color::Magenta) };

    pub fn legend(self) -> [Span<'static>; 2] {
        let sample = match self.line_style {
            LineStyle::Dots(1) => "⠒⠒".to_owned(),
            LineStyle::Dots(2) => "⠂⠂".to_owned(),
            LineStyle::Dots(_) => "⠂⠐".to_owned(),
            LineStyle::Sign(sign) => format!("{sign}{sign}"),
            LineStyle::Slope => "--".to_owned(),
        };
        [Span::styled(sample, self.style), Span::raw(format!(" {}  ", self.name))]
    }

    /// Draws over whatever is there, except that dots of one colour join.
    pub fn draw(self, buffer: &mut Buffer, camera: &Camera, points: impl IntoIterator<Item = Point>) {
        let area = camera.area();
        let size = (f64::from(area.width), f64::from(area.height));
        let segments = points.into_iter().map(|point| camera.project(point)).tuple_windows();
        let spots =
            segments.filter_map(|(from, to)| clipped(from, to, size)).flat_map(|(from, to)| self.spots(from, to));
        for (column, row, slope) in spots.step_by(if let LineStyle::Dots(every) = self.line_style { every } else { 1 })
        {
            let at = Position::new(area.x.saturating_add(column as u16), area.y.saturating_add(row as u16));
            let Some(cell) = buffer.cell_mut(at).filter(|_| area.contains(at)) else { continue };
            let sign = match self.line_style {
                LineStyle::Sign(sign) => sign,
                LineStyle::Slope => slope,
                LineStyle::Dots(_) => self.with_dot(cell, column.fract(), row.fract()),
            };
            cell.reset();
            cell.set_char(sign).set_style(self.style);
        }
    }

    /// Evenly spaced points along a segment, a dot or a cell apart, each with the segment's slope.
    fn spots(self, from: (f64, f64), to: (f64, f64)) -> impl Iterator<Item = (f64, f64, char)> {
        let (across, down) = (to.0 - from.0, to.1 - from.1);
        let (wide, tall) = if let LineStyle::Dots(_) = self.line_style { (2.0, 4.0) } else { (1.0, 1.0) };
        let steps = (across.abs() * wide).max(down.abs() * tall).ceil().max(1.0);
        let slope = match down / across {
            slope if slope.abs() < 0.35 => '-',
            slope if slope.abs() > 2.0 => '|',
            slope if slope > 0.0 => '\\',
            _ => '/',
        };
        let shares = (0..steps as u32).map(move |step| f64::from(step) / steps);
        shares.map(move |share| (from.0 + across * share, from.1 + down * share, slope))
    }

    fn with_dot(self, cell: &Cell, across: f64, down: f64) -> char {
        let there = cell.symbol().chars().next().map(u32::from).filter(|sign| sign & !0xff == BLANK_BRAILLE);
        let there = there.filter(|_| cell.fg == self.style.fg.unwrap_or_default()).unwrap_or(BLANK_BRAILLE);
        let dot = DOTS.get((down * 4.0) as usize).and_then(|row| row.get((across * 2.0) as usize));
        char::from_u32(there | dot.copied().unwrap_or(0)).unwrap_or(' ')
    }
}

/// The part of a segment that lies between the origin and `size`.
fn clipped(from: (f64, f64), to: (f64, f64), size: (f64, f64)) -> Option<((f64, f64), (f64, f64))> {
    let (mut enters, mut leaves) = (0.0_f64, 1.0_f64);
    for (start, run, limit) in [(from.0, to.0 - from.0, size.0), (from.1, to.1 - from.1, size.1)] {
        if !run.is_finite() || (run == 0.0 && !(0.0..limit).contains(&start)) {
            return None;
        }
        if run != 0.0 {
            let (near, far) = (-start / run, (limit - start) / run);
            (enters, leaves) = (enters.max(near.min(far)), leaves.min(near.max(far)));
        }
    }
    let at = |share: f64| (from.0 + (to.0 - from.0) * share, from.1 + (to.1 - from.1) * share);
    (enters <= leaves).then(|| (at(enters), at(leaves)))
}
