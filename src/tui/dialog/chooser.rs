//! Takes one value: by a key, a typed handle, a number or a text.

use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::hotkeys::letters;
use crate::engine::{BLIND, Id, Kind, PIECE, Pick, View, text};
use crate::store::interruption_keys;
use crate::tui::Input;
use crate::tui::widgets::TextInput;

/// The most picks that get a letter each.
const MOST_KEYED: usize = 12;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum InputMode {
    /// Each pick has a letter.
    Keys,
    /// A pick is taken as soon as the whole of it has been typed.
    Handle,
    /// Any word; the picks are only suggestions.
    Word,
    Number,
    Text,
}

pub enum Step {
    Pending,
    Chosen(String),
    /// The key ended this value, and belongs to what comes next.
    ChosenBefore(String),
    /// The key means nothing here.
    Passed,
}

pub struct Chooser {
    pub input_mode: InputMode,
    /// A number may start with a minus sign.
    is_signed: bool,
    picks: Vec<Pick>,
    /// Pieces that were not suggested, which typing still finds.
    others: Vec<Pick>,
    pub typed: TextInput,
    pub cursor: usize,
    /// How many picks were drawn on a line, which is how far Up and Down go.
    pub per_line: std::cell::Cell<usize>,
    /// The name of a piece that is not in sight could still be right.
    may_be_hidden: bool,
}

impl Chooser {
    pub fn new(kind: &Kind, picks: &[Pick], view: &View) -> Self {
        let input_mode = match kind.item() {
            Kind::Whole | Kind::Signed | Kind::Inches | Kind::InchesOr(_) | Kind::Count => InputMode::Number,
            Kind::Piece(_) => InputMode::Handle,
            Kind::Choice(_) | Kind::Flag if picks.len() <= MOST_KEYED => InputMode::Keys,
            Kind::Choice(_) => InputMode::Handle,
            _ if picks.is_empty() => InputMode::Text,
            _ => InputMode::Word,
        };
        let mut picks = picks.to_vec();
        if matches!(kind, Kind::OrNone(_)) && !picks.is_empty() && picks.iter().all(|pick| pick.value != "none") {
            picks.push(Pick::new("none"));
        }
        match input_mode {
            InputMode::Keys => give_letters(&mut picks),
            InputMode::Handle | InputMode::Word => give_digits(&mut picks, view),
            InputMode::Number | InputMode::Text => {}
        }
        let others = if let Kind::Piece(kinds) = kind.item() { others(kinds, &picks, view) } else { Vec::new() };
        Self {
            input_mode,
            is_signed: *kind.item() == Kind::Signed,
            picks,
            others,
            typed: TextInput::default(),
            cursor: 0,
            per_line: 1.into(),
            may_be_hidden: view.pieces.iter().any(|piece| piece.kind == BLIND),
        }
    }

    /// For a rule's own question, whose picks may be anything.
    pub fn among(picks: &[Pick], view: &View) -> Self {
        let are_handles =
            picks.iter().all(|pick| pick.key.is_none() && pick.value.ends_with(|c: char| c.is_ascii_digit()));
        Self::new(&if are_handles { Kind::Piece(&[]) } else { Kind::Choice(Vec::new()) }, picks, view)
    }

    /// Starts from a value: a text to edit, or a pick to be on.
    pub fn starting_at(mut self, value: Option<&str>) -> Self {
        match (self.input_mode, value) {
            (InputMode::Text, Some(text)) => self.typed = TextInput::new(text),
            (_, Some(value)) => {
                self.cursor = self.picks.iter().position(|pick| Id::new(value).is(&pick.value)).unwrap_or(0)
            }
            (_, None) => {}
        }
        self
    }

    /// Uses the keys that the form shows for the same picks.
    pub fn keyed(mut self, key_of: impl Fn(&Pick) -> Option<char>) -> Self {
        self.picks.iter_mut().for_each(|pick| pick.key = key_of(pick));
        self
    }

    /// Gives every pick a key, for a list to tick. No key is one with which a name begins.
    pub fn keyed_throughout(mut self) -> Self {
        let is_free =
            |key: &char| !interruption_keys().contains(key) && !self.picks.iter().any(|pick| begins_with(pick, *key));
        let keys = ('1'..='9').chain('a'..='z').filter(is_free).collect_vec();
        let mut keys = keys.into_iter();
        self.picks.iter_mut().for_each(|pick| pick.key = keys.next());
        self
    }

