//! Galloper plays a side by players' own rules, and in Through the Mud and the Blood.

use std::path::Path;

use galloper::harness::engine::{Id, Viewer};
use galloper::harness::opponent::{self, Sort, Style, Weights};
use galloper::harness::store::{Home, Options};

use crate::support::{Program, TestGame, shipped_scenarios};

fn weights() -> Weights {
    Home::at(Path::new("no such folder")).weights().unwrap()
}

fn start(scenario: &str) -> TestGame {
    let settings = vec![("positions".to_owned(), "yes".to_owned())];
    TestGame::with(scenario, &Options { seed: Some(1), settings, ..Options::default() })
}

/// A game of a file that has these fields.
fn written(fields: &str, lines: &str) -> TestGame {
    let program = Program::new();
    program.write("mine.ron", format!("({fields})"));
    let mut game = start(program.path("mine.ron").to_str().unwrap());
    game.play(lines);
    game
}

/// The lines that it plays for a side, until it would end its go.
fn go(game: &mut TestGame, side: &str) -> Vec<String> {
    let mut step = || {
        let decision = opponent::decide(game.game.as_ref(), &Id::new(side), Style::Best, &weights());
        let decision = decision.filter(|decision| decision.sort != Sort::End)?;
        assert!(decision.play(|mv| game.game.play(mv)).is_ok(), "`{}` was refused", decision.mv.text());
        Some(decision.mv.text())
    };
    let lines: Vec<String> = std::iter::from_fn(&mut step).take(20).collect();
    assert!(lines.len() < 20, "{lines:?}");
    lines
}

const PAIR: &str = "add unit A side=red strength=8\nadd unit X side=blue strength=8\nat A 30/20\nat X 30/30";

#[test]
fn it_plays_every_shipped_scenario_without_stalling_or_being_refused() {
    for listing in shipped_scenarios().filter(|listing| ["custom", "mud"].contains(&listing.system.as_str())) {
        let program = Program::new();
        let path = format!("{}/assets/scenarios/{}.ron", env!("CARGO_MANIFEST_DIR"), listing.id);
        let whole = std::fs::read_to_string(path).unwrap();
        let (before, after) = whole.split_once("turns: ").unwrap();
        program.write("short.ron", format!("{before}turns: 2{}", after.trim_start_matches(char::is_numeric)));
        let mut game = start(program.path("short.ron").to_str().unwrap());
        let sides = game.view().pieces.into_iter().filter(|piece| piece.kind == "side");
        let styles: Vec<_> = sides.map(|side| (side.id, Style::Best)).collect();
        let played = opponent::play_out(game.game.as_mut(), &styles, &weights());
        played.unwrap_or_else(|refusal| panic!("{}: {refusal}", listing.id));
        assert!(game.view().over.is_some(), "{} stalled", listing.id);
        let has_moved = game.game.log(&Viewer::Umpire).any(|step| step.line.contains("move "));
        assert!(has_moved, "nobody moved in {}", listing.id);
    }
}

