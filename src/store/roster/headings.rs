//! Follows which side and command each row belongs to.

use std::collections::BTreeMap;

use itertools::Itertools;

use super::answers::Topic;
use super::columns::Column;
use super::entry::{Entry, Role};
use super::report::{Place, Report};
use super::schema::Schema;
use super::words::Key;

/// What a row that may be a heading can be said to be.
pub const LEVELS: [&str; 4] = ["command", "side", "unit", "none"];

#[derive(Clone, Copy, PartialEq)]
enum Level {
    Side,
    Command,
    Neither,
}

/// What gives a sheet or a list its sides.
pub enum Sides<'a> {
    Column,
    SheetName(&'a str),
    Headings,
    /// As in a typed list, where even a heading that stands alone is a side.
    EveryHeading,
}

/// Where the present row stands in the order of battle.
#[derive(Default)]
struct Standing {
    side: Option<String>,
    /// By rank.
    formations: BTreeMap<usize, String>,
    heading: Place,
}

/// Gives each entry its side and formations, and turns headings into entries for their commands.
pub fn follow(entries: Vec<Entry>, sides: &Sides, schema: &Schema, report: &mut Report) -> Vec<Entry> {
    let side = if let Sides::SheetName(name) = sides { Some((*name).to_owned()) } else { None };
    let (mut at, mut followed) = (Standing { side, ..Standing::default() }, Vec::<Entry>::new());
    let runs = entries.split_inclusive(|entry| name_of(entry).is_none()).filter_map(<[_]>::split_last).collect_vec();
    let are_two_lone = runs.iter().map(|(_, run)| run.len()).filter(|length| *length > 0).eq([1, 1]);
    let first_run = runs.first().into_iter().flat_map(|(_, run)| *run).filter_map(name_of);
    let first_run = first_run.map(is_in_capitals).collect_vec();
    for (entry, run) in runs {
        if name_of(entry).is_some() {
            for heading in run.iter().chain([entry]) {
                report.remark(
                    heading.place,
                    "passed over a heading with nothing under it",
                    name_of(heading).unwrap_or_default(),
                );
            }
            continue;
        }
        if let Some(side) = entry.get(&Column::Side).filter(|_| entry.role != Role::Total) {
            at.enter_side(side);
        }
        let names = run.iter().filter_map(name_of).collect_vec();
        for ((heading, text), level) in run.iter().zip(&names).zip(at.levels(&names, entry, sides, schema)) {
            let (place, topic) = (heading.place, Topic::Word((*text).to_owned()));
            let is_bare = stated(text, schema).is_none() && !schema.words.names_a_side(text);
            let is_like_a_side = are_two_lone || (is_in_capitals(text) && matches!(first_run[..], [true, .., false]));
            let may_be_side =
                matches!(sides, Sides::Headings) && level == Level::Command && run.len() == 1 && is_like_a_side;
            let unit_above = followed.last().and_then(|above| above.get(&Column::Name)).and_then(last_word);
            if is_bare && may_be_side && !schema.words.names_a_formation(text) {
                report.ask(place, "a heading could be a side or a command", topic, "side", &LEVELS);
            } else if is_bare && unit_above.is_some() && unit_above == last_word(text) {
                report.ask(place, UNIT_OR_HEADING, topic, "unit", &LEVELS);
            } else {
                let word = [(Level::Side, "side"), (Level::Command, "command")].into_iter().find(|it| it.0 == level);
                report.understood(topic, word.map_or("none", |it| it.1), &LEVELS);
            }
            let name =
                labelled(text, schema).map_or(*text, |(_, name)| name).trim_matches([':', '=', '*', '#', '-', ' ']);
            match level {
                Level::Side => at.enter_side(name),
                Level::Command => {
                    (at.formations, at.heading) = ([(0, name.to_owned())].into(), place);
                    followed.push(at.stamp(Entry { role: Role::Command, ..heading.clone() }));
                }
                Level::Neither => report.remark(place, "passed over what is neither a side nor a command", text),
            }
        }
        if entry.role != Role::Total {
            at.enter_formations(entry, schema, report);
        }
        followed.push(at.stamp(entry.clone()));
    }
    followed
}

