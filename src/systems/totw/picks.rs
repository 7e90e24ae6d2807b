//! What the dialogs of several chapters offer.

use std::ops::Deref;

use super::prelude::*;

/// A piece under the id that everyone knows it by.
pub fn pick(piece: &Base) -> Pick {
    let name = piece.name.as_deref().unwrap_or_default();
    let label = match piece.sight {
        Sight::Masked => piece.name.as_deref().unwrap_or("blind").to_owned(),
        Sight::Blind(_) => format!("blind: {}", piece.title()),
        _ if piece.full > 0 => format!("{}/{} {name}", piece.strength, piece.full).trim_end().to_owned(),
        _ => name.to_owned(),
    };
    Pick::new(piece.handle()).label(label)
}

pub fn among<'p, T: Deref<Target = Base> + 'p>(pieces: impl IntoIterator<Item = &'p Rc<T>>) -> Suggestion {
    Suggestion::among(pieces.into_iter().map(|piece| pick(piece)))
}

/// These pieces by their own ids, with those whose go it is first, and starting from the first.
pub fn likeliest<'p, T: Deref<Target = Base> + 'p>(
    world: &World,
    pieces: impl IntoIterator<Item = &'p Rc<T>>,
) -> Suggestion {
    let pieces = pieces.into_iter().sorted_by_key(|piece| !world.is_acting(piece)).collect_vec();
    let picks = pieces.iter().map(|piece| Pick { value: piece.id.to_string(), ..pick(piece) });
    Suggestion::among(picks).starting_at(pieces.first().map(|piece| &piece.id))
}

/// Rows for these units, with those of the first one's command ticked.
pub fn rows_of(units: &[&Rc<Unit>]) -> Suggestion {
    let first_command = units.first().and_then(|unit| unit.parent.as_ref());
    let ticked = units.iter().filter(|unit| unit.parent.as_ref() == first_command);
    among(units.iter().copied()).ticking(ticked.map(|unit| &unit.base))
}

pub fn irrelevant() -> Suggestion {
    Suggestion::relevant_if(false)
}

/// Open, soft, hard, bunker and woods.
pub const COVER_KEYS: &str = "oshuw";

pub fn covers(remembered: Option<Cover>) -> Suggestion {
    let keyed = |(cover, key)| Pick::new(cover).key(key);
    Suggestion::among(Cover::ALL.iter().zip(COVER_KEYS.chars()).map(keyed)).starting_at(remembered)
}

/// Numbers from `most` down to `least`, starting from the first.
pub fn counts(least: u32, most: u32) -> Suggestion {
    const LONGEST_LIST: usize = 10;
    Suggestion::among((least..=most).rev().take(LONGEST_LIST).map(Pick::new)).starting_at(Some(most))
}

/// The side whose card or move it is, or else both.
pub fn present_side(world: &World) -> Suggestion {
    let present = world.turn_state().side.as_ref();
    among(world.all::<Side>().filter(|side| present.is_none_or(|present| side.id == *present))).starting_at(present)
}

/// Whether the game has, or had, a unit of this sort.
pub fn fields_any(world: &World, test: impl Fn(&Unit) -> bool) -> bool {
    world.all::<Unit>().any(|unit| test(unit))
}

/// Hidden in a game with no use for the verb; otherwise disabled until some piece is `ready`.
pub fn offer_for<'p, T: 'p>(
    useful: bool,
    ready: impl IntoIterator<Item = &'p Rc<T>>,
    why_not: &str,
    timely: impl Fn(&T) -> bool,
) -> Offer {
    if !useful {
        return Offer::Hidden;
    }
    let mut ready = ready.into_iter().peekable();
    match ready.peek() {
        None => Offer::Disabled(why_not.to_owned()),
        Some(_) => Offer::timely_if(ready.any(|piece| timely(piece))),
    }
}

/// The first of the units that a line names, if it has got that far.
pub fn first_unit(world: &World, ids: &[Id]) -> Option<Rc<Unit>> {
    world.find(ids.first()?)
}
