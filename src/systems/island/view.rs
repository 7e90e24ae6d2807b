//! What the screen shows: the diary, the map with who holds what, and the battles that wait.

use itertools::Itertools;

use super::army::Duty;
use super::map::Sector;
use super::pieces::{Battle, Piece, Side, Verdict, tally};
use super::{Island, REBELS, ending, hand_over};
use crate::battle;
use crate::engine::{
    GridRow, Id, Inspection, Map, MapPlace, Panel, PieceView, Pin, Point, Rank, Stroke, StrokeKind, Value, View,
    Viewer, World, text,
};

/// The words for terrain that a map draws as rough.
const ROUGH: [&str; 6] = ["hills", "mountains", "cliffs", "moor", "forest", "marsh"];

pub fn lay_out(world: &World<Island>, viewer: &Viewer) -> View {
    let mut view = battle::view(world, viewer);

    let rebel_sectors = world.tables().map.sectors.iter().filter(|sector| world.holder(sector.number).is(REBELS));
    view.caption =
        world.sides().map(|side| format!("{} {}", world.title_of(side), world.sectors_held(side))).join(", ");
    view.panels = vec![diary(world), Panel::lines(&world.tables().map.name, standings(world))];
    view.map = Some(map(world));
    view.battles = world.waiting().filter_map(|battle| hand_over::offer(world, battle)).collect();
    view.fields = vec![("rebel-sectors".into(), Value::from(rebel_sectors.map(|sector| sector.number).collect_vec()))];
    if !view.battles.is_empty() {
        let waiting = text::listed(view.battles.iter().map(|battle| &battle.id), "and");
        view.reminders.push(format!("To be fought, here or elsewhere: {waiting}."));
    }
    view.about.victory.push("The winner of a battle holds its sector.".to_owned());
    match &world.tables().war {
        Some(war) => {
            view.about.victory.extend(ending::rule(world, war));
            view.caption = format!(
                "Turn {} of {}. The rebels hold {} of the {} towns that they need",
                view.turn,
                war.turns,
                world.rebel_towns(),
                war.towns
            );
        }
        None => view.about.victory.push("The campaign lasts until the players end it.".to_owned()),
    }
    let duties = world.duties(None);
    let companies = view.pieces.iter_mut().filter(|piece| piece.kind == "company");
    for (piece, (_, duty)) in companies.zip(&duties) {
        piece.in_play = *duty != Duty::Lost;
        piece.status = duty.word();
        piece.tag = if *duty == Duty::Ready { String::new() } else { duty.to_string() };
    }
    view
}

pub fn standings(world: &World<Island>) -> Vec<String> {
    world.all::<Side>().map(|side| format!("{}: {}.", side.title(), standing(world, side))).collect()
}

fn standing(world: &World<Island>, side: &Side) -> String {
    let sectors = text::counted(world.sectors_held(&side.id), "sector", "sectors");
    if side.banked.is_empty() { sectors } else { format!("{sectors}; {} banked", tally(side.banked.iter().copied())) }
}

/// Latest first, so that a short panel shows what matters now.
fn diary(world: &World<Island>) -> Panel {
    let rows = world.all::<Battle>().collect_vec().into_iter().rev().map(|battle| {
        let figure = |read: fn(&Verdict) -> Option<u32>| {
            battle.result.as_ref().and_then(read).map_or("-".to_owned(), |figure| figure.to_string())
        };
        let cells = [
            battle.id.to_string(),
            battle.turn.to_string(),
            battle.rules.to_string(),
            battle.result.as_ref().map_or("waiting".to_owned(), |result| result.winner_or_draw().to_string()),
            figure(|result| result.bounds),
            format!("{}/{}", figure(|result| result.rebels_lost), world.rebel_force(battle).len()),
            format!("{}/{}", figure(|result| result.government_lost), world.government_force(battle).len()),
            battle.title().to_owned(),
        ];
        GridRow { urgent: battle.result.is_none(), ..GridRow::of(&battle.id, cells) }
    });
    Panel::grid("Diary", &["battle", "turn", "rules", "winner", "bounds", "bol lost", "lg lost", "at"], rows)
}

