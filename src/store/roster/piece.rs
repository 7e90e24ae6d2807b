//! Reads the cells of one entry as the fields of a piece.

use itertools::Itertools;

use super::answers::Topic;
use super::columns::Column;
use super::entry::{Entry, Role};
use super::headings::{LEVELS, UNIT_OR_HEADING};
use super::report::{ANY, Report};
use super::schema::{Fields, Given, Schema, choices, field, phrases};
use super::words::{Key, quantity_in};
use crate::engine::{Kind, KindSpec, Param, limits};

const BLANK_AT_THE_START: &str = "a command starts with a blank, for `above` or `usual`";

/// Lists and notes grow; any other field takes one value.
pub fn give(fields: &mut Fields, kind: &KindSpec, name: &str, value: &str) -> Result<(), String> {
    match fields.entry(name.to_owned()).or_insert_with(|| value.to_owned()) {
        old if old == value => {}
        old if name == "note" => *old = format!("{old}, {value}"),
        old if field(kind, name).is_some_and(|field| field.kind.is_list()) => {
            *old = old.split(',').chain(value.split(',')).unique().join(",");
        }
        old => return Err(format!("the {}'s {name} is given as both `{old}` and `{value}`", kind.name)),
    }
    Ok(())
}

/// What one entry stands for.
pub struct Piece<'s> {
    pub entry: &'s Entry,
    pub kind: &'s KindSpec,
    pub name: Option<&'s str>,
    pub copies: u32,
    pub fields: Fields,
}

pub struct EntryReader<'r, 's> {
    pub schema: &'s Schema,
    pub entry: &'s Entry,
    pub report: &'r mut Report,
    pub kind: &'s KindSpec,
    pub fields: Fields,
}

