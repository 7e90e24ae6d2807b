//! Playing event cards.

use itertools::Itertools;

use super::battles::{self, Battle, River, Stage};
use super::data::{Event, Feature, MOST_DICE};
use super::ground::{area_pick, force_pick, only_among};
use super::hands::{discard, spend_to_orders};
use super::pieces::{FORCE, Force, Hardship, Piece, Player};
use super::rolls::Roller;
use super::secrets::{announce, confide, staff};
use super::{Cx, Dialog, Theatre, Verb, attrition, march, obstacles, section, supply};
use crate::battle::kind;
use crate::engine::{
    Arg, Authority, Id, Kind, NotPlayed, Outcome, ParamName, Pick, Refusal, Spec, Suggestion, Then, Viewer, args, text,
};

args! {
    struct PlayArgs {
        card: Event = Arg::word("The card"),
        on: Id = Arg::piece(&["force", "battle"], "The force or the battle"),
        extra: Option<u32> = Arg::key("Forced March: how many more dice"),
        logistics: bool = Arg::key("Forced March: plays Logistics too, in place of the test"),
        at: Option<Id> = Arg::key("The area of a depot or supply port to maintain"),
        support: Vec<Id> = Arg::key("Siege Artillery: forces next to the fortress that concentrate for the assault").of(Kind::Piece(FORCE)),
        by: Option<Id> = Arg::key("Who plays it on a battle").of(Kind::Piece(kind::SIDE)).advanced().umpire_only(),
    }
}

pub fn verb() -> Verb {
    // A battle is nobody's piece, so it is the hand that decides who may play a card.
    let spec = Spec::new("play", "Plays an event card on a force or a battle")
        .section(section::EVENTS)
        .key('p')
        .by(Authority::Anyone);
    Verb::with_dialog(spec, play, suggest)
        .offered(|world| super::offer_if(!playable(world).is_empty(), "no card in this view can be played now"))
}

fn play(cx: &mut Cx, args: &PlayArgs) -> Outcome {
    let (card, id) = (args.card, &args.on);
    match (cx.piece(id).cloned(), is_for_battles(card)) {
        (Some(Piece::Force(force)), false) => play_on_force(cx, args, card, &force)?,
        (Some(Piece::Battle(battle)), true) => play_on_battle(cx, args, card, &battle)?,
        (_, for_battles) => {
            let target = if for_battles { "battle" } else { "force" };
            return Err(Refusal::under(section::EVENTS, format!("{} is played on a {target}", card.title())).into());
        }
    }
    Ok(Then::Done)
}

fn is_for_battles(card: Event) -> bool {
    matches!(
        card,
        Event::JointCommand | Event::Bridging | Event::KeptItInMyPocket | Event::SurpriseMove | Event::Ambush
    )
}

/// Why a card has no use for a force just now.
fn why_not_on_force(world: &Theatre, card: Event, force: &Force) -> Option<String> {
    match card {
        Event::Logistics => force.test.is_none().then(|| format!("{force} has no attrition test to cancel")),
        _ if !world.is_acting(force) => Some(format!("{} is played on the card `{}`", card.title(), force.army)),
        Event::ForcedMarch if force.has_forced_march => Some(format!("{force} has had a Forced March on this card")),
        Event::ForcedMarch if march::has_finished(world, force) => Some(format!("{force}'s move is over")),
        Event::ForcedMarch => obstacles::why_held(world, force),
        Event::SiegeArtillery => battles::why_no_assault(world, force),
        _ => None,
    }
}

fn play_on_force(cx: &mut Cx, args: &PlayArgs, card: Event, force: &Force) -> Result<(), NotPlayed> {
    discard(cx, &force.player(), card)?;
    if let Some(why) = why_not_on_force(cx, card, force) {
        cx.forbid(section::EVENTS, why)?;
    }
    match card {
        Event::ForcedMarch => force_march(cx, args, force),
        Event::Logistics => cancel_test(cx, force),
        Event::SiegeArtillery => battles::assault(cx, force, &args.support),
        _ => {
            let area = cx.map().area(args.at.as_ref().unwrap_or(&force.area))?;
            supply::establish(cx, force, area, card == Event::NavalSupply)
        }
    }
}

