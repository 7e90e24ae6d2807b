//! The one dialog that serves every verb, built from the verb's declaration and suggestions.
//!
//! A [`Form`] writes the line and takes its first dice. [`Questions`] takes whatever the rules ask after that.

mod chances;
mod chooser;
mod dice_input;
mod draft;
mod field;
mod form;
mod hotkeys;
mod page;
mod preview;
mod questions;

use form::Form;
use questions::Questions;

use super::{Action, Context, Input, KeyHint, OpenGame};
use crate::engine::{Answer, Answers, DiceMode, Line, NotPlayed, Offer, Question, Spec};

const FORCE: char = '!';

/// Opens a verb's dialog, with whatever the line gives filled in.
pub fn open(line: &Line, cx: &mut Context) -> Action {
    let Some(open_game) = &cx.open_game else { return Action::Stay };
    match spec_of(open_game, &line.verb) {
        Some(spec) => Action::push(Form::new(open_game, spec, line)),
        None => play(&line.to_string(), cx),
    }
}

/// Plays a line, and opens a dialog only if it is held up.
pub fn play(text: &str, cx: &mut Context) -> Action {
    let Some(open_game) = &mut cx.open_game else { return Action::Stay };
    let mut answers = Answers::default();
    loop {
        let Err(stop) = open_game.play(text, &answers) else { return Action::Stay };
        match &stop {
            NotPlayed::Ask(asking) => match &asking.question {
                Question::Dice { rows, .. } if open_game.game().dice_mode() == DiceMode::App && !rows.is_empty() => {
                    answers.extend(rows.iter().map(|row| (row.key.clone(), Answer::Roll)));
                }
                _ => return Action::push(Questions::new(open_game, text, answers, stop)),
            },
            NotPlayed::Refused(refusal) if refusal.can_force => {
                return Action::push(Questions::new(open_game, text, answers, stop));
            }
            NotPlayed::Refused(refusal) => {
                cx.warn(refusal);
                return Action::Stay;
            }
        }
    }
}

fn spec_of(open_game: &OpenGame, verb: &str) -> Option<Spec> {
    open_game.verbs().iter().find(|(spec, _)| spec.name == verb).map(|(spec, _)| spec.clone())
}

/// The verbs that may break into a dialog now, with their keys.
fn interruptions(open_game: &OpenGame) -> Vec<(char, &'static str)> {
    let verbs = open_game.verbs().iter();
    let usable = verbs.filter(|(_, offer)| matches!(offer, Offer::Available | Offer::Timely));
    usable.filter_map(|(spec, _)| Some((spec.key.filter(|_| spec.interrupts)?, spec.name))).collect()
}

fn interrupt(input: Input, verbs: &[(char, &'static str)]) -> Action {
    let verb = verbs.iter().find(|(key, _)| input == Input::Char(*key));
    verb.map_or(Action::Stay, |(_, verb)| Action::Dialog(Line::new(verb)))
}

fn interruption_hints<'v>(verbs: &'v [(char, &'static str)]) -> impl Iterator<Item = KeyHint> + 'v {
    verbs
        .iter()
        .map(|(key, verb)| KeyHint::new(key, verb).explained(format!("break off to `{verb}`, and come back here")))
}
