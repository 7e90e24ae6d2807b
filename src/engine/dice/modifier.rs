//! Modifiers are values, so that the list that is summed is the list that is shown.

use std::fmt;

use itertools::Itertools;
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

/// A line of a rule book's table of modifiers.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Modifier {
    pub label: String,
    pub amount: i32,
    #[serde(default)]
    pub section: String,
}

/// The modifiers that apply to one roll. It prints as "militia -1, soft cover +1".
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Modifiers<'a>(SmallVec<[(&'a Modifier, i32); 6]>);

impl<'a> Modifiers<'a> {
    pub fn add(&mut self, modifier: &'a Modifier) {
        self.add_as(modifier, modifier.amount);
    }

    pub fn add_if(&mut self, applies: bool, modifier: &'a Modifier) {
        if applies {
            self.add(modifier);
        }
    }

    /// Adds a modifier whose amount a setting or a count decides.
    pub fn add_as(&mut self, modifier: &'a Modifier, amount: i32) {
        if amount != 0 {
            self.0.push((modifier, amount));
        }
    }

    pub fn total(&self) -> i32 {
        self.0.iter().fold(0, |total, (_, amount)| total.saturating_add(*amount))
    }
}

impl fmt::Display for Modifiers<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.0
            .iter()
            .format_with(", ", |(modifier, amount), f| f(&format_args!("{} {amount:+}", modifier.label)))
            .fmt(f)
    }
}
