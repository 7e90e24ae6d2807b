//! A battle's result, whether it comes from a game at the laptop or from a form.

use super::pieces::{BATTLE, Battle, Verdict};
use super::{GOVERNMENT, Island, REBELS, SECTION};
use crate::engine::{
    Arg, Cx, DialogCx, Id, Offer, Outcome, ParamName, Pick, Refusal, Spec, Suggestion, Then, Verb, World, args, text,
};

args! {
    struct ResultArgs {
        battle: Id = Arg::piece(BATTLE, "The battle"),
        winner: Id = Arg::key("A side, or draw"),
        bounds: Option<u32> = Arg::key("How many bounds it lasted"),
        rebels_lost as "bol-lost": Option<u32> = Arg::key("The companies that the rebels lost"),
        government_lost as "lg-lost": Option<u32> = Arg::key("The companies that the government lost"),
    }
}

pub fn verbs() -> Vec<Verb<Island>> {
    let spec = Spec::new("result", "Records how a battle ended; force=yes replaces an earlier result")
        .section(SECTION)
        .key('r');
    vec![Verb::with_dialog(spec, result, suggest).offered(offer)]
}

/// Nothing is added up anywhere, so a corrected result simply takes the old one's place.
fn result(cx: &mut Cx<Island>, args: &ResultArgs) -> Outcome {
    let battle = cx.get::<Battle>(&args.battle)?;
    let verdict = Verdict {
        winner: winner(cx, &args.winner)?,
        bounds: args.bounds,
        rebels_lost: losses(args.rebels_lost, ResultArgs::rebels_lost, cx.rebel_force(&battle).len())?,
        government_lost: losses(args.government_lost, ResultArgs::government_lost, cx.government_force().len())?,
    };
    if let Some(earlier) = &battle.result {
        cx.forbid(SECTION, format_args!("{battle} already has its result (winner: {})", earlier.winner_or_draw()))?;
    }
    let outcome =
        verdict.winner.as_ref().map_or("a draw".to_owned(), |side| format!("victory to {}", cx.title_of(side)));
    cx.edit::<Battle>(&battle.id)?.result = Some(verdict);
    cx.done("road", Some(&battle.id));
    let holder = cx.holder(battle.sector);
    let title = cx.title_of(&holder);
    cx.explain(SECTION, format_args!("{}: {outcome}. Sector {} is held by {title}.", battle.title(), battle.sector));
    cx.fact("holder", holder);
    Ok(Then::Done)
}

fn winner(world: &World<Island>, named: &Id) -> Result<Option<Id>, Refusal> {
    match world.sides().find(|side| *side == named) {
        None if !named.is("draw") => {
            Err(Refusal::new(text::unknown("side", named.as_str(), [REBELS, GOVERNMENT, "draw"])))
        }
        side => Ok(side.cloned()),
    }
}

fn losses(lost: Option<u32>, key: ParamName, brought: usize) -> Result<Option<u32>, Refusal> {
    match lost {
        Some(lost) if lost as usize > brought => {
            Err(Refusal::under(SECTION, format!("{key}={lost} is more than the {brought} companies that it brought")))
        }
        lost => Ok(lost),
    }
}

fn offer(world: &World<Island>) -> Offer {
    Offer::timely_if(world.waiting().next().is_some())
        .provided(world.all::<Battle>().next().is_some(), "there has been no battle")
}

/// With no battle waiting, every battle is offered, for correction.
fn suggest(world: &DialogCx<Island>, _: &ResultArgs, param: ParamName) -> Suggestion {
    match param {
        ResultArgs::battle => Suggestion::of_pieces(world.waiting().map(|battle| &battle.base)),
        ResultArgs::winner => {
            let sides = world.sides().map(|side| Pick::new(side).label(world.title_of(side)));
            Suggestion::among(sides.chain([Pick::new("draw")]))
        }
        _ => Suggestion::default(),
    }
}
