//! A battle on its way to the table as a `simon` scenario, and on its way back as a line.

use itertools::Itertools;

use super::map::{Map, Sector};
use super::pieces::{Battle, tally};
use super::tables::STAND_INS;
use super::{GOVERNMENT, Island, REBELS};
use crate::engine::{self, Id, Line, Refusal, Rules, Scenario, ScenarioSide, View, World};
use crate::systems::simon::{Arm, SURE_REACTIONS, Simon, Weight};

/// The width of each third of the sketch.
const COLUMN: usize = 24;

pub fn offer(world: &World<Island>, battle: &Battle) -> Option<engine::Battle> {
    let sector = world.sector_of(battle).ok().filter(|_| !world.government_force(battle).is_empty())?;
    let side = |id: &str| ScenarioSide { id: id.into(), name: world.title_of(&id.into()), ..ScenarioSide::default() };
    let scenario = Scenario {
        title: format!("The battle of {} ({battle})", battle.title()),
        summary: format!("The rising in sector {}, {}.", sector.number, sector.name),
        briefing: briefing(world, battle, sector),
        map: sketch(&world.tables().map, sector, battle.road),
        sides: vec![side(GOVERNMENT), side(REBELS)],
        attacker: Some(GOVERNMENT.into()),
        settings: [("rules", battle.rules.to_string())]
            .into_iter()
            .chain(battle.sure_reactions.then(|| (SURE_REACTIONS, "yes".to_owned())))
            .map(|(name, value)| (name.to_owned(), value))
            .collect(),
        forces: forces(world, battle).iter().join("\n"),
        ..Scenario::empty(Simon::ID)
    };
    Some(engine::Battle {
        id: battle.id.clone(),
        scenario,
        form: Line::new("result").word(battle),
        can_be_resolved: true,
    })
}

fn briefing(world: &World<Island>, battle: &Battle, sector: &Sector) -> String {
    let road = match battle.road {
        Some(road) => format!("the road {}", world.tables().map.road_name(sector, road)),
        None => format!("a road that is still to be diced for, with `road {battle}` in the campaign"),
    };
    let opening = format!("The rebels have risen in sector {}, {} ({}).", sector.number, sector.name, sector.terrain);
    let government = format!("The government brings {}, and enters by {road}.", tally(world.government_force(battle)));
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

pub fn is_a_rebel_handle(id: &Id) -> bool {
    id.as_str().strip_prefix(['R', 'r']).is_some_and(|number| number.parse::<u32>().is_ok())
}

fn government_ids(world: &World<Island>, battle: &Battle) -> Vec<Id> {
    match world.tables().war {
        Some(_) => world.sent_to(battle).iter().map(|company| company.id.clone()).collect(),
        None => handles(GOVERNMENT).take(world.government_force(battle).len()).collect(),
    }
}

fn equipped(line: Line, weight: Weight, has_heavy_weapons: bool, is_reserve: bool) -> Line {
    let keys = [
        (weight != Weight::Medium, "weight", weight.word()),
        (has_heavy_weapons, "heavy-weapons", "yes"),
        (is_reserve, "reserve", "yes"),
    ];
    keys.into_iter().filter(|(applies, ..)| *applies).fold(line, |line, (_, key, value)| line.key(key, value))
}

fn forces(world: &World<Island>, battle: &Battle) -> Vec<Line> {
    let add = |kind, id, side| Line::new("add").word(kind).word(id).key("side", side);
    let (war, sent) = (world.tables().war.as_ref(), world.sent_to(battle));
    let government = government_ids(world, battle).into_iter().zip(world.government_force(battle)).enumerate().map(
        |(place, (id, arm))| {
            let line = add("unit", id, GOVERNMENT).key("type", arm);
            let Some((war, company)) = war.zip(sent.get(place)) else { return line };
            let is_reserve = place >= war.on_the_table as usize;
            equipped(line.key("name", company.title()), company.weight, company.heavy_weapons, is_reserve)
        },
    );
    let deployment = world.deployment(battle);
    let rebels = handles(REBELS).zip(deployment.iter().enumerate()).map(|(id, (place, &(arm, town)))| {
        let line = add("unit", id, REBELS).key("type", arm).key("name", format!("{town} {arm}"));
        let Some(war) = war else { return line };
        let alike = |companies: &[(Arm, &String)]| companies.iter().filter(|(other, _)| *other == arm).count() as u32;
        let (before, from_here) = deployment.split_at(place);
        let (before, after, is_infantry) = (alike(before), alike(from_here) - 1, arm == Arm::Infantry);
        let weight = if arm == Arm::Tank && before < war.rebel_light_tanks { Weight::Light } else { Weight::Medium };
        equipped(
            line,
            weight,
            is_infantry && before < war.rebel_heavy_weapons,
            is_infantry && before > 0 && after < war.rebel_reserves,
        )
    });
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
    let is_lost = |id: &Id| fought.piece(id).is_some_and(|company| !company.in_play && company.status != "withdrawn");
    let destroyed = government_ids(world, &battle).into_iter().filter(is_lost).collect_vec();
    let mut line = Line::new("result")
        .word(&battle)
        .key("winner", over.winner.as_ref().map_or("draw", Id::as_str))
        .key("bounds", fought.turn)
        .key("bol-lost", handles(REBELS).take(world.rebel_force(&battle).len()).filter(is_lost).count())
        .key("lg-lost", destroyed.len());
    if world.tables().war.is_some() && !destroyed.is_empty() {
        line.set("destroyed", destroyed.iter().join(","));
    }
    Ok(line)
}
