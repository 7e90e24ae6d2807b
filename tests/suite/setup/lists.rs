//! The lists that list builders export, and those that people type.

use galloper::harness::engine::Viewer;
use itertools::Itertools;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::{FORGE_TEXT, ROS, attempt, faults, import, read, zipped};
use crate::support::Program;

const ROSZ: &[u8] = include_bytes!("rosters/list.rosz");
const NEW_RECRUIT: &str = include_str!("rosters/newrecruit.json");
const FORGE_JSON: &str = include_str!("rosters/armyforge.json");
const BLOG: &str = include_str!("rosters/blog-list.txt");

#[track_caller]
fn figures(bytes: impl AsRef<[u8]>) -> Vec<String> {
    read("custom", bytes, &["name", "strength"])
}

fn remarks(bytes: impl AsRef<[u8]>) -> String {
    import("custom", bytes).remarks.join("\n")
}

/// A roster of one force, with these selections.
fn ros(selections: &str) -> String {
    format!("<roster name='A'><forces><force name='K'><selections>{selections}</selections></force></forces></roster>")
}

fn selection(name: &str, kind: &str, number: u32, has_profile: bool, children: &str) -> String {
    let profile = if has_profile { "<profiles><profile name='P' typeName='Unit'/></profiles>" } else { "" };
    format!(
        "<selection name='{name}' type='{kind}' number='{number}'>{profile}<selections>{children}</selections></selection>"
    )
}

#[test]
fn a_battlescribe_roster_reads_alike_zipped_or_not() {
    let utf16 =
        format!("\u{feff}{}", ROS.replace('\n', "\r\n")).encode_utf16().flat_map(u16::to_le_bytes).collect_vec();
    for bytes in [ROS.as_bytes(), ROSZ, &utf16] {
        assert_eq!(
            figures(bytes),
            ["Marsh Patrol/Patrol: Old Tom 1", "Marsh Patrol/Patrol: Reed Squad 10", "Marsh Patrol/Allies: Otters 5"]
        );
        assert!(remarks(bytes).contains("the list says 155 points, and ours agree"));
    }
    assert_eq!(
        read("custom", ROS, &["note"])[..2],
        [
            "Marsh Patrol/Patrol: 50 points. Listed as Warden. W 4",
            "Marsh Patrol/Patrol: 45 points. W 1. 9x Sling (Range 18\")"
        ]
    );
}

#[test]
fn new_recruits_units_may_all_be_in_a_nested_force() {
    assert_eq!(figures(NEW_RECRUIT), ["Marsh Patrol/Regiment: Reed Squad 10"]);
    assert!(remarks(NEW_RECRUIT).contains("the list says 45 points, and ours agree"));
}

#[test]
fn figures_are_counted_past_the_pitfalls() {
    let men = |name, number| selection(name, "model", number, true, "");
    let spell = selection("Spells", "upgrade", 1, false, &selection("Fog", "unit", 1, true, ""));
    for (unit, count) in [
        (selection("U", "unit", 1, true, &men("10 Reedmen", 1)), 10),
        (selection("U", "unit", 1, true, &men("10 Reedmen", 7)), 7),
        (selection("U", "model", 1, true, &selection("Pony", "mount", 1, true, "")), 1),
        (selection("U", "model", 1, true, &men("Follower", 4)), 5),
        (selection("U", "model", 1, true, &spell), 1),
    ] {
        assert_eq!(figures(ros(&(unit + &spell))), [format!("A/K: U {count}")]);
    }
}

#[test]
fn army_forge_joins_halves_and_keeps_heroes() {
    assert_eq!(figures(FORGE_JSON), ["Marsh Patrol/Marsh Patrol: Old Tom 1", "Marsh Patrol/Marsh Patrol: Reedmen 20"]);
    assert!(read("custom", FORGE_JSON, &["note"])[0].ends_with("Hero, Tough(3). Joined to Reedmen"));
    assert_eq!(figures(FORGE_JSON.replace(":10,", ":\"10\",")), figures(FORGE_JSON));
    assert_eq!(
        figures(FORGE_TEXT),
        ["Warden 1", "Reedmen 10", "Reedmen 10"].map(|it| format!("Marsh Folk/Marsh Folk: {it}"))
    );
    let joined = FORGE_TEXT.replace("\n\n2x", "\n| Joined to:\n2x");
    assert!(
        read("custom", joined, &["note"])[0].ends_with("Staff (Attacks 2, AP(1)). Hero, Tough(3). Joined to Reedmen")
    );
    for list in [FORGE_JSON, FORGE_TEXT] {
        assert_eq!(remarks(list), "roster: the list says 245 points, and ours agree");
    }
}

#[test]
fn a_total_that_differs_from_ours_is_a_warning() {
    assert!(
        remarks(FORGE_TEXT.replace("2x", "3x"))
            .contains("warning: the list says 245 points, but what was read comes to 345")
    );
    assert!(remarks(ROS.replace("155.0", "150")).contains("warning: the list says 150 points"));
}

