//! `roll`, `note`, `hold` and `finish`: what players tell the diary.

use crate::battle::{END, Tabletop, kind};
use crate::engine::{
    Arg, Audience, Authority, Cx, DialogCx, Id, Kind, Offer, Outcome, ParamName, Pick, Refusal, Spec, Story,
    Suggestion, Then, Tone, Value, Verb, Viewer, World, args, text,
};

args! {
    struct HoldArgs {
        objective: Id = Arg::word("The objective"),
        side: Option<Id> = Arg::piece(kind::SIDE, "Who holds it, or none").or_none().required(),
    }
}

args! {
    struct RollArgs {
        what: String = Arg::word("The dice, such as 3d6, 2d6+3, 4d6kh3, d66 or 2dav").of(Kind::Text),
    }
}

args! {
    struct NoteArgs {
        text: String = Arg::word("What happened").of(Kind::Text),
        private: bool = Arg::key("Keeps it to the present view").advanced(),
    }
}

args! {
    struct FinishArgs {
        winner: Id = Arg::key("A side, or draw"),
    }
}

pub fn verbs<R: Tabletop>() -> [Verb<R>; 4] {
    let hold_spec = Spec::new("hold", "Records who holds an objective").by(Authority::Prompted);
    let roll_spec = Spec::new("roll", "Rolls any dice").by(Authority::Anyone).story(Story::Untold);
    let note_spec = Spec::new("note", "Writes in the diary, for the report").by(Authority::Anyone);
    [
        Verb::with_dialog(hold_spec, hold, suggest_hold).offered(offer_hold),
        Verb::with_dialog(roll_spec, roll, |_, _, _| {
            Suggestion::among(["d6", "2d6", "3d6", "d10", "d66", "d100", "dav"].map(Pick::new))
        }),
        Verb::new(note_spec, note),
        Verb::with_dialog(Spec::new("finish", "Ends the game"), finish, |world, _, _| {
            Suggestion::among(world.sides().map(Pick::new).chain([Pick::new("draw")]))
        }),
    ]
}

fn hold<R: Tabletop>(cx: &mut Cx<R>, args: &HoldArgs) -> Outcome {
    let (id, objectives) = (&args.objective, &cx.scenario().victory.objectives);
    // A player may only confirm that his side has taken what it seems to have taken.
    let is_claim = |side: Id| args.side.as_ref() == Some(&side) && cx.has_claim(&side, id);
    if cx.held_to_the_rules().is_some_and(|player| !is_claim(cx.side_played_by(player))) {
        return Err(Refusal::new("`hold` is for the umpire").into());
    }
    let unknown = || {
        Refusal::new(text::unknown("objective", id.as_str(), objectives.iter().map(|objective| objective.id.as_str())))
    };
    let objective = objectives.iter().find(|objective| objective.id == *id).ok_or_else(unknown)?;
    let side = args.side.clone();
    let holder = side.as_ref().map_or("nobody".to_owned(), |side| cx.title_of(side));
    cx.drop_claim(&objective.id);
    cx.turn_state_mut().held.insert(objective.id.clone(), side);
    cx.explain("", format_args!("{} is now held by {holder}.", objective.name));
    Ok(Then::Done)
}

fn offer_hold<R: Tabletop>(world: &World<R>) -> Offer {
    if world.scenario().victory.objectives.is_empty() { Offer::Hidden } else { Offer::timely_if(world.in_phase(END)) }
}

fn suggest_hold<R: Tabletop>(world: &DialogCx<R>, _: &HoldArgs, param: ParamName) -> Suggestion {
    let objectives = world.scenario().victory.objectives.iter().filter(|_| param == HoldArgs::objective);
    Suggestion::among(objectives.map(|objective| Pick::new(&objective.id).label(&objective.name)))
}

fn roll<R: Tabletop>(cx: &mut Cx<R>, args: &RollArgs) -> Outcome {
    let total = cx.throw_sum("", "Free roll", &Id::default(), &args.what.parse()?)?;
    cx.fact("total", Value::Whole(total));
    Ok(Then::Done)
}

fn note<R: Tabletop>(cx: &mut Cx<R>, args: &NoteArgs) -> Outcome {
    match cx.viewer() {
        Viewer::Player(side) if args.private => cx.keep_secret(&Audience::player(side)),
        _ if args.private => cx.keep_secret(&Audience::UMPIRE),
        _ => {}
    }
    cx.say(Tone::Note, "", &args.text);
    Ok(Then::Done)
}

fn finish<R: Tabletop>(cx: &mut Cx<R>, args: &FinishArgs) -> Outcome {
    let named = &args.winner;
    let winner = cx.sides().find(|side| *side == named).cloned();
    if winner.is_none() && !named.is("draw") {
        return Err(
            Refusal::new(text::unknown("side", named.as_str(), cx.sides().map(Id::as_str).chain(["draw"]))).into()
        );
    }
    let turn = cx.turn_state().turn;
    if let Some(least) = cx.scenario().victory.least_turns.filter(|least| turn < *least) {
        cx.caution("", format_args!("This game should last at least {least} full turns, and it is only turn {turn}."));
    }
    cx.finish(winner, "so the players agreed");
    Ok(Then::Done)
}
