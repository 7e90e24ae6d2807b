//! Which colour stands for whom. The styles have a class for each.

use itertools::Itertools;

use crate::engine::{Id, View};

const PALETTE: [&str; 6] = ["blue", "red", "green", "gold", "purple", "teal"];
const NEUTRAL: &str = "grey";

pub struct Colours {
    sides: Vec<(Id, &'static str)>,
    holders: Vec<(String, &'static str)>,
}

impl Colours {
    pub fn of(view: &View) -> Self {
        let names = view.sides().map(|side| format!("{} {}", side.id, side.name)).collect_vec();
        let sides = view.sides().map(|side| side.id.clone()).zip(share_out(&names)).collect_vec();
        let places = view.map.iter().flat_map(|map| &map.places).filter_map(|place| place.holder.clone());
        let pins = view.map.iter().flat_map(|map| &map.pins).map(|pin| pin.holder.clone());
        let holders = places.chain(pins).sorted().dedup().collect_vec();
        // A holder is a side, or else an alliance of several.
        let as_sides =
            holders.iter().map(|holder| Some(sides.get(view.sides().position(|side| side.name == *holder)?)?.1));
        let colours = as_sides.collect::<Option<Vec<_>>>().unwrap_or_else(|| share_out(&holders));
        Self { sides, holders: holders.into_iter().zip(colours).collect() }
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

/// A colour for each name. The Reds are red, wherever they come in the list.
fn share_out(names: &[String]) -> Vec<&'static str> {
    let mut free = PALETTE.to_vec();
    let mut claim = |name: &String| {
        let name = name.to_lowercase();
        let is_called = |colour: &&str| name.split([' ', '-']).any(|word| word.trim_end_matches('s') == *colour);
        free.iter().position(is_called).map(|place| free.remove(place))
    };
    let claimed = names.iter().map(&mut claim).collect_vec();
    let mut free = free.into_iter();
    claimed.into_iter().map(|colour| colour.or_else(|| free.next()).unwrap_or(NEUTRAL)).collect()
}
