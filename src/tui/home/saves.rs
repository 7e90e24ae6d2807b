//! Opens saved games, and says what can be done when one will not open.

use std::path::{Path, PathBuf};
use std::time::SystemTime;

use crate::engine::text::counted;
use crate::store::{Error, SavedGame, Session, free_path, typed_path};
use crate::tui::popups::{Menu, Offer, Prompt};
use crate::tui::widgets::Choice;
use crate::tui::{Action, Screen, display};

/// Plays a save. One that is open elsewhere can be watched, and a damaged one copied.
pub fn open_save(path: &Path) -> Action {
    let path = path.to_owned();
    match Session::open(&path) {
        Ok(session) => Action::open(session),
        Err(Error::Locked(_)) => Action::push(
            Offer::new(
                "In play elsewhere",
                format!("{} is open in another Galloper, and only one may write it.", path.display()),
            )
            .way('w', "Watch it from here", move |_| watch(&path)),
        ),
        Err(Error::Damaged(fault)) => Action::push(
            Offer::new("Damaged save", format!("This save cannot be read to its end. {fault}. The file is untouched."))
                .way('c', "Copy the game up to that line, and play on in the copy", move |_| recover(&path)),
        ),
        Err(error) => failed(error),
    }
}

fn recover(damaged: &Path) -> Action {
    let name = format!("{}-recovered", damaged.file_stem().unwrap_or_default().to_string_lossy());
    let copy = free_path(damaged.parent().unwrap_or(Path::new("")), &name);
    Session::recover(damaged, &copy).map_or_else(failed, Action::open)
}

fn watch(path: &Path) -> Action {
    shown(display::watch(path, "table"))
}

pub fn replay(path: &Path) -> Action {
    shown(display::replay(path, "table"))
}

pub fn demonstration() -> Action {
    shown(display::demonstration())
}

fn shown(screen: Result<impl Screen + 'static, Error>) -> Action {
    screen.map_or_else(failed, Action::push)
}

pub fn failed(error: impl ToString) -> Action {
    Action::push(Offer::new("It cannot be opened", error))
}

/// Lets the player choose a save, or type the path of one, and does `then` with it.
pub fn choose(title: &str, games: &[SavedGame], then: fn(&Path) -> Action) -> Action {
    let saved = games.iter().map(|game| {
        Choice::new(
            (Some(game.path.clone()), then),
            &game.name,
            format!("{}, {}", ago(game.played), game.path.display()),
        )
    });
    let other = Choice::new((None::<PathBuf>, then), "Another file", "Type its path");
    Action::push(Menu::new(title, saved.chain([other]), |(path, then), _| match path {
        Some(path) => then(&path),
        None => Action::push(Prompt::new("Open", "The path of a saved game:", "", move |path, _| {
            Ok(then(&typed_path(path)))
        })),
    }))
}

pub fn ago(time: SystemTime) -> String {
    let minutes = u32::try_from(time.elapsed().unwrap_or_default().as_secs() / 60).unwrap_or(u32::MAX);
    match minutes {
        0 => "just now".to_owned(),
        1..60 => counted(minutes, "minute ago", "minutes ago"),
        60..1440 => counted(minutes / 60, "hour ago", "hours ago"),
        _ => counted(minutes / 1440, "day ago", "days ago"),
    }
}
