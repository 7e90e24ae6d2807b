//! Entrenching.

use itertools::Itertools;

use super::Tin;
use super::orders::{self, Restriction, UNITS_OR_COMMANDS};
use super::pieces::{Arm, DUG, ENTRENCHED, Trait, Unit};
use super::tables::Actions;
use crate::battle::Due;
use crate::engine::{Arg, Authority, Cx, Dice, DiceRow, Id, Outcome, Roll, Spec, Then, Verb, args};

const SECTION: &str = "Entrenching";

args! {
    struct EntrenchArgs {
        units: Vec<Id> = Arg::piece(UNITS_OR_COMMANDS, "Who digs"),
    }
}

pub fn verbs() -> Vec<Verb<Tin>> {
    let spec = Spec::new("entrench", "Digs in: the first roll costs an order, and the rest are free")
        .section(SECTION)
        .key('e')
        .by(Authority::OwnerInGo);
    vec![
        Verb::with_dialog(spec, entrench, |dialog, _, _| orders::suggest_units(dialog, may_dig))
            .offered(|world| orders::offer(world, may_dig, "nobody is left to dig")),
    ]
}

fn restriction(unit: &Unit) -> Restriction {
    match unit.arm {
        Arm::Infantry if unit.is(Trait::NoTools) => Some("has no tools"),
        Arm::Infantry => unit.has(&ENTRENCHED).then_some("is already entrenched"),
        _ => Some("is not infantry, and does not dig"),
    }
}

pub fn may_dig(unit: &Unit) -> bool {
    !unit.has(&DUG) && restriction(unit).is_none()
}

pub fn is_digging(unit: &Unit) -> bool {
    unit.digging > 0 && restriction(unit).is_none()
}

fn dice(table: &Actions, unit: &Unit) -> Dice {
    if unit.is(Trait::Sappers) { table.sappers_digging } else { table.digging }
}

pub fn fall_due(cx: &mut Cx<Tin>, side: &Id) {
    let table = &cx.tables().actions;
    for unit in cx.units().filter(|unit| unit.is_of(side) && is_digging(unit)).cloned().collect_vec() {
        let why = format!("{}, free: {} of {} dug", dice(table, &unit), unit.digging, table.digging_needed);
        cx.make_due(Due::new("entrench", [&unit.id], why));
    }
}

fn entrench(cx: &mut Cx<Tin>, args: &EntrenchArgs) -> Outcome {
    let table = &cx.tables().actions;
    let (units, _) = orders::addressed(cx, &args.units, SECTION, |unit, _| restriction(unit))?;
    for unit in units.iter().filter(|unit| unit.has(&DUG)) {
        cx.warn(SECTION, format_args!("Out of sequence: {unit} has already dug in this move."));
    }
    orders::pay_for(cx, &units.iter().filter(|unit| unit.digging == 0).cloned().collect_vec())?;
    cx.remind(SECTION, format_args!("No enemy may be in sight within {} inches.", table.digging_clear_of));
    let rows = units.iter().map(|unit| DiceRow::new(&unit.id, dice(table, unit)));
    let points = cx.roll(&Roll::new(SECTION, "digging").rows(rows))?;
    let mut all_done = true;
    for (unit, points) in units.iter().zip(points) {
        cx.done("entrench", Some(&unit.id));
        let (digger, dug) = (cx.edit::<Unit>(&unit.id)?, unit.digging.saturating_add(points));
        digger.digging = dug;
        digger.mark(&DUG);
        cx.explain(SECTION, format_args!("{unit} has dug {dug} of {}.", table.digging_needed));
        if dug >= table.digging_needed {
            cx.place(SECTION, &unit.id, &ENTRENCHED, 1)?;
        } else {
            all_done = false;
        }
    }
    cx.fact("entrenched", all_done);
    Ok(Then::Done)
}
