//! The force builder, key by key.

use galloper::harness::engine::{Id, Scenario, View, Viewer};
use galloper::harness::store::roster::tabletop_games;
use galloper::harness::store::{Home, Options, ScenarioFile};
use galloper::harness::tui::{Input, builder};
use itertools::Itertools;
use rand::seq::IndexedRandom;
use rand::{SeedableRng, rngs::ChaCha8Rng};

use super::{EXCEL_WINDOWS, PLAIN, units};
use crate::screen::Driver;

/// The builder on a Russian game of Whites against Reds.
fn russia() -> Driver {
    let mut driver = Driver::home();
    driver.keys("b<Enter>rus<Enter>Whites<Enter>Reds<Enter>");
    driver
}

/// The builder on Whites against Reds, in a system that has no periods.
fn builder_for(system: &str) -> Driver {
    let mut driver = Driver::home();
    driver.act(builder::for_scenario(driver.app.context(), Scenario::empty(system)).unwrap());
    driver.keys("Whites<Enter>Reds<Enter>");
    driver
}

/// The Russian game, with the cursor on a White battalion called Markov.
fn markov() -> Driver {
    let mut driver = russia();
    driver.keys("a<Enter><Enter>Markov<Enter>");
    driver
}

/// Saves the scenario, and reads it back as `galloper new` would.
fn saved(driver: &mut Driver, id: &str) -> (Scenario, View) {
    let home = driver.keys("s").app.context().home.clone();
    let file = ScenarioFile::find(&home, id).unwrap();
    let view = file.game(&home, &Options::default()).unwrap().view(&Viewer::Umpire);
    (file.scenario, view)
}

/// Presses a key until no dialog is open.
fn answer_until_done(driver: &mut Driver, key: Input) {
    for _ in 0..5 {
        if !driver.text().contains("a add") {
            driver.press(key);
        }
    }
    driver.shows("a add");
}

fn field(view: &View, id: &str, field: &str) -> String {
    view.piece(&Id::new(id)).unwrap_or_else(|| panic!("there is no `{id}`")).field(field).unwrap().to_string()
}

fn count(view: &View, side: &str, kind: &str) -> usize {
    view.pieces.iter().filter(|piece| piece.kind == kind && piece.side == Some(side.into())).count()
}

#[test]
fn two_brigades_with_orders_blinds_and_blanks_take_at_most_80_keys() {
    let mut driver = russia();
    driver.keys("a<Enter>div<Enter>Markov<Enter><Home>oat<Enter>d<Enter>");
    driver.keys("<Tab>ared a<Enter>brig<Enter>Samur<Enter><Home>d<Enter>p");
    assert!(driver.pressed <= 80, "{} keys", driver.pressed);

    let view = driver.truth();
    assert!(driver.path("scenarios/whites-v-reds.ron").exists());
    assert_eq!(view.about.title, "Whites v Reds");
    assert_eq!([count(&view, "whites", "command"), count(&view, "whites", "blank")], [4, 6]);
    assert_eq!([count(&view, "reds", "command"), count(&view, "reds", "blank")], [10, 15]);
    assert_eq!(["name", "order", "blind"].map(|name| field(&view, "Ma", name)), ["Markov 1", "attack", "B"]);
    assert_eq!(
        ["strength", "training", "traits"].map(|name| field(&view, "Ma1", name)),
        ["10", "regular", "aggressive"]
    );
    assert_eq!(["strength", "training"].map(|name| field(&view, "Sa1", name)), ["8", "drilled"]);
}

#[test]
fn armour_aircraft_and_trains_have_templates_and_only_their_own_fields() {
    let mut driver = russia();
    driver.keys(
        "aarmour<Enter>heavy<Enter>Tanks<Enter>aaircraft<Enter>bomber<Enter>Falcon<Enter>atrains<Enter>Officer<Enter>",
    );
    driver
        .keys("<Home><Down><Down><Space><Down><Enter>")
        .shows("armour")
        .shows("turrets")
        .lacks("bombs")
        .lacks("mortar")
        .keys("<Esc>");
    let (_, view) = saved(&mut driver, "whites-v-reds");
    assert_eq!(
        [("T1", "type"), ("F1", "bombs"), ("O1", "type")].map(|(id, name)| field(&view, id, name)),
        ["tank", "6", "engine"]
    );
    assert_eq!(["T", "F", "O"].map(|id| field(&view, id, "blind")), ["B", "none", "none"]);
}

