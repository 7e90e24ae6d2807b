//! `galloper balance`.

use galloper::harness::opponent::Share;
use serde_json::Value;

use crate::support::Program;

fn json_on(program: &Program, threads: &str, args: &[&str]) -> Value {
    let output = program.command(&[&["balance", "--json"], args].concat()).env("RAYON_NUM_THREADS", threads).output();
    serde_json::from_slice(&output.unwrap().stdout).unwrap()
}

/// So many companies a side, on a bare table.
fn meeting(red: usize, blue: usize) -> String {
    let army = |side: &str, units| {
        let units = (1..=units).map(|nth| format!("add unit {side}{nth} in={side}s type=infantry\n"));
        format!("add command {side}s side={side}\n{}", units.collect::<String>())
    };
    format!("(system: \"tin\", victory: (turns: 10), forces: \"\n{}{}\")", army("red", red), army("blue", blue))
}

#[test]
fn a_seed_gives_the_same_answer_on_any_number_of_cores() {
    let (program, args) = (Program::new(), ["linden-halt", "--games", "4", "--seed", "7"]);
    let answer = json_on(&program, "1", &args);
    assert_eq!(answer, json_on(&program, "3", &args));
    let wins = answer["wins"].as_object().unwrap();
    assert_eq!(wins.keys().collect::<Vec<_>>(), ["arvenne", "ostmark", "draw"]);
    assert_eq!(wins.values().map(|count| count.as_u64().unwrap()).sum::<u64>(), 4);
}

#[test]
fn twice_the_strength_wins_on_a_bare_table() {
    let program = Program::new();
    program.write("odds.ron", meeting(2, 4));
    let answer = json_on(&program, "2", &["odds.ron", "--games", "20", "--seed", "1"]);
    assert!(answer["wins"]["blue"].as_u64().unwrap() >= 17, "{answer}");
}

#[test]
fn a_typical_game_is_kept_as_an_ordinary_save() {
    let program = Program::new();
    program.write("even.ron", meeting(3, 3));
    let args = ["balance", "even.ron", "--games", "1", "--seed", "2", "--save", "typical.ron"];
    let winner = json_on(&program, "1", &args[1..6])["wins"].as_object().unwrap().clone();
    assert!(program.ok(&args, "").contains("Galloper's own play on an estimated table"));
    let kept = program.json("typical.ron")["over"]["winner"].as_str().unwrap_or("draw").to_owned();
    assert_eq!(winner[&kept], 1);
    program.ok(&["check", "typical.ron"], "");
    program.ok(&["run", "typical.ron"], "undo 5\nredo 5");
    assert!(program.refused(&args, "").contains("never overwrites"));
}

#[test]
fn what_cannot_be_measured_is_refused() {
    let program = Program::new();
    for (args, cause) in [
        (&["tin"][..], "no victory rule"),
        (&["peninsular"], "only of a battle"),
        (&["kuban", "--plays", "whit=rush"], "white"),
        (&["kuban", "--games", "0"], "--games is from 1"),
    ] {
        let complaint = program.refused(&[&["balance"], args].concat(), "");
        assert!(complaint.contains(cause), "{complaint}");
    }
}

#[test]
fn the_margin_of_error_is_wilsons() {
    let margin = |times, out_of| (Share { times, out_of }.margin() * 1000.0).round();
    assert_eq!([margin(200, 400), margin(0, 100)], [49.0, 18.0]);
}
