//! Big Men, and how they spend initiative (3).

use std::rc::Rc;

use itertools::Itertools;

use super::actors::{self, actors_of};
use super::card_ids;
use super::pieces::{BigMan, Piece};
use super::tables::STAND_INS;
use super::{ACCOUNTS, Mud};
use crate::battle::{Base, END};
use crate::engine::{
    Arg, Authority, Cx, DialogCx, Id, NotPlayed, Offer, Outcome, ParamName, Referee, Refusal, Spec, Suggestion, Then,
    Verb, World, args, limits, text,
};

args! {
    struct ActivateArgs {
        group: Id = Arg::piece(actors::ACTORS, "Who acts"),
    }
}

pub fn verbs() -> [Verb<Mud>; 2] {
    let activate_spec = Spec::new("activate", "Spends an initiative to give a Group or a Formation its go")
        .section(ACCOUNTS)
        .key('a')
        .by(Authority::Owner);
    let play_spec = Spec::new("play", "Spends a Command Initiative card on the Big Man whose card is up")
        .key('p')
        .by(Authority::Owner);
    [
        Verb::with_dialog(activate_spec, activate, suggest_activate).offered(offer_activate),
        Verb::new(play_spec, play).offered(offer_play),
    ]
}

/// The Big Man whose card is up.
pub fn up(world: &World<Mud>) -> Option<Rc<BigMan>> {
    world.turn_state().active.iter().find_map(|id| world.find::<BigMan>(id)).filter(|big_man| big_man.is_active())
}

pub fn initiatives(count: u32) -> String {
    text::counted(count, "initiative", "initiatives")
}

pub fn take_initiative(cx: &mut Cx<Mud>, id: &Id) -> Result<(), NotPlayed> {
    let stand_ins = &cx.tables().stand_ins;
    let big_man = cx.edit::<BigMan>(id)?;
    let level = big_man.level;
    big_man.initiative = stand_ins.initiatives_at(level).unwrap_or(0);
    let count = initiatives(big_man.initiative);
    cx.stand_in(format_args!("a Big Man of level {level} has {count}"), STAND_INS);
    Ok(())
}

/// A player may not use a friend's Big Man, or the enemy's.
fn check_own(cx: &Cx<Mud>, big_man: &BigMan) -> Result<(), Refusal> {
    cx.held_to_the_rules().map_or(Ok(()), |player| Mud::check_owner(cx, player, &big_man.id))
}

/// Takes one initiative for something done to a piece. With none of its side's Big Men up, it only warns.
pub fn spend(cx: &mut Cx<Mud>, on: &Base) -> Result<(), NotPlayed> {
    let Some(big_man) = up(cx).filter(|big_man| big_man.side == on.side) else {
        cx.warn(ACCOUNTS, format_args!("No Big Man of {on}'s side has his card up."));
        return Ok(());
    };
    check_own(cx, &big_man)?;
    if big_man.initiative == 0 {
        return cx.forbid(ACCOUNTS, format_args!("{big_man} has no initiative left"));
    }
    let left = big_man.initiative - 1;
    cx.edit::<BigMan>(&big_man.id)?.initiative = left;
    cx.explain(ACCOUNTS, format_args!("{big_man} spends an initiative, and has {left} left."));
    Ok(())
}

/// Moves the Big Men who are with one piece to another, or to none.
pub fn rejoin(cx: &mut Cx<Mud>, from: &Id, to: Option<&Id>) -> Result<(), Refusal> {
    let with_it = cx.all::<BigMan>().filter(|big_man| big_man.with.as_ref() == Some(from)).cloned().collect_vec();
    for big_man in with_it {
        cx.edit::<BigMan>(&big_man.id)?.with = to.cloned();
    }
    Ok(())
}

fn activate(cx: &mut Cx<Mud>, args: &ActivateArgs) -> Outcome {
    let piece = actors::actor(cx, &args.group)?;
    let actors = actors_of(cx, &piece);
    let mut fresh = actors.iter().filter(|actor| !actor.acted).collect_vec();
    if fresh.is_empty() {
        cx.warn(ACCOUNTS, format_args!("{} has already had its go in this turn.", piece.handle()));
        fresh = actors.iter().collect();
    }
    if !cx.in_phase(END) {
        spend(cx, &piece)?;
    }
    give_go(cx, &fresh)?;
    cx.base_mut(&piece.id)?.acted = true;
    Ok(Then::Done)
}

pub fn give_go(cx: &mut Cx<Mud>, actors: &[&Piece]) -> Result<(), NotPlayed> {
    cx.turn_state_mut().active.retain(|id| actors.iter().all(|actor| actor.id != *id));
    cx.begin_go(actors.iter().map(|actor| actor.id.clone()).collect())?;
    let dice = actors::action_dice(cx.tables().accounts.action_dice);
    for actor in actors {
        cx.explain(ACCOUNTS, format_args!("{} has {dice}.", actor.handle()));
    }
    Ok(())
}

/// The Formations, Groups and blinds that have not acted, of the side whose Big Man is up.
fn idle<'w>(world: &'w World<Mud>) -> Vec<&'w Piece> {
    let side = up(world).and_then(|big_man| big_man.side.clone());
    let is_ours = |piece: &&Piece| side.is_none() || piece.side == side;
    let actors = actors::all(world).filter(|piece| !piece.acted).filter(is_ours).collect_vec();
    let formations = actors.iter().filter_map(|actor| actor.parent.as_ref()).unique();
    let formations = formations.filter_map(|id| world.piece(id)).collect_vec();
    [formations, actors].concat()
}

fn offer_activate(world: &World<Mud>) -> Offer {
    if idle(world).is_empty() {
        return Offer::Disabled("nobody is left to act".to_owned());
    }
    Offer::timely_if(up(world).is_some_and(|big_man| big_man.initiative > 0))
}

fn suggest_activate(world: &DialogCx<Mud>, _: &ActivateArgs, _: ParamName) -> Suggestion {
    Suggestion::among(idle(world).into_iter().map(actors::pick))
}

/// The Big Man who is up, and his side's Command Initiative card if it holds one.
fn playable(world: &World<Mud>) -> Result<(Rc<BigMan>, Id), String> {
    let big_man = up(world).ok_or("no Big Man's card is up")?;
    let side = big_man.side.clone().unwrap_or_default();
    let card = card_ids::command_card(&side);
    match world.turn_state().own.hands.count(&card) {
        0 => Err(format!("{} holds no Command Initiative card", world.title_of(&side))),
        _ => Ok((big_man, card)),
    }
}

fn offer_play(world: &World<Mud>) -> Offer {
    playable(world).map_or_else(Offer::Disabled, |_| Offer::Timely)
}

fn play(cx: &mut Cx<Mud>, _: &()) -> Outcome {
    let (big_man, card) = playable(cx).map_err(Refusal::new)?;
    check_own(cx, &big_man)?;
    let gives = cx.tables().stand_ins.command_card_gives;
    let now = big_man.initiative.saturating_add(gives).min(limits::AMOUNT);
    cx.turn_state_mut().own.hands.play(&card)?;
    cx.edit::<BigMan>(&big_man.id)?.initiative = now;
    cx.explain("", format_args!("{big_man} now has {}.", initiatives(now)));
    cx.stand_in(format_args!("a Command Initiative card gives {}", initiatives(gives)), STAND_INS);
    Ok(Then::Done)
}
