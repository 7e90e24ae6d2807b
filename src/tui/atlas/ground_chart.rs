//! Draws a battle's table with the pens, signs and lettering of a campaign's map.

use std::cmp::Reverse;

use itertools::Itertools;
use ratatui::Frame;
use ratatui::buffer::Buffer;
use ratatui::layout::{Position, Rect};
use ratatui::style::{Color, Modifier, Style};
use ratatui::text::Span;

use super::camera::Camera;
use super::chart::shortened;
use super::lettering::{Lettering, Mark};
use super::pens::Pen;
use super::signs::Signs;
use crate::engine::{Area, GroundView, Id, Offset, Point, Rank, Spot, StrokeKind, Surface, View};
use crate::tui::board::side_style;
use crate::tui::widgets::{Flow, cells};
use crate::tui::{Input, Theme};

/// The inches that an arrow moves the cursor.
const STEP: f32 = 2.0;

pub struct GroundChart<'a> {
    pub view: &'a View,
    pub ground: &'a GroundView,
    pub theme: Theme,
    pub chosen: Option<&'a Id>,
    pub cursor: Option<Spot>,
    /// A line that is being drawn or measured.
    pub thread: Vec<Point>,
}

/// Where things were drawn, for the mouse.
pub struct Drawn {
    camera: Camera,
    table: Area,
    counters: Vec<(Rect, Id)>,
}

impl Drawn {
    pub fn piece_at(&self, at: Position) -> Option<&Id> {
        self.counters.iter().find(|(drawn, _)| drawn.contains(at)).map(|(_, piece)| piece)
    }

    pub fn spot_at(&self, at: Position) -> Option<Spot> {
        let Point { x, y } = self.camera.point(at);
        Some(Spot::from((x as f32, y as f32))).filter(|it| self.camera.area().contains(at) && self.table.contains(*it))
    }
}

/// Where an arrow or a paging key takes a cursor, which stays on the table.
pub fn stepped(cursor: Spot, input: Input, table: Area) -> Option<Spot> {
    let (east, north) = match input {
        Input::Left => (-1.0, 0.0),
        Input::Right => (1.0, 0.0),
        Input::Up => (0.0, 1.0),
        Input::Down => (0.0, -1.0),
        Input::Home => (-6.0, 0.0),
        Input::End => (6.0, 0.0),
        Input::PageUp => (0.0, 6.0),
        Input::PageDown => (0.0, -6.0),
        _ => return None,
    };
    let (to, (width, depth)) = (cursor + Offset::new(east, north) * STEP, table.size);
    Some((f32::from(to.east).clamp(0.0, width.into()), f32::from(to.north).clamp(0.0, depth.into())).into())
}

fn style_of(surface: Surface) -> Style {
    match surface {
        Surface::SoftCover | Surface::Screen => Theme::FAINT.fg(Color::Green),
        Surface::Hill | Surface::BadGoing => Theme::FAINT.fg(Color::Yellow),
        Surface::Plain | Surface::HardCover | Surface::Impassable => Theme::FAINT,
    }
}

impl<'a> GroundChart<'a> {
    pub fn new(view: &'a View, ground: &'a GroundView, theme: Theme) -> Self {
        Self { view, ground, theme, chosen: None, cursor: None, thread: Vec::new() }
    }

    /// Draws the whole table, over as much of its key as fits in `key_rows`.
    pub fn draw_whole(&self, frame: &mut Frame, area: Rect, key_rows: u16) -> Drawn {
        let (wide, deep) = self.ground.table.size;
        let needed = cells(usize::from(area.width) * usize::from(deep) / usize::from(wide.max(1)) / 2 + 2);
        let above = Rect { height: area.height.saturating_sub(key_rows).min(needed), ..area };
        self.legend(area.width).draw(frame, Rect { y: above.bottom(), height: area.height - above.height, ..area }, 0);
        self.draw(frame.buffer_mut(), &Camera::over(self.ground.table, above))
    }