#[test]
fn a_field_is_changed_in_the_line_that_adds_its_piece() {
    let mut driver = markov();
    driver.keys("<Space><Down><Enter>s<Enter>7<Enter>t<Right>t<Enter>elite<Enter><Esc>rThe \"Old\" Guard<Enter>");
    let (scenario, view) = saved(&mut driver, "whites-v-reds");
    assert_eq!(
        ["name", "strength", "full", "training", "traits"].map(|name| field(&view, "M1", name)),
        ["The \"Old\" Guard", "7", "7", "drilled", "aggressive,elite"]
    );
    assert!(!scenario.forces.contains("set "), "{}", scenario.forces);
}

#[test]
fn a_refused_value_says_why_and_changes_nothing() {
    let mut driver = markov();
    driver.keys("<Space><Down><Enter>s<Enter>lots<Enter>").shows("takes a whole number").keys("<Esc><Esc>");
    assert_eq!(field(&saved(&mut driver, "whites-v-reds").1, "M1", "strength"), "10");
    driver.keys("p").shows("Reds has no unit yet");
}

#[test]
fn copies_and_removals_can_be_undone() {
    let mut driver = markov();
    driver.keys("bcKornilov<Enter><Up>x").lacks("M Markov").keys("u").shows("Undid removing M").shows("M Markov");
    let (_, view) = saved(&mut driver, "whites-v-reds");
    assert_eq!([field(&view, "K1", "in"), field(&view, "K", "blind"), field(&view, "M1", "in")], ["K", "C", "M"]);

    let (scenario, view) = saved(driver.keys("U"), "whites-v-reds");
    assert_eq!(count(&view, "whites", "command"), 1);
    assert!(!scenario.forces.contains("Markov"));
}

#[test]
fn a_single_piece_is_asked_for_what_it_needs() {
    let mut driver = russia();
    driver.keys("n<Enter>Cossacks<Enter>n<Enter>cav<Enter>").shows("strength").keys("8<Enter>n<Enter>mg<Enter>");
    let (_, view) = saved(&mut driver, "whites-v-reds");
    assert_eq!(units(&view, &["type", "strength"]), ["Whites/Cossacks: cavalry 8", "Whites/Cossacks: mg 2"]);
}

#[test]
fn a_unit_of_your_own_rules_is_asked_for_its_type_and_then_its_strength() {
    let mut driver = builder_for("custom");
    driver.keys("n<Enter>").shows("A type from the rules file").keys("yeomanry<Enter>");
    driver.shows("Its figures or points").keys("5<Enter>");
    assert_eq!(units(&saved(&mut driver, "whites-v-reds").1, &["type", "strength"]), ["Whites: yeomanry 5"]);
}

#[test]
fn the_allowance_of_blanks_is_the_system_s_own() {
    markov().keys("bd").shows("The usual allowance is 2: up to one and a half times its 1 real blind");
    let mut driver = builder_for("mud");
    driver.keys("d").shows("no allowance").keys("3<Enter>");
    assert_eq!(count(&saved(&mut driver, "whites-v-reds").1, "whites", "blank"), 3);
}

#[test]
fn the_deck_the_victory_rule_and_the_forces_follow_a_renamed_side() {
    let mut driver = markov();
    driver.keys("g<Enter>The Mill<Enter>a<Right>www<Enter><Esc>");
    driver.keys("v<Enter>8<Enter>o<Enter>Old Mill 2, Ford<Enter>o<Right>l<Enter>150<Enter>").shows("from 1 to 100");
    driver.keys("<C-u>50%<Enter><Esc><Home>rVolunteers<Enter>");
    let (scenario, view) = saved(&mut driver, "the-mill");
    let (victory, volunteers) = (&scenario.victory, Some(Id::new("volunteers")));
    assert_eq!((victory.turns, victory.losses, &victory.on_a_tie), (Some(8), Some(50), &volunteers));
    let objectives = victory.objectives.iter().map(|it| (it.id.as_str(), it.points)).collect_vec();
    assert_eq!(objectives, [("old-mill", 2), ("ford", 1)]);
    assert_eq!((scenario.attacker, field(&view, "M", "side")), (volunteers, "volunteers".to_owned()));
    assert!(view.deck.unwrap().cards.iter().any(|card| card.id.is("volunteers-gifted")));
}

