//! The main panel, which shows whoever can act now with their moves and dice worked out.

use super::acting_commands;
use super::describe::{circumstances, tag};
use crate::engine::{GridRow, Panel};
use crate::systems::totw::command::{attempts_left, is_time_for_orders, order_line};
use crate::systems::totw::movement::{self, Route};
use crate::systems::totw::prelude::*;
use crate::systems::totw::sequence::play;
use crate::systems::totw::settings::Play;
use crate::systems::totw::{cards, fire, spotting, trains, vehicles};

pub fn all(world: &World) -> Vec<Panel> {
    let side = world.turn_state().side.as_ref().and_then(|side| world.find::<Side>(side));
    let main = match side {
        Some(side) if is_time_for_orders(world, &side.id) => orders(world, &side),
        Some(side) if world.in_phase(Phase::Spotting.word()) => spotting(world, &side),
        _ if !world.turn_state().active.is_empty() => acting(world),
        Some(_) if cards::on_the_bonus(world).next().is_some() => {
            Panel::grid("Who may go now", &["", "order"], cards::on_the_bonus(world).map(|it| order_row(it)))
        }
        _ => Panel::lines(if world.in_phase(SETUP) { "Before the battle" } else { "Now" }, between_goes(world)),
    };
    vec![main]
}

fn between_goes(world: &World) -> Vec<String> {
    let is_solo = world.common_settings().opponent.is_some();
    let lines: &[&str] = if world.in_phase(SETUP) && blinds(world).next().is_some() && is_solo {
        &["Your orders are in the briefing. Label the blinds with the ids shown here, and deploy them."]
    } else if world.in_phase(SETUP) && blinds(world).next().is_some() {
        &[
            "Each player reads his orders in his own view, which says what each of his blinds hides.",
            "Label the blinds with the ids shown here, and deploy them.",
        ]
    } else if world.in_phase(SETUP) {
        &["Deploy the troops, and put officers with the units that they will lead."]
    } else if world.in_phase(END) {
        &["The turn is over. Record any objective that has changed hands."]
    } else {
        &["No command has its go."]
    };
    let is_turn_ahead = world.in_phase(END) && play(world) == Play::Cards;
    let flank = flank_march(world, "as the next turn begins").filter(|_| is_turn_ahead);
    lines.iter().map(|line| (*line).to_owned()).chain(flank).collect()
}

/// Said in every Russian game, so that it tells nobody whether there is one.
fn flank_march(world: &World, when: &str) -> Option<String> {
    (world.settings().period == Period::Russia).then(|| format!("Any flank march rolls {when}, in its side's view."))
}

fn order_row(command: &Command) -> GridRow {
    GridRow::of(
        &command.id,
        [format!("{} {}", command.id, command.name.as_deref().unwrap_or_default()), order_line(command)],
    )
}

fn orders(world: &World, side: &Side) -> Panel {
    let left = text::counted(attempts_left(world, side), "attempt", "attempts");
    let title = format!("{}: {} commander, {left} left", side.title(), side.character);
    let own = commands(world).filter(|command| command.is_of(&side.id)).map(|command| order_row(command)).collect_vec();
    if own.is_empty() && blinds(world).any(|blind| blind.is_of(&side.id)) {
        let note = match world.common_settings().opponent.as_ref() == Some(&side.id) {
            true => "His commands are on blinds, and Galloper gives them their orders.",
            false => "His commands are on blinds. Press v for his view, to give them orders.",
        };
        return Panel::lines(title, [note.to_owned()]);
    }
    Panel::grid(title, &["", "order"], own)
}

fn spotting(world: &World, side: &Side) -> Panel {
    let enemy = blinds(world).filter(|blind| !blind.is_of(&side.id)).map(|blind| blind.handle()).sorted().join(" ");
    let flank = flank_march(world, "now");
    if enemy.is_empty() {
        return Panel::lines("Spotting", ["The enemy has no blind left.".to_owned()].into_iter().chain(flank));
    }
    let certain = format!("Within {} they will be seen when the move ends.", spotting::automatic_distances(world));
    Panel::lines("Spotting", [format!("Enemy blinds: {enemy}"), certain].into_iter().chain(flank))
}

fn acting(world: &World) -> Panel {
    let commands = acting_commands(world);
    let acting_blinds = blinds(world).filter(|blind| world.is_acting(blind) && is_time_for(world, &[Phase::Movement]));
    let acting_blinds = acting_blinds.filter_map(|piece| Some((piece, piece.blind()?))).collect_vec();
    if commands.is_empty() && !acting_blinds.is_empty() {
        let blind_rows = acting_blinds.iter().map(|(piece, blind)| blind_row(world, piece, blind, false));
        return Panel::grid("Blinds", &["", "base", "open", "bad", "impetus", "state"], blind_rows);
    }
    let title = match commands.as_slice() {
        [only] => format!("{} ({})", only.title(), only.id),
        _ => world.turn_state().side.as_ref().map(|side| world.title_of(side)).unwrap_or_default(),
    };
    let is_listed = |unit: &&Rc<Unit>| commands.iter().any(|command| unit.is_in(&command.id)) && has_work(world, unit);
    let unit_rows = units(world).filter(is_listed).map(|unit| unit_row(world, unit));
    let rows =
        acting_blinds.iter().map(|(piece, blind)| blind_row(world, piece, blind, true)).chain(unit_rows).collect_vec();
    if rows.is_empty() {
        return Panel::lines(title, ["Nothing in sight has anything to do now.".to_owned()]);
    }
    Panel::grid(title, &["", "figs", "open", "bad", "dice", "state"], rows)
}

