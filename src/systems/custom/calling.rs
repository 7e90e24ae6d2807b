//! Secret hands of playing cards, which are called by rank.

use itertools::{Itertools, iproduct};

use super::file::{Called, Cue, OrderOfPlay, RulesFile};
use super::pieces::Piece;
use super::{Custom, activation, reminders, turn};
use crate::battle::file_rules::Scene;
use crate::battle::{CARD, Card, kind};
use crate::engine::{
    Arg, Audience, Cx, Id, NotPlayed, Offer, Outcome, Pick, Referee, Refusal, Seen, Spec, Story, Suggestion, Then,
    Verb, Viewer, World, args, text,
};

/// The phase in which players look at their new hands.
pub const DEAL: &str = "deal";
/// What others know of a card in a hand.
const FACE_DOWN: &str = "blank";

impl Called {
    /// Every card, in the order in which they are called, with its rank and its suit.
    fn pack(&self) -> impl Iterator<Item = (Id, &Id, &Id)> {
        iproduct!(&self.ranks, &self.suits).map(|(rank, suit)| (rank.suffixed(suit.as_str()), rank, suit))
    }

    pub fn rank_of(&self, card: &Id) -> Option<&Id> {
        self.pack().find(|(id, ..)| id == card).map(|(_, rank, _)| rank)
    }

    fn is_wild(&self, card: &Id) -> bool {
        self.rank_of(card).is_some_and(|rank| self.wild.contains(rank))
    }

    pub fn card(&self, world: &World<Custom>, id: &Id, side: &Id) -> Card {
        let face = self.pack().find(|(card, ..)| card == id).map(|(_, rank, suit)| format!("{rank} of {suit}"));
        Card::new(id.clone(), format_args!("{}: {}", world.title_of(side), face.unwrap_or(id.to_string())), Some(side))
    }
}

pub fn rules(rules: &RulesFile) -> Option<&Called> {
    if let OrderOfPlay::Hands(called) = &rules.sequence { Some(called) } else { None }
}

fn sides<'w>(world: &'w World<Custom>) -> impl Iterator<Item = &'w Piece> {
    world.sides().filter_map(|side| world.piece(side)).filter(|side| side.is_active())
}

pub fn redact(piece: &mut Piece, viewer: &Viewer) {
    if !piece.sheet().hand.is_empty()
        && !Audience::player(&piece.id).includes(viewer)
        && let Ok(sheet) = piece.sheet_mut()
    {
        sheet.hand.fill(Id::new(FACE_DOWN));
    }
}

/// Deals each side its cards for a new turn, one at a time round the table while the pack lasts.
pub fn deal_hands(cx: &mut Cx<Custom>, called: &Called) -> Result<(), NotPlayed> {
    let (turn, repeated) = (cx.turn_state().turn, cx.turn_state().turns_repeated);
    let lot = |card: &Id| cx.stream(format_args!("hands {turn}/{repeated} {card}")).number();
    let pack = called.pack().map(|(card, ..)| card).sorted_by_cached_key(lot).collect_vec();
    let wanted = |side: &Piece| cx.value(&called.cards, &Scene::of([&side.id])).map(|count| (side.id.clone(), count));
    let wanted: Vec<(Id, i64)> = sides(cx).map(wanted).try_collect()?;
    let takers = (0..pack.len() as i64).flat_map(|round| wanted.iter().filter(move |(_, count)| *count > round));
    let mut hands = takers.map(|(side, _)| side).zip(pack).into_group_map();
    for (side, _) in &wanted {
        give(cx, called, side, hands.remove(side).unwrap_or_default())?;
    }
    cx.saw(Seen::Secrets);
    Ok(())
}

fn give(cx: &mut Cx<Custom>, called: &Called, side: &Id, cards: Vec<Id>) -> Result<(), Refusal> {
    let hand = called.pack().map(|(card, ..)| card).filter(|card| cards.contains(card)).collect_vec();
    let (title, count) = (cx.title_of(side), text::counted(hand.len() as u32, "card", "cards"));
    cx.with_audience(Audience::All, |cx| cx.explain("", format_args!("{title} is dealt {count}.")));
    if !hand.is_empty() {
        cx.with_audience(Audience::player(side), |cx| {
            cx.explain("", format_args!("{title} holds {}.", hand.iter().format(" ")))
        });
    }
    cx.piece_mut(side)?.sheet_mut()?.hand = hand;
    Ok(())
}

/// Takes the highest card from whoever holds it. With `is_again`, the card that is up stays up instead.
pub fn call_next(cx: &mut Cx<Custom>, called: &Called, is_again: bool) -> Result<Option<Card>, Refusal> {
    let turn_state = cx.turn_state();
    if let Some((card, side)) = turn_state.card.as_ref().zip(turn_state.side.as_ref()).filter(|_| is_again) {
        return Ok(Some(called.card(cx, card, side)));
    }
    let holder = |card: Id| Some((sides(cx).find(|side| side.sheet().hand.contains(&card))?.id.clone(), card));
    let Some((side, card)) = called.pack().find_map(|(card, ..)| holder(card)) else { return Ok(None) };
    cx.piece_mut(&side)?.sheet_mut()?.hand.retain(|held| *held != card);
    Ok(Some(called.card(cx, &card, &side)))
}

