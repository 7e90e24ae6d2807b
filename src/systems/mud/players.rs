//! What a player is held to beyond the warnings of the turn, and whose the Groups are once they are rearranged.

use itertools::Itertools;

use super::Mud;
use super::actors::actors_of;
use super::pieces::Piece;
use crate::battle::{Base, CARD, Seat};
use crate::engine::{Cx, Id, Refusal, World, text};

/// A table resolves what action dice have paid for. A Big Man or a side rolls on its own card.
pub fn check_time_to_roll(world: &World<Mud>, piece: &Piece) -> Result<(), Refusal> {
    let rollers = actors_of(world, piece);
    let has_the_go = |roller: &Piece| world.is_acting(roller) || world.turn_state().side.as_ref() == Some(&roller.id);
    if !rollers.iter().all(has_the_go) {
        return Err(Refusal::new(format!("it is not {} go", text::possessive(piece.id.as_str()))));
    }
    match rollers.iter().find(|roller| roller.actions() >= world.tables().accounts.action_dice) {
        Some(idle) => Err(Refusal::new(format!("{} must first spend an action die", idle.id))),
        None => Ok(()),
    }
}

/// A player rearranges his Groups between turns, or on one of his side's cards.
pub fn check_time_to_rearrange(cx: &Cx<Mud>, piece: &Base) -> Result<(), Refusal> {
    let is_anothers_card = cx.in_phase(CARD) && cx.turn_state().side != piece.side;
    if cx.held_to_the_rules().is_some() && is_anothers_card {
        return Err(Refusal::new("Groups are rearranged between turns, or on a card of their own side"));
    }
    Ok(())
}

/// A player who could choose any id would learn, from a refusal, which of them the enemy's blinds hide.
pub fn check_new_id(cx: &Cx<Mud>, id: &Id, from: &Base) -> Result<(), Refusal> {
    let stem = format!("{}-", from.id);
    let is_derived = id.as_str().get(..stem.len()).is_some_and(|start| text::same_word(start, &stem));
    let has_blinds = || cx.pieces().any(|piece| piece.side != from.side && piece.alias().is_some());
    if cx.held_to_the_rules().is_some() && !is_derived && has_blinds() {
        return Err(Refusal::new(format!(
            "while the enemy has blinds, a new id starts with `{stem}`: try `{stem}{id}`"
        )));
    }
    Ok(())
}

/// Gives `new` to each player who was given all of `old`.
pub fn pass_command(cx: &mut Cx<Mud>, old: &[Id], new: &[Id]) -> Result<(), Refusal> {
    edit_commands(cx, old, |commands| *commands = commands.iter().chain(new).unique().cloned().collect())
}

/// Takes a Formation that is no more off the list of each player who was given it.
pub fn drop_command(cx: &mut Cx<Mud>, gone: &Id) -> Result<(), Refusal> {
    edit_commands(cx, std::slice::from_ref(gone), |commands| commands.retain(|id| id != gone))
}

fn edit_commands(cx: &mut Cx<Mud>, given: &[Id], edit: impl Fn(&mut Vec<Id>)) -> Result<(), Refusal> {
    let has_all = |commands: &Vec<Id>| given.iter().all(|id| commands.contains(id));
    let seats = cx.all::<Seat>().filter(|seat| seat.commands.as_ref().is_some_and(has_all));
    for seat in seats.map(|seat| seat.id.clone()).collect_vec() {
        cx.edit::<Seat>(&seat)?.commands.iter_mut().for_each(&edit);
    }
    Ok(())
}
