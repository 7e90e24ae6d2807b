//! The order in which shots are rolled: aim (5.3), the choice among targets (5.8), effect (5.1), and then losses.

use super::aim::aim_and_count_shells;
use super::hits::{apply, roll_at};
use super::scatter::{Sharing, scatter};
use super::{Nature, ON_TARGET, Shot, Target};
use crate::systems::totw::prelude::*;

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
        hits = hits.saturating_add(fallen.total());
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
        guns().map(|(shot, aim)| aim_and_count_shells(cx, &shot.who, aim)).try_collect()?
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

/// A gun that is running out of shells needs its faces, so a count will not do (5.7).
pub fn refuse_a_count(cx: &Cx, shots: &[Shot]) -> Result<(), NotPlayed> {
    match shots.iter().find(|shot| shot.aim.as_ref().is_some_and(|aim| aim.may_be_last)) {
        Some(shot) if !cx.given(ON_TARGET).is_empty() => {
            refuse("5.7", format_args!("{} is short of shells, so give the aiming dice's faces", shot.who))
        }
        _ => Ok(()),
    }
}
