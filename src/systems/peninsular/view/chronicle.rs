//! What happened between two positions, for the report and for dispatches. It knows only what their viewer does.

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::accounts;
use crate::engine::{Id, text};
use crate::systems::peninsular::battles::{Arm, Arrival, Battle, Duty, Host, River, Role, Stage, Unfought};
use crate::systems::peninsular::data::Alliance;
use crate::systems::peninsular::pieces::{Force, Player};
use crate::systems::peninsular::{Theatre, battles, turn};

struct Chronicle<'w, 'a> {
    was: &'w Theatre<'a>,
    is: &'w Theatre<'a>,
    /// Where each force stands, as far as the story has got.
    areas: FxHashMap<Id, Id>,
    /// How a force made its next move, if it did not simply march.
    manners: FxHashMap<Id, &'static str>,
    told: Vec<String>,
}

pub fn chronicle<'a>(was: &Theatre<'a>, is: &Theatre<'a>) -> Vec<String> {
    let manners = was.forces().filter_map(|force| {
        let is_going_back = matches!(force.owed_move.as_ref()?.duty, Duty::Retreat | Duty::FallBack);
        Some((force.id.clone(), if is_going_back { "retreated" } else { "pushed on" }))
    });
    let areas = was.forces().map(|force| (force.id.clone(), force.area.clone())).collect();
    let mut chronicle = Chronicle { was, is, areas, manners: manners.collect(), told: Vec::new() };
    chronicle.new_forces();
    is.all::<Battle>().for_each(|battle| chronicle.battle(battle));
    // The beaten leave before the winners come.
    for force in is
        .forces()
        .sorted_by_key(|force| !matches!(chronicle.manners.get(&force.id), Some(&("retreated" | "fell back"))))
    {
        chronicle.force(force);
    }
    chronicle.lost_forces();
    chronicle.places();
    chronicle.country();
    chronicle.strengths();
    chronicle.score();
    chronicle.told
}

impl Chronicle<'_, '_> {
    fn say(&mut self, sentence: String) {
        self.told.push(sentence);
    }

    fn place(&self, area: &Id) -> String {
        self.is.map().name_of(area).to_owned()
    }

