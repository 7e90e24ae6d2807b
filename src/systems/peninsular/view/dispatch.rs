//! A player's forces and choices in sentences, with lines that he could answer with.

use std::rc::Rc;

use itertools::Itertools;

use super::{dues, panels};
use crate::battle::END;
use crate::engine::{Decision, Dispatch, DueView, Id, Line, text};
use crate::systems::peninsular::battles::{Arrival, Battle, DeployedFormation, Duty, River, Stage};
use crate::systems::peninsular::data::{Event, Feature};
use crate::systems::peninsular::ground::word;
use crate::systems::peninsular::pieces::{Defence, Division, Force, Player};
use crate::systems::peninsular::proceed::Matter;
use crate::systems::peninsular::{Theatre, battles, events, orders, proceed, routes, sieges};

/// As many places as a short message can offer.
const MOST_PLACES: usize = 5;

pub fn dispatch(world: &Theatre, player: &Id) -> Dispatch {
    let forces = world.forces_where(|force| force.is_of(player) || orders::is_about_to_have(world, force, player));
    let hand = world.find::<Player>(player).map(|player| player.hand.clone()).unwrap_or_default();
    let cards = hand.iter().sorted().dedup_with_count().map(|(count, card)| {
        let copies = if count > 1 { format!(" ({count})") } else { String::new() };
        format!("{}{copies}: {}.", card.title(), card.effect())
    });
    let mut lists: Vec<(String, Vec<String>)> = vec![
        ("Your forces".to_owned(), forces.iter().map(|force| state(world, force)).collect()),
        ("Your hand".to_owned(), cards.collect()),
    ];
    let matters = proceed::matters(world).into_iter().filter(|matter| matter.player(world).as_ref() == Some(player));
    let decisions = matters.filter_map(|matter| decision(world, &matter)).collect_vec();
    let mut options = errands(world, player, &forces);
    for battle in world.open_battles().filter(|battle| battle.stage == Stage::Waiting) {
        for host in battle.hosts() {
            let own = host.formations.iter().filter(|it| battles::owner_of(world, host, it) == *player).collect_vec();
            options.extend(own.first().map(|first| forming(battle, first)));
            lists.push((format!("Your troops for the {}", battle.title()), own.into_iter().map(in_brief).collect()));
        }
    }
    options.extend(card_options(world, player));
    if world.in_phase(END) && forces.iter().any(|force| force.orders.is_some()) {
        options.push(Decision {
            question: "The turn is over, so now is the time to change any orders.".to_owned(),
            answers: Vec::new(),
        });
    }
    let unordered = forces.iter().filter(|force| force.orders.is_none() && !force.garrison).collect_vec();
    if !unordered.is_empty() {
        let question = "Standing orders save waiting for you. They can also take to=AREA, attack=yes, defend=withdraw, back=AREA and leave=DIVISION.";
        let line = Line::new("orders")
            .word(unordered.iter().map(|force| word(world, &force.id)).join(","))
            .key("defend", Defence::Stand);
        options.push(Decision { question: question.to_owned(), answers: vec![line] });
    }
    lists.retain(|(_, lines)| !lines.is_empty());
    Dispatch { lists, decisions, options }
}

fn order(world: &Theatre, verb: &str, piece: &Id) -> Line {
    Line::new(verb).word(word(world, piece))
}

/// "Blake at Zafra, 38 of 40 UI ready: Zayas 12, Lardizabal 13, Ballesteros 13. Green pin. Orders: ..."
fn state(world: &Theatre, force: &Force) -> String {
    let (ready, all, area) = (world.ready_ui(force), world.ui(force), world.map().name_of(&force.area));
    let strength = if ready == all { format!("{all} UI") } else { format!("{ready} of {all} UI ready") };
    let divisions =
        world.divisions_of(&force.id).iter().map(|division| format!("{division} {}", division.ready())).join(", ");
    let state = panels::state(world, &Force { orders: None, ..force.clone() });
    let state = (!state.is_empty()).then(|| format!("{}.", text::capitalised(&state)));
    let orders = force.orders.as_ref().map(|_| orders::sentence(world, force));
    [format!("{force} at {area}, {strength}: {divisions}.")].into_iter().chain(state).chain(orders).join(" ")
}

