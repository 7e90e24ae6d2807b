//! Russia: flank marches.

use crate::systems::totw::cards;
use crate::systems::totw::prelude::*;

args! {
    struct FlankArgs {
        command: Id = Arg::piece(kind::COMMAND, "The command on the march"),
        quarter: Option<u32> = Arg::key("The quarter of the table's edge, from 1 (nearest home) to 4"),
    }
}

pub fn verb() -> Verb {
    let spec = Spec::new("flank", "Rolls for whether a flank march arrives").section("Russia").by(Authority::Owner);
    Verb::with_dialog(spec, flank, suggest).offered(offer)
}

fn marching<'w>(world: &'w World) -> impl Iterator<Item = &'w Rc<Command>> {
    commands(world).filter(|command| command.is_awaited() && command.flank_from.is_some())
}

fn is_near(world: &World, command: &Command) -> bool {
    command.flank_from.is_some_and(|turn| turn <= world.turn_state().turn)
}

fn offer(world: &World) -> Offer {
    let near = marching(world).filter(|command| is_near(world, command));
    offer_for(marching(world).next().is_some(), near, "its turn has not come", |it| world.is_due("flank", Some(&it.id)))
}

fn suggest(world: &DialogCx, args: &FlankArgs, param: ParamName) -> Suggestion {
    if param == FlankArgs::command {
        return likeliest(world, marching(world).sorted_by_key(|command| !is_near(world, command)));
    }
    let chances = (1..).zip(&world.tables().periods.russia.flank.chances);
    Suggestion::among(chances.map(|(quarter, chance): (u32, _)| Pick::new(quarter).label(format_args!("{chance}%"))))
        .starting_at(world.find::<Command>(&args.command).and_then(|command| command.quarter))
}

/// Makes the roll due for the marches of one side, or of both.
pub fn list_flank_marches(cx: &mut Cx, side: Option<&Id>) {
    let rolling = marching(cx).filter(|command| is_near(cx, command) && side.is_none_or(|side| command.is_of(side)));
    for command in rolling.cloned().collect_vec() {
        cx.make_due(Due::new("flank", [&command.id], "d100: does it arrive?").lasting(Lasts::UntilDone));
    }
}

pub fn flank_chance(tables: &Tables, quarter: u32) -> Result<u32, Refusal> {
    let chances = &tables.periods.russia.flank.chances;
    let chance = quarter.checked_sub(1).and_then(|place| chances.get(place as usize));
    chance.copied().ok_or_else(|| Refusal::under("Russia", format!("`quarter` is from 1 to {}", chances.len())))
}

fn flank(cx: &mut Cx, args: &FlankArgs) -> Outcome {
    super::require(cx, &[Period::Russia], "a flank march")?;
    let command = in_play::<Command>(cx, &args.command)?;
    let Some(quarter) = args.quarter.or(command.quarter) else {
        return refuse("Russia", "`flank` needs quarter=N: where on the table's edge it comes on");
    };
    let table = &cx.tables().periods.russia.flank;
    let mut why = Modifiers::default();
    why.add_if(command.is_of_training(cx, Training::Regular), &table.regulars);
    why.add_if(command.is_of_training(cx, Training::Militia), &table.militia);
    why.add_as(&table.each_failure, table.each_failure.amount.saturating_mul(signed(command.waited)));
    let needs = signed(flank_chance(cx.tables(), quarter)?).saturating_add(why.total());
    if !cx.done("flank", Some(&command.id)) {
        cx.warn("Russia", format_args!("No roll is due for {}.", command.id));
    }
    cx.remind("Russia", "It cannot pass an impassable obstacle, unless the scenario says so.");
    let has_arrived = roll_for(cx, "Russia", "to arrive", &command.id, Die::D100.one().at_most(needs), &why)? > 0;
    let marcher = cx.edit::<Command>(&command.id)?;
    (marcher.quarter, marcher.waited) = (Some(quarter), if has_arrived { 0 } else { command.waited.saturating_add(1) });
    let result = if has_arrived {
        cards::bring_on(cx, &command.id)?;
        "arrived"
    } else if needs.saturating_add(table.each_failure.amount) <= 0 {
        cx.edit_each(|it| it.id == command.id || it.is_in(&command.id), |it| it.status = Status::Lost)?;
        cx.explain("Russia", format_args!("{} is lost on the steppe, and will never come.", command.title()));
        "lost"
    } else {
        cx.explain("Russia", format_args!("{} is delayed.", command.title()));
        "delayed"
    };
    cx.fact("needs", needs);
    cx.fact("result", result);
    Ok(Then::Done)
}
