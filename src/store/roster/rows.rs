//! Sorts a sheet's rows into titles, totals, headings and the rows that hold something.

use super::columns::{Column, Titles};
use super::entry::{Entry, Role};
use super::report::{Place, Report};
use super::schema::{Schema, field};
use super::sheet::{DATE, Sheet, SheetRow};
use super::words::{Key, quantity_in};

/// The first row of titles, or the next if that has more: groups of columns may have titles too.
pub fn find_titles(sheet: &Sheet, schema: &Schema) -> Option<(usize, Titles)> {
    let titles_at =
        |place: usize, is_first| Some((place, Titles::recognise(sheet.rows.get(place)?, schema, is_first)?));
    let (place, first) = (0..sheet.rows.len()).find_map(|place| titles_at(place, true))?;
    let better = titles_at(place + 1, false).filter(|(_, next)| next.known().count() > first.known().count());
    better.or(Some((place, first)))
}

/// Where no row is known for titles, the first that is as wide as the next and has no number in it.
pub fn strange_titles(sheet: &Sheet, schema: &Schema) -> Option<(usize, Titles)> {
    let is_words = |row: &SheetRow| row.cells.iter().all(|cell| cell.text.starts_with(char::is_alphabetic));
    let heads = |[row, next]: &[SheetRow; 2]| is_words(row) && (2..=row.cells.len()).contains(&next.cells.len());
    let place = sheet.rows.array_windows().position(heads)?;
    Some((place, Titles::of(sheet.rows.get(place)?, schema)))
}

pub struct Rows<'a> {
    pub schema: &'a Schema,
    pub report: &'a mut Report,
    pub titles: Titles,
    pub entries: Vec<Entry>,
}

