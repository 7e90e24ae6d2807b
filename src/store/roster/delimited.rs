//! CSV and its cousins, with whichever separator makes the best titles.

use super::sheet::{Budget, Sheet, SheetRow};
use crate::store::decode;

const SEPARATORS: [u8; 8] = *b",;\t|:~^ ";

/// How far down the titles are looked for when choosing a separator.
const OPENING_LINES: usize = 100;

/// Room for a spreadsheet's every column, all empty.
const LONGEST_LINE: usize = 100_000;

/// `titles` counts the cells of a row that are titles of columns.
pub fn read(bytes: &[u8], titles: impl Fn(&SheetRow) -> usize) -> Result<Sheet, String> {
    let text = decode(bytes).replace("\r\n", "\n").replace('\r', "\n");
    if let Some(place) = text.lines().position(|line| line.len() > LONGEST_LINE) {
        return Err(format!("row {}: a row has at most {LONGEST_LINE} characters", place + 1));
    }
    // Excel's way of naming the separator. Its line stays, empty, so that rows keep their numbers.
    if let Some(([b's', b'e', b'p', b'=', separator, b'\n'], rest)) = text.as_bytes().first_chunk().zip(text.get(5..)) {
        return split(rest, *separator, &mut Sheet::default());
    }
    let opening: String = text.split_inclusive('\n').take(OPENING_LINES).collect();
    let score = |separator: &u8| {
        let mut so_far = Sheet::default();
        let sheet = split(&opening, *separator, &mut so_far).unwrap_or(so_far);
        sheet.rows.iter().map(&titles).max()
    };
    split(&text, SEPARATORS.into_iter().rev().max_by_key(score).unwrap_or(b','), &mut Sheet::default())
}

/// After a fault, `sheet` has the rows before it.
fn split(text: &str, separator: u8, sheet: &mut Sheet) -> Result<Sheet, String> {
    let text = close_up_quotes(text, char::from(separator));
    let mut reader =
        csv::ReaderBuilder::new().has_headers(false).flexible(true).delimiter(separator).from_reader(text.as_bytes());
    let (mut budget, mut record) = (Budget::default(), csv::StringRecord::new());
    let (mut start, mut row, mut width) = (0, 1, 0);
    while reader.read_record(&mut record).map_err(|error| error.to_string())? {
        let end = reader.position().byte() as usize;
        let raw = text.get(start..end).unwrap_or_default();
        let own = raw.trim_start_matches('\n');
        row += raw.len() - own.len();
        if has_swallowed_rows(own, &record, char::from(separator), width) {
            return Err(format!("row {row}: a quotation mark is not closed"));
        }
        for (column, cell) in record.iter().enumerate().filter(|(_, cell)| !cell.is_empty()) {
            budget.put(sheet, row, column, cell)?;
        }
        (start, row, width) = (end, row + own.matches('\n').count(), width.max(record.len()));
    }
    Ok(std::mem::take(sheet))
}

/// A quotation mark opens a cell only straight after the separator, but people type a space between.
fn close_up_quotes(text: &str, separator: char) -> String {
    let mut closed = String::with_capacity(text.len());
    for (place, part) in text.split_inclusive('"').enumerate() {
        let before_quote = part.strip_suffix('"').filter(|_| place % 2 == 0).map(|part| part.trim_end_matches(' '));
        match before_quote.filter(|part| part.ends_with(separator)) {
            Some(part) => closed.extend([part, "\""]),
            None => closed.push_str(part),
        }
    }
    closed
}

/// A stray quotation mark makes one cell of all the rows up to the next.
fn has_swallowed_rows(raw: &str, record: &csv::StringRecord, separator: char, width: usize) -> bool {
    let is_like_a_row = |line: &str| width > 3 && line.matches(separator).count() + 1 >= width;
    let mut later_lines = record.iter().flat_map(|cell| cell.lines().skip(1)).peekable();
    later_lines.peek().is_some() && (raw.matches('"').count() % 2 == 1 || later_lines.any(is_like_a_row))
}
