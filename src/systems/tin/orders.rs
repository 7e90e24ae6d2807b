//! Sequence and orders: the die that gives them, what they buy, and how many are kept.

use std::rc::Rc;

use itertools::Itertools;

use super::pieces::{Command, Side, Unit};
use super::{ACTIONS, ORDERS, Tin};
use crate::battle::{Due, kind};
use crate::engine::{
    Arg, Authority, Cx, DialogCx, Id, NotPlayed, Offer, Outcome, ParamName, Refusal, Spec, Suggestion, Then, Verb,
    World, args, text,
};

pub const SECTION: &str = "Sequence and orders";

pub const UNITS_OR_COMMANDS: &[&str] = &["unit", "command"];

/// Why a unit may not do something, as the end of a sentence that starts with its id.
pub type Restriction = Option<&'static str>;

args! {
    struct OrdersArgs {
        side: Id = Arg::piece(kind::SIDE, "Whose orders"),
    }
}

pub fn verbs() -> Vec<Verb<Tin>> {
    let spec = Spec::new("orders", "Rolls for a side's new orders").section(SECTION).key('o').by(Authority::OwnerInGo);
    let offer = |world: &World<Tin>| Offer::timely_if(world.due_for("orders").next().is_some());
    vec![Verb::with_dialog(spec, roll, suggest_side).offered(offer)]
}

pub fn fall_due(cx: &mut Cx<Tin>, side: &Id) {
    let why = format!("{} for this move's orders", cx.tables().actions.orders);
    cx.make_due(Due::new("orders", [side], why));
}

fn roll(cx: &mut Cx<Tin>, args: &OrdersArgs) -> Outcome {
    let (side, named) = (&args.side, cx.get::<Side>(&args.side)?);
    let name = named.title();
    if !cx.done("orders", Some(side)) {
        cx.warn(SECTION, format_args!("Out of sequence: {name} rolls for orders once, in its {ORDERS} phase."));
    }
    let rolled = cx.throw(SECTION, "for orders", side, cx.tables().actions.orders)?;
    let store = &mut cx.edit::<Side>(side)?.orders;
    *store = store.saturating_add(rolled);
    let orders = *store;
    cx.explain(SECTION, format_args!("{name} has {}.", counted(orders)));
    cx.fact("orders", orders);
    Ok(Then::Done)
}

/// Ends a side's move: only so many orders are kept.
pub fn carry_over(cx: &mut Cx<Tin>, side: &Id) -> Result<(), Refusal> {
    let (kept, held) = (cx.tables().actions.orders_kept, cx.get::<Side>(side)?.orders);
    if held > kept {
        cx.edit::<Side>(side)?.orders = kept;
        cx.explain(SECTION, format_args!("{} keeps {kept} of its {}.", cx.title_of(side), counted(held)));
    }
    Ok(())
}

pub fn counted(orders: u32) -> String {
    text::counted(orders, "order", "orders")
}

/// Pays one order for each command that has its HQ, and one a unit for the others.
pub fn pay_for(cx: &mut Cx<Tin>, units: &[Rc<Unit>]) -> Result<(), NotPlayed> {
    let has_hq = |id: &&Id| cx.find::<Command>(id).is_some_and(|command| !command.lacks_hq);
    let ordered = units.iter().map(|unit| unit.parent.as_ref().filter(has_hq).unwrap_or(&unit.id)).unique().count();
    units.first().map_or(Ok(()), |unit| spend(cx, unit, ordered as u32))
}

/// Takes orders from the store of this unit's side.
pub fn spend(cx: &mut Cx<Tin>, unit: &Unit, cost: u32) -> Result<(), NotPlayed> {
    let Some(side) = &unit.side else { return Ok(()) };
    let payer = cx.get::<Side>(side)?;
    let (name, held) = (payer.title(), payer.orders);
    if held < cost {
        let has = if held == 0 { "no orders left".to_owned() } else { format!("only {held}") };
        cx.forbid(SECTION, format_args!("that takes {}, and {name} has {has}", counted(cost)))?;
    }
    let left = held.saturating_sub(cost);
    cx.edit::<Side>(side)?.orders = left;
    cx.explain(SECTION, format_args!("{name} spends {}, and has {left} left.", counted(held - left)));
    Ok(())
}

/// The units that a line names, each with its row. A command stands for those of its units that nothing hinders.
pub fn addressed(
    cx: &mut Cx<Tin>,
    named: &[Id],
    section: &str,
    restriction: impl Fn(&Unit, usize) -> Restriction,
) -> Result<(Vec<Rc<Unit>>, Vec<usize>), NotPlayed> {
    let mut units = Vec::new();
    for (row, id) in named.iter().enumerate() {
        if let Some(unit) = cx.find::<Unit>(id) {
            cx.require_active(&unit)?;
            if let Some(why) = restriction(&unit, row) {
                cx.forbid(section, format_args!("{unit} {why}"))?;
            }
            units.push((unit, row));
            continue;
        }
        let able = cx.units().filter(|unit| unit.is_in(id) && restriction(unit, row).is_none()).cloned().collect_vec();
        if able.is_empty() {
            return Err(Refusal::under(section, format!("no unit of {id} can do that")).into());
        }
        units.extend(able.into_iter().map(|unit| (unit, row)));
    }
    if !units.iter().map(|(unit, _)| &unit.side).all_equal() {
        return Err(Refusal::under(SECTION, "one line cannot order units of both sides").into());
    }
    if let Some((unit, _)) = units.first() {
        warn_unless_acting(cx, unit);
    }
    Ok(units.into_iter().unique_by(|(unit, _)| unit.id.clone()).unzip())
}

/// Warns unless this is the unit's own actions phase.
pub fn warn_unless_acting(cx: &mut Cx<Tin>, unit: &Unit) {
    if !cx.in_phase(ACTIONS) || cx.turn_state().side != unit.side {
        cx.warn(
            SECTION,
            format_args!("Out of sequence: this is not {whose} {ACTIONS} phase.", whose = text::possessive(&unit)),
        );
    }
}

fn suggest_side(dialog: &DialogCx<Tin>, _: &OrdersArgs, _: ParamName) -> Suggestion {
    Suggestion::of_pieces(dialog.turn_state().side.iter().filter_map(|side| dialog.base(side).ok()))
}

/// How to offer an action that costs an order, if any of the moving side's units is `able`.
pub fn offer(world: &World<Tin>, able: impl Fn(&Unit) -> bool, otherwise: &str) -> Offer {
    let mover = world.turn_state().side.as_ref().and_then(|side| world.find::<Side>(side));
    let has_orders = mover.is_some_and(|side| side.orders > 0);
    Offer::timely_if(world.in_phase(ACTIONS) && has_orders).provided(world.movers().any(|unit| able(unit)), otherwise)
}

/// The moving side's units that are `able`. Those that the first order would serve start ticked.
pub fn suggest_units(world: &World<Tin>, able: impl Fn(&Unit) -> bool) -> Suggestion {
    let units = world.movers().filter(|unit| able(unit)).map(|unit| &unit.base).collect_vec();
    let command = units.first().and_then(|unit| world.find::<Command>(unit.parent.as_ref()?));
    let served = match command.filter(|command| !command.lacks_hq) {
        Some(command) => units.iter().take_while(|unit| unit.is_in(&command.id)).count(),
        None => 1,
    };
    Suggestion::of_pieces(units.iter().copied()).ticking(units.iter().copied().take(served))
}
