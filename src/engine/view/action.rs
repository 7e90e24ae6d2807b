//! What a line did, as its verb understands it, and the words in which a report tells it.

use crate::engine::{Story, Value, Word};

#[derive(Clone, Debug, PartialEq)]
pub struct ActionView {
    pub story: Story,
    pub verb: &'static str,
    /// Each parameter, with what the line gave for it.
    pub values: Vec<(Word, Value)>,
    /// It names a piece that the viewer did not know just then, so its values cannot be trusted.
    pub is_garbled: bool,
}

/// How a report tells a system's games.
pub struct Wording {
    /// The first that fits a line is used. A line that none fits is told only by what it changed.
    pub phrases: &'static [Phrase],
    /// What a unit with no name is, by its field `type`.
    pub nouns: &'static [(&'static str, &'static str)],
    /// What to say of a piece when one of these fields changes, with `{}` for the new value.
    pub fields: &'static [(&'static str, &'static str)],
}

impl Wording {
    pub const PLAIN: Self = Self { phrases: &[], nouns: &[], fields: &[] };
}

/// A sentence in the past tense, without its full stop.
pub struct Phrase {
    pub verb: &'static str,
    /// A fact or a parameter, and the value that it must have.
    pub when: Option<(&'static str, &'static str)>,
    /// `{NAME}` is a parameter or a fact, which the line must have. `{was}` agrees with the first.
    pub text: &'static str,
}

impl Phrase {
    pub const fn of(verb: &'static str, text: &'static str) -> Self {
        Self { verb, when: None, text }
    }

    pub const fn on(verb: &'static str, name: &'static str, value: &'static str, text: &'static str) -> Self {
        Self { verb, when: Some((name, value)), text }
    }
}
