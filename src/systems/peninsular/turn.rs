//! The turn: the activation deck, and what each card sets going.

use std::rc::Rc;

use itertools::Itertools;

use super::battles::{Battle, Duty, Stage};
use super::data::{Army, Decks, Does, OtherCard};
use super::pieces::{Force, GREEN_PIN};
use super::rolls::Roller;
use super::{
    Cx, Theatre, Verb, attrition, battles, divisions, hands, obstacles, offer_if, points, recruits, roster, section,
    sieges, supply,
};
use crate::battle::{Card, END, Moment};
use crate::engine::{Authority, Die, Id, NotPlayed, Outcome, Refusal, Spec, Then, text};

pub fn verb() -> Verb {
    Verb::new(
        Spec::new("weather", "Rolls for the weather card that has been dealt")
            .section(section::TURN)
            .by(Authority::Anyone),
        weather,
    )
    .offered(|world| offer_if(world.campaign().weather_due.is_some(), "no weather card waits for its roll"))
}

pub fn cards(world: &Theatre) -> Vec<Card> {
    let (decks, lists) = (&world.tables().decks, &world.tables().armies);
    let armies = lists.armies.iter().map(|army| Card { copies: decks.army_cards, ..army_card(world, army) });
    let draws = lists.players.iter().map(|seat| Card {
        copies: decks.event_draws,
        ..Card::new(Decks::draw_card(&seat.id), format_args!("{}: event", seat.name), Some(&seat.id))
            .text("The player draws an event card, in secret.")
    });
    armies.chain(draws).chain(decks.others.iter().map(|card| other_card(world, card))).collect()
}

fn army_card(world: &Theatre, army: &Army) -> Card {
    let forces = world.forces().filter(|force| force.army == army.id).map(|force| force.id.clone());
    let generals = army.forces.iter().flat_map(|force| &force.generals);
    let title = generals.min().map_or(&army.name, |general| &general.name);
    let then = if world.is_set_up_turn() { "" } else { ", then one attempt at battle" };
    Card::new(army.id.clone(), title, army.player_in(world.turn_state().turn))
        .text(format_args!("{}: each force may march{then}.", army.name))
        .activating(forces.collect())
}

fn other_card(world: &Theatre, other: &OtherCard) -> Card {
    let card = Card::new(other.id.clone(), &other.title, None);
    match &other.does {
        Does::Recruits(levies) => {
            let shares = levies.iter().map(|levy| format!("{} UI for {}", levy.dice, levy.players.iter().join(" or ")));
            card.text(format_args!("{}.", text::listed(shares, "and")))
        }
        Does::Sickness => card.text("Each side's largest force tests for attrition."),
        Does::Weather => card.text(format_args!("On {}+ a region is struck.", world.tables().decks.weather_needs)),
        Does::EndOfTurn => Card { stops: true, ..card.text("Attrition is tested.").live_if(!world.is_set_up_turn()) },
    }
}

pub fn on(cx: &mut Cx, moment: Moment) -> Result<(), NotPlayed> {
    match moment {
        Moment::TurnBegins => begin_turn(cx),
        Moment::GoBegins(forces) => give_dice(cx, forces),
        Moment::Dealt(card) => dealt(cx, card),
        Moment::PhaseBegins if cx.in_phase(END) => end_turn(cx),
        Moment::PhaseEnds => tidy_up(cx),
        Moment::GoEnds(_) | Moment::PhaseBegins => Ok(()),
    }
}

fn begin_turn(cx: &mut Cx) -> Result<(), NotPlayed> {
    if cx.is_set_up_turn() {
        cx.stand_in("the map", "peninsular/map.ron");
        cx.stand_in("the armies' divisions and junior commanders", "peninsular/armies.ron");
        cx.stand_in("the activation and event decks", "peninsular/decks.ron");
        if cx.settings().skip_set_up {
            cx.turn_state_mut().turn = 1;
            cx.explain(section::TURN, "The set-up turn is skipped: this is turn 1.");
        } else {
            cx.remind(section::TURN, "In the set-up turn nobody may start a battle or enter an enemy key area.");
        }
    }
    roster::rotate_armies(cx)?;
    attrition::empty_hospitals(cx)
}

/// The dice that a force gets on its army's card.
pub fn allowance(world: &Theatre, force: &Force) -> u32 {
    let rules = &world.figures().movement;
    rules.dice.saturating_sub(if force.has(&GREEN_PIN) { rules.green_pin_costs } else { 0 })
}

fn give_dice(cx: &mut Cx, forces: &[Id]) -> Result<(), NotPlayed> {
    for id in forces {
        let force = cx.get::<Force>(id)?;
        let dice = allowance(cx, &force);
        cx.edit::<Force>(id)?.dice = dice;
        let (area, dice) = (cx.map().name_of(&force.area), text::counted(dice, "die", "dice"));
        let pin = if force.has(&GREEN_PIN) { ", for its green pin" } else { "" };
        match obstacles::why_held(cx, &force) {
            Some(why) => cx.explain(section::MOVEMENT, format_args!("{why}.")),
            None => cx.explain(section::MOVEMENT, format_args!("{force}, at {area}, has {dice}{pin}.")),
        }
    }
    Ok(())
}

