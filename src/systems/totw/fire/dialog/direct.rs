//! The dialogs of `fire` and `interdict`.

use super::targets::{suggest_cover, suggest_target, suggest_together};
use crate::systems::totw::fire::direct::{FireArgs, fire, interdict};
use crate::systems::totw::fire::interdiction::may_interdict;
use crate::systems::totw::fire::limits::{cannot_fire, moves_or_fires, phases_of};
use crate::systems::totw::fire::ranges::{gun_ranges, one_range, small_arms_ranges};
use crate::systems::totw::fire::weapon::{Weapon, mortar_span};
use crate::systems::totw::fire::{ON_TARGET, scatter};
use crate::systems::totw::prelude::*;

pub fn verbs() -> [Verb; 2] {
    let spec = |name, help| {
        Spec::new(name, help)
            .count(HITS, "Hits that players counted, before any doubling")
            .count(ON_TARGET, "A gun's aiming dice that players counted as on target")
            .count(scatter::FALL, scatter::FALL_HELP)
    };
    let fire_spec =
        spec("fire", "Fires rifles, MGs, guns and other weapons at a target in sight").section("5").key('f');
    let interdict_spec = spec("interdict", "Uses reserved fire during the enemy's go").section("5.6").key('i');
    [
        Verb::with_dialog(fire_spec.by(Authority::OwnerInGo), fire, suggest_fire).offered(offer_fire),
        Verb::with_dialog(interdict_spec.interrupting().by(Authority::Owner), interdict, suggest_interdict)
            .offered(offer_interdict),
    ]
}

fn able<'w>(world: &'w World) -> impl Iterator<Item = &'w Rc<Unit>> {
    units(world).filter(|unit| Weapon::of(unit).is_some() && cannot_fire(world, unit, false).is_none())
}

fn is_its_shot(world: &World, unit: &Unit) -> bool {
    world.is_acting(unit) && is_time_for(world, phases_of(unit)) && !unit.has(&marker::FIRED)
}

pub fn interdictors<'w>(world: &'w World) -> impl Iterator<Item = &'w Rc<Unit>> {
    units(world).filter(|unit| may_interdict(world, unit) && cannot_fire(world, unit, false).is_none())
}

fn offer_fire(world: &World) -> Offer {
    offer_for(true, able(world), "no unit in view can fire", |unit| is_its_shot(world, unit))
}

fn offer_interdict(world: &World) -> Offer {
    offer_for(true, interdictors(world), "nobody is holding fire", |_| true)
}

fn suggest_fire(world: &DialogCx, args: &FireArgs, param: ParamName) -> Suggestion {
    if param != FireArgs::firers {
        return suggest_shot(world, args, param);
    }
    let ready = able(world).filter(|unit| is_its_shot(world, unit)).collect_vec();
    if !ready.is_empty() {
        let reach = |unit: &Unit| Weapon::of(unit)?.bands(world.tables())?.extreme;
        let mut in_reach = ready.clone();
        in_reach.retain(|unit| !world.seems_to_have_no_shot(&unit.id, reach(unit)));
        return Suggestion { default: rows_of(&in_reach).default, ..rows_of(&ready) };
    }
    let acting = able(world).filter(|unit| world.is_acting(unit)).collect_vec();
    if acting.is_empty() { among(able(world)) } else { rows_of(&acting) }
}

fn suggest_interdict(world: &DialogCx, args: &FireArgs, param: ParamName) -> Suggestion {
    match param {
        FireArgs::firers => among(interdictors(world)).starting_at(interdictors(world).next().map(|unit| &unit.id)),
        FireArgs::moving => irrelevant(),
        _ => suggest_shot(world, args, param),
    }
}

fn suggest_shot(dialog: &DialogCx, args: &FireArgs, param: ParamName) -> Suggestion {
    let Some(firer) = first_unit(dialog, &args.firers) else { return Suggestion::default() };
    match param {
        FireArgs::targets => suggest_target(dialog, &firer, last_target(dialog, &firer).as_ref()),
        FireArgs::range => suggest_range(dialog, &firer, args),
        FireArgs::cover => suggest_cover(dialog, args.targets.first()),
        FireArgs::moving => Suggestion::relevant_if(!moves_or_fires(&firer) && !firer.has(&marker::MOVED)),
        FireArgs::together => suggest_together(&args.targets),
        _ => Suggestion::default(),
    }
}

pub fn last_target(dialog: &DialogCx, firer: &Unit) -> Option<Id> {
    dialog.last::<FireArgs>(&firer.id)?.args.targets.into_iter().next()
}

fn suggest_range(world: &DialogCx, firer: &Unit, args: &FireArgs) -> Suggestion {
    let tables = world.tables();
    let (picks, usual) = match Weapon::of(firer) {
        Some(Weapon::Mortar) => one_range(mortar_span(tables, firer).from, mortar_span(tables, firer).to),
        Some(Weapon::Flame) => one_range(Inches::ZERO, tables.weapons.flamethrower.reach),
        Some(weapon) if weapon.is_gun() => {
            let target = args.targets.first().and_then(|id| world.piece(id));
            let is_armoured = target.is_some_and(|target| match target {
                Piece::Unit(unit) => unit.armour.is_some(),
                Piece::Command(command) => command.is_train() && command.alias().is_none(),
                _ => false,
            });
            (gun_ranges(tables, is_armoured), tables.fire.bands.gun.effective)
        }
        weapon => (small_arms_ranges(tables, weapon.unwrap_or(Weapon::Rifles)), tables.fire.bands.rifles.effective),
    };
    // A range is true only of the target to which it was measured.
    let last = world.last::<FireArgs>(&firer.id).filter(|shot| shot.args.targets == args.targets);
    let last = last
        .and_then(|shot| shot.args.range.row(shot.row).copied())
        .map(|range| crate::engine::Value::from(range).to_string());
    let estimate = args.targets.first().and_then(|target| world.range_between(&firer.id, target));
    Suggestion::among(picks).starting_at(estimate.map(|range| range.to_string()).or(last).or(Some(usual.to_string())))
}
