//! The lines of a move or an attack, with the order and the roll that it needs.

use super::super::file::Allows;
use super::super::pieces::Piece;
use super::super::{Custom, activation, movement};
use super::{leave, timing};
use crate::battle::file_rules::{Lookup, tactics};
use crate::battle::{Battlefield, Viewpoint, named};
use crate::engine::{Action, Attack, Condition, Id, Line, Manner, Proposal, Troop};

const HASTE: [Allows; 3] = [Allows::Running, Allows::Moving, Allows::Both];
const STANDING: [Allows; 2] = [Allows::Shooting, Allows::Both];

/// The first of these orders that the file has, if the piece is still to be given one.
fn order(view: &Viewpoint<Custom>, piece: &Piece, wanted: &[Allows]) -> Option<(Line, Allows)> {
    let mut known = wanted.iter().filter_map(|wanted| leave::orders(view).find(|(_, allows)| allows == wanted));
    let (order, allows) = known.next().filter(|_| leave::needs_order(view, piece))?;
    Some((Line::new(activation::ACTIVATE).word(&piece.id).word(order), allows))
}

/// One troop's order, its roll if it needs one, and its move.
fn advance(view: &Viewpoint<Custom>, troop: &Troop, to: String, wanted: &[Allows], roll: Option<Line>) -> Vec<Line> {
    let Some(piece) = view.piece(&troop.id) else { return Vec::new() };
    let (order, allows) = order(view, piece, wanted).unzip();
    let inches = movement::pace(view, piece) * if allows == Some(Allows::Running) { 2 } else { 1 };
    let line = Line::new("move").word(&troop.handle).key("to", to);
    let is_known = roll.is_some() || movement::rate(view, piece) == Some(inches);
    order.into_iter().chain(roll).chain([if is_known { line } else { line.key("inches", inches) }]).collect()
}

fn march(field: &Battlefield<Custom>, troop: &Troop, to: &Id, will_fire: bool) -> Option<Vec<Line>> {
    let view = &field.view;
    let table = timing::march_table(view).filter(|_| !troop.is_blind);
    let roll = table.map(|table| tactics::roll(view, table, Some(&troop.id), None));
    let to = if roll.is_some() { tactics::short_of(field, troop, to) } else { to.to_string() };
    let wanted: &[Allows] = if will_fire { &[Allows::Both] } else { &HASTE };
    leave::has_a_move(view, view.piece(&troop.id)?, troop).then(|| advance(view, troop, to, wanted, roll))
}

fn charge(view: &Viewpoint<Custom>, troop: &Troop, target: &Troop) -> Vec<Line> {
    let table = timing::charge_table(view).or_else(|| timing::march_table(view));
    let roll = |table: &Lookup| tactics::roll(view, table, Some(&troop.id), Some(&target.id));
    // A table that also fights may leave no target to name.
    let to = if table.is_some_and(|table| table.fights) { target.at.to_string() } else { target.id.to_string() };
    advance(view, troop, to, &HASTE, table.map(roll))
}

fn attack(field: &Battlefield<Custom>, attack: Attack) -> Option<Proposal> {
    let order = order(&field.view, field.view.piece(&attack.by.id)?, &STANDING).map(|(line, _)| line);
    Some(Proposal::new(order.into_iter().chain([tactics::attack(field, attack)?.0])))
}

pub fn write(field: &Battlefield<Custom>, action: &Action) -> Option<Proposal> {
    match action {
        Action::Move { who, to, will_fire } => {
            let each = who.iter().zip(will_fire).map(|(troop, will_fire)| march(field, troop, to, *will_fire));
            let lines = each.collect::<Option<Vec<_>>>()?.concat();
            let is_plain = lines.iter().all(|line| line.verb == "move" && line.keys == lines[0].keys);
            let together = lines.first().filter(|_| is_plain).map(|it| Line { words: vec![named(who)], ..it.clone() });
            Some(Proposal::new(together.map_or(lines, |line| vec![line])))
        }
        Action::Charge { who, target } => {
            let lines = who.iter().flat_map(|troop| charge(&field.view, troop, target));
            Some(Proposal::new(lines).because(tactics::tell_charge(field, who, target)))
        }
        Action::Fire { who, target, ranges, .. } => {
            let by = who.first()?;
            let manner = if by.has_moved { Manner::FireOnTheMove } else { Manner::Fire };
            attack(field, Attack { inches: *ranges.first()?, ..Attack::new(by, target, manner) })
        }
        Action::Fight { who, target } => {
            let by = who.first()?;
            let reason = format!("{} fights {}: they are in contact.", by.handle, target.handle);
            Some(attack(field, Attack::new(by, target, Manner::Melee))?.because(reason))
        }
        Action::Reveal(blind) => Some(Proposal::new([Line::new("reveal").word(&blind.handle)])),
        Action::Order(_) => None,
    }
}

/// Those whose markers say that they must run need no order and no roll for it.
pub fn retreats(field: &Battlefield<Custom>) -> Vec<Proposal> {
    let view = &field.view;
    let beaten = field.ours().filter(|it| it.condition == Condition::Beaten && !it.has_moved && it.is_in_sight());
    let retreat = |troop: &Troop| {
        let piece = view.piece(&troop.id).filter(|piece| leave::has_a_move(view, piece, troop))?;
        let line = Line::new("move").word(&troop.handle).key("to", "back").key("inches", movement::pace(view, piece));
        Some(Proposal::new([line]).because(format_args!("{} falls back: the rules leave it no choice.", troop.handle)))
    };
    beaten.filter_map(retreat).collect()
}

/// The first of those whose go it is that can see a blind tries to spot it.
pub fn spotting(field: &Battlefield<Custom>) -> Option<Proposal> {
    let view = &field.view;
    let has_the_go = |it: &Piece| timing::is_time(view, it, timing::Act::Shoot);
    let spotters = field.ours().filter(|troop| troop.is_in_sight() && view.piece(&troop.id).is_some_and(has_the_go));
    let mut tries = spotters.filter_map(|troop| tactics::spotting(field, troop));
    tries.find_map(|(reason, line)| Some(Proposal::new([line?]).because(reason)))
}

/// A unit that has been picked, and has nothing to do, still takes an order.
pub fn idle_orders(field: &Battlefield<Custom>) -> Vec<Proposal> {
    let view = &field.view;
    let picked = field.ours().filter(|troop| view.turn_state().active.contains(&troop.id));
    let idle = |troop: &Troop| {
        let (line, _) = order(view, view.piece(&troop.id)?, &[Allows::Nothing, Allows::Shooting])?;
        Some(Proposal::new([line]).because(format_args!("{} stays where it is: it has no better move.", troop.handle)))
    };
    picked.filter_map(idle).collect()
}
