//! The shipped map, as the game shows it.

use std::collections::BTreeSet;

use galloper::harness::engine::{Author, Effort, Id, Map, MapPlace, Move, Point, Rank, StrokeKind, Value, Viewer};
use itertools::Itertools;

use crate::support::TestGame;

const ALLIED: &str = "santiago corunna* vigo lisbon* oporto coimbra almeida* evora elvas* gibraltar* palma* sevilla \
    cadiz* cordoba granada berlanga valencia* cartagena* murcia barcelona* tortosa* tarragona*";
const FRENCH: &str = "ciudad-rodrigo* bayonne* toulouse perpignan* valladolid burgos* santander oviedo salamanca \
    madrid toledo albacete ciudad-real teruel merida badajoz* caceres navalmoral zaragoza* san-sebastian* pamplona* \
    huesca";

fn map() -> Map {
    TestGame::new("peninsular").view().map.unwrap()
}

fn miles(one: Point, other: Point) -> f64 {
    (one.x - other.x).hypot(one.y - other.y)
}

fn links<'m>(map: &'m Map, kinds: &[StrokeKind]) -> Vec<(&'m MapPlace, &'m MapPlace)> {
    let at = |point: &Point| map.places.iter().find(|place| place.at == *point).unwrap();
    let strokes = map.strokes.iter().filter(|stroke| kinds.contains(&stroke.kind));
    strokes.map(|stroke| stroke.points.iter().map(at).collect_tuple().unwrap()).collect()
}

fn reached_from_madrid<'m>(links: &[(&'m MapPlace, &'m MapPlace)]) -> BTreeSet<&'m str> {
    let mut reached = BTreeSet::from(["madrid"]);
    let ends = links.iter().map(|(one, other)| [one.id.as_str(), other.id.as_str()]).collect_vec();
    while let Some(link) = ends.iter().find(|[one, other]| reached.contains(one) != reached.contains(other)) {
        reached.extend(link);
    }
    reached
}

#[test]
fn all_44_key_areas_are_there_with_their_holders_and_fortresses() {
    let map = map();
    for (holder, listed) in [("Allies", ALLIED), ("French", FRENCH)] {
        let keys =
            map.places.iter().filter(|it| it.summary.contains("key area") && it.holder.as_deref() == Some(holder));
        let keys = keys.map(|it| format!("{}{}", it.id, if it.rank == Rank::Fortress { "*" } else { "" }));
        assert_eq!(keys.sorted().collect_vec(), listed.split_whitespace().sorted().collect_vec());
        assert_eq!(listed.split_whitespace().count(), 22);
    }
    assert_eq!(map.places.iter().filter(|place| place.rank != Rank::Minor).count(), 44);
}

#[test]
fn the_map_is_connected_and_only_palma_needs_the_sea() {
    let map = map();
    assert!((100..=130).contains(&map.places.len()));
    let by_land = reached_from_madrid(&links(&map, &[StrokeKind::Road, StrokeKind::Track]));
    let cut_off = map.places.iter().map(|place| place.id.as_str()).filter(|id| !by_land.contains(id));
    assert_eq!(cut_off.collect_vec(), ["palma"]);
    let every_way = links(&map, &[StrokeKind::Road, StrokeKind::Track, StrokeKind::SeaLane]);
    assert_eq!(reached_from_madrid(&every_way).len(), map.places.len());
}

#[test]
fn links_are_two_way_and_of_sensible_length() {
    let (table, map) = (TestGame::new("peninsular"), map());
    let exits = |place: &MapPlace| table.game.inspect(&Viewer::Table, &place.id).notes.join(" ");
    let links = links(&map, &[StrokeKind::Road, StrokeKind::Track]);
    for (one, other) in &links {
        let length = miles(one.at, other.at);
        assert!((9.0..75.0).contains(&length), "{} to {} is {length:.0} miles", one.name, other.name);
        assert!(exits(one).contains(&other.name) && exits(other).contains(&one.name), "{}", one.name);
    }
    let mean = links.iter().map(|(one, other)| miles(one.at, other.at)).sum::<f64>() / links.len() as f64;
    assert!((30.0..=50.0).contains(&mean), "the mean link is {mean:.0} miles");
}

#[test]
fn distances_agree_with_geography() {
    let map = map();
    let at = |id| map.places.iter().find(|place| place.id.is(id)).unwrap().at;
    for (one, other, real) in
        [("madrid", "lisbon", 312.0), ("madrid", "barcelona", 314.0), ("cadiz", "santander", 497.0)]
    {
        assert!((miles(at(one), at(other)) / real - 1.0).abs() < 0.03, "{one} to {other}");
    }
}

#[test]
fn each_route_has_the_chance_that_its_line_gives() {
    let mut table = TestGame::new("peninsular");
    table.play("setting skip-set-up=yes\nnext card=wellington");
    let routes = table.game.inspect(&Viewer::Table, &Id::new("wellington")).routes;
    // Santarém needs 2+, so only four 1s keep him away.
    assert_eq!(routes[0].line.to_string(), "travel wellington santarem");
    assert!((routes[0].chance - 1295.0 / 1296.0).abs() < 1e-9);
    assert!(routes.len() > 10 && routes.is_sorted_by(|one, other| one.chance >= other.chance));
    for route in routes {
        let odds =
            table.game.odds(&Move::new(&Author::knowing(&Viewer::Table), [route.line.clone()]), Effort::FULL).unwrap();
        assert!((odds.outcomes["result"][&Value::from("arrived")] - route.chance).abs() < 1e-9, "{}", route.line);
    }
}

#[test]
fn a_force_shows_its_supply_route_or_why_it_has_none() {
    let mut table = TestGame::new("peninsular");
    let inspect = |table: &TestGame, id| table.game.inspect(&Viewer::Table, &Id::new(id));
    assert_eq!(inspect(&table, "soult").supply, ["merida", "badajoz"].map(Id::new));
    assert_eq!(inspect(&table, "soult").notes[0], "Supplied from the fortress at Badajoz, 1 link away.");
    table.play("set soult area=faro\nset beresford area=mertola");
    assert!(inspect(&table, "soult").supply.is_empty());
    assert!(inspect(&table, "soult").notes[0].starts_with("Out of supply: the enemy at Mértola cuts the way"));
}
