//! What would make a player's own tables unplayable.

use serde_json::Value;

use super::{Bands, Tables};
use crate::engine::{DataFault, Id};
use crate::systems::totw::words::Character;

/// No figure is larger, so that no product of a figure and an amount can overflow.
const LARGEST: f64 = 1000.0;
/// The commands of an organisation are lettered.
const MOST_COMMANDS: u32 = 25;
const FACES: usize = 6;

#[derive(Default)]
struct DataFaults(Vec<DataFault>);

impl DataFaults {
    fn require(&mut self, holds: bool, path: impl ToString, cause: impl ToString) {
        if !holds {
            self.0.push(DataFault::new(path, cause));
        }
    }

    /// Only a modifier's `amount` may be negative.
    fn check_sizes(&mut self, value: &Value, path: &str) {
        let below = |part: &dyn std::fmt::Display| format!("{path}.{part}").trim_start_matches('.').to_owned();
        match value {
            Value::Object(fields) => fields.iter().for_each(|(name, field)| self.check_sizes(field, &below(name))),
            Value::Array(items) => {
                items.iter().enumerate().for_each(|(place, item)| self.check_sizes(item, &below(&place)));
            }
            Value::Number(number) => {
                let least = if path.ends_with(".amount") { -LARGEST } else { 0.0 };
                let fits = number.as_f64().is_some_and(|number| (least..=LARGEST).contains(&number));
                self.require(fits, path, format_args!("it must be from {least} to {LARGEST}"));
            }
            _ => {}
        }
    }
}

impl Tables {
    pub fn faults(&self) -> Vec<DataFault> {
        let mut faults = DataFaults::default();
        faults.check_sizes(&serde_json::to_value(self).unwrap_or_default(), "");
        self.check_counts(&mut faults);
        self.check_ranges(&mut faults);
        self.check_command(&mut faults);
        self.check_troops(&mut faults);
        faults.0
    }

    fn check_counts(&self, faults: &mut DataFaults) {
        let (weapons, vehicles) = (&self.weapons, &self.vehicles);
        let never_nought = [
            ("fire.group", self.fire.group),
            ("fire.suppressing_losses", self.fire.suppressing_losses),
            ("fire.ammo.shortage_divisor", self.fire.ammo.shortage_divisor),
            ("vehicles.light.strength", vehicles.light.strength),
            ("vehicles.heavy.strength", vehicles.heavy.strength),
            ("vehicles.trains.engine_strength", vehicles.trains.engine_strength),
            ("weapons.wire.strength", weapons.wire.strength),
            ("weapons.buildings.light", weapons.buildings.light),
            ("weapons.buildings.heavy", weapons.buildings.heavy),
            ("weapons.mortars.crew", weapons.mortars.crew),
            ("weapons.crews.mg", weapons.crews.mg),
            ("weapons.crews.gun", weapons.crews.gun),
            ("weapons.crews.regular_gun", weapons.crews.regular_gun),
        ];
        for (path, figure) in never_nought {
            faults.require(figure > 0, path, "it must be at least 1");
        }
        faults.require((1..=6).contains(&self.melee.kills_on), "melee.kills_on", "it must be a face of a d6");
        let never_empty = [
            ("spotting.up_to", self.spotting.up_to.len()),
            ("vehicles.light.shots", vehicles.light.shots.len()),
            ("vehicles.heavy.shots", vehicles.heavy.shots.len()),
            ("periods.germany.quality", self.periods.germany.quality.len()),
            ("periods.russia.flank.chances", self.periods.russia.flank.chances.len()),
        ];
        for (path, length) in never_empty {
            faults.require(length > 0, path, "the list must not be empty");
        }
    }

    fn check_ranges(&self, faults: &mut DataFaults) {
        let (chart, bands, mortars) = (&self.spotting, &self.fire.bands, &self.weapons.mortars);
        faults.require(chart.up_to.is_sorted_by(|a, b| a < b), "spotting.up_to", "the ranges must rise");
        for (name, row) in [("open", &chart.open), ("low", &chart.low), ("high", &chart.high)] {
            let cause = format!("it needs a cell for each of the {} ranges", chart.up_to.len());
            faults.require(row.len() == chart.up_to.len(), format_args!("spotting.{name}"), cause);
        }
        for (name, Bands { point_blank, effective, extreme }) in
            [("rifles", &bands.rifles), ("mg", &bands.mg), ("gun", &bands.gun)]
        {
            let rises = point_blank <= effective && extreme.is_none_or(|extreme| *effective <= extreme);
            faults.require(rises, format_args!("fire.bands.{name}"), "each band must end beyond the one before");
        }
        for (name, span) in [("light", &mortars.light), ("medium", &mortars.medium)] {
            faults.require(span.from <= span.to, format_args!("weapons.mortars.{name}"), "`from` must not pass `to`");
        }
    }

    fn check_command(&self, faults: &mut DataFaults) {
        let table = &self.command;
        for character in Character::ALL.iter().filter(|character| **character != Character::Insane) {
            let complete = table.orders.get(character).is_some_and(|rows| rows.len() == FACES);
            let path = format!("command.orders.{character:?}");
            faults.require(
                complete,
                path,
                format_args!("a {character} commander needs an order for each face of a d6"),
            );
        }
        faults.require(!table.moods.contains(&Character::Insane), "command.moods", "Insane is not a mood");
        for name in table.classes.keys() {
            faults.require(
                Id::typed(name).is_ok(),
                format_args!("command.classes.{name}"),
                "a class's name is one word",
            );
        }
    }

    fn check_troops(&self, faults: &mut DataFaults) {
        for (place, troops) in self.troops.templates.iter().enumerate() {
            let path = |field| format!("troops.templates.{place}.{field}");
            let is_known = self.command.classes.contains_key(&troops.class);
            faults.require(is_known, path("class"), format_args!("there is no class `{}`", troops.class));
            let (least, most) = troops.figures;
            faults.require((1..=most).contains(&least), path("figures"), "give the least, from 1, and then the most");
            faults.require(troops.arm.has_rifles(), path("arm"), "it must be Infantry or Cavalry");
        }
        for (place, organisation) in self.troops.organisations.iter().enumerate() {
            let path = format!("troops.organisations.{place}.commands");
            faults.require(organisation.commands <= MOST_COMMANDS, path, format_args!("it is at most {MOST_COMMANDS}"));
        }
    }
}
