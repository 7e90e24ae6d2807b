//! Cards and labels.

use std::collections::HashSet;

use itertools::Itertools;
use minijinja::{Value, context};

use crate::engine::{BLIND, CardView, Id, PieceView, View};
use crate::output::html::{Colours, forces};
use crate::output::text::name_of;

/// The cards that everyone knows of, and those that only `known` has.
pub fn open_and_secret_cards<'a>(known: &'a View, public: &View) -> (Vec<&'a CardView>, Vec<&'a CardView>) {
    let open: HashSet<&Id> = public.deck.iter().flat_map(|deck| &deck.cards).map(|card| &card.id).collect();
    known.deck.iter().flat_map(|deck| &deck.cards).partition(|card| open.contains(&card.id))
}

pub fn cards<'a>(cards: impl IntoIterator<Item = &'a CardView>, view: &View, colours: &Colours) -> Value {
    let cards = cards.into_iter().map(|card| {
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
#[derive(PartialEq)]
struct Label<'a> {
    /// A campaign's forces go by their names alone.
    id: Option<&'a Id>,
    name: &'a str,
    within: &'a str,
}

fn labels<'a>(view: &'a View, side: &'a PieceView) -> Vec<Label<'a>> {
    let groups = forces::groups(view, Some(&side.id));
    let pieces =
        groups.iter().flat_map(|group| group.head.iter().chain(&group.members).map(|piece| (*piece, group.head)));
    let labels = pieces.filter_map(|(piece, head)| match &view.map {
        Some(map) => {
            let pin = map.pins.iter().find(|pin| pin.piece == piece.id)?;
            Some(Label { id: None, name: &pin.label, within: &side.name })
        }
        None => (piece.in_play && (piece.strength.is_some() || piece.kind == "leader")).then(|| Label {
            id: Some(&piece.id),
            name: if piece.id.is(&piece.name) { "" } else { &piece.name },
            within: &head.unwrap_or(side).name,
        }),
    });
    labels.collect()
}

/// `None` if the side has nothing to label.
pub fn unit_labels(known: &View, public: &View, side: &PieceView) -> Option<Value> {
    let own = labels(known, side);
    let drawn = own
        .iter()
        .map(|label| context! { id => label.id.map_or("", Id::as_str), name => label.name, within => label.within });
    (!own.is_empty()).then(|| context! { are_secret => own != labels(public, side), each => drawn.collect::<Value>() })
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
