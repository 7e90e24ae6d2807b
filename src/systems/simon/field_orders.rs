//! R1's field orders, and the five things that one buys.

use std::rc::Rc;

use super::pieces::{Arm, CASUALTY, Side, Unit};
use super::sequence::Phase;
use super::{RuleSet, STAND_INS, Simon};
use crate::battle::{Base, Due, kind};
use crate::engine::{
    Arg, Authority, Cx, DialogCx, Id, NotPlayed, Offer, Outcome, ParamName, Refusal, Spec, Suggestion, Then, Verb,
    World, args, text,
};

const SECTION: &str = "R1";
const PHASES: [Phase; 1] = [Phase::FieldOrders];

args! {
    struct SideArgs {
        side: Id = Arg::piece(kind::SIDE, "The side"),
    }
}

args! {
    struct UnitArgs {
        unit: Id = Arg::piece(kind::UNIT, "Who"),
    }
}

args! {
    struct TransferArgs {
        from: Id = Arg::piece(kind::UNIT, "Who has them"),
        to: Id = Arg::piece(kind::UNIT, "Who takes them").own(),
    }
}

pub fn verbs() -> Vec<Verb<Simon>> {
    let spec = |name, key, help| Spec::new(name, help).section(SECTION).key(key).by(Authority::OwnerInGo);
    let roll_spec = spec("field-orders", 'o', "Dices for a side's field orders");
    let repair_spec = spec("repair", 'p', "Spends a field order to give a company a hit back");
    let steady_spec = spec("steady", 's', "Spends a field order to lift a casualty marker");
    let coordinate_spec = spec("coordinate", 'k', "Spends a field order on coordination points");
    let reserve_spec = spec("reserve", 'e', "Spends a field order to bring on a reserve");
    let transfer_spec = spec("transfer", 'h', "Spends a field order to hand heavy weapons to other infantry");
    vec![
        Verb::with_dialog(roll_spec, roll, suggest_side).offered(offer_roll),
        Verb::with_dialog(repair_spec, repair, |dialog, _, _| among(dialog, is_damaged))
            .offered(|world| offer(world, is_damaged, "nobody needs repair")),
        Verb::with_dialog(steady_spec, steady, |dialog, _, _| among(dialog, is_marked))
            .offered(|world| offer(world, is_marked, "nobody has casualty markers")),
        Verb::with_dialog(coordinate_spec, coordinate, suggest_side)
            .offered(|world| offer(world, |_| true, "there is nobody to coordinate")),
        Verb::with_dialog(reserve_spec, bring_on, |dialog, _, _| among(dialog, is_in_reserve)).offered(offer_reserve),
        Verb::with_dialog(transfer_spec, transfer, suggest_transfer)
            .offered(|world| offer(world, is_armed, "nobody has heavy weapons")),
    ]
}

pub fn counted(orders: u32) -> String {
    text::counted(orders, "field order", "field orders")
}

pub fn fall_due(cx: &mut Cx<Simon>) {
    let why = format!("{} (stand-in)", cx.tables().stand_ins.field_orders);
    let due = Due::new("field-orders", &cx.turn_state().side, why);
    cx.make_due(due);
}

fn roll(cx: &mut Cx<Simon>, args: &SideArgs) -> Outcome {
    cx.require_r1("field orders")?;
    let (side, rule) = (&args.side, &cx.tables().stand_ins.field_orders);
    if !cx.done("field-orders", Some(side)) {
        cx.warn(SECTION, format_args!("Out of sequence: {side} dices for field orders once, in its own half."));
    }
    cx.stand_in(format_args!("field orders are {rule}"), STAND_INS);
    let orders = rule.of(cx.throw(SECTION, "for field orders", side, rule.dice)?);
    cx.edit::<Side>(side)?.field_orders = orders;
    cx.explain(SECTION, format_args!("{side} has {} for this phase.", counted(orders)));
    cx.fact("field-orders", orders);
    Ok(Then::Done)
}

/// Pays for something that this piece's side does.
fn spend(cx: &mut Cx<Simon>, piece: &Base) -> Result<(), NotPlayed> {
    cx.require_r1("field orders")?;
    cx.require_active(piece)?;
    let side = cx.side_of(piece)?;
    if side.field_orders == 0 {
        cx.forbid(SECTION, format_args!("{side} has no field orders left"))?;
    }
    cx.warn_unless_in(&PHASES, Some(&side.id), "give field orders");
    let left = side.field_orders.saturating_sub(1);
    cx.edit::<Side>(&side.id)?.field_orders = left;
    cx.explain(SECTION, format_args!("{side} spends a field order, and has {left} left."));
    Ok(())
}

fn is_damaged(unit: &Unit) -> bool {
    unit.strength < unit.full
}

fn is_marked(unit: &Unit) -> bool {
    unit.has(&CASUALTY)
}

fn is_in_reserve(unit: &Unit) -> bool {
    unit.reserve
}

fn is_armed(unit: &Unit) -> bool {
    unit.heavy_weapons
}

