//! Reads the step by which one table runs another.

use super::effects::{listed, starts_a_change};
use itertools::Itertools;
use winnow::Parser;
use winnow::combinator::separated;
use winnow::stream::Stream;

use crate::battle::file_rules::formula::input::{Input, Parsed, fail, rest, symbol, takes, takes_symbol, word_at};
use crate::battle::file_rules::formula::parse::tree;
use crate::battle::file_rules::formula::{Called, PhraseContext, Tree};
use crate::battle::file_rules::steps::{Calling, Local, Step};
use crate::engine::Id;

/// What follows `run` or `target run`, if the text starts so.
pub fn after_run<'t>(input: &Input, text: &'t str) -> Option<&'t str> {
    let after =
        |word: &str, text: &'t str| word_at(text).eq_ignore_ascii_case(word).then(|| text[word.len()..].trim_start());
    let text = after("target", text).unwrap_or(text);
    after("run", text).filter(|_| !starts_a_change(input, text))
}

pub fn runs_a_table(input: &Input, text: &str) -> bool {
    after_run(input, text).is_some_and(|after| input.state.words.tables.longest(after).is_some())
}

/// `target run TABLE ASK = FORMULA, ASK = FORMULA`
pub fn calling(input: &mut Input, name: Option<Local>) -> Parsed<Step> {
    let (at, words) = (rest(input), input.state.words.clone());
    if input.state.context != PhraseContext::Roll {
        return fail(at, "only a table can `run` another; write `roll TABLE`");
    }
    let is_targets = takes(input, "target");
    input.state.uses.target |= is_targets;
    takes(input, "run");
    let table = listed(input, "table", &words.tables)?;
    let answer = |input: &mut Input| {
        let at = rest(input);
        let ask = input.next_slice(word_at(at).len());
        if ask.is_empty() || !takes_symbol(input, "=") {
            return fail(at, "after the table, give its asks as `NAME = FORMULA`, with commas between them");
        }
        Ok((Id::new(ask), tree(input)?))
    };
    let has_asks = !rest(input).is_empty() && !input.input.starts_with(';');
    let asks: Vec<(Id, Tree)> =
        if has_asks { separated(1.., answer, symbol(",")).parse_next(input)? } else { Vec::new() };
    let given = asks.iter().map(|(ask, _)| ask.clone()).collect_vec();
    if let Some(twice) = given.iter().duplicates().next() {
        return fail(at, format!("`{twice}` is named twice"));
    }
    input.state.uses.runs.push(Called { table: table.clone(), asks: given, needs_score: name.is_some() });
    Ok(Step::Run(Calling { table, is_targets, asks, name }))
}
