//! The one deck that serves both sides.

use super::actors;
use super::card_ids::{SNIFTER, WIND, blinds_card, command_card};
use super::pieces::{BigMan, BonusCard};
use super::tables::STAND_INS;
use super::{ACCOUNTS, Mud, wind};
use crate::battle::Card;
use crate::engine::{Audience, Cx, Id, World};

pub fn deck(world: &World<Mud>) -> Vec<Card> {
    let big_men = world.all::<BigMan>().map(|big_man| big_mans_card(world, big_man));
    let sides = world.sides().flat_map(|side| side_cards(world, side));
    let bonuses = world.all::<BonusCard>().map(|card| {
        let face = Card::new(card.id.clone(), bonus_title(world, card), card.side.as_ref());
        face.text(&card.note).live_if(card.is_active())
    });
    let snifter = Card::new(Id::new(SNIFTER), "The Snifter", None).text("The turn ends.");
    let snifter = Card { stops: true, copies: world.tables().accounts.snifters, ..snifter };
    let wind = Card::new(Id::new(WIND), "Wind", None).text("Roll to see whether the wind changes.");
    big_men.chain(sides).chain(bonuses).chain([wind, snifter]).collect()
}

/// His card is passed over while a blind hides him.
fn big_mans_card(world: &World<Mud>, big_man: &BigMan) -> Card {
    let to = world.audience_of(&big_man.id);
    let card = Card::new(big_man.id.clone(), big_man.title(), big_man.side.as_ref());
    let card = card.text(format_args!("Big Man, level {}", big_man.level)).activating(vec![big_man.id.clone()]);
    Card { live: big_man.is_active() && to == Audience::All, to, ..card }
}

fn side_cards(world: &World<Mud>, side: &Id) -> [Card; 2] {
    let (stand_ins, name) = (&world.tables().stand_ins, world.title_of(side));
    let blinds = actors::blinds(world).into_iter().filter(|blind| blind.is_of(side)).map(|blind| blind.id.clone());
    let blinds = Card::new(blinds_card(side), format_args!("{name}: Blinds"), Some(side)).activating(blinds.collect());
    let command = Card::new(command_card(side), format_args!("{name}: Command Initiative"), Some(side));
    let command = world.turn_state().own.hands.set_aside(Card { copies: stand_ins.command_cards, ..command });
    [
        Card { copies: stand_ins.blinds_cards, ..blinds.text("Each blind may move and spot.") },
        command.text("Keep it, and spend it for one more initiative."),
    ]
}

pub fn bonus_title(world: &World<Mud>, card: &BonusCard) -> String {
    let named = world.tables().stand_ins.bonus_cards.iter().find(|(bonus, _)| *bonus == card.bonus);
    named.filter(|_| card.name.is_none()).map_or(card.title(), |(_, title)| title).to_owned()
}

pub fn on_dealt(cx: &mut Cx<Mud>, card: &Card) {
    let is_sides = |id_for: fn(&Id) -> Id| card.side.as_ref().is_some_and(|side| id_for(side) == card.id);
    if card.id.is(SNIFTER) {
        cx.explain(ACCOUNTS, "The turn ends, and the cards not yet dealt miss their go.");
    } else if card.id.is(WIND) {
        wind::call_for_roll(cx);
    } else if is_sides(blinds_card) {
        cx.stand_in("all of a side's blinds act on its Blinds card", STAND_INS);
    } else if is_sides(command_card) {
        cx.turn_state_mut().own.hands.take(&card.id);
        cx.stand_in("this card goes to its side's hand, until `play` spends it", STAND_INS);
    } else if cx.find::<BonusCard>(&card.id).is_some() {
        cx.remind("", if card.text.is_empty() { "Apply this card from your book." } else { &card.text });
        cx.stand_in("a bonus card does only what your own note says", STAND_INS);
    }
}
