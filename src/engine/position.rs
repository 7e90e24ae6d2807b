//! A position, and the events that change it.

use std::cell::OnceCell;
use std::mem;
use std::rc::Rc;

use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap};
use serde::{Deserialize, Serialize};

use super::{CommonSettings, GamePiece, Id, Rules, Setup};

type ById<T> = IndexMap<Id, T, FxBuildHasher>;

/// Everything that can change. Pieces stay in the order in which they were added.
///
/// A clone shares all its parts, and copies the list of pieces only when one of them first changes.
pub struct Position<R: Rules> {
    pub(super) settings: Rc<R::Settings>,
    pub(super) common_settings: CommonSettings,
    pub(super) turn_state: Rc<R::TurnState>,
    pub(super) pieces: Rc<ById<R::Piece>>,
    /// The piece that last had each neutral id. It may have lost it since.
    pub(super) aliases: Rc<FxHashMap<Id, Id>>,
    /// The places of the pieces in each group. It is worked out when first wanted, and dropped when one moves.
    groups: OnceCell<Rc<FxHashMap<Id, Vec<usize>>>>,
    /// The tables that have taken the place of those that the game began with.
    pub(super) reloaded: Option<Rc<Reloaded<R>>>,
}

pub(super) struct Reloaded<R: Rules> {
    tables: Rc<str>,
    /// It is made when first wanted, so that undoing through many reloads reads none of them.
    setup: OnceCell<Result<Setup<R>, String>>,
}

pub(super) fn group_of<R: Rules>(piece: &R::Piece) -> Option<&Id> {
    piece.parent().or_else(|| R::group_of(piece))
}

impl<R: Rules> Clone for Position<R> {
    fn clone(&self) -> Self {
        let Self { settings, common_settings, turn_state, pieces, aliases, groups, reloaded } = self;
        Self {
            settings: settings.clone(),
            common_settings: common_settings.clone(),
            turn_state: turn_state.clone(),
            pieces: pieces.clone(),
            aliases: aliases.clone(),
            groups: groups.clone(),
            reloaded: reloaded.clone(),
        }
    }
}

impl<R: Rules> Position<R> {
    pub fn new(settings: R::Settings, turn_state: R::TurnState, pieces: impl IntoIterator<Item = R::Piece>) -> Self {
        let mut position = Self {
            settings: Rc::new(settings),
            common_settings: CommonSettings::default(),
            turn_state: Rc::new(turn_state),
            pieces: Rc::default(),
            aliases: Rc::default(),
            groups: OnceCell::new(),
            reloaded: None,
        };
        for piece in pieces {
            position.apply(Event::Put(piece));
        }
        position
    }

    /// The setup in force, in a game that began with `first`.
    pub(super) fn setup<'a>(&'a self, first: &'a Setup<R>) -> Result<&'a Setup<R>, &'a String> {
        let Some(reloaded) = &self.reloaded else { return Ok(first) };
        reloaded.setup.get_or_init(|| (first.read)(first.scenario.clone(), &reloaded.tables)).as_ref()
    }

    pub fn turn_state_mut(&mut self) -> &mut R::TurnState {
        Rc::make_mut(&mut self.turn_state)
    }

    pub(super) fn turn_state(&self) -> &R::TurnState {
        &self.turn_state
    }

    /// The places of a group's pieces, in order.
    pub(super) fn places_in(&self, group: &Id) -> &[usize] {
        let groups = self.groups.get_or_init(|| {
            let mut groups = FxHashMap::<Id, Vec<usize>>::default();
            for (place, piece) in self.pieces.values().enumerate() {
                if let Some(group) = group_of::<R>(piece) {
                    groups.entry(group.clone()).or_default().push(place);
                }
            }
            groups.into()
        });
        groups.get(group).map_or(&[], Vec::as_slice)
    }

    fn regroups(&self, event: &EventOf<R>) -> bool {
        match event {
            Event::Put(piece) => self.pieces.get(piece.id()).and_then(group_of::<R>) != group_of::<R>(piece),
            Event::Remove(_) | Event::Restore(..) => true,
            Event::Settings(_) | Event::CommonSettings(_) | Event::TurnState(_) | Event::Tables(_) => false,
        }
    }

    /// Applies events, and returns those that take them back.
    pub(super) fn apply_all(&mut self, events: impl IntoIterator<Item = EventOf<R>>) -> Vec<EventOf<R>> {
        let mut undoing: Vec<_> = events.into_iter().map(|event| self.apply(event)).collect();
        undoing.reverse();
        undoing
    }

    pub(super) fn empty() -> Self {
        Self::new(R::Settings::default(), R::TurnState::default(), [])
    }

    /// Applies an event, and returns the one that takes it back.
    pub(super) fn apply(&mut self, event: EventOf<R>) -> EventOf<R> {
        if let Event::Put(piece) | Event::Restore(_, piece) = &event
            && let Some(alias) = piece.alias()
        {
            Rc::make_mut(&mut self.aliases).insert(alias.clone(), piece.id().clone());
        }
        if self.groups.get().is_some() && self.regroups(&event) {
            self.groups.take();
        }
        match event {
            Event::Settings(settings) => Event::Settings(exchange(&mut self.settings, settings)),
            Event::CommonSettings(settings) => Event::CommonSettings(mem::replace(&mut self.common_settings, settings)),
            Event::TurnState(turn_state) => Event::TurnState(exchange(&mut self.turn_state, turn_state)),
            Event::Tables(tables) => {
                let reloaded = tables.map(|tables| Reloaded { tables, setup: OnceCell::new() }.into());
                Event::Tables(mem::replace(&mut self.reloaded, reloaded).map(|earlier| earlier.tables.clone()))
            }
            Event::Put(piece) => {
                let id = piece.id().clone();
                Rc::make_mut(&mut self.pieces).insert(id.clone(), piece).map_or(Event::Remove(id), Event::Put)
            }
            Event::Remove(id) => match Rc::make_mut(&mut self.pieces).shift_remove_full(&id) {
                Some((place, _, piece)) => Event::Restore(place, piece),
                None => Event::Remove(id),
            },
            Event::Restore(place, piece) => {
                let id = piece.id().clone();
                let place = place.min(self.pieces.len());
                Rc::make_mut(&mut self.pieces).insert_before(place, id.clone(), piece);
                Event::Remove(id)
            }
        }
    }
}

fn exchange<T: Clone>(present: &mut Rc<T>, mut other: Box<T>) -> Box<T> {
    mem::swap(Rc::make_mut(present), &mut other);
    other
}

/// One change to a position. Replaying events runs no rules.
#[derive(Clone, Serialize, Deserialize)]
pub(super) enum Event<S, B, P> {
    Settings(Box<S>),
    CommonSettings(CommonSettings),
    #[serde(rename = "Board")]
    TurnState(Box<B>),
    /// `None` for those that the game began with.
    Tables(Option<Rc<str>>),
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
            Self::CommonSettings(settings) => Event::CommonSettings(settings.clone()),
            Self::TurnState(turn_state) => Event::TurnState(Box::new(turn_state)),
            Self::Put(piece) | Self::Restore(_, piece) => Event::Put(piece),
            Self::Remove(id) => Event::Remove(id.clone()),
            Self::Tables(tables) => Event::Tables(tables.clone()),
        }
    }
}

pub(super) type EventOf<R> = Event<<R as Rules>::Settings, <R as Rules>::TurnState, <R as Rules>::Piece>;