impl<'s> EntryReader<'_, 's> {
    /// `above` is the fields of the unit above, which may be in the same command.
    pub fn piece(mut self, above: &Fields, is_same_command: bool) -> Piece<'s> {
        let (schema, entry, faults) = (self.schema, self.entry, self.report.fault_count);
        let cell = |column| entry.get(column).filter(|cell| !schema.words.is_nothing(cell));
        let counted = |column| match cell(column).filter(|_| entry.fields.is_empty()).and_then(quantity_in) {
            Some([digits, rest]) => (Some(digits), Some(rest)),
            None => (None, cell(column)),
        };
        let ((named, name), (typed, troops)) = (counted(&Column::Name), counted(&Column::Type));
        let listed = cell(&Column::Quantity).map(|cell| cell.trim_matches(['x', 'X', '×', ' ']));
        let (quantity, counts) = (Param::key::<u32>("quantity", ""), [named, typed, listed].into_iter().flatten());
        let copies = counts.filter_map(|it| self.value(&quantity, it)).unique().collect_vec();
        if copies.len() > 1 {
            self.report.fault("the quantity is given twice", &copies.join(" and "));
        }
        match troops.or(name.filter(|name| self.told(name).is_some())) {
            Some(troops) => self.troops(troops),
            None => self.kind = self.kind_by_columns(),
        }
        // A list's hero may have been called a leader, who has no strength.
        self.fields.retain(|name, _| field(self.kind, name).is_some());
        for (column, cell) in &entry.cells {
            match (column, field(self.kind, column.word())) {
                (Column::Field(_), Some(param)) => self.give_cell(param, cell),
                (Column::Traits | Column::Note | Column::Field(_), _) if schema.words.is_nothing(cell) => {}
                (Column::Traits | Column::Note, _) => self.remarks(cell, *column == Column::Traits),
                (Column::Field(name), None) if !schema.is_for_commands(name) => {
                    self.report.remark(format_args!("a {} has no {name}", self.kind.name), cell);
                }
                _ => {}
            }
        }
        // Each of these relies on what came before it, so one cause gives one question.
        if self.kind.name == schema.unit.name && self.report.fault_count == faults {
            self.fill_blanks(name.unwrap_or_default(), above, is_same_command);
        }
        if self.kind.name == schema.unit.name && self.report.fault_count == faults {
            self.fill_strength(name.or(troops).unwrap_or_default());
        }

        let copies = copies.first().and_then(|copies| copies.parse().ok()).unwrap_or(1);
        Piece { entry, kind: self.kind, name: name.or(troops), copies, fields: self.fields }
    }

    /// Adds to a command's fields the cells that are its own, not its units'.
    pub fn command(mut self) -> Fields {
        let is_own_row = self.entry.role == Role::Command;
        for (column, cell) in &self.entry.cells {
            let is_own = is_own_row || field(&self.schema.unit, column.word()).is_none();
            match (column, field(self.kind, column.word())) {
                (Column::Field(_), Some(param)) if is_own => self.give_cell(param, cell),
                _ if !is_own_row || self.schema.words.is_nothing(cell) => {}
                (Column::Traits | Column::Note, _) => self.give("note", cell),
                _ => {}
            }
        }
        self.fields
    }

    /// What a word for troops has been said to mean.
    fn told(&self, word: &str) -> Option<&'s str> {
        self.schema.answers.word(word).filter(|meaning| !LEVELS.contains(meaning))
    }

    fn give(&mut self, name: &str, value: &str) {
        give(&mut self.fields, self.kind, name, value).unwrap_or_else(|cause| self.report.fault(cause, ""));
    }

    fn give_cell(&mut self, param: &Param, cell: &str) {
        self.value(param, cell).inspect(|value| self.give(&param.name, value));
    }

    /// A cell as the value of a field, or else a question. A dash gives nothing, unless it is one of the choices.
    fn value(&mut self, param: &Param, cell: &str) -> Option<String> {
        let (schema, name, topic) = (self.schema, &param.name, Topic::Word(cell.to_owned()));
        let (choices, own) = (choices(self.kind, name), schema.value(param, cell));
        let is_plain = choices.is_empty() && own.is_some();
        let meant = schema.answers.word(cell).filter(|_| !is_plain).unwrap_or(cell);
        if schema.words.is_nothing(meant) && schema.words.choose(meant, choices).is_none() {
            return None;
        }
        let value = schema.value(param, meant).or(own);
        let no_number = || format!("the {name} is not a whole number from 0 to {}", limits::AMOUNT);
        match (&value, param.kind.item()) {
            (Some(_), _) if is_plain => {}
            (Some(value), _) => self.report.understood(topic, value, choices),
            (None, Kind::Whole) => self.report.ask(no_number(), topic, "NUMBER", ANY),
            (None, Kind::Flag) => self.report.ask(format!("the {name} is not yes or no"), topic, "yes", &["yes", "no"]),
            (None, _) => self.ask_which(name, cell, &choices.iter().map(AsRef::as_ref).collect_vec()),
        }
        value
    }

    fn ask_which(&mut self, what: &str, word: &str, choices: &[&str]) {
        let cause = format!("these rules have no such {what} (they have {})", choices.join(", "));
        let likely = misspelt(word, choices).map_or(what.to_uppercase(), str::to_owned);
        self.report.ask(cause, Topic::Word(word.to_owned()), &likely, choices);
    }

    /// Sets the kind of piece, and the fields that its type gives.
    fn troops(&mut self, troops: &str) {
        let (schema, meant) = (self.schema, self.told(troops).unwrap_or(troops));
        let described = schema.describe(meant, true);
        let is_typed = described.troop_type().is_some();
        let role = |kind| schema.words.choose(meant, choices(kind, "role"));
        let is_meant =
            |kind: &&'s KindSpec| role(*kind).is_some() || schema.words.choose(meant, &[kind.name]).is_some();
        match (schema.others.iter().find(is_meant), field(&schema.unit, "type")) {
            (Some(kind), _) if !(is_typed && described.is_whole) => {
                self.kind = kind;
                role(kind).inspect(|role| self.give("role", role));
            }
            _ if is_typed => described.said.iter().for_each(|(name, value)| self.give(name, value)),
            (_, None) => self.give("note", troops),
            (_, Some(param)) if let Some(word) = schema.value(param, meant) => {
                _ = self.fields.insert("type".into(), word)
            }
            _ => return self.ask_which("type", troops, &schema.troop_words()),
        }
        let said = described.said.iter().map(|(_, value)| value.as_str()).join(" ");
        let kind = Some(self.kind.name).filter(|kind| *kind != schema.unit.name);
        let meaning = kind.or(is_typed.then_some(&said)).unwrap_or(meant);
        if is_typed && !described.is_whole {
            self.report.remark("went by the words that Galloper knows", &format!("{troops}={meaning}"));
        }
        self.report.understood(Topic::Word(troops.to_owned()), meaning, &schema.troop_words());
    }

    /// With no type, a row is a unit unless it fills a column that only another kind has.
    fn kind_by_columns(&self) -> &'s KindSpec {
        let (schema, cells) = (self.schema, self.entry.cells.iter());
        let filled = cells.filter(|(it, cell)| matches!(it, Column::Field(_)) && !schema.words.is_nothing(cell));
        let mut owners = filled.filter_map(|(it, _)| schema.kinds().find(|kind| field(kind, it.word()).is_some()));
        owners.find(|kind| !["unit", "command"].contains(&kind.name)).unwrap_or(&schema.unit)
    }

    /// A phrase is traits only if all of it is understood, so "not aggressive" is none.
    fn remarks(&mut self, cell: &str, wants_traits: bool) {
        let (schema, mut left) = (self.schema, Vec::new());
        let traits = choices(self.kind, "traits").iter().map(AsRef::as_ref).collect_vec();
        let ways = [&traits[..], &["note"]].concat();
        for phrase in phrases(cell) {
            let (described, topic) = (schema.describe(phrase, false), Topic::Word(phrase.to_owned()));
            let is_open = schema.answers.word(phrase) != Some("note") && self.kind.name == schema.unit.name;
            let mut trial = self.fields.clone();
            let fits = |(name, value): &Given| name != "type" && give(&mut trial, self.kind, name, value).is_ok();
            let mentioned = described.said.iter().find(|(name, _)| name == "traits").map(|(_, value)| value.as_str());
            if is_open && described.is_whole && described.said.iter().all(fits) {
                self.report.understood(topic, &described.said.iter().map(|(_, value)| value).join(" "), &ways);
                self.fields = trial;
            } else if let Some(near) = mentioned.or(misspelt(phrase, &traits)).filter(|_| is_open && wants_traits) {
                self.report.ask("it could be a trait or a `note`", topic, near, &ways);
            } else {
                self.report.understood(topic, "note", &ways);
                left.push(phrase);
            }
        }
        if !left.is_empty() {
            let note = if left.len() == phrases(cell).count() { cell.to_owned() } else { left.join(", ") };
            self.report.remark("kept as a note", &note);
            self.give("note", &note);
        }
    }

    /// Fills blank cells from the name and the unit above. Strength comes only from a unit of the same type.
    fn fill_blanks(&mut self, name: &str, above: &Fields, is_same_command: bool) {
        let (schema, entry, topic) = (self.schema, self.entry, Topic::Word(name.to_owned()));
        let lacks_type = !self.fields.contains_key("type") && field(self.kind, "type").is_some();
        let has_types = !choices(self.kind, "type").is_empty();
        let (is_blank, words) = (entry.blanks.iter().any(|it| it == "type"), schema.troop_words());
        let may_head = is_blank && (entry.under.formations.is_empty() || entry.under.heading > 0);
        if lacks_type && may_head && schema.words.names_a_formation(name) && schema.answers.word(name).is_none() {
            return self.report.ask(UNIT_OR_HEADING, topic, "command", &LEVELS);
        }
        if lacks_type
            && has_types
            && let Some(named) = schema.describe(name, true).troop_type()
        {
            if is_same_command && is_blank && above.get("type").is_some_and(|it| it != named) {
                return self.report.ask("its type is blank, and its name is not as above", topic, named, &words);
            }
            self.report.remark("took the type from the name", &format!("{name}={named}"));
            self.report.understood(topic.clone(), named, &words);
            self.give("type", named);
        }
        for (blank, value) in entry.blanks.iter().filter_map(|blank| Some((blank, above.get(blank)?))) {
            let (subject, ways) = (Topic::Word(format!("blank {blank}")), ["above", "usual"]);
            let is_usual = blank != "type" && choices(self.kind, blank).first().is_some_and(|it| it == value);
            let is_other_type = blank == "strength" && self.fields.get("type") != above.get("type");
            let way = schema.answers.get(&subject).or((is_same_command || is_usual).then_some("above"));
            match way {
                _ if is_other_type || self.fields.contains_key(blank) => continue,
                Some("above") => self.give(blank, value),
                Some(_) => {}
                None => return self.report.ask(BLANK_AT_THE_START, subject, "above", &ways),
            }
            self.report
                .remark("filled a blank", &format!("{blank}={}", self.fields.get(blank).map_or("usual", |it| it)));
            self.report.understood(subject, way.unwrap_or_default(), &ways);
        }
        let cause = || format!("it has no type (these rules have {})", words.join(", "));
        match name {
            _ if self.fields.contains_key("type") || !has_types => {}
            "" => self.report.fault(cause(), ""),
            _ => self.report.ask(cause(), topic, "TYPE", &words),
        }
    }

    fn fill_strength(&mut self, name: &str) {
        if self.fields.get("strength").is_some_and(|it| it == "0") {
            self.report.fault("its strength is 0; write the number itself if the cell holds a formula", "");
        }
        if self.fields.contains_key("strength") || field(self.kind, "strength").is_none() {
            return;
        }
        // A dash asks for the usual strength.
        let (is_needed, is_dash) =
            (self.schema.needs_strength(&self.fields), self.entry.get(&Column::strength()).is_some());
        let given = self.schema.answers.get(&Topic::Strength).filter(|_| is_needed || !is_dash);
        if is_needed && given.is_none() {
            return self.report.ask("no strength is given, and the rules have no usual one", Topic::Strength, "N", ANY);
        }
        given.inspect(|strength| self.give("strength", strength));
        self.report.remark(format_args!("no strength is given, so it has {}", given.unwrap_or("the usual one")), name);
        self.report.understood(Topic::Strength, given.unwrap_or("the usual"), ANY);
    }
}

/// The choice that one of the words misspells.
fn misspelt<'c>(phrase: &str, choices: &[&'c str]) -> Option<&'c str> {
    let is_near =
        |choice: &&str| Key::of(phrase).words().any(|it| strsim::osa_distance(it, choice) <= choice.len() / 4);
    choices.iter().copied().find(is_near)
}
