//! Moving, in and out of towns, and falling back.

use itertools::Itertools;

use super::Simon;
use super::pieces::{Arm, MOVED, Unit, check_room};
use super::sequence::Phase;
use crate::battle::{heading_arg, kind};
use crate::engine::{
    Arg, Authority, Cx, DialogCx, Id, NotPlayed, Offer, Outcome, ParamName, Pick, Refusal, Spec, Suggestion, Then,
    Verb, World, args,
};

const PHASES: [Phase; 2] = [Phase::Move, Phase::Vehicles];

args! {
    struct MoveArgs {
        units: Vec<Id> = Arg::piece(kind::UNIT, "Who moves"),
        town: Option<String> = town_arg(),
        to: Option<Id> = heading_arg(),
    }
}

pub fn verbs() -> Vec<Verb<Simon>> {
    let spec = Spec::new("move", "Records that companies moved").section("Battle").key('m').by(Authority::Owner);
    vec![Verb::with_dialog(spec, move_units, suggest).offered(offer)]
}

pub fn town_arg() -> Arg {
    Arg::key("The town in which the move ends").advanced()
}

pub fn may_move(world: &World<Simon>, unit: &Unit) -> bool {
    !unit.has(&MOVED) && (unit.arm == Arm::Tank || !world.is_now(&[Phase::Vehicles]))
}

fn move_units(cx: &mut Cx<Simon>, args: &MoveArgs) -> Outcome {
    for id in &args.units {
        let unit = cx.on_table(id)?;
        cx.warn_unless_in(&PHASES, unit.side.as_ref(), "move");
        if !may_move(cx, &unit) {
            cx.warn(cx.section(), format_args!("Out of sequence: {unit} has no move now."));
        }
        cx.base_mut(id)?.mark(&MOVED);
        make_move(cx, id, args.town.clone(), args.to.as_ref())?;
    }
    Ok(Then::Done)
}

pub fn make_move(cx: &mut Cx<Simon>, id: &Id, town: Option<String>, to: Option<&Id>) -> Result<(), NotPlayed> {
    let inches = cx.tables().article.move_inches;
    let town = town.filter(|town| !town.is_empty());
    let into = town.as_ref().map(|town| format!(", into {town}")).unwrap_or_default();
    cx.instruct(cx.section(), format_args!("Move {id} up to {inches} inches{into}."));
    cx.fact("inches", inches);
    if town.is_none() {
        leave_town(cx, id)?;
    }
    cx.head_for(id, to, inches)?;
    if town.is_none() {
        return Ok(());
    }
    cx.edit::<Unit>(id)?.town = town;
    let unit = cx.get::<Unit>(id)?;
    check_room(cx, &unit)
}

pub fn fall_back(cx: &mut Cx<Simon>, id: &Id) -> Result<(), Refusal> {
    let inches = cx.tables().stand_ins.fall_back;
    cx.instruct(cx.section(), format_args!("{id} falls back {inches} inches."));
    leave_town(cx, id)?;
    cx.fall_back(id, inches)
}

fn leave_town(cx: &mut Cx<Simon>, id: &Id) -> Result<(), Refusal> {
    if let Some(town) = cx.edit::<Unit>(id)?.town.take() {
        cx.explain("Battle", format_args!("{id} is no longer in {town}."));
    }
    Ok(())
}

fn offer(world: &World<Simon>) -> Offer {
    Offer::timely_if(world.is_now(&PHASES))
        .provided(world.actors().any(|unit| may_move(world, unit)), "nobody is left to move")
}

fn suggest(dialog: &DialogCx<Simon>, args: &MoveArgs, param: ParamName) -> Suggestion {
    if param == MoveArgs::to {
        return dialog.suggest_headings(args.units.first());
    }
    if param == MoveArgs::town {
        return Suggestion::among(dialog.units().filter_map(|unit| unit.town.as_ref()).unique().map(Pick::new));
    }
    let ready = || dialog.actors().filter(|unit| may_move(dialog, unit));
    // A garrison usually stays where it is.
    let in_the_field = ready().filter(|unit| unit.town.is_none());
    Suggestion::of_pieces(ready().map(|unit| &unit.base)).ticking(in_the_field.map(|unit| &unit.base))
}
