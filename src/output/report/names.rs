//! What a reader calls a piece: "the Kornilovs' 2nd company", and never `K2`.

use std::collections::HashMap;

use itertools::Itertools;

use crate::engine::text::{listed, possessive};
use crate::engine::{BLIND, Id, PieceView, View, Wording};

/// Words for one piece or several.
#[derive(Clone, PartialEq)]
pub struct Name {
    pub words: String,
    pub is_plural: bool,
    part: Option<Part>,
}

/// So many units of a command.
#[derive(Clone, PartialEq)]
struct Part {
    command: String,
    units: usize,
    of: usize,
}

impl Name {
    pub fn of(words: String) -> Self {
        Self { is_plural: is_plural(&words), words, part: None }
    }

    pub fn was(&self) -> &'static str {
        if self.is_plural { "were" } else { "was" }
    }

    /// Several parts of one command go by its name.
    pub fn all(names: &[Self]) -> Self {
        let names = names.iter().unique_by(|name| &name.words).collect_vec();
        let parts = names.iter().filter_map(|name| name.part.as_ref()).into_group_map_by(|part| &part.command);
        let whole = |name: &&Self| match name.part.as_ref().and_then(|part| parts.get(&part.command)).map(Vec::as_slice)
        {
            Some(all @ [Part { command, of, .. }, _, ..]) => match all.iter().map(|part| part.units).sum::<usize>() {
                units if units >= *of => Self::of(command.clone()),
                _ => Self { words: format!("parts of {command}"), is_plural: true, part: None },
            },
            _ => Self::clone(name),
        };
        let names = names.iter().map(whole).unique_by(|name| name.words.clone()).collect_vec();
        let is_plural = names.len() > 1 || names.iter().any(|name| name.is_plural);
        Self { words: listed(names.iter().map(|name| &name.words), "and"), is_plural, part: None }
    }
}

/// The pieces on either side of one step.
pub struct Names<'a> {
    pieces: HashMap<&'a Id, &'a PieceView>,
    /// The pieces of each command or, for those in none, of each side.
    members: HashMap<&'a Id, Vec<&'a PieceView>>,
    namesakes: HashMap<&'a str, usize>,
    wording: &'a Wording,
}

impl<'a> Names<'a> {
    pub fn new([before, after]: [&'a View; 2], wording: &'a Wording) -> Self {
        let all = before.pieces.iter().chain(&after.pieces).unique_by(|piece| &piece.id).collect_vec();
        let members = all.iter().filter(|it| it.kind != "side").filter_map(|piece| Some((owner_of(piece)?, *piece)));
        Self {
            pieces: all.iter().map(|piece| (&piece.id, *piece)).collect(),
            members: members.into_group_map(),
            namesakes: all.iter().map(|piece| piece.name.as_str()).counts(),
            wording,
        }
    }

    pub fn piece(&self, id: &Id) -> Option<&'a PieceView> {
        self.pieces.get(id).copied()
    }

    pub fn one(&self, piece: &PieceView) -> Name {
        let is_named = !piece.id.is(&piece.name);
        let is_proper =
            self.namesakes.get(piece.name.as_str()) == Some(&1) && !piece.name.starts_with(char::is_lowercase);
        let owner = owner_of(piece).filter(|id| **id != piece.id).and_then(|id| self.piece(id));
        match (piece.kind, owner) {
            (BLIND, Some(side)) => Name::of(format!("hidden {} troops", adjective(side))),
            ("blank", Some(side)) => Name::of(format!("{} dummies", adjective(side))),
            ("unit" | "leader", Some(owner)) if !(is_named && is_proper) => {
                let noun = self.noun(piece);
                let alike = self.members_of(&owner.id).filter(|other| self.noun(other) == noun).collect_vec();
                let place = alike.iter().position(|other| other.id == piece.id).filter(|_| alike.len() > 1);
                let number = place.map(|place| format!("{} ", ordinal(place + 1))).unwrap_or_default();
                // Not "the Machine guns' 1st machine gun".
                let is_said = owner.name.to_lowercase().starts_with(&noun);
                let whose = if is_said { "the".to_owned() } else { possessive(&with_article(owner)) };
                let part = piece.parent.as_ref().map(|_| self.part(owner, usize::from(piece.kind == "unit")));
                Name { part, ..Name::of(format!("{whose} {number}{noun}")) }
            }
            _ => Name::of(with_article(piece)),
        }
    }

