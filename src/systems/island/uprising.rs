//! Uprisings: where the rebels rise or how they build up, and the road by which the government comes.

use super::map::Sector;
use super::pieces::{BATTLE, Battle, Side, tally};
use super::tables::{MAP, STAND_INS};
use super::{GOVERNMENT, Island, REBELS, SECTION, UPRISING, ending};
use crate::battle::{Advance, Base, Due, Lasts};
use crate::engine::{
    Arg, Authority, Cx, Die, Id, NotPlayed, Offer, Outcome, Refusal, Spec, Story, Suggestion, Then, Variant, Verb,
    World, args, text,
};
use crate::systems::simon::RuleSet;

args! {
    struct UprisingArgs {
        rules: Option<RuleSet> = Arg::key("The rule set, if there is a battle"),
    }
}

args! {
    struct RoadArgs {
        battle: Id = Arg::piece(BATTLE, "The battle"),
    }
}

pub fn verbs() -> Vec<Verb<Island>> {
    let spec = |name, key, help| Spec::new(name, help).section(SECTION).key(key).by(Authority::Anyone);
    let uprising_spec = spec("uprising", 'p', "Dices for where the rebels rise, or for their build-up");
    let proceed_spec = spec("proceed", 'P', "Rolls turn after turn, until a sector rises");
    let road_spec = spec("road", 'o', "Dices for the road by which the government enters");
    vec![
        Verb::with_dialog(uprising_spec, uprising, |world, _, _| {
            Suggestion::default().starting_at(Some(world.settings().rules))
        })
        .offered(|world| Offer::timely_if(world.is_due("uprising", None))),
        Verb::new(proceed_spec.rolling_itself().story(Story::TimePasses), proceed)
            .offered(|world| Offer::timely_if(world.waiting().next().is_none())),
        Verb::with_dialog(road_spec, road, |world, _, _| roadless(world))
            .offered(|world| Offer::Timely.provided(!roadless(world).picks.is_empty(), "no battle needs a road")),
    ]
}

/// Refuses the line of the other side's player.
pub fn require_side(cx: &Cx<Island>, side: &str) -> Result<(), Refusal> {
    match cx.held_to_the_rules() {
        Some(player) if !player.is(side) => {
            Err(Refusal::under(SECTION, format!("that is for {}", cx.title_of(&side.into()))))
        }
        _ => Ok(()),
    }
}

fn uprising(cx: &mut Cx<Island>, args: &UprisingArgs) -> Outcome {
    require_side(cx, REBELS)?;
    if !cx.done("uprising", None) {
        cx.warn(SECTION, "Out of sequence: there is one uprising in a turn, and `next` begins another.");
    }
    if cx.waiting().next().is_some() {
        let waiting = text::listed(cx.waiting(), "and");
        cx.remind(SECTION, format_args!("Still to be fought: {waiting}."));
    }
    roll_for_a_rising(cx, args.rules.unwrap_or(cx.settings().rules))?;
    Ok(Then::Done)
}

/// Each round is a turn.
fn proceed(cx: &mut Cx<Island>, _: &()) -> Outcome {
    require_side(cx, REBELS)?;
    if cx.is_first_round() && cx.turn_state().over.is_some() {
        return Err(Refusal::new("the campaign is over").into());
    }
    while !cx.done(UPRISING, None) {
        let is_last_turn = cx.tables().war.as_ref().is_some_and(|war| cx.turn_state().turn >= war.turns);
        if is_last_turn && cx.waiting().next().is_some() {
            return Err(Refusal::under(SECTION, "the last turn's battles must be fought first").into());
        }
        cx.advance(Advance { card: None, is_to_end: false })?;
        if cx.turn_state().over.is_some() {
            return Ok(Then::Done);
        }
    }
    let has_risen = roll_for_a_rising(cx, cx.settings().rules)?;
    Ok(if has_risen || cx.turn_state().over.is_some() { Then::Done } else { Then::Again })
}

/// Returns whether a sector rises.
fn roll_for_a_rising(cx: &mut Cx<Island>, rules: RuleSet) -> Result<bool, NotPlayed> {
    let roll = cx.throw(SECTION, "Uprising", &Id::default(), Die::D100.one())?;
    let sector = cx.tables().map.sector(roll);
    match sector {
        Some(sector) => rise(cx, sector, rules)?,
        None => build_up(cx)?,
    }
    let banked = cx.get::<Side>(&REBELS.into())?.banked.len() as u32;
    cx.fact("sector", sector.map(|sector| sector.number));
    cx.fact("build-up", banked);
    ending::judge(cx);
    Ok(sector.is_some())
}

fn build_up(cx: &mut Cx<Island>) -> Result<(), NotPlayed> {
    let (ours, rebels) = (&cx.tables().stand_ins, Id::new(REBELS));
    cx.explain(SECTION, "No sector rises: the rebels build up instead.");
    cx.stand_in(format_args!("on a {}, {}", ours.build_up_dice, ours.build_up), STAND_INS);
    let arm = ours.build_up.at(cx.throw(SECTION, "for the new company", &rebels, ours.build_up_dice)?.into());
    let banked = &mut cx.edit::<Side>(&rebels)?.banked;
    banked.push(arm);
    let banked = tally(banked.iter().copied());
    cx.explain(SECTION, format_args!("They raise one {arm} company, and have {banked} in hand for their next battle."));
    cx.fact("company", arm);
    Ok(())
}

