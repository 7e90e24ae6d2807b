//! One roster, as different programs and hands would save it.

use itertools::Itertools;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::{EXCEL_WINDOWS, HEADINGS, PLAIN, assert_is_the_sample, attempt, faults, import, read};

fn each_line(edit: impl Fn(&str) -> String) -> String {
    PLAIN.lines().map(edit).join("\n")
}

#[test]
fn the_three_samples_give_the_same_forces() {
    assert_is_the_sample(PLAIN);
    assert_is_the_sample(EXCEL_WINDOWS);
    assert_is_the_sample(HEADINGS);
}

#[test]
fn any_separator_will_do() {
    for separator in [";", "\t", "|", ", ", " ; "] {
        assert_is_the_sample(PLAIN.replace(',', separator));
    }
    assert_is_the_sample(format!("sep=!\n{}", PLAIN.replace(',', "!")));
    assert_is_the_sample(each_line(|line| format!("\"{}\"", line.replace(',', "\", \""))));
    assert_is_the_sample(each_line(|line| format!("| {} |", line.replace(',', " | "))).replacen(
        '\n',
        "\n|---|---|\n",
        1,
    ));
}

#[test]
fn any_encoding_and_line_end_will_do() {
    for text in [PLAIN.to_owned(), format!("\u{feff}{PLAIN}")] {
        assert_is_the_sample(text.encode_utf16().flat_map(u16::to_le_bytes).collect_vec());
        assert_is_the_sample(text.encode_utf16().flat_map(u16::to_be_bytes).collect_vec());
    }
    assert_is_the_sample(PLAIN.replace('\n', "\r"));
    assert_is_the_sample(PLAIN.replace('\n', "\r\n \r\n"));
    assert_is_the_sample(PLAIN.replacen('ä', "a\u{308}", 1));
}

#[test]
fn spelling_and_layout_make_no_difference() {
    assert_is_the_sample(PLAIN.to_uppercase());
    assert_is_the_sample(PLAIN.replace(' ', "\u{a0}"));
    assert_is_the_sample(each_line(|line| line.split(',').rev().join(",")));
    assert_is_the_sample(each_line(|line| format!(",,{line},,")));
    assert_is_the_sample(format!("```csv\n{PLAIN}```\n"));
    assert_is_the_sample(format!("Exported by:,Ann\nUnits:,10\n\n{PLAIN}Total,,,,73,,\n"));
    assert_is_the_sample(format!("Army,,Unit,Details,,,\n{PLAIN}"));
    assert_is_the_sample(PLAIN.replacen('\n', "\n,,,,(figures),,\n", 1));
    for ten in ["10.0", "1e1", "１０", "\"10,0\"", "10 Figs.", "'10"] {
        assert_is_the_sample(PLAIN.replace(",10,", &format!(",{ten},")));
    }
    for whites in ["Whites.", "Ｗｈｉｔｅｓ", " WHITES "] {
        assert_is_the_sample(PLAIN.replace("Whites,Kuban", &format!("{whites},Kuban")));
    }
}

#[test]
fn a_fault_names_the_row_that_an_editor_shows() {
    let roster = "\r\nside,unit,type,strength\r\n\r\nA,\"Two\r\nlines\",inf,8\r\n\r\n\r\nA,b,inf,lots\r\n";
    assert_eq!(
        faults(roster),
        "roster, row 8: the strength is not a whole number from 0 to 1000000: `lots`. Answer with --word lots=NUMBER"
    );
}

#[test]
fn a_stray_quotation_mark_loses_no_rows() {
    let unclosed = PLAIN.replacen("2nd Company", "\"2nd Company", 1);
    assert_eq!(faults(&unclosed), "roster: row 3: a quotation mark is not closed");
    assert_eq!(faults(unclosed.replace("Field Gun", "3\" Gun")), "roster: row 3: a quotation mark is not closed");
}

#[test]
fn a_quoted_cell_keeps_its_spaces() {
    let roster = "side,unit,type,figs\nA,\"Guards, \"\"Old\"\"\",inf,8";
    assert_eq!(read("totw", roster, &["name"]), ["A/A: Guards, \"Old\""]);
}

#[test]
fn a_cyrillic_code_page_is_read() {
    let roster = "side;unit;type;figs\nБелые;Первая офицерская рота;inf;8\nКрасные;Вторая стрелковая рота;inf;6";
    assert_eq!(read("mud", encoding_rs::WINDOWS_1251.encode(roster).0, &["strength"]), ["Белые: 8", "Красные: 6"]);
}

#[test]
fn names_stay_text() {
    let names =
        ["=1+1", "<b>O'Neil</b>", "a; remove K # \\", "The \"#1\" „Iron“ Company", "Рота 宽 👨‍💻", "{id} r#\"x\"#"];
    let rows = names.iter().map(|name| format!("A,\"{}\",inf,8", name.replace('"', "\"\""))).join("\n");
    let expected = names.map(|name| format!("A/A: {name}"));
    assert_eq!(read("totw", format!("side,unit,type,strength\n{rows}"), &["name"]), expected);
    assert_eq!(
        read("totw", "side,unit,type,figs\nA,a\u{1b}[2J\u{202e}b\0,inf,8", &["name"]),
        ["A/A: a\u{fffd}[2J\u{fffd}b"]
    );
}

#[test]
fn what_is_no_roster_is_told_so() {
    assert_eq!(faults(""), "roster: it is empty");
    assert_eq!(faults("side,unit,type\n"), "roster: it has no unit");
    assert!(faults("1,2\n3,4\n").contains("no row has titles for its columns"));
    assert!(faults(b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1").contains("an old xls"));
    assert!(faults(b"PK\x03\x04 cut short").contains("cut short or damaged"));
}

#[test]
fn the_limits_hold() {
    let titles = "side,unit,type,strength\n";
    assert_eq!(faults(format!("{titles}A,20000 x Company,inf,8")), "roster, row 2: a game has at most 10000 pieces");
    assert!(faults(format!("{titles}{}", "A,a,inf,8\n".repeat(40_000))).contains("at most 10000 pieces"));
    assert!(faults(format!("{titles}A,{},inf,8", "a".repeat(201))).contains("row 2: a name has at most 200"));
    assert!(faults(format!("{titles}A,a,inf,1000001")).contains("from 0 to 1000000"));
    assert!(faults(",".repeat(200_000)).contains("a row has at most"));
}

#[test]
fn hundreds_of_commands_each_get_a_handle() {
    let rows = (0..300).map(|number| format!("Reds,Regiment {number},2 x Company,infantry,8")).join("\n");
    let forces = import("tin", format!("side,command,unit,type,strength\n{rows}")).file.scenario.forces;
    let ids = forces.lines().map(|line| line.split(' ').nth(2).unwrap()).collect_vec();
    assert_eq!(ids.iter().unique().filter(|id| id.len() <= 3).count(), 900);
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 60, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn a_mangled_roster_is_read_or_refused_by_name(
        sample in 0..3_usize,
        edits in prop::collection::vec((any::<prop::sample::Index>(), prop::sample::select(b"\n\t,;\"x0- \xff\0:".as_slice())), 1..12),
    ) {
        let mut bytes = [PLAIN.as_bytes(), EXCEL_WINDOWS, HEADINGS.as_bytes()][sample].to_vec();
        for (place, byte) in edits {
            *place.get_mut(&mut bytes) = byte;
        }
        match attempt("totw", &bytes) {
            Ok(import) => prop_assert!(import.file.scenario.forces.contains("add unit")),
            Err(faults) => prop_assert!(faults.lines().all(|fault| fault.starts_with("roster")), "{faults}"),
        }
    }
}