pub fn on_called(cx: &mut Cx<Custom>, called: &Called, card: &Card) -> Result<(), NotPlayed> {
    let Some((rank, side)) = called.rank_of(&card.id).zip(card.side.as_ref()) else { return Ok(()) };
    cx.turn_state_mut().own.dealt.push(rank.clone());
    activation::add_picks(cx, side, 1);
    reminders::give(cx, &Cue::Card(rank.clone()), std::slice::from_ref(side))
}

/// The wild cards that the viewer knows to be in a hand.
pub fn playable(world: &World<Custom>, called: &Called) -> Vec<Card> {
    let held = sides(world).flat_map(|side| side.sheet().hand.iter().map(move |card| (card, &side.id)));
    held.filter(|(card, _)| called.is_wild(card)).map(|(card, side)| called.card(world, card, side)).collect()
}

/// Plays a card out of its turn. One that was up, and not yet used, will be called again.
pub fn play(cx: &mut Cx<Custom>, called: &Called, id: &Id) -> Outcome {
    let known = || sides(cx).filter(|side| Audience::player(&side.id).includes(cx.viewer()));
    let Some(side) = known().find(|side| side.sheet().hand.contains(id)).map(|side| side.id.clone()) else {
        let held = known().flat_map(|side| &side.sheet().hand).map(Id::as_str);
        let hint = if *cx.viewer() == Viewer::Table { "; hands are secret, so use its holder's view" } else { "" };
        return Err(Refusal::new(text::unknown("card in a hand called", id.as_str(), held) + hint).into());
    };
    cx.held_to_the_rules().map_or(Ok(()), |player| Custom::check_owner(cx, player, &side))?;
    if !cx.in_phase(CARD) && !cx.in_phase(DEAL) {
        return Err(Refusal::new("no more cards are played in this turn").into());
    } else if !called.is_wild(id) {
        cx.warn("", format_args!("{id} is not wild, and has not been called."));
    }
    let turn_state = cx.turn_state();
    let unused = turn_state.card.clone().zip(turn_state.own.picks.clone()).filter(|_| turn_state.active.is_empty());
    if let Some((card, (holder, _))) = unused {
        cx.piece_mut(&holder)?.sheet_mut()?.hand.insert(0, card);
        cx.turn_state_mut().own.dealt.pop();
    }
    cx.piece_mut(&side)?.sheet_mut()?.hand.retain(|held| held != id);
    cx.end_go()?;
    cx.turn_state_mut().finished.clear();
    turn::end_phase(cx);
    cx.turn_up(&called.card(cx, id, &side))?;
    Ok(Then::Done)
}

args! {
    struct DealArgs {
        side: Id = Arg::piece(kind::SIDE, "Whose hand"),
        cards: Vec<Id> = Arg::rest("The cards that it holds, such as K-spades,4-clubs"),
    }
}

pub fn deal_verb() -> Verb<Custom> {
    let spec = Spec::new("deal", "Gives a side the hand that real cards gave it").story(Story::Untold);
    let verb = Verb::with_dialog(spec, deal, |world, _, param| {
        let pack = rules(world.tables()).filter(|_| param == DealArgs::cards).into_iter().flat_map(Called::pack);
        Suggestion::among(pack.map(|(card, ..)| Pick::new(card)))
    });
    verb.offered(|world| Offer::shown_if(rules(world.tables()).is_some()))
}

/// A side that held one of these cards gets one of those that they replace, so that no card is in two hands.
fn deal(cx: &mut Cx<Custom>, DealArgs { side, cards }: &DealArgs) -> Outcome {
    let called = rules(cx.tables()).ok_or_else(|| Refusal::new("these rules deal no hands of playing cards"))?;
    if *cx.viewer() != Viewer::Umpire {
        return Err(Refusal::new("hands are secret, so `deal` needs the umpire's view").into());
    }
    if let Some(card) = cards.iter().find(|card| called.rank_of(card).is_none()) {
        let pack = called.pack().map(|(card, ..)| card.to_string());
        return Err(Refusal::new(text::unknown("card", card.as_str(), pack)).into());
    }
    let held = |card: &Id| sides(cx).any(|other| other.id != *side && other.sheet().hand.contains(card));
    let old = cx.piece(side).map(|side| side.sheet().hand.clone()).unwrap_or_default();
    let spare = old.into_iter().chain(called.pack().map(|(card, ..)| card).collect_vec().into_iter().rev());
    let mut spare = spare.filter(|card| !cards.contains(card) && !held(card)).unique().collect_vec().into_iter();
    for other in sides(cx).filter(|other| other.id != *side).cloned().collect_vec() {
        let swapped = |card: &Id| if cards.contains(card) { spare.next() } else { Some(card.clone()) };
        cx.piece_mut(&other.id)?.sheet_mut()?.hand = other.sheet().hand.iter().filter_map(swapped).collect();
    }
    cx.keep_secret(&Audience::player(side));
    give(cx, called, side, cards.clone())?;
    Ok(Then::Done)
}

/// "Red holds K-spades 4-clubs. Blue holds 2 cards."
pub fn hands(world: &World<Custom>) -> Option<String> {
    let told = sides(world).filter(|side| !side.sheet().hand.is_empty()).map(|side| match &side.sheet().hand[..] {
        hand @ [first, ..] if first.is(FACE_DOWN) => {
            format!("{} holds {}.", side.title(), text::counted(hand.len() as u32, "card", "cards"))
        }
        hand => format!("{} holds {}.", side.title(), hand.iter().format(" ")),
    });
    Some(told.collect_vec().join(" ")).filter(|told| !told.is_empty())
}
