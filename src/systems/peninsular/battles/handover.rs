//! A battle as a tabletop game, and that game's end as a line for the campaign.

use itertools::Itertools;

use super::{Arm, Arrival, Battle, DeployedFormation, Host, River, Stage, Unit, Verdict, deploy};
use crate::engine::{self, Id, Line, PieceView, Refusal, Scenario, ScenarioSide, View, text};
use crate::systems::OWN_RULES;
use crate::systems::peninsular::Theatre;
use crate::systems::peninsular::data::{Event, Rank};

const RULES_FILE: &str = "peninsular/battle.ron";
/// The marker of `battle.ron` that makes a unit count as broken.
const ROUTED: &str = "routed";

const STANDING_ORDERS: [&str; 3] = [
    "Reserves may wait off the table. Call them on an Army Action card, naming left, centre or right; \
     they enter on the next march card.",
    "Fight at least five full turns; one that is cut short does not count.",
    "Record losses in UI, mark units `routed`, and `finish` with the winner or a draw.",
];

pub fn waiting(world: &Theatre) -> Vec<engine::Battle> {
    let battles = world.open_battles().filter(|battle| battle.stage == Stage::Waiting);
    let ready = |battle: &Battle| engine::Battle {
        id: battle.id.clone(),
        scenario: scenario(world, battle),
        form: Line::new("result").word(battle),
    };
    battles.map(|battle| ready(battle)).collect()
}

fn scenario(world: &Theatre, battle: &Battle) -> Scenario {
    let side = |host: &Host| ScenarioSide {
        id: host.alliance.word().into(),
        name: host.alliance.name().to_owned(),
        ..ScenarioSide::default()
    };
    let [attacker, defender] = battle.hosts().map(|host| &host.commander.name);
    Scenario {
        title: battle.title().to_owned(),
        rules: Some(RULES_FILE.to_owned()),
        summary: format!("{attacker} attacks {defender}, in turn {} of the campaign", battle.turn),
        briefing: sheet(world, battle),
        sides: battle.hosts().map(side).into(),
        attacker: Some(battle.attacker.alliance.word().into()),
        forces: battle.hosts().into_iter().flat_map(force_lines).join("\n"),
        ..Scenario::empty(OWN_RULES)
    }
}

fn force_lines(host: &Host) -> impl Iterator<Item = Line> {
    let add = |kind, id: &Id| Line::new("add").word(kind).word(id);
    let chief = Id::new(host.alliance.word()).suffixed("commander");
    let chief = add("leader", &chief).key("side", host.alliance).key("name", &host.commander.name);
    let formations = host.formations.iter().flat_map(move |formation| {
        let mut command = add("command", &formation.id).key("side", host.alliance).key("name", &formation.name);
        if let Arrival::OnCard(appearance) = formation.arrival {
            command.set("arrives", appearance);
        }
        let units = formation.units.iter().map(move |unit| {
            let line = add("unit", &unit.id).key("in", &formation.id).key("type", type_of(unit.arm));
            line.key("strength", unit.ui).key("name", &unit.name)
        });
        [command].into_iter().chain(units)
    });
    [chief].into_iter().chain(formations)
}

fn type_of(arm: Arm) -> &'static str {
    match arm {
        Arm::Infantry => "infantry",
        Arm::Cavalry => "cavalry",
        Arm::LightCavalry => "light-cavalry",
        Arm::Artillery => "artillery",
    }
}

/// The battle sheet: the ground, the table rules and both orders of battle.
fn sheet(world: &Theatre, battle: &Battle) -> String {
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
    let ambushes =
        ambushers.map(|host| format!("The {} have played Ambush: agree what it does.", host.alliance.name()));
    let hosts = battle.hosts().map(|host| order_of_battle(world, host));
    itertools::chain!([opening, battle.deployment.join(" ")], river, ambushes, [STANDING_ORDERS.join(" ")], hosts)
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
    let formation = |formation: &DeployedFormation| {
        let units = formation.units.iter().map(|unit| format!("{} {} {}", unit.id, unit.name, unit.ui)).join(", ");
        format!("- {} {} {}: {units}.", formation.id, formation.name, formation.arrival)
    };
    itertools::chain!([deploy::strength(host)], points, host.formations.iter().map(formation)).join("\n")
}

/// The sheet has all that makes one battle differ from another: the turn, the ground, the deployment and the troops.
pub fn is_battle(world: &Theatre, id: &Id, fought: &Scenario) -> bool {
    let battle = world.find::<Battle>(id).filter(|battle| battle.stage >= Stage::Waiting);
    battle.is_some_and(|battle| fought.briefing == sheet(world, &battle))
}

pub fn result_line(world: &Theatre, id: &Id, fought: &View) -> Result<Line, Refusal> {
    let battle = world.get::<Battle>(id)?;
    let over = fought.over.as_ref().ok_or_else(|| Refusal::new("the battle is not over: `finish` it first"))?;
    let verdict = over.winner.as_ref().map_or(Some(Verdict::Draw), |side| Verdict::from_word(side.as_str()));
    let verdict = verdict.ok_or_else(|| Refusal::new("the winner is neither side of the battle"))?;
    let fresh = world.figures().aftermath.fresh_cavalry;
    let units = battle.hosts().into_iter().flat_map(Host::units);
    let fates = units.filter_map(|unit| Some((fate(unit, fought.piece(&unit.id), fresh)?, &unit.id))).into_group_map();
    let mut line = Line::new("result").word(&battle.id).key("winner", verdict);
    for (key, units) in fates.into_iter().sorted() {
        line.set(key, units.iter().join(","));
    }
    Ok(line)
}

/// The key of `result` under which a unit goes, if any. One that was removed from the game is broken.
fn fate(unit: &Unit, piece: Option<&PieceView>, fresh: u32) -> Option<&'static str> {
    let standing = piece.filter(|piece| piece.in_play && piece.markers.iter().all(|marker| marker.name != ROUTED));
    match (standing.and_then(|piece| piece.strength).map_or(0, |strength| strength.left), unit.arm) {
        (0, _) => Some("broken"),
        (left, Arm::Infantry) if left < unit.ui => Some("hurt"),
        (left, Arm::LightCavalry) if left < fresh => Some("spent"),
        _ => None,
    }
}
