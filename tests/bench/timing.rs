//! Times, in milliseconds.

use std::hint::black_box;
use std::time::Instant;

pub fn once<T>(work: impl FnOnce() -> T) -> f64 {
    let start = Instant::now();
    let result = black_box(work());
    let elapsed = start.elapsed();
    drop(result);
    elapsed.as_secs_f64() * 1000.0
}

pub fn percentile(times: &[f64], percent: usize) -> f64 {
    let mut sorted = times.to_vec();
    sorted.sort_by(f64::total_cmp);
    sorted[(sorted.len() - 1) * percent / 100]
}

pub fn median<T>(runs: usize, mut work: impl FnMut() -> T) -> f64 {
    percentile(&(0..runs).map(|_| once(&mut work)).collect::<Vec<_>>(), 50)
}
