//! Section 2: the turn, and what happens by itself as it goes on.

use serde::{Deserialize, Serialize};

use super::prelude::*;
use super::settings::Play;
use super::{aircraft, cards, fire, movement, periods, spotting, trains, vehicles};
use crate::battle::{Moment, Sequence};
use crate::engine::is_default;

words! {
    /// The phases of an alternate move.
    pub enum Phase {
        Spotting = "spotting",
        Fire = "fire",
        Movement = "movement",
        Guns = "guns",
        Melee = "melee",
        Command = "command",
    }
}

/// The sequence is fixed as a turn begins, so that a change of setting gives nobody a second activation.
#[serde_with::apply(_ => #[serde(default, skip_serializing_if = "is_default")])]
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct ThisTurn {
    play: Play,
    first: Option<Id>,
}

fn is_between_turns(world: &World) -> bool {
    world.in_phase(SETUP) || world.in_phase(END)
}

pub fn play(world: &World) -> Play {
    if is_between_turns(world) { world.settings().sequence } else { world.turn_state().own.play }
}

pub fn of(world: &World) -> Sequence {
    match play(world) {
        Play::Cards => Sequence::CARDS,
        Play::Alternate => {
            Sequence::alternate(world, first_side(world), Phase::ALL.iter().map(|phase| phase.word().into()))
        }
    }
}

fn first_side<'w>(world: &'w World) -> Option<&'w Id> {
    let so_far = world.turn_state().own.first.as_ref();
    if !is_between_turns(world) {
        return so_far;
    }
    let regulars =
        |side: &Id| units(world).filter(|unit| unit.is_of(side) && unit.training == Training::Regular).count();
    let named = world.settings().first.as_ref().or(world.scenario().attacker.as_ref());
    named.or(so_far).or_else(|| world.sides().min_by_key(|side| std::cmp::Reverse(regulars(side))))
}

/// Whether an active command may do the work of one of these phases now. On its card it may do any.
pub fn is_time_for(world: &World, phases: &[Phase]) -> bool {
    world.in_phase(CARD) || phases.iter().any(|phase| world.in_phase(phase.word()))
}

/// A blind may hide anything, so a side that has one has work in every phase.
pub fn is_idle(world: &World) -> bool {
    let Some(side) = &world.turn_state().side else { return false };
    let has_blinds = |is_own: bool| blinds(world).any(|blind| blind.is_of(side) == is_own);
    let is_heavy = |unit: &Unit| matches!(unit.arm, Arm::Gun | Arm::Mortar) || !unit.arm.is_troops();
    match Phase::from_word(&world.turn_state().phase) {
        Some(Phase::Spotting) => !has_blinds(false),
        Some(Phase::Guns) => !has_blinds(true) && !units(world).any(|unit| unit.is_of(side) && is_heavy(unit)),
        _ => false,
    }
}

/// Why it is out of sequence for this piece to do the work of these phases.
pub fn out_of_turn(world: &World, piece: &Base, phases: &[Phase]) -> Option<String> {
    if world.in_phase(SETUP) {
        Some("The first turn has not begun.".to_owned())
    } else if !world.is_acting(piece) {
        Some(format!("It is not {whose} go.", whose = text::possessive(&piece)))
    } else if !is_time_for(world, phases) {
        Some(format!("{piece} does this in the {} phase.", text::listed(phases, "or")))
    } else {
        None
    }
}

/// Warns if the line is out of sequence for this piece.
pub fn check_go(cx: &mut Cx, piece: &Base, phases: &[Phase]) {
    cx.warn_with("2", |world| out_of_turn(world, piece, phases));
}

pub fn on(cx: &mut Cx, moment: Moment) -> Result<(), NotPlayed> {
    match moment {
        Moment::TurnBegins => begin_turn(cx),
        Moment::Dealt(card) => cards::on_dealt(cx, card),
        Moment::GoBegins(pieces) => begin_go(cx, pieces),
        Moment::GoEnds(pieces) => end_go(cx, pieces),
        Moment::PhaseBegins => begin_phase(cx),
        Moment::PhaseEnds => Ok(()),
    }
}

fn begin_turn(cx: &mut Cx) -> Result<(), NotPlayed> {
    let play = play(cx);
    let first = if play == Play::Alternate { first_side(cx).cloned() } else { None };
    cx.turn_state_mut().own = ThisTurn { play, first };
    for id in cx.sides().cloned().collect_vec() {
        let side = cx.edit::<Side>(&id)?;
        (side.attempts, side.raving) = (0, false);
    }
    if play == Play::Cards {
        periods::list_flank_marches(cx, None);
    }
    Ok(())
}

fn begin_phase(cx: &mut Cx) -> Result<(), NotPlayed> {
    if let Some(side) = cx.turn_state().side.clone().filter(|_| cx.in_phase(Phase::Spotting.word())) {
        cards::bring_on_by_turn(cx, &side)?;
        periods::list_flank_marches(cx, Some(&side));
    }
    if cx.in_phase(END) {
        edit_units(cx, |unit| unit.lost_to_fire > 0, |unit| unit.lost_to_fire = 0)?;
    }
    if spotting::is_time_to_be_seen(cx) {
        spotting::list_exposed_blinds(cx);
    }
    Ok(())
}

fn units_of(world: &World, commands: &[Id]) -> Vec<Rc<Unit>> {
    world.with_members(commands).into_iter().filter_map(Unit::of).filter(|unit| unit.is_active()).cloned().collect()
}

fn begin_go(cx: &mut Cx, pieces: &[Id]) -> Result<(), NotPlayed> {
    for id in pieces {
        if cx.base(id)?.alias().is_some() {
            movement::refill_impetus(cx, id)?;
        } else if let Some(train) = cx.find::<Command>(id).filter(|command| command.is_train()) {
            trains::begin_go(cx, &train)?;
        }
    }
    for unit in units_of(cx, pieces) {
        movement::list_control_test(cx, &unit);
        vehicles::list_repair(cx, &unit);
    }
    Ok(())
}

fn end_go(cx: &mut Cx, pieces: &[Id]) -> Result<(), NotPlayed> {
    for unit in units_of(cx, pieces) {
        fire::reserve_if_idle(cx, &unit)?;
        aircraft::end_go(cx, &unit)?;
    }
    for id in pieces {
        if let Some(train) = cx.find::<Command>(id).filter(|command| command.is_train()) {
            trains::end_go(cx, &train)?;
        }
    }
    Ok(())
}
