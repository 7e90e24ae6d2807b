//! What a side does before it chooses anything: tests, spotting, rallying, flak and driving the train.

use super::troops::AVERAGE_DIE;
use super::{Battlefield, Viewpoint};
use crate::battle::named;
use crate::engine::{Condition, Line, Proposal, Shelter, Troop, TroopKind};
use crate::systems::totw::prelude::*;
use crate::systems::totw::spotting::{self, Terrain};
use crate::systems::totw::tables::Sighting;
use crate::systems::totw::{aircraft, trains};

/// A look that needs more than this on the d10 is not worth the players' time.
const HARDEST_LOOK: u32 = 7;

/// A train stands and fires once it is this near the best spot on its line.
const NEAR_ENOUGH: f32 = 8.0;

const MOST_FLAK: usize = 3;

pub fn all(field: &Battlefield) -> Vec<Proposal> {
    let view = &field.view;
    let mut duties = view.turn_state().due.iter().filter_map(|it| due(view, it)).collect_vec();
    duties.extend(flak(field).into_iter().chain(too_close(field)));
    if view.turn_state().side.as_ref() == Some(view.side()) {
        duties.extend(itertools::chain!(spot(field), rally(view), drive_train(field)));
    }
    duties
}

fn due(view: &Viewpoint, due: &Due) -> Option<Proposal> {
    let (proposal, piece) = (view.own_due(due)?, view.piece_or_alias(due.pieces.first()?)?);
    Some(match due.verb.as_ref() {
        "reveal" => proposal.because(format_args!("{} is revealed: {}.", piece.handle(), due.why)),
        "waver" => {
            let units = view.members(&piece.id).filter_map(Unit::of).sorted_by_key(|unit| unit.strength);
            Proposal { wishes: units.map(|unit| vec![unit.id.to_string()]).collect(), ..proposal }
        }
        _ => proposal,
    })
}

/// The range from a spotter to a blind, what the blind is in, and whether the spotter is higher.
fn prospect(field: &Battlefield, spotter: &Troop, blind: &Troop) -> (Inches, Terrain, bool) {
    let (survey, terrain) = (field.outlook.survey, field.outlook.survey.terrain);
    let cover = match terrain.shelter_at(blind.at) {
        _ if terrain.places_at(blind.at).any(|place| place.blocks_sight) => Terrain::High,
        Shelter::Open => Terrain::Open,
        Shelter::Soft | Shelter::Hard => Terrain::Low,
    };
    let range = Inches::from(f64::from(survey.range(spotter.at, blind.at)));
    (range, cover, terrain.height_at(spotter.at) > terrain.height_at(blind.at))
}

/// A person may forget to ask for a blind that is too close to stay hidden (4.2), so Galloper owns up to it.
fn too_close(field: &Battlefield) -> Option<Proposal> {
    let view = &field.view;
    if view.common_settings().opponent.as_ref() != Some(view.side()) || !spotting::is_time_to_be_seen(view) {
        return None;
    }
    let sees = |enemy: &Troop, blind: &Troop| {
        let (range, cover, is_higher) = prospect(field, enemy, blind);
        let is_sure =
            matches!(spotting::sighting(view, range, cover, is_higher), Sighting::Auto | Sighting::Starred(_));
        is_sure && enemy.is_in_sight() && field.outlook.survey.sees(enemy.at, blind.at)
    };
    let seen = field.ours().filter(|blind| blind.is_blind && field.theirs().any(|enemy| sees(enemy, blind)));
    let seen = seen.sorted_by_key(|blind| &blind.handle).collect_vec();
    let reason = format!("Too close to stay hidden: {}.", text::listed(seen.iter().map(|blind| &blind.handle), "and"));
    (!seen.is_empty()).then(|| Proposal::new([Line::new("reveal").word(named(&seen))]).because(reason))
}

/// One roll at each blind in a go, from whoever is best placed. A blind that needs no roll is always seen.
fn spot(field: &Battlefield) -> Option<Proposal> {
    let (view, survey) = (&field.view, field.outlook.survey);
    let is_looking = |troop: &&Troop| view.base(&troop.id).is_ok_and(|piece| view.is_acting(piece));
    let spotters = field.ours().filter(|troop| troop.is_in_sight()).filter(is_looking).collect_vec();
    let look = |blind: &Troop, spotter: &Troop| {
        let (range, cover, is_higher) = prospect(field, spotter, blind);
        let needs = match spotting::sighting(view, range, cover, is_higher) {
            Sighting::Auto => 0,
            Sighting::Starred(needs) | Sighting::Needs(needs) if needs <= HARDEST_LOOK => needs,
            _ => return None,
        };
        let is_new = needs == 0 || !view.seating.has_named("spot", &blind.id);
        (is_new && survey.sees(spotter.at, blind.at)).then(|| (needs, range, cover, is_higher, spotter.handle.clone()))
    };
    let blinds = field.theirs().filter(|troop| troop.is_blind && is_time_for(view, &[Phase::Spotting]));
    let looks = blinds.filter_map(|it| Some((it, spotters.iter().filter_map(|spotter| look(it, spotter)).min()?)));
    let (lines, told): (Vec<_>, Vec<_>) = looks
        .map(|(blind, (_, range, cover, is_higher, spotter))| {
            let line = Line::new("spot").word(&blind.id).key("range", range).key("terrain", cover);
            (if is_higher { line.key("higher", "yes") } else { line }, (spotter, &blind.id))
        })
        .unzip();
    let spotters = told.iter().map(|(spotter, _)| spotter).unique().collect_vec();
    let (who, verb) = (text::listed(&spotters, "and"), if spotters.len() == 1 { "tries" } else { "try" });
    let reason = format!("{who} {verb} to spot {}.", text::listed(told.iter().map(|(_, blind)| blind), "and"));
    (!lines.is_empty()).then(|| Proposal::new(lines).because(reason))
}

