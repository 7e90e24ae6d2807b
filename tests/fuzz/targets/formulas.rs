//! The lines of the input are the steps of a table, and the first is also read as a formula and as a band.
//! Each is either refused by `check`, or can be played and saved.

#![no_main]

use galloper::harness::engine::{Author, Move, Scenario, from_record, to_record};
use galloper::harness::store::{Home, Options, ScenarioFile};

const FORCES: &str = "add unit a side=red type=veterans\nadd unit x side=blue type=gun\nnext";

fn play(table: &str) {
    let text = format!(
        r#"(system: "custom", rules: "dice-bag", tables: {{"tables": [{table}], "reminders": [], "markers.4.reaction": None}})"#
    );
    let Ok(scenario) = from_record::<Scenario>(&text) else { return };
    let scenario = Scenario { forces: FORCES.to_owned(), ..scenario };
    let (home, options) = (Home::at("no such folder".as_ref()), Options { seed: Some(1), ..Options::default() });
    let Ok(file) = ScenarioFile::of("fuzz", scenario) else { return };
    let Ok(header) = file.header(&home, &options) else { return };
    let mut game = file.open(header).expect("what passes `check` must open");
    let _refused_or_not = game.play(&Move::read(&Author::UMPIRE, "table t a target=x").unwrap());
}

libfuzzer_sys::fuzz_target!(|text: &str| {
    let lines: Vec<&str> = text.lines().collect();
    let (steps, first) = (to_record(&lines).unwrap(), to_record(&lines.first().unwrap_or(&"")).unwrap());
    play(&format!(r#"(id: "t", steps: {steps})"#));
    match text.len() % 4 {
        0 => play(&format!(r#"(id: "t", dice: "d6", per: {first}, rows: [(roll: "any", text: "Done")])"#)),
        1 => play(&format!(r#"(id: "t", dice: "d6", rows: [(roll: {first}, text: "Done")])"#)),
        _ => {}
    }
});
