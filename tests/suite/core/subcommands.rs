//! The contract of the subcommands.

use crate::support::Program;

const FORCES: &str = "add command rb side=red\nadd command bb side=blue\nadd unit a in=rb type=infantry strength=10\nadd unit b in=bb type=infantry strength=10";

fn program() -> Program {
    let program = Program::new();
    program.game("totw", "game.ron", FORCES);
    program
}

#[test]
fn new_never_overwrites_and_nor_does_a_report() {
    let program = program();
    let before = program.read("game.ron");
    assert!(program.refused(&["new", "kuban", "--save", "game.ron"], "").contains("exists already"));
    assert!(program.refused(&["report", "game.ron", "--out", "game.ron"], "").contains("never overwritten"));
    assert_eq!(program.read("game.ron"), before);
}

#[test]
fn wrong_usage_exits_2_and_bad_input_1() {
    let program = program();
    for args in [&["frobnicate"][..], &["new", "totw"], &["new", "totw", "--save", "x.ron", "--dice", "mine"]] {
        assert_eq!(program.call(args, "").status.code(), Some(2));
    }
    for (args, words) in [
        (&["new", "kubna", "--save", "x.ron"][..], "did you mean `kuban`"),
        (&["new", "totw", "--save", "x.ron", "--set", "sequence=dice"], "--set sequence=dice"),
        (&["show", "missing.ron"], "missing.ron: there is no such file"),
        (&["show", "game.ron", "--as", "read"], "did you mean `red`"),
        (&["run", "game.ron", "missing.txt"], "missing.txt"),
        (&["odds", "game.ron", "fire a nobody range=5"], "nobody"),
    ] {
        assert!(program.refused(args, "").contains(words), "{args:?}");
    }
}

#[test]
fn run_stops_at_the_first_refusal_and_keeps_the_lines_before_it() {
    let program = program();
    let output = program.call(&["run", "game.ron", "-"], "lose a 1\n\n# a comment\nlose nobody 1\nlose a 1\n");
    assert!(String::from_utf8_lossy(&output.stderr).starts_with("standard input, line 4: "));
    assert!(String::from_utf8_lossy(&output.stdout).contains("Take 1 figure off a"));
    assert_eq!(program.json("game.ron")["pieces"]["a"]["strength"], 9);
}

#[test]
fn a_script_reads_the_same_however_it_was_saved() {
    let script = "set a name=Thälmann\r\nlose a 1\r\n";
    let utf16: Vec<u8> = format!("\u{feff}{script}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    for saved in [
        format!("\u{feff}{script}").into_bytes(),
        utf16,
        encoding_rs::WINDOWS_1252.encode(script).0.into_owned(),
        script.replace('\n', "").into_bytes(),
    ] {
        let program = program();
        program.write("script.txt", saved);
        program.ok(&["run", "game.ron", "script.txt"], "");
        let unit = &program.json("game.ron")["pieces"]["a"];
        assert_eq!((&unit["name"], &unit["strength"]), (&"Thälmann".into(), &9.into()));
    }
}

#[test]
fn odds_and_simulate_answer_alike_and_never_write() {
    let program = program();
    let before = program.read("game.ron");
    for (subcommand, exact, within) in [("odds", true, 1e-12), ("simulate", false, 0.02)] {
        let answer: serde_json::Value =
            serde_json::from_str(&program.ok(&[subcommand, "game.ron", "fire a b range=10", "--json"], "")).unwrap();
        assert_eq!(answer["exact"], exact);
        assert!((answer["outcomes"]["lost"]["2"].as_f64().unwrap() - 4.0 / 9.0).abs() < within);
    }
    assert!(program.ok(&["odds", "game.ron", "fire a b range=10"], "").contains("lost: 1.33 on average"));
    assert_eq!(program.read("game.ron"), before);
}

#[test]
fn a_setting_changes_in_mid_game_and_can_be_undone() {
    let program = program();
    assert!(
        program
            .ok(&["run", "game.ron"], "next\nsetting hit-on=example\nfire a b range=10 dice=4,4")
            .contains("it was book")
    );
    assert_eq!(program.json("game.ron")["last"]["hits"], 0);
    program.ok(&["run", "game.ron"], "undo 2\nfire a b range=10 dice=4,4");
    assert_eq!(program.json("game.ron")["last"]["hits"], 2);
}

#[test]
fn completions_name_the_subcommands() {
    for shell in ["bash", "zsh", "fish", "powershell"] {
        assert!(Program::new().ok(&["completions", shell], "").contains("simulate"));
    }
}
