//! What each column holds.

use std::collections::BTreeMap;

use itertools::Itertools;

use super::answers::Topic;
use super::report::Report;
use super::schema::{Schema, choices};
use super::sheet::Row;
use super::words::Key;

/// How many rows are enough to tell what a column holds.
const SAMPLED_ROWS: usize = 50;

/// The columns that are no field of a piece, as an answer or the file of words names them.
pub const COLUMNS: [(&str, Column); 13] = [
    ("side", Column::Side),
    ("command", Column::Command(0)),
    ("unit", Column::Name),
    ("type", Column::Type),
    ("quantity", Column::Quantity),
    ("id", Column::Id),
    ("traits", Column::Traits),
    ("notes", Column::Note),
    ("none", Column::Unused),
    ("in", Column::Command(0)),
    ("name", Column::Name),
    ("note", Column::Note),
    ("number", Column::Unused),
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

    /// The column of this name, if these rules have it.
    pub fn called(name: &str, rank: usize, schema: &Schema) -> Option<Self> {
        match COLUMNS.iter().find(|(word, _)| *word == name) {
            Some((_, Self::Command(_))) => Some(Self::Command(rank)),
            Some((_, column)) => Some(column.clone()),
            None => schema.field_names().contains(&name).then(|| Self::Field(name.to_owned())),
        }
    }

    pub fn word(&self) -> &str {
        match self {
            Self::Field(name) => name,
            Self::Command(_) => "command",
            _ => COLUMNS.iter().find(|(_, column)| column == self).map_or("", |(word, _)| word),
        }
    }

    pub fn rank(&self) -> Option<usize> {
        if let Self::Command(rank) = self { Some(*rank) } else { None }
    }

    pub fn is_remarks(&self) -> bool {
        matches!(self, Self::Traits | Self::Note)
    }
}

/// A row of titles: by place, each title and what it means to these rules.
pub struct Titles(pub BTreeMap<usize, (String, Option<Column>)>);

impl Titles {
    pub fn of(row: &Row, schema: &Schema) -> Self {
        let meaning = |title: &str| schema.told(title).or_else(|| schema.titled(title).first().cloned());
        Self(row.iter().map(|(at, title)| (*at, (title.clone(), meaning(title)))).collect())
    }

    /// Settles what the titles alone leave open, by what stands under them. The rest is a question.
    pub fn settle<'r>(&mut self, below: impl Iterator<Item = &'r Row>, schema: &Schema, report: &mut Report) {
        let below = below.take(SAMPLED_ROWS).filter(|row| row.len() > 1).collect_vec();
        let (all, words) = (self.known().cloned().collect_vec(), schema.column_words());
        let told = self.0.values().filter_map(|(title, _)| schema.told(title)).unique().collect_vec();
        let smallest = all.iter().filter_map(Column::rank).min().filter(|it| *it > 0 && !all.contains(&Column::Name));
        let spares = &schema.words.spare_columns;
        let spare = |title: &str| Column::called(spares.iter().find(|it| it.1.contains(&Key::of(title)))?.0, 0, schema);
        let has_no_rival = self.0.values().all(|(title, column)| column.is_some() || spare(title).is_some());
        for (at, (title, column)) in self.0.iter_mut().filter(|(_, (title, _))| schema.told(title).is_none()) {
            let cells = below.iter().filter_map(|row| row.get(at)).collect_vec();
            let numbers = [0].into_iter().chain(cells.iter().filter_map(|cell| cell.parse::<usize>().ok()));
            let counts_rows = numbers.tuple_windows().all(|(above, own)| own == 1 || own.saturating_sub(1) == above);
            let is_each_once = cells.len() == below.len().max(2) && cells.iter().all_unique();
            // "Formation" may hold line and column, or regiments.
            let fits = |meaning: &&Column| {
                let choices = schema.kinds().flat_map(|kind| choices(kind, meaning.word())).collect_vec();
                choices.is_empty() || cells.iter().any(|cell| schema.words.choose(cell, &choices).is_some())
            };
            *column = match schema.titled(title).iter().find(fits).or(column.as_ref()) {
                None => spare(title).filter(|it| has_no_rival && !all.contains(it)),
                Some(it) if told.contains(it) && !it.is_remarks() => Some(Column::Unused),
                Some(Column::Command(rank)) if smallest == Some(*rank) && is_each_once => Some(Column::Name),
                Some(Column::Unused) if !counts_rows => {
                    let topic = Topic::Column(title.clone());
                    report.ask("a column could hold quantities or strengths", topic, "quantity", &words);
                    None
                }
                meaning => meaning.cloned(),
            };
        }
        let twice = self.known().filter(|it| !it.is_remarks() && **it != Column::Unused).duplicates().collect_vec();
        let mut summary = Vec::new();
        for (title, column) in self.0.values() {
            let (topic, word) = (Topic::Column(title.clone()), column.as_ref().map_or("none", Column::word));
            summary.push(if Key::of(title) == Key::of(word) { word.to_owned() } else { format!("{word} (`{title}`)") });
            match column.as_ref().filter(|column| twice.contains(column)) {
                Some(_) => report.ask(format!("more than one column could be the {word}"), topic, "FIELD", &words),
                None => report.understood(topic, word, &words),
            }
        }
        report.remark(format_args!("the columns are {}", summary.join(", ")), "");
    }

    pub fn known(&self) -> impl Iterator<Item = &Column> {
        self.0.values().filter_map(|(_, column)| column.as_ref())
    }

    pub fn has(&self, column: &Column) -> bool {
        self.known().contains(column)
    }

    pub fn name_units(&self) -> bool {
        self.has(&Column::Name) || self.has(&Column::Type)
    }

    /// What a cell holds. Remarks typed with commas spill past the last title.
    pub fn at(&self, place: usize) -> Option<&Column> {
        let (last, (_, column)) = self.0.range(..=place).next_back()?;
        let spills = |column: &Column| column.is_remarks() && self.0.range(place..).next().is_none();
        column.as_ref().filter(|column| *last == place || spills(column))
    }
}
