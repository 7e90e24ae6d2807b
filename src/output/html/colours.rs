//! Which colour stands for whom. The styles have a class for each.

use itertools::Itertools;

use crate::engine::{Id, View};

/// A colour for each side or alliance, and a kindred one for an alliance's second player.
const PALETTE: [[&str; 2]; 4] = [["red", "gold"], ["blue", "teal"], ["green", NEUTRAL], ["purple", NEUTRAL]];
const NEUTRAL: &str = "grey";

pub struct Colours {
    sides: Vec<(Id, &'static str)>,
    holders: Vec<(String, &'static str)>,
}

impl Colours {
    pub fn of(view: &View) -> Self {
        let places = view.map.iter().flat_map(|map| &map.places).filter_map(|place| place.holder.as_ref());
        let pins = || view.map.iter().flat_map(|map| &map.pins);
        let holders = places.chain(pins().map(|pin| &pin.holder)).sorted().dedup().collect_vec();
        // On a map, a player goes by the alliance that his forces are shown under.
        let camps = view.sides().map(|side| {
            let is_his = |id| view.piece(id).is_some_and(|piece| piece.side.as_ref() == Some(&side.id));
            pins().find(|pin| is_his(&pin.piece)).map_or(&side.name, |pin| &pin.holder)
        });
        let camps = camps.collect_vec();
        let shades = share_out(camps.iter().chain(&holders).copied().unique());
        let shade = |camp: &String, nth: usize| {
            let colours = shades.iter().find(|(name, _)| *name == camp);
            colours.and_then(|(_, colours)| colours.get(nth).copied()).unwrap_or(NEUTRAL)
        };
        let sides = view.sides().zip(&camps).enumerate().map(|(place, (side, camp))| {
            (side.id.clone(), shade(camp, camps.iter().take(place).filter(|earlier| *earlier == camp).count()))
        });
        Self {
            sides: sides.collect(),
            holders: holders.iter().map(|name| (name.to_string(), shade(name, 0))).collect(),
        }
    }

    pub fn side(&self, id: Option<&Id>) -> &'static str {
        self.sides.iter().find(|(side, _)| Some(side) == id).map_or(NEUTRAL, |(_, colour)| colour)
    }

    pub fn holder(&self, name: Option<&str>) -> &'static str {
        self.holders().find(|(holder, _)| Some(*holder) == name).map_or(NEUTRAL, |(_, colour)| colour)
    }

    /// Everyone who holds a place or has a force on the map.
    pub fn holders(&self) -> impl Iterator<Item = (&str, &'static str)> {
        self.holders.iter().map(|(holder, colour)| (holder.as_str(), *colour))
    }
}

/// Colours for each name, while they last. The Reds are red, wherever they come in the list.
fn share_out<'a>(names: impl Iterator<Item = &'a String>) -> Vec<(&'a String, [&'static str; 2])> {
    let mut free = PALETTE.to_vec();
    let claim = |name: &'a String| {
        let words = name.to_lowercase();
        let is_called = |colour: &str| words.split([' ', '-']).any(|word| word.trim_end_matches('s') == colour);
        (name, free.iter().position(|[colour, _]| is_called(colour)).map(|place| free.remove(place)))
    };
    let claimed = names.map(claim).collect_vec();
    let mut free = free.into_iter();
    claimed.into_iter().filter_map(|(name, colours)| Some((name, colours.or_else(|| free.next())?))).collect()
}
