//! Blinds and blanks. Until it is revealed, a blind acts as one piece, and the rules see nothing of what it hides.

use itertools::Itertools;

use super::pieces::Piece;
use super::{Custom, arrivals, cards};
use crate::battle::{CARD, Sight, Status};
use crate::engine::{
    Arg, Audience, Authority, BLIND, Cx, Id, NotPlayed, Offer, Outcome, Pick, Spec, Story, Suggestion, Then, Verb,
    World, args, text,
};

/// In the order of their neutral ids, which tells nothing.
pub fn on_table<'w>(world: &'w World<Custom>) -> Vec<&'w Piece> {
    let is_there =
        |piece: &&Piece| piece.alias().is_some() && piece.is_active() && arrivals::awaited(world, piece) == 0;
    world.pieces().filter(is_there).sorted_by_key(|blind| blind.handle()).collect()
}

args! {
    struct RevealArgs {
        blind: Vec<Id> = Arg::piece(&[BLIND], "The blinds"),
    }
}

pub fn reveal_verb() -> Verb<Custom> {
    let spec = Spec::new("reveal", "Lifts blinds that have been seen")
        .key('e')
        .ticked()
        .by(Authority::Owner)
        .story(Story::Effect);
    let verb = Verb::with_dialog(spec, reveal, |world, _, _| {
        Suggestion::among(on_table(world).into_iter().map(|blind| Pick::new(blind.handle())))
    });
    verb.offered(|world| if on_table(world).is_empty() { Offer::Hidden } else { Offer::Timely })
}

fn reveal(cx: &mut Cx<Custom>, args: &RevealArgs) -> Outcome {
    args.blind.iter().try_for_each(|id| reveal_around(cx, id))?;
    Ok(Then::Done)
}

/// Lifts the blind that hides this piece, if one does.
pub fn reveal_around(cx: &mut Cx<Custom>, id: &Id) -> Result<(), NotPlayed> {
    let hider = [Some(id), cx.base(id)?.parent.as_ref()].into_iter().flatten().filter_map(|id| cx.piece(id));
    let Some(blind) = hider.into_iter().find(|piece| piece.alias().is_some()).cloned() else { return Ok(()) };
    let (id, label) = (&blind.id, blind.handle());
    if blind.sight == Sight::Masked {
        cx.explain("", format_args!("Everyone will see what {label} hides."));
        return Ok(());
    }
    cx.unhide(id)?;
    let said = if matches!(blind, Piece::Blank(_)) {
        cx.base_mut(id)?.status = Status::Removed;
        format!("{label} is a blank: take it off the table.")
    } else {
        let all = cx.with_members(std::slice::from_ref(id)).into_iter().filter(|piece| piece.is_active());
        let all = all.filter(|piece| !matches!(piece, Piece::Command(_))).map(|piece| &piece.id);
        format!("{label} is {}. Put on the table: {}.", blind.title(), text::listed(all, "and"))
    };
    cx.with_audience(Audience::All, |cx| cx.instruct("", said));
    if blind.acted && cx.in_phase(CARD) {
        pass_over_cards(cx, id);
    }
    Ok(())
}

/// What has had its go as a blind gets no card of its own until the next turn.
fn pass_over_cards(cx: &mut Cx<Custom>, id: &Id) {
    let is_its = |piece: &Id| piece == id || cx.piece(piece).is_some_and(|piece| piece.is_in(id));
    let own = cards::deck(cx).into_iter().filter(|printed| printed.piece.as_ref().is_some_and(is_its));
    let own = own.flat_map(|printed| std::iter::repeat_n(printed.card.id, printed.card.copies as usize)).collect_vec();
    cx.turn_state_mut().deck.drawn.extend(own);
}
