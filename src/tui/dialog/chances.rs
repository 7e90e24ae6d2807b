//! The odds of a line, in a sentence.

use std::collections::BTreeMap;

use itertools::Itertools;

use crate::engine::{Effort, Value};
use crate::output::text::mean;
use crate::tui::Table;

/// The most values of one fact that are spelt out.
const MOST_VALUES: usize = 4;
const CERTAIN: f64 = 1.0 - 1e-6;

/// Empty if chance has no say in the line's results.
pub fn chances(table: &Table, line: &str) -> String {
    let Ok(odds) = table.game().odds(table.viewer(), line, Effort::DIALOG) else { return String::new() };
    let uncertain = odds.outcomes.iter().filter(|(_, chances)| chances.values().all(|chance| *chance < CERTAIN));
    let in_order = uncertain.sorted_by_key(|(_, chances)| mean(chances).is_some());
    let facts = in_order.filter_map(|(fact, chances)| fact_chances(fact, chances)).join(". ");
    match (facts.is_empty(), odds.exact) {
        (true, _) => facts,
        (false, true) => format!("Chances: {facts}."),
        (false, false) => format!("Chances, about: {facts}."),
    }
}

fn fact_chances(fact: &str, chances: &BTreeMap<Value, f64>) -> Option<String> {
    if let Some(chance) = chances.get(&Value::Flag(true)) {
        return Some(format!("{fact} {}", percent(*chance)));
    }
    let is_always_there = chances.values().sum::<f64>() > CERTAIN;
    match mean(chances) {
        Some(mean) if is_always_there => Some(format!("{fact} {mean:.1} on average")),
        Some(_) if chances.len() > MOST_VALUES => None,
        Some(_) => Some(format!(
            "{fact} {}",
            chances.iter().map(|(value, chance)| format!("{value} ({})", percent(*chance))).join(", ")
        )),
        None => {
            let likeliest =
                chances.iter().filter(|(value, _)| **value != Value::Flag(false)).sorted_by(|a, b| b.1.total_cmp(a.1));
            let listed =
                likeliest.take(MOST_VALUES).map(|(value, chance)| format!("{value} {}", percent(*chance))).join(", ");
            (!listed.is_empty()).then(|| format!("{fact} {listed}"))
        }
    }
}

fn percent(chance: f64) -> String {
    match chance * 100.0 {
        ..0.5 => "<1%".to_owned(),
        99.5.. => ">99%".to_owned(),
        percent => format!("{percent:.0}%"),
    }
}
