//! Where a retreat can go.

use itertools::Itertools;

use super::{Battle, Duty, OwedMove};
use crate::engine::Id;
use crate::systems::peninsular::data::{Alliance, Area, Feature, Link, LinkFeature, Path};
use crate::systems::peninsular::pieces::Force;
use crate::systems::peninsular::{Theatre, obstacles, sieges};

/// One way in which a retreat could end.
pub struct Ending<'m> {
    /// The areas entered. It passes by the one through which it breaks out.
    pub path: Path<'m>,
    pub end: &'m Area,
    pub gap: Option<&'m Area>,
    pub into_fortress: bool,
}

/// Whether troops who are falling back can take this step.
pub fn is_free(world: &Theatre, alliance: Alliance, area: &Area, link: &Link) -> bool {
    is_land(world, alliance, area, link)
        && !world.is_occupied_by(&area.id, alliance.enemy())
        && !obstacles::must_invest(world, area, alliance)
}

/// Whether they could take it if no enemy stood in the way.
fn is_land(world: &Theatre, alliance: Alliance, area: &Area, link: &Link) -> bool {
    !link.is(LinkFeature::Sea) && (!area.is(Feature::Impregnable) || world.holder(area) == Some(alliance))
}

/// The area that the winner will take, which the beaten must leave and may not enter.
pub fn lost_ground(world: &Theatre, owed_move: &OwedMove) -> Option<Id> {
    let battle =
        world.find::<Battle>(&owed_move.battle).filter(|it| owed_move.duty == Duty::Retreat && !it.is_assault)?;
    Some(battle.area().clone())
}

/// The ways out of a force's area, other than into the ground that has been lost.
fn exits<'m>(world: &Theatre<'m>, force: &Force, owed_move: &OwedMove) -> Vec<(&'m Area, &'m Link)> {
    let lost = lost_ground(world, owed_move);
    world.map().neighbours(&force.area).filter(|(area, _)| Some(&area.id) != lost.as_ref()).collect()
}

fn is_surrounded(world: &Theatre, force: &Force, owed_move: &OwedMove) -> bool {
    exits(world, force, owed_move).iter().all(|(area, link)| !is_free(world, force.alliance, area, link))
}

/// The areas through which a surrounded force is strong enough to break out.
pub fn gaps(world: &Theatre, force: &Force, owed_move: &OwedMove) -> Vec<Id> {
    let enemy_ui =
        |area: &Area| world.ui_of_all(&world.forces_where(|it| it.area == area.id && it.alliance != force.alliance));
    let exits = exits(world, force, owed_move).into_iter().filter(|_| is_surrounded(world, force, owed_move));
    let gaps =
        exits.filter(|(area, link)| is_land(world, force.alliance, area, link) && enemy_ui(area) < world.ui(force));
    gaps.map(|(area, _)| area.id.clone()).collect()
}

/// A path to each area within `steps`, each step further from the battle. It shuns the enemy's key areas if it can.
fn outward<'m>(world: &Theatre<'m>, force: &Force, battlefield: &Id, from: &'m Area, steps: u32) -> Vec<Path<'m>> {
    let distances = world.map().distances(battlefield);
    let search = |may_enter_key: bool| {
        let (mut found, mut frontier) = (Vec::new(), vec![Path::new()]);
        for _ in 0..steps {
            let onward = frontier.iter().flat_map(|path| {
                let here = path.last().copied().unwrap_or(from);
                let open = world.map().neighbours(&here.id).filter(|(to, link)| {
                    let is_enemys_key = to.is(Feature::Key) && world.holder(to) == Some(force.alliance.enemy());
                    distances.get(&to.id) > distances.get(&here.id)
                        && to.id != force.area
                        && is_free(world, force.alliance, to, link)
                        && (may_enter_key || !is_enemys_key)
                });
                open.map(|(to, _)| path.iter().copied().chain([to]).collect_vec()).collect_vec()
            });
            frontier = onward.unique_by(|path| path.last().map(|area| &area.id)).collect();
            found.extend(frontier.iter().cloned());
        }
        found
    };
    Some(search(false)).filter(|paths| !paths.is_empty()).unwrap_or_else(|| search(true))
}

/// Every way in which the retreat could end, those nearest to supply first and fortresses last.
pub fn endings<'m>(world: &Theatre<'m>, force: &Force, owed_move: &OwedMove) -> Vec<Ending<'m>> {
    let (map, areas) = (world.map(), owed_move.areas.unwrap_or(0));
    let Some(here) = map.find(&force.area) else { return Vec::new() };
    let battlefield = world.find::<Battle>(&owed_move.battle).map_or_else(|| here.id.clone(), |it| it.area().clone());
    let way =
        |path: Path<'m>, gap, into_fortress| Ending { end: path.last().unwrap_or(&here), path, gap, into_fortress };
    let furthest = |paths: Vec<Path<'m>>| paths.into_iter().max_set_by_key(Vec::len);
    let within_reach = outward(world, force, &battlefield, here, areas);
    let mut ways = if !within_reach.is_empty() {
        furthest(within_reach.clone()).into_iter().map(|path| way(path, None, false)).collect_vec()
    } else if areas == 0 || owed_move.duty == Duty::FallBack || !is_surrounded(world, force, owed_move) {
        vec![way(Vec::new(), None, false)]
    } else {
        let beyond = |gap| furthest(outward(world, force, &battlefield, gap, (areas - 1).max(1)));
        let gaps = owed_move.gaps.iter().filter_map(|id| map.find(id));
        gaps.flat_map(|gap| beyond(gap).into_iter().map(move |path| way(path, Some(gap), false))).collect()
    };
    ways.sort_by_cached_key(|way| links_to_safety(world, force, None, way.end));
    let alone = [force.clone().into()];
    let havens = [Vec::new()].into_iter().chain(within_reach).map(|path| way(path, None, true));
    ways.extend(havens.filter(|way| !force.veiled && sieges::why_no_room(world, &alone, way.end).is_none()));
    ways
}

/// How far an area is from a `goal` or, with none, from a force's nearest fortress or capital.
pub fn links_to_safety(world: &Theatre, force: &Force, goal: Option<&Id>, from: &Area) -> Option<usize> {
    let is_source = |area: &Area| area.gives_supply() && world.holder(area) == Some(force.alliance);
    let is_safe = |area: &Area| goal.map_or_else(|| is_source(area), |goal| area.id == *goal);
    world.map().nearest(&from.id, is_safe).map(|(_, links)| links)
}
