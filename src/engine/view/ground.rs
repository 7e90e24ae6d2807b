//! The table of a battle, and the troops on it that a viewer can see.

use super::{Map, MapPlace, Point, Rank, Stroke, StrokeKind};
use crate::engine::{Area, Footing, Id, LineKind, Place, Shelter, Spot, Terrain, text};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct GroundView {
    pub table: Area,
    /// Its edge, lines, roads and places, in inches. An objective is a key place.
    pub map: Map,
    /// The larger come first, so that the smaller are drawn over them.
    pub patches: Vec<(Area, Surface)>,
    /// Where each side deploys, until play begins.
    pub zones: Vec<(Id, Area)>,
    pub keeps_positions: bool,
    /// In the order of their labels, which tells nothing of what a blind hides.
    pub counters: Vec<Counter>,
}

/// A unit in plain sight, or a blind.
#[derive(Clone, Debug, PartialEq)]
pub struct Counter {
    /// Its id in this view.
    pub piece: Id,
    /// The id by which everyone knows it.
    pub label: Id,
    pub side: Option<Id>,
    pub is_blind: bool,
    pub at: Spot,
    /// "6 inches south of the hedge"
    pub whereabouts: String,
}

/// What matters most about a place, and so how it is drawn.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Surface {
    Plain,
    Hill,
    BadGoing,
    SoftCover,
    Screen,
    HardCover,
    Impassable,
}

impl Surface {
    fn of(place: &Place) -> Self {
        match place.cover {
            _ if place.going == Footing::Impassable => Self::Impassable,
            Shelter::Hard => Self::HardCover,
            _ if place.blocks_sight => Self::Screen,
            _ if place.height > 0 => Self::Hill,
            Shelter::Soft => Self::SoftCover,
            Shelter::Open if place.going > Footing::Open => Self::BadGoing,
            Shelter::Open => Self::Plain,
        }
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Plain => "open",
            Self::Hill => "hill",
            Self::BadGoing => "bad going",
            Self::SoftCover => "soft cover",
            Self::Screen => "blocks sight",
            Self::HardCover => "hard cover",
            Self::Impassable => "impassable",
        }
    }

    /// What fills it on a map of characters.
    pub fn sign(self) -> char {
        match self {
            Self::Plain => ' ',
            Self::Hill => '^',
            Self::BadGoing => ',',
            Self::SoftCover => '"',
            Self::Screen => '%',
            Self::HardCover => '#',
            Self::Impassable => 'X',
        }
    }
}

impl From<Spot> for Point {
    fn from(spot: Spot) -> Self {
        Self { x: spot.east.into(), y: spot.north.into() }
    }
}

impl Area {
    /// Its south-west and north-east corners.
    pub fn corners(self) -> (Point, Point) {
        let (Point { x, y }, wide, deep) = (self.at.into(), f64::from(self.size.0) / 2.0, f64::from(self.size.1) / 2.0);
        (Point { x: x - wide, y: y - deep }, Point { x: x + wide, y: y + deep })
    }

    /// Round its edge, and back to the start.
    pub fn outline(self) -> Vec<Point> {
        let (low, high) = self.corners();
        vec![low, Point { x: high.x, ..low }, high, Point { x: low.x, ..high }, low]
    }
}

impl Place {
    /// "an objective, soft cover, bad going"
    pub fn summary(&self) -> String {
        let going = match self.going {
            Footing::Open => None,
            Footing::Bad => Some("bad going"),
            Footing::Obstacle => Some("an obstacle"),
            Footing::Impassable => Some("impassable"),
        };
        let facts = [
            self.objective.as_ref().map(|_| "an objective".to_owned()),
            (self.cover > Shelter::Open).then(|| format!("{} cover", self.cover)),
            going.map(str::to_owned),
            (self.height > 0).then(|| text::counted(self.height.into(), "contour high", "contours high")),
            self.blocks_sight.then(|| "blocks sight".to_owned()),
        ];
        itertools::join(facts.into_iter().flatten(), ", ")
    }
}

impl From<LineKind> for StrokeKind {
    fn from(kind: LineKind) -> Self {
        match kind {
            LineKind::River => Self::River,
            LineKind::Hedge => Self::Hedge,
            LineKind::Wire => Self::Wire,
            LineKind::Railway => Self::Railway,
        }
    }
}

impl GroundView {
    /// The table with no troops. `holder` gives the name of the side that holds an objective.
    pub fn of(terrain: &Terrain, holder: impl Fn(&Id) -> Option<String>) -> Self {
        let stroke = |kind, spots: &[Spot]| Stroke { kind, points: spots.iter().map(|spot| (*spot).into()).collect() };
        let lines = terrain.lines.iter().map(|line| stroke(line.kind.into(), &line.points));
        let roads = terrain.roads.iter().map(|road| stroke(StrokeKind::Road, road));
        let edge = Stroke { kind: StrokeKind::TableEdge, points: terrain.table.outline() };
        let places = terrain.places.iter().map(|place| MapPlace {
            id: place.id.clone(),
            name: place.title().strip_prefix("the ").unwrap_or(place.title()).to_owned(),
            at: place.at.into(),
            rank: if place.objective.is_some() { Rank::Key } else { Rank::Minor },
            holder: place.objective.as_ref().and_then(&holder),
            summary: place.summary(),
            ..MapPlace::default()
        });
        let mut patches: Vec<_> = terrain.places.iter().map(|place| (place.area(), Surface::of(place))).collect();
        patches.sort_by_key(|(area, _)| std::cmp::Reverse(u32::from(area.size.0) * u32::from(area.size.1)));
        Self {
            table: terrain.table,
            map: Map {
                strokes: lines.chain(roads).chain([edge]).collect(),
                places: places.collect(),
                ..Map::default()
            },
            patches,
            zones: terrain.edges().iter().map(|(side, edge)| (side.clone(), edge.zone)).collect(),
            ..Self::default()
        }
    }

    pub fn surface_at(&self, point: Point) -> Surface {
        let holds = |area: &Area| {
            let (low, high) = area.corners();
            (low.x..=high.x).contains(&point.x) && (low.y..=high.y).contains(&point.y)
        };
        let under = self.patches.iter().rfind(|(area, surface)| *surface != Surface::Plain && holds(area));
        under.filter(|_| holds(&self.table)).map_or(Surface::Plain, |(_, surface)| *surface)
    }

    /// Those that its key must explain.
    pub fn surfaces(&self) -> impl Iterator<Item = Surface> {
        let all: std::collections::BTreeSet<_> = self.patches.iter().map(|(_, surface)| *surface).collect();
        all.into_iter().filter(|surface| *surface != Surface::Plain)
    }

    pub fn counter(&self, piece: &Id) -> Option<&Counter> {
        self.counters.iter().find(|counter| counter.piece == *piece)
    }
}
