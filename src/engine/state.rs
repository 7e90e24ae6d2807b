//! A game's state, the edits that a line makes to it, and the two seen as one.

use std::hash::{BuildHasher, Hash, Hasher};
use std::mem;
use std::rc::Rc;

use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap};
use serde::{Deserialize, Serialize};

use super::{Args, Id, Record, Refusal, Rules, Scenario, Setup, Variant, limits};

type ById<T> = IndexMap<Id, T, FxBuildHasher>;

/// Everything that can change. Pieces stay in the order in which they were added.
pub struct State<R: Rules> {
    pub settings: R::Settings,
    pub board: R::Board,
    pieces: ById<R::Piece>,
    /// The piece that last had each neutral id. It may have lost it since.
    aliases: FxHashMap<Id, Id>,
}

impl<R: Rules> State<R> {
    pub fn new(settings: R::Settings, board: R::Board, pieces: impl IntoIterator<Item = R::Piece>) -> Self {
        let mut state = Self { settings, board, pieces: ById::default(), aliases: FxHashMap::default() };
        for piece in pieces {
            state.apply(Event::Put(piece));
        }
        state
    }

    pub(super) fn empty() -> Self {
        Self::new(R::Settings::default(), R::Board::default(), [])
    }

    /// Applies an event, and returns the one that takes it back.
    pub(super) fn apply(&mut self, event: EventOf<R>) -> EventOf<R> {
        if let Event::Put(piece) | Event::Restore(_, piece) = &event {
            self.aliases.extend(piece.alias().map(|alias| (alias.clone(), piece.id().clone())));
        }
        match event {
            Event::Settings(settings) => Event::Settings(Box::new(mem::replace(&mut self.settings, *settings))),
            Event::Board(board) => Event::Board(Box::new(mem::replace(&mut self.board, *board))),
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
    Board(Box<B>),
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
            Self::Board(board) => Event::Board(Box::new(board)),
            Self::Put(piece) | Self::Restore(_, piece) => Event::Put(piece),
            Self::Remove(id) => Event::Remove(id.clone()),
        }
    }
}

pub(super) type EventOf<R> = Event<<R as Rules>::Settings, <R as Rules>::Board, <R as Rules>::Piece>;

/// What a line has changed so far. A piece that is `None` has been removed.
pub(super) struct Edits<R: Rules> {
    settings: Option<Rc<R::Settings>>,
    board: Option<Rc<R::Board>>,
    pieces: ById<Option<R::Piece>>,
}

impl<R: Rules> Default for Edits<R> {
    fn default() -> Self {
        Self { settings: None, board: None, pieces: ById::default() }
    }
}

impl<R: Rules> Clone for Edits<R> {
    fn clone(&self) -> Self {
        Self { settings: self.settings.clone(), board: self.board.clone(), pieces: self.pieces.clone() }
    }

    fn clone_from(&mut self, source: &Self) {
        (self.settings, self.board) = (source.settings.clone(), source.board.clone());
        self.pieces.clear();
        self.pieces.extend(source.pieces.iter().map(|(id, piece)| (id.clone(), piece.clone())));
    }
}

impl<R: Rules> PartialEq for Edits<R> {
    fn eq(&self, other: &Self) -> bool {
        self.settings == other.settings && self.board == other.board && self.pieces == other.pieces
    }
}

impl<R: Rules> Eq for Edits<R> {}

impl<R: Rules> Hash for Edits<R> {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        // The order of editing must not matter, as it does not in `eq`.
        let pieces = self.pieces.values().fold(0, |sum: u64, piece| sum.wrapping_add(FxBuildHasher.hash_one(piece)));
        hasher.write_u64(pieces);
    }
}

impl<R: Rules> Edits<R> {
    /// Without the edits that left things as they were.
    pub fn pruned(mut self, state: &State<R>) -> Self {
        self.settings.take_if(|settings| **settings == state.settings);
        self.board.take_if(|board| **board == state.board);
        self.pieces.retain(|id, piece| piece.as_ref() != state.pieces.get(id));
        self
    }

    pub fn into_events(self) -> Vec<EventOf<R>> {
        let settings = self.settings.map(|settings| Event::Settings(Box::new(Rc::unwrap_or_clone(settings))));
        let board = self.board.map(|board| Event::Board(Box::new(Rc::unwrap_or_clone(board))));
        let pieces = self.pieces.into_iter().map(|(id, piece)| piece.map_or(Event::Remove(id), Event::Put));
        settings.into_iter().chain(board).chain(pieces).collect()
    }
}

/// The game as a procedure or a view sees it: the state, under any edits made so far.
pub struct World<'a, R: Rules> {
    pub setup: &'a Setup<R>,
    state: &'a State<R>,
    pub(super) edits: Edits<R>,
}

