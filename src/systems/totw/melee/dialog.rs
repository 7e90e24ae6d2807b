//! What the close combat dialog offers.

use super::MeleeArgs;
use super::cannot_attack;
use super::dice::ready_dynamiters;
use crate::systems::totw::fire;
use crate::systems::totw::prelude::*;

fn attackers<'w>(world: &'w World) -> impl Iterator<Item = &'w Rc<Unit>> {
    units(world).filter(|unit| unit.is_on_the_ground() && cannot_attack(world, unit).is_none())
}

pub fn offer(world: &World) -> Offer {
    offer_for(true, attackers(world), "no unit in view can attack", |unit| {
        world.is_acting(unit) && is_time_for(world, &[Phase::Melee]) && (unit.arm.has_rifles() || unit.arm.is_armour())
    })
}

pub fn suggest(world: &DialogCx, args: &MeleeArgs, param: ParamName) -> Suggestion {
    if param == MeleeArgs::attackers {
        let acting = attackers(world).filter(|unit| world.is_acting(unit));
        let acting = acting.sorted_by_cached_key(|unit| world.gap_to_the_enemy(&unit.id)).collect_vec();
        return if acting.is_empty() { among(attackers(world)) } else { among(acting) };
    }
    let Some(attacker) = first_unit(world, &args.attackers) else { return Suggestion::default() };
    let defender = first_unit(world, &args.defenders);
    let on_the_table = || units(world).filter(|unit| unit.is_on_the_ground() && !world.is_hidden(unit));
    match param {
        MeleeArgs::defenders => {
            let last_target = fire::last_target(world, &attacker);
            let foes = on_the_table().filter(|unit| unit.side != attacker.side);
            world.nearest_to(&attacker.id, among(foes.sorted_by_key(|foe| last_target.as_ref() != Some(&foe.id))))
        }
        MeleeArgs::cover => covers(defender.map(|unit| unit.cover)),
        MeleeArgs::going => Suggestion::relevant_if(attacker.arm == Arm::Cavalry),
        MeleeArgs::support => {
            let is_idle = |unit: &&Rc<Unit>| !args.names(&unit.id);
            let is_near =
                |unit: &Unit| unit.parent == attacker.parent || defender.iter().any(|it| it.parent == unit.parent);
            among(
                on_the_table().filter(is_idle).filter(|unit| !unit.is_helpless()).sorted_by_key(|unit| !is_near(unit)),
            )
        }
        MeleeArgs::armour => {
            Suggestion::relevant_if(units(world).any(|unit| unit.arm.is_armour() || unit.arm.is_on_rails()))
        }
        MeleeArgs::dynamite => Suggestion::relevant_if(
            [Some(attacker), defender].iter().flatten().any(|it| ready_dynamiters(world, it).is_some()),
        ),
        MeleeArgs::from_building => Suggestion::default().starting_at(attacker.inside.as_ref().map(|_| "yes")),
        MeleeArgs::capture => Suggestion::relevant_if(defender.is_some_and(|unit| unit.arm.is_on_rails())),
        _ => Suggestion::default(),
    }
}
