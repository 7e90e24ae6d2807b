//! The event deck, and the hands that are drawn from it.

use super::data::Event;

use super::pieces::{Force, Player};
use super::secrets::{announce, confide, in_private};
use super::{Cx, Theatre, section};
use crate::engine::{Audience, CardView, Id, NotPlayed, Seen, text};

/// Deals a player one of the cards that are neither held nor discarded.
pub fn draw(cx: &mut Cx, player: &Id) -> Result<(), NotPlayed> {
    if stock(cx).is_empty() && !cx.campaign().discards.is_empty() {
        cx.campaign_mut().discards.clear();
        announce(cx, section::EVENTS, "The event cards that have been played are shuffled for a new deck.");
    }
    let (stock, drawn) = (stock(cx), cx.campaign().events_drawn);
    let place = cx.stream(format_args!("event {drawn}")).below(stock.len() as u32);
    let Some(card) = stock.get(place as usize).copied() else {
        announce(cx, section::EVENTS, "Every event card is in a hand, so none is drawn.");
        return Ok(());
    };
    cx.campaign_mut().events_drawn = drawn.saturating_add(1);
    let hand = &mut cx.edit::<Player>(player)?.hand;
    hand.push(card);
    hand.sort();
    cx.saw(Seen::Cards);
    announce(cx, section::EVENTS, format_args!("{} draws an event card.", cx.title_of(player)));
    confide(cx, Audience::player(player), section::EVENTS, format_args!("It is {}: {}.", card.title(), card.effect()));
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

pub fn discard(cx: &mut Cx, player: &Id, card: Event) -> Result<(), NotPlayed> {
    in_private(cx, &Audience::player(player))?;
    if !cx.get::<Player>(player)?.hand.contains(&card) {
        cx.forbid(section::EVENTS, format_args!("{player} does not hold {}", card.title()))?;
    }
    spend(cx, player, card)
}

/// Takes a card from a hand. Everyone sees it but Logistics, which would tell them of the test.
fn spend(cx: &mut Cx, player: &Id, card: Event) -> Result<(), NotPlayed> {
    let hand = &mut cx.edit::<Player>(player)?.hand;
    if let Some(place) = hand.iter().position(|held| *held == card) {
        hand.remove(place);
    }
    let played = cx.campaign_mut().discards.entry(card).or_default();
    *played = played.saturating_add(1);
    let to = if card == Event::Logistics { Audience::player(player) } else { Audience::All };
    confide(cx, to, section::EVENTS, format_args!("{} plays {}.", cx.title_of(player), card.title()));
    Ok(())
}

/// Plays a card from a force's player's hand, if its standing orders allow that. Returns whether it did.
pub fn spend_to_orders(cx: &mut Cx, force: &Force, card: Event) -> Result<bool, NotPlayed> {
    let is_allowed = force.orders.as_ref().is_some_and(|orders| orders.play.contains(&card));
    let plays = is_allowed && cx.get::<Player>(&force.player())?.hand.contains(&card);
    if plays {
        spend(cx, &force.player(), card)?;
    }
    Ok(plays)
}

/// Every card of the deck, for printing.
pub fn printed(world: &Theatre) -> Vec<CardView> {
    let copies =
        world.tables().decks.events.iter().flat_map(|(card, copies)| std::iter::repeat_n(card, *copies as usize));
    let face = |card: &Event| CardView {
        id: card.word().into(),
        title: card.title().to_owned(),
        side: None,
        text: format!("{}.", text::capitalised(card.effect())),
    };
    copies.map(face).collect()
}
