//! The text that formulas and steps are read from, its smallest parts, and the mistakes found in it.

use winnow::ascii::Caseless;
use winnow::combinator::opt;
use winnow::error::ParserError;
use winnow::stream::Stateful;
use winnow::{Parser, Result};

use super::Scope;
use super::scope::continues_a_word;
use crate::engine::limits;

pub type Input<'t, 's> = Stateful<&'t str, &'s mut Scope>;
pub type Parsed<T> = Result<T, Mistake>;

pub const MINUS: [char; 4] = ['-', '–', '—', '−'];

#[derive(Debug)]
pub struct Mistake {
    /// How many bytes of the text are left where it is.
    pub left: usize,
    /// Empty while another reading may yet fit.
    pub cause: String,
}

impl ParserError<Input<'_, '_>> for Mistake {
    type Inner = Self;

    fn from_input(input: &Input) -> Self {
        Self { left: input.input.len(), cause: String::new() }
    }

    fn is_backtrack(&self) -> bool {
        self.cause.is_empty()
    }

    fn into_inner(self) -> Result<Self, Self> {
        Ok(self)
    }
}

/// Reads all of a text. Its mistakes are left in the scope, and any of them gives `None`.
pub fn whole<T>(text: &str, scope: &mut Scope, read: impl FnOnce(&mut Input) -> Parsed<T>) -> Option<T> {
    let earlier = scope.mistakes.len();
    (scope.depth, scope.is_counting) = (0, false);
    let input = &mut Input { input: text, state: &mut *scope };
    let read = if text.chars().nth(limits::FORMULA_CHARACTERS).is_some() {
        fail(text, format!("a formula or a step has at most {} characters", limits::FORMULA_CHARACTERS))
    } else {
        read(input).and_then(|read| if rest(input).is_empty() { Ok(read) } else { left_over(input) })
    };
    let read = read.or_else(|mistake| if mistake.cause.is_empty() { left_over(input) } else { Err(mistake) });
    read.map_err(|mistake| scope.mistakes.push(mistake)).ok().filter(|_| scope.mistakes.len() == earlier)
}

/// Skips spaces, and gives what is left.
pub fn rest<'t>(input: &mut Input<'t, '_>) -> &'t str {
    input.input = input.input.trim_start();
    input.input
}

/// A mistake after which the text cannot be read. `at` is all of the text from there on.
pub fn fail<T>(at: &str, cause: impl ToString) -> Parsed<T> {
    Err(Mistake { left: at.len(), cause: cause.to_string() })
}

/// A mistake after which reading goes on, to find the others.
pub fn note(input: &mut Input, at: &str, cause: impl FnOnce(&Scope) -> String) {
    if input.state.mistakes.len() < limits::FAULTS {
        let cause = cause(input.state);
        input.state.mistakes.push(Mistake { left: at.len(), cause });
    }
}

pub fn left_over<T>(input: &mut Input) -> Parsed<T> {
    let at = rest(input);
    let cause = match at.chars().next() {
        None => "something is missing at the end".to_owned(),
        Some(')') => "this `)` closes no bracket".to_owned(),
        Some('.') if at[1..].starts_with(|c: char| c.is_ascii_digit()) => {
            "numbers are whole: for a half, write `x / 2`, or `up(x, 2)` to round up".to_owned()
        }
        Some('&' | '|' | '!') => "write `and`, `or` and `not` as words".to_owned(),
        Some('^') => "there are no powers: multiply instead".to_owned(),
        Some('?') => "write a choice as `if(test, yes, no)`".to_owned(),
        Some('[' | ']' | '{' | '}') => "a formula has only round brackets".to_owned(),
        Some('"' | '\'') => "a formula holds no text: a marker, a type or a tag stands by its bare name".to_owned(),
        Some(other) => {
            let found = Some(word_at(at)).filter(|word| !word.is_empty()).map_or(other.to_string(), str::to_owned);
            format!("`{found}` cannot stand here; an operator or a comma may be missing before it")
        }
    };
    fail(at, cause)
}

/// What looks like one name at the start of a text.
pub fn word_at(text: &str) -> &str {
    let is_joint = |rest: &str| rest.strip_prefix('-').is_some_and(|rest| rest.starts_with(char::is_alphabetic));
    let end =
        text.char_indices().find(|(at, _)| !(continues_a_word(&text[*at..]) || *at > 0 && is_joint(&text[*at..])));
    &text[..end.map_or(text.len(), |(at, _)| at)]
}

pub fn symbol<'t, 's>(mut symbol: &'static str) -> impl Parser<Input<'t, 's>, (), Mistake> {
    move |input: &mut Input<'t, 's>| {
        rest(input);
        symbol.parse_next(input).map(drop)
    }
}

/// Whole words, in any case, with spaces between them.
pub fn keyword<'t, 's>(words: &'static str) -> impl Parser<Input<'t, 's>, (), Mistake> {
    move |input: &mut Input<'t, 's>| {
        words.split(' ').try_for_each(|word| {
            let is_whole = word_at(rest(input)).len() == word.len();
            Caseless(word).verify(|_: &str| is_whole).void().parse_next(input)
        })
    }
}

/// Whether these words come next. If so, they are taken.
pub fn takes(input: &mut Input, words: &'static str) -> bool {
    matches!(opt(keyword(words)).parse_next(input), Ok(Some(())))
}

pub fn takes_symbol(input: &mut Input, wanted: &'static str) -> bool {
    matches!(opt(symbol(wanted)).parse_next(input), Ok(Some(())))
}

pub fn nested<T>(input: &mut Input, read: impl FnOnce(&mut Input) -> Parsed<T>) -> Parsed<T> {
    if input.state.depth >= limits::NESTING {
        return fail(input.input, format!("a formula or a step nests at most {} deep", limits::NESTING));
    }
    input.state.depth += 1;
    let read = read(input);
    input.state.depth -= 1;
    read
}
