//! What a card does when it is dealt or played from a hand, and how the bag thins.

use itertools::Itertools;

use super::cards::{self, Printed};
use super::file::{Counted, Cue};
use super::{Custom, activation, calling, reminders, thresholds, turn};
use crate::battle::file_rules::{OwnerKind, Scene};
use crate::battle::{CARD, Card};
use crate::engine::{
    Arg, Authority, Cx, Id, NotPlayed, Offer, Outcome, Pick, Referee, Refusal, Spec, Suggestion, Then, Verb, World,
    args, limits,
};

pub fn on_dealt(cx: &mut Cx<Custom>, card: &Card) -> Result<(), NotPlayed> {
    let Some(printed) = cards::find(cx, &card.id) else { return Ok(()) };
    cx.turn_state_mut().own.dealt.push(printed.rule.id.clone());
    let fires = count_appearance(cx, &printed);
    if fires && printed.rule.hand {
        cx.turn_state_mut().own.hands.take(&card.id);
        let holder = card.side.as_ref().map(|side| cx.title_of(side)).unwrap_or_default();
        cx.instruct("", format_args!("It goes to the hand of {holder}, until `play {}`.", card.id));
    }
    reminders::give(cx, &Cue::Dealt(printed.rule.id.clone()), &concerned(cx, &printed))?;
    if fires && !printed.rule.hand { take_effect(cx, &printed) } else { Ok(()) }
}

/// A card's piece or, for an event, every side.
fn concerned(world: &World<Custom>, printed: &Printed) -> Vec<Id> {
    printed.piece.clone().map_or_else(|| world.sides().cloned().collect(), |piece| vec![piece])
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
    let Printed { card, rule, .. } = printed;
    if !rule.text.is_empty() {
        cx.remind("", &rule.text);
    }
    let own = concerned(cx, printed);
    cx.carry_out(&rule.then, Scene::of(&own), &card.title)?;
    reminders::give(cx, &Cue::Card(rule.id.clone()), &own)?;
    if !rule.then.is_empty() {
        thresholds::follow_up(cx)?;
    }
    if let Some(side) = &card.side {
        let picks = cx.value(&rule.picks, &Scene::of(&own))?.clamp(0, limits::AMOUNT.into());
        activation::add_picks(cx, side, picks as u32);
    }
    Ok(())
}

/// Leaves in the bag no more of a side's dice than it has pieces still to act.
pub fn thin_bag(cx: &mut Cx<Custom>) {
    if !cx.in_phase(CARD) || cx.tables().cards().iter().all(|rule| rule.one_per.is_none()) {
        return;
    }
    for printed in cards::deck(cx).iter().filter(|printed| printed.rule.one_per.is_some()) {
        let card = &printed.card;
        let count = |pile: &[Id]| pile.iter().filter(|id| **id == card.id).count();
        let (undealt, drawn) = (count(&cx.turn_state().deck.undealt), count(&cx.turn_state().deck.drawn));
        let owed = (card.copies as usize).saturating_sub(drawn);
        let kept = undealt.min(owed).min(dice_wanted(cx, printed).unwrap_or(owed));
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

/// How many of a side's dice its pieces can still use, if each die gives one of them its go.
pub fn dice_wanted(world: &World<Custom>, printed: &Printed) -> Option<usize> {
    let Printed { card, rule, .. } = printed;
    let (owner_kind, side) =
        rule.one_per.zip(card.side.as_ref()).filter(|_| rule.copies.constant() == Some(1) && rule.gives_picks())?;
    let idle = activation::idle(world, owner_kind).filter(|piece| piece.is_of(side)).count();
    let is_in_use = world.turn_state().card.as_ref() == Some(&card.id) && world.turn_state().own.picks.is_some();
    Some(idle.saturating_sub(is_in_use.into()))
}

args! {
    struct PlayArgs {
        card: Id = Arg::word("The card"),
    }
}

pub fn play_verb() -> Verb<Custom> {
    let spec = Spec::new("play", "Plays a card from a hand").key('p').by(Authority::Owner);
    Verb::with_dialog(spec, play, |world, _, _| {
        let wild = calling::rules(world.tables()).into_iter().flat_map(|called| calling::playable(world, called));
        let cards = held(world).into_iter().map(|held| held.card).chain(wild);
        Suggestion::among(cards.map(|card| Pick::new(&card.id).label(&card.title)))
    })
    .offered(offer_play)
}

/// The cards of which a hand has a copy.
pub fn held<'r>(world: &World<'r, Custom>) -> Vec<Printed<'r>> {
    cards::deck(world).into_iter().filter(|printed| world.turn_state().own.hands.count(&printed.card.id) > 0).collect()
}

fn offer_play(world: &World<Custom>) -> Offer {
    if let Some(called) = calling::rules(world.tables()) {
        return Offer::Timely.provided(!calling::playable(world, called).is_empty(), "this view shows no wild card");
    }
    match (world.tables().cards().iter().any(|rule| rule.hand), held(world).is_empty()) {
        (false, _) => Offer::Hidden,
        (true, true) => Offer::Disabled("nobody holds a card".to_owned()),
        (true, false) => Offer::Timely,
    }
}

/// A player plays his own card at any time, unless it would give a go between turns or take away a pick.
fn check_play(world: &World<Custom>, player: &Id, id: &Id) -> Result<(), Refusal> {
    let Some(Printed { rule, piece: Some(owner), .. }) = cards::find(world, id) else {
        return Err(Refusal::new(format!("the owner of {id} has left the table, so the umpire discards it")));
    };
    Custom::check_owner(world, player, &owner)?;
    if (rule.gives_picks() || rule.owner_kind != OwnerKind::Side) && turn::is_between_turns(world) {
        return Err(Refusal::new(format!("{id} gives a go, so it cannot be played between turns")));
    }
    match &world.turn_state().own.picks {
        Some((side, _)) if rule.gives_picks() && activation::can_pick(world) => {
            Err(Refusal::new(format!("{} must first pick who acts", world.title_of(side))))
        }
        _ => Ok(()),
    }
}

fn play(cx: &mut Cx<Custom>, args: &PlayArgs) -> Outcome {
    let id = &args.card;
    if let Some(called) = calling::rules(cx.tables()) {
        return calling::play(cx, called, id);
    }
    cx.turn_state_mut().own.hands.play(id)?;
    if let Some(player) = cx.held_to_the_rules() {
        check_play(cx, player, id)?;
    }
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
