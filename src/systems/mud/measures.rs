//! The ground scale (2.1) and the deviation die (2.3).

use super::Mud;
use super::tables::Tables;
use crate::engine::{Arg, Authority, Cx, Die, Id, Inches, Outcome, Refusal, Spec, Then, Verb, args};

args! {
    struct ScaleArgs {
        inches: Option<Inches> = Arg::key("A distance on the table"),
        yards: Option<Inches> = Arg::key("A distance on the ground"),
    }
}

pub fn verbs() -> [Verb<Mud>; 2] {
    let scale_spec =
        Spec::new("scale", "Turns inches into yards, or yards into inches").section("2.1").by(Authority::Anyone);
    let deviate_spec =
        Spec::new("deviate", "Rolls a d6 in place of the deviation die").section("2.3").by(Authority::Anyone);
    [Verb::new(scale_spec, scale), Verb::new(deviate_spec, deviate)]
}

pub fn yards(tables: &Tables, inches: Inches) -> Inches {
    inches.scaled(tables.book.yards, tables.book.inches)
}

fn scale(cx: &mut Cx<Mud>, args: &ScaleArgs) -> Outcome {
    let tables = cx.tables();
    let (inches, yards) = match (args.inches, args.yards) {
        (Some(inches), None) => (inches, yards(tables, inches)),
        (None, Some(yards)) => (yards.scaled(tables.book.inches, tables.book.yards), yards),
        _ => return Err(Refusal::new("`scale` needs either inches=N or yards=N").into()),
    };
    cx.fact("inches", inches);
    cx.fact("yards", yards);
    cx.explain("2.1", format_args!("{inches}\" on the table is {yards} yards."));
    Ok(Then::Done)
}

/// A real arrow can point anywhere; the program's points to an hour on the clock.
fn deviate(cx: &mut Cx<Mud>, _: &()) -> Outcome {
    let (nobody, hits) = (&Id::default(), Die::D6.one().at_most(cx.tables().book.deviation_hits));
    let is_hit = cx.test("2.3", "Deviation", nobody, hits)?;
    cx.fact("hit", is_hit);
    if is_hit {
        cx.instruct("2.3", "A hit: it lands where it was aimed.");
        return Ok(Then::Done);
    }
    let hour = cx.throw("2.3", "The arrow", nobody, Die::Sided(12).one())?;
    cx.fact("clock", hour);
    cx.instruct("2.3", format_args!("An arrow, pointing to {hour} o'clock with north as 12."));
    Ok(Then::Done)
}
