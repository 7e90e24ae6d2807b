//! A player's position in sentences, for a message.

use crate::engine::Line;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Dispatch {
    /// His forces, his hand and the like, each under its title.
    pub lists: Vec<(String, Vec<String>)>,
    /// What the game waits for him to say.
    pub decisions: Vec<Decision>,
    /// What else he may do, though nobody waits for it.
    pub options: Vec<Decision>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Decision {
    pub question: String,
    /// Lines with which he might answer.
    pub answers: Vec<Line>,
}
