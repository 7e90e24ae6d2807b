//! How many guns a side has, and where they may go.

use itertools::Itertools;

use super::{Arm, Arrival, DeployedFormation, Host, Unit, order};
use crate::engine::{Id, text};
use crate::systems::peninsular::pieces::total;
use crate::systems::peninsular::{Cx, Theatre};

/// The formations that have the guns.
#[derive(Default)]
pub struct Placing {
    pub batteries: Vec<Id>,
    pub half: Option<Id>,
}

/// The guns that a side's troops bring.
struct Allowance {
    early: usize,
    late: usize,
    has_half: bool,
}

fn divisions(host: &Host, is_early: bool) -> impl Iterator<Item = &DeployedFormation> {
    host.formations
        .iter()
        .filter(move |it| !it.is_cavalry() && it.ui() > 0 && (it.arrival == Arrival::AtStart) == is_early)
}

/// The early and the late divisions share the batteries in proportion to their UI, at most one to a division.
fn allowance(world: &Theatre, host: &Host) -> Allowance {
    let halves =
        total(host.formations.iter().map(DeployedFormation::ui)).div_ceil(world.figures().order.ui_for_a_half_battery);
    let [early_ui, late_ui] = [true, false].map(|is_early| total(divisions(host, is_early).map(DeployedFormation::ui)));
    let [earlies, lates] = [true, false].map(|is_early| divisions(host, is_early).count());
    let (batteries, all) = (halves / 2, (early_ui + late_ui).max(1));
    let late_share = ((batteries * late_ui + (all - 1) / 2) / all) as usize;
    let early = (batteries as usize - late_share.min(lates)).min(earlies);
    Allowance { early, late: (batteries as usize - early).min(lates), has_half: halves % 2 == 1 }
}

pub fn proposal(world: &Theatre, host: &Host) -> Placing {
    let Allowance { early, late, has_half } = allowance(world, host);
    let batteries = divisions(host, true).take(early).chain(divisions(host, false).take(late));
    let half = host.formations.iter().filter(|it| has_half && it.ui() > 0).find_or_first(|it| it.is_cavalry());
    Placing { batteries: batteries.map(|it| it.id.clone()).collect(), half: half.map(|it| it.id.clone()) }
}

pub fn present(world: &Theatre, host: &Host) -> Placing {
    let with = |ui: u32| {
        let armed = host
            .formations
            .iter()
            .filter(move |it| it.units.iter().any(|unit| unit.arm == Arm::Artillery && unit.ui == ui));
        armed.map(|formation| formation.id.clone())
    };
    let half_ui = world.tables().troops.half_battery_ui;
    Placing { batteries: with(2 * half_ui).collect(), half: with(half_ui).next() }
}

pub fn why_not(world: &Theatre, host: &Host, placing: &Placing) -> Option<String> {
    let Allowance { early, late, has_half } = allowance(world, host);
    let [earlies, lates] =
        [true, false].map(|is_early| divisions(host, is_early).filter(|it| placing.batteries.contains(&it.id)).count());
    let side = host.alliance.name();
    if earlies + lates < placing.batteries.len() {
        Some("each battery goes to a different infantry division of those that fight".to_owned())
    } else if (earlies, lates) != (early, late) {
        let for_late = if late > 0 {
            format!(" for divisions that start, and {late} for those that come later")
        } else {
            String::new()
        };
        Some(format!("the {side} have {}{for_late}", text::counted(early as u32, "battery", "batteries")))
    } else if has_half != host.formations.iter().any(|it| it.ui() > 0 && Some(&it.id) == placing.half.as_ref())
        || (!has_half && placing.half.is_some())
    {
        Some(if has_half {
            "`half` must name a formation that fights".to_owned()
        } else {
            format!("the {side} have no half battery")
        })
    } else {
        None
    }
}

/// The batteries are diced in the order in which they are listed, so moving them dices nothing again.
pub fn place(cx: &Cx, battle: &Id, host: &mut Host, placing: &Placing) {
    let (troops, mut dice) = (&cx.tables().troops, cx.stream(format_args!("guns {battle} {}", host.alliance)));
    let half_kind = order::roll_on(&troops.batteries, &mut dice);
    let kinds = placing.batteries.iter().map(|id| (id, order::roll_on(&troops.batteries, &mut dice))).collect_vec();
    let guns =
        |name, halves: u32| Unit { arm: Arm::Artillery, ui: halves * troops.half_battery_ui, name, ..Unit::default() };
    for formation in &mut host.formations {
        formation.units.retain(|unit| unit.arm != Arm::Artillery);
        let battery = kinds.iter().find(|(id, _)| **id == formation.id);
        formation.units.extend(battery.map(|(_, kind)| guns(format!("{kind} battery"), 2)));
        if placing.half.as_ref() == Some(&formation.id) {
            let kind = if formation.is_cavalry() { "horse" } else { &half_kind };
            formation.units.push(guns(format!("{kind} half battery"), 1));
        }
    }
}
