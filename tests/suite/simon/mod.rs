//! The dialogs and tables of Wally Simon's rules. The rules are tested in `tests/cases/simon/`.

use galloper::harness::engine::{Author, Move, NotPlayed, Tone, Viewer};

use crate::screen::Driver;
use crate::support::TestGame;
use crate::tin::{faults_with, picks, suggestion, units_in_templates};

#[test]
fn a_dialog_names_the_stand_in_before_it_asks_for_dice() {
    let mut table = TestGame::new("kolo-bridge");
    let r1 = ["react G2 move", "assault G2 R1", "field-orders column", "refresh column", "stand column", "morale G2"];
    let lines = r1.into_iter().chain(["fire G1 R1", "fire G2 R1 hits=1"]).map(|line| ("r1", line));
    for (rules, line) in lines.chain([("r2", "fire G2 R1")]) {
        table.play(&format!("setting rules={rules}"));
        let Err(NotPlayed::Ask(asking)) =
            table.game.preview(&Move::read(&Author::knowing(&Viewer::Table), line).unwrap())
        else {
            panic!("`{line}` asks nothing")
        };
        let mut stand_ins = asking.log.iter().filter(|entry| entry.tone == Tone::StandIn);
        assert!(stand_ins.any(|entry| entry.text.contains("simon/stand_ins.ron")), "`{line}`");
    }
}

#[test]
fn the_side_whose_phase_it_is_is_offered_with_its_last_targets() {
    let mut table = TestGame::new("kolo-bridge");
    table.play("next to=fire\nfire R3 G2 cover=cover hits=0");
    assert_eq!(picks(&table, "fire", "firers"), ["R1", "R2", "R4"]);
    table.play("next to=fire\nnext to=fire");
    let start = |draft, param| suggestion(&table, draft, param).default.unwrap();
    assert_eq!(
        [start("fire", "firers"), start("fire R3", "target"), start("fire R3 G2", "cover")],
        ["R3", "G2", "cover"]
    );
    assert!(suggestion(&table, "fire G1 R1", "cover").irrelevant, "a town is cover");
}

#[test]
fn a_shot_in_reaction_is_remembered_and_a_move_is_not() {
    let mut table = TestGame::new("kolo-bridge");
    table.play("next to=fire\nfire R3 G2 hits=0\nnext to=counter-reaction");
    table.play("react R3 fire G1 through=1 hits=0\nreact R3 move through=1");
    for draft in ["fire R3", "react R3 fire", "assault R3"] {
        assert_eq!(suggestion(&table, draft, "target").default.unwrap(), "G1", "`{draft}`");
    }
}

#[test]
fn every_template_builds() {
    assert_eq!(units_in_templates("simon"), 10);
}

#[test]
fn unplayable_figures_are_refused_by_name() {
    assert!(faults_with("simon", "article.r2.damage_per_level", "0").contains("damage_per_level: 0 is not from 1"));
    assert!(faults_with("simon", "stand_ins.r2_damage.1.from", "20").contains("higher than the last"));
    assert!(faults_with("simon", "stand_ins.r2_phases", "[Move, Refresh]").contains("once each"));
}

#[test]
fn a_shot_and_its_morale_test_take_seven_keys() {
    let mut screen = Driver::game("kolo-bridge");
    screen.lines("next to=fire").keys("f32c195");
    assert_eq!(screen.last_line(), "fire R3 G2 cover=cover hits=1 dice=95", "{}", screen.text());
    assert_eq!(screen.piece("G2").strength.unwrap().left, 5);
}

#[test]
fn an_r2_shot_takes_seven_keys() {
    let mut screen = Driver::home();
    screen.start("kolo-bridge", &[("rules", "r2")]).lines("next to=fire").keys("f32c95<Enter>");
    assert_eq!(screen.last_line(), "fire R3 G2 cover=cover dice=9,5", "{}", screen.text());
}

#[test]
fn in_defensive_fire_the_defender_is_shown_as_the_side_to_act() {
    let mut table = TestGame::new("kolo-bridge");
    let view = table.play("next to=fire\nfire R3 G2 cover=cover hits=0").view();
    let firer = view.piece(&"R3".into()).unwrap();
    let to_act: Vec<_> = view.sides().filter(|side| side.tag == "to act").map(|side| &side.id).collect();
    assert_eq!(to_act, [firer.side.as_ref().unwrap()]);
    assert!(view.active.is_empty());
    assert!(firer.has_acted && !view.piece(&"R1".into()).unwrap().has_acted);
}
