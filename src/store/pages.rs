//! Writes a report, a printout or a dispatch, over nothing but an earlier one.

use std::path::{Path, PathBuf};

use super::error::fault;
use super::files::{decode, plain_stem, read_bytes, stem_of, write_file};
use crate::engine::Fault;

/// What every page that the program has ever written says at its foot.
const IMPRINT: &str = "Made with Galloper";
const HTML: [&str; 2] = ["html", "htm"];

/// What a subcommand can write.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum PageKind {
    Html,
    HtmlOrMarkdown,
}

fn ends_in(path: &Path, endings: &[&str]) -> bool {
    path.extension().is_some_and(|ending| endings.iter().any(|it| ending.eq_ignore_ascii_case(it)))
}

/// Where the screen writes a page: beside the save, as `SAVE-NAME.ENDING`.
pub fn page_path(save: &Path, name: &str, ending: &str) -> PathBuf {
    save.with_file_name(format!("{}-{}.{ending}", stem_of(save), plain_stem(name)))
}

pub fn names_html(path: &Path) -> bool {
    ends_in(path, &HTML)
}

pub fn write_page(path: &Path, text: &str, kind: PageKind) -> Result<(), Fault> {
    if path.is_file() && !super::is_save(path) && !is_a_page(&decode(&read_bytes(path)?)) {
        return Err(fault(path, "it is not a page that Galloper wrote, and is never overwritten"));
    }
    let takes_markdown = kind == PageKind::HtmlOrMarkdown;
    let fits = names_html(path) || ends_in(path, &["txt"]) || (takes_markdown && ends_in(path, &["md", "markdown"]));
    // `write_file` has a better reason for refusing a save.
    if let Some(ending) = path.extension().filter(|_| !fits && !super::is_save(path)) {
        let (ending, endings) = (ending.display(), if takes_markdown { ".html or .md" } else { ".html" });
        let cause =
            format!("Galloper cannot write .{ending}: end the name in {endings}. A browser prints a page to PDF");
        return Err(fault(path, cause));
    }
    write_file(path, text.as_bytes())
}

/// An empty file has nothing to lose.
fn is_a_page(text: &str) -> bool {
    text.trim().is_empty()
        || (text.contains(IMPRINT) && ["<!doctype html>", "# ", "**For "].iter().any(|it| text.starts_with(it)))
}
