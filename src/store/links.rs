//! The keys of the players' private links. They are kept in the home folder, so that a save can be passed round.

use std::collections::BTreeMap;
use std::fs::{self, OpenOptions};
use std::io::Write;
use std::path::PathBuf;

use rand::seq::IndexedRandom;
use serde::{Deserialize, Serialize};

use super::error::{fault, io_fault};
use super::files::folder_of;
use super::sync::sync;
use super::{Home, Reader};
use crate::engine::{Fault, Id, Stream};

/// 32 letters that are hard to mistake for each other; a key of 24 has 120 bits.
const KEY_LETTERS: &[u8; 32] = b"abcdefghijkmnpqrstuvwxyz23456789";
const KEY_LENGTH: usize = 24;

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
struct Kept {
    /// The port that the links last named.
    port: Option<u16>,
    keys: BTreeMap<Id, String>,
}

pub struct Links {
    path: PathBuf,
    kept: Kept,
    on_disk: Kept,
}

impl Links {
    /// The links of a game, which is known by its save's first line wherever that is moved.
    pub fn of(home: &Home, game: &Reader) -> Result<Self, Fault> {
        let path = home.data.join("links").join(format!("{:016x}.ron", Stream::new(0, &game.header, 0).number()));
        let kept: Kept = match path.exists() {
            true => ron::de::from_bytes(&super::read_bytes(&path)?)
                .map_err(|cause| fault(&path, format!("{cause}; delete this file to make new links")))?,
            false => Kept::default(),
        };
        Ok(Self { path, on_disk: kept.clone(), kept })
    }

    pub fn is_for_same_game(&self, other: &Self) -> bool {
        self.path == other.path
    }

    /// A player's key, made from the system's randomness if he has none.
    pub fn key(&mut self, player: &Id) -> &str {
        let letters = || (0..KEY_LENGTH).filter_map(|_| KEY_LETTERS.choose(&mut rand::rng()).copied());
        self.kept.keys.entry(player.clone()).or_insert_with(|| letters().map(char::from).collect())
    }

    pub fn revoke(&mut self, player: &Id) {
        self.kept.keys.remove(player);
    }

    pub fn port(&self) -> Option<u16> {
        self.kept.port
    }

    pub fn keep_port(&mut self, port: u16) {
        self.kept.port = Some(port);
    }

    /// Writes any change, whole or not at all, where only this user can read it.
    pub fn save(&mut self) -> Result<(), Fault> {
        if self.kept == self.on_disk {
            return Ok(());
        }
        let text = ron::to_string(&self.kept).map_err(|cause| fault(&self.path, cause))?;
        let (new, mut options) = (self.path.with_extension("new"), OpenOptions::new());
        #[cfg(unix)]
        std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
        fs::create_dir_all(folder_of(&self.path))
            .and_then(|()| options.write(true).create(true).truncate(true).open(&new))
            .and_then(|mut file| file.write_all(text.as_bytes()).and_then(|()| sync(&file)))
            .and_then(|()| fs::rename(&new, &self.path))
            .map_err(io_fault(&self.path))?;
        self.on_disk = self.kept.clone();
        Ok(())
    }
}
