//! XML as a stream of parts, within the limits. Entities that a file declares are never expanded.

use quick_xml::XmlVersion;
use quick_xml::escape::resolve_predefined_entity;
use quick_xml::events::{BytesStart, Event};

use super::sheet::too_deep;
use crate::engine::limits;

pub enum Xml<'a> {
    Open(&'a BytesStart<'a>),
    /// With its name, less any prefix.
    Close(&'a str),
    Text(&'a str),
}

pub fn walk(xml: &[u8], mut visit: impl FnMut(Xml) -> Result<(), String>) -> Result<(), String> {
    let (mut reader, mut depth) = (quick_xml::Reader::from_reader(xml), 0);
    reader.config_mut().expand_empty_elements = true;
    let how = loop {
        match reader.read_event() {
            Ok(Event::Start(_)) if depth == limits::NESTING => return Err(too_deep()),
            Ok(Event::Start(tag)) => visit(Xml::Open(&tag)).map(|()| depth += 1)?,
            Ok(Event::End(tag)) => visit(Xml::Close(tag.local_name().as_ref())).map(|()| depth -= 1)?,
            Ok(Event::Text(text)) => visit(Xml::Text(&text))?,
            Ok(Event::CData(text)) => visit(Xml::Text(&text))?,
            Ok(Event::GeneralRef(entity)) => match (entity.resolve_char_ref(), resolve_predefined_entity(&entity)) {
                (Ok(Some(character)), _) => visit(Xml::Text(&character.to_string()))?,
                (_, Some(text)) => visit(Xml::Text(text))?,
                _ => break "has an entity of its own, which is never expanded,",
            },
            Ok(Event::Eof) if depth == 0 => return Ok(()),
            Ok(Event::Eof) | Err(quick_xml::Error::Syntax(_)) => break "is cut short",
            Err(_) => break "is damaged",
            Ok(_) => {}
        }
    };
    let breaks = xml.iter().take(reader.buffer_position() as usize).filter(|byte| **byte == b'\n');
    Err(format!("its XML {how} at line {}; save or export it again", breaks.count() + 1))
}

pub fn attribute(tag: &BytesStart, name: &str) -> Option<String> {
    let mut all = tag.attributes();
    let found = all.with_checks(false).map_while(Result::ok).find(|it| it.key.local_name().as_ref() == name)?;
    Some(found.normalized_value(XmlVersion::Implicit1_0).ok()?.into_owned())
}
