//! Sorts a sheet's rows into titles, totals, headings and the rows that hold something.

use std::cmp::Reverse;

use itertools::Itertools;

use super::answers::Topic;
use super::columns::{Column, Titles};
use super::entry::{Entry, Role};
use super::headings::{self, Sides};
use super::report::Report;
use super::schema::Schema;
use super::sheet::{DATE, Row, Sheet};
use super::words::{Key, quantity_in};

/// The first row with two known titles, or the next if that has more: groups of columns may have titles too.
pub fn known_titles(sheet: &Sheet, schema: &Schema) -> Option<usize> {
    let known = sheet.rows.iter().map(|(number, row)| (*number, Titles::of(row, schema).known().unique().count()));
    Some(known.skip_while(|(_, known)| *known < 2).take(2).min_by_key(|(_, known)| Reverse(*known))?.0)
}

/// Failing those, the first row of words alone over one that has a number.
pub fn find_titles(sheet: &Sheet, schema: &Schema) -> Option<usize> {
    let is_words = |row: &Row| row.values().all(|text| text.starts_with(char::is_alphabetic));
    let heads = |row: &Row, next: &Row| is_words(row) && has_number(next) && (2..=row.len()).contains(&next.len());
    let mut pairs = sheet.rows.iter().tuple_windows();
    known_titles(sheet, schema).or_else(|| pairs.find_map(|((at, row), (_, next))| heads(row, next).then_some(*at)))
}

fn has_number(row: &Row) -> bool {
    row.values().any(|text| text.parse::<u32>().is_ok())
}

struct Rows<'a> {
    schema: &'a Schema,
    report: &'a mut Report,
    titles: Titles,
    entries: Vec<Entry>,
}

/// The entries of a sheet whose titles are at `start`. `side` is what its name may give.
pub fn read(sheet: &Sheet, start: usize, side: Option<&str>, schema: &Schema, report: &mut Report) -> Vec<Entry> {
    let (faults, mut above) = (report.fault_count, sheet.rows.range(..start).collect_vec());
    let mut rows = Rows { schema, report, titles: Titles(Default::default()), entries: Vec::new() };
    for (&number, row) in sheet.rows.range(start..).filter(|(_, row)| !row.is_empty()) {
        rows.report.go_to(number);
        let titles = Titles::of(row, schema);
        let has_troops = titles.has(&Column::Type) || titles.has(&Column::strength());
        let are_most_known = titles.known().unique().count() * 2 > row.len().max(2);
        if number == start || (has_troops && are_most_known && !has_number(row)) {
            rows.titles = titles;
            rows.titles.settle(sheet.rows.range(number..).skip(1).map(|(_, row)| row), schema, rows.report);
        } else if sheet.hidden_rows.contains(&number) {
            rows.report.remark("passed over as hidden", &row.values().join(", "));
        } else {
            rows.sort(row);
        }
    }
    let Rows { titles, mut entries, .. } = rows;
    // The first side's heading may stand above the titles.
    let runs = entries.split(|entry| entry.heading().is_none()).map(<[_]>::len).collect_vec();
    let lacks_a_heading = runs.first() < runs.iter().rev().skip(1).max() && !titles.has(&Column::Side);
    if let Some((number, row)) = above.pop_if(|(_, row)| row.len() == 1 && lacks_a_heading) {
        let (place, role) = (report.go_to(*number), Role::Heading(row.values().join(", ")));
        entries.insert(0, Entry { place, role, ..Entry::default() });
    }
    for (number, row) in &above {
        report.go_to(**number);
        report.remark("passed over what stands above the titles", &row.values().join(", "));
    }
    report.title = above.first().and_then(|(_, row)| row.values().exactly_one().ok()).cloned();
    let has_sides = entries.iter().any(|entry| entry.get(&Column::Side).is_some());
    let sides = if has_sides { Sides::Column } else { side.map_or(Sides::Headings, Sides::SheetName) };
    let entries = headings::follow(entries, &sides, schema, report);
    report.go_to(start);
    ask_for_missing(&titles, &entries, schema, report);
    // Rows under columns that are in doubt would only give more faults for the same cause.
    let is_in_doubt = report.readings().any(|it| it.question.is_some() && matches!(it.topic, Topic::Column(_)));
    if is_in_doubt && report.fault_count > faults { Vec::new() } else { entries }
}

