//! OpenDocument sheets, read as a stream.
//!
//! `calamine` spells out every repeat in a dense grid, so that a file of a kilobyte can take gigabytes.

use quick_xml::XmlVersion;
use quick_xml::escape::resolve_predefined_entity;
use quick_xml::events::{BytesRef, BytesStart, Event};

use super::sheet::{Budget, DATE, ERROR, Merge, Sheet, tidy, too_deep};
use super::workbook::damaged;
use crate::engine::limits;

/// The most columns that a spreadsheet has.
const COLUMNS: usize = 16_384;

#[derive(Default)]
struct Stream {
    sheets: Vec<Sheet>,
    budget: Budget,
    /// The styles that hide a sheet, and the latest style to be declared.
    hiding_styles: Vec<String>,
    style: String,
    /// How many rows and columns come before the present cell.
    row: usize,
    column: usize,
    row_repeats: usize,
    is_row_hidden: bool,
    merges: Vec<Merge>,
    /// The present row's cells that have text, each with its column.
    cells: Vec<(usize, Run)>,
    cell: Option<Run>,
}

/// A cell and its repeats.
struct Run {
    repeats: usize,
    text: String,
    /// Its text came from its value, not from how that is shown.
    is_settled: bool,
}

pub fn read(content: &[u8]) -> Result<Vec<Sheet>, String> {
    let mut reader = quick_xml::Reader::from_reader(content);
    reader.config_mut().expand_empty_elements = true;
    let (mut stream, mut depth) = (Stream::default(), 0);
    // Comments, drawings and what lies under a merged cell are no part of any cell's text.
    let is_aside = |tag: &BytesStart| {
        ["office:annotation", "table:covered-table-cell"].contains(&tag.name().as_ref())
            || tag.name().as_ref().starts_with("draw:")
    };
    loop {
        match reader.read_event().map_err(damaged)? {
            Event::Start(_) if depth == limits::NESTING => return Err(too_deep()),
            Event::Start(tag) if is_aside(&tag) => {
                if tag.local_name().as_ref() == "covered-table-cell" {
                    stream.column = stream.column.saturating_add(count(&tag, "number-columns-repeated"));
                }
                reader.read_to_end(tag.name()).map_err(damaged)?;
            }
            Event::Start(tag) => {
                depth += 1;
                stream.open(&tag);
            }
            Event::End(tag) => {
                depth -= 1;
                stream.close(tag.local_name().as_ref())?;
            }
            Event::Text(text) => stream.write(&text),
            Event::CData(text) => stream.write(&text),
            Event::GeneralRef(entity) => stream.write(&resolve(&entity)),
            Event::Eof if depth > 0 => return Err(damaged("it ends too soon")),
            Event::Eof => return Ok(stream.sheets),
            _ => {}
        }
    }
}

/// Only XML's own entities: those that a file declares are never expanded.
pub fn resolve(entity: &BytesRef) -> String {
    let character = entity.resolve_char_ref().ok().flatten().map(String::from);
    character.unwrap_or_else(|| resolve_predefined_entity(entity).unwrap_or_default().to_owned())
}

pub fn attribute(tag: &BytesStart, name: &str) -> Option<String> {
    let found =
        tag.attributes().with_checks(false).map_while(Result::ok).find(|it| it.key.local_name().as_ref() == name);
    Some(found?.normalized_value(XmlVersion::Implicit1_0).ok()?.into_owned())
}

/// What a cell holds, where that is not the text that it shows.
fn value_of(cell: &BytesStart) -> Option<String> {
    let is_error =
        cell.try_get_attribute("calcext:value-type").ok().flatten().is_some_and(|kind| kind.value == "error");
    if is_error {
        // LibreOffice shows some errors as `Err:502`, which could pass for a name.
        return Some(ERROR.to_owned());
    }
    let is_date = attribute(cell, "date-value").or_else(|| attribute(cell, "time-value")).is_some();
    if is_date { Some(DATE.to_owned()) } else { attribute(cell, "value") }
}

fn count(tag: &BytesStart, name: &str) -> usize {
    attribute(tag, name).map_or(1, |count| count.parse().unwrap_or(usize::MAX).max(1))
}

impl Stream {
    fn open(&mut self, tag: &BytesStart) {
        match tag.local_name().as_ref() {
            "style" => self.style = attribute(tag, "name").unwrap_or_default(),
            "table-properties" if attribute(tag, "display").is_some_and(|shown| shown == "false") => {
                self.hiding_styles.push(std::mem::take(&mut self.style));
            }
            "table" => {
                let is_hidden = attribute(tag, "style-name").is_some_and(|style| self.hiding_styles.contains(&style));
                let name = attribute(tag, "name").map(|name| tidy(&name));
                self.sheets.pop_if(|sheet| sheet.rows.is_empty());
                self.sheets.push(Sheet { name, is_hidden, ..Sheet::default() });
                self.row = 0;
            }
            "table-row" => {
                (self.column, self.row_repeats) = (0, count(tag, "number-rows-repeated"));
                self.is_row_hidden = attribute(tag, "visibility").is_some_and(|it| it != "visible");
            }
            "table-cell" => {
                let (rows, top) = (count(tag, "number-rows-spanned"), self.row.saturating_add(1));
                self.merges
                    .extend((rows > 1).then(|| (top..=self.row.saturating_add(rows), self.column..=self.column)));
                let (value, repeats) = (value_of(tag), count(tag, "number-columns-repeated"));
                self.cell = Some(Run { repeats, is_settled: value.is_some(), text: value.unwrap_or_default() });
            }
            "p" | "s" | "tab" | "line-break" => self.write(" "),
            _ => {}
        }
    }

    fn write(&mut self, text: &str) {
        if let Some(cell) = self.cell.as_mut().filter(|cell| !cell.is_settled) {
            cell.text.push_str(text);
        }
    }

    fn close(&mut self, tag: &str) -> Result<(), String> {
        match (tag, self.cell.take_if(|_| tag == "table-cell")) {
            (_, Some(run)) => {
                let column = self.column;
                self.column = column.saturating_add(run.repeats);
                if tidy(&run.text).is_empty() {
                    return Ok(());
                }
                if self.column > COLUMNS {
                    return Err(format!("row {}: a sheet has at most {COLUMNS} columns", self.row.saturating_add(1)));
                }
                self.cells.push((column, run));
                Ok(())
            }
            ("table-row", None) => self.close_row(),
            ("table", None) if let Some(sheet) = self.sheets.last_mut() => {
                self.merges.drain(..).try_for_each(|merge| self.budget.merge(sheet, merge))
            }
            _ => Ok(()),
        }
    }

    /// The budget cuts short any huge repeat of a row that has text.
    fn close_row(&mut self) -> Result<(), String> {
        let (cells, first) = (std::mem::take(&mut self.cells), self.row);
        self.row = first.saturating_add(self.row_repeats);
        let Some(sheet) = self.sheets.last_mut().filter(|_| !cells.is_empty()) else { return Ok(()) };
        for row in first..self.row {
            sheet.hidden_rows.extend(self.is_row_hidden.then_some(row + 1));
            for (start, run) in &cells {
                for column in *start..start + run.repeats {
                    self.budget.put(sheet, row + 1, column, &run.text)?;
                }
            }
        }
        Ok(())
    }
}
