//! What steps do to the turn, and what formulas may ask about it.

use itertools::Itertools;

use super::file::OrderOfPlay;
use super::pieces::Piece;
use super::{Custom, activation, blinds, cards, pack, pool};
use crate::battle::file_rules::{Flow, Gauge};
use crate::engine::{Cx, Id, NotPlayed, World, text};

pub fn steer(cx: &mut Cx<Custom>, flow: &Flow, id: &Id) -> Result<(), NotPlayed> {
    let title = cx.title_of(id);
    match flow {
        Flow::GoAgain if activation::is_unit_by_unit(cx) => activation::pass_to(cx, id),
        Flow::GoAgain => {
            cx.turn_state_mut().own.again = Some(id.clone());
            cx.instruct("", format_args!("{title} will go again."));
        }
        Flow::GoFirst => {
            cx.turn_state_mut().own.first = Some(id.clone());
            cx.instruct("", format_args!("{title} goes first next."));
        }
        Flow::EndTurn if cx.turn_state().own.ends_turn => {}
        Flow::EndTurn => {
            cx.turn_state_mut().own.ends_turn = true;
            cx.instruct("", "The turn ends after this go.");
        }
        Flow::EndGo => end_go(cx, id)?,
        Flow::KeepDie if cx.turn_state().own.kept.contains(id) => {}
        Flow::KeepDie => {
            cx.turn_state_mut().own.kept.push(id.clone());
            cx.instruct("", format_args!("Leave {} die out of the bag for the next turn.", text::possessive(&title)));
        }
        Flow::ReturnHand => {
            let held = held_by(cx, id, None);
            held.iter().try_for_each(|card| cx.turn_state_mut().own.hands.play(card))?;
            if !held.is_empty() {
                cx.instruct("", format_args!("The cards that {title} holds go back for the next turn."));
            }
        }
        Flow::Spend(rule, count) => {
            let held = held_by(cx, id, Some(rule));
            if held.len() < *count as usize {
                cx.forbid("", format_args!("that takes {count} of `{rule}`, and {title} holds {}", held.len()))?;
            }
            held.iter().take(*count as usize).try_for_each(|card| cx.turn_state_mut().own.hands.play(card))?;
            cx.instruct("", format_args!("{title} spends {count} of `{rule}`."));
        }
        Flow::Order(order) => activation::give_order(cx, id, order)?,
        Flow::Pick(count) => activation::add_picks(cx, id, *count),
        Flow::Pool(dice) => pool::throw(cx, id, *dice)?,
        Flow::Discard(faces) => cx.piece_mut(id)?.sheet_mut()?.pool.retain(|face| !faces.contains((*face).into())),
        Flow::ShufflePack => pack::shuffle(cx, id)?,
        Flow::Reveal => blinds::reveal_around(cx, id)?,
    }
    Ok(())
}

fn end_go(cx: &mut Cx<Custom>, id: &Id) -> Result<(), NotPlayed> {
    let is_its = |piece: &crate::battle::Base| piece.id == *id || (piece.is_of(id) && piece.parent.is_none());
    cx.edit_each(|piece| is_its(piece) && !piece.acted && !piece.is_of(&piece.id), |piece| piece.acted = true)?;
    let own = &mut cx.turn_state_mut().own;
    if !own.stopped.contains(id) {
        own.stopped.push(id.clone());
        let title = cx.title_of(id);
        cx.instruct("", format_args!("{} go is over.", text::possessive(&title)));
    }
    Ok(())
}

pub fn has_stopped(world: &World<Custom>, piece: &Piece) -> bool {
    world.turn_state().own.stopped.iter().any(|id| piece.id == *id || piece.is_in(id) || piece.is_of(id))
}

/// Each copy that a side holds: of one card of the file, or of any.
fn held_by(world: &World<Custom>, side: &Id, rule: Option<&Id>) -> Vec<Id> {
    let is_wanted =
        |it: &cards::Printed| it.card.side.as_ref() == Some(side) && rule.is_none_or(|id| it.rule.id == *id);
    let copies = |card: Id| std::iter::repeat_n(card.clone(), world.turn_state().own.hands.count(&card));
    cards::deck(world).into_iter().filter(is_wanted).flat_map(|printed| copies(printed.card.id)).collect()
}

pub fn gauge(world: &World<Custom>, gauge: &Gauge, side: Option<&Piece>, face: Option<i64>) -> i64 {
    let own = &world.turn_state().own;
    let latest = || own.dealt.iter().rev();
    let count = match (gauge, side) {
        (Gauge::Dealt(rule), _) => latest().filter(|it| rule.as_ref().is_none_or(|rule| rule == *it)).count(),
        (Gauge::Card(rule), _) => (latest().next() == Some(rule)).into(),
        (Gauge::Previous(rule), _) => (latest().nth(1) == Some(rule)).into(),
        (Gauge::Running(rule), _) => latest().take_while(|it| *it == rule).count(),
        (_, None) => 0,
        (Gauge::Finished, Some(side)) => own.finished.iter().position(|it| *it == side.id).map_or(0, |it| it + 1),
        (Gauge::Pool, Some(side)) => {
            side.sheet().pool.iter().filter(|it| face.is_none_or(|face| face == i64::from(**it))).count()
        }
        (Gauge::Moving, Some(side)) => (world.turn_state().side.as_ref() == Some(&side.id)).into(),
        (Gauge::Pack, Some(side)) => pack::left(world, side).iter().sum::<u32>() as usize,
        (Gauge::Held(rule), Some(side)) => held_by(world, &side.id, Some(rule)).len(),
    };
    count as i64
}

/// Those whose dice stayed out of the bag have had their go in the new turn.
pub fn keep_dice_out(cx: &mut Cx<Custom>) -> Result<(), NotPlayed> {
    let kept = std::mem::take(&mut cx.turn_state_mut().own.kept);
    let kept = kept.into_iter().filter(|id| cx.piece(id).is_some_and(|piece| piece.is_active())).collect_vec();
    for id in &kept {
        cx.base_mut(id)?.acted = true;
        let to = cx.audience_of(id);
        cx.with_audience(to, |cx| cx.explain("", format_args!("{id} keeps its die, and its order.")));
    }
    cx.turn_state_mut().own.out = kept;
    Ok(())
}

/// Notes the order in which the sides run out of units to activate.
pub fn note_finished(cx: &mut Cx<Custom>) {
    if matches!(cx.tables().sequence, OrderOfPlay::Together { .. }) && cx.turn_state().side.is_some() {
        let is_new = |side: &&Id| !cx.turn_state().own.finished.contains(side) && !activation::has_idle(cx, side);
        let finished = cx.sides().filter(is_new).cloned().collect_vec();
        if !finished.is_empty() {
            cx.turn_state_mut().own.finished.extend(finished);
        }
    }
}
