//! The deck or bag: which cards this game has, and how each stands.

use super::file::{CardRule, Counted};
use super::pieces::Piece;
use super::{Custom, activation};
use crate::battle::file_rules::{FileRules, OwnerKind};
use crate::battle::{CARD, Card};
use crate::engine::{GamePiece, Id, World, limits};

/// A card of this game, with the rule that made it.
pub struct Printed<'r> {
    pub card: Card,
    pub rule: &'r CardRule,
    /// The piece that it stands for.
    pub piece: Option<Id>,
}

pub fn deck<'r>(world: &World<'r, Custom>) -> Vec<Printed<'r>> {
    let mut deck = Vec::new();
    for rule in world.tables().cards() {
        let mut add = |card, piece| deck.push(Printed { card: as_it_stands(world, rule, card), rule, piece });
        if rule.owner_kind == OwnerKind::Nobody {
            add(Card { copies: rule.copies, ..Card::new(rule.id.clone(), title(rule), None) }, None);
        }
        for piece in world.present(rule.owner_kind) {
            let card = match rule.owner_kind {
                OwnerKind::Side => side_card(world, rule, piece),
                _ => own_card(world, rule, piece),
            };
            add(card, Some(piece.id.clone()));
        }
    }
    deck
}

fn title(rule: &CardRule) -> &str {
    if rule.name.is_empty() { rule.id.as_str() } else { &rule.name }
}

fn side_card(world: &World<Custom>, rule: &CardRule, side: &Piece) -> Card {
    let sets = rule.one_per.map_or(1, |owner_kind| {
        // The die of a piece that has acted is out of the bag, even if the piece has fallen since.
        let pieces = world.pieces().filter(|piece| piece.is_of(&side.id) && piece.kind() == owner_kind.kind());
        pieces.filter(|piece| Custom::is_present(world, piece) || activation::has_acted(world, piece)).count()
    });
    let copies = (rule.copies as usize).saturating_mul(sets).min(limits::PIECES) as u32;
    let title = format!("{}: {}", side.title(), title(rule));
    Card { copies, ..Card::new(side.id.suffixed(rule.id.as_str()), title, Some(&side.id)) }
}

fn own_card(world: &World<Custom>, rule: &CardRule, piece: &Piece) -> Card {
    // A piece's first card goes by the piece's own id.
    let first = world.tables().cards().iter().find(|other| other.owner_kind == rule.owner_kind);
    let (id, title) = if first.is_some_and(|first| first.id == rule.id) {
        (piece.id.clone(), piece.title().to_owned())
    } else {
        (piece.id.suffixed(rule.id.as_str()), format!("{}: {}", piece.title(), title(rule)))
    };
    let activates = activated(world, rule, piece);
    Card { copies: rule.copies, activates, ..Card::new(id, title, piece.side.as_ref()) }
}

/// Whose go a piece's own card starts. A leader who picks nobody takes his whole command with him.
pub fn activated(world: &World<Custom>, rule: &CardRule, piece: &Piece) -> Vec<Id> {
    let mut pieces = vec![piece.id.clone()];
    let command = piece.parent.as_ref().and_then(|id| world.piece(id)).filter(|command| command.is_active());
    if let Some(command) = command.filter(|_| rule.owner_kind == OwnerKind::Leader && rule.picks == 0) {
        pieces.push(command.id.clone());
    }
    pieces
}

/// Allows for copies in hands, and for how often the card has appeared.
fn as_it_stands(world: &World<Custom>, rule: &CardRule, mut card: Card) -> Card {
    let own = &world.turn_state().own;
    let appeared = own.appearances.get(&card.id).copied().unwrap_or(0);
    let fires = rule.nth.is_none_or(|nth| appeared.saturating_add(1) == nth);
    let is_spent = rule.counted == Counted::Once && appeared >= rule.nth.unwrap_or(1);
    card = own.hands.set_aside(card);
    if is_spent {
        card.copies = 0;
    }
    card.live = !is_spent;
    card.stops = fires && world.tables().deck().is_some_and(|deck| deck.stop.as_ref() == Some(&rule.id));
    if !fires || rule.hand {
        card.activates.clear();
    }
    card.text(&rule.text)
}

/// Whether a card that stands for no unit, command or leader has this id.
pub fn is_named_card(world: &World<Custom>, id: &Id) -> bool {
    world.tables().cards().iter().any(|rule| match rule.owner_kind {
        OwnerKind::Nobody => rule.id == *id,
        OwnerKind::Side => world.sides().any(|side| side.suffixed(rule.id.as_str()) == *id),
        _ => false,
    })
}

pub fn find<'r>(world: &World<'r, Custom>, id: &Id) -> Option<Printed<'r>> {
    deck(world).into_iter().find(|printed| printed.card.id == *id)
}

/// The card that is up.
pub fn dealt<'r>(world: &World<'r, Custom>) -> Option<Printed<'r>> {
    find(world, world.turn_state().card.as_ref().filter(|_| world.in_phase(CARD))?)
}
