//! The deck or bag: which cards there are, what each does when dealt, and hands.

use itertools::Itertools;

use super::file::{CardRule, Counted, Cue};
use super::pieces::Piece;
use super::{Custom, activation, reminders, tracks};
use crate::battle::house::{House, Keeper, Parties};
use crate::battle::{CARD, Card, Due};
use crate::engine::{
    Args, Cx, Id, Offer, Outcome, Param, Pick, Record, Spec, Stop, Suggestion, Then, Verb, World, limits,
};

/// A card of this game, with the rule that made it.
pub struct Printed<'r> {
    pub card: Card,
    pub rule: &'r CardRule,
    /// The piece that it stands for.
    pub piece: Option<Id>,
}

pub fn deck<'r>(world: &World<'r, Custom>) -> Vec<Printed<'r>> {
    let rules = world.tables().cards();
    let mut deck = Vec::new();
    for rule in rules {
        // A piece's first card goes by the piece's own id.
        let is_first = rules.iter().find(|other| other.keeper == rule.keeper).is_some_and(|first| first.id == rule.id);
        let pieces = world.present(rule.keeper).map(|piece| {
            let card = if rule.keeper == Keeper::Side {
                side_card(world, rule, piece)
            } else {
                own_card(world, rule, piece, is_first)
            };
            (card, Some(piece.id.clone()))
        });
        let event = (rule.keeper == Keeper::Nobody)
            .then(|| (Card { copies: rule.copies, ..Card::new(rule.id.clone(), title(rule), None) }, None));
        deck.extend(pieces.chain(event).map(|(card, piece)| Printed {
            card: as_it_stands(world, rule, card),
            rule,
            piece,
        }));
    }
    deck
}

fn title(rule: &CardRule) -> &str {
    if rule.name.is_empty() { rule.id.as_str() } else { &rule.name }
}

fn side_card(world: &World<Custom>, rule: &CardRule, side: &Piece) -> Card {
    let sets = rule.one_per.map_or(1, |keeper| {
        // The die of a piece that has acted is out of the bag, even if the piece has fallen since.
        let pieces = world.pieces().filter(|piece| piece.is_of(&side.id) && piece.kind() == keeper.kind());
        pieces.filter(|piece| Custom::is_present(world, piece) || activation::has_acted(world, piece)).count()
    });
    let copies = (rule.copies as usize).saturating_mul(sets).min(limits::PIECES) as u32;
    let title = format!("{}: {}", side.title(), title(rule));
    Card { copies, ..Card::new(side.id.suffixed(rule.id.as_str()), title, Some(&side.id)) }
}

fn own_card(world: &World<Custom>, rule: &CardRule, piece: &Piece, is_first: bool) -> Card {
    let (id, title) = match is_first {
        true => (piece.id.clone(), piece.title().to_owned()),
        false => (piece.id.suffixed(rule.id.as_str()), format!("{}: {}", piece.title(), title(rule))),
    };
    // A leader who picks nobody takes his whole command with him.
    let led = piece.parent.iter().filter(|_| rule.keeper == Keeper::Leader && rule.picks == 0);
    let led = led.filter(|command| world.piece(command).is_some_and(|command| command.is_active()));
    let activates = [&piece.id].into_iter().chain(led).cloned().collect();
    Card { copies: rule.copies, activates, ..Card::new(id, title, piece.side.as_ref()) }
}

/// Allows for copies in hands, and for how often the card has appeared.
fn as_it_stands(world: &World<Custom>, rule: &CardRule, mut card: Card) -> Card {
    let own = &world.board().own;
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
    world.tables().cards().iter().any(|rule| match rule.keeper {
        Keeper::Nobody => rule.id == *id,
        Keeper::Side => world.sides().any(|side| side.suffixed(rule.id.as_str()) == *id),
        _ => false,
    })
}

fn find<'r>(world: &World<'r, Custom>, id: &Id) -> Option<Printed<'r>> {
    deck(world).into_iter().find(|printed| printed.card.id == *id)
}

/// The card that is up.
pub fn dealt<'r>(world: &World<'r, Custom>) -> Option<Printed<'r>> {
    find(world, world.board().card.as_ref().filter(|_| world.in_phase(CARD))?)
}