fn can_be_armed(unit: &Unit) -> bool {
    unit.arm == Arm::Infantry && !unit.heavy_weapons
}

/// The company that a line names, if it is `fit` for the order.
fn named(cx: &Cx<Simon>, id: &Id, fit: fn(&Unit) -> bool, otherwise: &str) -> Result<Rc<Unit>, Refusal> {
    let unit = cx.get::<Unit>(id)?;
    cx.require_active(&unit)?;
    if fit(&unit) { Ok(unit) } else { Err(Refusal::under(SECTION, format!("{unit} {otherwise}"))) }
}

fn repair(cx: &mut Cx<Simon>, args: &UnitArgs) -> Outcome {
    let unit = named(cx, &args.unit, is_damaged, "is at full strength")?;
    spend(cx, &unit)?;
    cx.base_mut(&unit.id)?.strength += 1;
    cx.instruct(SECTION, format_args!("Give {unit} a strength point back: it has {}.", unit.strength + 1));
    Ok(Then::Done)
}

fn steady(cx: &mut Cx<Simon>, args: &UnitArgs) -> Outcome {
    let unit = named(cx, &args.unit, is_marked, "has no casualty markers")?;
    spend(cx, &unit)?;
    cx.base_mut(&unit.id)?.lessen(&CASUALTY, 1);
    cx.instruct(SECTION, format_args!("Lift one casualty marker from {unit}."));
    Ok(Then::Done)
}

fn coordinate(cx: &mut Cx<Simon>, args: &SideArgs) -> Outcome {
    let (side, table) = (cx.get::<Side>(&args.side)?, &cx.tables().article.r1);
    spend(cx, &side)?;
    let points = side.coordination.saturating_add(table.coordination_bought).min(table.coordination_most);
    cx.edit::<Side>(&side.id)?.coordination = points;
    cx.explain(
        SECTION,
        format_args!("{side} has {points} coordination points, of at most {}.", table.coordination_most),
    );
    Ok(Then::Done)
}

/// R2 has no field orders, so its reserves come on for nothing.
fn bring_on(cx: &mut Cx<Simon>, args: &UnitArgs) -> Outcome {
    let unit = named(cx, &args.unit, is_in_reserve, "is not in reserve")?;
    if cx.plays(RuleSet::R1) {
        spend(cx, &unit)?;
    }
    cx.edit::<Unit>(&unit.id)?.reserve = false;
    cx.instruct(cx.section(), format_args!("Bring {unit} on to the table."));
    Ok(Then::Done)
}

fn transfer(cx: &mut Cx<Simon>, args: &TransferArgs) -> Outcome {
    let from = named(cx, &args.from, is_armed, "has no heavy weapons")?;
    let to = named(cx, &args.to, can_be_armed, "is not infantry without heavy weapons")?;
    if from.side != to.side {
        cx.forbid(SECTION, format_args!("{from} and {to} are enemies"))?;
    }
    spend(cx, &from)?;
    cx.edit::<Unit>(&from.id)?.heavy_weapons = false;
    cx.edit::<Unit>(&to.id)?.heavy_weapons = true;
    cx.instruct(SECTION, format_args!("Move the heavy weapons from {from} to {to}."));
    Ok(Then::Done)
}

/// The companies of the side whose half it is that are `fit`, reserves included.
fn among(world: &World<Simon>, fit: fn(&Unit) -> bool) -> Suggestion {
    let is_ours = |unit: &Unit| world.turn_state().side.as_ref().is_none_or(|side| unit.is_of(side));
    let units = world.all::<Unit>().filter(|unit| unit.is_active() && is_ours(unit) && fit(unit));
    Suggestion::of_pieces(units.map(|unit| &unit.base))
}

fn offer(world: &World<Simon>, fit: fn(&Unit) -> bool, otherwise: &str) -> Offer {
    let has_orders = world.all::<Side>().any(|side| side.field_orders > 0);
    let offer = world.offer_in_r1(&PHASES).provided(!among(world, fit).picks.is_empty(), otherwise);
    offer.provided(has_orders, "there are no field orders to spend")
}

fn offer_roll(world: &World<Simon>) -> Offer {
    match world.settings().rules {
        RuleSet::R1 => Offer::timely_if(world.due_for("field-orders").next().is_some()),
        RuleSet::R2 => Offer::Hidden,
    }
}

fn offer_reserve(world: &World<Simon>) -> Offer {
    match world.settings().rules {
        RuleSet::R1 => offer(world, is_in_reserve, "nobody is in reserve"),
        RuleSet::R2 => Offer::shown_if(!among(world, is_in_reserve).picks.is_empty()),
    }
}

fn suggest_side(dialog: &DialogCx<Simon>, _: &SideArgs, _: ParamName) -> Suggestion {
    Suggestion::of_pieces(dialog.turn_state().side.iter().filter_map(|side| dialog.base(side).ok()))
}

fn suggest_transfer(dialog: &DialogCx<Simon>, _: &TransferArgs, param: ParamName) -> Suggestion {
    among(dialog, if param == TransferArgs::from { is_armed } else { can_be_armed })
}
