//! A scenario made ready for Galloper to play every side.

use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering};

use super::{Error, Home, Options, ScenarioFile, Session};
use crate::engine::{Fault, Header, Id, Refusal, Viewer, text};
use crate::opponent::{self, Balance, Games, Style, Weights};

impl Home {
    /// The opponent's weights: the player's own copy, if he has made one.
    pub fn weights(&self) -> Result<Weights, Fault> {
        self.data_file(Weights::FILE).unwrap_or_else(|| Err(Fault::new(Weights::FILE, None, "it is missing")))?.parse()
    }
}

pub struct Contest {
    pub header: Header,
    /// Each side's id and style,
    pub styles: Vec<(Id, Style)>,
    /// and its name.
    pub names: Vec<String>,
    weights: Weights,
    is_called_off: AtomicBool,
}

impl Contest {
    /// Sides that `plays` does not name are played as well as Galloper can.
    pub fn new(home: &Home, file: &ScenarioFile, mut options: Options, plays: &[(Id, Style)]) -> Result<Self, Error> {
        let refuse = |cause: String| Error::from(Fault::new(&file.name, None, cause));
        let as_written = file.game(home, &options)?;
        if !as_written.has_an_opponent() {
            return Err(refuse("Galloper plays both sides only of a battle, and this is not one that it can".into()));
        }
        let (victory, view) = (&file.scenario.victory, as_written.view(&Viewer::Umpire));
        if !victory.ends_the_game() {
            return Err(refuse("it has no victory rule: give `victory` a last turn in `turns`, or `losses`".into()));
        }
        if let Some((side, _)) = plays.iter().find(|(side, _)| view.sides().all(|known| known.id != *side)) {
            return Err(refuse(text::unknown("side", side.as_str(), view.sides().map(|known| known.id.as_str()))));
        }
        options.settings.push(("positions".to_owned(), "yes".to_owned()));
        let style = |side: &Id| plays.iter().rfind(|(id, _)| id == side).map_or(Style::Best, |(_, style)| *style);
        Ok(Self {
            header: file.header(home, &options)?,
            styles: view.sides().map(|side| (side.id.clone(), style(&side.id))).collect(),
            names: view.sides().map(|side| side.name.clone()).collect(),
            weights: home.weights()?,
            is_called_off: AtomicBool::new(false),
        })
    }

    /// See [`opponent::measure`].
    pub fn measure(&self, count: u32, on_game: &(dyn Fn() + Sync)) -> Result<Balance, Refusal> {
        let Self { header, styles, weights, is_called_off, .. } = self;
        opponent::measure(&Games { header, count, styles, weights, is_called_off }, on_game)
    }

    /// Has [`Contest::measure`], on another thread, give up after the games that are under way.
    pub fn call_off(&self) {
        self.is_called_off.store(true, Ordering::Relaxed);
    }

    /// Plays the game that has this seed again, into a new save.
    pub fn keep(&self, seed: u64, path: &Path) -> Result<(), Error> {
        let mut header = self.header.clone();
        header.seed = seed;
        let mut session = Session::create(path, &header)?;
        session.play_out(&self.styles, &self.weights).map_err(|refusal| super::error::fault(path, refusal))?;
        Ok(session.save().map(drop)?)
    }
}
