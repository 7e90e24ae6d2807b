//! Finds the row of titles, and what each column holds.

use std::collections::BTreeMap;

use itertools::Itertools;

use super::answers::Topic;
use super::report::{Place, Report};
use super::schema::{Schema, choices, field};
use super::sheet::SheetRow;
use super::words::Key;

/// How many rows are enough to tell what a column holds.
const SAMPLED_ROWS: usize = 50;

/// The columns that are no field of a piece, as an answer names them.
const COLUMNS: [(&str, Column); 9] = [
    ("side", Column::Side),
    ("command", Column::Command(0)),
    ("unit", Column::Name),
    ("type", Column::Type),
    ("quantity", Column::Quantity),
    ("id", Column::Id),
    ("traits", Column::Traits),
    ("notes", Column::Note),
    ("none", Column::Unused),
];

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Column {
    Side,
    /// The larger the number, the larger the formation.
    Command(usize),
    Name,
    Type,
    Quantity,
    Id,
    /// Traits, perhaps with notes among them.
    Traits,
    /// Notes, perhaps with traits among them.
    Note,
    Unused,
    Field(String),
}

impl Column {
    pub fn strength() -> Self {
        Self::Field("strength".to_owned())
    }

    /// The column that an answer or the file of words calls `name`, if these rules have it.
    fn called(name: &str, rank: usize, schema: &Schema) -> Option<Self> {
        match name {
            "command" | "in" => Some(Self::Command(rank)),
            "name" => Some(Self::Name),
            "note" => Some(Self::Note),
            "number" => Some(Self::Unused),
            _ if let Some((_, column)) = COLUMNS.iter().find(|(word, _)| *word == name) => Some(column.clone()),
            _ => schema.kinds().any(|kind| field(kind, name).is_some()).then(|| Self::Field(name.to_owned())),
        }
    }

    pub fn word(&self) -> &str {
        match self {
            Self::Field(name) => name,
            Self::Command(_) => "command",
            _ => COLUMNS.iter().find(|(_, column)| column == self).map_or("", |(word, _)| word),
        }
    }

    pub fn is_remarks(&self) -> bool {
        matches!(self, Self::Traits | Self::Note)
    }

    /// All that a column can be said to hold.
    pub fn words(schema: &Schema) -> Vec<String> {
        let fields = schema.kinds().flat_map(|kind| &kind.fields).filter_map(|it| Self::called(&it.name, 0, schema));
        let all = COLUMNS.into_iter().map(|(_, column)| column).chain([Self::strength()]).chain(fields);
        all.map(|column| column.word().to_owned()).unique().collect()
    }

    fn answered(title: &str, schema: &Schema) -> Option<Self> {
        Self::called(schema.answers.columns.get(&Key::of(title))?, 0, schema)
    }

    /// What a title may mean, with or without a part in brackets, likeliest first.
    pub fn titled(title: &str, schema: &Schema) -> Vec<Self> {
        let keys = [Some(title), title.split_once(['(', '[']).map(|(bare, _)| bare)].into_iter().flatten().map(Key::of);
        let meanings = keys.flat_map(|key| {
            // A roster's "status" is seldom whether a piece is still in play.
            let fields = schema.kinds().flat_map(|kind| &kind.fields).map(|it| &*it.name).filter(|it| *it != "status");
            let own = fields.chain(schema.words.columns.keys().map(String::as_str)).find(|name| Key::of(name) == key);
            let nicknames = schema.words.columns.iter();
            let others =
                nicknames.filter_map(move |(name, all)| Some((&**name, 1 + all.iter().position(|it| *it == key)?)));
            own.map(|name| (name, 0)).into_iter().chain(others)
        });
        let meanings = meanings.filter_map(|(name, rank)| Self::called(name, rank, schema));
        Self::answered(title, schema).map_or_else(|| meanings.collect(), |answered| vec![answered])
    }
}

/// A row of titles: by place, each title and what it means to these rules.
#[derive(Clone, Default)]
pub struct Titles(BTreeMap<usize, (String, Option<Column>)>);

impl Titles {
    pub fn of(row: &SheetRow, schema: &Schema) -> Self {
        let meaning = |title: &str| Column::titled(title, schema).into_iter().next();
        Self(row.cells.iter().map(|cell| (cell.column, (cell.text.clone(), meaning(&cell.text)))).collect())
    }

    /// The row as titles, if it is such. Once there are some, another row must be more plainly so.
    pub fn recognise(row: &SheetRow, schema: &Schema, is_first: bool) -> Option<Self> {
        let has_numbers = row.cells.iter().any(|cell| cell.text.chars().all(|c| c.is_ascii_digit()));
        let titles = (row.cells.len() > 1 && (is_first || !has_numbers)).then(|| Self::of(row, schema))?;
        let (known, has_troops) =
            (titles.known().unique().count(), titles.has(&Column::Type) || titles.has(&Column::strength()));
        let is_plain = has_troops && known * 2 >= row.cells.len();
        (known >= 2 && (is_plain || (is_first && (has_troops || titles.has(&Column::Name))))).then_some(titles)
    }

