//! Forces: how they merge and lend divisions.

use std::rc::Rc;

use itertools::Itertools;

use super::battles::Stage;
use super::data::StartingForce;
use super::ground::{division_pick, force_pick};
use super::pieces::{DIVISION, Division, FORCE, Force, GREEN_PIN};
use super::secrets::{confide, require_command, staff};
use super::{Cx, Dialog, Theatre, Verb, offer_if, section};
use crate::engine::{Arg, Authority, Id, Offer, Outcome, ParamName, Refusal, Spec, Suggestion, Then, args, text};

args! {
    struct MergeArgs {
        force: Id = Arg::piece(FORCE, "The force that remains"),
        other: Id = Arg::piece(FORCE, "The force that joins it"),
    }
}

args! {
    struct LendArgs {
        divisions: Vec<Id> = Arg::piece(DIVISION, "The divisions that are lent"),
    }
}

pub fn verbs() -> [Verb; 2] {
    let spec = |name, help| Spec::new(name, help).section(section::ARMIES).by(Authority::Owner);

    let merge_spec = spec("merge", "Joins two forces in one area").key('j');
    let lend_spec = spec("lend", "Has divisions start the campaign with another army");
    [
        Verb::with_dialog(merge_spec, merge, suggest_merge)
            .offered(|world| offer(world, &could_merge(world), "no two forces can merge")),
        Verb::with_dialog(lend_spec, lend, |world, _, _| {
            Suggestion::among(could_lend(world).map(|it| division_pick(world, it)))
        })
        .offered(|world| {
            let can_lend = world.is_before_the_first_card() && could_lend(world).next().is_some();
            offer_if(can_lend, "their owner lends divisions before the first card")
        }),
    ]
}

pub fn offer(world: &Theatre, forces: &[Rc<Force>], why_not: &str) -> Offer {
    match forces {
        [] => Offer::Disabled(why_not.to_owned()),
        _ => Offer::timely_if(forces.iter().any(|force| world.is_acting(force))),
    }
}

/// Why a force cannot be reorganised. A defender may, until he answers the challenge, so as to leave a garrison.
pub fn why_busy(world: &Theatre, force: &Force) -> Option<String> {
    let battle = world.battle_of(force).filter(|it| it.involves(&force.id) || it.stage > Stage::RiverHeld)?;
    Some(format!("{force} is taken up with the battle {battle}"))
}

pub fn require_free(world: &Theatre, force: &Force) -> Result<(), Refusal> {
    why_busy(world, force).map_or(Ok(()), |why| Err(Refusal::under(section::ARMIES, why)))
}

pub fn warn_if_out_of_turn(cx: &mut Cx, force: &Force) {
    if !cx.is_acting(force) && !cx.is_before_the_first_card() && cx.battle_of(force).is_none() {
        cx.warn(section::ARMIES, format_args!("It is not {} card.", text::possessive(force.called())));
    }
}

/// The force in which a division began the campaign.
pub fn origin<'t>(world: &Theatre<'t>, division: &Division) -> Option<&'t StartingForce> {
    let army = world.tables().armies.army(&division.army).ok()?;
    army.forces.iter().find(|force| force.division_ids().contains(&division.id))
}

pub fn transfer(cx: &mut Cx, divisions: &[Rc<Division>], to: &Id) -> Result<(), Refusal> {
    divisions.iter().try_for_each(|division| cx.base_mut(&division.id).map(|it| it.parent = Some(to.clone())))
}

/// Whether `guest` is wholly of troops that may serve with `host`'s army.
fn may_serve_with(world: &Theatre, guest: &Force, host: &Force) -> bool {
    let may_join = |origin: &StartingForce| origin.may_join.contains(&host.army);
    let armies = world.tables().armies.army(&guest.army).into_iter();
    let is_led_so = armies.flat_map(|army| &army.forces).any(|it| may_join(it) && it.generals.contains(&guest.leader));
    is_led_so && guest.generals.len() == 1
}

/// What everyone can see to bar a merger.
fn why_apart(world: &Theatre, force: &Force, other: &Force) -> Option<String> {
    if force.id == other.id || force.alliance != other.alliance {
        Some("a merger takes two forces of one side".to_owned())
    } else if force.area != other.area {
        Some(format!("{force} and {other} are in different areas"))
    } else if force.garrison != other.garrison {
        Some(format!("only one of {force} and {other} is within the walls"))
    } else {
        why_busy(world, force).or_else(|| why_busy(world, other))
    }
}

