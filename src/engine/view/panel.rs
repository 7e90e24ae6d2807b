//! The generic shapes in which a system shows what is its own.

use crate::engine::Id;

#[derive(Clone, Debug, PartialEq)]
pub struct Panel {
    pub title: String,
    pub body: PanelBody,
}

#[derive(Clone, Debug, PartialEq)]
pub enum PanelBody {
    /// Short columns; the last may be long, and is cut first.
    Grid { columns: Vec<&'static str>, rows: Vec<GridRow> },
    /// Sentences, which may be wrapped.
    Lines(Vec<String>),
    /// A drawing in ASCII, which may not.
    Picture(Vec<String>),
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct GridRow {
    pub piece: Option<Id>,
    pub cells: Vec<String>,
    /// Something must be done about it now.
    pub urgent: bool,
}

impl Panel {
    pub fn grid(title: impl ToString, columns: &[&'static str], rows: impl IntoIterator<Item = GridRow>) -> Self {
        Self {
            title: title.to_string(),
            body: PanelBody::Grid { columns: columns.to_vec(), rows: rows.into_iter().collect() },
        }
    }

    pub fn lines(title: impl ToString, lines: impl IntoIterator<Item = String>) -> Self {
        Self { title: title.to_string(), body: PanelBody::Lines(lines.into_iter().collect()) }
    }
}

impl GridRow {
    pub fn of(piece: &Id, cells: impl IntoIterator<Item = String>) -> Self {
        Self { piece: Some(piece.clone()), cells: cells.into_iter().collect(), urgent: false }
    }
}
