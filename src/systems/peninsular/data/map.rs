//! `map.ron`, and the ways across it.

use std::cell::OnceCell;

use rustc_hash::{FxHashMap, FxHashSet};
use serde::{Deserialize, Serialize};

use super::Alliance;
use crate::engine::{Id, Refusal, text};

/// Degrees north and east.
pub type Position = (f64, f64);

/// The areas entered, in order.
pub type Path<'m> = Vec<&'m Area>;

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Map {
    pub regions: Vec<Region>,
    pub areas: Vec<Area>,
    pub links: Vec<Link>,
    #[serde(default)]
    pub coasts: Vec<Vec<Position>>,
    #[serde(default)]
    pub borders: Vec<Vec<Position>>,
    #[serde(default)]
    pub rivers: Vec<River>,
    #[serde(skip)]
    index: OnceCell<FxHashMap<Id, Junction>>,
}

/// An area's place in `areas`, and those of its links in `links`.
struct Junction {
    area: usize,
    links: Vec<usize>,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Region {
    pub id: Id,
    pub name: String,
    pub weather: u32,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Area {
    pub id: Id,
    pub name: String,
    pub latitude: f64,
    pub longitude: f64,
    pub region: Id,
    pub terrain: Terrain,
    #[serde(default)]
    pub features: Vec<Feature>,
    #[serde(default)]
    pub holder: Option<Alliance>,
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Terrain {
    Open,
    Rough,
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Feature {
    Key,
    Fortress,
    Impregnable,
    Passable,
    Capital,
    Port,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Link {
    pub between: (Id, Id),
    #[serde(default)]
    pub features: Vec<LinkFeature>,
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum LinkFeature {
    Road,
    River,
    Sea,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct River {
    pub name: String,
    pub course: Vec<Position>,
}

impl Area {
    pub fn is(&self, feature: Feature) -> bool {
        self.features.contains(&feature)
    }

    pub fn is_open(&self) -> bool {
        self.terrain == Terrain::Open
    }

    /// Whether it matters who was there last.
    pub fn can_change_hands(&self) -> bool {
        !self.is(Feature::Impregnable) && (self.is(Feature::Key) || self.gives_supply())
    }

    pub fn gives_supply(&self) -> bool {
        self.is(Feature::Fortress) || self.is(Feature::Capital)
    }

    pub fn can_be_besieged(&self) -> bool {
        self.is(Feature::Fortress) && !self.is(Feature::Impregnable)
    }
}

impl std::fmt::Display for Area {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.write_str(&self.name)
    }
}

impl Link {
    pub fn is(&self, feature: LinkFeature) -> bool {
        self.features.contains(&feature)
    }
}

impl Map {
    fn junction(&self, id: &Id) -> Option<&Junction> {
        let build = || {
            let areas = self.areas.iter().enumerate();
            let mut index: FxHashMap<Id, Junction> =
                areas.map(|(place, area)| (area.id.clone(), Junction { area: place, links: Vec::new() })).collect();
            for (place, link) in self.links.iter().enumerate() {
                for end in [&link.between.0, &link.between.1] {
                    if let Some(junction) = index.get_mut(end) {
                        junction.links.push(place);
                    }
                }
            }
            index
        };
        self.index.get_or_init(build).get(id)
    }

    pub fn find(&self, id: &Id) -> Option<&Area> {
        self.areas.get(self.junction(id)?.area)
    }

    pub fn area(&self, id: &Id) -> Result<&Area, Refusal> {
        let unknown = || text::unknown("area", id.as_str(), self.areas.iter().map(|area| area.id.as_str()));
        self.find(id).ok_or_else(|| Refusal::new(unknown()))
    }

    pub fn name_of<'m>(&'m self, id: &'m Id) -> &'m str {
        self.find(id).map_or(id.as_str(), |area| &area.name)
    }

    pub fn region(&self, id: &Id) -> Option<&Region> {
        self.regions.iter().find(|region| region.id == *id)
    }

    pub fn neighbours<'m>(&'m self, id: &Id) -> impl Iterator<Item = (&'m Area, &'m Link)> + use<'m> {
        let (id, links) = (id.clone(), self.junction(id).map_or(&[][..], |junction| &junction.links));
        links.iter().filter_map(move |place| {
            let link = self.links.get(*place)?;
            let (one, other) = &link.between;
            Some((self.find(if *one == id { other } else { one })?, link))
        })
    }

    pub fn link(&self, from: &Id, to: &Id) -> Option<&Link> {
        self.neighbours(from).find(|(area, _)| area.id == *to).map(|(_, link)| link)
    }

    pub fn adjoins_by_land(&self, from: &Id, to: &Id) -> bool {
        self.link(from, to).is_some_and(|link| !link.is(LinkFeature::Sea))
    }

    /// A shortest path to each other area within `most` links, nearest first, by the steps that `open` allows.
    pub fn paths(&self, from: &Id, most: u32, open: impl Fn(&Area, &Link) -> bool) -> Vec<Path<'_>> {
        let mut seen = FxHashSet::from_iter([from.clone()]);
        let mut paths: Vec<Path> = vec![Vec::new()];
        let mut next = 0;
        while let Some(path) = paths.get(next).filter(|path| path.len() < most as usize).cloned() {
            for (area, link) in self.neighbours(path.last().map_or(from, |area| &area.id)) {
                if !seen.contains(&area.id) && open(area, link) {
                    seen.insert(area.id.clone());
                    paths.push(path.iter().copied().chain([area]).collect());
                }
            }
            next += 1;
        }
        paths.split_off(1)
    }

    /// The nearest area that is `wanted`, and how many links away it is, whoever is in the way.
    pub fn nearest(&self, from: &Id, wanted: impl Fn(&Area) -> bool) -> Option<(&Area, usize)> {
        if let Some(here) = self.find(from).filter(|area| wanted(area)) {
            return Some((here, 0));
        }
        let paths = self.paths(from, u32::MAX, |_, _| true);
        paths.iter().find_map(|path| Some((*path.last().filter(|area| wanted(area))?, path.len())))
    }
}
