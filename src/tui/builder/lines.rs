//! A scenario's forces as lines to edit. Comments, and lines that are not touched, stay as they were written.

use std::fmt;

use itertools::Itertools;

use crate::engine::{Id, Line};

pub struct Lines(Vec<Text>);

enum Text {
    Line(Line, Option<String>),
    /// A comment, or several lines in one step.
    Other(String),
}

/// The piece that a line adds or sets.
pub fn subject(line: &Line) -> Option<Id> {
    line.words.get(usize::from(line.verb == "add")).map(|word| Id::new(word))
}

impl Lines {
    pub fn of(forces: &str) -> Self {
        let read = |text: &str| match Line::split(text).ok().and_then(|lines| lines.into_iter().exactly_one().ok()) {
            Some(line) => Text::Line(line, Some(text.to_owned())),
            None => Text::Other(text.to_owned()),
        };
        Self(forces.lines().map(read).collect())
    }

    pub fn iter(&self) -> impl Iterator<Item = &Line> {
        self.0.iter().filter_map(|text| if let Text::Line(line, _) = text { Some(line) } else { None })
    }

    pub fn extend(&mut self, lines: impl IntoIterator<Item = Line>) {
        self.0.extend(lines.into_iter().map(|line| Text::Line(line, None)));
    }

    pub fn adds(&self, id: &Id) -> bool {
        self.iter().any(|line| line.verb == "add" && subject(line).as_ref() == Some(id))
    }

    /// Gives a field in the last line that gives it already, or else in the one that adds the piece.
    pub fn give(&mut self, id: &Id, field: &str, value: &str) {
        let is_the_place = |text: &&mut Text| match text {
            Text::Line(line, _) if subject(line).as_ref() == Some(id) => {
                line.verb == "add" || (line.verb == "set" && line.keys.iter().any(|(key, _)| key == field))
            }
            _ => false,
        };
        match self.0.iter_mut().rfind(is_the_place) {
            Some(Text::Line(line, written)) => {
                line.set(field, value);
                *written = None;
            }
            _ => self.extend([Line::new("set").word(id).key(field, value)]),
        }
    }

    pub fn strike(&mut self, ids: &[Id]) {
        self.0.retain(|text| !matches!(text, Text::Line(line, _) if subject(line).is_some_and(|id| ids.contains(&id))));
    }
}

impl fmt::Display for Lines {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let texts = self.0.iter().format_with("\n", |text, write| match text {
            Text::Line(_, Some(written)) | Text::Other(written) => write(written),
            Text::Line(line, None) => write(line),
        });
        texts.fmt(f)
    }
}
