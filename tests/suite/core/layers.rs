//! Imports point one way, and only `systems` knows the systems.

use std::path::{Path, PathBuf};

fn systems() -> Vec<String> {
    let folders = Path::new(env!("CARGO_MANIFEST_DIR")).join("src/systems").read_dir().unwrap().map(Result::unwrap);
    let systems: Vec<_> =
        folders.filter(|it| it.path().is_dir()).map(|it| it.file_name().into_string().unwrap()).collect();
    assert!(!systems.is_empty());
    systems
}

/// Each layer, and those that it may import.
const LAYERS: [(&str, &[&str]); 10] = [
    ("engine", &[]),
    ("battle", &["engine"]),
    ("systems", &["engine", "battle"]),
    ("opponent", &["engine", "systems"]),
    ("store", &["engine", "systems", "opponent"]),
    ("output", &["engine", "opponent", "store"]),
    ("host", &["engine", "opponent", "store", "output"]),
    ("web", &["engine", "opponent", "store", "output", "host"]),
    ("tui", &["engine", "opponent", "store", "output", "host", "web"]),
    ("cli", &["engine", "opponent", "store", "output", "host", "web", "tui"]),
];

fn sources(folder: &str) -> Vec<(PathBuf, String)> {
    fn walk(path: PathBuf) -> Vec<PathBuf> {
        if path.is_dir() {
            path.read_dir().unwrap().flat_map(|entry| walk(entry.unwrap().path())).collect()
        } else {
            vec![path]
        }
    }
    let files = walk(Path::new(env!("CARGO_MANIFEST_DIR")).join("src").join(folder));
    assert!(!files.is_empty());
    files.into_iter().map(|path| (path.clone(), std::fs::read_to_string(path).unwrap())).collect()
}

fn assert_absent(folder: &str, forbidden: &[String]) {
    for (path, text) in sources(folder) {
        assert_eq!(forbidden.iter().find(|words| text.contains(*words)), None, "in {}", path.display());
    }
}

#[test]
fn imports_point_one_way() {
    for (layer, allowed) in LAYERS {
        let others = LAYERS.iter().map(|(other, _)| *other).filter(|other| *other != layer && !allowed.contains(other));
        assert_absent(
            layer,
            &others.map(|other| format!("crate::{other}")).chain(["use crate::{".to_owned()]).collect::<Vec<_>>(),
        );
    }
}

#[test]
fn the_rules_touch_no_terminal_file_or_clock() {
    let outside = [
        "std::fs",
        "std::io",
        "std::time",
        "std::env",
        "std::net",
        "std::process",
        "crossterm",
        "ratatui",
        "println!",
        "rand::random",
    ];
    for layer in ["engine", "battle", "systems", "opponent"] {
        assert_absent(layer, &outside.map(str::to_owned));
    }
}

#[test]
fn no_system_is_named_outside_its_own_folder() {
    let systems = systems();
    for layer in ["engine", "battle", "opponent", "tui", "output", "host", "web"] {
        assert_absent(layer, &systems.iter().map(|system| format!("\"{system}\"")).collect::<Vec<_>>());
    }
    for system in &systems {
        // A campaign may know the system in which its battles are fought.
        let others =
            systems.iter().filter(|other| *other != system && (system.as_str(), other.as_str()) != ("island", "simon"));
        assert_absent(
            &format!("systems/{system}"),
            &others.flat_map(|other| [format!("systems::{other}"), format!("super::{other}")]).collect::<Vec<_>>(),
        );
    }
}
