//! The order of play, and what happens as each step begins.

use std::collections::BTreeMap;

use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::file::{Cue, OrderOfPlay, word};
use super::{Custom, activation, dealing, reminders, thresholds, tracks};
use crate::battle::file_rules::{Hands, OwnerKind, Rolls};
use crate::battle::{END, Moment, SETUP, Sequence, kind};
use crate::engine::{Arg, Cx, Id, NotPlayed, Offer, Outcome, Refusal, Spec, Then, Verb, World, args, is_default, text};

#[serde_with::apply(_ => #[serde(default, skip_serializing_if = "is_default")])]
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Own {
    /// The side that players have said goes first.
    pub first: Option<Id>,
    /// Who led as this turn began, which a later `first` must not disturb.
    pub leading: Option<Id>,
    /// The side that is picking who acts, and how many picks it has left.
    pub picks: Option<(Id, u32)>,
    /// Of the cards that wait for an Nth appearance.
    pub appearances: BTreeMap<Id, u32>,
    pub hands: Hands,
    pub rolls: Rolls,
    /// The pieces that have been given an order in this go.
    pub ordered: Vec<Id>,
}

pub fn sequence(world: &World<Custom>) -> Sequence {
    let phases = world.tables().phases().into_iter().map(word);
    if !matches!(world.tables().sequence, OrderOfPlay::Alternate { .. }) {
        // Shared phases are those that close a turn with no cards.
        return Sequence::Cards { closing: phases.collect() };
    }
    let own = &world.turn_state().own;
    let first = if is_between_turns(world) { &own.first } else { &own.leading };
    Sequence::alternate(world, first.as_ref(), phases)
}

/// Both sides share the phase in which they take turns, and a card from a hand brings its side into any go.
pub fn sides_to_move(world: &World<Custom>) -> Vec<Id> {
    let (usual, turn_state) = (world.usual_sides_to_move(), world.turn_state());
    let has_a_part = |side: &&Id| {
        usual.contains(side)
            || activation::is_unit_by_unit(world)
            || turn_state.own.picks.as_ref().is_some_and(|(picker, _)| picker == *side)
            || turn_state.active.iter().filter_map(|id| world.piece(id)).any(|piece| piece.is_of(side))
    };
    world.sides().filter(has_a_part).cloned().collect()
}

pub fn is_between_turns(world: &World<Custom>) -> bool {
    world.in_phase(SETUP) || world.in_phase(END)
}

pub fn on(cx: &mut Cx<Custom>, moment: Moment) -> Result<(), NotPlayed> {
    match moment {
        Moment::TurnBegins => {
            let own = &mut cx.turn_state_mut().own;
            own.leading = own.first.clone();
            own.ordered.clear();
            dealing::begin_turn(cx);
            tracks::reset(cx)?;
            thresholds::follow_up(cx)?;
        }
        Moment::Dealt(card) => dealing::on_dealt(cx, card)?,
        Moment::GoBegins(pieces) => {
            let units = pieces.iter().flat_map(|id| cx.reach(id, OwnerKind::Unit)).unique().collect_vec();
            reminders::give(cx, &Cue::Go, &units)?;
        }
        Moment::PhaseBegins => begin_phase(cx)?,
        Moment::PhaseEnds => {
            if activation::is_unit_by_unit(cx) {
                cx.turn_state_mut().side = None;
            }
            let own = &mut cx.turn_state_mut().own;
            own.picks = None;
            own.rolls.clear();
        }
        Moment::GoEnds(_) => cx.turn_state_mut().own.ordered.clear(),
    }
    Ok(())
}

fn begin_phase(cx: &mut Cx<Custom>) -> Result<(), NotPlayed> {
    let phase = Id::new(&cx.turn_state().phase);
    let sides = reminders::sides_concerned(cx);
    if cx.tables().deck().is_some_and(|deck| deck.leftovers.as_ref() == Some(&phase)) {
        let idle = activation::idle(cx, OwnerKind::Unit).map(|unit| unit.id.clone()).collect_vec();
        if idle.is_empty() {
            cx.explain("", "Every unit has acted.");
        } else {
            cx.remind("", format_args!("Still to act: {}.", text::listed(&idle, "and")));
        }
        cx.begin_go(idle)?;
    }
    reminders::give(cx, &Cue::Phase(phase), &sides)?;
    let first = cx.turn_state().own.first.as_ref().or(cx.scenario().attacker.as_ref()).or(cx.sides().next()).cloned();
    if let Some(first) = first.filter(|_| activation::is_unit_by_unit(cx)) {
        activation::pass_to(cx, &first);
    }
    Ok(())
}

args! {
    struct FirstArgs {
        side: Id = Arg::piece(kind::SIDE, "The side with the initiative"),
    }
}

pub fn first_verb() -> Verb<Custom> {
    let spec = Spec::new("first", "Says which side goes first from now on").key('w');
    Verb::new(spec, first).offered(|world| match &world.tables().sequence {
        OrderOfPlay::Alternate { .. } => Offer::timely_if(is_between_turns(world)),
        OrderOfPlay::Together { unit_by_unit: Some(_), .. } => Offer::timely_if(!activation::is_unit_by_unit(world)),
        _ => Offer::Hidden,
    })
}

fn first(cx: &mut Cx<Custom>, args: &FirstArgs) -> Outcome {
    if cx.tables().deck().is_some() {
        return Err(Refusal::new("in these rules the cards decide who goes first").into());
    }
    let side = &args.side;
    cx.turn_state_mut().own.first = Some(side.clone());
    let is_under_way = match cx.tables().sequence {
        OrderOfPlay::Alternate { .. } => !is_between_turns(cx),
        _ => activation::is_unit_by_unit(cx),
    };
    let when = if is_under_way { " from the next turn" } else { "" };
    cx.explain("", format!("{} goes first{when}.", cx.title_of(side)));
    Ok(Then::Done)
}
