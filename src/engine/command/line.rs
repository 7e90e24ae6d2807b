//! Splits typed text into lines, words and keys, and writes them back.

use std::fmt;

use crate::engine::{Refusal, limits, text};

/// `verb WORD... key=value...`, with quotes removed and nothing yet checked.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Line {
    pub verb: String,
    pub words: Vec<String>,
    pub keys: Vec<(String, String)>,
}

impl Line {
    pub fn new(verb: &str) -> Self {
        Self { verb: verb.to_owned(), ..Self::default() }
    }

    pub fn word(mut self, word: impl ToString) -> Self {
        self.words.push(word.to_string());
        self
    }

    pub fn key(mut self, key: &str, value: impl ToString) -> Self {
        self.set(key, value);
        self
    }

    pub fn set(&mut self, key: &str, value: impl ToString) {
        match self.keys.iter_mut().find(|(name, _)| name == key) {
            Some((_, old)) => *old = value.to_string(),
            None => self.keys.push((key.to_owned(), value.to_string())),
        }
    }

    /// The lines of one step, which `;` joins. A blank line or a comment has none.
    pub fn split(text: &str) -> Result<Vec<Self>, Refusal> {
        if text::is_longer_than(text, limits::LINE_CHARACTERS) {
            return Err(Refusal::new(format!("a line has at most {} characters", limits::LINE_CHARACTERS)));
        }
        if let Some(c) = text.chars().find(|c| text::is_unsafe(*c) && *c != '\t') {
            return Err(Refusal::new(format!("a line may not hold the control character U+{:04X}", u32::from(c))));
        }
        let mut lines = Vec::new();
        let mut line: Option<Self> = None;
        let mut rest = text.trim_start();
        while !rest.is_empty() && !rest.starts_with('#') {
            if let Some(after) = rest.strip_prefix(';') {
                lines.extend(line.take());
                rest = after;
            } else {
                match (take_word(&mut rest)?, &mut line) {
                    ((None, verb), None) => line = Some(Self::new(&verb.to_lowercase())),
                    ((Some(key), _), None) => {
                        return Err(Refusal::new(format!("a line starts with a verb, not with `{key}=`")));
                    }
                    ((None, word), Some(line)) => line.words.push(word),
                    ((Some(key), value), Some(line)) => line.keys.push((key.to_lowercase(), value)),
                }
            }
            rest = rest.trim_start();
        }
        lines.extend(line);
        Ok(lines)
    }
}

fn is_quote(c: char) -> bool {
    matches!(c, '"' | '“' | '”' | '„')
}

/// Takes `word` or `key=value` from the front of `rest`.
fn take_word(rest: &mut &str) -> Result<(Option<String>, String), Refusal> {
    let (mut key, mut word) = (None, String::new());
    let mut opened_by: Option<char> = None;
    let mut chars = rest.chars();
    loop {
        let before = chars.as_str();
        match (chars.next(), opened_by) {
            (None, Some(_)) => return Err(Refusal::new("a quotation mark is not closed")),
            (Some('\\'), Some(_)) if chars.as_str().starts_with(|c| is_quote(c) || c == '\\') => {
                word.extend(chars.next())
            }
            // Curly quotes may stand inside straight ones.
            (Some(c), Some(opener)) if is_quote(c) && (c == '"' || opener != '"' || !chars.as_str().contains('"')) => {
                opened_by = None
            }
            (Some('\t'), Some(_)) => word.push(' '),
            (Some(c), Some(_)) => word.push(c),
            (Some(c), None) if is_quote(c) => opened_by = Some(c),
            (Some('='), None) if key.is_none() => key = Some(std::mem::take(&mut word)),
            // People write "3, 1, 6".
            (Some(','), None) => {
                word.push(',');
                chars = chars.as_str().trim_start().chars();
            }
            (Some(c), None) if !c.is_whitespace() && c != ';' => word.push(c),
            (_, None) => {
                *rest = before;
                return Ok((key, word));
            }
        }
    }
}

fn write_quoted(f: &mut fmt::Formatter, word: &str) -> fmt::Result {
    let special = |c: char| c.is_whitespace() || is_quote(c) || matches!(c, ';' | '=' | '#');
    if !word.is_empty() && !word.contains(special) && !word.ends_with(',') {
        return f.write_str(word);
    }
    write!(f, "\"{}\"", word.replace('\\', "\\\\").replace('"', "\\\""))
}

impl fmt::Display for Line {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write_quoted(f, &self.verb)?;
        for word in &self.words {
            f.write_str(" ")?;
            write_quoted(f, word)?;
        }
        for (key, value) in &self.keys {
            f.write_str(" ")?;
            write_quoted(f, key)?;
            f.write_str("=")?;
            write_quoted(f, value)?;
        }
        Ok(())
    }
}
