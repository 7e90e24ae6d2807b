//! Who has acted, and the verb by which a player picks who acts next.

use itertools::Itertools;

use super::file::{CardRule, OrderOfPlay, RulesFile};
use super::pieces::Piece;
use super::{Custom, arrivals, blinds, calling, cards, pool, schedule, turn};
use crate::battle::file_rules::{Lookup, OwnerKind};
use crate::battle::{CARD, Due, MarkerSpec};
use crate::engine::{
    Arg, Authority, BLIND, Cx, DialogCx, GamePiece, Id, NotPlayed, Offer, Outcome, ParamName, Pick, Refusal, Spec,
    Suggestion, Then, Tone, Verb, World, args, text,
};

pub const ACTIVATE: &str = "activate";

/// As a number of picks, as many as the side likes.
pub const ANY_NUMBER: u32 = u32::MAX;

/// The pieces of one kind that take goes. Blinds count among them, unless they have a card of their own.
pub fn actors<'w>(world: &'w World<Custom>, owner_kind: OwnerKind) -> impl Iterator<Item = &'w Piece> {
    let has_blinds = owner_kind != OwnerKind::Leader && !world.tables().cards().iter().any(|card| card.blinds);
    world.present(owner_kind).chain(has_blinds.then(|| blinds::on_table(world)).into_iter().flatten())
}

pub fn idle<'w>(world: &'w World<Custom>, owner_kind: OwnerKind) -> impl Iterator<Item = &'w Piece> {
    actors(world, owner_kind).filter(|piece| !world.has_acted(piece))
}

pub fn has_idle(world: &World<Custom>, side: &Id) -> bool {
    idle(world, OwnerKind::Unit).any(|unit| unit.is_of(side))
}

/// Whether a side activates whichever units it likes, in the phases that the sides play in order.
pub fn picks_freely(rules: &RulesFile) -> bool {
    matches!(rules.sequence, OrderOfPlay::Together { picks: true, .. })
}

pub fn acting<'w>(world: &'w World<Custom>) -> impl Iterator<Item = &'w Piece> {
    world.present(OwnerKind::Unit).filter(|unit| world.is_acting(unit))
}

/// The kind of piece among which a player now chooses.
fn kind_to_pick(world: &World<Custom>) -> OwnerKind {
    cards::dealt(world).and_then(|dealt| dealt.rule.one_per).unwrap_or_default()
}

/// Whether the next activation is paid for from a pool, and not by a pick.
pub fn is_paid_for(world: &World<Custom>) -> bool {
    world.tables().spend.is_some() && (world.turn_state().own.picks.is_none() || is_unit_by_unit(world))
}

fn pickable<'w>(world: &'w World<Custom>) -> impl Iterator<Item = &'w Piece> {
    let (side, is_paid_for) = (world.turn_state().own.picks.as_ref().map(|(side, _)| side), is_paid_for(world));
    let leaders = is_paid_for.then(|| idle(world, OwnerKind::Leader)).into_iter().flatten();
    let pieces =
        idle(world, kind_to_pick(world)).chain(leaders).filter(move |it| side.is_none_or(|side| it.is_of(side)));
    pieces.filter(move |piece| !is_paid_for || pool::prices(world, piece).next().is_some())
}

pub fn can_pick(world: &World<Custom>) -> bool {
    pickable(world).next().is_some()
}

/// Those among whom a player is now choosing. A leader's own command comes first.
pub fn candidates<'w>(world: &'w World<Custom>) -> Vec<&'w Piece> {
    let dealt = cards::dealt(world);
    let command = dealt.and_then(|dealt| world.reach(&dealt.piece?, OwnerKind::Command).into_iter().exactly_one().ok());
    let command = command.or_else(|| acting_leader(world)?.parent.clone());
    pickable(world).sorted_by_key(|piece| command.is_some() && piece.parent != command).collect()
}

fn acting_leader<'w>(world: &'w World<Custom>) -> Option<&'w Piece> {
    world.turn_state().active.iter().filter_map(|id| world.piece(id)).find(|piece| matches!(piece, Piece::Leader(_)))
}

