//! Follows which side and command each row belongs to.

use itertools::Itertools;

use super::answers::Topic;
use super::columns::Column;
use super::entry::{Entry, Role, Standing};
use super::report::Report;
use super::schema::Schema;
use super::words::Key;

/// What a row that may be a heading can be said to be.
pub const LEVELS: [&str; 4] = ["command", "side", "unit", "none"];

pub const UNIT_OR_HEADING: &str = "a row could be a unit or a heading";

/// What gives a sheet or a list its sides.
#[derive(PartialEq)]
pub enum Sides<'a> {
    Column,
    SheetName(&'a str),
    Headings,
    /// As in a typed list, where even a heading that stands alone is a side.
    EveryHeading,
}

/// Gives each entry its side and formations, and turns headings into entries for their commands.
pub fn follow(entries: Vec<Entry>, sides: &Sides, schema: &Schema, report: &mut Report) -> Vec<Entry> {
    let side = if let Sides::SheetName(name) = sides { Some((*name).to_owned()) } else { None };
    let (mut at, mut followed) = (Standing { side, ..Standing::default() }, Vec::<Entry>::new());
    let runs = entries.split_inclusive(|entry| entry.heading().is_none()).collect_vec();
    let are_two_lone = runs.iter().map(|run| run.len() - 1).filter(|headings| *headings > 0).eq([1, 1]);
    let capitals = entries.iter().map_while(Entry::heading).map(is_in_capitals).collect_vec();
    for run in runs {
        let (names, entry) = (run.iter().filter_map(Entry::heading).collect_vec(), run.last());
        let entry = entry.filter(|entry| entry.heading().is_none());
        if let Some(side) = entry.filter(|it| it.role != Role::Total).and_then(|it| it.get(&Column::Side)) {
            at.enter_side(side);
        }
        let (side, command) = entry.map_or((None, None), |entry| at.levels(&names, entry, sides, schema));
        for (place, (heading, text)) in run.iter().zip(names.iter().copied()).enumerate() {
            let guess =
                [(side, Column::Side), (command, Column::Command(0))].into_iter().find(|it| it.0 == Some(place));
            let (stated, name) = stated(text, schema).map_or((None, text), |(level, name)| (Some(level), name));
            let is_open = stated.is_none() && !schema.words.names_a_side(text);
            let level = stated.or(guess.map(|(_, level)| level)).unwrap_or(Column::Unused);
            let is_like_a_side = are_two_lone || (is_in_capitals(text) && matches!(capitals[..], [true, .., false]));
            let may_be_side = *sides == Sides::Headings && level != Column::Side && run.len() == 2 && is_like_a_side;
            let unit_above = followed.last().and_then(|above| last_word(above.get(&Column::Name)?));
            let (topic, name) = (Topic::Word(text.to_owned()), name.trim_matches([':', '=', '*', '#', '-', ' ']));
            report.at = heading.place;
            if is_open && unit_above.is_some() && unit_above == last_word(text) {
                report.ask(UNIT_OR_HEADING, topic, "unit", &LEVELS);
            } else if is_open && may_be_side && !schema.words.names_a_formation(text) {
                report.ask("a heading could be a side or a command", topic, "side", &LEVELS);
            } else {
                report.understood(topic, level.word(), &LEVELS);
            }
            match level {
                Column::Side => at.enter_side(name),
                Column::Command(_) => {
                    (at.formations, at.heading) = ([(0, name.to_owned())].into(), heading.place.row);
                    followed.push(Entry { role: Role::Command, under: at.clone(), ..heading.clone() });
                }
                _ => report.remark("passed over what heads neither a side nor a command", text),
            }
        }
        entry.filter(|it| it.role != Role::Total).inspect(|entry| at.enter_formations(entry, schema, report));
        followed.extend(entry.map(|entry| Entry { under: at.clone(), ..entry.clone() }));
    }
    followed
}

impl Standing {
    fn enter_side(&mut self, name: &str) {
        if self.side.as_ref().is_none_or(|side| Key::of(side) != Key::of(name)) {
            *self = Self { side: Some(name.to_owned()), ..Self::default() };
        }
    }

    /// A blank is as above, unless the row names a larger formation: then the unit stands directly under that.
    fn enter_formations(&mut self, entry: &Entry, schema: &Schema, report: &mut Report) {
        for (rank, name) in entry.ranks().sorted().rev() {
            if self.formations.get(&rank).is_none_or(|old| Key::of(old) != Key::of(name)) {
                self.formations.retain(|larger, _| *larger > rank);
                self.formations.extend((!schema.words.is_nothing(name)).then(|| (rank, name.clone())));
                self.heading = 0;
            }
        }
        let has_smaller = |(rank, _): &(usize, _)| self.heading == 0 && self.formations.keys().any(|it| it < rank);
        if let Some((rank, name)) = entry.ranks().min().filter(has_smaller) {
            self.formations.retain(|larger, _| *larger >= rank);
            report.at = entry.place;
            report.remark("no smaller formation is named, so it stands directly under", name);
        }
    }

    /// The places of the side and the command in a run of headings: the first and the last, unless their words differ.
    fn levels(&self, names: &[&str], entry: &Entry, sides: &Sides, schema: &Schema) -> (Option<usize>, Option<usize>) {
        let (words, last) = (&schema.words, names.len().checked_sub(1));
        let command = last.filter(|_| entry.ranks().next().is_none());
        let sides_are_formations = self.side.as_ref().is_none_or(|side| words.names_a_formation(side));
        let may_be_side = |name: &&str| command != Some(0) && (sides_are_formations || !words.names_a_formation(name));
        let first = names.first().is_some_and(may_be_side).then_some(0);
        let guessed = match sides {
            Sides::Column => None,
            Sides::EveryHeading => last,
            _ => names.iter().position(|it| words.names_a_side(it)).or(first),
        };
        (names.iter().position(|name| stated(name, schema).is_some_and(|it| it.0 == Column::Side)).or(guessed), command)
    }
}

fn is_in_capitals(text: &str) -> bool {
    text.contains(char::is_uppercase) && !text.contains(char::is_lowercase)
}

fn last_word(name: &str) -> Option<String> {
    Key::of(name).words().rfind(|word| word.len() > 2).map(str::to_owned)
}

/// What an answer or a label, as in `Side: Whites`, says that a heading is, and its name.
fn stated<'t>(heading: &'t str, schema: &Schema) -> Option<(Column, &'t str)> {
    let told = schema.answers.word(heading).and_then(|word| Some((Column::called(word, 0, schema)?, heading)));
    let labelled = heading.split_once(':').filter(|(_, name)| !name.is_empty());
    let labelled = labelled.and_then(|(label, name)| Some((schema.titled(label).first()?.clone(), name)));
    told.or(labelled).filter(|(level, _)| matches!(level, Column::Side | Column::Command(_) | Column::Unused))
}