impl Rows<'_> {
    /// Reads a sheet whose titles are in the row at `start`. Returns the sheet's own title, if it has one.
    pub fn read(&mut self, sheet: &Sheet, start: usize, origin: usize) -> Option<String> {
        let place = |row: &SheetRow| Place { origin, row: row.number };
        let (mut above, below) = sheet.rows.split_at_checked(start)?;
        let (row, mut rest) = below.split_first()?;
        self.titles.settle(place(row), rest, self.schema, self.report);
        while let Some((row, later)) = rest.split_first() {
            if sheet.hidden_rows.contains(&row.number) {
                self.report.remark(place(row), "passed over as hidden", &row.text());
            } else if self.titles.are(row) {
                self.report.remark(place(row), "passed over the titles, given again", "");
            } else if let Some(titles) = Titles::recognise(row, self.schema, false) {
                self.titles = titles;
                self.titles.settle(place(row), later, self.schema, self.report);
            } else if !row.cells.is_empty() {
                self.sort(place(row), row);
            }
            rest = later;
        }
        // The first side's heading may stand above the titles.
        let runs = self.entries.split(|entry| !matches!(entry.role, Role::Heading(_))).map(<[_]>::len);
        let (first, deepest) = (runs.clone().next(), runs.rev().skip(1).max());
        if let [rest @ .., row] = above
            && row.cells.len() == 1
            && first < deepest
            && !self.titles.has(&Column::Side)
        {
            self.entries.insert(0, Entry { place: place(row), role: Role::Heading(row.text()), ..Entry::default() });
            above = rest;
        }
        for row in above {
            self.report.remark(place(row), "passed over what stands above the titles", &row.text());
        }
        above
            .first()
            .filter(|row| row.cells.len() == 1)
            .map(SheetRow::text)
            .filter(|it| it.starts_with(char::is_alphanumeric))
    }

    fn sort(&mut self, place: Place, row: &SheetRow) {
        let all = |is: fn(&str) -> bool| row.cells.iter().all(|cell| is(&cell.text));
        let is_ruled = all(|text| text.chars().all(|c| "-=_*:`~ ".contains(c)));
        let is_gloss =
            self.entries.is_empty() && all(|text| text.starts_with(['(', '[']) && text.ends_with([')', ']']));
        let mut entry = Entry { place, ..Entry::default() };
        if !is_ruled && !is_gloss {
            entry.cells = self.cells(place, row);
        }
        let is_piece = entry.filled().any(|(column, _)| *column == Column::Name || self.describes_a_piece(column));
        entry.role = match self.heading(row, &entry) {
            _ if is_ruled || is_gloss => {
                return self.report.remark(place, "passed over what names no unit", &row.text());
            }
            _ if self.is_total(row, &entry) => Role::Total,
            Some(name) => {
                entry.cells.retain(|(_, cell)| *cell != name);
                Role::Heading(name)
            }
            None if is_piece => Role::Piece,
            None if entry.names_a_command() || entry.get(&Column::Side).is_some() => Role::Command,
            None => return self.report.remark(place, "passed over what names no unit", &row.text()),
        };
        let is_stray = |at: usize| self.titles.at(at).is_none() && !self.titles.is_titled(at);
        for cell in row.cells.iter().filter(|cell| entry.role == Role::Piece && is_stray(cell.column)) {
            self.report.remark(place, "passed over what has no title", &cell.text);
        }
        self.entries.push(entry);
    }

    fn cells(&mut self, place: Place, row: &SheetRow) -> Vec<(Column, String)> {
        let (words, mut cells) = (&self.schema.words, Vec::new());
        for (column, text) in row.cells.iter().filter_map(|cell| Some((self.titles.at(cell.column)?, &cell.text))) {
            let is_error = text.starts_with('#') && (text.ends_with(['!', '?']) || text == "#N/A");
            let mut fault =
                |cause: &str| self.report.fault(place, format_args!("{cause} as the {}", column.word()), "");
            match self.entries.iter().rfind(|entry| entry.role == Role::Piece) {
                _ if *column == Column::Unused => {}
                _ if *column != Column::Note && text == DATE => fault("the spreadsheet has a date or a time"),
                _ if *column != Column::Note && is_error => fault("the spreadsheet has an error"),
                _ if !words.ditto.contains(&Key::of(text)) => cells.push((column.clone(), text.clone())),
                Some(above) => cells.extend(above.get(column).map(|text| (column.clone(), text.to_owned()))),
                None => fault("the first row has a ditto"),
            }
        }
        let repeated = self.titles.known().filter(|column| words.repeated.iter().any(|it| it == column.word()));
        let blanks: Vec<_> = repeated.filter(|column| cells.iter().all(|(own, _)| own != *column)).cloned().collect();
        cells.into_iter().chain(blanks.into_iter().map(|column| (column, String::new()))).collect()
    }

    fn describes_a_piece(&self, column: &Column) -> bool {
        match column {
            Column::Type | Column::Quantity => true,
            Column::Field(name) => self.schema.command.as_ref().is_none_or(|command| field(command, name).is_none()),
            _ => false,
        }
    }

    fn is_total(&self, row: &SheetRow, entry: &Entry) -> bool {
        let is_total = |text: &String| self.schema.words.is_total(text);
        let is_type = |(column, text): &(Column, String)| {
            *column == Column::Type && text.contains(char::is_alphabetic) && !is_total(text)
        };
        let labels = entry.filled().filter(|(column, _)| !column.is_remarks()).map(|(_, text)| text);
        !entry.filled().any(is_type) && labels.chain(row.cells.first().map(|cell| &cell.text)).any(is_total)
    }

    /// The name in a row that heads others, where no column says which side or command it is.
    fn heading(&self, row: &SheetRow, entry: &Entry) -> Option<String> {
        let (titles, words) = (&self.titles, &self.schema.words);
        let (has_sides, commands) = (titles.has(&Column::Side), titles.commands());
        let lone = row.cells.first().filter(|cell| row.cells.len() == 1 && titles.is_leftmost(cell.column));
        if let Some(cell) = lone.filter(|cell| titles.at(cell.column) != Some(&Column::Name)) {
            let is_heading = match titles.at(cell.column) {
                Some(Column::Side) => commands == 0 && words.names_a_formation(&cell.text),
                Some(Column::Command(_)) => !has_sides && (commands == 1 || words.names_a_side(&cell.text)),
                Some(Column::Type) => !self.schema.describe(&cell.text, true).is_whole,
                _ => cell.text.contains(char::is_alphabetic),
            };
            return is_heading.then(|| cell.text.clone());
        }
        let name = entry.get(&Column::Name).filter(|name| quantity_in(name).is_none())?;
        let is_named = |column: &Column| matches!(column, Column::Side | Column::Command(_));
        let says_more = entry.filled().any(|(column, _)| self.describes_a_piece(column) || is_named(column));
        let is_wanted = commands == 0 || (!has_sides && (self.entries.is_empty() || words.names_a_side(name)));
        let is_heading = match self.schema.answers.word(name) {
            Some(told @ ("side" | "command" | "unit")) => told != "unit",
            _ => is_wanted && !says_more,
        };
        is_heading.then(|| name.to_owned())
    }
}
