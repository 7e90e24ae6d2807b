//! The activation deck, or bag.

use itertools::Itertools;
use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};

use super::{Sequence, Tabletop, TurnState};
use crate::engine::work::Work;
use crate::engine::{Audience, Cx, Id, Position, Refusal, Viewer, World, is_default, text};

/// What others see of a secret card.
pub const BLANK: &str = "blank";

/// A card, as the system describes it for the present state of the game.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Card {
    pub id: Id,
    pub title: String,
    /// What players do when it is dealt.
    pub text: String,
    pub side: Option<Id>,
    pub copies: u32,
    /// Further copies that are out of the deck for now, as in a hand. They are printed all the same.
    pub set_aside: u32,
    /// The pieces whose activation begins with it.
    pub activates: Vec<Id>,
    /// A card that is not live is passed over, with no public trace.
    pub live: bool,
    /// It ends the turn.
    pub stops: bool,
    /// Others see a blank card.
    pub to: Audience,
}

impl Card {
    pub fn new(id: Id, title: impl ToString, side: Option<&Id>) -> Self {
        Work::Heavy.count(1);
        Self {
            id,
            title: title.to_string(),
            text: String::new(),
            side: side.cloned(),
            copies: 1,
            set_aside: 0,
            activates: Vec::new(),
            live: true,
            stops: false,
            to: Audience::All,
        }
    }

    pub fn text(self, text: impl ToString) -> Self {
        Self { text: text.to_string(), ..self }
    }

    pub fn live_if(self, live: bool) -> Self {
        Self { live, ..self }
    }

    /// It activates these pieces, and is live only if there are any.
    pub fn activating(self, pieces: Vec<Id>) -> Self {
        Self { live: !pieces.is_empty(), activates: pieces, ..self }
    }
}

#[serde_with::apply(_ => #[serde(default, skip_serializing_if = "is_default")])]
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Deck {
    /// In the order in which they will come.
    pub undealt: Vec<Id>,
    /// Dealt or passed over in this turn.
    pub drawn: Vec<Id>,
    pub shuffles: u32,
}

impl<R: Tabletop> World<'_, R> {
    /// The undealt cards that would not be passed over, in order.
    pub(super) fn live_among(&self, cards: &[Card]) -> Vec<Id> {
        let live: FxHashSet<&Id> = cards.iter().filter(|card| card.live).map(|card| &card.id).collect();
        self.turn_state().deck.undealt.iter().filter(|id| live.contains(id) || id.is(BLANK)).cloned().collect()
    }

    /// The cards that have been dealt or passed over, without those of pieces that are not `known`, or any secret one.
    pub(super) fn drawn_known_to(&self, known: &Position<R>) -> Vec<Id> {
        let drawn = &self.turn_state().deck.drawn;
        let cards = if drawn.is_empty() { Vec::new() } else { R::cards(&World::new(self.setup, known)) };
        let open: FxHashSet<&Id> = cards.iter().filter(|card| card.to == Audience::All).map(|card| &card.id).collect();
        drawn.iter().filter(|id| open.contains(id)).cloned().collect()
    }

    /// Whether everyone knows that there is such a card.
    pub(super) fn is_public_card(&self, id: &Id) -> bool {
        let public = super::blinds::known_to(self, &Viewer::Table);
        R::cards(&World::new(self.setup, &public)).iter().any(|card| card.id == *id && card.to == Audience::All)
    }

    pub(super) fn has_cards(&self) -> bool {
        matches!(R::sequence(self), Sequence::Cards { .. })
    }

    pub(super) fn require_cards(&self) -> Result<(), Refusal> {
        if self.has_cards() { Ok(()) } else { Err(Refusal::new("this game has alternate moves, and no cards")) }
    }

    /// The deck as a viewer may know it: which cards are left, but not their order.
    pub(super) fn deck_known_to(&self, cards: &[Card], viewer: &Viewer) -> Deck {
        let mut undealt = self.live_among(cards).iter().map(shown_to(viewer, cards)).collect_vec();
        undealt.sort();
        Deck { undealt, ..Deck::default() }
    }
}

/// Gives the id under which a viewer knows each card.
pub(super) fn shown_to(viewer: &Viewer, cards: &[Card]) -> impl Fn(&Id) -> Id {
    let hidden: FxHashSet<&Id> = cards.iter().filter(|card| !card.to.includes(viewer)).map(|card| &card.id).collect();
    move |id| if hidden.contains(id) { Id::new(BLANK) } else { id.clone() }
}

fn every_copy(cards: &[Card]) -> impl Iterator<Item = &Id> {
    cards.iter().flat_map(|card| std::iter::repeat_n(&card.id, card.copies as usize))
}

