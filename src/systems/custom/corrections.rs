//! What a card that is returned, or a go that is taken back, takes with it.

use itertools::Itertools;

use super::cards::{self, Printed};
use super::{Custom, activation};
use crate::engine::{Cx, Id, NotPlayed, Refusal};

pub fn returning(cx: &mut Cx<Custom>, id: &Id) -> Result<(), NotPlayed> {
    let Some(printed) = cards::find(cx, id) else { return Ok(()) };
    let Printed { card, rule, .. } = &printed;
    let dealt = &mut cx.turn_state_mut().own.dealt;
    if let Some(place) = dealt.iter().rposition(|dealt| *dealt == rule.id) {
        dealt.remove(place);
    }
    if uncount_appearance(cx, &printed) && rule.hand {
        cx.turn_state_mut().own.hands.give_back(id);
    }
    if cards::dealt(cx).is_some_and(|dealt| dealt.card.id == *id) {
        return take_back_picks(cx, &printed);
    }
    // The bag would only be thinned again.
    if let (Some(owner_kind), Some(side)) = (rule.one_per, &card.side)
        && let Some(wanted) = super::dealing::dice_wanted(cx, &printed)
        && wanted <= cx.turn_state().deck.undealt.iter().filter(|undealt| *undealt == id).count()
    {
        let (kind, side) = (owner_kind.kind(), cx.title_of(side));
        return Err(Refusal::new(format!("no {kind} of {side} is left to use it: give `set ID acted=no` first")).into());
    }
    Ok(())
}

/// Forgets a card's latest appearance, and says whether it was one on which the card fired.
fn uncount_appearance(cx: &mut Cx<Custom>, printed: &Printed) -> bool {
    let nth = printed.rule.nth.unwrap_or(1);
    let Some(count) = cx.turn_state_mut().own.appearances.get_mut(&printed.card.id) else { return true };
    // A count starts afresh as its card fires.
    let was = if *count == 0 { nth } else { *count };
    *count = was.saturating_sub(1);
    was == nth
}

/// Those who were picked on the card that is up have their go to come, as those whom it activates have.
fn take_back_picks(cx: &mut Cx<Custom>, printed: &Printed) -> Result<(), NotPlayed> {
    if printed.rule.gives_picks() {
        let picked = cx.turn_state().active.clone();
        cx.edit_each(|piece| picked.contains(&piece.id), |piece| piece.acted = false)?;
    }
    cx.done(activation::ACTIVATE, None);
    let own = &mut cx.turn_state_mut().own;
    (own.picks, own.ordered, own.rolls) = Default::default();
    Ok(())
}

pub fn go_taken_back(cx: &mut Cx<Custom>, id: &Id) -> Result<(), NotPlayed> {
    let freed = cx.members(id).map(|member| member.id.clone()).chain([id.clone()]).collect_vec();
    let turn_state = cx.turn_state_mut();
    turn_state.active.retain(|active| !freed.contains(active));
    turn_state.own.stopped.retain(|stopped| !freed.contains(stopped));
    turn_state.own.ordered.retain(|ordered| !freed.contains(ordered));
    freed.iter().for_each(|piece| turn_state.own.rolls.forget(piece));
    // A command that has had its go says so for all its members, so now each of the others must say it for itself.
    let command = cx.base(id)?.parent.clone().filter(|command| !cx.turn_state().active.contains(command));
    if let Some(command) = command.filter(|command| cx.piece(command).is_some_and(|command| command.acted)) {
        cx.edit_each(|piece| piece.is_in(&command) && piece.id != *id, |piece| piece.acted = true)?;
        cx.base_mut(&command)?.acted = false;
    }
    Ok(())
}
