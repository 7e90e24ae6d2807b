//! Sections 7 and 9.3: which weapons can harm armour and wire.

use super::{Nature, Shot, Target, Weapon};
use crate::systems::totw::prelude::*;

impl Shot<'_> {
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
