//! The rule book's figures. The files in `assets/totw` say what each one means.

/// Declares structs that mirror a data file.
macro_rules! tables {
    ($(struct $name:ident $(<$generic:ident>)? { $($(#[$meta:meta])* $field:ident: $type:ty),+ $(,)? })+) => {$(
        #[derive(Debug, serde::Serialize, serde::Deserialize)]
        #[serde(deny_unknown_fields)]
        pub struct $name $(<$generic>)? {
            $($(#[$meta])* pub $field: $type,)+
        }
    )+};
}

mod arms;
mod battle;
mod faults;
mod periods;

pub use arms::*;
pub use battle::*;
pub use periods::*;

use crate::engine::{Fault, TableLoader};

tables! {
    struct Tables {
        spotting: Spotting,
        fire: Fire,
        movement: Movement,
        melee: Melee,
        command: Leadership,
        vehicles: Vehicles,
        weapons: Weapons,
        periods: Periods,
        troops: Troops,
    }
}

impl Tables {
    pub fn read(loader: &mut TableLoader) -> Result<Self, Fault> {
        Ok(Self {
            spotting: loader.read("totw/spotting.ron")?,
            fire: loader.read("totw/fire.ron")?,
            movement: loader.read("totw/movement.ron")?,
            melee: loader.read("totw/melee.ron")?,
            command: loader.read("totw/command.ron")?,
            vehicles: loader.read("totw/vehicles.ron")?,
            weapons: loader.read("totw/weapons.ron")?,
            periods: loader.read("totw/periods.ron")?,
            troops: loader.read("totw/troops.ron")?,
        })
    }
}
