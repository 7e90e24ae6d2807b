//! Reads the cells of one entry as the fields of a piece.

use itertools::Itertools;

use super::answers::Topic;
use super::columns::Column;
use super::entry::{Entry, Role};
use super::headings::{LEVELS, UNIT_OR_HEADING};
use super::report::{Place, Report};
use super::schema::{Given, Schema, choices, field, phrases};
use super::words::{Key, quantity_in};
use crate::engine::{Kind, KindSpec, Param, limits};

const FOOTNOTE_MARKS: [char; 3] = ['*', '†', '‡'];

/// The fields that entries give to one piece.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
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
}

/// What one entry stands for.
pub struct Piece<'s> {
    pub place: Place,
    pub kind: &'s KindSpec,
    pub name: Option<String>,
    pub id: Option<String>,
    pub copies: u32,
    pub points: Option<f64>,
    pub fields: Fields,
}

pub struct EntryReader<'a, 's> {
    pub schema: &'s Schema,
    pub entry: &'a Entry,
    pub report: &'a mut Report,
    pub kind: &'s KindSpec,
    pub fields: Fields,
}

impl<'s> EntryReader<'_, 's> {
    /// `above` is the fields of the unit above, and whether it is in the same command.
    pub fn piece(mut self, above: Option<(&Fields, bool)>) -> Piece<'s> {
        let (schema, entry) = (self.schema, self.entry);
        let counted = |column| {
            let cell = entry.get(column).filter(|cell| !schema.words.is_nothing(cell));
            let split = cell.filter(|_| entry.profile.is_none()).and_then(quantity_in);
            split.map_or((None, cell), |[digits, rest]| (Some(digits), Some(rest)))
        };
        let ((named, name), (typed, troops)) = (counted(&Column::Name), counted(&Column::Type));
        let listed = counted(&Column::Quantity).1.map(|cell| cell.trim_matches(['x', 'X', '×', ' ']));
        let quantity = Param::key::<u32>("quantity", "");
        let copies = [named, typed, listed]
            .into_iter()
            .flatten()
            .filter_map(|it| self.value(&quantity, it))
            .unique()
            .collect_vec();
        if copies.len() > 1 {
            self.report.fault(entry.place, "the quantity is given twice", &copies.join(" and "));
        }
        let told = name.filter(|name| schema.answers.word(name).is_some_and(|it| !LEVELS.contains(&it)));
        let is_typed = troops.or(told).map(|troops| self.troops(troops));
        if is_typed.is_none() {
            self.kind = self.kind_by_columns();
        }
        self.columns();
        self.remarks();
        if self.kind.name == schema.unit.name && is_typed != Some(false) {
            self.fill_blanks(name.unwrap_or_default(), above);
        }
        if self.fields.get("strength") == Some("0") {
            self.report.fault(
                entry.place,
                "its strength is 0; write the number itself if the cell holds a formula",
                "",
            );
        }
        let (name, id) = (name.or(troops).map(str::to_owned), entry.get(&Column::Id).map(str::to_owned));
        let copies = copies.first().and_then(|copies| copies.parse().ok()).unwrap_or(1);
        Piece { place: entry.place, kind: self.kind, name, id, copies, points: entry.points, fields: self.fields }
    }

    /// Adds to a command's fields the cells that are its own, not its units'.
    pub fn command(mut self) -> Fields {
        let is_own_row = self.entry.role == Role::Command;
        for (column, cell) in self.entry.filled() {
            match (column, field(self.kind, column.word())) {
                (Column::Field(name), Some(param)) if is_own_row || field(&self.schema.unit, name).is_none() => {
                    self.give_cell(param, cell)
                }
                _ if is_own_row && column.is_remarks() && !self.schema.words.is_nothing(cell) => {
                    self.give("note", cell)
                }
                _ => {}
            }
        }
        self.fields
    }

    fn give(&mut self, name: &str, value: &str) {
        if let Err(cause) = self.fields.give(self.kind, name, value) {
            self.report.fault(self.entry.place, cause, "");
        }
    }

    /// A dash or the like gives nothing, unless it is one of the choices.
    fn give_cell(&mut self, param: &Param, cell: &str) {
        let meant = self.schema.answers.word(cell).filter(|_| self.schema.value(param, cell).is_none()).unwrap_or(cell);
        let is_a_choice = self.schema.words.choose(meant, choices(self.kind, &param.name)).is_some();
        if (is_a_choice || !self.schema.words.is_nothing(meant))
            && let Some(value) = self.value(param, cell)
        {
            self.give(&param.name, &value);
        }
    }

    /// A cell as the value of a field, or else a question.
    fn value(&mut self, param: &Param, cell: &str) -> Option<String> {
        let (schema, place, topic) = (self.schema, self.entry.place, Topic::Word(cell.to_owned()));
        let (bare, choices) = (cell.trim_end_matches(FOOTNOTE_MARKS), choices(self.kind, &param.name));
        let told = schema.answers.word(cell).filter(|_| !choices.is_empty() || schema.value(param, bare).is_none());
        let told = told.and_then(|meant| schema.value(param, meant));
        if let Some(meant) = &told {
            self.report.remark(place, "as you answered", &format!("{cell}={meant}"));
        } else if bare != cell && param.kind == Kind::Whole {
            self.report.remark(place, "passed over the footnote's mark", cell);
        }
        let is_told = told.is_some();
        let value = told.or_else(|| schema.value(param, if param.kind == Kind::Whole { bare } else { cell }));
        let name = &param.name;
        match (&value, param.kind.item()) {
            (Some(value), _) if is_told || !choices.is_empty() => _ = self.report.understood(topic, value, choices),
            (Some(_), _) => {}
            (None, Kind::Whole) => {
                let cause = format!("the {name} is not a whole number from 0 to {}", limits::AMOUNT);
                self.report.ask(place, &cause, topic, "NUMBER", choices);
            }
            (None, Kind::Flag) => {
                self.report.ask(place, &format!("the {name} is not yes or no"), topic, "yes", &["yes", "no"])
            }
            (None, _) => self.ask_which(name, cell, choices),
        }
        value
    }

    fn ask_which(&mut self, what: &str, word: &str, choices: &[impl AsRef<str>]) {
        let names = || choices.iter().map(AsRef::as_ref);
        let cause = format!("these rules have no such {what} (they have {})", names().format(", "));
        let likely = misspelt(word, names()).map_or(what.to_uppercase(), str::to_owned);
        self.report.ask(self.entry.place, &cause, Topic::Word(word.to_owned()), &likely, choices);
    }

    /// What the word for a piece's type may be said to mean.
    fn troop_words(&self) -> Vec<&'s str> {
        let types = choices(&self.schema.unit, "type").iter().map(AsRef::as_ref);
        types.chain(self.schema.others.iter().map(|kind| kind.name)).collect()
    }

    /// Sets the kind of piece, and the fields that its type gives. Returns whether it was understood.
    fn troops(&mut self, troops: &str) -> bool {
        let (schema, told) = (self.schema, self.schema.answers.word(troops).filter(|it| !LEVELS.contains(it)));
        let (meant, words) = (told.unwrap_or(troops), self.troop_words());
        let described = schema.describe(meant, true);
        let is_typed = described.troop_type().is_some();
        let role = |kind| schema.words.choose(meant, choices(kind, "role"));
        let other = schema
            .others
            .iter()
            .find(|kind| role(kind).is_some() || schema.words.choose(meant, &[kind.name]).is_some());
        match (other.filter(|_| !(is_typed && described.is_whole)), field(&schema.unit, "type")) {
            (Some(kind), _) => {
                self.kind = kind;
                role(kind).inspect(|role| self.give("role", role));
            }
            _ if is_typed => described.said.iter().for_each(|(name, value)| self.give(name, value)),
            (_, None) => self.give("note", troops),
            (_, Some(param)) if let Some(word) = schema.value(param, meant) => self.give("type", &word),
            _ => {
                self.ask_which("type", troops, &words);
                return false;
            }
        }
        let kind = Some(self.kind.name).filter(|kind| *kind != schema.unit.name);
        let meaning = kind.into_iter().chain(self.fields.0.iter().map(|(_, value)| value.as_str())).join(" ");
        if told.is_some() || (is_typed && !described.is_whole) {
            let why = if told.is_some() { "as you answered" } else { "went by the words that Galloper knows" };
            self.report.remark(self.entry.place, why, &format!("{troops}={meaning}"));
        }
        self.report.understood(Topic::Word(troops.to_owned()), &meaning, &words);
        true
    }

    /// With no type, a row is a unit unless it fills a column that only another kind has.
    fn kind_by_columns(&self) -> &'s KindSpec {
        let filled = self
            .entry
            .filled()
            .filter(|(it, cell)| matches!(it, Column::Field(_)) && !self.schema.words.is_nothing(cell));
        let mut owners = filled.filter_map(|(it, _)| self.schema.kinds().find(|kind| field(kind, it.word()).is_some()));
        owners.find(|kind| !["unit", "command"].contains(&kind.name)).unwrap_or(&self.schema.unit)
    }

    fn columns(&mut self) {
        for (column, cell) in self.entry.filled() {
            let Column::Field(name) = column else { continue };
            let is_for_command = self.schema.command.as_ref().is_some_and(|command| field(command, name).is_some());
            match field(self.kind, name) {
                Some(param) => self.give_cell(param, cell),
                None if is_for_command || self.schema.words.is_nothing(cell) => {}
                None => self.report.remark(
                    self.entry.place,
                    format_args!("passed over, since a {} has no {name}", self.kind.name),
                    cell,
                ),
            }
        }
    }

    /// A phrase is traits only if all of it is understood, so "not aggressive" is none.
    fn remarks(&mut self) {
        let (schema, place) = (self.schema, self.entry.place);
        let traits = choices(self.kind, "traits").iter().map(AsRef::as_ref).chain(["note"]).collect_vec();
        for (column, cell) in self.entry.filled().filter(|(it, cell)| it.is_remarks() && !schema.words.is_nothing(cell))
        {
            let mut left = Vec::new();
            for phrase in phrases(cell) {
                let (described, topic) = (schema.describe(phrase, false), Topic::Word(phrase.to_owned()));
                let (is_note, mut trial) = (schema.answers.word(phrase) == Some("note"), self.fields.clone());
                let fits = |(name, value): &Given| name != "type" && trial.give(self.kind, name, value).is_ok();
                let mentioned =
                    described.said.iter().find(|(name, _)| name == "traits").map(|(_, value)| value.as_str());
                if !is_note
                    && described.is_whole
                    && self.kind.name == schema.unit.name
                    && described.said.iter().all(fits)
                {
                    self.report.understood(topic, &described.said.iter().map(|(_, value)| value).join(" "), &traits);
                    self.fields = trial;
                } else if *column != Column::Traits {
                    left.push(phrase);
                } else if let Some(near) = mentioned
                    .or(misspelt(phrase, choices(self.kind, "traits").iter().map(AsRef::as_ref)))
                    .filter(|_| !is_note)
                {
                    self.report.ask(place, "it could be a trait or a `note`", topic, near, &traits);
                } else {
                    self.report.understood(topic, "note", &traits);
                    left.push(phrase);
                }
            }
            if !left.is_empty() {
                let note = if left.len() == phrases(cell).count() { cell.clone() } else { left.join(", ") };
                self.report.remark(place, "kept as a note", &note);
                self.give("note", &note);
            }
        }
    }

    /// Fills blank cells from the name and the unit above. Strength comes only from a unit of the same type.
    fn fill_blanks(&mut self, name: &str, above: Option<(&Fields, bool)>) {
        let (schema, entry, topic) = (self.schema, self.entry, Topic::Word(name.to_owned()));
        let lacks_type = self.fields.get("type").is_none() && field(self.kind, "type").is_some();
        let may_head = entry.is_blank("type") && (entry.formations.is_empty() || entry.heading.row > 0);
        if lacks_type && may_head && schema.words.names_a_formation(name) && schema.answers.word(name).is_none() {
            return self.report.ask(entry.place, UNIT_OR_HEADING, topic, "command", &LEVELS);
        }
        let (described, words) = (schema.describe(if lacks_type { name } else { "" }, true), self.troop_words());
        let type_above =
            above.filter(|(_, is_same)| *is_same && entry.is_blank("type")).and_then(|(it, _)| it.get("type"));
        match (described.troop_type(), type_above) {
            (Some(named), Some(above)) if named != above => {
                return self.report.ask(
                    entry.place,
                    "the type is blank, and the name differs from the row above",
                    topic,
                    named,
                    &words,
                );
            }
            (Some(named), None) => {
                self.report.remark(entry.place, "took the type from the name", &format!("{name}={named}"));
                self.report.understood(topic.clone(), named, &words);
                self.give("type", named);
            }
            _ => {}
        }
        for blank in schema.words.repeated.iter().filter(|field| entry.is_blank(field)) {
            let Some(((above, is_same), value)) = above.and_then(|it| Some((it, it.0.get(blank)?))) else { continue };
            if self.fields.get(blank).is_some() || (blank == "strength" && self.fields.get("type") != above.get("type"))
            {
                continue;
            }
            let is_usual = blank != "type" && choices(self.kind, blank).first().is_some_and(|it| it == value);
            let (subject, ways) = (Topic::Word(format!("blank {blank}")), ["above", "usual"]);
            let told = schema.answers.get(&subject).filter(|told| ways.contains(told));
            if let Some(told) = told {
                self.report.understood(subject.clone(), told, &ways);
            }
            if is_same || is_usual || told == Some("above") {
                self.report.remark(entry.place, "took from the row above", &format!("{blank}={value}"));
                self.give(blank, value);
            } else if told.is_none() {
                return self.report.ask(
                    entry.place,
                    "at the start of a command, a blank could be as `above` or the `usual`",
                    subject,
                    "above",
                    &ways,
                );
            }
        }
        if self.fields.get("type").is_none() && !choices(self.kind, "type").is_empty() {
            let cause = format!("it has no type (these rules have {})", words.join(", "));
            match name {
                "" => self.report.fault(entry.place, cause, ""),
                _ => self.report.ask(entry.place, &cause, topic, "TYPE", &words),
            }
        }
    }
}

/// The choice that one of the words misspells.
fn misspelt<'c>(phrase: &str, mut choices: impl Iterator<Item = &'c str>) -> Option<&'c str> {
    let key = Key::of(phrase);
    choices.find(|choice| key.words().any(|word| strsim::osa_distance(word, choice) <= choice.len() / 4))
}