fn rise(cx: &mut Cx<Island>, sector: &Sector, rules: RuleSet) -> Result<(), NotPlayed> {
    // With the sector in it, an id cannot pass to a battle elsewhere even after an undo.
    let mut ids = (cx.all::<Battle>().count() + 1..).map(|number| Id::new(&format!("b{number}-{}", sector.number)));
    let id = ids.find(|id| cx.piece(id).is_none()).unwrap_or_default();
    let battle = Battle {
        base: Base { name: Some(text::listed(&sector.towns, "and").into()), ..Base::new(id.clone(), None) },
        turn: cx.turn_state().turn,
        sector: sector.number,
        rules,
        sure_reactions: cx.settings().sure_reactions,
        extras: std::mem::take(&mut cx.edit::<Side>(&REBELS.into())?.banked),
        ..Battle::default()
    };
    announce(cx, sector, &battle);
    cx.fact("battle", id.clone());
    cx.insert(battle.into_piece())?;
    match sector.roads[..] {
        [only] => enter_by(cx, &id, sector, only)?,
        _ => {
            let why = format!("d6 for one of {} roads", sector.roads.len());
            cx.make_due(Due::new("road", [&id], why).lasting(Lasts::UntilDone));
        }
    }
    Ok(())
}

/// A battle that is removed before it has a result gives back the build-up that it took.
pub fn call_off(cx: &mut Cx<Island>, id: &Id) -> Result<(), NotPlayed> {
    let unfought = cx.find::<Battle>(id).filter(|battle| battle.result.is_none() && !battle.extras.is_empty());
    let Some(battle) = unfought else { return Ok(()) };
    cx.edit::<Side>(&REBELS.into())?.banked.extend(&battle.extras);
    cx.explain(SECTION, format_args!("The rebels have their build-up back: {}.", tally(battle.extras.iter().copied())));
    Ok(())
}

fn announce(cx: &mut Cx<Island>, sector: &Sector, battle: &Battle) {
    cx.explain(SECTION, format_args!("Sector {}, {}, rises: battle {battle}.", sector.number, sector.name));
    cx.stand_in("the map, with its towns and roads", MAP);
    if !battle.extras.is_empty() {
        cx.explain(
            SECTION,
            format_args!("The rebels use up their build-up: {}.", tally(battle.extras.iter().copied())),
        );
    }
    for district in cx.districts(battle) {
        cx.instruct(SECTION, district);
    }
    if cx.tables().war.is_some() {
        cx.make_due(
            Due::new("send", [&battle.id], "the government chooses its force, or none").lasting(Lasts::UntilDone),
        );
    } else {
        cx.explain(SECTION, format_args!("The government sends {}.", tally(cx.government_force(battle))));
    }
}

/// The roads share the faces equally, in the map's order; a face left over is thrown again.
fn road(cx: &mut Cx<Island>, args: &RoadArgs) -> Outcome {
    require_side(cx, GOVERNMENT)?;
    let battle = cx.get::<Battle>(&args.battle)?;
    let sector = cx.sector_of(&battle)?;
    let faces_each = (Die::D6.sides() as usize / sector.roads.len().max(1)).max(1);
    if cx.is_first_round() {
        if battle.road.is_some() {
            cx.forbid(SECTION, format_args!("the road for {battle} is settled"))?;
        }
        for (place, road) in sector.roads.iter().enumerate() {
            let faces = text::listed((1..=faces_each).map(|face| place * faces_each + face), "or");
            let name = cx.tables().map.road_name(sector, *road);
            cx.remind(SECTION, format_args!("On {faces}: {name}."));
        }
    }
    let face = cx.throw(SECTION, "for the government's road", &battle.id, Die::D6.one())?;
    let Some(&road) = sector.roads.get(face.saturating_sub(1) as usize / faces_each) else {
        cx.explain(SECTION, "No road has that number: throw again.");
        return Ok(Then::Again);
    };
    cx.done("road", Some(&battle.id));
    enter_by(cx, &battle.id, sector, road)?;
    cx.fact("from", cx.tables().map.sector(road).map(|end| end.name.clone()));
    Ok(Then::Done)
}

fn enter_by(cx: &mut Cx<Island>, battle: &Id, sector: &Sector, road: u32) -> Result<(), Refusal> {
    cx.edit::<Battle>(battle)?.road = Some(road);
    let name = cx.tables().map.road_name(sector, road);
    cx.instruct(SECTION, format_args!("The government enters by the road {name}."));
    Ok(())
}

fn roadless(world: &World<Island>) -> Suggestion {
    Suggestion::of_pieces(world.waiting().filter(|battle| battle.road.is_none()).map(|battle| &battle.base))
}
