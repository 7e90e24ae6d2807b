//! The ground, in this game's words.

use super::prelude::*;
use crate::engine::{Footing, Place, Shelter, Spot};

impl From<Shelter> for Cover {
    fn from(shelter: Shelter) -> Self {
        match shelter {
            Shelter::Open => Self::Open,
            Shelter::Soft => Self::Soft,
            Shelter::Hard => Self::Hard,
        }
    }
}

impl From<Footing> for Going {
    fn from(footing: Footing) -> Self {
        match footing {
            Footing::Open => Self::Open,
            Footing::Bad => Self::Bad,
            Footing::Obstacle | Footing::Impassable => Self::Obstacle,
        }
    }
}

pub fn has_a_spot(world: &World, piece: &Piece) -> bool {
    match piece {
        Piece::Unit(unit) => unit.is_on_the_ground(),
        // An aircraft arrives on a blind, which is like any other.
        Piece::Command(command) if command.sight == Sight::Seen => command.units(world).any(|it| it.is_on_the_ground()),
        _ => true,
    }
}

/// A command's order names its place, and a building is the place that has its id.
pub fn post<'a>(world: &World<'a>, piece: &Piece) -> Option<&'a Place> {
    match piece {
        Piece::Command(command) => world.terrain().place_called(&command.place),
        Piece::Unit(unit) => world.terrain().place(unit.inside.as_ref()?),
        _ => None,
    }
}

/// A flank march comes on at its side's right hand, in its quarter of that edge.
pub fn entry(world: &World, piece: &Piece) -> Option<Spot> {
    let quarter = Command::of(piece)?.quarter?;
    let (table, edge) = (world.terrain().table, world.terrain().edge(piece.side.as_ref()?));
    Some(crate::engine::Edge { zone: table, ..edge }.spot(1.0, (quarter as f32 - 0.5) / 4.0))
}

pub fn barred_by(piece: &Piece) -> Footing {
    match Unit::of(piece).map(|unit| unit.arm) {
        Some(Arm::Car | Arm::Makeshift) => Footing::Bad,
        Some(Arm::Gun | Arm::Truck | Arm::ArmouredTruck) => Footing::Obstacle,
        _ => Footing::Impassable,
    }
}

pub fn arrived(cx: &mut Cx, id: &Id, at: Spot) -> Result<(), Refusal> {
    let terrain = cx.terrain();
    let building =
        terrain.places_at(at).find_map(|place| cx.find::<Feature>(&place.id)).filter(|it| it.work.is_building());
    let is_rubble = building.as_ref().is_some_and(|building| building.state == WorkState::Rubble);
    let cover = if is_rubble { Cover::Soft } else { terrain.shelter_at(at).into() };
    match cx.find::<Unit>(id) {
        Some(unit) if unit.arm.is_troops() && unit.aboard.is_none() => {
            let inside =
                building.filter(|_| !is_rubble && unit.arm != Arm::Cavalry).map(|building| building.id.clone());
            let unit = cx.edit::<Unit>(id)?;
            (unit.cover, unit.inside) = (cover, inside);
        }
        Some(_) => {}
        None => edit_blind(cx, id)?.cover = cover,
    }
    Ok(())
}
