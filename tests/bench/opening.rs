//! The time and memory that it takes to open a long game.

use std::path::Path;
use std::process::Command;

use galloper::harness::store::{Home, Reader};

use crate::{games, timing};

/// Makes the benchmark open one save and print its peak memory, in a process that has done nothing else.
pub const MEMORY_FLAG: &str = "--memory-of";

pub fn compare(home: &Home) {
    let (short, long) = (games::long_game(home, 10_000), games::long_game(home, 100_000));
    let reader = Reader::open(&short).unwrap();
    let parse = || {
        std::fs::read_to_string(&short).unwrap().lines().skip(1).for_each(|record| reader.game().parse(record).unwrap())
    };
    let runs: Vec<[f64; 3]> = (0..7)
        .map(|_| {
            [
                timing::once(parse),
                timing::once(|| Reader::open(&short).unwrap()),
                timing::once(|| Reader::open(&long).unwrap()),
            ]
        })
        .collect();
    let [parsing, opening, opening_long] =
        [0, 1, 2].map(|column| timing::percentile(&runs.iter().map(|run| run[column]).collect::<Vec<_>>(), 50));
    let (memory, memory_long) = (peak_megabytes(&short), peak_megabytes(&long));
    let size = short.metadata().unwrap().len() as f64 / 1e6;
    println!("Opening 10,000 steps ({size:.1} MB): {opening:.0} ms and {memory:.1} MB");
    println!("  Only parsing them: {parsing:.0} ms, so {:.2} times", opening / parsing);
    println!(
        "Opening 100,000 steps: {opening_long:.0} ms and {memory_long:.0} MB, so {:.1} and {:.1} times",
        opening_long / opening,
        memory_long / memory
    );
}

/// Not a number on a system that does not say.
fn peak_megabytes(save: &Path) -> f64 {
    let output = Command::new(std::env::current_exe().unwrap()).arg(MEMORY_FLAG).arg(save).output().unwrap();
    String::from_utf8_lossy(&output.stdout).trim().parse::<f64>().map_or(f64::NAN, |kibibytes| kibibytes * 1024.0 / 1e6)
}

pub fn print_memory(save: &Path) {
    let _game = Reader::open(save).unwrap();
    let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
    let peak = status.lines().find_map(|line| line.strip_prefix("VmHWM:"));
    println!("{}", peak.unwrap_or_default().trim_end_matches("kB"));
}
