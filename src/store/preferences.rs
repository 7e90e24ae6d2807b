//! What the player has chosen about the screen, kept from one evening to the next.

use std::fs;

use serde::{Deserialize, Serialize};

use super::Home;
use super::error::{fault, io_fault};
use super::files::{read_source, write_file};
use crate::engine::{Fault, to_file};

const FILE: &str = "preferences.ron";

/// The characters that a terminal's font can draw.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Characters {
    /// Rounded corners, braille and every other symbol.
    Full,
    /// The lines, blocks and arrows that the fonts of the old Windows console have.
    Simple,
    Ascii,
}

#[derive(Debug, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Preferences {
    /// With none chosen, they suit the terminal as far as that can be told.
    pub characters: Option<Characters>,
}

impl Preferences {
    pub fn read(home: &Home) -> Result<Self, Fault> {
        let path = home.own_file(FILE);
        if path.exists() { read_source(&path)?.parse() } else { Ok(Self::default()) }
    }

    pub fn write(&self, home: &Home) -> Result<(), Fault> {
        let path = home.own_file(FILE);
        fs::create_dir_all(&home.config).map_err(io_fault(&home.config))?;
        write_file(&path, to_file(self).map_err(|cause| fault(&path, cause))?.as_bytes())
    }
}
