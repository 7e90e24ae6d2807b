//! What a system's pieces take, and how a cell's words become their fields.

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::games::takes_forces;
use super::numbers;
use super::words::{Key, Words};
use crate::engine::{Game, Kind, KindSpec, Line, Param, Word, text};

/// The most words in one term, such as "lack of moral fibre".
const LONGEST_TERM: usize = 5;

/// A field and its value, as a line gives them.
pub type Given = (String, String);

pub struct Schema {
    pub words: Words,
    pub unit: KindSpec,
    /// `None` where units belong straight to their side.
    pub command: Option<KindSpec>,
    /// Leaders, blanks and whatever else a side may have.
    pub others: Vec<KindSpec>,
    /// For each term that describes a unit, its possible meanings.
    terms: FxHashMap<Key, Vec<Vec<Given>>>,
}

pub fn field<'k>(kind: &'k KindSpec, name: &str) -> Option<&'k Param> {
    kind.fields.iter().find(|field| field.name == name)
}

pub fn choices<'k>(kind: &'k KindSpec, name: &str) -> &'k [Word] {
    match field(kind, name).map(|field| field.kind.item()) {
        Some(Kind::Choice(words)) => words,
        _ => &[],
    }
}

impl Schema {
    pub fn of(game: &dyn Game, words: Words) -> Option<Self> {
        let belongs = |kind: &KindSpec| field(kind, "side").or(field(kind, "in")).is_some();
        let mut others = game.kinds().into_iter().filter(|kind| kind.can_be_added && belongs(kind)).collect_vec();
        let mut take = |name| others.iter().position(|kind| kind.name == name).map(|place| others.remove(place));
        let unit = take("unit").filter(|_| takes_forces(game))?;
        let command = take("command").filter(|_| field(&unit, "in").is_some());
        Some(Self { terms: terms(&unit, &words), words, unit, command, others })
    }

    /// Units first, so that a column's title means a unit's field if it can.
    pub fn kinds(&self) -> impl Iterator<Item = &KindSpec> {
        [&self.unit].into_iter().chain(&self.command).chain(&self.others)
    }

    /// A cell as the value of a field; `None` for a dash or the like.
    pub fn value(&self, field: &Param, cell: &str) -> Result<Option<String>, String> {
        let key = Key::of(cell);
        let choose = |cell: &str, choices| self.words.choose(cell, choices).map(ToString::to_string);
        let value = match field.kind.item() {
            Kind::Choice(choices) if let Some(choice) = choose(cell, choices) => choice,
            _ if self.words.nothing.contains(&key) => return Ok(None),
            Kind::Choice(choices) => {
                let one = |item: &str| choose(item, choices).ok_or_else(|| text::unknown(&field.name, item, choices));
                let yes_or_no = self
                    .flag(&key)
                    .and_then(|flag| choose(flag, choices).or(choose("none", choices).filter(|_| flag == "no")));
                match yes_or_no {
                    Some(choice) => choice,
                    None if field.kind.is_list() => phrases(cell).map(one).process_results(|mut all| all.join(","))?,
                    None => one(cell)?,
                }
            }
            Kind::Flag => {
                self.flag(&key).ok_or_else(|| format!("{} takes yes or no, not `{cell}`", field.name))?.into()
            }
            Kind::Whole => numbers::whole(&field.name, cell, &self.words)?.to_string(),
            Kind::Word => cell.replace(' ', "-"),
            _ => cell.to_owned(),
        };
        Ok(Some(value))
    }

    fn flag(&self, key: &Key) -> Option<&'static str> {
        [("yes", &self.words.yes), ("no", &self.words.no)].iter().find(|(_, keys)| keys.contains(key)).map(|it| it.0)
    }

    /// What a phrase says of a unit, if every word of it is understood. `prefer` settles a term with two meanings.
    pub fn describe(&self, phrase: &str, prefer: &str) -> Option<Vec<Given>> {
        let mut said = Vec::new();
        for meanings in self.find_terms(phrase) {
            let meanings = meanings?;
            let preferred = meanings.iter().filter(|meaning| meaning.iter().any(|(field, _)| field == prefer));
            said.extend_from_slice(
                preferred.min_by_key(|meaning| meaning.len()).or(meanings.iter().exactly_one().ok())?,
            );
        }
        Some(said)
    }

    /// The values of a field that any of the words spell, whatever the others are.
    pub fn mentions(&self, phrase: &str, field: &str) -> Vec<&str> {
        let said = self.find_terms(phrase).into_iter().flatten().flatten().flatten();
        said.filter(|(name, _)| name == field).map(|(_, value)| value.as_str()).unique().collect()
    }

    /// The meanings of each term in turn, longest first; `None` for a word that is in none.
    fn find_terms(&self, phrase: &str) -> Vec<Option<&Vec<Vec<Given>>>> {
        let key = Key::of(phrase);
        let words = key.words().filter(|word| *word != "and").collect_vec();
        let (mut found, mut start) = (Vec::new(), 0);
        while start < words.len() {
            let term = (1..=LONGEST_TERM).rev().find_map(|length| {
                let term = Key::of(&words.get(start..start + length)?.join(" "));
                Some((length, term.forms().find_map(|form| self.terms.get(&form))?))
            });
            start += term.map_or(1, |(length, _)| length);
            found.push(term.map(|(_, meanings)| meanings));
        }
        found
    }
}

/// The items of a list, however they are divided.
pub fn phrases(cell: &str) -> impl Iterator<Item = &str> {
    cell.split([',', ';', '/', '+', '&', '|']).map(str::trim).filter(|phrase| !phrase.is_empty())
}

fn terms(unit: &KindSpec, words: &Words) -> FxHashMap<Key, Vec<Vec<Given>>> {
    let mut terms: FxHashMap<Key, Vec<Vec<Given>>> = FxHashMap::default();
    let mut add = |key, meaning| terms.entry(key).or_default().push(meaning);
    for field in unit.fields.iter().filter(|field| field.name != "status") {
        let given = |value: &str| vec![(field.name.to_string(), value.to_owned())];
        if field.kind == Kind::Flag {
            words.spellings(&field.name).for_each(|key| add(key, given("yes")));
        }
        for choice in choices(unit, &field.name).iter().filter(|choice| *choice != "none") {
            words.spellings(choice).for_each(|key| add(key, given(choice)));
        }
    }
    for (key, meaning) in &words.troops {
        let keys = Line::split(&format!("add {meaning}")).into_iter().flatten().flat_map(|line| line.keys);
        let possible = keys.filter(|(field, value)| choices(unit, field).iter().any(|choice| choice == value));
        let meaning = possible.unique_by(|(field, _)| field.clone()).collect_vec();
        if meaning.iter().any(|(field, _)| field == "type") {
            add(key.clone(), meaning);
        }
    }
    terms
}
