//! `next` and `shuffle`.

use itertools::Itertools;
use rustc_hash::FxHashMap;

use crate::battle::{Advance, CARD, END, Tabletop};
use crate::engine::{
    Arg, Authority, Cx, DialogCx, Id, Offer, Outcome, ParamName, Pick, Referee, Refusal, Spec, Story, Suggestion, Then,
    Verb, Viewer, World, args, text,
};

args! {
    struct NextArgs {
        card: Option<Id> = Arg::key("The card that a real deck gave").umpire_only(),
        to: Option<Id> = Arg::key("Goes on until this phase begins").umpire_only(),
        skip: bool = Arg::key("Goes on past each phase in which nothing can happen"),
    }
}

pub fn verbs<R: Tabletop>() -> [Verb<R>; 2] {
    let next_spec = Spec::new("next", "Ends this step, and deals the next card or begins the next phase")
        .by(Authority::Anyone)
        .story(Story::TimePasses);
    [
        Verb::with_dialog(next_spec, next, suggest_next),
        Verb::new(Spec::new("shuffle", "Shuffles the cards not yet dealt"), shuffle)
            .offered(|world| Offer::shown_if(world.has_cards())),
    ]
}

fn next<R: Tabletop>(cx: &mut Cx<R>, args: &NextArgs) -> Outcome {
    let phases = R::sequence(cx).phases();
    let goal = &args.to;
    if let Some(goal) = goal.as_ref().filter(|goal| !phases.iter().any(|phase| goal.is(phase))) {
        return Err(Refusal::new(text::unknown("phase", goal.as_str(), &phases)).into());
    }
    if cx.turn_state().over.is_some() {
        cx.warn("", "The game is over.");
    }
    if let Some(player) = cx.player()
        && !cx.finish_part(player)?
    {
        return Ok(Then::Done);
    }
    let is_to_end = goal.as_ref().is_some_and(|goal| goal.is(END));
    cx.advance(Advance { card: args.card.as_ref(), is_to_end })?;
    let mut turns_ended = 0;
    while let Some(goal) = goal.as_ref().filter(|goal| !goal.is(&cx.turn_state().phase)) {
        turns_ended += u32::from(cx.in_phase(END));
        if turns_ended > 1 {
            return Err(Refusal::new(format!("the phase `{goal}` does not come in a whole turn")).into());
        }
        cx.count_step()?;
        cx.advance(Advance { card: None, is_to_end })?;
    }
    while args.skip && is_idle_in_public(cx) {
        cx.explain("", "Nothing can happen in this phase, so it passes.");
        cx.count_step()?;
        cx.advance(Advance { card: None, is_to_end })?;
    }
    Ok(Then::Done)
}

/// The phases that pass must say nothing of what is hidden.
fn is_idle_in_public<R: Tabletop>(world: &World<R>) -> bool {
    World::new(world.setup, &R::known_to(world, &Viewer::Table)).is_idle()
}

fn suggest_next<R: Tabletop>(world: &DialogCx<R>, _: &NextArgs, param: ParamName) -> Suggestion {
    if param == NextArgs::skip {
        return Suggestion::default();
    }
    if param == NextArgs::to {
        return Suggestion::among(R::sequence(world).phases().iter().map(Pick::new));
    }
    let cards = R::cards(world);
    // Between turns the deck is about to be gathered, so any card may come.
    let ids = if world.in_phase(CARD) {
        world.live_among(&cards)
    } else {
        cards.iter().map(|card| card.id.clone()).collect()
    };
    let titles: FxHashMap<&Id, &str> = cards.iter().rev().map(|card| (&card.id, card.title.as_str())).collect();
    let title = |id: &Id| titles.get(id).copied().unwrap_or_default();
    Suggestion {
        irrelevant: !world.has_cards(),
        ..Suggestion::among(ids.iter().sorted().dedup().map(|id| Pick::new(id).label(title(id))))
    }
}

fn shuffle<R: Tabletop>(cx: &mut Cx<R>, _: &()) -> Outcome {
    cx.require_cards()?;
    cx.shuffle_again();
    cx.explain("", "The cards not yet dealt are shuffled.");
    Ok(Then::Done)
}
