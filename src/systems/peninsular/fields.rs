//! The fields of each kind of piece, and the checks on the umpire's corrections.

use super::battles::Battle;
use super::data::MOST_DICE;
use super::pieces::{Division, FORCE, Force, Piece, Player, Settings};
use super::secrets::in_private;
use super::{Cx, attrition};
use crate::battle::{belonging, name_and_note};
use crate::engine::{Audience, Field, GivenFields, Id, NotPlayed, PieceKind, Refusal, field};

/// The fields of a player that only he may know.
pub const SECRET: [&str; 4] = ["hand", "recruits", "drafted", "lost"];

/// Stands for the turn of return until [`edited`] works it out.
const NOT_YET_DATED: u32 = 0;

pub fn settings() -> Vec<Field<Settings>> {
    let siege = "The text of Siege Artillery is missing: it brings on an assault, or the fortress falls outright";
    vec![
        field!(Settings.siege, "siege", siege),
        field!(
            Settings.empty_fortress,
            "empty-fortress",
            "A fortress with no force in it holds until it is stormed or given up, or it falls on entry"
        ),
        Field::new(
            "set-up-attrition",
            "Whether attrition is tested after the set-up turn",
            |it: &Settings| !it.spares_set_up,
            |it, is_tested: bool| it.spares_set_up = !is_tested,
        ),
        field!(Settings.skip_set_up, "skip-set-up", "Begins with turn 1, for a scenario that places the armies itself"),
    ]
}

pub fn kinds() -> Vec<PieceKind<Piece>> {
    let player = [
        Field::read_only("alliance", "Its side in the war", |player: &Player| player.alliance),
        field!(Player.vp, "vp", "Victory points"),
        field!(Player.hand, "hand", "The event cards that he holds"),
        field!(Player.recruits, "recruits", "Fresh UI that have yet to join a division"),
        Field::read_only("drafted", "All the UI that he has raised", |player: &Player| player.drafted),
        Field::read_only("lost", "All the UI that he has lost for good", |player: &Player| player.lost),
    ];
    let force = [
        Field::read_only("army", "The army on whose card it moves", |force: &Force| force.army.clone()),
        Field::read_only("leader", "Who leads it", |force: &Force| force.leader.name.clone()),
        Field::read_only("rank", "Its leader's rank", |force: &Force| force.leader.rank),
        field!(Force.area, "area", "Where it stands"),
        field!(Force.garrison, "garrison", "Whether it is within the walls of a fortress"),
        field!(Force.dice, "dice", "The dice left for its march"),
    ];
    let hospitalise = |division: &mut Division, ui| division.hospital = [(NOT_YET_DATED, ui)].into();
    let division = [
        belonging(Some(FORCE)),
        Field::new("strength", "Its UI, hospital included", |it: &Division| it.strength, Division::resize).required(),
        Field::new("hospital", "Its UI in hospital", Division::in_hospital, hospitalise),
        Field::read_only("ready", "Its UI that can fight", Division::ready),
        Field::read_only("waits-at", "Where it waits for fresh UI", |it: &Division| it.waits_at.clone()),
    ];
    let battle = [
        Field::read_only("stage", "What it waits for", |battle: &Battle| battle.stage),
        Field::read_only("area", "The defending area", |battle: &Battle| battle.area().clone()),
        Field::read_only("attacker", "The attacking side", |battle: &Battle| battle.attacker.alliance),
        Field::read_only("winner", "Who won", |battle: &Battle| battle.verdict),
    ];
    vec![
        PieceKind::new("A player", named(player)).never_added(),
        PieceKind::new("Divisions that march together under one pin", named(force)).never_added(),
        PieceKind::new("Part of a force, named after its commander", named(division)),
        PieceKind::new("A battle that has been brought on", named(battle)).never_added(),
    ]
}

/// These fields, after `name` and `note`.
fn named<T>(fields: impl IntoIterator<Item = Field<T>>) -> impl Iterator<Item = Field<T>>
where
    T: std::ops::DerefMut<Target = crate::battle::Base> + 'static,
{
    name_and_note().into_iter().filter(|field| field.param.name != "status").chain(fields)
}

pub fn edited(cx: &mut Cx, id: &Id, given: &GivenFields, is_new: bool) -> Result<(), NotPlayed> {
    match cx.piece(id).cloned() {
        Some(Piece::Player(_)) if given.iter().any(|(name, _)| SECRET.contains(&name.as_ref())) => {
            in_private(cx, &Audience::player(id))?;
        }
        Some(Piece::Force(force)) => check_force(cx, &force)?,
        Some(Piece::Division(division)) => complete_division(cx, &division, is_new)?,
        _ => {}
    }
    Ok(())
}

fn check_force(cx: &mut Cx, force: &Force) -> Result<(), Refusal> {
    let area = cx.map().area(&force.area)?;
    if force.dice > MOST_DICE {
        return Err(Refusal::new(format!("a force has at most {MOST_DICE} dice")));
    }
    if force.garrison && !(area.can_be_besieged() && cx.holder(area) == Some(force.alliance)) {
        return Err(Refusal::new(format!("{area} has no friendly fortress for {force}: give `garrison=no`")));
    }
    if !force.garrison && cx.is_occupied_by(&area.id, force.alliance.enemy()) {
        return Err(Refusal::new(format!("the enemy is at {area}, and enemies never share an area")));
    }
    cx.edit::<Force>(&force.id)?.area = area.id.clone();
    Ok(())
}

fn complete_division(cx: &mut Cx, was: &Division, is_new: bool) -> Result<(), Refusal> {
    let (force, until) = (cx.force_of(was), attrition::return_turn(cx));
    let army = force.as_ref().filter(|_| is_new).map_or(&was.army, |force| &force.army);
    let player = cx.tables().armies.army(army)?.player_in(cx.turn_state().turn);
    let alliance = player.and_then(|id| cx.tables().armies.seat(id)).map(|seat| seat.alliance);
    if force.as_ref().is_some_and(|force| Some(force.alliance) != alliance) {
        return Err(Refusal::new(format!("{was} cannot serve with the enemy")));
    }
    let division = cx.edit::<Division>(&was.id)?;
    (division.army, division.base.side) = (army.clone(), player.cloned());
    division.waits_at.take_if(|_| force.is_some());
    if let Some(cases) = division.hospital.remove(&NOT_YET_DATED) {
        division.admit(cases, until);
    }
    Ok(())
}
