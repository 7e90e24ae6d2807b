//! A scenario's ground with its gaps filled in, and the names of what is where.

use std::cell::OnceCell;

use itertools::{Itertools, iproduct};

use super::geometry::Segment;
use super::sight::Screen;
use super::ways::Network;
use super::{Area, Ground, GroundLine, LineKind, Offset, Place, Shelter, Spot};
use crate::engine::{Id, Scenario, text};

/// How deep a side deploys, unless the scenario says.
const USUAL_DEPTH: u16 = 12;
const OBJECTIVE_SIZE: (u16, u16) = (6, 6);
/// Troops this near a hedge are lining it.
const LINING: f32 = 1.5;
/// A spot further than this from every place is told by its part of the table.
const LANDMARK_REACH: f32 = 15.0;

/// Where a side starts, and which way it faces.
#[derive(Clone, Copy, Debug)]
pub struct Edge {
    pub zone: Area,
    /// One inch towards the enemy.
    pub forward: Offset,
}

impl Edge {
    /// One inch to the side's right.
    pub fn right(self) -> Offset {
        Offset::new(self.forward.y, -self.forward.x)
    }

    /// A spot across the zone from left (0) to right (1), and through it from back (0) to front (1).
    pub fn spot(self, across: f32, through: f32) -> Spot {
        let along = |direction: Offset, share: f32| direction * self.zone.extent(direction) * (share - 0.5);
        self.zone.nearest(self.zone.at + (along(self.right(), across) + along(self.forward, through)))
    }
}

pub struct Terrain {
    pub table: Area,
    /// The scenario's own, and one for each objective that it leaves without.
    pub places: Vec<Place>,
    /// The nine parts of any table, such as "left, near", as seen from the south edge.
    pub sectors: Vec<Place>,
    pub lines: Vec<GroundLine>,
    pub roads: Vec<Vec<Spot>>,
    edges: Vec<(Id, Edge)>,
    pub(super) screens: Vec<Screen>,
    /// One for each going that can bar the way.
    pub(super) networks: [OnceCell<Network>; 3],
}

impl Terrain {
    pub fn new(scenario: &Scenario) -> Self {
        let ground = &scenario.ground;
        let size = ground.size.unwrap_or(Ground::USUAL_SIZE);
        let table = Area { at: (f32::from(size.0) / 2.0, f32::from(size.1) / 2.0).into(), size };
        let sides = scenario.sides_or_usual().into_iter().enumerate();
        let edges = sides.map(|(nth, side)| {
            let zone = ground.deployment.get(&side.id).copied().unwrap_or_else(|| usual_zone(table, nth));
            (side.id, Edge { zone, forward: facing(zone.at, table) })
        });
        let mut terrain = Self {
            table,
            places: ground.places.clone(),
            sectors: sectors(table),
            lines: ground.lines.clone(),
            roads: ground.roads.clone(),
            edges: edges.collect(),
            screens: ground.places.iter().filter_map(Screen::of).collect(),
            networks: Default::default(),
        };
        terrain.place_objectives(scenario);
        terrain
    }

    /// Objectives with no place stand in a row: at the front of their holder's zone, or else across the middle.
    fn place_objectives(&mut self, scenario: &Scenario) {
        let unplaced = scenario.victory.objectives.iter().filter(|it| self.place_of_objective(&it.id).is_none());
        let rows = unplaced.into_group_map_by(|objective| objective.holder.clone());
        for (holder, row) in rows.into_iter().sorted_by(|one, other| one.0.cmp(&other.0)) {
            let middle =
                Edge { zone: Area { size: (self.table.size.0, 0), ..self.table }, forward: Offset::new(0.0, 1.0) };
            let edge = holder.map_or(middle, |side| self.edge(&side));
            for (nth, objective) in row.iter().enumerate() {
                self.places.push(Place {
                    id: objective.id.clone(),
                    name: objective.name.strip_prefix("The ").map_or(objective.name.clone(), |it| format!("the {it}")),
                    at: edge.spot((nth + 1) as f32 / (row.len() + 1) as f32, 1.0),
                    size: OBJECTIVE_SIZE,
                    objective: Some(objective.id.clone()),
                    ..Place::default()
                });
            }
        }
    }

    pub fn edge(&self, side: &Id) -> Edge {
        let found = self.edges.iter().find(|(id, _)| id == side).map(|(_, edge)| *edge);
        found.unwrap_or(Edge { zone: self.table, forward: Offset::new(0.0, 1.0) })
    }

    pub fn edges(&self) -> &[(Id, Edge)] {
        &self.edges
    }

