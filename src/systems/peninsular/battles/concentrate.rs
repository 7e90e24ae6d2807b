//! Concentration: who may come to a battle, and when each arrives.

use itertools::Itertools;

use super::{
    Arrival, Battle, BattleArgs, Contingent, Host, Role, SECTION, Stage, at_stage, combatants, offer_at, spec,
    suggest_at,
};
use crate::engine::{
    Arg, DiceRow, Die, Id, Kind, Modifiers, NotPlayed, Outcome, ParamName, Refusal, Roll, Suggestion, Then,
};
use crate::systems::peninsular::data::{Alliance, Event};
use crate::systems::peninsular::ground::{force_pick, only_among};
use crate::systems::peninsular::pieces::{FORCE, Force, GREEN_PIN};
use crate::systems::peninsular::secrets::require_part;
use crate::systems::peninsular::{Cx, Theatre, Verb, obstacles};

const KEYS: [(ParamName, Role); 2] =
    [(ParamName::new("support"), Role::Support), (ParamName::new("flank"), Role::Flank)];

/// The forces that a line names under each of [`KEYS`].
type Supporters<'a> = [&'a [Id]; 2];

pub fn verb() -> Verb {
    let spec = spec("concentrate", "Rolls for each supporting force to arrive, the attacker's first");
    Verb::with_dialog(spec, concentrate, |world, _, _| suggest_at(world, Stage::Concentrating))
        .offered(|world| offer_at(world, Stage::Concentrating))
}

pub fn support_arg() -> Arg {
    Arg::key("Forces that concentrate in their own side's area").of(Kind::Piece(FORCE))
}

pub fn flank_arg() -> Arg {
    Arg::key("Forces that concentrate in the other side's area").of(Kind::Piece(FORCE))
}

pub fn why_not(world: &Theatre, battle: &Battle, alliance: Alliance, force: &Force, role: Role) -> Option<String> {
    let named = world.map().find(battle.named_area(alliance, role))?;
    if force.alliance != alliance {
        Some(format!("{force} is on the other side"))
    } else if battle.involves(&force.id) {
        Some(format!("{force} is already in the battle"))
    } else if let Some(other) = world.battle_of(force).filter(|other| other.id != battle.id) {
        Some(format!("{force} is taken up with the battle {other}"))
    } else if world.is_besieged(force) && force.area != *battle.area() {
        Some(format!("{force} is besieged"))
    } else if force.area != named.id && !world.map().adjoins_by_land(&force.area, &named.id) {
        Some(format!("{force} is not next to {named}"))
    } else {
        obstacles::confinement(world, force, world.map().find(&force.area)?, named)
    }
}

/// Adds the forces that a line names to one side of a battle.
pub fn name_supporters(cx: &Cx, named: Supporters, battle: &mut Battle, alliance: Alliance) -> Result<(), Refusal> {
    for ((_, role), ids) in KEYS.into_iter().zip(named) {
        for id in ids {
            let force = cx.get::<Force>(id)?;
            if let Some(why) = why_not(cx, battle, alliance, &force, role) {
                return Err(Refusal::under(SECTION, why));
            }
            if !force.will_support {
                require_part(cx, &[force])?;
            }
            battle.host_mut(alliance).forces.push(Contingent { force: id.clone(), role, ..Contingent::default() });
        }
    }
    Ok(())
}

pub fn suggest_supporters(
    world: &Theatre,
    named: Supporters,
    param: ParamName,
    battle: &Battle,
    side: Alliance,
) -> Suggestion {
    let Some((_, role)) = KEYS.iter().find(|(key, _)| *key == param) else { return Suggestion::default() };
    let named = KEYS.iter().zip(named).filter(|((key, _), _)| *key != param).flat_map(|(_, ids)| ids).collect_vec();
    let forces =
        world.forces().filter(|it| !named.contains(&&it.id) && why_not(world, battle, side, it, *role).is_none());
    only_among(forces.map(|force| force_pick(world, force)).collect())
}