pub fn cancel_test(cx: &mut Cx, force: &Force) -> Result<(), NotPlayed> {
    cx.edit::<Force>(&force.id)?.test = None;
    confide(cx, staff(cx, force), section::ATTRITION, format_args!("{force} is spared his attrition test."));
    Ok(())
}

fn force_march(cx: &mut Cx, args: &PlayArgs, force: &Force) -> Result<(), NotPlayed> {
    let rules = &cx.figures().movement;
    let extra = args.extra.unwrap_or(rules.forced_freely.clamp(1, rules.forced_most));
    if !(1..=rules.forced_most).contains(&extra) {
        return Err(
            Refusal::under(section::MOVEMENT, format!("Forced March adds 1 to {} dice", rules.forced_most)).into()
        );
    }
    let dice = force.dice.saturating_add(extra).min(MOST_DICE);
    let hastened = cx.edit::<Force>(&force.id)?;
    (hastened.dice, hastened.has_forced_march) = (dice, true);
    announce(cx, section::MOVEMENT, format_args!("{force} now has {}.", text::counted(dice, "die", "dice")));
    if extra <= rules.forced_freely {
        return Ok(());
    }
    if args.logistics {
        discard(cx, &force.player(), Event::Logistics)?;
        return cancel_test(cx, force);
    }
    cx.explain(section::ATTRITION, format_args!("{force} must test for attrition: {}.", Hardship::ForcedMarch));
    let sick = attrition::test(cx, force, Roller::Line)?;
    cx.fact("hospital", sick);
    Ok(())
}

/// Why a player cannot play a card on a battle just now.
fn why_not_on_battle(card: Event, battle: &Battle, player: &Player) -> Option<String> {
    let is_attacker = player.alliance == battle.attacker.alliance;
    let (is_in_time, when) = match card {
        Event::SurpriseMove => {
            (is_attacker && battle.stage <= Stage::RiverHeld, "by the attacker, before the defender answers")
        }
        Event::Bridging => (is_attacker && battle.stage == Stage::RiverHeld, "by the attacker, once the river is held"),
        Event::JointCommand => (battle.stage <= Stage::Concentrating, "before the forces concentrate"),
        _ => (battle.stage <= Stage::Deploying, "before deployment"),
    };
    if battle.host(player.alliance).cards.contains(&card) {
        return Some(format!("the {} have already played {} on {battle}", player.alliance.name(), card.title()));
    }
    (!is_in_time).then(|| format!("{} is played {when}", card.title()))
}

fn play_on_battle(cx: &mut Cx, args: &PlayArgs, card: Event, battle: &Battle) -> Result<(), NotPlayed> {
    let holders = cx.all::<Player>().filter(|player| player.hand.contains(&card));
    let holder = holders.min_by_key(|player| why_not_on_battle(card, battle, player).is_some());
    let id = match (args.by.clone(), cx.viewer(), holder) {
        (Some(id), _, _) => id,
        (None, Viewer::Player(id), _) => id.clone(),
        (None, Viewer::Umpire, Some(holder)) => holder.id.clone(),
        (None, Viewer::Umpire, None) => return Err(Refusal::new(format!("nobody holds {}", card.title())).into()),
        (None, Viewer::Table, _) => return Err(Refusal::new("cards are secret: play it in your own view").into()),
    };
    discard(cx, &id, card)?;
    let player = cx.get::<Player>(&id)?;
    if let Some(why) = why_not_on_battle(card, battle, &player) {
        return Err(Refusal::under(section::EVENTS, why).into());
    }
    take_effect(cx, card, battle, &player)
}

fn take_effect(cx: &mut Cx, card: Event, battle: &Battle, player: &Player) -> Result<(), NotPlayed> {
    let record = cx.edit::<Battle>(&battle.id)?;
    record.host_mut(player.alliance).cards.push(card);
    if card == Event::Ambush {
        record.host_mut(player.alliance).ambusher = player.id.clone();
    }
    if card == Event::Bridging {
        (record.river, record.stage) = (River::Absent, Stage::Challenged);
    }
    announce(cx, section::EVENTS, format_args!("At {battle}: {}.", card.effect()));
    Ok(())
}

