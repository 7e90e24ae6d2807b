//! The odds of a line, in a sentence.

use crate::engine::text::percent;
use std::collections::BTreeMap;

use itertools::Itertools;

use super::Perspective;
use crate::engine::text::listed;
use crate::engine::{Effort, Line, Move, Value};
use crate::output::text::{assumptions, mean};

/// The most values of one fact that are spelt out.
const MOST_VALUES: usize = 4;
const CERTAIN: f64 = 1.0 - 1e-6;

type Chances = BTreeMap<Value, f64>;

/// Empty if chance has no say in the line's results, or if they would take long to find.
pub fn chances(seen: &Perspective, lines: &[Line]) -> String {
    let Ok(odds) = seen.game.odds(&Move::new(&seen.by, lines.to_vec()), Effort::DIALOG) else {
        return String::new();
    };
    let uncertain = odds.outcomes.iter().filter(|(_, chances)| chances.values().all(|chance| *chance < CERTAIN));
    let uncertain = uncertain.map(|(fact, chances)| (fact.replace('-', " "), chances)).collect_vec();
    let outcomes = uncertain.iter().filter_map(|(fact, chances)| outcomes(fact, chances)).join("; ");
    let numbers = uncertain.iter().filter(|(_, chances)| chances.values().sum::<f64>() > CERTAIN);
    let means = numbers.filter_map(|(fact, chances)| Some((fact.as_str(), mean(chances)?))).collect_vec();
    let mut expected = means.iter().filter_map(|(fact, mean)| harm(fact, *mean)).collect_vec();
    // Other numbers are the rules' own working, and are worth saying only where there is nothing else.
    if expected.is_empty() && outcomes.is_empty() {
        expected = means.iter().map(|(fact, mean)| format!("{mean:.1} {fact}")).collect();
    }
    let about = if odds.exact { "" } else { ", roughly" };
    let sentences = [
        (!expected.is_empty()).then(|| format!("Expect {}.", listed(expected, "and"))),
        (!outcomes.is_empty()).then(|| format!("Chances{about}: {outcomes}.")),
    ];
    let sentences = sentences.into_iter().flatten().collect_vec();
    if sentences.is_empty() { String::new() } else { sentences.into_iter().chain(assumptions(&odds)).join(" ") }
}

/// "1.3 hits", "0.8 lost by the attacker".
fn harm(fact: &str, mean: f64) -> Option<String> {
    match fact.strip_suffix(" lost") {
        Some(who) => Some(format!("{mean:.1} lost by the {who}")),
        None => ["hits", "lost"].contains(&fact).then(|| format!("{mean:.1} {fact}")),
    }
}

/// The chances of a fact that is a yes or no, or one of a few words.
fn outcomes(fact: &str, chances: &Chances) -> Option<String> {
    if let Some(chance) = chances.get(&Value::Flag(true)) {
        return Some(format!("{fact} {}", percent(*chance)));
    }
    if fact != "winner" && !chances.keys().all(|value| matches!(value, Value::Word(_))) {
        return None;
    }
    let is_news = |value: &Value| ["result", "winner"].contains(&fact) || value.to_string() != "none";
    let likeliest =
        chances.iter().filter(|(value, _)| is_news(value)).sorted_by(|a, b| b.1.total_cmp(a.1)).take(MOST_VALUES);
    let told = likeliest.map(|(value, chance)| match fact {
        "winner" if value.to_string() == "none" => format!("a tie {}", percent(*chance)),
        "winner" => format!("{value} wins {}", percent(*chance)),
        _ => format!("{value} {}", percent(*chance)),
    });
    let told = told.collect_vec().join(", ");
    Some(if ["result", "winner"].contains(&fact) { told } else { format!("{fact} {told}") })
}
