//! What the rules file says, or does, at a phase, a card or a go.

use itertools::Itertools;

use super::file::{Cue, Reminder};
use super::{Custom, activation, cards, thresholds};
use crate::battle::file_rules::{OwnerKind, Parties};
use crate::engine::{Cx, Id, NotPlayed, World};

/// The side whose move or card it is, or else both.
pub fn sides_concerned(world: &World<Custom>) -> Vec<Id> {
    let mover = world.turn_state().side.as_ref().filter(|_| !activation::is_unit_by_unit(world));
    world.sides().filter(|side| mover.is_none_or(|mover| mover == *side)).cloned().collect()
}

/// The reminders for a cue that apply among these pieces, each with those to whom it applies.
fn cued<'r>(world: &World<'r, Custom>, cue: &Cue, among: &[Id]) -> Vec<(&'r Reminder, Vec<Id>)> {
    let concerned = |reminder: &Reminder| match &reminder.when {
        None => among.to_vec(),
        Some(condition) => {
            let units = among.iter().flat_map(|id| world.reach(id, OwnerKind::Unit));
            units.filter(|unit| world.measure(condition, &Parties::of([unit])) > 0).collect()
        }
    };
    let reminders = world.tables().reminders.iter().filter(|reminder| reminder.at == *cue);
    reminders.map(|reminder| (reminder, concerned(reminder))).filter(|(_, pieces)| !pieces.is_empty()).collect()
}

fn sentence(reminder: &Reminder, pieces: &[Id]) -> Option<String> {
    let who = reminder.when.as_ref().map(|_| format!("{}: ", pieces.iter().format(", "))).unwrap_or_default();
    (!reminder.text.is_empty()).then(|| format!("{who}{}", reminder.text))
}

/// Logs the reminders for a cue, and carries out their effects.
pub fn give(cx: &mut Cx<Custom>, cue: &Cue, among: &[Id]) -> Result<(), NotPlayed> {
    let mut has_acted = false;
    for (reminder, pieces) in cued(cx, cue, among) {
        if let Some(sentence) = sentence(reminder, &pieces) {
            cx.remind("", sentence);
        }
        let why = match (&reminder.when, cue) {
            (Some(condition), _) => condition.to_string(),
            (None, Cue::Phase(phase)) => format!("the {phase} phase"),
            (None, Cue::Card(card)) => format!("the {card} card"),
            (None, Cue::Go) => "its go".to_owned(),
        };
        cx.carry_out(&reminder.then, &Parties::of(&pieces), &why)?;
        has_acted |= !reminder.then.is_empty();
    }
    if has_acted { thresholds::follow_up(cx) } else { Ok(()) }
}

/// The reminders that stay on the screen during this step.
pub fn showing(world: &World<Custom>) -> Vec<String> {
    let sides = sides_concerned(world);
    let acting = activation::acting(world).map(|unit| unit.id.clone()).collect_vec();
    let mut cues = vec![(Cue::Phase(Id::new(&world.turn_state().phase)), sides.clone())];
    if let Some(dealt) = cards::dealt(world).filter(|dealt| !dealt.rule.hand && dealt.rule.nth.is_none()) {
        cues.push((Cue::Card(dealt.rule.id.clone()), dealt.piece.map_or(sides, |id| vec![id])));
    }
    cues.push((Cue::Go, acting));
    let reminders = cues.iter().flat_map(|(cue, among)| cued(world, cue, among));
    reminders.filter_map(|(reminder, pieces)| sentence(reminder, &pieces)).collect()
}
