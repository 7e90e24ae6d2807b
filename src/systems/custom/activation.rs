//! Who has acted, and the verb by which a player picks who acts next.

use itertools::Itertools;

use super::pieces::Piece;
use super::{Custom, cards};
use crate::battle::MarkerSpec;
use crate::battle::file_rules::{FileRules, OwnerKind};
use crate::engine::{
    Args, Cx, GamePiece, Id, NotPlayed, Offer, Outcome, Param, Pick, Refusal, Spec, Suggestion, Then, Verb, World, text,
};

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

/// Those among whom a player is now choosing. A leader's own command comes first.
pub fn candidates<'w>(world: &'w World<Custom>) -> Vec<&'w Piece> {
    let dealt = cards::dealt(world);
    let owner_kind = dealt.as_ref().and_then(|dealt| dealt.rule.one_per).unwrap_or_default();
    let command = dealt.and_then(|dealt| world.reach(&dealt.piece?, OwnerKind::Command).into_iter().exactly_one().ok());
    let side = world.turn_state().own.picks.as_ref().map(|(side, _)| side);
    let idle = idle(world, owner_kind).filter(|piece| side.is_none_or(|side| piece.is_of(side)));
    idle.sorted_by_key(|piece| command.is_some() && piece.parent != command).collect()
}

pub fn is_unit_by_unit(world: &World<Custom>) -> bool {
    world.tables().unit_by_unit().is_some_and(|phase| phase.is(&world.turn_state().phase))
}

/// Gives the next pick to this side or, if all its units have acted, to the other.
pub fn pass_to(cx: &mut Cx<Custom>, side: &Id) {
    let can_pick = |side: &&Id| idle(cx, OwnerKind::Unit).any(|unit| unit.is_of(side));
    let next = [side].into_iter().chain(cx.enemy_of(side)).find(can_pick).cloned();
    match &next {
        Some(side) => cx.remind("", format!("{} picks the next unit.", cx.title_of(side))),
        None => cx.remind("", "Every unit has been picked."),
    }
    cx.turn_state_mut().own.picks = next.map(|side| (side, 1));
}

pub fn verb() -> Verb<Custom> {
    let spec = Spec::new("activate", "Gives a unit, a command or a leader its go")
        .key('a')
        .param(Param::piece("unit", &["unit", "command", "leader"], "Who acts"))
        .param(Param::word::<Id>("order", "Its order, if the rules have orders").optional());
    Verb::new(spec, activate).offered(offer).suggesting(suggest)
}

fn activate(cx: &mut Cx<Custom>, args: &Args) -> Outcome {
    let id = args.id("unit")?;
    let piece = cx.piece_mut(id)?.clone();
    cx.require_active(&piece)?;
    if !Custom::is_present(cx, &piece) {
        cx.forbid("", format_args!("{id} has not arrived"))?;
    }
    if has_acted(cx, &piece) {
        cx.warn("", format_args!("{id} has already acted in this turn."));
    }
    let was_picked = use_pick(cx, &piece);
    if is_unit_by_unit(cx) {
        cx.end_go()?;
        cx.turn_state_mut().side = piece.side.clone();
    }
    cx.explain("", format_args!("{} acts.", piece.title()));
    if !cx.turn_state().active.contains(id) {
        cx.begin_go(vec![id.clone()])?;
    }
    if let Some(order) = args.ids("order").next() {
        give_order(cx, id, order)?;
    }
    let enemy = piece.side.as_ref().and_then(|side| cx.enemy_of(side)).cloned();
    if let Some(enemy) = enemy.filter(|_| was_picked && is_unit_by_unit(cx)) {
        pass_to(cx, &enemy);
    }
    Ok(Then::Done)
}

/// Uses up one of the side's picks; false, with a warning, if it has none.
fn use_pick(cx: &mut Cx<Custom>, piece: &Piece) -> bool {
    let Some((side, left)) = cx.turn_state().own.picks.clone().filter(|(side, _)| piece.is_of(side)) else {
        cx.warn("", format_args!("{} acts out of turn.", piece.id));
        return false;
    };
    cx.done("activate", None);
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
    Ok(cx.place("", id, &marker, 1)?)
}

fn offer(world: &World<Custom>) -> Offer {
    let rules = world.tables();
    if rules.unit_by_unit().is_none() && rules.orders.is_empty() && rules.cards().iter().all(|card| card.picks == 0) {
        Offer::Hidden
    } else if candidates(world).is_empty() {
        Offer::Disabled("nobody is left to act".to_owned())
    } else {
        Offer::timely_if(world.turn_state().own.picks.is_some())
    }
}

fn suggest(world: &World<Custom>, _: &Args, param: &str) -> Suggestion {
    if param == "unit" {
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
