//! A game that is open for play, and its save.

use std::cell::OnceCell;
use std::path::Path;

use itertools::Itertools;

use super::error::fault;
use super::files::{folder_of, write_new};
use super::journal::{Journal, Lock};
use super::{Error, Home, Options, Reader, ScenarioFile, full_path};
use crate::engine::{Author, Fault, Game, Header, Id, Logged, Move, NotPlayed, Refusal, Seen, from_record, to_record};
use crate::opponent::{self, Styles, Weights};

pub struct Session {
    game: Box<dyn Game>,
    header: String,
    journal: Journal,
    /// The records of the steps that are not yet on disk.
    unsaved: String,
    /// They are read when the opponent first plays.
    weights: OnceCell<Result<Weights, Fault>>,
}

impl Session {
    /// Makes the save of a new game, and opens it. It never overwrites.
    pub fn create(path: &Path, header: &Header) -> Result<Self, Error> {
        let record = to_record(&super::campaign::with_fresh_stamp(path, header)).map_err(|cause| fault(path, cause))?;
        write_new(path, format!("{record}\n").as_bytes())?;
        Self::open(path)
    }

    pub fn open(path: &Path) -> Result<Self, Error> {
        if !super::is_save(path) {
            // It says why not, and no lock file is left beside something that is not a game.
            Reader::open(path)?;
        }
        let lock = Lock::take(path)?;
        let Reader { game, header, position, .. } = Reader::open(path)?;
        Ok(Self {
            game,
            header,
            journal: Journal::new(path, position, lock),
            unsaved: String::new(),
            weights: OnceCell::new(),
        })
    }

    /// Copies a damaged save, as far as it can be read, to a new file, and opens the copy.
    pub fn recover(damaged: &Path, copy: &Path) -> Result<Self, Error> {
        let (mut reader, _) = Reader::salvage(damaged)?;
        write_whole(copy, &reader.header, reader.game.as_mut())?;
        Self::open(copy)
    }

    pub(super) fn header(&self) -> Result<Header, Fault> {
        from_record(&self.header).map_err(|cause| fault(self.path(), cause))
    }

    pub fn path(&self) -> &Path {
        &self.journal.path
    }

    pub fn game(&self) -> &dyn Game {
        self.game.as_ref()
    }

    /// Plays a step in memory. Call [`Session::save`] before showing its result.
    ///
    /// Even a refusal may leave something to save: see [`Game::play`].
    pub fn play(&mut self, mv: &Move) -> Result<Option<Logged>, NotPlayed> {
        if let Some(side) = mv.asks_opponent().filter(|_| self.game.has_an_opponent()) {
            return self.play_auto(&mv.by, side);
        }
        let Some(file) = mv.file_to_reload() else { return self.change(|game| game.play(mv)) };
        let mut mv = mv.clone();
        mv.tables = Some(self.tables_in(&file).map_err(Refusal::new)?.tables().into());
        self.change(|game| game.play(&mv))
    }

    pub fn weights(&self) -> Result<&Weights, Refusal> {
        self.weights.get_or_init(|| Home::find().weights()).as_ref().map_err(Refusal::new)
    }

    /// The step is returned as whoever asked for it may know it.
    fn play_auto(&mut self, by: &Author, side: Option<Id>) -> Result<Option<Logged>, NotPlayed> {
        let decision = opponent::decide_auto(self.game(), by, side.as_ref(), self.weights()?)?;
        decision.play(|mv| self.change(|game| game.play(mv)))?;
        let latest = self.game.numbered_steps(&by.viewer).next().filter(|(number, _)| *number == self.game.steps().0);
        Ok(Some(latest.map(|(_, logged)| logged).unwrap_or_default()))
    }

    /// See [`opponent::play_out`].
    pub fn play_out(&mut self, styles: &Styles, weights: &Weights) -> Result<(), Refusal> {
        self.change(|game| opponent::play_out(game, styles, weights))
    }

    /// Checks a rules file or a scenario, which is looked for beside the save first.
    fn tables_in(&self, name: &str) -> Result<Header, Error> {
        let (home, folder) = (Home::find(), folder_of(self.path()));
        let beside = [folder.join(name), folder.join(format!("{name}.ron"))];
        let file = match beside.iter().find(|path| path.is_file() && !super::is_save(path)) {
            Some(path) => ScenarioFile::read(path)?,
            None => ScenarioFile::find(&home, name)?,
        };
        let (header, system) = (file.header(&home, &Options::default())?, &self.game.scenario().system);
        if header.scenario.system != *system {
            let cause = format!("it is for `{}`, and this is a game of `{system}`", header.scenario.system);
            return Err(Fault::new(name, None, cause).into());
        }
        Ok(header)
    }

    /// See [`Game::give_up`].
    pub fn give_up(&mut self, mv: &Move, seen: &[Seen]) -> Result<(), Refusal> {
        self.change(|game| game.give_up(mv, seen))
    }

    fn change<T>(&mut self, change: impl FnOnce(&mut dyn Game) -> T) -> T {
        let outcome = change(self.game.as_mut());
        self.unsaved.extend(self.game.take_new_records().iter().flat_map(|record| [record, "\n"]));
        outcome
    }

    /// What is on disk, to compare with what a [`Reader`] has read.
    pub fn version(&self) -> super::Version {
        self.journal.version()
    }

    pub fn is_saved(&self) -> bool {
        self.unsaved.is_empty()
    }

    /// Writes and syncs every step played so far, and returns anything that the player should be told.
    ///
    /// On a fault the game stays whole in memory: save again later, or [elsewhere](Session::save_as).
    pub fn save(&mut self) -> Result<Option<String>, Fault> {
        if self.is_saved() {
            return Ok(None);
        }
        let torn_to = self.journal.append(&self.unsaved)?;
        self.unsaved.clear();
        Ok(torn_to.map(|path| {
            format!("The save ended in half a step, never shown as done. It has been moved to {}.", path.display())
        }))
    }

    /// Writes the whole game to a new file, and carries on there.
    pub fn save_as(&mut self, path: &Path) -> Result<(), Error> {
        write_whole(path, &self.header, self.game.as_mut())?;
        // A deleted save may be written again under its old name, whose lock is already held.
        let position = Reader::open(path)?.position;
        if full_path(path).ok() == full_path(self.path()).ok() {
            self.journal.restart(position);
        } else {
            self.journal = Journal::new(path, position, Lock::take(path)?);
        }
        self.unsaved.clear();
        Ok(())
    }
}

fn write_whole(path: &Path, header: &str, game: &mut dyn Game) -> Result<(), Fault> {
    let records = game.records().map_err(|cause| fault(path, cause))?;
    let text = [header].into_iter().chain(records.iter().map(String::as_str)).chain([""]).join("\n");
    write_new(path, text.as_bytes())
}
