//! The place under the cursor and the chosen force, as the present viewer knows them.

use itertools::Itertools;

use super::chart::is_active;
use crate::engine::{Id, Inspection, Map, MapPlace, Pin, Point, Route};
use crate::tui::OpenGame;

/// How much worse it is for a place to lie beside the cursor's direction than along it.
const ASIDE_PENALTY: f64 = 2.0;

/// What a key, a click or a search can select.
#[derive(Clone)]
pub enum Selectable {
    Place(Id),
    Force(Id),
}

#[derive(Default)]
pub struct Selection {
    pub place: Option<MapPlace>,
    /// What there is to say of that place.
    pub notes: Vec<String>,
    pub force: Option<(Pin, Inspection)>,
}

impl Selection {
    /// The active force, unless the map's focus is elsewhere.
    pub fn at_first(open_game: &OpenGame, map: &Map) -> Self {
        let mut selection = Self::default();
        let is_in_focus = |pin: &&Pin| map.focus.as_ref().is_none_or(|focus| *focus == pin.place);
        let active = map.pins.iter().filter(is_in_focus).find(|pin| is_active(open_game.view(), pin));
        let anywhere = map.pins.first().map(|pin| &pin.place).or(map.places.first().map(|place| &place.id));
        match (active, map.focus.as_ref().or(anywhere)) {
            (Some(pin), _) => selection.choose(open_game, map, &pin.piece),
            (None, Some(place)) => selection.point_at(open_game, map, place),
            (None, None) => {}
        }
        selection
    }

    pub fn cursor(&self) -> Option<&Id> {
        self.place.as_ref().map(|place| &place.id)
    }

    pub fn chosen(&self) -> Option<&Id> {
        self.force.as_ref().map(|(pin, _)| &pin.piece)
    }

    pub fn routes(&self) -> &[Route] {
        self.force.as_ref().map_or(&[], |(_, inspection)| &inspection.routes)
    }

    /// The chosen force's way to the cursor, and its number among the routes.
    pub fn route(&self) -> Option<(usize, &Route)> {
        self.routes().iter().find_position(|route| route.through.last() == self.cursor())
    }

    pub fn select(&mut self, open_game: &OpenGame, map: &Map, target: &Selectable) {
        match target {
            Selectable::Place(place) => self.point_at(open_game, map, place),
            Selectable::Force(piece) => self.choose(open_game, map, piece),
        }
    }

    pub fn point_at(&mut self, open_game: &OpenGame, map: &Map, place: &Id) {
        self.place = map.places.iter().find(|it| it.id == *place).cloned();
        // A place may share its id with a piece, whose notes are not the place's.
        let is_piece = open_game.view().piece(place).is_some();
        self.notes = if is_piece { Vec::new() } else { open_game.game().inspect(open_game.reader(), place).notes };
    }

    /// Chooses a force and points at it. One that is not on the map leaves none chosen.
    fn choose(&mut self, open_game: &OpenGame, map: &Map, piece: &Id) {
        let pin = map.pins.iter().find(|pin| pin.piece == *piece);
        self.force = pin.map(|pin| (pin.clone(), open_game.game().inspect(open_game.reader(), piece)));
        if let Some(place) = pin.map(|pin| &pin.place).or(self.cursor()).cloned() {
            self.point_at(open_game, map, &place);
        }
    }

    /// The force at the cursor that comes after the chosen one.
    pub fn next_here<'m>(&self, map: &'m Map) -> Option<&'m Pin> {
        let here = map.pins.iter().filter(|pin| Some(&pin.place) == self.cursor()).collect_vec();
        let chosen = here.iter().position(|pin| Some(&pin.piece) == self.chosen());
        here.get(chosen.map_or(0, |chosen| chosen + 1)).copied()
    }

    /// The next or the previous force, round and round, with the active ones first.
    pub fn next_force<'m>(&self, open_game: &OpenGame, map: &'m Map, forwards: bool) -> Option<&'m Pin> {
        let pins = map.pins.iter().sorted_by_key(|pin| !is_active(open_game.view(), pin)).collect_vec();
        let chosen = pins.iter().position(|pin| Some(&pin.piece) == self.chosen());
        pins.get(around(chosen, pins.len(), forwards)?).copied()
    }

    pub fn next_goal(&self, forwards: bool) -> Option<&Id> {
        let next = around(self.route().map(|(number, _)| number), self.routes().len(), forwards)?;
        self.routes().get(next)?.through.last()
    }

    /// The nearest place in a direction, which is one mile east, west, north or south.
    pub fn neighbour<'m>(&self, map: &'m Map, direction: Point) -> Option<&'m MapPlace> {
        let from = self.place.as_ref()?.at;
        let ahead = map.places.iter().filter_map(|place| {
            let (east, north) = (place.at.x - from.x, place.at.y - from.y);
            let along = east * direction.x + north * direction.y;
            let aside = (east * direction.y - north * direction.x).abs();
            (along * ASIDE_PENALTY > aside).then_some((along + aside * ASIDE_PENALTY, place))
        });
        ahead.min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, place)| place)
    }
}

pub fn around(from: Option<usize>, count: usize, forwards: bool) -> Option<usize> {
    let next = if forwards { from.map_or(0, |from| from + 1) } else { (from.unwrap_or(0) + count).checked_sub(1)? };
    next.checked_rem(count)
}
