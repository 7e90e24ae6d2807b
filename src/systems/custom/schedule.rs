//! Which step comes next, where that is not simply the next phase or card.

use itertools::Itertools;

use super::file::{OrderOfPlay, word};
use super::{Custom, calling, cards, turn};
use crate::battle::file_rules::Scene;
use crate::battle::{Advance, CARD, Detour};
use crate::engine::{Cx, Id, NotPlayed, Refusal, World, text};

/// The sides that are still in the game, in the order in which they go.
pub fn order(world: &World<Custom>) -> Vec<Id> {
    let own = &world.turn_state().own;
    let mut sides = if own.order.is_empty() { led_by(world, own.leading.as_ref()) } else { own.order.clone() };
    sides.retain(|side| world.piece(side).is_some_and(|side| side.is_active()));
    sides
}

/// Round the table, from this side or else from the attacker.
pub fn led_by(world: &World<Custom>, first: Option<&Id>) -> Vec<Id> {
    let (mut sides, first) = (world.sides().cloned().collect_vec(), first.or(world.scenario().attacker.as_ref()));
    let place = sides.iter().position(|side| Some(side) == first).unwrap_or(0);
    sides.rotate_left(place);
    sides
}

/// Fixes the order of the sides as they begin to take turns, and gives the first.
pub fn settle_order(cx: &mut Cx<Custom>) -> Result<Option<Id>, Refusal> {
    let first = cx.turn_state().own.first.clone();
    cx.turn_state_mut().own.leading.clone_from(&first);
    if let Some(initiative) = &cx.tables().initiative {
        let scored = |side: Id| cx.value(initiative, &Scene::of([&side])).map(|score| (side, score));
        let mut scores: Vec<(Id, i64)> = led_by(cx, first.as_ref()).into_iter().map(scored).try_collect()?;
        scores.sort_by_key(|(_, score)| std::cmp::Reverse(*score));
        if !scores.iter().map(|(side, _)| side).eq(&cx.turn_state().own.order) {
            let each = scores.iter().map(|(side, score)| format!("{} ({score})", cx.title_of(side))).collect_vec();
            cx.explain("", format_args!("By {initiative}, the order is {}.", text::listed(each, "and")));
        }
        cx.turn_state_mut().own.order = scores.into_iter().map(|(side, _)| side).collect();
    }
    Ok(order(cx).into_iter().next())
}

/// What the effects of the step that has just ended have asked for.
struct Asked {
    again: Option<Id>,
    is_side_stopped: bool,
    ends_turn: bool,
}

pub fn detour(cx: &mut Cx<Custom>, advance: Advance) -> Result<Option<Detour>, NotPlayed> {
    let turn_state = cx.turn_state_mut();
    let stopped = std::mem::take(&mut turn_state.own.stopped);
    let asked = Asked {
        again: turn_state.own.again.clone(),
        is_side_stopped: turn_state.side.as_ref().is_some_and(|side| stopped.contains(side)),
        ends_turn: turn_state.own.ends_turn,
    };
    let detour = match &cx.tables().sequence {
        OrderOfPlay::Alternate { phases, .. } if is_in(cx, phases) && !is_last(cx, phases) && !asked.cuts_short() => {
            return Ok(None);
        }
        OrderOfPlay::Alternate { opening, closing, repeats, .. } => {
            let ends_turn = asked.ends_turn || (*repeats && advance.is_to_end);
            Some(next_move(cx, Asked { ends_turn, ..asked }, (opening, closing), *repeats)?)
        }
        OrderOfPlay::Together { phases, in_order, .. } => next_shared(cx, asked, phases, in_order)?,
        OrderOfPlay::Deck(_) | OrderOfPlay::Bag(_) if !cx.in_phase(CARD) => None,
        OrderOfPlay::Deck(_) | OrderOfPlay::Bag(_) if asked.ends_turn => {
            Some(shared(cx.tables().phases().into_iter().next()))
        }
        OrderOfPlay::Deck(_) | OrderOfPlay::Bag(_) => {
            let again = asked.again.filter(|_| !advance.is_to_end).and_then(|_| cards::dealt(cx));
            again.filter(|dealt| !dealt.rule.hand && dealt.rule.nth.is_none()).map(|dealt| Detour::Card(dealt.card))
        }
        OrderOfPlay::Hands(_) if turn::is_between_turns(cx) => Some(Detour::Phase(calling::DEAL.into(), None)),
        OrderOfPlay::Hands(called) if is_in(cx, &called.closing) => Some(shared(after(cx, &called.closing))),
        OrderOfPlay::Hands(called) => {
            let card = if asked.ends_turn { None } else { calling::call_next(cx, called, asked.again.is_some())? };
            Some(card.map_or_else(|| shared(called.closing.first()), Detour::Card))
        }
    };
    cx.turn_state_mut().own.again = None;
    Ok(detour)
}

