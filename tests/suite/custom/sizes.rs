//! Rules files and forces far larger than any real game's.

use galloper::harness::engine::limits;

use crate::support::Program;

fn joined(count: u32, item: impl Fn(u32) -> String) -> String {
    (1..=count).map(item).collect()
}

fn units(count: u32) -> String {
    joined(count, |number| format!("add unit u{number} side={} strength=5\n", ["red", "blue"][number as usize % 2]))
}

#[test]
fn only_so_many_faults_are_listed() {
    let program = Program::new();
    let orders = joined(5_000, |number| format!("\"m{number}\",\n"));
    program.write("mine.ron", format!("(sequence: Alternate(phases: [\"move\"]), orders: [{orders}])"));
    let said = program.refused(&["check", "mine.ron"], "");
    assert_eq!(said.matches("there is no marker").count(), limits::FAULTS, "{said}");
}

#[test]
fn a_long_table_is_read_at_any_row_and_beyond_either_end() {
    let program = Program::new();
    let rows = joined(2_000, |number| format!("(roll: {0}, text: \"row {0}\"),", 2_001 - number));
    let table =
        format!(r#"(id: "long", for: Nobody, dice: "d6", rows: [{rows} (roll: 6, natural: true, text: "six")])"#);
    program.write("mine.ron", format!("(sequence: Alternate(phases: [\"move\"]), tables: [{table}])"));
    program.game("mine.ron", "game.ron", "");
    for (keys, result) in [
        ("dice=3 plus=1000", "row 1003"),
        ("dice=3 minus=50", "row 1"),
        ("dice=3 plus=5000", "row 2000"),
        ("dice=6 plus=1000", "six"),
    ] {
        program.ok(&["run", "game.ron"], &format!("table long {keys}"));
        assert_eq!(program.json("game.ron")["last"]["result"], result);
    }
}

#[test]
fn every_copy_in_a_large_bag_is_drawn() {
    let program = Program::new();
    let card = r#"(id: "token", for: Unit, copies: 100, then: ["goes +1"])"#;
    program.write("mine.ron", format!(r#"(sequence: Bag(cards: [{card}]), tracks: [(id: "goes")])"#));
    program.game("mine.ron", "game.ron", &(units(10) + "next to=end"));
    let state = program.json("game.ron");
    assert!((1..=10).all(|number| state["pieces"][format!("u{number}")]["goes"] == 100), "{state}");
}

#[test]
fn an_effect_on_all_rolls_for_each_unit() {
    let program = Program::new();
    let table =
        r#"(id: "storm", for: Nobody, dice: "d6", rows: [(roll: "any", text: "Hail", then: ["all pins +d6"])])"#;
    let rules = format!(r#"(sequence: Alternate(phases: ["move"]), tracks: [(id: "pins")], tables: [{table}])"#);
    program.write("mine.ron", rules);
    let faces = joined(200, |number| format!(",{}", number % 6 + 1));
    program.game("mine.ron", "game.ron", &format!("{}table storm dice=1{faces}", units(200)));
    let state = program.json("game.ron");
    let pins = (1..=200).map(|number| state["pieces"][format!("u{number}")]["pins"].as_u64().unwrap());
    assert_eq!(pins.sum::<u64>(), (1..=200).map(|number| number % 6 + 1).sum::<u64>());
}
