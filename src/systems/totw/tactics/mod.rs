//! What Galloper needs to play a side.

mod duties;
mod lines;
mod specimens;
mod troops;

use super::prelude::*;
use crate::battle::Tactics;
use crate::engine::{Action, Area, Condition, Line, Manner, Proposal, Shelter, Temper, Troop, TroopKind};

type Viewpoint<'a> = crate::battle::Viewpoint<'a, Totw>;
type Battlefield<'a> = crate::battle::Battlefield<'a, Totw>;

impl Tactics for Totw {
    const FIGHTS_TOGETHER: bool = true;

    fn troops(view: &Viewpoint) -> Vec<Troop> {
        troops::all(view)
    }

    fn condition(piece: &Piece) -> Condition {
        let has_any = |markers: &[&MarkerSpec]| markers.iter().any(|marker| piece.has(marker));
        match () {
            () if piece.markers.is_empty() => Condition::Steady,
            () if has_any(&[&marker::ROUTED, &marker::STUNNED, &marker::NO_ADVANCE]) => Condition::Beaten,
            () if has_any(&[&marker::SUPPRESSED, &marker::SHELLED]) => Condition::Shaken,
            () if has_any(&[&marker::SLOWED]) => Condition::Hindered,
            () => Condition::Steady,
        }
    }

    fn temper(view: &Viewpoint) -> Option<Temper> {
        match view.find::<Side>(view.side())?.character {
            Character::Measured => Some(Temper::Cautious),
            Character::Political => Some(Temper::Steady),
            Character::Aggressive | Character::Cavalry | Character::Heroic => Some(Temper::Bold),
            Character::Insane => None,
        }
    }

    fn may_interrupt(world: &World, side: &Id) -> bool {
        let acting = world.with_members(&world.turn_state().active);
        let mut acting = acting.into_iter().filter_map(Unit::of);
        let has_reserved = || units(world).any(|unit| unit.is_of(side) && unit.has(&marker::RESERVED));
        acting.clone().any(|unit| unit.arm == Arm::Aircraft)
            || (acting.any(|unit| unit.has(&marker::MOVED) && !world.is_hidden(unit)) && has_reserved())
    }

    fn may_change_orders(view: &Viewpoint) -> bool {
        view.turn_state().side.as_ref() == Some(view.side()) && is_time_for(view, &[Phase::Command])
    }

    fn deploys_in(world: &World, piece: &Piece) -> Option<Area> {
        let post = super::ground::post(world, piece).map(|place| place.area());
        let rails = Command::of(piece).filter(|it| it.is_train()).and_then(|train| {
            let home = world.terrain().edge(train.side.as_ref()?).zone;
            world.terrain().nearest_on_railway(post.unwrap_or(home).at)
        });
        rails.map(|at| Area { at, size: (0, 0) }).or(post)
    }

    fn specimen(world: &World, piece: &Piece) -> Option<Piece> {
        specimens::of(world, piece)
    }

    fn as_target(specimen: &mut Piece) {
        specimens::as_target(specimen);
    }

    fn shelter(specimen: &mut Piece, shelter: Shelter) {
        Unit::of_mut(specimen).filter(|unit| unit.arm.is_troops()).into_iter().for_each(|it| it.cover = shelter.into());
    }

    fn range_edges(world: &World, specimen: &Piece) -> Vec<Inches> {
        Unit::of(specimen).map(|unit| specimens::range_edges(world.tables(), unit)).unwrap_or_default()
    }

    fn trial(_: &World, kind: TroopKind, manner: Manner, range: Inches, pieces: &mut Vec<Piece>) -> Option<Line> {
        specimens::trial(kind, manner, range, pieces)
    }

    fn duties(field: &Battlefield) -> Vec<Proposal> {
        duties::all(field)
    }

    fn write(field: &Battlefield, action: &Action) -> Option<Proposal> {
        lines::write(field, action)
    }
}
