//! The tables of spotting, fire, movement, close combat and command.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::Wing;
use crate::engine::{Dice, Inches, Modifier};
use crate::systems::totw::words::{Character, Order, Period};

/// A cell of the spotting chart.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Sighting {
    Auto,
    Starred(u32),
    Needs(u32),
    Never,
}

/// A cell of a commander-in-chief's table.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum OnOffer {
    Any(Order),
    CavalryOnly(Order),
}

tables! {
    struct Spotting {
        up_to: Vec<Inches>,
        open: Vec<Sighting>,
        low: Vec<Sighting>,
        high: Vec<Sighting>,
        within_wood: Inches,
        wood_edge: Inches,
    }

    struct Fire {
        group: u32,
        bands: WeaponBands,
        modifiers: FireModifiers,
        woods_soft_within: Inches,
        column_times: u32,
        bunker_times: u32,
        suppressing_losses: u32,
        aim: Aiming,
        barrage: Barrage,
        ammo: Ammunition,
    }
    struct WeaponBands { rifles: Bands, mg: Bands, gun: Bands }
    struct Bands { point_blank: Inches, effective: Inches, extreme: Option<Inches> }
    struct FireModifiers {
        militia: Modifier,
        regular: Modifier,
        point_blank: Modifier,
        target_suppressed: Modifier,
        firer_suppressed: Modifier,
        mounted: Modifier,
        moving: Modifier,
        heavy_gun: Modifier,
        smoke: Modifier,
        soft: Modifier,
        hard: Modifier,
        bunker: Modifier,
        example: Modifier,
    }
    struct Aiming { close_under: Inches, long_over: Inches, close: Modifier, long: Modifier, crew: Modifier }
    struct Barrage { fewest_guns: u32, danger_close: Inches, walk: Inches, silent_goes: u32 }
    struct Ammunition { shortage: Dice, shortage_divisor: u32, rationed: Dice, rationed_extra: u32 }

    struct Movement {
        blinds: Impetus,
        infantry: Stride,
        cavalry: Stride,
        officer: u32,
        hero: u32,
        gun: Inches,
        horse_gun: Inches,
        team: Inches,
        tchanka: Inches,
        leader: Inches,
        leader_in_bad_going: Inches,
        bad_going: Inches,
        obstacle_on_foot: Inches,
        obstacle_mounted: Inches,
        column: Inches,
        retire_percent: u32,
        control_at: u32,
        cavalry_withdraws_times: u32,
    }
    struct Impetus { a: u32, b: u32, c: u32, chief: u32, open: Inches, bad: Inches }
    struct Stride { per_figure: Inches, most: Inches }

    struct Melee {
        kills_on: u32,
        crew_figure: u32,
        aggressive_percent: u32,
        cover_percent: u32,
        armour_support: u32,
        charge_times: u32,
        officer: u32,
        hero: u32,
        enemy_leaderless: u32,
        flag: u32,
        lances: u32,
        training_level: u32,
        most_supports: u32,
        regular_loser: Modifier,
        militia_ridden_down: Modifier,
        cossack_winner: Modifier,
        cossack_loser: Modifier,
        pushed_back: Inches,
        thrown_back: Inches,
        routed: Inches,
        fled: Inches,
        ride_on_cost: Inches,
    }

    struct Leadership {
        attempts: Attempts,
        orders: BTreeMap<Character, Vec<OnOffer>>,
        moods: Vec<Character>,
        reform_to: u32,
        classes: BTreeMap<String, Class>,
    }
    struct Attempts { poor: u32, average: u32, good: u32 }
    struct Class {
        period: Period,
        wing: Wing,
        advance: u32,
        retreat: u32,
        #[serde(default)]
        only_retire: bool,
        #[serde(default)]
        quality: Option<Modifier>,
    }
}
