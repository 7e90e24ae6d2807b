//! Scenario files, and the player's own figures.

use crate::support::Program;

const SCENARIO: &str = r##"// A comment.
(
    title: "Thälmann's ridge",
    system: "totw",
    sides: [(id: "white", name: "Whites", briefing: "Attack at dawn."), (id: "red")],
    settings: {"sequence": "alternate"},
    victory: (turns: 2, on_a_tie: "red", losses: 50, objectives: [(id: "ridge", name: "The ridge", points: 2)]),
    forces: r#"
        add command K side=white name="Kornilov Regiment"
        add unit K1 in=K type=infantry strength=10
        add command G side=red
        add unit G1 in=G type=infantry strength=8
    "#,
)
"##;

fn faults(scenario: &str) -> String {
    let program = Program::new();
    program.write("s.ron", scenario);
    let said = program.refused(&["check", "s.ron"], "");
    assert_eq!(program.refused(&["new", "s.ron", "--save", "game.ron"], ""), said);
    assert!(!program.path("game.ron").exists());
    said
}

fn after(scenario: impl AsRef<[u8]>, lines: &str) -> serde_json::Value {
    let program = Program::new();
    program.write("s.ron", scenario);
    program.game("s.ron", "game.ron", lines);
    program.json("game.ron")
}

