//! One parameter of a verb, as it stands for one row of a dialog.

use itertools::Itertools;

use crate::engine::text::same_word;
use crate::engine::{Kind, Param, Pick, Written};

#[derive(Clone)]
pub struct Field {
    pub param: Param,
    pub picks: Vec<Pick>,
    pub value: Option<String>,
    /// Whether the line must say it, which it need not where the value only shows how things are.
    pub is_written: bool,
}

impl Field {
    pub fn name(&self) -> &str {
        &self.param.name
    }

    pub fn is_missing(&self) -> bool {
        self.param.required && self.value.is_none()
    }

    pub fn names_pieces(&self) -> bool {
        matches!(self.param.kind.item(), Kind::Piece(_))
    }

    /// Whether it says what the verb acts on.
    pub fn is_target(&self) -> bool {
        self.names_pieces() && (self.param.place != Written::Key || self.param.is_target)
    }

    pub fn is_number(&self) -> bool {
        matches!(self.param.kind.item(), Kind::Whole | Kind::Signed | Kind::Inches | Kind::InchesOr(_))
    }

    pub fn takes_several(&self) -> bool {
        self.param.kind.is_list() && !self.param.per_row
    }

    pub fn is(&self, value: &str) -> bool {
        self.items().any(|own| same_word(own, value))
    }

    fn items(&self) -> impl Iterator<Item = &str> {
        self.value.iter().flat_map(|value| value.split(','))
    }

    /// Its value once this is picked: in a list, the pick is ticked or unticked.
    pub fn with(&self, pick: &str) -> String {
        let others = self.items().filter(|own| self.takes_several() && *own != "none" && !same_word(own, pick));
        others.chain((!self.takes_several() || !self.is(pick)).then_some(pick)).join(",")
    }

    pub fn written(&self) -> Option<&String> {
        self.value.as_ref().filter(|_| self.is_written)
    }
}
