//! Who fires at whom, who keeps his fire, and when hidden troops show themselves.

use itertools::Itertools;

use super::Style;
use super::appraisal::{Appraisal, Shot};
use super::choice::{Choice, subject};
use super::plan::Purpose;
use crate::engine::{Action, CONTACT, Go, Manner, Shelter, Timing, Troop, TroopKind, text};

/// No more join a volley once it is expected to kill the target this many times over.
const OVERKILL: f32 = 1.5;

/// Fire is kept only if an enemy is this near, after his next move.
const COMING: f32 = 12.0;

/// Hidden troops come off their blind when the enemy is this near.
const TOO_CLOSE: f32 = 6.0;

impl<'a> Appraisal<'a> {
    /// The shots that are worth taking just now.
    fn shots_now(&self, firer: &'a Troop, will_move: bool) -> Vec<Shot<'a>> {
        let manner = if will_move || firer.has_moved { Manner::FireOnTheMove } else { Manner::Fire };
        let targets = || self.enemies().filter(|enemy| enemy.is_target);
        let mut shots = match firer.kind {
            TroopKind::Battery => return targets().filter_map(|target| self.barrage(firer, target)).collect(),
            TroopKind::Aircraft => targets().filter_map(|it| self.shot_at(firer, it, 0.0, manner)).collect_vec(),
            _ => self.shots_from(firer, firer.at, manner).collect(),
        };
        let is_coming = |enemy: &Troop| enemy.at.distance(firer.at) <= enemy.pace[0] + COMING;
        let could_wait = firer.can_reserve && manner == Manner::Fire && self.enemies().any(is_coming);
        let least = match could_wait {
            true => (self.weights.holds_fire * self.worth(firer))
                .max(self.shot_at_a_charge(firer) * self.weights.waits_for_charge),
            false => self.weights.least_shot * self.worth(firer),
        };
        // In the enemy's go, fire is kept for those who come on.
        let is_fair = |target: &Troop| !target.is_blind && (self.outlook.go != Go::Theirs || target.is_in_action);
        shots.retain(|shot| is_fair(shot.target) && shot.value >= least);
        if self.style == Style::Random {
            shots.iter_mut().for_each(|shot| shot.value = 1.0 + self.whim(firer, &shot.target.id));
        }
        shots
    }

    /// The best shot that a firer would have at an enemy who has yet to charge it.
    fn shot_at_a_charge(&self, firer: &Troop) -> f32 {
        let could_come = |enemy: &&Troop| {
            enemy.can_charge && !enemy.is_in_action && enemy.at.distance(firer.at) <= enemy.pace[0] + CONTACT
        };
        let shots =
            self.enemies().filter(could_come).filter_map(|enemy| self.shot_at(firer, enemy, CONTACT, Manner::Fire));
        shots.map(|shot| shot.value).fold(0.0, f32::max)
    }

    /// The observer is taken to be with the nearest friend who can see the target.
    fn barrage(&self, battery: &Troop, target: &'a Troop) -> Option<Shot<'a>> {
        let (survey, friends) = (self.outlook.survey, &self.crowd().friends);
        let ranges = friends.iter().map(|friend| (survey.range(*friend, target.at), *friend));
        let is_safe = ranges.clone().all(|(range, _)| range > battery.safe_distance);
        let seen = ranges.filter(|(_, friend)| is_safe && survey.sees(*friend, target.at));
        let shot = self.shot_at(battery, target, seen.map(|(range, _)| range).reduce(f32::min)?, Manner::Fire)?;
        let share = match (battery.laid_on.contains(&target.id), target.is_blind) {
            (true, false) => 1.0,
            (false, false) => self.weights.called_barrage,
            (false, true) if battery.laid_on.is_empty() => self.weights.called_barrage.powi(2),
            (_, true) => return None,
        };
        Some(Shot { value: shot.value * share * battery.strength as f32, ..shot })
    }

    /// A barrage, if it is better than what the guns would do by themselves.
    pub fn barrages(&self, battery: &'a Troop) -> Vec<Choice<'a>> {
        let guns = self.ours().filter(|gun| gun.group == battery.group && gun.kind == TroopKind::Gun && !gun.is_blind);
        let direct: f32 = guns.map(|gun| self.best_shot(gun, gun.at, Manner::Fire)).sum();
        let shots = self.shots_now(battery, false).into_iter().filter(|shot| shot.value > direct);
        shots.map(|shot| self.volley(vec![(battery, shot)], false)).collect()
    }

    /// One volley for each target, by those for whom it is nearly the best.
    pub fn volleys(&self, firers: &[&'a Troop], will_move: bool) -> Vec<Choice<'a>> {
        let mut wishes = Vec::new();
        for firer in firers {
            let shots = self.shots_now(firer, will_move);
            let least = shots.iter().map(|shot| shot.value).fold(0.0, f32::max) * self.weights.joins_volley;
            wishes.extend(shots.into_iter().filter(|shot| shot.value >= least).map(|shot| (*firer, shot)));
        }
        wishes.sort_by(|(_, one), (_, other)| {
            one.target.index.cmp(&other.target.index).then(other.value.total_cmp(&one.value))
        });
        let volley = |willing: &[(&'a Troop, Shot<'a>)]| {
            let ((first, shot), mut kills) = (willing[0], 0.0);
            let is_alone = first.kind == TroopKind::Aircraft || !self.outlook.fires_together;
            let may_join = |firer: &Troop| match is_alone || firer.kind == TroopKind::Aircraft {
                true => firer.index == first.index,
                false => !self.outlook.is_rationed || firer.group == first.group,
            };
            let party = willing.iter().copied().filter(|(firer, _)| may_join(firer)).take_while(|(_, own)| {
                let is_wanted = kills < OVERKILL * shot.target.strength as f32;
                kills += own.kills;
                is_wanted
            });
            self.volley(party.sorted_by_key(|(firer, _)| firer.index).collect(), will_move)
        };
        wishes.chunk_by(|(_, one), (_, other)| one.target.index == other.target.index).map(volley).collect()
    }

    fn volley(&self, party: Vec<(&'a Troop, Shot<'a>)>, will_move: bool) -> Choice<'a> {
        let (target, value) = (party[0].1.target, party.iter().map(|(_, shot)| shot.value).sum());
        let (who, ranges) = party.into_iter().map(|(firer, shot)| (firer, shot.range)).unzip();
        Choice::new(value, Action::Fire { who, target, ranges, will_move })
    }

    /// "G1 and G2 fire at K2, about 10 inches, in the open: K2 is about to charge."
    pub fn tell_fire(&self, who: &[&'a Troop], target: &Troop, ranges: &[f32], will_move: bool) -> String {
        let range = match ranges.iter().map(|range| *range as u32).minmax().into_option().unwrap_or_default() {
            (nearest, furthest) if nearest == furthest => {
                format!(", about {}", text::counted(nearest, "inch", "inches"))
            }
            (nearest, furthest) => format!(", about {nearest} to {furthest} inches"),
        };
        let (verb, range) = match who[0].kind {
            TroopKind::Battery if who[0].laid_on.contains(&target.id) => {
                (["shells", "shell"], range + " from its observer")
            }
            TroopKind::Battery => (["calls a barrage on", "call a barrage on"], String::new()),
            TroopKind::Aircraft => (["attacks", "attack"], String::new()),
            _ if will_move => (["fires on the move at", "fire on the move at"], range),
            _ => (["fires at", "fire at"], range),
        };
        let cover = match target.shelter {
            Shelter::Open => "in the open",
            Shelter::Soft => "in cover",
            Shelter::Hard => "in hard cover",
        };
        let why = match (self.threatened_by(target), self.objective_under(target)) {
            (Some(ours), _) if ours.touches(target) => format!("it is upon {}", ours.handle),
            (Some(ours), _) => format!("it could charge {}", ours.handle),
            (None, Some(objective)) => format!("it stands at {objective}"),
            _ if self.outlook.go == Go::Theirs => "the fire was kept for this".to_owned(),
            _ if self.is_spent(target) => "it is nearly finished".to_owned(),
            _ if self.shots_now(who[0], will_move).len() == 1 => "it is the only target worth a shot".to_owned(),
            _ if target.kind == TroopKind::Gun => "it is a gun, and must be silenced".to_owned(),
            _ if target.shelter == Shelter::Open => "it is the most exposed target".to_owned(),
            _ => "no other target offers more".to_owned(),
        };
        format!("{} {}{range}, {cover}: {why}.", subject(who, verb), target.handle)
    }

    /// Why a hidden group should show itself now, if it should. `firers` are those of it that could fire.
    pub fn reason_to_show(&self, blind: &Troop, firers: &[&'a Troop]) -> Option<&'static str> {
        let best = |firer: &&'a Troop| self.shots_now(firer, false).iter().map(|shot| shot.value).fold(0.0, f32::max);
        let (shots, worth): (f32, f32) = (firers.iter().map(best).sum(), firers.iter().map(|it| self.worth(it)).sum());
        if shots > 0.0 && shots >= self.weights.ambush * worth {
            return Some("it has a target");
        }
        let hides_troops = self.ours().any(|troop| troop.is_hidden && troop.group == blind.group);
        if !hides_troops || !(blind.has_moved || blind.movement == Timing::Now) {
            return None;
        }
        let is_there = self.goal_of(blind).is_some_and(|it| it.purpose == Purpose::Take && it.area.contains(blind.at));
        let is_close = self.enemies().any(|enemy| !enemy.is_blind && enemy.at.distance(blind.at) <= TOO_CLOSE);
        is_there.then_some("only troops can take an objective").or(is_close.then_some("the enemy is upon it"))
    }
}
