//! The Tin Brigadier's dialogs and tables. Its rules are tested in `tests/cases/tin/`.

use galloper::harness::engine::{Line, Suggestion, Viewer};

use crate::screen::Driver;
use crate::support::{Program, TestGame};

/// What `check` says of a scenario in which one figure of the tables is replaced.
pub fn faults_with(system: &str, figure: &str, value: &str) -> String {
    let program = Program::new();
    program.write("s.ron", format!(r#"(system: "{system}", tables: {{"{figure}": {value}}})"#));
    program.refused(&["check", "s.ron"], "")
}

pub fn suggestion(table: &TestGame, draft: &str, param: &str) -> Suggestion {
    table.game.suggest(&Viewer::Table, &Line::split(draft).unwrap()[0], param)
}

pub fn picks(table: &TestGame, draft: &str, param: &str) -> Vec<String> {
    suggestion(table, draft, param).picks.into_iter().map(|pick| pick.value).collect()
}

/// Adds each of the system's templates to an empty game, and returns how many units that made.
pub fn units_in_templates(system: &str) -> usize {
    let mut table = TestGame::new(system);
    for (template, id) in table.game.templates().iter().zip('a'..) {
        table.play(&template.lines.join("\n").replace("{id}", &id.to_string()).replace("{side}", "red"));
    }
    table.view().pieces.iter().filter(|piece| piece.kind == "unit" && piece.in_play).count()
}

fn in_action() -> TestGame {
    let mut table = TestGame::new("linden-halt");
    table.play("next\norders arvenne dice=6\nnext");
    table
}

#[test]
fn a_shot_starts_from_the_last_target_range_and_cover() {
    let mut table = in_action();
    table.play("fire A1 G2 range=36 cover=cover hits=0\nnext to=actions\nnext to=actions");
    let start = |draft, param| suggestion(&table, draft, param).default.unwrap();
    assert_eq!([start("fire", "firers"), start("fire A1", "target")], ["A1", "G2"]);
    assert_eq!([start("fire A1 G2", "range"), start("fire A1 G2", "cover")], ["36", "cover"]);
    assert!(suggestion(&table, "fire A1 G2", "range").picks.iter().all(|pick| pick.key.is_some()));
    assert_eq!(picks(&table, "fire F4 G2", "range"), ["18"]);
    assert!(suggestion(&table, "fire F1 G2", "indirect").irrelevant);
}

#[test]
fn only_those_who_may_act_are_offered_and_one_orders_worth_is_ticked() {
    let mut table = in_action();
    assert_eq!(suggestion(&table, "move", "units").default.unwrap(), "F1,F2,F3,F4");
    table.play("move F\ncharge L1 H1\nnext");
    assert_eq!(picks(&table, "fire", "firers"), ["C1", "C2", "C3", "A1", "A2"]);
    assert_eq!([picks(&table, "melee", "attacker"), picks(&table, "melee L1", "defender")], [["L1"], ["H1"]]);
}

#[test]
fn every_template_builds() {
    assert_eq!(units_in_templates("tin"), 19);
}

#[test]
fn unplayable_figures_are_refused_by_name() {
    assert!(faults_with("tin", "shooting.figures_per_die", "0").contains("figures_per_die: 0 is not from 1"));
    assert!(faults_with("tin", "shooting.b.cover", "7").contains("7 is not from 1 to 6"));
    assert!(faults_with("tin", "troops.moves.mg", "-1").contains("troops.moves.mg"));
}

#[test]
fn a_shot_takes_seven_keys_at_most_and_the_next_step_one() {
    let mut screen = Driver::game("linden-halt");
    screen.lines("next\norders arvenne dice=4").keys("<Space>");
    for (keys, target, left) in [("fc2g2c3", "G2", 5), ("fa1m1e1", "M1", 5), ("xg32<Enter>", "G3", 6)] {
        assert_eq!(screen.keys(keys).piece(target).strength.unwrap().left, left, "{keys}\n{}", screen.text());
    }
    assert_eq!(screen.pressed, 1 + 7 + 7 + 5);
}
