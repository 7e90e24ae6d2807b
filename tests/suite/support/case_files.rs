//! Reads the files in `tests/cases/`. `tests/cases.rs` gives their format.

use std::path::{Path, PathBuf};

/// A line of a case, and its number in the file.
pub type Numbered = (usize, String);

pub fn entries(folder: &Path) -> Vec<PathBuf> {
    let mut paths: Vec<_> =
        std::fs::read_dir(folder).into_iter().flatten().map(|entry| entry.unwrap().path()).collect();
    paths.sort();
    paths
}

/// Each case's title, and its lines after the preamble's.
pub fn read_cases(file: &Path) -> Vec<(String, Vec<Numbered>)> {
    cases_in(&std::fs::read_to_string(file).unwrap())
}

pub fn cases_in(text: &str) -> Vec<(String, Vec<Numbered>)> {
    let (mut preamble, mut cases) = (Vec::new(), Vec::<(String, Vec<Numbered>)>::new());
    for (number, line) in (1..).zip(text.lines().map(str::trim)) {
        if let Some(title) = line.strip_prefix("== ") {
            cases.push((title.to_owned(), preamble.clone()));
        } else if !line.is_empty() && !line.starts_with('#') {
            cases.last_mut().map_or(&mut preamble, |(_, lines)| lines).push((number, line.to_owned()));
        }
    }
    cases
}

/// The scenario and the settings of a case's last `game` line.
pub fn game_of(lines: &[Numbered]) -> Option<(&str, Vec<(String, String)>)> {
    let mut words = lines.iter().rev().find_map(|(_, line)| line.strip_prefix("game "))?.split_whitespace();
    let scenario = words.next()?;
    Some((
        scenario,
        words.filter_map(|word| word.split_once('=')).map(|(key, value)| (key.to_owned(), value.to_owned())).collect(),
    ))
}
