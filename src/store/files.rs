//! Whole files, read as people save them, and their paths.

use std::fs::{self, File};
use std::io::{ErrorKind, Read, Write};
use std::path::{Path, PathBuf};

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Encoding, UTF_8};

use super::error::{fault, io_fault};
use super::sync::sync;
use crate::engine::{Fault, Source, limits};

/// Opens a file to read.
pub fn open_file(path: &Path) -> Result<File, Fault> {
    if path.is_dir() {
        return Err(io_fault(path)(ErrorKind::IsADirectory.into()));
    }
    File::open(path).map_err(io_fault(path))
}

/// The bytes of a scenario, a rules file or a roster.
pub fn read_bytes(path: &Path) -> Result<Vec<u8>, Fault> {
    let mut bytes = Vec::new();
    open_file(path)?.take(limits::FILE_BYTES + 1).read_to_end(&mut bytes).map_err(io_fault(path))?;
    if bytes.len() as u64 > limits::FILE_BYTES {
        return Err(fault(path, format!("a file of this kind is at most {} MB", limits::FILE_BYTES / 1_000_000)));
    }
    Ok(bytes)
}

pub(super) fn read_source(path: &Path) -> Result<Source, Fault> {
    Ok(Source::new(path.display(), &file_text(&read_bytes(path)?)))
}

/// Text in whatever encoding it has, without its byte-order mark.
pub fn decode(bytes: &[u8]) -> String {
    // The detector would say the same, but slowly.
    let encoding = if str::from_utf8(bytes).is_ok() { UTF_8 } else { detect(bytes) };
    // A byte-order mark overrules it.
    encoding.decode(bytes).0.into_owned()
}

fn detect(bytes: &[u8]) -> &'static Encoding {
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(bytes, true);
    // Where a few accents fit several encodings, the domain tips it towards Windows-1252.
    detector.guess(Some(b"uk"), Utf8Detection::Allow)
}

/// A whole file as text, with line feeds alone and no NUL.
pub(super) fn file_text(bytes: &[u8]) -> String {
    decode(bytes).replace('\0', "").replace("\r\n", "\n").replace('\r', "\n")
}

/// Whether a file opens as a scenario or a rules file does, with a bracket, a comment or `Name(`.
pub fn is_ron(path: &Path) -> bool {
    let text = read_bytes(path).map(|bytes| file_text(&bytes)).unwrap_or_default();
    let start = text.trim_start();
    ["//", "/*", "#!["].iter().any(|opening| start.starts_with(opening))
        || start.trim_start_matches(char::is_alphabetic).starts_with('(')
}

/// Makes a file that does not exist yet, and syncs it.
pub fn write_new(path: &Path, contents: &[u8]) -> Result<(), Fault> {
    let folder = folder_of(path);
    fs::create_dir_all(folder).map_err(io_fault(folder))?;
    let mut file = File::create_new(path).map_err(io_fault(path))?;
    if let Err(error) = file.write_all(contents).and_then(|()| sync(&file)) {
        fs::remove_file(path).ok();
        return Err(io_fault(path)(error));
    }
    // Windows cannot sync a folder, and does not need to.
    File::open(folder).and_then(|folder| sync(&folder)).ok();
    Ok(())
}

/// Writes over any file but a save.
pub fn write_file(path: &Path, contents: &[u8]) -> Result<(), Fault> {
    if super::is_save(path) {
        return Err(fault(path, "it is a saved game, and is never overwritten"));
    }
    fs::write(path, contents).map_err(io_fault(path))
}

pub(super) fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// A stem that any file system accepts.
pub(super) fn plain_stem(stem: &str) -> String {
    stem.chars().take(60).map(|c| if c.is_alphanumeric() { c } else { '-' }).collect()
}

/// `STEM.ron`, `STEM-2.ron` and so on.
pub(super) fn numbered_paths(folder: &Path, stem: &str) -> impl Iterator<Item = PathBuf> {
    let stem = plain_stem(stem);
    (1..u32::MAX).map(move |number| {
        folder.join(if number == 1 { format!("{stem}.ron") } else { format!("{stem}-{number}.ron") })
    })
}

/// The first of `STEM.ron`, `STEM-2.ron`... that is not in the folder.
pub fn free_path(folder: &Path, stem: &str) -> PathBuf {
    numbered_paths(folder, stem).find(|path| !path.exists()).unwrap_or_default()
}

pub(super) fn stem_of(path: &Path) -> String {
    path.file_stem().unwrap_or_default().to_string_lossy().into_owned()
}

/// The RON files of a folder, by name.
pub(super) fn ron_files(folder: &Path) -> Vec<PathBuf> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path());
    let mut files: Vec<PathBuf> = entries
        .filter(|path| path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("ron")))
        .collect();
    files.sort();
    files
}
