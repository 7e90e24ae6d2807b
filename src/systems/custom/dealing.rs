//! What a card does when it is dealt or played from a hand, and how the bag thins.

use itertools::Itertools;

use super::cards::{self, Printed};
use super::file::{Counted, Cue};
use super::{Custom, activation, reminders, thresholds};
use crate::battle::file_rules::{OwnerKind, Parties};
use crate::battle::{CARD, Card, Due};
use crate::engine::{Args, Cx, Id, NotPlayed, Offer, Outcome, Param, Pick, Spec, Suggestion, Then, Verb, World};

pub fn on_dealt(cx: &mut Cx<Custom>, card: &Card) -> Result<(), NotPlayed> {
    let Some(printed) = cards::find(cx, &card.id) else { return Ok(()) };
    if !count_appearance(cx, &printed) {
        return Ok(());
    }
    if !printed.rule.hand {
        return take_effect(cx, &printed);
    }
    cx.turn_state_mut().own.hands.take(&card.id);
    let holder = card.side.as_ref().map(|side| cx.title_of(side)).unwrap_or_default();
    cx.instruct("", format_args!("It goes to the hand of {holder}, until `play {}`.", card.id));
    Ok(())
}

/// Counts an appearance, and says whether it is one on which the card fires.
fn count_appearance(cx: &mut Cx<Custom>, printed: &Printed) -> bool {
    let Printed { card, rule, .. } = printed;
    let Some(nth) = rule.nth.or((rule.counted == Counted::Once).then_some(1)) else { return true };
    let appearances = &mut cx.turn_state_mut().own.appearances;
    let count = appearances.get(&card.id).map_or(1, |count| count.saturating_add(1));
    appearances.insert(card.id.clone(), if count == nth && rule.counted == Counted::Repeating { 0 } else { count });
    let outcome = if count == nth { "it takes effect" } else { "nothing happens" };
    cx.explain("", format_args!("Appearance {count} of {nth}: {outcome}."));
    count == nth
}

/// Forgets the appearances that are counted by the turn, and puts played cards back.
pub fn begin_turn(cx: &mut Cx<Custom>) {
    let by_turn = cards::deck(cx).into_iter().filter(|printed| printed.rule.counted == Counted::EachTurn).collect_vec();
    let own = &mut cx.turn_state_mut().own;
    own.hands.return_played();
    for printed in by_turn {
        own.appearances.remove(&printed.card.id);
    }
}

fn take_effect(cx: &mut Cx<Custom>, printed: &Printed) -> Result<(), NotPlayed> {
    let Printed { card, rule, piece } = printed;
    if !rule.text.is_empty() {
        cx.remind("", &rule.text);
    }
    let parties = if piece.is_some() { Parties::of(piece) } else { Parties::of(cx.sides()) };
    cx.carry_out(&rule.then, &parties, &card.title)?;
    reminders::give(cx, &Cue::Card(rule.id.clone()), &parties.own)?;
    thresholds::follow_up(cx)?;
    if let Some(side) = card.side.as_ref().filter(|_| rule.picks > 0) {
        cx.turn_state_mut().own.picks = Some((side.clone(), rule.picks));
        if !activation::candidates(cx).is_empty() {
            let why = format!("{} picks who acts", cx.title_of(side));
            cx.make_due(Due::new("activate", None, why));
        }
    }
    Ok(())
}

/// Leaves in the bag no more of a side's dice than it has pieces still to act.
pub fn thin_bag(cx: &mut Cx<Custom>) {
    if !cx.in_phase(CARD) || cx.tables().cards().iter().all(|rule| rule.one_per.is_none()) {
        return;
    }
    for Printed { card, rule, piece } in cards::deck(cx) {
        let (Some(owner_kind), Some(side)) = (rule.one_per, piece) else { continue };
        let idle = activation::idle(cx, owner_kind).filter(|piece| piece.is_of(&side)).count();
        let is_in_use = cx.turn_state().card.as_ref() == Some(&card.id) && cx.turn_state().own.picks.is_some();
        let count = |pile: &[Id]| pile.iter().filter(|id| **id == card.id).count();
        let (undealt, drawn) = (count(&cx.turn_state().deck.undealt), count(&cx.turn_state().deck.drawn));
        let owed = (card.copies as usize).saturating_sub(drawn);
        let wanted = if rule.copies == 1 && rule.picks > 0 { idle.saturating_sub(is_in_use.into()) } else { owed };
        let kept = undealt.min(owed).min(wanted);
        if kept < undealt {
            let deck = &mut cx.turn_state_mut().deck;
            deck.undealt.retain(|id| *id != card.id);
            deck.undealt.extend(std::iter::repeat_n(card.id.clone(), kept));
            // Dice that pieces used out of turn count as drawn, or they would be put back.
            deck.drawn.extend(std::iter::repeat_n(card.id.clone(), undealt.min(owed) - kept));
            cx.shuffle();
            cx.instruct("", format_args!("Take out {} undrawn \"{}\".", undealt - kept, card.title));
        }
    }
}

pub fn play_verb() -> Verb<Custom> {
    let spec = Spec::new("play", "Plays a card from a hand").key('p').param(Param::word::<Id>("card", "The card"));
    Verb::new(spec, play).offered(offer_play).suggesting(|world, _, _| {
        Suggestion::among(held(world).into_iter().map(|held| Pick::new(&held.card.id).label(&held.card.title)))
    })
}

/// The cards of which a hand has a copy.
pub fn held<'r>(world: &World<'r, Custom>) -> Vec<Printed<'r>> {
    cards::deck(world).into_iter().filter(|printed| world.turn_state().own.hands.count(&printed.card.id) > 0).collect()
}

fn offer_play(world: &World<Custom>) -> Offer {
    match (world.tables().cards().iter().any(|rule| rule.hand), held(world).is_empty()) {
        (false, _) => Offer::Hidden,
        (true, true) => Offer::Disabled("nobody holds a card".to_owned()),
        (true, false) => Offer::Timely,
    }
}

fn play(cx: &mut Cx<Custom>, args: &Args) -> Outcome {
    let id = args.id("card")?;
    cx.turn_state_mut().own.hands.play(id)?;
    let Some(printed) = cards::find(cx, id) else {
        cx.explain("", format_args!("{id} is discarded: its owner has left the table."));
        return Ok(Then::Done);
    };
    cx.explain("", format_args!("Played: {}.", printed.card.title));
    let owner = printed.piece.as_ref().and_then(|id| cx.piece(id));
    if let Some(owner) = owner.filter(|_| printed.rule.owner_kind != OwnerKind::Side) {
        let mut pieces = cards::activated(cx, printed.rule, owner);
        pieces.retain(|id| !cx.turn_state().active.contains(id));
        cx.begin_go(pieces)?;
    }
    take_effect(cx, &printed)?;
    Ok(Then::Done)
}
