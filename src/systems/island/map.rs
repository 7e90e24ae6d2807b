//! The island's sectors, towns and roads.

use std::f64::consts::TAU;

use itertools::Itertools;
use serde::{Deserialize, Serialize};

use crate::engine::{DataFault, Die, Id, Point, text};

/// Short enough to stand in the name of a battle or a company.
const LONGEST_NAME: usize = 40;
const FURTHEST: f64 = 10_000.0;

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Map {
    pub name: String,
    pub sectors: Vec<Sector>,
    pub coast: Vec<(f64, f64)>,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Sector {
    pub number: u32,
    pub name: String,
    x: f64,
    y: f64,
    pub terrain: String,
    pub towns: Vec<String>,
    pub roads: Vec<u32>,
}

impl Sector {
    pub fn id(&self) -> Id {
        Id::new(&self.number.to_string())
    }

    pub fn at(&self) -> Point {
        Point { x: self.x, y: self.y }
    }

    /// The point of the compass at which another sector lies.
    pub fn bearing(&self, other: &Self) -> &'static str {
        const POINTS: [&str; 8] =
            ["north", "north-east", "east", "south-east", "south", "south-west", "west", "north-west"];
        let eighths = ((other.x - self.x).atan2(other.y - self.y) / TAU * 8.0).round().rem_euclid(8.0);
        POINTS.get(eighths as usize).copied().unwrap_or_default()
    }
}

impl Map {
    pub fn sector(&self, number: u32) -> Option<&Sector> {
        self.sectors.iter().find(|sector| sector.number == number)
    }

    /// "from Old Smoker (24), to the north"
    pub fn road_name(&self, sector: &Sector, road: u32) -> String {
        let name = |other: &Sector| format!("from {} ({road}), to the {}", other.name, sector.bearing(other));
        self.sector(road).map(name).unwrap_or_default()
    }

    pub fn faults(&self) -> Vec<DataFault> {
        let mut faults = Vec::new();
        if !(1..=Die::D100.sides() as usize).contains(&self.sectors.len()) {
            faults.push(DataFault::new("map.sectors", "a map has 1 to 100 sectors"));
        }
        if !self.coast.iter().all(|&(x, y)| is_on_the_sheet(x, y)) {
            faults.push(DataFault::new("map.coast", format!("`x` and `y` must be within {FURTHEST} of 0")));
        }
        for (place, sector) in self.sectors.iter().enumerate() {
            faults.extend(
                self.faults_of(place, sector).map(|cause| DataFault::new(format!("map.sectors.{place}"), cause)),
            );
        }
        faults
    }

    fn faults_of(&self, place: usize, sector: &Sector) -> impl Iterator<Item = String> {
        let Sector { number, towns, roads, .. } = sector;
        let is_a_name =
            |name: &String| (1..=LONGEST_NAME).contains(&name.chars().count()) && !name.contains(text::is_unsafe);
        let checks = [
            (
                *number as usize == place + 1,
                format!("sectors are numbered in order, so this is {}, not {number}", place + 1),
            ),
            (is_on_the_sheet(sector.x, sector.y), format!("`x` and `y` must be within {FURTHEST} of 0")),
            ((1..=2).contains(&towns.len()), format!("sector {number} needs one or two towns")),
            (
                towns.iter().chain([&sector.name, &sector.terrain]).all(is_a_name),
                format!("each name in sector {number} needs 1 to {LONGEST_NAME} printable characters"),
            ),
            (
                (1..=Die::D6.sides() as usize).contains(&roads.len()) && roads.iter().chain([number]).all_unique(),
                format!("sector {number} needs one to six roads, each to a different sector"),
            ),
        ];
        let one_way =
            roads.iter().filter(|road| !self.sector(**road).is_some_and(|other| other.roads.contains(number)));
        let one_way = one_way.map(move |road| format!("sector {number} has a road to {road}, which has none back"));
        checks.into_iter().filter(|(holds, _)| !holds).map(|(_, cause)| cause).chain(one_way)
    }
}

fn is_on_the_sheet(x: f64, y: f64) -> bool {
    x.abs() <= FURTHEST && y.abs() <= FURTHEST
}
