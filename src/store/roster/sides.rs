//! Names a scenario's sides, whose ids follow their names.

use itertools::Itertools;

use super::words::Key;
use crate::engine::{Id, Line, PieceView, Scenario, ScenarioSide, View, text};

const LONGEST_SIDE_ID: usize = 16;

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
    let slug = text::slug(&Key::of(name).words().filter(|word| *word != "the").join(" "), LONGEST_SIDE_ID);
    let slug = if slug.is_empty() { "side" } else { &slug };
    let is_free = |id: &Id| {
        let is_a_piece = view.piece(id).is_some_and(|piece| piece.kind != "side");
        let is_a_side = scenario.sides.iter().any(|side| side.id == *id);
        *id == old || !(is_a_piece || is_a_side || id.is_reserved())
    };
    let mut ids = [Id::new(slug)].into_iter().chain((2..).map(|number| Id::new(&format!("{slug}-{number}"))));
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
    scenario.forces = scenario.forces.lines().map(|text| change_id(text, &old, &new)).join("\n");
}

/// Changes a side's id in a line of the forces, and in `set` those made from it, such as `red-chief`.
fn change_id(text: &str, old: &Id, new: &Id) -> String {
    let before = Line::split(text).unwrap_or_default();
    let mut lines = before.clone();
    for Line { verb, words, keys } in &mut lines {
        let subject = words.first_mut().filter(|_| verb == "set");
        let owners = keys.iter_mut().filter(|(key, _)| key == "side" || key == "in").map(|(_, id)| (id, false));
        for (id, is_subject) in owners.chain(subject.map(|id| (id, true))) {
            if old.is(id) {
                *id = new.to_string();
            } else if let Some(rest) = id.strip_prefix(&format!("{old}-")).filter(|_| is_subject) {
                *id = format!("{new}-{rest}");
            }
        }
    }
    if lines == before { text.to_owned() } else { lines.iter().join("; ") }
}
