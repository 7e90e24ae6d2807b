//! The attempt to bring on a battle, a sally, and the storming of a fortress.

use std::rc::Rc;

use itertools::Itertools;

use super::{Battle, Contingent, Host, River, Role, SECTION, concentrate};
use crate::battle::Base;
use crate::engine::{
    Arg, Authority, Id, Modifiers, NotPlayed, Outcome, ParamName, Pick, Refusal, Spec, Suggestion, Then, Variant, args,
};
use crate::systems::peninsular::data::{Area, Feature, LinkFeature, Rank};
use crate::systems::peninsular::ground::{area_pick, force_pick, word};
use crate::systems::peninsular::pieces::{FORCE, Force, SiegeRule};
use crate::systems::peninsular::secrets::{announce, require_command};
use crate::systems::peninsular::{Cx, Dialog, Theatre, Verb, march, obstacles, offer_if, section, sieges};

args! {
    struct AttackArgs {
        forces: Vec<Id> = Arg::piece(FORCE, "The leading forces, all in one area"),
        area: Id = Arg::word("The enemy's area"),
        support: Vec<Id> = concentrate::support_arg(),
        flank: Vec<Id> = concentrate::flank_arg(),
    }
}

pub fn verb() -> Verb {
    let spec = Spec::new("attack", "Tries to bring on a battle; a garrison sallies by attacking its own area")
        .section(SECTION)
        .key('c')
        .by(Authority::OwnerInGo);
    Verb::with_dialog(spec, attack, suggest)
        .offered(|world| offer_if(!could_attack(world).is_empty(), "no force can attack now"))
}

/// Why the army whose card it is may not make an attempt with this force.
pub fn why_not_now(world: &Theatre, force: &Force) -> Option<String> {
    if world.is_set_up_turn() {
        Some("no battle may be started in the set-up turn".to_owned())
    } else if !world.is_acting(force) {
        Some(format!("{force} may attack only on the card `{}`", force.army))
    } else {
        world
            .campaign()
            .has_attacked
            .then(|| format!("{} has made its one attempt at battle", world.army_name(&force.army)))
    }
}

/// Why there can be no battle between a force and an area.
fn why_not_there(world: &Theatre, force: &Force, area: &Area) -> Option<String> {
    let (enemy, here) = (force.alliance.enemy(), world.map().name_of(&force.area));
    let defenders = world.in_the_field(&area.id, enemy);
    let busy = defenders.iter().map(|it| &**it).chain([force]).find_map(|it| Some((it, world.battle_of(it)?)));
    if let Some((busy, battle)) = busy {
        Some(format!("{busy} is taken up with the battle {battle}"))
    } else if world.is_besieged(force) {
        (force.area != area.id).then(|| format!("{force} is besieged, and can attack only {here}"))
    } else if !world.map().adjoins_by_land(&force.area, &area.id) {
        Some(format!("{area} is not next to {here} by land"))
    } else if defenders.is_empty() {
        Some(format!("no enemy is in the field at {area}: `march` there instead"))
    } else {
        (area.is(Feature::Impregnable) && world.holder(area) == Some(enemy)).then(|| format!("{area} is impregnable"))
    }
}

fn attack(cx: &mut Cx, args: &AttackArgs) -> Outcome {
    let leading: Vec<Rc<Force>> = args.forces.iter().map(|id| cx.get(id)).try_collect()?;
    let main = leading.first().cloned().ok_or_else(|| Refusal::new("an attack needs a force"))?;
    let area = cx.map().area(&args.area)?;
    require_command(cx, &main)?;
    if let Some(why) = why_not_now(cx, &main) {
        cx.forbid(SECTION, why)?;
    }
    if !leading.iter().map(|force| (&force.area, force.alliance)).all_equal() {
        return Err(Refusal::under(SECTION, "the leading forces must be in one area; others can `support=`").into());
    }
    for force in &leading {
        if force.army != main.army {
            cx.forbid(SECTION, format_args!("{force} is of another army, and can come only with `support=`"))?;
        }
        if let Some(why) = why_not_there(cx, force, area) {
            return Err(Refusal::under(SECTION, why).into());
        }
        if let Some(why) = obstacles::confinement(cx, force, cx.map().area(&force.area)?, area) {
            cx.forbid(SECTION, why)?;
        }
    }
    let mut battle = draft(cx, &main, &leading, area);
    concentrate::name_supporters(cx, [&args.support, &args.flank], &mut battle, main.alliance)?;
    attempt(cx, battle, &main, &leading)
}

