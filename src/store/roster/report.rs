//! What an import has to say: how it read each column and word, its remarks, its faults and its questions.

use std::collections::BTreeSet;
use std::fmt::Display;

use indexmap::IndexMap;
use itertools::Itertools;

use super::answers::Topic;
use crate::engine::{Fault, limits, text};

/// How many rows and examples one message names.
const NAMED: usize = 5;
const QUOTED_CHARACTERS: usize = 60;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Place {
    /// The file or sheet, by its place in the report.
    pub origin: usize,
    /// 0 stands for all of it.
    pub row: usize,
}

/// A column or a word, and what was made of it.
#[derive(Clone, Debug)]
pub struct Reading {
    pub topic: Topic,
    pub meaning: String,
    /// Why the player must say, if he must.
    pub question: Option<String>,
    /// What he might say, likeliest first. With none, he types it.
    pub choices: Vec<String>,
}

/// All that has one cause in one file or sheet.
#[derive(Default)]
struct Message {
    rows: BTreeSet<usize>,
    /// Each with the flag that would answer for it.
    examples: IndexMap<String, Option<String>>,
}

type Messages = IndexMap<(usize, String), Message>;

#[derive(Default)]
pub struct Report {
    /// The name of each file or sheet, and its word for a row.
    origins: Vec<(String, &'static str)>,
    remarks: Messages,
    faults: Messages,
    readings: IndexMap<Topic, Reading>,
    /// Counted before those of one cause are joined.
    pub(super) fault_count: usize,
}

impl Report {
    /// Starts on a file or a sheet.
    pub(super) fn open(&mut self, name: String, row: &'static str) -> Place {
        self.origins.push((name, row));
        Place { origin: self.origins.len() - 1, row: 0 }
    }

    pub(super) fn remark(&mut self, place: Place, remark: impl Display, example: &str) {
        add(&mut self.remarks, place, remark.to_string(), example, None);
    }

    pub(super) fn fault(&mut self, place: Place, cause: impl Display, example: &str) {
        self.fault_count += 1;
        add(&mut self.faults, place, cause.to_string(), example, None);
    }

    /// Notes how something was read, so that the player can see it and change it.
    pub(super) fn understood(&mut self, topic: Topic, meaning: &str, choices: &[impl AsRef<str>]) -> &mut Reading {
        self.readings.entry(topic).or_insert_with_key(|topic| {
            let choices = choices.iter().map(|choice| choice.as_ref().to_owned()).collect();
            Reading { topic: topic.clone(), meaning: meaning.to_owned(), question: None, choices }
        })
    }

    /// A fault that an answer puts right. Its flag shows `likely`: one of the choices, or a word in capitals.
    pub(super) fn ask(&mut self, place: Place, cause: &str, topic: Topic, likely: &str, choices: &[impl AsRef<str>]) {
        self.fault_count += 1;
        add(&mut self.faults, place, cause.to_owned(), topic.subject(), Some(topic.flag(likely)));
        let reading = self.understood(topic, "", choices);
        reading.question = Some(cause.to_owned());
        reading.choices.sort_by_key(|choice| choice != likely);
    }

    pub fn has_faults(&self) -> bool {
        !self.faults.is_empty()
    }

    pub fn readings(&self) -> impl Iterator<Item = &Reading> {
        self.readings.values()
    }

    pub fn remarks(&self) -> Vec<String> {
        self.worded(&self.remarks).map(|(remark, _)| remark.to_string()).collect()
    }

    /// The faults that no answer puts right.
    pub fn faults(&self) -> Vec<Fault> {
        self.worded(&self.faults).filter(|(_, flags)| flags.is_empty()).map(|(fault, _)| fault).collect()
    }

    pub(super) fn faults_with_flags(&self) -> Vec<Fault> {
        let with_flags = |(fault, flags): (Fault, String)| match flags.as_str() {
            "" => fault,
            _ => Fault { cause: format!("{}. Answer with {flags}", fault.cause), ..fault },
        };
        self.worded(&self.faults).map(with_flags).collect()
    }

    /// In the order of their first rows, each with its flags.
    fn worded(&self, messages: &Messages) -> impl Iterator<Item = (Fault, String)> {
        let sorted = messages.iter().sorted_by_key(|((origin, _), message)| (*origin, message.rows.first()));
        sorted.take(limits::FAULTS).map(|((origin, cause), Message { rows, examples })| {
            let (file, row) = self.origins.get(*origin).cloned().unwrap_or_default();
            let rows = some_of(rows.iter().filter(|row| **row > 0).map(ToString::to_string).collect());
            let place = match rows {
                (0, _) => file,
                (count, rows) => format!("{file}, {row}{} {rows}", if count > 1 { "s" } else { "" }),
            };
            let cause = match some_of(examples.keys().filter(|it| !it.is_empty()).map(|it| quoted(it)).collect()) {
                (0, _) => cause.clone(),
                (_, examples) => format!("{cause}: {examples}"),
            };
            (Fault::new(place, None, cause), examples.values().flatten().take(NAMED).join(" "))
        })
    }
}

fn add(messages: &mut Messages, place: Place, cause: String, example: &str, flag: Option<String>) {
    let message = messages.entry((place.origin, cause)).or_default();
    message.rows.insert(place.row);
    message.examples.insert(example.to_owned(), flag);
}

/// How many there are, and "a, b, c, d, e and 7 more".
fn some_of(items: Vec<String>) -> (usize, String) {
    let (count, more) = (items.len(), items.len().saturating_sub(NAMED));
    (count, text::listed(items.into_iter().take(NAMED).chain((more > 0).then(|| format!("{more} more"))), "and"))
}

fn quoted(text: &str) -> String {
    format!("`{text:.QUOTED_CHARACTERS$}{}`", if text.chars().nth(QUOTED_CHARACTERS).is_some() { "..." } else { "" })
}
