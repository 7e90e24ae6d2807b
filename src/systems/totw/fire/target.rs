//! What is shot at, as it stands before any die is rolled.

use super::Shot;
use crate::systems::totw::prelude::*;
use crate::systems::totw::trains;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Nature {
    Troops,
    /// A blind or a blank: drilled infantry in line, for all that the firer knows (5.4).
    Blind,
    Armoured(Armour),
    Truck,
    ArmouredTruck,
    Wire,
}

pub struct Target {
    pub id: Id,
    pub handle: Id,
    pub nature: Nature,
    pub arm: Arm,
    pub training: Training,
    pub cover: Cover,
    pub is_suppressed: bool,
    pub is_in_column: bool,
    pub is_hidden: bool,
    pub is_indoors: bool,
}

impl Target {
    fn bare(piece: &Base, nature: Nature, cover: Cover) -> Self {
        Self {
            id: piece.id.clone(),
            handle: piece.handle().clone(),
            nature,
            arm: Arm::Infantry,
            training: Training::Drilled,
            cover,
            is_suppressed: false,
            is_in_column: false,
            is_hidden: nature == Nature::Blind,
            is_indoors: false,
        }
    }

    pub fn unit(world: &World, unit: &Unit) -> Self {
        let nature = match unit.arm {
            Arm::Truck => Nature::Truck,
            Arm::ArmouredTruck => Nature::ArmouredTruck,
            arm if arm.is_vehicle() => Nature::Armoured(unit.armour.unwrap_or_default()),
            _ => Nature::Troops,
        };
        let is_troops = nature == Nature::Troops;
        Self {
            arm: unit.arm,
            training: if is_troops { unit.counts_as(world) } else { Training::Drilled },
            is_suppressed: unit.is_suppressed(),
            is_in_column: is_troops && unit.formation == Formation::Column,
            is_hidden: world.is_hidden(unit),
            is_indoors: unit.inside.is_some(),
            ..Self::bare(unit, nature, unit.cover)
        }
    }
}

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

/// Dices evenly for one of several targets, and returns its place.
pub fn draw<'i>(
    cx: &mut Cx,
    section: &str,
    who: &Id,
    names: impl Iterator<Item = &'i Id> + Clone,
) -> Result<usize, NotPlayed> {
    let count = u32::try_from(names.clone().count()).unwrap_or(u32::MAX);
    if count < 2 {
        return Ok(0);
    }
    let faces = || (1..).zip(names.clone());
    let key = std::fmt::from_fn(|f| {
        write!(f, "{}", faces().format_with(", ", |(face, name), f| f(&format_args!("{face} {name}"))))
    });
    Ok(roll_for(cx, section, "for which is hit", who, Die::Sided(count).one(), &key)?.saturating_sub(1) as usize)
}