/// A player rolls for a piece in its go, in a phase that is nobody's go, or as a marker lets it react.
pub fn check_time_to_roll(world: &World<Custom>, piece: &Piece, table: &Lookup) -> Result<(), Refusal> {
    let (rules, turn_state) = (world.tables(), world.turn_state());
    let is_named = |phase: &Id| phase.is(&turn_state.phase);
    let has_goes = world.in_phase(CARD)
        || is_unit_by_unit(world)
        || rules.deck().is_some_and(|deck| deck.leftovers.as_ref().is_some_and(is_named))
        || turn_state.side.is_some();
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

/// Gives the next pick to this side or, if all its units have acted, to the next that has some left.
pub fn pass_to(cx: &mut Cx<Custom>, side: &Id) {
    let next = round_from(cx, side).into_iter().find(|side| has_idle(cx, side));
    match &next {
        Some(side) => cx.say_with(Tone::Reminder, "", |world| format!("{} picks the next unit.", world.title_of(side))),
        None => cx.remind("", "Every unit has been picked."),
    }
    cx.turn_state_mut().own.picks = next.map(|side| (side, 1));
}

/// The sides in their order, starting from this one.
fn round_from(world: &World<Custom>, side: &Id) -> Vec<Id> {
    let mut sides = schedule::order(world);
    let place = sides.iter().position(|other| other == side).unwrap_or(0);
    sides.rotate_left(place);
    sides
}

/// Lets a side activate so many more pieces.
pub fn add_picks(cx: &mut Cx<Custom>, side: &Id, count: u32) {
    let had = cx.turn_state().own.picks.as_ref().filter(|(picker, _)| picker == side).map_or(0, |(_, left)| *left);
    if count > 0 {
        cx.turn_state_mut().own.picks = Some((side.clone(), had.saturating_add(count)));
        if can_pick(cx) {
            let why = format!("{} picks who acts", cx.title_of(side));
            cx.make_due(Due::new(ACTIVATE, None, why));
        }
    }
}

/// A side that has lost its last idle unit has nothing to pick.
pub fn review_picks(cx: &mut Cx<Custom>) {
    match cx.turn_state().own.picks.clone() {
        Some((side, _)) if is_unit_by_unit(cx) && !has_idle(cx, &side) => pass_to(cx, &side),
        Some(_) if !can_pick(cx) => drop(cx.done(ACTIVATE, None)),
        _ => {}
    }
}

args! {
    struct ActivateArgs {
        unit: Id = Arg::piece(&["unit", "command", "leader", BLIND], "Who acts"),
        order: Option<Id> = Arg::word("Its order, if the rules have orders"),
spend: Vec<u32> = Arg::key("The dice of the pool to spend, if not the fewest that will do"),
    }
}

pub fn verb() -> Verb<Custom> {
    let spec = Spec::new(ACTIVATE, "Gives a unit, a command or a leader its go").key('a').by(Authority::Owner);
    Verb::with_dialog(spec, activate, suggest).offered(offer)
}

fn activate(cx: &mut Cx<Custom>, args: &ActivateArgs) -> Outcome {
    let id = &args.unit;
    let piece = cx.piece_mut(id)?.clone();
    let who = piece.handle();
    cx.require_active(&piece)?;
    if arrivals::awaited(cx, &piece) > 0 {
        cx.forbid("", format_args!("{who} has not arrived"))?;
    }
    if piece.alias().is_none() && cx.is_hidden(&piece) {
        return Err(Refusal::new(format!("{id} is on a blind: activate the blind, or reveal it")).into());
    }
    if !args.spend.is_empty() && cx.tables().spend.is_none() {
        return Err(Refusal::new("these rules have no pool of dice to spend").into());
    }
    if let Some(order) = args.order.as_ref().filter(|_| cx.player().is_some() && awaits_order(cx, &piece)) {
        give_order(cx, id, order)?;
        return Ok(Then::Done);
    }
    if cx.has_acted(&piece) {
        cx.warn("", format_args!("{who} has already acted in this turn."));
    }
    let is_leader = matches!(piece, Piece::Leader(_));
    let is_paid_for = is_paid_for(cx) || !args.spend.is_empty() || (is_leader && !pool::of(cx, &piece).is_empty());
    if is_paid_for {
        pool::pay(cx, &piece, &args.spend)?;
        // The picks that the last activation gave lapse with it.
        if !is_unit_by_unit(cx) && cx.turn_state_mut().own.picks.take().is_some() {
            cx.done(ACTIVATE, None);
        }
    }
    let was_picked = (!is_paid_for || is_unit_by_unit(cx)) && use_pick(cx, &piece);
    let is_whole_command = matches!(piece, Piece::Command(_)) && piece.alias().is_none();
    if cx.held_to_the_rules().is_some() && is_whole_command && kind_to_pick(cx) != OwnerKind::Command {
        return Err(
            Refusal::new(format!("the pick is for one {}, not a whole command", kind_to_pick(cx).kind())).into()
        );
    }
    if is_unit_by_unit(cx) || is_paid_for || picks_freely(cx.tables()) {
        cx.end_go()?;
    }
    if is_unit_by_unit(cx) {
        cx.turn_state_mut().side = piece.side.clone();
    }
    // This is a new go, in which nobody has yet given `next`.
    cx.turn_state_mut().finished.clear();
    cx.explain("", format_args!("{} acts.", piece.alias().map_or(piece.title(), Id::as_str)));
    if !cx.turn_state().active.contains(id) {
        cx.begin_go(vec![id.clone()])?;
    }
    if let Some(order) = &args.order {
        give_order(cx, id, order)?;
    }
    // Its go may have won its side another pick.
    let passes = was_picked && is_unit_by_unit(cx) && cx.turn_state().own.picks.is_none();
    if let Some(next) =
        piece.side.as_ref().filter(|_| passes).and_then(|side| round_from(cx, side).into_iter().cycle().nth(1))
    {
        pass_to(cx, &next);
    }
    Ok(Then::Done)
}

/// Whether its go has begun without a pick, or it needs none, and it has not yet been given its order.
pub fn awaits_order(world: &World<Custom>, piece: &Piece) -> bool {
    let needs_no_go = !world.tables().has_goes();
    (world.is_acting(piece) || (needs_no_go && !turn::is_between_turns(world)))
        && !world.turn_state().own.ordered.contains(&piece.id)
}

/// Uses up one of the side's picks; false, with a warning, if it has none.
fn use_pick(cx: &mut Cx<Custom>, piece: &Piece) -> bool {
    let Some((side, left)) = cx.turn_state().own.picks.clone().filter(|(side, _)| piece.is_of(side)) else {
        cx.warn("", format_args!("{} acts out of turn.", piece.handle()));
        return false;
    };
    cx.done(ACTIVATE, None);
    cx.turn_state_mut().own.picks = (left > 1).then(|| (side, if left == ANY_NUMBER { left } else { left - 1 }));
    true
}

/// An order replaces any other.
pub fn give_order(cx: &mut Cx<Custom>, id: &Id, order: &Id) -> Result<(), NotPlayed> {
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
    let has_picks = world.turn_state().own.picks.is_some();
    let gives_picks = rules.unit_by_unit().is_some()
        || picks_freely(rules)
        || rules.spend.is_some()
        || calling::rules(rules).is_some()
        || rules.cards().iter().any(CardRule::gives_picks);
    if !has_picks && !gives_picks && rules.orders.is_empty() {
        Offer::Hidden
    } else if !can_pick(world) {
        Offer::Disabled(
            if is_paid_for(world) { "no dice in the pool activate anyone" } else { "nobody is left to act" }.to_owned(),
        )
    } else {
        Offer::timely_if(has_picks || is_paid_for(world))
    }
}

fn suggest(world: &DialogCx<Custom>, args: &ActivateArgs, param: ParamName) -> Suggestion {
    if param == ActivateArgs::unit {
        return Suggestion::among(candidates(world).iter().map(|piece| Pick::new(piece.handle()).label(piece.label())));
    }
    if param == ActivateArgs::spend {
        let piece = world.piece(&args.unit).filter(|_| is_paid_for(world));
        let prices =
            piece.into_iter().flat_map(|piece| pool::prices(world, piece)).map(|dice| Pick::new(dice.iter().join(",")));
        return Suggestion { irrelevant: piece.is_none(), ..Suggestion::among(prices) };
    }
    let rules = world.tables();
    let orders = rules.orders.iter().filter_map(|order| rules.marker(order));
    // A natural key each puts the orders side by side in the dialog.
    let pick =
        |order: MarkerSpec| Pick { key: order.name.chars().next(), ..Pick::new(&order.name).label(&order.effect) };
    let orders = Suggestion::among(orders.map(pick));
    Suggestion { irrelevant: rules.orders.is_empty(), ..orders }
}
