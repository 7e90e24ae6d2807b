//! What every format comes down to: a row, with the side and the formations that it stands under.

use super::columns::Column;
use super::report::Place;
use crate::engine::Profile;

#[derive(Clone, Debug, Default, PartialEq)]
pub enum Role {
    #[default]
    Piece,
    /// It names or describes its side or command, and is no piece itself.
    Command,
    /// A name in a row of its own. It is gone once `headings` has said what it heads.
    Heading(String),
    Total,
}

#[derive(Clone, Default)]
pub struct Entry {
    pub place: Place,
    pub role: Role,
    pub side: Option<String>,
    /// The names of its formations, smallest first.
    pub formations: Vec<String>,
    /// Two headings make two commands, even of one name.
    pub heading: Place,
    /// A blank cell is here only if it may repeat the row above.
    pub cells: Vec<(Column, String)>,
    pub points: Option<f64>,
    pub profile: Option<Profile>,
    /// What a list says of it that is only ever text.
    pub texts: Vec<String>,
}

impl Entry {
    pub fn get(&self, column: &Column) -> Option<&str> {
        self.cells.iter().find(|(own, text)| own == column && !text.is_empty()).map(|(_, text)| text.as_str())
    }

    pub fn is_blank(&self, field: &str) -> bool {
        self.cells.iter().any(|(column, text)| column.word() == field && text.is_empty())
    }

    pub fn filled(&self) -> impl Iterator<Item = &(Column, String)> {
        self.cells.iter().filter(|(_, text)| !text.is_empty())
    }

    pub fn names_a_command(&self) -> bool {
        self.filled().any(|(column, _)| matches!(column, Column::Command(_)))
    }
}
