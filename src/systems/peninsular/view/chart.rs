//! The map as a screen draws it, and what it tells of a force or an area that is picked.

use itertools::Itertools;

use crate::engine::{Id, Inspection, Line, Map, MapPlace, Pin, Point, Rank, Route, Stroke, StrokeKind, text};
use crate::systems::peninsular::battles::Battle;
use crate::systems::peninsular::data::{Area, Coordinates, Feature, LinkFeature};
use crate::systems::peninsular::pieces::Force;
use crate::systems::peninsular::{Theatre, battles, obstacles, orders, routes, supply, turn};

const MILES_A_DEGREE: f64 = 69.1;

pub fn map(world: &Theatre) -> Map {
    let map = world.map();
    // Degrees of longitude are drawn as wide as they are at the map's mean latitude.
    let middle = map.areas.iter().map(|area| area.latitude).sum::<f64>() / map.areas.len().max(1) as f64;
    let width = MILES_A_DEGREE * middle.to_radians().cos();
    let project = |(latitude, longitude): Coordinates| Point { x: longitude * width, y: latitude * MILES_A_DEGREE };
    let at = |area: &Area| project((area.latitude, area.longitude));
    let stroke = |kind, line: &Vec<Coordinates>| Stroke { kind, points: line.iter().copied().map(project).collect() };
    let links = map.links.iter().filter_map(|link| {
        let kind = match (link.is(LinkFeature::Sea), link.is(LinkFeature::Road)) {
            (true, _) => StrokeKind::SeaLane,
            (_, true) => StrokeKind::Road,
            _ => StrokeKind::Track,
        };
        Some(Stroke { kind, points: vec![at(map.find(&link.between.0)?), at(map.find(&link.between.1)?)] })
    });
    let strokes = (map.borders.iter().map(|line| stroke(StrokeKind::Border, line)))
        .chain(map.rivers.iter().map(|river| stroke(StrokeKind::River, &river.course)))
        .chain(map.coasts.iter().map(|line| stroke(StrokeKind::Coast, line)))
        .chain(links);
    let acting = || world.forces().find(|force| world.is_acting(force)).map(|force| &force.area);
    Map {
        strokes: strokes.collect(),
        places: map.areas.iter().map(|area| place(world, area, at(area))).collect(),
        pins: world.forces().map(|force| pin(force)).collect(),
        focus: world.open_battles().last().map(|battle| battle.area()).or_else(acting).cloned(),
        battlefields: world
            .all::<Battle>()
            .filter(|it| it.unfought.is_none())
            .map(|it| it.area().clone())
            .unique()
            .collect(),
    }
}

fn place(world: &Theatre, area: &Area, at: Point) -> MapPlace {
    let rank = match (area.is(Feature::Fortress), area.is(Feature::Key)) {
        (true, _) => Rank::Fortress,
        (_, true) => Rank::Key,
        _ => Rank::Minor,
    };
    let holder = world.holder(area).map(|side| side.name().to_owned());
    MapPlace {
        id: area.id.clone(),
        name: area.name.clone(),
        at,
        rank,
        is_rough: !area.is_open(),
        holder,
        summary: summary(world, area),
    }
}

fn summary(world: &Theatre, area: &Area) -> String {
    let features = area.features.iter().map(|feature| match feature {
        Feature::Key => "key area",
        Feature::Fortress => "fortress",
        Feature::Impregnable => "impregnable",
        Feature::Passable => "may be marched through",
        Feature::Capital => "capital",
        Feature::Port => "port",
    });
    let region = world.map().region(&area.region).map(|region| region.name.as_str());
    let weather = world.weather_in(area).and_then(|card| world.tables().decks.other(card)).map(|card| &*card.title);
    [if area.is_open() { "open" } else { "rough" }].into_iter().chain(features).chain(region).chain(weather).join(", ")
}

fn pin(force: &Force) -> Pin {
    Pin {
        piece: force.id.clone(),
        place: force.area.clone(),
        label: force.called().to_owned(),
        holder: force.alliance.name().to_owned(),
    }
}

pub fn inspect(world: &Theatre, id: &Id) -> Inspection {
    match (world.find::<Force>(id), world.map().find(id)) {
        (Some(force), _) => inspect_force(world, &force),
        (None, Some(area)) => Inspection { notes: area_notes(world, area), ..Inspection::default() },
        (None, None) => {
            let sheet = world
                .find::<Battle>(id)
                .filter(|it| !it.deployment.is_empty())
                .map(|battle| battles::sheet(world, &battle));
            let lines = sheet.iter().flat_map(|sheet| sheet.lines()).filter(|line| !line.is_empty());
            Inspection { notes: lines.map(str::to_owned).collect(), ..Inspection::default() }
        }
    }
}

fn inspect_force(world: &Theatre, force: &Force) -> Inspection {
    let (traced, held) = (supply::trace(world, force), obstacles::why_held(world, force));
    let dice = if world.is_acting(force) { force.dice } else { force.dice.max(turn::allowance(world, force)) };
    let counted = text::counted(dice, "die", "dice");
    let moves = match &held {
        Some(why) => format!("{why}."),
        None if force.dice > 0 || world.is_acting(force) => format!("It has {counted} left."),
        None => format!("The chances are for the {counted} that it will have on its card."),
    };
    let ways = routes::likeliest(world, force, if held.is_some() { 0 } else { dice });
    let routes = ways.iter().filter_map(|way| {
        let through = way.path.iter().map(|area| area.id.clone()).collect_vec();
        let (goal, via) = through.split_last()?;
        let line = Line::new("travel").word(&force.id).word(goal);
        let line = if via.is_empty() { line } else { line.key("via", via.iter().join(",")) };
        Some(Route { line, through, chance: way.chance() })
    });
    let supply = traced.iter().flat_map(|path| [&force.area].into_iter().chain(path.iter().map(|area| &area.id)));
    Inspection {
        notes: [supply::sentence(world, force, &traced), moves]
            .into_iter()
            .chain(force.orders.as_ref().map(|_| orders::sentence(world, force)))
            .collect(),
        routes: routes.collect(),
        supply: supply.cloned().collect(),
    }
}

fn area_notes(world: &Theatre, area: &Area) -> Vec<String> {
    let mut notes = Vec::from_iter(world.holder(area).map(|side| format!("Held by the {}.", side.name())));
    for force in world.forces().filter(|force| force.area == area.id) {
        let how = match (force.garrison, world.is_besieged(force)) {
            (_, true) => "is besieged here",
            (true, _) => "is in the fortress",
            _ => "is here",
        };
        notes.push(format!("{force} {how}."));
    }
    let depots = world.campaign().depots.iter().filter(|depot| depot.area == area.id);
    notes.extend(depots.map(|depot| format!("{} has a {} here.", world.army_name(&depot.army), depot.kind())));
    let battles = world.open_battles().filter(|battle| *battle.area() == area.id);
    notes.extend(battles.map(|battle| format!("The battle {battle} is not over.")));
    let exits = world.map().neighbours(&area.id).map(|(to, link)| {
        let over = match (link.is(LinkFeature::Sea), link.is(LinkFeature::River)) {
            (true, _) => " by sea",
            (_, true) => " over a river",
            _ => "",
        };
        format!("{to} {}+{over}", obstacles::needs(world, to, link))
    });
    notes.push(format!("Leads to {}.", text::listed(exits, "and")));
    notes
}
