//! Takes the dice of a question: a count for each row, or its faces, or leave to roll.

use itertools::Itertools;

use crate::engine::text::counted;
use crate::engine::{Answer, Answers, DiceMode, Die};
use crate::host::dialog::Slot;
use crate::tui::{Input, KeyHint};

/// Switches between counts and faces.
pub const FACES: char = 'd';
/// Each key gives one row's count, so a count above nine starts with this, once for each ten.
const TEN: char = '+';
/// Has the program roll, whoever usually does.
pub const ROLL: char = '*';

pub enum Typed {
    Pending,
    /// Every row has its answer, or the program is to roll the rest.
    Finished,
    Wrong(String),
    Passed,
}

#[derive(Default)]
pub struct DiceInput {
    /// As the rules ask for them.
    asked: Vec<Slot>,
    /// As they are shown.
    pub slots: Vec<Slot>,
    mode: DiceMode,
    /// One past the last slot when all have their answers.
    pub cursor: usize,
    answers: Answers,
    wants_faces: bool,
    /// The present row's faces so far.
    faces: Vec<u32>,
    /// The first digit of a big die's face, or the tens of a count.
    begun: Option<u32>,
}

impl DiceInput {
    pub fn new(mode: DiceMode, answers: Answers) -> Self {
        Self { mode, answers, ..Self::default() }
    }

    /// Takes new rows. An answer holds as long as the same dice are asked for.
    pub fn ask(&mut self, slots: Vec<Slot>, from_row: usize) {
        let is_midway = self.begun.is_some() || !self.faces.is_empty();
        if is_midway && slots.iter().map(|slot| &slot.asked.key).eq(self.asked.iter().map(|slot| &slot.asked.key)) {
            return;
        }
        self.asked = slots;
        self.slots = self.asked.iter().flat_map(|slot| slot.boxes(self.wants_faces)).cloned().collect();
        self.go_to_open(|_, slot| slot.last_row() >= from_row);
    }

    fn is_open(&self, slot: &Slot) -> bool {
        slot.takes_an_answer() && !self.answers.contains_key(&slot.asked.key)
    }

    /// Goes to the first slot that lacks an answer and lies ahead, or else to the first that lacks one.
    fn go_to_open(&mut self, is_ahead: impl Fn(usize, &Slot) -> bool) {
        let mut open = self.slots.iter().enumerate().filter(|(_, slot)| self.is_open(slot));
        let found = open.clone().find(|(place, slot)| is_ahead(*place, slot)).or(open.next());
        self.move_to(found.map_or(self.slots.len(), |(place, _)| place));
    }

    pub fn has_total(&self) -> bool {
        self.slots.iter().any(Slot::is_total)
    }

    /// Whether going on now would have the program roll a die.
    pub fn would_roll(&self) -> bool {
        self.slots.iter().any(|slot| self.is_open(slot) && slot.asked.earlier.is_none())
    }

    pub fn move_to(&mut self, place: usize) {
        (self.cursor, self.begun) = (place.min(self.slots.len()), None);
        self.faces.clear();
    }

    pub fn current(&self) -> Option<&Slot> {
        self.slots.get(self.cursor)
    }

