//! Numbers as people write them in cells.

use unicode_normalization::UnicodeNormalization;

use super::words::{Key, Words};
use crate::engine::limits;

/// `8`, `8,0` or `8 figs`. `what` is the column, for the message.
pub fn whole(what: &str, cell: &str, words: &Words) -> Result<u32, String> {
    let plain: String = cell.nfkc().collect();
    let is_noun = |rest: &str| words.columns.get(what).is_some_and(|nouns| nouns.contains(&Key::of(rest)));
    let noun = plain.find(char::is_alphabetic).and_then(|start| plain.split_at_checked(start));
    let digits = noun.filter(|(_, rest)| is_noun(rest)).map_or(plain.as_str(), |(digits, _)| digits);
    let digits = digits.trim().trim_start_matches('\'').replace(',', ".");
    if digits.split_once('.').is_some_and(|(_, part)| part.len() == 3 && part.bytes().all(|c| c.is_ascii_digit())) {
        return Err(format!("the {what} `{cell}` could be thousands or a fraction; write it in digits alone"));
    }
    let is_fit = |number: &f64| (0.0..=f64::from(limits::AMOUNT)).contains(number) && number.fract() == 0.0;
    let number = digits.parse().ok().filter(is_fit).map(|number| number as u32);
    number.ok_or_else(|| format!("the {what} `{cell}` is not a whole number from 0 to {}", limits::AMOUNT))
}

/// Divides `3 x Company`, `3x Company`, `Company x3` or `Company (x3)` into the digits and the name.
pub fn quantity_in(name: &str) -> Option<(&str, &str)> {
    let is_digit = |c: char| c.is_ascii_digit();
    let leading = || {
        let (digits, rest) = name.split_at_checked(name.find(|c| !is_digit(c))?)?;
        let rest = rest.trim_start();
        let name = rest.strip_prefix('×').or_else(|| rest.strip_prefix(['x', 'X', '*'])?.strip_prefix(' '))?;
        Some((digits, name.trim()))
    };
    let trailing = || {
        let open = name.trim_end_matches(')');
        let (rest, digits) = open.split_at_checked(open.trim_end_matches(is_digit).len())?;
        let rest = rest.trim_end();
        let name = rest.strip_suffix('×').or_else(|| rest.strip_suffix('x')?.strip_suffix([' ', '(']))?;
        Some((digits, name.trim_end_matches([' ', '('])))
    };
    let is_whole = |(digits, name): &(&str, &str)| !digits.is_empty() && !name.is_empty();
    leading().filter(is_whole).or_else(|| trailing().filter(is_whole))
}
