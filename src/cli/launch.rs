//! The program as it is started from the desktop: by a double click, or with files dropped on it.

use std::io::{self, IsTerminal};
use std::path::PathBuf;
use std::thread;

use anyhow::Result;
use clap::Parser;

use crate::tui::{self, App, Context};

/// A command line that names no subcommand, but only files.
#[derive(Parser)]
pub struct Dropped {
    #[arg(required = true)]
    pub files: Vec<PathBuf>,
    #[arg(long)]
    pub ascii: bool,
}

impl Dropped {
    /// A word that is no file is more likely a misspelt subcommand.
    pub fn from_arguments() -> Option<Self> {
        Self::try_parse().ok().filter(|dropped| dropped.files.first().is_some_and(|file| file.exists()))
    }
}

pub fn run(files: &[PathBuf], cx: Context) -> Result<()> {
    // Before any save is locked.
    tui::check_terminal()?;
    Ok(tui::run(App::opening(cx, |cx| tui::open_files(files, cx)))?)
}

/// A window that Windows opens for a program closes with it. After an error or a panic, this keeps it open to be read.
pub struct Window {
    pub has_error: bool,
}

impl Drop for Window {
    fn drop(&mut self) {
        let is_watched = io::stdin().is_terminal() && io::stderr().is_terminal();
        if cfg!(windows) && is_watched && (self.has_error || thread::panicking()) {
            super::complain("\nPress Enter to close Galloper.");
            io::stdin().read_line(&mut String::new()).ok();
        }
    }
}