impl<'a, R: Rules> World<'a, R> {
    pub fn new(setup: &'a Setup<R>, state: &'a State<R>) -> Self {
        Self { setup, state, edits: Edits::default() }
    }

    pub(super) fn with(mut self, edits: Edits<R>) -> Self {
        self.edits = edits;
        self
    }

    /// The game as it stood before this step.
    pub fn before(&self) -> Self {
        Self::new(self.setup, self.state)
    }

    pub fn tables(&self) -> &'a R::Tables {
        &self.setup.tables
    }

    pub fn scenario(&self) -> &'a Scenario {
        &self.setup.scenario
    }

    pub fn settings(&self) -> &R::Settings {
        self.edits.settings.as_deref().unwrap_or(&self.state.settings)
    }

    pub fn settings_mut(&mut self) -> &mut R::Settings {
        Rc::make_mut(self.edits.settings.get_or_insert_with(|| Rc::new(self.state.settings.clone())))
    }

    pub fn board(&self) -> &R::Board {
        self.edits.board.as_deref().unwrap_or(&self.state.board)
    }

    pub fn board_mut(&mut self) -> &mut R::Board {
        Rc::make_mut(self.edits.board.get_or_insert_with(|| Rc::new(self.state.board.clone())))
    }

    pub fn piece(&self, id: &Id) -> Option<&R::Piece> {
        self.edits.pieces.get(id).map_or_else(|| self.state.pieces.get(id), Option::as_ref)
    }

    /// The piece with this id or this neutral id.
    pub fn piece_or_alias(&self, id: &Id) -> Option<&R::Piece> {
        let mut candidates =
            self.state.aliases.get(id).into_iter().chain(self.touched()).filter_map(|id| self.piece(id));
        self.piece(id).or_else(|| candidates.find(|piece| piece.alias() == Some(id)))
    }

    pub fn pieces(&self) -> impl Iterator<Item = &R::Piece> {
        let edited = &self.edits.pieces;
        let old = self.state.pieces.iter().filter_map(|(id, piece)| edited.get(id).map_or(Some(piece), Option::as_ref));
        let new = edited.iter().filter(|(id, _)| !self.state.pieces.contains_key(*id));
        old.chain(new.filter_map(|(_, piece)| piece.as_ref()))
    }

    /// The ids of the pieces that this step has added, edited or removed.
    pub fn touched(&self) -> impl Iterator<Item = &Id> {
        self.edits.pieces.keys()
    }

    /// The piece, if there is one of this kind. It is a snapshot: later edits do not show in it.
    pub fn find<T: Variant<R::Piece>>(&self, id: &Id) -> Option<Rc<T>> {
        self.piece(id).and_then(T::of).cloned()
    }

    /// As [`World::find`], for a piece that the line needs.
    pub fn get<T: Variant<R::Piece>>(&self, id: &Id) -> Result<Rc<T>, Refusal> {
        self.find(id).ok_or_else(|| missing(T::KIND, id))
    }

    /// The first piece that a parameter names, if a line in the making has got that far.
    pub fn drafted<T: Variant<R::Piece>>(&self, args: &Args, param: &str) -> Option<Rc<T>> {
        self.find(args.ids(param).next()?)
    }

    pub fn all<T: Variant<R::Piece>>(&self) -> impl Iterator<Item = &Rc<T>> {
        self.pieces().filter_map(T::of)
    }

    pub fn piece_mut(&mut self, id: &Id) -> Result<&mut R::Piece, Refusal> {
        let edited = self.edits.pieces.entry(id.clone()).or_insert_with(|| self.state.pieces.get(id).cloned());
        edited.as_mut().ok_or_else(|| missing("piece", id))
    }

    pub fn edit<T: Variant<R::Piece>>(&mut self, id: &Id) -> Result<&mut T, Refusal> {
        T::of_mut(self.piece_mut(id)?).ok_or_else(|| missing(T::KIND, id))
    }

    /// Adds a piece whose id is free.
    pub fn insert(&mut self, piece: R::Piece) -> Result<(), Refusal> {
        let id = piece.id().clone();
        if self.piece(&id).is_some() {
            return Err(Refusal::new(format!("the id `{id}` is taken")));
        }
        if self.state.pieces.len() + self.edits.pieces.len() >= limits::PIECES
            && self.pieces().count() >= limits::PIECES
        {
            return Err(Refusal::new(format!("a game has at most {} pieces", limits::PIECES)));
        }
        self.edits.pieces.insert(id, Some(piece));
        Ok(())
    }

    pub fn remove(&mut self, id: &Id) {
        self.edits.pieces.insert(id.clone(), None);
    }
}

fn missing(kind: &str, id: &Id) -> Refusal {
    Refusal::new(format!("there is no {kind} `{id}`"))
}
