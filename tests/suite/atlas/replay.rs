use galloper::harness::tui::display;

use super::SKIRMISH;
use crate::screen::Driver;
use crate::support::Program;

const CAMPAIGN: &str =
    "next\nnote first\nnote second\nnext\nnext\nnote third\nnext\nnext\nnote fourth\nnote mistaken\nundo";

fn replaying(scenario: &str, lines: &str) -> (Program, Driver) {
    let program = Program::new();
    program.game(scenario, "game.ron", lines);
    let driver = Driver::of(|_| display::replay(&program.path("game.ron"), "table").unwrap());
    (program, driver)
}

#[test]
fn it_steps_both_ways_and_leaves_the_save_as_it_was() {
    let (program, mut driver) = replaying("island", CAMPAIGN);
    let (bytes, start) = (program.read("game.ron"), driver.text());
    let second = driver.keys("<Right><Right><Space>").shows(": note second").lacks("third").text();
    driver.keys("<Left>").shows(": note first").lacks("second");
    assert_eq!(driver.keys("<Right>").text(), second);
    driver.keys("<End><Right>").shows(": note fourth").shows("the end");
    assert_eq!(driver.keys("<Home><Left>").text(), start);
    assert!(!driver.keys("<Esc>").app.is_running());
    assert_eq!(program.read("game.ron"), bytes);
}

#[test]
fn it_goes_to_the_start_of_each_turn() {
    let (_program, mut driver) = replaying("island", CAMPAIGN);
    driver.keys("]").shows("TURN 1").lacks("first");
    driver.keys("]").shows("TURN 2").shows("second").lacks("third");
    driver.keys("<Right>").shows("third").keys("[").shows("TURN 2").lacks("third");
    driver.keys("[").shows("TURN 1").lacks("first").keys("[").shows("TURN 0");
    driver.keys("]]]]]").shows("the end");
}

#[test]
fn it_plays_by_itself_to_the_end_and_a_key_takes_over() {
    let (_program, mut driver) = replaying("island", CAMPAIGN);
    assert_eq!(driver.app.tick_interval(), None);
    assert_eq!(driver.keys("a+").app.tick_interval().unwrap().as_secs(), 1);
    assert_eq!(std::iter::from_fn(|| driver.app.tick().then_some(())).count(), 9);
    assert_eq!(driver.draw().shows("the end").app.tick_interval(), None);
    assert!(driver.keys("a").shows("TURN 0").app.tick_interval().is_some());
    assert_eq!(driver.keys("<Right>").app.tick_interval(), None);
}

#[test]
fn it_is_public_until_a_view_is_chosen() {
    let (_program, mut driver) = replaying("totw", &format!("{SKIRMISH}set Z1 strength=5\nnext card=K"));
    for _ in 0..10 {
        driver.keys("<Right>").lacks("Zouaves").lacks("Z1");
    }
    driver.shows("the end").keys("vred<Enter>").shows("PRIVATE VIEW").lacks("Zouaves");
    driver.keys("vvumpire<Enter><Left>").shows("PRIVATE VIEW for the umpire").shows(": set Z1 strength=5");
    driver.keys("v").lacks("PRIVATE").lacks("Z1");
}

#[test]
fn it_survives_every_size_and_a_game_with_no_steps() {
    let (_program, mut driver) = replaying("peninsular", "");
    super::survives_every_size(&mut driver, "<Right>[]a<Tab>v<Enter><End>");
}

#[test]
fn the_demonstration_replays_a_shipped_game_to_its_result() {
    Driver::home().keys("d").shows("TURN 0").keys("<End>").shows("Victory to Whites");
}