    /// Settles what the titles alone leave open, by what stands under them. The rest is a question.
    pub fn settle(&mut self, place: Place, below: &[SheetRow], schema: &Schema, report: &mut Report) {
        let under = |column: usize| below.iter().take(SAMPLED_ROWS).filter_map(move |row| row.get(column));
        let is_open = |title: &str| Column::answered(title, schema).is_none();
        let (taken, words) = (self.known().cloned().collect_vec(), Column::words(schema));
        let is_told = |wanted: &str| {
            self.0.values().any(|(title, it)| !is_open(title) && it.as_ref().is_some_and(|it| it.word() == wanted))
        };
        let told = words.iter().filter(|word| is_told(word)).collect_vec();
        for (at, (title, column)) in self.0.iter_mut().filter(|(_, (title, _))| is_open(title)) {
            let numbers = || under(*at).filter_map(|cell| cell.parse::<usize>().ok());
            let counts_rows =
                || [0].into_iter().chain(numbers()).tuple_windows().all(|(a, b)| b == 1 || b - b.min(1) == a);
            *column = match column.take() {
                None => {
                    let spare = schema.words.spare_columns.iter().find(|(_, titles)| titles.contains(&Key::of(title)));
                    spare.and_then(|(name, _)| Column::called(name, 0, schema)).filter(|it| !taken.contains(it))
                }
                Some(Column::Unused) if !counts_rows() => {
                    report.ask(
                        place,
                        "a column could hold quantities or strengths",
                        Topic::Column(title.clone()),
                        "quantity",
                        &words,
                    );
                    None
                }
                Some(it) if !it.is_remarks() && told.iter().any(|word| *word == it.word()) => Some(Column::Note),
                // "Formation" may hold line and column, or regiments.
                Some(Column::Field(name))
                    if let Some(choices) =
                        schema.kinds().map(|kind| choices(kind, &name)).find(|it| !it.is_empty())
                        && under(*at).all(|cell| schema.words.choose(cell, choices).is_none())
                        && let Some(other) = Column::titled(title, schema).into_iter().find(|it| it.word() != name) =>
                {
                    Some(other)
                }
                settled => settled,
            };
        }
        self.find_units(below, is_open);
        let twice = self.known().filter(|it| !it.is_remarks() && **it != Column::Unused).duplicates().collect_vec();
        for (title, column) in self.0.values() {
            let (topic, word) = (Topic::Column(title.clone()), column.as_ref().map_or("", Column::word));
            if column.as_ref().is_some_and(|column| twice.contains(&column)) {
                report.ask(place, &format!("more than one column could be the {word}"), topic, "FIELD", &words);
            } else {
                report.understood(topic, word, &words);
            }
        }
        report.remark(place, format_args!("the columns are {}", self.summary()), "");
    }

    /// With no column of units, the smallest formations are the units if each has one row.
    fn find_units(&mut self, below: &[SheetRow], is_open: impl Fn(&str) -> bool) {
        let ranks = self
            .0
            .iter()
            .filter_map(|(at, (_, it))| if let Some(Column::Command(rank)) = it { Some((*rank, *at)) } else { None });
        let Some((rank, at)) = ranks.min().filter(|_| !self.has(&Column::Name)) else { return };
        let names =
            below.iter().take(SAMPLED_ROWS).filter(|row| row.cells.len() > 2).map(|row| row.get(at)).collect_vec();
        if let Some((title, column)) = self.0.get_mut(&at)
            && rank > 0
            && is_open(title)
            && names.len() > 1
            && names.iter().all(Option::is_some)
            && names.iter().all_unique()
        {
            *column = Some(Column::Name);
        }
    }

    pub fn known(&self) -> impl Iterator<Item = &Column> {
        self.0.values().filter_map(|(_, column)| column.as_ref())
    }

    pub fn unknown(&self) -> impl Iterator<Item = &String> {
        self.0.values().filter(|(_, column)| column.is_none()).map(|(title, _)| title)
    }

    pub fn has(&self, column: &Column) -> bool {
        self.known().contains(column)
    }

    pub fn commands(&self) -> usize {
        self.known().filter(|column| matches!(column, Column::Command(_))).count()
    }

    pub fn are(&self, row: &SheetRow) -> bool {
        self.0.iter().map(|(at, (title, _))| (*at, title)).eq(row.cells.iter().map(|cell| (cell.column, &cell.text)))
    }

    pub fn is_leftmost(&self, place: usize) -> bool {
        self.0.keys().next().is_none_or(|first| place <= *first)
    }

    pub fn is_titled(&self, place: usize) -> bool {
        self.0.contains_key(&place)
    }

    /// What a cell holds. Remarks typed with commas spill past the last title.
    pub fn at(&self, place: usize) -> Option<&Column> {
        let (last, (_, column)) = self.0.range(..=place).next_back()?;
        let spills = |column: &Column| column.is_remarks() && self.0.range(place..).next().is_none();
        column.as_ref().filter(|column| *last == place || spills(column))
    }

    /// "side (`Army`), unit, nothing (`Paint`)"
    fn summary(&self) -> String {
        let each = self.0.values().map(|(title, column)| match column.as_ref().filter(|it| **it != Column::Unused) {
            Some(column) if Key::of(title) == Key::of(column.word()) => column.word().to_owned(),
            column => format!("{} (`{title}`)", column.map_or("not used", Column::word)),
        });
        each.format(", ").to_string()
    }
}
