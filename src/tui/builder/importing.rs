//! Finds a spreadsheet, and adds its forces to the draft.

use std::path::{Path, PathBuf};

use super::asking::{Reply, on_draft};
use super::draft::ScenarioDraft;
use crate::engine::Scenario;
use crate::store::roster::{self, Roster};
use crate::store::{self, Error};
use crate::tui::popups::{Menu, Pager};
use crate::tui::widgets::{Choice, wrapped};
use crate::tui::{Action, Theme};

/// Lists a folder. Forces go to the side at the place `side` if their roster names none.
pub fn browse(folder: PathBuf, side: usize) -> Action {
    let choice = |path: PathBuf| {
        let name = path.file_name().unwrap_or_default().to_string_lossy().into_owned();
        let detail = if roster::is_roster(&path) { "" } else { "folder" };
        Choice::new(path, name, detail)
    };
    let up = folder.parent().map(|parent| Choice::new(parent.to_owned(), "..", "the folder above"));
    let choices = roster::rosters_and_folders(&folder).into_iter().map(choice).chain(up);
    let title = format!("Choose a roster, or type its path: {}", folder.display());
    let menu = Menu::staying(&title, choices, move |path: PathBuf, cx| {
        if path.is_dir() {
            return browse(path.canonicalize().unwrap_or(path), side).after_closing();
        }
        let reply = on_draft(cx, |draft| import(draft, &path, side));
        cx.or_warn(reply)
    });
    Action::push(
        menu.or_typed(move |typed| {
            typed.contains(std::path::is_separator).then(|| folder.join(store::typed_path(typed)))
        }),
    )
}

/// A roster with faults leaves the list open under them, to try again.
fn import(draft: &mut ScenarioDraft, path: &Path, side: usize) -> Reply {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    let bytes = store::read_bytes(path).map_err(Error::from);
    match bytes.and_then(|bytes| Roster { name: &name, bytes: &bytes }.import(&draft.home, &draft.scenario, side)) {
        Ok(import) => {
            let joined = Scenario { title: draft.scenario.title.clone(), ..import.file.scenario };
            draft.change(format_args!("importing {name}"), |scenario| *scenario = joined)?;
            Ok(page(&format!("Imported {name}"), import.remarks.join("\n")).after_closing())
        }
        Err(faults) => Ok(page("Nothing was imported", faults.to_string())),
    }
}

fn page(title: &str, text: String) -> Action {
    Action::push(Pager::new(title, move |width| wrapped(&text, width, Theme::PLAIN)))
}
