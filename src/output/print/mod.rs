//! The printout: sheets to play from, and cards and labels to cut out.
//!
//! The first sheet and the blind labels are drawn from the table's view, so that they can lie face up.

mod cutouts;
mod sheets;

use minijinja::{Error, Value, context};

use super::html::{self, Colours, forces, ground, map};
use crate::engine::{BLIND, Game, Id, View, Viewer};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Origin {
    Save,
    /// Its blinds have no neutral ids yet: each game draws its own.
    Scenario,
}

pub fn write(game: &dyn Game, viewer: &Viewer, origin: Origin) -> Result<String, Error> {
    let look = |viewer: &Viewer| match origin {
        Origin::Save => game.view(viewer),
        Origin::Scenario => before_any_game(game.view(viewer)),
    };
    let (known, public) = (look(viewer), look(&Viewer::Table));
    let colours = Colours::of(&known);
    let (open_cards, secret_cards) = cutouts::open_and_secret_cards(&known, &public);
    let cards_of = |side: Option<&Id>| {
        cutouts::cards(secret_cards.iter().copied().filter(|card| card.side.as_ref() == side), &known, &colours)
    };
    let sides = known.sides().map(|side| {
        let owner = Viewer::Player(side.id.clone());
        let own = (*viewer == Viewer::Umpire || *viewer == owner)
            .then(|| sheets::for_its_owner(&look(&owner), &public))
            .flatten();
        context! {
                    roster => forces::roster(&known, side, &colours),
                    is_secret => own.is_some() || sheets::has_secrets(&known, &public, &side.id),
                    effects => sheets::marker_effects(&known, &side.id),
                    own,
                    key => sheets::key_to_blinds(&known, &side.id),
                    cards => cards_of(Some(&side.id)),
        labels => cutouts::unit_labels(&known, &public, side),
                }
    });
    let parts = context! {
            about => html::about(&public),
            is_game => origin == Origin::Save,
            has_secrets => known.has_secrets,
            play => sheets::state_of_play(&public),
            map => map::drawing(&public),
        ground => ground::of(&public),
            scenery => forces::scenery(&public),
            sides => sides.collect::<Value>(),
            battles => public.battles.iter().map(sheets::battle).collect::<Value>(),
    cards => cutouts::cards(open_cards, &known, &colours),
    umpires_cards => cards_of(None),
    events => cutouts::cards(&public.event_cards, &public, &colours),
            blinds => cutouts::blind_labels(&public, &colours),
        };
    html::render("print.html", parts)
}

/// The view without what belongs to one game of a scenario and not to another.
fn before_any_game(mut view: View) -> View {
    view.pieces.retain(|piece| piece.kind != BLIND);
    for piece in &mut view.pieces {
        if let Some(alias) = piece.alias.take() {
            piece.summary = piece.summary.replace(&format!("the blind {alias}"), "a blind").replace(alias.as_str(), "");
        }
    }
    view.ground.iter_mut().for_each(|ground| ground.counters.clear());
    View { panels: Vec::new(), reminders: Vec::new(), due: Vec::new(), ..view }
}
