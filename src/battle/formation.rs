//! Ready-made groups of units, as a system's data file lists them for the force builder.

use serde::{Deserialize, Serialize};

use crate::engine::Template;

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct FormationTemplate {
    name: String,
    summary: String,
    /// The fields of each unit, as `add unit` takes them.
    units: Vec<String>,
}

impl FormationTemplate {
    /// `head` is the kind of piece that takes the formation's id, and `belonging` the field that places each unit.
    pub fn template(&self, troops: &str, head: &str, belonging: &str) -> Template {
        let units = (1..).zip(&self.units).map(|(number, unit)| format!("add unit {{id}}{number} {belonging} {unit}"));
        Template {
            troops: troops.to_owned(),
            organisation: self.name.clone(),
            summary: self.summary.clone(),
            lines: [format!("add {head} {{id}} side={{side}}")].into_iter().chain(units).collect(),
        }
    }
}
