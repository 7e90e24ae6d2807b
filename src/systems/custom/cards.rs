//! The deck or bag: which cards this game has, and how each stands.

use itertools::Itertools;

use super::file::{CardRule, Counted};
use super::pieces::Piece;
use super::{Custom, activation, blinds};
use crate::battle::file_rules::{FileRules, OwnerKind, Scene};
use crate::battle::{CARD, Card, TurnState};
use crate::engine::{GamePiece, Id, World, limits};

pub const MOST_COPIES: i64 = 100;

/// A card of this game, with the rule that made it.
pub struct Printed<'r> {
    pub card: Card,
    pub rule: &'r CardRule,
    /// The piece that it stands for.
    pub piece: Option<Id>,
}

pub fn deck<'r>(world: &World<'r, Custom>) -> Vec<Printed<'r>> {
    let of_rule = |rule: &'r CardRule| {
        let event = (rule.owner_kind == OwnerKind::Nobody).then_some(None);
        event.into_iter().chain(world.present(rule.owner_kind).map(Some)).map(move |piece| print(world, rule, piece))
    };
    world.tables().cards().iter().flat_map(of_rule).collect()
}

fn print<'r>(world: &World<Custom>, rule: &'r CardRule, piece: Option<&Piece>) -> Printed<'r> {
    let card = match piece {
        None => Card { copies: copies(world, rule, None), ..Card::new(rule.id.clone(), title(rule), None) },
        Some(side @ Piece::Side(_)) => side_card(world, rule, side),
        Some(piece) => own_card(world, rule, piece),
    };
    Printed { card: as_it_stands(world, rule, card), rule, piece: piece.map(|piece| piece.id.clone()) }
}

fn title(rule: &CardRule) -> &str {
    if rule.name.is_empty() { rule.id.as_str() } else { &rule.name }
}

/// A formula that cannot be worked out gives none.
fn copies(world: &World<Custom>, rule: &CardRule, piece: Option<&Piece>) -> u32 {
    let scene = || piece.map_or_else(|| Scene::of(world.sides()), |piece| Scene::of([&piece.id]));
    let copies = rule.copies.constant().or_else(|| world.value(&rule.copies, &scene()).ok());
    copies.unwrap_or(0).clamp(0, MOST_COPIES) as u32
}

fn side_card(world: &World<Custom>, rule: &CardRule, side: &Piece) -> Card {
    let sets = rule.one_per.map_or(1, |owner_kind| {
        // The die of a piece that has acted is out of the bag, even if the piece has fallen since.
        let has_fallen = |piece: &&Piece| {
            piece.kind() == owner_kind.kind() && !piece.is_active() && world.has_acted(piece) && !world.is_hidden(piece)
        };
        let pieces = activation::actors(world, owner_kind).chain(world.pieces().filter(has_fallen));
        pieces.filter(|piece| piece.is_of(&side.id) && !world.turn_state().own.out.contains(&piece.id)).count()
    });
    let copies = (copies(world, rule, Some(side)) as usize).saturating_mul(sets).min(limits::PIECES) as u32;
    let title = format!("{}: {}", side.title(), title(rule));
    let card = Card { copies, ..Card::new(side.id.suffixed(rule.id.as_str()), title, Some(&side.id)) };
    if !rule.blinds {
        return card;
    }
    let blinds = blinds::on_table(world).into_iter().filter(|blind| blind.is_of(&side.id));
    card.activating(blinds.map(|blind| blind.id.clone()).collect())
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
    Card { copies: copies(world, rule, Some(piece)), activates, ..Card::new(id, title, piece.side.as_ref()) }
}

/// Whose go a piece's own card starts. A leader who picks nobody takes his whole command with him.
pub fn activated(world: &World<Custom>, rule: &CardRule, piece: &Piece) -> Vec<Id> {
    let mut pieces = vec![piece.id.clone()];
    let command = piece.parent.as_ref().and_then(|id| world.piece(id)).filter(|command| command.is_active());
    if let Some(command) = command.filter(|_| rule.owner_kind == OwnerKind::Leader && !rule.gives_picks()) {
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
    card.live &= !is_spent;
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

/// Makes only the card that is wanted, whose id starts with its piece's.
pub fn find<'r>(world: &World<'r, Custom>, id: &Id) -> Option<Printed<'r>> {
    let word = id.as_str();
    let stems = word.match_indices('-').filter_map(|(at, _)| word.get(..at)).chain([word]);
    let pieces = stems.filter_map(|stem| world.piece(&Id::new(stem))).filter(|piece| Custom::is_present(world, piece));
    let pieces = pieces.collect_vec();
    world.tables().cards().iter().find_map(|rule| match rule.owner_kind {
        OwnerKind::Nobody => (rule.id == *id).then(|| print(world, rule, None)),
        owner_kind => {
            let owners = pieces.iter().filter(|piece| piece.kind() == owner_kind.kind());
            owners.map(|piece| print(world, rule, Some(piece))).find(|printed| printed.card.id == *id)
        }
    })
}

/// Whether this step has changed anything that decides which pieces are in play, or which cards are to come.
pub fn may_have_changed(world: &World<Custom>) -> bool {
    let before = world.before();
    let turn = |world: &World<Custom>| {
        let TurnState { turn, phase, card, deck, own, .. } = world.turn_state();
        (*turn, phase.clone(), card.clone(), deck.undealt.len(), deck.drawn.len(), own.picks.clone(), own.hands.clone())
    };
    let standing = |piece: &Piece| {
        (
            piece.status,
            piece.sight.clone(),
            piece.acted,
            piece.sheet().arrives,
            piece.side.clone(),
            piece.parent.clone(),
        )
    };
    turn(world) != turn(&before)
        || world.touched().any(|id| world.piece(id).map(standing) != before.piece(id).map(standing))
}

/// The card that is up.
pub fn dealt<'r>(world: &World<'r, Custom>) -> Option<Printed<'r>> {
    find(world, world.turn_state().card.as_ref().filter(|_| world.in_phase(CARD))?)
}
