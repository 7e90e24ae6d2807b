//! Who has acted, and the verb by which a player picks who acts next.

use itertools::Itertools;

use super::file::OrderOfPlay;
use super::pieces::Piece;
use super::{Custom, cards, turn};
use crate::battle::file_rules::{FileRules, Lookup, OwnerKind};
use crate::battle::{CARD, MarkerSpec};
use crate::engine::{
    Arg, Authority, Cx, DialogCx, GamePiece, Id, NotPlayed, Offer, Outcome, ParamName, Pick, Refusal, Spec, Suggestion,
    Then, Tone, Verb, World, args, text,
};

pub const ACTIVATE: &str = "activate";

/// Whether it has had its go in this turn, by itself or with its command.
pub fn has_acted(world: &World<Custom>, piece: &Piece) -> bool {
    piece.acted || piece.parent.as_ref().and_then(|parent| world.piece(parent)).is_some_and(|command| command.acted)
}

pub fn idle<'w>(world: &'w World<Custom>, owner_kind: OwnerKind) -> impl Iterator<Item = &'w Piece> {
    world.present(owner_kind).filter(|piece| !has_acted(world, piece))
}

pub fn acting<'w>(world: &'w World<Custom>) -> impl Iterator<Item = &'w Piece> {
    world.present(OwnerKind::Unit).filter(|unit| world.is_acting(unit))
}

/// The kind of piece among which a player now chooses.
fn kind_to_pick(world: &World<Custom>) -> OwnerKind {
    cards::dealt(world).and_then(|dealt| dealt.rule.one_per).unwrap_or_default()
}

fn pickable<'w>(world: &'w World<Custom>) -> impl Iterator<Item = &'w Piece> {
    let side = world.turn_state().own.picks.as_ref().map(|(side, _)| side);
    idle(world, kind_to_pick(world)).filter(move |piece| side.is_none_or(|side| piece.is_of(side)))
}

pub fn can_pick(world: &World<Custom>) -> bool {
    pickable(world).next().is_some()
}

/// Those among whom a player is now choosing. A leader's own command comes first.
pub fn candidates<'w>(world: &'w World<Custom>) -> Vec<&'w Piece> {
    let dealt = cards::dealt(world);
    let command = dealt.and_then(|dealt| world.reach(&dealt.piece?, OwnerKind::Command).into_iter().exactly_one().ok());
    pickable(world).sorted_by_key(|piece| command.is_some() && piece.parent != command).collect()
}

/// A player rolls for a piece in its go, in a phase that is nobody's go, or as a marker lets it react.
pub fn check_time_to_roll(world: &World<Custom>, piece: &Piece, table: &Lookup) -> Result<(), Refusal> {
    let (rules, turn_state) = (world.tables(), world.turn_state());
    let is_named = |phase: &Id| phase.is(&turn_state.phase);
    let has_goes = world.in_phase(CARD)
        || is_unit_by_unit(world)
        || rules.deck().is_some_and(|deck| deck.leftovers.as_ref().is_some_and(is_named))
        || matches!(rules.sequence, OrderOfPlay::Alternate { .. }) && !turn::is_between_turns(world);
    let is_its_time = if !has_goes {
        // A phase with tables of its own is for those alone.
        let is_open = || !rules.tables.iter().any(|other| other.phase.as_ref().is_some_and(is_named));
        table.phase.is_some() || (!turn::is_between_turns(world) && is_open())
    } else if matches!(piece, Piece::Side(_)) {
        turn::sides_to_move(world).contains(&piece.id)
    } else {
        let mut reactions = rules.markers.iter().filter(|marker| marker.reaction.as_ref() == Some(&table.id));
        let is_enemys_go = || acting(world).any(|unit| unit.side != piece.side);
        world.is_acting(piece) || (reactions.any(|marker| piece.has(&marker.spec())) && is_enemys_go())
    };
    if is_its_time {
        Ok(())
    } else {
        Err(Refusal::new(format!("it is not {} go", text::possessive(piece.id.as_str()))))
    }
}

pub fn is_unit_by_unit(world: &World<Custom>) -> bool {
    world.tables().unit_by_unit().is_some_and(|phase| phase.is(&world.turn_state().phase))
}

/// Gives the next pick to this side or, if all its units have acted, to the other.
pub fn pass_to(cx: &mut Cx<Custom>, side: &Id) {
    let can_pick = |side: &&Id| idle(cx, OwnerKind::Unit).any(|unit| unit.is_of(side));
    let next = [side].into_iter().chain(cx.enemy_of(side)).find(can_pick).cloned();
    match &next {
        Some(side) => cx.say_with(Tone::Reminder, "", |world| format!("{} picks the next unit.", world.title_of(side))),
        None => cx.remind("", "Every unit has been picked."),
    }
    cx.turn_state_mut().own.picks = next.map(|side| (side, 1));
}

args! {
    struct ActivateArgs {
        unit: Id = Arg::piece(&["unit", "command", "leader"], "Who acts"),
        order: Option<Id> = Arg::word("Its order, if the rules have orders"),
    }
}

