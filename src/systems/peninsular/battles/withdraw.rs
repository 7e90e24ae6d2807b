//! The defender gives up the area without a fight, and may leave a garrison.

use std::rc::Rc;

use itertools::Itertools;

use super::answer::{defenders, require_defender, with_defenders};
use super::{
    Battle, Duty, OwedMove, Role, SECTION, Stage, Unfought, advance, at_stage, offer_at, spec, suggest_at, ways,
};
use crate::engine::{Arg, Id, Kind, NotPlayed, Outcome, ParamName, Refusal, Suggestion, Then, args, text};
use crate::systems::peninsular::data::{Area, Event, Path};
use crate::systems::peninsular::ground::{area_pick, division_pick, force_pick, only_among};
use crate::systems::peninsular::pieces::{BATTLE, DIVISION, Division, FORCE, Force};
use crate::systems::peninsular::secrets::{announce, in_private, require_command, staff};
use crate::systems::peninsular::{Cx, Dialog, Theatre, Verb, arrival, obstacles, sieges, splits};

args! {
    struct WithdrawArgs {
        battle: Id = Arg::piece(BATTLE, "The battle"),
        to: Option<Id> = Arg::key("Where the defenders go, one or two areas away"),
        garrison: Vec<Id> = Arg::key("Those who go into the fortress instead").of(Kind::Piece(FORCE)),
        leave: Vec<Id> = Arg::key("Divisions that are split off to hold the fortress").of(Kind::Piece(DIVISION)),
    }
}

pub fn verb() -> Verb {
    Verb::with_dialog(spec("withdraw", "The defender gives up the area without a fight").key('w'), withdraw, suggest)
        .offered(|world| offer_at(world, Stage::Challenged))
}

/// The ways by which these defenders could withdraw together.
pub fn ways_back<'m>(world: &Theatre<'m>, battle: &Battle, forces: &[Rc<Force>]) -> Vec<Path<'m>> {
    let Some(from) = world.map().find(battle.area()) else { return Vec::new() };
    world.map().paths(&from.id, world.figures().attack.withdrawal_areas, |area, link| {
        ways::is_free(world, battle.defender.alliance, area, link)
            && world.open_battles().all(|other| *other.area() != area.id)
            && forces.iter().all(|force| obstacles::confinement(world, force, from, area).is_none())
    })
}

fn withdraw(cx: &mut Cx, args: &WithdrawArgs) -> Outcome {
    let battle = at_stage(cx, &args.battle, Stage::Challenged)?;
    let area = cx.map().area(battle.area())?;
    require_defender(cx, &battle)?;
    if battle.attacker.cards.contains(&Event::SurpriseMove) {
        cx.forbid(SECTION, "after Surprise Move the defender may not withdraw")?;
    }
    let (battle, mut garrison) = (with_defenders(cx, &battle), args.garrison.clone());
    if !args.leave.is_empty() {
        let divisions: Vec<Rc<Division>> = args.leave.iter().map(|id| cx.get(id)).try_collect()?;
        let from = splits::parent_of(cx, &divisions)?;
        require_command(cx, &from)?;
        garrison.push(set_apart(cx, &from, &divisions)?.id.clone());
    }
    let (staying, leaving): (Vec<_>, Vec<_>) =
        defenders(cx, &battle).into_iter().partition(|force| garrison.contains(&force.id));
    if staying.len() != garrison.iter().unique().count() {
        return Err(
            Refusal::under(SECTION, format!("only those in the field at {area} can become its garrison")).into()
        );
    }
    shut_in(cx, &staying, area)?;
    if cx.garrison_of(&area.id).is_empty() && sieges::room_in(cx, area, battle.defender.alliance) > 0 {
        cx.remind(
            SECTION,
            format_args!("No garrison is left in {area}. In a private view, `leave` names divisions to hold it."),
        );
    }
    let path = way_back(cx, args.to.as_ref(), &battle, &leaving)?;
    give_way(cx, battle, &leaving, &path)?;
    Ok(Then::Done)
}

/// The force that these divisions make up, which is split off unless they are all that `from` has.
pub fn set_apart(cx: &mut Cx, from: &Rc<Force>, divisions: &[Rc<Division>]) -> Result<Rc<Force>, NotPlayed> {
    if cx.divisions_of(&from.id).len() == divisions.len() {
        Ok(from.clone())
    } else {
        splits::detach(cx, from, divisions, None, None)
    }
}

/// Moves the defenders back along a path, and the leading attackers into the area.
pub fn give_way(cx: &mut Cx, battle: Battle, leaving: &[Rc<Force>], path: &[&Area]) -> Result<(), NotPlayed> {
    let area = cx.map().area(battle.area())?;
    *cx.edit::<Battle>(&battle.id)? =
        Battle { stage: Stage::Over, unfought: Some(Unfought::Withdrawn), ..battle.clone() };
    for force in leaving {
        announce(cx, SECTION, format_args!("{force} withdraws to {}.", path.last().unwrap_or(&area)));
        arrival::arrive_by(cx, &force.id, path)?;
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
    Ok(())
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

fn suggest(world: &Dialog, args: &WithdrawArgs, param: ParamName) -> Suggestion {
    let battle = world.find::<Battle>(&args.battle).filter(|_| param != WithdrawArgs::battle);
    let Some(battle) = battle else { return suggest_at(world, Stage::Challenged) };
    let forces = defenders(world, &battle);
    let room = world.map().find(battle.area()).map_or(0, |area| sieges::room_in(world, area, battle.defender.alliance));
    let known = forces.iter().filter(|force| !force.veiled);
    match param {
        WithdrawArgs::to => {
            let ends =
                ways_back(world, &battle, &forces).into_iter().filter_map(|path| path.last().copied()).collect_vec();
            only_among(ends.iter().copied().map(area_pick).collect()).starting_at(ends.first().map(|area| &area.id))
        }
        WithdrawArgs::garrison => {
            only_among(known.filter(|it| world.ui(it) <= room).map(|it| force_pick(world, it)).collect())
        }
        _ => {
            let divisions = known.flat_map(|force| world.divisions_of(&force.id)).filter(|it| it.strength <= room);
            only_among(divisions.map(|division| division_pick(world, &division)).collect())
        }
    }
}
