//! A spreadsheet as rows of tidy text, whatever file it came from.

use itertools::Itertools;
use unicode_normalization::UnicodeNormalization;

use crate::engine::{limits, text};

/// Room for a heading or a total beside every piece that a game may have.
const MOST_ROWS: usize = 3 * limits::PIECES;
const MOST_CELLS: usize = 50 * limits::PIECES;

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
}

/// A row with something in it. Empty cells take no room, however far off the next one is.
pub struct SheetRow {
    /// Counted from 1, as the player's editor shows it.
    pub number: usize,
    pub cells: Vec<Cell>,
}

pub struct Cell {
    pub column: usize,
    pub text: String,
}

impl SheetRow {
    pub fn text(&self) -> String {
        self.cells.iter().map(|cell| &cell.text).join(", ")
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
        if self.bytes as u64 > limits::FILE_BYTES {
            return Err(too_large());
        }
        if raw.chars().nth(limits::LINE_CHARACTERS).is_some() {
            return Err(format!("row {row}: a cell has at most {} characters", limits::LINE_CHARACTERS));
        }
        let text = tidy(raw);
        if text.is_empty() {
            return Ok(());
        }
        self.cells += 1;
        match sheet.rows.last_mut().filter(|last| last.number == row) {
            Some(last) => last.cells.push(Cell { column, text }),
            None => {
                self.rows += 1;
                sheet.rows.push(SheetRow { number: row, cells: vec![Cell { column, text }] });
            }
        }
        if self.rows > MOST_ROWS || self.cells > MOST_CELLS {
            let most = limits::PIECES;
            return Err(format!(
                "a roster has at most {MOST_ROWS} rows and {MOST_CELLS} cells, since a game has at most {most} pieces"
            ));
        }
        Ok(())
    }
}

pub fn too_large() -> String {
    format!("a roster is at most {} MB, unpacked", limits::FILE_BYTES / 1_000_000)
}

/// One line of safe text, with single spaces and with accents joined to their letters.
pub fn tidy(raw: &str) -> String {
    let visible = raw.replace(['\0', '\u{feff}', '\u{200b}'], "");
    let line = text::sanitise(&visible.split_whitespace().join(" "));
    if line.is_ascii() { line } else { line.nfc().collect() }
}
