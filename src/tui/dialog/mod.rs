//! The one dialog that serves every verb, built from the verb's declaration and suggestions.
//!
//! A [`Form`] writes the line and takes its first dice. [`Questions`] takes whatever the rules ask after that.

mod chooser;
mod dice_input;
mod form;
mod hotkeys;
mod instruction;
mod page;
mod questions;

use crate::host::dialog::rows_param;
use form::Form;
pub use instruction::Instruction;
use itertools::Itertools;
use questions::Questions;

use super::game::CommandLine;
use super::{Action, Context, Input, KeyHint, OpenGame, Screen};
use crate::engine::{Answer, Answers, DiceMode, Line, Move, NotPlayed, Offer, Question, Refusal, Spec, Story};

const FORCE: char = '!';

/// Opens a verb's dialog, with whatever the line gives filled in.
pub fn open(line: &Line, cx: &mut Context) -> Action {
    let Some(open_game) = &cx.open_game else { return Action::Stay };
    match spec_of(open_game, &line.verb) {
        Some(spec) => Action::push(Form::new(open_game, spec, std::slice::from_ref(line))),
        None => play_lines(vec![line.clone()], cx),
    }
}

/// The same for something that is due. Where the program rolls and there is nothing to choose, it is simply rolled.
pub fn open_due(line: &Line, alike: &[Line], cx: &mut Context) -> Action {
    let Some(open_game) = &cx.open_game else { return Action::Stay };
    let Some(spec) = spec_of(open_game, &line.verb) else { return play_lines(vec![line.clone()], cx) };
    let form_of = |line| Form::new(open_game, spec.clone(), std::slice::from_ref(line));
    let form = form_of(line);
    match form.only_a_roll().filter(|_| open_game.game().dice_mode() == DiceMode::App) {
        Some(first) => {
            let others = alike.iter().filter_map(|line| form_of(line).only_a_roll()).flatten();
            play_lines(first.into_iter().chain(others).collect(), cx)
        }
        None => Action::push(form),
    }
}

/// The dialog of the step that is so far back, filled in. A step that no one dialog could write goes to the command line.
pub fn reopen(back: usize, cx: &mut Context) -> Option<Box<dyn Screen>> {
    let lines = cx.open_game.as_mut()?.start_amending(back).map_err(|refusal| cx.warn(refusal)).ok()?;
    let open_game = cx.open_game.as_mut()?;
    let verb = lines.iter().map(|line| &line.verb).all_equal_value().ok();
    // The form of `next` would show a card.
    let spec = verb.and_then(|verb| spec_of(open_game, verb)).filter(|spec| spec.story != Story::TimePasses);
    match spec.filter(|spec| lines.len() == 1 || rows_param(spec).is_some()) {
        Some(spec) => Some(Box::new(Form::new(open_game, spec, &lines))),
        None => {
            open_game.stop_amending();
            Some(Box::new(CommandLine::holding(&Line::amending(back, &lines).to_string())))
        }
    }
}

pub fn play_lines(lines: Vec<Line>, cx: &mut Context) -> Action {
    let Some(open_game) = &cx.open_game else { return Action::Stay };
    play(Move::new(&open_game.author(), lines), cx).unwrap_or_else(|refusal| {
        cx.warn(refusal);
        Action::Stay
    })
}

/// Plays a move, and opens a dialog only if it is held up by a question, or by a refusal that can be forced.
pub fn play(mut mv: Move, cx: &mut Context) -> Result<Action, Refusal> {
    let Some(open_game) = &mut cx.open_game else { return Ok(Action::Stay) };
    let rolls = open_game.game().dice_mode() == DiceMode::App;
    mv.answers = Some(Answers::default());
    loop {
        let Err(held_up) = open_game.play(&mv) else { return Ok(Action::Stay) };
        match &held_up {
            NotPlayed::Refused(refusal) if !refusal.can_force => return Err(refusal.clone()),
            NotPlayed::Ask(asking) if rolls && let Question::Dice { rows, .. } = &asking.question => {
                mv.answers.get_or_insert_default().extend(rows.iter().map(|row| (row.key.clone(), Answer::Roll)));
            }
            _ => return Ok(Action::push(Questions::new(open_game, mv, held_up))),
        }
    }
}

fn spec_of(open_game: &OpenGame, verb: &str) -> Option<Spec> {
    open_game.verbs().iter().find(|(spec, _)| spec.name == verb).map(|(spec, _)| spec.clone())
}

/// The verbs that may break into a dialog now, with their keys.
fn interruptions(open_game: &OpenGame) -> Vec<(char, &'static str)> {
    let verbs = open_game.verbs().iter().filter(|_| open_game.amending().is_none());
    let usable = verbs.filter(|(_, offer)| matches!(offer, Offer::Available | Offer::Timely));
    usable.filter_map(|(spec, _)| Some((spec.key.filter(|_| spec.interrupts)?, spec.name))).collect()
}

/// What becomes of a key that means nothing in the dialog itself.
fn interrupt(input: Input, verbs: &[(char, &'static str)], cx: &mut Context) -> Action {
    match verbs.iter().find(|(key, _)| input == Input::Char(*key)) {
        Some((_, verb)) => Action::Dialog(Line::new(verb)),
        None => cx.unused(input),
    }
}

fn interruption_hints<'v>(verbs: &'v [(char, &'static str)]) -> impl Iterator<Item = KeyHint> + 'v {
    verbs
        .iter()
        .map(|(key, verb)| KeyHint::new(key, verb).explained(format!("break off to `{verb}`, and come back here")))
}