fn map(world: &World<Island>) -> Map {
    let island = &world.tables().map;
    let coast = Stroke { kind: StrokeKind::Coast, points: island.coast.iter().map(|&(x, y)| Point { x, y }).collect() };
    let roads = island.sectors.iter().flat_map(|from| {
        let ends = from.roads.iter().filter(|road| **road > from.number).filter_map(|road| island.sector(*road));
        ends.map(|to| Stroke { kind: StrokeKind::Road, points: vec![from.at(), to.at()] })
    });
    let pins = world.waiting().filter_map(|battle| {
        let place = world.sector_of(battle).ok()?.id();
        Some(Pin {
            piece: battle.id.clone(),
            place,
            label: "Rising".to_owned(),
            holder: world.title_of(&REBELS.into()),
        })
    });
    let pins = pins.collect_vec();
    Map {
        strokes: roads.chain([coast]).collect(),
        places: island.sectors.iter().map(|sector| place(world, sector)).collect(),
        focus: pins.last().map(|pin| pin.place.clone()),
        battlefields: world.all::<Battle>().filter_map(|it| Some(world.sector_of(it).ok()?.id())).unique().collect(),
        pins,
    }
}

fn place(world: &World<Island>, sector: &Sector) -> MapPlace {
    MapPlace {
        id: sector.id(),
        name: format!("{} {}", sector.number, sector.name),
        at: sector.at(),
        rank: if sector.towns.len() > 1 { Rank::Key } else { Rank::Minor },
        is_rough: ROUGH.contains(&sector.terrain.as_str()),
        holder: Some(world.title_of(&world.holder(sector.number))),
        summary: format!("{}, with {}", sector.terrain, text::listed(&sector.towns, "and")),
    }
}

/// Notes on a battle, or on the sector with this number.
pub fn inspect(world: &World<Island>, id: &Id) -> Inspection {
    let (island, battle) = (&world.tables().map, world.find::<Battle>(id));
    let number = battle.as_ref().map(|battle| battle.sector).or_else(|| id.as_str().parse().ok());
    let Some(sector) = number.and_then(|number| island.sector(number)) else { return Inspection::default() };
    let holder = world.title_of(&world.holder(sector.number));
    let mut notes =
        vec![format!("Sector {}, {} ({}), is held by {holder}.", sector.number, sector.name, sector.terrain)];
    if let Some(battle) = &battle {
        let road = battle.road.map_or("still to be diced for".to_owned(), |road| island.road_name(sector, road));
        notes.extend(world.districts(battle));
        let force = Some(tally(world.government_force(battle))).filter(|force| !force.is_empty());
        notes.push(format!("The government brings {}; its road is {road}.", force.unwrap_or("nobody yet".to_owned())));
    }
    let history = world.all::<Battle>().filter(|battle| battle.sector == sector.number);
    notes.extend(history.map(|battle| format!("{battle}: {}.", story(world, battle))));
    Inspection { notes, ..Inspection::default() }
}

fn story(world: &World<Island>, battle: &Battle) -> String {
    let Some(result) = &battle.result else { return format!("waiting, under {}", battle.rules) };
    let outcome = result.winner.as_ref().map_or("drawn".to_owned(), |side| format!("won by {}", world.title_of(side)));
    let bounds = result.bounds.map(|bounds| format!(" in {}", text::counted(bounds, "bound", "bounds")));
    format!("{outcome}{}", bounds.unwrap_or_default())
}

pub fn describe(world: &World<Island>, piece: &Piece, view: &mut PieceView) {
    match piece {
        Piece::Side(side) => view.summary = standing(world, side),
        Piece::Battle(battle) => (view.tag, view.summary) = (battle.rules.to_string(), story(world, battle)),
        Piece::Company(company) => view.summary = company.kind_in_words(),
        Piece::Seat(_) => {}
    }
}
