//! Ready-made commands for the force builder.

use itertools::Itertools;

use super::file::{FormationRule, RulesFile};
use crate::engine::{Id, Template};

/// What a file with no types gets: commands of so many units, of this strength.
const PLAIN_UNITS: [usize; 3] = [3, 4, 6];
const PLAIN_STRENGTH: u32 = 6;

/// The file's formations; failing those, three of each of its types; failing those, plain units.
pub fn of(rules: &RulesFile) -> Vec<Template> {
    let troops = if rules.title.is_empty() { "Troops" } else { &rules.title };
    let template = |formation: &FormationRule| {
        let counts = formation.units.iter().dedup_with_count().map(|(count, id)| format!("{count} {id}"));
        let leader = formation.leader.then(|| "a leader".to_owned());
        let units = formation.units.iter().map(|id| unit_fields(rules, id));
        command(troops, &formation.name, counts.chain(leader).join(", "), units, formation.leader)
    };
    if !rules.formations.is_empty() {
        return rules.formations.iter().map(template).collect();
    }
    if !rules.types.is_empty() {
        let threes = rules.types.iter().map(|known| (known.id.to_string(), vec![known.id.clone(); 3]));
        return threes.map(|(name, units)| template(&FormationRule { name, units, leader: true })).collect();
    }
    let plain = |units: usize| {
        let fields = std::iter::repeat_n(format!("strength={PLAIN_STRENGTH}"), units);
        let summary = format!("{units} units of {PLAIN_STRENGTH}, a leader");
        command(troops, &format!("command of {units}"), summary, fields, true)
    };
    PLAIN_UNITS.map(plain).into()
}

fn unit_fields(rules: &RulesFile, troop_type: &Id) -> String {
    let strength = rules.troop_type(Some(troop_type)).and_then(|known| known.strength).unwrap_or(PLAIN_STRENGTH);
    format!("type={troop_type} strength={strength}")
}

fn command(troops: &str, name: &str, summary: String, units: impl Iterator<Item = String>, leader: bool) -> Template {
    let units = (1..).zip(units).map(|(number, fields)| format!("add unit {{id}}{number} in={{id}} {fields}"));
    let leader = leader.then(|| "add leader {id}-leader in={id}".to_owned());
    let lines = ["add command {id} side={side}".to_owned()].into_iter().chain(units).chain(leader).collect();
    Template { troops: troops.to_owned(), organisation: name.to_owned(), summary, lines }
}
