//! Where a force can get to with its dice, and the exact chance of each place.

use std::collections::VecDeque;

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::data::{Area, Link, MOST_DICE, Path};
use super::pieces::Force;
use super::{Theatre, obstacles, section};
use crate::engine::{Die, Id, Refusal};

/// Chances that differ by less are the same chance, worked out in another order.
const ROUNDING: f64 = 1e-12;

#[derive(Clone)]
pub struct Approach<'m> {
    pub path: Path<'m>,
    /// The chance of having arrived after no dice, after one, and so on.
    arrived: Vec<f64>,
}

impl<'m> Approach<'m> {
    pub fn chance(&self) -> f64 {
        self.arrived.last().copied().unwrap_or(0.0)
    }

    /// This way and one more step, which each die takes with the chance `each`.
    fn then(&self, area: &'m Area, each: f64) -> Self {
        let arrived = self.arrived.iter().scan(0.0, |beyond, here| {
            let now = *beyond;
            *beyond += (here - *beyond) * each;
            Some(now)
        });
        Self { path: self.path.iter().copied().chain([area]).collect(), arrived: arrived.collect() }
    }

    fn is_as_quick_as(&self, other: &Self) -> bool {
        self.arrived.iter().zip(&other.arrived).all(|(this, that)| this + ROUNDING >= *that)
    }
}

pub fn is_open(world: &Theatre, force: &Force, from: &Area, to: &Area, link: &Link) -> bool {
    obstacles::obstacle(world, force, from, to, link).is_none()
        && obstacles::secret_obstacle(world, force, from, to).is_none()
}

/// The likeliest way to each area that `dice` could reach, likeliest first.
pub fn likeliest<'m>(world: &Theatre<'m>, force: &Force, dice: u32) -> Vec<Approach<'m>> {
    let map = world.map();
    let Some(start) = map.find(&force.area) else { return Vec::new() };
    // A way that is slower to one area may yet be the best to another, so all that nothing beats are kept.
    let mut kept: FxHashMap<&Id, Vec<Approach>> = FxHashMap::default();
    let mut exits: FxHashMap<&Id, Vec<(&Area, f64)>> = FxHashMap::default();
    let mut queue =
        VecDeque::from([Approach { path: Vec::new(), arrived: vec![1.0; dice.min(MOST_DICE) as usize + 1] }]);
    while let Some(way) = queue.pop_front() {
        let from = way.path.last().copied().unwrap_or(start);
        for (to, each) in exits.entry(&from.id).or_insert_with(|| steps_from(world, force, from)) {
            let longer = way.then(to, *each);
            let rivals = kept.entry(&to.id).or_default();
            if longer.chance() > 0.0 && to.id != start.id && !rivals.iter().any(|it| it.is_as_quick_as(&longer)) {
                rivals.push(longer.clone());
                // Whether it can get past a garrison depends on the garrison's strength, which is a secret.
                let may_halt =
                    obstacles::must_invest(world, to, force.alliance) && !world.garrison_of(&to.id).is_empty();
                queue.extend((!may_halt).then_some(longer));
            }
        }
    }
    let likelier = |a: &Approach, b: &Approach| b.chance().total_cmp(&a.chance());
    let best = map.areas.iter().filter_map(|area| kept.remove(&area.id)?.into_iter().min_by(likelier));
    best.sorted_by(likelier).collect()
}

fn steps_from<'m>(world: &Theatre<'m>, force: &Force, from: &Area) -> Vec<(&'m Area, f64)> {
    let open = world.map().neighbours(&from.id).filter(|(to, link)| is_open(world, force, from, to, link));
    let chance = |needs| {
        let die = Die::D6.one().at_least(needs);
        f64::from(Die::D6.faces().map(|face| die.score(face)).sum::<u32>()) / f64::from(Die::D6.sides())
    };
    open.map(|(to, link)| (to, chance(obstacles::needs(world, to, link)))).collect()
}

/// The likeliest route to a goal or, if the dice cannot reach it, the shortest towards it.
///
/// It goes by what everyone can see, so that the route taken gives nothing away.
pub fn route_to<'m>(world: &Theatre<'m>, force: &Force, goal: &Area) -> Result<Path<'m>, Refusal> {
    if force.area == goal.id {
        return Err(Refusal::under(section::MOVEMENT, format!("{force} is already at {goal}")));
    }
    let seen = Force { veiled: true, ..force.clone() };
    let here = world.map().area(&force.area)?;
    let ends_there = |path: &Path| path.last().is_some_and(|area| area.id == goal.id);
    let shortest = || {
        let open = |to: &Area, link: &Link| to.id == goal.id || is_open(world, &seen, here, to, link);
        world.map().path_to(&here.id, open, |area| area.id == goal.id)
    };
    let route = likeliest(world, &seen, force.dice).into_iter().map(|way| way.path).find(ends_there).or_else(shortest);
    route.ok_or_else(|| Refusal::under(section::MOVEMENT, format!("{force} has no open way to {goal}")))
}
