//! Whom Galloper activates, and which cards it plays from its hand.

use super::super::pieces::Piece;
use super::super::{Custom, activation, cards, dealing, turn};
use crate::battle::Battlefield;
use crate::battle::file_rules::{OwnerKind, tactics};
use crate::engine::{Go, Line, Proposal};

fn is_hurt(field: &Battlefield<Custom>) -> bool {
    let view = &field.view;
    view.present(OwnerKind::Unit).any(|unit| unit.is_of(view.side()) && view.harm_to(unit) > 0)
}

/// Leaders come last, since they can bring in those for whom the pool has no dice.
pub fn activations(field: &Battlefield<Custom>) -> Vec<Proposal> {
    let view = &field.view;
    let has_picks = view.turn_state().own.picks.as_ref().is_some_and(|(side, _)| side == view.side());
    if field.outlook.go == Go::Theirs || !(has_picks || activation::is_paid_for(view)) {
        return Vec::new();
    }
    let ours = activation::candidates(view).into_iter().filter(|piece| piece.is_of(view.side()));
    let (leaders, troops): (Vec<_>, Vec<_>) = ours.partition(|piece| matches!(piece, Piece::Leader(_)));
    let is_needed = activation::has_idle(view, view.side()) || is_hurt(field);
    let leaders = leaders.into_iter().filter(|_| is_needed).map(|leader| (leader, "the troops need a leader"));
    let activate = |(piece, why): (&Piece, &str)| {
        let who = piece.handle();
        Proposal::new([Line::new(activation::ACTIVATE).word(who)]).because(format_args!("{who} acts next: {why}."))
    };
    tactics::by_urgency(field, troops).into_iter().chain(leaders).map(activate).collect()
}

/// A card that gives a go is played as soon as somebody can use it. Any other is kept until the troops are hurt.
pub fn cards(field: &Battlefield<Custom>) -> Vec<Proposal> {
    let view = &field.view;
    if field.outlook.go == Go::Theirs || turn::is_between_turns(view) {
        return Vec::new();
    }
    let play = |cards::Printed { card, rule, .. }| {
        let why = match rule.gives_picks() || rule.owner_kind != OwnerKind::Side {
            true => activation::has_idle(view, view.side()).then_some("some troops have yet to act"),
            false => is_hurt(field).then_some("the troops are under pressure"),
        };
        let reason = format!("The card \"{}\" is played: {}.", card.title, why?);
        Some(Proposal::new([Line::new("play").word(&card.id)]).because(reason))
    };
    dealing::held(view)
        .into_iter()
        .filter(|held| held.card.side.as_ref() == Some(view.side()))
        .filter_map(play)
        .collect()
}