pub const UNIT_OR_HEADING: &str = "a row could be a unit or a heading";

impl Standing {
    fn stamp(&self, entry: Entry) -> Entry {
        Entry {
            side: self.side.clone(),
            formations: self.formations.values().cloned().collect(),
            heading: self.heading,
            ..entry
        }
    }

    fn enter_side(&mut self, name: &str) {
        if self.side.as_ref().is_none_or(|side| Key::of(side) != Key::of(name)) {
            *self = Self { side: Some(name.to_owned()), ..Self::default() };
        }
    }

    /// A blank is as above, unless the row names a larger formation: then the unit stands directly under that.
    fn enter_formations(&mut self, entry: &Entry, schema: &Schema, report: &mut Report) {
        let ranked = entry
            .filled()
            .filter_map(|(it, name)| if let Column::Command(rank) = it { Some((*rank, name)) } else { None });
        let ranked = ranked.sorted().collect_vec();
        for (rank, name) in ranked.iter().rev() {
            if self.formations.get(rank).is_none_or(|old| Key::of(old) != Key::of(name)) {
                self.formations.retain(|larger, _| larger > rank);
                self.formations.extend((!schema.words.is_nothing(name)).then(|| (*rank, (*name).clone())));
                self.heading = Place::default();
            }
        }
        if let Some((rank, name)) =
            ranked.first().filter(|(rank, _)| self.formations.range(1..).any(|(it, _)| it < rank))
        {
            self.formations.retain(|larger, _| larger >= rank);
            report.remark(entry.place, "no smaller formation is named, so it stands directly under", name);
        }
    }

    /// Of the headings in a run, the last is the command and the first the side, unless their words say otherwise.
    fn levels(&self, names: &[&str], entry: &Entry, sides: &Sides, schema: &Schema) -> Vec<Level> {
        let (words, last) = (&schema.words, names.len().saturating_sub(1));
        let command = (!entry.names_a_command()).then_some(last);
        let sides_are_formations = self.side.as_ref().is_none_or(|side| words.names_a_formation(side));
        let first =
            names.first().filter(|name| command != Some(0) && (sides_are_formations || !words.names_a_formation(name)));
        let guessed = match sides {
            Sides::Column => None,
            Sides::EveryHeading => Some(last),
            _ => names.iter().position(|name| words.names_a_side(name)).or(first.map(|_| 0)),
        };
        let side = names.iter().position(|name| stated(name, schema) == Some(Level::Side)).or(guessed);
        let by_place =
            |place| [(side, Level::Side), (command, Level::Command)].into_iter().find(|it| it.0 == Some(place));
        let level = |(place, name): (usize, &&str)| stated(name, schema).or(by_place(place).map(|it| it.1));
        names.iter().enumerate().map(|it| level(it).unwrap_or(Level::Neither)).collect()
    }
}

fn name_of(entry: &Entry) -> Option<&str> {
    if let Role::Heading(name) = &entry.role { Some(name) } else { None }
}

fn is_in_capitals(text: &str) -> bool {
    text.contains(char::is_uppercase) && !text.contains(char::is_lowercase)
}

fn last_word(name: &str) -> Option<String> {
    Key::of(name).words().rfind(|word| word.len() > 2).map(str::to_owned)
}

/// What an answer or a label says that a heading is.
fn stated(heading: &str, schema: &Schema) -> Option<Level> {
    match schema.answers.word(heading) {
        Some("side") => Some(Level::Side),
        Some("command") => Some(Level::Command),
        Some("none") => Some(Level::Neither),
        _ => labelled(heading, schema).map(|(level, _)| level),
    }
}

/// `Side: Whites`, `Battalion: Markov`.
fn labelled<'t>(heading: &'t str, schema: &Schema) -> Option<(Level, &'t str)> {
    let (label, name) = heading.split_once(':').filter(|(_, name)| !name.is_empty())?;
    match Column::titled(label, schema).first()? {
        Column::Side => Some((Level::Side, name)),
        Column::Command(_) => Some((Level::Command, name)),
        _ => None,
    }
}
