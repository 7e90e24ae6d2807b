//! What a system's pieces take, and how a cell's words become their fields.

use std::collections::BTreeMap;

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::answers::{Answers, Topic};
use super::columns::{COLUMNS, Column};
use super::games::takes_forces;
use super::words::{Key, Words};
use crate::engine::{Author, Game, Id, Kind, KindSpec, Line, Move, NotPlayed, Param, View, Viewer, Word, limits};

/// The most words in one term, such as "lack of moral fibre".
const LONGEST_TERM: usize = 5;

/// A field and its value, as a line gives them.
pub type Given = (String, String);

pub type Fields = BTreeMap<String, String>;

pub struct Description {
    pub said: Vec<Given>,
    /// Every word was understood.
    pub is_whole: bool,
}

impl Description {
    /// The type, if it gives exactly one.
    pub fn troop_type(&self) -> Option<&str> {
        self.said.iter().filter(|(field, _)| field == "type").map(|(_, value)| value.as_str()).all_equal_value().ok()
    }
}

pub struct Schema {
    /// The game that the forces join, and the umpire's view of it.
    pub game: Box<dyn Game>,
    pub view: View,
    pub words: Words,
    pub answers: Answers,
    pub unit: KindSpec,
    /// `None` where units belong straight to their side.
    pub command: Option<KindSpec>,
    /// Leaders, blanks and whatever else a side may have.
    pub others: Vec<KindSpec>,
    /// What each title may mean, likeliest first.
    titles: FxHashMap<Key, Vec<Column>>,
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
    pub fn of(game: Box<dyn Game>, words: Words, answers: Answers) -> Option<Self> {
        let belongs = |kind: &KindSpec| field(kind, "side").or(field(kind, "in")).is_some();
        let mut others = game.kinds().into_iter().filter(|kind| kind.can_be_added && belongs(kind)).collect_vec();
        let mut take = |name| others.iter().position(|kind| kind.name == name).map(|place| others.remove(place));
        let unit = take("unit").filter(|_| takes_forces(game.as_ref()))?;
        let command = take("command").filter(|_| field(&unit, "in").is_some());
        let (view, terms, titles) = (game.view(&Viewer::Umpire), terms(&unit, &words), FxHashMap::default());
        let mut schema = Self { game, view, terms, titles, words, answers, unit, command, others };
        // A roster's "status" is seldom whether a piece is still in play.
        let (fields, listed) = (schema.field_names().filter(|name| *name != "status"), &schema.words.columns);
        let own = fields.chain(listed.keys().map(String::as_str)).map(|name| (Key::of(name), name, 0));
        let others = listed.iter().flat_map(|(name, all)| (1..).zip(all).map(|(rank, it)| (it.clone(), &**name, rank)));
        let meaning = |(key, name, rank)| Some((key, Column::called(name, rank, &schema)?));
        schema.titles = own.chain(others).filter_map(meaning).into_group_map().into_iter().collect();
        let told =
            schema.answers.0.iter().filter_map(|(topic, meaning)| match (topic, schema.describe(meaning, true)) {
                (Topic::Word(word), meant) if meant.is_whole => Some((word.clone(), vec![meant.said])),
                _ => None,
            });
        schema.terms.extend(told.collect_vec());
        Some(schema)
    }

    /// Units first, so that a column's title means a unit's field if it can.
    pub fn kinds(&self) -> impl Iterator<Item = &KindSpec> {
        [&self.unit].into_iter().chain(&self.command).chain(&self.others)
    }

    pub fn is_for_commands(&self, name: &str) -> bool {
        self.command.as_ref().is_some_and(|command| field(command, name).is_some())
    }

    pub fn field_names(&self) -> impl Iterator<Item = &str> {
        self.kinds().flat_map(|kind| &kind.fields).map(|field| &*field.name)
    }

    /// What a title may mean, with or without a part in brackets.
    pub fn titled(&self, title: &str) -> &[Column] {
        let forms = [Some(title), title.split_once(['(', '[']).map(|(bare, _)| bare)];
        forms.into_iter().flatten().find_map(|it| self.titles.get(&Key::of(it))).map_or(&[], Vec::as_slice)
    }