fn decision(world: &Theatre, matter: &Matter) -> Option<Decision> {
    match matter {
        Matter::Card(force) => Some(card(world, force)),
        Matter::OwedMove(force) => owed_move(world, force),
        Matter::Challenge(battle) => Some(challenge(world, battle)),
        Matter::River(battle) => Some(Decision {
            question: format!("The enemy holds the river at {}. Do you cross?", world.map().name_of(battle.area())),
            answers: ["press-on", "call-off"].map(|choice| Line::new("cross").word(battle).word(choice)).into(),
        }),
        Matter::Fight(_) => None,
    }
}

fn card(world: &Theatre, force: &Force) -> Decision {
    // The places that matter come first, and then the furthest that he has a fair chance of reaching.
    let ways = routes::likeliest(world, force, force.dice).into_iter().filter(|way| way.chance() >= 0.5);
    let goals = ways.filter_map(|way| Some((*way.path.last()?, way.path.len(), way.chance())));
    let goals = goals
        .sorted_by_key(|(area, steps, _)| (!area.is(Feature::Key), std::cmp::Reverse(*steps)))
        .take(MOST_PLACES)
        .collect_vec();
    let targets = battles::targets(world, force).into_iter().filter(|_| !world.is_set_up_turn()).collect_vec();
    let mut question =
        format!("It is {} card, with {}.", text::possessive(force.called()), text::counted(force.dice, "die", "dice"));
    if !goals.is_empty() {
        let chances = goals.iter().map(|(area, _, chance)| format!("{area} ({})", text::percent(*chance)));
        question += &format!(" He could reach {}.", text::listed(chances, "or"));
    }
    if !targets.is_empty() {
        question += &format!(" He could attack {}.", text::listed(&targets, "or"));
    }
    let march = goals.first().map(|(area, ..)| order(world, "travel", &force.id).word(&area.id));
    let attacks = targets.iter().map(|area| order(world, "attack", &force.id).word(&area.id));
    Decision { question, answers: march.into_iter().chain(attacks).chain([Line::new("next")]).collect() }
}

fn owed_move(world: &Theatre, force: &Force) -> Option<Decision> {
    let (owed_move, line) = (force.owed_move.as_ref()?, |verb| order(world, verb, &force.id));
    let (question, answers) = match (&owed_move.duty, owed_move.areas) {
        (Duty::Retreat, None) => (
            format!("{force} must retreat. Roll and then choose where, or give the line twice to head for supply."),
            vec![line("retreat")],
        ),
        (Duty::FallBack, None) => (
            format!("{force} may stay, or retreat on up to {} dice.", owed_move.dice),
            vec![line("retreat").key("count", 0), line("retreat").key("count", owed_move.dice)],
        ),
        (Duty::Retreat | Duty::FallBack, Some(_)) => {
            let ends = battles::ends_of_retreat(world, force).into_iter().map(|(area, is_within)| {
                let line = line("retreat").word(&area.id);
                if is_within { line.key("fortress", "yes") } else { line }
            });
            (format!("Where does {} retreat end?", text::possessive(force.called())), ends.collect())
        }
        (Duty::Pursue, None) => (
            format!("{force} may roll to pursue, or stay where he is."),
            vec![line("pursue"), line("pursue").word(&force.area)],
        ),
        (Duty::Pursue, Some(areas)) => {
            let ends = battles::pursuits(world, force, areas).into_iter().filter_map(|path| Some(&path.last()?.id));
            let ends = ends.take(MOST_PLACES).chain([&force.area]).map(|area| line("pursue").word(area));
            (format!("{force} may go up to {}, or stay.", text::counted(areas, "area", "areas")), ends.collect())
        }
        (Duty::Follow(area), _) => (
            format!("{force} may follow up to {}.", world.map().name_of(area)),
            vec![line("follow"), line("follow").key("stay", "yes")],
        ),
    };
    Some(Decision { question, answers })
}

