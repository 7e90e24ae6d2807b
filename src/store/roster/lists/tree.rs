//! XML and JSON as one kind of tree, within the limits.
//!
//! XML takes the shape of New Recruit's JSON: `<costs><cost/></costs>` is an array `costs`, and text is `$text`.

use quick_xml::XmlVersion;
use quick_xml::events::BytesStart;
use serde_json::{Map, Value};

use crate::engine::limits;
use crate::store::roster::format::unread;
use crate::store::roster::sheet::{as_name, tidy, too_deep};
use crate::store::roster::xml::{self, Xml};

/// A list of 1 MB has about 30,000. Each takes memory, however little it has in it.
const MOST_VALUES: usize = 2_000_000;

pub const TEXT: &str = "$text";

fn too_many() -> String {
    format!("a list has at most {MOST_VALUES} values")
}

pub fn from_json(text: &str) -> Result<Value, String> {
    // `serde_json` takes no limits, so brackets and commas are counted first.
    let (mut depth, mut values, mut is_quoted, mut bytes) = (0_usize, 0, false, text.bytes());
    while let Some(byte) = bytes.next() {
        match (byte, is_quoted) {
            (b'"', _) => is_quoted = !is_quoted,
            (b'\\', true) => _ = bytes.next(),
            (b'{' | b'[', false) if depth == limits::NESTING => return Err(too_deep()),
            (b'{' | b'[' | b',', false) if values == MOST_VALUES => return Err(too_many()),
            (b'{' | b'[' | b',', false) => (depth, values) = (depth + usize::from(byte != b','), values + 1),
            (b'}' | b']', false) => depth = depth.saturating_sub(1),
            _ => {}
        }
    }
    serde_json::from_str(text).map_err(|error| match error.is_eof() {
        true => format!("its JSON is cut short at line {}; export it again", error.line()),
        false => format!("its JSON is damaged ({error}); export it again"),
    })
}

pub fn from_xml(text: &str) -> Result<Value, String> {
    // Each element that is open, with its attributes and its children so far.
    let (mut open, mut values, mut tree) = (Vec::<(Map<String, Value>, Vec<Value>)>::new(), 0, None);
    xml::walk(text.as_bytes(), |part| {
        match part {
            Xml::Open(_) if tree.is_some() => {
                return Err("a second list follows the first; give each side a file of its own".to_owned());
            }
            Xml::Open(tag) if open.is_empty() && tag.local_name().as_ref() != "roster" => {
                return Err(unread(foreign(tag)));
            }
            Xml::Open(_) if values > MOST_VALUES => return Err(too_many()),
            Xml::Open(tag) => {
                let attributes = attributes(tag).map_err(|_| {
                    format!(
                        "a <{:.40}> in its XML is damaged, or has an entity of its own, which is never expanded",
                        tag.local_name().as_ref()
                    )
                })?;
                values += 1 + attributes.len();
                open.push((attributes, Vec::new()));
            }
            Xml::Close(name) => {
                let (own, children) = open.pop().unwrap_or_default();
                let value = if name.ends_with('s') { Value::Array(children) } else { Value::Object(own) };
                match open.last_mut() {
                    None => tree = Some(Value::from_iter([(name, value)])),
                    Some((_, siblings)) if value.is_object() => siblings.push(value),
                    Some((parent, _)) => _ = parent.insert(name.to_owned(), value),
                }
            }
            Xml::Text(written) => {
                if let Some(Value::String(text)) = open.last_mut().map(|(own, _)| own.entry(TEXT).or_insert("".into()))
                {
                    text.push_str(written);
                }
            }
        }
        Ok(())
    })?;
    tree.ok_or_else(|| "its XML is cut short; export it again".to_owned())
}

fn attributes(tag: &BytesStart) -> Result<Map<String, Value>, quick_xml::Error> {
    let pair = |attribute: quick_xml::events::attributes::Attribute| {
        Ok((
            attribute.key.as_ref().to_owned(),
            attribute.normalized_value(XmlVersion::Implicit1_0)?.into_owned().into(),
        ))
    };
    tag.attributes().with_checks(false).take(limits::FAULTS).map(|attribute| pair(attribute?)).collect()
}

fn foreign(root: &BytesStart) -> String {
    match root.local_name().as_ref().to_lowercase().as_str() {
        "catalogue" | "gamesystem" => "one of BattleScribe's data files and not a roster".to_owned(),
        "html" | "table" | "div" => "a web page (HTML)".to_owned(),
        "workbook" | "document" => "a spreadsheet saved as flat XML".to_owned(),
        other => format!("XML that starts with <{other:.40}>"),
    }
}

/// Reads a tree as loosely as list builders write it: what is missing is empty, and a number may be text.
pub trait Node {
    fn child(&self, key: &str) -> &Value;

    fn all(&self, key: &str) -> &[Value] {
        self.child(key).as_array().map_or(&[], Vec::as_slice)
    }

    fn text(&self, key: &str) -> String {
        match self.child(key) {
            Value::String(text) => {
                tidy(text.get(..text.floor_char_boundary(limits::LINE_CHARACTERS)).unwrap_or_default())
            }
            Value::Number(number) => number.as_f64().unwrap_or_default().to_string(),
            Value::Bool(flag) => flag.to_string(),
            inner @ Value::Object(_) => inner.text(TEXT),
            Value::Null | Value::Array(_) => String::new(),
        }
    }

    fn name(&self, key: &str) -> String {
        as_name(&self.text(key))
    }

    /// `None` if it is missing. One that is there must be an amount, or a total would be wrong in silence.
    fn number(&self, key: &str) -> Result<Option<f64>, String> {
        let text = self.text(key);
        let number = text.parse().ok().filter(|number: &f64| number.abs() <= f64::from(limits::AMOUNT));
        let cause =
            || format!("the {key} `{text:.40}` of `{}` is not a number up to {}", self.name("name"), limits::AMOUNT);
        if text.is_empty() { Ok(None) } else { number.map(Some).ok_or_else(cause) }
    }

    fn count(&self, key: &str) -> Result<Option<u32>, String> {
        match self.number(key)? {
            Some(odd) if odd < 0.0 || odd.fract() != 0.0 => {
                Err(format!("the {key} `{odd}` of `{}` is not a whole number", self.name("name")))
            }
            count => Ok(count.map(|count| count as u32)),
        }
    }
}

impl Node for Value {
    fn child(&self, key: &str) -> &Value {
        &self[key]
    }
}
