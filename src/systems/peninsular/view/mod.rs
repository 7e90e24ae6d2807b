//! The campaign as one viewer sees it.

mod accounts;
mod chart;
mod chronicle;
mod dispatch;
mod dues;
mod panels;

pub use chart::inspect;
pub use chronicle::chronicle;
pub use dispatch::dispatch;

use super::pieces::{Force, Piece};
use super::{Theatre, battles, fields};
use crate::battle;
use crate::engine::{PieceView, Strength, View, Viewer};
use crate::systems::peninsular::{hands, orders};

pub fn view(world: &Theatre, viewer: &Viewer) -> View {
    let mut view = View {
        due: dues::dues(world),
        reminders: dues::reminders(world),
        has_secrets: true,
        panels: panels::panels(world),
        map: Some(chart::map(world)),
        battles: battles::waiting(world),
        accounts: accounts::books(world).iter().map(accounts::Book::account).collect(),
        event_cards: hands::printed(world),
        ..battle::view(world, viewer)
    };
    if let Some(player) = view.side.as_ref().filter(|_| !view.active.is_empty()) {
        view.headline = format!("{}: {}", view.headline, world.title_of(player));
    }
    let when =
        world.scenario().victory.turns.map_or("when the players stop".to_owned(), |it| format!("after turn {it}"));
    view.about.victory = vec![format!("The player with the most victory points {when} wins, even on the losing side.")];
    view
}

pub fn describe(world: &Theatre, piece: &Piece, view: &mut PieceView) {
    match piece {
        Piece::Player(player) => {
            view.tag = format!("{} vp", player.vp);
            view.summary = format!("{}, {} victory points", player.alliance.name(), player.vp);
            view.fields.retain(|(name, _)| !player.veiled || !fields::SECRET.contains(&name.as_ref()));
        }
        Piece::Force(force) => describe_force(world, force, view),
        Piece::Division(division) => {
            view.strength = Some(Strength { left: division.ready(), full: division.strength });
            view.in_play = division.parent.is_some();
            view.summary = match &division.waits_at {
                Some(area) => format!("waits at {} with {} UI", world.map().name_of(area), division.strength),
                None if division.in_hospital() == 0 => format!("{} UI ready", division.ready()),
                None => format!("{} UI ready, {} in hospital", division.ready(), division.in_hospital()),
            };
            if !view.in_play {
                view.status = "waiting";
            }
        }
        Piece::Battle(battle) => {
            view.in_play = world.open_battles().any(|open| open.id == battle.id);
            let state = if battle.unfought.is_some() { "never fought" } else { battle.stage.word() };
            view.summary = format!("turn {}, {state}", battle.turn);
        }
        Piece::Seat(_) => {}
    }
}

fn describe_force(world: &Theatre, force: &Force, view: &mut PieceView) {
    let area = world.map().name_of(&force.area);
    view.name = force.called().to_owned();
    view.summary = format!("{force} at {area}{}", if force.garrison { ", in the fortress" } else { "" });
    if force.veiled {
        view.sketch = Some(area.to_owned());
        return;
    }
    let (ready, strength) = (world.ready_ui(force), world.ui(force));
    view.strength = Some(Strength { left: ready, full: strength });
    view.sketch = Some(format!("{area} {ready}/{strength}"));
    let figures = [("strength", strength), ("ready", ready), ("owed", force.owed())];
    view.fields.extend(figures.map(|(name, ui)| (name.into(), ui.into())));
    view.fields.push(("orders".into(), force.orders.as_ref().map(|_| orders::sentence(world, force)).into()));
}
