//! The one way in which a line changes a position. Play, amendment, odds and simulation all come through here.

use crate::engine::command::{Binder, Bound};
use crate::engine::work::Work;
use crate::engine::{
    Author, Authority, Cx, Id, Line, NotPlayed, Outcome, Param, PlayerDice, Referee, Refusal, Then, Value, World,
    limits,
};

/// Checks a line against its verb, with its author's knowledge.
pub fn bind<'a, R: Referee>(world: &World<'a, R>, by: &Author, line: &Line) -> Result<Bound<'a, R>, Refusal> {
    let binder = Binder::new(world, &by.viewer);
    if by.player.is_some() && binder.verb(&line.verb)?.spec.authority == Authority::Umpire {
        return Err(Refusal::new(format!("`{}` is for the umpire", line.verb)));
    }
    binder.bind(line)
}

/// Carries out a line, round after round.
pub fn apply<R: Referee>(cx: &mut Cx<R>, line: &Bound<R>) -> Result<(), NotPlayed> {
    for _ in 0..limits::ROUNDS {
        if apply_round(cx, line)? == Then::Done {
            return Ok(());
        }
        cx.first_round = false;
    }
    Err(Refusal::new(format!("there is still no result after {} rounds", limits::ROUNDS)).into())
}

/// Carries out one round of a line and, if it is the last, whatever follows from the line.
pub fn apply_round<R: Referee>(cx: &mut Cx<R>, line: &Bound<R>) -> Outcome {
    Work::Round.count(1);
    cx.steps_run = 0;
    if let Some(player) = cx.held_to_the_rules().filter(|_| cx.first_round) {
        authorise(cx, player, line)?;
    }
    let outcome = (line.procedure)(cx);
    cx.check_breach()?;
    if outcome? == Then::Again {
        return Ok(Then::Again);
    }
    R::settle(cx)?;
    cx.thrower.check_all_used()?;
    Ok(Then::Done)
}

/// Refuses what a player may not do, whatever the line's own rule says.
pub fn authorise<R: Referee>(world: &World<R>, player: &Id, line: &Bound<R>) -> Result<(), Refusal> {
    let (spec, args) = (&line.verb.spec, &line.args);
    let is_given = |param: &&Param| param.is_umpire_only && *args.value(&param.name) != Value::Nothing;
    if let Some(key) = spec.params.iter().find(is_given).map(|param| &*param.name).or(args.forced.then_some("force")) {
        return Err(Refusal::new(format!("`{key}=` is for the umpire")));
    }
    let gives_dice = !args.faces().is_empty() || args.counts().next().is_some();
    if gives_dice && world.common_settings().player_dice == PlayerDice::App {
        return Err(Refusal::new("the program rolls for players in this game, so give no dice"));
    }
    if matches!(spec.authority, Authority::Anyone | Authority::Prompted) {
        return Ok(());
    }
    let actors: Vec<&Id> = spec.actors().into_iter().flat_map(|param| args.pieces(param)).collect();
    let others = spec.params.iter().filter(|param| param.names_own).flat_map(|param| args.pieces(param));
    actors.iter().copied().chain(others).try_for_each(|piece| R::check_owner(world, player, piece))?;
    match spec.authority {
        Authority::OwnerInGo => R::check_go(world, player, spec.name, &actors),
        _ => Ok(()),
    }
}
