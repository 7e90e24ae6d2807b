//! Where troops might go, and what each would gain by it.

use std::rc::Rc;

use itertools::Itertools;

use super::Style;
use super::appraisal::Appraisal;
use super::choice::{Choice, subject};
use super::plan::{Goal, Purpose};
use crate::engine::{
    Action, Area, CONTACT, Footing, Id, Manner, Orders, Place, Shelter, Spot, Stake, Timing, Troop, TroopKind, Way,
    text,
};

/// The places that a group considers for cover or for their view.
const MOST_POSITIONS: usize = 3;

/// An enemy further than this cannot be brought within range by one move.
const WORTH_CLOSING: f32 = 30.0;

/// Troops this near an objective that they keep, or an enemy whom they engage, need go no nearer.
const AT_HAND: f32 = 4.0;

/// A troop goes with its group if it gains this share of what it would by going its own way.
const KEEPS_COMPANY: f32 = 0.4;

/// Somewhere to make for.
pub struct Heading<'a> {
    to: Id,
    area: Area,
    aim: Aim<'a>,
}

#[derive(Clone, Copy)]
pub enum Aim<'a> {
    /// Its group's goal, or a spot short of the enemies who bar the way there.
    Goal,
    Position(&'a Place),
    /// Out of the enemy's sight, behind this.
    Behind(&'a Place),
    /// Within range of this enemy.
    Enemy(&'a Troop),
    Safety,
}

/// One troop's move towards one heading.
#[derive(Clone, Copy)]
struct Leg {
    /// Over staying where it is.
    gain: f32,
    will_fire: bool,
}

/// All that a troop could do with its move.
pub struct Options<'a> {
    pub troop: &'a Troop,
    /// The value of the shot that it has if it stays.
    pub shot: f32,
    headings: Rc<[Heading<'a>]>,
    /// One for each heading; `None` where the move is not allowed or not worth making.
    legs: Vec<Option<Leg>>,
}

impl Options<'_> {
    pub fn best_gain(&self) -> f32 {
        self.legs.iter().flatten().map(|leg| leg.gain).fold(0.0, f32::max)
    }
}

impl<'a> Appraisal<'a> {
    /// The options of those of one group who may move in this go.
    pub fn options(&self, movers: &[&'a Troop]) -> Vec<Options<'a>> {
        let Some(lead) = movers.first().filter(|_| self.style != Style::Stand) else { return Vec::new() };
        let headings: Rc<[Heading]> = self.headings(lead, movers).into();
        let options = |troop: &&'a Troop| {
            let may_fire = troop.fire != Timing::Never && self.style != Style::Random;
            let shot = if may_fire { self.best_shot(troop, troop.at, Manner::Fire) } else { 0.0 };
            let staying = shot + self.position(troop, troop.at) + self.garrison(troop, troop.at);
            let legs = headings.iter().map(|heading| self.leg(troop, heading, staying)).collect();
            Options { troop, shot, headings: headings.clone(), legs }
        };
        movers.iter().map(options).collect()
    }

    fn headings(&self, lead: &Troop, movers: &[&Troop]) -> Vec<Heading<'a>> {
        let terrain = self.outlook.survey.terrain;
        let point = |at: Spot, aim| Heading { to: Id::new(&at.to_string()), area: Area { at, size: (0, 0) }, aim };
        let mut headings = Vec::new();
        if let Some(goal) = self.goal_of(lead) {
            headings.push(Heading { to: goal.heading.clone(), area: goal.area, aim: Aim::Goal });
            let short = movers.iter().filter_map(|troop| self.short_of_the_enemy(troop, goal));
            headings.extend(short.take(2).map(|at| point(at, Aim::Goal)));
        }
        if self.style == Style::Rush && lead.orders != Orders::Retire {
            return headings;
        }
        let nearest =
            self.enemies().filter(|enemy| enemy.is_target).min_by_key(|enemy| enemy.at.distance(lead.at) as u32);
        if let Some(enemy) = nearest.filter(|enemy| enemy.at.distance(lead.at) <= WORTH_CLOSING && !lead.is_blind) {
            let area = Area { at: enemy.at, size: (0, 0) };
            headings.extend(headings.iter().all(|known| known.to != enemy.handle).then(|| Heading {
                to: enemy.handle.clone(),
                area,
                aim: Aim::Enemy(enemy),
            }));
        }
        let is_useful = |place: &&Place| {
            (place.cover > Shelter::Open || place.height > 0 || self.is_there_for_the_taking(place))
                && place.going < Footing::Impassable
        };
        let nearness = |place: &Place| {
            let outside = movers.iter().filter(|troop| !place.area().contains(troop.at));
            outside
                .map(|troop| place.area().distance(troop.at))
                .filter(|inches| *inches <= lead.pace[0] + 1.0)
                .map(|inches| inches as u32)
                .min()
        };
        let places =
            terrain.places.iter().filter(is_useful).filter(|it| headings.iter().all(|known| known.to != it.id));
        let places = places.filter(|place| nearness(place).is_some()).sorted_by_key(|place| nearness(place));
        let position =
            |place: &'a Place| Heading { to: place.id.clone(), area: place.area(), aim: Aim::Position(place) };
        let positions = places.take(MOST_POSITIONS).map(position).collect_vec();
        headings.extend(positions);
        if let Some(troop) = movers.iter().find(|troop| self.wants_to_hide(troop)) {
            let forward = terrain.edge(&self.outlook.side).forward;
            let behind = |place: &'a Place| {
                (place, terrain.table.nearest(place.at + forward * -(place.area().extent(forward) / 2.0 + 2.0)))
            };
            let screens = terrain.places.iter().filter(|place| place.blocks_sight || place.height > 0).map(behind);
            let nearest = screens.min_by_key(|(_, at)| at.distance(troop.at) as u32);
            headings.extend(nearest.map(|(place, at)| point(at, Aim::Behind(place))));
        }
        if let Some(troop) = movers.iter().find(|troop| self.wants_safety(troop)) {
            let back = terrain.edge(&self.outlook.side).forward * -troop.pace[0];
            headings.push(point(terrain.table.nearest(troop.at + back), Aim::Safety));
        }
        headings
    }

    /// Troops that cannot answer the enemy's fire gain nothing by standing in it.
    fn wants_to_hide(&self, troop: &Troop) -> bool {
        !troop.is_blind && (self.is_spent(troop) || self.field_of_fire(troop, troop.at) == 0.0)
    }

    fn wants_safety(&self, troop: &Troop) -> bool {
        troop.orders == Orders::Retire || self.is_spent(troop) || self.style == Style::Random
    }

    fn keeps_off(troop: &Troop) -> f32 {
        if let Orders::Engage(inches) = troop.orders { inches.max(CONTACT) } else { CONTACT }
    }

    fn is_clear_of_the_enemy(&self, troop: &Troop, spot: Spot) -> bool {
        self.enemies().all(|enemy| enemy.at.distance(spot) > Self::keeps_off(troop))
    }

    fn way(&self, troop: &Troop, from: Spot, to: Spot) -> Option<Way> {
        self.outlook.survey.terrain.way(from, to, troop.barred_by)
    }

    /// The furthest that a troop can go towards its goal, if a full move would bring it too near an enemy.
    fn short_of_the_enemy(&self, troop: &Troop, goal: &Goal) -> Option<Spot> {
        let way = self.way(troop, troop.at, goal.area.goal_from(troop.at))?;
        let after = |inches: f32| self.outlook.survey.terrain.walk(&way, inches, self.crowd());
        let ends = (1..=troop.pace[0] as u32).rev().step_by(2).map(|inches| after(inches as f32));
        let (tries, end) = ends.enumerate().find(|(_, end)| self.is_clear_of_the_enemy(troop, *end))?;
        (tries > 0).then_some(end)
    }

    fn leg(&self, troop: &Troop, heading: &Heading, staying: f32) -> Option<Leg> {
        let terrain = self.outlook.survey.terrain;
        let is_sensible = match heading.aim {
            Aim::Safety => self.wants_safety(troop),
            _ if troop.orders == Orders::Retire => false,
            Aim::Goal => {
                !heading.area.contains(troop.at) || self.goal_of(troop).is_some_and(|it| it.purpose == Purpose::Take)
            }
            Aim::Position(_) => !heading.area.contains(troop.at) && heading.area.distance(troop.at) <= troop.pace[0],
            Aim::Behind(_) => self.wants_to_hide(troop) && heading.area.distance(troop.at) <= troop.pace[0],
            Aim::Enemy(_) => !self.is_spent(troop),
        };
        if !is_sensible {
            return None;
        }
        let way = self.way(troop, troop.at, heading.area.goal_from(troop.at))?;
        let pace = troop.pace_over(terrain.footing(&way, troop.pace[0]));
        let at_pace = |share: f32, will_fire: bool| {
            let end = terrain.walk(&way, pace * share, self.crowd());
            let is_in_bounds = !matches!(troop.orders, Orders::Hold(post) if !post.contains(end));
            let falls_short = matches!(heading.aim, Aim::Position(_)) && !heading.area.contains(end);
            if end.distance(troop.at) < 1.5 || falls_short || !is_in_bounds || !self.is_clear_of_the_enemy(troop, end) {
                return None;
            }
            if self.style == Style::Random {
                return Some(Leg { gain: self.whim(troop, &heading.to), will_fire });
            }
            // Where fire comes before movement, the shot is from where it stands.
            let from = if troop.movement == Timing::Later { troop.at } else { end };
            let shot = if will_fire { self.best_shot(troop, from, Manner::FireOnTheMove) } else { 0.0 };
            let moving = shot + self.position(troop, end) + self.garrison(troop, end) + self.progress(troop, end);
            let gain = moving - staying - self.weights.inertia * self.worth(troop);
            Some(Leg { gain, will_fire: will_fire && shot > 0.0 })
        };
        let leg = match (troop.firing_pace, troop.fire) {
            (Some(share), Timing::Never) if troop.has_fired => at_pace(share, false),
            (None, _) | (_, Timing::Never) => at_pace(1.0, false),
            (Some(share), _) if share >= 1.0 => at_pace(1.0, true),
            (Some(share), _) => {
                let legs = [at_pace(1.0, false), at_pace(share, true).filter(|leg| leg.will_fire)];
                legs.into_iter().flatten().max_by(|one, other| one.gain.total_cmp(&other.gain))
            }
        };
        leg.filter(|leg| leg.gain > 0.0)
    }

    /// What it is worth for a troop to have come from where it stands to this spot.
    pub fn progress(&self, troop: &Troop, end: Spot) -> f32 {
        let Some(goal) = self.goal_of(troop).filter(|_| !self.is_spent(troop)) else { return 0.0 };
        let is_tied =
            matches!(troop.orders, Orders::Hold(post) if goal.purpose == Purpose::Keep || !post.contains(goal.area.at));
        if is_tied
            || (troop.kind == TroopKind::Gun
                && self.field_of_fire(troop, troop.at) > self.weights.least_shot * self.worth(troop))
        {
            return 0.0;
        }
        let left = |spot: Spot| {
            if goal.area.contains(spot) {
                return 0.0;
            }
            let way = self.way(troop, spot, goal.area.nearest(spot));
            let inches = way.map_or_else(|| goal.area.distance(spot), |way| way.length());
            // The last step, on to the objective, is the one that counts.
            if goal.purpose == Purpose::Take { inches + AT_HAND } else { (inches - AT_HAND).max(0.0) }
        };
        let moves = (left(troop.at) - left(end)) / troop.pace[0].max(1.0);
        // Troops that must attack advance even when the plan could spare them.
        let urgency = goal.urgency.max(if troop.orders == Orders::Attack { self.weights.to_spare } else { 0.0 });
        moves * urgency * self.weights.zeal.of(troop.kind) * self.worth(troop)
    }

    /// It is an objective that we do not hold, and nobody stands on it.
    fn is_there_for_the_taking(&self, place: &Place) -> bool {
        let is_wanted = |stake: &Stake| stake.place.id == place.id && stake.holder.as_ref() != Some(&self.outlook.side);
        let mut everyone = self.crowd().friends.iter().chain(&self.crowd().enemies);
        self.outlook.objectives.iter().any(is_wanted) && !everyone.any(|spot| place.is_held_from(*spot))
    }

    /// What it is worth to be alone on an objective that is there for the taking, or is ours and threatened.
    fn garrison(&self, troop: &Troop, spot: Spot) -> f32 {
        let is_its_charge = |place: &Place| {
            let mut others = self.crowd().friends.iter().filter(|friend| **friend != troop.at);
            let turns = self.outlook.turns_left.unwrap_or(2).min(3) as f32;
            let could_come = |enemy: &Troop| place.area().distance(enemy.at) <= enemy.pace[0] * turns + CONTACT;
            place.is_held_from(spot) && !others.any(|it| place.is_held_from(*it)) && self.enemies().any(could_come)
        };
        let mut ours = self.outlook.objectives.iter().filter(|it| it.holder.as_ref() == Some(&self.outlook.side));
        let mut places =
            self.outlook.objectives.iter().map(|stake| stake.place).filter(|place| place.is_held_from(spot));
        let takes_one = !troop.is_blind && places.any(|place| self.is_there_for_the_taking(place));
        if takes_one || ours.any(|stake| is_its_charge(stake.place)) {
            self.weights.garrison * self.worth(troop)
        } else {
            0.0
        }
    }

    /// For each heading, the move of those of one group who would go there now.
    pub fn moves(&self, options: &[Options<'a>]) -> Vec<Choice<'a>> {
        let headings = options.first().map_or(&[][..], |it| &it.headings);
        let towards = |(nth, heading): (usize, &Heading<'a>)| {
            let is_willing = |it: &Options, leg: Leg| leg.gain >= KEEPS_COMPANY * it.best_gain();
            let able = options.iter().filter(|it| it.troop.movement == Timing::Now);
            let party =
                able.filter_map(|it| it.legs[nth].filter(|leg| is_willing(it, *leg)).map(|leg| (it.troop, leg)));
            let mut party = party.sorted_by_key(|(troop, _)| troop.needs_escort).collect_vec();
            if !party.iter().any(|(troop, _)| troop.kind == TroopKind::Foot) {
                party.retain(|(troop, _)| !troop.needs_escort);
            }
            let value = party.iter().map(|(_, leg)| leg.gain).sum();
            let (who, will_fire) = party.iter().map(|(troop, leg)| (*troop, leg.will_fire)).unzip();
            let choice = Choice::new(value, Action::Move { who, to: heading.to.clone(), will_fire });
            (!party.is_empty()).then_some(Choice { aim: Some(heading.aim), ..choice })
        };
        headings.iter().enumerate().filter_map(towards).collect()
    }

    /// Nothing in it may depend on what a blind hides.
    pub fn tell_move(&self, who: &[&Troop], aim: Aim) -> String {
        let moves = subject(who, ["moves", "move"]);
        let goal = self.goal_of(who[0]);
        let goal = match (aim, goal) {
            (Aim::Position(place), _) if who[0].is_blind => {
                return format!("{moves} towards {}: it is good ground.", place.title());
            }
            (Aim::Position(place), _) if self.is_there_for_the_taking(place) => {
                return format!("{moves} towards {}: it is an objective, and nobody defends it.", place.title());
            }
            (Aim::Position(place), _) => {
                let offers = if place.cover > Shelter::Open { "cover" } else { "a field of fire" };
                return format!("{moves} towards {}: it gives {offers}.", place.title());
            }
            (Aim::Behind(place), _) => return format!("{moves} behind {}, out of the line of fire.", place.title()),
            (Aim::Enemy(enemy), _) => return format!("{moves} towards {}, to close the range.", enemy.handle),
            (Aim::Safety, _) | (_, None) => {
                return format!("{}: the fire there is too heavy to bear.", subject(who, ["falls back", "fall back"]));
            }
            (Aim::Goal, Some(goal)) => goal,
        };
        let why = match (goal.purpose, self.outlook.turns_left) {
            (Purpose::Keep, _) => "the enemy may come for it".to_owned(),
            (Purpose::Engage, _) => "it is the nearest enemy".to_owned(),
            (Purpose::Take, Some(turns)) if goal.slack < 1.0 && turns <= 3 => {
                format!("it must be taken, and only {} left", text::counted(turns, "turn is", "turns are"))
            }
            (Purpose::Take, _) => "it is an objective still to be taken".to_owned(),
        };
        format!("{moves} towards {}: {why}.", goal.name)
    }
}