    /// What to say under a name that fits nothing.
    pub fn if_none_match(&self) -> &'static str {
        match self.input_mode {
            InputMode::Handle if self.typed.text().chars().any(text::is_cyrillic) => {
                "Nothing is called that. The keyboard is typing Cyrillic letters."
            }
            InputMode::Handle if self.may_be_hidden => {
                "Nothing in sight is called that. A hidden piece needs a private view: Esc, and then v."
            }
            InputMode::Handle => "Nothing is called that.",
            _ => "",
        }
    }

    /// Whether letters pick here, although a word could be typed.
    pub fn is_picked_by_letter(&self) -> bool {
        self.input_mode == InputMode::Word && self.picks.iter().any(|pick| pick.key.is_some_and(char::is_alphabetic))
    }

    pub fn is_blank(&self) -> bool {
        self.typed.text().is_empty()
    }

    /// The picks that fit what has been typed, best first.
    pub fn matches(&self) -> Vec<&Pick> {
        if self.is_blank() || self.input_mode == InputMode::Number {
            return self.picks.iter().collect();
        }
        self.matching(self.typed.text())
    }

    fn matching(&self, typed: &str) -> Vec<&Pick> {
        let typed = typed.to_lowercase();
        let rank = |pick: &Pick| match pick.value.to_lowercase() {
            value if value == typed => Some(0),
            value if value.starts_with(&typed) => Some(1),
            _ => (typed.chars().count() > 1 && pick.label.to_lowercase().contains(&typed)).then_some(2),
        };
        let ranked = self.picks.iter().chain(&self.others).filter_map(|pick| Some((rank(pick)?, pick)));
        ranked.sorted_by_key(|(rank, _)| *rank).map(|(_, pick)| pick).collect()
    }

    pub fn highlighted(&self) -> Option<String> {
        self.matches().get(self.cursor).map(|pick| pick.value.clone())
    }

    /// Whether letters spell a name or a text here, and so are not the keys of options.
    pub fn is_spelling(&self) -> bool {
        matches!(self.input_mode, InputMode::Text | InputMode::Word | InputMode::Handle)
    }

    /// Whether a name that is offered begins with this key, or goes on with it.
    pub fn claims(&self, key: char) -> bool {
        !self.is_blank() || self.picks.iter().any(|pick| begins_with(pick, key))
    }

    fn by_key(&self, key: char) -> Option<&Pick> {
        let keyed = |key| self.picks.iter().find(|pick| pick.key == Some(key));
        let by_place = || self.picks.get((key.to_digit(10)? as usize).checked_sub(1)?);
        match self.input_mode {
            InputMode::Keys => keyed(key).or_else(|| keyed(key.to_ascii_lowercase())).or_else(by_place),
            InputMode::Number if key.is_ascii_digit() => None,
            _ => keyed(key).filter(|_| self.is_blank()),
        }
    }

    pub fn handle(&mut self, input: Input) -> Step {
        let typed = self.typed.text().trim().to_owned();
        let is_free = matches!(self.input_mode, InputMode::Number | InputMode::Text);
        match input {
            Input::Enter if is_free && !typed.is_empty() => Step::Chosen(typed),
            Input::Enter
                if self.input_mode == InputMode::Handle && !typed.is_empty() && self.highlighted().is_none() =>
            {
                Step::Pending
            }
            Input::Enter => {
                self.highlighted().or(Some(typed).filter(|typed| !typed.is_empty())).map_or(Step::Passed, Step::Chosen)
            }
            Input::Tab | Input::BackTab if is_free && !typed.is_empty() => Step::ChosenBefore(typed),
            Input::Backspace | Input::Delete if self.is_blank() => Step::Passed,
            Input::Char(key) if self.input_mode != InputMode::Text => self.press(key, typed),
            _ if self.input_mode != InputMode::Text && self.step(input) => Step::Pending,
            _ if self.typed.handle(input) => {
                self.cursor = 0;
                Step::Pending
            }
            _ => Step::Passed,
        }
    }

    fn step(&mut self, input: Input) -> bool {
        let count = self.matches().len();
        let per_line = isize::try_from(self.per_line.get().max(1)).unwrap_or(1);
        let places = match input {
            Input::Left => Some(-1),
            Input::Right => Some(1),
            _ => input.rows_down(4).map(|rows| rows.saturating_mul(per_line)),
        };
        let Some(places) = places.filter(|_| count > 0) else { return false };
        self.cursor = self.cursor.saturating_add_signed(places).min(count - 1);
        true
    }

    fn press(&mut self, key: char, typed: String) -> Step {
        if let Some(pick) = self.by_key(key) {
            return Step::Chosen(pick.value.clone());
        }
        let longer = format!("{}{key}", self.typed.text());
        let whole = self.matching(&typed).into_iter().find(|pick| Id::new(&typed).is(&pick.value));
        let fits = match self.input_mode {
            InputMode::Keys => false,
            InputMode::Number => {
                key.is_ascii_digit() || if typed.is_empty() { key == '-' && self.is_signed } else { key == '.' }
            }
            InputMode::Handle if typed.is_empty() => key.is_alphanumeric(),
            // A letter that fits nothing is kept and shown: dropped, it would leave the next key to pick by itself.
            InputMode::Handle => !self.matching(&longer).is_empty() || (whole.is_none() && key.is_alphanumeric()),
            InputMode::Word | InputMode::Text => key != ',' && key != ' ',
        };
        if !fits {
            return match (whole, self.input_mode) {
                _ if typed.is_empty() => Step::Passed,
                (_, InputMode::Number) => Step::ChosenBefore(typed),
                (Some(pick), _) => Step::ChosenBefore(pick.value.clone()),
                (None, _) => Step::Pending,
            };
        }
        self.typed.handle(Input::Char(key));
        self.cursor = 0;
        self.whole_handle(&longer).filter(|_| self.input_mode == InputMode::Handle).map_or(Step::Pending, Step::Chosen)
    }

    /// The handle that has been typed in full, unless another could still be meant.
    fn whole_handle(&self, typed: &str) -> Option<String> {
        let lower = typed.to_lowercase();
        let begun = self.picks.iter().chain(&self.others).filter(|pick| pick.value.to_lowercase().starts_with(&lower));
        begun.exactly_one().ok().filter(|pick| Id::new(typed).is(&pick.value)).map(|pick| pick.value.clone())
    }
}

