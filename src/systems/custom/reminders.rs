//! What the rules file says, or does, at a turn, a phase, a card or a go.

use itertools::Itertools;

use super::file::{Cue, Reminder};
use super::{Custom, activation, cards, thresholds};
use crate::battle::file_rules::{FileRules, OwnerKind, Scene};
use crate::engine::{Cx, Id, NotPlayed, Refusal, World};

/// The side whose move or card it is, or else all.
pub fn sides_concerned(world: &World<Custom>) -> Vec<Id> {
    let mover = world.turn_state().side.as_ref().filter(|_| !activation::is_unit_by_unit(world));
    let sides = world.present(OwnerKind::Side).map(|side| &side.id);
    sides.filter(|side| mover.is_none_or(|mover| mover == *side)).cloned().collect()
}

/// The pieces of one kind, in sight, that these stand for.
pub fn in_sight(world: &World<Custom>, among: &[Id], kind: OwnerKind) -> Vec<Id> {
    let is_there = |id: &Id| world.piece(id).is_some_and(|piece| !world.is_hidden(piece));
    among.iter().flat_map(|id| world.reach(id, kind)).filter(is_there).unique().collect()
}

/// The reminders for a cue that apply among these pieces, each with those to whom it applies.
fn cued<'r>(world: &World<'r, Custom>, cue: &Cue, among: &[Id]) -> Result<Vec<(&'r Reminder, Vec<Id>)>, Refusal> {
    let mut cued = Vec::new();
    for reminder in world.tables().reminders.iter().filter(|reminder| reminder.at == *cue) {
        let mut pieces = among.to_vec();
        if let Some(condition) = &reminder.when {
            let kind = if *cue == Cue::LeaderGo { OwnerKind::Leader } else { OwnerKind::Unit };
            let if_it_holds = |id: Id| world.holds(condition, &Scene::of([&id])).map(|holds| holds.then_some(id));
            pieces = in_sight(world, among, kind).into_iter().map(if_it_holds).flatten_ok().try_collect()?;
        }
        cued.extend((!pieces.is_empty()).then_some((reminder, pieces)));
    }
    Ok(cued)
}

fn sentence(reminder: &Reminder, pieces: &[Id]) -> Option<String> {
    let who = reminder.when.as_ref().map(|_| format!("{}: ", pieces.iter().format(", "))).unwrap_or_default();
    (!reminder.text.is_empty()).then(|| format!("{who}{}", reminder.text))
}

/// Logs the reminders for a cue, and carries out their steps.
pub fn give(cx: &mut Cx<Custom>, cue: &Cue, among: &[Id]) -> Result<(), NotPlayed> {
    let mut has_acted = false;
    for (reminder, pieces) in cued(cx, cue, among)? {
        if let Some(sentence) = sentence(reminder, &pieces) {
            cx.remind("", sentence);
        }
        let why = match (&reminder.when, cue) {
            (Some(condition), _) => condition.to_string(),
            (None, Cue::Turn) => "the new turn".to_owned(),
            (None, Cue::Phase(phase)) => format!("the {phase} phase"),
            (None, Cue::Card(card) | Cue::Dealt(card)) => format!("the {card} card"),
            (None, Cue::Go | Cue::LeaderGo) => "its go".to_owned(),
        };
        // Steps that decide something decide it for each piece by itself.
        let together = if reminder.then.are_only_effects() { pieces.len() } else { 1 };
        pieces.chunks(together).try_for_each(|pieces| cx.carry_out(&reminder.then, Scene::of(pieces), &why))?;
        has_acted |= !reminder.then.is_empty();
    }
    if has_acted { thresholds::follow_up(cx) } else { Ok(()) }
}

/// The reminders that stay on the screen during this step.
pub fn showing(world: &World<Custom>) -> Vec<String> {
    let sides = sides_concerned(world);
    let acting = |kind| {
        let acting = world.present(kind).filter(|piece| world.is_acting(piece) && !Custom::has_stopped(world, piece));
        acting.map(|piece| piece.id.clone()).collect_vec()
    };
    let mut cues = vec![(Cue::Phase(Id::new(&world.turn_state().phase)), sides.clone())];
    if let Some(dealt) = cards::dealt(world).filter(|dealt| !dealt.rule.hand && dealt.rule.nth.is_none()) {
        cues.push((Cue::Card(dealt.rule.id.clone()), dealt.piece.map_or(sides, |id| vec![id])));
    }
    cues.extend([(Cue::Go, acting(OwnerKind::Unit)), (Cue::LeaderGo, acting(OwnerKind::Leader))]);
    let reminders = cues.iter().flat_map(|(cue, among)| cued(world, cue, among).unwrap_or_default());
    reminders.filter_map(|(reminder, pieces)| sentence(reminder, &pieces)).collect()
}
