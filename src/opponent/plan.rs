//! Which objectives a side goes for, and which group goes for each.

use itertools::Itertools;

use super::Style;
use super::appraisal::Appraisal;
use crate::engine::{Area, Id, Orders, Spot, Stake, Troop, TroopKind};

/// The turns that a game with no limit is taken to have left.
const HORIZON: u32 = 6;

/// Enemies count for half in the defence of, or the threat to, an objective at this distance from it.
const NEARNESS: f32 = 15.0;

/// Guns and blanks keep time with foot.
const USUAL_PACE: f32 = 8.0;

/// A group with an enemy this near is not called away from its post.
const ENGAGED: f32 = 24.0;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Purpose {
    Take,
    Keep,
    /// There is no objective to go for, so it goes for the enemy.
    Engage,
}

pub struct Goal<'a> {
    pub area: Area,
    /// What `to=` calls it.
    pub heading: &'a Id,
    pub name: &'a str,
    pub purpose: Purpose,
    /// What a full move towards it is worth, as a share of the mover's worth.
    pub urgency: f32,
    /// The turns that it could lose and still get there.
    pub slack: f32,
    /// It is worth a change of orders.
    is_needed: bool,
}

/// A command, or a unit that is in none.
struct Group<'a> {
    lead: &'a Troop,
    /// The worth of those who can take ground. A blank has none.
    power: f32,
    /// That of the slowest of them.
    pace: f32,
    is_blank: bool,
}

/// An objective, with what the plan makes of it.
struct Prospect<'a> {
    stake: &'a Stake<'a>,
    purpose: Purpose,
    /// Its points, less for one that the plan can do without.
    value: f32,
    /// The power that it calls for, and that it has been given so far.
    need: f32,
    given: f32,
    is_needed: bool,
}

pub struct Plan<'a> {
    goals: Vec<(Group<'a>, Goal<'a>)>,
}

impl<'a> Plan<'a> {
    pub fn new(appraisal: &Appraisal<'a>) -> Self {
        let (mut prospects, is_winning) = prospects(appraisal);
        let nearest = |group: &Group| prospects.iter().map(|it| distance(group, it) as u32).min();
        // Those who may not leave their posts are counted first, and then the nearest.
        let groups = groups(appraisal).into_iter().sorted_by_key(|it| (!is_tied(it), it.is_blank, nearest(it)));
        let assign = |group: Group<'a>| {
            let score = |prospect: &&mut Prospect| attraction(appraisal, &group, prospect);
            let best = prospects.iter_mut().max_by(|one, other| score(one).total_cmp(&score(other)));
            let goal = match best {
                Some(prospect) => Some(prospect.assign(appraisal, &group)),
                None => nearest_enemy(appraisal, &group, is_winning),
            };
            goal.map(|goal| (group, goal))
        };
        Self { goals: groups.filter_map(assign).collect() }
    }

    pub fn goal_of(&self, group: &Id) -> Option<&Goal<'a>> {
        self.goals.iter().find(|(it, _)| it.lead.group == *group).map(|(_, goal)| goal)
    }

    /// The groups whose orders keep them from their goals, strongest first, and whether each must attack.
    pub fn wanted_orders(&self, appraisal: &Appraisal<'a>) -> Vec<(&'a Id, bool)> {
        let is_held_back = |(group, goal): &&(Group, Goal)| {
            let must_attack = goal.purpose != Purpose::Keep;
            let is_idle = || appraisal.enemies().all(|enemy| enemy.at.distance(group.lead.at) > ENGAGED);
            match group.lead.orders {
                Orders::Free | Orders::Attack | Orders::Retire => false,
                Orders::Engage(_) => must_attack && group.lead.kind != TroopKind::Vehicle,
                Orders::Hold(post) => !post.contains(goal.area.at) && (must_attack || is_idle()),
            }
        };
        let wanted = self.goals.iter().filter(|(group, goal)| group.power > 0.0 && goal.is_needed).filter(is_held_back);
        let wanted = wanted.sorted_by(|(one, _), (other, _)| other.power.total_cmp(&one.power));
        wanted.map(|(group, goal)| (&group.lead.group, goal.purpose != Purpose::Keep)).collect()
    }
}