fn dealt(cx: &mut Cx, card: &Card) -> Result<(), NotPlayed> {
    if !card.activates.is_empty() {
        supply::age(cx, &card.id);
        return Ok(());
    }
    let Some(other) = cx.tables().decks.other(&card.id) else {
        return card.side.iter().try_for_each(|player| hands::draw(cx, player));
    };
    if !card.stops {
        cx.stand_in(format_args!("the card {}", other.title), "peninsular/decks.ron");
        cx.remind(section::TURN, &card.text);
    }
    match other.does {
        Does::Recruits(_) => recruits::call(cx, other),
        Does::Sickness => attrition::call_sickness_tests(cx)?,
        Does::Weather => {
            cx.campaign_mut().weather_due = Some(other.id.clone());
            if let Some(face) = cx.campaign_mut().weather.remove(&other.id) {
                cx.explain(section::TURN, format_args!("{} ends in {}.", other.title, regions_of(cx, face)));
            }
        }
        Does::EndOfTurn => {}
    }
    Ok(())
}

fn end_turn(cx: &mut Cx) -> Result<(), NotPlayed> {
    if !(cx.is_set_up_turn() && cx.settings().spares_set_up) {
        attrition::call_end_of_turn_tests(cx)?;
    }
    if cx.turn_state().over.is_none() && cx.scenario().victory.turns.is_some_and(|last| cx.turn_state().turn >= last) {
        points::finish_on_points(cx)?;
    }
    Ok(())
}

/// `next` waits for nobody: it makes the rolls that the rules insist on, and lets the optional moves lapse.
fn tidy_up(cx: &mut Cx) -> Result<(), NotPlayed> {
    warn_of_lapses(cx);
    battles::complete_fall_backs(cx)?;
    roll_weather(cx, Roller::Program)?;
    recruits::roll_outstanding(cx)?;
    divisions::pay_outstanding(cx)?;
    attrition::roll_outstanding(cx)?;
    sieges::review(cx)?;
    points::roll_outstanding(cx)?;
    for force in cx.forces_where(|force| force.dice > 0 || force.has_forced_march || force.owed_move.is_some()) {
        let force = cx.edit::<Force>(&force.id)?;
        (force.dice, force.has_forced_march) = (0, false);
        force.owed_move.take_if(|owed_move| owed_move.duty != Duty::Retreat);
    }
    let is_news = |battle: &&Rc<Battle>| battle.stage != Stage::Waiting || cx.campaign().has_attacked;
    for battle in cx.open_battles().filter(is_news).cloned().collect_vec() {
        cx.caution(section::TURN, format_args!("The battle {battle} is not over: its forces cannot move until it is."));
    }
    let campaign = cx.campaign_mut();
    (campaign.marched, campaign.has_attacked) = (Vec::new(), false);
    campaign.depots.iter_mut().for_each(|depot| depot.is_new = false);
    roster::settle(cx)
}

/// One player may not end a card on which another has yet to choose a move.
fn warn_of_lapses(cx: &mut Cx) {
    let Some(player) = cx.held_to_the_rules() else { return };
    let would_lapse = |force: &Force| force.owed_move.as_ref().is_some_and(|owed_move| owed_move.duty != Duty::Retreat);
    for force in cx.forces_where(|force| !force.is_of(player) && would_lapse(force)) {
        cx.warn(section::TURN, format_args!("{force} has yet to say whether he moves."));
    }
}

fn weather(cx: &mut Cx, _: &()) -> Outcome {
    if cx.campaign().weather_due.is_none() {
        return Err(Refusal::under(section::TURN, "no weather card waits for its roll").into());
    }
    let face = roll_weather(cx, Roller::Line)?;
    cx.fact("result", if face.is_some() { "extreme" } else { "fair" });
    Ok(Then::Done)
}

/// Returns the d10 face that is struck.
fn roll_weather(cx: &mut Cx, roller: Roller) -> Result<Option<u32>, NotPlayed> {
    let decks = &cx.tables().decks;
    let Some(card) = cx.campaign_mut().weather_due.take().and_then(|id| decks.other(&id)) else { return Ok(None) };
    if roller.one(cx, section::TURN, "to strike", &card.id, Die::D6.one().at_least(decks.weather_needs))? == 0 {
        cx.explain(section::TURN, "The weather holds.");
        return Ok(None);
    }
    let face = roller.one(cx, section::TURN, "for the region", &card.id, Die::D10.one())?;
    cx.campaign_mut().weather.insert(card.id.clone(), face);
    cx.explain(section::TURN, format_args!("{} in {}, until the card comes again.", card.title, regions_of(cx, face)));
    Ok(Some(face))
}

/// The names of the regions that a d10 face picks.
pub fn regions_of(world: &Theatre, face: u32) -> String {
    let regions = world.map().regions.iter().filter(|region| region.weather == face).collect_vec();
    if regions.is_empty() { "no region".to_owned() } else { text::listed(regions.iter().map(|it| &it.name), "and") }
}
