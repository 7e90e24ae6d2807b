//! One box of a dialog, which takes a count or faces.

use crate::engine::{AskedRow, Question};

#[derive(Clone)]
pub struct Slot {
    pub asked: AskedRow,
    pub purpose: String,
    pub section: String,
    /// The word for its total, if that may be given in place of faces.
    pub count: Option<&'static str>,
    /// The form's row that it belongs to; for a total, the first.
    pub row: usize,
    /// The rows whose total it takes, if it stands for several.
    pub parts: Vec<Slot>,
}

impl Slot {
    pub fn all_of(question: &Question, row_of: impl Fn(&AskedRow) -> usize) -> Vec<Self> {
        let Question::Dice { section, purpose, count, rows, total } = question else { return Vec::new() };
        let slot = |asked: &AskedRow| Self {
            asked: asked.clone(),
            purpose: purpose.clone(),
            section: section.clone(),
            count: *count,
            row: row_of(asked),
            parts: Vec::new(),
        };
        let parts: Vec<Self> = rows.iter().map(slot).collect();
        // A step that was given row by row is amended row by row.
        match total.as_ref().filter(|_| rows.iter().all(|row| row.earlier.is_none())) {
            Some(total) => vec![Self { row: parts.first().map_or(0, |part| part.row), parts, ..slot(total) }],
            None => parts,
        }
    }

    pub fn is_total(&self) -> bool {
        !self.parts.is_empty()
    }

    /// Dice that cannot score are shown, and take no digit.
    pub fn takes_an_answer(&self) -> bool {
        self.count.is_none() || self.asked.most > 0
    }

    pub fn last_row(&self) -> usize {
        self.parts.last().map_or(self.row, |part| part.row)
    }

    pub fn covers(&self, row: usize) -> bool {
        self.row == row || self.parts.iter().any(|part| part.row == row)
    }
}
