//! Gathers the rows of every sheet into sides and commands.

use indexmap::IndexMap;

use super::columns::Column;
use super::headings::{self, CurrentHeading, Identity};
use super::numbers;
use super::piece::{Above, Fields, Piece, RowReader};
use super::report::{ImportReport, Place};
use super::rows::{Block, TitledRow};
use super::schema::Schema;
use super::words::Key;
use crate::engine::limits;

pub struct Side<'s> {
    pub place: Place,
    /// `None` if the roster does not say whose it is.
    pub name: Option<String>,
    pub commands: IndexMap<Identity, Command<'s>>,
}

pub struct Command<'s> {
    pub place: Place,
    /// `None` for the pieces that are under no command.
    pub name: Option<String>,
    pub fields: Fields,
    pub pieces: Vec<(Place, Piece<'s>)>,
}

pub struct Muster<'a, 's> {
    schema: &'s Schema,
    report: &'a mut ImportReport,
    sides: IndexMap<Option<Key>, Side<'s>>,
    pieces: usize,
    /// The latest unit, and the places of its side and command.
    above: Option<(Fields, (usize, usize))>,
    serial: u32,
}

impl<'a, 's> Muster<'a, 's> {
    pub fn new(schema: &'s Schema, report: &'a mut ImportReport) -> Self {
        Self { schema, report, sides: IndexMap::new(), pieces: 0, above: None, serial: 0 }
    }

    /// `side` is the sheet's name, where that stands for a side.
    pub fn sheet(&mut self, blocks: &[Block], side: Option<&str>) {
        let mut current_heading = CurrentHeading::default();
        if let Some((side, first)) = side.zip(blocks.first()) {
            current_heading.enter_side(first.record.place, side);
        }
        headings::validate(blocks, side.is_some(), self.schema, self.report);
        self.above = None;
        for block in blocks {
            if self.report.is_full() || self.pieces > limits::PIECES {
                return;
            }
            current_heading.follow(block, self.schema, self.report);
            if let Err(cause) = self.row(&block.record, &current_heading) {
                self.report.fault(block.record.place, cause);
            }
        }
    }

    /// The sides and commands that have pieces.
    pub fn finish(self) -> Vec<Side<'s>> {
        let mut sides: Vec<Side> = self.sides.into_values().collect();
        sides.retain_mut(|side| {
            let mut pass_over = |place, name: &Option<String>| {
                self.report.pass_over(place, name.as_deref().unwrap_or_default(), "a heading with nothing under it")
            };
            if side.commands.is_empty() {
                pass_over(side.place, &side.name);
            }
            for command in side.commands.values().filter(|it| it.pieces.is_empty() && it.name.is_some()) {
                pass_over(command.place, &command.name);
            }
            side.commands.retain(|_, command| !command.pieces.is_empty());
            !side.commands.is_empty()
        });
        sides
    }

    fn row(&mut self, record: &TitledRow, current_heading: &CurrentHeading) -> Result<(), String> {
        let schema = self.schema;
        let is_a_piece = record.is_a_piece(schema);
        if is_a_piece && self.is_a_bare_total(record)? {
            self.report.remark(record.place, "passed over a total");
            return Ok(());
        }
        let side_place = current_heading.side.as_ref().map_or(record.place, |(place, _)| *place);
        let name = current_heading.side.as_ref().map(|(_, name)| name.clone());
        let side = self.sides.entry(name.as_deref().map(Key::of));
        let side_index = side.index();
        let side = side.or_insert_with(|| Side { place: side_place, name, commands: IndexMap::new() });
        if !is_a_piece && current_heading.command().is_none() {
            return Ok(());
        }
        let entry = side.commands.entry(current_heading.identity());
        let position = (side_index, entry.index());
        let heading = current_heading.heading.as_ref().filter(|_| matches!(entry, indexmap::map::Entry::Vacant(_)));
        let command = entry.or_insert_with(|| Command {
            place: heading.unwrap_or(record).place,
            name: current_heading.command().map(str::to_owned),
            fields: Fields::default(),
            pieces: Vec::new(),
        });
        if let Some((kind, record)) = schema.command.as_ref().zip(heading)
            && let Err(cause) =
                (RowReader { schema, record, report: self.report }).command(kind, &mut command.fields, true)
        {
            self.report.fault(record.place, cause);
        }
        let mut reader = RowReader { schema, record, report: self.report };
        let above = self.above.clone().map(|(fields, at)| Above { fields, is_in_same_command: at == position });
        let piece = is_a_piece.then(|| reader.piece(above.as_ref())).transpose()?;
        if let Some(kind) = schema.command.as_ref().filter(|_| piece.as_ref().is_none_or(|it| it.kind.name == "unit")) {
            reader.command(kind, &mut command.fields, !is_a_piece)?;
        }
        let Some(piece) = piece else { return Ok(()) };
        if piece.kind.name == schema.unit.name {
            self.above = Some((piece.fields.clone(), position));
        }
        self.pieces += piece.copies as usize;
        match piece.copies {
            0 => self.report.remark(record.place, "passed over: its quantity is 0"),
            _ if self.pieces > limits::PIECES => return Err(format!("a game has at most {} pieces", limits::PIECES)),
            _ => command.pieces.push((record.place, piece)),
        }
        self.check_serial(record)
    }

    /// A row of numbers alone, with no name or type where the sheet has columns for them, must be a total.
    fn is_a_bare_total(&self, record: &TitledRow) -> Result<bool, String> {
        let labels = [Column::Name, Column::Type];
        let is_numbers = record.cells.iter().all(|(_, cell)| !cell.contains(char::is_alphabetic));
        if !is_numbers
            || labels.iter().any(|it| record.get(it).is_some())
            || !labels.iter().any(|it| record.titles.has(it))
        {
            return Ok(false);
        }
        let strength = |command: &Command| -> u64 {
            let of = |piece: &Piece| Some(piece.fields.get("strength")?.parse::<u64>().ok()? * u64::from(piece.copies));
            command.pieces.iter().filter_map(|(_, piece)| of(piece)).sum()
        };
        let of_side = |side: &Side| side.commands.values().map(strength).sum::<u64>();
        let latest = self.sides.values().next_back();
        let sums = [
            Some(self.sides.values().map(of_side).sum()),
            latest.map(of_side),
            latest.and_then(|side| side.commands.values().next_back()).map(strength),
        ];
        let mut numbers =
            record.cells.iter().filter_map(|(_, it)| numbers::whole("total", it, &self.schema.words).ok());
        match numbers.any(|number| sums.contains(&Some(number.into()))) {
            true => Ok(true),
            false => {
                Err("numbers alone could be a unit or a total; give the row a name, or write `Total` in it".into())
            }
        }
    }

    fn check_serial(&mut self, record: &TitledRow) -> Result<(), String> {
        let number =
            record.get(&Column::Serial).and_then(|cell| numbers::whole("number", cell, &self.schema.words).ok());
        let Some(number) = number else { return Ok(()) };
        let before = std::mem::replace(&mut self.serial, number);
        if number == 1 || number == before + 1 {
            return Ok(());
        }
        Err(format!(
            "the number {number} could be a quantity or a strength; title its column `quantity`, `strength` or `id`"
        ))
    }
}
