//! Finds things in RON text without knowing its types, which `ron` cannot do.

use std::ops::Range;

use rustc_hash::FxHashSet;

use crate::engine::limits;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Token {
    Open(u8),
    Close,
    Comma,
    Colon,
    /// A string, a number or a name.
    Atom,
}

/// The tokens of `text[within]`, without comments.
fn tokens(text: &str, within: Range<usize>) -> impl Iterator<Item = (Token, Range<usize>)> {
    let bytes = text.as_bytes().get(..within.end).unwrap_or_default();
    let mut at = within.start;
    std::iter::from_fn(move || {
        loop {
            let rest = bytes.get(at..)?;
            let (token, length) = match rest {
                [] => return None,
                [b'/', b'/', ..] => (None, past(rest, 2, b"\n")),
                [b'/', b'*', ..] => (None, block_comment_length(rest)),
                [b'#', b'!', ..] => (None, past(rest, 2, b"]")),
                _ if let Some(length) = space_length(rest) => (None, length),
                [open @ (b'(' | b'[' | b'{'), ..] => (Some(Token::Open(*open)), 1),
                [b')' | b']' | b'}', ..] => (Some(Token::Close), 1),
                [b',', ..] => (Some(Token::Comma), 1),
                [b':', ..] => (Some(Token::Colon), 1),
                _ => (Some(Token::Atom), atom_length(rest)),
            };
            let span = at..at + length;
            at = span.end;
            if let Some(token) = token {
                return Some((token, span));
            }
        }
    })
}

/// Where each string, number and name is. Between them are only spaces, punctuation and comments.
pub fn atoms(text: &str) -> impl Iterator<Item = Range<usize>> {
    tokens(text, 0..text.len()).filter(|(token, _)| *token == Token::Atom).map(|(_, span)| span)
}

/// The length of the space that `bytes` start with. A text copied from a web page or a mail has no-break ones.
fn space_length(bytes: &[u8]) -> Option<usize> {
    let first = match bytes {
        [byte, ..] if byte.is_ascii() => char::from(*byte),
        _ => bytes.get(..4).unwrap_or(bytes).utf8_chunks().next()?.valid().chars().next()?,
    };
    first.is_whitespace().then(|| first.len_utf8())
}

/// RON's block comments nest.
fn block_comment_length(bytes: &[u8]) -> usize {
    let (mut at, mut depth) = (2, 1_usize);
    while depth > 0 {
        (at, depth) = match bytes.get(at..at + 2) {
            Some(b"/*") => (at + 2, depth + 1),
            Some(b"*/") => (at + 2, depth - 1),
            Some(_) => (at + 1, depth),
            None => return bytes.len(),
        };
    }
    at
}

/// The length of `bytes` up to and including the first `end` after `skip`.
fn past(bytes: &[u8], skip: usize, end: &[u8]) -> usize {
    let found = bytes.get(skip..).and_then(|rest| rest.windows(end.len()).position(|window| window == end));
    found.map_or(bytes.len(), |place| skip + place + end.len())
}

fn atom_length(bytes: &[u8]) -> usize {
    match bytes {
        [b'r', b'#' | b'"', ..] => {
            let hashes = bytes[1..].iter().take_while(|byte| **byte == b'#').count();
            if bytes.get(1 + hashes) == Some(&b'"') {
                return past(bytes, 2 + hashes, &[b"\"", &bytes[1..=hashes]].concat());
            }
        }
        [quote @ (b'"' | b'\''), ..] => {
            let mut at = 1;
            while let Some(byte) = bytes.get(at).filter(|byte| *byte != quote) {
                at += if *byte == b'\\' { 2 } else { 1 };
            }
            return bytes.len().min(at + 1);
        }
        _ => {}
    }
    let ends_at = |at: &usize| b"()[]{},:\"/".contains(&bytes[*at]) || space_length(&bytes[*at..]).is_some();
    (1..bytes.len()).find(ends_at).unwrap_or(bytes.len())
}

/// The first thing that `ron` would let pass and should not, and where it is.
pub fn validate(text: &str) -> Result<(), (usize, String)> {
    // The keys met so far within each open bracket.
    let mut open: Vec<FxHashSet<&str>> = Vec::new();
    let mut atom = "";
    for (token, span) in tokens(text, 0..text.len()) {
        let fault = |cause: String| Err((span.start, cause));
        match token {
            Token::Open(_) if open.len() == limits::NESTING => {
                return fault(format!("brackets nest at most {} deep", limits::NESTING));
            }
            Token::Open(_) => open.push(FxHashSet::default()),
            Token::Close => drop(open.pop()),
            Token::Colon if !atom.is_empty() && open.last_mut().is_some_and(|keys| !keys.insert(atom)) => {
                return fault(format!("{atom} is given twice"));
            }
            _ => {}
        }
        atom = if token == Token::Atom { text.get(span.clone()).unwrap_or_default() } else { "" };
        if atom.parse::<f64>().is_ok_and(|number| number.is_nan() || number.abs() > f64::from(limits::AMOUNT)) {
            return fault(format!("a number is at most {}", limits::AMOUNT));
        }
    }
    Ok(())
}

/// The key (or place, from 0) and the value of each item within the first bracket of `text[within]`.
pub fn children(text: &str, within: Range<usize>) -> Vec<(String, Range<usize>)> {
    let mut children = Vec::new();
    let (mut key, mut value): (Option<String>, Option<Range<usize>>) = (None, None);
    let mut depth = 0;
    for (token, span) in tokens(text, within).skip_while(|(token, _)| !matches!(token, Token::Open(_))) {
        match (token, depth) {
            (Token::Open(_), 0) => {}
            (Token::Colon, 1) => {
                key = value.take().and_then(|key| text.get(key)).map(|key| key.trim_matches('"').to_owned())
            }
            (Token::Comma | Token::Close, 1) => {
                let name = key.take().unwrap_or_else(|| children.len().to_string());
                children.extend(value.take().map(|value| (name, value)));
            }
            _ => value = Some(value.map_or(span.start, |value| value.start)..span.end),
        }
        match token {
            Token::Open(_) => depth += 1,
            Token::Close if depth == 1 => break,
            Token::Close => depth -= 1,
            _ => {}
        }
    }
    children
}

/// The value at a path of keys and places, or else the last value on the way and the key that it lacks.
pub fn locate<'p>(
    text: &str,
    path: impl IntoIterator<Item = &'p str>,
) -> Result<Range<usize>, (Range<usize>, &'p str)> {
    let plain = |key: &str| key.replace(['-', '_'], "").to_lowercase();
    path.into_iter().try_fold(0..text.len(), |within, step| {
        let child = children(text, within.clone()).into_iter().find(|(key, _)| plain(key) == plain(step));
        child.map(|(_, value)| value).ok_or((within, step))
    })
}
