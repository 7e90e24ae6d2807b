//! How long the chances take, and whether another library finds the same.

use std::process::Command;

use galloper::harness::engine::{Author, Effort, Game, Move, Viewer};
use galloper::harness::store::{Home, ScenarioFile};

use crate::{games, timing};

const ROUNDS: usize = 15;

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
    let odds = |line, effort| {
        session.game().odds(&Move::read(&Author::knowing(&Viewer::Table), line).unwrap(), effort).unwrap()
    };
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
    let melee = ["icepool_melee.py", "13", "11"];
    against_icepool(session.game(), ("a 13 v 11 close combat", "melee c4u1 c5u1"), &melee, &["winner", "level"]);
}

/// Twenty shots through hit, wound, save and damage, written as steps in a rules file.
pub fn of_steps(home: &Home) {
    let rules = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/suite/custom/rules/steps.ron");
    let mut session = games::new(home, &ScenarioFile::find(home, rules).unwrap());
    for line in
        ["add unit A side=red type=guards strength=20", "add unit B side=blue type=foot strength=30 wounds=3 save=3"]
    {
        assert!(games::play(&mut session, line));
    }
    let question = ("twenty shots in a rules file", "table shoot A target=B with=lance range=12");
    against_icepool(session.game(), question, &["icepool_shoot.py"], &["hits", "wounded", "saved", "lost"]);
}

/// The two take turns, so that a slow spell of the machine falls on both.
fn against_icepool(game: &dyn Game, (what, line): (&str, &str), script: &[&str], facts: &[&str]) {
    let odds = || game.odds(&Move::read(&Author::UMPIRE, line).unwrap(), Effort::FULL).unwrap();
    let rounds: Option<Vec<_>> = (0..ROUNDS).map(|_| Some((icepool(script)?, timing::median(50, odds)))).collect();
    let Some(rounds) = rounds else { return println!("Not compared with icepool: `pip install icepool` first") };
    let median = |of: fn(f64, f64) -> f64| {
        let figures = rounds.iter().map(|(theirs, our_time)| of(*our_time, theirs["ms"].as_f64().unwrap()));
        timing::percentile(&Vec::from_iter(figures), 50)
    };
    let (ours, theirs) = (odds(), &rounds[0].0);
    let mut difference: f64 = 0.0;
    for &fact in facts {
        for (value, chance) in &ours.outcomes[fact] {
            difference = difference.max((chance - theirs[fact][value.to_string()].as_f64().unwrap_or(0.0)).abs());
        }
    }
    assert!(ours.exact && difference < 1e-9, "icepool disagrees by {difference}");
    println!("Exact odds of {what}: {:.2} ms", median(|ours, _| ours));
    println!(
        "  icepool {}: {:.1} ms, so {:.1} times as long; the answers differ by at most {difference:.0e}",
        theirs["version"],
        median(|_, theirs| theirs),
        median(|ours, theirs| theirs / ours)
    );
}

fn icepool(script: &[&str]) -> Option<serde_json::Value> {
    let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/bench");
    serde_json::from_slice(&Command::new("python3").current_dir(folder).args(script).output().ok()?.stdout).ok()
}
