//! Points, rectangles and segments on the table.

use std::fmt;
use std::ops::{Add, Sub};

use euclid::default::{Box2D, Point2D, Vector2D};
use serde::{Deserialize, Deserializer, Serialize};

pub type Offset = Vector2D<f32>;
pub(super) type Point = Point2D<f32>;
pub(super) type Bounds = Box2D<f32>;

/// A point to the nearest inch. A line writes it as `EAST/NORTH`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(from = "(f32, f32)", into = "(i16, i16)")]
pub struct Spot {
    pub east: i16,
    pub north: i16,
}

impl Spot {
    pub fn parse(text: &str) -> Option<Self> {
        let (east, north) = text.split_once('/')?;
        Some(Self { east: east.parse().ok()?, north: north.parse().ok()? })
    }

    pub(super) fn point(self) -> Point {
        Point::new(self.east.into(), self.north.into())
    }

    pub(super) fn near(point: Point) -> Self {
        (point.x, point.y).into()
    }

    pub fn distance(self, other: Self) -> f32 {
        (other - self).length()
    }

    /// The nearest spot on a line through these points.
    pub fn nearest_along(self, points: &[Self]) -> Option<Self> {
        let spots = Segment::chain(points).map(|leg| Self::near(leg.nearest(self.point())));
        spots.min_by(|one, other| self.distance(*one).total_cmp(&self.distance(*other)))
    }

    /// The point so far along the straight line to another.
    pub fn towards(self, other: Self, inches: f32) -> Self {
        self + (other - self).try_normalize().unwrap_or_default() * inches
    }
}

impl From<(f32, f32)> for Spot {
    fn from((east, north): (f32, f32)) -> Self {
        // Halves go to the even inch, so that rounding favours neither side of the table.
        Self { east: east.round_ties_even() as i16, north: north.round_ties_even() as i16 }
    }
}

impl From<Spot> for (i16, i16) {
    fn from(spot: Spot) -> Self {
        (spot.east, spot.north)
    }
}

impl Add<Offset> for Spot {
    type Output = Self;

    fn add(self, offset: Offset) -> Self {
        Self::near(self.point() + offset)
    }
}

impl Sub for Spot {
    type Output = Offset;

    fn sub(self, other: Self) -> Offset {
        self.point() - other.point()
    }
}

impl fmt::Display for Spot {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}/{}", self.east, self.north)
    }
}

/// A rectangle, by its centre and its size.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Area {
    pub at: Spot,
    #[serde(deserialize_with = "whole_inches")]
    pub size: (u16, u16),
}

/// A size, like a point, may be written with halves.
pub(super) fn whole_inches<'de, D: Deserializer<'de>>(deserializer: D) -> Result<(u16, u16), D::Error> {
    <(f32, f32)>::deserialize(deserializer).map(|(wide, deep)| (wide.ceil() as u16, deep.ceil() as u16))
}

impl Area {
    /// From one corner to the opposite one.
    pub fn between(one: Spot, other: Spot) -> Self {
        let size = (one.east.abs_diff(other.east), one.north.abs_diff(other.north));
        Self { at: one + (other - one) / 2.0, size }
    }

    pub(super) fn bounds(self) -> Bounds {
        let half = Offset::new(self.size.0.into(), self.size.1.into()) / 2.0;
        Bounds::new(self.at.point() - half, self.at.point() + half)
    }

    pub fn contains(self, spot: Spot) -> bool {
        self.bounds().contains_inclusive(spot.point())
    }

    /// 0 for a spot inside it.
    pub fn distance(self, spot: Spot) -> f32 {
        let bounds = self.bounds();
        spot.point().clamp(bounds.min, bounds.max).distance_to(spot.point())
    }

    /// The nearest spot that is well inside it.
    pub fn nearest(self, spot: Spot) -> Spot {
        let inner = Self { size: (self.size.0.saturating_sub(2), self.size.1.saturating_sub(2)), ..self }.bounds();
        Spot::near(spot.point().clamp(inner.min, inner.max))
    }

    /// The spot for which a mover makes: the nearest inside it or, once he is there, its centre.
    pub fn goal_from(self, spot: Spot) -> Spot {
        if self.contains(spot) { self.at } else { self.nearest(spot) }
    }

    /// Its extent in a direction that is along one of the table's edges.
    pub fn extent(self, direction: Offset) -> f32 {
        self.bounds().size().to_vector().dot(direction).abs()
    }
}

#[derive(Clone, Copy)]
pub(super) struct Segment(pub Point, pub Point);

impl Segment {
    pub fn chain(points: &[Spot]) -> impl Iterator<Item = Self> {
        points.windows(2).map(|pair| Self(pair[0].point(), pair[1].point()))
    }

    pub fn length(self) -> f32 {
        self.0.distance_to(self.1)
    }

    /// Where it meets another. To start on a line is not to cross it.
    pub fn crossing(self, other: Self) -> Option<Point> {
        let (own, others, gap) = (self.1 - self.0, other.1 - other.0, other.0 - self.0);
        let (along_own, along_other) = (gap.cross(others) / own.cross(others), gap.cross(own) / own.cross(others));
        (along_own > 0.0 && along_own <= 1.0 && (0.0..=1.0).contains(&along_other))
            .then(|| self.0.lerp(self.1, along_own))
    }

    /// The share of its length that lies within a rectangle.
    pub fn share_within(self, bounds: &Bounds) -> f32 {
        let (mut enters, mut leaves) = (0f32, 1f32);
        let step = self.1 - self.0;
        for (start, step, low, high) in
            [(self.0.x, step.x, bounds.min.x, bounds.max.x), (self.0.y, step.y, bounds.min.y, bounds.max.y)]
        {
            if start.max(start + step) <= low || start.min(start + step) >= high {
                return 0.0;
            }
            if step != 0.0 {
                let (one, other) = ((low - start) / step, (high - start) / step);
                (enters, leaves) = (enters.max(one.min(other)), leaves.min(one.max(other)));
            }
        }
        (leaves - enters).max(0.0)
    }

    pub fn nearest(self, point: Point) -> Point {
        let step = self.1 - self.0;
        self.0 + step * ((point - self.0).dot(step) / step.square_length().max(f32::EPSILON)).clamp(0.0, 1.0)
    }

    pub fn distance(self, point: Point) -> f32 {
        self.nearest(point).distance_to(point)
    }
}
