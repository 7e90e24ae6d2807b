//! Section 5.1: one firer's groups, and the modifiers that do not depend on its target.

use super::aim::{Aim, aim};
use super::weapon::{Weapon, measure};
use crate::systems::totw::prelude::*;
use crate::systems::totw::settings::HeavyGun;
use crate::systems::totw::vehicles;

pub struct Shot<'t> {
    pub who: Id,
    pub weapon: Weapon,
    /// As measured, or else the far edge of the band.
    pub inches: Inches,
    pub band: Option<Band>,
    /// Full groups, and the figures of the part group.
    pub groups: u32,
    pub odd: u32,
    /// The modifiers that do not depend on the target.
    pub own: Modifiers<'t>,
    pub aim: Option<Aim<'t>>,
}

/// The full groups and odd figures that a unit fires with; for a gun, its aiming dice.
fn groups_of(tables: &Tables, unit: &Unit, weapon: Weapon) -> (u32, u32) {
    let group = tables.fire.group.max(1);
    match weapon {
        Weapon::Rifles => (unit.strength / group, unit.strength % group),
        Weapon::Mg if unit.arm.is_vehicle() => {
            (vehicles::shots(tables, unit).min(tables.vehicles.groups_per_turret).saturating_mul(unit.turrets), 0)
        }
        Weapon::Gun { .. } if unit.arm.is_vehicle() => (vehicles::shots(tables, unit), 0),
        Weapon::Mortar if unit.mortar != Some(MortarSize::Medium) => (1, 0),
        Weapon::Flame => (tables.weapons.flamethrower.groups, 0),
        _ => (unit.strength, 0),
    }
}

/// How many dice a unit fires with, if it has a weapon.
pub fn dice_of(tables: &Tables, unit: &Unit) -> Option<u32> {
    let (groups, odd) = groups_of(tables, unit, Weapon::of(unit)?);
    Some(groups.saturating_add(u32::from(odd > 0)))
}

impl<'t> Shot<'t> {
    /// Full groups that no unit's state or range modifies.
    pub fn plain(who: &Id, weapon: Weapon, groups: u32, band: Option<Band>) -> Self {
        let own = Modifiers::default();
        Self { who: who.clone(), weapon, inches: Inches::ZERO, band, groups, odd: 0, own, aim: None }
    }

    pub fn by(cx: &mut Cx<'t>, unit: &Unit, weapon: Weapon, range: Range, moving: bool) -> Result<Self, NotPlayed> {
        let (inches, band) = measure(cx, unit, weapon, range)?;
        let (groups, odd) = groups_of(cx.tables(), unit, weapon);
        let table = &cx.tables().fire.modifiers;
        let mut own = Modifiers::default();
        own.add_if(unit.is_suppressed() || unit.has(&marker::SHELLED), &table.firer_suppressed);
        own.add_if(unit.arm == Arm::Cavalry, &table.mounted);
        own.add_if(moving || unit.has(&marker::MOVED), &table.moving);
        if weapon.is_gun() && unit.gun == Some(Calibre::Heavy) {
            let sign = if cx.settings().heavy_gun == HeavyGun::Helps { 1 } else { -1 };
            own.add_as(&table.heavy_gun, sign * table.heavy_gun.amount);
        }
        let aim = weapon.is_gun().then(|| aim(cx, unit, weapon, inches, groups));
        Ok(Self { who: unit.id.clone(), weapon, inches, band, groups, odd, own, aim })
    }
}
