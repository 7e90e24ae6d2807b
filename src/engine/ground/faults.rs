//! What can be wrong with a scenario's ground.

use itertools::Itertools;

use super::{Area, Footing, Ground, Place, Spot, Terrain};
use crate::engine::{DataFault, Id, Scenario, limits, text};

impl Scenario {
    pub fn ground_faults(&self) -> Vec<DataFault> {
        let faults = self.ground.past_limits();
        if !faults.is_empty() || self.ground == Ground::default() {
            return faults;
        }
        let terrain = Terrain::new(self);
        let places = self.ground.places.iter().enumerate().filter_map(|(nth, place)| {
            Some(DataFault::new(format!("ground.places.{nth}"), self.fault_of_place(&terrain, nth, place)?))
        });
        let faults = places.chain(self.faults_of_lines(&terrain)).chain(self.faults_of_zones(&terrain)).collect_vec();
        if faults.is_empty() { self.sides_shut_in(&terrain) } else { faults }
    }

    fn fault_of_place(&self, terrain: &Terrain, nth: usize, place: &Place) -> Option<String> {
        let (id, earlier) = (&place.id, &self.ground.places[..nth]);
        let objectives = || self.victory.objectives.iter().map(|objective| objective.id.as_str());
        match &place.objective {
            _ if let Err(refusal) = Id::typed(id.as_str()) => Some(refusal.reason),
            _ if Spot::parse(id.as_str()).is_some() => Some(format!("`{id}` would be read as a point on the table")),
            _ if earlier.iter().any(|other| other.id == *id) => Some(format!("two places are called `{id}`")),
            _ if place.name.chars().count() > limits::NAME_CHARACTERS => {
                Some(format!("a name has at most {} characters", limits::NAME_CHARACTERS))
            }
            Some(objective) if !objectives().any(|known| objective.is(known)) => {
                Some(text::unknown("objective", objective.as_str(), objectives()))
            }
            Some(objective) if earlier.iter().any(|other| other.objective == place.objective) => {
                Some(format!("two places have the objective `{objective}`"))
            }
            _ => misfit(&format!("`{id}`"), place.area(), terrain.table),
        }
    }

    fn faults_of_lines(&self, terrain: &Terrain) -> Vec<DataFault> {
        let of_points = |points: &[Spot]| match points.iter().find(|point| !terrain.table.contains(**point)) {
            Some(point) => Some(off_the_table(&format!("the point ({}, {})", point.east, point.north), terrain.table)),
            None => (points.len() < 2).then(|| "it needs at least two points".to_owned()),
        };
        let places = || terrain.places.iter().map(|place| place.id.as_str());
        let lines = self.ground.lines.iter().enumerate().filter_map(|(nth, line)| {
            let unknown = line.crossings.iter().find(|id| terrain.place(id).is_none());
            let cause =
                of_points(&line.points).or_else(|| Some(text::unknown("place", unknown?.as_str(), places())))?;
            Some(DataFault::new(format!("ground.lines.{nth}"), cause))
        });
        let roads = self.ground.roads.iter().enumerate();
        lines
            .chain(
                roads.filter_map(|(nth, road)| Some(DataFault::new(format!("ground.roads.{nth}"), of_points(road)?))),
            )
            .collect()
    }

    fn faults_of_zones(&self, terrain: &Terrain) -> Vec<DataFault> {
        let sides = || terrain.edges().iter().map(|(side, _)| side.as_str());
        let fault = |(side, zone): (&Id, &Area)| {
            let cause = match sides().any(|known| side.is(known)) {
                true => misfit(&format!("the zone of `{side}`"), *zone, terrain.table)?,
                false => text::unknown("side", side.as_str(), sides()),
            };
            Some(DataFault::new(format!("ground.deployment.{side}"), cause))
        };
        self.ground.deployment.iter().filter_map(fault).collect()
    }

    /// Each side's foot must be able to reach every objective and every enemy.
    fn sides_shut_in(&self, terrain: &Terrain) -> Vec<DataFault> {
        let objectives =
            terrain.places.iter().filter(|it| it.objective.is_some()).map(|it| (it.title().to_owned(), it.at));
        let zones = terrain.edges().iter().map(|(side, edge)| (format!("the zone of `{side}`"), edge.spot(0.5, 1.0)));
        let goals = objectives.chain(zones).collect_vec();
        let fault = terrain.edges().iter().find_map(|(side, edge)| {
            let (goal, _) =
                goals.iter().find(|(_, at)| terrain.way(edge.spot(0.5, 0.5), *at, Footing::Impassable).is_none())?;
            let barrier = self.ground.lines.iter().position(|line| line.footing() == Footing::Impassable);
            let path = barrier.map_or("ground.places".to_owned(), |nth| format!("ground.lines.{nth}"));
            Some(DataFault::new(
                path,
                format!("`{side}` has no way forward to {goal}: give a line `crossings`, or an easier `going`"),
            ))
        });
        fault.into_iter().collect()
    }
}

impl Ground {
    fn past_limits(&self) -> Vec<DataFault> {
        let (width, depth) = self.size.unwrap_or(Self::USUAL_SIZE);
        let longest = self.lines.iter().map(|line| &line.points).chain(&self.roads).map(Vec::len).max().unwrap_or(0);
        let most = |path: &str, count: usize, limit: usize, what: &str| {
            (count > limit).then(|| DataFault::new(path, format!("a ground has at most {limit} {what}")))
        };
        let faults = [
            [width, depth].iter().any(|inches| !limits::TABLE_INCHES.contains(inches)).then(|| {
                let (least, most) = limits::TABLE_INCHES.into_inner();
                DataFault::new("ground.size", format!("a table's size is in inches, from {least} to {most} each way"))
            }),
            most("ground.places", self.places.len(), limits::PLACES, "places"),
            most("ground", self.lines.len() + self.roads.len(), limits::GROUND_LINES, "lines and roads"),
            most("ground", longest, limits::POINTS_IN_A_LINE, "points in a line or road"),
        ];
        faults.into_iter().flatten().collect()
    }
}

/// An area may hang over the table's edge, so long as its centre does not.
fn misfit(what: &str, area: Area, table: Area) -> Option<String> {
    if area.size.0 == 0 || area.size.1 == 0 {
        return Some(format!("{what} needs a size of at least an inch each way"));
    }
    (!table.contains(area.at)).then(|| off_the_table(what, table))
}

fn off_the_table(what: &str, table: Area) -> String {
    format!("{what} is off the table, which is {} inches by {}", table.size.0, table.size.1)
}
