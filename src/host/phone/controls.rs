//! What a phone can press, as data.
//!
//! A phone never sends an id or a line. It sends the token of a button, which holds only while that button would
//! still do what it did when it was drawn.

use std::hash::{BuildHasher, Hash, RandomState};

use rustc_hash::FxHashMap;
use serde::Serialize;

use crate::engine::text::as_word;
use crate::engine::{Entry, Line, Pick, Tone, View};

/// What a button does.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Tap {
    Open(Line),
    /// Plays a line that has nothing to fill in.
    Play(Line),
    Tick(String),
    TickNone,
    /// Gives a field this value; an empty one clears it.
    Set(String, String),
    /// Gives a field the text that comes with the tap.
    Type(String),
    /// The present row's count, or its next face. Without a number, it comes with the tap as text.
    Count(Option<u32>),
    Face(Option<u32>),
    SwitchToFaces(bool),
    ClearDice,
    Choose(String),
    /// Plays the move, with the program rolling whatever has not been given.
    Go,
    Cancel,
}

#[derive(Default, Serialize)]
pub struct Controls {
    pub has_the_go: bool,
    /// Why the latest tap came to nothing.
    pub notice: Option<String>,
    /// Why the move that is being put together would be refused.
    pub refusal: Option<String>,
    /// The verb whose dialog is open.
    pub title: Option<String>,
    pub help: String,
    pub groups: Vec<Group>,
    pub advanced: Vec<Group>,
    pub dice: Vec<DiceRow>,
    pub chances: String,
    pub log: Vec<Told>,
    /// The question that the thumb answers next: a count, a face or a choice.
    pub answer: Option<Group>,
    pub footer: Vec<Button>,
}

/// One question, and the buttons that answer it.
#[derive(Default, Serialize)]
pub struct Group {
    pub title: String,
    pub help: String,
    pub value: String,
    pub is_missing: bool,
    /// Its buttons are out of sight until it is tapped.
    pub is_folded: bool,
    pub buttons: Vec<Button>,
    pub input: Option<Input>,
}

#[derive(Default, Serialize)]
pub struct Button {
    pub token: String,
    pub label: String,
    pub detail: String,
    pub is_on: bool,
    pub is_main: bool,
    /// What it picks, so that a tap on the map can stand for it.
    pub value: String,
}

#[derive(Serialize)]
pub struct Input {
    pub token: String,
    pub is_number: bool,
}

#[derive(Serialize)]
pub struct DiceRow {
    pub who: String,
    pub what: String,
    pub why: String,
    pub given: String,
    pub is_present: bool,
}

/// One entry of the log.
#[derive(Serialize)]
pub struct Told {
    pub tone: &'static str,
    pub text: String,
}

impl Told {
    pub fn of(entry: &Entry) -> Self {
        let tone = match entry.tone {
            Tone::Heading => "heading",
            Tone::Do | Tone::Reason => "do",
            Tone::Warning => "warning",
            Tone::Note => "note",
            Tone::Dice | Tone::Reminder | Tone::StandIn => "aside",
            Tone::Plain => "plain",
        };
        Self { tone, text: crate::output::text::entry(entry) }
    }
}

/// Gives buttons their tokens, and remembers what each does.
#[derive(Default)]
pub struct Tokens {
    secret: RandomState,
    /// A digest of what every button stands on.
    basis: u64,
    taps: Vec<(String, Tap)>,
    /// By id. On a map, forces and places go by their names.
    names: FxHashMap<String, String>,
}

impl Tokens {
    pub fn digest(&self, what: impl Hash) -> u64 {
        self.secret.hash_one(what)
    }

    pub fn start_afresh(&mut self, basis: u64, view: &View) {
        let pieces = view.map.iter().flat_map(|_| &view.pieces);
        let pieces = pieces.flat_map(|it| [it.id.to_string(), as_word(&it.name)].map(|word| (word, it.name.clone())));
        let places =
            view.map.iter().flat_map(|map| &map.places).map(|place| (place.id.to_string(), place.name.clone()));
        (self.basis, self.names) = (basis, pieces.chain(places).collect());
        self.taps.clear();
    }

    pub fn find(&self, token: &str) -> Option<&Tap> {
        self.taps.iter().find(|(own, _)| own == token).map(|(_, tap)| tap)
    }

    fn token(&mut self, tap: Tap) -> String {
        let token = format!("{:016x}", self.digest((self.basis, &tap)));
        self.taps.push((token.clone(), tap));
        token
    }

    pub fn button(&mut self, label: impl ToString, tap: Tap) -> Button {
        Button { token: self.token(tap), label: label.to_string(), ..Button::default() }
    }

    pub fn pick(&mut self, pick: &Pick, tap: Tap) -> Button {
        let (label, detail) = match self.names.get(&pick.value) {
            Some(name) => {
                (name.clone(), pick.label.strip_prefix(name).unwrap_or(&pick.label).trim_start_matches([',', ' ']))
            }
            // A band of ranges reads `to 12"`, which has its number already.
            None if pick.value.parse::<f64>().is_ok() && pick.label.contains(&pick.value) => (pick.label.clone(), ""),
            None if pick.label.eq_ignore_ascii_case(&pick.value) => (pick.label.clone(), ""),
            None => (pick.value.clone(), pick.label.as_str()),
        };
        Button { detail: detail.to_owned(), value: pick.value.clone(), ..self.button(label, tap) }
    }

    pub fn input(&mut self, is_number: bool, tap: Tap) -> Input {
        Input { token: self.token(tap), is_number }
    }
}
