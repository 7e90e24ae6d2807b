//! Reads `let`, which names a formula, a throw or a draw.

use super::calling::{after_run, calling, runs_a_table};
use super::effects::require;
use itertools::Itertools;
use winnow::Parser;
use winnow::combinator::separated;
use winnow::stream::Stream;

use crate::battle::file_rules::Span;
use crate::battle::file_rules::formula::input::{Input, MINUS, Parsed, fail, note, rest, symbol, takes};
use crate::battle::file_rules::formula::parse::{band, select, term, throw, tree};
use crate::battle::file_rules::formula::{Band, Feature, PhraseContext, Selector};
use crate::battle::file_rules::steps::{Local, Rolling, Step};
use crate::battle::file_rules::table::OWN_KEYS;
use crate::engine::{DiceSum, Id, ParamName, text};

/// The most things that one throw counts.
const MOST_BANDS: usize = 20;

/// The names that a line's `let` steps give. They are gathered first, since a name may be used before it is given.
pub fn names_given(line: &str) -> impl Iterator<Item = &str> {
    let lists = line.split([';', ':']).filter_map(|part| {
        let (first, list) = part.trim_start().split_once(char::is_whitespace)?;
        Some(list.split_once('=').filter(|_| first.eq_ignore_ascii_case("let"))?.0)
    });
    lists.flat_map(|list| list.split(',')).map(str::trim).filter(|name| is_a_name(name))
}

fn is_a_name(word: &str) -> bool {
    let is_reserved = ["and", "or", "not", "roll", "draw", "any", "to"].iter().any(|it| word.eq_ignore_ascii_case(it));
    word.starts_with(char::is_alphabetic)
        && word.chars().all(|c| c.is_alphanumeric() || "-_".contains(c))
        && Id::typed(word).is_ok()
        && word.parse::<DiceSum>().is_err()
        && !is_reserved
}

fn local(input: &mut Input) -> Parsed<Local> {
    let at = rest(input);
    let written = at.split([',', '=']).next().unwrap_or_default().trim_end();
    let Some(&slot) = input.state.locals.get(written).filter(|_| is_a_name(written) && at.contains('=')) else {
        return fail(at, "write `let NAME = ...`, where the name is one word of your own that starts with a letter");
    };
    let name = Id::new(input.next_slice(written.len()));
    let has_key = input.state.context == PhraseContext::Roll && !OWN_KEYS.contains(&name.key());
    Ok(Local { key: has_key.then(|| ParamName::new(name.key())), name, slot })
}

pub fn naming(input: &mut Input) -> Parsed<Step> {
    let start = rest(input);
    let names: Vec<Local> = separated(1.., local, symbol(",")).parse_next(input)?;
    symbol("=").parse_next(input)?;
    if let Some(twice) = names.iter().map(|local| &local.name).duplicates().next() {
        return fail(start, format!("`{twice}` is named twice"));
    }
    let at = rest(input);
    // A marker or a number may be called `run` too.
    let is_known = input.state.words.stats.get("run").is_some() || input.state.locals.get("run").is_some();
    let is_known = is_known || input.state.fallbacks.get("run").is_some();
    if let ([name], true) = (&names[..], runs_a_table(input, at) || (!is_known && after_run(input, at).is_some())) {
        return calling(input, Some(name.clone()));
    }
    let is_dice = ["target roll", "roll", "target draw", "draw"].into_iter().find(|words| takes(input, words));
    let Some(verb) = is_dice else {
        let [name] = <[Local; 1]>::try_from(names).or_else(|_| {
            fail(at, "several names are for the counts of one throw: `let A, B = roll 3d6 count 4+, 6`")
        })?;
        return Ok(Step::Let(name, tree(input)?));
    };
    let is_targets = verb.starts_with("target");
    if is_targets {
        select(input, at, Selector::Target);
    }
    input.state.uses.rolled.extend(names.iter().map(|local| local.slot));
    let (count, dice) = if verb.ends_with("roll") {
        throw(input).map(|(count, dice)| (count, Some(dice)))?
    } else {
        require(input, at, "draw", Feature::Pack);
        let is_counted = rest(input).starts_with(|c: char| c == '(' || c.is_ascii_digit());
        (is_counted.then(|| term(input)).transpose()?, None)
    };
    let at = rest(input);
    let plus = (at.starts_with('+') || at.starts_with(MINUS)).then(|| tree(input)).transpose()?;
    let bands = if takes(input, "count") { bands(input, dice.as_ref())? } else { Vec::new() };
    if !bands.is_empty() && plus.is_some() {
        return fail(
            at,
            "nothing is added to dice that are counted: change the band instead, as in `count (4 - mods)+`",
        );
    }
    if names.len() != bands.len().max(1) {
        let (names, bands) = (text::counted(names.len() as u32, "name", "names"), bands.len());
        return fail(start, format!("this has {names}, and counts {bands}: after `count`, give a band for each name"));
    }
    Ok(Step::Roll(Rolling { names, is_targets, count, dice, bands, plus }))
}

fn bands(input: &mut Input, dice: Option<&DiceSum>) -> Parsed<Vec<Band>> {
    let start = rest(input);
    let alike = dice.map(|dice| dice.alike().filter(|it| dice.first().count == it.count).ok_or(())).transpose();
    let alike = alike.or_else(|()| fail(start, "dice that are counted are of one kind, such as 3d6"))?;
    let checked = |input: &mut Input| {
        let (at, band) = (rest(input), band(input)?);
        if let (Ok(span), Some(dice)) = (band.span(|end| end.constant().ok_or(())), alike)
            && span.shared(Span::new(1, dice.die.sides())).is_none()
        {
            note(input, at, |_| format!("no face of a {} is in this band", dice.die));
        }
        Ok(band)
    };
    let bands: Vec<Band> = separated(1.., checked, symbol(",")).parse_next(input)?;
    if bands.len() > MOST_BANDS { fail(start, format!("one throw has at most {MOST_BANDS} bands")) } else { Ok(bands) }
}
