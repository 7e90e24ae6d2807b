//! Cards and labels.

use itertools::Itertools;
use minijinja::{Value, context};

use crate::engine::{BLIND, Id, PieceView, View};
use crate::output::html::{Colours, forces};
use crate::output::text::name_of;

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
#[derive(PartialEq)]
struct Label<'a> {
    id: &'a Id,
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
            Some(Label { id: &piece.id, name: &pin.label, within: &side.name })
        }
        None => (piece.in_play && (piece.strength.is_some() || piece.kind == "leader")).then(|| Label {
            id: &piece.id,
            name: if piece.id.is(&piece.name) { "" } else { &piece.name },
            within: &head.unwrap_or(side).name,
        }),
    });
    labels.collect()
}

/// `None` if the side has nothing to label.
pub fn unit_labels(known: &View, public: &View, side: &PieceView) -> Option<Value> {
    let own = labels(known, side);
    let drawn =
        own.iter().map(|label| context! { id => label.id.as_str(), name => label.name, within => label.within });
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
