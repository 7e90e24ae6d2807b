//! Germany: nobody knows how good the forces of the left are until the day.

use crate::systems::totw::prelude::*;
use crate::systems::totw::tables::{Shift, Wing};

args! {
    struct QualityArgs {
        command: Id = Arg::piece(kind::COMMAND, "The command"),
    }
}

pub fn verb() -> Verb {
    let spec =
        Spec::new("quality", "Rolls for how good a command of the left is").section("Germany").by(Authority::Owner);
    let offer =
        |world: &World| offer_for(untested(world).next().is_some(), untested(world), "", |_| world.in_phase(SETUP));
    Verb::with_dialog(spec, quality, |world, _, _| likeliest(world, untested(world))).offered(offer)
}

fn is_time_to_test(world: &World) -> bool {
    world.settings().period == Period::Germany && world.in_phase(SETUP)
}

fn is_untested(world: &World, command: &Command) -> bool {
    let is_left = command.class_in(world.tables()).is_some_and(|class| class.wing == Wing::Left);
    is_time_to_test(world) && command.is_active() && !command.tested_quality && is_left
}

fn untested<'w>(world: &'w World) -> impl Iterator<Item = &'w Rc<Command>> {
    commands(world).filter(|command| is_untested(world, command))
}

pub fn list_untested_commands(cx: &mut Cx) {
    if !is_time_to_test(cx) && cx.due_for("quality").next().is_none() {
        return;
    }
    for command in affected::<Command>(cx) {
        if !is_untested(cx, &command) {
            cx.done("quality", Some(&command.id));
        } else if !cx.is_due("quality", Some(&command.id)) {
            cx.make_due(Due::new("quality", [&command.id], "d6: how good it is on the day"));
        }
    }
}

fn quality(cx: &mut Cx, args: &QualityArgs) -> Outcome {
    super::require(cx, &[Period::Germany], "the quality roll")?;
    let (command, tables) = (in_play::<Command>(cx, &args.command)?, cx.tables());
    let class = command.class_in(tables);
    let restriction =
        Restriction::first([(class.is_some_and(|class| class.wing == Wing::Right), "Germany", "is not of the left")]);
    enforce(cx, &command, restriction)?;
    if command.tested_quality || !cx.in_phase(SETUP) {
        cx.warn("Germany", "Quality is rolled once, in set-up.");
    }
    let mut why = Modifiers::default();
    class.and_then(|class| class.quality.as_ref()).inspect(|modifier| why.add(modifier));
    let total =
        roll_for(cx, "Germany", "for quality", &command.id, Die::D6.one(), &why)?.saturating_add_signed(why.total());
    let results = tables.periods.germany.quality.iter();
    let Some(result) = results.take(total.max(1) as usize).next_back() else { return Ok(Then::Done) };
    let change = |unit: &mut Unit| {
        unit.training = match result.training {
            Shift::Down => unit.training.lowered(),
            Shift::Same => unit.training,
            Shift::Up => unit.training.raised(),
        };
        unit.traits = result.gains.map_or(unit.traits, |gained| unit.traits.with(gained));
    };
    edit_units(cx, |unit| unit.is_in(&command.id), change)?;
    cx.edit::<Command>(&command.id)?.tested_quality = true;
    let shift = match result.training {
        Shift::Down => "down",
        Shift::Same => "unchanged",
        Shift::Up => "up",
    };
    let gains = result.gains.map(|gained| format!(", and its units are {gained}")).unwrap_or_default();
    cx.explain("Germany", format_args!("{}: training is {shift}{gains}.", command.title()));
    cx.fact("training", shift);
    Ok(Then::Done)
}
