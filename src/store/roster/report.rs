//! What an import has to say: how it read each column and word, its remarks, its faults and its questions.

use std::collections::BTreeSet;
use std::fmt::Display;

use indexmap::IndexMap;
use itertools::Itertools;

use super::answers::Topic;
use super::words::Key;
use crate::engine::{Fault, limits, text};

/// How many rows and examples one message names.
const NAMED: usize = 5;
const QUOTED_CHARACTERS: usize = 60;

/// The choices of a question whose answer is typed.
pub const ANY: &[&str] = &[];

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
    readings: IndexMap<Topic<Key>, Reading>,
    /// What is being read.
    pub(super) at: Place,
    /// The title that stands above the latest sheet.
    pub(super) title: Option<String>,
    /// Counted before those of one cause are joined.
    pub(super) fault_count: usize,
}

impl Report {
    /// Starts on a file or a sheet.
    pub(super) fn open(&mut self, name: String, row: &'static str) {
        self.at = Place { origin: self.origins.len(), row: 0 };
        self.origins.push((name, row));
    }

    pub(super) fn go_to(&mut self, row: usize) -> Place {
        self.at.row = row;
        self.at
    }

    pub(super) fn remark(&mut self, remark: impl Display, example: &str) {
        add(&mut self.remarks, self.at, remark.to_string(), example, None);
    }

    pub(super) fn fault(&mut self, cause: impl Display, example: &str) {
        self.fault_count += 1;
        add(&mut self.faults, self.at, cause.to_string(), example, None);
    }

    /// Notes how something was read, so that the player can see it and change it.
    pub(super) fn understood(&mut self, topic: Topic, meaning: &str, choices: &[impl AsRef<str>]) {
        self.readings.entry(topic.key()).or_insert_with(|| {
            let choices = choices.iter().map(|choice| choice.as_ref().to_owned()).collect();
            Reading { topic, meaning: meaning.to_owned(), question: None, choices }
        });
    }

    /// A fault that an answer puts right. Its flag shows `likely`: one of the choices, or a word in capitals.
    pub(super) fn ask(&mut self, cause: impl Display, topic: Topic, likely: &str, choices: &[impl AsRef<str>]) {
        self.fault_count += 1;
        add(&mut self.faults, self.at, cause.to_string(), topic.subject(), Some(topic.flag(likely)));
        let choices = choices.iter().map(|it| it.as_ref().to_owned()).sorted_by_key(|it| it != likely).collect();
        let (meaning, question) = (String::new(), Some(cause.to_string()));
        self.readings.insert(topic.key(), Reading { topic, meaning, question, choices });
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
        let or_none =
            |it: &str| if it.starts_with("--column") { ", or pass a column over with none=TITLE" } else { "" };
        let with_flags = |(fault, flags): (Fault, String)| match flags.as_str() {
            "" => fault,
            _ => Fault { cause: format!("{}. Answer with {flags}{}", fault.cause, or_none(&flags)), ..fault },
        };
        self.worded(&self.faults).map(with_flags).collect()
    }

    /// In the order of their first rows, each with its flags.
    fn worded(&self, messages: &Messages) -> impl Iterator<Item = (Fault, String)> {
        let sorted = messages.iter().sorted_by_key(|((origin, _), message)| (*origin, message.rows.first()));
        sorted.take(limits::FAULTS).map(|((origin, cause), Message { rows, examples })| {
            let (file, row) = self.origins.get(*origin).cloned().unwrap_or_default();
            let rows = rows.iter().filter(|row| **row > 0).collect_vec();
            let place = match rows.len() {
                0 => file,
                count => format!("{file}, {row}{} {}", if count > 1 { "s" } else { "" }, some_of(rows.iter())),
            };
            let quoted = some_of(examples.keys().filter(|it| !it.is_empty()).map(|it| quoted(it)));
            let cause = if quoted.is_empty() { cause.clone() } else { format!("{cause}: {quoted}") };
            (Fault::new(place, None, cause), examples.values().flatten().take(NAMED).join(" "))
        })
    }
}

fn add(messages: &mut Messages, place: Place, cause: String, example: &str, flag: Option<String>) {
    let message = messages.entry((place.origin, cause)).or_default();
    message.rows.insert(place.row);
    message.examples.insert(example.to_owned(), flag);
}

/// "a, b, c, d, e and 7 more"
fn some_of(mut items: impl Iterator<Item = impl Display>) -> String {
    let (named, more) = (items.by_ref().take(NAMED).map(|it| it.to_string()).collect_vec(), items.count());
    text::listed(named.into_iter().chain((more > 0).then(|| format!("{more} more"))), "and")
}

fn quoted(text: &str) -> String {
    format!("`{text:.QUOTED_CHARACTERS$}{}`", if text::is_longer_than(text, QUOTED_CHARACTERS) { "..." } else { "" })
}
