//! What the move dialog offers.

use super::MoveArgs;
use super::{Route, cannot_move, needs_escort, phases_of, rate};
use crate::engine::{Footing, GamePiece};
use crate::systems::totw::prelude::*;
use crate::systems::totw::{trains, vehicles};

/// Plain, bad going, an obstacle and a road. Cover and a blind's base have the initials.
pub const GOING_KEYS: &str = "pgtr";

fn can_move(world: &World, piece: &Piece) -> bool {
    match piece {
        _ if !piece.is_active() => false,
        _ if piece.alias().is_some() => piece.blind().is_some_and(|blind| blind.points() > 0),
        _ if piece.has(&marker::MOVED) || world.is_hidden(piece) => false,
        Piece::Command(train) => train.is_train() && trains::cannot_run(world, train).is_none(),
        Piece::Unit(unit) if unit.arm == Arm::Aircraft || unit.arm.is_on_rails() => false,
        Piece::Unit(unit) => {
            cannot_move(unit, Route { back: true, ..Route::default() }).is_none()
                && (!needs_escort(world, unit) || !escorts(world, unit, None).is_empty())
        }
        _ => false,
    }
}

fn is_its_move(world: &World, piece: &Piece) -> bool {
    world.is_acting(piece) && is_time_for(world, phases_of(piece)) && can_move(world, piece)
}

pub fn offer(world: &World) -> Offer {
    Offer::timely_if(world.pieces().any(|piece| is_its_move(world, piece)))
}

/// The companies that an MG could go with: last time's first, and then the quickest of its own command.
fn escorts<'w>(world: &'w World, gunners: &'w Unit, last: Option<&Id>) -> Vec<&'w Rc<Unit>> {
    let can_lead = |unit: &&Rc<Unit>| {
        let can_move = unit.is_active() && cannot_move(unit, Route::default()).is_none();
        unit.arm == Arm::Infantry && !world.is_hidden(unit) && can_move
    };
    let fellows =
        gunners.parent.iter().flat_map(|command| world.members(command)).filter_map(Unit::of).filter(can_lead);
    let fellows = fellows.sorted_by_cached_key(|unit| std::cmp::Reverse(rate(world, unit, Route::default()).value));
    let last = last.and_then(|id| world.piece(id)).and_then(Unit::of).filter(can_lead);
    last.into_iter().chain(fellows).unique_by(|unit| &unit.id).collect()
}

pub fn suggest(world: &DialogCx, args: &MoveArgs, param: ParamName) -> Suggestion {
    if param == MoveArgs::who {
        return suggest_movers(world);
    }
    if param == MoveArgs::to {
        return world.suggest_headings(args.who.first());
    }
    match args.who.first().and_then(|id| world.piece(id)) {
        Some(piece) if piece.alias().is_some() => {
            piece.blind().map(|blind| for_blind(world, piece, blind, args, param)).unwrap_or_default()
        }
        Some(Piece::Unit(unit)) => for_unit(world, unit, args, param),
        Some(Piece::Command(train)) if train.is_train() => match (param, trains::speeds(world, train)) {
            (MoveArgs::throw, (least, most)) => {
                counts(least, most).starting_at(Some(train.speed.max(1).max(least).min(most)))
            }
            _ => irrelevant(),
        },
        Some(Piece::Leader(_)) => Suggestion::relevant_if(param == MoveArgs::going),
        Some(_) => Suggestion::relevant_if(![MoveArgs::open, MoveArgs::bad, MoveArgs::base].contains(&param)),
        None => Suggestion::default(),
    }
}

/// All the blinds start ticked, or else one command's units.
fn suggest_movers(world: &World) -> Suggestion {
    let movers = world.pieces().filter(|piece| is_its_move(world, piece)).collect_vec();
    let Some(first) = movers.first() else {
        // Whoever has the go comes first, so that Enter says why it cannot move, and moves nobody else.
        let has_the_go = |piece: &Piece| world.is_acting(piece) && piece.is_active() && piece.kind() == "unit";
        let others = world.pieces().filter(|piece| has_the_go(piece) || can_move(world, piece));
        return Suggestion::among(others.sorted_by_key(|piece| !has_the_go(piece)).map(|piece| pick(piece)));
    };
    let goes_along = |piece: &Piece| match piece {
        Piece::Unit(unit) => unit.parent == first.parent && unit.aboard.is_none(),
        _ => piece.alias().is_some() && first.alias().is_some(),
    };
    let ticked = movers.iter().filter(|piece| piece.id == first.id || goes_along(piece));
    Suggestion::among(movers.iter().map(|piece| pick(piece))).ticking(ticked.map(|piece| -> &Base { piece }))
}

