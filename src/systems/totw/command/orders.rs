//! Section 11.2: the commander-in-chief changes an order.

use super::{give_order, order_pick, place_arg};
use crate::systems::totw::cards::SideCard;
use crate::systems::totw::prelude::*;
use crate::systems::totw::tables::OnOffer;

const GIVE: ParamName = ParamName::new("give");

args! {
    struct OrderArgs {
        side: Id = Arg::piece(kind::SIDE, "Whose commander-in-chief"),
        place: String = place_arg(),
    }
}

pub fn verb() -> Verb {
    let spec = Spec::new("order", "Rolls for the orders that a commander-in-chief may give, and gives one")
        .section("11.2")
        .key('o')
        .by(Authority::OwnerInGo)
        .choice(GIVE, "COMMAND:ORDER, chosen once the die is seen");
    Verb::with_dialog(spec, order, suggest).offered(offer)
}

fn suggest(dialog: &DialogCx, _: &OrderArgs, param: ParamName) -> Suggestion {
    if param == OrderArgs::side { present_side(dialog) } else { Suggestion::default() }
}

pub fn attempts_left(world: &World, side: &Side) -> u32 {
    let table = &world.tables().command.attempts;
    let allowed = match side.quality {
        Quality::Poor => table.poor,
        Quality::Average => table.average,
        Quality::Good => table.good,
    };
    if side.raving || side.living_chief(world).is_none() { 0 } else { allowed.saturating_sub(side.attempts) }
}

pub fn is_time_for_orders(world: &World, side: &Id) -> bool {
    let in_own_phase = world.in_phase(Phase::Command.word()) && world.turn_state().side.as_ref() == Some(side);
    in_own_phase || SideCard::Chief.is_up(world, side) || SideCard::Gifted.is_up(world, side)
}

fn offer(world: &World) -> Offer {
    let present = world.turn_state().side.as_ref();
    let sides = world.all::<Side>().filter(|side| present.is_none_or(|present| side.id == *present));
    let able = sides.filter(|side| attempts_left(world, side) > 0);
    offer_for(true, able, "he has no attempt left in this turn", |side| is_time_for_orders(world, &side.id))
}

fn order(cx: &mut Cx, args: &OrderArgs) -> Outcome {
    let side = cx.get::<Side>(&args.side)?;
    let restriction = Restriction::first([
        (side.living_chief(cx).is_none(), "11.2", "has lost its commander-in-chief"),
        (attempts_left(cx, &side) == 0, "11.2", "has no attempt at an order left in this turn"),
    ]);
    enforce(cx, &side, restriction)?;
    if !is_time_for_orders(cx, &side.id) {
        cx.warn("2", format_args!("It is not the time for orders from {}.", side.title()));
    }
    cx.edit::<Side>(&side.id)?.attempts = side.attempts.saturating_add(1);
    let mut offers = cx.with_audience(Audience::All, |cx| roll_offers(cx, &side))?;
    let offered = offers.iter().map(|offer| order_of(*offer)).sorted_by_key(|order| order.word()).dedup().collect_vec();
    cx.fact("offered", offered.clone());
    let given = cx.given(GIVE).iter().join("");
    let (named, wanted) = given.split_once(':').unwrap_or((&given, ""));
    // A hidden command's name must not reach the others, even in a line that comes to nothing.
    if let Some(hidden) = cx.piece_or_alias(&Id::new(named)).map(|piece| cx.audience_of(&piece.id)) {
        cx.keep_secret(&hidden);
    }
    let takers = takers(cx, &side, &offers, &Id::new(named));
    if takers.is_empty() {
        cx.with_audience(Audience::All, |cx| cx.explain("11.2", "No order can be given: the attempt is spent."));
        cx.fact("result", "none");
        return Ok(Then::Done);
    }
    if let Some(wanted) = Order::from_word(&wanted.to_lowercase()).filter(|wanted| !offered.contains(wanted)) {
        cx.forbid("11.2", format_args!("`{wanted}` is not on offer; the die allows {}", text::listed(&offered, "or")))?;
        offers.push(OnOffer::Any(wanted));
    }
    cx.explain("11.2", format_args!("On offer: {}.", text::listed(&offered, "or")));
    let picks = takers.iter().map(|(_, pick)| pick.clone()).collect_vec();
    let chosen = cx.choose("11.2", GIVE, "Which command takes a new order?", &picks)?;
    let (taker, _) = takers.get(chosen).ok_or_else(|| Refusal::new("no command was chosen"))?;
    send(cx, taker, &offers, args.place.clone())?;
    cx.fact("result", "given");
    Ok(Then::Done)
}

