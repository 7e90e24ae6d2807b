//! `add`, `set`, `remove`, `lose` and `leave`.

use itertools::Itertools;

use crate::battle::{Base, Seat, Status, Tabletop, field_name, kind};
use crate::engine::{
    Arg, Authority, Cx, DialogCx, Fields, GamePiece, Id, Kind, NotPlayed, Offer, Outcome, PIECE, ParamName, Pick,
    Refusal, Spec, Story, Suggestion, Then, Verb, args, text,
};

args! {
    struct LoseArgs {
        units as "unit": Vec<Id> = Arg::piece(kind::UNIT, "Who takes the loss"),
        amount: u32 = Arg::word("How much each loses"),
    }
}

args! {
    struct LeaveArgs {
        who: Vec<Id> = Arg::piece(&["unit", "command"], "Who leaves the table"),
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
        at: Option<Id> = Arg::key("Where it is, if positions are kept").advanced(),
    }
}

args! {
    struct RemoveArgs {
        id: Id = Arg::piece(&[PIECE], "The piece"),
    }
}

pub fn verbs<R: Tabletop>() -> impl Iterator<Item = Verb<R>> {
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
    let leave_spec = Spec::new("leave", "Takes troops off the table whole, and as no loss").by(Authority::OwnerInGo);
    // A campaign has no table to leave.
    let leave = R::HAS_SEATS.then(|| Verb::with_dialog(leave_spec.story(Story::Effect), leave, suggest_leave));
    [
        Verb::with_dialog(lose_spec, lose, suggest_lose).offered(|_| Offer::Timely),
        Verb::with_dialog(add_spec, add, suggest_add),
        Verb::with_dialog(set_spec, set, suggest_set),
        Verb::new(remove_spec, remove),
    ]
    .into_iter()
    .chain(leave)
}

fn lose<R: Tabletop>(cx: &mut Cx<R>, args: &LoseArgs) -> Outcome {
    let mut lost = 0u32;
    for unit in &args.units {
        lost = lost.saturating_add(R::lose(cx, unit, args.amount)?);
    }
    cx.fact("lost", lost);
    Ok(Then::Done)
}

fn units<R: Tabletop>(world: &DialogCx<R>) -> Suggestion {
    let units = world.pieces().filter(|piece| piece.kind() == "unit" && piece.is_active());
    Suggestion::among(units.map(|unit| Pick::new(&unit.id).label(unit.label())))
}

fn suggest_lose<R: Tabletop>(world: &DialogCx<R>, _: &LoseArgs, param: ParamName) -> Suggestion {
    if param == LoseArgs::units { units(world) } else { Suggestion::default() }
}

fn suggest_leave<R: Tabletop>(world: &DialogCx<R>, _: &LeaveArgs, _: ParamName) -> Suggestion {
    units(world)
}

fn leave<R: Tabletop>(cx: &mut Cx<R>, args: &LeaveArgs) -> Outcome {
    for id in &args.who {
        let piece = cx.base(id)?.clone();
        cx.require_active(&piece)?;
        if cx.is_hidden(&piece) {
            return Err(Refusal::new(format!("{piece} is hidden: reveal it before it leaves")).into());
        }
        let leaving = cx.with_members(std::slice::from_ref(id)).into_iter().filter(|piece| piece.is_active());
        for id in leaving.map(|piece| piece.id.clone()).collect_vec() {
            R::removing(cx, &id)?;
            cx.base_mut(&id)?.status = Status::Withdrawn;
        }
        cx.instruct("", format_args!("{piece} leaves the table, and is no loss."));
    }
    Ok(Then::Done)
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
    if given.is_empty() && args.acted.is_none() && args.at.is_none() {
        return Err(Refusal::new("`set` needs KEY=VALUE").into());
    }
    if let Some(place) = &args.at {
        cx.correct_spot(id, place)?;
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
    if !given.is_empty() {
        let changes = given.iter().map(|(name, value)| format!("{} is now {value}", field_name::in_words(name)));
        cx.explain("", format_args!("{} {}.", text::possessive(id), changes.collect_vec().join(", and its ")));
    }
    if let Some(acted) = args.acted {
        cx.explain("", format_args!("{id} has {}had its go.", if acted { "" } else { "not " }));
    }
    Ok(Then::Done)
}

/// Starts each field from its present value.
fn suggest_set<R: Tabletop>(world: &DialogCx<R>, args: &SetArgs, param: ParamName) -> Suggestion {
    if param == SetArgs::at && !world.setup.kinds.iter().any(|kind| kind.field(param.as_str()).is_some()) {
        return Suggestion { required: false, ..world.suggest_places(Some(&args.id)) };
    }
    let field = world.piece(&args.id).and_then(|it| Some((it, world.setup.kind(it.kind())?.field(param.as_str())?)));
    field.map_or_else(Suggestion::default, |(piece, field)| {
        Suggestion::relevant_if(field.applies_to(piece)).starting_at(Some(field.get(piece)))
    })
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
