//! Attrition and hospitals.

use itertools::Itertools;

use super::data::Alliance;
use super::ground::force_pick;
use super::pieces::{Division, FORCE, Force, Hardship};
use super::rolls::Roller;
use super::secrets::{confide, division_staff, in_private, staff};
use super::supply;
use super::{Cx, Theatre, Verb, offer_if, section};
use crate::engine::{Arg, Authority, Die, Id, NotPlayed, Outcome, Spec, Suggestion, Then, args};

args! {
    struct AttritionArgs {
        force: Id = Arg::piece(FORCE, "The force that tests"),
    }
}

pub fn verb() -> Verb {
    let spec = Spec::new("attrition", "Tests a force for attrition: a die for each division")
        .section(section::ATTRITION)
        .by(Authority::Owner);
    Verb::with_dialog(spec, attrition, |world, _, _| {
        Suggestion::among(world.forces().filter(|force| force.test.is_some()).map(|force| force_pick(world, force)))
    })
    .offered(|world| offer_if(world.forces().any(|force| force.test.is_some()), "no force in this view must test"))
}

fn attrition(cx: &mut Cx, args: &AttritionArgs) -> Outcome {
    let force = cx.get::<Force>(&args.force)?;
    in_private(cx, &staff(cx, &force))?;
    if force.test.is_none() {
        cx.warn(section::ATTRITION, format_args!("{force} had no test to take."));
    }
    let sick = test(cx, &force, Roller::Line)?;
    cx.fact("hospital", sick);
    Ok(Then::Done)
}

pub fn is_crowded(world: &Theatre, force: &Force) -> bool {
    let together = world.forces_where(|other| other.area == force.area && other.alliance == force.alliance);
    world.ui_of_all(&together) > world.figures().attrition.most_in_an_area
}

/// Why a force would test if the turn ended now.
fn hardship(world: &Theatre, force: &Force) -> Option<Hardship> {
    if is_crowded(world, force) {
        return Some(Hardship::Crowded);
    }
    supply::trace(world, force).is_err().then_some(Hardship::Unsupplied)
}

pub fn call_end_of_turn_tests(cx: &mut Cx) -> Result<(), NotPlayed> {
    for force in cx.forces_where(|force| !force.veiled) {
        if let Some(hardship) = hardship(cx, &force) {
            call_test(cx, &force, hardship)?;
        }
    }
    Ok(())
}

pub fn call_sickness_tests(cx: &mut Cx) -> Result<(), NotPlayed> {
    for alliance in Alliance::ALL {
        let forces = cx.forces_where(|force| force.alliance == *alliance && !force.veiled);
        if let Some(largest) = forces.iter().rev().max_by_key(|force| cx.ui(force)) {
            call_test(cx, largest, Hardship::Sickness)?;
        }
    }
    Ok(())
}

fn call_test(cx: &mut Cx, force: &Force, hardship: Hardship) -> Result<(), NotPlayed> {
    cx.edit::<Force>(&force.id)?.test = Some(hardship);
    confide(cx, staff(cx, force), section::ATTRITION, format_args!("{force} must test for attrition: {hardship}."));
    Ok(())
}

pub fn roll_outstanding(cx: &mut Cx) -> Result<(), NotPlayed> {
    for force in cx.forces_where(|force| force.test.is_some()) {
        test(cx, &force, Roller::Program)?;
    }
    Ok(())
}

/// Returns how many UI went to hospital.
pub fn test(cx: &mut Cx, force: &Force, roller: Roller) -> Result<u32, NotPlayed> {
    let (rules, divisions, until) = (&cx.figures().attrition, cx.divisions_of(&force.id), return_turn(cx));
    cx.edit::<Force>(&force.id)?.test = None;
    cx.with_audience(staff(cx, force), |cx| {
        let ids = divisions.iter().map(|division| &division.id).collect_vec();
        let passes =
            roller.each(cx, section::ATTRITION, "against attrition", &ids, Die::D6.one().at_least(rules.needs))?;
        let mut sick = 0u32;
        for (division, _) in divisions.iter().zip(passes).filter(|(_, passed)| *passed == 0) {
            let ui = cx.edit::<Division>(&division.id)?.admit(division.strength / rules.divisor, until);
            let of = division.strength;
            cx.explain(
                section::ATTRITION,
                format_args!("{division} sends {ui} of its {of} UI to hospital until turn {until}."),
            );
            sick = sick.saturating_add(ui);
        }
        Ok(sick)
    })
}

/// The turn in which today's hospital cases return.
pub fn return_turn(world: &Theatre) -> u32 {
    world.turn_state().turn.saturating_add(world.figures().attrition.turns_in_hospital)
}

pub fn empty_hospitals(cx: &mut Cx) -> Result<(), NotPlayed> {
    let turn = cx.turn_state().turn;
    let recovered = cx.all::<Division>().filter(|division| division.hospital.keys().any(|until| *until <= turn));
    for was in recovered.cloned().collect_vec() {
        let division = cx.edit::<Division>(&was.id)?;
        division.hospital.retain(|until, _| *until > turn);
        let back = division.ready() - was.ready();
        confide(
            cx,
            division_staff(cx, &was),
            section::ATTRITION,
            format_args!("{was} has {back} UI back from hospital."),
        );
    }
    Ok(())
}
