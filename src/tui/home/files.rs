//! Opens the files that were dropped on the program, whatever they are.

use std::path::{Path, PathBuf};

use super::saves::{failed, open_save};
use super::start::Start;
use crate::store::{self, Error, ScenarioFile, roster};
use crate::tui::{Action, Context, builder, importer};

/// Opens one save, scenario or rules file, or imports any number of army lists. A fault is shown on the screen.
pub fn open_files(paths: &[PathBuf], cx: &mut Context) -> Action {
    let opened = match (paths, paths.iter().find(|path| is_a_game_file(path))) {
        ([], _) => return Action::Stay,
        (_, None) => importer::open_files(paths, cx),
        ([only], _) if store::is_save(only) => return open_save(only),
        ([only], _) => start(only, cx),
        (_, Some(game)) => {
            return failed(format!("Only army lists can be opened together. Open {} by itself.", game.display()));
        }
    };
    opened.unwrap_or_else(failed)
}

fn is_a_game_file(path: &Path) -> bool {
    let is_named_so = path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("ron"));
    is_named_so || store::is_save(path) || (!roster::is_roster(path) && store::is_ron(path))
}

/// A scenario's briefing or, for a rules file, the force builder.
fn start(path: &Path, cx: &Context) -> Result<Action, Error> {
    let file = ScenarioFile::read(path)?;
    if !file.is_rules_file() {
        return Start::new(&cx.home, file).map(Action::push);
    }
    let scenario = roster::empty_scenario(&cx.home, &path.to_string_lossy())?;
    Ok(builder::for_scenario(cx, scenario).unwrap_or_else(failed))
}
