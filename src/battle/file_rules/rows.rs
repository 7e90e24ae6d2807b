//! The rows of a look-up table, indexed so that a long table is as quick to read as a short one.

use std::ops::Deref;

use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::wording::{EffectKind, Selector};
use super::{Effect, STRENGTH, Span};

#[serde_with::apply(_ => #[serde(default)])]
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ResultRow {
    #[serde_with(skip_apply)]
    pub roll: Span,
    /// It goes by the dice before any modifier, and comes before the other rows.
    pub natural: bool,
    #[serde_with(skip_apply)]
    pub text: String,
    pub detail: String,
    pub then: Vec<Effect>,
}

/// It derefs to the rows in the order of the file.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(from = "Vec<ResultRow>", into = "Vec<ResultRow>")]
pub struct Rows {
    rows: Vec<ResultRow>,
    /// The scores and the place of each natural row, lowest first.
    natural: Vec<(Span, usize)>,
    /// The same of the others.
    modified: Vec<(Span, usize)>,
    has_target: bool,
    can_cost_strength: bool,
}

impl Rows {
    /// A score beyond either end of the table reads as that end.
    pub(super) fn read(&self, natural: i64, score: i64) -> Option<&ResultRow> {
        let by_score = || first_reaching(&self.modified, score).or(self.modified.last());
        self.natural_row(natural).or_else(|| self.rows.get(by_score()?.1))
    }

    pub(super) fn natural_row(&self, natural: i64) -> Option<&ResultRow> {
        self.rows.get(first_reaching(&self.natural, natural)?.1).filter(|row| row.roll.contains(natural))
    }

    pub(super) fn has_target(&self) -> bool {
        self.has_target
    }

    pub(super) fn can_cost_strength(&self) -> bool {
        self.can_cost_strength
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
            alike.map(|(place, row)| (row.roll, place)).sorted().collect()
        };
        let effects = || rows.iter().flat_map(|row| &row.then);
        let costs_strength = |effect: &Effect| match &effect.effect_kind {
            EffectKind::Change(track, ..) => track.is(STRENGTH),
            effect_kind => *effect_kind == EffectKind::Destroy,
        };
        let (natural, modified) = (index(true), index(false));
        let has_target = effects().any(|effect| effect.selector == Selector::Target);
        let can_cost_strength = effects().any(costs_strength);
        Self { rows, natural, modified, has_target, can_cost_strength }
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