/// In an alternate move, only the units that a phase concerns are listed.
fn has_work(world: &World, unit: &Unit) -> bool {
    let is_heavy = unit.arm == Arm::Gun || !unit.arm.is_troops();
    match Phase::from_word(&world.turn_state().phase) {
        Some(Phase::Fire) => !is_heavy,
        Some(Phase::Guns) => is_heavy || unit.arm == Arm::Mortar,
        _ => true,
    }
}

fn marker_states(world: &World, piece: &Base) -> Vec<String> {
    let states = piece.markers.iter().filter(|placed| placed.name != marker::RESERVED.name).map(|placed| {
        let amount = if placed.amount > 1 || placed.name == marker::SLOWED.name {
            format!(" {}", placed.amount)
        } else {
            String::new()
        };
        let until = if placed.ends == Ends::StartOfNextGo { String::new() } else { world.until(piece, &placed.ends) };
        format!("{}{amount} {until}", placed.name).trim_end().to_owned()
    });
    states.collect()
}

/// Among troops the columns are theirs, so its base and impetus are told in words.
fn blind_row(world: &World, piece: &Piece, blind: &Blind, is_among_troops: bool) -> GridRow {
    let (table, points) = (&world.tables().movement.blinds, blind.points());
    let slowed = (Inches::from(piece.amount(&marker::SLOWED)) - blind.travelled).max(Inches::ZERO);
    let reach = |per_point: Inches| format!("{}\"", (per_point * points - slowed).max(Inches::ZERO));
    let hides = (piece.sight != Sight::Masked).then(|| match piece {
        Piece::Command(command) => format!("{}: {}", command.title(), command.order),
        _ => "a blank".to_owned(),
    });
    let (told, base, points) = match is_among_troops {
        true => (Some(format!("base {}, {points} impetus", blind.base)), "-".to_owned(), "-".to_owned()),
        false => (None, blind.base.to_string(), points.to_string()),
    };
    let state = told.into_iter().chain(marker_states(world, piece)).chain(hides).join("; ");
    GridRow::of(&piece.id, [piece.handle().to_string(), base, reach(table.open), reach(table.bad), points, state])
}

fn unit_row(world: &World, unit: &Unit) -> GridRow {
    let test = movement::control_needs(world, unit).filter(|_| world.is_due("control", Some(&unit.id)));
    let test = test.map(|needs| format!("TEST FIRST: d6, {needs} or less"));
    let urgent = test.is_some() || world.is_due("repair", Some(&unit.id));
    let limit = (fire::moves_or_fires(unit) && unit.markers.is_empty()).then(|| "move or fire".to_owned());
    let state = test.into_iter().chain(marker_states(world, unit)).chain(circumstances(unit)).chain(limit).join("; ");
    let can_fire = fire::cannot_fire(world, unit, false).is_none() || unit.is(Trait::OffTable);
    let dice = fire::dice_of(world.tables(), unit).filter(|_| can_fire).map_or("-".to_owned(), |dice| dice.to_string());
    let name = format!("{} {}", unit.id, tag(unit)).trim_end().to_owned();
    let (open, bad) = (reach(world, unit, Going::Open), reach(world, unit, Going::Bad));
    GridRow {
        urgent,
        ..GridRow::of(&unit.id, [name, format!("{}/{}", unit.strength, unit.full), open, bad, dice, state])
    }
}

/// What a unit could do if it were its go.
pub fn abilities(world: &World, unit: &Unit) -> String {
    let moves = match [Going::Open, Going::Bad].map(|going| reach(world, unit, going)) {
        [open, _] if open == "-" => "Does not move".to_owned(),
        _ if movement::needs_escort(world, unit) => "Moves with a company".to_owned(),
        [open, bad] if bad == "-" => format!("Moves {open}"),
        [open, bad] => format!("Moves {open}, or {bad} in bad going"),
    };
    let dice =
        fire::dice_of(world.tables(), unit).map(|dice| format!("; fires {}", text::counted(dice, "die", "dice")));
    format!("{moves}{}.", dice.unwrap_or_default())
}

/// A unit's present move on this going.
fn reach(world: &World, unit: &Unit, going: Going) -> String {
    let route = Route { going, back: true, about_face: false };
    match unit.train(world).filter(|_| unit.arm == Arm::Engine && going == Going::Open) {
        Some(train) if trains::cannot_run(world, &train).is_none() => {
            let (least, most) = trains::speeds(world, &train);
            format!("{least}-{most}dav")
        }
        _ if unit.arm.is_on_rails() || unit.arm == Arm::Aircraft || movement::cannot_move(unit, route).is_some() => {
            "-".to_owned()
        }
        _ if unit.arm.is_vehicle() => format!("{}dav", vehicles::move_dice(world.tables(), unit, going)),
        _ if movement::needs_escort(world, unit) => if going == Going::Open { "with" } else { "a coy" }.to_owned(),
        _ => format!("{}\"", movement::rate(world, unit, route).value),
    }
}
