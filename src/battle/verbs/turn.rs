//! `next` and `shuffle`.

use itertools::Itertools;

use crate::battle::{CARD, END, Sequence, Tabletop};
use crate::engine::{Args, Cx, Id, Offer, Outcome, Param, Pick, Refusal, Spec, Suggestion, Then, Verb, World, text};

pub fn verbs<R: Tabletop>() -> [Verb<R>; 2] {
    let next_spec = Spec::new("next", "Ends this step, and deals the next card or begins the next phase")
        .param(Param::key::<Id>("card", "The card that a real deck gave"))
        .param(Param::key::<Id>("to", "Goes on until this phase begins"));
    [
        Verb::new(next_spec, next).suggesting(suggest_next),
        Verb::new(Spec::new("shuffle", "Shuffles the cards not yet dealt"), shuffle)
            .offered(|world| Offer::shown_if(has_cards(world))),
    ]
}

fn has_cards<R: Tabletop>(world: &World<R>) -> bool {
    matches!(R::sequence(world), Sequence::Cards { .. })
}

fn next<R: Tabletop>(cx: &mut Cx<R>, args: &Args) -> Outcome {
    let phases = R::sequence(cx).phases();
    let goal = args.get::<Id>("to");
    if let Some(goal) = goal.as_ref().filter(|goal| !phases.iter().any(|phase| goal.is(phase))) {
        return Err(Refusal::new(text::unknown("phase", goal.as_str(), &phases)).into());
    }
    if cx.turn_state().over.is_some() {
        cx.warn("", "The game is over.");
    }
    cx.advance(args.get("card").as_ref())?;
    let mut turns_ended = 0;
    while let Some(goal) = goal.as_ref().filter(|goal| !goal.is(&cx.turn_state().phase)) {
        turns_ended += u32::from(cx.in_phase(END));
        if turns_ended > 1 {
            return Err(Refusal::new(format!("the phase `{goal}` does not come in a whole turn")).into());
        }
        cx.advance(None)?;
    }
    Ok(Then::Done)
}

fn suggest_next<R: Tabletop>(world: &World<R>, _: &Args, param: &str) -> Suggestion {
    if param == "to" {
        return Suggestion::among(R::sequence(world).phases().iter().map(Pick::new));
    }
    let cards = R::cards(world);
    // Between turns the deck is about to be gathered, so any card may come.
    let ids = if world.in_phase(CARD) {
        world.live_among(&cards)
    } else {
        cards.iter().map(|card| card.id.clone()).collect()
    };
    let title = |id: &Id| cards.iter().find(|card| card.id == *id).map_or("", |card| &card.title);
    Suggestion {
        irrelevant: !has_cards(world),
        ..Suggestion::among(ids.iter().sorted().dedup().map(|id| Pick::new(id).label(title(id))))
    }
}

fn shuffle<R: Tabletop>(cx: &mut Cx<R>, _: &Args) -> Outcome {
    if !has_cards(cx) {
        return Err(Refusal::new("this game has alternate moves, and no cards").into());
    }
    cx.shuffle();
    cx.explain("", "The cards not yet dealt are shuffled.");
    Ok(Then::Done)
}