#[test]
fn a_roster_joins_the_forces_already_built() {
    let mut driver = markov();
    let (good, bad) = (driver.path("club.csv"), driver.path("bad.csv"));
    std::fs::write(&good, EXCEL_WINDOWS).unwrap();
    std::fs::write(&bad, PLAIN.replace(",6,", ",six,")).unwrap();
    driver
        .keys(&format!("i{}<Enter>", bad.display()))
        .shows("six")
        .keys("b")
        .shows("Not yet: 1 question")
        .keys("<Esc>");
    driver.keys(&format!("i{}<Enter>", good.display())).shows("Whites: 11 units").keys("b");
    let (_, view) = saved(&mut driver, "whites-v-reds");
    assert_eq!([count(&view, "whites", "command"), count(&view, "reds", "unit")], [3, 4]);
}

#[test]
fn leaving_keeps_the_work_and_never_hides_a_shipped_scenario() {
    let mut driver = markov();
    driver.keys("g<Enter>Linden Halt<Enter><Esc><Esc>");
    assert!(driver.path("scenarios/my-linden-halt.ron").exists());
}

#[test]
fn quitting_keeps_the_work_even_from_help() {
    let mut driver = markov();
    driver.keys("?<C-c>");
    assert!(!driver.app.is_running() && driver.path("scenarios/whites-v-reds.ron").exists());
}

#[test]
fn quitting_warns_once_if_the_work_cannot_be_kept() {
    let mut driver = markov();
    std::fs::write(driver.path("scenarios"), "a file in the folder's way").unwrap();
    assert!(driver.keys("<C-c>").shows("Not saved").app.is_running());
    assert!(!driver.keys("<C-c>").app.is_running());
}

#[test]
fn every_tabletop_game_can_be_built_with_enter_alone() {
    let home = Home::at("no such folder".as_ref());
    for (id, game) in tabletop_games(&home) {
        let mut driver = Driver::home();
        driver.act(builder::for_scenario(driver.app.context(), game.scenario().clone()).unwrap());
        for keys in ["", "a", "<Tab>a"] {
            answer_until_done(driver.keys(keys), Input::Enter);
        }
        let view = driver.keys("p").truth();
        assert!(view.sides().all(|side| count(&view, side.id.as_str(), "unit") > 0), "{id}");
    }
}

#[test]
fn any_keys_on_any_screen_leave_a_scenario_that_loads() {
    let letters = "aaancxobdgvruU 1".chars().map(Input::Char);
    let keys = letters.chain([Input::Enter; 8]).chain([Input::Down, Input::Up, Input::Right, Input::Tab]).collect_vec();
    for seed in 0..3 {
        let (mut driver, mut random) = (markov(), ChaCha8Rng::seed_from_u64(seed));
        driver.keys("s").resize(80 + 30 * seed as u16, 24);
        for _ in 0..120 {
            driver.press(*keys.choose(&mut random).unwrap());
            if driver.text().contains("Esc done") && *[true, false, false].choose(&mut random).unwrap() {
                driver.press(Input::Esc);
            }
        }
        answer_until_done(&mut driver, Input::Esc);
        assert_eq!(saved(&mut driver, "whites-v-reds").1.sides().count(), 2);
    }
}

#[test]
fn one_key_measures_the_balance_once_there_is_a_victory_rule() {
    let builder_on = |turns| {
        let forces = "add command A side=arvenne\nadd unit A1 in=A type=infantry\nadd command B side=ostmark\nadd unit B1 in=B type=infantry".to_owned();
        let mut driver = Driver::home();
        let mut scenario = ScenarioFile::find(&driver.app.context().home, "linden-halt").unwrap().scenario;
        scenario.forces = forces;
        scenario.victory.turns = turns;
        driver.act(builder::for_scenario(driver.app.context(), scenario).unwrap());
        driver
    };
    builder_on(None).keys("w").shows("Balance needs a victory rule");

    let mut driver = builder_on(Some(1));
    driver.keys("w").shows("of 100 games").keys("<Esc>").lacks("of 100 games").keys("w");
    for _ in 0..6_000 {
        if driver.app.tick_interval().is_some() && driver.app.tick() {
            std::thread::sleep(std::time::Duration::from_millis(20));
        }
    }
    driver.draw().shows("won 100% of games").shows("Every game lasted 1 turn");
}
