//! Section 5.1: the score that each die needs against a target.

use super::{Nature, Shot, Target, Weapon};
use crate::systems::totw::prelude::*;
use crate::systems::totw::settings::{GunOverArmour, HitOn};

/// What a shot rolls against one target.
pub struct Attack<'t> {
    pub full: Dice,
    pub part: Dice,
    pub why: Modifiers<'t>,
}

impl<'t> Shot<'t> {
    /// A die hits if, with its modifiers, it is less than the size of its group.
    pub fn against(&self, world: &World<'t>, target: &Target) -> Attack<'t> {
        let tables = world.tables();
        let doubles = self.weapon.is_gun() && target.is_in_column;
        let groups = self.groups.saturating_mul(if doubles { tables.fire.column_times } else { 1 });
        let (full, part) = (Die::D6.times(groups), Die::D6.times(u32::from(self.odd > 0)));
        if self.weapon == Weapon::Barrage && matches!(target.nature, Nature::Armoured(_)) {
            let full = full.at_most(signed(tables.vehicles.barrage_harms));
            return Attack { full, part: part.at_most(0), why: Modifiers::default() };
        }
        let why = self.modifiers(world, target);
        let highest = if self.weapon == Weapon::Mortar {
            signed(tables.weapons.mortars.hits_up_to)
        } else {
            signed(tables.fire.group) - 1
        };
        let ones = if self.doubles_ones(tables, target) { 2 } else { 1 };
        Attack {
            full: full.at_most(highest - why.total()).ones_score(ones),
            part: part.at_most(signed(self.odd) - 1 - why.total()),
            why,
        }
    }

    /// The firer's own modifiers, and then those of the target.
    fn modifiers(&self, world: &World<'t>, target: &Target) -> Modifiers<'t> {
        let tables = world.tables();
        let table = &tables.fire.modifiers;
        let mut why = self.own.clone();
        why.add_if(target.training == Training::Militia, &table.militia);
        why.add_if(target.training == Training::Regular, &table.regular);
        let is_protected = matches!(target.nature, Nature::Armoured(_) | Nature::ArmouredTruck);
        why.add_if(self.band_at(target) == Some(Band::PointBlank) && !is_protected, &table.point_blank);
        why.add_if(target.is_suppressed && self.weapon != Weapon::Mine, &table.target_suppressed);
        match self.cover_of(tables, target) {
            Cover::Open | Cover::Woods => {}
            Cover::Soft => why.add(&table.soft),
            Cover::Hard => why.add(&table.hard),
            Cover::Bunker => why.add(&table.bunker),
        }
        why.add_if(self.weapon.is_from_the_air() && target.arm == Arm::Cavalry, &tables.weapons.aircraft.cavalry);
        if let (Weapon::Gun { calibre: Calibre::Medium | Calibre::Heavy, .. }, Nature::Armoured(Armour::Light)) =
            (self.weapon, target.nature)
        {
            let sign = match world.settings().gun_over_armour {
                GunOverArmour::Nothing => 0,
                GunOverArmour::Hinders => 1,
                GunOverArmour::Helps => -1,
            };
            why.add_as(&tables.vehicles.gun_over_armour, sign * tables.vehicles.gun_over_armour.amount);
        }
        why.add_if(world.settings().hit_on == HitOn::Example, &table.example);
        why
    }

    /// The best of the terrain, a crew's shield and armour, as this weapon meets it.
    pub fn cover_of(&self, tables: &Tables, target: &Target) -> Cover {
        let terrain = match target.cover {
            Cover::Woods if self.inches <= tables.fire.woods_soft_within => Cover::Soft,
            Cover::Woods => Cover::Hard,
            cover => cover,
        };
        let terrain = terrain.max(if target.arm.is_mg() { Cover::Soft } else { Cover::Open });
        let terrain = match (self.weapon, terrain) {
            (Weapon::Flame | Weapon::Mine, _) | (Weapon::Strafing, Cover::Soft) => Cover::Open,
            (Weapon::Strafing, Cover::Hard) => Cover::Soft,
            (Weapon::Strafing, Cover::Bunker) => Cover::Hard,
            _ => terrain,
        };
        let Nature::Armoured(armour) = target.nature else { return terrain };
        let plate = match self.weapon {
            Weapon::Gun { piercing: true, .. } => &tables.vehicles.cover.piercing_gun,
            Weapon::Gun { .. } => &tables.vehicles.cover.field_gun,
            _ => &tables.vehicles.cover.small_arms,
        };
        terrain.max(plate.of(armour))
    }

    /// Whether a full group's natural 1 scores two hits.
    fn doubles_ones(&self, tables: &Tables, target: &Target) -> bool {
        match (self.weapon, target.nature) {
            (Weapon::Mortar, _) => true,
            (Weapon::Gun { .. }, Nature::Armoured(_)) => {
                self.inches < tables.vehicles.double_under && !target.is_hidden
            }
            _ => self.band_at(target) == Some(Band::PointBlank),
        }
    }

    /// Fire at anything that is still hidden counts as extreme (5.4).
    pub fn band_at(&self, target: &Target) -> Option<Band> {
        if target.is_hidden && !matches!(self.weapon, Weapon::Mine | Weapon::Blast) {
            Some(Band::Extreme)
        } else {
            self.band
        }
    }
}
