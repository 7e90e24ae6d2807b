use galloper::harness::engine::{Id, Viewer};
use galloper::harness::store::Characters;
use galloper::harness::tui::{App, Input, Theme, atlas};
use ratatui::Terminal;
use ratatui::backend::TestBackend;
use ratatui::layout::Position;
use unicode_width::UnicodeWidthStr;

use crate::screen::Driver;
use crate::support::TestGame;

/// The map's part of an 80x24 screen.
const MAP: (usize, usize) = (53, 21);

fn on_soults_card() -> Driver {
    let mut driver = Driver::game("peninsular");
    driver.lines("next card=soult").keys("g");
    driver
}

fn map_of(driver: &Driver) -> String {
    driver.text().lines().take(MAP.1).map(|line| line.chars().take(MAP.0).collect::<String>() + "\n").collect()
}

fn place_of(driver: &Driver, text: &str) -> Option<Position> {
    let map = map_of(driver);
    map.lines().zip(0..).find_map(|(line, y)| Some(Position::new(line[..line.find(text)?].width() as u16, y)))
}

fn area_of(driver: &Driver, force: &str) -> String {
    driver.piece(force).field("area").unwrap().to_string()
}

#[test]
fn the_maps_look_as_they_did() {
    let mut peninsula = on_soults_card();
    insta::assert_snapshot!("route_80x24", peninsula.keys("3").text());
    insta::assert_snapshot!("peninsula_80x24", peninsula.keys("<Backspace>0").text());
    insta::assert_snapshot!("peninsula_160x48", peninsula.resize(160, 48).text());

    let mut island = Driver::game("island");
    island.lines("next\nuprising dice=5\nresult b1-5 winner=bol\nnext\nnext\nuprising dice=31");
    insta::assert_snapshot!("island_80x24", island.keys("g0").text());
    insta::assert_snapshot!("island_160x48", island.resize(160, 48).text());
}

#[test]
fn in_ascii_and_without_colour_the_holders_still_differ() {
    let mut driver =
        Driver::build(Theme { colour: false, characters: Characters::Ascii, ..Theme::default() }, App::at_home);
    driver.start("peninsular", &[]).keys("g");
    assert!(driver.text().is_ascii());
    insta::assert_snapshot!("peninsula_in_ascii", driver.text());
}

#[test]
fn every_sector_of_the_island_has_its_number_at_80x24() {
    let mut driver = Driver::game("island");
    let map = map_of(driver.keys("g"));
    let numbers: Vec<u32> = map.split(|c: char| !c.is_ascii_digit()).filter_map(|digits| digits.parse().ok()).collect();
    assert_eq!((1..=41).find(|sector| !numbers.contains(sector)), None, "{map}");
}

#[test]
fn no_label_is_written_over_another_at_any_zoom() {
    let mut driver = Driver::game("peninsular");
    let map = driver.truth().map.unwrap();
    let names = map.places.iter().map(|place| &place.name).chain(map.pins.iter().map(|pin| &pin.label));
    let names: Vec<_> = names.flat_map(|name| [name.clone(), name.chars().take(3).collect()]).collect();
    driver.keys("g");
    for key in "0+H+J+LL+K+".chars() {
        let drawn = map_of(driver.press(Input::Char(key)));
        let is_in_a_name = |c: char| c.is_alphabetic() || " '-.".contains(c);
        for words in drawn.split(|c| !is_in_a_name(c)).flat_map(str::split_whitespace) {
            let is_whole = names.iter().any(|name| name.split(' ').any(|word| word == words));
            assert!(is_whole || drawn.contains(&format!("{words}…")), "`{words}` is no name:\n{drawn}");
        }
    }
}

#[test]
fn a_place_is_found_without_its_accents_and_a_force_by_its_leader() {
    let mut driver = Driver::game("peninsular");
    driver.keys("g/cordoba<Enter>").shows("─ Córdoba ─");
    assert!(map_of(&driver).contains("]Córdoba"), "{}", driver.text());
    driver.keys("/WELLING<Enter>").shows("Wellington ─").shows("Can reach");
    driver.keys("/qqq").shows("Nothing matches").keys("<Esc>").shows("Can reach");
}

#[test]
fn arrows_move_the_cursor_by_the_compass() {
    let mut driver = Driver::game("island");
    driver.keys("g/horse plain<Enter>").shows("─ 31 Horse Plain");
    driver.keys("<Right>").shows("─ 32 Crown Lands").keys("<Up>").shows("─ 25 Eagle Pass");
    driver.keys("<Left>").shows("─ 24 Old Smoker").keys("<Down>").shows("─ 31 Horse Plain");
}

