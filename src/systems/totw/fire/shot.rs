//! One firer's attack, and the dice that it rolls against a target (5.1, 5.3, 7, 9.1, 9.2).

use super::target::{Nature, Target};
use crate::systems::totw::prelude::*;
use crate::systems::totw::settings::{AimBonus, GunOverArmour, HeavyGun, HitOn};
use crate::systems::totw::tables::{Bands, Span};
use crate::systems::totw::vehicles;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Weapon {
    Rifles,
    Mg,
    /// Anti-tank guns and those of vehicles are `piercing`.
    Gun {
        calibre: Calibre,
        piercing: bool,
    },
    Barrage,
    Mortar,
    Flame,
    Strafing,
    Bombs,
    Mine,
    /// A bursting boiler.
    Blast,
}

impl Weapon {
    /// What a unit fires directly.
    pub fn of(unit: &Unit) -> Option<Self> {
        let is_armed_vehicle = unit.arm.is_armour() || unit.arm == Arm::Carriage;
        match (unit.arm, unit.gun) {
            (Arm::Infantry | Arm::Cavalry, _) => Some(Self::Rifles),
            (Arm::Mg | Arm::Tchanka, _) => Some(Self::Mg),
            (Arm::Gun, gun) => Some(Self::Gun { calibre: gun.unwrap_or_default(), piercing: unit.is(Trait::AntiTank) }),
            (Arm::Mortar, _) => Some(Self::Mortar),
            (Arm::Flamethrower, _) => Some(Self::Flame),
            (_, Some(Calibre::Mg)) if is_armed_vehicle => Some(Self::Mg),
            (_, Some(calibre)) if is_armed_vehicle => Some(Self::Gun { calibre, piercing: true }),
            _ => None,
        }
    }

    pub fn is_gun(self) -> bool {
        matches!(self, Self::Gun { .. } | Self::Barrage)
    }

    pub fn is_from_the_air(self) -> bool {
        matches!(self, Self::Strafing | Self::Bombs)
    }

    pub fn bands(self, tables: &Tables) -> Option<&Bands> {
        let bands = &tables.fire.bands;
        match self {
            Self::Rifles => Some(&bands.rifles),
            Self::Mg => Some(&bands.mg),
            _ => self.is_gun().then_some(&bands.gun),
        }
    }
}

pub fn mortar_span<'t>(tables: &'t Tables, mortar: &Unit) -> &'t Span {
    let mortars = &tables.weapons.mortars;
    if mortar.mortar == Some(MortarSize::Medium) { &mortars.medium } else { &mortars.light }
}

/// A gun's aiming dice, each of which that is on target then rolls for effect.
pub struct Aim<'t> {
    pub dice: Dice,
    pub why: Modifiers<'t>,
    /// Its faces say whether the ammunition has run out (5.7).
    pub may_be_last: bool,
}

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

/// What a shot rolls against one target.
pub struct Attack<'t> {
    pub full: Dice,
    pub part: Dice,
    pub why: Modifiers<'t>,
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

    /// Fire at anything that is still hidden counts as extreme (5.4).
    pub fn band_at(&self, target: &Target) -> Option<Band> {
        if target.is_hidden && !matches!(self.weapon, Weapon::Mine | Weapon::Blast) {
            Some(Band::Extreme)
        } else {
            self.band
        }
    }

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

    fn doubles_ones(&self, tables: &Tables, target: &Target) -> bool {
        match (self.weapon, target.nature) {
            (Weapon::Mortar, _) => true,
            (Weapon::Gun { .. }, Nature::Armoured(_)) => {
                self.inches < tables.vehicles.double_under && !target.is_hidden
            }
            _ => self.band_at(target) == Some(Band::PointBlank),
        }
    }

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

    /// Why this shot can do nothing to this target.
    pub fn harmless(&self, tables: &Tables, target: &Target) -> Option<(&'static str, String)> {
        let (who, what) = (&self.who, &target.handle);
        match target.nature {
            Nature::Wire if !self.weapon.is_gun() && self.weapon != Weapon::Bombs => {
                Some(("9.3", format!("only guns and bombs cut wire, so {who} cannot harm {what}")))
            }
            Nature::ArmouredTruck if !self.weapon.is_gun() => {
                Some(("7", format!("only guns harm an armoured truck, so {who} cannot harm {what}")))
            }
            Nature::Armoured(armour) => {
                let why = self.stopped_by(tables, target, armour)?;
                Some(("7", format!("{who} cannot harm {what}: {why}")))
            }
            _ => None,
        }
    }

    fn stopped_by(&self, tables: &Tables, target: &Target, armour: Armour) -> Option<String> {
        let harm = &tables.vehicles.harm;
        let reach = match self.weapon {
            Weapon::Rifles if matches!(target.arm, Arm::Car | Arm::Makeshift) => {
                return (self.band != Some(Band::PointBlank)).then(|| "rifles must be at point blank".to_owned());
            }
            Weapon::Rifles => return Some("rifles harm it only in close combat".to_owned()),
            Weapon::Mortar | Weapon::Flame => return Some("this weapon does nothing to armour".to_owned()),
            Weapon::Mg | Weapon::Gun { calibre: Calibre::Mg, .. } => harm.mg.of(armour),
            Weapon::Gun { calibre: Calibre::Light, .. } => harm.light_gun.of(armour),
            Weapon::Gun { calibre: Calibre::Medium, .. } => harm.medium_gun.of(armour),
            Weapon::Gun { calibre: Calibre::Heavy, .. } => harm.heavy_gun.of(armour),
            Weapon::Barrage | Weapon::Strafing | Weapon::Bombs | Weapon::Mine | Weapon::Blast => return None,
        };
        (self.inches > reach).then(|| format!("it pierces {armour} armour only within {reach}\""))
    }
}

