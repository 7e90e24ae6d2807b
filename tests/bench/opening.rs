//! The time and memory that it takes to open a long game.
//!
//! Each figure comes from a process that has done nothing else, so that none is lent memory by an earlier one.

use std::fs::File;
use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::Command;

use galloper::harness::store::{Home, Reader};

use crate::{games, timing};

/// The flags that make the benchmark do one thing to a save, and print what it cost.
pub const OPEN: &str = "--open";
pub const PARSE: &str = "--parse";

const RUNS: usize = 9;

struct Cost {
    milliseconds: f64,
    /// Not a number on a system that does not say.
    megabytes: f64,
}

pub fn compare(home: &Home) {
    let (short, long) = (games::long_game(home, 10_000), games::long_game(home, 100_000));
    let runs = Vec::from_iter((0..RUNS).map(|_| [cost(PARSE, &short), cost(OPEN, &short), cost(OPEN, &long)]));
    let median = |of: fn(&[Cost; 3]) -> f64| timing::percentile(&Vec::from_iter(runs.iter().map(of)), 50);
    println!(
        "Opening 10,000 steps ({:.1} MB): {:.0} ms and {:.1} MB",
        short.metadata().unwrap().len() as f64 / 1e6,
        median(|[_, short, _]| short.milliseconds),
        median(|[_, short, _]| short.megabytes)
    );
    println!(
        "  Only parsing them: {:.0} ms, so {:.2} times",
        median(|[parse, ..]| parse.milliseconds),
        median(|[parse, short, _]| short.milliseconds / parse.milliseconds)
    );
    println!(
        "Opening 100,000 steps: {:.0} ms and {:.0} MB, so {:.1} and {:.1} times",
        median(|[.., long]| long.milliseconds),
        median(|[.., long]| long.megabytes),
        median(|[_, short, long]| long.milliseconds / short.milliseconds),
        median(|[_, short, long]| long.megabytes / short.megabytes)
    );
}

fn cost(flag: &str, save: &Path) -> Cost {
    let output = Command::new(std::env::current_exe().unwrap()).arg(flag).arg(save).output().unwrap();
    let printed = String::from_utf8(output.stdout).unwrap();
    let mut figures = printed.split_whitespace().map(|figure| figure.parse::<f64>().unwrap());
    Cost {
        milliseconds: figures.next().unwrap(),
        megabytes: figures.next().map_or(f64::NAN, |kibibytes| kibibytes * 1024.0 / 1e6),
    }
}

pub fn open(save: &Path) {
    print_cost(timing::once(|| Reader::open(save).unwrap()));
}

pub fn parse(save: &Path) {
    let mut lines = BufReader::new(File::open(save).unwrap()).lines().map(Result::unwrap);
    let empty = Reader::from_bytes(save, lines.next().unwrap().as_bytes()).unwrap();
    print_cost(timing::once(|| lines.for_each(|record| empty.game().parse(&record).unwrap())));
}

fn print_cost(milliseconds: f64) {
    println!("{milliseconds} {}", peak_kilobytes());
}

/// 0 where the system does not say.
pub fn peak_kilobytes() -> u64 {
    let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
    let peak = status.lines().find_map(|line| line.strip_prefix("VmHWM:"));
    peak.and_then(|peak| peak.trim_end_matches("kB").trim().parse().ok()).unwrap_or(0)
}
