//! A named RON text, and faults that point into it.

use std::borrow::Cow;
use std::fmt;
use std::sync::LazyLock;

use ron::extensions::Extensions;
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::{DataFault, outline};
use crate::engine::text;

/// Something wrong in a file.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub struct Fault {
    pub file: String,
    pub line: Option<usize>,
    pub column: Option<usize>,
    pub cause: String,
}

impl Fault {
    pub fn new(file: impl fmt::Display, line: Option<usize>, cause: impl fmt::Display) -> Self {
        Self { file: file.to_string(), line, column: None, cause: cause.to_string() }
    }
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let line = self.line.map(|line| format!(", line {line}")).unwrap_or_default();
        let column = self.column.map(|column| format!(", column {column}")).unwrap_or_default();
        f.write_str(&text::sanitise(&format!("{}{line}{column}: {}", self.file, self.cause)))
    }
}

/// Players write `turns: 8`, not `turns: Some(8)`, and records are leaner for it.
static RON: LazyLock<ron::Options> = LazyLock::new(|| {
    ron::Options::default().with_default_extension(Extensions::IMPLICIT_SOME | Extensions::UNWRAP_VARIANT_NEWTYPES)
});

#[derive(Clone, Debug)]
pub struct Source {
    pub name: String,
    text: String,
}

impl Source {
    pub fn new(name: impl fmt::Display, text: &str) -> Self {
        let text = text.trim_start_matches('\u{feff}').replace("\r\n", "\n").replace('\r', "\n");
        Self { name: name.to_string(), text: sanitise_ron(&text).into_owned() }
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    pub fn parse<T: DeserializeOwned>(&self) -> Result<T, Fault> {
        if self.text.trim().is_empty() {
            return Err(Fault::new(&self.name, None, "the file is empty"));
        }
        outline::validate(&self.text).map_err(|(offset, cause)| self.fault_at_offset(offset, cause))?;
        RON.from_str(&self.text)
            .map_err(|error| Fault::new(&self.name, Some(error.span.end.line), explain(&error.code)))
    }

    /// Whether there is a value at a path such as `tables.2.rows`.
    pub fn has(&self, path: &str) -> bool {
        outline::locate(&self.text, path.split('.')).is_ok()
    }

    /// A fault at the value with this path, or as near to it as the text goes.
    pub fn fault_at<'p>(&self, path: impl IntoIterator<Item = &'p str>, cause: impl fmt::Display) -> Fault {
        Fault::new(&self.name, Some(self.line_of(path)), cause)
    }

    /// As [`Source::fault_at`], and so many characters into the value if it is a text.
    pub(super) fn fault_within<'p>(&self, path: impl IntoIterator<Item = &'p str>, fault: &DataFault) -> Fault {
        let (value, characters) = match (outline::locate(&self.text, path), fault.character) {
            (Ok(value), Some(characters)) => (value, characters),
            (Ok(value) | Err((value, _)), _) => return self.fault_at_offset(value.start, fault.cause.clone()),
        };
        let offset = value.start + offset_in_literal(self.text.get(value).unwrap_or_default(), characters);
        let line = self.text.get(..offset).and_then(|before| before.rsplit('\n').next()).unwrap_or_default();
        Fault { column: Some(line.chars().count() + 1), ..self.fault_at_offset(offset, fault.cause.clone()) }
    }

    pub fn line_of<'p>(&self, path: impl IntoIterator<Item = &'p str>) -> usize {
        self.line_at(outline::locate(&self.text, path).unwrap_or_else(|(nearest, _)| nearest).start)
    }

    fn fault_at_offset(&self, offset: usize, cause: String) -> Fault {
        Fault::new(&self.name, Some(self.line_at(offset)), cause)
    }

    fn line_at(&self, offset: usize) -> usize {
        1 + self.text.bytes().take(offset).filter(|byte| *byte == b'\n').count()
    }
}

/// Where a string literal, as it is written, has the character that follows so many others.
fn offset_in_literal(literal: &str, characters: usize) -> usize {
    let Some((opening, mut rest)) = literal.split_once('"') else { return 0 };
    for _ in 0..characters {
        let is_escape = opening.is_empty() && rest.starts_with('\\');
        let length = if is_escape { read_escape(rest).0.max(2) } else { rest.chars().next().map_or(0, char::len_utf8) };
        rest = rest.get(length..).unwrap_or(rest);
    }
    literal.len() - rest.len()
}

