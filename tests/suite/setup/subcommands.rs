//! `import` and `check`, through the real program.

use super::{EXCEL_WINDOWS, PLAIN};
use crate::support::Program;

#[test]
fn an_import_is_printed_and_becomes_a_game() {
    let program = Program::new();
    program.write("club.csv", EXCEL_WINDOWS);
    let printed = program.ok(&["import", "club.csv", "--system", "totw", "--out", "club.ron"], "");
    assert!(printed.contains("Whites (whites): 6 units, strength 48"), "{printed}");
    assert!(printed.contains("Thälmann Battalion") && printed.contains("row 15: the total agrees"), "{printed}");

    program.game("club.ron", "game.ron", "lose K1 2");
    assert_eq!(program.json("game.ron")["pieces"]["K1"]["strength"], 8);
}

#[test]
fn nothing_is_overwritten_and_a_faulty_roster_writes_nothing() {
    let program = Program::new();
    program.write("club.csv", PLAIN);
    let refusal = program.refused(&["import", "club.csv", "--system", "totw", "--out", "club.csv"], "");
    assert!(refusal.contains("never overwritten"));
    assert_eq!(program.read("club.csv"), PLAIN.as_bytes());

    program.write("bad.csv", PLAIN.replace(",6,", ",six,"));
    let refusal = program.refused(&["import", "bad.csv", "--system", "totw", "--out", "bad.ron"], "");
    assert!(refusal.starts_with("bad.csv, row 10: the strength is not") && !program.path("bad.ron").exists());
    assert!(program.refused(&["import", "club.csv", "--system", "tow"], "").contains("did you mean `totw`"));
}

#[test]
fn settings_go_into_the_scenario() {
    let program = Program::new();
    program.write("club.csv", "side,type,figs\nLegion,inf,10");
    program.ok(&["import", "club.csv", "--system", "totw", "--set", "period=spain", "--out", "club.ron"], "");
    assert!(String::from_utf8(program.read("club.ron")).unwrap().contains("\"period\": \"spain\""));
}

#[test]
fn check_finds_a_rosters_system_and_lists_every_fault() {
    let program = Program::new();
    program.write("club.CSV", PLAIN);
    assert!(program.ok(&["check", "club.CSV"], "").contains("no faults as a roster for `totw`"));
    assert!(program.refused(&["check", "club.CSV", "--system", "simon"], "").contains("no such type"));

    program.write("bad.csv", PLAIN.replace("cavalry", "cavalery"));
    let faults = program.refused(&["check", "bad.csv"], "");
    assert!(faults.contains("bad.csv, rows 6 and 7:") && faults.contains("--word cavalery=cavalry"), "{faults}");
}

#[test]
fn a_club_can_add_its_own_words() {
    let program = Program::new();
    program.ok(&["copy", "rosters/words.ron"], "");
    let words = String::from_utf8(program.read("rosters/words.ron")).unwrap();
    program.write("rosters/words.ron", words.replace("\"inf\",", "\"inf\", \"PBI\","));
    program.write("club.csv", "side,type,figs\nA,pbi,8");
    assert!(program.ok(&["import", "club.csv", "--system", "totw"], "").contains("infantry"));
}
