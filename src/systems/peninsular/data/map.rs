//! `map.ron`, and the ways across it.

use std::cell::OnceCell;

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::Alliance;
use crate::engine::{Id, Refusal, text};

/// Degrees north and east.
pub type Coordinates = (f64, f64);

/// The areas entered, in order.
pub type Path<'m> = Vec<&'m Area>;

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Map {
    pub regions: Vec<Region>,
    pub areas: Vec<Area>,
    pub links: Vec<Link>,
    #[serde(default)]
    pub coasts: Vec<Vec<Coordinates>>,
    #[serde(default)]
    pub borders: Vec<Vec<Coordinates>>,
    #[serde(default)]
    pub rivers: Vec<River>,
    #[serde(skip)]
    index: OnceCell<Index>,
}

/// Areas and links by their places in the lists.
struct Index {
    places: FxHashMap<Id, usize>,
    /// For each area, its neighbours and the links to them.
    exits: Vec<Vec<(usize, usize)>>,
}

/// An area that a search has come to.
struct Visit {
    area: usize,
    links: u32,
    /// The visit that it was reached from.
    from: usize,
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
    pub course: Vec<Coordinates>,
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
    fn index(&self) -> &Index {
        self.index.get_or_init(|| {
            let places: FxHashMap<Id, usize> = self.areas.iter().map(|area| area.id.clone()).zip(0..).collect();
            let mut exits = vec![Vec::new(); self.areas.len()];
            for (link, Link { between: (one, other), .. }) in self.links.iter().enumerate() {
                for (from, to) in [(one, other), (other, one)] {
                    if let Some(exits) = places.get(from).and_then(|from| exits.get_mut(*from)) {
                        exits.extend(places.get(to).map(|to| (*to, link)));
                    }
                }
            }
            Index { places, exits }
        })
    }

    fn exits(&self, area: usize) -> &[(usize, usize)] {
        self.index().exits.get(area).map_or(&[], Vec::as_slice)
    }

    pub fn find(&self, id: &Id) -> Option<&Area> {
        self.areas.get(*self.index().places.get(id)?)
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
        let exits = self.index().places.get(id).map_or(&[][..], |area| self.exits(*area));
        exits.iter().filter_map(|(area, link)| self.areas.get(*area).zip(self.links.get(*link)))
    }

    pub fn link(&self, from: &Id, to: &Id) -> Option<&Link> {
        self.neighbours(from).find(|(area, _)| area.id == *to).map(|(_, link)| link)
    }

    pub fn adjoins_by_land(&self, from: &Id, to: &Id) -> bool {
        self.link(from, to).is_some_and(|link| !link.is(LinkFeature::Sea))
    }

    /// Visits areas nearest first, by the steps that `open` allows, and says whether it stopped at a `goal`.
    fn search(
        &self,
        from: &Id,
        most: u32,
        open: impl Fn(&Area, &Link) -> bool,
        goal: impl Fn(&Area) -> bool,
    ) -> (Vec<Visit>, bool) {
        let Some(&start) = self.index().places.get(from) else { return (Vec::new(), false) };
        let (mut visits, mut seen) = (vec![Visit { area: start, links: 0, from: 0 }], vec![false; self.areas.len()]);
        let mut next = 0;
        while let Some(&Visit { area: here, links, .. }) = visits.get(next).filter(|visit| visit.links < most) {
            for &(place, link) in self.exits(here) {
                let Some(seen) = seen.get_mut(place).filter(|seen| !**seen && place != start) else { continue };
                let Some((area, link)) = self.areas.get(place).zip(self.links.get(link)) else { continue };
                if open(area, link) {
                    *seen = true;
                    visits.push(Visit { area: place, links: links + 1, from: next });
                    if goal(area) {
                        return (visits, true);
                    }
                }
            }
            next += 1;
        }
        (visits, false)
    }

    fn retrace(&self, visits: &[Visit], end: &Visit) -> Path<'_> {
        let back = std::iter::successors(Some(end), |visit| visits.get(visit.from)).take(end.links as usize);
        let mut path: Path = back.filter_map(|visit| self.areas.get(visit.area)).collect();
        path.reverse();
        path
    }

    /// A shortest path to each other area within `most` links, nearest first.
    pub fn paths(&self, from: &Id, most: u32, open: impl Fn(&Area, &Link) -> bool) -> Vec<Path<'_>> {
        let (visits, _) = self.search(from, most, open, |_| false);
        visits.iter().skip(1).map(|end| self.retrace(&visits, end)).collect()
    }

    /// How many links by land each area is from this one.
    pub fn distances(&self, from: &Id) -> FxHashMap<&Id, u32> {
        let (visits, _) = self.search(from, u32::MAX, |_, link| !link.is(LinkFeature::Sea), |_| false);
        visits.iter().filter_map(|visit| Some((&self.areas.get(visit.area)?.id, visit.links))).collect()
    }

    /// A shortest path to the nearest `goal`; empty if `from` is one.
    pub fn path_to(
        &self,
        from: &Id,
        open: impl Fn(&Area, &Link) -> bool,
        goal: impl Fn(&Area) -> bool,
    ) -> Option<Path<'_>> {
        if self.find(from).is_some_and(&goal) {
            return Some(Vec::new());
        }
        let (visits, found) = self.search(from, u32::MAX, open, goal);
        visits.last().filter(|_| found).map(|end| self.retrace(&visits, end))
    }

    /// The nearest area that is `wanted`, and how many links away it is, whoever is in the way.
    pub fn nearest(&self, from: &Id, wanted: impl Fn(&Area) -> bool) -> Option<(&Area, usize)> {
        let path = self.path_to(from, |_, _| true, wanted)?;
        Some((path.last().copied().or(self.find(from))?, path.len()))
    }
}
