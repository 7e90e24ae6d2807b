//! Sorts a sheet's rows into titles, totals, headings and the rows that hold something.

use std::rc::Rc;

use super::columns::{Column, Titles};
use super::report::{ImportReport, Place};
use super::schema::{Schema, field};
use super::sheet::{DATE, Sheet, SheetRow};
use super::words::Key;

/// A row under the titles, with each cell's meaning.
#[derive(Clone, Default)]
pub struct TitledRow {
    pub place: Place,
    pub titles: Rc<Titles>,
    pub cells: Vec<(Column, String)>,
}

impl TitledRow {
    pub fn get(&self, column: &Column) -> Option<&str> {
        self.cells.iter().find(|(own, _)| own == column).map(|(_, text)| text.as_str())
    }

    pub fn names_a_command(&self) -> bool {
        self.cells.iter().any(|(column, _)| matches!(column, Column::Command(_)))
    }

    /// Whether it stands for a piece, and does not merely name or describe a command.
    pub fn is_a_piece(&self, schema: &Schema) -> bool {
        self.cells.iter().any(|(column, _)| *column == Column::Name || describes_a_piece(column, schema))
    }
}

fn describes_a_piece(column: &Column, schema: &Schema) -> bool {
    match column {
        Column::Type | Column::Quantity => true,
        Column::Field(name) => schema.command.as_ref().is_none_or(|command| field(command, name).is_none()),
        _ => false,
    }
}

/// Refuses what a spreadsheet has put in place of what was typed.
fn check_cell(text: &str, column: &Column) -> Result<(), String> {
    let word = column.word();
    if text == DATE {
        return Err(format!("the spreadsheet has a date or a time as the {word}; type it again, starting with '"));
    }
    if text.starts_with('#') && (text.ends_with(['!', '?']) || text == "#N/A") {
        return Err(format!("the spreadsheet has an error (`{text}`) in place of the {word}"));
    }
    Ok(())
}

/// A name in a row of its own, with whatever the row says of it.
pub struct Heading {
    pub text: String,
    pub record: TitledRow,
}

/// A record, and the headings between it and the one before.
pub struct Block {
    pub headings: Vec<Heading>,
    pub record: TitledRow,
}

#[derive(Default)]
pub struct Sorted {
    /// The first thing above the titles, which may name the game.
    pub title: Option<String>,
    pub blocks: Vec<Block>,
}

/// `None` if the sheet has no row of titles.
pub fn sort(sheet: &Sheet, index: usize, schema: &Schema, report: &mut ImportReport) -> Option<Sorted> {
    let (start, first) = find_titles(sheet, schema)?;
    let mut sorter = Sorter { schema, report, titles: Rc::default(), headings: Vec::new(), blocks: Vec::new() };
    let place = |row: &SheetRow| Place { sheet: index, row: row.number };
    let (above, below) = sheet.rows.split_at_checked(start)?;
    let (row, mut rest) = below.split_first()?;
    sorter.retitle(place(row), first, rest);
    while let Some((row, later)) = rest.split_first() {
        match Titles::of(row, schema, false) {
            Some(titles) => sorter.retitle(place(row), titles, later),
            None => sorter.sort(place(row), row),
        }
        rest = later;
    }
    let Sorter { report, headings, mut blocks, .. } = sorter;
    for heading in headings {
        report.pass_over(heading.record.place, &heading.text, "a heading with nothing under it");
    }
    let mut above = above;
    // The first side's heading may stand above the titles.
    let deepest = blocks.iter().map(|block| block.headings.len()).max().unwrap_or(0);
    while let (Some(block), [rest @ .., row]) = (blocks.first_mut().filter(|it| it.headings.len() < deepest), above)
        && row.cells.len() == 1
        && !block.record.titles.has(&Column::Side)
    {
        let record = TitledRow { place: place(row), ..TitledRow::default() };
        block.headings.insert(0, Heading { text: row.text(), record });
        above = rest;
    }
    for row in above {
        report.pass_over(place(row), &row.text(), "above the titles of the columns");
    }
    let title = above.first().filter(|row| row.cells.len() == 1).map(SheetRow::text);
    Some(Sorted { title: title.filter(|title| title.starts_with(char::is_alphanumeric)), blocks })
}

/// The first row of titles, or the next if that has more: groups of columns may have titles too.
pub fn find_titles(sheet: &Sheet, schema: &Schema) -> Option<(usize, Titles)> {
    let titles_at = |place: usize, is_first| Some((place, Titles::of(sheet.rows.get(place)?, schema, is_first)?));
    let (place, first) = (0..sheet.rows.len()).find_map(|place| titles_at(place, true))?;
    let better = titles_at(place + 1, false).filter(|(_, next)| next.known().count() > first.known().count());
    better.or(Some((place, first)))
}

