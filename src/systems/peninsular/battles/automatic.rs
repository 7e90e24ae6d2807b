//! A battle's steps, as far as standing orders and the dice can take it.

use std::rc::Rc;

use itertools::Itertools;

use super::{
    Battle, Duty, River, Role, Stage, Verdict, advance, answer, attack, concentrate, deploy, forces_of, retreat, ways,
    withdraw,
};
use crate::engine::{Id, NotPlayed, Outcome, Then};
use crate::systems::peninsular::data::{Alliance, Area, Event, Path};
use crate::systems::peninsular::pieces::{Defence, Division, Force, Orders, total};
use crate::systems::peninsular::{Cx, Theatre, events, hands, sieges};

/// How the defenders' orders answer a challenge. The senior leader's decide for them all.
pub fn ordered_defence(world: &Theatre, battle: &Battle) -> Option<Orders> {
    answer::defenders(world, battle).first()?.orders.clone().filter(|orders| orders.defend != Defence::Ask)
}

/// Whether the attacker's orders take him over a river that is held.
pub fn is_ordered_on(world: &Theatre, battle: &Battle) -> bool {
    forces_of(world, &battle.attacker).first().and_then(|main| main.orders.as_ref()).is_some_and(|orders| orders.attack)
}

pub fn carry_out_orders(cx: &mut Cx) -> Result<(), NotPlayed> {
    for id in cx.open_battles().map(|battle| battle.id.clone()).collect_vec() {
        // Each step changes the battle or ends it, and none leads back.
        loop {
            let before = cx.get::<Battle>(&id)?;
            take_a_step(cx, &before)?;
            if cx.get::<Battle>(&id)? == before {
                break;
            }
        }
    }
    Ok(())
}

fn take_a_step(cx: &mut Cx, before: &Battle) -> Outcome {
    let cards: &[Event] = match before.stage {
        Stage::Challenged => &[Event::SurpriseMove],
        Stage::RiverHeld => &[Event::Bridging],
        Stage::Concentrating => &[Event::JointCommand],
        Stage::Deploying => &[Event::KeptItInMyPocket, Event::Ambush],
        _ => &[],
    };
    events::play_to_orders(cx, &before.id, cards)?;
    let battle = cx.get::<Battle>(&before.id)?;
    match battle.stage {
        Stage::Challenged if let Some(orders) = ordered_defence(cx, &battle) => return defend(cx, &battle, &orders),
        Stage::RiverHeld if is_ordered_on(cx, &battle) => answer::press_on(cx, &battle)?,
        Stage::Concentrating => return concentrate::roll_arrivals(cx, &battle),
        Stage::Deploying => return deploy::lay_out(cx, &battle),
        Stage::Decided => return follow_up(cx, &battle),
        _ => {}
    }
    Ok(Then::Done)
}

/// Defenders who cannot get away stand, and those who stand try to hold any river.
fn defend(cx: &mut Cx, battle: &Battle, orders: &Orders) -> Outcome {
    let (mut battle, forces) = (answer::with_defenders(cx, battle), answer::defenders(cx, battle));
    let may_withdraw = orders.defend == Defence::Withdraw && !battle.attacker.cards.contains(&Event::SurpriseMove);
    let nearness = |path: &Path| Some(ways::links_to_safety(cx, forces.first()?, orders.back.as_ref(), path.last()?));
    let way = withdraw::ways_back(cx, &battle, &forces).into_iter().filter(|_| may_withdraw).min_by_key(nearness);
    if let Some(way) = way {
        forces.iter().try_for_each(|force| leave_garrison(cx, force))?;
        let leaving = answer::defenders(cx, &battle);
        withdraw::give_way(cx, battle, &leaving, &way)?;
        return Ok(Then::Done);
    }
    if battle.river == River::Unclaimed {
        return answer::claim_river(cx, &battle);
    }
    let side = battle.defender.alliance;
    let supporters = volunteers(cx, &battle, side);
    concentrate::name_supporters(cx, [&supporters, &[]], &mut battle, side)?;
    answer::accept(cx, battle)
}

/// Leaves the divisions that a force's orders name, if the fortress has room for them all.
fn leave_garrison(cx: &mut Cx, force: &Rc<Force>) -> Result<(), NotPlayed> {
    let is_named = |it: &Rc<Division>| force.orders.as_ref().is_some_and(|orders| orders.leave.contains(&it.id));
    let (divisions, area) =
        (cx.divisions_of(&force.id).into_iter().filter(is_named).collect_vec(), cx.map().area(&force.area)?);
    if divisions.is_empty() || total(divisions.iter().map(|it| it.strength)) > sieges::room_in(cx, area, force.alliance)
    {
        return Ok(());
    }
    let garrison = withdraw::set_apart(cx, force, &divisions)?;
    sieges::go_within(cx, &garrison, area)
}

/// The forces whose orders bring them to a battle.
fn volunteers(world: &Theatre, battle: &Battle, side: Alliance) -> Vec<Id> {
    let willing = world.forces().filter(|force| force.will_support && !force.garrison);
    willing
        .filter(|it| concentrate::why_not(world, battle, side, it, Role::Support).is_none())
        .map(|it| it.id.clone())
        .collect()
}

/// The beaten who have orders retreat, and once all have gone the winners advance.
fn follow_up(cx: &mut Cx, battle: &Battle) -> Outcome {
    let is_beaten =
        |force: &Force| force.owed_move.as_ref().is_some_and(|it| it.battle == battle.id && it.duty == Duty::Retreat);
    for force in cx.forces_where(is_beaten) {
        if let Some(orders) = &force.orders {
            retreat::towards(cx, &force, orders.back.as_ref())?;
        }
    }
    match battle.verdict.and_then(Verdict::winner) {
        Some(winner) if !cx.is_retreating_from(battle) => advance::take_ground(cx, battle, winner),
        _ => Ok(Then::Done),
    }
}

/// Makes the army's one attempt, if any force has orders to. Returns whether one did.
pub fn attack_to_orders(cx: &mut Cx) -> Result<bool, NotPlayed> {
    for force in cx.forces_where(|force| attack::why_not_now(cx, force).is_none()) {
        let Some(orders) = &force.orders else { continue };
        if attack::why_no_assault(cx, &force).is_none() && hands::spend_to_orders(cx, &force, Event::SiegeArtillery)? {
            let battle = attack::draft_assault(cx, &force, cx.map().area(&force.area)?);
            attack::assault(cx, &force, &volunteers(cx, &battle, force.alliance))?;
            return Ok(true);
        }
        let nearness = |area: &&Area| {
            orders.to.as_ref().and_then(|goal| cx.map().nearest(&area.id, |it| it.id == *goal)).map(|(_, links)| links)
        };
        if let Some(area) = attack::targets(cx, &force).into_iter().filter(|_| orders.attack).min_by_key(nearness) {
            let is_alongside = |it: &Force| {
                it.id != force.id
                    && (&it.army, &it.area, it.garrison) == (&force.army, &force.area, force.garrison)
                    && it.orders.as_ref().is_some_and(|orders| orders.attack)
                    && cx.battle_of(it).is_none()
            };
            let leading = [force.clone()].into_iter().chain(cx.forces_where(is_alongside)).collect_vec();
            let mut battle = attack::draft(cx, &force, &leading, area);
            let supporters = volunteers(cx, &battle, force.alliance);
            concentrate::name_supporters(cx, [&supporters, &[]], &mut battle, force.alliance)?;
            attack::attempt(cx, battle, &force, &leading)?;
            return Ok(true);
        }
    }
    Ok(false)
}
