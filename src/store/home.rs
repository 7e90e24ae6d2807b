//! The player's own folders.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use directories::ProjectDirs;
use itertools::Itertools;

use super::files::{free_path, ron_files, stem_of};
use super::is_save;
use super::paths::{full_path, with_native_separators};

const REMEMBERED_GAMES: usize = 20;

#[derive(Clone, Debug)]
pub struct Home {
    /// Saved games.
    pub data: PathBuf,
    /// The player's scenarios, rules and tables, laid out as `assets/` is.
    pub config: PathBuf,
}

#[derive(Clone, Debug)]
pub struct SavedGame {
    pub path: PathBuf,
    pub name: String,
    pub played: SystemTime,
}

/// Where a browser puts the files that it fetches.
pub fn downloads() -> Option<PathBuf> {
    directories::UserDirs::new()?.download_dir().filter(|folder| folder.is_dir()).map(Path::to_owned)
}

impl Home {
    /// `GALLOPER_HOME`, or else the platform's folders.
    pub fn find() -> Self {
        match (std::env::var_os("GALLOPER_HOME").filter(|home| !home.is_empty()), ProjectDirs::from("", "", "galloper"))
        {
            (Some(home), _) => Self::at(Path::new(&home)),
            (None, Some(folders)) => Self { data: folders.data_dir().into(), config: folders.config_dir().into() },
            (None, None) => Self::at(Path::new("galloper")),
        }
    }

    pub fn at(folder: &Path) -> Self {
        let folder = with_native_separators(folder);
        Self { data: folder.clone(), config: folder }
    }

    /// Where the player's own copy of a file such as `totw/fire.ron` is, or would be.
    pub fn own_file(&self, name: &str) -> PathBuf {
        with_native_separators(&self.config.join(name))
    }

    /// Where a new game goes unless the player says otherwise.
    pub fn new_save(&self, name: &str) -> PathBuf {
        free_path(&self.data.join("games"), name)
    }

    /// Where a scenario that the player has built goes, so that it is listed.
    pub fn new_scenario(&self, name: &str) -> PathBuf {
        free_path(&self.config.join("scenarios"), &name.to_lowercase())
    }

    /// The games in the home folder, and those lately played elsewhere, latest first.
    pub fn games(&self) -> Vec<SavedGame> {
        let paths = ron_files(&self.data.join("games")).into_iter().chain(self.recent());
        let saves = paths.filter_map(|path| full_path(&path).ok()).unique().filter(|path| is_save(path));
        let games = saves.filter_map(|path| {
            let played = path.metadata().and_then(|metadata| metadata.modified()).ok()?;
            Some(SavedGame { name: stem_of(&path), played, path })
        });
        games.sorted_by(|a, b| b.played.cmp(&a.played)).collect()
    }

    /// Lists a game on the home screen, wherever it is. That is only a convenience, so failure is ignored.
    pub fn remember(&self, save: &Path) {
        let paths = full_path(save).into_iter().chain(self.recent()).unique().take(REMEMBERED_GAMES);
        let list = paths.map(|path| path.display().to_string()).join("\n");
        fs::create_dir_all(&self.data).and_then(|()| fs::write(self.data.join("recent.txt"), list)).ok();
    }

    fn recent(&self) -> Vec<PathBuf> {
        fs::read_to_string(self.data.join("recent.txt")).unwrap_or_default().lines().map(PathBuf::from).collect()
    }
}
