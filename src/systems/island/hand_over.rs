//! A battle on its way to the table as a `simon` scenario, and on its way back as a line.

use itertools::Itertools;

use super::map::{Map, Sector};
use super::pieces::{Battle, tally};
use super::tables::STAND_INS;
use super::{GOVERNMENT, Island, REBELS};
use crate::engine::{self, Id, Line, Refusal, Rules, Scenario, ScenarioSide, View, World};
use crate::systems::simon::Simon;

/// The width of each third of the sketch.
const COLUMN: usize = 24;

pub fn offer(world: &World<Island>, battle: &Battle) -> Option<engine::Battle> {
    let sector = world.sector_of(battle).ok()?;
    let side = |id: &str| ScenarioSide { id: id.into(), name: world.title_of(&id.into()), ..ScenarioSide::default() };
    let scenario = Scenario {
        title: format!("The battle of {} ({battle})", battle.title()),
        summary: format!("The rising in sector {}, {}.", sector.number, sector.name),
        briefing: briefing(world, battle, sector),
        map: sketch(&world.tables().map, sector, battle.road),
        sides: vec![side(GOVERNMENT), side(REBELS)],
        attacker: Some(GOVERNMENT.into()),
        settings: [("rules".to_owned(), battle.rules.to_string())].into(),
        forces: forces(world, battle).iter().join("\n"),
        ..Scenario::empty(Simon::ID)
    };
    Some(engine::Battle { id: battle.id.clone(), scenario, form: Line::new("result").word(battle) })
}

fn briefing(world: &World<Island>, battle: &Battle, sector: &Sector) -> String {
    let road = match battle.road {
        Some(road) => format!("the road {}", world.tables().map.road_name(sector, road)),
        None => format!("a road that is still to be diced for, with `road {battle}` in the campaign"),
    };
    let opening = format!("The rebels have risen in sector {}, {} ({}).", sector.number, sector.name, sector.terrain);
    let government = format!("The government brings {}, and enters by {road}.", tally(world.government_force()));
    let closing = format!("The winner holds the sector. The officers are Galloper's stand-in, in {STAND_INS}.");
    [opening].into_iter().chain(world.districts(battle)).chain([government, closing]).join("\n")
}

/// The towns in the middle, and each road at its point of the compass.
fn sketch(map: &Map, sector: &Sector, entry: Option<u32>) -> String {
    let roads = |bearing: &str| {
        let ends =
            sector.roads.iter().filter_map(|road| map.sector(*road)).filter(|end| sector.bearing(end) == bearing);
        ends.map(|end| if Some(end.number) == entry { format!("*{}*", end.name) } else { end.name.clone() }).join(", ")
    };
    let towns = sector.towns.iter().map(|town| format!("[{town}]")).join(" ");
    let rows = [
        [roads("north-west"), roads("north"), roads("north-east")],
        [roads("west"), towns, roads("east")],
        [roads("south-west"), roads("south"), roads("south-east")],
    ];
    let edge = format!("+{}+", "-".repeat(3 * COLUMN));
    let gap = format!("\n|{}|\n", " ".repeat(3 * COLUMN));
    let rows =
        rows.iter().map(|[west, middle, east]| format!("|{west:<COLUMN$}{middle:^COLUMN$}{east:>COLUMN$}|")).join(&gap);
    format!("{edge}\n{rows}\n{edge}\nNorth is up. Roads lead to the sectors named; * marks the government's.")
}

/// The handles of a side's companies: G1, G2 for the government and R1, R2 for the rebels.
fn handles(side: &str) -> impl Iterator<Item = Id> + use<> {
    let initial = if side == REBELS { 'R' } else { 'G' };
    (1..).map(move |number: u32| Id::new(&format!("{initial}{number}")))
}

fn forces(world: &World<Island>, battle: &Battle) -> Vec<Line> {
    let add = |kind, id, side| Line::new("add").word(kind).word(id).key("side", side);
    let government = handles(GOVERNMENT).zip(world.government_force());
    let government = government.map(|(id, arm)| add("unit", id, GOVERNMENT).key("type", arm));
    let rebels = handles(REBELS).zip(world.deployment(battle));
    let rebels =
        rebels.map(|(id, (arm, town))| add("unit", id, REBELS).key("type", arm).key("name", format!("{town} {arm}")));
    let officers = [GOVERNMENT, REBELS].into_iter().cartesian_product(1..=world.tables().stand_ins.officers);
    let officers = officers.map(|(side, number)| add("leader", Id::new(&format!("{side}-officer{number}")), side));
    government.chain(rebels).chain(officers).collect()
}

/// The briefing does not count, since the road may be diced for after the game has been opened.
pub fn is_battle(world: &World<Island>, id: &Id, fought: &Scenario) -> bool {
    let Some(ours) = world.find::<Battle>(id).and_then(|battle| offer(world, &battle)) else { return false };
    let ours = ours.scenario;
    (&ours.title, &ours.forces, &ours.settings) == (&fought.title, &fought.forces, &fought.settings)
}

pub fn result_line(world: &World<Island>, id: &Id, fought: &View) -> Result<Line, Refusal> {
    let battle = world.get::<Battle>(id)?;
    let over = fought.over.as_ref().ok_or_else(|| Refusal::new("the battle is not over: `finish` ends it"))?;
    let lost = |side, brought| {
        handles(side).take(brought).filter(|id| fought.piece(id).is_some_and(|company| !company.in_play)).count()
    };
    let line = Line::new("result")
        .word(&battle)
        .key("winner", over.winner.as_ref().map_or("draw", Id::as_str))
        .key("bounds", fought.turn)
        .key("bol-lost", lost(REBELS, world.rebel_force(&battle).len()))
        .key("lg-lost", lost(GOVERNMENT, world.government_force().len()));
    Ok(line)
}
