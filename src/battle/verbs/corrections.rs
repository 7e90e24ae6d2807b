//! `return` and `turn`, which correct the turn and have no consequences under the rules.

use itertools::Itertools;

use crate::battle::{CARD, SETUP, Tabletop};
use crate::engine::{
    Arg, Cx, DialogCx, Id, Offer, Outcome, ParamName, Pick, Referee, Refusal, Spec, Story, Suggestion, Then, Verb,
    Viewer, World, args, text,
};

args! {
    struct ReturnArgs {
        card: Id = Arg::word("A card that has been dealt in this turn"),
    }
}

args! {
    struct TurnArgs {
        number: u32 = Arg::word("The number that this turn should have"),
    }
}

pub fn verbs<R: Tabletop>() -> [Verb<R>; 2] {
    let return_spec = Spec::new("return", "Puts a dealt card back among those to come").story(Story::Untold);
    [
        Verb::with_dialog(return_spec, return_card, suggest_return).offered(|world| Offer::shown_if(world.has_cards())),
        Verb::new(Spec::new("turn", "Corrects the turn's number").story(Story::Untold), set_turn),
    ]
}

fn return_card<R: Tabletop>(cx: &mut Cx<R>, args: &ReturnArgs) -> Outcome {
    cx.require_cards()?;
    let dealt = match cx.viewer() {
        Viewer::Umpire => cx.turn_state().deck.drawn.clone(),
        viewer => World::new(cx.setup, &R::known_to(cx, viewer)).turn_state().deck.drawn.clone(),
    };
    let Some(id) = dealt.iter().find(|id| **id == args.card) else {
        let known = dealt.iter().map(Id::as_str).sorted().dedup();
        return Err(Refusal::new(text::unknown("dealt card called", args.card.as_str(), known)).into());
    };
    R::returning(cx, id)?;
    let pieces = activated_by(cx, id)?;
    for piece in &pieces {
        cx.take_back_go(piece)?;
    }
    cx.put_back(id);
    let turn_state = cx.turn_state_mut();
    if turn_state.card.as_ref() == Some(id) || turn_state.phase != CARD {
        (turn_state.phase, turn_state.card, turn_state.side) = (CARD.into(), None, None);
        turn_state.active.clear();
        turn_state.finished.clear();
    }
    if !cx.is_public_card(id) {
        cx.keep_secret(&crate::engine::Audience::of(cx.viewer()));
    }
    cx.instruct("", format_args!("The card {id} goes back among those to come. What was done in its go stands."));
    Ok(Then::Done)
}

/// The pieces that a card would activate if nobody had yet had a go.
fn activated_by<R: Tabletop>(world: &World<R>, card: &Id) -> Result<Vec<Id>, Refusal> {
    let mut fresh = world.clone();
    fresh.edit_each(|piece| piece.acted, |piece| piece.acted = false)?;
    fresh.turn_state_mut().deck.drawn.clear();
    Ok(R::cards(&fresh).into_iter().filter(|it| it.id == *card).flat_map(|it| it.activates).collect())
}

fn suggest_return<R: Tabletop>(dialog: &DialogCx<R>, _: &ReturnArgs, _: ParamName) -> Suggestion {
    let cards = R::cards(dialog);
    let title = |id: &Id| cards.iter().find(|card| card.id == *id).map_or("", |card| &card.title);
    Suggestion::among(dialog.turn_state().deck.drawn.iter().rev().unique().map(|id| Pick::new(id).label(title(id))))
}

fn set_turn<R: Tabletop>(cx: &mut Cx<R>, args: &TurnArgs) -> Outcome {
    if cx.in_phase(SETUP) {
        return Err(Refusal::new("the game has not begun: give `next` first").into());
    }
    if args.number < R::FIRST_TURN {
        return Err(Refusal::new(format!("the first turn is turn {}", R::FIRST_TURN)).into());
    }
    let turn_state = cx.turn_state_mut();
    let was = std::mem::replace(&mut turn_state.turn, args.number);
    turn_state.turns_repeated = turn_state.turns_repeated.saturating_add((args.number < was).into());
    cx.explain("", format_args!("This is now turn {}; it was turn {was}.", args.number));
    Ok(Then::Done)
}
