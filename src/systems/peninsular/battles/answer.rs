//! The defender's answer: he claims the river, stands, or withdraws.

use std::rc::Rc;

use itertools::Itertools;

use super::{
    Battle, BattleArgs, Duty, OwedMove, River, Role, SECTION, Stage, advance, at_stage, attack, battle_pick,
    concentrate, forces_of, offer_at, retreat, spec, suggest_at,
};
use crate::engine::{
    Arg, Die, Id, Kind, NotPlayed, Outcome, ParamName, Pick, Refusal, Suggestion, Then, args, text, words,
};
use crate::systems::peninsular::data::{Area, Event, Path};
use crate::systems::peninsular::ground::{area_pick, force_pick, only_among};
use crate::systems::peninsular::pieces::{BATTLE, FORCE, Force};
use crate::systems::peninsular::secrets::{announce, in_private, require_part, require_side, staff};
use crate::systems::peninsular::{Cx, Dialog, Theatre, Verb, march, offer_if, sieges};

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

args! {
    struct WithdrawArgs {
        battle: Id = Arg::piece(BATTLE, "The battle"),
        to: Option<Id> = Arg::key("Where the defenders go, one or two areas away"),
        garrison: Vec<Id> = Arg::key("Those who go into the fortress instead").of(Kind::Piece(FORCE)),
    }
}

pub fn verbs() -> [Verb; 4] {
    let claim_spec = spec("claim", "The defender tries to hold a major river");
    let cross_spec = spec("cross", "The attacker's answer to a held river, if he does not play Bridging");
    let withdraw_spec = spec("withdraw", "The defender gives up the area without a fight").key('w');
    [
        Verb::with_dialog(claim_spec, claim, |world, _, _| Suggestion::among(unclaimed(world)))
            .offered(|world| offer_if(!unclaimed(world).is_empty(), "no attack comes over a river")),
        Verb::with_dialog(cross_spec, cross, suggest_cross).offered(|world| offer_at(world, Stage::RiverHeld)),
        Verb::with_dialog(spec("stand", "The defender accepts battle").key('d'), stand, suggest_stand)
            .offered(|world| offer_at(world, Stage::Challenged)),
        Verb::with_dialog(withdraw_spec, withdraw, suggest_withdraw).offered(|it| offer_at(it, Stage::Challenged)),
    ]
}

fn unclaimed(world: &Theatre) -> Vec<Pick> {
    let battles = world.open_battles().filter(|it| it.stage == Stage::Challenged && it.river == River::Unclaimed);
    battles.map(|battle| battle_pick(battle)).collect()
}

/// Forbids anyone else to answer for the defenders.
fn require_defender(cx: &mut Cx, battle: &Battle) -> Result<(), NotPlayed> {
    require_side(cx, battle.defender.alliance)?;
    Ok(require_part(cx, &defenders(cx, battle))?)
}

fn claim(cx: &mut Cx, args: &BattleArgs) -> Outcome {
    let (battle, rules) = (at_stage(cx, &args.battle, Stage::Challenged)?, &cx.figures().attack);
    require_defender(cx, &battle)?;
    if battle.river != River::Unclaimed {
        return Err(Refusal::under(SECTION, format!("there is no river left to claim at {battle}")).into());
    }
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
        Crossing::PressOn => {
            cx.edit::<Battle>(&battle.id)?.stage = Stage::Challenged;
            cx.explain(SECTION, "The attacker presses on, against the bridges.");
        }
        Crossing::CallOff => {
            cx.remove(&battle.id);
            cx.explain(SECTION, format_args!("The attacker calls off the battle {battle}."));
        }
    }
    Ok(Then::Done)
}

fn suggest_cross(world: &Dialog, _: &CrossArgs, param: ParamName) -> Suggestion {
    if param == CrossArgs::battle { suggest_at(world, Stage::RiverHeld) } else { Suggestion::default() }
}

/// Everyone in the field in the defending area, under the senior leader.
fn defenders(world: &Theatre, battle: &Battle) -> Vec<Rc<Force>> {
    let forces = world.in_the_field(battle.area(), battle.defender.alliance);
    forces.into_iter().sorted_by(|a, b| a.leader.cmp(&b.leader)).collect()
}

fn with_defenders(world: &Theatre, battle: &Battle) -> Battle {
    let mut battle = battle.clone();
    battle.defender.forces = attack::leading(&defenders(world, &battle));
    battle
}