/// Plays on a battle each of these cards that the standing orders of a force in it allow.
pub fn play_to_orders(cx: &mut Cx, battle: &Id, cards: &[Event]) -> Result<(), NotPlayed> {
    let forces = battles::combatants(cx, &*cx.get::<Battle>(battle)?);
    for (force, &card) in forces.iter().cartesian_product(cards) {
        let (battle, player) = (cx.get::<Battle>(battle)?, cx.get::<Player>(&force.player())?);
        if why_not_on_battle(card, &battle, &player).is_none() && spend_to_orders(cx, force, card)? {
            take_effect(cx, card, &battle, &player)?;
        }
    }
    Ok(())
}

/// Each card in sight that has a use now, with something to play it on.
fn playable(world: &Theatre) -> Vec<(Event, Pick)> {
    let held = world.all::<Player>().flat_map(|player| player.hand.iter().dedup().map(move |card| (player, *card)));
    held.flat_map(|(player, card)| targets(world, player, card).into_iter().map(move |pick| (card, pick))).collect()
}

pub fn targets(world: &Theatre, player: &Player, card: Event) -> Vec<Pick> {
    if is_for_battles(card) {
        let battles = world.open_battles().filter(|battle| why_not_on_battle(card, battle, player).is_none());
        return battles.map(|battle| battles::battle_pick(battle)).collect();
    }
    let has_port = |force: &Force| {
        let is_at_port = world.map().find(&force.area).is_some_and(|area| area.is(Feature::Port));
        is_at_port || !sources(world, force, card).is_empty()
    };
    let forces =
        world.forces().filter(|force| force.is_of(&player.id) && why_not_on_force(world, card, force).is_none());
    forces.filter(|force| card != Event::NavalSupply || has_port(force)).map(|force| force_pick(world, force)).collect()
}

/// The sources of a force's army that this card would maintain.
fn sources(world: &Theatre, force: &Force, card: Event) -> Vec<Pick> {
    let makes = |naval| card == if naval { Event::NavalSupply } else { Event::ForwardSupplyDepot };
    let depots = world.campaign().depots.iter().filter(|depot| depot.army == force.army && makes(depot.naval));
    depots.filter_map(|depot| world.map().find(&depot.area)).map(area_pick).collect()
}

fn suggest(world: &Dialog, args: &PlayArgs, param: ParamName) -> Suggestion {
    let (card, rules) = (args.card, &world.figures().movement);
    let force = world.find::<Force>(&args.on);
    match param {
        PlayArgs::card => {
            let cards = playable(world).into_iter().map(|(card, _)| card).unique();
            Suggestion::among(cards.map(|card| Pick::new(card).label(card.effect())))
        }
        PlayArgs::on => {
            let targets = playable(world).into_iter().filter(|(held, _)| *held == card).map(|(_, pick)| pick);
            Suggestion::among(targets.unique_by(|pick| pick.value.clone()))
        }
        PlayArgs::extra if card == Event::ForcedMarch => {
            let cost = |extra| if extra <= rules.forced_freely { "freely" } else { "with an attrition test" };
            Suggestion::among((1..=rules.forced_most).map(|extra| Pick::new(extra).label(cost(extra))))
                .starting_at(Some(rules.forced_freely.clamp(1, rules.forced_most)))
        }
        PlayArgs::logistics => {
            let player = force.and_then(|force| world.find::<Player>(&force.player()));
            let is_tested = args.extra.is_some_and(|extra| extra > rules.forced_freely);
            Suggestion::relevant_if(is_tested && player.is_some_and(|player| player.hand.contains(&Event::Logistics)))
        }
        PlayArgs::support => only_among(
            force
                .filter(|_| card == Event::SiegeArtillery)
                .map(|it| battles::could_join_assault(world, &it))
                .unwrap_or_default(),
        ),
        PlayArgs::at => only_among(force.map(|it| sources(world, &it, card)).unwrap_or_default()),
        _ => Suggestion::relevant_if(param == PlayArgs::by && is_for_battles(card)),
    }
}
