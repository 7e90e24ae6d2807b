//! Reads the cells of one row as the fields of a piece.

use itertools::Itertools;

use super::columns::Column;
use super::headings::unit_or_heading;
use super::numbers;
use super::report::ImportReport;
use super::rows::TitledRow;
use super::schema::{Given, Schema, choices, field, phrases};
use super::words::Key;
use crate::engine::{KindSpec, text};

/// The fields that rows give to one piece.
#[derive(Clone, Default)]
pub struct Fields(pub Vec<Given>);

impl Fields {
    pub fn get(&self, name: &str) -> Option<&str> {
        self.0.iter().find(|(field, _)| field == name).map(|(_, value)| value.as_str())
    }

    /// Lists and notes grow; any other field takes one value.
    pub fn give(&mut self, kind: &KindSpec, name: &str, value: &str) -> Result<(), String> {
        match self.0.iter_mut().find(|(field, _)| field == name) {
            None => self.0.push((name.to_owned(), value.to_owned())),
            Some((_, old)) if old == value => {}
            Some((_, old)) if name == "note" => *old = format!("{old}, {value}"),
            Some((_, old)) if field(kind, name).is_some_and(|field| field.kind.is_list()) => {
                *old = old.split(',').chain(value.split(',')).unique().join(",");
            }
            Some((_, old)) => return Err(format!("the {}'s {name} is given as both `{old}` and `{value}`", kind.name)),
        }
        Ok(())
    }

    fn give_all(&mut self, kind: &KindSpec, given: &[Given]) -> Result<(), String> {
        given.iter().try_for_each(|(name, value)| self.give(kind, name, value))
    }
}

/// What one row stands for.
#[derive(Clone)]
pub struct Piece<'s> {
    pub kind: &'s KindSpec,
    pub name: Option<String>,
    pub id: Option<String>,
    pub copies: u32,
    pub fields: Fields,
}

/// The unit in the row above.
pub struct Above {
    pub fields: Fields,
    pub is_in_same_command: bool,
}

pub struct RowReader<'a, 's> {
    pub schema: &'s Schema,
    pub record: &'a TitledRow,
    pub report: &'a mut ImportReport,
}

