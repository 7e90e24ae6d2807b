//! Drafts and reinforcements.

use std::rc::Rc;

use itertools::Itertools;

use super::data::{Army, OtherCard};
use super::ground::division_pick;
use super::pieces::{DIVISION, Division, Player};
use super::rolls::Roller;
use super::secrets::in_private;

use super::{Cx, Theatre, Verb, offer_if, section};
use crate::battle::kind;
use crate::engine::{Arg, Audience, Authority, Id, NotPlayed, Outcome, Pick, Refusal, Spec, Suggestion, Then, args};

args! {
    struct RecruitArgs {
        player: Id = Arg::piece(kind::SIDE, "Who gets them"),
    }
}

args! {
    struct AssignArgs {
        division: Id = Arg::piece(DIVISION, "Who gets them"),
        amount: Option<u32> = Arg::word("How many; all if left out"),
    }
}

pub fn verbs() -> [Verb; 2] {
    let spec = |name, help| Spec::new(name, help).section(section::TURN).by(Authority::Owner);
    [
        Verb::with_dialog(spec("recruit", "Rolls for a player's drafts or reinforcements"), recruit, |world, _, _| {
            Suggestion::among(world.campaign().recruits_due.iter().map(Pick::new))
        })
        .offered(|world| offer_if(!world.campaign().recruits_due.is_empty(), "no card has brought recruits")),
        Verb::with_dialog(spec("assign", "Gives a player's fresh UI to a division"), assign, |world, _, param| {
            Suggestion::among(
                takers(world).iter().filter(|_| param == AssignArgs::division).map(|it| division_pick(world, it)),
            )
        })
        .offered(|world| offer_if(!takers(world).is_empty(), "no fresh UI in this view can join a division")),
    ]
}

pub fn call(cx: &mut Cx, card: &OtherCard) {
    let players = card.levies().iter().filter_map(|levy| Army::by_turns(&levy.players, cx.turn_state().turn));
    cx.campaign_mut().recruits_due = players.unique().cloned().collect();
}

fn recruit(cx: &mut Cx, args: &RecruitArgs) -> Outcome {
    let player = &args.player;
    if !cx.campaign().recruits_due.contains(player) {
        return Err(Refusal::under(section::TURN, format!("no card has brought {player} recruits to roll for")).into());
    }
    in_private(cx, &Audience::player(player))?;
    let ui = raise(cx, player, Roller::Line)?;
    cx.fact("recruits", ui);
    Ok(Then::Done)
}

fn raise(cx: &mut Cx, id: &Id, roller: Roller) -> Result<u32, NotPlayed> {
    cx.campaign_mut().recruits_due.retain(|due| due != id);
    let card = cx.turn_state().card.as_ref().and_then(|card| cx.tables().decks.other(card));
    let levy = card.and_then(|card| card.levies().iter().find(|levy| levy.players.contains(id)));
    let Some(levy) = levy else { return Ok(0) };
    cx.with_audience(Audience::player(id), |cx| {
        let ui = roller.one(cx, section::TURN, "for fresh UI", id, levy.dice)?;
        let player = cx.edit::<Player>(id)?;
        (player.recruits, player.drafted) = (player.recruits.saturating_add(ui), player.drafted.saturating_add(ui));
        cx.explain(section::TURN, format_args!("{} has {ui} fresh UI to `assign`.", cx.title_of(id)));
        Ok(ui)
    })
}

pub fn roll_outstanding(cx: &mut Cx) -> Result<(), NotPlayed> {
    cx.campaign().recruits_due.clone().iter().try_for_each(|id| raise(cx, id, Roller::Program).map(drop))
}

/// Why a division cannot take fresh UI just now.
fn why_not(world: &Theatre, division: &Division) -> Option<String> {
    let force = world.force_of(division)?;
    let needs_fortress =
        world.tables().decks.levies().any(|it| it.at_fortress && it.players.contains(&division.player()));
    if world.is_besieged(&force) || world.battle_of(&force).is_some() {
        return Some(format!("{force} is besieged or in a battle"));
    }
    let is_at_fortress = world.map().find(&force.area).is_some_and(|area| world.is_refuge(area, force.alliance));
    (needs_fortress && !is_at_fortress)
        .then(|| format!("reinforcements arrive at a fortress, and {force} is not at one"))
}

/// The divisions that could take fresh UI now, weakest first.
pub fn takers(world: &Theatre) -> Vec<Rc<Division>> {
    let has_recruits = |division: &Division| world.find::<Player>(&division.player()).is_some_and(|it| it.recruits > 0);
    let takers = world.all::<Division>().filter(|it| has_recruits(it) && why_not(world, it).is_none());
    takers.sorted_by_key(|division| division.strength).cloned().collect()
}

fn assign(cx: &mut Cx, args: &AssignArgs) -> Outcome {
    let division = cx.get::<Division>(&args.division)?;
    let player = cx.get::<Player>(&division.player())?;
    in_private(cx, &Audience::player(&player.id))?;
    let ui = args.amount.unwrap_or(player.recruits);
    if ui == 0 || ui > player.recruits {
        return Err(Refusal::under(section::TURN, format!("{player} has {} fresh UI to give", player.recruits)).into());
    }
    if let Some(why) = why_not(cx, &division) {
        cx.forbid(section::TURN, why)?;
    }
    let strength = division.strength.saturating_add(ui);
    cx.edit::<Player>(&player.id)?.recruits -= ui;
    cx.edit::<Division>(&division.id)?.resize(strength);
    cx.explain(section::TURN, format_args!("{ui} UI join {division}, which now has {strength}."));
    Ok(Then::Done)
}
