//! What players need to carry on without the laptop.

use itertools::Itertools;
use minijinja::{Value, context};

use crate::engine::{Battle, GridRow, Id, Panel, PanelBody, PieceView, Scenario, View};
use crate::output::html::{self, forces, play};

/// The first sheet, from the table's view.
pub fn state_of_play(view: &View) -> Value {
    let names = |keep: &dyn Fn(&PieceView) -> bool| -> Value {
        view.pieces.iter().filter(|piece| keep(piece)).map(|piece| &piece.name).collect()
    };
    let fields = view.fields.iter().filter(|(_, value)| !value.items().is_empty());
    let settings = view
        .about
        .settings
        .iter()
        .filter(|it| !it.value.items().is_empty())
        .map(|setting| forces::in_words(&setting.name, setting.value.items()));
    context! {
        acting => names(&|piece| view.active.contains(&piece.id)),
        acted => names(&|piece| piece.has_acted && piece.in_play && !view.active.contains(&piece.id)),
        to_come => cards_to_come(view, |_| true),
        fields => fields.map(|(name, value)| forces::in_words(name, value.items())).collect::<Value>(),
        settings => settings.collect::<Value>(),
        ..play::state(view)
    }
}

/// The sheet that players bring to the table for a campaign's battle.
pub fn battle(battle: &Battle) -> Value {
    let Scenario { title, briefing, map, .. } = &battle.scenario;
    context! { title, briefing => html::paragraphs(briefing), sketch => map.lines().collect::<Value>() }
}

/// The cards not yet dealt, in an order that says nothing of the deck's. `None` unless cards are being dealt.
fn cards_to_come(view: &View, listed: impl Fn(&Id) -> bool) -> Option<Value> {
    let deck = view.deck.as_ref().filter(|_| view.phase == "card")?;
    let cards = deck.undealt.iter().filter(|id| listed(id)).dedup_with_count().map(|(copies, id)| {
        let title = deck.cards.iter().find(|card| card.id == *id).map_or(id.as_str(), |card| &card.title);
        if copies == 1 { title.to_owned() } else { format!("{title} ×{copies}") }
    });
    Some(cards.collect())
}

/// What a player knows beyond the first sheet, if anything.
pub fn for_its_owner(own: &View, public: &View) -> Option<Value> {
    let is_public = |id: &Id| public.deck.as_ref().is_some_and(|deck| deck.undealt.contains(id));
    let orders = own.about.orders.iter().map(|(_, orders)| orders).join("\n\n");
    let parts = context! { orders => html::paragraphs(&orders),
    headline => (own.headline != public.headline).then_some(&own.headline),
    due => own.due.iter().filter(|due| !public.due.contains(due)).map(|due| play::due(own, due)).collect::<Value>(),
    reminders => own.reminders.iter().filter(|line| !public.reminders.contains(line)).collect::<Value>(),
    panels => own.panels.iter().filter_map(|panel| play::panel(&beyond(panel, public))).collect::<Value>(),
    to_come => cards_to_come(own, |id| !is_public(id)), };
    let says_more = parts.try_iter().ok()?.any(|name| parts.get_item(&name).is_ok_and(|part| part.is_true()));
    says_more.then_some(parts)
}

/// A panel without the rows or lines that the first sheet has.
fn beyond(panel: &Panel, public: &View) -> Panel {
    let mut panel = panel.clone();
    match (&mut panel.body, public.panels.iter().find(|shown| shown.title == panel.title).map(|shown| &shown.body)) {
        (PanelBody::Grid { rows, .. }, Some(PanelBody::Grid { rows: shown, .. })) => {
            // A campaign's forces are on the roster above.
            let is_on_the_map = |row: &GridRow| {
                public.map.iter().flat_map(|map| &map.pins).any(|pin| row.piece.as_ref() == Some(&pin.piece))
            };
            rows.retain(|row| !shown.contains(row) && !is_on_the_map(row))
        }
        (PanelBody::Lines(lines), Some(PanelBody::Lines(shown))) => lines.retain(|line| !shown.contains(line)),
        (PanelBody::Picture(lines), Some(PanelBody::Picture(shown))) if lines == shown => lines.clear(),
        _ => {}
    }
    panel
}

fn pieces_of<'a>(view: &'a View, side: &'a Id) -> impl Iterator<Item = &'a PieceView> {
    view.pieces.iter().filter(move |piece| piece.side.as_ref() == Some(side))
}

/// Whether a side's roster says more than the table knows.
pub fn has_secrets(known: &View, public: &View, side: &Id) -> bool {
    !pieces_of(known, side).eq(pieces_of(public, side))
}

/// What each marker on a side's pieces does.
pub fn marker_effects(view: &View, side: &Id) -> Value {
    let markers = pieces_of(view, side).filter(|piece| piece.in_play).flat_map(|piece| &piece.markers);
    let explained = markers.filter(|marker| !marker.effect.is_empty()).unique_by(|marker| &marker.name);
    explained.map(|marker| context! { name => &marker.name, effect => &marker.effect }).collect()
}

/// What each of a side's blinds hides, for those that the viewer can see under.
pub fn key_to_blinds(view: &View, side: &Id) -> Value {
    let members = view.pieces.iter().filter(|piece| piece.in_play).into_group_map_by(|piece| piece.parent.as_ref());
    let hidden =
        pieces_of(view, side).filter(|piece| piece.in_play && piece.alias.as_ref().is_some_and(|id| *id != piece.id));
    let entries = hidden.sorted_by_key(|piece| &piece.alias).map(|piece| {
        let members = members.get(&Some(&piece.id)).into_iter().flatten().map(|member| member.id.as_str());
        context! { members => members.collect::<Value>(), ..forces::piece(view, piece) }
    });
    entries.collect()
}
