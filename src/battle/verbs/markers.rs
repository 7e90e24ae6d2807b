//! `mark` and `unmark`.

use itertools::Itertools;

use crate::battle::{END, Ends, MarkerSpec, Tabletop};
use crate::engine::{
    Arg, Authority, BLIND, Cx, DialogCx, Id, Outcome, PIECE, ParamName, Pick, Refusal, Spec, Story, Suggestion, Then,
    Verb, args, text,
};

args! {
    struct MarkArgs {
        ids as "id": Vec<Id> = Arg::piece(&[PIECE, BLIND], "The pieces"),
        marker: Id = Arg::word("The marker; any new word is one of your own"),
        amount: Option<u32> = Arg::word("How many"),
        turns: Option<u32> = Arg::key("How many turns it lasts, counting this one; its usual time if left out"),
    }
}

args! {
    struct UnmarkArgs {
        ids as "id": Vec<Id> = Arg::piece(&[PIECE, BLIND], "The pieces"),
        marker: Id = Arg::word("The marker"),
    }
}

pub fn verbs<R: Tabletop>() -> [Verb<R>; 2] {
    let spec = |name, help| Spec::new(name, help).by(Authority::Owner).story(Story::Effect);
    [
        Verb::with_dialog(spec("mark", "Places a marker for its usual time, or for so many turns"), mark, suggest_mark),
        Verb::with_dialog(spec("unmark", "Lifts a marker"), unmark, suggest_unmark),
    ]
}

/// The marker that the line names. A secret one makes the line a secret.
fn named_marker<R: Tabletop>(cx: &mut Cx<R>, id: &Id, name: &Id) -> Result<MarkerSpec, Refusal> {
    let known = R::markers(cx.tables()).into_iter().find(|spec| name.is(&spec.name));
    let marker = known.unwrap_or_else(|| MarkerSpec::players_own(name.as_str()));
    if marker.is_umpires && cx.held_to_the_rules().is_some() {
        return Err(Refusal::new(format!("the rules keep the marker `{name}`, so only the umpire may change it")));
    }
    if marker.secret {
        let to = cx.audience_of_marker(cx.base(id)?, true);
        if !to.includes(cx.viewer()) {
            return Err(Refusal::new(format!("`{name}` is a secret: use its owner's or the umpire's view")));
        }
        cx.keep_secret(&to);
    }
    Ok(marker)
}

fn mark<R: Tabletop>(cx: &mut Cx<R>, args: &MarkArgs) -> Outcome {
    let amount = args.amount.unwrap_or(1);
    if amount == 0 {
        return Err(Refusal::new("a marker's amount is at least 1; `unmark` lifts one").into());
    }
    if args.turns == Some(0) {
        return Err(Refusal::new("`turns` counts this turn, so it is at least 1").into());
    }
    // In the phase `end`, this turn's markers have been lifted already.
    let ends = args.turns.map(|turns| Ends::after_turns(turns - u32::from(cx.in_phase(END))));
    for id in &args.ids {
        let marker = named_marker(cx, id, &args.marker)?;
        cx.place_for("", id, &marker, amount, ends.clone().unwrap_or_else(|| marker.ends.clone()))?;
    }
    Ok(Then::Done)
}

fn unmark<R: Tabletop>(cx: &mut Cx<R>, args: &UnmarkArgs) -> Outcome {
    for id in &args.ids {
        let marker = named_marker(cx, id, &args.marker)?;
        let piece = cx.base_mut(id)?;
        let who = piece.handle().clone();
        if !piece.has(&marker) {
            let placed = piece.markers.iter().filter(|placed| !placed.secret).map(|placed| &placed.name).unique();
            return Err(Refusal::new(text::unknown(&format!("marker on {who} called"), &marker.name, placed)).into());
        }
        piece.unmark(&marker);
        cx.instruct("", format_args!("Lift {} {} marker.", text::possessive(&who), marker.name));
    }
    Ok(Then::Done)
}

fn suggest_mark<R: Tabletop>(world: &DialogCx<R>, _: &MarkArgs, param: ParamName) -> Suggestion {
    Suggestion::among(
        R::markers(world.tables())
            .iter()
            .filter(|_| param == MarkArgs::marker)
            .map(|spec| Pick::new(&spec.name).label(&spec.effect)),
    )
}

fn suggest_unmark<R: Tabletop>(world: &DialogCx<R>, args: &UnmarkArgs, param: ParamName) -> Suggestion {
    if param == UnmarkArgs::ids {
        return Suggestion::among(
            world.pieces().filter(|piece| !piece.markers.is_empty()).map(|piece| Pick::new(&piece.id)),
        );
    }
    let markers = args.ids.iter().filter_map(|id| world.piece(id)).flat_map(|piece| &piece.markers);
    Suggestion::among(markers.map(|marker| &marker.name).unique().map(Pick::new))
}
