//! Everything in the data files that would make the campaign unplayable.

use std::fmt::Display;
use std::ops::RangeInclusive;

use itertools::Itertools;

use super::{Alliance, Army, Coordinates, Decks, Does, Feature, Figures, Map, Rank, Tables, Troops};
use crate::engine::{DataFault, Id, limits, text};

/// The most dice that a force can have for one move.
pub const MOST_DICE: u32 = 20;
/// The most of anything of which a file lists or counts only a few.
const A_FEW: u32 = 100;
const MOST_AREAS: u32 = 2_000;
const MOST_UI_IN_BATTLE: u32 = 1_000;

#[derive(Default)]
struct DataFaults(Vec<DataFault>);

pub fn faults(tables: &Tables) -> Vec<DataFault> {
    let mut faults = DataFaults::default();
    faults.areas(&tables.map);
    faults.links(&tables.map);
    faults.drawing(&tables.map);
    faults.players(tables);
    for (place, army) in tables.armies.armies.iter().enumerate() {
        faults.army(tables, army, &format!("armies.armies.{place}"));
    }
    faults.decks(tables);
    faults.figures(&tables.rules);
    faults.troops(&tables.troops);
    faults.0
}

fn is_on_earth((latitude, longitude): Coordinates) -> bool {
    (-90.0..=90.0).contains(&latitude) && (-180.0..=180.0).contains(&longitude)
}

impl DataFaults {
    fn unless(&mut self, sound: bool, path: impl Display, cause: impl Display) {
        if !sound {
            self.0.push(DataFault::new(path, cause));
        }
    }

    fn within(&mut self, path: impl Display, value: impl TryInto<u32>, range: RangeInclusive<u32>) {
        let (path, sound) = (path.to_string(), value.try_into().is_ok_and(|value| range.contains(&value)));
        let name = path.rsplit('.').next().unwrap_or_default();
        self.unless(sound, &path, format_args!("`{name}` must come to between {} and {}", range.start(), range.end()));
    }

