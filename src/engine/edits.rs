//! What a line has changed so far. Odds make, compare and drop these by the thousand.

use std::hash::{BuildHasher, Hash, Hasher};
use std::rc::Rc;

use rustc_hash::{FxBuildHasher, FxHashMap};

use super::position::{Event, EventOf, group_of};
use super::work::Work;
use super::{CommonSettings, Id, Position, Rules};

/// Most lines edit no more pieces than this, and so few are found quicker by looking at each than by hashing.
const FEW: usize = 8;

pub(super) struct Edits<R: Rules> {
    pub settings: Option<Rc<R::Settings>>,
    pub common_settings: Option<CommonSettings>,
    pub turn_state: Option<Rc<R::TurnState>>,
    /// In the order of their first edits. A piece that is `None` has been removed.
    pieces: Vec<(Id, Option<R::Piece>)>,
    /// The place of each piece after the first [`FEW`].
    later_places: FxHashMap<Id, usize>,
    /// The place of the piece that was last lent out for editing, and the group that it was then in.
    lent: Option<(usize, Option<Id>)>,
    /// A piece that was lent out before that one came back new, or in another group.
    has_regrouped: bool,
}

impl<R: Rules> Edits<R> {
    pub fn pieces(&self) -> &[(Id, Option<R::Piece>)] {
        &self.pieces
    }

    fn place_of(&self, id: &Id) -> Option<usize> {
        let early = self.pieces.iter().take(FEW).position(|(edited, _)| edited == id);
        early.or_else(|| self.later_places.get(id).copied())
    }

    /// What has become of a piece, if it has been edited.
    pub fn of(&self, id: &Id) -> Option<&Option<R::Piece>> {
        self.place_of(id).map(|place| &self.pieces[place].1)
    }

    /// The piece to edit, which starts as `unedited`.
    pub fn entry(&mut self, id: &Id, unedited: impl FnOnce() -> Option<R::Piece>) -> &mut Option<R::Piece> {
        Work::Edit.count(1);
        self.has_regrouped = self.has_regrouped();
        let place = self.place_of(id).unwrap_or_else(|| self.push(id.clone(), unedited()));
        let piece = &mut self.pieces[place].1;
        self.has_regrouped |= piece.is_none();
        self.lent = Some((place, piece.as_ref().and_then(group_of::<R>).cloned()));
        piece
    }

    /// Whether the position's own list of groups may be out of date.
    pub fn has_regrouped(&self) -> bool {
        let has_moved = |(place, group): &(usize, Option<Id>)| {
            self.pieces[*place].1.as_ref().is_some_and(|piece| group_of::<R>(piece) != group.as_ref())
        };
        self.has_regrouped || self.lent.as_ref().is_some_and(has_moved)
    }

    fn push(&mut self, id: Id, piece: Option<R::Piece>) -> usize {
        let place = self.pieces.len();
        if place >= FEW {
            self.later_places.insert(id.clone(), place);
        }
        self.pieces.push((id, piece));
        place
    }

    /// Without the edits that left things as they were.
    pub fn pruned(self, position: &Position<R>) -> Self {
        Work::Edit.count(self.pieces.len());
        let mut pruned = Self {
            has_regrouped: self.has_regrouped(),
            settings: self.settings.filter(|settings| *settings != position.settings),
            common_settings: self.common_settings.filter(|settings| *settings != position.common_settings),
            turn_state: self.turn_state.filter(|turn_state| *turn_state != position.turn_state),
            ..Self::default()
        };
        for (id, piece) in self.pieces {
            if piece.as_ref() != position.pieces.get(&id) {
                pruned.push(id, piece);
            }
        }
        pruned
    }

    pub fn into_events(self) -> Vec<EventOf<R>> {
        let settings = self.settings.map(|settings| Event::Settings(Box::new(Rc::unwrap_or_clone(settings))));
        let turn_state = self.turn_state.map(|turn_state| Event::TurnState(Box::new(Rc::unwrap_or_clone(turn_state))));
        let pieces = self.pieces.into_iter().map(|(id, piece)| piece.map_or(Event::Remove(id), Event::Put));
        settings
            .into_iter()
            .chain(self.common_settings.map(Event::CommonSettings))
            .chain(turn_state)
            .chain(pieces)
            .collect()
    }
}

impl<R: Rules> Default for Edits<R> {
    fn default() -> Self {
        Self {
            settings: None,
            common_settings: None,
            turn_state: None,
            pieces: Vec::new(),
            later_places: FxHashMap::default(),
            lent: None,
            has_regrouped: false,
        }
    }
}

impl<R: Rules> Clone for Edits<R> {
    fn clone(&self) -> Self {
        let mut copy = Self::default();
        copy.clone_from(self);
        copy
    }

    fn clone_from(&mut self, source: &Self) {
        self.settings.clone_from(&source.settings);
        self.common_settings.clone_from(&source.common_settings);
        self.turn_state.clone_from(&source.turn_state);
        self.pieces.clone_from(&source.pieces);
        self.later_places.clone_from(&source.later_places);
        self.lent.clone_from(&source.lent);
        self.has_regrouped = source.has_regrouped;
    }
}

/// The order of editing does not matter.
impl<R: Rules> PartialEq for Edits<R> {
    fn eq(&self, other: &Self) -> bool {
        self.settings == other.settings
            && self.common_settings == other.common_settings
            && self.turn_state == other.turn_state
            && self.pieces.len() == other.pieces.len()
            && self.pieces.iter().all(|(id, piece)| other.of(id) == Some(piece))
    }
}

impl<R: Rules> Eq for Edits<R> {}

impl<R: Rules> Hash for Edits<R> {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        let hashes = self.pieces.iter().map(|(_, piece)| FxBuildHasher.hash_one(piece));
        hasher.write_u64(hashes.fold(0, u64::wrapping_add));
    }
}