/// Rolls to bring on a battle that has been drafted.
pub fn attempt(cx: &mut Cx, battle: Battle, main: &Force, leading: &[Rc<Force>]) -> Outcome {
    let area = cx.map().area(battle.area())?;
    use_attempt(cx)?;
    let (rules, mut modifiers) = (&cx.figures().attack, Modifiers::default());
    let leader = leading.iter().map(|force| &force.leader).min().unwrap_or(&main.leader);
    modifiers.add_if(area.is_open(), &rules.open);
    modifiers.add_if(leader.gifted, &rules.gifted);
    modifiers.add_if(leader.rank == Rank::Acting, &rules.acting);
    let needs = rules.needs.saturating_sub(modifiers.total());
    let succeeds = march::passes(cx, SECTION, &format!("to bring on a battle at {area}"), &main.id, needs, &modifiers)?;
    cx.fact("needs", needs);
    cx.fact("result", if succeeds { "battle" } else { "failed" });
    if succeeds {
        cx.explain(SECTION, format_args!("{main} brings on the battle {battle}."));
        open(cx, battle)?;
    } else {
        cx.edit::<Force>(&main.id)?.foiled = Some((cx.turn_state().turn, area.id.clone()));
        cx.explain(SECTION, format_args!("{main} fails to bring the enemy to battle."));
    }
    Ok(Then::Done)
}

/// The attempt comes after moving, so it ends the army's marches.
fn use_attempt(cx: &mut Cx) -> Result<(), Refusal> {
    cx.campaign_mut().has_attacked = true;
    cx.forces_where(|force| force.dice > 0).iter().try_for_each(|it| cx.edit::<Force>(&it.id).map(|it| it.dice = 0))
}

pub fn leading(forces: &[Rc<Force>]) -> Vec<Contingent> {
    forces.iter().map(|force| Contingent { force: force.id.clone(), ..Contingent::default() }).collect()
}

pub fn draft(world: &Theatre, main: &Force, forces: &[Rc<Force>], area: &Area) -> Battle {
    let ids = (u64::from(world.campaign().battles_begun) + 1..).map(|number| area.id.suffixed(&number.to_string()));
    let id = ids.into_iter().find(|id| world.piece(id).is_none()).unwrap_or_default();
    let is_over_river = world.map().link(&main.area, &area.id).is_some_and(|link| link.is(LinkFeature::River));
    Battle {
        base: Base { name: Some(format!("Battle of {area}").into()), ..Base::new(id, None) },
        turn: world.turn_state().turn,
        attacker: Host { alliance: main.alliance, area: main.area.clone(), forces: leading(forces), ..Host::default() },
        defender: Host { alliance: main.alliance.enemy(), area: area.id.clone(), ..Host::default() },
        river: if is_over_river { River::Unclaimed } else { River::Absent },
        ..Battle::default()
    }
}

fn open(cx: &mut Cx, battle: Battle) -> Result<(), Refusal> {
    for force in cx.forces_where(|it| it.owed_move.is_some() && (battle.involves(&it.id) || it.area == *battle.area()))
    {
        cx.edit::<Force>(&force.id)?.owed_move = None;
    }
    cx.campaign_mut().battles_begun = cx.campaign().battles_begun.saturating_add(1);
    cx.fact("battle", battle.id.clone());
    cx.insert(battle.into_piece())
}

