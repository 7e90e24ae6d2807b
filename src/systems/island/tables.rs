//! The figures of `assets/island/`, whose comments say what each means.

use serde::{Deserialize, Serialize};

use super::map::Map;
use crate::engine::{DataFault, Dice, Fault, Scenario, TableLoader, limits};
use crate::systems::simon::{Arm, ByArm, Ladder};

pub const MAP: &str = "island/map.ron";
pub const STAND_INS: &str = "island/stand_ins.ron";

pub const WAR: &str = "island/war.ron";
const MOST_OF_A_KIND: u32 = 100;

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Tables {
    pub map: Map,
    pub forces: Forces,
    pub stand_ins: StandIns,
    /// Only for a scenario that names such a file.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub war: Option<War>,
}

/// The rules of a campaign that has one government army and an end.
#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct War {
    pub turns: u32,
    pub towns: u32,
    pub most_sent: u32,
    pub on_the_table: u32,
    pub rebel_heavy_weapons: u32,
    pub rebel_reserves: u32,
    pub rebel_light_tanks: u32,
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
    pub fn read(loader: &mut TableLoader, scenario: &Scenario) -> Result<Self, Fault> {
        Ok(Self {
            map: loader.read(MAP)?,
            forces: loader.read("island/forces.ron")?,
            stand_ins: loader.read(STAND_INS)?,
            war: scenario.rules.as_deref().map(|name| loader.read(name)).transpose()?,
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
        if let Some(war) = &self.war {
            let towns = self.map.sectors.iter().map(|sector| sector.towns.len() as u32).sum();
            let figures = [
                ("turns", war.turns, limits::AMOUNT),
                ("towns", war.towns, towns),
                ("most_sent", war.most_sent, MOST_OF_A_KIND),
                ("on_the_table", war.on_the_table, MOST_OF_A_KIND),
            ];
            faults.extend(
                figures
                    .into_iter()
                    .filter_map(|(name, figure, most)| DataFault::outside(format!("war.{name}"), figure, 1..=most)),
            );
        }
        faults
    }
}