fn for_blind(world: &World, piece: &Piece, blind: &Blind, args: &MoveArgs, param: ParamName) -> Suggestion {
    let changes_base = args.base.is_some_and(|base| base != blind.base);
    let left = blind.points().saturating_sub(u32::from(changes_base));
    let is_slowed = |points: &u32| {
        let inches = world.tables().movement.blinds.open * (points + 1);
        args.to.as_ref().and_then(|to| world.footing_to(piece, to, inches)) > Some(Footing::Open)
    };
    let in_the_open = (0..left).find(is_slowed).filter(|_| args.bad.is_none());
    match param {
        MoveArgs::base if !blind.changed_base => {
            // A base that is two steps away is offered too, so that its key never means anything else.
            let bases = BlindBase::ALL.iter().filter(|base| **base == blind.base || **base != BlindBase::None);
            let keyed = |base: &BlindBase| Pick { key: base.word().to_lowercase().chars().next(), ..Pick::new(base) };
            Suggestion::among(bases.map(keyed)).starting_at(Some(blind.base))
        }
        MoveArgs::open => {
            let most = left.saturating_sub(args.bad.unwrap_or(0));
            counts(0, most).starting_at(in_the_open.or(Some(most)))
        }
        MoveArgs::bad => {
            counts(0, left).starting_at(in_the_open.filter(|open| args.open == Some(*open)).map(|open| left - open))
        }
        _ => irrelevant(),
    }
}

/// The worst going on the way that it is heading.
fn going_ahead(world: &World, unit: &Unit, args: &MoveArgs) -> Option<Going> {
    /// A vehicle's move is thrown for, so this much of its way is looked at.
    const DRIVE: u32 = 12;
    let (piece, to) = (world.piece(&unit.id)?, args.to.as_ref()?);
    let inches = if unit.arm.is_vehicle() { DRIVE.into() } else { rate(world, unit, Route::default()).value };
    let is_on_a_road = unit.arm.is_truck() && world.is_by_road(piece, to, inches);
    if is_on_a_road { Some(Going::Road) } else { world.footing_to(piece, to, inches).map(Going::from) }
}

fn for_unit(world: &DialogCx, unit: &Unit, args: &MoveArgs, param: ParamName) -> Suggestion {
    let must_go_back = unit.has(&marker::NO_ADVANCE) || unit.has(&marker::ENGINE_TROUBLE);
    match param {
        MoveArgs::going => {
            let goings = Going::ALL.iter().zip(GOING_KEYS.chars());
            let goings = goings.filter(|(going, _)| **going != Going::Road || unit.arm.is_truck());
            Suggestion::among(goings.map(|(going, key)| Pick::new(going).key(key)))
                .starting_at(going_ahead(world, unit, args).or(Some(Going::Open)))
        }
        MoveArgs::cover => covers(None),
        MoveArgs::with if needs_escort(world, unit) => {
            let last =
                world.last_where::<MoveArgs>(&unit.id, |args| args.with.is_some()).and_then(|last| last.args.with);
            let escorts = escorts(world, unit, last.as_ref());
            among(escorts.iter().copied()).starting_at(escorts.first().map(|escort| &escort.id))
        }
        MoveArgs::throw if unit.arm.is_vehicle() => {
            counts(0, vehicles::most_dice(world.tables(), unit, args)).starting_at(None::<u32>)
        }
        MoveArgs::into if unit.arm.is_troops() => {
            let mut shelters = among(world.all::<Feature>().filter(|feature| feature.work.is_building())).picks;
            shelters.extend(among(units(world).filter(|it| it.arm == Arm::Carriage && it.side == unit.side)).picks);
            Suggestion { irrelevant: shelters.is_empty(), ..Suggestion::among(shelters) }
        }
        MoveArgs::debus | MoveArgs::embark => Suggestion::relevant_if(unit.arm.is_truck()),
        MoveArgs::back if must_go_back => Suggestion::default().starting_at(Some("yes")),
        MoveArgs::about_face | MoveArgs::through => Suggestion::relevant_if(unit.arm == Arm::Cavalry),
        _ => irrelevant(),
    }
}
