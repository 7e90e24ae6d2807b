//! What a shot, a close combat or a spot on the table is worth.

use std::cell::OnceCell;

use super::plan::{Goal, Plan};
use super::{Style, Weights};
use crate::engine::{
    Attack, CONTACT, Condition, Crowd, Manner, Outlook, Shelter, Situation, Spot, Stream, Temper, Toll, Troop,
    TroopKind,
};

/// An enemy's fire is shared among his targets, and the nearer draw more. Within this, nearness tells little.
const NEAR: f32 = 8.0;

/// A blind may hide machine guns, which reach further than the rifles that it is taken for.
const BLIND_RANGE: f32 = 0.67;

/// An enemy who could charge does so about half the time.
const CHARGE_CHANCE: f32 = 0.5;

/// A blind is not worth a shot until it has been spotted, which may take some turns.
const UNSPOTTED: f32 = 0.4;

pub struct Appraisal<'a> {
    pub situation: &'a dyn Situation,
    pub outlook: &'a Outlook<'a>,
    pub style: Style,
    pub weights: Weights,
    plan: OnceCell<Plan<'a>>,
    crowd: OnceCell<Crowd>,
    boldness: OnceCell<f32>,
    priorities: Vec<OnceCell<f32>>,
    /// For each enemy, how much all our troops together draw his fire.
    draws: Vec<OnceCell<f32>>,
}

/// A shot that could be taken.
#[derive(Clone, Copy)]
pub struct Shot<'a> {
    pub target: &'a Troop,
    pub range: f32,
    pub value: f32,
    pub kills: f32,
}

impl<'a> Appraisal<'a> {
    pub fn new(situation: &'a dyn Situation, style: Style, weights: &Weights) -> Self {
        let (outlook, (plan, crowd, boldness)) = (situation.outlook(), Default::default());
        let [priorities, draws] = [(); 2].map(|()| vec![OnceCell::new(); outlook.troops.len()]);
        Self { situation, outlook, style, weights: weights.for_style(style), plan, crowd, boldness, priorities, draws }
    }

    pub fn ours(&self) -> impl Iterator<Item = &'a Troop> + use<'a> {
        self.outlook.troops.iter().filter(|troop| troop.is_ours)
    }

    /// The enemy's units and blinds on the table.
    pub fn enemies(&self) -> impl Iterator<Item = &'a Troop> + use<'a> {
        self.outlook.troops.iter().filter(|troop| !troop.is_ours && troop.is_in_sight())
    }