pub fn verb() -> Verb<Custom> {
    let spec = Spec::new(ACTIVATE, "Gives a unit, a command or a leader its go").key('a').by(Authority::Owner);
    Verb::with_dialog(spec, activate, suggest).offered(offer)
}

fn activate(cx: &mut Cx<Custom>, args: &ActivateArgs) -> Outcome {
    let id = &args.unit;
    let piece = cx.piece_mut(id)?.clone();
    cx.require_active(&piece)?;
    if !Custom::is_present(cx, &piece) {
        cx.forbid("", format_args!("{id} has not arrived"))?;
    }
    if let Some(order) = args.order.as_ref().filter(|_| cx.player().is_some() && awaits_order(cx, &piece)) {
        give_order(cx, id, order)?;
        return Ok(Then::Done);
    }
    if has_acted(cx, &piece) {
        cx.warn("", format_args!("{id} has already acted in this turn."));
    }
    let was_picked = use_pick(cx, &piece);
    if cx.held_to_the_rules().is_some() && matches!(piece, Piece::Command(_)) && kind_to_pick(cx) != OwnerKind::Command
    {
        return Err(
            Refusal::new(format!("the pick is for one {}, not a whole command", kind_to_pick(cx).kind())).into()
        );
    }
    if is_unit_by_unit(cx) {
        cx.end_go()?;
        cx.turn_state_mut().side = piece.side.clone();
    }
    // This is a new go, in which nobody has yet given `next`.
    cx.turn_state_mut().finished.clear();
    cx.explain("", format_args!("{} acts.", piece.title()));
    if !cx.turn_state().active.contains(id) {
        cx.begin_go(vec![id.clone()])?;
    }
    if let Some(order) = &args.order {
        give_order(cx, id, order)?;
    }
    let enemy = piece.side.as_ref().and_then(|side| cx.enemy_of(side)).cloned();
    if let Some(enemy) = enemy.filter(|_| was_picked && is_unit_by_unit(cx)) {
        pass_to(cx, &enemy);
    }
    Ok(Then::Done)
}

/// Whether its go has begun without a pick, or it needs none, and it has not yet been given its order.
fn awaits_order(world: &World<Custom>, piece: &Piece) -> bool {
    let needs_no_go = matches!(world.tables().sequence, OrderOfPlay::Together { unit_by_unit: None, .. });
    (world.is_acting(piece) || (needs_no_go && !turn::is_between_turns(world)))
        && !world.turn_state().own.ordered.contains(&piece.id)
}

/// Uses up one of the side's picks; false, with a warning, if it has none.
fn use_pick(cx: &mut Cx<Custom>, piece: &Piece) -> bool {
    let Some((side, left)) = cx.turn_state().own.picks.clone().filter(|(side, _)| piece.is_of(side)) else {
        cx.warn("", format_args!("{} acts out of turn.", piece.id));
        return false;
    };
    cx.done(ACTIVATE, None);
    cx.turn_state_mut().own.picks = (left > 1).then(|| (side, left - 1));
    true
}

/// An order replaces any other.
fn give_order(cx: &mut Cx<Custom>, id: &Id, order: &Id) -> Result<(), NotPlayed> {
    let rules = cx.tables();
    let unknown = || Refusal::new(text::unknown("order", order.as_str(), rules.orders.iter().map(Id::as_str)));
    let marker = rules.marker(order).filter(|_| rules.orders.contains(order)).ok_or_else(unknown)?;
    for other in rules.orders.iter().filter(|other| *other != order).filter_map(|other| rules.marker(other)) {
        cx.lift(id, &other)?;
    }
    let ordered = &mut cx.turn_state_mut().own.ordered;
    if !ordered.contains(id) {
        ordered.push(id.clone());
    }
    Ok(cx.place("", id, &marker, 1)?)
}

fn offer(world: &World<Custom>) -> Offer {
    let rules = world.tables();
    if rules.unit_by_unit().is_none() && rules.orders.is_empty() && rules.cards().iter().all(|card| card.picks == 0) {
        Offer::Hidden
    } else if !can_pick(world) {
        Offer::Disabled("nobody is left to act".to_owned())
    } else {
        Offer::timely_if(world.turn_state().own.picks.is_some())
    }
}

fn suggest(world: &DialogCx<Custom>, _: &ActivateArgs, param: ParamName) -> Suggestion {
    if param == ActivateArgs::unit {
        return Suggestion::among(candidates(world).iter().map(|piece| Pick::new(&piece.id).label(piece.label())));
    }
    let rules = world.tables();
    let orders = rules.orders.iter().filter_map(|order| rules.marker(order));
    // A natural key each puts the orders side by side in the dialog.
    let pick =
        |order: MarkerSpec| Pick { key: order.name.chars().next(), ..Pick::new(&order.name).label(&order.effect) };
    let orders = Suggestion::among(orders.map(pick));
    Suggestion { irrelevant: rules.orders.is_empty(), ..orders }
}
