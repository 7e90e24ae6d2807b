//! Finds the row of titles, and what each column holds.

use std::collections::BTreeMap;

use itertools::Itertools;

use super::schema::{Schema, choices, field};
use super::sheet::SheetRow;
use super::words::Key;

/// How many rows are enough to tell what a column holds.
const SAMPLED_ROWS: usize = 50;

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

    /// What a title may mean, with or without a part in brackets, likeliest first.
    pub fn titled<'s>(title: &str, schema: &'s Schema) -> impl Iterator<Item = Self> + use<'s> {
        let meanings = |key: Key| {
            let own = schema.kinds().flat_map(|kind| &kind.fields).map(|field| field.name.as_ref());
            // A roster's "status" is seldom whether a piece is still in play.
            let mut names = own.filter(|name| *name != "status").chain(schema.words.columns.keys().map(String::as_str));
            let by_name = names.find(|name| Key::of(name) == key).map(|name| Self::called(name, 0));
            let by_nickname = schema.words.columns.iter().filter_map(move |(name, titles)| {
                Some(Self::called(name, 1 + titles.iter().position(|title| *title == key)?))
            });
            by_name.into_iter().chain(by_nickname)
        };
        let bare = title.split_once(['(', '[']).map(|(bare, _)| Key::of(bare));
        [Key::of(title)].into_iter().chain(bare).flat_map(meanings).filter(|column| column.is_in(schema))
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
    pub fn of(row: &SheetRow, schema: &Schema, is_first: bool) -> Option<Self> {
        let is_number = |text: &str| text.chars().all(|c| c.is_ascii_digit());
        if row.cells.len() < 2 || (!is_first && row.cells.iter().any(|cell| is_number(&cell.text))) {
            return None;
        }
        let columns =
            row.cells.iter().map(|cell| (cell.column, (cell.text.clone(), Column::titled(&cell.text, schema).next())));
        let titles = Self { columns: columns.collect() };
        let known = titles.known().unique().count();
        let has_troops = titles.has(&Column::Type) || titles.has(&Column::Field("strength".to_owned()));
        let is_plain = has_troops && known * 2 >= row.cells.len();
        (known >= 2 && (is_plain || (is_first && (has_troops || titles.has(&Column::Name))))).then_some(titles)
    }

    /// A column titled as a field but with none of its choices below takes its other meaning:
    /// "Formation" may hold line and column, or regiments.
    pub fn reconsider(&mut self, below: &[SheetRow], schema: &Schema) {
        for (place, (title, column)) in &mut self.columns {
            let Some(Column::Field(name)) = column else { continue };
            let choices = schema.kinds().map(|kind| choices(kind, name)).find(|choices| !choices.is_empty());
            let mut cells = below.iter().take(SAMPLED_ROWS).flat_map(|row| &row.cells).filter(|it| it.column == *place);
            let is_misnamed =
                choices.is_some_and(|choices| !cells.any(|it| schema.words.choose(&it.text, choices).is_some()));
            if let Some(other) = Column::titled(title, schema).find(|it| is_misnamed && it.word() != name) {
                *column = Some(other);
            }
        }
    }

    /// How much of what the columns hold a system has a place for.
    pub fn fit(&self, below: &[SheetRow], schema: &Schema) -> usize {
        let has_a_place = |column: &&Column| match column {
            Column::Command(_) => schema.command.is_some(),
            Column::Type | Column::Traits => field(&schema.unit, column.word()).is_some(),
            _ => true,
        };
        let cells = below.iter().take(SAMPLED_ROWS).flat_map(|row| &row.cells);
        let types = cells.filter(|cell| self.at(cell.column) == Some(&Column::Type));
        let (known, unknown): (Vec<_>, Vec<_>) =
            types.partition(|cell| !schema.mentions(&cell.text, "type").is_empty());
        self.known().filter(has_a_place).count() + usize::from(known.len() > unknown.len())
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
    pub fn report(&self) -> String {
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
