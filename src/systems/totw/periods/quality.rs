//! Germany: nobody knows how good the forces of the left are until the day.

use crate::systems::totw::prelude::*;
use crate::systems::totw::tables::{Shift, Wing};

pub fn verb() -> Verb {
    let spec = Spec::new("quality", "Rolls for how good a command of the left is")
        .section("Germany")
        .param(Param::piece("command", kind::COMMAND, "The command"));
    let offer =
        |world: &World| offer_for(untested(world).next().is_some(), untested(world), "", |_| world.in_phase(SETUP));
    Verb::new(spec, quality).offered(offer).suggesting(|world, _, _| likeliest(world, untested(world)))
}

fn untested<'w>(world: &'w World) -> impl Iterator<Item = &'w Rc<Command>> {
    let is_now = world.settings().period == Period::Germany && world.in_phase(SETUP);
    let is_left = |command: &Command| command.class_in(world.tables()).is_some_and(|class| class.wing == Wing::Left);
    is_now
        .then(|| commands(world))
        .into_iter()
        .flatten()
        .filter(move |command| !command.tested_quality && is_left(command))
}

pub fn list_untested_commands(cx: &mut Cx) {
    let untested = untested(cx).map(|command| command.id.clone()).collect_vec();
    for id in cx.due_for("quality").filter(|id| !untested.contains(id)).cloned().collect_vec() {
        cx.done("quality", Some(&id));
    }
    for id in untested {
        if !cx.is_due("quality", Some(&id)) {
            cx.make_due(Due::new("quality", [&id], "d6: how good it is on the day"));
        }
    }
}

fn quality(cx: &mut Cx, args: &Args) -> Outcome {
    super::require(cx, &[Period::Germany], "the quality roll")?;
    let (command, tables) = (named::<Command>(cx, args, "command")?, cx.tables());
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