impl Asked {
    fn cuts_short(&self) -> bool {
        self.is_side_stopped || self.ends_turn
    }
}

pub fn is_in(world: &World<Custom>, phases: &[Id]) -> bool {
    phases.iter().any(|phase| phase.is(&world.turn_state().phase))
}

fn is_last(world: &World<Custom>, phases: &[Id]) -> bool {
    after(world, phases).is_none()
}

/// The phase that follows the present one; between turns, the first.
fn after<'p>(world: &World<Custom>, phases: &'p [Id]) -> Option<&'p Id> {
    if turn::is_between_turns(world) {
        return phases.first();
    }
    phases.iter().skip_while(|phase| !phase.is(&world.turn_state().phase)).nth(1)
}

/// A phase that is nobody's, or else the end of the turn.
fn shared(phase: Option<&Id>) -> Detour {
    phase.map_or(Detour::EndOfTurn, |phase| Detour::Phase(word(phase), None))
}

fn side_after(world: &World<Custom>) -> Option<Id> {
    let (own, mover) = (&world.turn_state().own, world.turn_state().side.as_ref());
    // The mover may have just been beaten, so he is looked for among all the sides.
    let all = if own.order.is_empty() { led_by(world, own.leading.as_ref()) } else { own.order.clone() };
    let later = all.into_iter().skip_while(|side| Some(side) != mover).skip(1);
    later.into_iter().find(|side| world.piece(side).is_some_and(|side| side.is_active()))
}

fn next_move(
    cx: &mut Cx<Custom>,
    asked: Asked,
    (opening, closing): (&[Id], &[Id]),
    repeats: bool,
) -> Result<Detour, Refusal> {
    if is_in(cx, closing) {
        return Ok(shared(after(cx, closing)));
    }
    let is_opening = turn::is_between_turns(cx) || is_in(cx, opening);
    let mover = match after(cx, opening) {
        Some(phase) if is_opening => return Ok(shared(Some(phase))),
        None if is_opening => settle_order(cx)?,
        _ => asked.again.or_else(|| side_after(cx)).or_else(|| order(cx).into_iter().next().filter(|_| repeats)),
    };
    if let Some(side) =
        cx.turn_state().side.clone().filter(|side| cx.piece(side).is_some_and(|it| !it.sheet().pool.is_empty()))
    {
        cx.piece_mut(&side)?.sheet_mut()?.pool.clear();
    }
    let own = &mut cx.turn_state_mut().own;
    match mover {
        Some(mover) if !asked.ends_turn || is_opening => {
            cx.edit_each(|piece| piece.acted && piece.is_of(&mover), |piece| piece.acted = false)?;
            return Ok(Detour::Move(mover));
        }
        // The sides go on taking turns from where they had got to, unless one has been told to go first.
        Some(mover) if repeats && own.first == own.leading => own.first = Some(mover),
        _ => {}
    }
    Ok(shared(closing.first()))
}

fn next_shared(cx: &mut Cx<Custom>, asked: Asked, phases: &[Id], in_order: &[Id]) -> Result<Option<Detour>, Refusal> {
    if asked.ends_turn {
        return Ok(Some(Detour::EndOfTurn));
    }
    if let Some(side) = asked.again.or_else(|| side_after(cx)).filter(|_| is_in(cx, in_order)) {
        return Ok(Some(Detour::Phase(cx.turn_state().phase.clone(), Some(side))));
    }
    Ok(match after(cx, phases) {
        Some(phase) if in_order.contains(phase) => Some(Detour::Phase(word(phase), settle_order(cx)?)),
        next => is_in(cx, in_order).then(|| shared(next)),
    })
}
