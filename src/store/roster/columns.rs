//! Finds the row of titles, and what each column holds.

use std::collections::BTreeMap;

use itertools::Itertools;

use super::schema::{Schema, field};
use super::sheet::Row;
use super::words::Key;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Column {
    Side,
    /// The larger the number, the larger the formation.
    Command(usize),
    Name,
    Type,
    Quantity,
    Id,
    /// It numbers the rows.
    Serial,
    /// Traits, perhaps with notes among them.
    Traits,
    /// Notes, perhaps with traits among them.
    Note,
    Field(String),
}

impl Column {
    fn called(name: &str, rank: usize) -> Self {
        match name {
            "side" => Self::Side,
            "command" | "in" => Self::Command(rank),
            "name" => Self::Name,
            "type" => Self::Type,
            "quantity" => Self::Quantity,
            "id" => Self::Id,
            "number" => Self::Serial,
            "traits" => Self::Traits,
            "note" => Self::Note,
            _ => Self::Field(name.to_owned()),
        }
    }

    pub fn word(&self) -> &str {
        match self {
            Self::Side => "side",
            Self::Command(_) => "command",
            Self::Name => "unit",
            Self::Type => "type",
            Self::Quantity => "quantity",
            Self::Id => "id",
            Self::Serial => "row number",
            Self::Traits => "traits",
            Self::Note => "notes",
            Self::Field(name) => name,
        }
    }

    pub fn is_remarks(&self) -> bool {
        matches!(self, Self::Traits | Self::Note)
    }

    /// What a title means, with or without a part in brackets.
    pub fn titled(title: &str, schema: &Schema) -> Option<Self> {
        let by_key = |key: Key| {
            let own = schema.kinds().flat_map(|kind| &kind.fields).map(|field| field.name.as_ref());
            // A roster's "status" is seldom whether a piece is still in play.
            let mut names = own.filter(|name| *name != "status").chain(schema.words.columns.keys().map(String::as_str));
            let by_name = names.find(|name| Key::of(name) == key).map(|name| Self::called(name, 0));
            let by_nickname = schema.words.columns.iter().filter_map(|(name, titles)| {
                Some(Self::called(name, 1 + titles.iter().position(|title| *title == key)?))
            });
            by_name.into_iter().chain(by_nickname).find(|column| column.is_in(schema))
        };
        by_key(Key::of(title)).or_else(|| by_key(Key::of(title.split_once(['(', '['])?.0)))
    }

    fn is_in(&self, schema: &Schema) -> bool {
        !matches!(self, Self::Field(name) if schema.kinds().all(|kind| field(kind, name).is_none()))
    }
}

/// A row of titles.
#[derive(Default, PartialEq)]
pub struct Titles {
    /// By place, each title and what it means to this system.
    columns: BTreeMap<usize, (String, Option<Column>)>,
}

impl Titles {
    /// The row as titles, if it is such. Once there are some, another row must be more plainly so.
    pub fn of(row: &Row, schema: &Schema, is_first: bool) -> Option<Self> {
        let is_number = |text: &str| text.chars().all(|c| c.is_ascii_digit());
        if row.cells.len() < 2 || (!is_first && row.cells.iter().any(|cell| is_number(&cell.text))) {
            return None;
        }
        let columns =
            row.cells.iter().map(|cell| (cell.column, (cell.text.clone(), Column::titled(&cell.text, schema))));
        let titles = Self { columns: columns.collect() };
        let known = titles.known().unique().count();
        let has_troops = titles.has(&Column::Type) || titles.has(&Column::Field("strength".to_owned()));
        let is_plain = has_troops && known * 2 >= row.cells.len();
        (known >= 2 && (is_plain || (is_first && (has_troops || titles.has(&Column::Name))))).then_some(titles)
    }

    pub fn known(&self) -> impl Iterator<Item = &Column> {
        self.columns.values().filter_map(|(_, column)| column.as_ref())
    }

    pub fn has(&self, column: &Column) -> bool {
        self.known().contains(column)
    }

    pub fn commands(&self) -> usize {
        self.known().filter(|column| matches!(column, Column::Command(_))).count()
    }

    pub fn is_leftmost(&self, place: usize) -> bool {
        self.columns.keys().next().is_none_or(|first| place <= *first)
    }

    pub fn is_titled(&self, place: usize) -> bool {
        self.columns.contains_key(&place)
    }

    /// What a cell holds. Remarks typed with commas spill past the last title.
    pub fn at(&self, place: usize) -> Option<&Column> {
        let (last, (_, column)) = self.columns.range(..=place).next_back()?;
        let spills = |column: &Column| column.is_remarks() && self.columns.range(place..).next().is_none();
        column.as_ref().filter(|column| *last == place || spills(column))
    }

    /// The complaint, if two columns mean the same.
    pub fn clash(&self) -> Option<String> {
        let twice = self.known().filter(|column| !column.is_remarks()).duplicates().next()?;
        let titles = self.columns.values().filter(|(_, column)| column.as_ref() == Some(twice));
        let titles = titles.map(|(title, _)| format!("`{title}`")).join(" and ");
        Some(format!("the columns {titles} could each be the {}; give one another title", twice.word()))
    }

    /// "Army is side, unit, Figs is strength", and the titles that mean nothing.
    pub fn account(&self) -> String {
        let (known, unknown): (Vec<_>, Vec<_>) = self.columns.values().partition(|(_, column)| column.is_some());
        let mut known = known.into_iter().filter_map(|(title, column)| {
            let word = column.as_ref()?.word();
            Some(if Key::of(title) == Key::of(word) { word.to_owned() } else { format!("{word} (`{title}`)") })
        });
        let unknown = unknown.iter().map(|(title, _)| format!("`{title}`")).join(", ");
        let unused = if unknown.is_empty() { unknown } else { format!("; passed over {unknown}") };
        format!("the columns are {}{unused}", known.join(", "))
    }
}
