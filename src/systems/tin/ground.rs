//! The ground, in this game's words.

use super::Tin;
use super::movement::Going;
use super::pieces::{Cover, Unit};
use crate::engine::{Cx, Footing, Id, Refusal, Shelter, Spot};

impl From<Shelter> for Cover {
    fn from(shelter: Shelter) -> Self {
        match shelter {
            Shelter::Open => Self::Open,
            Shelter::Soft => Self::Covered,
            Shelter::Hard => Self::Fortified,
        }
    }
}

/// A village is the only going that slows a move, so it stands for all that do.
impl From<Footing> for Going {
    fn from(footing: Footing) -> Self {
        if footing == Footing::Open { Self::Open } else { Self::Village }
    }
}

pub fn arrived(cx: &mut Cx<Tin>, id: &Id, at: Spot) -> Result<(), Refusal> {
    if cx.find::<Unit>(id).is_some() {
        cx.edit::<Unit>(id)?.cover = cx.terrain().shelter_at(at).into();
    }
    Ok(())
}
