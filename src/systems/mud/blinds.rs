//! Blinds and dummies, and the Big Men whom they hide.

use super::actors::{self, actors_of};
use super::markers::SHOCK;
use super::pieces::{BigMan, Piece};
use super::{ACCOUNTS, Mud};
use crate::battle::{self, Ends, Sight, Status};
use crate::engine::{
    Arg, Audience, Authority, BLIND, Cx, Id, Offer, Outcome, Refusal, Spec, Story, Suggestion, Then, Variant, Verb,
    World, args, text,
};

/// A Big Man is as secret as the troops that he is with.
pub fn audience(world: &World<Mud>, piece: &Piece) -> Audience {
    let with = BigMan::of(piece).and_then(|big_man| world.piece(big_man.with.as_ref()?));
    battle::audience(world, with.unwrap_or(piece))
}

args! {
    struct RevealArgs {
        blind: Vec<Id> = Arg::piece(&[BLIND], "The blinds"),
    }
}

pub fn reveal_verb() -> Verb<Mud> {
    let spec = Spec::new("reveal", "Lifts blinds that have been spotted, or that their player deploys")
        .section(ACCOUNTS)
        .key('e')
        .ticked()
        .by(Authority::Owner)
        .story(Story::Effect);
    Verb::with_dialog(spec, reveal, |world, _, _| {
        Suggestion::among(actors::blinds(world).into_iter().map(actors::pick))
    })
    .offered(|world| if actors::blinds(world).is_empty() { Offer::Hidden } else { Offer::Timely })
}

fn reveal(cx: &mut Cx<Mud>, args: &RevealArgs) -> Outcome {
    args.blind.iter().try_fold(Then::Done, |_, id| lift(cx, id))
}

fn lift(cx: &mut Cx<Mud>, id: &Id) -> Outcome {
    let blind = cx.piece_mut(id)?.clone();
    let label = blind.handle();
    if blind.sight == Sight::Masked {
        cx.explain("", format_args!("Everyone will see what {label} hides."));
        return Ok(Then::Done);
    }
    cx.unhide(id)?;
    let is_dummy = matches!(blind, Piece::Blank(_));
    cx.fact("blank", is_dummy);
    if is_dummy {
        cx.base_mut(id)?.status = Status::Removed;
        cx.instruct(ACCOUNTS, format_args!("{label} is a dummy: take it off the table."));
        return Ok(Then::Done);
    }
    let piece = cx.piece_mut(id)?.clone();
    let groups = actors_of(cx, &piece);
    if matches!(piece, Piece::Formation(_)) {
        hand_down_go(cx, &piece, &groups)?;
    }
    let is_here = |with: &Id| with == id || groups.iter().any(|group| group.id == *with);
    let big_men =
        cx.all::<BigMan>().filter(|big_man| big_man.is_active() && big_man.with.as_ref().is_some_and(is_here));
    let troops = groups.iter().map(|group| format!("{} ({})", group.id, text::counted(group.strength, "man", "men")));
    let all = text::listed(troops.chain(big_men.map(|big_man| big_man.title().to_owned())), "and");
    cx.instruct(ACCOUNTS, format_args!("{label} is {}. Put on the table: {all}.", piece.title()));
    Ok(Then::Done)
}

/// A Formation's Groups carry on from where its blind had got to, and the first takes its shock.
fn hand_down_go(cx: &mut Cx<Mud>, formation: &Piece, groups: &[Piece]) -> Result<(), Refusal> {
    let is_its_go = cx.turn_state().active.contains(&formation.id);
    cx.turn_state_mut().active.retain(|id| *id != formation.id);
    let lifted = cx.piece_mut(&formation.id)?;
    lifted.set_actions(0);
    lifted.unmark(&SHOCK);
    if let Some(first) = groups.first() {
        cx.base_mut(&first.id)?.mark_for(&SHOCK, formation.amount(&SHOCK), Ends::Never);
    }
    for group in groups {
        let piece = cx.piece_mut(&group.id)?;
        piece.acted = formation.acted;
        piece.set_actions(formation.actions());
        if is_its_go {
            cx.turn_state_mut().active.push(group.id.clone());
        }
    }
    Ok(())
}
