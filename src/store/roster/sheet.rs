//! A spreadsheet as rows of tidy text, whatever file it came from.

use std::collections::BTreeMap;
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

/// Text by its column. Empty cells take no room, however far off the next one is.
pub type Row = BTreeMap<usize, String>;

#[derive(Default)]
pub struct Sheet {
    /// A text file's one sheet has no name.
    pub name: Option<String>,
    pub is_hidden: bool,
    /// By number, counted from 1 as the player's editor shows it.
    pub rows: BTreeMap<usize, Row>,
    pub hidden_rows: FxHashSet<usize>,
}

/// The rows and the columns of a merged cell.
pub type Merge = (Range<usize>, Range<usize>);

/// What one file has put in its sheets so far. Repeats and shared strings let a small file ask for a great deal.
#[derive(Default)]
pub struct Budget {
    rows: usize,
    cells: usize,
    bytes: usize,
}

impl Budget {
    /// Puts a cell in a sheet, unless it is blank.
    pub fn put(&mut self, sheet: &mut Sheet, row: usize, column: usize, raw: &str) -> Result<(), String> {
        if text::is_longer_than(raw, limits::LINE_CHARACTERS) {
            return Err(format!("row {row}: a cell has at most {} characters", limits::LINE_CHARACTERS));
        }
        let text = Some(tidy(raw)).filter(|text| !text.is_empty());
        self.rows += usize::from(text.is_some() && !sheet.rows.contains_key(&row));
        self.spend(text.is_some().into(), raw.len())?;
        text.map(|text| sheet.rows.entry(row).or_default().insert(column, text));
        Ok(())
    }

    /// Gives each row of a merged cell its text, and drops whatever lies hidden under it.
    pub fn merge(&mut self, sheet: &mut Sheet, (rows, columns): Merge) -> Result<(), String> {
        let shown = sheet.rows.get(&rows.start).and_then(|row| row.get(&columns.start)).cloned();
        for (_, row) in sheet.rows.range_mut(rows.start..).take_while(|(number, _)| rows.contains(number)) {
            self.spend(1, shown.as_ref().map_or(0, String::len))?;
            row.extract_if(columns.clone(), |_, _| true).for_each(drop);
            row.extend(shown.clone().map(|text| (columns.start, text)));
        }
        Ok(())
    }

    fn spend(&mut self, cells: usize, bytes: usize) -> Result<(), String> {
        (self.cells, self.bytes) = (self.cells + cells, self.bytes + bytes);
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
