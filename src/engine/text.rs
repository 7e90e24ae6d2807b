//! Small services for text that players type or read.

use std::fmt::Display;

use itertools::Itertools;
use unicode_normalization::char::is_combining_mark;

use super::work::Work;

/// Characters that could move a terminal's cursor or turn text around.
pub fn is_unsafe(c: char) -> bool {
    c.is_control() || matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// `text` with each unsafe character but line feeds and tabs replaced.
pub fn sanitise(text: &str) -> String {
    text.replace(|c| is_unsafe(c) && c != '\n' && c != '\t', "\u{fffd}")
}

/// Whether a text has more than so many characters. A short one is not counted.
pub fn is_longer_than(text: &str, characters: usize) -> bool {
    text.len() > characters && text.chars().nth(characters).is_some()
}

/// The letters of a word, without their case.
pub fn folded(word: &str) -> impl Iterator<Item = char> {
    // Greek has two small sigmas and one capital.
    word.chars().flat_map(char::to_lowercase).map(|c| if c == 'ς' { 'σ' } else { c })
}

/// Whether two words differ at most in case.
pub fn same_word(one: &str, other: &str) -> bool {
    if one.is_ascii() && other.is_ascii() { one.eq_ignore_ascii_case(other) } else { folded(one).eq(folded(other)) }
}

/// The runs of letters and digits in a text.
pub fn words(text: &str) -> impl Iterator<Item = &str> {
    let divides = |c: char| !c.is_alphanumeric() && (c.is_ascii() || !is_combining_mark(c));
    text.split(divides).filter(|word| !word.is_empty())
}

/// A name as an id of at most so many characters: "Long Bow" is `long-bow`. It is empty if the name has no word.
pub fn slug(name: &str, longest: usize) -> String {
    let short: String = words(name).join("-").to_lowercase().chars().take(longest).collect();
    short.trim_end_matches('-').to_owned()
}

/// A name as one word of a line: "O'Donnell" is `odonnell`.
pub fn as_word(name: &str) -> String {
    name.chars().filter(|c| c.is_alphanumeric() || *c == '-').flat_map(char::to_lowercase).collect()
}

/// The candidate most like `typed`, if one is close: a slip of the fingers away, or begun and not finished.
pub fn nearest<S: AsRef<str>>(typed: &str, candidates: impl IntoIterator<Item = S>) -> Option<S> {
    let typed: String = typed.to_lowercase().chars().take(super::limits::ID_CHARACTERS).map(latin_twin).collect();
    let distance = |candidate: &S| {
        Work::Heavy.count(1);
        let candidate: String = candidate.as_ref().to_lowercase().chars().map(latin_twin).collect();
        let (short, long) = if typed.len() < candidate.len() { (&typed, &candidate) } else { (&candidate, &typed) };
        let slips = strsim::damerau_levenshtein(&typed, &candidate);
        let is_part = short.chars().count() >= 3 && long.contains(short.as_str());
        let is_close = is_part || (slips <= (long.chars().count() / 3).max(1) && slips < long.chars().count());
        is_close.then(|| slips as f64 - strsim::jaro_winkler(&typed, &candidate))
    };
    let scored = candidates.into_iter().filter_map(|candidate| Some((distance(&candidate)?, candidate)));
    scored.min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, candidate)| candidate)
}

/// The Latin letter that a small Cyrillic one, or its capital, looks like.
fn latin_twin(letter: char) -> char {
    let mut twins = "авекмнорстух".chars().zip("abekmhopctyx".chars());
    twins.find(|(cyrillic, _)| *cyrillic == letter).map_or(letter, |(_, latin)| latin)
}

/// Whether a letter comes from a Cyrillic keyboard layout.
pub fn is_cyrillic(letter: char) -> bool {
    ('\u{400}'..='\u{4ff}').contains(&letter)
}

/// "there is no `what` called `typed`", with the nearest candidate and, if they are few, all of them.
pub fn unknown<S: AsRef<str>>(what: &str, typed: &str, candidates: impl IntoIterator<Item = S>) -> String {
    const FEW: usize = 12;
    let candidates = candidates.into_iter().collect_vec();
    let names = || candidates.iter().map(AsRef::as_ref);
    let is_cyrillic = |word: &str| word.chars().any(is_cyrillic);
    let layout = if is_cyrillic(typed) && !names().any(is_cyrillic) { ", in Cyrillic letters" } else { "" };
    let unknown = format!("there is no {what} `{typed}`{layout}");
    match nearest(typed, names()) {
        Some(nearest) => format!("{unknown}; did you mean `{nearest}`?"),
        None if (1..=FEW).contains(&candidates.len()) => format!("{unknown}; try {}", listed(names(), "or")),
        None => unknown,
    }
}

/// A chance in whole percents. It is never 0% for what can happen, nor 100% for what can fail.
pub fn percent(chance: f64) -> String {
    match (chance * 100.0).round() {
        0.0 if chance > 0.0 => "<1%".to_owned(),
        100.0 if chance < 1.0 - 1e-9 => ">99%".to_owned(),
        rounded => format!("{rounded}%"),
    }
}

/// "1 figure", "2 figures".
pub fn counted(count: u32, one: &str, many: &str) -> String {
    format!("{count} {}", if count == 1 { one } else { many })
}

/// "Markov's", "Markovs'".
pub fn possessive(name: &(impl Display + ?Sized)) -> String {
    let name = name.to_string();
    format!("{name}{}", if name.ends_with('s') { "'" } else { "'s" })
}

/// "a, b and c", with `conjunction` before the last.
pub fn listed<T: Display>(items: impl IntoIterator<Item = T>, conjunction: &str) -> String {
    let items = items.into_iter().collect_vec();
    match items.as_slice() {
        [] => String::new(),
        [only] => only.to_string(),
        [most @ .., last] => format!("{} {conjunction} {last}", most.iter().format(", ")),
    }
}

/// A block of text from a file, without its indentation or the blank lines around it.
pub fn dedent(block: &str) -> String {
    textwrap::dedent(block).trim_matches('\n').trim_end().to_owned()
}

/// With a capital first letter. A file's name or a handle at the start keeps its spelling.
pub fn capitalised(text: &str) -> String {
    let first_word = text.split([' ', ',', ':']).next().unwrap_or_default();
    if first_word.contains(|c: char| c.is_ascii_digit() || "./\\".contains(c)) {
        return text.to_owned();
    }
    let mut chars = text.chars();
    chars.next().into_iter().flat_map(char::to_uppercase).chain(chars).collect()
}
