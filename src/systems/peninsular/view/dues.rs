//! Everything that the campaign waits for. It is read from the state, so nothing can be left off the list.

use std::fmt::Display;

use itertools::Itertools;

use crate::battle::END;
use crate::engine::{DueView, Line, text};
use crate::systems::peninsular::battles::{Battle, Duty, River, Stage};
use crate::systems::peninsular::data::{Does, Event};
use crate::systems::peninsular::pieces::{Division, Force, Player};
use crate::systems::peninsular::{Theatre, divisions, march, points, recruits, routes};

fn due(line: Line, why: impl Display) -> DueView {
    DueView { line, why: why.to_string(), lapses: false }
}

pub fn dues(world: &Theatre) -> Vec<DueView> {
    let campaign = world.campaign();
    let weather =
        campaign.weather_due.iter().map(|_| due(Line::new("weather"), "roll to see whether the weather strikes"));
    let recruits = campaign.recruits_due.iter().map(|id| due(Line::new("recruit").word(id), "roll for fresh UI"));
    let bonuses = points::rollers(world).map(|id| due(Line::new("bonus").word(id), "a die for each bonus point"));
    (world.forces().flat_map(|force| loss(world, force)))
        .chain(world.forces().flat_map(|force| owed_move(world, force)))
        .chain(world.open_battles().flat_map(|battle| battle_dues(world, battle)))
        .chain(weather)
        .chain(recruits)
        .chain(world.forces().filter_map(|force| {
            Some(due(Line::new("attrition").word(&force.id), format_args!("{force}: {}", force.test?)))
        }))
        .chain(bonuses)
        .chain(fresh_ui(world))
        .chain(world.all::<Division>().filter_map(|division| weakness(world, division)))
        .collect()
}

pub fn loss(world: &Theatre, force: &Force) -> Option<DueView> {
    let owed = Some(force.owed()).filter(|owed| *owed > 0)?;
    let strongest = world.divisions_of(&force.id).into_iter().rev().max_by_key(|division| division.strength)?;
    let line = Line::new("lose").word(&strongest.id).word(owed.min(strongest.strength));
    Some(due(line, format_args!("{force} must lose {owed} UI, from any divisions")))
}

fn owed_move(world: &Theatre, force: &Force) -> Option<DueView> {
    let owed_move = force.owed_move.as_ref()?;
    let how = owed_move
        .areas
        .map_or_else(|| format!("roll {} dice", owed_move.dice), |areas| format!("choose where, {areas} away"));
    Some(match &owed_move.duty {
        Duty::Retreat => due(Line::new("retreat").word(&force.id), format_args!("{force} was beaten: {how}")),
        Duty::FallBack => due(Line::new("retreat").word(&force.id), format_args!("if you wish, after the draw: {how}")),
        Duty::Pursue => due(Line::new("pursue").word(&force.id), format_args!("if you wish: {how}")),
        Duty::Follow(area) => {
            due(Line::new("follow").word(&force.id), format_args!("if you wish, to {}", world.map().name_of(area)))
        }
    })
}

fn battle_dues(world: &Theatre, battle: &Battle) -> Vec<DueView> {
    let (attackers, defenders) = (battle.attacker.alliance.name(), battle.defender.alliance.name());
    let step = |verb: &str, why: &str| due(Line::new(verb).word(battle), why);
    match battle.stage {
        Stage::Challenged => {
            let claim = (battle.river == River::Unclaimed)
                .then(|| step("claim", &format!("the {defenders} may first try to hold the river")));
            let has_walls = world
                .map()
                .find(battle.area())
                .is_some_and(|area| area.can_be_besieged() && world.holder(area) == Some(battle.defender.alliance));
            let withdraw = (!battle.attacker.cards.contains(&Event::SurpriseMove)).then(|| {
                step(
                    "withdraw",
                    if has_walls { "or they give way, and may `leave` a garrison" } else { "or they give up the area" },
                )
            });
            claim
                .into_iter()
                .chain([step("stand", &format!("the {defenders} accept battle"))])
                .chain(withdraw)
                .collect()
        }
        Stage::RiverHeld => vec![step("cross", &format!("the {attackers} press on, call it off, or play Bridging"))],
        Stage::Concentrating => vec![step("concentrate", "each supporting force rolls to arrive")],
        Stage::Deploying => vec![step("deploy", "draw up the orders of battle, and roll for the ground")],
        Stage::Waiting => vec![step("result", "fight it on the table, or type its result")],
        Stage::Decided if world.is_retreating_from(battle) => Vec::new(),
        Stage::Decided => vec![step("advance", "the winners move into the defending area")],
        Stage::Over => Vec::new(),
    }
}

pub fn fresh_ui(world: &Theatre) -> Vec<DueView> {
    let weakest = recruits::takers(world).into_iter().unique_by(|division| division.player());
    let dues = weakest.filter_map(|division| {
        let player = world.find::<Player>(&division.player())?;
        Some(due(
            Line::new("assign").word(&division.id),
            format_args!("{} has {} fresh UI to give", player.title(), player.recruits),
        ))
    });
    dues.collect()
}

pub fn weakness(world: &Theatre, division: &Division) -> Option<DueView> {
    let is_weak = division.ready() < world.figures().divisions.least;
    let force = world.force_of(division).filter(|force| is_weak && world.is_acting(force) && !force.garrison)?;
    let (fortress, links) = world.map().nearest(&force.area, |area| world.is_refuge(area, force.alliance))?;
    let why = format!("{division} is too weak: it must make for {fortress}, or disband");
    match divisions::heirs(world, division).first() {
        _ if links == 0 => None,
        Some(heir) => Some(due(Line::new("disband").word(&division.id).key("to", &heir.id), why)),
        None => {
            // Only a step towards the fortress is open to it, and the enemy may bar even that.
            let here = world.map().find(&force.area).filter(|_| march::can_march(world, &force))?;
            let (to, _) =
                world.map().neighbours(&here.id).find(|(to, link)| routes::is_open(world, &force, here, to, link))?;
            Some(due(Line::new("march").word(&force.id).word(&to.id), why))
        }
    }
}

/// What to bear in mind just now. They say who owes something in secret, but not what.
pub fn reminders(world: &Theatre) -> Vec<String> {
    let card = world.turn_state().card.as_ref().and_then(|id| world.tables().decks.other(id));
    let is_testing = world.in_phase(END) || card.is_some_and(|card| matches!(card.does, Does::Sickness));
    let is_counting = world.open_battles().any(|battle| battle.stage == Stage::Decided);
    let reminders = [
        (world.is_before_the_first_card(), "Lend any divisions now; `next` deals the first card."),
        (
            world.is_set_up_turn() && !world.settings().skip_set_up,
            "Set-up turn: no battles, and no enemy key area may be entered.",
        ),
        (is_testing, "Each player's view lists his attrition tests. `next` rolls any that are left."),
        (is_counting, "Each player's view lists losses to share out. `next` spreads any that are left."),
    ];
    let debtors = world.all::<Player>().filter(|player| player.owes).map(|player| player.title()).collect_vec();
    let debts = (!debtors.is_empty())
        .then(|| format!("Something is due in the private view of {}.", text::listed(&debtors, "and")));
    debts
        .into_iter()
        .chain(reminders.iter().filter(|(applies, _)| *applies).map(|(_, text)| (*text).to_owned()))
        .collect()
}
