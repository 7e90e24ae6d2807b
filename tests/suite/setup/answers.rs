//! The importer's questions, and the flags that answer them.

use super::faults;
use crate::support::Program;

pub const STRANGE: &str = "Lager,unit,type,Köpfe\nNorth,a,hussars,8\nSouth,b,inf,6\nSouth,c,hussars,4";

fn with(roster: &str) -> Program {
    let program = Program::new();
    program.write("club.csv", roster);
    program
}

fn import<'a>(system: &'a str, flags: &[&'a str]) -> Vec<&'a str> {
    [&["import", "club.csv", "--system", system], flags].concat()
}

const ANSWERS: [&str; 6] = ["--column", "side=Lager", "--column", "strength=köpfe", "--word", "Hussars=cavalry"];

#[test]
fn a_missing_side_or_strength_beside_a_strange_column_is_a_question() {
    assert_eq!(
        faults("Lager,unit,type,figs\nNorth,a,inf,8"),
        "roster, row 1: no column is known to give the side, and one is not understood: `Lager`. \
         Answer with --column side=Lager, or pass a column over with none=TITLE"
    );
    assert!(faults("side,unit,type,Köpfe\nNorth,a,mg,8").contains("--column strength=Köpfe"));
    let program = with("unit,figs,paint\na,8,green");
    assert!(program.ok(&import("custom", &["--column", "none=paint"]), "").contains("all of it goes to: `Red`"));
}

#[test]
fn flags_answer_the_questions_in_import_and_check() {
    let program = with(STRANGE);
    assert_eq!(program.refused(&import("totw", &[]), "").lines().count(), 1);
    let refusal = program.refused(&import("totw", &ANSWERS[..4]), "");
    assert!(refusal.starts_with("club.csv, rows 2 and 4: ") && refusal.contains("--word hussars=TYPE"), "{refusal}");
    let printed = program.ok(&import("totw", &ANSWERS), "");
    assert!(
        printed.contains("North (north): 1 unit, strength 8") && printed.contains("2 units, strength 10"),
        "{printed}"
    );
    assert!(program.ok(&[&["check", "club.csv"], &ANSWERS[..]].concat(), "").contains("no faults"));
}

#[test]
fn titles_that_are_all_strange_can_be_explained() {
    let program = with("Klubabend\nWer;Wie viele\nJäger;8\nGarde;6");
    assert!(program.refused(&import("custom", &[]), "").contains("--column FIELD=Wer --column \"FIELD=Wie viele\""));
    let flags = ["--column", "unit=Wer", "--column", "strength=Wie viele"];
    assert!(program.ok(&import("custom", &flags), "").contains("2 units, strength 14"));
}

#[test]
fn an_answer_overrules_a_title_a_heading_or_a_cell() {
    for (roster, flag, answer, read) in [
        ("side,unit,figs,men\nA,a,8,120", "--column", "strength=men", "1 unit, strength 120"),
        ("side,regiment,figs\nA,a,8\nA,b,6", "--column", "command=regiment", "B a B1 8/8"),
        ("side,unit,figs\nA,a,6/8", "--word", "6/8=6", "1 unit, strength 6"),
        ("side,unit,figs\nA,a,1\nB,b,2\nC,c,4", "--word", "C=A", "2 units, strength 5"),
        ("unit,figs\nReds\n1st Company,8\n2nd Company", "--word", "2nd Company=none", "1 unit, strength 8"),
        ("side,unit,type,figs\nA,Adams,Boss,-\nA,a,foot,4", "--word", "boss=leader", "1 unit, strength 4"),
    ] {
        let printed = with(roster).ok(&import("custom", &[flag, answer]), "");
        assert!(printed.split_whitespace().collect::<String>().contains(&read.replace(' ', "")), "{printed}");
    }
}

#[test]
fn a_missing_strength_is_one_message_with_a_way_to_give_it() {
    let program = with(include_str!("rosters/no-strength.csv"));
    assert_eq!(
        program.refused(&import("custom", &[]), "").trim(),
        "club.csv, rows 2 and 3: no strength is given, and the rules have no usual one. Answer with --strength N"
    );
    let printed = program.ok(&import("custom", &["--strength", "5"]), "");
    assert_eq!(printed.matches("1 unit, strength 5").count(), 2, "{printed}");
}

#[test]
fn one_cause_is_one_message_however_many_rows() {
    let faults = faults(format!("side,type,figs\n{}", "A,hussars,8\n".repeat(300)));
    assert!(faults.starts_with("roster, rows 2, 3, 4, 5, 6 and 295 more: ") && faults.lines().count() == 1, "{faults}");
}

#[test]
fn answers_are_remembered_only_when_asked_and_are_then_shown() {
    let program = with(STRANGE);
    program.ok(&import("totw", &ANSWERS), "");
    assert!(program.refused(&import("totw", &[]), "").contains("`Lager`"));
    program.ok(&import("totw", &[&ANSWERS[..], &["--remember"]].concat()), "");
    let printed = program.ok(&import("totw", &[]), "");
    assert!(printed.contains("went by the answers") && printed.contains("--word hussars=cavalry"), "{printed}");
}

#[test]
fn a_misspelt_column_flag_is_refused() {
    let program = with(STRANGE);
    assert!(program.refused(&import("totw", &["--column", "side=Lagr"]), "").contains("did you mean `Lager`"));
    assert!(program.refused(&import("totw", &["--column", "strenght=Köpfe"]), "").contains("did you mean `strength`"));
}

#[test]
fn a_flag_is_quoted_for_any_shell_where_it_can_be() {
    let flag =
        |word: &str| faults(format!("side,type,figs\nA,{word},8")).split("Answer with ").nth(1).unwrap().to_owned();
    assert_eq!(flag("King's Own"), r#"--word "King's Own=TYPE""#);
    assert_eq!(flag("$5 levy"), "--word '$5 levy=TYPE'");
}

#[test]
fn a_spoilt_cell_is_one_fault_and_its_row_still_names_the_side() {
    for (cells, field) in [("inf,#N/A", "strength"), ("#REF!,8", "type")] {
        assert_eq!(
            faults(format!("side,unit,type,figs\nA,a,{cells}\n,b,cav,6")),
            format!("roster, row 2: the spreadsheet has an error as the {field}")
        );
    }
}
