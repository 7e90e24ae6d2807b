//! The menus of an import: its files, its rules, and what a column or a word means.

use std::path::{Path, PathBuf};

use itertools::Itertools;

use super::{Job, on_job, review};
use crate::engine::{Scenario, Viewer};
use crate::store::roster::{self, Reading, Topic};
use crate::store::{self, Error};
use crate::tui::popups::{Menu, Prompt};
use crate::tui::widgets::Choice;
use crate::tui::{Action, Context};

/// Lists the job's folder.
pub fn file(job: &Job) -> Action {
    let folder = job.folder.clone();
    let choice = |path: PathBuf| {
        let (name, detail) = (name_of(&path), if roster::is_roster(&path) { "" } else { "folder" });
        Choice::new(Some(path), name, detail)
    };
    let is_second = job.outcome.is_none() && !job.rosters.is_empty();
    let done = is_second.then(|| Choice::new(None, "No other file", "go on with one"));
    let up = folder.parent().map(|parent| Choice::new(Some(parent.to_owned()), "..", "the folder above"));
    let downloads =
        store::downloads().filter(|it| *it != folder).map(|it| Choice::new(Some(it), "Downloads", "folder"));
    let paths = roster::rosters_and_folders(&folder).into_iter();
    let paths = paths.sorted_by_key(|path| job.rosters.iter().any(|roster| roster.name == name_of(path)));
    let whose = if job.rosters.is_empty() { "Choose a list or spreadsheet" } else { "Choose the other side's list" };
    let title = format!("{whose}, or type its path: {}", folder.display());
    let choices = paths.map(choice).chain(done).chain(downloads).chain(up);
    let menu = Menu::staying(&title, choices, |path: Option<PathBuf>, cx| on_job(cx, |job| take(job, path.as_deref())));
    Action::push(menu.or_typed(move |typed| {
        typed.contains(std::path::is_separator).then(|| Some(folder.join(store::typed_path(typed))))
    }))
}

pub fn name_of(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into_owned()
}

/// Takes a file or enters a folder, and goes on to whatever is still to be chosen.
fn take(job: &mut Job, path: Option<&Path>) -> Result<Action, Error> {
    if let Some(path) = path {
        job.take(path)?;
        if path.is_dir() {
            return Ok(file(job).after_closing());
        }
    }
    if job.outcome.is_some() || job.builders_side.is_some() {
        return review(job);
    }
    Ok(if path.is_some() && job.wants_a_file() { file(job) } else { rules(job)? }.after_closing())
}

pub fn rules(job: &Job) -> Result<Action, Error> {
    let listings = job.home.listings();
    let choices = job.importer().games_by_fit()?.into_iter().map(|(id, game)| {
        let listed = listings.iter().find(|listing| listing.id == id).map(|listing| listing.title.clone());
        Choice::new(game.scenario().clone(), listed.unwrap_or_else(|| game.view(&Viewer::Table).about.title), id)
    });
    Ok(Action::push(Menu::staying("For which rules? The best fit comes first", choices, |base: Scenario, cx| {
        on_job(cx, |job| {
            job.base = base;
            review(job)
        })
    })))
}

/// Asks what a column or a word means.
pub fn meaning(job: &Job, reading: &Reading) -> Action {
    let (topic, is_answered) = (reading.topic.clone(), job.answers.get(&reading.topic).is_some());
    let title = match &topic {
        Topic::Column(title) => format!("What does the column `{title}` hold?"),
        Topic::Word(word) => format!("What does `{word}` mean?"),
        Topic::Strength => "What strength have the units that are given none?".to_owned(),
    };
    let answer = move |meaning: Option<&str>, cx: &mut Context| {
        on_job(cx, |job| {
            job.answers.give(&topic, meaning);
            review(job)
        })
    };
    if reading.choices.is_empty() {
        let prompt = Prompt::new(&title, "Type a number, or nothing to take your answer back.", "", move |text, cx| {
            if !text.is_empty() && text.parse::<u32>().is_err() {
                return Err(format!("`{text}` is not a whole number"));
            }
            answer(Some(text).filter(|text| !text.is_empty()), cx);
            Ok(Action::Stay)
        });
        return Action::push(prompt.taking_blank());
    }
    let choice =
        |word: &String| Choice::new(Some(word.clone()), word, if *word == reading.meaning { "now" } else { "" });
    let back = is_answered.then(|| Choice::new(None, "Take my answer back", ""));
    let menu = Menu::staying(&title, reading.choices.iter().map(choice).chain(back), move |it: Option<String>, cx| {
        answer(it.as_deref(), cx)
    });
    // A word may mean several things at once, or a type that only the players know.
    let (choices, is_word) = (reading.choices.clone(), matches!(reading.topic, Topic::Word(_)));
    Action::push(menu.or_typed(move |typed| {
        let is_listed = choices
            .iter()
            .map(String::as_str)
            .chain(["take my answer back"])
            .any(|it| it.contains(&typed.to_lowercase()));
        (is_word && !is_listed).then(|| Some(typed.trim().to_owned()))
    }))
}
