//! Where the turn stands.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::{Deck, Due, SETUP};
use crate::engine::{Id, Measurement, Over, Word, is_default};

/// `Own` is whatever else a system keeps that belongs to no piece.
#[serde_with::apply(_ => #[serde(default, skip_serializing_if = "is_default")])]
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct TurnState<Own: Default + PartialEq> {
    pub turn: u32,
    pub phase: Word,
    /// Whose move or card it is.
    pub side: Option<Id>,
    pub card: Option<Id>,
    /// The pieces whose activation it is. All that belongs to them activates too.
    pub active: Vec<Id>,
    /// The players who have done all that they will in this go.
    pub finished: Vec<Id>,
    /// How often the turn's number has been put back. A turn that comes again must not repeat its shuffle.
    pub turns_repeated: u32,
    pub deck: Deck,
    pub due: Vec<Due>,
    /// Who has taken each objective.
    pub held: BTreeMap<Id, Option<Id>>,
    /// What players call each blind, by its neutral id.
    pub nicknames: BTreeMap<Id, String>,
    pub measurements: Vec<Measurement>,
    pub over: Option<Over>,
    pub own: Own,
}

impl<Own: Default + PartialEq> Default for TurnState<Own> {
    fn default() -> Self {
        Self {
            turn: 0,
            phase: SETUP.into(),
            side: None,
            card: None,
            active: Vec::new(),
            finished: Vec::new(),
            turns_repeated: 0,
            deck: Deck::default(),
            due: Vec::new(),
            held: BTreeMap::new(),
            nicknames: BTreeMap::new(),
            measurements: Vec::new(),
            over: None,
            own: Own::default(),
        }
    }
}