pub fn why_no_assault(world: &Theatre, force: &Force) -> Option<String> {
    why_no_siege(world, force).or_else(|| why_not_now(world, force))
}

fn why_no_siege(world: &Theatre, force: &Force) -> Option<String> {
    if !world.is_besieging(force) {
        return Some(format!("{force} besieges no fortress"));
    }
    let mut present = world.forces().filter(|other| other.area == force.area);
    present.find_map(|it| Some(format!("{it} is taken up with the battle {}", world.battle_of(it)?)))
}

/// What Siege Artillery does: every besieger goes in, his friends may concentrate, and nobody relieves the garrison.
pub fn assault(cx: &mut Cx, force: &Force, supporters: &[Id]) -> Result<(), NotPlayed> {
    if let Some(why) = why_no_siege(cx, force) {
        return Err(Refusal::under(section::SIEGES, why).into());
    }
    let area = cx.map().area(&force.area)?;
    use_attempt(cx)?;
    if cx.settings().siege == SiegeRule::Falls || cx.garrison_of(&area.id).is_empty() {
        return sieges::capitulate(cx, area, None);
    }
    let mut battle = draft_assault(cx, force, area);
    concentrate::name_supporters(cx, [supporters, &[]], &mut battle, force.alliance)?;
    concentrate::close_lists(cx, &mut battle);
    announce(cx, section::SIEGES, format_args!("{force} storms {area}: the battle {battle}."));
    Ok(open(cx, battle)?)
}

pub fn draft_assault(world: &Theatre, force: &Force, area: &Area) -> Battle {
    let mut besiegers = world.in_the_field(&area.id, force.alliance);
    besiegers.sort_by_key(|besieger| besieger.id != force.id);
    let mut battle = Battle { is_assault: true, ..draft(world, force, &besiegers, area) };
    battle.defender.forces = leading(&world.garrison_of(&area.id));
    battle.name = Some(format!("Storming of {area}").into());
    battle
}

pub fn could_join_assault(world: &Theatre, force: &Force) -> Vec<Pick> {
    let area = world.map().find(&force.area).filter(|area| !world.garrison_of(&area.id).is_empty());
    let Some(battle) = area.map(|area| draft_assault(world, force, area)) else { return Vec::new() };
    let friends =
        world.forces().filter(|it| concentrate::why_not(world, &battle, force.alliance, it, Role::Support).is_none());
    friends.map(|friend| force_pick(world, friend)).collect()
}

pub fn targets<'m>(world: &Theatre<'m>, force: &Force) -> Vec<&'m Area> {
    let Some(here) = world.map().find(&force.area) else { return Vec::new() };
    let near = world.map().neighbours(&here.id).map(|(area, _)| area).chain([here]);
    let is_fair =
        |area: &Area| why_not_there(world, force, area).or_else(|| obstacles::confinement(world, force, here, area));
    near.filter(|area| is_fair(area).is_none()).collect()
}

fn could_attack(world: &Theatre) -> Vec<Rc<Force>> {
    world.forces_where(|force| why_not_now(world, force).is_none() && !targets(world, force).is_empty())
}

fn suggest(world: &Dialog, args: &AttackArgs, param: ParamName) -> Suggestion {
    let leading: Vec<Rc<Force>> = args.forces.iter().filter_map(|id| world.find(id)).collect();
    match (param, leading.first(), world.map().find(&args.area)) {
        (AttackArgs::forces, _, _) => {
            let forces = could_attack(world);
            Suggestion::among(forces.iter().map(|force| force_pick(world, force)))
                .starting_at(forces.first().map(|force| word(world, &force.id)))
        }
        (AttackArgs::area, Some(main), _) => Suggestion::among(targets(world, main).into_iter().map(area_pick)),
        (_, Some(main), Some(area)) => {
            let battle = draft(world, main, &leading, area);
            concentrate::suggest_supporters(world, [&args.support, &args.flank], param, &battle, main.alliance)
        }
        _ => Suggestion::relevant_if(false),
    }
}
