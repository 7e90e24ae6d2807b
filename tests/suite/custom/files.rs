use galloper::harness::engine::{Line, Viewer};

use crate::support::{Program, TestGame};

const ORDER_DICE: &str = include_str!("../../../assets/rules/order-dice.ron");
const TUTORIAL: &str = include_str!("../../../docs/tutorial.md");

fn played(rules: &str) -> serde_json::Value {
    let program = Program::new();
    program.write("mine.ron", rules);
    program.game("mine.ron", "game.ron", "add unit a side=red type=mg\nnext\nactivate a dash\ntable obey a");
    program.json("game.ron")
}

#[test]
fn a_byte_order_mark_and_crlf_make_no_difference() {
    let clean = played(ORDER_DICE);
    assert_eq!(clean["pieces"]["a"]["nerve"], 8);
    assert_eq!(played(&format!("\u{feff}{}", ORDER_DICE.replace('\n', "\r\n"))), clean);
}

#[test]
fn a_score_may_be_written_as_books_print_it() {
    let clean = played(ORDER_DICE);
    for (usual, other) in [("\"4+\"", "\">3\""), ("\"1+\"", "\"1 Or More\""), ("roll: 12", "roll: \"12 – 12\"")] {
        assert_eq!(played(&ORDER_DICE.replace(usual, other)), clean);
    }
}

#[test]
fn a_scenario_finds_its_rules_beside_it_and_the_save_needs_neither() {
    let program = Program::new();
    program.write("club/ours.ron", ORDER_DICE.replace("start: 8", "start: 5"));
    program.write("club/raid.ron", r#"(system: "custom", rules: "ours", forces: "add unit a side=red type=mg")"#);
    program.game("club/raid.ron", "game.ron", "");
    std::fs::remove_dir_all(program.path("club")).unwrap();
    program.ok(&["run", "game.ron"], "raise a nerve");
    assert_eq!(program.json("game.ron")["pieces"]["a"]["nerve"], 6);
}

#[test]
fn the_tutorial_builds_the_file_that_it_ends_with() {
    let whole = TUTORIAL.split_once("```ron shieldwall.ron\n").unwrap().1.split_once("\n```").unwrap().0;
    let steps = TUTORIAL.split("```ron\n").skip(1).map(|block| block.split_once("```").unwrap().0);
    let lines: Vec<&str> = steps.flat_map(str::lines).map(str::trim).collect();
    assert!(lines.len() > 30);
    for line in lines {
        assert!(whole.contains(line), "the finished file lacks `{line}`");
    }
    let program = Program::new();
    program.write("mine.ron", whole);
    program.game("mine.ron", "game.ron", "add unit a side=red type=spears\nnext");
    assert_eq!(program.json("game.ron")["phase"], "action");
}

#[test]
fn every_ready_made_force_can_be_added() {
    for game in ["plain-sequence", "order-dice", "platoon-deck", "tests/suite/custom/rules/arrivals.ron", "mud"] {
        let mut table = TestGame::new(game);
        let templates = table.game.templates();
        assert!(templates.len() > 1, "{game}");
        for (id, template) in ('A'..).zip(templates) {
            table.play(&template.lines.join("\n").replace("{id}", &id.to_string()).replace("{side}", "red"));
            assert!(table.view().piece(&format!("{id}1").as_str().into()).is_some_and(|unit| unit.in_play));
        }
    }
}

#[test]
fn the_dialog_starts_from_the_phase_the_next_unit_to_roll_and_its_last_target() {
    let mut table = TestGame::new("mill-ford");
    table.play("next to=shoot\ntable shoot F1 target=G1\ntable shoot F2 target=G2");
    let suggest = |line: &str, param| table.game.suggest(&Viewer::Table, &Line::split(line).unwrap()[0], param);
    assert_eq!(suggest("table", "table").default.as_deref(), Some("shoot"));
    assert_eq!(suggest("table shoot", "unit").default.as_deref(), Some("F3"));
    assert_eq!(suggest("table shoot F2", "target").default.as_deref(), Some("G2"));
    assert!(suggest("table morale F2", "target").irrelevant);
    let boxes: Vec<String> = suggest("table shoot F2", "modifiers").picks.into_iter().map(|pick| pick.label).collect();
    assert_eq!(boxes, ["close range +1", "target in cover -1"]);
}

#[test]
fn a_miss_rolls_nothing_on_the_table_that_hits_go_to() {
    let counts_hits = r#"dice: "d6", hits: "5+","#;
    let has_a_free_die = r#"dice: "d6", hits: "1+", modifiers: [(id: "heavy", dice: 1, when: "mg")],"#;
    let adds_its_dice = r#"dice: "d6", modifiers: [(id: "heavy", add: 3, when: "mg")],"#;
    assert!(ORDER_DICE.contains(counts_hits));
    for harm in [has_a_free_die, adds_its_dice] {
        let program = Program::new();
        program.write("mine.ron", ORDER_DICE.replace(counts_hits, harm));
        let forces = "add unit a side=red type=mg\nadd unit x side=blue type=mg strength=5";
        program.game("mine.ron", "game.ron", &format!("{forces}\ntable fire a target=x hits=0"));
        assert_eq!(program.json("game.ron")["pieces"]["x"]["strength"], 5, "{harm}");
    }
}
