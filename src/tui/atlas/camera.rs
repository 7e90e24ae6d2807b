//! Which part of the map is in sight, and how large.

use itertools::Itertools;
use ratatui::layout::{Position, Rect};

use crate::engine::{Area, Map, Point, StrokeKind};

/// A terminal's cell is about twice as tall as it is wide.
const CELL_SHAPE: f64 = 2.0;
/// The columns between neighbouring places at which most names fit, and the most that zooming gives.
const READABLE_SPACING: f64 = 7.0;
const WIDEST_SPACING: f64 = 24.0;
/// The rows between a place that is followed and the edge.
const MARGIN: f64 = 2.0;
/// How many places are measured to find their usual spacing.
const SAMPLE: usize = 64;
/// The inches that stand for that spacing on a battle's table.
const TABLE_SPACING: f64 = 6.0;

/// The measurements of a map, in miles.
#[derive(Clone, Copy)]
struct Survey {
    south_west: Point,
    north_east: Point,
    /// The usual distance from a place to its nearest neighbour.
    spacing: f64,
}

impl Survey {
    fn of(map: &Map) -> Self {
        let coasts = map.strokes.iter().filter(|stroke| stroke.kind == StrokeKind::Coast);
        let points = map.places.iter().map(|place| &place.at).chain(coasts.flat_map(|coast| &coast.points));
        let points = points.filter(|point| point.x.is_finite() && point.y.is_finite()).collect_vec();
        let span = |part: fn(&&Point) -> f64| points.iter().map(part).minmax().into_option().unwrap_or_default();
        let ((west, east), (south, north)) = (span(|point| point.x), span(|point| point.y));
        let gaps = map.places.iter().step_by(map.places.len() / SAMPLE + 1).filter_map(|place| {
            let others = map.places.iter().map(|other| (other.at.x - place.at.x).hypot(other.at.y - place.at.y));
            others.filter(|gap| gap.is_normal()).min_by(f64::total_cmp)
        });
        let gaps = gaps.sorted_by(f64::total_cmp).collect_vec();
        Self {
            south_west: Point { x: west, y: south },
            north_east: Point { x: east, y: north },
            spacing: gaps.get(gaps.len() / 2).copied().unwrap_or(1.0),
        }
    }
}

#[derive(Clone, Copy)]
pub struct Camera {
    survey: Survey,
    area: Rect,
    centre: Point,
    /// Miles to a column, as asked for. No more than the whole map is ever shown.
    wanted_scale: f64,
}

impl Camera {
    /// A camera that shows all of the map.
    pub fn new(map: &Map, area: Rect) -> Self {
        Self { survey: Survey::of(map), area, centre: Point::default(), wanted_scale: f64::INFINITY }
    }

    /// A camera that shows all of a battle's table.
    pub fn over(table: Area, area: Rect) -> Self {
        let (south_west, north_east) = table.corners();
        let survey = Survey { south_west, north_east, spacing: TABLE_SPACING };
        Self { survey, area, centre: Point::default(), wanted_scale: f64::INFINITY }
    }

    pub fn area(&self) -> Rect {
        self.area
    }

    pub fn resize(&mut self, area: Rect) {
        self.area = area;
    }

    pub fn show_all(&mut self) {
        self.wanted_scale = f64::INFINITY;
    }

    pub fn centre_on(&mut self, point: Point) {
        self.centre = point;
    }

    /// Centres on a point, near enough for the names around it to be read.
    pub fn close_in(&mut self, on: Point) {
        self.centre = on;
        self.wanted_scale = self.wanted_scale.min(self.survey.spacing / READABLE_SPACING);
    }

    /// Moves no further than it must to have a point well in sight.
    pub fn follow(&mut self, point: Point) {
        let (half, centre) = (self.half_size(), self.centre());
        let margin = MARGIN * CELL_SHAPE * self.scale();
        let towards = |from: f64, to: f64, reach: f64| from.max(to - reach.max(0.0)).min(to + reach.max(0.0));
        self.centre = Point {
            x: towards(centre.x, point.x, half.x - 2.0 * margin),
            y: towards(centre.y, point.y, half.y - margin),
        };
    }

    /// Looks further right and down.
    pub fn pan(&mut self, columns: f64, rows: f64) {
        let centre = self.centre();
        self.centre = Point { x: centre.x + columns * self.scale(), y: centre.y - rows * CELL_SHAPE * self.scale() };
    }

    /// Magnifies, keeping `fixed` where it is on the screen.
    pub fn zoom(&mut self, factor: f64, fixed: Point) {
        let (before, centre) = (self.scale(), self.centre());
        self.wanted_scale = (before / factor).max(self.survey.spacing / WIDEST_SPACING);
        let share = self.scale() / before;
        self.centre = Point { x: fixed.x + (centre.x - fixed.x) * share, y: fixed.y + (centre.y - fixed.y) * share };
    }

    /// The columns between neighbouring places, which say how much detail there is room for.
    pub fn spacing(&self) -> f64 {
        self.survey.spacing / self.scale()
    }

    /// Columns and rows from the top left corner, with their fractions.
    pub fn project(&self, point: Point) -> (f64, f64) {
        let (half, centre, scale) = (self.half_size(), self.centre(), self.scale());
        ((point.x - centre.x + half.x) / scale, (centre.y + half.y - point.y) / scale / CELL_SHAPE)
    }

    pub fn cell(&self, point: Point) -> Option<Position> {
        let (column, row) = self.project(point);
        let within = |at: f64, size: u16| (0.0..f64::from(size)).contains(&at).then_some(at as u16);
        Some(Position::new(
            self.area.x + within(column, self.area.width)?,
            self.area.y + within(row, self.area.height)?,
        ))
    }

    pub fn point(&self, cell: Position) -> Point {
        let (half, centre, scale) = (self.half_size(), self.centre(), self.scale());
        let middle = |at: u16, start: u16| f64::from(at) - f64::from(start) + 0.5;
        Point {
            x: centre.x - half.x + middle(cell.x, self.area.x) * scale,
            y: centre.y + half.y - middle(cell.y, self.area.y) * scale * CELL_SHAPE,
        }
    }

    fn scale(&self) -> f64 {
        let Survey { south_west, north_east, spacing } = self.survey;
        let inside = |cells: u16| f64::from(cells.saturating_sub(1).max(1));
        let across = (north_east.x - south_west.x) / inside(self.area.width);
        let down = (north_east.y - south_west.y) / inside(self.area.height) / CELL_SHAPE;
        self.wanted_scale.min(across.max(down).max(spacing / WIDEST_SPACING))
    }

    fn half_size(&self) -> Point {
        let scale = self.scale() / 2.0;
        Point { x: f64::from(self.area.width) * scale, y: f64::from(self.area.height) * scale * CELL_SHAPE }
    }

    /// The centre asked for, moved so that the map never slides out of sight.
    fn centre(&self) -> Point {
        let (Survey { south_west, north_east, .. }, half) = (self.survey, self.half_size());
        let keep = |at: f64, low: f64, high: f64, half: f64, cell: f64| {
            let (middle, slack) = (low.midpoint(high), ((high - low) / 2.0 - half + cell / 2.0).max(0.0));
            at.max(middle - slack).min(middle + slack)
        };
        Point {
            x: keep(self.centre.x, south_west.x, north_east.x, half.x, self.scale()),
            y: keep(self.centre.y, south_west.y, north_east.y, half.y, self.scale() * CELL_SHAPE),
        }
    }
}
