//! The order of play, and what happens as each step begins.

use std::collections::BTreeMap;

use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::file::{Cue, OrderOfPlay, word};
use super::pieces::Piece;
use super::{Custom, activation, calling, dealing, flow, movement, reminders, schedule, thresholds, tracks};
use crate::battle::file_rules::{Hands, OwnerKind, Rolls};
use crate::battle::{END, Moment, SETUP, Sequence, Tabletop, kind};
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
    /// The sides by their initiative, if the rules have one.
    pub order: Vec<Id>,
    /// The sides that have run out of units to activate in this turn, earliest first.
    pub finished: Vec<Id>,
    /// The rule or the rank of each card that has been dealt in this turn.
    pub dealt: Vec<Id>,
    /// The side that will have the next go too.
    pub again: Option<Id>,
    pub ends_turn: bool,
    /// The pieces whose go an effect has ended, until the phase or the card is over.
    pub stopped: Vec<Id>,
    /// The pieces whose dice will stay out of the bag in the next turn,
    pub kept: Vec<Id>,
    /// and those whose dice are out of it in this.
    pub out: Vec<Id>,
}

/// Its lists name every phase. [`schedule::detour`] says in which order the less usual ones come.
pub fn sequence(world: &World<Custom>) -> Sequence {
    let rules = world.tables();
    if let OrderOfPlay::Alternate { phases, opening, closing, .. } = &rules.sequence {
        return Sequence::Alternate {
            sides: schedule::order(world),
            phases: phases.iter().chain(opening).chain(closing).map(word).collect(),
        };
    }
    // Shared phases are those that close a turn with no cards.
    let deal = calling::rules(rules).map(|_| calling::DEAL.into());
    Sequence::Cards { closing: rules.phases().into_iter().map(word).chain(deal).collect() }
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
    world.present(OwnerKind::Side).map(|side| &side.id).filter(has_a_part).cloned().collect()
}

pub fn is_between_turns(world: &World<Custom>) -> bool {
    world.in_phase(SETUP) || world.in_phase(END)
}

pub fn on(cx: &mut Cx<Custom>, moment: Moment) -> Result<(), NotPlayed> {
    match moment {
        Moment::TurnBegins => begin_turn(cx)?,
        Moment::Dealt(card) => match calling::rules(cx.tables()) {
            Some(called) => calling::on_called(cx, called, card)?,
            None => dealing::on_dealt(cx, card)?,
        },
        Moment::GoBegins(pieces) => {
            movement::forget_moves(cx, Some(pieces))?;
            for (cue, kind) in [(Cue::Go, OwnerKind::Unit), (Cue::LeaderGo, OwnerKind::Leader)] {
                if cx.tables().reminders.iter().any(|reminder| reminder.at == cue) {
                    reminders::give(cx, &cue, &reminders::in_sight(cx, pieces, kind))?;
                }
            }
        }
        Moment::PhaseBegins => begin_phase(cx)?,
        Moment::PhaseEnds => end_phase(cx),
        Moment::GoEnds(_) => cx.turn_state_mut().own.ordered.clear(),
    }
    Ok(())
}

fn begin_turn(cx: &mut Cx<Custom>) -> Result<(), NotPlayed> {
    let own = &mut cx.turn_state_mut().own;
    own.leading = own.first.clone();
    (own.ordered, own.finished, own.dealt, own.again, own.ends_turn) = Default::default();
    let has_dice = cx.present(OwnerKind::Side).filter(|side| !side.sheet().pool.is_empty());
    for side in has_dice.map(|side| side.id.clone()).collect_vec() {
        cx.piece_mut(&side)?.sheet_mut()?.pool.clear();
    }
    movement::forget_moves(cx, None)?;
    flow::keep_dice_out(cx)?;
    dealing::begin_turn(cx);
    tracks::reset(cx)?;
    thresholds::follow_up(cx)?;
    reminders::give(cx, &Cue::Turn, &reminders::sides_concerned(cx))?;
    calling::rules(cx.tables()).map_or(Ok(()), |called| calling::deal_hands(cx, called))
}

pub fn end_phase(cx: &mut Cx<Custom>) {
    if activation::is_unit_by_unit(cx) {
        cx.turn_state_mut().side = None;
    }
    let own = &mut cx.turn_state_mut().own;
    own.picks = None;
    own.rolls.clear();
}

fn begin_phase(cx: &mut Cx<Custom>) -> Result<(), NotPlayed> {
    let (rules, phase) = (cx.tables(), Id::new(&cx.turn_state().phase));
    let sides = reminders::sides_concerned(cx);
    if rules.deck().is_some_and(|deck| deck.leftovers.as_ref() == Some(&phase)) {
        let idle = activation::idle(cx, OwnerKind::Unit).cloned().collect_vec();
        if idle.is_empty() {
            cx.explain("", "Every unit has acted.");
        } else {
            cx.remind("", format_args!("Still to act: {}.", text::listed(idle.iter().map(|it| it.handle()), "and")));
        }
        cx.begin_go(idle.iter().map(|unit| unit.id.clone()).collect())?;
    }
    match cx.turn_state().side.clone().filter(|_| rules.in_order().contains(&phase)) {
        Some(side) if activation::picks_freely(rules) => {
            cx.turn_state_mut().own.picks = Some((side, activation::ANY_NUMBER))
        }
        Some(side) => {
            let is_mover =
                |piece: &&Piece| piece.is_of(&side) && piece.id != side && piece.parent.is_none() && piece.is_active();
            let movers = cx.pieces().filter(is_mover).filter(|piece| Custom::takes_part(cx, piece));
            let movers = movers.map(|piece| piece.id.clone()).collect();
            cx.begin_go(movers)?;
        }
        None => {}
    }
    reminders::give(cx, &Cue::Phase(phase), &sides)?;
    if activation::is_unit_by_unit(cx)
        && let Some(first) = schedule::settle_order(cx)?
    {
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
        OrderOfPlay::Alternate { .. } => {
            Offer::timely_if(is_between_turns(world) && world.tables().initiative.is_none())
        }
        _ if world.tables().has_lead() => Offer::timely_if(
            world.turn_state().side.is_none()
                && !activation::is_unit_by_unit(world)
                && world.tables().initiative.is_none(),
        ),
        _ => Offer::Hidden,
    })
}

fn first(cx: &mut Cx<Custom>, args: &FirstArgs) -> Outcome {
    if cx.tables().deck().is_some() || calling::rules(cx.tables()).is_some() {
        return Err(Refusal::new("in these rules the cards decide who goes first").into());
    }
    let side = &args.side;
    cx.turn_state_mut().own.first = Some(side.clone());
    let is_under_way = match cx.tables().sequence {
        OrderOfPlay::Alternate { .. } => cx.turn_state().side.is_some(),
        _ => activation::is_unit_by_unit(cx),
    };
    let when = if is_under_way { " from the next turn" } else { "" };
    cx.explain("", format!("{} goes first{when}.", cx.title_of(side)));
    Ok(Then::Done)
}
