//! The event deck.

use super::Cx;
use super::data::Event;
use super::pieces::Player;
use super::secrets::{announce, confide};
use super::turn::SECTION;
use crate::engine::{Audience, Id, Seen, Stop};

/// Deals a player one of the cards that are neither held nor discarded.
pub fn draw(cx: &mut Cx, player: &Id) -> Result<(), Stop> {
    if stock(cx).is_empty() && !cx.campaign().discards.is_empty() {
        cx.campaign_mut().discards.clear();
        announce(cx, SECTION, "The event cards that have been played are shuffled for a new deck.");
    }
    let (stock, drawn) = (stock(cx), cx.campaign().events_drawn);
    let place = cx.stream(format_args!("event {drawn}")).below(stock.len() as u32);
    let Some(card) = stock.get(place as usize).copied() else {
        announce(cx, SECTION, "Every event card is in a hand, so none is drawn.");
        return Ok(());
    };
    cx.campaign_mut().events_drawn = drawn.saturating_add(1);
    let hand = &mut cx.edit::<Player>(player)?.hand;
    hand.push(card);
    hand.sort();
    cx.saw(Seen::Cards);
    announce(cx, SECTION, format_args!("{} draws an event card.", cx.title_of(player)));
    confide(cx, Audience::player(player), SECTION, format_args!("It is {}: {}.", card.title(), card.effect()));
    Ok(())
}

fn stock(cx: &Cx) -> Vec<Event> {
    let left = cx.tables().decks.events.iter().flat_map(|(card, copies)| {
        let held = cx.all::<Player>().flat_map(|player| &player.hand).filter(|held| *held == card).count();
        let played = cx.campaign().discards.get(card).copied().unwrap_or(0);
        std::iter::repeat_n(*card, (copies.saturating_sub(played) as usize).saturating_sub(held))
    });
    left.collect()
}
