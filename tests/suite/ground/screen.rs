//! The table on the screen.

use galloper::harness::engine::Spot;
use galloper::harness::tui::Input;
use ratatui::layout::Position;

use super::{FIRST_MOVE, on_screen};
use crate::screen::Driver;

#[test]
fn the_table_looks_as_it_did() {
    let mut driver = on_screen("linden-halt");
    driver.lines(FIRST_MOVE).lines("move F to=bridge");
    insta::assert_snapshot!("table_80x24", driver.keys("g").text());
    insta::assert_snapshot!("beside_the_game_160x48", driver.keys("g").resize(160, 48).text());
}

#[test]
fn keys_put_a_position_right() {
    let mut driver = on_screen("linden-halt");
    driver.lines("at A1 60/4").keys("g<Tab><PageUp><Left>").shows("12\" off, in sight").keys("<Enter>");
    assert_eq!(driver.piece("A1").at, Some(Spot { east: 58, north: 16 }));
}

#[test]
fn two_clicks_put_a_position_right_and_a_third_moves_nothing() {
    let mut driver = on_screen("linden-halt");
    driver.keys("g").click("L1").click("•wood");
    let (at, steps) = (driver.piece("L1").at.unwrap(), driver.steps());
    assert!(at.distance(Spot { east: 57, north: 23 }) < 4.0, "{at}");
    assert_eq!(driver.click("•farm").steps(), steps);

    // On a wide screen the roster picks the unit, and the map beside the game takes the click.
    driver.keys("<Esc>").resize(160, 48).click("L2").click("•farm");
    assert!(driver.piece("L2").at.unwrap().distance(Spot { east: 13, north: 7 }) < 4.0);
}

#[test]
fn positions_are_turned_on_as_a_game_starts_and_a_bare_table_has_no_map_until_then() {
    let mut driver = Driver::home();
    driver.start("tin", &[]).keys("g").lacks("36/24").lines("setting positions=yes").keys("g").shows("36/24");
    let settings = Driver::game("kuban").truth().about.settings;
    assert!(settings.iter().any(|setting| setting.name == "positions"));
}

#[test]
fn the_public_map_shows_blinds_only_by_their_labels() {
    let mut driver = on_screen("kuban");
    driver.resize(160, 48).keys("g");
    for counter in driver.truth().ground.unwrap().counters {
        driver.keys("<Tab>").shows(counter.label.as_str()).lacks("Kornilov").lacks("blank").lacks("K1");
    }
}

#[test]
fn no_size_of_screen_and_no_click_breaks_it() {
    let mut driver = on_screen("tsaritsyn");
    for (width, height) in [(80, 24), (1, 1), (20, 5), (156, 30), (300, 90)] {
        driver.resize(width, height).press(Input::Click(Position::new(width / 3, height / 2)));
        driver.keys("g<Tab>++<Home><PageDown>-0").press(Input::Click(Position::new(0, 0))).keys("q");
    }
    driver.resize(80, 24).shows("g map");
}