/// An officer is taken to reach one of his own units in a go.
fn rally(view: &Viewpoint) -> Option<Proposal> {
    let acting = commands(view).filter(|command| command.is_of(view.side()) && view.is_acting(command));
    acting.filter(|_| is_time_for(view, &[Phase::Movement, Phase::Command])).find_map(|command| {
        let officer = command.living_officer(view)?;
        let is_busy = |unit: &Rc<Unit>| ["rally", "melee"].iter().any(|verb| view.seating.has_named(verb, &unit.id));
        let beaten = command.units(view).filter(|unit| unit.is_helpless() || unit.has(&marker::NO_ADVANCE));
        let unit = beaten.max_by_key(|unit| (unit.has(&marker::ROUTED), unit.strength))?;
        let reason = format!("{} goes to {unit} and rallies it.", officer.title());
        (!command.units(view).any(is_busy)).then(|| Proposal::new([Line::new("rally").word(&unit.id)]).because(reason))
    })
}

/// Nobody knows where the aircraft will strike, so the thickest knot of troops fires.
fn flak(field: &Battlefield) -> Option<Proposal> {
    let view = &field.view;
    let plane = field.theirs().find(|troop| troop.kind == TroopKind::Aircraft)?;
    let can_fire = |unit: Rc<Unit>| aircraft::has_flak(&unit) && !unit.is_helpless();
    let able = field.ours().filter(|troop| troop.is_in_sight() && view.find(&troop.id).is_some_and(can_fire));
    let (able, reach) = (able.collect_vec(), f32::from(view.tables().weapons.flak.reach));
    let around = |centre: &&Troop| {
        able.iter().copied().filter(|troop| troop.at.distance(centre.at) <= reach).take(MOST_FLAK).collect_vec()
    };
    let firers = able.iter().map(around).max_by_key(Vec::len).filter(|_| !view.seating.has_played("flak"))?;
    let who = text::listed(firers.iter().map(|troop| &troop.id), "and");
    let reason = format!("Flak from {who} meets {}, if it comes within {reach} inches of them.", plane.id);
    Some(Proposal::new([Line::new("flak").word(named(&firers)).word(&plane.id)]).because(reason))
}

/// It makes for the spot on its line that is nearest the enemy, and must slow down before it can fire.
fn drive_train(field: &Battlefield) -> Option<Proposal> {
    let view = &field.view;
    let is_ready = |train: &&Rc<Command>| {
        train.is_train() && train.is_of(view.side()) && view.is_acting(train) && train.sight == Sight::Seen
    };
    let mut ready = commands(view).filter(is_ready).filter(|_| is_time_for(view, &[Phase::Movement]));
    let train = ready.find(|train| !train.has(&marker::MOVED) && trains::cannot_run(view, train).is_none())?;
    let from = view.spot_of(view.piece(&train.id)?)?;
    let enemies = field.theirs().filter(|troop| troop.is_in_sight() && troop.condition != Condition::Beaten);
    let enemy = enemies.min_by_key(|troop| troop.at.distance(from) as u32)?;
    let to = view.terrain().nearest_on_railway(enemy.at)?;
    let reach = f32::from(view.tables().fire.bands.gun.effective);
    let has_a_shot = field.theirs().any(|it| it.at.distance(from) <= reach && field.outlook.survey.sees(from, it.at));
    let is_placed = has_a_shot || from.distance(to) < NEAR_ENOUGH || train.order == Order::Hold;
    let (least, most) = trains::speeds(view, train);
    let dice = if is_placed { least } else { ((from.distance(to) / AVERAGE_DIE / 2.0) as u32).clamp(least, most) };
    let reason = match is_placed {
        true => format!("{train} slows down: it fires only when it stands."),
        false => format!("{train} runs along the line towards {}: it has nothing to fire at here.", enemy.handle),
    };
    let line = Line::new("move").word(&train.id).key("throw", dice).key("to", to);
    (dice > 0 || train.speed > 0).then(|| Proposal::new([line]).because(reason))
}
