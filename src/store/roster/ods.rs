//! OpenDocument sheets, read as a stream.
//!
//! `calamine` spells out every repeat in a dense grid, so that a file of a kilobyte can take gigabytes.

use std::ops::Range;

use itertools::Itertools;
use quick_xml::events::BytesStart;

use super::sheet::{Budget, DATE, ERROR, Merge, Sheet, tidy};
use super::xml::{self, Xml, attribute};

#[derive(Default)]
struct Stream {
    sheets: Vec<Sheet>,
    sheet: Sheet,
    budget: Budget,
    /// The styles that hide a sheet, and the latest style to be declared.
    hiding_styles: rustc_hash::FxHashSet<String>,
    style: String,
    /// The present row and cell, with their repeats.
    rows: Range<usize>,
    columns: Range<usize>,
    is_row_hidden: bool,
    merges: Vec<Merge>,
    /// What the present cell shows, and what it holds if that is something else.
    text: String,
    value: Option<String>,
    /// How deep it is in a comment, a drawing or what lies under a merged cell, which are no part of any text.
    aside: usize,
}

pub fn read(content: &[u8]) -> Result<Vec<Sheet>, String> {
    let mut stream = Stream::default();
    xml::walk(content, |part| {
        match (part, stream.aside) {
            (Xml::Open(tag), 0) => stream.open(tag),
            (Xml::Close(name), 0) => return stream.close(name),
            (Xml::Text(text), 0) => stream.text.push_str(text),
            (Xml::Open(_), _) => stream.aside += 1,
            (Xml::Close(_), _) => stream.aside -= 1,
            (Xml::Text(_), _) => {}
        }
        Ok(())
    })?;
    Ok(stream.sheets)
}

fn value_of(cell: &BytesStart) -> Option<String> {
    // LibreOffice shows some errors as `Err:502`, which could pass for a name.
    let is_error = cell.try_get_attribute("calcext:value-type").ok().flatten().is_some_and(|it| it.value == "error");
    let is_date = attribute(cell, "date-value").or_else(|| attribute(cell, "time-value")).is_some();
    is_error.then_some(ERROR).or(is_date.then_some(DATE)).map(str::to_owned).or_else(|| attribute(cell, "value"))
}

/// As many places from `start` on as an attribute says.
fn span(start: usize, tag: &BytesStart, name: &str) -> Range<usize> {
    let count = attribute(tag, name).map_or(1, |count| count.parse().unwrap_or(u32::MAX).max(1));
    start..start.saturating_add(count as usize)
}

impl Stream {
    fn open(&mut self, tag: &BytesStart) {
        match tag.local_name().as_ref() {
            "style" => self.style = attribute(tag, "name").unwrap_or_default(),
            "table-properties" if attribute(tag, "display").is_some_and(|shown| shown == "false") => {
                self.hiding_styles.insert(std::mem::take(&mut self.style));
            }
            "table" => {
                self.sheet.is_hidden = attribute(tag, "style-name").is_some_and(|it| self.hiding_styles.contains(&it));
                (self.sheet.name, self.rows) = (attribute(tag, "name").map(|name| tidy(&name)), 1..1);
            }
            "table-row" => {
                (self.rows, self.columns) = (span(self.rows.end, tag, "number-rows-repeated"), 0..0);
                self.is_row_hidden = attribute(tag, "visibility").is_some_and(|it| it != "visible");
            }
            name @ ("table-cell" | "covered-table-cell") => {
                self.columns = span(self.columns.end, tag, "number-columns-repeated");
                (self.text, self.value, self.aside) = (String::new(), value_of(tag), (name != "table-cell").into());
                let rows = span(self.rows.start, tag, "number-rows-spanned");
                self.merges.extend((rows.len() > 1).then(|| (rows, self.columns.clone())));
            }
            "p" | "s" | "tab" | "line-break" => self.text.push(' '),
            name => self.aside = (name == "annotation" || tag.name().as_ref().starts_with("draw:")).into(),
        }
    }

    fn close(&mut self, tag: &str) -> Result<(), String> {
        let text = self.value.as_ref().unwrap_or(&self.text);
        match tag {
            // The budget cuts short any huge repeat of a cell that has text.
            "table-cell" if !tidy(text).is_empty() => {
                for (row, column) in self.rows.clone().cartesian_product(self.columns.clone()) {
                    self.sheet.hidden_rows.extend(self.is_row_hidden.then_some(row));
                    self.budget.put(&mut self.sheet, row, column, text)?;
                }
            }
            "table" => {
                self.merges.drain(..).try_for_each(|merge| self.budget.merge(&mut self.sheet, merge))?;
                self.sheets.extend(Some(std::mem::take(&mut self.sheet)).filter(|sheet| !sheet.rows.is_empty()));
            }
            _ => {}
        }
        Ok(())
    }
}
