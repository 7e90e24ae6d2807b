//! Divisions that lose UI, disband or surrender.

use std::rc::Rc;

use itertools::Itertools;

use super::battles::{Battle, Toll};
use super::forces;
use super::ground::division_pick;
use super::pieces::{DIVISION, Debt, Division, Force, Player};
use super::secrets::{announce, confide, division_staff, staff};
use super::{Cx, Dialog, Theatre, Verb, section};
use crate::engine::{
    Arg, Authority, Id, Kind, NotPlayed, Offer, Outcome, ParamName, Refusal, Spec, Story, Suggestion, Then, args,
};

args! {
    struct LoseArgs {
        division: Id = Arg::piece(DIVISION, "Who takes the loss"),
        amount: u32 = Arg::word("How many UI"),
    }
}

args! {
    struct DisbandArgs {
        division: Id = Arg::piece(DIVISION, "The weak division"),
        to: Id = Arg::key("Who gets its UI, at most one area away").of(Kind::Piece(DIVISION)).own().target(),
    }
}

pub fn verbs() -> [Verb; 2] {
    let lose_spec = Spec::new("lose", "Takes UI off a division for good, towards any losses that its force owes")
        .key('x')
        .interrupting()
        .by(Authority::Owner)
        .story(Story::Effect);
    let disband_spec = Spec::new("disband", "Gives a weak division's UI to another, and sends it to a fortress")
        .section(section::ARMIES)
        .by(Authority::Owner);
    [
        Verb::with_dialog(lose_spec, lose, suggest_lose)
            .offered(|world| Offer::timely_if(world.forces().any(|force| force.owed() > 0))),
        Verb::with_dialog(disband_spec, disband, suggest_disband).offered(|world| {
            let why_not = "no division in this view is weak enough, with another near";
            Offer::Available.provided(could_disband(world).next().is_some(), why_not)
        }),
    ]
}

fn lose(cx: &mut Cx, args: &LoseArgs) -> Outcome {
    let lost = pay(cx, &args.division, args.amount)?;
    cx.fact("lost", lost);
    Ok(Then::Done)
}

fn suggest_lose(world: &Dialog, args: &LoseArgs, param: ParamName) -> Suggestion {
    let owed = |division: &Division| world.force_of(division).map_or(0, |force| force.owed());
    if param == LoseArgs::amount {
        let division = world.find::<Division>(&args.division);
        return Suggestion::default().starting_at(division.map(|it| owed(&it).min(it.strength).max(1)));
    }
    let divisions = world.all::<Division>().filter(|division| division.strength > 0);
    Suggestion::among(
        divisions.sorted_by_key(|division| owed(division) == 0).map(|division| division_pick(world, division)),
    )
}

/// Takes UI off a division for good, and returns how many it had to give.
pub fn strike_off(cx: &mut Cx, id: &Id, ui: u32) -> Result<u32, Refusal> {
    let division = cx.edit::<Division>(id)?;
    let (lost, player) = (ui.min(division.strength), division.player());
    division.resize(division.strength - lost);
    if lost > 0 {
        let dead = division.dead.entry(player.clone()).or_default();
        *dead = dead.saturating_add(lost);
    }
    let player = cx.edit::<Player>(&player)?;
    player.lost = player.lost.saturating_add(lost);
    Ok(lost)
}

/// A loss that counts towards what the division's force owes.
fn pay(cx: &mut Cx, id: &Id, ui: u32) -> Result<u32, NotPlayed> {
    let (division, lost) = (cx.get::<Division>(id)?, strike_off(cx, id, ui)?);
    let left = division.strength - lost;
    confide(
        cx,
        division_staff(cx, &division),
        section::ARMIES,
        format_args!("{division} loses {lost} UI: {left} left."),
    );
    let Some(force) = cx.force_of(&division) else { return Ok(lost) };
    let (mut unspent, mut debts) = (lost, force.debts.clone());
    for debt in &mut debts {
        let paid = debt.ui.min(unspent);
        (debt.ui, unspent) = (debt.ui - paid, unspent - paid);
        if let Some(battle) = debt.battle.as_ref().filter(|battle| paid > 0 && cx.find::<Battle>(battle).is_some()) {
            let toll = Toll { division: id.clone(), player: division.player(), lost: paid, ..Toll::default() };
            cx.edit::<Battle>(battle)?.tolls.push(toll);
        }
    }
    debts.retain(|debt| debt.ui > 0);
    cx.edit::<Force>(&force.id)?.debts = debts;
    Ok(lost)
}

/// Charges a force with a loss that its owner will share out.
pub fn charge(cx: &mut Cx, force: &Id, ui: u32, battle: Option<&Id>, why: &str) -> Result<(), NotPlayed> {
    let Some(force) = cx.find::<Force>(force) else { return Ok(()) };
    let ui = ui.min(cx.ui(&force));
    if ui > 0 {
        cx.edit::<Force>(&force.id)?.debts.push(Debt { ui, battle: battle.cloned() });
        let text = format_args!("{force} must `lose` {ui} UI, from any of its divisions, {why}.");
        confide(cx, staff(cx, &force), "After the battle", text);
    }
    Ok(())
}

