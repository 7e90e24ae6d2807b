//! The odds of a line, in a sentence.

use std::collections::BTreeMap;

use itertools::Itertools;

use crate::engine::{Effort, Line, Move, Value};
use crate::output::text::{assumptions, mean};
use crate::tui::OpenGame;

/// The most values of one fact that are spelt out.
const MOST_VALUES: usize = 4;
const CERTAIN: f64 = 1.0 - 1e-6;

/// Empty if chance has no say in the line's results, or if they would take long to find.
pub fn chances(open_game: &OpenGame, lines: &[Line]) -> String {
    let Ok(odds) = open_game.game().odds(&Move::new(&open_game.author(), lines.to_vec()), Effort::DIALOG) else {
        return String::new();
    };
    let uncertain = odds.outcomes.iter().filter(|(_, chances)| chances.values().all(|chance| *chance < CERTAIN));
    let is_average =
        |chances: &BTreeMap<Value, f64>| chances.values().sum::<f64>() > CERTAIN && mean(chances).is_some();
    let (numbers, others): (Vec<_>, Vec<_>) = uncertain.partition(|(_, chances)| is_average(chances));
    let averages =
        numbers.iter().filter_map(|(fact, chances)| Some(format!("{fact} {:.1}", mean(chances)?))).join(", ");
    let averages = (!averages.is_empty()).then(|| format!("on average, {averages}"));
    let facts = others.iter().filter_map(|(fact, chances)| fact_chances(fact, chances)).chain(averages).join("; ");
    let said = match (facts.is_empty(), odds.exact) {
        (true, _) => return facts,
        (false, true) => format!("Chances: {facts}."),
        (false, false) => format!("Chances, about: {facts}."),
    };
    [said].into_iter().chain(assumptions(&odds)).join(" ")
}

fn fact_chances(fact: &str, chances: &BTreeMap<Value, f64>) -> Option<String> {
    if let Some(chance) = chances.get(&Value::Flag(true)) {
        return Some(format!("{fact} {}", percent(*chance)));
    }
    let values = chances.iter().filter(|(value, _)| **value != Value::Flag(false));
    let listed = match mean(chances) {
        Some(_) if chances.len() > MOST_VALUES => return None,
        Some(_) => values.map(|(value, chance)| format!("{value} ({})", percent(*chance))).join(", "),
        None => {
            let likeliest = values.sorted_by(|a, b| b.1.total_cmp(a.1)).take(MOST_VALUES);
            likeliest.map(|(value, chance)| format!("{value} {}", percent(*chance))).join(", ")
        }
    };
    (!listed.is_empty()).then(|| format!("{fact} {listed}"))
}

fn percent(chance: f64) -> String {
    match chance * 100.0 {
        ..0.5 => "<1%".to_owned(),
        99.5.. => ">99%".to_owned(),
        percent => format!("{percent:.0}%"),
    }
}