/// Both sides have named their forces. Who is pinned is noted now, so that the odds need no secrets.
pub fn close_lists(world: &Theatre, battle: &mut Battle) {
    let is_pinned = |id: &Id| {
        let Some(force) = world.find::<Force>(id) else { return false };
        let mut enemies =
            world.forces().filter(|enemy| enemy.alliance != force.alliance && !battle.involves(&enemy.id));
        enemies.any(|enemy| {
            let is_adjacent = !world.is_besieged(enemy) && world.map().adjoins_by_land(&force.area, &enemy.area);
            let is_known = !force.veiled && !enemy.veiled;
            is_known && (is_adjacent || enemy.area == force.area) && world.ui(enemy) >= world.ui(&force).div_ceil(2)
        })
    };
    let pinned = battle.hosts().into_iter().flat_map(Host::force_ids).filter(|id| is_pinned(id)).cloned().collect_vec();
    for contingent in battle.attacker.forces.iter_mut().chain(&mut battle.defender.forces) {
        contingent.is_pinned = contingent.role != Role::Leading && pinned.contains(&contingent.force);
    }
    let has_supporters = battle.hosts().iter().flat_map(|host| &host.forces).any(|it| it.role != Role::Leading);
    battle.stage = if has_supporters { Stage::Concentrating } else { Stage::Deploying };
}

fn concentrate(cx: &mut Cx, args: &BattleArgs) -> Outcome {
    let battle = at_stage(cx, &args.battle, Stage::Concentrating)?;
    require_part(cx, &combatants(cx, &battle))?;
    roll_arrivals(cx, &battle)
}

pub fn roll_arrivals(cx: &mut Cx, before: &Battle) -> Outcome {
    let mut battle = before.clone();
    for host in [&mut battle.attacker, &mut battle.defender] {
        let main_army = host.force_ids().find_map(|id| cx.find::<Force>(id)).map(|force| force.army.clone());
        let is_joint = host.cards.contains(&Event::JointCommand);
        for contingent in host.forces.iter_mut().filter(|contingent| contingent.role != Role::Leading) {
            let Some(force) = cx.find::<Force>(&contingent.force) else { continue };
            let is_stranger = !is_joint && Some(&force.army) != main_army.as_ref();
            contingent.arrival = roll_arrival(cx, &force, contingent, is_stranger)?;
        }
    }
    battle.stage = Stage::Deploying;
    *cx.edit::<Battle>(&before.id)? = battle;
    Ok(Then::Done)
}

fn roll_arrival(cx: &mut Cx, force: &Force, contingent: &Contingent, is_stranger: bool) -> Result<Arrival, NotPlayed> {
    let (rules, mut modifiers) = (&cx.figures().concentration, Modifiers::default());
    modifiers.add_if(contingent.role == Role::Flank, &rules.other_area);
    modifiers.add_if(contingent.is_pinned, &rules.pinned);
    modifiers.add_if(force.has(&GREEN_PIN), &rules.green_pin);
    modifiers.add_if(is_stranger, &rules.other_card);
    let roll = Roll::new(SECTION, "to concentrate").row(DiceRow::new(&force.id, Die::D6.one()).why(&modifiers));
    let score = modifiers.total().saturating_add_unsigned(cx.roll(&roll)?.iter().sum());
    let arrival = match score {
        _ if score >= rules.needs => Arrival::AtStart,
        ..=0 => Arrival::Never,
        _ => Arrival::OnCard(rules.needs.abs_diff(score) + 1),
    };
    cx.explain(SECTION, format_args!("{force} scores {score}, and {arrival}."));
    Ok(arrival)
}

impl std::fmt::Display for Arrival {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        match self {
            Self::AtStart => f.write_str("deploys at the start"),
            Self::OnCard(appearance) => write!(f, "arrives on Stratagem card {appearance}"),
            Self::Never => f.write_str("never arrives"),
        }
    }
}
