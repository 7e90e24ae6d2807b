//! New forces: who leads them, and what they take from the force that they leave.

use std::rc::Rc;

use itertools::Itertools;

use super::data::{General, Rank};
use super::forces::{self, origin, why_busy};
use super::ground::division_pick;
use super::pieces::{DIVISION, Division, Force};
use super::secrets::{announce, confide, require_command, staff};
use super::{Cx, Dialog, Theatre, Verb, roster, section};
use crate::battle::Base;
use crate::engine::{
    Arg, Authority, Id, Kind, NotPlayed, Outcome, ParamName, Pick, Refusal, Spec, Suggestion, Then, Variant, args, text,
};

args! {
    struct SplitArgs {
        divisions: Vec<Id> = Arg::piece(DIVISION, "The divisions that leave"),
        leader: Option<String> = Arg::key("An army or corps commander who goes with them"),
        id as "as": Option<Id> = Arg::key("The new force's id; its leader's name if left out").of(Kind::NewId).advanced(),
    }
}

pub fn verb() -> Verb {
    let spec = Spec::new("split", "Makes a new force of some of a force's divisions")
        .section(section::ARMIES)
        .key('s')
        .by(Authority::Owner);
    Verb::with_dialog(spec, split, suggest_split)
        .offered(|world| forces::offer(world, &could_split(world), "no force in this view can split"))
}

fn split(cx: &mut Cx, args: &SplitArgs) -> Outcome {
    let leaving: Vec<Rc<Division>> = args.divisions.iter().map(|id| cx.get(id)).try_collect()?;
    let from = parent_of(cx, &leaving)?;
    forces::require_free(cx, &from)?;
    if home_of(&from, &leaving).is_none() {
        require_command(cx, &from)?;
        forces::warn_if_out_of_turn(cx, &from);
        if cx.divisions_of(&from.id).len() == leaving.len() {
            return Err(Refusal::under(section::ARMIES, format!("{from} must keep at least one division")).into());
        }
    }
    if from.owed() > 0 || from.test.is_some() {
        return Err(Refusal::under(section::ARMIES, format!("{from} must first take his losses and tests")).into());
    }
    let named = args.leader.as_ref().map(|name| take_general(cx, &from, name)).transpose()?;
    detach(cx, &from, &leaving, named, args.id.clone())?;
    Ok(Then::Done)
}

pub fn parent_of(world: &Theatre, divisions: &[Rc<Division>]) -> Result<Rc<Force>, Refusal> {
    let parent = divisions.iter().map(|division| &division.parent).all_equal_value().ok().and_then(Option::as_ref);
    world.get(parent.ok_or_else(|| Refusal::under(section::ARMIES, "the divisions must be of one force"))?)
}

/// Guests who leave together go back to their own army, whenever their owner says so.
fn home_of<'d>(from: &Force, leaving: &'d [Rc<Division>]) -> Option<&'d Id> {
    leaving.iter().map(|it| &it.army).all_equal_value().ok().filter(|army| **army != from.army)
}

/// Takes a general from the force. While the armies are being laid out, he may be anywhere in its army.
fn take_general(cx: &mut Cx, from: &Force, name: &str) -> Result<General, Refusal> {
    let is_laying_out = cx.is_before_the_first_card();
    let forces = cx.forces_where(|force| force.id == from.id || (is_laying_out && force.army == from.army));
    let generals = || forces.iter().flat_map(|force| force.generals.iter().map(move |general| (force, general)));
    let Some((force, general)) = generals().find(|(_, general)| text::same_word(name, &general.name)) else {
        let names = generals().map(|(_, general)| &general.name);
        return Err(Refusal::new(text::unknown(&format!("general with {from} called"), name, names)));
    };
    cx.edit::<Force>(&force.id)?.generals.retain(|other| other != general);
    Ok(general.clone())
}

