//! Cards and labels.

use itertools::Itertools;
use minijinja::{Value, context};

use crate::engine::{BLIND, Id, View};
use crate::output::html::{Colours, forces, name_of};

pub fn cards(view: &View, colours: &Colours) -> Value {
    let cards = view.deck.iter().flat_map(|deck| &deck.cards).map(|card| {
        context! {
            id => card.id.as_str(),
            title => &card.title,
            text => &card.text,
            side => card.side.as_ref().map(|side| name_of(view, side)),
            colour => colours.side(card.side.as_ref()),
        }
    });
    cards.collect()
}

/// A label for each thing that stands on the table, or a counter for each force on a campaign's map.
pub fn unit_labels(view: &View, side: &Id) -> Value {
    let labels = forces::groups(view, Some(side)).into_iter().flat_map(|group| {
        let command = group.head.filter(|_| view.map.is_none());
        let pieces = group.head.into_iter().chain(group.members).filter(|piece| match &view.map {
            Some(map) => map.pins.iter().any(|pin| pin.piece == piece.id),
            None => piece.in_play && (piece.strength.is_some() || piece.kind == "leader"),
        });
        pieces.map(move |piece| context! { command => command.map(|head| &head.name), ..forces::piece(view, piece) })
    });
    labels.collect()
}

/// From the table's view, in which a real blind and a blank look alike.
pub fn blind_labels(public: &View, colours: &Colours) -> Value {
    let blinds = public.pieces.iter().filter(|piece| piece.kind == BLIND && piece.in_play);
    let labels = blinds.sorted_by_key(|blind| (&blind.side, &blind.id)).map(|blind| {
        context! {
            id => blind.id.as_str(),
            side => blind.side.as_ref().map(|side| name_of(public, side)),
            colour => colours.side(blind.side.as_ref()),
        }
    });
    labels.collect()
}