fn challenge(world: &Theatre, battle: &Battle) -> Decision {
    let (defenders, line) = (battles::defenders(world, battle), |verb| Line::new(verb).word(battle));
    let attackers = text::listed(battles::forces_of(world, &battle.attacker), "and");
    let mut question = format!(
        "{} is attacked at {} by {attackers}.",
        text::listed(&defenders, "with"),
        world.map().name_of(battle.area())
    );
    let mut answers = vec![line("stand")];
    if battle.river == River::Unclaimed {
        question += " You may first claim the river.";
        answers.insert(0, line("claim"));
    }
    let ways = battles::ways_back(world, battle, &defenders)
        .into_iter()
        .filter(|_| !battle.attacker.cards.contains(&Event::SurpriseMove));
    let ends = ways.filter_map(|path| path.last().copied()).collect_vec();
    if let Some(first) = ends.first() {
        question += &format!(" Stand, or withdraw to {}.", text::listed(&ends, "or"));
        let withdrawal = line("withdraw").key("to", &first.id);
        let room =
            world.map().find(battle.area()).map_or(0, |area| sieges::room_in(world, area, battle.defender.alliance));
        let garrison =
            defenders.iter().take(1).flat_map(|force| world.divisions_of(&force.id)).find(|it| it.strength <= room);
        answers.extend(
            [Some(withdrawal.clone()), garrison.map(|it| withdrawal.key("leave", word(world, &it.id)))]
                .into_iter()
                .flatten(),
        );
    }
    Decision { question, answers }
}

/// What is due in the player's own view, and holds nobody up.
fn errands(world: &Theatre, player: &Id, forces: &[Rc<Force>]) -> Vec<Decision> {
    let is_his = |due: &DueView| {
        due.line.words.first().and_then(|id| world.piece(&Id::new(id))).is_some_and(|it| it.is_of(player))
    };
    let dues = itertools::chain!(
        forces.iter().filter_map(|force| dues::loss(world, force)),
        dues::fresh_ui(world),
        world.all::<Division>().filter_map(|division| dues::weakness(world, division)),
    );
    let errand = |DueView { mut line, why, .. }| {
        line.words.iter_mut().take(1).for_each(|id| *id = word(world, &Id::new(id)));
        Decision { question: format!("{why}."), answers: vec![line] }
    };
    let tested = forces.iter().filter_map(|force| Some(format!("{force} ({})", force.test?))).collect_vec();
    let tests = (!tested.is_empty()).then(|| format!("Attrition will be rolled for {}.", text::listed(tested, "and")));
    dues.filter(is_his).map(errand).chain(tests.map(|question| Decision { question, answers: Vec::new() })).collect()
}

/// "Girard (A): 5,5,4 and guns." The battle's sheet has each unit's quality.
fn in_brief(formation: &DeployedFormation) -> String {
    let DeployedFormation { id, name, arrival, units, .. } = formation;
    let guns = if units.len() > formation.troops().count() { " and guns" } else { "" };
    let late = if *arrival == Arrival::AtStart { String::new() } else { format!("; {arrival}") };
    format!("{name} ({id}): {}{guns}{late}.", battles::sizes_of(formation))
}

fn forming(battle: &Battle, formation: &DeployedFormation) -> Decision {
    let sizes = if formation.ui() == 0 { "none".to_owned() } else { battles::sizes_of(formation) };
    Decision {
        question: "Before the battle you may form each division in other units, or keep it out with none.".to_owned(),
        answers: vec![Line::new("form").word(battle).word(&formation.id).word(sizes)],
    }
}

/// A line for each card of his that has a use just now.
fn card_options(world: &Theatre, player: &Id) -> Option<Decision> {
    let player = world.find::<Player>(player)?;
    let answers = player.hand.iter().unique().filter_map(|card| {
        let target = events::targets(world, &player, *card).into_iter().next()?;
        Some(Line::new("play").word(card).word(target.value))
    });
    Some(Decision { question: "You could play a card.".to_owned(), answers: answers.collect() })
        .filter(|it| !it.answers.is_empty())
}
