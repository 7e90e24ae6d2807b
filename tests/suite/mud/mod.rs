//! What the case files cannot say of `mud`: its data files, and dummies that pass for troops.

use galloper::harness::engine::Viewer;

use crate::screen::Driver;
use crate::support::{Program, TestGame};

const TYPED_IN: &str = include_str!("typed-in.ron");

#[test]
fn a_mistake_in_a_typed_in_table_is_named() {
    let program = Program::new();
    for (right, wrong, fault) in [
        ("roll: 1,", "roll: 0,", "the table `practice` has an overlap"),
        ("\"2+\"", "\"3+\"", "the table `practice` has a gap: no row takes 2"),
        ("shock +1", "shok +1", "there is no track `shok`; did you mean `shock`?"),
    ] {
        program.write("s.ron", TYPED_IN.replace(right, wrong));
        let said = program.refused(&["check", "s.ron"], "");
        assert!(said.contains("s.ron, line ") && said.contains(fault), "{said}");
    }
}

#[test]
fn a_stand_in_is_changed_in_the_file_that_the_log_names() {
    let program = Program::new();
    program.write("mud/stand_ins.ron", include_str!("../../../assets/mud/stand_ins.ron").replace("[1, 2,", "[1, 5,"));
    program.game("mud", "game.ron", "add leader smith side=red level=2\nnext card=smith");
    assert_eq!(program.json("game.ron")["pieces"]["smith"]["initiative"], 5);
}

#[test]
fn a_group_a_formation_and_a_dummy_look_alike_through_a_whole_turn() {
    let hidden = [
        "add unit x side=blue strength=2 blind=yes\nadd leader braun side=blue with=x",
        "add command x side=blue blind=yes\nadd unit x1 in=x strength=9\nshock x1 4",
        "add blank x side=blue",
    ];
    let [group, formation, dummy] = hidden.map(|forces| {
        let mut table = TestGame::new("mud");
        table.play(forces);
        let blind = table.view().piece(&"x".into()).unwrap().alias.clone().unwrap().to_string();
        let lines =
            ["next card=blue-blinds", "move X", "shock X 3", "fire X", "move X", "move X", "next to=end", "next"];
        lines.map(|line| (table.attempt(&Viewer::Table, &line.replace('X', &blind)), table.json(&Viewer::Table)))
    });
    let reasons: Vec<&str> = group.iter().filter_map(|(outcome, _)| Some(&*outcome.as_ref().err()?.reason)).collect();
    assert_eq!(reasons.len(), 2, "{reasons:?}");
    assert!(reasons[0].contains("may only move and spot") && reasons[1].contains("0 action dice left"), "{reasons:?}");
    assert_eq!(group, dummy);
    assert_eq!(formation, dummy);
}

#[test]
fn a_card_in_a_hand_is_printed_with_the_rest() {
    for (scenario, card) in [("mud", "red-initiative"), ("signal-box", "attack-inspire")] {
        let mut table = TestGame::new(scenario);
        let printed = table.view().deck.unwrap().cards;
        assert!(table.play(&format!("next card={card}")).view().deck.unwrap().cards == printed, "{scenario}");
    }
}

#[test]
fn a_card_takes_one_key_and_no_action_more_than_five() {
    let mut screen = Driver::game("sap-seven");
    screen.lines("wind\nnext card=lieutenant");
    for (keys, line) in [
        ("a1<Enter>", "activate B1"),
        ("m7<Enter>", "move B1 throw=2 total=7"),
        ("xG12<Enter>", "lose G1 2"),
        ("kG13<Enter>", "shock G1 3"),
        (" ", "next"),
    ] {
        assert_eq!(screen.keys(keys).last_line(), line, "{}", screen.text());
    }
}
