//! What the fire dialogs offer, and what they remember.

use super::direct::FireArgs;
use super::direct::{cannot_fire, may_interdict, moves_or_fires, phases_of};
use super::scatter;
use super::shot::{Weapon, mortar_span};
use crate::systems::totw::prelude::*;

/// The keys of the ranges, from the nearest. Rifles and MGs share theirs, so that one key serves a whole battalion.
const SMALL_ARMS_KEYS: &str = "pnelf";
const GUN_KEYS: &str = "pnef";
/// For the distances at which guns stop piercing armour. Each keeps its key, whichever guns are in the game.
const PIERCING_KEYS: &str = "gjkqvy";
pub const RANGE_KEYS: &str = "pnelfgjkqvy";

fn able<'w>(world: &'w World) -> impl Iterator<Item = &'w Rc<Unit>> {
    units(world).filter(|unit| Weapon::of(unit).is_some() && cannot_fire(world, unit, false).is_none())
}

fn is_its_shot(world: &World, unit: &Unit) -> bool {
    world.is_acting(unit) && is_time_for(world, phases_of(unit)) && !unit.has(&marker::FIRED)
}

pub fn interdictors<'w>(world: &'w World) -> impl Iterator<Item = &'w Rc<Unit>> {
    units(world).filter(|unit| may_interdict(world, unit) && cannot_fire(world, unit, false).is_none())
}

pub fn offer_fire(world: &World) -> Offer {
    offer_for(true, able(world), "no unit in view can fire", |unit| is_its_shot(world, unit))
}

pub fn offer_interdict(world: &World) -> Offer {
    offer_for(true, interdictors(world), "nobody is holding fire", |_| true)
}

pub fn suggest_fire(world: &DialogCx, args: &FireArgs, param: ParamName) -> Suggestion {
    if param != FireArgs::firers {
        return suggest_shot(world, args, param);
    }
    let ready = able(world).filter(|unit| is_its_shot(world, unit)).collect_vec();
    if !ready.is_empty() {
        return rows_of(&ready);
    }
    let acting = able(world).filter(|unit| world.is_acting(unit)).collect_vec();
    if acting.is_empty() { among(able(world)) } else { rows_of(&acting) }
}

pub fn suggest_interdict(world: &DialogCx, args: &FireArgs, param: ParamName) -> Suggestion {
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
        FireArgs::together => scatter::suggest_together(&args.targets),
        _ => Suggestion::default(),
    }
}

pub fn last_target(dialog: &DialogCx, firer: &Unit) -> Option<Id> {
    dialog.last::<FireArgs>(&firer.id)?.args.targets.into_iter().next()
}

/// The enemy's units, blinds and trains, and wire for a gun. It starts from the firer's last target.
pub fn suggest_target(world: &World, firer: &Unit, last: Option<&Id>) -> Suggestion {
    let cuts_wire = firer.arm == Arm::Aircraft || Weapon::of(firer).is_some_and(Weapon::is_gun);
    let is_target = |piece: &&Piece| match piece {
        Piece::Feature(feature) => cuts_wire && feature.work == Work::Wire,
        _ if piece.side == firer.side => false,
        _ if piece.alias().is_some() => true,
        Piece::Command(command) => command.is_train() && command.sight == Sight::Seen,
        Piece::Unit(unit) => {
            let is_out_of_reach = !unit.is_on_the_ground() || unit.aboard.is_some();
            !is_out_of_reach && !world.is_hidden(unit)
        }
        _ => false,
    };
    let targets = world.pieces().filter(|piece| piece.is_active()).filter(is_target);
    let targets = targets.sorted_by_key(|piece| (!world.is_acting(piece), piece.alias().is_some())).collect_vec();
    let is_likely =
        |target: &&&Piece| Some(&target.id) == last && (world.is_acting(target) || !may_interdict(world, firer));
    let last = targets.iter().find(is_likely).map(|target| target.handle());
    Suggestion::among(targets.iter().map(|target| pick(target))).starting_at(last)
}

pub fn suggest_cover(world: &World, target: Option<&Id>) -> Suggestion {
    match target.and_then(|id| world.piece(id)) {
        Some(Piece::Feature(_)) => irrelevant(),
        Some(Piece::Unit(unit)) => covers(Some(unit.cover)),
        other => covers(other.and_then(Piece::blind).map(|blind| blind.cover)),
    }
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
    Suggestion::among(picks).starting_at(last.or(Some(usual.to_string())))
}

fn one_range(from: Inches, to: Inches) -> (Vec<Pick>, Inches) {
    (vec![Pick::new(to).label(format_args!("{from} to {to}\"")).key('e')], to)
}

fn up_to(edge: Inches) -> Pick {
    Pick::new(edge).label(format_args!("to {edge}\""))
}

fn small_arms_ranges(tables: &Tables, weapon: Weapon) -> Vec<Pick> {
    let bands = [&tables.fire.bands.rifles, &tables.fire.bands.mg];
    let edges =
        bands.iter().flat_map(|bands| [Some(bands.point_blank), Some(bands.effective), bands.extreme]).flatten();
    let reach = weapon.bands(tables).and_then(|bands| bands.extreme);
    let mut keys = SMALL_ARMS_KEYS.chars();
    let in_reach = edges.sorted().dedup().filter(|edge| reach.is_none_or(|reach| *edge <= reach));
    in_reach.map(|edge| Pick { key: keys.next(), ..up_to(edge) }).collect()
}

/// A number for each stretch within which a gun's dice are the same.
pub(super) fn gun_ranges(tables: &Tables, against_armour: bool) -> Vec<Pick> {
    let (bands, close, harm) = (&tables.fire.bands.gun, tables.fire.aim.close_under, &tables.vehicles.harm);
    let (inch, far) = (Inches::whole(1), bands.effective.max(tables.fire.aim.long_over));
    let usual = [
        (bands.point_blank, up_to(bands.point_blank)),
        (close - inch, Pick::new((close - inch).max(Inches::ZERO)).label(format_args!("under {close}\""))),
        (bands.effective, up_to(bands.effective)),
        (far + inch, Pick::new(far + inch).label(format_args!("over {far}\""))),
    ];
    let usual = usual.into_iter().zip(GUN_KEYS.chars()).map(|((inches, pick), key)| (inches, pick.key(key)));
    let reaches =
        [&harm.light_gun, &harm.medium_gun, &harm.heavy_gun].into_iter().flat_map(|gun| [gun.light, gun.heavy]);
    let reaches =
        reaches.zip(PIERCING_KEYS.chars()).filter(|_| against_armour).map(|(edge, key)| (edge, up_to(edge).key(key)));
    usual
        .chain(reaches)
        .unique_by(|(inches, _)| *inches)
        .sorted_by_key(|(inches, _)| *inches)
        .map(|(_, pick)| pick)
        .collect()
}
