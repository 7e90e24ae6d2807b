//! `s2` may be an option and a count, or the unit S2. The form asks which.

use super::{Asked, Form, Mode};
use crate::host::dialog::ActorRow;
use crate::tui::dialog::chooser::begins_with;
use crate::tui::{Input, OpenGame};

/// An option's letter with which a target's handle begins too.
pub struct Doubt {
    letter: char,
    /// The rows as they were before it.
    rows: Vec<ActorRow>,
    /// The digit that has followed, and the handle that the two begin.
    spelt: Option<(char, String)>,
}

impl Form {
    /// Once a target has been named in this dialog, no other is expected.
    pub(super) fn note_letter(&mut self, letter: char) {
        let open = self.target().filter(|field| !self.trail.contains(&Asked::Field(field.name().to_owned())));
        if open.is_some_and(|field| field.picks.iter().any(|pick| begins_with(pick, letter))) {
            self.doubt = Some(Doubt { letter, rows: self.draft.rows.clone(), spelt: None });
        }
    }

    /// The key that the form should now take; or else nothing, with any question to put.
    pub(super) fn settle_doubt(&mut self, input: Input, open_game: &OpenGame) -> Result<Input, Option<String>> {
        let (Some(mut doubt), Some(target)) = (self.doubt.take(), self.target()) else { return Ok(input) };
        let name = target.name().to_owned();
        match (&doubt.spelt, input) {
            (None, Input::Char(digit @ '0'..='9')) => {
                let start = format!("{}{digit}", doubt.letter);
                let pick = target.picks.iter().find(|pick| pick.value.to_lowercase().starts_with(&start));
                let Some(pick) = pick else { return Ok(input) };
                doubt.spelt = Some((digit, pick.value.clone()));
            }
            (None, _) => return Ok(input),
            (Some((digit, _)), Input::Char(' ')) => return Ok(Input::Char(*digit)),
            (Some((digit, _)), Input::Enter | Input::Esc) => {
                self.draft.rows = doubt.rows;
                self.update(open_game);
                if input == Input::Enter {
                    self.ask(Asked::Field(name), Mode::Replace, open_game);
                    for key in [doubt.letter, *digit] {
                        self.react(Input::Char(key), open_game);
                    }
                }
                return Err(None);
            }
            (Some(_), _) => {}
        }
        let question = doubt.spelt.as_ref().map(|(digit, handle)| {
            format!(
                "Do you mean {handle}? Enter says so, and Space takes {} as an option and {digit} as a count.",
                doubt.letter
            )
        });
        self.doubt = Some(doubt);
        Err(question)
    }
}