    pub fn place(&self, id: &Id) -> Option<&Place> {
        self.places.iter().chain(&self.sectors).find(|place| place.id == *id)
    }

    /// The place that has this id or this name.
    pub fn place_called(&self, name: &str) -> Option<&Place> {
        let is_called = |place: &&Place| place.id.is(name) || text::same_word(&place.name, name);
        self.places.iter().find(is_called).filter(|_| !name.is_empty())
    }

    pub fn place_of_objective(&self, objective: &Id) -> Option<&Place> {
        self.places.iter().find(|place| place.objective.as_ref() == Some(objective))
    }

    pub fn places_at(&self, spot: Spot) -> impl Iterator<Item = &Place> {
        self.places.iter().filter(move |place| place.area().contains(spot))
    }

    pub fn shelter_at(&self, spot: Spot) -> Shelter {
        let lines_a_hedge = self.segments_of(LineKind::Hedge).any(|hedge| hedge.distance(spot.point()) <= LINING);
        let least = if lines_a_hedge { Shelter::Soft } else { Shelter::Open };
        self.places_at(spot).map(|place| place.cover).fold(least, Ord::max)
    }

    fn segments_of(&self, kind: LineKind) -> impl Iterator<Item = Segment> {
        self.lines.iter().filter(move |line| line.kind == kind).flat_map(|line| Segment::chain(&line.points))
    }

    pub fn nearest_on_railway(&self, spot: Spot) -> Option<Spot> {
        let points = self.segments_of(LineKind::Railway).map(|rails| Spot::near(rails.nearest(spot.point())));
        points.min_by(|one, other| spot.distance(*one).total_cmp(&spot.distance(*other)))
    }

    /// "at the church", "6 inches south-west of the hedge"
    pub fn describe(&self, spot: Spot) -> String {
        let nearness = |place: &&Place| (place.area().distance(spot).round() as u32, place.size);
        let Some(place) =
            self.places.iter().filter(|it| it.area().distance(spot) <= LANDMARK_REACH).min_by_key(nearness)
        else {
            return format!("{} inches from the west edge and {} from the south", spot.east, spot.north);
        };
        let bounds = place.area().bounds();
        let gap = spot.point() - spot.point().clamp(bounds.min, bounds.max);
        let inches = gap.length().round() as u32;
        if inches == 0 {
            return format!("at {}", place.title());
        }
        let point = |amount: f32, [less, more]: [&'static str; 2]| {
            (amount.abs() > gap.length() * 0.38).then_some(if amount < 0.0 { less } else { more })
        };
        let bearing =
            [point(gap.y, ["south", "north"]), point(gap.x, ["west", "east"])].into_iter().flatten().join("-");
        format!("{} {bearing} of {}", text::counted(inches, "inch", "inches"), place.title())
    }
}

/// The first two sides have the long edges, and any others the short ones.
fn usual_zone(table: Area, nth: usize) -> Area {
    let (width, depth) = table.size;
    let (outward, size) = match nth % 4 {
        0 => (Offset::new(0.0, -1.0), (width, USUAL_DEPTH)),
        1 => (Offset::new(0.0, 1.0), (width, USUAL_DEPTH)),
        2 => (Offset::new(-1.0, 0.0), (USUAL_DEPTH, depth / 2)),
        _ => (Offset::new(1.0, 0.0), (USUAL_DEPTH, depth / 2)),
    };
    Area { at: table.at + outward * (table.extent(outward) - f32::from(USUAL_DEPTH)) / 2.0, size }
}

fn facing(from: Spot, table: Area) -> Offset {
    match table.at - from {
        gap if gap.x.abs() > gap.y.abs() => Offset::new(gap.x.signum(), 0.0),
        gap => Offset::new(0.0, gap.y.signum()),
    }
}

fn sectors(table: Area) -> Vec<Place> {
    let size = (table.size.0 / 3, table.size.1 / 3);
    let thirds = |names: [&'static str; 3]| [-1f32, 0.0, 1.0].into_iter().zip(names);
    let parts = iproduct!(thirds(["near", "middle", "far"]), thirds(["left", "centre", "right"]));
    let sector = |((north, depth), (east, flank)): ((f32, &str), (f32, &str))| Place {
        id: Id::new(&format!("{flank}-{depth}")),
        name: format!("the {flank}, {depth}"),
        at: table.at + Offset::new(east * f32::from(size.0), north * f32::from(size.1)),
        size,
        ..Place::default()
    };
    parts.map(sector).collect()
}
