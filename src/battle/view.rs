//! The part of a view that is the same in every system.

use itertools::Itertools;

use super::deck::BLANK;
use super::{Base, Card, HasBase, MarkerSpec, Sequence, Sight, Tabletop};
use crate::engine::{
    About, BLIND, CardView, DeckView, DueView, GamePiece, Line, MarkerView, PieceView, Strength, View, Viewer, World,
};

/// For [`Rules::view`](crate::engine::Rules::view), which then adds its panels and reminders.
pub fn view<R: Tabletop>(world: &World<R>, viewer: &Viewer) -> View {
    let turn_state = world.turn_state();
    let markers = R::markers(world.tables());
    let cards = R::cards(world);
    let dealt = turn_state.card.as_ref().filter(|_| world.in_phase(super::CARD));
    let card = cards.iter().find(|card| Some(&card.id) == dealt);
    let next = Line::new("next");
    View {
        about: About { victory: world.victory_rule(), ..About::default() },
        turn: turn_state.turn,
        phase: turn_state.phase.clone(),
        side: turn_state.side.clone(),
        card: turn_state.card.clone(),
        headline: match (card, dealt) {
            (Some(card), _) => card.title.clone(),
            (None, Some(id)) if id.is(BLANK) => "Blank card".to_owned(),
            (None, Some(id)) => world.title_of(id),
            (None, None) => world.phase_heading(),
        },
        caption: card.map(|card| card.text.clone()).unwrap_or_default(),
        active: turn_state.active.clone(),
        deck: matches!(R::sequence(world), Sequence::Cards { .. }).then(|| deck(world, &cards, viewer)),
        due: turn_state
            .due
            .iter()
            .map(|due| DueView { line: due.line(), why: due.why.clone(), lapses: world.lapses(due) })
            .collect(),
        next: if R::HAS_IDLE_PHASES && !world.has_cards() { next.key("skip", "yes") } else { next },
        is_idle: world.is_idle(),
        standing: world.standing(),
        over: world.outcome(),
        ground: super::ground::view(world),
        has_secrets: world.pieces().any(|piece| piece.sight != Sight::Seen && piece.is_active()),
        pieces: world.pieces().map(|piece| piece_view(world, piece, &markers)).collect(),
        ..View::default()
    }
}

fn deck<R: Tabletop>(world: &World<R>, cards: &[Card], viewer: &Viewer) -> DeckView {
    // In anyone else's state the deck already holds only the live cards.
    let to_come =
        if *viewer == Viewer::Umpire { world.live_among(cards) } else { world.turn_state().deck.undealt.clone() };
    let printed = cards.iter().flat_map(|card| {
        let face = CardView {
            id: card.id.clone(),
            title: card.title.clone(),
            side: card.side.clone(),
            text: card.text.clone(),
        };
        std::iter::repeat_n(face, card.copies.saturating_add(card.set_aside) as usize)
    });
    DeckView {
        left: to_come.len(),
        undealt: to_come.iter().sorted().cloned().collect(),
        order: (*viewer == Viewer::Umpire).then_some(to_come),
        cards: printed.collect(),
    }
}

fn piece_view<R: Tabletop>(world: &World<R>, piece: &R::Piece, markers: &[MarkerSpec]) -> PieceView {
    let mut view = PieceView {
        id: piece.id.clone(),
        kind: if piece.sight == Sight::Masked { BLIND } else { piece.kind() },
        name: piece.title().to_owned(),
        alias: Base::alias(piece).cloned(),
        nickname: Base::alias(piece).and_then(|alias| world.turn_state().nicknames.get(alias)).cloned(),
        side: piece.side.clone(),
        parent: piece.parent.clone(),
        status: piece.status.word(),
        in_play: piece.is_active(),
        has_acted: piece.acted,
        at: world.keeps_positions().then(|| world.whereabouts(piece)).flatten(),
        strength: (piece.full > 0).then_some(Strength { left: piece.strength, full: piece.full }),
        markers: marker_views(world, piece, markers),
        fields: world.setup.kind(piece.kind()).map(|kind| kind.values(piece.clone())).unwrap_or_default(),
        ..PieceView::default()
    };
    if piece.seat().is_none() {
        R::describe(world, piece, &mut view);
    }
    view
}

fn marker_views<R: Tabletop>(world: &World<R>, piece: &Base, specs: &[MarkerSpec]) -> Vec<MarkerView> {
    // The amounts of one marker may end at different times; the latest placed is shown.
    let views = piece.markers.iter().rev().unique_by(|marker| &marker.name).map(|marker| {
        let spec = specs
            .iter()
            .find(|spec| spec.name == marker.name)
            .cloned()
            .unwrap_or_else(|| MarkerSpec::players_own(&marker.name));
        MarkerView {
            name: marker.name.clone(),
            amount: piece.amount(&spec),
            sign: spec.sign,
            effect: spec.effect,
            until: world.until(piece, &marker.ends),
        }
    });
    views.sorted_by(|a, b| a.name.cmp(&b.name)).collect()
}
