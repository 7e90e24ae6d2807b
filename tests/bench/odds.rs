//! How long the chances take, and whether another library finds the same.

use std::process::Command;

use galloper::harness::engine::{Effort, Value, Viewer};
use galloper::harness::store::Home;

use crate::{games, timing};

/// The lines with the most ways to fall that a dialog is likely to be given.
const HEAVY_LINES: [&str; 4] = [
    "fire c0u1,c0u2,c0u3,c0u4,c0u5 c1u1 range=3",
    "fire c0u1,c0u2,c0u3,c0u4,c0u5 c1u1,c1u2,c1u3 range=3",
    "melee c0u1 c1u1",
    "melee c0u1,c0u2,c0u3,c0u4,c0u5 c1u1,c1u2,c1u3,c1u4,c1u5",
];

pub fn compare(home: &Home) {
    let mut session = games::two_hundred_units(home);
    for line in ["attach c0-officer c0u1", "attach c1-officer c1u1", "set c4u1 strength=13", "set c5u1 strength=11"] {
        assert!(games::play(&mut session, line));
    }
    let odds = |line, effort| session.game().odds(&Viewer::Table, line, effort).unwrap();
    let time = |runs, line, effort| timing::median(runs, || odds(line, effort));
    assert!(odds("melee c2u1 c3u1", Effort::FULL).exact);
    println!(
        "Exact odds of a 10 v 10 close combat, among 200 units: {:.2} ms",
        time(200, "melee c2u1 c3u1", Effort::FULL)
    );
    let slowest = HEAVY_LINES
        .map(|line| (time(9, line, Effort::DIALOG), line))
        .into_iter()
        .max_by(|a, b| a.0.total_cmp(&b.0))
        .unwrap();
    println!("The slowest odds of a dialog: {:.0} ms, for `{}`", slowest.0, slowest.1);

    let (ours, our_time) = (odds("melee c4u1 c5u1", Effort::FULL), time(200, "melee c4u1 c5u1", Effort::FULL));
    println!("Exact odds of a 13 v 11 close combat: {our_time:.2} ms");
    let script = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/bench/icepool_melee.py");
    let answer = Command::new("python3").args([script, "13", "11"]).output().ok();
    let Some(theirs) = answer.and_then(|output| serde_json::from_slice::<serde_json::Value>(&output.stdout).ok())
    else {
        return println!("  Not compared: `pip install icepool` first");
    };
    let difference = |(fact, value, chance): (&str, &Value, &f64)| {
        (chance - theirs[fact][value.to_string()].as_f64().unwrap_or(0.0)).abs()
    };
    let chances = ["winner", "level"]
        .into_iter()
        .flat_map(|fact| ours.outcomes[fact].iter().map(move |(value, chance)| (fact, value, chance)));
    let (largest, their_time) = (chances.map(difference).fold(0.0, f64::max), theirs["ms"].as_f64().unwrap());
    assert!(ours.exact && largest < 1e-9, "icepool disagrees by {largest}");
    println!(
        "  icepool {}: {their_time:.1} ms, so {:.1} times as long; the answers differ by at most {largest:.0e}",
        theirs["version"],
        their_time / our_time
    );
}
