//! A spreadsheet as rows of tidy text, whatever file it came from.

use std::ops::Range;

use itertools::Itertools;
use rustc_hash::FxHashSet;
use unicode_normalization::UnicodeNormalization;

use crate::engine::{limits, text};

/// Room for a heading or a total beside every piece that a game may have.
pub const MOST_ROWS: usize = 3 * limits::PIECES;
pub const MOST_CELLS: usize = 50 * limits::PIECES;

/// What stands for a cell that a spreadsheet has made into a date or a time, as it does with `1/2`.
pub const DATE: &str = "#DATE!";
/// What stands for a formula that has failed. Like Excel's own errors, it starts with `#`.
pub const ERROR: &str = "#ERROR!";

#[derive(Default)]
pub struct Sheet {
    /// A text file's one sheet has no name.
    pub name: Option<String>,
    pub is_hidden: bool,
    pub rows: Vec<SheetRow>,
    pub hidden_rows: FxHashSet<usize>,
}

/// The rows and the columns of a merged cell.
pub type Merge = (Range<usize>, Range<usize>);

/// A row with something in it. Empty cells take no room, however far off the next one is.
pub struct SheetRow {
    /// Counted from 1, as the player's editor shows it.
    pub number: usize,
    /// Each with its column.
    pub cells: Vec<(usize, String)>,
}

impl SheetRow {
    pub fn get(&self, column: usize) -> Option<&str> {
        let place = self.cells.binary_search_by_key(&column, |(at, _)| *at).ok()?;
        self.cells.get(place).map(|(_, text)| text.as_str())
    }

    pub fn text(&self) -> String {
        self.cells.iter().map(|(_, text)| text).join(", ")
    }
}

/// What one file has put in its sheets so far. Repeats and shared strings let a small file ask for a great deal.
#[derive(Default)]
pub struct Budget {
    rows: usize,
    cells: usize,
    bytes: usize,
}

impl Budget {
    /// Puts a cell at the end of a sheet, unless it is blank.
    pub fn put(&mut self, sheet: &mut Sheet, row: usize, column: usize, raw: &str) -> Result<(), String> {
        self.bytes += raw.len();
        if raw.chars().nth(limits::LINE_CHARACTERS).is_some() {
            return Err(format!("row {row}: a cell has at most {} characters", limits::LINE_CHARACTERS));
        }
        let text = tidy(raw);
        self.cells += usize::from(!text.is_empty());
        match sheet.rows.last_mut().filter(|last| last.number == row) {
            _ if text.is_empty() => {}
            Some(last) => last.cells.push((column, text)),
            None => {
                self.rows += 1;
                sheet.rows.push(SheetRow { number: row, cells: vec![(column, text)] });
            }
        }
        self.check()
    }

    /// Gives each row of a merged cell its text, and drops whatever lies hidden under it.
    pub fn merge(&mut self, sheet: &mut Sheet, (rows, columns): Merge) -> Result<(), String> {
        let first = sheet.rows.partition_point(|row| row.number < rows.start);
        let top = sheet.rows.get(first).filter(|row| row.number == rows.start);
        let shown = top.and_then(|row| row.get(columns.start)).map(str::to_owned);
        for row in sheet.rows.iter_mut().skip(first).take_while(|row| rows.contains(&row.number)) {
            self.cells += 1;
            self.bytes += shown.as_ref().map_or(0, String::len);
            self.check()?;
            let from = row.cells.partition_point(|(at, _)| *at < columns.start);
            let to = row.cells.partition_point(|(at, _)| *at < columns.end).max(from);
            row.cells.splice(from..to, shown.clone().map(|text| (columns.start, text)));
        }
        Ok(())
    }

    fn check(&self) -> Result<(), String> {
        if self.rows > MOST_ROWS || self.cells > MOST_CELLS {
            return Err(too_many());
        }
        if self.bytes as u64 > limits::FILE_BYTES { Err(too_large()) } else { Ok(()) }
    }
}

pub fn too_many() -> String {
    let most = limits::PIECES;
    format!("a roster has at most {MOST_ROWS} rows and {MOST_CELLS} cells, since a game has at most {most} pieces")
}

pub fn too_deep() -> String {
    format!("a roster is nested at most {} deep", limits::NESTING)
}

pub fn too_large() -> String {
    format!("a roster is at most {} MB, unpacked", limits::FILE_BYTES / 1_000_000)
}

/// One line of safe text, with single spaces and with accents joined to their letters.
pub fn tidy(raw: &str) -> String {
    if raw.bytes().all(|byte| byte.is_ascii_graphic() || byte == b' ') && !raw.contains("  ") {
        return raw.trim().to_owned();
    }
    let visible = raw.replace(['\0', '\u{feff}', '\u{200b}'], "");
    text::sanitise(&visible.split_whitespace().join(" ")).nfc().collect()
}

/// Tidy text, cut to the length of a name.
pub fn as_name(raw: &str) -> String {
    tidy(raw).chars().take(limits::NAME_CHARACTERS - 10).collect()
}
