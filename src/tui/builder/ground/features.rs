//! What the builder can put on a table, and the edits that it makes to a scenario's ground.

use itertools::Itertools;

use crate::engine::{
    Area, Footing, GroundLine, Id, LineKind, Objective, Place, Scenario, Shelter, Spot, Terrain, text,
};

/// How near the cursor must be to a line or a road.
const REACH: f32 = 3.0;

pub struct Feature {
    pub key: char,
    pub name: &'static str,
    size: (u16, u16),
    cover: Shelter,
    going: Footing,
    height: u8,
    blocks_sight: bool,
}

const fn feature(key: char, name: &'static str, size: (u16, u16), cover: Shelter, going: Footing) -> Feature {
    Feature { key, name, size, cover, going, height: 0, blocks_sight: false }
}

/// Galloper's own idea of each. The scenario's file can say otherwise.
pub const FEATURES: [Feature; 8] = [
    Feature { blocks_sight: true, ..feature('w', "wood", (12, 8), Shelter::Soft, Footing::Bad) },
    Feature { height: 1, ..feature('h', "hill", (14, 8), Shelter::Open, Footing::Open) },
    Feature { blocks_sight: true, ..feature('v', "village", (12, 8), Shelter::Soft, Footing::Bad) },
    Feature { blocks_sight: true, ..feature('b', "building", (4, 4), Shelter::Hard, Footing::Open) },
    feature('f', "field", (12, 8), Shelter::Soft, Footing::Open),
    feature('m', "marsh", (10, 6), Shelter::Open, Footing::Bad),
    feature('t', "trench", (12, 2), Shelter::Hard, Footing::Open),
    feature('l', "lake", (8, 6), Shelter::Open, Footing::Impassable),
];
const BRIDGE: Feature = feature('c', "bridge", (4, 4), Shelter::Open, Footing::Open);
const GAP: Feature = feature('c', "gap", (4, 4), Shelter::Open, Footing::Open);

/// What is drawn from point to point.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Trace {
    Road,
    Line(LineKind),
    /// The opposite corners of where the side with this number deploys.
    Zone(usize),
}

pub const TRACES: [(char, &str, Trace); 5] = [
    ('r', "road", Trace::Road),
    ('i', "river", Trace::Line(LineKind::River)),
    ('e', "hedge", Trace::Line(LineKind::Hedge)),
    ('z', "wire", Trace::Line(LineKind::Wire)),
    ('y', "railway", Trace::Line(LineKind::Railway)),
];

/// Adds a place, under the first of "wood", "wood-2" and so on that is free.
pub fn drop_at(scenario: &mut Scenario, feature: &Feature, at: Spot) -> Id {
    let Feature { name, size, cover, going, height, blocks_sight, .. } = *feature;
    let id = free_id(scenario, name);
    let name = if id.is(name) { format!("the {name}") } else { id.as_str().replace('-', " ") };
    let place = Place { id: id.clone(), name, at, size, cover, going, height, blocks_sight, objective: None };
    scenario.ground.places.push(place);
    id
}

fn free_id(scenario: &Scenario, stem: &str) -> Id {
    let places = scenario.ground.places.iter().map(|place| &place.id);
    let taken = places.chain(scenario.victory.objectives.iter().map(|objective| &objective.id)).collect_vec();
    let ids = (1..).map(|nth| Id::new(&if nth == 1 { stem.to_owned() } else { format!("{stem}-{nth}") }));
    ids.into_iter().find(|id| !taken.contains(&id)).unwrap_or_default()
}

/// The smallest place under a spot.
pub fn place_at(terrain: &Terrain, spot: Spot) -> Option<&Place> {
    terrain.places_at(spot).min_by_key(|place| u32::from(place.size.0) * u32::from(place.size.1))
}

/// An objective that had no place of its own gets the one in which it has been shown.
pub fn edit(scenario: &mut Scenario, place: &Place, change: impl FnOnce(&mut Place)) {
    if scenario.ground.places.iter().all(|own| own.id != place.id) {
        scenario.ground.places.push(place.clone());
    }
    scenario.ground.places.iter_mut().find(|own| own.id == place.id).map(change);
}

/// Its id follows its name, so that players can type what they read.
pub fn rename(scenario: &mut Scenario, place: &Place, name: &str) {
    let stem = text::words(&name.to_lowercase()).filter(|word| *word != "the").join("-");
    let id = if stem.is_empty() || place.id.is(&stem) { place.id.clone() } else { free_id(scenario, &stem) };
    for objective in scenario.victory.objectives.iter_mut().filter(|it| place.objective.as_ref() == Some(&it.id)) {
        objective.name = text::capitalised(name);
    }
    let crossings = scenario.ground.lines.iter_mut().flat_map(|line| &mut line.crossings);
    crossings.filter(|crossing| **crossing == place.id).for_each(|crossing| *crossing = id.clone());
    edit(scenario, place, |own| (own.id, own.name) = (id, name.to_owned()));
}

