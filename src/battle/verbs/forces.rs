//! `add`, `set`, `remove` and `lose`.

use itertools::Itertools;

use crate::battle::{Base, Tabletop, kind};
use crate::engine::{
    Args, Cx, Fields, GamePiece, Id, Kind, NotPlayed, Offer, Outcome, PIECE, Param, Pick, Refusal, Spec, Suggestion,
    Then, Verb, World,
};

pub fn verbs<R: Tabletop>() -> [Verb<R>; 4] {
    let add_spec = Spec::new("add", "Adds a piece, before or during the game")
        .param(Param::word::<Id>("kind", "What kind of piece"))
        .param(Param::word::<Id>("id", "A short word to call it by").of(Kind::NewId))
        .fields(Fields::OfKind);
    let set_spec = Spec::new("set", "Corrects a piece at once, with no consequences under the rules")
        .param(Param::piece("id", &[PIECE], "The piece"))
        .fields(Fields::OfPiece);
    let remove_spec = Spec::new("remove", "Takes a piece, and all that belongs to it, out of the game")
        .param(Param::piece("id", &[PIECE], "The piece"));
    let lose_spec = Spec::new("lose", "Records losses worked out by hand, with all their consequences")
        .key('x')
        .interrupting()
        .param(Param::piece("unit", kind::UNIT, "Who takes the loss"))
        .param(Param::word::<u32>("amount", "How much is lost"));
    [
        Verb::new(lose_spec, R::lose).offered(|_| Offer::Timely).suggesting(suggest_lose),
        Verb::new(add_spec, add).suggesting(suggest_add),
        Verb::new(set_spec, set).suggesting(suggest_set),
        Verb::new(remove_spec, remove),
    ]
}

fn suggest_lose<R: Tabletop>(world: &World<R>, _: &Args, param: &str) -> Suggestion {
    let units = world.pieces().filter(|piece| param == "unit" && piece.kind() == "unit" && piece.is_active());
    Suggestion::among(units.map(|unit| Pick::new(&unit.id).label(unit.label())))
}

fn add<R: Tabletop>(cx: &mut Cx<R>, args: &Args) -> Outcome {
    let (kind, id) = (args.id("kind")?.as_str().to_lowercase(), args.id("id")?);
    let fresh = cx.setup.kind(&kind).and_then(|kind| kind.fresh.clone());
    let mut piece = fresh.ok_or_else(|| Refusal::new(format!("a {kind} cannot be added")))?;
    piece.id = id.clone();
    cx.insert(piece)?;
    give_fields(cx, id, args, true)?;
    cx.explain("", format_args!("Added the {kind} {id}."));
    Ok(Then::Done)
}

fn suggest_add<R: Tabletop>(world: &World<R>, _: &Args, param: &str) -> Suggestion {
    let kinds = world.setup.kinds.iter().filter(|kind| param == "kind" && kind.fresh.is_some());
    Suggestion::among(kinds.map(|kind| Pick::new(kind.name).label(kind.help)))
}

fn set<R: Tabletop>(cx: &mut Cx<R>, args: &Args) -> Outcome {
    let id = args.id("id")?;
    if args.fields().is_empty() {
        return Err(Refusal::new("`set` needs KEY=VALUE").into());
    }
    give_fields(cx, id, args, false)?;
    let changes = args.fields().iter().map(|(name, value)| format!("{name} is {value}")).join(", ");
    cx.explain("", format_args!("{id}: {changes}."));
    Ok(Then::Done)
}

/// Starts each field from its present value.
fn suggest_set<R: Tabletop>(world: &World<R>, args: &Args, param: &str) -> Suggestion {
    let piece = args.id("id").ok().and_then(|id| world.piece(id));
    Suggestion::default()
        .starting_at(piece.and_then(|piece| Some(world.setup.kind(piece.kind())?.field(param)?.get(piece))))
}

fn give_fields<R: Tabletop>(cx: &mut Cx<R>, id: &Id, args: &Args, is_new: bool) -> Result<(), NotPlayed> {
    let setup = cx.setup;
    let piece = cx.piece_mut(id)?;
    let old_side = piece.side.clone();
    let kind = setup.kind(piece.kind());
    for (field, value) in args.fields().iter().filter_map(|(name, value)| Some((kind?.field(name)?, value))) {
        field.set(piece, value);
    }
    // A piece is on the side of what it belongs to.
    let side = match piece.parent.clone() {
        Some(parent) => cx.base(&parent)?.side.clone(),
        None => piece.side.clone(),
    };
    cx.base_mut(id)?.side = side.clone();
    if !is_new && side != old_side {
        cx.edit_each(|piece| piece.is_in(id), |piece| piece.side = side.clone())?;
    }
    R::edited(cx, id, args, is_new)
}

fn remove<R: Tabletop>(cx: &mut Cx<R>, args: &Args) -> Outcome {
    let id = args.id("id")?;
    if Base::is_of(cx.base(id)?, id) {
        return Err(Refusal::new("a side cannot be removed").into());
    }
    let leaving = cx.members(id).map(|piece| piece.id.clone()).chain([id.clone()]).collect_vec();
    for id in &leaving {
        R::removing(cx, id)?;
        cx.remove(id);
    }
    cx.turn_state_mut().active.retain(|active| !leaving.contains(active));
    cx.explain("", format_args!("Removed {id}."));
    Ok(Then::Done)
}