/// Makes a force of some of another's divisions, under any general who is `named`.
pub fn detach(
    cx: &mut Cx,
    from: &Force,
    leaving: &[Rc<Division>],
    named: Option<General>,
    id: Option<Id>,
) -> Result<Rc<Force>, NotPlayed> {
    let guests = leaving.iter().filter(|it| it.army != from.army).filter_map(|division| origin(cx, division));
    let their_own = guests.flat_map(|origin| &origin.generals).filter(|general| from.generals.contains(general));
    let mut generals = named.into_iter().chain(their_own.cloned()).unique().collect_vec();
    // The id does not depend on who happens to be free, so a script can count on it.
    let id = id.unwrap_or_else(|| roster::free_id(cx, &roster::leader(&generals, leaving).name));
    let home = home_of(from, leaving);
    if generals.is_empty() && home.is_none() {
        generals.extend(free_corps_commander(cx, from));
    }
    let (leader, army) = (roster::leader(&generals, leaving), home.unwrap_or(&from.army).clone());
    let player = cx.tables().armies.army(&army)?.player_in(cx.turn_state().turn);
    let base = Base { markers: from.markers.clone(), acted: from.acted, ..Base::new(id.clone(), player) };
    cx.edit::<Force>(&from.id)?.generals.retain(|general| !generals.contains(general));
    if cx.is_acting(from) && home.is_none() {
        cx.turn_state_mut().active.push(id.clone());
    }
    let (area, came_from, dice) =
        (from.area.clone(), from.came_from.clone(), if home.is_none() { from.dice } else { 0 });
    let Force { alliance, garrison, has_forced_march, .. } = *from;
    let force = Force {
        base,
        army,
        alliance,
        area,
        came_from,
        garrison,
        generals,
        leader,
        dice,
        has_forced_march,
        ..Force::default()
    };
    announce(cx, section::ARMIES, format_args!("{force} parts from {from}, with a force of his own."));
    let knowers = staff(cx, &force);
    confide(
        cx,
        knowers,
        section::ARMIES,
        format_args!("{force} has the divisions of {}.", text::listed(leaving, "and")),
    );
    cx.insert(force.into_piece())?;
    forces::transfer(cx, leaving, &id)?;
    Ok(cx.get(&id)?)
}

/// A corps commander of the force's own army who is not needed to lead it.
fn free_corps_commander(world: &Theatre, from: &Force) -> Option<General> {
    let own = world.tables().armies.army(&from.army).ok()?.forces.iter().flat_map(|force| &force.generals);
    own.filter(|it| it.rank == Rank::Corps && **it != from.leader && from.generals.contains(it)).min().cloned()
}

/// The forces that could split, those whose card it is first.
fn could_split(world: &Theatre) -> Vec<Rc<Force>> {
    let forces = world.forces_where(|it| world.divisions_of(&it.id).len() > 1 && why_busy(world, it).is_none());
    forces.into_iter().sorted_by_key(|force| !world.is_acting(force)).collect()
}

fn suggest_split(world: &Dialog, args: &SplitArgs, param: ParamName) -> Suggestion {
    let force = args.divisions.first().and_then(|id| world.force_of(&*world.find::<Division>(id)?));
    match (param, force) {
        (SplitArgs::divisions, _) => {
            let forces = could_split(world);
            let is_timely = |force: &Force| world.is_acting(force) || world.battle_of(force).is_some();
            let any_timely = forces.iter().any(|force| is_timely(force));
            let shown = forces.iter().filter(|force| !any_timely || is_timely(force));
            Suggestion::among(shown.flat_map(|force| world.divisions_of(&force.id)).map(|it| division_pick(world, &it)))
        }
        (SplitArgs::leader, Some(force)) => Suggestion {
            irrelevant: force.generals.is_empty(),
            ..Suggestion::among(force.generals.iter().rev().map(|general| Pick::new(&general.name)))
        },
        _ => Suggestion::default(),
    }
}
