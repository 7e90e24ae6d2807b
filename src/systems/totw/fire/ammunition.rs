//! Section 5.7: the guns' ammunition.

use crate::systems::totw::prelude::*;
use crate::systems::totw::settings::Ammo;

args! {
    struct SupplyArgs {
        gun: Id = Arg::piece(kind::UNIT, "The gun or tank"),
    }
}

pub fn verb() -> Verb {
    let spec = Spec::new("supply", "Rolls for a gun's ammunition, or refills a tank that has run out")
        .section("5.7")
        .by(Authority::Owner);
    Verb::with_dialog(spec, supply, |world, _, _| likeliest(world, in_need(world))).offered(offer)
}

fn is_limited(world: &World) -> bool {
    world.settings().ammo != Ammo::Unlimited
}

fn is_unsupplied(world: &World, unit: &Unit) -> bool {
    unit.arm == Arm::Gun && unit.ammo.is_none() && is_limited(world)
}

fn in_need<'w>(world: &'w World) -> impl Iterator<Item = &'w Rc<Unit>> {
    units(world).filter(|unit| is_unsupplied(world, unit) || (unit.arm.is_vehicle() && unit.has(&marker::NO_AMMO)))
}

fn offer(world: &World) -> Offer {
    offer_for(in_need(world).next().is_some(), in_need(world), "", |_| world.in_phase(SETUP))
}

/// Keeps `supply` due in set-up, and when the setting changes, for each gun that has not rolled.
pub fn list_unsupplied_guns(cx: &mut Cx) {
    for id in cx.due_for("supply").filter(|_| !is_limited(cx)).cloned().collect_vec() {
        cx.done("supply", Some(&id));
    }
    if is_limited(cx) && (cx.in_phase(SETUP) || cx.settings().ammo != cx.before().settings().ammo) {
        let needs_it =
            |unit: &Rc<Unit>| unit.is_active() && is_unsupplied(cx, unit) && !cx.is_due("supply", Some(&unit.id));
        for gun in affected::<Unit>(cx).into_iter().filter(needs_it).collect_vec() {
            cx.make_due(Due::new("supply", [&gun.id], "roll for its ammunition (5.7)"));
        }
    }
}

fn supply(cx: &mut Cx, args: &SupplyArgs) -> Outcome {
    let gun = in_play::<Unit>(cx, &args.gun)?;
    let table = &cx.tables().fire.ammo;
    let (shots, sort) = match cx.settings().ammo {
        _ if gun.arm.is_vehicle() && gun.has(&marker::NO_AMMO) => {
            cx.base_mut(&gun.id)?.unmark(&marker::NO_AMMO);
            cx.instruct("Russia", format_args!("{gun} refills at the line of communication: lift its no-ammo marker."));
            return Ok(Then::Done);
        }
        _ if gun.arm != Arm::Gun => return refuse("5.7", format_args!("{gun} is not a gun")),
        Ammo::Unlimited => return refuse("5.7", "ammunition is unlimited in this game; see the setting ammo"),
        Ammo::Shortage => (
            cx.throw("5.7", "for ammunition", &gun.id, table.shortage)?.div_ceil(table.shortage_divisor.max(1)),
            "sure ",
        ),
        Ammo::Rationed => (cx.throw("5.7", "for ammunition", &gun.id, table.rationed)? + table.rationed_extra, ""),
    };
    if gun.ammo.is_some() {
        cx.warn("5.7", format_args!("{gun} has been supplied before."));
    }
    cx.done("supply", Some(&gun.id));
    let supplied = cx.edit::<Unit>(&gun.id)?;
    supplied.ammo = Some(shots);
    supplied.unmark(&marker::NO_AMMO);
    cx.explain("5.7", format_args!("{gun} has {shots} {sort}{}.", if shots == 1 { "shot" } else { "shots" }));
    cx.fact("ammo", shots);
    Ok(Then::Done)
}

/// Its sure shots are gone, so any shot may be its last.
pub fn is_running_out(world: &World, gun: &Unit) -> bool {
    world.settings().ammo == Ammo::Shortage && gun.ammo == Some(0)
}

pub fn spend_sure_shot(cx: &mut Cx, gun: &Unit) -> Result<(), Refusal> {
    if is_unsupplied(cx, gun) {
        cx.caution("5.7", format_args!("{gun} has not rolled for its ammunition, so this shot is not counted."));
    }
    let Some(left) = gun.ammo.filter(|_| is_limited(cx)).map(|shots| shots.saturating_sub(1)) else { return Ok(()) };
    cx.edit::<Unit>(&gun.id)?.ammo = Some(left);
    if left == 0 && cx.settings().ammo == Ammo::Rationed {
        cx.place("5.7", &gun.id, &marker::NO_AMMO, 1)?;
    }
    Ok(())
}
