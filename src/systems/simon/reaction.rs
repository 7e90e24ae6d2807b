//! R1's reaction points: spending them on extra moves and shots, and receiving more.

use std::slice;

use super::casualties::{Morale, PASSED};
use super::pieces::{Cover, Side, Unit};
use super::sequence::Phase;
use super::{STAND_INS, Simon, fire, movement, shot_dialog};
use crate::battle::{Due, HITS, heading_arg, kind};
use crate::engine::{
    Arg, Authority, Cx, DialogCx, DiceRow, Die, Id, Inches, NotPlayed, Offer, Outcome, ParamName, PerRow, Pick,
    Refusal, Roll, Spec, Suggestion, Then, Verb, World, args, text, words,
};

const SECTION: &str = "R1";
const PHASES: [Phase; 2] = [Phase::Reaction, Phase::CounterReaction];

words! { pub enum Action { Fire = "fire", Move = "move" } }

const THROUGH: ParamName = ParamName::new("through");

args! {
    pub struct ReactArgs {
        unit: Id = Arg::piece(kind::UNIT, "Who reacts"),
        action: Action = Arg::word("What it does"),
        target: Option<Id> = Arg::piece(kind::UNIT, "At whom it fires"),
        town: Option<String> = movement::town_arg(),
        to: Option<Id> = heading_arg(),
        cover: Option<Cover> = fire::cover_arg(),
        range: PerRow<Inches> = fire::range_arg(),
    }
}

args! {
    struct RefreshArgs {
        side: Id = Arg::piece(kind::SIDE, "Whose points"),
    }
}

pub fn verbs() -> Vec<Verb<Simon>> {
    let refresh_spec =
        Spec::new("refresh", "Dices for a side's new reaction points").section(SECTION).by(Authority::OwnerInGo);
    vec![
        react_verb(),
        Verb::with_dialog(refresh_spec, refresh, suggest_refresh).offered(|world| world.offer_in_r1(&[Phase::Refresh])),
    ]
}

fn react_verb() -> Verb<Simon> {
    let spec = Spec::new("react", "Spends a reaction point on an extra move or shot")
        .section(SECTION)
        .key('r')
        .by(Authority::Owner)
        .count(THROUGH, "1 if the players' own roll got the order through, and 0 if not");
    let mut verb = Verb::with_dialog(fire::with_shot_counts(spec), react, suggest).offered(offer);
    // The usage lists the keys of the shot last, since the order must get through before there is one.
    let of_the_shot = [ReactArgs::cover, ReactArgs::range, HITS, PASSED];
    verb.spec.params.sort_by_key(|param| of_the_shot.contains(&ParamName::new(&param.name)));
    verb
}

pub fn counted(points: u32) -> String {
    text::counted(points, "reaction point", "reaction points")
}

fn react(cx: &mut Cx<Simon>, args: &ReactArgs) -> Outcome {
    cx.require_r1("reaction points")?;
    let unit = cx.on_table(&args.unit)?;
    cx.warn_unless_in(&PHASES, unit.side.as_ref(), "react");
    let shot = match (args.action, &args.target) {
        (Action::Fire, Some(target)) => {
            Some((fire::take_aim(cx, slice::from_ref(&args.unit), target, args.cover, &args.range)?, target))
        }
        (Action::Fire, None) => return Err(Refusal::new("a shot needs a target: react UNIT fire TARGET").into()),
        (Action::Move, Some(_)) => return Err(Refusal::new("a move has no target").into()),
        (Action::Move, None) => None,
    };
    let gets_through = send_order(cx, &unit)?;
    cx.fact("through", gets_through);
    match shot {
        Some((firers, target)) if gets_through => fire::shoot(cx, &firers, target, false)?,
        None if gets_through => movement::make_move(cx, &unit.id, args.town.clone(), args.to.as_ref())?,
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
    if cx.settings().sure_reactions {
        cx.stand_in("a reaction costs 1 point", STAND_INS);
        cx.explain(SECTION, format_args!("{side} has {} left.", counted(left)));
        return Ok(true);
    }
    cx.stand_in(format_args!("a reaction costs 1 point, and gets through on a d100 of {chance} or less"), STAND_INS);
    let row = DiceRow::new(&unit.id, Die::D100.one().at_most(chance));
    let gets_through = !cx.roll(&Roll::new(SECTION, "to get the order").row(row).counted_as(THROUGH))?.contains(&0);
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

fn refresh(cx: &mut Cx<Simon>, args: &RefreshArgs) -> Outcome {
    cx.require_r1("reaction points")?;
    let (side, ours) = (cx.get::<Side>(&args.side)?, &cx.tables().stand_ins);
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

fn suggest(dialog: &DialogCx<Simon>, args: &ReactArgs, param: ParamName) -> Suggestion {
    let moves = args.action == Action::Move;
    match (param, dialog.find::<Unit>(&args.unit).filter(|_| !moves)) {
        (ReactArgs::unit, _) => Suggestion::of_pieces(dialog.actors().map(|unit| &unit.base)),
        (ReactArgs::action, _) => {
            Suggestion::among([Pick::new(Action::Fire).key('f'), Pick::new(Action::Move).key('m')])
        }
        (ReactArgs::to, _) => dialog.suggest_headings(moves.then_some(&args.unit)),
        (ReactArgs::town, _) => Suggestion::relevant_if(moves),
        (ReactArgs::target, Some(firer)) => shot_dialog::targets(dialog, &firer),
        (ReactArgs::cover, Some(_)) => shot_dialog::cover(dialog, args.target.as_ref()),
        (ReactArgs::range, Some(firer)) => shot_dialog::range(dialog, &firer, args.target.as_ref()),
        _ => Suggestion::relevant_if(!moves),
    }
}

fn suggest_refresh(dialog: &DialogCx<Simon>, _: &RefreshArgs, _: ParamName) -> Suggestion {
    Suggestion::default().starting_at(dialog.due_for("refresh").next())
}
