//! Where each group starts. Blanks are placed as troops would be, and all go down in one step, in no telling order.

use itertools::Itertools;

use super::appraisal::Appraisal;
use super::plan::Purpose;
use crate::engine::{Area, Edge, Footing, Line, Proposal, Shelter, Spot, Troop, TroopKind, Undeployed, Way};

/// The spots that are tried for each group, besides the places in its zone.
const TRIES: u32 = 24;

/// The inches that a command needs to itself.
const FRONTAGE: f32 = 10.0;

/// A side's whole advance may lean this many inches to one wing.
const WING: f32 = 14.0;

/// What each of these is worth, in inches nearer the goal.
const COVER: f32 = 6.0;
const FIELD_OF_FIRE: f32 = 14.0;
const LUCK: f32 = 6.0;

pub fn deploy(appraisal: &Appraisal) -> Option<Proposal> {
    let outlook = appraisal.outlook;
    let mut placed = Vec::<(&Undeployed, Spot)>::new();
    for group in outlook.undeployed.iter().sorted_by_key(|group| group.post.is_none()) {
        let lead = appraisal.ours().filter(|troop| troop.is_in_sight()).find(|troop| troop.group == group.group);
        // A unit that takes its own orders is still placed with its command.
        let lead = lead.or_else(|| appraisal.ours().find(|troop| troop.command.as_ref() == Some(&group.group)));
        let spots = candidates(appraisal, group);
        let scored = spots.into_iter().map(|spot| {
            let crowding: f32 = placed.iter().map(|(_, other)| (FRONTAGE - other.distance(spot)).max(0.0)).sum();
            let luck = LUCK * appraisal.lot(format_args!("spot {} {spot}", group.group));
            (spot, lead.map_or(0.0, |lead| merit(appraisal, lead, spot)) + luck - 2.0 * crowding)
        });
        let best = scored.max_by(|one, other| one.1.total_cmp(&other.1));
        placed.push((group, best.map_or(outlook.survey.terrain.edge(&outlook.side).zone.at, |(spot, _)| spot)));
    }
    let placed = placed.into_iter().sorted_by_key(|(group, _)| &group.handle);
    let lines = placed.map(|(group, spot)| Line::new("at").word(&group.handle).word(spot)).collect_vec();
    (!lines.is_empty()).then(|| Proposal::new(lines).because("Galloper deploys its side."))
}

fn candidates(appraisal: &Appraisal, group: &Undeployed) -> Vec<Spot> {
    let terrain = appraisal.outlook.survey.terrain;
    let home = terrain.edge(&appraisal.outlook.side);
    let edge = Edge { zone: group.post.unwrap_or(home.zone), ..home };
    let lot = |what, nth| appraisal.lot(format_args!("{what} {} {nth}", group.group));
    // Half are on the front line, where an attacker will want to be.
    let through = |nth| if nth % 2 == 0 && group.post.is_none() { 1.0 } else { lot("through", nth) };
    let across = |nth| if group.post.is_some() { 0.35 + 0.3 * lot("across", nth) } else { lot("across", nth) };
    let drawn = (0..TRIES).map(|nth| edge.spot(across(nth), through(nth)));
    let places = terrain.places.iter().map(|place| place.at).filter(|at| edge.zone.contains(*at));
    let is_passable = |spot: &Spot| terrain.places_at(*spot).all(|place| place.going < Footing::Impassable);
    drawn.chain(places.filter(|_| group.post.is_none())).filter(is_passable).collect()
}

/// In inches nearer its goal.
fn merit(appraisal: &Appraisal, lead: &Troop, spot: Spot) -> f32 {
    let terrain = appraisal.outlook.survey.terrain;
    let Some(goal) = appraisal.goal_of(lead) else { return 0.0 };
    let home = terrain.edge(&appraisal.outlook.side);
    let is_at_home = goal.purpose == Purpose::Keep;
    let wing = if is_at_home { 0.0 } else { WING * (2.0 * appraisal.lot("wing") - 1.0) };
    let aim = Area { at: terrain.table.nearest(goal.area.at + home.right() * wing), ..goal.area };
    let inches = terrain.way(spot, aim.nearest(spot), lead.barred_by).as_ref().map_or(1000.0, Way::length);
    let watched = if is_at_home { goal.area.at + home.forward * 18.0 } else { goal.area.at };
    let sees = terrain.sees(spot, terrain.table.nearest(watched));
    let cover =
        COVER * (terrain.shelter_at(spot) as u8 - Shelter::Open as u8) as f32 * if is_at_home { 1.0 } else { 0.3 };
    match lead.kind {
        TroopKind::Gun if sees => FIELD_OF_FIRE + f32::from(terrain.height_at(spot)) * COVER + cover - inches / 3.0,
        TroopKind::Gun => cover - inches / 3.0,
        _ => cover - inches,
    }
}