#[test]
fn a_typed_list_has_both_sides() {
    let expected = [
        (3, "Whites: cavalry 8"),
        (2, "Whites: infantry 9"),
        (1, "Whites: gun 3"),
        (4, "Reds: infantry 6"),
        (2, "Reds: mg 2"),
    ];
    for list in [
        BLOG.to_owned(),
        BLOG.replace(" of", ""),
        BLOG.replace(" units of ", "x").replace("MG", "machine guns"),
        BLOG.replace(':', "").replace("\n3", "\n- three"),
        format!("Here is what we will play on Tuesday.\n\n{}", BLOG.replace(":\n", ": ").replace("y\n", "y, ")),
    ] {
        let units = read("totw", &list, &["type", "strength"]);
        let counted = units.iter().map(|unit| unit.split_once('/').unwrap().1).dedup_with_count().collect_vec();
        assert_eq!(counted, expected, "{list}");
    }
    assert!(faults(BLOG.replace("cavalry", "hussars")).contains("line 2: these rules have no such type"));
}

#[test]
fn a_typed_list_keeps_its_commands_and_checks_its_points() {
    let list = "Whites:\nMarkov:\n2 units of 8 infantry (100 pts)\n2 MG @ 15 pts\nTotal: 130 pts\nReds:\nSamur:\n1 unit of 6 cavalry";
    assert_eq!(read("totw", list, &["note"])[1..3], ["Whites/Markov: 50 points", "Whites/Markov: 15 points"]);
    assert!(
        import("totw", list).remarks.contains(&"roster, line 5: the list says 130 points, and ours agree".to_owned())
    );
}

#[test]
fn a_typed_line_with_a_stray_number_is_a_question() {
    let program = Program::new();
    program.write("list.txt", BLOG.replace("1 field gun", "Cavalry (6)\nWe start at 7"));
    let import = ["import", "list.txt", "--system", "totw"];
    assert!(program.refused(&import, "").starts_with("list.txt, lines 4 and 5: a line with a number in it could be"));
    let answers = ["--word", "Cavalry (6)=unit", "--word", "We start at 7=none"];
    assert!(program.ok(&[import, answers].concat(), "").contains("Whites (whites): 6 units, strength 48"));
}

#[test]
fn a_large_lone_number_could_be_figures() {
    let program = Program::new();
    program.write("list.txt", "North:\n24 spearmen\n2 units of 6 knights");
    let import = ["import", "list.txt", "--system", "custom"];
    assert!(program.refused(&import, "").trim().ends_with("Answer with --word \"24 spearmen=figures\""));
    assert!(
        program.ok(&[&import[..], &["--word", "24 spearmen=figures"]].concat(), "").contains("3 units, strength 36")
    );
}

#[test]
fn a_list_is_told_its_types_for_rules_that_have_their_own() {
    let program = Program::new();
    program.write("a.ros", ROS);
    let import = ["import", "a.ros", "--system", "totw"];
    assert!(program.refused(&import, "").contains("--word \"Reed Squad=TYPE\" --word Otters=TYPE"));
    let words = ["--word=Old Tom=leader", "--word=Reed Squad=infantry", "--word=Otters=cavalry"];
    assert!(program.ok(&[&import[..], &words].concat(), "").contains("2 units, strength 15, 155 points"));
}

#[test]
fn two_files_make_the_two_sides() {
    let program = Program::new();
    program.write("a.rosz", ROSZ);
    program.write("b.txt", FORGE_TEXT);
    let printed = program.ok(&["import", "a.rosz", "b.txt", "--system", "custom", "--out", "both.ron"], "");
    assert!(printed.contains("(marsh-patrol): 3 units, strength 16, 155 points"), "{printed}");
    assert!(printed.contains("(marsh-folk): 3 units, strength 21, 245 points"), "{printed}");
    program.game("both.ron", "game.ron", "lose M2 3");
    assert_eq!(program.json("game.ron")["pieces"]["M2"]["strength"], 7);

    assert!(
        program.ok(&["import", "b.txt", "b.txt", "--system", "custom"], "").contains("Marsh Folk 2 (marsh-folk-2)")
    );
    let refusal = program.refused(&["import", "a.rosz", "b.txt", "b.txt", "--system", "custom"], "");
    assert!(refusal.contains("there is no room for the side"), "{refusal}");
}

#[test]
fn check_knows_every_list_whatever_it_is_called() {
    let program = Program::new();
    for (name, bytes, verdict) in [
        ("a.rosz", ROS.as_bytes(), "a list from BattleScribe"),
        ("download", ROSZ, "a list from BattleScribe"),
        ("b.json", NEW_RECRUIT.as_bytes(), "a list from New Recruit"),
        ("c.md", FORGE_TEXT.as_bytes(), "a list from Army Forge"),
        ("d.txt", BLOG.as_bytes(), "a roster for"),
    ] {
        program.write(name, bytes);
        assert!(program.ok(&["check", name], "").contains(&format!("no faults as {verdict}")), "{name}");
    }
}

