//! What happens as goes begin and end, and after the Snifter.

use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::actors;
use super::card_ids;
use super::pieces::{BigMan, Piece};
use super::wind::{self, Point};
use super::{ACCOUNTS, Mud, big_men, cards};
use crate::battle::file_rules::{Hands, Rolls};
use crate::battle::{CARD, END, Moment};
use crate::engine::{Cx, Id, NotPlayed, World, is_default, text};

#[serde_with::apply(_ => #[serde(default, skip_serializing_if = "is_default")])]
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Own {
    pub wind: Option<Point>,
    pub hands: Hands,
    pub rolls: Rolls,
}

pub fn on(cx: &mut Cx<Mud>, moment: Moment) -> Result<(), NotPlayed> {
    match moment {
        Moment::TurnBegins => cx.turn_state_mut().own.hands.return_played(),
        Moment::Dealt(card) => cards::on_dealt(cx, card),
        Moment::GoBegins(pieces) => pieces.iter().try_for_each(|id| begin_go(cx, id))?,
        Moment::GoEnds(pieces) => pieces.iter().try_for_each(|id| end_go(cx, id))?,
        Moment::PhaseBegins if cx.in_phase(END) => {
            if let Some(listed) = still_to_act(cx) {
                cx.remind(ACCOUNTS, listed);
            }
        }
        Moment::PhaseEnds => cx.turn_state_mut().own.rolls.clear(),
        Moment::PhaseBegins => {}
    }
    Ok(())
}

fn begin_go(cx: &mut Cx<Mud>, id: &Id) -> Result<(), NotPlayed> {
    if cx.find::<BigMan>(id).is_some() {
        return big_men::take_initiative(cx, id);
    }
    let dice = cx.tables().accounts.action_dice;
    cx.piece_mut(id)?.set_actions(dice);
    Ok(())
}

/// What has not been spent is lost.
fn end_go(cx: &mut Cx<Mud>, id: &Id) -> Result<(), NotPlayed> {
    match cx.piece(id) {
        Some(Piece::BigMan(_)) => cx.edit::<BigMan>(id)?.initiative = 0,
        Some(_) => cx.piece_mut(id)?.set_actions(0),
        None => {}
    }
    Ok(())
}

/// A card goes back out of any hand. If it is up, or the turn has ended, the go under way ends with it.
pub fn returning(cx: &mut Cx<Mud>, card: &Id) -> Result<(), NotPlayed> {
    cx.turn_state_mut().own.hands.give_back(card);
    if card.is(card_ids::WIND) {
        cx.done(wind::VERB, None);
    }
    if cx.turn_state().card.as_ref() == Some(card) || !cx.in_phase(CARD) {
        cx.turn_state().active.clone().iter().try_for_each(|id| end_go(cx, id))?;
    }
    Ok(())
}

pub fn go_taken_back(cx: &mut Cx<Mud>, id: &Id) -> Result<(), NotPlayed> {
    // A Formation's Groups are active by their own ids.
    let freed = cx.members(id).map(|group| group.id.clone()).chain([id.clone()]).collect_vec();
    cx.turn_state_mut().active.retain(|active| !freed.contains(active));
    freed.iter().try_for_each(|id| end_go(cx, id))
}

pub fn still_to_act(world: &World<Mud>) -> Option<String> {
    let idle = actors::all(world).filter(|piece| !piece.acted).map(|piece| piece.handle()).collect_vec();
    (!idle.is_empty()).then(|| format!("Still to have a go: {}.", text::listed(idle, "and")))
}