pub fn takes_ground(troop: &Troop) -> bool {
    matches!(troop.kind, TroopKind::Foot | TroopKind::Horse | TroopKind::Vehicle) && troop.pace[0] > 0.0
}

fn groups<'a>(appraisal: &Appraisal<'a>) -> Vec<Group<'a>> {
    let leads = appraisal.ours().filter(|troop| troop.is_in_sight()).sorted_by_key(|troop| !takes_ground(troop));
    let group = |lead: &'a Troop| {
        let units = || appraisal.ours().filter(|troop| troop.group == lead.group && !troop.is_blind);
        let power = units().filter(|unit| takes_ground(unit)).map(|unit| appraisal.worth(unit)).sum();
        let pace = units().filter(|unit| takes_ground(unit)).map(|unit| unit.pace[0]).reduce(f32::min);
        Group { lead, power, pace: pace.unwrap_or(lead.pace[0].min(USUAL_PACE)), is_blank: units().next().is_none() }
    };
    leads.unique_by(|troop| &troop.group).map(group).collect()
}

fn turns_left(appraisal: &Appraisal) -> f32 {
    appraisal.outlook.turns_left.unwrap_or(HORIZON) as f32
}

/// The objectives, and whether the side would win if the game ended now.
fn prospects<'a>(appraisal: &Appraisal<'a>) -> (Vec<Prospect<'a>>, bool) {
    let outlook = appraisal.outlook;
    let is_ours = |stake: &Stake| stake.holder.as_ref() == Some(&outlook.side);
    let swing = |stake: &Stake| i64::from(stake.points) * if stake.holder.is_some() { 2 } else { 1 };
    let held = |stake: &Stake| i64::from(stake.points) * if is_ours(stake) { 1 } else { -1 };
    let lead: i64 = outlook.objectives.iter().filter(|stake| stake.holder.is_some()).map(held).sum();
    let mut short = i64::from(!outlook.wins_a_tie || outlook.turns_left.is_none()) - lead;
    let is_winning = short <= 0 && outlook.turns_left.is_some();

    // The plan is the objectives that are handiest for their points, shaken up by lot, until there are enough.
    let home = outlook.survey.terrain.edge(&outlook.side).zone;
    let handiness = |stake: &Stake| {
        let lot = 0.6 + 0.8 * appraisal.lot(format_args!("objective {}", stake.place.id));
        (-1000.0 * lot * swing(stake) as f32 / (home.distance(stake.place.at) + NEARNESS)) as i32
    };
    let unit = appraisal.ours().map(|troop| appraisal.worth(troop)).fold(1.0, f32::max);
    let prospect = |stake: &'a Stake<'a>| {
        let enemy = enemy_power(appraisal, stake.place.area());
        let is_in_the_plan = !is_ours(stake) && short > 0;
        short -= if is_in_the_plan { swing(stake) } else { 0 };
        let (purpose, share, need) = match () {
            () if is_ours(stake) => (Purpose::Keep, (enemy / unit).clamp(0.02, 1.0), enemy),
            () if is_in_the_plan || appraisal.style == Style::Rush => (Purpose::Take, 1.0, 2.0 * enemy),
            () => (Purpose::Take, 0.25 * appraisal.boldness() / (1.0 + enemy / unit), 2.0 * enemy),
        };
        let is_needed = is_in_the_plan || (is_ours(stake) && enemy > 2.0 * unit);
        Prospect { stake, purpose, value: stake.points as f32 * share, need: need + unit, given: 0.0, is_needed }
    };
    (outlook.objectives.iter().sorted_by_cached_key(|stake| handiness(stake)).map(prospect).collect(), is_winning)
}

/// The worth of the enemies who could reach a place before the game ends, less for those who are far from it.
fn enemy_power(appraisal: &Appraisal, area: Area) -> f32 {
    let weigh = |enemy: &Troop| {
        let inches = area.distance(enemy.at);
        let companies = if enemy.is_blind { appraisal.weights.blind } else { 1.0 };
        let can_reach = inches <= enemy.pace[0] * (turns_left(appraisal) + 1.0);
        if can_reach { appraisal.worth(enemy) * companies / (1.0 + (inches / NEARNESS).powi(2)) } else { 0.0 }
    };
    appraisal.enemies().map(weigh).sum()
}

