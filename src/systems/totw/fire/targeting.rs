//! Which pieces may be shot at, and the cover that they are in.

use super::scatter::draw;
use super::{Nature, Shot, Target};
use crate::systems::totw::prelude::*;
use crate::systems::totw::trains;

pub fn target_arg(help: &'static str) -> Arg {
    Arg::piece(&["unit", BLIND, "command", "feature"], help)
}

pub fn cover_arg() -> Arg {
    Arg::key("The target's cover, remembered until it moves").keys(COVER_KEYS)
}

/// The line's targets, which remember its `cover`. Shots that can harm none of them are refused.
pub fn targets(cx: &mut Cx, ids: &[Id], cover: Option<Cover>, shots: &mut [Shot]) -> Result<Vec<Target>, NotPlayed> {
    let sides = shots.iter().filter_map(|shot| cx.piece(&shot.who)?.side.clone()).dedup().collect_vec();
    let mut targets = Vec::new();
    for id in ids {
        check_hostile(cx, id, &sides, "5", "firer")?;
        targets.push(match cx.find::<Command>(id).filter(|command| command.alias().is_none()) {
            Some(train) => somewhere_on(cx, &train, cover, shots)?,
            None => chosen(cx, id, cover, shots)?,
        });
    }
    Ok(targets)
}

/// A target must be in play and, short of force, on none of the `sides` that shoot.
pub fn check_hostile(cx: &mut Cx, id: &Id, sides: &[Id], section: &str, shooter: &str) -> Result<(), NotPlayed> {
    let piece = cx.base(id)?.clone();
    cx.require_active(&piece)?;
    if sides.iter().any(|side| piece.is_of(side)) {
        cx.forbid(section, format_args!("{piece} is on the {shooter}'s own side"))?;
    }
    Ok(())
}

fn chosen(cx: &mut Cx, id: &Id, cover: Option<Cover>, shots: &[Shot]) -> Result<Target, NotPlayed> {
    let target = match cx.piece(id).cloned() {
        Some(Piece::Unit(unit)) => {
            check_reachable(cx, &unit)?;
            unit_in(cx, &unit, cover)?
        }
        Some(Piece::Feature(wire)) if wire.work == Work::Wire => Target::bare(&wire, Nature::Wire, Cover::Open),
        Some(Piece::Feature(other)) => {
            return refuse("9", format_args!("{other} cannot be shot at; a building suffers with those inside it"));
        }
        _ => {
            let blind = edit_blind(cx, id)?;
            blind.cover = cover.unwrap_or(blind.cover);
            let cover = blind.cover;
            Target::bare(cx.base(id)?, Nature::Blind, cover)
        }
    };
    for shot in shots {
        if let Some((section, reason)) = shot.harmless(cx.tables(), &target) {
            cx.forbid(section, reason)?;
        }
    }
    Ok(target)
}

fn unit_in(cx: &mut Cx, unit: &Unit, cover: Option<Cover>) -> Result<Target, Refusal> {
    let cover = cover.unwrap_or(unit.cover);
    if cover != unit.cover {
        cx.edit::<Unit>(&unit.id)?.cover = cover;
    }
    Ok(Target { cover, ..Target::unit(cx, unit) })
}

fn check_reachable(cx: &mut Cx, unit: &Unit) -> Result<(), NotPlayed> {
    if unit.arm == Arm::Aircraft {
        return refuse("8.1", format_args!("{unit} is an aircraft: use `flak`"));
    }
    let restriction = Restriction::first([
        (unit.is(Trait::OffTable), "5.3", "is off the table"),
        (unit.command(cx).is_some_and(|command| command.is_awaited()), "2.2", "is not on the table"),
        (unit.carriage(cx).is_some(), "Trains", "is aboard a train: fire at its carriage"),
        (unit.train(cx).is_some_and(|train| train.speed > 0), "Trains", "is moving: fire at the whole train"),
    ]);
    enforce(cx, unit, restriction)
}

/// Fire at a train as a whole falls on a carriage drawn by lot. Shots that cannot harm that one are wasted.
fn somewhere_on(cx: &mut Cx, train: &Command, cover: Option<Cover>, shots: &mut [Shot]) -> Result<Target, NotPlayed> {
    let (tables, carriages) = (cx.tables(), trains::carriages(cx, train).cloned().collect_vec());
    if carriages.is_empty() {
        return refuse("5", format_args!("{train} is a command: name one of its units"));
    }
    for shot in shots.iter() {
        let stops: Option<Vec<_>> =
            carriages.iter().map(|each| shot.harmless(tables, &Target::unit(cx, each))).collect();
        if let Some((section, reason)) = stops.into_iter().flatten().next() {
            cx.forbid(section, reason)?;
        }
    }
    let names = carriages.iter().map(|carriage| &carriage.id);
    let drawn = draw(cx, "Trains", &train.id, names)?;
    let carriage = carriages.get(drawn).ok_or_else(|| Refusal::new("no carriage was drawn"))?;
    let target = unit_in(cx, carriage, cover)?;
    cx.explain("Trains", format_args!("The fire falls on {carriage}."));
    for shot in shots {
        if let Some((section, reason)) = shot.harmless(tables, &target) {
            cx.explain(section, format_args!("{reason}."));
            shot.groups = 0;
            shot.aim.iter_mut().for_each(|aim| aim.dice.count = 0);
        }
    }
    Ok(target)
}