    pub fn several(&self, pieces: &[&PieceView]) -> Vec<Name> {
        let parents = pieces.iter().map(|piece| piece.parent.as_ref()).unique();
        parents
            .flat_map(|parent| {
                let group = pieces.iter().filter(|piece| piece.parent.as_ref() == parent).collect_vec();
                match parent.and_then(|id| self.piece(id)).filter(|_| group.len() > 1) {
                    Some(command) => vec![self.part_of(command, &group)],
                    None => group.iter().map(|piece| self.one(piece)).collect(),
                }
            })
            .collect()
    }

    fn part_of(&self, command: &PieceView, units: &[&&PieceView]) -> Name {
        let part = self.part(command, units.len());
        if part.units >= part.of {
            return self.one(command);
        }
        let noun = units.iter().map(|unit| self.noun(unit)).all_equal_value().ok().filter(|noun| !is_plural(noun));
        let nouns = match noun.as_deref().unwrap_or("unit") {
            noun if noun.ends_with('y') => format!("{}ies", noun.trim_end_matches('y')),
            noun => format!("{noun}s"),
        };
        Name { words: format!("{} {nouns} of {}", number(part.units), part.command), is_plural: true, part: Some(part) }
    }

    fn part(&self, command: &PieceView, units: usize) -> Part {
        let of = self.members_of(&command.id).filter(|piece| piece.kind == "unit" && piece.in_play).count();
        Part { command: with_article(command), units, of }
    }

    fn members_of(&self, id: &Id) -> impl Iterator<Item = &'a PieceView> {
        self.members.get(id).into_iter().flatten().copied()
    }

    fn noun(&self, piece: &PieceView) -> String {
        if !piece.id.is(&piece.name) {
            return piece.name.clone();
        }
        let troop_type =
            piece.field("type").map(ToString::to_string).filter(|word| !["", "none"].contains(&word.as_str()));
        let word = troop_type.unwrap_or_else(|| piece.kind.to_owned());
        let noun = self.wording.nouns.iter().find(|(known, _)| *known == word);
        noun.map_or_else(|| word.replace('-', " "), |(_, noun)| (*noun).to_owned())
    }
}

fn owner_of(piece: &PieceView) -> Option<&Id> {
    piece.parent.as_ref().or(piece.side.as_ref())
}

/// "Kornilovs", "Riflemen" and "British" are, and "Zayas" is not.
fn is_plural(words: &str) -> bool {
    let ends_in = |endings: &[&str]| endings.iter().any(|ending| words.ends_with(ending));
    ends_in(&["s", "men", "ish", "French"]) && !ends_in(&["as", "is", "os", "ss", "us"])
}

pub fn singular(word: &str) -> &str {
    word.strip_suffix('s').filter(|_| is_plural(word)).unwrap_or(word)
}

/// "White", for the Whites.
pub fn adjective(side: &PieceView) -> String {
    let name = side.name.trim_start_matches("The ");
    match name.strip_suffix("ies") {
        Some(stem) => format!("{stem}ied"),
        None => singular(name).to_owned(),
    }
}

/// "the Kornilovs", "the Red Guard" and "the 1st Foot", but "Markov", "A Company" and "Colonel Smith".
fn with_article(piece: &PieceView) -> String {
    let (first, rest) = piece.name.split_once(' ').unwrap_or((&piece.name, ""));
    let is_label = first.chars().count() == 1 || first.chars().all(|c| c.is_ascii_digit()) || first.contains('\'');
    let is_thing =
        !rest.is_empty() && (piece.kind != "leader" || rest.contains(" of ") || rest.starts_with(char::is_lowercase));
    match first {
        "The" | "the" => within_a_sentence(&piece.name),
        _ if !is_label && (is_thing || is_plural(&piece.name)) => format!("the {}", piece.name),
        _ => piece.name.clone(),
    }
}

/// "The mill" becomes "the mill".
pub fn within_a_sentence(name: &str) -> String {
    name.strip_prefix("The ").map_or_else(|| name.to_owned(), |rest| format!("the {rest}"))
}

fn ordinal(number: usize) -> String {
    let ending = match (number % 100, number % 10) {
        (11..=13, _) => "th",
        (_, 1) => "st",
        (_, 2) => "nd",
        (_, 3) => "rd",
        _ => "th",
    };
    format!("{number}{ending}")
}

fn number(count: usize) -> String {
    let words = ["no", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine"];
    words.get(count).map_or_else(|| count.to_string(), |word| (*word).to_owned())
}
