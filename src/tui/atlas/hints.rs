//! The map's keys, for the key bar and help.

use super::selection::Selection;
use crate::engine::Map;
use crate::engine::text::percent;
use crate::tui::{KeyHint, OpenGame, game};

/// The game's keys that are worth a place on the map's key bar.
const URGENT: [&str; 2] = ["B", "t"];

pub fn on_the_map(open_game: &OpenGame, map: &Map, selection: &Selection) -> Vec<KeyHint> {
    let key = |key: &str, label: &str, help: &str| KeyHint::new(key, label).explained(help);
    let enter = match (selection.route(), selection.next_here(map)) {
        (Some((_, route)), _) => Some(key("Enter", &format!("go ({})", percent(route.chance)), "march to the cursor")),
        (None, Some(_)) => Some(key("Enter", "choose", "choose a force at the cursor")),
        (None, None) => None,
    };
    let goals = selection.routes().first().map(|_| key("1-9", "where to", "point at a destination"));
    let forces = map.pins.first().map(|_| key("Tab", "force", "choose the next force"));
    let own = [
        key("Esc", "back", "close the map; so does g"),
        key("/", "find", "find a place or a force by name"),
        key("+-", "zoom", "zoom in and out; so does the mouse's wheel"),
        key("0", "all", "show the whole map"),
        key("Arrows", "move", "move the cursor from place to place; so does a click"),
        key("HJKL", "pan", "pan west, south, north and east; so do Home, PgDn, PgUp, End and dragging"),
        KeyHint::new("[ ]", "the previous and the next destination").minor(),
        KeyHint::new("Backspace", "choose no force").minor(),
    ];
    let of_the_game = game::hints(open_game).into_iter().filter(|hint| own.iter().all(|taken| taken.key != hint.key));
    let (urgent, others): (Vec<_>, Vec<_>) = of_the_game.partition(|hint| URGENT.contains(&hint.key.as_str()));
    let others = others.into_iter().map(|hint| if hint.key == "Space" { hint } else { hint.minor() });
    enter.into_iter().chain(goals).chain(urgent).chain(forces).chain(own).chain(others).collect()
}

pub fn in_the_finder() -> Vec<KeyHint> {
    let keys = [("a-z", "find"), ("↑↓", "move"), ("Enter", "show it"), ("Esc", "close")];
    keys.map(|(key, label)| KeyHint::new(key, label)).into()
}
