//! Section 6.4: keeping control of a weakened company or squadron.

use crate::systems::totw::losses;
use crate::systems::totw::prelude::*;

args! {
    struct ControlArgs {
        unit: Id = Arg::piece(kind::UNIT, "Who tests"),
        cover: Option<Cover> = Arg::key("Its cover, which keeps it from withdrawing").keys(COVER_KEYS),
    }
}

pub fn verb() -> Verb {
    let spec =
        Spec::new("control", "Tests whether a weakened company or squadron stands").section("6.4").by(Authority::Owner);
    Verb::with_dialog(spec, control, suggest).offered(offer)
}

/// The highest d6 on which it stands, if it has to test.
pub fn control_needs(world: &World, unit: &Unit) -> Option<u32> {
    let tables = world.tables();
    let urged = if unit.is_with(world, Role::Commissar) { tables.periods.russia.commissar_figures } else { 0 };
    let figures = unit.strength.saturating_add(urged).min(unit.full.max(unit.strength));
    let figures = figures.saturating_add(unit.officer_figures(world));
    (unit.arm.has_rifles() && !unit.has(&marker::ROUTED) && figures <= tables.movement.control_at).then_some(figures)
}

pub fn list_control_test(cx: &mut Cx, unit: &Unit) {
    if let Some(needs) = control_needs(cx, unit) {
        cx.make_due(Due::new("control", [&unit.id], format_args!("d6, {needs} or less (6.4)")).lasting(Lasts::Go));
    }
}

/// A unit that has since been joined by its officer, or routed, has no test to take.
pub fn drop_needless_tests(cx: &mut Cx) {
    let is_spared = |id: &&Id| cx.find::<Unit>(id).is_some_and(|unit| control_needs(cx, &unit).is_none());
    for id in cx.due_for("control").filter(is_spared).cloned().collect_vec() {
        cx.done("control", Some(&id));
    }
}

fn weakened<'w>(world: &'w World) -> impl Iterator<Item = &'w Rc<Unit>> {
    units(world).filter(|unit| control_needs(world, unit).is_some())
}

fn offer(world: &World) -> Offer {
    offer_for(true, weakened(world), "no company is weak enough to test", |_| false)
}

fn suggest(world: &DialogCx, args: &ControlArgs, param: ParamName) -> Suggestion {
    match param {
        ControlArgs::unit => {
            likeliest(world, weakened(world).sorted_by_key(|unit| !world.is_due("control", Some(&unit.id))))
        }
        _ => covers(world.find::<Unit>(&args.unit).map(|unit| unit.cover)),
    }
}

fn control(cx: &mut Cx, args: &ControlArgs) -> Outcome {
    let unit = in_play::<Unit>(cx, &args.unit)?;
    let Some(needs) = control_needs(cx, &unit) else {
        let most = cx.tables().movement.control_at;
        return refuse(
            "6.4",
            format_args!("{unit} takes no test: only unrouted infantry or cavalry of {most} or fewer do"),
        );
    };
    if !cx.done("control", Some(&unit.id)) {
        cx.warn("6.4", format_args!("No control test is due for {unit}."));
    }
    let cover = args.cover.unwrap_or(unit.cover);
    cx.edit::<Unit>(&unit.id)?.cover = cover;
    let face = roll_for(cx, "6.4", "for control", &unit.id, Die::D6.one(), &format_args!("{needs} or less stands"))?;
    let (result, inches) = match face.saturating_sub(needs) {
        0 => {
            cx.explain("6.4", format_args!("{unit} is steady."));
            ("steady", 0)
        }
        _ if cover != Cover::Open => {
            cx.explain("6.4", format_args!("{unit} goes to ground in its cover."));
            if !unit.has(&marker::SUPPRESSED) {
                cx.place_for("6.4", &unit.id, &marker::SUPPRESSED, 1, Ends::END_OF_THIS_GO)?;
            }
            ("suppressed", 0)
        }
        _ if unit.cheka(cx).is_some() => {
            cx.explain("Russia", format_args!("The Cheka keeps {unit} in its place."));
            losses::reduce(cx, "Russia", &unit.id, cx.tables().periods.russia.cheka_toll)?;
            ("held", 0)
        }
        by => ("withdraws", withdraw(cx, &unit, by)?),
    };
    cx.fact("result", result);
    cx.fact("inches", inches);
    Ok(Then::Done)
}

fn withdraw(cx: &mut Cx, unit: &Unit, failed_by: u32) -> Result<u32, Refusal> {
    let inches = failed_by * if unit.arm == Arm::Cavalry { cx.tables().movement.cavalry_withdraws_times } else { 1 };
    cx.instruct("6.4", format_args!("Move {unit} back {inches}\". That is its move."));
    let withdrawn = cx.edit::<Unit>(&unit.id)?;
    withdrawn.inside = None;
    withdrawn.mark(&marker::MOVED);
    withdrawn.unmark(&marker::TURNED_OUT);
    cx.fall_back(&unit.id, inches.into())?;
    Ok(inches)
}
