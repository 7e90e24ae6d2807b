//! Who can see whom, and at what range.

use serde::{Deserialize, Serialize};

use super::geometry::{Bounds, Segment};
use super::{Place, Spot, Terrain};
use crate::engine::Inches;

/// How far one can see through the wood or village that one end of the line is in.
const DEPTH_OF_SIGHT: f32 = 6.0;

/// A hill, a wood or buildings.
pub(super) struct Screen {
    bounds: Bounds,
    height: u8,
    is_dense: bool,
}

impl Screen {
    pub fn of(place: &Place) -> Option<Self> {
        let screen = Self { bounds: place.area().bounds(), height: place.height, is_dense: place.blocks_sight };
        (screen.height > 0 || screen.is_dense).then_some(screen)
    }

    /// Trees and roofs are one contour high.
    fn top(&self) -> u8 {
        self.height.saturating_add(self.is_dense.into())
    }

    fn holds(&self, spot: Spot) -> bool {
        self.bounds.contains_inclusive(spot.point())
    }
}

impl Terrain {
    pub fn height_at(&self, spot: Spot) -> u8 {
        self.screens.iter().filter(|screen| screen.holds(spot)).map(|screen| screen.height).max().unwrap_or(0)
    }

    pub fn sees(&self, from: Spot, to: Spot) -> bool {
        let line = Segment(from.point(), to.point());
        let mut highest = 0;
        for screen in &self.screens {
            let share = line.share_within(&screen.bounds);
            let is_at_an_end = || screen.holds(from) || screen.holds(to);
            if share > 0.0 && (!is_at_an_end() || (screen.is_dense && share * line.length() > DEPTH_OF_SIGHT)) {
                highest = screen.top().max(highest);
            }
        }
        highest == 0 || self.height_at(from).max(self.height_at(to)) >= highest
    }
}

/// What the players have found between two spots, with the tape or by eye.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Measurement {
    pub from: Spot,
    pub to: Spot,
    pub range: Option<Inches>,
    pub sight: Option<bool>,
}

impl Measurement {
    pub fn joins(&self, one: Spot, other: Spot) -> bool {
        [(one, other), (other, one)].contains(&(self.from, self.to))
    }
}

/// The ground, with the players' measurements in place of its estimates.
#[derive(Clone, Copy)]
pub struct Survey<'a> {
    pub terrain: &'a Terrain,
    pub measurements: &'a [Measurement],
}

impl Survey<'_> {
    fn measured(&self, from: Spot, to: Spot) -> Option<&Measurement> {
        self.measurements.iter().find(|measurement| measurement.joins(from, to))
    }

    /// To the nearest inch, unless it has been measured.
    pub fn range(&self, from: Spot, to: Spot) -> f32 {
        self.measured(from, to)
            .and_then(|it| it.range)
            .map_or_else(|| (from.distance(to) + 0.5) as u32 as f32, f32::from)
    }

    pub fn sees(&self, from: Spot, to: Spot) -> bool {
        self.measured(from, to).and_then(|it| it.sight).unwrap_or_else(|| self.terrain.sees(from, to))
    }
}
