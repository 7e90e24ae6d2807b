//! The rows of a look-up table, indexed so that a long table is as quick to read as a short one.

use std::ops::Deref;

use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::{Scores, Span, Steps};

#[serde_with::apply(_ => #[serde(default)])]
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ResultRow {
    #[serde_with(skip_apply)]
    pub roll: Scores,
    /// It goes by the dice before any modifier, and comes before the other rows.
    pub natural: bool,
    #[serde_with(skip_apply)]
    pub text: String,
    pub detail: String,
    pub then: Steps,
}

/// It derefs to the rows in the order of the file.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(from = "Vec<ResultRow>", into = "Vec<ResultRow>")]
pub struct Rows {
    rows: Vec<ResultRow>,
    /// The scores and the place of each natural row, lowest first.
    pub(super) natural: Vec<(Span, usize)>,
    /// The same of the others.
    pub(super) modified: Vec<(Span, usize)>,
    /// The places of the rows whose scores are formulas, which are in neither list.
    worked: Vec<usize>,
}

impl Rows {
    /// A score beyond either end of the table reads as that end.
    pub(super) fn modified_row(&self, score: i64) -> Option<&ResultRow> {
        self.rows.get(first_reaching(&self.modified, score).or(self.modified.last())?.1)
    }

    pub(super) fn natural_row(&self, natural: i64) -> Option<&ResultRow> {
        self.rows.get(first_reaching(&self.natural, natural).filter(|(span, _)| span.contains(natural))?.1)
    }

    pub(super) fn worked(&self) -> impl Iterator<Item = &ResultRow> {
        self.worked.iter().filter_map(|place| self.rows.get(*place))
    }
}

/// Rows that have been checked do not overlap, so their upper ends are in order too.
fn first_reaching(index: &[(Span, usize)], score: i64) -> Option<&(Span, usize)> {
    index.get(index.partition_point(|(span, _)| span.high < score))
}

impl From<Vec<ResultRow>> for Rows {
    fn from(rows: Vec<ResultRow>) -> Self {
        let index = |natural: bool| {
            let alike = rows.iter().enumerate().filter(|(_, row)| row.natural == natural);
            alike.filter_map(|(place, row)| Some((row.roll.fixed()?, place))).sorted().collect()
        };
        let worked = rows.iter().positions(|row| row.roll.fixed().is_none()).collect();
        Self { natural: index(true), modified: index(false), worked, rows }
    }
}

impl From<Rows> for Vec<ResultRow> {
    fn from(rows: Rows) -> Self {
        rows.rows
    }
}

impl Deref for Rows {
    type Target = [ResultRow];

    fn deref(&self) -> &[ResultRow] {
        &self.rows
    }
}
