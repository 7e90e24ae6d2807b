//! Cards that players keep until they choose to play them.

use serde::{Deserialize, Serialize};

use crate::battle::Card;
use crate::engine::{Id, Refusal, is_default, text};

/// Both sides' hands. A card's id says whose it is.
#[serde_with::apply(_ => #[serde(default, skip_serializing_if = "is_default")])]
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Hands {
    held: Vec<Id>,
    /// Played in this turn, and so out of the deck until the next.
    played: Vec<Id>,
}

impl Hands {
    pub fn count(&self, card: &Id) -> usize {
        self.held.iter().filter(|held| *held == card).count()
    }

    /// Sets aside the copies of a card that are held or have just been played.
    pub fn set_aside(&self, card: Card) -> Card {
        let out = self.held.iter().chain(&self.played).filter(|out| **out == card.id).count();
        let set_aside = out.min(card.copies as usize) as u32;
        Card { copies: card.copies - set_aside, set_aside, ..card }
    }

    pub fn take(&mut self, card: &Id) {
        self.held.push(card.clone());
    }

    pub fn play(&mut self, card: &Id) -> Result<(), Refusal> {
        let unknown = || text::unknown("card in a hand called", card.as_str(), self.held.iter().map(Id::as_str));
        let place = self.held.iter().position(|held| held == card).ok_or_else(|| Refusal::new(unknown()))?;
        self.played.push(self.held.remove(place));
        Ok(())
    }

    /// Gives up a copy of a card that goes back into the deck, whether it is still held or has been played.
    pub fn give_back(&mut self, card: &Id) {
        for pile in [&mut self.held, &mut self.played] {
            if let Some(place) = pile.iter().rposition(|out| out == card) {
                pile.remove(place);
                return;
            }
        }
    }

    pub fn return_played(&mut self) {
        self.played.clear();
    }
}
