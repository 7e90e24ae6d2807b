//! Follows which side and command the rows of a sheet belong to.

use std::collections::BTreeMap;

use itertools::Itertools;

use super::columns::Column;
use super::report::{ImportReport, Place};
use super::rows::{Block, Heading, TitledRow};
use super::schema::Schema;
use super::words::Key;

#[derive(Clone, Copy, PartialEq)]
enum Level {
    Side,
    Command,
}

/// Where the present row stands in the order of battle.
#[derive(Default)]
pub struct CurrentHeading {
    pub side: Option<(Place, String)>,
    /// The names of its formations, smallest first.
    formations: BTreeMap<usize, String>,
    /// The row that heads its command. Two headings make two commands, even of one name.
    pub heading: Option<TitledRow>,
}

/// What tells one command from another within a side.
pub type Identity = (Vec<Key>, Option<(usize, usize)>);

impl CurrentHeading {
    pub fn command(&self) -> Option<&str> {
        self.formations.values().next().map(String::as_str)
    }

    pub fn identity(&self) -> Identity {
        let heading = self.heading.as_ref().map(|heading| (heading.place.sheet, heading.place.row));
        (self.formations.values().map(|name| Key::of(name)).collect(), heading)
    }

    pub fn enter_side(&mut self, place: Place, name: &str) {
        if self.side.as_ref().is_none_or(|(_, side)| Key::of(side) != Key::of(name)) {
            *self = Self { side: Some((place, name.to_owned())), ..Self::default() };
        }
    }

    /// Moves on to a block: first its headings, then its own cells, in which a blank means as above.
    pub fn follow(&mut self, block: &Block, schema: &Schema, report: &mut ImportReport) {
        let levels = self.levels(block, schema);
        let record = &block.record;
        if let Some(side) = record.get(&Column::Side) {
            self.enter_side(record.place, side);
        }
        for (heading, level) in block.headings.iter().zip(levels) {
            let name = labelled(&heading.text, schema).map_or(heading.text.as_str(), |(_, name)| name);
            let name = name.trim_matches([':', '=', '*', '#', '-', ' ']);
            match level {
                Some(Level::Side) => self.enter_side(heading.record.place, name),
                Some(Level::Command) => {
                    self.formations = [(0, name.to_owned())].into();
                    self.heading = Some(heading.record.clone());
                }
                None => report.pass_over(heading.record.place, &heading.text, "neither a side nor a command"),
            }
        }
        let ranked = record.cells.iter().filter_map(|(column, name)| match column {
            Column::Command(rank) => Some((*rank, name)),
            _ => None,
        });
        for (rank, name) in ranked.sorted().rev() {
            if self.formations.get(&rank).is_none_or(|old| Key::of(old) != Key::of(name)) {
                self.formations.retain(|larger, _| *larger > rank);
                self.formations.extend((!schema.words.nothing.contains(&Key::of(name))).then(|| (rank, name.clone())));
                self.heading = None;
            }
        }
    }

    /// Of the headings in a row, the last is the command and the first the side, unless their words say otherwise.
    fn levels(&self, block: &Block, schema: &Schema) -> Vec<Option<Level>> {
        let (words, record) = (&schema.words, &block.record);
        let sides_are_formations = self.side.as_ref().is_none_or(|(_, side)| words.names_a_formation(side));
        let wants_side = !record.titles.has(&Column::Side);
        let is_named_side = |heading: &Heading| wants_side && words.names_a_side(&heading.text);
        let has_side = block
            .headings
            .iter()
            .any(|heading| labelled(&heading.text, schema).is_some_and(|(level, _)| level == Level::Side));
        let last = block.headings.len().saturating_sub(1);
        let level = |(place, heading): (usize, &Heading)| {
            let may_be_side = sides_are_formations || !words.names_a_formation(&heading.text);
            let named_earlier = || block.headings.iter().take(place).any(is_named_side);
            match labelled(&heading.text, schema) {
                Some((level, _)) => Some(level),
                None if !has_side && is_named_side(heading) && !named_earlier() => Some(Level::Side),
                None if place == last && !record.names_a_command() => Some(Level::Command),
                None if has_side || block.headings.iter().any(is_named_side) => None,
                None => (place == 0 && wants_side && may_be_side).then_some(Level::Side),
            }
        };
        block.headings.iter().enumerate().map(level).collect()
    }
}

/// `Side: Whites`, `Battalion: Markov`.
fn labelled<'t>(heading: &'t str, schema: &Schema) -> Option<(Level, &'t str)> {
    let (label, name) = heading.split_once(':').filter(|(_, name)| !name.is_empty())?;
    match Column::titled(label, schema).next()? {
        Column::Side => Some((Level::Side, name)),
        Column::Command(_) => Some((Level::Command, name)),
        _ => None,
    }
}

/// Reports the headings that could be read in two ways. `has_side` if the sheet's name gives one.
pub fn validate(blocks: &[Block], has_side: bool, schema: &Schema, report: &mut ImportReport) {
    let words = &schema.words;
    let is_bare = |heading: &&Heading| labelled(&heading.text, schema).is_none() && !words.names_a_side(&heading.text);
    let last_word = |name: &str| Key::of(name).words().rfind(|word| word.len() > 2).map(str::to_owned);
    for (above, block) in blocks.iter().tuple_windows() {
        let unit = above.record.get(&Column::Name).and_then(last_word);
        if let Some(heading) =
            block.headings.first().filter(is_bare).filter(|it| last_word(&it.text) == unit && unit.is_some())
        {
            report.fault(heading.record.place, unit_or_heading(&heading.text));
        }
    }
    let Some(first) = blocks.first().filter(|it| !has_side && !it.record.titles.has(&Column::Side)) else { return };
    let lone = blocks.iter().filter(|block| !block.record.names_a_command());
    let lone = lone.filter_map(|block| block.headings.iter().exactly_one().ok());
    let doubtful = lone.filter(is_bare).filter(|heading| !words.names_a_formation(&heading.text)).collect_vec();
    let is_in_capitals = |text: &str| text.contains(char::is_uppercase) && !text.contains(char::is_lowercase);
    let looks_like_a_side = |heading: &&&Heading| match first.headings.as_slice() {
        [side, .., command] => {
            [side, heading].iter().all(|it| is_in_capitals(&it.text)) && !is_in_capitals(&command.text)
        }
        [only] => is_bare(&only) && blocks.iter().map(|block| block.headings.len()).sum::<usize>() == 2,
        [] => false,
    };
    for Heading { text, record } in doubtful.iter().filter(looks_like_a_side) {
        let cause = format!("`{text}` could be a side or a command; write `Side: {text}` or `Command: {text}`");
        report.fault(record.place, cause);
    }
}

pub fn unit_or_heading(name: &str) -> String {
    format!("`{name}` could be a unit or a heading; fill in the unit's row, or write `Command: {name}` alone")
}