    fn known<'i>(&mut self, path: impl Display, what: &str, id: &Id, among: impl Iterator<Item = &'i Id> + Clone) {
        if !among.clone().contains(id) {
            self.0.push(DataFault::new(path, text::unknown(what, id.as_str(), among.map(Id::as_str))));
        }
    }

    /// Ids that share a namespace must be fit to type, and differ.
    fn ids(&mut self, path: &str, ids: impl Iterator<Item = Id>) {
        let ids = ids.collect_vec();
        self.0.extend(ids.iter().filter_map(|id| Id::typed(id.as_str()).err()).map(|why| DataFault::new(path, why)));
        let reserved = ids.iter().filter(|id| id.is_reserved());
        self.0.extend(reserved.map(|id| DataFault::new(path, format!("`{id}` has a meaning of its own"))));
        self.0.extend(ids.iter().duplicates().map(|id| DataFault::new(path, format!("the id `{id}` is used twice"))));
    }

    fn areas(&mut self, map: &Map) {
        self.within("map.areas", map.areas.len(), 2..=MOST_AREAS);
        self.ids("map.regions", map.regions.iter().map(|region| region.id.clone()));
        self.ids("map.areas", map.areas.iter().map(|area| area.id.clone()));
        for (place, region) in map.regions.iter().enumerate() {
            self.within(format_args!("map.regions.{place}.weather"), region.weather, 1..=10);
        }
        for (place, area) in map.areas.iter().enumerate() {
            let path = format!("map.areas.{place}");
            self.known(&path, "region", &area.region, map.regions.iter().map(|region| &region.id));
            self.unless(is_on_earth((area.latitude, area.longitude)), &path, format_args!("{area} is off the globe"));
            let is_held = [Feature::Key, Feature::Fortress, Feature::Impregnable].iter().any(|it| area.is(*it));
            self.unless(!is_held || area.holder.is_some(), &path, format_args!("{area} needs a `holder`"));
        }
    }

    fn links(&mut self, map: &Map) {
        for (place, link) in map.links.iter().enumerate() {
            let (path, (one, other)) = (format!("map.links.{place}"), &link.between);
            self.0.extend(
                [one, other].iter().filter_map(|end| map.area(end).err()).map(|why| DataFault::new(&path, why)),
            );
            self.unless(one != other, &path, format_args!("`{one}` is linked to itself"));
            let is_first = map.link(one, other).is_none_or(|first| std::ptr::eq(first, link));
            self.unless(is_first, &path, format_args!("`{one}` and `{other}` are linked twice"));
        }
        let Some(first) = map.areas.first().filter(|_| map.areas.len() <= MOST_AREAS as usize) else { return };
        let paths = map.paths(&first.id, u32::MAX, |_, _| true);
        let reached = paths.iter().filter_map(|path| path.last()).map(|area| &area.id).counts();
        if let Some((place, area)) = map.areas.iter().enumerate().skip(1).find(|(_, it)| !reached.contains_key(&it.id))
        {
            self.0.push(DataFault::new(format!("map.areas.{place}"), format!("no way leads from {first} to {area}")));
        }
    }

    fn drawing(&mut self, map: &Map) {
        let rivers = map.rivers.iter().map(|river| &river.course).collect_vec();
        let kinds =
            [("coasts", map.coasts.iter().collect()), ("borders", map.borders.iter().collect()), ("rivers", rivers)];
        for (name, lines) in kinds {
            for (place, line) in lines.iter().enumerate() {
                let sound = line.iter().copied().all(is_on_earth);
                self.unless(sound, format_args!("map.{name}.{place}"), "a point is off the globe");
            }
        }
    }

    fn players(&mut self, tables: &Tables) {
        let (players, armies) = (&tables.armies.players, &tables.armies.armies);
        self.within("armies.players", players.len(), 2..=A_FEW);
        self.within("armies.armies", armies.len(), 1..=A_FEW);
        for alliance in Alliance::ALL {
            let plays = players.iter().any(|seat| seat.alliance == *alliance);
            self.unless(plays, "armies.players", format_args!("the {} have no player", alliance.name()));
        }
        let forces = armies.iter().flat_map(|army| &army.forces);
        let pieces = forces.flat_map(|force| force.division_ids().chain([force.id.clone()]));
        self.ids("armies.armies", players.iter().map(|seat| seat.id.clone()).chain(pieces));
    }

    fn army(&mut self, tables: &Tables, army: &Army, path: &str) {
        let (lists, map) = (&tables.armies, &tables.map);
        let armies = || lists.armies.iter().map(|army| &army.id);
        let alliance_of = |army: &Army| Some(lists.seat(army.players.first()?)?.alliance);
        self.within(format_args!("{path}.players"), army.players.len(), 1..=A_FEW);
        for player in &army.players {
            self.known(path, "player", player, lists.players.iter().map(|seat| &seat.id));
        }
        let is_united = army.players.iter().filter_map(|id| lists.seat(id)).map(|seat| seat.alliance).all_equal();
        self.unless(is_united, path, "its players must be on one side");
        self.within(format_args!("{path}.cavalry_divisor"), army.cavalry_divisor, 1..=A_FEW);
        let nations = &tables.troops.nations;
        self.unless(nations.contains_key(&army.troops), path, text::unknown("nation", &army.troops, nations.keys()));
        if let Some(region) = &army.confined_to {
            self.known(path, "region", region, map.regions.iter().map(|region| &region.id));
        }
        for host in army.lends.iter().map(|loan| &loan.to).chain(army.forces.iter().flat_map(|it| &it.may_join)) {
            self.known(path, "army", host, armies());
            let is_ally = lists.army(host).ok().is_none_or(|host| alliance_of(host) == alliance_of(army));
            self.unless(is_ally, path, format_args!("`{host}` is an enemy army"));
        }
        let enemies = lists.armies.iter().filter(|other| alliance_of(other) != alliance_of(army));
        let enemy_areas = enemies.flat_map(|other| &other.forces).map(|force| &force.area).collect_vec();
        for (place, force) in army.forces.iter().enumerate() {
            let path = format!("{path}.forces.{place}");
            self.0.extend(map.area(&force.area).err().map(|why| DataFault::new(&path, why)));
            self.unless(!enemy_areas.contains(&&force.area), &path, "it starts in the same area as an enemy");
            self.within(format_args!("{path}.divisions"), force.divisions.len(), 1..=A_FEW);
            self.within(format_args!("{path}.strength"), force.strength, force.divisions.len() as u32..=limits::AMOUNT);
            let are_named = force.generals.iter().all(|general| general.rank != Rank::Acting);
            self.unless(are_named, &path, "a general's rank is Army or Corps");
        }
    }

    fn decks(&mut self, tables: &Tables) {
        let (decks, lists) = (&tables.decks, &tables.armies);
        self.within("decks.army_cards", decks.army_cards, 1..=MOST_DICE);
        self.within("decks.event_draws", decks.event_draws, 0..=MOST_DICE);
        self.within("decks.weather_needs", decks.weather_needs, 1..=7);
        self.within("decks.others", decks.others.len(), 0..=A_FEW);
        let cards = lists.armies.iter().map(|army| &army.id).chain(decks.others.iter().map(|card| &card.id)).cloned();
        self.ids("decks.others", cards.chain(lists.players.iter().map(|seat| Decks::draw_card(&seat.id))));
        for (place, card) in decks.others.iter().enumerate() {
            let path = format!("decks.others.{place}");
            let is_empty = matches!(&card.does, Does::Recruits(levies) if levies.is_empty());
            self.unless(
                !is_empty && card.levies().iter().all(|it| !it.players.is_empty()),
                &path,
                "nobody gets its UI",
            );
            for player in card.levies().iter().flat_map(|levy| &levy.players) {
                self.known(&path, "player", player, lists.players.iter().map(|seat| &seat.id));
            }
        }
        for (event, copies) in &decks.events {
            self.within(format_args!("decks.events.{event:?}"), *copies, 0..=A_FEW);
        }
    }

    fn figures(&mut self, rules: &Figures) {
        let Figures { movement, attrition, attack, concentration, order, aftermath: after, points, .. } = rules;
        let (some, any, dice) = (1..=limits::AMOUNT, 0..=A_FEW, 0..=MOST_DICE);
        let figures = [
            ("divisions.least", rules.divisions.least, some.clone()),
            ("movement.dice", movement.dice, 1..=MOST_DICE),
            ("movement.forced_most", movement.forced_most, 1..=MOST_DICE),
            ("attrition.divisor", attrition.divisor, some.clone()),
            ("attrition.turns_in_hospital", attrition.turns_in_hospital, 1..=A_FEW),
            ("attack.more_bridges", attack.more_bridges, any.clone()),
            ("order.most_a_side", order.most_a_side, 1..=MOST_UI_IN_BATTLE),
            ("order.smallest_unit", order.smallest_unit, 1..=A_FEW),
            ("order.largest_unit", order.largest_unit, order.smallest_unit.saturating_mul(2).max(2) - 1..=2 * A_FEW),
            ("order.least_cavalry", order.least_cavalry, 1..=A_FEW),
            ("order.ui_for_a_half_battery", order.ui_for_a_half_battery, some.clone()),
            ("aftermath.cavalry_takes", after.cavalry_takes, any.clone()),
            ("aftermath.main_defender_retreats", after.main_defender_retreats, dice.clone()),
            ("aftermath.other_defenders_retreat", after.other_defenders_retreat, dice.clone()),
            ("aftermath.attackers_retreat", after.attackers_retreat, dice.clone()),
            ("aftermath.drawn_retreat", after.drawn_retreat, dice.clone()),
            ("aftermath.attacker_pursues", after.attacker_pursues, dice.clone()),
            ("aftermath.defender_pursues", after.defender_pursues, dice),
            ("aftermath.break_out_divisor", after.break_out_divisor, some.clone()),
            ("points.taker_bonus", points.taker_bonus, 0..=10),
            ("points.fortress_times", points.fortress_times, 1..=10),
            ("points.enemy_ui_for_a_bonus", points.enemy_ui_for_a_bonus, some),
        ];
        for (path, value, range) in figures {
            self.within(format_args!("rules.{path}"), value, range);
        }
        let scores = [
            ("movement.needs", movement.needs),
            ("attrition.needs", attrition.needs),
            ("attack.needs", attack.needs),
            ("attack.river_needs", attack.river_needs),
            ("concentration.needs", concentration.needs),
            ("aftermath.needs", after.needs),
            ("points.start", points.start),
            ("points.key_area", points.key_area),
            ("points.battle", points.battle),
            ("points.bonus_needs", points.bonus_needs),
        ];
        for (path, value) in scores {
            self.within(format_args!("rules.{path}"), value, any.clone());
        }
    }

    fn troops(&mut self, troops: &Troops) {
        self.within("troops.commanders", troops.commanders.len(), 2..=A_FEW);
        self.within("troops.batteries", troops.batteries.len(), 1..=A_FEW);
        self.within("troops.half_battery_ui", troops.half_battery_ui, 1..=A_FEW);
        for (name, nation) in &troops.nations {
            let tables = [("infantry", &nation.infantry), ("cavalry", &nation.cavalry), ("quality", &nation.quality)];
            for (table, entries) in tables {
                self.within(format_args!("troops.nations.{name}.{table}"), entries.len(), 1..=A_FEW);
            }
        }
    }
}
