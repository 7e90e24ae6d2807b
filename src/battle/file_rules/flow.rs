//! What steps can do to the turn, and ask about it. A system that has such a turn carries them out.

use super::Span;
use crate::engine::{Dice, Id};

#[derive(Clone, Debug)]
pub enum Flow {
    GoAgain,
    GoFirst,
    EndGo,
    EndTurn,
    KeepDie,
    ReturnHand,
    ShufflePack,
    Reveal,
    /// So many of a card leave the side's hand.
    Spend(Id, u32),
    /// This order replaces any other that a unit has.
    Order(Id),
    /// The side may activate so many more pieces.
    Pick(u32),
    /// These dice are thrown, and become the side's pool.
    Pool(Dice),
    Discard(Span),
}

#[derive(Clone, Debug)]
pub enum Gauge {
    /// The side's place among those whose units have all acted; 0 until they have.
    Finished,
    /// Whether the move or the card is the side's.
    Moving,
    Pool,
    Pack,
    Held(Id),
    /// How many cards have been dealt in this turn: of this kind, or of any.
    Dealt(Option<Id>),
    /// Whether the latest card is of this kind.
    Card(Id),
    Previous(Id),
    /// How many of the latest cards in a row are of this kind.
    Running(Id),
}