fn distance(group: &Group, prospect: &Prospect) -> f32 {
    prospect.stake.place.area().distance(group.lead.at)
}

fn turns_to(group: &Group, inches: f32) -> f32 {
    inches / group.pace.max(1.0)
}

fn is_tied(group: &Group) -> bool {
    matches!(group.lead.orders, Orders::Hold(_))
}

fn attraction(appraisal: &Appraisal, group: &Group, prospect: &Prospect) -> f32 {
    let turns = turns_to(group, distance(group, prospect));
    if group.is_blank && prospect.purpose == Purpose::Take && prospect.value > 0.0 {
        // A feint is as likely to be made at one objective as at another.
        let lot = appraisal.lot(format_args!("feint {} {}", group.lead.id, prospect.stake.place.id));
        return (0.5 + lot) * prospect.value.sqrt();
    }

    let in_time = if turns > turns_left(appraisal) { 0.05 } else { 1.0 };
    let is_its_post = matches!(group.lead.orders, Orders::Hold(post) if post.contains(prospect.stake.place.at));
    prospect.value * prospect.room() * in_time * if is_its_post { 3.0 } else { 1.0 } / (1.0 + turns / 3.0)
}

/// What a move is worth, which is more as the clock runs out; and the turns to spare.
fn urgency(appraisal: &Appraisal, usual: f32, is_needed: bool, turns: f32) -> (f32, f32) {
    let slack = (turns_left(appraisal) - turns - 1.0).max(0.0);
    let haste = if is_needed { appraisal.weights.haste / (1.0 + slack * slack / 2.0) } else { 0.0 };
    // Those with time in hand let the slower come up, so that the attack goes in together.
    let usual = usual / if is_needed { 1.0 + (slack / appraisal.weights.patience).powi(2) } else { 1.0 };
    ((usual + haste) * appraisal.boldness(), slack)
}

impl<'a> Prospect<'a> {
    /// From 1 while it has nobody, down towards 0 as it gets more than it calls for.
    fn room(&self) -> f32 {
        1.0 / (1.0 + (self.given / self.need).powi(2))
    }

    fn assign(&mut self, appraisal: &Appraisal, group: &Group) -> Goal<'a> {
        let (weights, place) = (&appraisal.weights, self.stake.place);
        let usual = match self.purpose {
            Purpose::Keep => weights.to_keep * self.room() * self.value / self.stake.points.max(1) as f32,
            _ if self.is_needed => weights.to_take,
            _ => weights.to_spare,
        };
        let must_hurry = self.is_needed && self.purpose == Purpose::Take;
        let (urgency, slack) = urgency(appraisal, usual, must_hurry, turns_to(group, distance(group, self)));
        let is_needed = self.is_needed && (must_hurry || self.given < self.need);
        self.given += group.power;
        Goal {
            area: place.area(),
            heading: &place.id,
            name: place.title(),
            purpose: self.purpose,
            urgency,
            slack,
            is_needed,
        }
    }
}

fn nearest_enemy<'a>(appraisal: &Appraisal<'a>, group: &Group, is_winning: bool) -> Option<Goal<'a>> {
    let from: Spot = group.lead.at;
    let enemy = appraisal.enemies().min_by_key(|enemy| enemy.at.distance(from) as u32)?;
    let usual = if is_winning { appraisal.weights.to_spare } else { appraisal.weights.to_take };
    // Losses take longer to inflict than ground does to cross.
    let (urgency, slack) = urgency(appraisal, usual, !is_winning, turns_to(group, enemy.at.distance(from)) + 2.0);
    let (area, heading) = (Area { at: enemy.at, size: (0, 0) }, &enemy.handle);
    Some(Goal {
        area,
        heading,
        name: heading.as_str(),
        purpose: Purpose::Engage,
        urgency,
        slack,
        is_needed: !is_winning,
    })
}
