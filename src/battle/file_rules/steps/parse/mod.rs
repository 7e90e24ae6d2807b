//! Reads steps, and finds those that could never run.

mod calling;
mod effects;
mod naming;

use winnow::stream::Stream;

use self::calling::{after_run, calling, runs_a_table};
use self::effects::{FLOWS, OPENINGS, effect, starts_a_change};
pub use self::naming::names_given;
use self::naming::naming;
use super::{Branch, MOST_REPEATS, Phrase, Step, Voice};
use crate::battle::file_rules::formula::input::{
    Input, Parsed, fail, nested, note, rest, takes, takes_symbol, word_at,
};
use crate::battle::file_rules::formula::parse::tree;
use crate::battle::file_rules::formula::{Selector, Tree};
use crate::engine::text;

/// Reads one line on to the end of the steps so far, to whose last `if` an `else` belongs.
pub fn line(input: &mut Input, steps: &mut Vec<Step>) -> Parsed<()> {
    list(input, steps, true)
}

/// An `if` in place of one that could not be read.
pub fn stand_in_if() -> Step {
    Step::If(vec![Branch { test: Some(Tree::unknown()), body: Vec::new() }])
}

fn list(input: &mut Input, steps: &mut Vec<Step>, is_whole_line: bool) -> Parsed<()> {
    let mut is_first = is_whole_line;
    loop {
        let at = rest(input);
        if matches!(steps.last(), Some(Step::Stop)) {
            note(input, at, |_| "this step can never run: it comes after `stop`".to_owned());
        }
        if !starts_a_change(input, at) && takes(input, "else") {
            otherwise(input, at, steps)?;
        } else {
            steps.push(step(input, is_first)?);
        }
        let Some(after) = rest(input).strip_prefix(';') else { return Ok(()) };
        // An `else` ends the body of its `if`.
        let is_else = word_at(after.trim_start()).eq_ignore_ascii_case("else");
        if is_else && !is_whole_line && !matches!(steps.last(), Some(Step::If(_))) {
            return Ok(());
        }
        (input.input, is_first) = (after, false);
        if rest(input).is_empty() {
            return Ok(());
        }
    }
}

fn body(input: &mut Input, usage: &str) -> Parsed<Vec<Step>> {
    if !takes_symbol(input, ":") {
        let at = rest(input);
        let cause = if at.starts_with(')') { "this `)` closes no bracket" } else { "a colon is missing here" };
        return fail(at, format!("{cause}: write `{usage}: STEP`"));
    }
    let mut steps = Vec::new();
    nested(input, |input| list(input, &mut steps, false))?;
    Ok(steps)
}

fn branch(input: &mut Input, earlier: &[Branch]) -> Parsed<Branch> {
    let at = rest(input);
    let test = tree(input)?;
    let is_repeated = earlier.iter().flat_map(|branch| &branch.test).any(|it| text::same_word(&it.text, &test.text));
    if test.constant() == Some(0) {
        note(input, at, |_| format!("this step can never run: `{}` is never true", test.text));
    } else if is_repeated {
        note(input, at, |_| format!("this step can never run: an `if` before it has taken `{}`", test.text));
    }
    Ok(Branch { test: Some(test), body: body(input, "if FORMULA")? })
}

/// The branches to which an `else` adds: those of the last `if`, or of one that ends its own `else`.
fn open_branches(steps: &mut [Step]) -> Option<&mut Vec<Branch>> {
    let Some(Step::If(branches)) = steps.last_mut() else { return None };
    if branches.last()?.test.is_some() { Some(branches) } else { open_branches(&mut branches.last_mut()?.body) }
}

fn otherwise(input: &mut Input, at: &str, steps: &mut [Step]) -> Parsed<()> {
    let Some(branches) = open_branches(steps) else {
        return fail(at, "this `else` can never run: it must come straight after an `if` that has no `else` yet");
    };
    if let Some(test) = branches.iter().flat_map(|it| &it.test).find(|test| test.constant().is_some_and(|it| it != 0)) {
        note(input, at, |_| format!("this `else` can never run: `{}` is always true", test.text));
    }
    let before = input.input;
    takes_symbol(input, ":");
    let added = if takes(input, "if") {
        branch(input, branches)?
    } else {
        input.input = before;
        Branch { test: None, body: body(input, "else")? }
    };
    branches.push(added);
    Ok(())
}

fn step(input: &mut Input, is_first: bool) -> Parsed<Step> {
    let at = rest(input);
    if starts_a_change(input, at) {
        return effect(input).map(Step::Effect);
    }
    if let Some(voice) = Voice::ALL.iter().find(|voice| takes(input, voice.word())) {
        return Ok(Step::Speak(*voice, phrases(input, is_first)?));
    }
    if takes(input, "let") {
        naming(input)
    } else if takes(input, "if") {
        Ok(Step::If(vec![branch(input, &[])?]))
    } else if takes(input, "repeat") {
        let (at, times) = (rest(input), tree(input)?);
        match times.constant() {
            Some(..=0) => note(input, at, |_| format!("this step can never run: it repeats {} times", times.text)),
            Some(times) if times > MOST_REPEATS => {
                note(input, at, |_| format!("`repeat` runs at most {MOST_REPEATS} times"))
            }
            _ => {}
        }
        Ok(Step::Repeat(times, body(input, "repeat FORMULA")?))
    } else if after_run(input, at).is_some() {
        calling(input, None)
    } else if takes(input, "stop") {
        Ok(Step::Stop)
    } else {
        effect(input).map(Step::Effect)
    }
}

fn starts_a_step(input: &Input, text: &str) -> bool {
    let word = word_at(text).to_lowercase();
    let is_flow = FLOWS.iter().any(|(words, ..)| text.to_lowercase().starts_with(words));
    let after_selector = Selector::from_word(&word).and_then(|_| text.get(word.len()..)).map(str::trim_start);
    let is_a_selected_step = |after: &str| Selector::from_word(word_at(after)).is_none() && starts_a_step(input, after);
    OPENINGS.contains(&word.as_str())
        || is_flow
        || runs_a_table(input, text)
        || starts_a_change(input, text)
        || after_selector.is_some_and(is_a_selected_step)
}

/// A text ends at a `;`, except that one which starts its line keeps any that no step follows.
fn phrases(input: &mut Input, is_first: bool) -> Parsed<Vec<Phrase>> {
    let (start, mut phrases) = (rest(input), Vec::new());
    loop {
        let text = input.input;
        let ends_it =
            |(at, sign): &(usize, &str)| *sign != ";" || !is_first || starts_a_step(input, text[at + 1..].trim_start());
        let end = text.match_indices([';', '{', '}']).find(ends_it).map_or(text.len(), |(at, _)| at);
        phrases.extend((end > 0).then(|| Phrase::Words(input.next_slice(end).to_owned())));
        let at = input.input;
        match at.chars().next() {
            Some('}') => return fail(at, "this `}` closes no bracket"),
            Some('{') => input.input = &at[1..],
            _ if phrases.is_empty() => return fail(start, "the text is missing here"),
            _ => return Ok(phrases),
        }
        phrases.push(Phrase::Number(tree(input)?));
        if !takes_symbol(input, "}") {
            return fail(at, "this `{` is never closed, or holds more than one formula");
        }
    }
}
