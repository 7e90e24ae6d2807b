//! Sorts a sheet's rows into titles, totals, headings and the rows that hold something.

use itertools::Itertools;

use super::answers::Topic;
use super::columns::{Column, Titles};
use super::entry::{Entry, Role};
use super::headings::{self, Sides};
use super::report::Report;
use super::schema::{Schema, field};
use super::sheet::{DATE, Sheet, SheetRow};
use super::words::{Key, quantity_in};

/// The first row with two known titles, or the next if that has more: groups of columns may have titles too.
pub fn known_titles(sheet: &Sheet, schema: &Schema) -> Option<usize> {
    let known = |place: usize| sheet.rows.get(place).map_or(0, |row| Titles::of(row, schema).known().unique().count());
    let first = (0..sheet.rows.len()).find(|place| known(*place) > 1)?;
    Some(first + usize::from(known(first + 1) > known(first)))
}

/// Failing those, the first row of words alone over one that has a number.
pub fn find_titles(sheet: &Sheet, schema: &Schema) -> Option<usize> {
    let is_words = |row: &SheetRow| row.cells.iter().all(|(_, text)| text.starts_with(char::is_alphabetic));
    let heads = |[row, next]: &[SheetRow; 2]| {
        is_words(row) && has_number(next) && (2..=row.cells.len()).contains(&next.cells.len())
    };
    known_titles(sheet, schema).or_else(|| sheet.rows.array_windows().position(heads))
}

fn has_number(row: &SheetRow) -> bool {
    row.cells.iter().any(|(_, text)| text.parse::<u32>().is_ok())
}

struct Rows<'a> {
    schema: &'a Schema,
    report: &'a mut Report,
    titles: Titles,
    entries: Vec<Entry>,
}

/// The entries of a sheet whose titles are at `start`. `side` is what its name may give.
pub fn read(sheet: &Sheet, start: usize, side: Option<&str>, schema: &Schema, report: &mut Report) -> Vec<Entry> {
    let (faults, mut above) = (report.fault_count, sheet.rows.iter().take(start).collect_vec());
    let mut rows = Rows { schema, report, titles: Titles(Default::default()), entries: Vec::new() };
    for (place, row) in sheet.rows.iter().enumerate().skip(start).filter(|(_, row)| !row.cells.is_empty()) {
        rows.report.at.row = row.number;
        let titles = Titles::of(row, schema);
        let has_troops = titles.has(&Column::Type) || titles.has(&Column::strength());

        let are_most_known = titles.known().unique().count() * 2 > row.cells.len().max(2);
        if place == start || (has_troops && are_most_known && !has_number(row)) {
            rows.titles = titles;
            rows.titles.settle(sheet.rows.get(place + 1..).unwrap_or_default(), schema, rows.report);
        } else if sheet.hidden_rows.contains(&row.number) {
            rows.report.remark("passed over as hidden", &row.text());
        } else {
            rows.sort(row);
        }
    }
    let Rows { titles, mut entries, .. } = rows;
    // The first side's heading may stand above the titles.
    let runs = entries.split(|entry| entry.heading().is_none()).map(<[_]>::len).collect_vec();
    let lacks_a_heading = runs.first() < runs.iter().rev().skip(1).max() && !titles.has(&Column::Side);
    if let Some(row) = above.pop_if(|row| row.cells.len() == 1 && lacks_a_heading) {
        let (place, role) = (report.go_to(row.number), Role::Heading(row.text()));
        entries.insert(0, Entry { place, role, ..Entry::default() });
    }
    for row in &above {
        report.go_to(row.number);
        report.remark("passed over what stands above the titles", &row.text());
    }
    report.title = above.first().filter(|row| row.cells.len() == 1).map(|row| row.text());
    let has_sides = entries.iter().any(|entry| entry.get(&Column::Side).is_some());
    let sides = if has_sides { Sides::Column } else { side.map_or(Sides::Headings, Sides::SheetName) };
    let entries = headings::follow(entries, &sides, schema, report);
    report.go_to(sheet.rows.get(start).map_or(0, |row| row.number));
    ask_for_missing(&titles, &entries, schema, report);
    // Rows under columns that are in doubt would only give more faults for the same cause.
    let is_in_doubt = report.readings().any(|it| it.question.is_some() && matches!(it.topic, Topic::Column(_)));
    if is_in_doubt && report.fault_count > faults { Vec::new() } else { entries }
}

/// What a sheet lacks may be in a column that was not understood.
fn ask_for_missing(titles: &Titles, entries: &[Entry], schema: &Schema, report: &mut Report) {
    let wanted = [
        ("unit", titles.name_units() || titles.has(&Column::strength())),
        ("side", entries.iter().any(|entry| entry.side.is_some())),
        ("strength", titles.has(&Column::strength()) || schema.answers.strength.is_some()),
    ];
    let missing = wanted.iter().filter(|(_, is_given)| !is_given).map(|(word, _)| *word).collect_vec();
    let unknown = titles.0.values().filter(|(_, column)| column.is_none() && !missing.is_empty()).collect_vec();
    for (title, _) in &unknown {
        let cause = format!("no column is known to give the {}, and one is not understood", missing.join(" or the "));
        let likely = if let ([only], [_]) = (&missing[..], &unknown[..]) { only } else { "FIELD" };
        report.ask(cause, Topic::Column(title.clone()), likely, &schema.column_words());
    }
}

