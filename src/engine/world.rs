//! A game's state and a line's edits, seen as one.

use std::rc::Rc;

use itertools::{Either, Itertools};

use super::edits::Edits;
use super::position::group_of;
use super::work::Work;
use super::{CommonSettings, GamePiece, Id, Position, Refusal, Rules, Scenario, Setup, Terrain, Variant, limits};

/// The game as a procedure or a view sees it: the state, under any edits made so far.
pub struct World<'a, R: Rules> {
    pub setup: &'a Setup<R>,
    position: &'a Position<R>,
    pub(super) edits: Edits<R>,
}

/// A copy to try something out on. It costs only as much as the edits.
impl<R: Rules> Clone for World<'_, R> {
    fn clone(&self) -> Self {
        Self { setup: self.setup, position: self.position, edits: self.edits.clone() }
    }
}

impl<'a, R: Rules> World<'a, R> {
    pub fn new(setup: &'a Setup<R>, position: &'a Position<R>) -> Self {
        Self { setup: position.setup(setup).unwrap_or(setup), position, edits: Edits::default() }
    }

    pub(super) fn with(mut self, edits: Edits<R>) -> Self {
        self.edits = edits;
        self
    }

    /// The game as it stood before this step.
    pub fn before(&self) -> Self {
        Self::new(self.setup, self.position)
    }

    pub fn tables(&self) -> &'a R::Tables {
        &self.setup.tables
    }

    pub fn scenario(&self) -> &'a Scenario {
        &self.setup.scenario
    }

    pub fn settings(&self) -> &R::Settings {
        self.edits.settings.as_deref().unwrap_or(&self.position.settings)
    }

    pub fn settings_mut(&mut self) -> &mut R::Settings {
        Rc::make_mut(self.edits.settings.get_or_insert_with(|| self.position.settings.clone()))
    }

    pub fn common_settings(&self) -> &CommonSettings {
        self.edits.common_settings.as_ref().unwrap_or(&self.position.common_settings)
    }

    pub fn terrain(&self) -> &'a Terrain {
        self.setup.terrain.get_or_init(|| Terrain::new(self.scenario()))
    }

    /// The position under the edits.
    pub(super) fn position(&self) -> &'a Position<R> {
        self.position
    }

    pub fn turn_state(&self) -> &R::TurnState {
        self.edits.turn_state.as_deref().unwrap_or(&self.position.turn_state)
    }

    pub fn turn_state_mut(&mut self) -> &mut R::TurnState {
        Rc::make_mut(self.edits.turn_state.get_or_insert_with(|| self.position.turn_state.clone()))
    }

    pub fn piece(&self, id: &Id) -> Option<&R::Piece> {
        Work::Glance.count(1);
        self.edits.of(id).map_or_else(|| self.position.pieces.get(id), Option::as_ref)
    }

    /// The piece with this id or this neutral id.
    pub fn piece_or_alias(&self, id: &Id) -> Option<&R::Piece> {
        let mut candidates =
            self.position.aliases.get(id).into_iter().chain(self.touched()).filter_map(|id| self.piece(id));
        self.piece(id).or_else(|| candidates.find(|piece| piece.alias() == Some(id)))
    }

    pub fn pieces(&self) -> impl Iterator<Item = &R::Piece> {
        let old = self.position.pieces.iter().filter_map(|entry| self.as_edited(entry));
        let new = self.edits.pieces().iter().filter(|(id, _)| !self.position.pieces.contains_key(id));
        old.chain(new.filter_map(|(_, piece)| piece.as_ref()))
    }

    fn as_edited<'w>(&'w self, (id, piece): (&Id, &'w R::Piece)) -> Option<&'w R::Piece> {
        Work::Glance.count(1);
        self.edits.of(id).map_or(Some(piece), Option::as_ref)
    }

    /// The pieces that belong to this id, or that [`Rules::group_of`] puts under it. It seldom looks at any other.
    pub fn group<'w>(&'w self, id: &'w Id) -> impl Iterator<Item = &'w R::Piece> {
        let candidates = self.at(|| self.position.places_in(id).iter().copied());
        candidates.filter(move |piece| group_of::<R>(piece) == Some(id))
    }

    /// These pieces and their groups, in order, and seldom any other.
    pub fn around<'w>(&'w self, ids: &[Id]) -> impl Iterator<Item = &'w R::Piece> {
        let places = |id| self.position.places_in(id).iter().copied().chain(self.position.pieces.get_index_of(id));
        self.at(move || ids.iter().flat_map(places).sorted_unstable().dedup())
    }

    /// The pieces at these places in the position, or every piece if the edits have made its places unreliable.
    fn at<P: Iterator<Item = usize>>(&self, places: impl FnOnce() -> P) -> impl Iterator<Item = &R::Piece> {
        if self.edits.has_regrouped() {
            return Either::Left(self.pieces());
        }
        Either::Right(places().filter_map(|place| self.as_edited(self.position.pieces.get_index(place)?)))
    }

    /// Whether this step has left the settings and the turn as it found them.
    pub fn has_changed_only_pieces(&self) -> bool {
        self.edits.settings.as_ref().is_none_or(|settings| *settings == self.position.settings)
            && self.edits.turn_state.as_ref().is_none_or(|turn_state| *turn_state == self.position.turn_state)
    }

    /// Each piece that this step has touched, as it was and as it is.
    pub fn changes(&self) -> impl Iterator<Item = (Option<&R::Piece>, Option<&R::Piece>)> {
        Work::Glance.count(self.edits.pieces().len());
        self.edits.pieces().iter().map(|(id, piece)| (self.position.pieces.get(id), piece.as_ref()))
    }

    /// The ids of the pieces that this step has added, edited or removed.
    pub fn touched(&self) -> impl Iterator<Item = &Id> {
        self.edits.pieces().iter().map(|(id, _)| id)
    }

    /// The piece, if there is one of this kind. It is a snapshot: later edits do not show in it.
    pub fn find<T: Variant<R::Piece>>(&self, id: &Id) -> Option<Rc<T>> {
        self.piece(id).and_then(T::of).cloned()
    }

    /// As [`World::find`], for a piece that the line needs.
    pub fn get<T: Variant<R::Piece>>(&self, id: &Id) -> Result<Rc<T>, Refusal> {
        self.find(id).ok_or_else(|| missing(T::KIND, id))
    }

    pub fn all<T: Variant<R::Piece>>(&self) -> impl Iterator<Item = &Rc<T>> {
        self.pieces().filter_map(T::of)
    }

    pub fn piece_mut(&mut self, id: &Id) -> Result<&mut R::Piece, Refusal> {
        let edited = self.edits.entry(id, || self.position.pieces.get(id).cloned());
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
        if self.position.pieces.len() + self.edits.pieces().len() >= limits::PIECES
            && self.pieces().count() >= limits::PIECES
        {
            return Err(too_many_pieces());
        }
        *self.edits.entry(&id, || None) = Some(piece);
        Ok(())
    }

    pub fn remove(&mut self, id: &Id) {
        *self.edits.entry(id, || None) = None;
    }
}

pub(super) fn too_many_pieces() -> Refusal {
    Refusal::new(format!("a game has at most {} pieces", limits::PIECES))
}

fn missing(kind: &str, id: &Id) -> Refusal {
    Refusal::new(format!("there is no {kind} `{id}`"))
}
