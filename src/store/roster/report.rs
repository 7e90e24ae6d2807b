//! What an import has to say about each row.

use std::fmt::Display;

use crate::engine::{Fault, limits};

/// How much of a row a remark quotes.
const QUOTED_CHARACTERS: usize = 60;

/// A row of one of the sheets.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Place {
    pub sheet: usize,
    /// 0 stands for the whole sheet.
    pub row: usize,
}

pub struct ImportReport {
    file: String,
    sheets: Vec<Option<String>>,
    remarks: Vec<(Place, String)>,
    faults: Vec<(Place, String)>,
}

impl ImportReport {
    pub fn new(file: &str, sheets: Vec<Option<String>>) -> Self {
        Self { file: file.to_owned(), sheets, remarks: Vec::new(), faults: Vec::new() }
    }

    pub fn remark(&mut self, place: Place, remark: impl Display) {
        self.remarks.push((place, remark.to_string()));
    }

    pub fn pass_over(&mut self, place: Place, text: &str, why: &str) {
        let more = if text.chars().nth(QUOTED_CHARACTERS).is_some() { "..." } else { "" };
        self.remark(place, format_args!("passed over `{text:.QUOTED_CHARACTERS$}{more}`: {why}"));
    }

    pub fn fault(&mut self, place: Place, cause: impl Display) {
        self.faults.push((place, cause.to_string()));
    }

    pub fn is_full(&self) -> bool {
        self.faults.len() >= limits::FAULTS
    }

    pub fn has_faults(&self) -> bool {
        !self.faults.is_empty()
    }

    /// The remarks, or else the faults, in the order of the rows.
    pub fn close(mut self) -> Result<Vec<String>, Vec<Fault>> {
        self.remarks.sort_by_key(|(place, _)| *place);
        self.faults.sort_by_key(|(place, _)| *place);
        // A row that makes three units has its fault three times.
        self.faults.dedup_by_key(|(place, _)| *place);
        if self.faults.is_empty() {
            let said = |(place, remark): &(Place, String)| format!("{}: {remark}", self.name(*place).join(", "));
            return Ok(self.remarks.iter().map(said).collect());
        }
        let fault = |(place, cause): &(Place, String)| {
            Fault::new([vec![self.file.clone()], self.name(*place)].concat().join(", "), None, cause)
        };
        Err(self.faults.iter().take(limits::FAULTS).map(fault).collect())
    }

    fn name(&self, place: Place) -> Vec<String> {
        let sheet = self.sheets.get(place.sheet).into_iter().flatten().map(|name| format!("sheet {name}"));
        sheet.chain((place.row > 0).then(|| format!("row {}", place.row))).collect()
    }
}
