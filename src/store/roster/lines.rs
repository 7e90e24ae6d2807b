//! Turns what was mustered into a scenario's sides and command lines.

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::answers::Topic;
use super::columns::Column;
use super::handles::Handles;
use super::muster::{Command, Side};
use super::piece::give;
use super::report::{Place, Report};
use super::schema::{Fields, Schema, field};
use super::sheet::as_name;
use super::sides::{name_side, spell_out_sides};
use super::words::Key;
use crate::engine::{Id, Line, Param, Scenario, View, text};

/// A command line, with the row and the name of what it adds.
pub struct Written {
    pub place: Place,
    pub name: String,
    pub text: String,
}

/// Finds each side a seat in the scenario: that of its name, or else an empty one.
///
/// Whole files take the seats that are left, from the place `first` on, whether or not those are empty.
pub fn seat(sides: &[Side], scenario: &mut Scenario, view: &View, first: usize, report: &mut Report) -> Vec<Id> {
    spell_out_sides(scenario, view);
    let has_units = |id: &Id| view.pieces.iter().any(|piece| piece.kind == "unit" && piece.side.as_ref() == Some(id));
    let empty = scenario.sides.iter().map(|seat| !has_units(&seat.id)).collect_vec();
    let called = |scenario: &Scenario, name: &str| {
        let key = Key::of(name);
        scenario.sides.iter().position(|seat| Key::of(&seat.name) == key || Key::of(seat.id.as_str()) == key)
    };
    let by_name = |side: &Side| called(scenario, side.name.as_deref().filter(|_| !side.is_whole_file)?);
    let mut seats = sides.iter().map(by_name).collect_vec();
    for (index, side) in sides.iter().enumerate().filter(|(index, _)| seats[*index].is_none()).collect_vec() {
        let from = if side.is_whole_file { first } else { 0 };
        let mut free = (0..empty.len()).cycle().skip(from).take(empty.len()).filter(|it| !seats.contains(&Some(*it)));
        let seat = free.find(|it| side.is_whole_file || empty[*it]);
        let names = scenario.sides.iter().map(|side| side.name.clone()).collect_vec();
        let too_many = format!("after {} there is no room for the side", text::listed(&names, "and"));
        report.at = Place { row: if side.is_whole_file { 0 } else { side.place.row }, ..side.place };
        match (&side.name, seat) {
            (None, _) if !side.is_whole_file => report.fault("no side is named at or above this row", ""),
            (Some(name), None) if !side.is_whole_file => {
                report.ask(too_many, Topic::Word(name.clone()), "SIDE", &names)
            }
            (name, None) => report.fault(too_many, name.as_deref().unwrap_or_default()),
            (Some(name), Some(seat)) if empty[seat] => {
                let is_taken = called(scenario, name).is_some_and(|other| other != seat);
                name_side(scenario, view, seat, &if is_taken { format!("{name} 2") } else { name.clone() });
            }
            (_, Some(seat)) => report.remark("no side is named, so all of it goes to", &names[seat]),
        }
        seats[index] = seat;
    }
    seats.iter().filter_map(|seat| Some(scenario.sides.get(seat.unwrap_or(0))?.id.clone())).collect()
}

pub fn write(schema: &Schema, mut handles: Handles, sides: &[Side], ids: &[Id]) -> Vec<Written> {
    for id in sides.iter().flat_map(Side::pieces).filter_map(|piece| piece.entry.get(&Column::Id)) {
        handles.reserve(Id::new(id));
    }
    let shared = sides.iter().flat_map(|side| side.commands.values()).filter_map(|it| it.names.first()).counts();
    let mut lines = Vec::new();
    for (side, id) in sides.iter().zip(ids) {
        // Commands of one name are told apart by the formations above them, or else by number.
        let in_full = |command: &Command| match command.names.as_slice() {
            [] => side.name.clone().unwrap_or_else(|| id.to_string()),
            [name, above, ..] if shared.get(name) > Some(&1) => as_name(&format!("{name}, {above}")),
            [name, ..] => name.clone(),
        };
        let (names, mut numbers) = (side.commands.values().map(in_full).counts(), FxHashMap::default());
        for command in side.commands.values() {
            let name = in_full(command);
            let name = if names.get(&name) > Some(&1) { numbered(&name, &mut numbers) } else { name };
            lines.extend(command_lines(command, &name, id, schema, &mut handles));
        }
    }
    lines
}

/// Where a system has no commands, a heading gives its units their letter and stays in their notes.
fn command_lines(command: &Command, name: &str, side: &Id, schema: &Schema, handles: &mut Handles) -> Vec<Written> {
    let (stem, mut lines, mut numbers) = (handles.lettered(name), Vec::new(), FxHashMap::default());
    let joins = |within: &Param| within.required || !command.names.is_empty() || !command.fields.is_empty();
    let needs_command = command.pieces.iter().any(|piece| field(piece.kind, "in").is_some_and(joins));
    let kind = schema.command.as_ref().filter(|_| needs_command);
    if let Some(kind) = kind {
        let line = Line::new("add").word(kind.name).word(&stem).key("side", side).key("name", name);
        lines.push(written(command.place, name, line, command.fields.clone()));
    }
    for piece in command.pieces.iter().flat_map(|piece| std::iter::repeat_n(piece, piece.copies as usize)) {
        let line = Line::new("add").word(piece.kind.name).word(match piece.entry.get(&Column::Id) {
            Some(id) if piece.copies == 1 => Id::new(id),
            Some(id) => handles.numbered(&Id::new(id)),
            None if piece.kind.name == "unit" => handles.numbered(&stem),
            None => handles.numbered(&stem.suffixed(piece.kind.name)),
        });
        let is_in_command = kind.is_some() && field(piece.kind, "in").is_some();
        let mut line = if is_in_command { line.key("in", &stem) } else { line.key("side", side) };
        match piece.name {
            Some(name) if piece.copies == 1 => line.set("name", name),
            Some(name) => line.set("name", numbered(name, &mut numbers)),
            None => {}
        }
        let mut fields = piece.fields.clone();
        if schema.command.is_none() && !command.names.is_empty() {
            give(&mut fields, piece.kind, "note", name).ok();
        }
        lines.push(written(piece.entry.place, piece.name.unwrap_or_default(), line, fields));
    }
    lines
}

/// The next of `Company 1`, `Company 2` and so on.
fn numbered(name: &str, numbers: &mut FxHashMap<String, u32>) -> String {
    format!("{name} {}", numbers.entry(name.to_owned()).and_modify(|number| *number += 1).or_insert(1))
}

/// Fields go in one order, whatever the order of the columns.
fn written(place: Place, name: &str, mut line: Line, fields: Fields) -> Written {
    line.keys.extend(fields.into_iter().sorted_by_key(|(name, _)| (name != "type", name == "note")));
    Written { place, name: name.to_owned(), text: line.to_string() }
}