/// What a sheet lacks may be in a column that was not understood.
fn ask_for_missing(titles: &Titles, entries: &[Entry], schema: &Schema, report: &mut Report) {
    let wanted = [
        ("unit", titles.name_units() || titles.has(&Column::strength())),
        ("side", entries.iter().any(|entry| entry.under.side.is_some())),
        ("strength", titles.has(&Column::strength()) || schema.answers.get(&Topic::Strength).is_some()),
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
    fn sort(&mut self, row: &Row) {
        let all = |is: fn(&str) -> bool| row.values().all(|text| is(text));
        let is_ruled = all(|text| text.chars().all(|c| "-=_*:`~ ".contains(c)));
        let is_gloss = self.entries.is_empty() && all(|it| it.starts_with(['(', '[']) && it.ends_with([')', ']']));
        let faults = self.report.fault_count;
        let mut entry = if is_ruled || is_gloss { Entry::default() } else { self.entry(row) };
        let has = |is: &dyn Fn(&Column, &str) -> bool| entry.cells.iter().any(|(column, text)| is(column, text));
        let is_total = |text: &str| self.schema.words.is_total(text);
        let is_typed = has(&|it, text| *it == Column::Type && text.contains(char::is_alphabetic) && !is_total(text));
        let is_label =
            |it: &Column, text: &str| matches!(it, Column::Name | Column::Type) || text.contains(char::is_alphabetic);
        let has_troops = has(&|column, _| match column {
            Column::Field(name) => !self.schema.is_for_commands(name),
            _ => matches!(column, Column::Type | Column::Quantity),
        });
        let is_placed = has(&|column, _| matches!(column, Column::Side | Column::Command(_)));
        let says_total =
            row.values().next().is_some_and(|it| is_total(it)) || has(&|it, text| !it.is_remarks() && is_total(text));
        entry.role = match self.heading(row, &entry, has_troops || is_placed).filter(|_| !is_ruled && !is_gloss) {
            _ if says_total && !is_typed => Role::Total,
            // The gap that a spoilt cell leaves would be a second fault for the same cause.
            _ if self.report.fault_count > faults => Role::Command,
            Some(name) => Role::Heading(name),
            None if has_troops && self.titles.name_units() && !has(&is_label) => Role::Numbers,
            None if has_troops || entry.get(&Column::Name).is_some() => Role::Piece,
            None if is_placed => Role::Command,
            None => return self.report.remark("passed over what names no unit", &row.values().join(", ")),
        };
        if let Role::Heading(name) = &entry.role {
            entry.cells.retain(|(_, cell)| cell != name);
        }
        let strays = row.iter().filter(|(at, _)| self.titles.at(**at).is_none() && !self.titles.0.contains_key(at));
        for (_, text) in strays.filter(|_| entry.role == Role::Piece) {
            self.report.remark("passed over what has no title", text);
        }
        self.entries.push(entry);
    }

    fn entry(&mut self, row: &Row) -> Entry {
        let (words, mut entry) = (&self.schema.words, Entry { place: self.report.at, ..Entry::default() });
        for (column, text) in row.iter().filter_map(|(at, text)| Some((self.titles.at(*at)?, text))) {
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

    /// The name in a row that heads others, where no column says which side or command it is.
    fn heading(&self, row: &Row, entry: &Entry, says_more: bool) -> Option<String> {
        let (titles, words) = (&self.titles, &self.schema.words);
        let (has_sides, commands) = (titles.has(&Column::Side), titles.known().filter_map(Column::rank).count());
        let lone = row.iter().exactly_one().ok().filter(|(at, _)| titles.0.range(..**at).next().is_none());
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
