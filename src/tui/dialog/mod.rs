//! The one dialog that serves every verb, built from the verb's declaration and suggestions.
//!
//! A [`Form`] writes the line and takes its first dice. [`Questions`] takes whatever the rules ask after that.

mod chances;
mod chooser;
mod draft;
mod field;
mod form;
mod hotkeys;
mod outlook;
mod page;
mod questions;
mod sheet;

use form::Form;
use questions::Questions;

use super::{Action, Context, Input, KeyHint, Table};
use crate::engine::{Answer, Answers, DiceMode, Line, Offer, Question, Spec, Stop};

/// The keys of the verbs that may break into an open dialog: interdiction, and losses.
const INTERRUPTIONS: [char; 2] = ['i', 'x'];
const FORCE: char = '!';

/// Opens a verb's dialog, with whatever the line gives filled in.
pub fn open(line: &Line, cx: &mut Context) -> Action {
    let Some(table) = &cx.table else { return Action::Stay };
    match spec_of(table, &line.verb) {
        Some(spec) => Action::push(Form::new(table, spec, line)),
        None => play(&line.to_string(), cx),
    }
}

/// Plays a line, and opens a dialog only if it is held up.
pub fn play(text: &str, cx: &mut Context) -> Action {
    let Some(table) = &mut cx.table else { return Action::Stay };
    let mut answers = Answers::default();
    loop {
        let Err(stop) = table.play(text, &answers) else { return Action::Stay };
        match &stop {
            Stop::Ask(asking) => match &asking.question {
                Question::Dice { rows, .. } if table.game().dice_mode() == DiceMode::App && !rows.is_empty() => {
                    answers.extend(rows.iter().map(|row| (row.key.clone(), Answer::Roll)));
                }
                _ => return Action::push(Questions::new(table, text, answers, stop)),
            },
            Stop::Refused(refusal) if refusal.can_force => {
                return Action::push(Questions::new(table, text, answers, stop));
            }
            Stop::Refused(refusal) => {
                cx.warn(refusal);
                return Action::Stay;
            }
        }
    }
}

fn spec_of(table: &Table, verb: &str) -> Option<Spec> {
    table.verbs().iter().find(|(spec, _)| spec.name == verb).map(|(spec, _)| spec.clone())
}

/// The verbs that may break into a dialog now, with their keys.
fn interruptions(table: &Table) -> Vec<(char, &'static str)> {
    let verbs = table.verbs().iter();
    let usable = verbs.filter(|(_, offer)| matches!(offer, Offer::Available | Offer::Timely));
    usable.filter_map(|(spec, _)| Some((spec.key.filter(|key| INTERRUPTIONS.contains(key))?, spec.name))).collect()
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