/// Spreads whatever the owners have not, by levelling each force's strongest divisions.
pub fn pay_outstanding(cx: &mut Cx) -> Result<(), NotPlayed> {
    for force in cx.forces_where(|force| force.owed() > 0) {
        let mut shares = cx.divisions_of(&force.id).iter().map(|it| (it.id.clone(), it.strength, 0)).collect_vec();
        for _ in 0..force.owed() {
            let strongest = shares.iter_mut().rev().max_by_key(|(_, strength, share)| *strength - *share);
            let Some((_, _, share)) = strongest.filter(|(_, strength, share)| share < strength) else { break };
            *share += 1;
        }
        for (id, _, share) in shares.into_iter().filter(|(_, _, share)| *share > 0) {
            pay(cx, &id, share)?;
        }
        cx.edit::<Force>(&force.id)?.debts.clear();
    }
    Ok(())
}

pub fn take_prisoner(cx: &mut Cx, force: &Force) -> Result<(), NotPlayed> {
    announce(cx, section::SIEGES, format_args!("{force} surrenders at {}.", cx.map().name_of(&force.area)));
    for division in cx.divisions_of(&force.id) {
        strike_off(cx, &division.id, division.strength)?;
        stand_down(cx, &division, force)?;
    }
    forces::dissolve(cx, &force.id);
    Ok(())
}

/// Takes an empty division out of its force, to wait at the nearest fortress.
pub fn stand_down(cx: &mut Cx, division: &Division, force: &Force) -> Result<(), NotPlayed> {
    let refuge = cx.map().nearest(&force.area, |area| cx.is_refuge(area, force.alliance));
    let area = refuge.map_or(&force.area, |(area, _)| &area.id);
    let text = format_args!("{division} waits at {}, out of play, for fresh UI.", cx.map().name_of(area));
    confide(cx, division_staff(cx, division), section::ARMIES, text);
    let division = cx.edit::<Division>(&division.id)?;
    (division.base.parent, division.waits_at) = (None, Some(area.clone()));
    Ok(())
}

/// The divisions that could take this one's UI.
pub fn heirs(world: &Theatre, division: &Division) -> Vec<Rc<Division>> {
    let Some(force) = world.force_of(division).filter(|force| world.battle_of(force).is_none()) else {
        return Vec::new();
    };
    let is_near = |other: &Force| {
        let is_cut_off = world.is_besieged(&force) || world.is_besieged(other);
        let is_in_reach =
            other.area == force.area || (!is_cut_off && world.map().adjoins_by_land(&force.area, &other.area));
        is_in_reach && world.battle_of(other).is_none()
    };
    let fellows = world.all::<Division>().filter(|other| other.id != division.id && other.side == division.side);
    fellows.filter(|other| world.force_of(other).is_some_and(|force| is_near(&force))).cloned().collect()
}

fn could_disband<'w>(world: &'w Theatre) -> impl Iterator<Item = &'w Rc<Division>> {
    let most = world.figures().divisions.may_disband_at;
    world.all::<Division>().filter(move |division| division.ready() <= most && !heirs(world, division).is_empty())
}

fn disband(cx: &mut Cx, args: &DisbandArgs) -> Outcome {
    let (division, heir) = (cx.get::<Division>(&args.division)?, cx.get::<Division>(&args.to)?);
    let (Some(force), Some(_), false) = (cx.force_of(&division), &heir.parent, division.id == heir.id) else {
        return Err(Refusal::under(section::ARMIES, "disbanding takes two divisions that are in play").into());
    };
    forces::require_free(cx, &force)?;
    let most = cx.figures().divisions.may_disband_at;
    if division.ready() > most {
        let ready = division.ready();
        cx.forbid(
            section::ARMIES,
            format_args!("{division} has {ready} ready UI, and may disband only at {most} or fewer"),
        )?;
    }
    if !heirs(cx, &division).iter().any(|other| other.id == heir.id) {
        cx.forbid(
            section::ARMIES,
            format_args!("{heir} is not a division of the same player, free and at most one area away"),
        )?;
    }
    let grown = cx.edit::<Division>(&heir.id)?;
    grown.resize(heir.strength.saturating_add(division.strength));
    for (until, cases) in &division.hospital {
        grown.admit(*cases, *until);
    }
    cx.edit::<Division>(&division.id)?.resize(0);
    cx.explain(section::ARMIES, format_args!("{division} disbands, and its {} UI go to {heir}.", division.strength));
    Ok(Then::Done)
}

fn suggest_disband(world: &Dialog, args: &DisbandArgs, param: ParamName) -> Suggestion {
    let divisions = match world.find::<Division>(&args.division).filter(|_| param == DisbandArgs::to) {
        Some(division) => heirs(world, &division),
        None => could_disband(world).cloned().collect(),
    };
    Suggestion::among(divisions.iter().map(|division| division_pick(world, division)))
}