#[test]
fn with_no_table_it_names_its_target_and_leaves_the_attack_to_the_players() {
    let mut game = written(r#"sequence: Alternate(phases: ["move", "shoot"])"#, PAIR);
    game.play("next\nnext");
    assert_eq!(go(&mut game, "red"), ["attack A X"]);
    let said = game.game.log(&Viewer::Umpire).flat_map(|step| step.log).map(|entry| entry.text).collect::<String>();
    assert!(said.contains("Resolve the attack of A on X from your own book"), "{said}");
}

#[test]
fn it_shoots_only_within_the_range_that_the_file_gives() {
    let shots = |inches: u32| {
        let fields = format!(
            r#"sequence: Alternate(phases: ["move", "shoot"]),
            tables: [(
                id: "volley", shoots: {inches}, modifiers: [(id: "far", add: 1, ground: Beyond(6))],
                steps: ["let hits = roll 4d6 count (4 + mods)+", "target strength -hits"],
            )]"#
        );
        go(written(&fields, PAIR).play("next\nnext"), "red")
    };
    assert_eq!(shots(12), ["table volley A far target=X"]);
    assert_eq!(shots(9), [""; 0]);
}

#[test]
fn a_table_that_asks_for_the_range_of_its_weapons_needs_no_label() {
    let fields = r#"sequence: Alternate(phases: ["move", "shoot"]),
        weapons: [(id: "bow", numbers: {"range": 12})],
        tables: [(id: "loose", asks: [(id: "range")], with: "range <= weapon.range", steps: ["target strength -d3"])]"#;
    let mut game = written(fields, PAIR);
    assert_eq!(go(game.play("set A weapons=bow\nnext\nnext"), "red"), ["table loose A range=10 target=X"]);
}

#[test]
fn a_move_goes_as_far_as_its_roll_allows() {
    let mut game = start("order-rolls-demo");
    game.play("next");
    for (unit, dice, told) in [("R1", "3,3", "Move R1 up to 12\"."), ("R2", "5,5", "R2 stays where it is.")] {
        game.play(&format!("table order {unit} dice={dice}"));
        let log = game.attempt(&Viewer::Umpire, &format!("move {unit} to=ahead")).unwrap().log;
        assert!(log.iter().any(|entry| entry.text == told), "{log:?}");
    }
}

#[test]
fn it_obeys_what_markers_allow() {
    let moves = |allows: &str| {
        let fields =
            format!(r#"sequence: Alternate(phases: ["move", "shoot"]), markers: [(id: "upset", allows: {allows})]"#);
        go(written(&fields, PAIR).play("at A 30/10\nat X 30/46\nmark A upset\nnext"), "red")
    };
    assert_eq!(moves("Shooting"), [""; 0]);
    assert_eq!(moves("Retreat"), ["move A to=back inches=6"]);
    assert_eq!(moves("Moving"), ["move A to=X inches=6"]);
}

#[test]
fn it_does_not_cut_short_the_go_of_an_enemy_unit() {
    let mut game = written(r#"sequence: Together(phases: ["round"], unit_by_unit: "round")"#, PAIR);
    assert_eq!(go(game.play("next\nactivate A"), "blue"), [""; 0]);
    let red = game.game.player("red").unwrap();
    game.attempt_by(&red, "next").unwrap();
    assert_eq!(go(&mut game, "blue")[0], "activate X");
}

#[test]
fn what_an_enemy_blind_hides_changes_nothing() {
    for (scenario, side, card, secrets) in [
        ("hidden-platoons-demo", "red", "R", "set B1 strength=1\nremove B3"),
        ("sap-seven", "british", "lieutenant", "set G2 strength=1\nremove G4"),
    ] {
        let lines = |secrets: &str| go(start(scenario).play(secrets).play(&format!("next card={card}")), side);
        assert_ne!(lines(""), [""; 0]);
        assert_eq!(lines(""), lines(secrets));
    }
}

#[test]
fn in_the_mud_it_rolls_on_a_table_that_has_been_typed_in() {
    let fire = |tables: &str| {
        let fields = format!(r#"system: "mud", tables: {{"lookups": [{tables}]}}"#);
        // So much shock keeps it from moving.
        go(written(&fields, PAIR).play("shock A 7\nnext card=snifter"), "red")
    };
    assert_eq!(fire(""), ["fire A throw=2"]);
    let table = r#"(id: "rifles", shoots: 24, steps: ["target strength -d3"])"#;
    assert_eq!(fire(table), ["fire A throw=2; table rifles A target=X"]);
}

#[test]
fn balance_is_measured_by_a_rules_files_own_tables() {
    let answer = Program::new().ok(&["balance", "one-die-hits-demo", "--games", "1", "--seed", "1", "--json"], "");
    let answer: serde_json::Value = serde_json::from_str(&answer).unwrap();
    assert!(answer["losses"].as_object().unwrap().values().any(|lost| lost.as_f64() > Some(0.0)), "{answer}");
}
