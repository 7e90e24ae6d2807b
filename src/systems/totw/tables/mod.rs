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
mod flaws;
mod periods;

pub use arms::*;
pub use battle::*;
pub use periods::*;

use crate::engine::{Fault, Shelf};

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
    pub fn read(shelf: &mut Shelf) -> Result<Self, Fault> {
        Ok(Self {
            spotting: shelf.read("totw/spotting.ron")?,
            fire: shelf.read("totw/fire.ron")?,
            movement: shelf.read("totw/movement.ron")?,
            melee: shelf.read("totw/melee.ron")?,
            command: shelf.read("totw/command.ron")?,
            vehicles: shelf.read("totw/vehicles.ron")?,
            weapons: shelf.read("totw/weapons.ron")?,
            periods: shelf.read("totw/periods.ron")?,
            troops: shelf.read("totw/troops.ron")?,
        })
    }
}
