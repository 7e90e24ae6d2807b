//! The battle sheet, which players bring to the table.

use itertools::Itertools;

use super::{Battle, DeployedFormation, Host, River, deploy};
use crate::engine::{Id, text};
use crate::systems::peninsular::Theatre;
use crate::systems::peninsular::data::{Event, Rank};

const TABLE_RULES: [&str; 3] = [
    "Reserves may wait off the table. Call them on an Army Action card, naming left, centre or right; \
     they enter on the next march card.",
    "Fight at least five full turns; one that is cut short does not count.",
    "Record losses in UI, mark units `routed`, and `finish` with the winner or a draw.",
];

/// The battle sheet: the ground, the table rules and both orders of battle.
pub fn sheet(world: &Theatre, battle: &Battle) -> String {
    let (area, attackers) = (world.map().find(battle.area()), battle.attacker.alliance.name());
    let ground = if battle.is_assault {
        "storm the fortress"
    } else if area.is_some_and(|area| area.is_open()) {
        "attack, in open country"
    } else {
        "attack, in rough country"
    };
    let opening = format!("{} ({battle}), campaign turn {}. The {attackers} {ground}.", battle.title(), battle.turn);
    let river = match battle.river {
        River::Held(bridges) => Some(format!(
            "Once table sides are chosen the defender lays the river. Take turns, the defender first, to place \
             its {}: 18 inches apart, and 24 from a table edge.",
            text::counted(bridges, "bridge", "bridges")
        )),
        River::Absent | River::Unclaimed => None,
    };
    let ambushers = battle.hosts().into_iter().filter(|host| host.cards.contains(&Event::Ambush));
    let ambushes = ambushers.map(ambush);
    let hosts = battle.hosts().map(|host| order_of_battle(world, host));
    itertools::chain!([opening, battle.deployment.join(" ")], river, ambushes, [TABLE_RULES.join(" ")], hosts)
        .join("\n\n")
}

fn order_of_battle(world: &Theatre, host: &Host) -> String {
    let rules = &world.figures().order;
    let points = match host.commander.rank {
        Rank::Army => None,
        Rank::Corps => Some(rules.corps_command_points),
        Rank::Acting => Some(rules.acting_command_points),
    };
    let points = points.map(|points| format!("{} has {points} command points.", host.commander.name));

    itertools::chain!([deploy::strength(host)], points, host.fielded().map(|it| format!("- {}", formation_line(it))))
        .join("\n")
}

/// "Girard (A) deploys at the start: A1 regular line 4, A2 raw light 4."
pub fn formation_line(formation: &DeployedFormation) -> String {
    let DeployedFormation { id, name, arrival, units, .. } = formation;
    if units.is_empty() {
        return format!("{name} ({id}) stays out.");
    }
    format!(
        "{name} ({id}) {arrival}: {}.",
        units.iter().map(|unit| format!("{} {} {}", unit.id, unit.name, unit.ui)).join(", ")
    )
}

fn ambush(host: &Host) -> String {
    let unit = host.ambush.as_ref().map_or("one unit".to_owned(), Id::to_string);
    format!("Ambush: the {} deploy {unit} after everyone else, anywhere in their own half.", host.alliance.name())
}