    fn count_word(&self, slot: &Slot) -> Option<&'static str> {
        slot.count.filter(|_| !self.wants_faces)
    }

    pub fn given(&self) -> &Answers {
        &self.answers
    }

    /// Every answer, with the program rolling whatever is not given.
    pub fn answers(&self) -> Answers {
        let all = self.slots.iter().flat_map(Slot::with_parts);
        let rolled = all.map(|slot| (slot.asked.key.clone(), Answer::Roll));
        rolled.chain(self.answers.clone()).collect()
    }

    /// What stands in a row's box.
    pub fn shown(&self, place: usize) -> String {
        let Some(slot) = self.slots.get(place) else { return String::new() };
        let begun = self.begun.map(|digit| format!("{digit}_"));
        match self.answers.get(&slot.asked.key).or(slot.asked.earlier.as_ref()) {
            _ if place == self.cursor && (begun.is_some() || !self.faces.is_empty()) => {
                self.faces.iter().map(u32::to_string).chain(begun.or(Some("_".to_owned()))).join(" ")
            }
            Some(Answer::Count(count)) => count.to_string(),
            Some(Answer::Faces(faces)) => faces.iter().join(" "),
            _ => " ".to_owned(),
        }
    }

    /// What a row's box is for: `hits`, or `2d6`.
    pub fn wanted(&self, place: usize) -> String {
        let Some(slot) = self.slots.get(place) else { return String::new() };
        let word = match self.answers.get(&slot.asked.key) {
            Some(Answer::Count(_)) => slot.count,
            Some(Answer::Faces(_)) => None,
            _ => self.count_word(slot),
        };
        let dice = slot.asked.dice.iter().dedup_with_count();
        word.map_or_else(|| dice.map(|(count, die)| format!("{count}{die}")).join("+"), str::to_owned)
    }

    pub fn handle(&mut self, input: Input) -> Typed {
        let is_midway = self.begun.is_some() || !self.faces.is_empty();
        match input {
            _ if self.slots.is_empty() => return Typed::Passed,
            Input::Char(key @ '0'..='9') => return self.digit(key.to_digit(10).unwrap_or(0)),
            Input::Char(TEN)
                if !self.takes_two_digits() && self.current().is_some_and(|slot| self.count_word(slot).is_some()) =>
            {
                self.begun = Some(self.begun.map_or(1, |tens| tens.saturating_add(1)));
            }
            Input::Enter | Input::Char(' ') if is_midway => return self.end_face(),
            Input::Enter if self.mode == DiceMode::Table && self.would_roll() => {
                return Typed::Wrong(format!(
                    "Players roll in this game: type your dice, or press {ROLL} to have them rolled."
                ));
            }
            Input::Enter | Input::Char(ROLL) => return Typed::Finished,
            Input::Char(FACES) => {
                self.wants_faces = !self.wants_faces;
                self.move_to(self.cursor);
                // A total and the faces of its rows must not both stand.
                let totals = self.asked.iter().filter(|slot| slot.is_total());
                for slot in totals.flat_map(Slot::with_parts) {
                    self.answers.remove(&slot.asked.key);
                }
                let (row, cursor, count) = (self.current().map_or(0, |slot| slot.row), self.cursor, self.slots.len());
                self.ask(self.asked.clone(), row);
                if self.slots.len() == count {
                    self.move_to(cursor);
                }
            }
            Input::Backspace if is_midway => drop(self.begun.take().or_else(|| self.faces.pop())),
            Input::Backspace | Input::Delete => return self.rub_out(),
            _ => match input.rows_down(self.slots.len()) {
                Some(rows) => self.move_to(self.cursor.saturating_add_signed(rows).min(self.slots.len() - 1)),
                None => return Typed::Passed,
            },
        }
        Typed::Pending
    }

    fn rub_out(&mut self) -> Typed {
        let answered = |slot: &Slot| self.answers.contains_key(&slot.asked.key);
        let latest = self.slots.iter().enumerate().take(self.cursor + 1).rfind(|(_, slot)| answered(slot));
        let Some((place, slot)) = latest else { return Typed::Passed };
        self.answers.remove(&slot.asked.key);
        self.move_to(place);
        Typed::Pending
    }

    fn digit(&mut self, digit: u32) -> Typed {
        let begun = self.begun.take();
        let number = begun.unwrap_or(0).saturating_mul(10).saturating_add(digit);
        let Some(slot) = self.current() else {
            return Typed::Wrong("Every row has its dice. Enter goes on.".to_owned());
        };
        match (self.count_word(slot), self.next_die()) {
            (Some(word), _) if number > slot.asked.most => {
                let (who, most) = (if slot.is_total() { "They" } else { slot.asked.who.as_str() }, slot.asked.most);
                Typed::Wrong(format!(
                    "{who} can score at most {most} ({word}). To type the faces instead, press {FACES}."
                ))
            }
            // With no next row to take it, a second digit may follow.
            (Some(_), _) if self.takes_two_digits() && number > 0 && number.saturating_mul(10) <= slot.asked.most => {
                self.begun = Some(number);
                Typed::Pending
            }
            (Some(_), _) => self.answer(Answer::Count(number)),
            (None, Some(die)) if takes_another_digit(die, begun, number) => {
                self.begun = Some(number);
                Typed::Pending
            }
            (None, _) => self.face(number),
        }
    }

    /// Whether no other row could be meant by a second digit.
    fn takes_two_digits(&self) -> bool {
        self.slots.iter().filter(|slot| slot.takes_an_answer()).count() == 1
    }

    fn next_die(&self) -> Option<Die> {
        self.current()?.asked.dice.get(self.faces.len()).copied()
    }

    fn end_face(&mut self) -> Typed {
        let left = self
            .current()
            .filter(|slot| self.count_word(slot).is_none())
            .map(|slot| slot.asked.dice.len() - self.faces.len());
        match (self.begun, left) {
            (Some(number), Some(_)) => {
                self.begun = None;
                self.face(number)
            }
            (None, Some(left)) => {
                Typed::Wrong(format!("{} still to type.", counted(left as u32, "face is", "faces are")))
            }
            (Some(number), None) if self.takes_two_digits() => self.answer(Answer::Count(number)),
            (_, None) => Typed::Wrong("Type the count's last digit.".to_owned()),
        }
    }

    fn face(&mut self, number: u32) -> Typed {
        let Some(die) = self.next_die() else { return Typed::Pending };
        if die.read(number).is_none() {
            return Typed::Wrong(format!("A {die} cannot show {number}."));
        }
        self.faces.push(number);
        if self.next_die().is_some() { Typed::Pending } else { self.answer(Answer::Faces(self.faces.clone())) }
    }

    fn answer(&mut self, answer: Answer) -> Typed {
        self.answers.extend(self.slots.get(self.cursor).map(|slot| (slot.asked.key.clone(), answer)));
        let answered = self.cursor;
        self.go_to_open(|place, _| place > answered);
        if self.current().is_none() { Typed::Finished } else { Typed::Pending }
    }

    pub fn hints(&self) -> Vec<KeyHint> {
        let Some(slot) = self.current() else {
            return vec![KeyHint::new("Enter", "done"), KeyHint::new("Backspace", "correct")];
        };
        let roll = match (&slot.asked.earlier, self.mode) {
            _ if let Some(begun) = self.begun => KeyHint::new("Enter", format!("just {begun}")),
            (Some(_), _) => KeyHint::new("Enter", "keep the rest"),
            (None, DiceMode::Table) => KeyHint::new(ROLL, "roll for me"),
            (None, DiceMode::App) => KeyHint::new("Enter", if self.cursor == 0 { "roll" } else { "roll the rest" }),
        };
        let mut hints = match self.count_word(slot) {
            Some(word) => vec![
                KeyHint::new(
                    match slot.asked.most {
                        most if most <= 9 || self.takes_two_digits() => format!("{}-{most}", slot.asked.least),
                        _ => "0-9".to_owned(),
                    },
                    word,
                )
                .explained("how many your own dice scored"),
                roll.explained("the program rolls whatever you have not typed"),
                KeyHint::new(FACES, "faces").explained("type each die's face instead"),
            ],
            None => vec![KeyHint::new("0-9", "faces").explained("what your own dice show"), roll],
        };
        match (self.count_word(slot), slot.count) {
            (Some(_), _) if slot.asked.most > 9 && !self.takes_two_digits() => {
                hints.push(KeyHint::new(TEN, "ten").explained("adds ten to the next count: +2 is 12"))
            }
            (None, Some(word)) => hints.push(KeyHint::new(FACES, word).explained("type a count instead")),
            _ => {}
        }
        hints
    }
}

/// Up to a d100 a face has two digits at most, as percentage dice are read: 05 is five, and 00 a hundred.
fn takes_another_digit(die: Die, begun: Option<u32>, number: u32) -> bool {
    let has_room = die.sides() > 10 && number.saturating_mul(10) <= die.sides();
    has_room && begun.is_none_or(|begun| begun > 0 && die.sides() > 100)
}