pub fn on_dealt(cx: &mut Cx<Custom>, card: &Card) -> Result<(), Stop> {
    let Some(printed) = find(cx, &card.id) else { return Ok(()) };
    if count_appearance(cx, &printed) {
        if printed.rule.hand {
            cx.board_mut().own.hands.take(&card.id);
            let holder = card.side.as_ref().map(|side| cx.title_of(side)).unwrap_or_default();
            cx.instruct("", format_args!("It goes to the hand of {holder}, until `play {}`.", card.id));
        } else {
            fire(cx, &printed)?;
        }
    }
    Ok(())
}

/// Counts an appearance, and says whether it is one on which the card fires.
fn count_appearance(cx: &mut Cx<Custom>, printed: &Printed) -> bool {
    let Printed { card, rule, .. } = printed;
    let Some(nth) = rule.nth.or((rule.counted == Counted::Once).then_some(1)) else { return true };
    let appearances = &mut cx.board_mut().own.appearances;
    let count = appearances.get(&card.id).map_or(1, |count| count.saturating_add(1));
    appearances.insert(card.id.clone(), if count == nth && rule.counted == Counted::Repeating { 0 } else { count });
    let outcome = if count == nth { "it takes effect" } else { "nothing happens" };
    cx.explain("", format_args!("Appearance {count} of {nth}: {outcome}."));
    count == nth
}

/// Forgets the appearances that are counted by the turn, and puts played cards back.
pub fn begin_turn(cx: &mut Cx<Custom>) {
    let by_turn = deck(cx).into_iter().filter(|printed| printed.rule.counted == Counted::EachTurn).collect_vec();
    let own = &mut cx.board_mut().own;
    own.hands.return_played();
    for printed in by_turn {
        own.appearances.remove(&printed.card.id);
    }
}

fn fire(cx: &mut Cx<Custom>, printed: &Printed) -> Result<(), Stop> {
    let Printed { card, rule, piece } = printed;
    if !rule.text.is_empty() {
        cx.remind("", &rule.text);
    }
    let parties = if piece.is_some() { Parties::of(piece) } else { Parties::of(cx.sides()) };
    cx.carry_out(&rule.then, &parties, &card.title)?;
    reminders::give(cx, &Cue::Card(rule.id.clone()), &parties.own)?;
    tracks::follow_up(cx)?;
    if let Some(side) = card.side.as_ref().filter(|_| rule.picks > 0) {
        cx.board_mut().own.picks = Some((side.clone(), rule.picks));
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
    for Printed { card, rule, piece } in deck(cx) {
        let (Some(keeper), Some(side)) = (rule.one_per, piece) else { continue };
        let idle = cx.present(keeper).filter(|piece| piece.is_of(&side) && !activation::has_acted(cx, piece)).count();
        let is_in_use = cx.board().card.as_ref() == Some(&card.id) && cx.board().own.picks.is_some();
        let count = |pile: &[Id]| pile.iter().filter(|id| **id == card.id).count();
        let (undealt, drawn) = (count(&cx.board().deck.undealt), count(&cx.board().deck.drawn));
        let owed = (card.copies as usize).saturating_sub(drawn);
        let wanted = if rule.copies == 1 && rule.picks > 0 { idle.saturating_sub(is_in_use.into()) } else { owed };
        let kept = undealt.min(owed).min(wanted);
        if kept < undealt {
            let deck = &mut cx.board_mut().deck;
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
    deck(world).into_iter().filter(|printed| world.board().own.hands.count(&printed.card.id) > 0).collect()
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
    cx.board_mut().own.hands.play(id)?;
    let Some(printed) = find(cx, id) else {
        cx.explain("", format_args!("{id} is discarded: its owner has left the table."));
        return Ok(Then::Done);
    };
    cx.explain("", format_args!("Played: {}.", printed.card.title));
    if printed.rule.keeper != Keeper::Side {
        cx.begin_go(printed.piece.iter().filter(|id| !cx.board().active.contains(id)).cloned().collect())?;
    }
    fire(cx, &printed)?;
    Ok(Then::Done)
}
