//! The order of battle: UI become units, and bring cavalry and guns with them.

use itertools::Itertools;

use super::{Arm, Arrival, DeployedFormation, Host, Unit};
use crate::engine::{Id, Refusal, Stream};
use crate::systems::peninsular::Theatre;
use crate::systems::peninsular::data::{Army, Nation};
use crate::systems::peninsular::pieces::{Force, spread, total};

/// Draws up one side. `first` is the number of formations that the battle has already, since their letters run on.
pub fn draw_up(
    world: &Theatre,
    host: &Host,
    commander: &Force,
    first: usize,
    dice: &mut Stream,
) -> Result<Vec<DeployedFormation>, Refusal> {
    let (rules, army) = (&world.figures().order, world.tables().armies.army(&commander.army)?);
    let mut formations = infantry(world, host, dice)?;
    let foot = total(formations.iter().map(ui_of));
    let horse = Some(foot.div_ceil(army.cavalry_divisor)).filter(|ui| *ui >= rules.least_cavalry).unwrap_or(0);
    let halves = (foot + horse).div_ceil(rules.ui_for_a_half_battery);
    let half_ui = world.tables().troops.half_battery_ui;
    for formation in with_batteries(&mut formations, halves / 2) {
        formation.units.push(guns("battery", 2 * half_ui));
    }
    if horse > 0 {
        let units = units(world, army, Arm::Cavalry, horse, dice);
        formations.push(DeployedFormation {
            name: "Cavalry".to_owned(),
            force: commander.id.clone(),
            units,
            ..DeployedFormation::default()
        });
    }
    let odd_half_goes_to = if horse > 0 { formations.last_mut() } else { formations.first_mut() };
    if let Some(formation) = odd_half_goes_to.filter(|_| halves % 2 == 1) {
        formation.units.push(guns(if horse > 0 { "horse half battery" } else { "half battery" }, half_ui));
    }
    for (place, formation) in (first..).zip(&mut formations) {
        formation.id = Id::new(&letters(place));
        for (number, unit) in (1..).zip(&mut formation.units) {
            unit.id = Id::new(&format!("{}{number}", formation.id));
        }
    }
    Ok(formations)
}

/// The divisions that will arrive, earliest first, until the side has all the UI that may fight.
fn infantry(world: &Theatre, host: &Host, dice: &mut Stream) -> Result<Vec<DeployedFormation>, Refusal> {
    let rules = &world.figures().order;
    let (mut room, mut formations) = (rules.most_a_side, Vec::new());
    for contingent in host.forces.iter().filter(|it| it.arrival != Arrival::Never).sorted_by_key(|it| it.arrival) {
        for division in world.divisions_of(&contingent.force) {
            let ui = division.ready().min(room);
            if ui < rules.smallest_unit {
                continue;
            }
            room -= ui;
            formations.push(DeployedFormation {
                name: division.title().to_owned(),
                force: contingent.force.clone(),
                division: Some(division.id.clone()),
                arrival: contingent.arrival,
                units: units(world, world.tables().armies.army(&division.army)?, Arm::Infantry, ui, dice),
                ..DeployedFormation::default()
            });
        }
    }
    Ok(formations)
}

/// As few units as will hold these UI, each with its type and quality diced.
fn units(world: &Theatre, army: &Army, arm: Arm, ui: u32, dice: &mut Stream) -> Vec<Unit> {
    let troops = &world.tables().troops;
    let Some(Nation { infantry, cavalry, quality }) = troops.nations.get(&army.troops) else { return Vec::new() };
    let mut roll = |table: &[String]| table.get(dice.below(table.len() as u32) as usize).cloned().unwrap_or_default();
    let units = spread(ui, ui.div_ceil(world.figures().order.largest_unit)).map(|ui| {
        let kind = roll(if arm == Arm::Infantry { infantry } else { cavalry });
        let arm = if arm == Arm::Cavalry && troops.light_cavalry.contains(&kind) { Arm::LightCavalry } else { arm };
        Unit { arm, ui, name: format!("{} {kind}", roll(quality)), ..Unit::default() }
    });
    units.collect()
}

fn guns(name: &str, ui: u32) -> Unit {
    Unit { arm: Arm::Artillery, ui, name: name.to_owned(), ..Unit::default() }
}

fn ui_of(formation: &DeployedFormation) -> u32 {
    total(formation.units.iter().map(|unit| unit.ui))
}

/// The divisions that get a battery: the early and the late share them in proportion to their UI.
fn with_batteries(divisions: &mut [DeployedFormation], batteries: u32) -> impl Iterator<Item = &mut DeployedFormation> {
    let (early, late): (Vec<_>, Vec<_>) = divisions.iter_mut().partition(|it| it.arrival == Arrival::AtStart);
    let (early_ui, late_ui) = (total(early.iter().map(|it| ui_of(it))), total(late.iter().map(|it| ui_of(it))));
    let all = (early_ui + late_ui).max(1);
    let late_share = ((batteries * late_ui + (all - 1) / 2) / all) as usize;
    let for_early = (batteries as usize - late_share.min(late.len())).min(early.len());
    early.into_iter().take(for_early).chain(late.into_iter().take(batteries as usize - for_early))
}

/// A to Z, then AA, AB and so on.
fn letters(place: usize) -> String {
    let last = char::from(b'A' + (place % 26) as u8);
    if place < 26 { last.to_string() } else { format!("{}{last}", letters(place / 26 - 1)) }
}