fn merge(cx: &mut Cx, args: &MergeArgs) -> Outcome {
    let (mut force, mut other) = (cx.get::<Force>(&args.force)?, cx.get::<Force>(&args.other)?);
    if let Some(why) = why_apart(cx, &force, &other) {
        return Err(Refusal::under(section::ARMIES, why).into());
    }
    if may_serve_with(cx, &force, &other) {
        std::mem::swap(&mut force, &mut other);
    }
    require_command(cx, &other)?;
    let joining = cx.divisions_of(&other.id);
    if force.army == other.army {
        warn_if_out_of_turn(cx, &force);
    } else if !may_serve_with(cx, &other, &force) {
        cx.forbid(section::ARMIES, format_args!("{force} and {other} are of different armies"))?;
    } else if !cx.is_acting(&other) {
        cx.forbid(section::ARMIES, format_args!("{other} may join another army only on the card `{}`", other.army))?;
    } else if joining.iter().any(|division| origin(cx, division).is_none_or(|origin| origin.may_join.is_empty())) {
        cx.forbid_in_secret(
            staff(cx, &other),
            section::ARMIES,
            format_args!("{other} may take only its own divisions to another army"),
        )?;
    }
    transfer(cx, &joining, &force.id)?;
    let merged = cx.edit::<Force>(&force.id)?;
    merged.generals.extend(other.generals.iter().cloned());
    merged.debts.extend(other.debts.iter().cloned());
    (merged.dice, merged.test) = (force.dice.min(other.dice), force.test.or(other.test));
    (merged.has_forced_march, merged.owed_move) = (force.has_forced_march || other.has_forced_march, None);
    if !force.has(&GREEN_PIN) {
        merged.markers.extend(other.markers.iter().filter(|marker| marker.name == GREEN_PIN.name).cloned());
    }
    for marched in cx.campaign_mut().marched.iter_mut().filter(|marched| **marched == other.id) {
        *marched = force.id.clone();
    }
    dissolve(cx, &other.id);
    cx.explain(section::ARMIES, format_args!("{other} joins {force}."));
    let ui = cx.ui(&*cx.get::<Force>(&force.id)?);
    confide(cx, staff(cx, &force), section::ARMIES, format_args!("{force} now has {ui} UI."));
    Ok(Then::Done)
}

/// Takes a force's pin off the map.
pub fn dissolve(cx: &mut Cx, id: &Id) {
    cx.remove(id);
    cx.turn_state_mut().active.retain(|active| active != id);
}

fn partners(world: &Theatre, force: &Force) -> Vec<Rc<Force>> {
    let may_join =
        |other: &Force| other.army == force.army || (may_serve_with(world, other, force) && world.is_acting(other));
    world.forces_where(|other| other.area == force.area && may_join(other) && why_apart(world, force, other).is_none())
}

fn could_merge(world: &Theatre) -> Vec<Rc<Force>> {
    let forces = world.forces_where(|force| !partners(world, force).is_empty());
    forces.into_iter().sorted_by_key(|force| !world.is_acting(force)).collect()
}

fn suggest_merge(world: &Dialog, args: &MergeArgs, param: ParamName) -> Suggestion {
    let forces = match world.find::<Force>(&args.force).filter(|_| param == MergeArgs::other) {
        Some(force) => partners(world, &force),
        None => could_merge(world),
    };
    Suggestion::among(forces.iter().map(|force| force_pick(world, force)))
}

fn could_lend<'w>(world: &'w Theatre) -> impl Iterator<Item = &'w Rc<Division>> {
    world.all::<Division>().filter(|division| {
        let lends = world.tables().armies.army(&division.army).is_ok_and(|army| army.lends.is_some());
        lends && division.is_in(&division.army) && origin(world, division).is_some_and(|it| it.may_join.is_empty())
    })
}

fn lend(cx: &mut Cx, args: &LendArgs) -> Outcome {
    if !cx.is_before_the_first_card() {
        cx.forbid(section::ARMIES, "divisions are lent only before the first card")?;
    }
    for id in &args.divisions {
        let division = could_lend(cx).find(|division| division.id == *id).cloned();
        let division =
            division.ok_or_else(|| Refusal::under(section::ARMIES, format!("{id} is not one that may be lent")))?;
        let Some(loan) = &cx.tables().armies.army(&division.army)?.lends else { continue };
        let host = cx.forces().find(|force| force.army == loan.to).cloned();
        let host = host.ok_or_else(|| Refusal::under(section::ARMIES, format!("{} has no force", loan.to)))?;
        let is_lent = |it: &Division| it.army == division.army && cx.force_of(it).is_some_and(|it| it.army == loan.to);
        if cx.all::<Division>().filter(|it| is_lent(it)).count() >= loan.divisions as usize {
            cx.forbid(
                section::ARMIES,
                format_args!("at most {} divisions may start with {}", loan.divisions, loan.to),
            )?;
        }
        cx.base_mut(id)?.parent = Some(host.id.clone());
        cx.explain(section::ARMIES, format_args!("{division} starts with {host}."));
    }
    Ok(Then::Done)
}
