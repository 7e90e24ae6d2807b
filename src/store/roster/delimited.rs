//! CSV and its cousins.

use csv_nose::{Quote, Sniffer};

use super::sheet::{Budget, Sheet};

/// How much of a file is enough to tell its separator.
const SAMPLED_CHARACTERS: usize = 20_000;

/// Room for a spreadsheet's every column, all empty.
const LONGEST_LINE: usize = 100_000;

pub fn read(text: &str) -> Result<Sheet, String> {
    if let Some(place) = text.lines().position(|line| line.len() > LONGEST_LINE) {
        return Err(format!("row {}: a row has at most {LONGEST_LINE} characters", place + 1));
    }
    // Excel's way of naming the separator. Its line stays, empty, so that rows keep their numbers.
    match text.as_bytes().first_chunk().zip(text.get(5..)) {
        Some(([b's', b'e', b'p', b'=', separator, b'\n'], rest)) => split(rest, *separator),
        _ => split(text, sniff(text)),
    }
}

fn sniff(text: &str) -> u8 {
    // The sniffer's list of separators is fixed, and has some that here are only ever text.
    let sample: String =
        text.chars().filter(|c| c.is_ascii() && !" /#&".contains(*c)).take(SAMPLED_CHARACTERS).collect();
    Sniffer::new().quote(Quote::Some(b'"')).sniff_bytes(sample.as_bytes()).map_or(b',', |found| found.dialect.delimiter)
}

fn split(text: &str, separator: u8) -> Result<Sheet, String> {
    let mut reader =
        csv::ReaderBuilder::new().has_headers(false).flexible(true).delimiter(separator).from_reader(text.as_bytes());
    let (mut sheet, mut budget, mut record) = (Sheet::default(), Budget::default(), csv::StringRecord::new());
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
            // After a space, quotation marks are only text, and so cannot hold a cell together.
            let cell = match cell.strip_prefix(" \"").filter(|rest| !rest.trim().is_empty()) {
                Some(rest) if !rest.contains('"') => {
                    return Err(format!("row {row}: take out the space before the quotation mark in `{cell:.40}`"));
                }
                quoted => quoted.and_then(|rest| rest.trim_end().strip_suffix('"')).unwrap_or(cell),
            };
            budget.put(&mut sheet, row, column, cell)?;
        }
        (start, row, width) = (end, row + own.matches('\n').count(), width.max(record.len()));
    }
    Ok(sheet)
}

/// A stray quotation mark makes one cell of all the rows up to the next.
fn has_swallowed_rows(raw: &str, record: &csv::StringRecord, separator: char, width: usize) -> bool {
    let is_like_a_row = |line: &str| width > 3 && line.matches(separator).count() + 1 >= width;
    let mut later_lines = record.iter().flat_map(|cell| cell.lines().skip(1)).peekable();
    later_lines.peek().is_some() && (raw.matches('"').count() % 2 == 1 || later_lines.any(is_like_a_row))
}