#[test]
fn a_scenario_reads_the_same_however_it_was_saved() {
    let clean = after(SCENARIO, "");
    assert_eq!(clean["pieces"]["K"]["name"], "Kornilov Regiment");
    let utf16: Vec<u8> = format!("\u{feff}{SCENARIO}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let windows = format!("\u{feff}{}", SCENARIO.replace('\n', "\r\n")).into_bytes();
    for saved in [
        windows,
        utf16,
        SCENARIO.replace('\n', "\r").into_bytes(),
        encoding_rs::WINDOWS_1252.encode(SCENARIO).0.into_owned(),
    ] {
        assert_eq!(after(saved, ""), clean);
    }
}

#[test]
fn each_fault_is_named_with_its_line() {
    for (right, wrong, fault) in [
        ("title:", "titel:", "line 3: there is no field `titel`; did you mean `title`?"),
        ("\"totw\"", "\"totv\"", "line 4: there is no system `totv`; did you mean `totw`?"),
        ("(id: \"red\")", "(id: \"WHITE\")", "line 5: the id `WHITE` is taken"),
        ("\"alternate\"", "\"alternating\"", "line 6: there is no sequence `alternating`"),
        (
            "{\"sequence\": \"alternate\"",
            "{\"weather\": \"1\", \"weather\": \"2\"",
            "line 6: \"weather\" is given twice",
        ),
        ("on_a_tie: \"red\"", "on_a_tie: \"reds\"", "line 7: there is no side `reds`"),
        ("losses: 50", "losses: 150", "line 7: `losses` is a percentage"),
        ("K1 in=K", "K1 in=KK", "line 10: there is no command `KK`"),
    ] {
        let said = faults(&SCENARIO.replace(right, wrong));
        assert!(said.contains(&format!("s.ron, {fault}")), "{said}");
    }
    let said = faults(&SCENARIO.replace("type=infantry", "type=infantri"));
    assert!(said.contains("line 10") && said.contains("line 12"), "{said}");
}

#[test]
fn a_fault_in_the_victory_rule_hides_no_other() {
    let mistakes =
        [("on_a_tie: \"red\"", "on_a_tie: \"reds\""), ("losses: 50", "losses: 150"), ("K1 in=K", "K1 in=KK")];
    let said = faults(&mistakes.iter().fold(SCENARIO.to_owned(), |text, (right, wrong)| text.replace(right, wrong)));
    for fault in ["line 7: there is no side `reds`", "line 7: `losses` is a", "line 10: there is no command `KK`"] {
        assert!(said.contains(fault), "{said}");
    }
}

#[test]
fn control_characters_in_a_file_are_replaced() {
    for spelt in ["\u{1b}", "\\u{1b}", "\\x1b", "\u{202e}", "\\u{202e}", "\\r"] {
        assert_eq!(after(SCENARIO.replace("Thälmann's ", spelt), "")["title"], "\u{fffd}ridge");
    }
}

#[test]
fn the_victory_rule_ends_the_game() {
    let two_turns = "next to=end\nnext to=end";
    assert!(after(SCENARIO, "lose G1 3\nnext to=end")["over"].is_null());
    assert_eq!(after(SCENARIO, "lose G1 4\nnext to=end")["over"]["winner"], "white");
    assert_eq!(after(SCENARIO, "lose G1 4\nlose K1 5\nnext to=end")["over"]["winner"], "draw");
    assert_eq!(after(SCENARIO, two_turns)["over"]["winner"], "red");
    assert_eq!(after(SCENARIO, &format!("hold ridge white\n{two_turns}"))["over"]["winner"], "white");
}

#[test]
fn a_players_own_scenario_is_listed_and_found_by_its_name() {
    let program = Program::new();
    program.write("scenarios/Ridge.ron", SCENARIO);
    assert!(
        program
            .ok(&["scenarios"], "")
            .lines()
            .any(|line| line.starts_with("Ridge ") && line.contains("Thälmann's ridge"))
    );
    program.game("ridge", "game.ron", "");
    assert_eq!(program.json("game.ron")["title"], "Thälmann's ridge");
}

#[test]
fn every_listed_id_makes_a_game_from_any_folder() {
    let program = Program::new();
    let listing = program.ok(&["scenarios"], "");
    assert!(listing.starts_with("kuban "));
    for id in listing.lines().map(|line| line.split(' ').next().unwrap()) {
        program.game(id, &format!("{id}-game.ron"), "next\nnext");
        assert!(!program.ok(&["check", id], "").contains("warning"), "{id}");
    }
}

/// How many of two dice showing 4 hit a company in the open: 2, by the book.
fn hits_on_fours(program: &Program, tables: &str) -> serde_json::Value {
    program.write("s.ron", SCENARIO.replace("victory:", &format!("tables: {{{tables}}}, victory:")));
    std::fs::remove_file(program.path("game.ron")).ok();
    program.game("s.ron", "game.ron", "fire K1 G1 range=12 dice=4,4");
    program.json("game.ron")["last"]["lost"].clone()
}

#[test]
fn a_scenario_overrides_house_rules_which_override_a_copied_file() {
    let program = Program::new();
    assert_eq!(hits_on_fours(&program, ""), 2);
    program.ok(&["copy", "totw/fire.ron"], "");
    let copy = String::from_utf8(program.read("totw/fire.ron")).unwrap();
    program.write("totw/fire.ron", copy.replace("effective: 12", "effective: 11"));
    assert_eq!(hits_on_fours(&program, ""), 0);
    program.write("house-rules/totw.ron", r#"{"fire.bands.rifles.effective": 13}"#);
    assert_eq!(hits_on_fours(&program, ""), 2);
    assert_eq!(hits_on_fours(&program, r#""fire.bands.rifles": (point_blank: 4, effective: 8, extreme: 18)"#), 0);
}

#[test]
fn a_wrong_figure_is_refused_with_its_file_line_and_cause() {
    for (figure, cause) in [
        (r#""fire.gruop": 4"#, "did you mean `group`"),
        (r#""fire.group": "five""#, "fire.group: Expected integer"),
        (r#""fire.group": 0"#, "fire.group: it must be at least 1"),
    ] {
        let said = faults(&SCENARIO.replace("victory:", &format!("tables: {{{figure}}}, victory:")));
        assert!(said.starts_with("s.ron, line 7: ") && said.contains(cause), "{said}");
    }
    let program = Program::new();
    program.ok(&["copy", "totw/fire.ron"], "");
    let copy = String::from_utf8(program.read("totw/fire.ron")).unwrap();
    let line = 1 + copy.lines().position(|line| line.contains("group: 5")).unwrap();
    program.write("totw/fire.ron", copy.replace("group: 5", "group: 0"));
    assert!(program.refused(&["check", "totw"], "").contains(&format!("fire.ron, line {line}: it must be at least 1")));
}

/// The scripts in `tests/games/` made the saves in `saves/`, and must still be legal under today's rules.
#[test]
fn each_whole_game_still_plays() {
    let program = Program::new();
    for script in std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/games").read_dir().unwrap() {
        let script = script.unwrap().path();
        let scenario = script.file_stem().unwrap().to_str().unwrap();
        let save = format!("{scenario}.ron");
        program.game(scenario, &save, &std::fs::read_to_string(&script).unwrap());
        assert!(program.json(&save)["turn"].as_u64() > Some(0), "{scenario}");
    }
}
