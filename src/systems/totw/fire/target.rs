//! What is shot at, as it stands before any die is rolled.

use crate::systems::totw::prelude::*;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Nature {
    Troops,
    /// A blind or a blank: drilled infantry in line, for all that the firer knows (5.4).
    Blind,
    Armoured(Armour),
    Truck,
    ArmouredTruck,
    Wire,
}

pub struct Target {
    pub id: Id,
    pub handle: Id,
    pub nature: Nature,
    pub arm: Arm,
    pub training: Training,
    pub cover: Cover,
    pub is_suppressed: bool,
    pub is_in_column: bool,
    pub is_hidden: bool,
    pub is_indoors: bool,
}

impl Target {
    pub(super) fn bare(piece: &Base, nature: Nature, cover: Cover) -> Self {
        Self {
            id: piece.id.clone(),
            handle: piece.handle().clone(),
            nature,
            arm: Arm::Infantry,
            training: Training::Drilled,
            cover,
            is_suppressed: false,
            is_in_column: false,
            is_hidden: nature == Nature::Blind,
            is_indoors: false,
        }
    }

    pub fn unit(world: &World, unit: &Unit) -> Self {
        let nature = match unit.arm {
            Arm::Truck => Nature::Truck,
            Arm::ArmouredTruck => Nature::ArmouredTruck,
            arm if arm.is_vehicle() => Nature::Armoured(unit.armour.unwrap_or_default()),
            _ => Nature::Troops,
        };
        let is_troops = nature == Nature::Troops;
        Self {
            arm: unit.arm,
            training: if is_troops { unit.counts_as(world) } else { Training::Drilled },
            is_suppressed: unit.is_suppressed(),
            is_in_column: is_troops && unit.formation == Formation::Column,
            is_hidden: world.is_hidden(unit),
            is_indoors: unit.inside.is_some(),
            ..Self::bare(unit, nature, unit.cover)
        }
    }
}