impl<R: Tabletop> Cx<'_, R> {
    /// Gathers every card for a new turn.
    pub(super) fn gather_deck(&mut self) {
        let undealt = every_copy(&R::cards(self)).cloned().collect();
        self.turn_state_mut().deck = Deck { undealt, drawn: Vec::new(), shuffles: 0 };
        self.shuffle();
    }

    /// Each card draws its own lot, so the order of the public cards says nothing of the hidden ones.
    pub fn shuffle(&mut self) {
        let TurnState { turn, turns_repeated, deck, .. } = self.turn_state();
        let turn = if *turns_repeated == 0 { turn.to_string() } else { format!("{turn}/{turns_repeated}") };
        let copies = deck
            .undealt
            .iter()
            .sorted()
            .dedup_with_count()
            .flat_map(|(count, id)| (0..count).map(move |copy| (id, copy)));
        let undealt = copies.sorted_by_cached_key(|(id, copy)| {
            self.stream(format_args!("deck {turn} {} {id} {copy}", deck.shuffles)).number()
        });
        let undealt = undealt.map(|(id, _)| id.clone()).collect();
        let deck = &mut self.turn_state_mut().deck;
        (deck.undealt, deck.shuffles) = (undealt, deck.shuffles + 1);
    }

    /// Shuffles in the cards that have come into being since the turn began.
    pub(super) fn admit_new_cards(&mut self) {
        let (cards, deck) = (R::cards(self), &self.turn_state().deck);
        let mut present = deck.undealt.iter().chain(&deck.drawn).cloned().counts();
        let new = every_copy(&cards)
            .filter(|id| present.get_mut(*id).filter(|count| **count > 0).map(|count| *count -= 1).is_none());
        for id in new.collect_vec() {
            self.shuffle_in(id);
        }
    }

    fn shuffle_in(&mut self, id: &Id) {
        let places = self.turn_state().deck.undealt.len() as u32 + 1;
        let place = self.stream(format_args!("new card {} {id} {places}", self.turn_state().turn)).below(places);
        self.turn_state_mut().deck.undealt.insert(place as usize, id.clone());
    }

    /// Shuffles at a player's word, and says so if that may undo what somebody knew.
    pub(super) fn shuffle_again(&mut self) {
        if self.is_deck_known() {
            let warning = "The next card had been seen and taken back, and this shuffle may change it.";
            self.with_audience(Audience::All, |cx| cx.caution("", warning));
        }
        self.shuffle();
    }

    /// Shuffles a card that has been drawn back among those to come.
    pub(super) fn put_back(&mut self, id: &Id) {
        if let Some(place) = self.turn_state().deck.drawn.iter().rposition(|drawn| drawn == id) {
            let deck = &mut self.turn_state_mut().deck;
            deck.undealt.push(deck.drawn.remove(place));
            self.shuffle_again();
        }
    }

    /// Takes the next live card, or the one that a real deck gave. `None` when the deck has run out.
    pub(super) fn draw(&mut self, named: Option<&Id>) -> Result<Option<Card>, Refusal> {
        let earlier = self.earlier_card();
        if named.is_none()
            && let Some(card) = self.top_card()
            && earlier.as_ref().is_none_or(|earlier| earlier.as_ref() == Some(&card.id))
        {
            self.take_through(Some(&card.id));
            self.record_card(Some(&card.id));
            return Ok(Some(card));
        }
        let cards = R::cards(self);
        let live = self.live_among(&cards);
        let shown = shown_to(self.viewer(), &cards);
        let id = match (named, earlier) {
            (Some(named), _) => {
                let id = live.iter().find(|id| shown(id) == *named).ok_or_else(|| {
                    let known = live.iter().map(|id| shown(id).to_string()).sorted().dedup();
                    Refusal::new(text::unknown("card still to be dealt called", named.as_str(), known))
                })?;
                self.take_out(id)
            }
            (None, Some(Some(earlier))) if !live.contains(&earlier) => {
                let card = shown(&earlier);
                return Err(Refusal::new(format!("the card `{card}`, which it dealt, is no longer to be dealt")));
            }
            (None, Some(Some(earlier))) if live.first() != Some(&earlier) => self.take_out(&earlier),
            (None, Some(None)) if !live.is_empty() => {
                let missed = text::listed(live.iter().map(shown_to(&Viewer::Table, &cards)).sorted(), "and");
                self.caution("", format_args!("The turn ended without dealing {missed}."));
                self.take_through(None)
            }
            (None, _) => self.take_through(live.first()),
        };
        self.record_card(id.as_ref());
        Ok(cards.iter().find(|card| Some(&card.id) == id.as_ref()).cloned())
    }

    /// The next live card, if the system can describe it, and those above it, one by one.
    fn top_card(&self) -> Option<Card> {
        self.turn_state().deck.undealt.iter().map_while(|id| R::card(self, id)).find(|card| card.live)
    }

    /// Takes one card from wherever it lies.
    fn take_out(&mut self, id: &Id) -> Option<Id> {
        let deck = &mut self.turn_state_mut().deck;
        let place = deck.undealt.iter().position(|undealt| undealt == id)?;
        Some(deck.drawn.push_mut(deck.undealt.remove(place)).clone())
    }

    /// Takes a card and passes over those before it; with `None`, over them all.
    fn take_through(&mut self, id: Option<&Id>) -> Option<Id> {
        let deck = &mut self.turn_state_mut().deck;
        let through = deck.undealt.iter().position(|it| Some(it) == id).map_or(deck.undealt.len(), |place| place + 1);
        deck.drawn.extend(deck.undealt.drain(..through));
        id.cloned()
    }
}
