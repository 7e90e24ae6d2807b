//! The figures of `assets/simon/`, whose comments say what each means.

use std::fmt;

use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::pieces::Arm;
use super::sequence::Phase;
use crate::battle::FormationTemplate;
use crate::engine::{DataFault, Dice, Fault, Inches, Modifier, TableLoader, limits};

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Tables {
    pub article: Article,
    pub stand_ins: StandIns,
    pub formations: Vec<FormationTemplate>,
}

/// What the author gives.
#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Article {
    pub town_holds: u32,
    pub move_inches: Inches,
    pub r1: R1,
    pub r2: R2,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct R1 {
    pub strength: ByArm<u32>,
    pub hits_on: i32,
    pub cover: Modifier,
    pub heavy_tank: Modifier,
    pub officer_within: Inches,
    pub coordination_most: u32,
    pub coordination_bought: u32,
    pub additional_damage: Ladder<u32>,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct R2 {
    pub infantry_levels: u32,
    pub heavy_tank_levels: u32,
    pub damage_per_level: u32,
    pub opportunity_ends_at: u32,
}

/// What Galloper supplies where the article is silent.
#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct StandIns {
    pub morale: u32,
    pub fall_back: Inches,
    pub battered_at_one_in: u32,
    pub ranges: ByArm<Inches>,
    pub assault_cover: Modifier,
    pub field_orders: Divided,
    pub reaction_gets_through: i32,
    pub reaction_at_first: u32,
    pub reaction_refresh: Divided,
    pub reaction_most: u32,
    pub coordination_at_first: u32,
    pub heavy_weapons_dice: u32,
    pub r2_tank_levels: u32,
    pub r2_anti_tank_levels: u32,
    pub r2_damage: Ladder<u32>,
    pub r2_cover: Modifier,
    pub r2_phases: Vec<Phase>,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ByArm<T> {
    infantry: T,
    tank: T,
    anti_tank: T,
}

impl<T: Copy> ByArm<T> {
    pub fn of(&self, arm: Arm) -> T {
        match arm {
            Arm::Infantry => self.infantry,
            Arm::Tank => self.tank,
            Arm::AntiTank => self.anti_tank,
        }
    }

    pub fn under(&self, path: &str) -> [(String, T); 3] {
        [("infantry", self.infantry), ("tank", self.tank), ("anti_tank", self.anti_tank)]
            .map(|(arm, figure)| (format!("{path}.{arm}"), figure))
    }
}

/// Dice whose total is divided, rounding up.
#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Divided {
    pub dice: Dice,
    divided_by: u32,
}

impl Divided {
    pub fn of(&self, total: u32) -> u32 {
        total.div_ceil(self.divided_by.max(1))
    }
}

impl fmt::Display for Divided {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{} divided by {}, rounded up", self.dice, self.divided_by)
    }
}

/// Results by score. Each rung holds from its score up to the next, and the first for anything lower.
#[derive(Serialize, Deserialize)]
#[serde(transparent)]
pub struct Ladder<T>(Vec<Rung<T>>);

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Rung<T> {
    from: i32,
    gives: T,
}

impl<T: Copy + Default> Ladder<T> {
    pub fn at(&self, score: i64) -> T {
        let rung = self.0.iter().rfind(|rung| i64::from(rung.from) <= score).or(self.0.first());
        rung.map(|rung| rung.gives).unwrap_or_default()
    }

    pub fn fault(&self, path: &str) -> Option<DataFault> {
        let rises = !self.0.is_empty() && self.0.is_sorted_by(|low, high| low.from < high.from);
        (!rises)
            .then(|| DataFault::new(path, "it needs at least one row, and each `from` must be higher than the last"))
    }
}

