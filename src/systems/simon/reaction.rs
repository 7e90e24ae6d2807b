//! R1's reaction points: spending them on extra moves and shots, and receiving more.

use super::casualties::Morale;
use super::pieces::{Side, Unit};
use super::sequence::Phase;
use super::{STAND_INS, Simon, fire, movement};
use crate::battle::{Due, kind};
use crate::engine::{
    Args, Cx, DiceRow, Die, NotPlayed, Offer, Outcome, Param, Pick, Refusal, Roll, Spec, Suggestion, Then, Verb, World,
    text, words,
};

const SECTION: &str = "R1";
const PHASES: [Phase; 2] = [Phase::Reaction, Phase::CounterReaction];

words! { pub enum Action { Fire = "fire", Move = "move" } }

pub fn verbs() -> Vec<Verb<Simon>> {
    let react_spec = Spec::new("react", "Spends a reaction point on an extra move or shot")
        .section(SECTION)
        .key('r')
        .param(Param::piece("unit", kind::UNIT, "Who reacts"))
        .param(Param::word::<Action>("action", "What it does"))
        .param(Param::piece("target", kind::UNIT, "At whom it fires").optional())
        .param(movement::town_param())
        .param(Param::count("through", "1 if the players' own roll got the order through, and 0 if not"));
    let refresh_spec = Spec::new("refresh", "Dices for a side's new reaction points")
        .section(SECTION)
        .param(Param::piece("side", kind::SIDE, "Whose points"));
    vec![
        Verb::new(fire::with_shot_params(react_spec), react).offered(offer).suggesting(suggest),
        Verb::new(refresh_spec, refresh)
            .offered(|world| world.offer_in_r1(&[Phase::Refresh]))
            .suggesting(|world, _, _| Suggestion::default().starting_at(world.due_for("refresh").next())),
    ]
}

pub fn counted(points: u32) -> String {
    text::counted(points, "reaction point", "reaction points")
}

fn react(cx: &mut Cx<Simon>, args: &Args) -> Outcome {
    cx.require_r1("reaction points")?;
    let unit = cx.on_table(args.id("unit")?)?;
    cx.warn_unless_in(&PHASES, unit.side.as_ref(), "react");
    let firers = match (args.need::<Action>("action")?, args.ids("target").next()) {
        (Action::Fire, Some(_)) => Some(fire::take_aim(cx, args, "unit")?),
        (Action::Fire, None) => return Err(Refusal::new("a shot needs a target: react UNIT fire TARGET").into()),
        (Action::Move, Some(_)) => return Err(Refusal::new("a move has no target").into()),
        (Action::Move, None) => None,
    };
    let gets_through = send_order(cx, &unit)?;
    cx.fact("through", gets_through);
    match firers {
        Some(firers) if gets_through => fire::shoot(cx, &firers, args.id("target")?, false)?,
        None if gets_through => movement::make_move(cx, &unit.id, args.get("town"))?,
        Some(_) => {
            cx.fact("hits", 0u32);
            cx.fact("morale", Morale::Untested);
            cx.fact("lost", 0u32);
        }
        None => cx.fact("inches", 0u32),
    }
    Ok(Then::Done)
}

/// Spends the point, and returns whether the order gets through.
fn send_order(cx: &mut Cx<Simon>, unit: &Unit) -> Result<bool, NotPlayed> {
    let (side, chance) = (cx.side_of(unit)?, cx.tables().stand_ins.reaction_gets_through);
    if side.reaction == 0 {
        cx.forbid(SECTION, format_args!("{side} has no reaction points"))?;
    }
    let left = side.reaction.saturating_sub(1);
    cx.edit::<Side>(&side.id)?.reaction = left;
    cx.stand_in(format_args!("a reaction costs 1 point, and gets through on a d100 of {chance} or less"), STAND_INS);
    let row = DiceRow::new(&unit.id, Die::D100.one().at_most(chance));
    let gets_through = !cx.roll(&Roll::new(SECTION, "to get the order").row(row).counted_as("through"))?.contains(&0);
    let fate = if gets_through { "gets through" } else { "goes astray" };
    cx.explain(SECTION, format_args!("The order to {unit} {fate}. {side} has {} left.", counted(left)));
    Ok(gets_through)
}

pub fn fall_due(cx: &mut Cx<Simon>) {
    let why = format!("reaction points: {} (stand-in)", cx.tables().stand_ins.reaction_refresh);
    for side in cx.sides().cloned().collect::<Vec<_>>() {
        cx.make_due(Due::new("refresh", [&side], &why));
    }
}

fn refresh(cx: &mut Cx<Simon>, args: &Args) -> Outcome {
    cx.require_r1("reaction points")?;
    let (side, ours) = (cx.get::<Side>(args.id("side")?)?, &cx.tables().stand_ins);
    if !cx.done("refresh", Some(&side.id)) {
        cx.warn(SECTION, format_args!("Out of sequence: {side} receives reaction points once, in the refresh phase."));
    }
    let (first, gain, most) = (ours.reaction_at_first, &ours.reaction_refresh, ours.reaction_most);
    cx.stand_in(format_args!("reaction points start at {first} and grow by {gain}, to at most {most}"), STAND_INS);
    let gained = gain.of(cx.throw(SECTION, "for reaction points", &side.id, gain.dice)?);
    let points = side.reaction.saturating_add(gained).min(most);
    cx.edit::<Side>(&side.id)?.reaction = points;
    cx.explain(SECTION, format_args!("{side} has {}.", counted(points)));
    cx.fact("reaction", points);
    Ok(Then::Done)
}

fn offer(world: &World<Simon>) -> Offer {
    let has_points = world.actors().any(|unit| world.side_of(unit).is_ok_and(|side| side.reaction > 0));
    world.offer_in_r1(&PHASES).provided(has_points, "there are no reaction points to spend")
}

fn suggest(world: &World<Simon>, args: &Args, param: &str) -> Suggestion {
    let moves = args.get("action") == Some(Action::Move);
    match (param, world.drafted::<Unit>(args, "unit")) {
        ("unit", _) => Suggestion::of_pieces(world.actors().map(|unit| &unit.base)),
        ("action", _) => Suggestion::among([Pick::new(Action::Fire).key('f'), Pick::new(Action::Move).key('m')]),
        ("town", _) => Suggestion::relevant_if(moves),
        (_, Some(unit)) if !moves => fire::suggest_shot(world, &unit, args, param),
        _ => Suggestion::relevant_if(!moves),
    }
}
