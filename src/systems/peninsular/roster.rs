//! The starting position, and keeping each force in step with its divisions.

use std::rc::Rc;

use itertools::Itertools;

use super::data::{Army, General, Rank, StartingForce};
use super::forces;
use super::pieces::{Division, EmptyFortress, Force, Player, spread};
use super::secrets::announce;
use super::{Cx, Theatre, divisions, section, sieges};
use crate::battle::Base;
use crate::engine::{Id, NotPlayed, Refusal, Variant, text};

/// Leaves room in an id for a number.
const LONGEST_STEM: usize = 40;

pub fn begin(cx: &mut Cx) -> Result<(), NotPlayed> {
    let (lists, scenario) = (&cx.tables().armies, cx.scenario());
    if let Some(side) = scenario.sides.iter().find(|side| lists.seat(&side.id).is_none()) {
        return Err(Refusal::under("sides", format!("`{}` is not a player in peninsular/armies.ron", side.id)).into());
    }
    if !scenario.victory.objectives.is_empty() || scenario.victory.losses.is_some() {
        return Err(Refusal::under("victory", "the campaign is won on victory points: only `turns` can be set").into());
    }
    let settings = cx.settings_mut();
    (settings.empty_fortress, settings.spares_set_up) = (EmptyFortress::Holds, true);
    for seat in &lists.players {
        let renamed = scenario.sides.iter().find(|side| side.id == seat.id && !side.name.is_empty());
        let name = renamed.map_or(&seat.name, |side| &side.name);
        let base = Base { name: Some(name.as_str().into()), ..Base::new(seat.id.clone(), Some(&seat.id)) };
        let vp = cx.figures().points.start;
        cx.insert(Player { base, alliance: seat.alliance, vp, ..Player::default() }.into_piece())?;
    }
    for army in &lists.armies {
        army.forces.iter().try_for_each(|force| field(cx, army, force))?;
    }
    Ok(())
}

fn field(cx: &mut Cx, army: &Army, start: &StartingForce) -> Result<(), Refusal> {
    let force = Force { generals: start.generals.clone(), ..new_force(cx, army, &start.id, &start.area) };
    cx.insert(force.into_piece())?;
    let strengths = spread(start.strength, start.divisions.len() as u32);
    for ((id, commander), strength) in start.division_ids().zip(&start.divisions).zip(strengths) {
        let (name, parent) = (Some(commander.as_str().into()), Some(start.id.clone()));
        let base = Base { name, parent, strength, ..Base::new(id, army.player_in(0)) };
        cx.insert(Division { base, army: army.id.clone(), ..Division::default() }.into_piece())?;
    }
    Ok(())
}

fn new_force(world: &Theatre, army: &Army, id: &Id, area: &Id) -> Force {
    let player = army.player_in(world.turn_state().turn);
    Force {
        base: Base::new(id.clone(), player),
        army: army.id.clone(),
        alliance: player.and_then(|id| world.tables().armies.seat(id)).map(|seat| seat.alliance).unwrap_or_default(),
        area: area.clone(),
        ..Force::default()
    }
}

/// The senior general, or else the senior division's commander.
pub fn leader(generals: &[General], divisions: &[Rc<Division>]) -> General {
    generals.iter().min().cloned().unwrap_or_else(|| General {
        rank: Rank::Acting,
        name: divisions.first().map(|division| division.title().to_owned()).unwrap_or_default(),
        ..General::default()
    })
}

/// An unused id made from a name.
pub fn free_id(world: &Theatre, name: &str) -> Id {
    let stem = Some(text::as_word(name).chars().take(LONGEST_STEM).collect::<String>()).filter(|stem| !stem.is_empty());
    let stem = Id::new(stem.as_deref().unwrap_or("force"));
    let numbered = (2..).map(|number: u32| Id::new(&format!("{stem}{number}")));
    [stem.clone()].into_iter().chain(numbered).find(|id| world.piece(id).is_none()).unwrap_or_default()
}

/// Hands each shared army to the player whose turn it is.
pub fn rotate_armies(cx: &mut Cx) -> Result<(), NotPlayed> {
    for army in cx.tables().armies.armies.iter().filter(|army| army.players.len() > 1) {
        let Some(player) = army.player_in(cx.turn_state().turn) else { continue };
        let forces = cx.forces().filter(|force| force.army == army.id).map(|force| &force.id);
        let divisions = cx.all::<Division>().filter(|division| division.army == army.id).map(|division| &division.id);
        for id in forces.chain(divisions).cloned().collect_vec() {
            cx.base_mut(&id)?.side = Some(player.clone());
        }
        announce(cx, section::ARMIES, format_args!("{} has the {} this turn.", cx.title_of(player), army.name));
    }
    Ok(())
}

/// After each line: empty divisions stand down, restored ones return, and each force has its rightful leader.
pub fn settle(cx: &mut Cx) -> Result<(), NotPlayed> {
    let least = cx.figures().divisions.least;
    let changes = |it: &&Rc<Division>| if it.parent.is_some() { it.strength == 0 } else { it.ready() >= least };
    for division in cx.all::<Division>().filter(changes).cloned().collect_vec() {
        match cx.force_of(&division) {
            Some(force) => divisions::stand_down(cx, &division, &force)?,
            None => return_to_play(cx, &division)?,
        }
    }
    let mut members = cx.all::<Division>().cloned().into_group_map_by(|division| division.parent.clone());
    for force in cx.forces_where(|force| !force.veiled) {
        let Some(divisions) = members.remove(&Some(force.id.clone())) else {
            forces::dissolve(cx, &force.id);
            announce(cx, section::ARMIES, format_args!("{force} has no division left, and leaves the map."));
            sieges::take_if_undefended(cx, cx.map().area(&force.area)?)?;
            continue;
        };
        let leader = leader(&force.generals, &divisions);
        if leader != force.leader {
            cx.edit::<Force>(&force.id)?.leader = leader;
        }
    }
    Ok(())
}

/// It takes the field at its fortress or, if the enemy is there, at the nearest that is free.
fn return_to_play(cx: &mut Cx, division: &Division) -> Result<(), NotPlayed> {
    let (id, waits_at) = (free_id(cx, division.title()), division.waits_at.clone().unwrap_or_default());
    let name = division.title();
    let force = new_force(cx, cx.tables().armies.army(&division.army)?, &id, &waits_at);
    let is_quiet = |id: &Id| cx.open_battles().all(|battle| battle.area() != id);
    let refuge = cx.map().nearest(&waits_at, |area| cx.is_refuge(area, force.alliance) && is_quiet(&area.id));
    let Some((area, _)) = refuge else { return Ok(()) };
    cx.insert(Force { area: area.id.clone(), ..force }.into_piece())?;
    let division = cx.edit::<Division>(&division.id)?;
    (division.base.parent, division.waits_at) = (Some(id.clone()), None);
    announce(cx, section::ARMIES, format_args!("{name} takes the field at {area}."));
    Ok(())
}
