//! The manual is true: its commands run as written, its links lead somewhere, and its reference is current.

use std::fs;
use std::path::{Path, PathBuf};

use galloper::harness::store::{Home, ListingKind};

use crate::support::Program;

fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
}

fn pages() -> Vec<(PathBuf, String)> {
    let docs = ["docs", "docs/reference"]
        .into_iter()
        .flat_map(|folder| root().join(folder).read_dir().unwrap())
        .map(|entry| entry.unwrap().path());
    let pages = docs
        .chain([root().join("README.md")])
        .filter(|path| path.extension().is_some_and(|extension| extension == "md"));
    pages.map(|path| (path.clone(), fs::read_to_string(path).unwrap())).collect()
}

/// The language and the text of each fenced block.
fn blocks(page: &str) -> impl Iterator<Item = (&str, &str)> {
    page.split("\n```").skip(1).step_by(2).filter_map(|block| block.split_once('\n'))
}

/// The arguments of a command that means the same to a Unix shell, to PowerShell and to the Command Prompt.
fn portable_arguments(command: &str) -> Vec<String> {
    let mut unquoted = command.split('"').step_by(2);
    let is_portable = unquoted.all(|part| !part.contains(|c| "<>|&;'*~(),#^".contains(c)))
        && !command.contains(['$', '%', '`', '\\']);
    assert!(is_portable, "`{command}` needs a particular shell");
    shell_words::split(command.strip_prefix("galloper ").expect("every command is Galloper's own")).unwrap()
}

/// Each page starts in an empty folder. A block that is headed with a file's name is saved there, and a `galloper`
/// block is played on the page's latest new game.
#[test]
fn every_command_runs_as_written_in_any_shell() {
    let mut run = 0;
    for (path, page) in pages() {
        let (program, mut save) = (Program::new(), "");
        for (heading, text) in blocks(&page) {
            println!("{}:\n{text}", path.display());
            match heading {
                // Cargo's own commands are the ones that built and started this test.
                "sh" if text.starts_with("cargo ") => continue,
                "sh" => {
                    for arguments in text.lines().map(portable_arguments) {
                        program.ok(&arguments.iter().map(String::as_str).collect::<Vec<_>>(), "");
                    }
                    save = text
                        .rsplit_once("--save ")
                        .and_then(|(_, rest)| rest.split_whitespace().next())
                        .unwrap_or(save);
                }
                "galloper" => drop(program.ok(&["run", save], text)),
                _ if let Some((_, file)) = heading.split_once(' ') => program.write(file, text),
                _ => continue,
            }
            run += 1;
        }
    }
    assert!(run > 10);
}

#[test]
fn every_link_leads_somewhere() {
    for (path, page) in pages() {
        let links =
            page.split("](").skip(1).filter_map(|rest| rest.split(')').next()).filter(|link| !link.starts_with("http"));
        for link in links {
            let (file, heading) = link.split_once('#').unwrap_or((link, ""));
            let target = if file.is_empty() { path.clone() } else { path.with_file_name(file) };
            assert!(target.exists(), "{}: {link}", path.display());
            let anchor = |line: &str| {
                line.trim_start_matches(['#', ' '])
                    .to_lowercase()
                    .replace(' ', "-")
                    .replace(|c: char| !c.is_alphanumeric() && c != '-', "")
            };
            let has_heading = || {
                fs::read_to_string(&target)
                    .unwrap()
                    .lines()
                    .any(|line| line.starts_with('#') && anchor(line) == heading)
            };
            assert!(heading.is_empty() || has_heading(), "{}: {link}", path.display());
        }
    }
}

#[test]
fn the_reference_is_what_the_program_writes() {
    let program = Program::new();
    let mut systems: Vec<String> = Home::at(program.folder())
        .listings()
        .into_iter()
        .filter(|listing| listing.kind != ListingKind::Rules)
        .map(|listing| listing.system)
        .collect();
    systems.sort();
    systems.dedup();
    for system in systems {
        let (path, written) =
            (root().join(format!("docs/reference/{system}.md")), program.ok(&["reference", &system], ""));
        if std::env::var_os("GALLOPER_UPDATE").is_some() {
            fs::write(&path, &written).unwrap();
        }
        assert!(
            fs::read_to_string(&path).is_ok_and(|page| page == written),
            "{} is stale: run with GALLOPER_UPDATE=1",
            path.display()
        );
    }
}

/// `tests/cases.rs` plays it.
#[test]
fn the_example_of_a_rule_set_is_the_one_that_is_compiled() {
    let read = |file: &str| fs::read_to_string(root().join(file)).unwrap();
    let page = read("docs/adding-a-rule-set.md");
    let (_, shown) = blocks(&page).find(|(language, _)| *language == "rust").unwrap();
    assert_eq!(shown.trim(), read("docs/example/volley.rs").trim());
}