    fn names<'i>(&self, forces: impl IntoIterator<Item = &'i Id>) -> String {
        let forces = forces.into_iter().filter_map(|id| self.is.find::<Force>(id).or_else(|| self.was.find(id)));
        Some(text::listed(forces, "and")).filter(|names| !names.is_empty()).unwrap_or("the enemy".to_owned())
    }

    fn new_forces(&mut self) {
        for force in self.is.forces().filter(|force| self.was.piece(&force.id).is_none()) {
            self.say(format!("{force} now led a force of his own, at {}.", self.place(&force.area)));
        }
    }

    fn bring(&mut self, id: &Id, to: &Id) {
        let manner = self.manners.remove(id).unwrap_or("marched");
        if let Some(from) = self.areas.insert(id.clone(), to.clone()).filter(|from| from != to) {
            self.say(format!("{} {manner} from {} to {}.", self.names([id]), self.place(&from), self.place(to)));
        }
    }

    fn set_manner(&mut self, host: &Host, manner: &'static str) {
        self.manners.extend(host.force_ids().map(|id| (id.clone(), manner)));
    }

    fn battle(&mut self, battle: &Battle) {
        let earlier = self.was.find::<Battle>(&battle.id);
        let (was, place) = (earlier.as_deref().cloned().unwrap_or_default(), self.place(battle.area()));
        if was.stage == Stage::Over {
            return;
        }
        let leading = |host: &Host| {
            host.forces.iter().filter(|it| it.role == Role::Leading).map(|it| it.force.clone()).collect_vec()
        };
        let (attackers, mut defenders) = (leading(&battle.attacker), leading(&battle.defender));
        if defenders.is_empty() {
            defenders = battles::defenders(self.is, battle).iter().map(|force| force.id.clone()).collect();
        }
        let (attacker, defender) = (self.names(&attackers), self.names(&defenders));
        if earlier.is_none() {
            defenders.iter().for_each(|id| self.bring(id, battle.area()));
            attackers.iter().for_each(|id| self.bring(id, &battle.attacker.area));
            let did = if battle.is_assault { "stormed the walls held by" } else { "attacked" };
            self.say(format!("{attacker} {did} {defender} at {place}."));
        }
        for (host, before) in
            battle.hosts().into_iter().zip(was.hosts()).filter(|(host, before)| host.cards.len() > before.cards.len())
        {
            let cards = host.cards.iter().skip(before.cards.len()).map(|card| card.title());
            self.say(format!("The {} played {}.", host.alliance.name(), text::listed(cards, "and")));
        }
        if matches!(battle.river, River::Held(_)) && battle.river != was.river {
            self.say(format!("{defender} held the line of the river."));
        }
        match battle.unfought {
            Some(Unfought::CalledOff) => return self.say(format!("{attacker} called off the attack.")),
            Some(Unfought::Withdrawn) => {
                self.set_manner(&battle.defender, "fell back");
                self.set_manner(&battle.attacker, "pushed on");
                let at = if earlier.is_some() { format!(" at {place}") } else { String::new() };
                return self.say(format!("{defender} would not stand{at}."));
            }
            None if was.stage < Stage::Waiting && battle.stage >= Stage::Waiting => self.deployment(battle),
            None => {}
        }
        if let Some(verdict) = battle.verdict {
            if was.verdict.is_none() {
                let winner = verdict.winner().map(|side| format!("The {} won the {}.", side.name(), battle.title()));
                self.say(winner.unwrap_or_else(|| format!("The {} was a draw.", battle.title())));
            }
            for host in battle.hosts() {
                self.set_manner(host, if verdict.winner() == Some(host.alliance) { "pushed on" } else { "retreated" });
            }
        }
    }

    fn deployment(&mut self, battle: &Battle) {
        for supporter in battle.hosts().into_iter().flat_map(|host| &host.forces).filter(|it| it.role != Role::Leading)
        {
            let how = match supporter.arrival {
                Arrival::AtStart => "in good time",
                Arrival::OnCard(_) => "though he would be late",
                Arrival::Never => "but could not get there",
            };
            self.say(format!("{} marched to the guns, {how}.", self.names([&supporter.force])));
        }
        let [(attacker, attacking), (defender, defending)] =
            battle.hosts().map(|host| (&host.commander.name, host.ui_of(&[Arm::Infantry])));
        self.say(format!(
            "{attacker} drew up {attacking} UI of infantry, against {} {defending}.",
            text::possessive(defender)
        ));
    }

    fn force(&mut self, force: &Force) {
        let (was, place) = (self.was.find::<Force>(&force.id), self.place(&force.area));
        self.bring(&force.id, &force.area);
        if force.garrison && was.as_ref().is_none_or(|was| !was.garrison || was.area != force.area) {
            self.say(format!("{force} shut himself in the fortress of {place}."));
        }
        if let Some((_, area)) = force.foiled.as_ref().filter(|_| was.is_none_or(|was| was.foiled != force.foiled)) {
            self.say(format!("{force} tried to bring on a battle at {}, and failed.", self.place(area)));
        }
    }

    fn lost_forces(&mut self) {
        for force in self.was.forces().filter(|force| self.is.piece(&force.id).is_none()) {
            let place = self.place(self.areas.get(&force.id).unwrap_or(&force.area));
            let friends = self.is.forces().filter(|other| other.alliance == force.alliance);
            let host = friends
                .filter(|it| it.generals.contains(&force.leader) || it.army == force.army)
                .min_by_key(|it| it.area != force.area);
            let has_fallen =
                self.is.map().find(&force.area).is_some_and(|area| self.is.holder(area) != Some(force.alliance));
            self.say(match host {
                _ if (force.garrison && has_fallen) || self.manners.get(&force.id) == Some(&"retreated") => {
                    format!("{force} laid down his arms at {place}.")
                }
                Some(host) if host.area == force.area || host.generals.contains(&force.leader) => {
                    format!("{force} joined {host}.")
                }
                _ => format!("{} force left the map.", text::possessive(force.called())),
            });
        }
    }

    fn places(&mut self) {
        for side in Alliance::ALL.iter().copied() {
            let taken = self
                .is
                .map()
                .areas
                .iter()
                .filter(|it| self.is.holder(it) == Some(side) && self.was.holder(it) != Some(side));
            let taken = taken.collect_vec();
            if !taken.is_empty() {
                self.say(format!("{} fell to the {}.", text::listed(taken, "and"), side.name()));
            }
        }
        let sieges = |world: &Theatre| {
            world.forces_where(|it| world.is_besieging(it)).into_iter().unique_by(|it| it.area.clone()).collect_vec()
        };
        let (before, now) = (sieges(self.was), sieges(self.is));
        for force in now.iter().filter(|force| before.iter().all(|other| other.area != force.area)) {
            self.say(format!("{force} laid siege to {}.", self.place(&force.area)));
        }
        for force in before.iter().filter(|force| now.iter().all(|other| other.area != force.area)) {
            if let Some(area) =
                self.is.map().find(&force.area).filter(|area| self.is.holder(area) != Some(force.alliance))
            {
                self.say(format!("The siege of {area} was raised."));
            }
        }
    }

    fn country(&mut self) {
        let (was, is) = (self.was.campaign(), self.is.campaign());
        for card in &self.is.tables().decks.others {
            match (was.weather.get(&card.id), is.weather.get(&card.id)) {
                (before, Some(face)) if before != Some(face) => {
                    self.say(format!("{} struck {}.", card.title, turn::regions_of(self.is, *face)))
                }
                (Some(face), None) => self.say(format!("The weather eased in {}.", turn::regions_of(self.is, *face))),
                _ => {}
            }
        }
        for depot in is
            .depots
            .iter()
            .filter(|depot| was.depots.iter().all(|old| (&old.army, &old.area) != (&depot.army, &depot.area)))
        {
            self.say(format!(
                "The {} set up a {} at {}.",
                depot.alliance.name(),
                depot.kind(),
                self.place(&depot.area)
            ));
        }
    }

    fn strengths(&mut self) {
        for (was, is) in accounts::books(self.was).iter().zip(accounts::books(self.is)) {
            let rise = |from: u32, to: u32| Some(to.saturating_sub(from)).filter(|rise| *rise > 0);
            let changes = [
                rise(was.dead, is.dead).map(|ui| format!("lost {ui} UI for good")),
                rise(was.in_hospital(), is.in_hospital()).map(|ui| format!("sent {ui} UI to hospital")),
                rise(is.in_hospital(), was.in_hospital()).map(|ui| format!("had {ui} UI back from hospital")),
                rise(was.raised, is.raised).map(|ui| format!("raised {ui} fresh UI")),
            ];
            if changes.iter().any(Option::is_some) {
                self.say(format!("{} {}.", is.name, text::listed(changes.into_iter().flatten(), "and")));
            }
        }
    }

    fn score(&mut self) {
        let points =
            |world: &Theatre| world.all::<Player>().map(|player| (player.title().to_owned(), player.vp)).collect_vec();
        if points(self.was) != points(self.is) {
            let score = points(self.is).into_iter().map(|(name, points)| format!("{name} on {points}"));
            self.say(format!("That left {}.", text::listed(score, "and")));
        }
    }
}
