//! A battle as a tabletop game, and that game's end as a line for the campaign.

use itertools::Itertools;

use super::{Arm, Arrival, Battle, DeployedFormation, Host, Stage, Verdict, sheet};
use crate::engine::{self, Campaign, Id, Line, PieceView, Refusal, Scenario, ScenarioSide, Value, Victory, View, text};
use crate::systems::OWN_RULES;
use crate::systems::peninsular::Theatre;
use crate::systems::peninsular::pieces::total;

const RULES_FILE: &str = "peninsular/battle.ron";
/// The marker of `battle.ron` that makes a unit count as broken.
const ROUTED: &str = "routed";
const LEAST_TURNS: u32 = 5;

pub fn waiting(world: &Theatre) -> Vec<engine::Battle> {
    let battles = world.open_battles().filter(|battle| battle.stage == Stage::Waiting);
    let ready = |battle: &Battle| engine::Battle {
        id: battle.id.clone(),
        scenario: scenario(world, battle),
        form: Line::new("result").word(battle),
        can_be_resolved: false,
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
        briefing: sheet::sheet(world, battle),
        victory: Victory { least_turns: Some(LEAST_TURNS), ..Victory::default() },
        campaign: Some(Campaign { rout_marker: Some(ROUTED.into()), ..Campaign::default() }),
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
    let formations = host.fielded().flat_map(move |formation| {
        let mut command = add("command", &formation.id).key("side", host.alliance).key("name", &formation.name);
        if let Arrival::OnCard(appearance) = formation.arrival {
            command.set("arrives", appearance);
        }
        let units = formation.units.iter().map(move |unit| {
            let line = add("unit", &unit.id).key("in", &formation.id).key("type", type_of(unit.arm));
            let line = line.key("strength", unit.ui).key("name", &unit.name);
            if host.ambush.as_ref() == Some(&unit.id) { line.key("note", "In ambush: it deploys last") } else { line }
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

/// One battle differs from another by its turn, its place, its troops or its deployment.
pub fn is_battle(world: &Theatre, id: &Id, fought: &Scenario) -> bool {
    world.find::<Battle>(id).filter(|battle| battle.stage >= Stage::Waiting).is_some_and(|battle| {
        let ours = scenario(world, &battle);
        (&ours.title, &ours.summary, &ours.forces) == (&fought.title, &fought.summary, &fought.forces)
            && fought.briefing.contains(&battle.deployment.join(" "))
    })
}

pub fn result_line(world: &Theatre, id: &Id, fought: &View) -> Result<Line, Refusal> {
    let battle = world.get::<Battle>(id)?;
    let over = fought.over.as_ref().ok_or_else(|| Refusal::new("the battle is not over: `finish` it first"))?;
    let verdict = over.winner.as_ref().map_or(Some(Verdict::Draw), |side| Verdict::from_word(side.as_str()));
    let verdict = verdict.ok_or_else(|| Refusal::new("the winner is neither side of the battle"))?;
    let fresh = world.figures().aftermath.fresh_cavalry;
    let formations = battle.hosts().into_iter().flat_map(Host::fielded).collect_vec();
    let issued = formations.iter().flat_map(|it| &it.units).map(|unit| &unit.id).collect_vec();
    let added = fought.pieces.iter().filter(|piece| piece.kind == "unit" && !issued.contains(&&piece.id)).collect_vec();
    if let Some(stray) = added.iter().find(|piece| !formations.iter().any(|it| joins(piece, it))) {
        let why = "is not infantry in one of the divisions or cavalry with the cavalry: `set` it right, or `remove` it";
        return Err(Refusal::new(format!("the unit {} {why}", stray.id)));
    }
    let fates: Vec<_> = formations.iter().map(|it| fates(it, fought, &added, fresh)).try_collect()?;
    let fates = fates.into_iter().flatten().into_group_map();
    let mut line = Line::new("result").word(&battle.id).key("winner", verdict);
    for (key, units) in fates.into_iter().sorted() {
        line.set(key, units.iter().join(","));
    }
    Ok(line)
}

/// The arm of a unit that players have added. One with no type is of its formation's.
fn arm_of(piece: &PieceView, formation: &DeployedFormation) -> Arm {
    let named = piece.field("type").map(Value::to_string).unwrap_or_default();
    let arm = [Arm::Infantry, Arm::Cavalry, Arm::LightCavalry, Arm::Artillery]
        .into_iter()
        .find(|arm| text::same_word(type_of(*arm), &named));
    arm.unwrap_or(if formation.is_cavalry() { Arm::Cavalry } else { Arm::Infantry })
}

fn joins(piece: &PieceView, formation: &DeployedFormation) -> bool {
    let arm = arm_of(piece, formation);
    piece.parent.as_ref() == Some(&formation.id)
        && arm != Arm::Artillery
        && (arm == Arm::Infantry) != formation.is_cavalry()
}

/// The keys of `result` under which a formation's units go. Players may have formed it afresh on the table.
fn fates(
    formation: &DeployedFormation,
    fought: &View,
    added: &[&PieceView],
    fresh: u32,
) -> Result<Vec<(&'static str, Id)>, Refusal> {
    let issued = formation.units.iter().map(|unit| (unit.id.clone(), unit.arm, fought.piece(&unit.id)));
    let new = (formation.units.len() + 1..).zip(added.iter().filter(|piece| joins(piece, formation)));
    let new = new
        .map(|(number, piece)| (Id::new(&format!("{}{number}", formation.id)), arm_of(piece, formation), Some(*piece)));
    let units = issued.chain(new).collect_vec();
    let formed = total(
        units
            .iter()
            .filter(|(_, arm, _)| *arm != Arm::Artillery)
            .filter_map(|(_, _, piece)| Some((*piece)?.strength?.full)),
    );
    if formed > formation.ui() {
        let DeployedFormation { id, name, .. } = formation;
        let why = format!("the units of {id} ({name}) began with {formed} UI, but it brought only {}", formation.ui());
        return Err(Refusal::new(format!("{why}: give each its true size with `set UNIT full=N`")));
    }
    let mut fates = Vec::new();
    for (place, (id, arm, piece)) in units.into_iter().enumerate() {
        let is_new = place >= formation.units.len();
        // If nobody is missing, a unit that was removed has gone to make up the others.
        let is_merged =
            piece.is_none_or(|it| it.strength.is_none()) && arm != Arm::Artillery && formed == formation.ui();
        let fate = if is_merged { (arm == Arm::LightCavalry).then_some("spent") } else { fate(arm, piece, fresh) };
        let origin = is_new.then_some(if arm == Arm::LightCavalry { "added-light" } else { "added" });
        fates.extend(origin.into_iter().chain(fate).map(|key| (key, id.clone())));
    }
    Ok(fates)
}

/// The key of `result` under which a unit goes, if any. One that was removed from the game is broken.
fn fate(arm: Arm, piece: Option<&PieceView>, fresh: u32) -> Option<&'static str> {
    let standing = piece.filter(|piece| piece.in_play && piece.markers.iter().all(|marker| marker.name != ROUTED));
    let strength = standing.and_then(|piece| piece.strength).unwrap_or_default();
    match (strength.left, arm) {
        (0, _) => Some("broken"),
        (left, Arm::Infantry) if left < strength.full => Some("hurt"),
        (left, Arm::LightCavalry) if left < fresh => Some("spent"),
        _ => None,
    }
}