impl<'s> RowReader<'_, 's> {
    pub fn piece(&mut self, above: Option<&Above>) -> Result<Piece<'s>, String> {
        let (schema, record) = (self.schema, self.record);
        let (named_copies, name) = self.counted(&Column::Name)?;
        let (typed_copies, troops) = self.counted(&Column::Type)?;
        let listed = self.cell(&Column::Quantity).map(|cell| cell.trim_matches(['x', 'X', '×', ' ']));
        let listed = listed.map(|cell| numbers::whole("quantity", cell, &schema.words)).transpose()?;
        let copies = [named_copies, typed_copies, listed].into_iter().flatten().unique().at_most_one();
        let copies = copies.map_err(|mut all| format!("the quantity is given as both {}", all.join(" and ")))?;

        let (kind, mut fields) = self.kind(troops.as_deref())?;
        self.give_columns(kind, &mut fields)?;
        if kind.name == schema.unit.name {
            self.give_remarks(&mut fields)?;
            self.fill_blanks(name.as_deref().unwrap_or_default(), above, &mut fields)?;
        } else {
            self.give_notes(kind, &mut fields)?;
        }
        let has_strengths = record.titles.has(&Column::Field("strength".to_owned()));
        match fields.get("strength") {
            Some("0") => {
                return Err("its strength is 0; write the number itself if the cell holds a formula".to_owned());
            }
            None if has_strengths && kind.name == schema.unit.name => {
                self.report.remark(record.place, "no strength is given, so it has the usual one")
            }
            _ => {}
        }
        let id = record.get(&Column::Id).map(str::to_owned);
        Ok(Piece { kind, name: name.or(troops), id, copies: copies.unwrap_or(1), fields })
    }

    /// Gives a command the cells that are its own, not its units'.
    pub fn command(&mut self, kind: &KindSpec, fields: &mut Fields, is_own_row: bool) -> Result<(), String> {
        for (column, cell) in &self.record.cells {
            let is_for_units = !is_own_row && field(&self.schema.unit, column.word()).is_some();
            if !is_for_units
                && let Column::Field(name) = column
                && let Some(param) = field(kind, name)
                && let Some(value) = self.schema.value(param, cell)?
            {
                fields.give(kind, name, &value)?;
            }
        }
        if is_own_row { self.give_notes(kind, fields) } else { Ok(()) }
    }

    fn cell(&self, column: &Column) -> Option<&str> {
        self.record.get(column).filter(|cell| !self.schema.words.nothing.contains(&Key::of(cell)))
    }

    /// A cell that may hold a quantity too.
    fn counted(&self, column: &Column) -> Result<(Option<u32>, Option<String>), String> {
        let cell = self.cell(column);
        match cell.and_then(numbers::quantity_in) {
            Some((digits, rest)) => {
                Ok((Some(numbers::whole("quantity", digits, &self.schema.words)?), Some(rest.into())))
            }
            None => Ok((None, cell.map(str::to_owned))),
        }
    }

    /// The kind of piece, and the fields that the type column gives.
    fn kind(&mut self, troops: Option<&str>) -> Result<(&'s KindSpec, Fields), String> {
        let (schema, mut fields) = (self.schema, Fields::default());
        let unit = &schema.unit;
        let Some(troops) = troops else { return Ok((self.kind_by_columns(), fields)) };
        let described = schema.describe(troops, "type").filter(|said| said.iter().any(|(field, _)| field == "type"));
        if let Some(said) = described {
            fields.give_all(unit, &said)?;
            return Ok((unit, fields));
        }
        for kind in &schema.others {
            let role = schema.words.choose(troops, choices(kind, "role"));
            if role.is_some() || schema.words.choose(troops, &[kind.name]).is_some() {
                return Ok((
                    kind,
                    Fields(role.map(|role| ("role".to_owned(), role.to_string())).into_iter().collect()),
                ));
            }
        }
        match field(unit, "type") {
            Some(param) => fields.0.extend(schema.value(param, troops)?.map(|value| ("type".to_owned(), value))),
            None => fields.give(unit, "note", troops)?,
        }
        Ok((unit, fields))
    }

    /// With no type, a row is a unit unless it fills a column that only another kind has.
    fn kind_by_columns(&self) -> &'s KindSpec {
        let owners =
            self.record.cells.iter().filter(|(column, _)| self.cell(column).is_some()).filter_map(|(column, _)| {
                self.schema.kinds().find(|kind| matches!(column, Column::Field(name) if field(kind, name).is_some()))
            });
        owners.into_iter().find(|kind| !["unit", "command"].contains(&kind.name)).unwrap_or(&self.schema.unit)
    }

    fn give_columns(&mut self, kind: &KindSpec, fields: &mut Fields) -> Result<(), String> {
        for (column, cell) in &self.record.cells {
            let Column::Field(name) = column else { continue };
            let is_for_command = self.schema.command.as_ref().is_some_and(|command| field(command, name).is_some());
            match field(kind, name) {
                Some(param) => {
                    if let Some(value) = self.schema.value(param, cell)? {
                        fields.give(kind, name, &value)?;
                    }
                }
                None if is_for_command || self.cell(column).is_none() => {}
                None => self.report.pass_over(self.record.place, cell, &format!("a {} has no {name}", kind.name)),
            }
        }
        Ok(())
    }

    fn remarks(&self) -> Vec<(Column, String)> {
        let is_said = |cell: &str| !self.schema.words.nothing.contains(&Key::of(cell));
        self.record.cells.iter().filter(|(column, cell)| column.is_remarks() && is_said(cell)).cloned().collect()
    }

    fn give_notes(&self, kind: &KindSpec, fields: &mut Fields) -> Result<(), String> {
        self.remarks().iter().try_for_each(|(_, cell)| fields.give(kind, "note", cell))
    }

    /// A phrase counts only if all of it is understood, so "not aggressive" is no trait.
    fn give_remarks(&mut self, fields: &mut Fields) -> Result<(), String> {
        let unit = &self.schema.unit;
        for (column, cell) in self.remarks() {
            let mut left = Vec::new();
            for phrase in phrases(&cell) {
                let said =
                    self.schema.describe(phrase, "traits").filter(|said| said.iter().all(|(name, _)| name != "type"));
                let mut trial = fields.clone();
                match said.filter(|said| !said.is_empty()).map(|said| trial.give_all(unit, &said)) {
                    Some(Ok(())) => *fields = trial,
                    _ if let (Column::Traits, Some(near)) = (&column, self.trait_like(phrase)) => {
                        return Err(format!("`{phrase}` is no trait; write `{near}`, or move it to a column of notes"));
                    }
                    _ => left.push(phrase),
                }
            }
            if !left.is_empty() {
                let note = if left.len() == phrases(&cell).count() { cell.clone() } else { left.join(", ") };
                self.report.remark(self.record.place, format_args!("kept `{note}` as a note"));
                fields.give(unit, "note", &note)?;
            }
        }
        Ok(())
    }

    /// The trait that a phrase misspells, or mixes with other words.
    fn trait_like(&self, phrase: &str) -> Option<&'s str> {
        let key = Key::of(phrase);
        let is_near = |choice: &&str| key.words().any(|word| strsim::osa_distance(word, choice) <= choice.len() / 4);
        let misspelt = || choices(&self.schema.unit, "traits").iter().map(AsRef::as_ref).find(is_near);
        self.schema.mentions(phrase, "traits").first().copied().or_else(misspelt)
    }

    fn fill_blanks(&mut self, name: &str, above: Option<&Above>, fields: &mut Fields) -> Result<(), String> {
        let (schema, record) = (self.schema, self.record);
        let is_blank =
            |field: &str| record.titles.known().any(|column| column.word() == field && record.get(column).is_none());
        let lacks_type = fields.get("type").is_none() && field(&schema.unit, "type").is_some();
        if lacks_type && is_blank("type") && record.titles.commands() == 0 && schema.words.names_a_formation(name) {
            return Err(unit_or_heading(name));
        }
        let named = schema.mentions(if lacks_type { name } else { "" }, "type").into_iter().exactly_one().ok();
        let type_above =
            above.filter(|above| above.is_in_same_command && is_blank("type")).and_then(|it| it.fields.get("type"));
        match (named, type_above) {
            (Some(named), Some(above)) if named != above => {
                return Err(format!("the type is blank: `{name}` suggests {named}, but the row above is {above}"));
            }
            (Some(named), None) => {
                self.report.remark(record.place, format_args!("took the type {named} from the name"));
                fields.give(&schema.unit, "type", named)?;
            }
            _ => {}
        }
        let blanks = schema.words.repeated.iter().filter(|field| is_blank(field) && fields.get(field).is_none());
        let blanks = blanks.collect_vec();
        if let Some(above) = above {
            self.repeat(&blanks, above, fields)?;
        }
        match choices(&schema.unit, "type") {
            types @ [_, ..] if fields.get("type").is_none() => Err(format!(
                "it has no type; give one in a column `type`, such as {}",
                text::listed(types.iter().take(3), "or")
            )),
            _ => Ok(()),
        }
    }

    /// Fills blank cells from the unit above. Strength comes only from a unit of the same type.
    fn repeat(&mut self, blanks: &[&String], above: &Above, fields: &mut Fields) -> Result<(), String> {
        let mut repeated = Vec::new();
        for (name, value) in blanks.iter().filter_map(|name| Some((name.as_str(), above.fields.get(name)?))) {
            if name == "strength" && fields.get("type") != above.fields.get("type") {
                continue;
            }
            let is_usual = name != "type" && choices(&self.schema.unit, name).first().is_some_and(|it| it == value);
            if !above.is_in_same_command && !is_usual {
                return Err(format!(
                    "the {name} is blank at the start of a command; write `{value}` if it is as above, or `-` for the usual"
                ));
            }
            fields.give(&self.schema.unit, name, value)?;
            repeated.push(format!("{name} {value}"));
        }
        if !repeated.is_empty() {
            self.report.remark(self.record.place, format_args!("took {} from above", text::listed(repeated, "and")));
        }
        Ok(())
    }
}
