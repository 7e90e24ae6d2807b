//! `mark` and `unmark`.

use itertools::Itertools;

use crate::battle::{MarkerSpec, Tabletop};
use crate::engine::{
    Args, BLIND, Cx, Id, Outcome, PIECE, Param, Pick, Refusal, Spec, Suggestion, Then, Verb, World, text,
};

pub fn verbs<R: Tabletop>() -> [Verb<R>; 2] {
    let spec = |name, help| {
        Spec::new(name, help)
            .param(Param::piece("id", &[PIECE, BLIND], "The piece"))
            .param(Param::word::<Id>("marker", "The marker; any new word is one of your own"))
    };
    let mark_spec =
        spec("mark", "Places a marker for its usual time").param(Param::word::<u32>("amount", "How many").optional());
    [
        Verb::new(mark_spec, mark).suggesting(suggest_mark),
        Verb::new(spec("unmark", "Lifts a marker"), unmark).suggesting(suggest_unmark),
    ]
}

/// The marker that the line names. A secret one makes the line a secret.
fn named_marker<R: Tabletop>(cx: &mut Cx<R>, args: &Args) -> Result<MarkerSpec, Refusal> {
    let name = args.id("marker")?;
    let known = R::markers(cx.tables()).into_iter().find(|spec| name.is(&spec.name));
    let marker = known.unwrap_or_else(|| MarkerSpec::players_own(name.as_str()));
    if marker.secret {
        let to = cx.audience_of_marker(cx.base(args.id("id")?)?, true);
        if !to.includes(cx.viewer()) {
            return Err(Refusal::new(format!("`{name}` is a secret: use its owner's or the umpire's view")));
        }
        cx.keep_secret(&to);
    }
    Ok(marker)
}

fn mark<R: Tabletop>(cx: &mut Cx<R>, args: &Args) -> Outcome {
    let marker = named_marker(cx, args)?;
    let amount = args.get("amount").unwrap_or(1);
    if amount == 0 {
        return Err(Refusal::new("a marker's amount is at least 1; `unmark` lifts one").into());
    }
    cx.place("", args.id("id")?, &marker, amount)?;
    Ok(Then::Done)
}

fn unmark<R: Tabletop>(cx: &mut Cx<R>, args: &Args) -> Outcome {
    let marker = named_marker(cx, args)?;
    let piece = cx.base_mut(args.id("id")?)?;
    let who = piece.handle().clone();
    if !piece.has(&marker) {
        let placed = piece.markers.iter().filter(|placed| !placed.secret).map(|placed| &placed.name).unique();
        return Err(Refusal::new(text::unknown(&format!("marker on {who} called"), &marker.name, placed)).into());
    }
    piece.unmark(&marker);
    cx.instruct("", format_args!("Lift {who}'s {} marker.", marker.name));
    Ok(Then::Done)
}

fn suggest_mark<R: Tabletop>(world: &World<R>, _: &Args, param: &str) -> Suggestion {
    Suggestion::among(
        R::markers(world.tables())
            .iter()
            .filter(|_| param == "marker")
            .map(|spec| Pick::new(&spec.name).label(&spec.effect)),
    )
}

fn suggest_unmark<R: Tabletop>(world: &World<R>, args: &Args, param: &str) -> Suggestion {
    if param == "id" {
        return Suggestion::among(
            world.pieces().filter(|piece| !piece.markers.is_empty()).map(|piece| Pick::new(&piece.id)),
        );
    }
    let markers = args.id("id").ok().and_then(|id| world.piece(id)).into_iter().flat_map(|piece| &piece.markers);
    Suggestion::among(markers.map(|marker| &marker.name).unique().map(Pick::new))
}
