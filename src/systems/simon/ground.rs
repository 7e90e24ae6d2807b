//! The ground, in this game's words.

use super::Simon;
use super::pieces::{Arm, Cover, Piece, Unit};
use crate::engine::{Cx, Footing, Id, Place, Refusal, Shelter, Spot, Variant, World};

impl From<Shelter> for Cover {
    fn from(shelter: Shelter) -> Self {
        if shelter == Shelter::Open { Self::Open } else { Self::Covered }
    }
}

pub fn post<'a>(world: &World<'a, Simon>, piece: &Piece) -> Option<&'a Place> {
    world.terrain().place_called(Unit::of(piece)?.town.as_ref()?)
}

pub fn barred_by(piece: &Piece) -> Footing {
    if Unit::of(piece).is_some_and(|unit| unit.arm != Arm::Infantry) { Footing::Obstacle } else { Footing::Impassable }
}

pub fn arrived(cx: &mut Cx<Simon>, id: &Id, at: Spot) -> Result<(), Refusal> {
    let (terrain, unit) = (cx.terrain(), cx.edit::<Unit>(id)?);
    unit.cover = terrain.shelter_at(at).into();
    unit.town.take_if(|town| terrain.place_called(town).is_some_and(|place| !place.area().contains(at)));
    Ok(())
}
