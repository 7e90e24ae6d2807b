//! Morale: rallying, and conceding the day.

use super::Tin;
use super::orders::{self, Restriction, UNITS_OR_COMMANDS};
use super::pieces::{DISORDERED, Unit};
use crate::engine::{Arg, Authority, Cx, DiceRow, Die, Id, Losses, Outcome, Roll, Spec, Then, Verb, World, args, text};

const SECTION: &str = "Morale";

args! {
    struct RallyArgs {
        units: Vec<Id> = Arg::piece(UNITS_OR_COMMANDS, "Who rallies"),
    }
}

pub fn verbs() -> Vec<Verb<Tin>> {
    let spec = Spec::new("rally", "Spends an order to try to rally disordered units")
        .section(SECTION)
        .key('r')
        .by(Authority::OwnerInGo);
    vec![
        Verb::with_dialog(spec, rally, |dialog, _, _| orders::suggest_units(dialog, |unit| unit.has(&DISORDERED)))
            .offered(|world| orders::offer(world, |unit| unit.has(&DISORDERED), "nobody is disordered")),
    ]
}

fn restriction(unit: &Unit) -> Restriction {
    (!unit.has(&DISORDERED)).then_some("is not disordered")
}

fn rally(cx: &mut Cx<Tin>, args: &RallyArgs) -> Outcome {
    let (units, _) = orders::addressed(cx, &args.units, SECTION, |unit, _| restriction(unit))?;
    orders::pay_for(cx, &units)?;
    let die = Die::D6.one().at_least(cx.tables().actions.rally_needs);
    let scores = cx.roll(&Roll::new(SECTION, "to rally").rows(units.iter().map(|unit| DiceRow::new(&unit.id, die))))?;
    for (unit, score) in units.iter().zip(&scores) {
        if *score > 0 {
            cx.base_mut(&unit.id)?.unmark(&DISORDERED);
            cx.instruct(SECTION, format_args!("{unit} rallies: lift its disordered marker."));
        } else {
            cx.explain(SECTION, format_args!("{unit} is still disordered."));
        }
    }
    cx.fact("rallied", !scores.contains(&0));
    Ok(Then::Done)
}

pub fn losses(world: &World<Tin>, side: &Id) -> Losses {
    let units = || world.all::<Unit>().filter(|unit| unit.is_of(side));
    let bearable = units().count() as u64 * u64::from(world.tables().actions.concede_above_percent) / 100;
    let lost = units().filter(|unit| unit.is_lost()).count() as u64;
    Losses { side: side.clone(), lost, break_point: bearable + 1, counted_in: "units", has_blinds: false }
}

/// How many more units a side can lose and fight on; `None` if it has lost too many already.
pub fn units_to_spare(world: &World<Tin>, side: &Id) -> Option<u64> {
    let losses = losses(world, side);
    losses.break_point.checked_sub(losses.lost + 1)
}

/// Ends the game if this line's losses were too many for a side.
pub fn concede(cx: &mut Cx<Tin>) {
    let destroyed_any = cx.touched().any(|id| cx.piece(id).is_some_and(|piece| !piece.is_active()));
    if !destroyed_any || cx.settings().fight_on || cx.turn_state().over.is_some() {
        return;
    }
    let (beaten, standing): (Vec<Id>, Vec<Id>) =
        cx.sides().cloned().partition(|side| units_to_spare(cx, side).is_none());
    if !beaten.is_empty() {
        let beaten = text::listed(beaten.iter().map(|side| cx.title_of(side)), "and");
        let share = cx.tables().actions.concede_above_percent;
        cx.finish(standing.first().cloned(), format!("{beaten} must concede, with more than {share}% of units lost"));
    }
}