    pub fn draw(&self, buffer: &mut Buffer, camera: &Camera) -> Drawn {
        for (side, zone) in &self.ground.zones {
            Pen::zone(side_style(self.view, Some(side)), self.theme).draw(buffer, camera, zone.outline());
        }
        self.draw_surfaces(buffer, camera);
        for stroke in self.ground.map.strokes.iter().sorted_by_key(|stroke| stroke.kind) {
            Pen::of(stroke.kind, self.theme).draw(buffer, camera, stroke.points.iter().copied());
        }
        Pen::MARCH.draw(buffer, camera, self.thread.iter().copied());
        let mut lettering = Lettering::new(buffer, camera.area());
        let counters = self.draw_counters(&mut lettering, camera);
        self.draw_places(&mut lettering, camera);
        if let Some(at) = self.cursor.and_then(|spot| camera.cell(spot.into()))
            && !counters.iter().any(|(drawn, piece)| drawn.contains(at) && Some(piece) == self.chosen)
            && let Some(cell) = buffer.cell_mut(at)
        {
            cell.reset();
            cell.set_char('+').set_style(Theme::KEY.patch(Theme::SELECTED).fg(Color::Yellow));
        }
        Drawn { camera: *camera, table: self.ground.table, counters }
    }

    fn draw_surfaces(&self, buffer: &mut Buffer, camera: &Camera) {
        for at in camera.area().positions() {
            let surface = self.ground.surface_at(camera.point(at));
            if let Some(cell) = buffer.cell_mut(at).filter(|_| surface != Surface::Plain) {
                cell.set_char(surface.sign()).set_style(style_of(surface));
            }
        }
    }

    /// A unit is a solid block, and a blind is only underlined.
    fn draw_counters(&self, lettering: &mut Lettering, camera: &Camera) -> Vec<(Rect, Id)> {
        let counters = self.ground.counters.iter().sorted_by_key(|counter| Some(&counter.piece) != self.chosen);
        let drawn = counters.filter_map(|counter| {
            let look =
                if counter.is_blind { Theme::STRONG.add_modifier(Modifier::UNDERLINED) } else { Theme::SELECTED };
            let label = shortened(counter.label.as_str());
            let label = if Some(&counter.piece) == self.chosen { format!("[{label}]") } else { label };
            let sign = Span::styled(label, side_style(self.view, counter.side.as_ref()).patch(look));
            Some((lettering.sign_near(&counter.piece, camera.cell(counter.at.into())?, &sign)?, counter.piece.clone()))
        });
        drawn.collect()
    }

    fn draw_places(&self, lettering: &mut Lettering, camera: &Camera) {
        let signs = Signs::new(self.view, &self.ground.map, self.theme);
        let places = self.ground.map.places.iter().sorted_by_key(|place| Reverse(place.rank));
        let plotted = places.filter_map(|place| {
            Some((place, lettering.sign_near(&place.id, camera.cell(place.at)?, &signs.place(place))?))
        });
        for (place, sign) in plotted.collect_vec() {
            let weight = if place.rank > Rank::Minor { Theme::STRONG } else { Theme::PLAIN };
            let mut names = [shortened(&place.name), place.id.to_string()].into_iter();
            names.any(|name| lettering.label(&place.id, sign, &Span::styled(name, weight), Mark::Fixed));
        }
    }

    pub fn legend(&self, width: u16) -> Flow<()> {
        let (map, mut legend) = (&self.ground.map, Flow::new(width));
        let signs = Signs::new(self.view, map, self.theme);
        for place in map.places.iter().filter(|place| place.rank > Rank::Minor).unique_by(|place| &place.holder) {
            let meaning = place.holder.as_ref().map_or("objective".to_owned(), |holder| format!("held by {holder}"));
            legend.put([signs.place(place), Span::raw(format!(" {meaning}  "))], None);
        }
        for surface in self.ground.surfaces() {
            let sample = Span::styled(surface.sign().to_string().repeat(2), style_of(surface));
            legend.put([sample, Span::raw(format!(" {}  ", surface.name()))], None);
        }
        let kinds = map.strokes.iter().map(|stroke| stroke.kind).filter(|kind| *kind != StrokeKind::TableEdge);
        for kind in kinds.sorted().dedup() {
            legend.put(Pen::of(kind, self.theme).legend(), None);
        }
        legend
    }
}
