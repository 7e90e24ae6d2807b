//! Describing a table in the builder.

use galloper::harness::engine::{Area, Scenario, Spot};
use galloper::harness::store::ScenarioFile;
use galloper::harness::tui::Input;
use itertools::Itertools;
use rand::seq::IndexedRandom;
use rand::{SeedableRng, rngs::ChaCha8Rng};

use crate::screen::Driver;

fn on_the_map() -> Driver {
    let mut driver = Driver::home();
    driver.keys("b<Enter>rus<Enter>Whites<Enter>Reds<Enter>a<Enter><Enter>Markov<Enter>m");
    driver
}

fn saved(driver: &mut Driver) -> Scenario {
    let home = driver.keys("<Esc>s").app.context().home.clone();
    ScenarioFile::find(&home, "whites-v-reds").unwrap().scenario
}

fn places(scenario: &Scenario) -> Vec<String> {
    scenario.ground.places.iter().map(|it| format!("{} {} {}x{}", it.id, it.at, it.size.0, it.size.1)).collect()
}

#[test]
fn a_table_is_described_in_under_sixty_keys() {
    let mut driver = on_the_map();
    let before = driver.pressed;
    driver.keys("<Home><Home><Home>i<End><End><End><End><End><End><Enter>");
    driver.keys("<Home><PageUp>wLL<Home><Home>vnKolo<Enter>o<Home><Home>h<PageDown><PageDown>b");
    driver.keys("<End><PageDown>r<PageUp><PageUp><PageUp><PageUp><Enter>");
    assert!(driver.pressed - before < 60);
    insta::assert_snapshot!("builder_80x24", driver.text());

    let scenario = saved(&mut driver);
    assert_eq!(
        places(&scenario),
        [
            "bridge 36/24 4x4",
            "wood 60/36 16x8",
            "kolo 36/36 12x8",
            "hill 12/36 14x8",
            "building 12/12 4x4",
            "bridge-2 24/24 4x4"
        ]
    );
    assert_eq!(scenario.ground.lines[0].crossings.iter().join(" "), "bridge bridge-2");
    assert_eq!(scenario.victory.objectives.iter().map(|objective| &objective.name).join(" "), "Kolo");
}

#[test]
fn a_place_is_moved_removed_and_brought_back_and_a_side_is_given_its_zone() {
    let mut driver = on_the_map();
    driver.keys("w<Enter><End><Enter>xu<Home>hox1<PageDown><End><End><Enter>T96x48<Enter>");
    let scenario = saved(&mut driver);
    assert_eq!(places(&scenario), ["wood 48/24 12x8"]);
    assert!(scenario.victory.objectives.is_empty());
    let zone = Area { at: Spot { east: 48, north: 18 }, size: (24, 12) };
    assert_eq!((scenario.ground.deployment.values().next(), scenario.ground.size), (Some(&zone), Some((96, 48))));
}

#[test]
fn what_would_spoil_the_ground_is_refused_with_the_reason() {
    let mut driver = on_the_map();
    driver.keys("<Home><Home><Home>i<End><End><End><End><End><End><Enter><Home><Home><Home>x").shows("no way forward");
    driver.keys("T24 24<Enter>").shows("off the table");
    driver.keys("<C-u>big<Enter>").shows("two whole numbers");
}

#[test]
fn random_keys_leave_a_scenario_that_opens() {
    let (mut driver, mut rng) = (on_the_map(), ChaCha8Rng::seed_from_u64(1));
    let moves = [Input::Home, Input::End, Input::PageUp, Input::PageDown, Input::Enter, Input::Enter];
    let keys = "whvbtlriezycoxHJKL12uU ".chars().map(Input::Char).chain(moves).chain(moves).collect_vec();
    for _ in 0..150 {
        driver.press(*keys.choose(&mut rng).unwrap());
    }
    if !driver.text().contains("pick up") {
        driver.keys("<Esc>");
    }
    let scenario = saved(&mut driver);
    let file = ScenarioFile::of("random", scenario.clone()).unwrap();
    assert!(!scenario.ground.places.is_empty() && file.game(&driver.app.context().home, &Default::default()).is_ok());
}
