//! Ready-made forces for the force builder.

use itertools::Itertools;

use super::tables::{Force, Tables};
use crate::engine::{Template, text};

pub fn of(tables: &Tables) -> Vec<Template> {
    tables.forces.iter().map(template).collect()
}

fn template(force: &Force) -> Template {
    let groups = (1..).zip(&force.groups).map(|(number, (troop_type, men))| {
        format!("add unit {{id}}{number} side={{side}} type={troop_type} strength={men}")
    });
    let big_men = (1..).zip(&force.big_men);
    let big_men = big_men.map(|(number, level)| format!("add leader {{id}}-man{number} side={{side}} level={level}"));
    let holds = force.groups.iter().map(|(troop_type, men)| format!("{men} {troop_type}")).join(", ");
    Template {
        troops: force.troops.clone(),
        organisation: force.organisation.clone(),
        summary: format!("{holds}; {}", text::counted(force.big_men.len() as u32, "Big Man", "Big Men")),
        lines: groups.chain(big_men).collect(),
    }
}
