//! What the move dialog offers.

use super::{Route, cannot_move, needs_escort, phases_of, rate};
use crate::engine::GamePiece;
use crate::systems::totw::prelude::*;
use crate::systems::totw::{trains, vehicles};

fn can_move(world: &World, piece: &Piece) -> bool {
    match piece {
        _ if !piece.is_active() => false,
        _ if piece.alias().is_some() => piece.blind().is_some_and(|blind| blind.points() > 0),
        _ if piece.has(&marker::MOVED) || world.is_hidden(piece) => false,
        Piece::Command(train) => train.is_train() && trains::cannot_run(world, train).is_none(),
        Piece::Unit(unit) if unit.arm == Arm::Aircraft || unit.arm.is_on_rails() => false,
        Piece::Unit(unit) => {
            cannot_move(unit, Route { back: true, ..Route::default() }).is_none()
                && (!needs_escort(world, unit) || escorts(world, unit).next().is_some())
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
fn escorts<'w>(world: &'w World, gunners: &'w Unit) -> impl Iterator<Item = &'w Rc<Unit>> {
    let can_lead = |unit: &&Rc<Unit>| {
        unit.arm == Arm::Infantry && !world.is_hidden(unit) && cannot_move(unit, Route::default()).is_none()
    };
    let near =
        units(world).filter(|unit| unit.parent == gunners.parent || gunners.last_escort.as_ref() == Some(&unit.id));
    near.filter(can_lead).sorted_by_cached_key(|unit| {
        (gunners.last_escort.as_ref() != Some(&unit.id), std::cmp::Reverse(rate(world, unit, Route::default()).value))
    })
}

pub fn suggest(world: &World, args: &Args, param: &str) -> Suggestion {
    if param == "who" {
        return suggest_movers(world);
    }
    match args.ids("who").next().and_then(|id| world.piece(id)) {
        Some(piece) if piece.alias().is_some() => {
            piece.blind().map(|blind| for_blind(blind, args, param)).unwrap_or_default()
        }
        Some(Piece::Unit(unit)) => for_unit(world, unit, args, param),
        Some(Piece::Command(train)) if train.is_train() => match (param, trains::speeds(world, train)) {
            ("throw", (least, most)) => counts(least, most).starting_at(Some(train.speed.max(1).max(least).min(most))),
            _ => irrelevant(),
        },
        Some(Piece::Leader(_)) => Suggestion::relevant_if(param == "going"),
        Some(_) => Suggestion::relevant_if(!["open", "bad", "base"].contains(&param)),
        None => Suggestion::default(),
    }
}

/// One blind starts ticked, or else one command's units.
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
        _ => false,
    };
    let ticked = movers.iter().filter(|piece| piece.id == first.id || goes_along(piece));
    Suggestion::among(movers.iter().map(|piece| pick(piece))).ticking(ticked.map(|piece| -> &Base { piece }))
}

fn for_blind(blind: &Blind, args: &Args, param: &str) -> Suggestion {
    let changes_base = args.get::<BlindBase>("base").is_some_and(|base| base != blind.base);
    let left = blind.points().saturating_sub(u32::from(changes_base));
    match param {
        "base" if !blind.changed_base => {
            // A base that is two steps away is offered too, so that its key never means anything else.
            let bases = BlindBase::ALL.iter().filter(|base| **base == blind.base || **base != BlindBase::None);
            let keyed = |base: &BlindBase| Pick { key: base.word().to_lowercase().chars().next(), ..Pick::new(base) };
            Suggestion::among(bases.map(keyed)).starting_at(Some(blind.base))
        }
        "open" => counts(0, left.saturating_sub(args.or_default("bad"))),
        "bad" => counts(0, left).starting_at(None::<u32>),
        _ => irrelevant(),
    }
}

fn for_unit(world: &World, unit: &Unit, args: &Args, param: &str) -> Suggestion {
    let must_go_back = unit.has(&marker::NO_ADVANCE) || unit.has(&marker::ENGINE_TROUBLE);
    match param {
        "going" => {
            let goings = Going::ALL.iter().filter(|going| **going != Going::Road || unit.arm.is_truck());
            Suggestion::among(goings.map(Pick::new)).starting_at(Some(Going::Open))
        }
        "cover" => covers(None),
        "with" if needs_escort(world, unit) => {
            among(escorts(world, unit)).starting_at(escorts(world, unit).next().map(|escort| &escort.id))
        }
        "throw" if unit.arm.is_vehicle() => {
            counts(0, vehicles::most_dice(world.tables(), unit, args)).starting_at(None::<u32>)
        }
        "into" if unit.arm.is_troops() => {
            let mut shelters = among(world.all::<Feature>().filter(|feature| feature.work.is_building())).picks;
            shelters.extend(among(units(world).filter(|it| it.arm == Arm::Carriage && it.side == unit.side)).picks);
            Suggestion { irrelevant: shelters.is_empty(), ..Suggestion::among(shelters) }
        }
        "debus" | "embark" => Suggestion::relevant_if(unit.arm.is_truck()),
        "back" if must_go_back => Suggestion::default().starting_at(Some("yes")),
        "about-face" | "through" => Suggestion::relevant_if(unit.arm == Arm::Cavalry),
        _ => irrelevant(),
    }
}