/// "up to 4 gives 5, 5-8 gives 10, 9 or more gives 20"
impl<T: fmt::Display> fmt::Display for Ladder<T> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let rungs = self.0.iter().enumerate().format_with(", ", |(place, Rung { from, gives }), f| {
            match self.0.get(place + 1).map(|next| next.from.saturating_sub(1)) {
                Some(top) if place == 0 => f(&format_args!("up to {top} gives {gives}")),
                Some(top) => f(&format_args!("{from}-{top} gives {gives}")),
                None => f(&format_args!("{from} or more gives {gives}")),
            }
        });
        write!(f, "{rungs}")
    }
}

impl Tables {
    pub fn read(loader: &mut TableLoader) -> Result<Self, Fault> {
        Ok(Self {
            article: loader.read("simon/article.ron")?,
            stand_ins: loader.read("simon/stand_ins.ron")?,
            formations: loader.read("simon/formations.ron")?,
        })
    }

    pub fn faults(&self) -> Vec<DataFault> {
        let (r1, ours) = (&self.article.r1, &self.stand_ins);
        let others = [
            DataFault::outside("article.r1.hits_on", r1.hits_on, 1..=10),
            DataFault::outside("stand_ins.morale", ours.morale, 0..=100),
            DataFault::outside("stand_ins.reaction_gets_through", ours.reaction_gets_through, 0..=100),
            DataFault::outside("stand_ins.heavy_weapons_dice", ours.heavy_weapons_dice, 1..=100),
            r1.additional_damage.fault("article.r1.additional_damage"),
            ours.r2_damage.fault("stand_ins.r2_damage"),
            self.bad_phases(),
        ];
        [self.bad_counts(), self.bad_distances(), others.into_iter().flatten().collect()].concat()
    }

    fn bad_counts(&self) -> Vec<DataFault> {
        let (Article { r1, r2, .. }, ours) = (&self.article, &self.stand_ins);
        let counts = [
            ("article.town_holds", self.article.town_holds),
            ("article.r2.infantry_levels", r2.infantry_levels),
            ("article.r2.heavy_tank_levels", r2.heavy_tank_levels),
            ("article.r2.damage_per_level", r2.damage_per_level),
            ("article.r2.opportunity_ends_at", r2.opportunity_ends_at),
            ("stand_ins.battered_at_one_in", ours.battered_at_one_in),
            ("stand_ins.field_orders.divided_by", ours.field_orders.divided_by),
            ("stand_ins.reaction_refresh.divided_by", ours.reaction_refresh.divided_by),
            ("stand_ins.r2_tank_levels", ours.r2_tank_levels),
            ("stand_ins.r2_anti_tank_levels", ours.r2_anti_tank_levels),
        ];
        let counts = counts.map(|(path, count)| (path.to_owned(), count)).into_iter();
        let counts = counts.chain(r1.strength.under("article.r1.strength"));
        counts.filter_map(|(path, count)| DataFault::outside(path, count, 1..=limits::AMOUNT)).collect()
    }

    fn bad_distances(&self) -> Vec<DataFault> {
        let distances = [
            ("article.move_inches", self.article.move_inches),
            ("article.r1.officer_within", self.article.r1.officer_within),
            ("stand_ins.fall_back", self.stand_ins.fall_back),
        ];
        let distances = distances.map(|(path, inches)| (path.to_owned(), inches)).into_iter();
        let distances = distances.chain(self.stand_ins.ranges.under("stand_ins.ranges"));
        distances
            .filter_map(|(path, inches)| DataFault::outside(path, inches, Inches::ZERO..=limits::AMOUNT.into()))
            .collect()
    }

    fn bad_phases(&self) -> Option<DataFault> {
        let phases = &self.stand_ins.r2_phases;
        let of_r2 = |phase| matches!(phase, &Phase::Move | &Phase::Fire | &Phase::ReturnFire | &Phase::Assault);
        let is_sound = phases.contains(&Phase::Move) && phases.iter().all_unique() && phases.iter().all(of_r2);
        (!is_sound).then(|| {
            DataFault::new("stand_ins.r2_phases", "list Move, and any of Fire, ReturnFire and Assault, once each")
        })
    }
}