/// The range in inches and as a band, or a refusal if the weapon does not reach.
fn measure(cx: &mut Cx, unit: &Unit, weapon: Weapon, range: Range) -> Result<(Inches, Option<Band>), NotPlayed> {
    let tables = cx.tables();
    let inches = match (range, weapon.bands(tables)) {
        (Range::Measured(inches), _) => inches,
        (Range::Within(band), Some(bands)) if !weapon.is_gun() => {
            let edge = match band {
                Band::PointBlank => bands.point_blank.min(tables.fire.woods_soft_within),
                Band::Effective => bands.effective,
                Band::Extreme => bands.extreme.unwrap_or(bands.effective),
            };
            return Ok((edge, Some(band)));
        }
        (Range::Within(Band::PointBlank), _) if weapon == Weapon::Flame => Inches::ZERO,
        (Range::Within(_), _) => return refuse("5", format_args!("{unit} needs the range in inches, not a band")),
    };
    let (section, least, most, band) = match weapon.bands(tables) {
        Some(bands) if inches <= bands.point_blank => return Ok((inches, Some(Band::PointBlank))),
        Some(bands) if inches <= bands.effective => return Ok((inches, Some(Band::Effective))),
        Some(bands) => ("5", Inches::ZERO, bands.extreme.unwrap_or(inches), Some(Band::Extreme)),
        None if weapon == Weapon::Flame => {
            ("9.2", Inches::ZERO, tables.weapons.flamethrower.reach, Some(Band::PointBlank))
        }
        None => ("9.1", mortar_span(tables, unit).from, mortar_span(tables, unit).to, None),
    };
    if inches > most {
        cx.forbid(section, format_args!("{unit} reaches only {most}\""))?;
    } else if inches < least {
        cx.forbid(section, format_args!("{unit} cannot fire closer than {least}\""))?;
    }
    Ok((inches, band))
}

fn aim<'t>(world: &World<'t>, gun: &Unit, weapon: Weapon, inches: Inches, dice: u32) -> Aim<'t> {
    let (tables, mut why) = (world.tables(), Modifiers::default());
    if gun.arm.is_vehicle() {
        return Aim { dice: Die::D6.times(dice).at_most(signed(tables.vehicles.on_target)), why, may_be_last: false };
    }
    let (table, is_barrage) = (&tables.fire.aim, weapon == Weapon::Barrage);
    let is_picked = match world.settings().aim_bonus {
        AimBonus::Elite => gun.is(Trait::Elite),
        AimBonus::Regular => gun.counts_as(world) == Training::Regular,
    };
    why.add_if(inches < table.close_under && !is_barrage, &table.close);
    why.add_if(inches > table.long_over, &table.long);
    why.add_if(is_picked, &table.crew);
    let highest = signed(gun.strength) - i32::from(is_barrage) - why.total();
    Aim { dice: Die::D6.times(dice).at_most(highest), why, may_be_last: super::ammunition::is_running_out(world, gun) }
}
