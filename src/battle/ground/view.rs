//! The table as one viewer knows it.

use itertools::Itertools;

use crate::battle::{Base, SETUP, Tabletop};
use crate::engine::{Counter, Ground, GroundView, Id, World};

pub fn view<R: Tabletop>(world: &World<R>) -> Option<GroundView> {
    let (scenario, keeps_positions) = (world.scenario(), world.keeps_positions());
    if !R::HAS_SEATS || (!keeps_positions && scenario.ground == Ground::default()) {
        return None;
    }
    let holder = |id: &Id| {
        let objective = scenario.victory.objectives.iter().find(|objective| objective.id == *id)?;
        world.holder_of(objective).map(|side| world.title_of(side))
    };
    let counters = world.in_plain_sight().into_iter().map(|(piece, at)| Counter {
        piece: piece.id.clone(),
        label: piece.handle().clone(),
        side: piece.side.clone(),
        is_blind: Base::alias(piece).is_some(),
        at,
        whereabouts: world.terrain().describe(at),
    });
    let counters = counters.sorted_by(|one, other| one.label.cmp(&other.label)).collect();
    let mut ground = GroundView { keeps_positions, counters, ..GroundView::of(world.terrain(), holder) };
    ground.zones.retain(|_| world.in_phase(SETUP));
    Some(ground)
}