    pub fn plan(&self) -> &Plan<'a> {
        self.plan.get_or_init(|| Plan::new(self))
    }

    pub fn goal_of(&self, troop: &Troop) -> Option<&Goal<'a>> {
        self.plan().goal_of(&troop.group)
    }

    pub fn crowd(&self) -> &Crowd {
        self.crowd.get_or_init(|| Crowd {
            friends: self.ours().filter(|troop| troop.is_in_sight()).map(|troop| troop.at).collect(),
            enemies: self.enemies().map(|enemy| enemy.at).collect(),
        })
    }

    /// A number from 0 to 1 that is the same whenever it is asked for in this game.
    pub fn lot(&self, what: impl std::fmt::Display) -> f32 {
        const STEPS: u32 = 1 << 16;
        Stream::new(self.outlook.lot, &what.to_string(), 0).below(STEPS) as f32 / STEPS as f32
    }

    /// For random play, the value of one of a troop's choices in this turn, against doing nothing.
    pub fn whim(&self, troop: &Troop, choice: impl std::fmt::Display) -> f32 {
        let (turn, id) = (self.outlook.turn, &troop.id);
        self.lot(format_args!("{turn} {id} {choice}")) - self.lot(format_args!("{turn} {id}"))
    }

    /// About 1. It is drawn by lot, within what the commander's character allows.
    pub fn boldness(&self) -> f32 {
        *self.boldness.get_or_init(|| {
            let (least, most) = match self.outlook.temper {
                Some(Temper::Cautious) => (0.75, 1.0),
                Some(Temper::Steady) => (0.9, 1.15),
                Some(Temper::Bold) => (1.05, 1.35),
                None => (0.8, 1.25),
            };
            least + (most - least) * self.lot("boldness")
        })
    }

    pub fn caution(&self) -> f32 {
        self.weights.caution / self.boldness()
    }

    pub fn worth(&self, troop: &Troop) -> f32 {
        troop.strength as f32 * self.weights.worth.of(troop.kind)
    }

    pub fn is_spent(&self, troop: &Troop) -> bool {
        (troop.strength as f32) < troop.full as f32 * self.weights.spent
    }

    /// What a toll costs troops of this worth and strength.
    pub fn cost(&self, toll: Toll, worth: f32, strength: u32) -> f32 {
        let weights = &self.weights;
        let lost = toll.lost.min(strength as f32) / strength.max(1) as f32;
        worth * (lost + toll.hindered * weights.hindered + toll.shaken * weights.shaken + toll.beaten * weights.beaten)
    }

    /// One of ours that this enemy could charge in his next move.
    pub fn threatened_by(&self, enemy: &Troop) -> Option<&'a Troop> {
        let reach = enemy.pace[0] * enemy.charging_pace + CONTACT;
        let is_in_reach = |troop: &&Troop| troop.is_in_sight() && troop.at.distance(enemy.at) <= reach;
        self.ours()
            .filter(|_| enemy.can_charge)
            .filter(is_in_reach)
            .min_by_key(|troop| troop.at.distance(enemy.at) as u32)
    }

    /// The name of the objective on which, or beside which, somebody stands.
    pub fn objective_under(&self, troop: &Troop) -> Option<&'a str> {
        let stake = self.outlook.objectives.iter().find(|stake| stake.place.area().distance(troop.at) <= CONTACT);
        stake.map(|stake| stake.place.title())
    }

    fn priority(&self, target: &Troop) -> f32 {
        *self.priorities[target.index].get_or_init(|| {
            let times = |holds: bool, factor: f32| if holds { factor } else { 1.0 };
            times(self.threatened_by(target).is_some(), self.weights.threatening)
                * times(self.objective_under(target).is_some(), self.weights.on_an_objective)
        })
    }

    /// A shot at this range, whoever can see the target.
    pub fn shot_at(&self, firer: &Troop, target: &'a Troop, range: f32, manner: Manner) -> Option<Shot<'a>> {
        let toll = self.situation.odds(Attack { inches: range, ..Attack::new(firer, target, manner) })?.inflicted;
        let value = self.cost(toll, self.worth(target), target.strength) * self.priority(target);
        (value > 0.0).then_some(Shot { target, range, value, kills: toll.lost })
    }

    /// The shots that a troop would have from a spot. Those at blinds are only for the future.
    pub fn shots_from(&self, firer: &Troop, spot: Spot, manner: Manner) -> impl Iterator<Item = Shot<'a>> {
        let survey = self.outlook.survey;
        let targets = self.enemies().filter(|enemy| enemy.is_target && firer.is_armed);
        let shots = targets.filter_map(move |it| self.shot_at(firer, it, survey.range(spot, it.at), manner));
        shots.filter(move |shot| survey.sees(spot, shot.target.at))
    }

    /// The value of the best shot that a troop could take from a spot in this go.
    pub fn best_shot(&self, firer: &Troop, spot: Spot, manner: Manner) -> f32 {
        let shots = self.shots_from(firer, spot, manner).filter(|shot| !shot.target.is_blind);
        shots.map(|shot| shot.value).fold(0.0, f32::max)
    }

    /// The value of the best shot that a troop could hope for from a spot in a later go.
    pub fn field_of_fire(&self, troop: &Troop, spot: Spot) -> f32 {
        let to_come = |shot: Shot| shot.value * if shot.target.is_blind { UNSPOTTED } else { 1.0 };
        self.shots_from(troop, spot, Manner::Fire).map(to_come).fold(0.0, f32::max)
    }

    /// What it is worth for a troop to end this go on a spot: its shots to come, less the enemy's.
    pub fn position(&self, troop: &Troop, spot: Spot) -> f32 {
        let field_of_fire = self.field_of_fire(troop, spot);
        let caution = self.caution() * if self.is_spent(troop) { 3.0 } else { 1.0 };
        field_of_fire * self.weights.field_of_fire
            - if caution > 0.0 { caution * self.danger(troop, spot) } else { 0.0 }
    }

    /// What a troop can expect to suffer on a spot before its next go.
    pub fn danger(&self, troop: &Troop, spot: Spot) -> f32 {
        let survey = self.outlook.survey;
        let has_cover = troop.kind != TroopKind::Vehicle;
        let shelter =
            (spot != troop.at).then(|| if has_cover { survey.terrain.shelter_at(spot) } else { Shelter::Open });
        let from = |enemy: &Troop| {
            let inches = survey.range(enemy.at, spot) * if enemy.is_blind { BLIND_RANGE } else { 1.0 };
            let odds = |manner| self.situation.odds(Attack { inches, shelter, ..Attack::new(enemy, troop, manner) });
            let cost = |toll| self.cost(toll, self.worth(troop), troop.strength);
            let fire = enemy.is_armed.then(|| odds(Manner::Fire)).flatten().map_or(0.0, |odds| cost(odds.inflicted));
            let may_charge = enemy.can_charge && inches <= enemy.pace[0] * enemy.charging_pace + CONTACT;
            let charge = may_charge
                .then(|| odds(Manner::Melee))
                .flatten()
                .map_or(0.0, |odds| cost(odds.inflicted) - self.cost(odds.suffered, self.worth(enemy), enemy.strength));
            let harm = fire.max(charge * CHARGE_CHANCE);
            if harm <= 0.0 || enemy.condition == Condition::Beaten || !survey.sees(enemy.at, spot) {
                return 0.0;
            }
            let draw = |spot: Spot| 1.0 / (NEAR * NEAR + (spot - enemy.at).square_length());
            let all = self.draws[enemy.index].get_or_init(|| self.crowd().friends.iter().copied().map(draw).sum());
            let share = draw(spot) / (draw(spot) + (all - draw(troop.at)).max(0.0));
            harm * share * if enemy.is_blind { self.weights.blind } else { 1.0 }
        };
        self.enemies().map(from).sum()
    }
}
