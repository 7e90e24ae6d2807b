//! A battle's result, whether it comes from a game at the laptop or from a form.

use super::pieces::{BATTLE, Battle, Verdict};
use super::{GOVERNMENT, Island, REBELS, SECTION};
use crate::engine::{Args, Cx, Id, Offer, Outcome, Param, Pick, Refusal, Spec, Suggestion, Then, Verb, World, text};

pub fn verbs() -> Vec<Verb<Island>> {
    let spec = Spec::new("result", "Records how a battle ended; force=yes replaces an earlier result")
        .section(SECTION)
        .key('r')
        .param(Param::piece("battle", BATTLE, "The battle"))
        .param(Param::key::<Id>("winner", "A side, or draw").required())
        .param(Param::key::<u32>("bounds", "How many bounds it lasted"))
        .param(Param::key::<u32>("bol-lost", "The companies that the rebels lost"))
        .param(Param::key::<u32>("lg-lost", "The companies that the government lost"));
    vec![Verb::new(spec, result).offered(offer).suggesting(suggest)]
}

/// Nothing is added up anywhere, so a corrected result simply takes the old one's place.
fn result(cx: &mut Cx<Island>, args: &Args) -> Outcome {
    let battle = cx.get::<Battle>(args.id("battle")?)?;
    let verdict = Verdict {
        winner: winner(cx, args.id("winner")?)?,
        bounds: args.get("bounds"),
        rebels_lost: losses(args, "bol-lost", cx.rebel_force(&battle).len())?,
        government_lost: losses(args, "lg-lost", cx.government_force().len())?,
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

fn losses(args: &Args, key: &str, brought: usize) -> Result<Option<u32>, Refusal> {
    match args.get::<u32>(key) {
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
fn suggest(world: &World<Island>, _: &Args, param: &str) -> Suggestion {
    match param {
        "battle" => Suggestion::of_pieces(world.waiting().map(|battle| &battle.base)),
        "winner" => {
            let sides = world.sides().map(|side| Pick::new(side).label(world.title_of(side)));
            Suggestion::among(sides.chain([Pick::new("draw")]))
        }
        _ => Suggestion::default(),
    }
}
