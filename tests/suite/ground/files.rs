//! A scenario's `ground`, as it is written.

use galloper::harness::engine::{Ground, Viewer};

use crate::support::{Program, TestGame, shipped_scenarios};

const SCENARIO: &str = r#"(
    system: "tin",
    ground: (
        places: [
            (id: "wood", at: (20, 30), size: (10, 8), cover: Soft),
            (id: "ford", at: (40, 24), size: (4, 4), objective: "ford"),
        ],
        lines: [
            (kind: Hedge, points: [(0, 10), (20, 10)]),
            (kind: River, points: [(0, 24), (72, 24)], crossings: ["ford"]),
        ],
        deployment: {"red": (at: (36, 4), size: (72, 7.5))},
    ),
    victory: (turns: 6, objectives: [(id: "ford", name: "The ford", points: 1)]),
    forces: "add command a side=red; add unit a1 in=a type=infantry",
)"#;

#[test]
fn a_fault_in_the_ground_is_refused_with_its_line() {
    let program = Program::new();
    program.write("mine.ron", SCENARIO);
    program.ok(&["check", "mine.ron"], "");
    for (right, wrong, line, cause) in [
        ("(20, 30)", "(20, 50)", 5, "`wood` is off the table, which is 72 inches by 48"),
        ("places:", "size: (6, 4), places:", 4, "a table's size is in inches"),
        ("(10, 8)", "(10, 0)", 5, "`wood` needs a size"),
        (r#"objective: "ford""#, r#"objective: "fort""#, 6, "objective `fort`"),
        (r#"(id: "ford", at"#, r#"(id: "wood", at"#, 6, "two places are called `wood`"),
        ("(20, 10)", "(80, 10)", 9, "the point (80, 10) is off the table"),
        (r#"["ford"]"#, "[]", 10, "`red` has no way forward"),
        (r#"["ford"]"#, r#"["bridge"]"#, 10, "place `bridge`"),
        (r#"{"red""#, r#"{"green""#, 12, "side `green`"),
    ] {
        program.write("mine.ron", SCENARIO.replace(right, wrong));
        let refusal = program.refused(&["check", "mine.ron"], "");
        assert!(refusal.contains(&format!("mine.ron, line {line}:")) && refusal.contains(cause), "{wrong}: {refusal}");
    }
}

#[test]
fn every_shipped_battle_describes_its_ground_and_places_each_objective() {
    for listing in shipped_scenarios() {
        let table = TestGame::new(&listing.id);
        let (scenario, view) = (table.game.scenario(), table.game.view(&Viewer::Table));
        assert_eq!(scenario.ground == Ground::default(), view.map.is_some(), "{}", listing.id);
        for objective in &scenario.victory.objectives {
            let mut places = scenario.ground.places.iter();
            assert!(places.any(|place| place.objective.as_ref() == Some(&objective.id)), "{}", listing.id);
        }
    }
}