fn stand(cx: &mut Cx, args: &StandArgs) -> Outcome {
    let mut battle = with_defenders(cx, &*at_stage(cx, &args.battle, Stage::Challenged)?);
    let side = battle.defender.alliance;
    require_defender(cx, &battle)?;
    concentrate::name_supporters(cx, [&args.support, &args.flank], &mut battle, side)?;
    concentrate::find_pins(cx, &mut battle);
    let has_supporters = battle.hosts().iter().flat_map(|host| &host.forces).any(|it| it.role != Role::Leading);
    battle.stage = if has_supporters { Stage::Concentrating } else { Stage::Deploying };
    for id in battle.defender.force_ids() {
        cx.edit::<Force>(id)?.owed_move = None;
    }
    let (area, forces) = (cx.map().name_of(battle.area()), text::listed(battle.defender.force_ids(), "and"));
    cx.explain(SECTION, format_args!("The {} stand at {area}, with {forces}.", side.name()));
    *cx.edit::<Battle>(&args.battle)? = battle;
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

/// The ways by which these defenders could withdraw together.
fn ways_back<'m>(world: &Theatre<'m>, battle: &Battle, forces: &[Rc<Force>]) -> Vec<Path<'m>> {
    let Some(from) = world.map().find(battle.area()) else { return Vec::new() };
    world.map().paths(&from.id, world.figures().attack.withdrawal_areas, |area, link| {
        retreat::is_free(world, battle.defender.alliance, area, link)
            && world.open_battles().all(|other| *other.area() != area.id)
            && forces.iter().all(|force| march::confinement(world, force, from, area).is_none())
    })
}

fn withdraw(cx: &mut Cx, args: &WithdrawArgs) -> Outcome {
    let battle = at_stage(cx, &args.battle, Stage::Challenged)?;
    let area = cx.map().area(battle.area())?;
    require_defender(cx, &battle)?;
    if battle.attacker.cards.contains(&Event::SurpriseMove) {
        cx.forbid(SECTION, "after Surprise Move the defender may not withdraw")?;
    }
    let (staying, leaving): (Vec<_>, Vec<_>) =
        defenders(cx, &battle).into_iter().partition(|force| args.garrison.contains(&force.id));
    if staying.len() != args.garrison.len() {
        return Err(
            Refusal::under(SECTION, format!("only those in the field at {area} can become its garrison")).into()
        );
    }
    shut_in(cx, &staying, area)?;
    let path = way_back(cx, args.to.as_ref(), &battle, &leaving)?;
    cx.remove(&battle.id);
    for force in &leaving {
        announce(cx, SECTION, format_args!("{force} withdraws to {}.", path.last().unwrap_or(&area)));
        march::arrive_by(cx, &force.id, &path)?;
    }
    let (leading, supporters): (Vec<_>, Vec<_>) =
        battle.attacker.forces.iter().partition(|it| it.role == Role::Leading);
    advance::enter(cx, &leading.iter().filter_map(|it| cx.find(&it.force)).collect_vec(), area)?;
    for supporter in supporters {
        let named = battle.named_area(battle.attacker.alliance, supporter.role);
        if cx.find::<Force>(&supporter.force).is_some_and(|force| force.area != *named) {
            cx.edit::<Force>(&supporter.force)?.owed_move =
                Some(OwedMove::new(&battle.id, Duty::Follow(named.clone()), 0));
        }
    }
    Ok(Then::Done)
}

fn shut_in(cx: &mut Cx, forces: &[Rc<Force>], area: &Area) -> Result<(), NotPlayed> {
    // Allies share a fortress as they share an area, so any one of their players may give the order.
    let knowers = forces.iter().map(|force| staff(cx, force)).find_or_first(|staff| staff.includes(cx.viewer()));
    let Some(knowers) = knowers else { return Ok(()) };
    in_private(cx, &knowers)?;
    if let Some(why) = sieges::why_no_room(cx, forces, area) {
        return Err(Refusal::under(SECTION, why).into());
    }
    forces.iter().try_for_each(|force| sieges::go_within(cx, force, area))
}

fn way_back<'m>(
    world: &Theatre<'m>,
    to: Option<&Id>,
    battle: &Battle,
    forces: &[Rc<Force>],
) -> Result<Path<'m>, Refusal> {
    if forces.is_empty() {
        return Ok(Vec::new());
    }
    let goal = to.map(|id| world.map().area(id)).transpose()?;
    let ways = ways_back(world, battle, forces);
    let ends = text::listed(ways.iter().filter_map(|path| path.last()).map(|area| &area.id), "or");
    let why = if ways.is_empty() {
        format!("{} cannot get away", text::listed(forces, "and"))
    } else {
        format!("{} can withdraw, with `to=`, only to {ends}", text::listed(forces, "and"))
    };
    let way = ways.into_iter().find(|path| path.last().map(|area| &area.id) == goal.map(|area| &area.id));
    way.ok_or_else(|| Refusal::under(SECTION, why))
}

fn suggest_withdraw(world: &Dialog, args: &WithdrawArgs, param: ParamName) -> Suggestion {
    let battle = world.find::<Battle>(&args.battle).filter(|_| param != WithdrawArgs::battle);
    let Some(battle) = battle else { return suggest_at(world, Stage::Challenged) };
    let forces = defenders(world, &battle);
    if param == WithdrawArgs::to {
        let ends = ways_back(world, &battle, &forces).into_iter().filter_map(|path| path.last().copied()).collect_vec();
        return only_among(ends.iter().copied().map(area_pick).collect())
            .starting_at(ends.first().map(|area| &area.id));
    }
    let fits = |force: &&Rc<Force>| {
        let area = world.map().find(&force.area).filter(|_| !force.veiled);
        area.is_some_and(|area| sieges::why_no_room(world, std::slice::from_ref(force), area).is_none())
    };
    only_among(forces.iter().filter(fits).map(|force| force_pick(world, force)).collect())
}