    /// What a column has been said to hold.
    pub fn told(&self, title: &str) -> Option<Column> {
        Column::called(self.answers.get(&Topic::Column(title.to_owned()))?, 0, self)
    }

    /// All that a column can be said to hold.
    pub fn column_words(&self) -> Vec<String> {
        let all = ["strength"].into_iter().chain(COLUMNS.map(|(word, _)| word)).chain(self.field_names());
        all.filter_map(|name| Some(Column::called(name, 0, self)?.word().to_owned())).unique().collect()
    }

    /// All that the word for a piece's type can be said to mean.
    pub fn troop_words(&self) -> Vec<&str> {
        let others = self.others.iter().map(|kind| kind.name).filter(|name| *name != "player");
        choices(&self.unit, "type").iter().map(AsRef::as_ref).chain(others).collect()
    }

    /// Whether a unit with these fields must be given a strength. Only the rules know, so it tries adding one.
    pub fn needs_strength(&self, fields: &Fields) -> bool {
        let side = self.view.sides().next().map(|side| side.id.clone()).unwrap_or_default();
        let command = self.command.as_ref().map(|_| Line::new("add").word("command").word("trial").key("side", &side));
        let unit = Line { keys: Vec::from_iter(fields.clone()), ..Line::new("add").word("unit").word("trial-unit") };
        let unit = if command.is_some() { unit.key("in", "trial") } else { unit.key("side", &side) };
        let tried = self.game.preview(&Move::new(&Author::UMPIRE, command.into_iter().chain([unit])));
        matches!(tried, Err(NotPlayed::Refused(refusal)) if refusal.wants.contains(&"strength"))
    }

    /// A cell as the value of a field, if it can be one.
    pub fn value(&self, field: &Param, cell: &str) -> Option<String> {
        let key = Key::of(cell);
        let flag =
            [("yes", &self.words.yes), ("no", &self.words.no)].iter().find(|it| it.1.contains(&key)).map(|it| it.0);
        match field.kind.item() {
            Kind::Choice(choices) => {
                let choose = |cell: &str| self.words.choose(cell, choices).map(ToString::to_string);
                let each = || phrases(cell).map(choose).collect::<Option<Vec<_>>>().filter(|_| field.kind.is_list());
                let ticked = || choose(flag?).or(choose("none").filter(|_| flag == Some("no")));
                choose(cell).or_else(ticked).or_else(|| Some(each()?.join(",")))
            }
            Kind::Flag => flag.map(str::to_owned),
            Kind::Whole => self.words.whole(&field.name, cell).map(|number| number.to_string()),
            Kind::Word if field.kind.is_list() => Some(phrases(cell).map(one_word).join(",")),
            Kind::Word => Some(one_word(cell)),
            _ => Some(cell.to_owned()),
        }
    }

    /// What a phrase says of a unit. Where a type is wanted, the last word that can be one is it: "Cossack MG".
    pub fn describe(&self, phrase: &str, wants_type: bool) -> Description {
        let terms = self.find_terms(phrase);
        let gives = |meaning: &[Given], wanted: &str| meaning.iter().any(|(field, _)| field == wanted);
        let plain = terms.iter().rposition(|term| term.is_some_and(|all| all.iter().all(|it| gives(it, "type"))));
        let possible = terms.iter().rposition(|term| term.is_some_and(|all| all.iter().any(|it| gives(it, "type"))));
        let head = plain.or(possible).filter(|_| wants_type);
        let meanings = terms.iter().enumerate().map(|(place, term)| {
            let (all, wanted) = ((*term)?, if Some(place) == head { "type" } else { "traits" });
            all.iter().filter(|it| gives(it, wanted)).min_by_key(|it| it.len()).or(all.iter().exactly_one().ok())
        });
        let meanings = meanings.collect_vec();
        let is_whole = !meanings.is_empty() && meanings.iter().all(Option::is_some);
        Description { said: meanings.into_iter().flatten().flatten().cloned().collect(), is_whole }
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

/// `Air-Guard`, for "Air Guard".
fn one_word(text: &str) -> String {
    let words = text.split(Id::cannot_have).filter(|word| !word.is_empty());
    words.format("-").to_string().chars().take(limits::ID_CHARACTERS).collect()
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