#[track_caller]
fn assert_one_line(bytes: impl AsRef<[u8]>, cause: &str) {
    let faults = faults(bytes);
    assert!(faults.lines().count() == 1 && faults.len() < 250 && faults.contains(cause), "{faults}");
}

#[test]
fn a_cut_or_foreign_file_gets_one_line() {
    assert_one_line(&ROS[..900], "its XML is cut short at line 1");
    assert_one_line(&ROSZ[..300], "cut short or damaged");
    assert_one_line(&FORGE_JSON[..300], "its JSON is cut short at line 2");
    assert_one_line(
        &FORGE_TEXT[..FORGE_TEXT.find(" D5+").unwrap()],
        "line 6: `2x Reedmen [10] Q5+` is not a whole unit",
    );
    assert_one_line(format!("// ours\n{FORGE_JSON}"), "its JSON is damaged");
    assert_one_line("Dear club, hello\nI am well, thanks\nBest, me", "it is no list");
    assert_one_line(ROS.repeat(2), "a second list");
    assert_one_line(r#"{"units":[{"id":"u1","selectionId":"s1"}]}"#, "share the list as text");
    assert_one_line(r#"{"name":"a package"}"#, "JSON from neither New Recruit nor Army Forge");
    assert_one_line("<catalogue name='Marsh Folk'/>", "one of BattleScribe's data files");
    assert_one_line("<!DOCTYPE html>\n<html><body>3 units of 8 cavalry<br></body></html>", "a web page");
    assert_one_line("%PDF-1.7\n1 0 obj", "the type pdf");
    assert_one_line(b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", "the type png");
    assert_one_line(zipped(&[("a.ros", ROS.as_bytes()), ("b.ros", ROS.as_bytes())]), "a zip of 2 files");
    assert_one_line(zipped(&[("a.rosz", ROSZ)]), "the type zip");
    assert_one_line(ros(&selection("Battle Size", "upgrade", 1, false, "")), "it has no unit");
    assert_one_line(ROS.replace("number=\"9\"", "number=\"-9\""), "is not a whole number");
}

#[test]
fn entities_are_never_expanded() {
    let declared = "<!DOCTYPE roster [<!ENTITY a 'aaaa'><!ENTITY b '&a;&a;'>]>\n<roster";
    for used in [ROS.replace("Old Tom", "&b;"), ROS.replace(">4<", ">&b;<")] {
        assert_one_line(used.replace("<roster", declared), "never expanded");
    }
    assert_eq!(figures(ROS.replace("Old Tom", "Tom &amp; &#84;im"))[0], "Marsh Patrol/Patrol: Tom & Tim 1");
}

#[test]
fn the_limits_hold_for_xml_json_and_zip() {
    assert_one_line(format!("<roster>{}", "<forces><force>".repeat(10_000)), "nested at most 32 deep");
    assert_one_line(format!("{{\"roster\":{}", "[".repeat(10_000)), "nested at most 32 deep");
    assert_one_line(ros(&"<selection type='model'/>".repeat(10_001)), "at most 10000 pieces");
    assert_one_line(FORGE_TEXT.replace("2x", "999999999x"), "at most 10000 pieces");
    assert_one_line(format!("9000x R [1] Q5+ D5+\n{}", "a (A1), ".repeat(1000)), "500000 cells");
    assert_one_line(BLOG.replace("3 units", "30000 units"), "at most 10000 pieces");
    assert_one_line(ROS.replace("number=\"9\"", "number=\"1e9\""), "is not a number up to 1000000");
}

#[test]
fn a_lists_words_stay_text() {
    let name = "a\\\"; remove P1 # <b>{id}\\u001b[2J";
    let list = FORGE_JSON.replace("Old Tom", name).replace("Hero", name);
    let view = import("custom", list).game.view(&Viewer::Umpire);
    let unit = view.pieces.iter().find(|piece| piece.kind == "unit").unwrap();
    assert_eq!(unit.name, "a\"; remove P1 # <b>{id}\u{fffd}[2J");
    assert!(unit.field("note").unwrap().to_string().contains(&unit.name));
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 80, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn a_mangled_list_is_read_or_refused_by_name(
        sample in prop::sample::select(vec![ROS, NEW_RECRUIT, FORGE_JSON, FORGE_TEXT, BLOG]),
        edits in prop::collection::vec((any::<prop::sample::Index>(), prop::sample::select(b"\n<>&\"x09-(|[ \xff".as_slice())), 1..4),
    ) {
        let mut bytes = sample.as_bytes().to_vec();
        for (place, byte) in edits {
            *place.get_mut(&mut bytes) = byte;
        }
        match attempt("custom", &bytes) {
            Ok(import) => prop_assert!(import.file.scenario.forces.contains("add unit")),
            Err(faults) => prop_assert!(faults.lines().all(|fault| fault.starts_with("roster")), "{faults}"),
        }
    }
}
