//! Where the pieces are. A position is only an estimate, and none is kept unless the game asks for it.

mod aim;
mod heading;
mod objectives;
mod picks;
mod spots;
mod verbs;
mod view;

pub use heading::heading_arg;
pub use verbs::verbs;
pub(super) use view::view;

use super::Tabletop;
use crate::engine::{Cx, GamePiece, NotPlayed, Refusal, limits};

/// Gives a spot to whatever has come on to the table, and notices an objective changing hands.
pub(super) fn settle<R: Tabletop>(cx: &mut Cx<R>) -> Result<(), NotPlayed> {
    if !cx.keeps_positions() {
        return Ok(());
    }
    if !R::HAS_SEATS && cx.common_settings().positions {
        return Err(Refusal::new("a campaign has a map of its own, and no table").into());
    }
    if !<R as Tabletop>::HAS_OPPONENT && cx.common_settings().opponent.is_some() {
        return Err(Refusal::new(format!("Galloper cannot play a side in {}", R::TITLE)).into());
    }
    if cx.pieces().filter(|piece| piece.kind() == "unit").nth(limits::UNITS_ON_THE_GROUND).is_some() {
        let most = limits::UNITS_ON_THE_GROUND;
        return Err(Refusal::new(format!("positions and an opponent are for games of at most {most} units")).into());
    }
    if R::HAS_SEATS {
        cx.fix_starting_spots()?;
        cx.review_objectives();
    }
    Ok(())
}
