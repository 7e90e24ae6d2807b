//! A game's state, and the events that change it.

use std::mem;

use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap};
use serde::{Deserialize, Serialize};

use super::{GamePiece, Id, Rules};

type ById<T> = IndexMap<Id, T, FxBuildHasher>;

/// Everything that can change. Pieces stay in the order in which they were added.
pub struct Position<R: Rules> {
    pub settings: R::Settings,
    pub turn_state: R::TurnState,
    pub(super) pieces: ById<R::Piece>,
    /// The piece that last had each neutral id. It may have lost it since.
    pub(super) aliases: FxHashMap<Id, Id>,
}

impl<R: Rules> Position<R> {
    pub fn new(settings: R::Settings, turn_state: R::TurnState, pieces: impl IntoIterator<Item = R::Piece>) -> Self {
        let mut position = Self { settings, turn_state, pieces: ById::default(), aliases: FxHashMap::default() };
        for piece in pieces {
            position.apply(Event::Put(piece));
        }
        position
    }

    pub(super) fn empty() -> Self {
        Self::new(R::Settings::default(), R::TurnState::default(), [])
    }

    /// Applies an event, and returns the one that takes it back.
    pub(super) fn apply(&mut self, event: EventOf<R>) -> EventOf<R> {
        if let Event::Put(piece) | Event::Restore(_, piece) = &event {
            self.aliases.extend(piece.alias().map(|alias| (alias.clone(), piece.id().clone())));
        }
        match event {
            Event::Settings(settings) => Event::Settings(Box::new(mem::replace(&mut self.settings, *settings))),
            Event::TurnState(turn_state) => Event::TurnState(Box::new(mem::replace(&mut self.turn_state, *turn_state))),
            Event::Put(piece) => {
                let id = piece.id().clone();
                self.pieces.insert(id.clone(), piece).map_or(Event::Remove(id), Event::Put)
            }
            Event::Remove(id) => match self.pieces.shift_remove_full(&id) {
                Some((place, _, piece)) => Event::Restore(place, piece),
                None => Event::Remove(id),
            },
            Event::Restore(place, piece) => {
                let id = piece.id().clone();
                self.pieces.insert_before(place.min(self.pieces.len()), id.clone(), piece);
                Event::Remove(id)
            }
        }
    }
}

/// One change to the state. Replaying events runs no rules.
#[derive(Clone, Serialize, Deserialize)]
pub(super) enum Event<S, B, P> {
    Settings(Box<S>),
    #[serde(rename = "Board")]
    TurnState(Box<B>),
    Put(P),
    Remove(Id),
    /// Undoes a removal, so that the piece regains its row. Never saved.
    #[serde(skip)]
    Restore(usize, P),
}

impl<S, B, P> Event<S, B, P> {
    /// The event as it is saved. A piece whose adding was undone goes back at the end anyway.
    pub fn as_saved(&self) -> Event<&S, &B, &P> {
        match self {
            Self::Settings(settings) => Event::Settings(Box::new(settings)),
            Self::TurnState(turn_state) => Event::TurnState(Box::new(turn_state)),
            Self::Put(piece) | Self::Restore(_, piece) => Event::Put(piece),
            Self::Remove(id) => Event::Remove(id.clone()),
        }
    }
}

pub(super) type EventOf<R> = Event<<R as Rules>::Settings, <R as Rules>::TurnState, <R as Rules>::Piece>;
