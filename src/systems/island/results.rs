//! A battle's result, whether it comes from a game at the laptop or from a form.

use super::pieces::{BATTLE, Battle, COMPANY, Verdict};
use super::{GOVERNMENT, Island, REBELS, SECTION, ending};
use crate::engine::{
    Arg, Cx, DialogCx, Id, Kind, Offer, Outcome, ParamName, Pick, Refusal, Spec, Suggestion, Then, Verb, World, args,
    text,
};

args! {
    struct ResultArgs {
        battle: Id = Arg::piece(BATTLE, "The battle"),
        winner: Id = Arg::key("A side, or draw"),
        bounds: Option<u32> = Arg::key("How many bounds it lasted"),
        rebels_lost as "bol-lost": Option<u32> = Arg::key("The companies that the rebels lost"),
        government_lost as "lg-lost": Option<u32> = Arg::key("The companies that the government lost"),
 destroyed: Vec<Id> = Arg::key("Which companies of its own army the government lost").of(Kind::Piece(COMPANY)).or_none(),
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
    let mut government_lost =
        losses(args.government_lost, ResultArgs::government_lost, cx.government_force(&battle).len())?;
    if cx.tables().war.is_some() {
        government_lost = Some(count_destroyed(&battle, args)?);
    }
    let verdict = Verdict {
        winner: winner(cx, &args.winner)?,
        bounds: args.bounds,
        rebels_lost: losses(args.rebels_lost, ResultArgs::rebels_lost, cx.rebel_force(&battle).len())?,
        government_lost,
        destroyed: args.destroyed.clone(),
    };
    if let Some(earlier) = &battle.result {
        cx.forbid(SECTION, format_args!("{battle} already has its result (winner: {})", earlier.winner_or_draw()))?;
        // The earlier result may have decided the campaign.
        if cx.tables().war.is_some() {
            cx.turn_state_mut().over = None;
        }
    }
    record(cx, &battle, verdict)
}

/// Losses from the government's own army must be named, since they carry over.
fn count_destroyed(battle: &Battle, args: &ResultArgs) -> Result<u32, Refusal> {
    let count = args.destroyed.len() as u32;
    let why = if battle.sent.is_empty() {
        format!("the government has yet to `send` anyone to {battle}")
    } else if let Some(stranger) = args.destroyed.iter().find(|id| !battle.sent.contains(id)) {
        format!("{stranger} was not sent to {battle}")
    } else if let Some(lost) = args.government_lost.filter(|lost| *lost != count) {
        format!("name the {lost} that the government lost with `destroyed=`")
    } else {
        return Ok(count);
    };
    Err(Refusal::under(SECTION, why))
}

pub fn record(cx: &mut Cx<Island>, battle: &Battle, verdict: Verdict) -> Outcome {
    let outcome =
        verdict.winner.as_ref().map_or("a draw".to_owned(), |side| format!("victory to {}", cx.title_of(side)));
    cx.edit::<Battle>(&battle.id)?.result = Some(verdict);
    cx.done("road", Some(&battle.id));
    let holder = cx.holder(battle.sector);
    let title = cx.title_of(&holder);
    cx.explain(SECTION, format_args!("{}: {outcome}. Sector {} is held by {title}.", battle.title(), battle.sector));
    cx.fact("holder", holder);
    ending::judge(cx);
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
fn suggest(world: &DialogCx<Island>, args: &ResultArgs, param: ParamName) -> Suggestion {
    match param {
        ResultArgs::battle => Suggestion::of_pieces(world.waiting().map(|battle| &battle.base)),
        ResultArgs::winner => {
            let sides = world.sides().map(|side| Pick::new(side).label(world.title_of(side)));
            Suggestion::among(sides.chain([Pick::new("draw")]))
        }
        ResultArgs::government_lost => Suggestion::relevant_if(world.tables().war.is_none()),
        ResultArgs::destroyed => {
            let sent = world.find::<Battle>(&args.battle).map(|battle| world.sent_to(&battle)).unwrap_or_default();
            Suggestion {
                irrelevant: sent.is_empty(),
                ..Suggestion::of_pieces(sent.iter().map(|company| &company.base))
            }
        }
        _ => Suggestion::default(),
    }
}
