//! What a line did, as its verb understands it.

use crate::engine::{Id, Story};

#[derive(Clone, Debug, PartialEq)]
pub struct ActionView {
    pub story: Story,
    /// The verb, or the name of the table that was rolled on.
    pub title: String,
    /// The pieces that act, and then each group that they act on.
    pub pieces: Vec<Vec<Id>>,
    /// Its other bare words.
    pub details: Vec<String>,
}
