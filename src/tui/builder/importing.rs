//! Finds a spreadsheet, and adds its forces to the draft.

use std::path::{Path, PathBuf};

use ratatui::Frame;
use ratatui::layout::Rect;

use super::dialog::{Dialog, Next, Page, Reply, WIDE, picker_keys};
use super::draft::ScenarioDraft;
use crate::engine::Scenario;
use crate::store::roster::{self, Roster};
use crate::store::{self, Error};
use crate::tui::widgets::{Choice, Picked, Picker, popup};
use crate::tui::{Input, KeyHint};

const HEIGHT: u16 = 16;

pub struct Browser {
    folder: PathBuf,
    picker: Picker<PathBuf>,
    /// Where forces go if the roster names no side.
    side: usize,
}

impl Browser {
    pub fn new(side: usize) -> Self {
        Self::at(std::env::current_dir().unwrap_or_default(), side)
    }

    fn at(folder: PathBuf, side: usize) -> Self {
        let choice = |path: PathBuf| {
            let name = path.file_name().unwrap_or_default().to_string_lossy().into_owned();
            let detail = if roster::is_roster(&path) { "" } else { "folder" };
            Choice::new(path, name, detail)
        };
        let up = folder.parent().map(|parent| Choice::new(parent.to_owned(), "..", "the folder above"));
        Self {
            picker: Picker::new(roster::rosters_and_folders(&folder).into_iter().map(choice).chain(up)),
            folder,
            side,
        }
    }

    fn open(&self, path: &Path, draft: &mut ScenarioDraft) -> Reply {
        if path.is_dir() {
            return Ok(Next::Become(Box::new(Self::at(path.canonicalize().unwrap_or(path.to_owned()), self.side))));
        }
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        let bytes = store::read_bytes(path).map_err(Error::from);
        match bytes
            .and_then(|bytes| Roster { name: &name, bytes: &bytes }.import(&draft.home, &draft.scenario, self.side))
        {
            Ok(import) => {
                let joined = Scenario { title: draft.scenario.title.clone(), ..import.file.scenario };
                draft.change(format_args!("importing {name}"), |scenario| *scenario = joined)?;
                Ok(Next::Become(Box::new(Page::new(&format!("Imported {name}"), import.remarks.join("\n")))))
            }
            Err(faults) => Ok(Next::open(Page::new("Nothing was imported", faults.to_string()))),
        }
    }
}

impl Dialog for Browser {
    fn draw(&mut self, frame: &mut Frame, area: Rect, _: &ScenarioDraft) {
        let title = format!("Choose a roster, or type its path: {}", self.folder.display());
        let inside = popup(frame, area, &title, WIDE, HEIGHT);
        self.picker.draw(frame, inside);
    }

    fn handle(&mut self, input: Input, draft: &mut ScenarioDraft) -> Reply {
        let typed = self.picker.query();
        if input == Input::Enter && typed.contains(std::path::is_separator) {
            return self.open(&self.folder.join(store::typed_path(typed)), draft);
        }
        match self.picker.handle(input) {
            Picked::Chosen(path) => self.open(&path, draft),
            Picked::Cancelled => Ok(Next::Close),
            Picked::Pending => Ok(Next::Stay),
        }
    }

    fn keys(&self) -> Vec<KeyHint> {
        picker_keys()
    }
}
