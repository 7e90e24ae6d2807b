//! What can go wrong with a file, and what the player can do about it.

use std::io;
use std::path::{Path, PathBuf};

use itertools::Itertools;

use crate::engine::{Fault, Refusal};

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("{}", .0.iter().format("\n"))]
    Faults(Vec<Fault>),
    #[error("{} is open in another Galloper. Close that one, or look on with `galloper watch`", .0.display())]
    Locked(PathBuf),
    /// A line in the middle of a save cannot be read. [`Session::recover`](super::Session::recover) copies what comes before.
    #[error("{0}. The file is untouched; `galloper recover SAVE --out COPY` copies the game up to that line")]
    Damaged(Fault),
    #[error(transparent)]
    Refused(#[from] Refusal),
}

impl From<Fault> for Error {
    fn from(fault: Fault) -> Self {
        Self::Faults(vec![fault])
    }
}

impl From<Vec<Fault>> for Error {
    fn from(faults: Vec<Fault>) -> Self {
        Self::Faults(faults)
    }
}

pub(super) fn fault(path: &Path, cause: impl std::fmt::Display) -> Fault {
    Fault::new(path.display(), None, cause)
}

/// Turns the system's error into a player's words.
pub(super) fn io_fault(path: &Path) -> impl Fn(io::Error) -> Fault {
    move |error| match error.kind() {
        io::ErrorKind::NotFound => fault(path, "there is no such file or folder"),
        io::ErrorKind::AlreadyExists => fault(path, "it exists already, and is never overwritten"),
        io::ErrorKind::StorageFull | io::ErrorKind::QuotaExceeded | io::ErrorKind::FileTooLarge => {
            fault(path, "the disk is full")
        }
        // Windows only says that access is denied.
        io::ErrorKind::IsADirectory | io::ErrorKind::PermissionDenied if path.is_dir() => {
            fault(path, "it is a folder, not a file")
        }
        _ => fault(path, error),
    }
}
