//! `rules.ron`.

use serde::{Deserialize, Serialize};

use super::Alliance;
use crate::engine::{Dice, Modifier};

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Figures {
    pub divisions: Divisions,
    pub movement: Movement,
    pub attrition: Attrition,
    pub attack: Attack,
    pub concentration: Concentration,
    pub order: Order,
    pub deployment: Deployment,
    pub aftermath: Aftermath,
    pub sieges: Sieges,
    pub points: Points,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Divisions {
    pub least: u32,
    pub may_disband_at: u32,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Movement {
    pub dice: u32,
    pub green_pin_costs: u32,
    pub needs: i32,
    pub open: Modifier,
    pub road: Modifier,
    pub weather: Modifier,
    pub forced_freely: u32,
    pub forced_most: u32,
    pub by_sea: Vec<Alliance>,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Attrition {
    pub most_in_an_area: u32,
    pub supply_links: u32,
    pub needs: i32,
    pub divisor: u32,
    pub turns_in_hospital: u32,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Attack {
    pub needs: i32,
    pub open: Modifier,
    pub gifted: Modifier,
    pub acting: Modifier,
    pub river_needs: i32,
    pub bridges: Dice,
    pub more_bridges: u32,
    pub withdrawal_areas: u32,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Concentration {
    pub needs: i32,
    pub other_area: Modifier,
    pub pinned: Modifier,
    pub green_pin: Modifier,
    pub other_card: Modifier,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Order {
    pub most_a_side: u32,
    pub smallest_unit: u32,
    pub largest_unit: u32,
    pub least_cavalry: u32,
    pub ui_for_a_half_battery: u32,
    pub corps_command_points: u32,
    pub acting_command_points: u32,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Deployment {
    pub better: Modifier,
    pub acting: Modifier,
    pub defending: Modifier,
    pub pocket: Modifier,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Aftermath {
    pub cavalry_takes: u32,
    pub fresh_cavalry: u32,
    pub needs: i32,
    pub main_defender_retreats: u32,
    pub other_defenders_retreat: u32,
    pub attackers_retreat: u32,
    pub drawn_retreat: u32,
    pub attacker_pursues: u32,
    pub defender_pursues: u32,
    pub break_out_divisor: u32,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Sieges {
    pub most_in_a_fortress: u32,
    pub least_to_invest: u32,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Points {
    pub start: i32,
    pub key_area: i32,
    pub taker_bonus: u32,
    pub fortress_times: u32,
    pub battle: i32,
    pub enemy_ui_for_a_bonus: u32,
    pub bonus_needs: i32,
}
