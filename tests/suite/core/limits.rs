//! Input past a limit is refused by the limit's name, with the real program held to 1 GiB of memory.

use std::process::Command;

use crate::support::Program;

/// What the program says as it refuses, with the save unchanged.
fn complaint(program: &Program, args: &[&str]) -> String {
    let before = program.read("game.ron");
    let mut command = program.command(args);
    if cfg!(target_os = "linux") {
        command = Command::new("sh");
        command.args(["-c", "ulimit -v 1048576; exec \"$0\" \"$@\"", Program::BINARY]).args(args);
        command.current_dir(program.folder()).env("GALLOPER_HOME", program.folder());
    }
    let output = command.output().unwrap();
    assert_eq!(output.status.code(), Some(1), "{args:?}");
    assert_eq!(program.read("game.ron"), before);
    String::from_utf8(output.stderr).unwrap()
}

fn program() -> Program {
    let program = Program::new();
    program.game("totw", "game.ron", "add command rb side=red\nadd unit a in=rb type=infantry strength=1000000\nadd unit b in=rb type=infantry strength=8");
    program
}

#[test]
fn limits_on_lines_and_scripts() {
    let program = program();
    for (script, limit) in [
        (format!("add command {} side=red", "я".repeat(65)), "at most 64 characters"),
        (format!("set a name={}", "я".repeat(201)), "at most 200 characters"),
        (format!("note {}", "я".repeat(9996)), "at most 10000 characters"),
        (format!("#\nnote {}", "x".repeat(5_000_000)), "script.txt, line 2: a line has at most 10000 characters"),
        ("lose a 1000001".to_owned(), "from 0 to 1000000"),
        ("fire b a range=inf".to_owned(), "from 0 to 1000000"),
        ("roll 1001d6".to_owned(), "at most 1000 dice"),
        ("fire a b range=5 force=yes".to_owned(), "at most 1000 dice"),
        ("next\n".repeat(1_000_001), "at most 1000000 lines"),
    ] {
        program.write("script.txt", script);
        let said = complaint(&program, &["run", "game.ron", "script.txt"]);
        assert!(said.contains(limit) && said.contains("script.txt"), "{limit}: {said:.200}");
    }
    assert!(complaint(&program, &["simulate", "game.ron", "roll d6", "--runs", "1000001"]).contains("1000000"));
}

#[test]
fn a_simulation_that_would_take_hours_is_refused() {
    let said = complaint(&program(), &["simulate", "game.ron", "roll 1000d1000", "--runs", "1000000"]);
    assert!(said.contains("--runs"), "{said}");
}

#[test]
fn input_at_the_limits_is_accepted() {
    let lines = format!(
        "add command {} side=red name={}\nnote {}\nroll 1000d6\nlose a 1000000",
        "я".repeat(64),
        "я".repeat(200),
        "я".repeat(9995)
    );
    let program = program();
    program.ok(&["run", "game.ron"], &lines);
    assert_eq!(program.json("game.ron")["pieces"]["a"]["status"], "destroyed");
}

#[test]
fn limits_on_scenarios() {
    let program = program();
    let blanks: String = (0..10_001).map(|number| format!("add command c{number} side=red\n")).collect();
    for (scenario, line, limit) in [
        (format!("(system: \"totw\", forces: \"{blanks}\")"), 10_001, "at most 10000 pieces"),
        (format!("(system: \"totw\", tables: {{\"x\": {}}})", "[".repeat(100_000)), 1, "at most 32 deep"),
        ("(system: \"totw\", victory: (turns: 1000001))".to_owned(), 1, "at most 1000000"),
    ] {
        program.write("big.ron", scenario);
        let said = complaint(&program, &["check", "big.ron"]);
        assert!(said.contains(limit) && said.contains(&format!("big.ron, line {line}:")), "{limit}: {said:.200}");
    }
}

#[test]
fn limits_on_the_size_of_files() {
    let program = program();
    for (start, length, limit) in
        [("(system:", 50_000_001, "at most 50 MB"), ("(format:1,", 1_000_000_001, "at most 1 GB")]
    {
        program.write("big.ron", start);
        std::fs::File::options().write(true).open(program.path("big.ron")).unwrap().set_len(length).unwrap();
        assert!(complaint(&program, &["check", "big.ron"]).contains(limit));
    }
}
