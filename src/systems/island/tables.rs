//! The figures of `assets/island/`, whose comments say what each means.

use serde::{Deserialize, Serialize};

use super::map::Map;
use crate::engine::{DataFault, Dice, Fault, TableLoader};
use crate::systems::simon::{Arm, ByArm, Ladder};

pub const MAP: &str = "island/map.ron";
pub const STAND_INS: &str = "island/stand_ins.ron";

const MOST_OF_A_KIND: u32 = 100;

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Tables {
    pub map: Map,
    pub forces: Forces,
    pub stand_ins: StandIns,
}

/// The companies that each side brings to every battle.
#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Forces {
    pub government: ByArm<u32>,
    pub rebels: ByArm<u32>,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct StandIns {
    pub build_up_dice: Dice,
    pub build_up: Ladder<Arm>,
    pub officers: u32,
}

impl Tables {
    pub fn read(loader: &mut TableLoader) -> Result<Self, Fault> {
        Ok(Self {
            map: loader.read(MAP)?,
            forces: loader.read("island/forces.ron")?,
            stand_ins: loader.read(STAND_INS)?,
        })
    }

    pub fn faults(&self) -> Vec<DataFault> {
        let mut faults = self.map.faults();
        for (path, force) in [("forces.government", &self.forces.government), ("forces.rebels", &self.forces.rebels)] {
            let counts = force.under(path);
            faults
                .extend(counts.iter().filter_map(|(path, count)| DataFault::outside(path, *count, 0..=MOST_OF_A_KIND)));
            faults.extend(
                counts.iter().all(|(_, count)| *count == 0).then(|| DataFault::new(path, "a force needs a company")),
            );
        }
        faults.extend(self.stand_ins.build_up.fault("stand_ins.build_up"));
        faults.extend(DataFault::outside("stand_ins.officers", self.stand_ins.officers, 0..=MOST_OF_A_KIND));
        faults
    }
}
