//! `roll`, `note`, `hold` and `finish`: what players tell the diary.

use crate::battle::{END, Tabletop, kind};
use crate::engine::{
    Args, Audience, Cx, Id, Kind, Offer, Outcome, Param, Pick, Refusal, Spec, Suggestion, Then, Tone, Verb, Viewer,
    World, text,
};

pub fn verbs<R: Tabletop>() -> [Verb<R>; 4] {
    let hold_spec = Spec::new("hold", "Records who holds an objective")
        .param(Param::word::<Id>("objective", "The objective"))
        .param(Param::piece("side", kind::SIDE, "Who holds it, or none").or_none());
    let roll_spec =
        Spec::new("roll", "Rolls any dice").param(Param::word::<Id>("what", "The dice, such as 3d6, 2dav or d100"));
    let note_spec = Spec::new("note", "Writes in the diary, for the report")
        .param(Param::word::<String>("text", "What happened").of(Kind::Text))
        .param(Param::key::<bool>("private", "Keeps it to the present view").advanced());
    let finish_spec =
        Spec::new("finish", "Ends the game").param(Param::key::<Id>("winner", "A side, or draw").required());
    [
        Verb::new(hold_spec, hold).offered(offer_hold).suggesting(suggest_hold),
        Verb::new(roll_spec, roll)
            .suggesting(|_, _, _| Suggestion::among(["d6", "2d6", "3d6", "d10", "d100", "dav"].map(Pick::new))),
        Verb::new(note_spec, note),
        Verb::new(finish_spec, finish)
            .suggesting(|world, _, _| Suggestion::among(world.sides().map(Pick::new).chain([Pick::new("draw")]))),
    ]
}

fn hold<R: Tabletop>(cx: &mut Cx<R>, args: &Args) -> Outcome {
    let (id, objectives) = (args.id("objective")?, &cx.scenario().victory.objectives);
    let unknown = || {
        Refusal::new(text::unknown("objective", id.as_str(), objectives.iter().map(|objective| objective.id.as_str())))
    };
    let objective = objectives.iter().find(|objective| objective.id == *id).ok_or_else(unknown)?;
    let side = args.get::<Id>("side");
    let holder = side.as_ref().map_or("nobody".to_owned(), |side| cx.title_of(side));
    cx.turn_state_mut().held.insert(objective.id.clone(), side);
    cx.explain("", format_args!("{} is now held by {holder}.", objective.name));
    Ok(Then::Done)
}

fn offer_hold<R: Tabletop>(world: &World<R>) -> Offer {
    if world.scenario().victory.objectives.is_empty() { Offer::Hidden } else { Offer::timely_if(world.in_phase(END)) }
}

fn suggest_hold<R: Tabletop>(world: &World<R>, _: &Args, param: &str) -> Suggestion {
    let objectives = world.scenario().victory.objectives.iter().filter(|_| param == "objective");
    Suggestion::among(objectives.map(|objective| Pick::new(&objective.id).label(&objective.name)))
}

fn roll<R: Tabletop>(cx: &mut Cx<R>, args: &Args) -> Outcome {
    let total = cx.throw("", "Free roll", &Id::default(), args.id("what")?.as_str().parse()?)?;
    cx.fact("total", total);
    Ok(Then::Done)
}

fn note<R: Tabletop>(cx: &mut Cx<R>, args: &Args) -> Outcome {
    match cx.viewer() {
        Viewer::Player(side) if args.flag("private") => cx.keep_secret(&Audience::player(side)),
        _ if args.flag("private") => cx.keep_secret(&Audience::UMPIRE),
        _ => {}
    }
    cx.say(Tone::Note, "", args.need::<String>("text")?);
    Ok(Then::Done)
}

fn finish<R: Tabletop>(cx: &mut Cx<R>, args: &Args) -> Outcome {
    let named = args.id("winner")?;
    let winner = cx.sides().find(|side| *side == named).cloned();
    if winner.is_none() && !named.is("draw") {
        return Err(
            Refusal::new(text::unknown("side", named.as_str(), cx.sides().map(Id::as_str).chain(["draw"]))).into()
        );
    }
    cx.finish(winner, "so the players agreed");
    Ok(Then::Done)
}
