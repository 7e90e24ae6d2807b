//! The campaign in sentences: what has happened, and what a player at home must be told.

use itertools::Itertools;

use super::army::Duty;
use super::pieces::{Battle, Side, Verdict, tally};
use super::{GOVERNMENT, Island, REBELS, UPRISING, view};
use crate::engine::{Decision, Dispatch, Id, Line, World, text};

pub fn chronicle(was: &World<Island>, is: &World<Island>) -> Vec<String> {
    let mut told = Vec::new();
    for battle in is.all::<Battle>() {
        let earlier = was.find::<Battle>(&battle.id);
        let (before, towns) = (earlier.as_deref().cloned().unwrap_or_default(), battle.title());
        let Ok(sector) = is.sector_of(battle) else { continue };
        if earlier.is_none() {
            let force = tally(is.rebel_force(battle));
            told.push(format!("The rebels rose at {towns}, in {}, with {force} companies.", sector.name));
        }
        let force = is.government_force(battle);
        let from = battle.road.and_then(|road| is.tables().map.sector(road));
        if !force.is_empty() && (battle.sent != before.sent || (battle.road != before.road && battle.sent.is_empty())) {
            let road = from.map(|end| format!(", by the road from {}", end.name)).unwrap_or_default();
            told.push(format!("The government sent {} companies to {towns}{road}.", tally(force.iter().copied())));
        }
        if let Some(result) = battle.result.as_ref().filter(|_| battle.result != before.result) {
            told.extend(outcome(is, battle, result, force.is_empty()));
        }
    }
    let banked =
        |world: &World<Island>| world.find::<Side>(&REBELS.into()).map(|side| side.banked.clone()).unwrap_or_default();
    let earlier = if is.all::<Battle>().count() == was.all::<Battle>().count() { banked(was).len() } else { 0 };
    let raised = banked(is).split_off(earlier.min(banked(is).len()));
    if !raised.is_empty() {
        let companies = if raised.len() == 1 { "company" } else { "companies" };
        told.push(format!("All was quiet, and the rebels raised {} {companies}.", tally(raised)));
    }
    told
}

fn outcome(world: &World<Island>, battle: &Battle, result: &Verdict, was_given_up: bool) -> Vec<String> {
    let towns = battle.title();
    let after =
        result.bounds.map(|bounds| format!(", after {}", text::counted(bounds, "bound", "bounds"))).unwrap_or_default();
    let verdict = match &result.winner {
        _ if was_given_up => format!("The government gave up {towns} without a fight."),
        None => format!("The fighting at {towns} ended in a draw{after}."),
        Some(side) if side.is(REBELS) => format!("The rebels won at {towns}{after}, and held the sector."),
        Some(_) => format!("The government put down the rising at {towns}{after}."),
    };
    let lost = [("the rebels", result.rebels_lost), ("the government", result.government_lost)];
    let lost = lost
        .into_iter()
        .filter_map(|(side, lost)| Some(format!("{side} {}", text::counted(lost?, "company", "companies"))));
    let cost = Some(text::listed(lost, "and")).filter(|cost| !cost.is_empty()).map(|cost| format!("It cost {cost}."));
    let names = result.destroyed.iter().map(|id| format!("the {}", world.title_of(id))).collect_vec();
    let fallen = (!names.is_empty()).then(|| format!("That was the end of {}.", text::listed(names, "and")));
    [verdict].into_iter().chain(cost).chain(fallen).collect()
}

pub fn dispatch(world: &World<Island>, player: &Id) -> Dispatch {
    let ask = |question: String, answers: Vec<Line>| Decision { question, answers };
    let mut dispatch =
        Dispatch { lists: vec![("The island".to_owned(), view::standings(world))], ..Dispatch::default() };
    if !player.is(GOVERNMENT) {
        let is_his_go = world.is_due(UPRISING, None) || world.waiting().next().is_none();
        let go = is_his_go.then(|| ask("Dice until a sector rises.".to_owned(), vec![Line::new("proceed")]));
        dispatch.decisions.extend(go);
        return dispatch;
    }
    let duties = world.duties(None);
    let army = Duty::ALL.iter().filter_map(|wanted| {
        let companies = duties.iter().filter(|(_, duty)| duty == wanted).map(|(company, _)| *company);
        let kinds = companies.chunk_by(|company| company.kind_in_words());
        let kinds =
            kinds.into_iter().map(|(kind, alike)| format!("{} ({kind})", alike.map(|it| &it.id).join(", "))).join("; ");
        (!kinds.is_empty()).then(|| format!("{}: {kinds}.", text::capitalised(wanted.word())))
    });
    dispatch.lists.push(("Your army".to_owned(), army.collect()));
    for battle in world.unanswered() {
        let question = format!(
            "The rebels at {} have {} companies. Whom do you send?",
            battle.title(),
            tally(world.rebel_force(battle))
        );
        let forces = [world.proposal(&battle.id).iter().map(|it| &it.id).join(","), "none".to_owned()];
        let lines = forces
            .into_iter()
            .filter(|force| !force.is_empty())
            .map(|force| Line::new("send").word(battle).word(force));
        dispatch.decisions.push(ask(question, lines.collect()));
    }
    for battle in world.waiting().filter(|battle| battle.road.is_none()) {
        dispatch
            .decisions
            .push(ask(format!("Dice for your road to {}.", battle.title()), vec![Line::new("road").word(battle)]));
    }
    dispatch
}
