//! Tells what kind of file some bytes are, whatever it is called.

use std::fs;
use std::path::{Path, PathBuf};

use itertools::Itertools;

use super::lists::{self, ArmyList};
use super::sheet::{Sheet, too_large};
use super::{delimited, workbook};
use crate::engine::limits;
use crate::store::files::file_text;

const EXTENSIONS: [&str; 11] = ["csv", "tsv", "tab", "txt", "xlsx", "xlsm", "xls", "ods", "ros", "rosz", "json"];

pub enum Content {
    Workbook(Vec<Sheet>),
    /// It is a sheet if it has titles, and may otherwise be a typed list.
    Text(String, Result<Sheet, String>),
    List(ArmyList),
}

impl Content {
    pub fn of(bytes: &[u8]) -> Result<Self, String> {
        match bytes {
            _ if bytes.len() as u64 > limits::FILE_BYTES => Err(too_large()),
            [b'P', b'K', 3 | 5, 4 | 6, ..] => workbook::unzip(bytes),
            [0xd0, 0xcf, 0x11, 0xe0, ..] => Err(unread("an old xls or doc file, or a workbook with a password")),
            _ => Self::unzipped(bytes),
        }
    }

    pub fn unzipped(bytes: &[u8]) -> Result<Self, String> {
        // Some signatures are only two letters, with which plain text may start too.
        let is_sure = |kind: &infer::Type| bytes.contains(&0) || ["pdf", "rtf"].contains(&kind.extension());
        if let Some(kind) =
            infer::get(bytes).filter(is_sure).filter(|_| encoding_rs::Encoding::for_bom(bytes).is_none())
        {
            return Err(unread(format_args!("a file of the type {}", kind.extension())));
        }
        let text = file_text(bytes);
        if text.trim().is_empty() {
            return Err("it is empty".to_owned());
        }
        Ok(match lists::exported(&text) {
            Some(list) => Self::List(list?),
            None => {
                let sheet = delimited::read(&text);
                Self::Text(text, sheet)
            }
        })
    }
}

pub fn unread(what: impl std::fmt::Display) -> String {
    format!("it is {what}, which Galloper does not read; give it CSV, xlsx, ods, ros, rosz, JSON or a typed list")
}

/// Whether a file is named as spreadsheets and army lists are.
pub fn is_roster(path: &Path) -> bool {
    path.extension().is_some_and(|extension| EXTENSIONS.iter().any(|known| extension.eq_ignore_ascii_case(known)))
}

/// What there is to choose from in a folder: its rosters, and then its folders.
pub fn rosters_and_folders(folder: &Path) -> Vec<PathBuf> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    let shown = entries.filter(|entry| !entry.file_name().to_string_lossy().starts_with(['.', '~']));
    let paths = shown.map(|entry| entry.path()).filter(|path| is_roster(path) || path.is_dir());
    paths.sorted_by_key(|path| (!is_roster(path), path.clone())).collect()
}
