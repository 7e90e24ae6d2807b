//! `add`, `set`, `remove` and `lose`.

use itertools::Itertools;

use crate::battle::{Base, Seat, Tabletop, kind};
use crate::engine::{
    Arg, Authority, Cx, DialogCx, Fields, GamePiece, Id, Kind, NotPlayed, Offer, Outcome, PIECE, ParamName, Pick,
    Refusal, Spec, Story, Suggestion, Then, Verb, args,
};

args! {
    pub struct LoseArgs {
        unit: Id = Arg::piece(kind::UNIT, "Who takes the loss"),
        amount: u32 = Arg::word("How much is lost"),
    }
}

args! {
    struct AddArgs {
        kind: Id = Arg::word("What kind of piece"),
        id: Id = Arg::word("A short word to call it by").of(Kind::NewId),
    }
}

args! {
    struct SetArgs {
        id: Id = Arg::piece(&[PIECE], "The piece"),
        acted: Option<bool> = Arg::key("Whether it has had its go in this turn").advanced(),
    }
}

args! {
    struct RemoveArgs {
        id: Id = Arg::piece(&[PIECE], "The piece"),
    }
}

pub fn verbs<R: Tabletop>() -> [Verb<R>; 4] {
    let add_spec =
        Spec::new("add", "Adds a piece, before or during the game").fields(Fields::OfKind).story(Story::Arrival);
    let set_spec = Spec::new("set", "Corrects a piece at once, with no consequences under the rules")
        .fields(Fields::OfPiece)
        .story(Story::Untold);
    let remove_spec =
        Spec::new("remove", "Takes a piece, and all that belongs to it, out of the game").story(Story::Untold);
    let lose_spec = Spec::new("lose", "Records losses worked out by hand, with all their consequences")
        .key('x')
        .interrupting()
        .by(Authority::Owner)
        .story(Story::Effect);
    [
        Verb::with_dialog(lose_spec, R::lose, suggest_lose).offered(|_| Offer::Timely),
        Verb::with_dialog(add_spec, add, suggest_add),
        Verb::with_dialog(set_spec, set, suggest_set),
        Verb::new(remove_spec, remove),
    ]
}

fn suggest_lose<R: Tabletop>(world: &DialogCx<R>, _: &LoseArgs, param: ParamName) -> Suggestion {
    let units = world.pieces().filter(|piece| param == LoseArgs::unit && piece.kind() == "unit" && piece.is_active());
    Suggestion::among(units.map(|unit| Pick::new(&unit.id).label(unit.label())))
}

fn add<R: Tabletop>(cx: &mut Cx<R>, args: &AddArgs) -> Outcome {
    let (kind, id) = (args.kind.as_str().to_lowercase(), &args.id);
    let fresh = cx.setup.kind(&kind).and_then(|kind| kind.fresh.clone());
    let mut piece = fresh.ok_or_else(|| Refusal::new(format!("a {kind} cannot be added")))?;
    piece.id = id.clone();
    cx.insert(piece)?;
    give_fields(cx, id, true)?;
    cx.explain("", format_args!("Added the {kind} {id}."));
    Ok(Then::Done)
}

fn suggest_add<R: Tabletop>(world: &DialogCx<R>, _: &AddArgs, param: ParamName) -> Suggestion {
    let kinds = world.setup.kinds.iter().filter(|kind| param == AddArgs::kind && kind.fresh.is_some());
    Suggestion::among(kinds.map(|kind| Pick::new(kind.name).label(kind.help)))
}

fn set<R: Tabletop>(cx: &mut Cx<R>, args: &SetArgs) -> Outcome {
    let (id, given) = (&args.id, cx.given_fields());
    if given.is_empty() && args.acted.is_none() {
        return Err(Refusal::new("`set` needs KEY=VALUE").into());
    }
    if !given.is_empty() {
        give_fields(cx, id, false)?;
    }
    match args.acted {
        Some(true) => cx.base_mut(id)?.acted = true,
        Some(false) => {
            cx.take_back_go(id)?;
            R::go_taken_back(cx, id)?;
        }
        None => {}
    }
    let acted = args.acted.map(|acted| format!("it has {}had its go", if acted { "" } else { "not " }));
    let changes = given.iter().map(|(name, value)| format!("{name} is {value}")).chain(acted).join(", ");
    cx.explain("", format_args!("{id}: {changes}."));
    Ok(Then::Done)
}

/// Starts each field from its present value.
fn suggest_set<R: Tabletop>(world: &DialogCx<R>, args: &SetArgs, param: ParamName) -> Suggestion {
    let piece = world.piece(&args.id);
    Suggestion::default()
        .starting_at(piece.and_then(|piece| Some(world.setup.kind(piece.kind())?.field(param.as_str())?.get(piece))))
}

fn give_fields<R: Tabletop>(cx: &mut Cx<R>, id: &Id, is_new: bool) -> Result<(), NotPlayed> {
    let (setup, given) = (cx.setup, cx.given_fields());
    let piece = cx.piece_mut(id)?;
    let old_side = piece.side.clone();
    let kind = setup.kind(piece.kind());
    for (field, value) in given.iter().filter_map(|(name, value)| Some((kind?.field(name)?, value))) {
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
    match cx.find::<Seat>(id) {
        Some(seat) => Ok(cx.check_seat(&seat)?),
        None => R::edited(cx, id, given, is_new),
    }
}

fn remove<R: Tabletop>(cx: &mut Cx<R>, args: &RemoveArgs) -> Outcome {
    let id = &args.id;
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