/// One line of RON.
pub fn to_record<T: Serialize>(value: &T) -> Result<String, String> {
    RON.to_string(value).map_err(|error| error.to_string())
}

/// RON that is laid out for a player to edit.
pub fn to_file<T: Serialize>(value: &T) -> Result<String, String> {
    let layout = ron::ser::PrettyConfig::new().escape_strings(false).depth_limit(3).new_line("\n");
    RON.to_string_pretty(value, layout).map(|text| text + "\n").map_err(|error| error.to_string())
}

pub fn from_record<T: DeserializeOwned>(record: &str) -> Result<T, String> {
    RON.from_str(&sanitise_ron(record)).map_err(|error| explain(&error.code))
}

fn explain(error: &ron::Error) -> String {
    match error {
        ron::Error::NoSuchStructField { expected, found, .. } => text::unknown("field", found, *expected),
        ron::Error::NoSuchEnumVariant { expected, found, .. } => text::unknown("choice", found, *expected),
        ron::Error::MissingStructField { field, .. } => format!("the field `{field}` is missing"),
        ron::Error::ExpectedNamedStructLike(_) => {
            "expected fields in round brackets, such as (name: \"text\")".to_owned()
        }
        ron::Error::ExpectedString => "expected text in straight double quotes".to_owned(),
        ron::Error::ExpectedIdentifier => "expected a bare word, without quotes".to_owned(),
        ron::Error::ExpectedComma => "expected a comma, here or at the end of the line before".to_owned(),
        ron::Error::Eof => "the text ends too soon: a bracket or a quotation mark is not closed".to_owned(),
        other => other.to_string(),
    }
}

/// Replaces unsafe characters, whether they stand in the text or are spelt by an escape, and odd spaces between values.
fn sanitise_ron(ron: &str) -> Cow<'_, str> {
    // The UTF-8 of every unsafe character and odd space starts with one of these bytes.
    if !ron.bytes().any(|byte| matches!(byte, 0..=0x09 | 0x0b..=0x1f | b'\\' | 0x7f | 0xc2 | 0xe1..=0xe3)) {
        return ron.into();
    }
    let ron = text::sanitise(ron);
    let is_odd_space = |c: char| c.is_whitespace() && !c.is_ascii();
    if !ron.contains(|c| c == '\\' || is_odd_space(c)) {
        return ron.into();
    }
    let (mut sanitised, mut done) = (String::with_capacity(ron.len()), 0);
    for span in outline::atoms(&ron).chain(std::iter::once(ron.len()..ron.len())) {
        let (between, atom) =
            (ron.get(done..span.start).unwrap_or_default(), ron.get(span.clone()).unwrap_or_default());
        sanitised.extend(between.chars().map(|c| if is_odd_space(c) { ' ' } else { c }));
        // In a raw string a backslash is only a backslash.
        if atom.starts_with('r') {
            sanitised.push_str(atom)
        } else {
            push_with_safe_escapes(&mut sanitised, atom)
        }
        done = span.end;
    }
    sanitised.into()
}

fn push_with_safe_escapes(sanitised: &mut String, mut rest: &str) {
    while let Some(backslash) = rest.find('\\') {
        let (before, escape) = rest.split_at(backslash);
        let (length, spelt) = read_escape(escape);
        let (escape, after) = escape.split_at_checked(length).unwrap_or((escape, ""));
        sanitised.push_str(before);
        sanitised.push_str(if spelt.is_some_and(|c| text::is_unsafe(c) && c != '\n' && c != '\t') {
            "\u{fffd}"
        } else {
            escape
        });
        rest = after;
    }
    sanitised.push_str(rest);
}

/// The length of the escape that starts `text`, and the character that it spells if that may be unsafe.
fn read_escape(text: &str) -> (usize, Option<char>) {
    let from_hex =
        |digits: Option<&str>| digits.and_then(|digits| u32::from_str_radix(digits, 16).ok()).and_then(char::from_u32);
    let (length, spelt) = match text.as_bytes() {
        [_, b'\\', ..] => return (2, None),
        [_, b'r' | b'0', ..] => (2, Some('\r')),
        [_, b'x', ..] => (4, from_hex(text.get(2..4))),
        [_, b'u', b'{', rest @ ..] => {
            let digits = rest.iter().take_while(|byte| byte.is_ascii_hexdigit()).count();
            (digits + 4, from_hex(text.get(3..3 + digits)).filter(|_| rest.get(digits) == Some(&b'}')))
        }
        _ => (1, None),
    };
    if spelt.is_some() { (length, spelt) } else { (1, None) }
}
