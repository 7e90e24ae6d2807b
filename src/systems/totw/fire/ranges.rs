//! The ranges that a dialog offers, each with its key.

use super::Weapon;
use crate::systems::totw::prelude::*;

/// The keys of the ranges, from the nearest. Rifles and MGs share theirs, so that one key serves a whole battalion.
const SMALL_ARMS_KEYS: &str = "pnelf";
const GUN_KEYS: &str = "pnef";
/// For the distances at which guns stop piercing armour. Each keeps its key, whichever guns are in the game.
const PIERCING_KEYS: &str = "gjkqvy";
pub const RANGE_KEYS: &str = "pnelfgjkqvy";

pub fn one_range(from: Inches, to: Inches) -> (Vec<Pick>, Inches) {
    (vec![Pick::new(to).label(format_args!("{from} to {to}\"")).key('e')], to)
}

pub fn small_arms_ranges(tables: &Tables, weapon: Weapon) -> Vec<Pick> {
    let bands = [&tables.fire.bands.rifles, &tables.fire.bands.mg];
    let edges =
        bands.iter().flat_map(|bands| [Some(bands.point_blank), Some(bands.effective), bands.extreme]).flatten();
    let reach = weapon.bands(tables).and_then(|bands| bands.extreme);
    let mut keys = SMALL_ARMS_KEYS.chars();
    let in_reach = edges.sorted().dedup().filter(|edge| reach.is_none_or(|reach| *edge <= reach));
    in_reach.map(|edge| Pick { key: keys.next(), ..up_to(edge) }).collect()
}

/// A number for each stretch within which a gun's dice are the same.
pub fn gun_ranges(tables: &Tables, against_armour: bool) -> Vec<Pick> {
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

fn up_to(edge: Inches) -> Pick {
    Pick::new(edge).label(format_args!("to {edge}\""))
}