#[test]
fn zooming_in_shows_minor_places_and_tracks() {
    let mut driver = Driver::game("peninsular");
    driver.keys("g/santiago<Enter>0").lacks("track");
    assert_eq!(place_of(&driver, "Orense"), None);
    let whole = driver.text();
    driver.keys("+++").shows("track");
    assert!(place_of(&driver, "Orense").is_some(), "{}", driver.text());
    assert_eq!(driver.keys("-----").text(), whole);
}

#[test]
fn keys_and_the_mouse_pan_and_zoom() {
    let mut driver = Driver::game("peninsular");
    driver.keys("g/madrid<Enter>");
    let start = place_of(&driver, "[").unwrap();
    assert_eq!(place_of(driver.keys("LJ"), "["), Some(Position::new(start.x - 13, start.y - 5)));
    assert_eq!(place_of(driver.keys("HK"), "["), Some(start));

    driver.press(Input::Click(Position::new(start.x + 1, start.y)));
    driver.keys("/madrid<Enter>").press(Input::Drag(Position::new(start.x + 7, start.y + 2)));
    assert_eq!(place_of(&driver, "["), Some(Position::new(start.x + 6, start.y + 2)));

    let (before, under) = (map_of(&driver), Position::new(start.x + 7, start.y + 2));
    assert_ne!(map_of(driver.press(Input::ScrollUp(under))), before);
    assert_eq!(place_of(&driver, "["), Some(Position::new(start.x + 6, start.y + 2)));
}

#[test]
fn the_map_cannot_be_panned_out_of_sight() {
    let mut driver = Driver::game("peninsular");
    driver.keys("g/madrid<Enter>").keys(&"HK".repeat(20));
    assert!(place_of(&driver, "Corunna").is_some(), "{}", driver.text());
}

#[test]
fn it_opens_on_the_active_force_with_its_chances_and_its_supply() {
    let mut driver = on_soults_card();
    let known = driver.table().game().inspect(&Viewer::Table, &Id::new("soult"));
    let map = driver.truth().map.unwrap();
    driver.resize(176, 48).shows("Soult ─").shows(&known.notes[0].chars().take(20).collect::<String>());
    let text = driver.text();
    for route in known.routes.iter().take(9) {
        let goal = map.places.iter().find(|place| Some(&place.id) == route.through.last()).unwrap();
        let chance = format!("{}%", (route.chance * 100.0).round().min(99.0));
        assert!(text.lines().any(|row| row.contains(&format!(" {} ", goal.name)) && row.ends_with(&chance)), "{text}");
    }
}

#[test]
fn a_force_marches_from_the_map_and_the_march_can_be_undone_there() {
    let mut driver = on_soults_card();
    let start = area_of(&driver, "soult");
    let route = driver.table().game().inspect(&Viewer::Table, &Id::new("soult")).routes[0].clone();
    driver.keys("1<Enter>").shows("needs").keys("6").shows("Esc back");
    assert_eq!(driver.last_line(), format!("{} dice=6", route.line));
    assert_eq!(area_of(&driver, "soult"), route.through[0].as_str());
    driver.keys("u").shows("Undid").shows("Soult ─");
    assert_eq!(area_of(&driver, "soult"), start);
}

#[test]
fn two_clicks_on_a_destination_march_there() {
    let mut driver = on_soults_card();
    let at = place_of(&driver, "Zafra").unwrap();
    assert_eq!(driver.press(Input::Click(at)).shows("Enter go").steps(), 1);
    let at = place_of(&driver, "[").unwrap();
    assert!(driver.press(Input::Click(at)).keys("6").last_line().starts_with("travel soult zafra"));
}

#[test]
fn a_strength_shows_only_in_its_owners_view() {
    let mut driver = Driver::game("peninsular");
    driver.keys("g/wellington<Enter>").shows("Wellington ─").lacks("104");
    driver.keys("v1").shows("PRIVATE VIEW").shows("104");
    driver.keys("v").lacks("PRIVATE VIEW").lacks("104");
}

#[test]
fn the_map_survives_every_size() {
    super::survives_every_size(&mut on_soults_card(), "+]<Tab><Left>L-0/a<Enter>");

    let view = TestGame::new("island").view();
    for (width, height) in (1..30).flat_map(|width| (1..14).map(move |height| (width, height))) {
        let mut terminal = Terminal::new(TestBackend::new(width, height)).unwrap();
        let drawn = terminal.draw(|frame| atlas::overview(frame, frame.area(), &view, Theme::default())).unwrap();
        assert!(drawn.buffer.content.iter().any(|cell| cell.symbol() != " "), "nothing at {width}x{height}");
    }
}
