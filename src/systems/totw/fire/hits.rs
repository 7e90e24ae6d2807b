//! Sections 5.1 and 5.4: rolling for effect, and what the hits do.

use super::dice::Attack;
use super::{Nature, Shot, Target, Weapon};
use crate::systems::totw::prelude::*;
use crate::systems::totw::{losses, trains, vehicles, works};

/// With `may_pool`, players may give one total for shots whose hits are worth the same.
pub fn roll_at<'t>(cx: &mut Cx<'t>, shots: &[Shot<'t>], target: &Target, may_pool: bool) -> Result<Hits, NotPlayed> {
    let attacks = shots.iter().map(|shot| shot.against(cx, target)).collect_vec();
    let alike = shots.iter().map(|shot| Worth::of(cx.tables(), shot, target)).all_equal();
    let purpose = format!("at {}", target.handle);
    let rows = shots.iter().zip(&attacks).map(|(shot, attack)| row(shot, attack));
    let scores = cx.roll(&Roll::new("5.1", &purpose).rows(rows).counted_as(HITS).pooled(alike && may_pool))?;
    let mut hits = Hits::default();
    for (shot, mut scored) in shots.iter().zip(scores) {
        if shot.weapon.is_from_the_air() && target.arm == Arm::Cavalry {
            let extra = Die::D6.times(scored).at_least(signed(cx.tables().weapons.aircraft.extra_hit_on));
            scored += cx.throw("8", "for panicking horses", &shot.who, extra)?;
        }
        hits.add(cx, shot, target, scored);
    }
    Ok(hits)
}

pub fn row<'r>(shot: &'r Shot, attack: &'r Attack) -> DiceRow<'r> {
    DiceRow::new(&shot.who, attack.full).and(attack.part).why(&attack.why)
}

/// What each hit of a shot is worth. Shots of equal worth can be counted together.
#[derive(Clone, Copy, PartialEq)]
struct Worth {
    times: u32,
    only_slows: bool,
    shakes_building: bool,
}

impl Worth {
    fn of(tables: &Tables, shot: &Shot, target: &Target) -> Self {
        let times = match shot.weapon {
            Weapon::Mine => 1,
            gun if gun.is_gun() && shot.cover_of(tables, target) == Cover::Bunker => tables.fire.bunker_times,
            other if !other.is_gun() && target.is_in_column => tables.fire.column_times,
            _ => 1,
        };
        let only_slows = shot.band_at(target) == Some(Band::Extreme);
        Self { times, only_slows, shakes_building: shot.weapon.is_gun() && target.is_indoors }
    }
}

/// What has fallen on one target.
#[derive(Clone, Copy, Default)]
pub struct Hits {
    killing: u32,
    /// Those of `killing` that guns scored.
    by_guns: u32,
    slowing: u32,
    is_shelled: bool,
}

impl Hits {
    pub fn total(self) -> u32 {
        self.killing.saturating_add(self.slowing)
    }

    pub fn add(&mut self, cx: &mut Cx, shot: &Shot, target: &Target, scored: u32) {
        let worth = Worth::of(cx.tables(), shot, target);
        let hits = scored.saturating_mul(worth.times);
        if hits != scored {
            let why = if shot.weapon.is_gun() { "in a bunker" } else { "in column" };
            cx.explain("5.1", format_args!("{} is {why}, so {scored} counts as {hits}.", target.handle));
        }
        let tally = if worth.only_slows { &mut self.slowing } else { &mut self.killing };
        *tally = tally.saturating_add(hits);
        if worth.shakes_building && !worth.only_slows {
            self.by_guns = self.by_guns.saturating_add(hits);
        }
        self.is_shelled |= shot.weapon == Weapon::Barrage && shot.groups > 0;
    }
}

/// Each hit removes a figure, but at extreme range only slows. Returns the figures or points lost.
pub fn apply(cx: &mut Cx, target: &Target, hits: Hits) -> Result<u32, NotPlayed> {
    let id = &target.id;
    if hits.killing == 0 && hits.slowing == 0 {
        cx.explain("5.1", format_args!("No hit on {}.", target.handle));
    }
    let lost = match target.nature {
        Nature::Blind => 0,
        Nature::Troops => losses::to_fire(cx, id, hits.killing, hits.by_guns)?,
        Nature::Armoured(_) if target.arm.is_on_rails() => trains::take_hits(cx, id, hits.killing)?,
        Nature::Armoured(_) => vehicles::take_hits(cx, id, hits.killing)?,
        Nature::Truck | Nature::ArmouredTruck => vehicles::hit_truck(cx, id, hits.killing)?,
        Nature::Wire => return Ok(works::damage(cx, id, hits.killing)?),
    };
    if cx.base(id)?.is_active() {
        if hits.slowing > 0 {
            cx.place("5.4", id, &marker::SLOWED, hits.slowing)?;
        }
        if hits.is_shelled && target.nature == Nature::Troops && target.arm == Arm::Infantry {
            cx.place("5.3", id, &marker::SHELLED, 1)?;
        }
    }
    Ok(lost)
}
