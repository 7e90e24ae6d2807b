//! A battle, from the attempt to bring it on to the winner's pursuit.
//!
//! ```text
//! attack > [claim > cross] > stand > [concentrate] > deploy > [form] > result > retreat > advance > pursue
//!                          > withdraw > follow
//! ```

mod advance;
mod answer;
mod attack;
mod automatic;
mod concentrate;
mod deploy;
mod forming;
mod guns;
mod handover;
mod order;
mod placing;
mod record;
mod result;
mod retreat;
mod sheet;
mod ways;
mod withdraw;

use std::rc::Rc;

pub use advance::pursuits;
pub use answer::defenders;
pub use attack::{assault, could_join_assault, targets, why_no_assault};
pub use automatic::{attack_to_orders, carry_out_orders, is_ordered_on, ordered_defence};
pub use forming::sizes_of;
pub use handover::{is_battle, result_line, waiting};
pub use order::owner_of;
pub use record::*;
pub use retreat::{complete_fall_backs, ends_of_retreat};
pub use sheet::sheet;
pub use withdraw::ways_back;

use super::pieces::{BATTLE, Force};
use super::{Cx, Theatre, Verb, offer_if};
use crate::engine::{Arg, Authority, Id, NotPlayed, Offer, Pick, Refusal, Spec, Suggestion, args};

const SECTION: &str = "Bringing on a battle";
const AFTER: &str = "After the battle";

pub fn verbs() -> impl Iterator<Item = Verb> {
    itertools::chain!(
        [attack::verb()],
        answer::verbs(),
        [withdraw::verb(), concentrate::verb(), deploy::verb(), result::verb(), retreat::verb()],
        [forming::verb()],
        placing::verbs(),
        advance::verbs(),
    )
}

args! {
    struct BattleArgs {
        battle: Id = Arg::piece(BATTLE, "The battle"),
    }
}

/// A battle is nobody's piece, so each of its verbs checks for itself who may give it.
fn spec(name: &'static str, help: &'static str) -> Spec {
    Spec::new(name, help).section(SECTION).by(Authority::Anyone)
}

/// The battle that a line names, which must be at this stage.
fn at_stage(world: &Theatre, id: &Id, stage: Stage) -> Result<Rc<Battle>, Refusal> {
    let battle = world.get::<Battle>(id)?;
    let waits = match battle.stage {
        _ if battle.stage == stage => return Ok(battle),
        Stage::Challenged => "waits for the defender to `stand` or `withdraw`",
        Stage::RiverHeld => "waits for the attacker to `cross` the river, or not",
        Stage::Concentrating => "waits for the forces to `concentrate`",
        Stage::Deploying => "waits for the sides to `deploy`",
        Stage::Waiting => "waits for its `result`",
        Stage::Decided => "waits for the loser to `retreat` and the winner to `advance`",
        Stage::Over => "is over",
    };
    Err(Refusal::under(SECTION, format!("the battle {battle} {waits}")))
}

fn offer_at(world: &Theatre, stage: Stage) -> Offer {
    offer_if(world.open_battles().any(|battle| battle.stage == stage), "no battle waits for this")
}

fn suggest_at(world: &Theatre, stage: Stage) -> Suggestion {
    Suggestion::among(world.open_battles().filter(|battle| battle.stage == stage).map(|battle| battle_pick(battle)))
}

pub fn battle_pick(battle: &Battle) -> Pick {
    Pick::new(&battle.id).label(battle.title())
}

/// Those of a side's forces that are still on the map.
pub fn forces_of(world: &Theatre, host: &Host) -> Vec<Rc<Force>> {
    host.force_ids().filter_map(|id| world.find(id)).collect()
}

/// Every force that takes part, on either side.
pub fn combatants(world: &Theatre, battle: &Battle) -> Vec<Rc<Force>> {
    battle.hosts().into_iter().flat_map(|host| forces_of(world, host)).collect()
}

/// Takes back the moves that a battle has given.
pub fn cancel_errands(cx: &mut Cx, battle: &Id) -> Result<(), NotPlayed> {
    for force in cx.forces_where(|force| force.owed_move.as_ref().is_some_and(|owed_move| owed_move.battle == *battle))
    {
        cx.edit::<Force>(&force.id)?.owed_move = None;
    }
    Ok(())
}
