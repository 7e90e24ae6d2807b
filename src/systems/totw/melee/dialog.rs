//! What the close combat dialog offers.

use super::cannot_attack;
use super::dice::ready_dynamiters;
use crate::systems::totw::prelude::*;

fn attackers<'w>(world: &'w World) -> impl Iterator<Item = &'w Rc<Unit>> {
    units(world).filter(|unit| unit.is_on_the_ground() && cannot_attack(world, unit).is_none())
}

pub fn offer(world: &World) -> Offer {
    offer_for(true, attackers(world), "no unit in view can attack", |unit| {
        world.is_acting(unit) && is_time_for(world, &[Phase::Melee]) && (unit.arm.has_rifles() || unit.arm.is_armour())
    })
}

pub fn suggest(world: &World, args: &Args, param: &str) -> Suggestion {
    if param == "attacker" {
        let acting = attackers(world).filter(|unit| world.is_acting(unit)).collect_vec();
        return if acting.is_empty() { among(attackers(world)) } else { among(acting) };
    }
    let Some(attacker) = world.drafted::<Unit>(args, "attacker") else { return Suggestion::default() };
    let defender = world.drafted::<Unit>(args, "defender");
    let on_the_table = || units(world).filter(|unit| unit.is_on_the_ground() && !world.is_hidden(unit));
    match param {
        "defender" => {
            let foes = on_the_table().filter(|unit| unit.side != attacker.side);
            among(foes.sorted_by_key(|foe| attacker.last_target.as_ref() != Some(&foe.id)))
        }
        "cover" => covers(defender.map(|unit| unit.cover)),
        "going" => Suggestion::relevant_if(attacker.arm == Arm::Cavalry),
        "support" => {
            let is_idle = |unit: &&Rc<Unit>| !args.ids("attacker").chain(args.ids("defender")).contains(&unit.id);
            let is_near =
                |unit: &Unit| unit.parent == attacker.parent || defender.iter().any(|it| it.parent == unit.parent);
            among(
                on_the_table().filter(is_idle).filter(|unit| !unit.is_helpless()).sorted_by_key(|unit| !is_near(unit)),
            )
        }
        "armour" => Suggestion::relevant_if(units(world).any(|unit| unit.arm.is_armour() || unit.arm.is_on_rails())),
        "dynamite" => Suggestion::relevant_if(
            [Some(attacker), defender].iter().flatten().any(|it| ready_dynamiters(world, it).is_some()),
        ),
        "from-building" => Suggestion::default().starting_at(attacker.inside.as_ref().map(|_| "yes")),
        "capture" => Suggestion::relevant_if(defender.is_some_and(|unit| unit.arm.is_on_rails())),
        _ => Suggestion::default(),
    }
}