pub fn toggle_objective(scenario: &mut Scenario, place: &Place) {
    let objectives = &mut scenario.victory.objectives;
    match &place.objective {
        Some(id) => objectives.retain(|objective| objective.id != *id),
        None if objectives.iter().any(|objective| objective.id == place.id) => {}
        None => {
            let name = text::capitalised(place.title());
            objectives.push(Objective { id: place.id.clone(), name, points: 1, holder: None });
        }
    }
    edit(scenario, place, |own| own.objective = own.objective.is_none().then(|| own.id.clone()));
}

pub fn remove(scenario: &mut Scenario, place: &Place) {
    scenario.ground.places.retain(|own| own.id != place.id);
    scenario.victory.objectives.retain(|objective| place.objective.as_ref() != Some(&objective.id));
    scenario.ground.lines.iter_mut().for_each(|line| line.crossings.retain(|crossing| *crossing != place.id));
}

/// Which of these passes nearest to a spot, if any is within reach, and where.
fn nearest<'p>(lines: impl Iterator<Item = &'p Vec<Spot>>, spot: Spot) -> Option<(usize, Spot)> {
    let points = lines.enumerate().filter_map(|(nth, points)| Some((nth, spot.nearest_along(points)?)));
    points.filter(|(_, at)| at.distance(spot) <= REACH).min_by_key(|(_, at)| (*at - spot).square_length() as u32)
}

pub fn remove_line(scenario: &mut Scenario, spot: Spot) {
    let ground = &mut scenario.ground;
    match nearest(ground.lines.iter().map(|line| &line.points).chain(&ground.roads), spot) {
        Some((nth, _)) if nth < ground.lines.len() => drop(ground.lines.remove(nth)),
        Some((nth, _)) => drop(ground.roads.remove(nth - ground.lines.len())),
        None => {}
    }
}

/// Puts a bridge or a gap in the line that is near a spot.
pub fn cross(scenario: &mut Scenario, spot: Spot) {
    if let Some((nth, at)) = nearest(scenario.ground.lines.iter().map(|line| &line.points), spot) {
        cross_line(scenario, nth, at);
    }
}

fn cross_line(scenario: &mut Scenario, nth: usize, at: Spot) {
    let is_a_river = scenario.ground.lines.get(nth).is_some_and(|line| line.kind == LineKind::River);
    let id = drop_at(scenario, if is_a_river { &BRIDGE } else { &GAP }, at);
    scenario.ground.lines.iter_mut().skip(nth).take(1).for_each(|line| line.crossings.push(id.clone()));
}

/// A road crosses whatever it meets, and a line that would shut a side in gets a crossing at its middle.
pub fn trace(scenario: &mut Scenario, trace: Trace, points: &[Spot]) {
    let (Some(&first), Some(&last)) = (points.first(), points.last()) else { return };
    let middle = first.towards(last, first.distance(last) / 2.0);
    match trace {
        Trace::Zone(nth) => {
            let side = scenario.sides_or_usual().into_iter().nth(nth);
            scenario.ground.deployment.extend(side.map(|side| (side.id, Area::between(first, last))));
        }
        Trace::Road => {
            scenario.ground.roads.push(points.to_vec());
            (0..scenario.ground.lines.len()).for_each(|nth| bridge(scenario, nth, points));
        }
        Trace::Line(kind) => {
            let nth = scenario.ground.lines.len();
            scenario.ground.lines.push(GroundLine { kind, points: points.to_vec(), ..GroundLine::default() });
            scenario.ground.roads.clone().iter().for_each(|road| bridge(scenario, nth, road));
            if !scenario.ground_faults().is_empty() {
                cross_line(scenario, nth, middle.nearest_along(points).unwrap_or(first));
            }
        }
    }
}

fn bridge(scenario: &mut Scenario, nth: usize, road: &[Spot]) {
    let line = scenario.ground.lines.get(nth).filter(|line| line.footing() == Footing::Impassable);
    for at in line.map(|line| line.meetings(road)).unwrap_or_default() {
        if !scenario.ground.places.iter().any(|it| it.area().contains(at) && is_crossing(scenario, nth, &it.id)) {
            cross_line(scenario, nth, at);
        }
    }
}

fn is_crossing(scenario: &Scenario, nth: usize, place: &Id) -> bool {
    scenario.ground.lines.get(nth).is_some_and(|line| line.crossings.contains(place))
}