struct Sorter<'a> {
    schema: &'a Schema,
    report: &'a mut ImportReport,
    titles: Rc<Titles>,
    /// Those that wait for a record.
    headings: Vec<Heading>,
    blocks: Vec<Block>,
}

impl Sorter<'_> {
    fn retitle(&mut self, place: Place, mut titles: Titles, below: &[SheetRow]) {
        titles.reconsider(below, self.schema);
        match titles.clash() {
            Some(clash) => self.report.fault(place, clash),
            None if titles == *self.titles => self.report.remark(place, "passed over the titles, given again"),
            None => self.report.remark(place, titles.report()),
        }
        self.titles = Rc::new(titles);
    }

    fn sort(&mut self, place: Place, row: &SheetRow) {
        if let Some(why) = self.why_idle(row) {
            return self.report.pass_over(place, &row.text(), why);
        }
        let record = match self.record(place, row) {
            Ok(record) => record,
            Err(cause) => return self.report.fault(place, cause),
        };
        if let Some(text) = self.heading(row, &record) {
            let cells = record.cells.iter().filter(|(_, cell)| *cell != text).cloned().collect();
            return self.headings.push(Heading { text, record: TitledRow { cells, ..record } });
        }
        for cell in
            row.cells.iter().filter(|it| self.titles.at(it.column).is_none() && !self.titles.is_titled(it.column))
        {
            self.report.pass_over(place, &cell.text, "its column has no title");
        }
        if record.is_a_piece(self.schema) || record.names_a_command() || record.get(&Column::Side).is_some() {
            self.blocks.push(Block { headings: std::mem::take(&mut self.headings), record });
        } else {
            self.report.pass_over(place, &row.text(), "it names no unit");
        }
    }

    fn why_idle(&self, row: &SheetRow) -> Option<&'static str> {
        let all = |is: fn(&str) -> bool| row.cells.iter().all(|cell| is(&cell.text));
        let is_total = |text: &str| self.schema.words.is_total(text);
        let holding = |wanted: fn(&Column) -> bool| {
            row.cells.iter().filter(move |cell| self.titles.at(cell.column).is_some_and(wanted)).map(|cell| &cell.text)
        };
        let has_a_type =
            holding(|column| *column == Column::Type).any(|text| !is_total(text) && text.contains(char::is_alphabetic));
        let mut labels = holding(|column| !column.is_remarks()).chain(row.cells.first().map(|cell| &cell.text));
        if all(|text| text.chars().all(|c| "-=_*:`~ ".contains(c))) {
            Some("a ruled line")
        } else if self.blocks.is_empty() && all(|text| text.starts_with(['(', '[']) && text.ends_with([')', ']'])) {
            Some("a gloss on the titles")
        } else {
            (!has_a_type && labels.any(|text| is_total(text))).then_some("a total")
        }
    }

    fn record(&self, place: Place, row: &SheetRow) -> Result<TitledRow, String> {
        let mut cells = Vec::new();
        for (column, text) in row.cells.iter().filter_map(|cell| Some((self.titles.at(cell.column)?, &cell.text))) {
            if *column != Column::Note {
                check_cell(text, column)?;
            }
            if self.schema.words.ditto.contains(&Key::of(text)) {
                let above =
                    self.blocks.last().ok_or_else(|| format!("`{text}` means as above, but no row is above"))?;
                cells.extend(above.record.get(column).map(|text| (column.clone(), text.to_owned())));
            } else {
                cells.push((column.clone(), text.clone()));
            }
        }
        Ok(TitledRow { place, titles: self.titles.clone(), cells })
    }

    /// The name in a row that heads others, where no column says which side or command it is.
    fn heading(&self, row: &SheetRow, record: &TitledRow) -> Option<String> {
        let (titles, words) = (&self.titles, &self.schema.words);
        let (has_sides, commands) = (titles.has(&Column::Side), titles.commands());
        let lone = row.cells.first().filter(|cell| row.cells.len() == 1 && titles.is_leftmost(cell.column));
        if let Some(cell) = lone.filter(|cell| titles.at(cell.column) != Some(&Column::Name)) {
            let is_heading = match titles.at(cell.column) {
                Some(Column::Side) => commands == 0 && words.names_a_formation(&cell.text),
                Some(Column::Command(_)) => !has_sides && (commands == 1 || words.names_a_side(&cell.text)),
                Some(Column::Type) => self.schema.describe(&cell.text, "type").is_none(),
                _ => cell.text.contains(char::is_alphabetic),
            };
            return is_heading.then(|| cell.text.clone());
        }
        let name = record.get(&Column::Name).filter(|name| super::numbers::quantity_in(name).is_none())?;
        let says_more = record.cells.iter().any(|(column, _)| {
            describes_a_piece(column, self.schema) || matches!(column, Column::Side | Column::Command(_))
        });
        let is_wanted = commands == 0 || (!has_sides && (self.blocks.is_empty() || words.names_a_side(name)));
        (is_wanted && !says_more).then(|| name.to_owned())
    }
}
