//! Whether to charge, with whom, and whether to fight an enemy who is in contact.

use itertools::Itertools;

use super::Style;
use super::appraisal::Appraisal;
use super::choice::{Choice, subject};
use super::movement::Options;
use crate::engine::{Action, Attack, CONTACT, Exchange, Manner, Orders, Spot, Timing, Troop, text};

/// No more can reach one enemy.
const MOST_CHARGERS: usize = 3;

/// The share of the danger at the end of a charge that it meets before it has won or lost.
const GAUNTLET: f32 = 0.5;

/// What a close combat would come to.
struct Prospect {
    value: f32,
    wins: f32,
}

impl<'a> Appraisal<'a> {
    /// Where a troop would meet an enemy, if it may charge him and can reach him.
    fn meets(&self, troop: &Troop, enemy: &Troop) -> Option<Spot> {
        let is_allowed = match troop.orders {
            Orders::Free | Orders::Attack => true,
            Orders::Hold(post) => post.distance(enemy.at) <= CONTACT,
            Orders::Engage(_) | Orders::Retire => false,
        };
        let (survey, reach) = (self.outlook.survey, troop.pace[0] * troop.charging_pace);
        let is_near = survey.range(troop.at, enemy.at) <= reach + CONTACT;
        if !is_allowed || !troop.can_charge || !is_near || !survey.sees(troop.at, enemy.at) {
            return None;
        }
        let way = survey.terrain.way(troop.at, enemy.at, troop.barred_by)?;
        let inches = troop.pace_over(survey.terrain.footing(&way, troop.pace[0])) * troop.charging_pace;
        let end = survey.terrain.walk(&way, inches, self.crowd());
        (end.distance(enemy.at) <= CONTACT).then_some(end)
    }

    fn prospect(&self, party: &[&Troop], enemy: &Troop) -> Option<Prospect> {
        let one_combat = |party: &[&Troop]| {
            let (strength, worth) =
                party.iter().fold((0, 0.0), |sum, it| (sum.0 + it.strength, sum.1 + self.worth(it)));
            let value = |odds: Exchange| Prospect {
                value: self.cost(odds.inflicted, self.worth(enemy), enemy.strength)
                    - self.cost(odds.suffered, worth, strength) / self.boldness(),
                wins: odds.inflicted.beaten,
            };
            let odds = |manner| {
                let joined_by = strength - party[0].strength;
                self.situation.odds(Attack { joined_by, ..Attack::new(party[0], enemy, manner) }).map(value)
            };
            // Where the defender has a choice, he makes the one that is worse for us.
            let ways = [Manner::Melee, Manner::MeleeUnderFire].into_iter().filter_map(odds);
            ways.min_by(|one, other| one.value.total_cmp(&other.value))
        };
        let mut all = Prospect { value: 0.0, wins: 0.0 };
        for combat in party.chunks(if self.outlook.fights_together { party.len().max(1) } else { 1 }) {
            let (next, is_fought) = (one_combat(combat)?, 1.0 - all.wins);
            all = Prospect { value: all.value + is_fought * next.value, wins: all.wins + is_fought * next.wins };
        }
        if self.objective_under(enemy).is_some() {
            let urgency = self.goal_of(party[0]).map_or(0.0, |goal| goal.urgency);
            all.value += all.wins * self.weights.prize * urgency * self.worth(party[0]);
        }
        Some(all)
    }

    /// The best charge at each enemy, if it is better than what its troops would otherwise do.
    pub fn charges(&self, options: &[Options<'a>]) -> Vec<Choice<'a>> {
        let at = |enemy: &'a Troop| {
            let able = options.iter().filter(|it| !self.is_spent(it.troop));
            let able = able.filter_map(|it| Some((it, self.meets(it.troop, enemy)?)));
            let able = able.sorted_by_key(|(it, _)| std::cmp::Reverse(it.troop.strength)).take(MOST_CHARGERS);
            let forgone = |(options, end): (&Options<'a>, Spot)| {
                let troop = options.troop;
                let gauntlet = self.caution() * GAUNTLET * (self.danger(troop, end) - self.danger(troop, troop.at));
                (troop, options.shot + options.best_gain() + gauntlet.max(0.0) - self.progress(troop, end).max(0.0))
            };
            let (who, costs): (Vec<_>, Vec<_>) = able.map(forgone).unzip();
            let value = |count: usize| match self.style {
                Style::Rush => Some(count as f32 * self.worth(who[0])),
                Style::Random => {
                    Some(self.whim(who[0], format_args!("charge {} {count}", enemy.id)) - costs[0].max(0.0))
                }
                _ => Some(self.prospect(&who[..count], enemy)?.value - costs[..count].iter().sum::<f32>()),
            };
            let sizes = (1..=who.len()).filter_map(|count| Some((count, value(count)?)));
            let (count, value) = sizes.max_by(|one, other| one.1.total_cmp(&other.1)).filter(|it| it.1 > 0.0)?;
            Some(Choice::new(value, Action::Charge { who: who[..count].to_vec(), target: enemy }))
        };
        self.enemies().filter(|enemy| enemy.is_target && !enemy.is_blind).filter_map(at).collect()
    }

    /// Those who have moved into contact must fight. Others do so if it pays.
    pub fn fights(&self) -> Vec<Choice<'a>> {
        let ready = self.ours().filter(|troop| troop.may_fight && !troop.is_hidden).collect_vec();
        let with = |enemy: &'a Troop| {
            let who = ready.iter().copied().filter(|troop| troop.at.distance(enemy.at) <= CONTACT);
            let most = if self.outlook.fights_together { MOST_CHARGERS } else { 1 };
            let who = who.sorted_by_key(|troop| std::cmp::Reverse(troop.strength)).take(most).collect_vec();
            // Those who could still move weigh the fight as a charge, against their other choices.
            let has_charged = who.first().map(|_| who.iter().any(|troop| troop.has_moved))?;
            let value = self.prospect(&who, enemy)?.value;
            let is_waiting = !has_charged && who.iter().any(|troop| troop.movement == Timing::Now);
            let fights = has_charged || (!is_waiting && (value > 0.0 || self.style == Style::Rush));
            // Among several in contact, the one who was charged comes first.
            let value = value + if enemy.is_charged { self.worth(enemy) * 10.0 } else { 0.0 };
            fights.then(|| Choice::new(value, Action::Fight { who, target: enemy }))
        };
        self.enemies()
            .filter(|enemy| !ready.is_empty() && enemy.is_target && !enemy.is_blind)
            .filter_map(with)
            .collect()
    }

    pub fn tell_combat(&self, who: &[&Troop], target: &Troop, is_charge: bool) -> String {
        let chance = text::percent(self.prospect(who, target).map_or(0.0, |it| it.wins).min(0.99).into());
        if !is_charge {
            return format!(
                "{} {} hand to hand: the chance of winning is about {chance}.",
                subject(who, ["fights", "fight"]),
                target.handle
            );
        }
        let inches = who.iter().map(|troop| self.outlook.survey.range(troop.at, target.at) as u32).max().unwrap_or(0);
        let prize = self.objective_under(target).map(|objective| format!(" off {objective}")).unwrap_or_default();
        let who = subject(who, ["charges", "charge"]);
        format!(
            "{who} {}, about {inches} inches: the chance of driving it{} is about {chance}.",
            target.handle,
            if prize.is_empty() { " back" } else { &prize }
        )
    }
}
