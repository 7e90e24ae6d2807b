//! The campaign's own tables: forces, hands, points, and the state of the country.

use itertools::Itertools;

use crate::engine::{GridRow, Panel, text};
use crate::systems::peninsular::battles::Stage;
use crate::systems::peninsular::data::Feature;
use crate::systems::peninsular::pieces::{Force, GREEN_PIN, Player};
use crate::systems::peninsular::{Theatre, attrition, battles, supply, turn};

pub fn panels(world: &Theatre) -> Vec<Panel> {
    let acting = world.forces_where(|force| world.is_acting(force));
    let main = match acting.first().and_then(|force| world.tables().armies.army(&force.army).ok()) {
        Some(army) => forces(world, &army.name, acting.iter().map(|force| &**force)),
        None => points(world),
    };
    let points = (!acting.is_empty()).then(|| points(world));
    let title = if acting.is_empty() { "Forces" } else { "Other forces" };
    let others = forces(world, title, world.forces().filter(|force| !world.is_acting(force)).map(|force| &**force));
    [main]
        .into_iter()
        .chain(hands(world))
        .chain(points)
        .chain(country(world))
        .chain([others])
        .chain(orders_of_battle(world))
        .collect()
}

fn forces<'f>(world: &Theatre, title: &str, forces: impl Iterator<Item = &'f Force>) -> Panel {
    let rows = forces.map(|force| {
        let ui = if force.veiled { "?".to_owned() } else { format!("{}/{}", world.ready_ui(force), world.ui(force)) };
        let area = world.map().name_of(&force.area).to_owned();
        let cells = [force.to_string(), area, ui, force.dice.to_string(), state(world, force)];
        GridRow { urgent: force.test.is_some() || force.owed_move.is_some(), ..GridRow::of(&force.id, cells) }
    });
    Panel::grid(title, &["force", "area", "UI", "dice", "state"], rows)
}

pub fn state(world: &Theatre, force: &Force) -> String {
    let is_supplied = supply::trace(world, force).is_ok();
    let states = [
        (world.battle_of(force).is_some(), "in battle"),
        (force.garrison, if world.is_besieged(force) { "besieged" } else { "garrison" }),
        (world.is_besieging(force), "besieging"),
        (!is_supplied, "no supply"),
        (!force.veiled && attrition::is_crowded(world, force), "crowded"),
        (force.has(&GREEN_PIN), "green pin"),
        (force.orders.is_some(), "has orders"),
    ];
    states.iter().filter(|(applies, _)| *applies).map(|(_, state)| state).join(", ")
}

fn points(world: &Theatre) -> Panel {
    let rows = world.all::<Player>().map(|player| {
        let keys =
            world.map().areas.iter().filter(|it| it.is(Feature::Key) && world.holder(it) == Some(player.alliance));
        let side = player.alliance.name().to_owned();
        GridRow::of(&player.id, [player.title().to_owned(), player.vp.to_string(), side, keys.count().to_string()])
    });
    Panel::grid("Victory points", &["player", "points", "side", "key areas"], rows)
}

fn hands(world: &Theatre) -> Option<Panel> {
    let rows = world.all::<Player>().flat_map(|player| {
        player.hand.iter().sorted().dedup_with_count().map(|(count, card)| {
            let cells =
                [player.title().to_owned(), count.to_string(), card.title().to_owned(), card.effect().to_owned()];
            GridRow::of(&player.id, cells)
        })
    });
    let rows = rows.collect_vec();
    (!rows.is_empty()).then(|| Panel::grid("Event cards", &["player", "held", "card", "use"], rows))
}

fn country(world: &Theatre) -> Option<Panel> {
    let campaign = world.campaign();
    let weather = campaign.weather.iter().filter_map(|(card, face)| {
        Some(format!("{} in {}.", world.tables().decks.other(card)?.title, turn::regions_of(world, *face)))
    });
    let depots = campaign.depots.iter().map(|depot| {
        let until = if depot.is_spent { ", until its next card unless maintained" } else { "" };
        format!(
            "{} has a {} at {}{until}.",
            world.army_name(&depot.army),
            depot.kind(),
            world.map().name_of(&depot.area)
        )
    });
    let besieged = world.forces().filter(|force| world.is_besieging(force));
    let besieged = besieged.map(|force| world.map().name_of(&force.area)).unique().collect_vec();
    let sieges = (!besieged.is_empty()).then(|| format!("Under siege: {}.", text::listed(&besieged, "and")));
    let lines = weather.chain(depots).chain(sieges).collect_vec();
    (!lines.is_empty()).then(|| Panel::lines("Weather, depots and sieges", lines))
}

fn orders_of_battle(world: &Theatre) -> impl Iterator<Item = Panel> {
    world.open_battles().filter(|battle| battle.stage == Stage::Waiting).map(|battle| {
        let rows = battle.hosts().into_iter().flat_map(|host| {
            host.formations.iter().map(|it| {
                let guns = it.units.len() - it.troops().count();
                let cells = [
                    it.id.to_string(),
                    it.name.clone(),
                    host.alliance.name().to_owned(),
                    battles::sizes_of(it),
                    guns.to_string(),
                ];
                GridRow { cells: cells.into(), ..GridRow::default() }
            })
        });
        Panel::grid(battle.title(), &["", "formation", "side", "units", "guns"], rows)
    })
}
