//! Rolling shots, and what their hits do.

use super::ON_TARGET;
use super::ammunition;
use super::scatter::{Sharing, scatter};
use super::shot::{Attack, Shot, Weapon};
use super::target::{Nature, Target};
use crate::systems::totw::prelude::*;
use crate::systems::totw::{losses, trains, vehicles, works};

/// What has fallen on one target.
#[derive(Clone, Copy, Default)]
pub(super) struct Hits {
    killing: u32,
    /// Those of `killing` that guns scored.
    by_guns: u32,
    slowing: u32,
    is_shelled: bool,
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

impl Hits {
    pub(super) fn add(&mut self, cx: &mut Cx, shot: &Shot, target: &Target, scored: u32) {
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

/// Rolls the shots together, applies their hits, and reports the facts.
pub fn resolve<'t>(cx: &mut Cx<'t>, shots: &mut [Shot<'t>], targets: &[Target]) -> Outcome {
    resolve_among(cx, shots, targets, Sharing::DieByDie)
}

/// The same, where there may be several targets.
pub fn resolve_among<'t>(cx: &mut Cx<'t>, shots: &mut [Shot<'t>], targets: &[Target], sharing: Sharing) -> Outcome {
    take_aim(cx, shots)?;
    let fallen = match targets {
        [target] => vec![roll_at(cx, shots, target, true)?],
        _ => scatter(cx, shots, targets, sharing)?,
    };
    let (mut hits, mut lost) = (0u32, 0u32);
    for (target, fallen) in targets.iter().zip(fallen) {
        // Losses to an open unit are on the table for all to see, even when the firer is hidden.
        let to = if target.nature == Nature::Blind { Audience::All } else { cx.audience_of(&target.id) };
        lost = lost.saturating_add(cx.with_audience(to, |cx| apply(cx, target, fallen))?);
        hits = hits.saturating_add(fallen.killing).saturating_add(fallen.slowing);
    }
    cx.fact("hits", hits);
    cx.fact("lost", lost);
    if let [target] = targets {
        report_state(cx, target);
    }
    Ok(Then::Done)
}

fn report_state(cx: &mut Cx, target: &Target) {
    let Some(unit) = cx.find::<Unit>(&target.id) else { return };
    cx.fact("destroyed", !unit.is_active());
    if !target.is_suppressed && !unit.arm.is_vehicle() {
        cx.fact("suppressed", unit.is_suppressed());
    }
}

/// Rolls the guns' aiming dice, leaving each with a full group for every die on target (5.3).
fn take_aim(cx: &mut Cx, shots: &mut [Shot]) -> Result<(), NotPlayed> {
    let guns = || shots.iter().filter_map(|shot| Some((shot, shot.aim.as_ref()?)));
    if guns().next().is_none() {
        return Ok(());
    }
    let on_target = if guns().any(|(_, aim)| aim.may_be_last) {
        guns().map(|(shot, aim)| ammunition::aim_and_count_shells(cx, &shot.who, aim)).try_collect()?
    } else {
        let alike = guns().map(|(shot, _)| (shot.weapon, shot.inches, &shot.own)).all_equal();
        let rows = guns().map(|(shot, aim)| DiceRow::new(&shot.who, aim.dice).why(&aim.why));
        cx.roll(&Roll::new("5.3", "to aim").rows(rows).counted_as(ON_TARGET).pooled(alike))?
    };
    cx.fact("on-target", on_target.iter().sum::<u32>());
    for (shot, dice) in shots.iter_mut().filter(|shot| shot.aim.is_some()).zip(on_target) {
        shot.groups = dice;
    }
    Ok(())
}

pub(super) fn row<'r>(shot: &'r Shot, attack: &'r Attack) -> DiceRow<'r> {
    DiceRow::new(&shot.who, attack.full).and(attack.part).why(&attack.why)
}

/// With `may_pool`, players may give one total for shots whose hits are worth the same.
pub(super) fn roll_at<'t>(
    cx: &mut Cx<'t>,
    shots: &[Shot<'t>],
    target: &Target,
    may_pool: bool,
) -> Result<Hits, NotPlayed> {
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

/// Returns the figures or points lost.
fn apply(cx: &mut Cx, target: &Target, hits: Hits) -> Result<u32, NotPlayed> {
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
