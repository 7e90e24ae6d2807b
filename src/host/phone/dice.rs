//! The dice of a phone's dialog: a count, the faces one by one, or the program's own.

use itertools::Itertools;

use super::controls::{DiceRow, Group, Tap, Tokens};
use crate::engine::text::{capitalised, counted};
use crate::engine::{Answer, AnswerKey, Answers, Die};
use crate::host::dialog::Slot;

/// Higher numbers are typed.
const MOST_BUTTONS: u32 = 20;
const COUNTS_BESIDE_INPUT: usize = 14;

#[derive(Default)]
pub struct Dice {
    asked: Vec<Slot>,
    /// To earlier questions too.
    pub answers: Answers,
    wants_faces: bool,
    /// The present row's faces so far.
    faces: Vec<u32>,
}

impl Dice {
    /// An answer holds as long as the same dice are asked for.
    pub fn ask(&mut self, slots: Vec<Slot>) {
        if !slots.iter().map(|slot| &slot.asked.key).eq(self.keys()) {
            self.faces.clear();
        }
        self.asked = slots;
    }

    pub fn keys(&self) -> impl Iterator<Item = &AnswerKey> {
        self.asked.iter().map(|slot| &slot.asked.key)
    }

    pub fn is_wanted(&self) -> bool {
        !self.asked.is_empty()
    }

    fn slots(&self) -> impl Iterator<Item = &Slot> {
        self.asked.iter().flat_map(|slot| slot.boxes(self.wants_faces))
    }

    fn present(&self) -> Option<&Slot> {
        self.slots().find(|slot| slot.takes_an_answer() && !self.answers.contains_key(&slot.asked.key))
    }

    pub fn is_complete(&self) -> bool {
        self.present().is_none()
    }

    fn next_die(&self) -> Option<Die> {
        self.present()?.asked.dice.get(self.faces.len()).copied()
    }

    pub fn start_again(&mut self, wants_faces: Option<bool>) {
        for slot in self.asked.iter().flat_map(Slot::with_parts) {
            self.answers.remove(&slot.asked.key);
        }
        self.faces.clear();
        self.wants_faces = wants_faces.unwrap_or(self.wants_faces);
    }

    pub fn count(&mut self, count: u32) -> Result<(), String> {
        let Some(slot) = self.present() else { return Ok(()) };
        if count > slot.asked.most {
            return Err(format!("These dice can score at most {}.", slot.asked.most));
        }
        self.answers.insert(slot.asked.key.clone(), Answer::Count(count));
        Ok(())
    }

    pub fn face(&mut self, face: u32) -> Result<(), String> {
        let Some((die, key)) = self.next_die().zip(self.present().map(|slot| slot.asked.key.clone())) else {
            return Ok(());
        };
        die.read(face).ok_or_else(|| format!("A {die} cannot show {face}."))?;
        self.faces.push(face);
        if self.next_die().is_none() {
            self.answers.insert(key, Answer::Faces(std::mem::take(&mut self.faces)));
        }
        Ok(())
    }

    /// Every answer, with the program rolling whatever is not given.
    pub fn with_the_rest_rolled(&self) -> Answers {
        let rolled = self.asked.iter().flat_map(Slot::with_parts).map(|slot| (slot.asked.key.clone(), Answer::Roll));
        rolled.chain(self.answers.clone()).collect()
    }

    pub fn rows(&self) -> Vec<DiceRow> {
        let present = self.present().map(|slot| &slot.asked.key);
        let row = |slot: &Slot| {
            let is_present = present == Some(&slot.asked.key);
            let given = match self.answers.get(&slot.asked.key) {
                Some(Answer::Count(count)) => count.to_string(),
                Some(Answer::Faces(faces)) => faces.iter().join(" "),
                _ => self.faces.iter().filter(|_| is_present).join(" "),
            };
            let who = format!("{} {}", slot.rollers(), slot.purpose);
            DiceRow { who, what: slot.asked.what.clone(), why: slot.asked.why.clone(), given, is_present }
        };
        self.slots().map(row).collect()
    }

    /// The buttons for the present row's count, or for its next face.
    pub fn question(&self, tokens: &mut Tokens) -> Option<Group> {
        let slot = self.present()?;
        let whose = if self.slots().count() > 1 { format!("{}: ", slot.rollers()) } else { String::new() };
        let is_count = slot.count.is_some() && !self.wants_faces;
        let tap = |number| if is_count { Tap::Count(number) } else { Tap::Face(number) };
        let (title, numbers): (_, Vec<u32>) = match slot.count.filter(|_| is_count) {
            Some(word) => (
                if word == "total" {
                    "what is the total?".to_owned()
                } else {
                    format!("how many {}?", word.replace('-', " "))
                },
                (slot.asked.least..=slot.asked.most.min(slot.asked.least.max(MOST_BUTTONS) + 1)).collect(),
            ),
            None => {
                let (die, left) = (self.next_die()?, slot.asked.dice.len() - self.faces.len());
                let left =
                    if left > 1 { format!(" ({} to go)", counted(left as u32, "die", "dice")) } else { String::new() };
                (format!("what does the {die} show?{left}"), die.faces().dedup().collect())
            }
        };
        // A big die's face is typed, and so is a high count.
        let is_long = numbers.iter().any(|number| *number > MOST_BUTTONS);
        let shown = numbers.into_iter().take(match (is_long, is_count) {
            (false, _) => usize::MAX,
            (true, true) => COUNTS_BESIDE_INPUT,
            (true, false) => 0,
        });
        Some(Group {
            title: capitalised(&format!("{whose}{title}")),
            buttons: shown.map(|number| tokens.button(number, tap(Some(number)))).collect(),
            input: is_long.then(|| tokens.input(true, tap(None))),
            ..Group::default()
        })
    }

    /// The other ways to answer: by faces or by a count, and starting again.
    pub fn other_ways(&self) -> Vec<(&'static str, Tap)> {
        let is_begun = !self.faces.is_empty() || self.slots().any(|slot| self.answers.contains_key(&slot.asked.key));
        match (is_begun, self.asked.iter().any(|slot| slot.count.is_some())) {
            (true, _) => vec![("Start again", Tap::ClearDice)],
            (false, true) => {
                vec![(if self.wants_faces { "Count" } else { "Faces" }, Tap::SwitchToFaces(!self.wants_faces))]
            }
            (false, false) => Vec::new(),
        }
    }
}
