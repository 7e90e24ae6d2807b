//! The figures of `assets/tin/`, whose comments say what each means.

use serde::{Deserialize, Serialize};

use super::pieces::{Arm, Calibre};
use crate::battle::FormationTemplate;
use crate::engine::{DataFault, Dice, Fault, Inches, Modifier, TableLoader, limits};

const FURTHEST: Inches = Inches::whole(10_000);

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Tables {
    pub troops: Troops,
    pub shooting: Shooting,
    pub actions: Actions,
    pub formations: Vec<FormationTemplate>,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Troops {
    pub figures: ByArm<u32>,
    pub moves: Moves,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Moves {
    pub infantry: Inches,
    pub infantry_fighting: Inches,
    pub road_column: Inches,
    pub cavalry: Inches,
    pub mg: Inches,
    pub gun: ByCalibre<Inches>,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ByArm<T> {
    infantry: T,
    cavalry: T,
    mg: T,
    gun: T,
}

impl<T> ByArm<T> {
    pub fn of(&self, arm: Arm) -> &T {
        match arm {
            Arm::Infantry => &self.infantry,
            Arm::Cavalry => &self.cavalry,
            Arm::Mg => &self.mg,
            Arm::Gun => &self.gun,
        }
    }
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ByCalibre<T> {
    light: T,
    medium: T,
    heavy: T,
}

impl<T> ByCalibre<T> {
    pub fn of(&self, calibre: Calibre) -> &T {
        match calibre {
            Calibre::Light => &self.light,
            Calibre::Medium => &self.medium,
            Calibre::Heavy => &self.heavy,
        }
    }
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Shooting {
    pub rifle_range: Inches,
    pub mg_range: Inches,
    pub figures_per_die: u32,
    pub a: MethodA,
    pub b: MethodB,
    pub acquiring_step: Inches,
    pub shakes_off: Inches,
    pub killing_zone: Inches,
    pub dead_ground: Inches,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct MethodA {
    pub rifles_need: i32,
    pub mg_dice: u32,
    pub mg_needs: i32,
    pub gun_dice: ByCalibre<u32>,
    pub gun_needs: i32,
    pub column_times: u32,
    pub cover_divides: u32,
    pub acquiring: ByCalibre<Modifier>,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct MethodB {
    pub mg_dice: u32,
    pub gun_dice: u32,
    pub fortified: i32,
    pub cover: i32,
    pub extended: i32,
    pub column: i32,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Actions {
    pub orders: Dice,
    pub orders_kept: u32,
    pub melee_figures_per_die: u32,
    pub mounted_figures_per_die: u32,
    pub melee_needs: i32,
    pub retreat_moves: u32,
    pub rally_needs: i32,
    pub concede_above_percent: u32,
    pub digging: Dice,
    pub sappers_digging: Dice,
    pub digging_needed: u32,
    pub digging_clear_of: Inches,
}

impl Tables {
    pub fn read(loader: &mut TableLoader) -> Result<Self, Fault> {
        Ok(Self {
            troops: loader.read("tin/troops.ron")?,
            shooting: loader.read("tin/shooting.ron")?,
            actions: loader.read("tin/actions.ron")?,
            formations: loader.read("tin/formations.ron")?,
        })
    }

    pub fn faults(&self) -> Vec<DataFault> {
        let concede = DataFault::outside("actions.concede_above_percent", self.actions.concede_above_percent, 0..=100);
        let step =
            DataFault::outside("shooting.acquiring_step", self.shooting.acquiring_step, Inches::whole(1)..=FURTHEST);
        [self.bad_counts(), self.bad_scores(), self.bad_distances(), concede.into_iter().chain(step).collect()].concat()
    }

    fn bad_counts(&self) -> Vec<DataFault> {
        let (Shooting { a, b, .. }, actions) = (&self.shooting, &self.actions);
        let figures = Arm::ALL.iter().map(|&arm| (format!("troops.figures.{arm}"), *self.troops.figures.of(arm)));
        let guns = Calibre::ALL.iter().map(|&gun| (format!("shooting.a.gun_dice.{gun}"), *a.gun_dice.of(gun)));
        let others = [
            ("shooting.figures_per_die", self.shooting.figures_per_die),
            ("shooting.a.mg_dice", a.mg_dice),
            ("shooting.a.column_times", a.column_times),
            ("shooting.a.cover_divides", a.cover_divides),
            ("shooting.b.mg_dice", b.mg_dice),
            ("shooting.b.gun_dice", b.gun_dice),
            ("actions.melee_figures_per_die", actions.melee_figures_per_die),
            ("actions.mounted_figures_per_die", actions.mounted_figures_per_die),
            ("actions.retreat_moves", actions.retreat_moves),
            ("actions.digging_needed", actions.digging_needed),
        ];
        let counts = figures.chain(guns).chain(others.map(|(path, count)| (path.to_owned(), count)));
        counts.filter_map(|(path, count)| DataFault::outside(path, count, 1..=limits::DICE_IN_A_ROLL)).collect()
    }

    fn bad_scores(&self) -> Vec<DataFault> {
        let Shooting { a, b, .. } = &self.shooting;
        let scores = [
            ("shooting.a.rifles_need", a.rifles_need),
            ("shooting.a.mg_needs", a.mg_needs),
            ("shooting.a.gun_needs", a.gun_needs),
            ("shooting.b.fortified", b.fortified),
            ("shooting.b.cover", b.cover),
            ("shooting.b.extended", b.extended),
            ("shooting.b.column", b.column),
            ("actions.melee_needs", self.actions.melee_needs),
            ("actions.rally_needs", self.actions.rally_needs),
        ];
        scores.into_iter().filter_map(|(path, score)| DataFault::outside(path, score, 1..=6)).collect()
    }

    fn bad_distances(&self) -> Vec<DataFault> {
        let (moves, shooting) = (&self.troops.moves, &self.shooting);
        let distances = [
            ("troops.moves.infantry", moves.infantry),
            ("troops.moves.infantry_fighting", moves.infantry_fighting),
            ("troops.moves.road_column", moves.road_column),
            ("troops.moves.cavalry", moves.cavalry),
            ("troops.moves.mg", moves.mg),
            ("troops.moves.gun.light", moves.gun.light),
            ("troops.moves.gun.medium", moves.gun.medium),
            ("troops.moves.gun.heavy", moves.gun.heavy),
            ("shooting.rifle_range", shooting.rifle_range),
            ("shooting.mg_range", shooting.mg_range),
            ("shooting.shakes_off", shooting.shakes_off),
            ("shooting.killing_zone", shooting.killing_zone),
            ("shooting.dead_ground", shooting.dead_ground),
            ("actions.digging_clear_of", self.actions.digging_clear_of),
        ];
        distances
            .into_iter()
            .filter_map(|(path, inches)| DataFault::outside(path, inches, Inches::ZERO..=FURTHEST))
            .collect()
    }
}