pub fn begins_with(pick: &Pick, key: char) -> bool {
    pick.value.to_lowercase().starts_with(&key.to_lowercase().to_string())
}

fn give_letters(picks: &mut [Pick]) {
    let keys = letters(picks, &[]);
    picks.iter_mut().zip(keys).for_each(|(pick, key)| pick.key = key);
}

/// `2` picks `K2` within the active command. Where no handle ends in one digit, it picks the second.
fn give_digits(picks: &mut [Pick], view: &View) {
    if picks.iter().any(|pick| pick.key.is_some() || pick.value.starts_with(|c: char| c.is_ascii_digit())) {
        return;
    }
    let (pieces, active) = (view.pieces_by_id(), FxHashSet::from_iter(&view.active));
    let piece_of = |pick: &Pick| pieces.get(&Id::new(&pick.value));
    let is_active = |pick: &Pick| {
        piece_of(pick).is_some_and(|piece| [&piece.id].into_iter().chain(&piece.parent).any(|id| active.contains(id)))
    };
    let number = |pick: &Pick| pick.value.chars().rev().take_while(char::is_ascii_digit).exactly_one().ok();
    if picks.iter().all(|pick| number(pick).is_none()) {
        for (pick, key) in picks.iter_mut().zip('1'..='9') {
            pick.key = Some(key);
        }
        return;
    }
    let any_active = picks.iter().any(is_active);
    let mut pool = picks.iter_mut().filter(|pick| !any_active || is_active(pick)).collect_vec();

    let are_distinct = |pool: &[&mut Pick]| pool.iter().filter_map(|pick| number(pick)).all_unique();
    // Where several commands act together, the digits go to the likeliest.
    if any_active && !are_distinct(&pool) {
        let command_of = |pick: &Pick| piece_of(pick).and_then(|piece| piece.parent.as_ref());
        let likeliest = pool.first().and_then(|pick| command_of(pick));
        pool.retain(|pick| command_of(pick) == likeliest);
    }
    if are_distinct(&pool) {
        pool.iter_mut().for_each(|pick| pick.key = number(pick));
    }
}

fn others(kinds: &[&str], picks: &[Pick], view: &View) -> Vec<Pick> {
    let fits = |kind| kinds.contains(&kind) || (kinds.contains(&PIECE) && kind != BLIND);
    let pieces = view.pieces.iter().filter(|piece| piece.in_play && fits(piece.kind));
    let picked: FxHashSet<Id> = picks.iter().map(|pick| Id::new(&pick.value)).collect();
    let pieces = pieces.filter(|piece| !picked.contains(&piece.id));
    pieces.map(|piece| Pick::new(&piece.id).label(&piece.name)).collect()
}
