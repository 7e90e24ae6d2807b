//! What every format comes down to: a row, with the side and the formations that it stands under.

use std::collections::BTreeMap;

use super::columns::Column;
use super::report::Place;
use super::schema::Fields;

#[derive(Clone, Debug, Default, PartialEq)]
pub enum Role {
    #[default]
    Piece,
    /// It names or describes its side or command, and is no piece itself.
    Command,
    /// A name in a row of its own. It is gone once `headings` has said what it heads.
    Heading(String),
    Total,
    /// Numbers alone, where units have names or types. Only a total may be so.
    Numbers,
}

/// Where a row stands in the order of battle.
#[derive(Clone, Default)]
pub struct Standing {
    pub side: Option<String>,
    /// Their names by rank, smallest first.
    pub formations: BTreeMap<usize, String>,
    /// The row of its heading: two headings make two commands, even of one name.
    pub heading: usize,
}

#[derive(Clone, Default)]
pub struct Entry {
    pub place: Place,
    pub role: Role,
    pub under: Standing,
    pub cells: Vec<(Column, String)>,
    /// The fields whose cells are blank, and may repeat the row above.
    pub blanks: Vec<String>,
    pub points: Option<f64>,
    /// What a list gives, which needs no reading.
    pub fields: Fields,
}

impl Entry {
    pub fn get(&self, column: &Column) -> Option<&str> {
        self.cells.iter().find(|(own, _)| own == column).map(|(_, text)| text.as_str())
    }

    pub fn heading(&self) -> Option<&str> {
        if let Role::Heading(name) = &self.role { Some(name) } else { None }
    }

    /// The formations that its own cells name, each with its rank.
    pub fn ranks(&self) -> impl Iterator<Item = (usize, &String)> {
        self.cells.iter().filter_map(|(column, name)| Some((column.rank()?, name)))
    }
}
