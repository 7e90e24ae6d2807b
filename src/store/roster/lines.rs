//! Turns what was mustered into a scenario's sides and command lines.

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::handles::Handles;
use super::muster::{Command, Side};
use super::piece::{Fields, Piece};
use super::report::{ImportReport, Place};
use super::schema::{Schema, field};
use super::sides::{name_side, spell_out_sides};
use super::words::Key;
use crate::engine::{Id, Line, Param, Scenario, View, text};

/// Finds each of the roster's sides a seat in the scenario: that of its name, or else an empty one.
///
/// A roster that names no side goes to the seat `preferred`.
pub fn seat(
    sides: &[Side],
    scenario: &mut Scenario,
    view: &View,
    preferred: usize,
    report: &mut ImportReport,
) -> Vec<Id> {
    spell_out_sides(scenario, view);
    let by_name = |side: &Side| {
        let key = Key::of(side.name.as_deref()?);
        scenario.sides.iter().position(|seat| Key::of(&seat.name) == key || Key::of(seat.id.as_str()) == key)
    };
    let mut seats = sides.iter().map(by_name).collect_vec();
    let has_units = |id: &Id| view.pieces.iter().any(|piece| piece.kind == "unit" && piece.side.as_ref() == Some(id));
    let empty = scenario.sides.iter().positions(|seat| !has_units(&seat.id)).filter(|it| !seats.contains(&Some(*it)));
    let mut empty = empty.collect_vec().into_iter();
    for (side, seat) in sides.iter().zip(&mut seats).filter(|(_, seat)| seat.is_none()) {
        let names = || text::listed(scenario.sides.iter().map(|side| format!("`{}`", side.name)), "and");
        match (&side.name, scenario.sides.get(preferred)) {
            (None, Some(own)) if sides.len() == 1 => {
                report.remark(side.place, format_args!("no side is named, so all of it goes to {}", own.name));
                *seat = Some(preferred);
            }
            (None, _) => report.fault(side.place, "no side is named at or above this row"),
            (Some(name), _) if let Some(place) = empty.next() => {
                name_side(scenario, view, place, name);
                *seat = Some(place);
            }
            (Some(name), _) => {
                report.fault(side.place, format_args!("`{name}` would be a third side, after {}", names()))
            }
        }
    }
    let id =
        |seat: Option<usize>| scenario.sides.get(seat.unwrap_or(0)).map(|side| side.id.clone()).unwrap_or_default();
    seats.into_iter().map(id).collect()
}

pub struct Writer<'a> {
    schema: &'a Schema,
    handles: Handles,
    /// Each with the row that it comes from.
    pub lines: Vec<(Place, String)>,
}

impl<'a> Writer<'a> {
    pub fn new(schema: &'a Schema, mut handles: Handles, sides: &[Side]) -> Self {
        let pieces = sides.iter().flat_map(|side| side.commands.values()).flat_map(|command| &command.pieces);
        for id in pieces.filter_map(|(_, piece)| piece.id.as_deref()) {
            handles.reserve(Id::new(id));
        }
        Self { schema, handles, lines: Vec::new() }
    }

    pub fn side(&mut self, side: &Side, id: &Id) {
        for command in side.commands.values() {
            let name = command.name.as_deref().or(side.name.as_deref()).unwrap_or(id.as_str());
            self.command(command, name, id);
        }
    }

    /// Where a system has no commands, a heading gives its units their letter and stays in their notes.
    fn command(&mut self, command: &Command, name: &str, side: &Id) {
        let stem = self.handles.lettered(name);
        let joins = |within: &Param| within.required || command.name.is_some() || !command.fields.0.is_empty();
        let needs_command = command.pieces.iter().any(|(_, piece)| field(piece.kind, "in").is_some_and(joins));
        let kind = self.schema.command.as_ref().filter(|_| needs_command);
        if let Some(kind) = kind {
            let line = Line::new("add").word(kind.name).word(&stem).key("side", side).key("name", name);
            self.write(command.place, line, &command.fields);
        }
        let mut copies: FxHashMap<&str, u32> = FxHashMap::default();
        for (place, piece) in &command.pieces {
            let mut fields = piece.fields.clone();
            if let Some(group) = command.name.as_deref().filter(|_| self.schema.command.is_none()) {
                fields.give(piece.kind, "note", group).ok();
            }
            for _ in 0..piece.copies {
                let line = Line::new("add").word(piece.kind.name).word(self.id(piece, &stem));
                let is_in_command = kind.is_some() && field(piece.kind, "in").is_some();
                let mut line = if is_in_command { line.key("in", &stem) } else { line.key("side", side) };
                match piece.name.as_deref() {
                    Some(name) if piece.copies > 1 => {
                        let number = copies.entry(name).and_modify(|number| *number += 1).or_insert(1);
                        line.set("name", format_args!("{name} {number}"));
                    }
                    Some(name) => line.set("name", name),
                    None => {}
                }
                self.write(*place, line, &fields);
            }
        }
    }

    fn id(&mut self, piece: &Piece, stem: &Id) -> String {
        match &piece.id {
            Some(id) if piece.copies == 1 => id.clone(),
            Some(id) => self.handles.numbered(&Id::new(id)).to_string(),
            None if piece.kind.name == "unit" => self.handles.numbered(stem).to_string(),
            None => self.handles.numbered(&stem.suffixed(piece.kind.name)).to_string(),
        }
    }

    /// Fields go in one order, whatever the order of the columns.
    fn write(&mut self, place: Place, mut line: Line, fields: &Fields) {
        line.keys
            .extend(fields.0.iter().cloned().sorted_by_key(|(name, _)| (name != "type", name == "note", name.clone())));
        self.lines.push((place, line.to_string()));
    }
}
