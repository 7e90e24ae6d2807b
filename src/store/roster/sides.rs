//! Names a scenario's sides, whose ids follow their names.

use itertools::Itertools;

use super::words::Key;
use crate::engine::{Id, Line, PieceView, Scenario, ScenarioSide, View};

const LONGEST_SIDE_ID: usize = 16;

/// Words that lines and `--as` give a meaning of their own.
const RESERVED: [&str; 4] = ["none", "draw", "table", "umpire"];

/// Writes a game's sides into its scenario, which may have left them as the usual two.
pub fn spell_out_sides(scenario: &mut Scenario, view: &View) {
    if scenario.sides.is_empty() {
        let side = |it: &PieceView| ScenarioSide { id: it.id.clone(), name: it.name.clone(), briefing: String::new() };
        scenario.sides = view.sides().map(side).collect();
    }
}

/// Names a side, and gives it an id to match wherever the scenario speaks of it.
pub fn name_side(scenario: &mut Scenario, view: &View, place: usize, name: &str) {
    let Some(old) = scenario.sides.get(place).map(|side| side.id.clone()) else { return };
    let slug = slug(name);
    let is_free = |id: &Id| {
        let is_a_piece = view.piece(id).is_some_and(|piece| piece.kind != "side");
        let is_a_side = scenario.sides.iter().any(|side| side.id == *id);
        *id == old || !(is_a_piece || is_a_side || RESERVED.iter().any(|word| id.is(word)))
    };
    let mut ids = [Id::new(&slug)].into_iter().chain((2..).map(|number| Id::new(&format!("{slug}-{number}"))));
    let new = ids.find(is_free).unwrap_or_default();
    if let Some(side) = scenario.sides.get_mut(place) {
        (side.id, side.name) = (new.clone(), name.to_owned());
    }
    let holders = scenario.victory.objectives.iter_mut().map(|objective| &mut objective.holder);
    for id in holders.chain([&mut scenario.attacker, &mut scenario.victory.on_a_tie]).flatten().filter(|id| **id == old)
    {
        *id = new.clone();
    }
    for value in scenario.settings.values_mut().filter(|value| old.is(value)) {
        *value = new.to_string();
    }
    change_id(scenario, &old, &new);
}

/// `red-army`, for "The Red Army".
fn slug(name: &str) -> String {
    let key = Key::of(name);
    let words = key.words().filter(|word| *word != "the" && Id::typed(word).is_ok()).join("-");
    let short: String = words.chars().take(LONGEST_SIDE_ID).collect();
    match short.trim_end_matches('-') {
        "" => "side".to_owned(),
        slug => slug.to_owned(),
    }
}

/// Changes an id, and those made from it such as `red-chief`, in the lines of the forces.
fn change_id(scenario: &mut Scenario, old: &Id, new: &Id) {
    let change = |text: &str| {
        let Ok(mut lines) = Line::split(text) else { return text.to_owned() };
        let before = lines.clone();
        for line in &mut lines {
            change_id_in(line, old, new);
        }
        if lines == before { text.to_owned() } else { lines.iter().join("; ") }
    };
    scenario.forces = scenario.forces.lines().map(change).join("\n");
}

fn change_id_in(line: &mut Line, old: &Id, new: &Id) {
    for (key, value) in &mut line.keys {
        if (key == "side" || key == "in") && old.is(value) {
            *value = new.to_string();
        }
    }
    if line.verb == "set"
        && let Some(word) = line.words.first_mut()
    {
        if old.is(word) {
            *word = new.to_string();
        } else if let Some(rest) = word.strip_prefix(&format!("{old}-")) {
            *word = format!("{new}-{rest}");
        }
    }
}
