//! The players place their guns, and pick the unit for an ambush.

use itertools::Itertools;

use super::forming::{adopt, is_called, require_player};
use super::guns::Placing;
use super::{Battle, DeployedFormation, SECTION, Stage, at_stage, guns, offer_at, order, spec, suggest_at};
use crate::engine::{Arg, Id, Outcome, ParamName, Pick, Refusal, Suggestion, Then, args};
use crate::systems::peninsular::data::Alliance;
use crate::systems::peninsular::pieces::BATTLE;
use crate::systems::peninsular::{Cx, Dialog, Verb, offer_if};

args! {
    struct BatteriesArgs {
        battle: Id = Arg::piece(BATTLE, "The battle"),
        side: Alliance = Arg::word("Whose guns"),
        with: Vec<Id> = Arg::key("The divisions that each get a battery").or_none(),
        half: Option<Id> = Arg::key("The formation that gets the odd half battery"),
    }
}

args! {
    struct AmbushArgs {
        battle: Id = Arg::piece(BATTLE, "The battle"),
        unit: Id = Arg::word("The unit that deploys last"),
    }
}

pub fn verbs() -> [Verb; 2] {
    [
        Verb::with_dialog(
            spec("batteries", "Says which divisions have the guns").key('y'),
            batteries,
            suggest_batteries,
        )
        .offered(|world| offer_at(world, Stage::Waiting)),
        Verb::with_dialog(spec("ambush", "Picks the unit that deploys last, after Ambush"), ambush, suggest_ambush)
            .offered(|world| {
                let has_ambush =
                    world.open_battles().flat_map(|battle| battle.hosts()).any(|host| host.ambush.is_some());
                offer_if(has_ambush, "no battle has an ambush")
            }),
    ]
}

fn batteries(cx: &mut Cx, args: &BatteriesArgs) -> Outcome {
    let mut battle = Battle::clone(&*at_stage(cx, &args.battle, Stage::Waiting)?);
    let host = battle.host_mut(args.side);
    require_player(cx, &host.player)?;
    let letter = |word: &Id| host.formations.iter().find(|it| is_called(it, word)).map_or(word, |it| &it.id).clone();
    let present = guns::present(cx, host);
    let placing = Placing {
        batteries: if args.with.is_empty() { present.batteries } else { args.with.iter().map(letter).collect() },
        half: args.half.as_ref().map(letter).or(present.half),
    };
    if let Some(why) = guns::why_not(cx, host, &placing) {
        return Err(Refusal::under(SECTION, why).into());
    }
    guns::place(cx, &args.battle, host, &placing);
    adopt(cx, battle, args.side)
}

fn suggest_batteries(world: &Dialog, args: &BatteriesArgs, param: ParamName) -> Suggestion {
    let battle = world.find::<Battle>(&args.battle).filter(|_| param != BatteriesArgs::battle);
    let Some(battle) = battle else { return suggest_at(world, Stage::Waiting) };
    let (host, pick) = (battle.host(args.side), |it: &DeployedFormation| Pick::new(&it.id).label(&it.name));
    let present = guns::present(world, host);
    match param {
        BatteriesArgs::with => Suggestion::among(host.fielded().filter(|it| !it.is_cavalry()).map(pick))
            .starting_at(Some(present.batteries.iter().join(","))),
        BatteriesArgs::half if present.half.is_some() => {
            Suggestion::among(host.fielded().map(pick)).starting_at(present.half)
        }
        _ => Suggestion::relevant_if(param == BatteriesArgs::side),
    }
}

fn ambush(cx: &mut Cx, args: &AmbushArgs) -> Outcome {
    let battle = at_stage(cx, &args.battle, Stage::Waiting)?;
    let found = battle
        .hosts()
        .into_iter()
        .find_map(|host| Some((host, order::could_ambush(cx, host).find(|it| it.id == args.unit)?)));
    let why = || format!("{} does not start on the table for a player who has played Ambush", args.unit);
    let (host, unit) = found.ok_or_else(|| Refusal::under(SECTION, why()))?;
    require_player(cx, &host.ambusher)?;
    cx.edit::<Battle>(&battle.id)?.host_mut(host.alliance).ambush = Some(unit.id.clone());
    cx.explain(SECTION, format_args!("{}, the {}, lies in ambush.", unit.id, unit.name));
    Ok(Then::Done)
}

fn suggest_ambush(world: &Dialog, args: &AmbushArgs, param: ParamName) -> Suggestion {
    let battle = world.find::<Battle>(&args.battle).filter(|_| param == AmbushArgs::unit);
    let Some(battle) = battle else { return suggest_at(world, Stage::Waiting) };
    let units = battle.hosts().into_iter().flat_map(|host| order::could_ambush(world, host));
    Suggestion::among(units.map(|unit| Pick::new(&unit.id).label(&unit.name)))
}
