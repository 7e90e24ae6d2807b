//! Importing on screen: choose files and rules, see how they were understood, and put right what was not.
//!
//! The [`Job`] is kept in the [`Context`], where the menus over its screen reach it.

mod choosing;
mod review;

use std::path::{Path, PathBuf};

use self::review::Review;
use super::{Action, Context};
use crate::engine::{Scenario, View, Viewer};
use crate::store::roster::{Answers, Attempt, Importer, Roster};
use crate::store::{self, Error, Home};

/// An import that is being put together.
pub struct Job {
    home: Home,
    /// Where the latest file came from.
    folder: PathBuf,
    rosters: Vec<Roster>,
    answers: Answers,
    /// The answers as they are on disk.
    remembered: Answers,
    /// The scenario that the forces join.
    base: Scenario,
    /// In the force builder, the place of the side under the cursor.
    builders_side: Option<usize>,
    /// The latest attempt, with the umpire's view of it if it succeeded.
    outcome: Option<(Attempt, Option<View>)>,
}

impl Job {
    fn new(cx: &Context, base: Scenario, builders_side: Option<usize>) -> Result<Self, Error> {
        let remembered = Answers::remembered(&cx.home)?;
        let (home, answers, folder) = (cx.home.clone(), remembered.clone(), cx.folder.clone());
        Ok(Self { home, folder, rosters: Vec::new(), answers, remembered, base, builders_side, outcome: None })
    }

    /// Reads a file, or enters a folder.
    fn take(&mut self, path: &Path) -> Result<(), Error> {
        let path = store::full_path(path).unwrap_or(path.to_owned());
        if path.is_dir() {
            self.folder = path;
        } else {
            self.rosters.push(Roster::read(&choosing::name_of(&path), &store::read_bytes(&path)?)?);
            self.folder = path.parent().unwrap_or(&self.folder).to_owned();
        }
        Ok(())
    }

    /// A list builder's file is one side, so the other is wanted at once.
    fn wants_a_file(&self) -> bool {
        self.rosters.len() < 2 && self.rosters.iter().all(|roster| roster.builder().is_some())
    }

    fn importer(&self) -> Importer<'_> {
        Importer { home: &self.home, rosters: &self.rosters, answers: &self.answers }
    }

    fn try_again(&mut self) -> Result<(), Error> {
        let attempt = self.importer().attempt(&self.base, self.builders_side.unwrap_or(0))?;
        let view = attempt.import.as_ref().map(|import| import.game.view(&Viewer::Umpire));
        self.outcome = Some((attempt, view));
        Ok(())
    }
}

/// From the home screen, which asks for the rules too.
pub fn open(cx: &mut Context) -> Action {
    begin(cx, Scenario::default(), None)
}

/// From the force builder, for the side at the place `side`.
pub fn add_to(cx: &mut Context, scenario: Scenario, side: usize) -> Action {
    begin(cx, scenario, Some(side))
}

/// With files that were dropped on the program. A folder among them is where to look for more.
pub fn open_files(paths: &[PathBuf], cx: &mut Context) -> Result<Action, Error> {
    let mut job = Job::new(cx, Scenario::default(), None)?;
    paths.iter().try_for_each(|path| job.take(path))?;
    let job = cx.import.insert(job);
    if job.wants_a_file() { Ok(choosing::file(job)) } else { choosing::rules(job) }
}

fn begin(cx: &mut Context, base: Scenario, builders_side: Option<usize>) -> Action {
    let action = Job::new(cx, base, builders_side).map(|job| choosing::file(cx.import.insert(job)));
    cx.or_warn(action.map_err(|error| error.to_string()))
}

/// Does something to the job. A refusal is shown, and leaves the dialog open.
fn on_job(cx: &mut Context, work: impl FnOnce(&mut Job) -> Result<Action, Error>) -> Action {
    let reply = cx.import.as_mut().map_or(Ok(Action::Close), work);
    cx.or_warn(reply.map_err(|error| error.to_string()))
}

/// Tries the import, and opens its screen unless that is open already.
fn review(job: &mut Job) -> Result<Action, Error> {
    let is_open = job.outcome.is_some();
    job.try_again()?;
    Ok(if is_open { Action::Close } else { Action::push(Review::default()).after_closing() })
}
