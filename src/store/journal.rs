//! The one writer of a save: its lock, and appends that either happen whole or are cut off again.

use std::fs::{File, OpenOptions, TryLockError};
use std::io::Write;
use std::path::{Path, PathBuf};

use super::Error;
use super::error::{fault, io_fault};
use super::reader::ReadPosition;
use super::sync::sync;
use crate::engine::{Fault, limits};

/// The right to write a save. It is on a file of its own, because a lock on Windows would stop readers.
pub struct Lock {
    _held: File,
}

impl Lock {
    pub fn take(save: &Path) -> Result<Self, Error> {
        // Two names for one file must meet at one lock.
        let path = beside(&super::full_path(save).map_err(io_fault(save))?, "lock");
        let file = OpenOptions::new().create(true).append(true).read(true).open(&path).map_err(io_fault(&path))?;
        match file.try_lock() {
            Ok(()) => Ok(Self { _held: file }),
            Err(TryLockError::WouldBlock) => Err(Error::Locked(save.into())),
            Err(TryLockError::Error(error)) => Err(io_fault(&path)(error).into()),
        }
    }
}

/// `SAVE.suffix`
fn beside(save: &Path, suffix: &str) -> PathBuf {
    save.with_added_extension(suffix)
}

pub struct Journal {
    pub path: PathBuf,
    position: ReadPosition,
    _lock: Lock,
}

impl Journal {
    pub fn version(&self) -> super::Version {
        super::Version(self.path.clone(), self.position.whole)
    }

    pub fn new(path: &Path, position: ReadPosition, lock: Lock) -> Self {
        Self { path: path.into(), position, _lock: lock }
    }

    /// Carries on with a file that has been written anew.
    pub fn restart(&mut self, position: ReadPosition) {
        self.position = position;
    }

    /// Appends whole lines and syncs them. If a torn tail had to be moved first, it returns where to.
    pub fn append(&mut self, lines: &str) -> Result<Option<PathBuf>, Fault> {
        let mut file = self.reopen()?;
        let torn_to = (!self.position.torn.is_empty()).then(|| self.set_torn_tail_aside()).transpose()?;
        let bytes = [if self.position.unterminated { "\n" } else { "" }, lines].concat();
        if self.position.whole + bytes.len() as u64 > limits::SAVE_BYTES {
            return Err(fault(&self.path, "a save is at most 1 GB"));
        }
        if let Err(error) = file.write_all(bytes.as_bytes()).and_then(|()| sync(&file)) {
            // If this fails too, the next reader meets a torn tail, which loses nothing either.
            self.cut_to_whole_records().ok();
            return Err(io_fault(&self.path)(error));
        }
        bytes.split_inclusive('\n').for_each(|line| self.position.accept(line.as_bytes()));
        Ok(torn_to)
    }

    /// Writing through an old handle to a deleted or replaced file would succeed, and be lost.
    fn reopen(&self) -> Result<File, Fault> {
        let metadata = self.path.metadata().map_err(|_| fault(&self.path, "the file has been deleted or moved"))?;
        if metadata.permissions().readonly() {
            return Err(fault(&self.path, "the file is read-only"));
        }
        let length = self.position.whole + self.position.torn.len() as u64;
        if metadata.len() != length || self.position.continuation(&self.path).is_none() {
            return Err(fault(&self.path, "the file has been changed or replaced by another program"));
        }
        OpenOptions::new().append(true).open(&self.path).map_err(io_fault(&self.path))
    }

    fn set_torn_tail_aside(&mut self) -> Result<PathBuf, Fault> {
        let path = beside(&self.path, "torn");
        let keep =
            |mut file: File| file.write_all(&[&self.position.torn[..], b"\n"].concat()).and_then(|()| sync(&file));
        OpenOptions::new().create(true).append(true).open(&path).and_then(keep).map_err(io_fault(&path))?;
        self.cut_to_whole_records().map_err(io_fault(&self.path))?;
        self.position.torn.clear();
        Ok(path)
    }

    /// Windows does not let a file that is open for appending be shortened.
    fn cut_to_whole_records(&self) -> std::io::Result<()> {
        OpenOptions::new().write(true).open(&self.path)?.set_len(self.position.whole)
    }
}
