//! Section 5: the weapons, and how far they reach.

use crate::systems::totw::prelude::*;
use crate::systems::totw::tables::{Bands, Span};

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

/// The range in inches and as a band, or a refusal if the weapon does not reach.
pub fn measure(cx: &mut Cx, unit: &Unit, weapon: Weapon, range: Range) -> Result<(Inches, Option<Band>), NotPlayed> {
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
