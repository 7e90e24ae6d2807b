//! The defender's answer: he claims the river, and stands.

use std::rc::Rc;

use itertools::Itertools;

use super::{
    Battle, BattleArgs, River, SECTION, Stage, Unfought, at_stage, attack, battle_pick, concentrate, forces_of,
    offer_at, spec, suggest_at,
};
use crate::engine::{Arg, Die, Id, NotPlayed, Outcome, ParamName, Pick, Refusal, Suggestion, Then, args, text, words};
use crate::systems::peninsular::pieces::{BATTLE, Force};
use crate::systems::peninsular::secrets::{require_part, require_side};
use crate::systems::peninsular::{Cx, Dialog, Theatre, Verb, offer_if};

words! {
    enum Crossing { PressOn = "press-on", CallOff = "call-off" }
}

args! {
    struct CrossArgs {
        battle: Id = Arg::piece(BATTLE, "The battle"),
        choice: Crossing = Arg::word("Whether the attack goes on"),
    }
}

args! {
    struct StandArgs {
        battle: Id = Arg::piece(BATTLE, "The battle"),
        support: Vec<Id> = concentrate::support_arg(),
        flank: Vec<Id> = concentrate::flank_arg(),
    }
}

pub fn verbs() -> [Verb; 3] {
    let claim_spec = spec("claim", "The defender tries to hold a major river");
    let cross_spec = spec("cross", "The attacker's answer to a held river, if he does not play Bridging");

    [
        Verb::with_dialog(claim_spec, claim, |world, _, _| Suggestion::among(unclaimed(world)))
            .offered(|world| offer_if(!unclaimed(world).is_empty(), "no attack comes over a river")),
        Verb::with_dialog(cross_spec, cross, suggest_cross).offered(|world| offer_at(world, Stage::RiverHeld)),
        Verb::with_dialog(spec("stand", "The defender accepts battle").key('d'), stand, suggest_stand)
            .offered(|world| offer_at(world, Stage::Challenged)),
    ]
}

fn unclaimed(world: &Theatre) -> Vec<Pick> {
    let battles = world.open_battles().filter(|it| it.stage == Stage::Challenged && it.river == River::Unclaimed);
    battles.map(|battle| battle_pick(battle)).collect()
}

/// Forbids anyone else to answer for the defenders.
pub fn require_defender(cx: &mut Cx, battle: &Battle) -> Result<(), NotPlayed> {
    require_side(cx, battle.defender.alliance)?;
    Ok(require_part(cx, &defenders(cx, battle))?)
}

fn claim(cx: &mut Cx, args: &BattleArgs) -> Outcome {
    let battle = at_stage(cx, &args.battle, Stage::Challenged)?;
    require_defender(cx, &battle)?;
    if battle.river != River::Unclaimed {
        return Err(Refusal::under(SECTION, format!("there is no river left to claim at {battle}")).into());
    }
    claim_river(cx, &battle)
}

pub fn claim_river(cx: &mut Cx, battle: &Battle) -> Outcome {
    let rules = &cx.figures().attack;
    let is_held = cx.test(SECTION, "to claim the river", &battle.id, Die::D6.one().at_least(rules.river_needs))?;
    cx.fact("result", if is_held { "held" } else { "lost" });
    if !is_held {
        cx.edit::<Battle>(&battle.id)?.river = River::Absent;
        cx.explain(SECTION, "The attacker is over the river first.");
        return Ok(Then::Done);
    }
    let bridges = cx.throw(SECTION, "for bridges", &battle.id, rules.bridges)?.saturating_add(rules.more_bridges);
    let record = cx.edit::<Battle>(&battle.id)?;
    (record.river, record.stage) = (River::Held(bridges), Stage::RiverHeld);
    cx.fact("bridges", bridges);
    cx.explain(
        SECTION,
        format_args!("The defender holds the river, with {}.", text::counted(bridges, "bridge", "bridges")),
    );
    Ok(Then::Done)
}

fn cross(cx: &mut Cx, args: &CrossArgs) -> Outcome {
    let battle = at_stage(cx, &args.battle, Stage::RiverHeld)?;
    require_side(cx, battle.attacker.alliance)?;
    require_part(cx, &forces_of(cx, &battle.attacker))?;
    match args.choice {
        Crossing::PressOn => press_on(cx, &battle)?,
        Crossing::CallOff => {
            let record = cx.edit::<Battle>(&battle.id)?;
            (record.stage, record.unfought) = (Stage::Over, Some(Unfought::CalledOff));
            cx.explain(SECTION, format_args!("The attacker calls off the battle {battle}."));
        }
    }
    Ok(Then::Done)
}

pub fn press_on(cx: &mut Cx, battle: &Battle) -> Result<(), Refusal> {
    cx.edit::<Battle>(&battle.id)?.stage = Stage::Challenged;
    cx.explain(SECTION, "The attacker presses on, against the bridges.");
    Ok(())
}

fn suggest_cross(world: &Dialog, _: &CrossArgs, param: ParamName) -> Suggestion {
    if param == CrossArgs::battle { suggest_at(world, Stage::RiverHeld) } else { Suggestion::default() }
}

/// Everyone in the field in the defending area, under the senior leader.
pub fn defenders(world: &Theatre, battle: &Battle) -> Vec<Rc<Force>> {
    let forces = world.in_the_field(battle.area(), battle.defender.alliance);
    forces.into_iter().sorted_by(|a, b| a.leader.cmp(&b.leader)).collect()
}

pub fn with_defenders(world: &Theatre, battle: &Battle) -> Battle {
    let mut battle = battle.clone();
    battle.defender.forces = attack::leading(&defenders(world, &battle));
    battle
}

fn stand(cx: &mut Cx, args: &StandArgs) -> Outcome {
    let mut battle = with_defenders(cx, &*at_stage(cx, &args.battle, Stage::Challenged)?);
    let side = battle.defender.alliance;
    require_defender(cx, &battle)?;
    concentrate::name_supporters(cx, [&args.support, &args.flank], &mut battle, side)?;
    accept(cx, battle)
}

/// The defenders and their supporters, whom `battle` now lists, accept it.
pub fn accept(cx: &mut Cx, mut battle: Battle) -> Outcome {
    let (id, side) = (battle.id.clone(), battle.defender.alliance);
    concentrate::close_lists(cx, &mut battle);
    for id in battle.defender.force_ids() {
        cx.edit::<Force>(id)?.owed_move = None;
    }
    let (area, forces) = (cx.map().name_of(battle.area()), text::listed(forces_of(cx, &battle.defender), "and"));
    cx.explain(SECTION, format_args!("The {} stand at {area}, with {forces}.", side.name()));
    *cx.edit::<Battle>(&id)? = battle;
    Ok(Then::Done)
}

fn suggest_stand(world: &Dialog, args: &StandArgs, param: ParamName) -> Suggestion {
    match world.find::<Battle>(&args.battle) {
        _ if param == StandArgs::battle => suggest_at(world, Stage::Challenged),
        Some(it) => concentrate::suggest_supporters(
            world,
            [&args.support, &args.flank],
            param,
            &with_defenders(world, &it),
            it.defender.alliance,
        ),
        None => Suggestion::relevant_if(false),
    }
}