fn order_of(offer: OnOffer) -> Order {
    let (OnOffer::Any(order) | OnOffer::CavalryOnly(order)) = offer;
    order
}

fn roll_offers(cx: &mut Cx, side: &Side) -> Result<Vec<OnOffer>, NotPlayed> {
    let table = &cx.tables().command;
    let mut character = side.character;
    if character == Character::Insane {
        let face = cx.throw("11.2", "for his mood", &side.id, Die::D6.one())?;
        let Some(mood) = table.moods.get(face.saturating_sub(1) as usize) else {
            cx.edit::<Side>(&side.id)?.raving = true;
            cx.explain("11.2", "He is past giving orders for the rest of this turn.");
            return Ok(Vec::new());
        };
        character = *mood;
    }
    let rows = table.orders.get(&character).map_or(&[][..], Vec::as_slice);
    let gains = (1..).zip(rows).unique_by(|(_, offer)| (order_of(**offer), matches!(offer, OnOffer::Any(_))));
    let gains = gains.map(|(face, offer)| match offer {
        OnOffer::Any(order) => format!("{face}+ {order}"),
        OnOffer::CavalryOnly(order) => format!("{face}+ cavalry {order}"),
    });
    let why = format!("{character}: {}", gains.format(", "));
    let face = roll_for(cx, "11.2", "for orders", &side.id, Die::D6.one(), &why)?;
    Ok(rows.iter().take(face as usize).copied().collect())
}

/// The orders on offer that this command can take. A blank can pretend to take any.
fn open_to(world: &World, taker: &Id, offers: &[OnOffer]) -> Vec<Order> {
    let command = world.find::<Command>(taker);
    let suits = |offer: &OnOffer| {
        command.as_ref().is_none_or(|command| match offer {
            _ if order_of(*offer) == Order::Attack && command.is_train() => false,
            OnOffer::Any(_) => true,
            OnOffer::CavalryOnly(_) => command.is_mostly(world, |unit| unit.arm == Arm::Cavalry),
        })
    };
    offers.iter().copied().filter(suits).map(order_of).unique().collect()
}

/// Who could be sent one of the offers, as far as the viewer knows, and what he calls each.
fn takers(cx: &Cx, side: &Side, offers: &[OnOffer], named: &Id) -> Vec<(Id, Pick)> {
    let own = cx.pieces().filter(|piece| piece.is_of(&side.id) && piece.is_active() && piece.blind().is_some());
    let (known, unknown): (Vec<_>, Vec<_>) = own.partition(|piece| viewer_knows(cx, &piece.id));
    let known = known.into_iter().filter(|piece| !open_to(cx, &piece.id, offers).is_empty()).map(|piece| {
        let name = if piece.alias() == Some(named) { named } else { &piece.id };
        let present = cx.find::<Command>(&piece.id).map(|command| format!("{}: {}", command.title(), command.order));
        (piece.id.clone(), Pick::new(name).label(present.unwrap_or_else(|| "blind".to_owned())))
    });
    let blinds = unknown.into_iter().filter(|piece| piece.alias().is_some() && !offers.is_empty());
    let blinds = blinds.sorted_by_key(|blind| blind.handle());
    known.chain(blinds.map(|blind| (blind.id.clone(), Pick::new(blind.handle()).label("blind")))).collect()
}

fn send(cx: &mut Cx, taker: &Id, offers: &[OnOffer], place: String) -> Result<(), NotPlayed> {
    let allowed = open_to(cx, taker, offers);
    let orders =
        if viewer_knows(cx, taker) { allowed.clone() } else { offers.iter().copied().map(order_of).unique().collect() };
    let chosen = cx.choose("11.2", GIVE, "Which order?", &orders.iter().copied().map(order_pick).collect_vec())?;
    let order = orders.get(chosen).copied().unwrap_or_default();
    let to = cx.audience_of(taker);
    if to != Audience::All {
        cx.keep_secret(&to);
        cx.with_audience(Audience::All, |cx| cx.explain("11.2", "An order goes to a hidden command."));
    }
    if !allowed.contains(&order) {
        forbid_for_blind(cx, taker, "11.2", format_args!("{taker} cannot take the order {order}"))?;
    }
    if cx.find::<Command>(taker).is_some() {
        give_order(cx, "11.2", taker, order, place)?;
    }
    Ok(())
}
