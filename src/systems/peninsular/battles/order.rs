//! The program's proposal for an order of battle: UI become units, and bring cavalry with them.

use itertools::Itertools;

use super::{Arm, Arrival, Contingent, DeployedFormation, Host, Unit};
use crate::engine::{Id, Refusal, Stream};
use crate::systems::peninsular::Theatre;
use crate::systems::peninsular::data::{Army, Nation};
use crate::systems::peninsular::pieces::{Division, Force, spread, total};

/// Draws up one side, without its guns. `first` is the number of formations that the battle has already.
pub fn draw_up(
    world: &Theatre,
    host: &Host,
    commander: &Force,
    first: usize,
    dice: &mut Stream,
) -> Result<Vec<DeployedFormation>, Refusal> {
    let army = world.tables().armies.army(&commander.army)?;
    let mut formations = infantry(world, host, dice)?;
    let horse = cavalry_for(world, army, total(formations.iter().map(DeployedFormation::ui)));
    if horse > 0 {
        formations
            .push(DeployedFormation { units: units(world, army, Arm::Cavalry, horse, dice), ..cavalry(commander) });
    }
    for (place, formation) in (first..).zip(&mut formations) {
        formation.id = letters(place).as_str().into();
    }
    Ok(formations)
}

/// The UI of cavalry that come with so much infantry.
pub fn cavalry_for(world: &Theatre, army: &Army, foot: u32) -> u32 {
    Some(foot.div_ceil(army.cavalry_divisor)).filter(|ui| *ui >= world.figures().order.least_cavalry).unwrap_or(0)
}

pub fn cavalry(commander: &Force) -> DeployedFormation {
    DeployedFormation { name: "Cavalry".to_owned(), force: commander.id.clone(), ..DeployedFormation::default() }
}

pub fn of_division(division: &Division, contingent: &Contingent) -> DeployedFormation {
    DeployedFormation {
        name: division.title().to_owned(),
        force: contingent.force.clone(),
        division: Some(division.id.clone()),
        arrival: contingent.arrival,
        ..DeployedFormation::default()
    }
}

/// Gives each unit its id, and sees that an ambush has a unit of its player's.
pub fn number(world: &Theatre, host: &mut Host) {
    for formation in &mut host.formations {
        for (number, unit) in (1..).zip(&mut formation.units) {
            unit.id = Id::new(&format!("{}{number}", formation.id));
        }
    }
    let able = could_ambush(world, host).map(|unit| unit.id.clone()).collect_vec();
    host.ambush = host.ambush.take().filter(|id| able.contains(id)).or_else(|| able.first().cloned());
}

/// The units that are there at the start, of the player who has played Ambush.
pub fn could_ambush<'h>(world: &Theatre, host: &'h Host) -> impl Iterator<Item = &'h Unit> {
    let is_able =
        |it: &&DeployedFormation| it.arrival == Arrival::AtStart && owner_of(world, host, it) == host.ambusher;
    host.formations.iter().filter(is_able).flat_map(|formation| &formation.units)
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
            let units = units(world, world.tables().armies.army(&division.army)?, Arm::Infantry, ui, dice);
            formations.push(DeployedFormation { units, ..of_division(&division, contingent) });
        }
    }
    Ok(formations)
}

/// As few units as will hold these UI.
pub fn fewest(world: &Theatre, ui: u32) -> Vec<u32> {
    spread(ui, ui.div_ceil(world.figures().order.largest_unit)).collect()
}

fn units(world: &Theatre, army: &Army, arm: Arm, ui: u32, dice: &mut Stream) -> Vec<Unit> {
    fewest(world, ui).into_iter().map(|ui| Unit { ui, ..diced_unit(world, army, arm, dice) }).collect()
}

/// A unit's type and quality.
pub fn diced_unit(world: &Theatre, army: &Army, arm: Arm, dice: &mut Stream) -> Unit {
    let troops = &world.tables().troops;
    let Some(Nation { infantry, cavalry, quality }) = troops.nations.get(&army.troops) else { return Unit::default() };
    let kind = roll_on(if arm == Arm::Infantry { infantry } else { cavalry }, dice);
    let arm = if arm == Arm::Cavalry && troops.light_cavalry.contains(&kind) { Arm::LightCavalry } else { arm };
    Unit { arm, name: format!("{} {kind}", roll_on(quality, dice)), ..Unit::default() }
}

pub fn roll_on(table: &[String], dice: &mut Stream) -> String {
    table.get(dice.below(table.len() as u32) as usize).cloned().unwrap_or_default()
}

/// A to Z, then AA, AB and so on.
pub fn letters(place: usize) -> String {
    let last = char::from(b'A' + (place % 26) as u8);
    if place < 26 { last.to_string() } else { format!("{}{last}", letters(place / 26 - 1)) }
}

/// A division is its own player's, and the cavalry is the commander's.
pub fn owner_of(world: &Theatre, host: &Host, formation: &DeployedFormation) -> Id {
    let division = formation.division.as_ref().and_then(|id| world.find::<Division>(id));
    let by_force = || world.find::<Force>(&formation.force).map_or_else(|| host.player.clone(), |force| force.player());
    division.map_or_else(by_force, |division| division.player())
}