impl Rows<'_> {
    fn sort(&mut self, row: &SheetRow) {
        let all = |is: fn(&str) -> bool| row.cells.iter().all(|(_, text)| is(text));
        let is_ruled = all(|text| text.chars().all(|c| "-=_*:`~ ".contains(c)));
        let is_gloss = self.entries.is_empty() && all(|it| it.starts_with(['(', '[']) && it.ends_with([')', ']']));
        let mut entry = if is_ruled || is_gloss { Entry::default() } else { self.entry(row) };
        let has = |is: &dyn Fn(&Column, &str) -> bool| entry.cells.iter().any(|(column, text)| is(column, text));
        let is_total = |text: &str| self.schema.words.is_total(text);
        let is_typed = has(&|it, text| *it == Column::Type && text.contains(char::is_alphabetic) && !is_total(text));
        let is_label =
            |it: &Column, text: &str| matches!(it, Column::Name | Column::Type) || text.contains(char::is_alphabetic);
        let has_troops = has(&|column, _| self.describes_a_piece(column));
        let is_placed = has(&|column, _| matches!(column, Column::Side | Column::Command(_)));
        let says_total =
            row.cells.first().is_some_and(|it| is_total(&it.1)) || has(&|it, text| !it.is_remarks() && is_total(text));
        entry.role = match self.heading(row, &entry, has_troops || is_placed).filter(|_| !is_ruled && !is_gloss) {
            _ if says_total && !is_typed => Role::Total,
            Some(name) => Role::Heading(name),
            None if has_troops && self.titles.name_units() && !has(&is_label) => Role::Numbers,
            None if has_troops || entry.get(&Column::Name).is_some() => Role::Piece,
            None if is_placed => Role::Command,
            None => return self.report.remark("passed over what names no unit", &row.text()),
        };
        if let Role::Heading(name) = &entry.role {
            entry.cells.retain(|(_, cell)| cell != name);
        }
        let strays =
            row.cells.iter().filter(|(at, _)| self.titles.at(*at).is_none() && !self.titles.0.contains_key(at));
        for (_, text) in strays.filter(|_| entry.role == Role::Piece) {
            self.report.remark("passed over what has no title", text);
        }
        self.entries.push(entry);
    }

    fn entry(&mut self, row: &SheetRow) -> Entry {
        let (words, mut entry) = (&self.schema.words, Entry { place: self.report.at, ..Entry::default() });
        for (column, text) in row.cells.iter().filter_map(|(at, text)| Some((self.titles.at(*at)?, text))) {
            let is_error = text.starts_with('#') && (text.ends_with(['!', '?']) || text == "#N/A");
            let mut fault = |cause: &str| self.report.fault(format_args!("{cause} as the {}", column.word()), "");
            match column {
                Column::Unused => {}
                _ if *column != Column::Note && text == DATE => fault("the spreadsheet has a date or a time"),
                _ if *column != Column::Note && is_error => fault("the spreadsheet has an error"),
                _ if !words.ditto.contains(&Key::of(text)) => entry.cells.push((column.clone(), text.clone())),
                _ => match self.entries.iter().rfind(|entry| entry.role == Role::Piece) {
                    Some(above) => entry.cells.extend(above.get(column).map(|it| (column.clone(), it.to_owned()))),
                    None => fault("the first row has a ditto"),
                },
            }
        }
        let is_blank = |word: &&String| self.titles.known().any(|it| it.word() == *word && entry.get(it).is_none());
        Entry { blanks: words.repeated.iter().filter(is_blank).cloned().collect(), ..entry }
    }

    fn describes_a_piece(&self, column: &Column) -> bool {
        let is_commands = |name| self.schema.command.as_ref().is_some_and(|command| field(command, name).is_some());
        matches!(column, Column::Type | Column::Quantity) || matches!(column, Column::Field(name) if !is_commands(name))
    }

    /// The name in a row that heads others, where no column says which side or command it is.
    fn heading(&self, row: &SheetRow, entry: &Entry, says_more: bool) -> Option<String> {
        let (titles, words) = (&self.titles, &self.schema.words);
        let (has_sides, commands) = (titles.has(&Column::Side), titles.known().filter_map(Column::rank).count());
        let lone = row.cells.iter().exactly_one().ok().filter(|(at, _)| titles.0.range(..at).next().is_none());
        let named = entry.get(&Column::Name).map(|name| (Some(&Column::Name), name));
        let (column, text) = lone.map(|(at, text)| (titles.at(*at), text.as_str())).or(named)?;
        let is_heading = match (self.schema.answers.word(text), column) {
            (Some("unit"), _) => false,
            (Some("side" | "command"), _) => true,
            (_, Some(Column::Name)) if says_more || quantity_in(text).is_some() => false,
            (_, Some(Column::Name)) => {
                commands == 0 || (!has_sides && (self.entries.is_empty() || words.names_a_side(text)))
            }
            (_, Some(Column::Side)) => commands == 0 && words.names_a_formation(text),
            (_, Some(Column::Command(_))) => !has_sides && (commands == 1 || words.names_a_side(text)),
            (_, Some(Column::Type)) => !self.schema.describe(text, true).is_whole,
            _ => text.contains(char::is_alphabetic),
        };
        is_heading.then(|| text.to_owned())
    }
}
