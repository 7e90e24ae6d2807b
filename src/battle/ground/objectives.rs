//! Asking the players when an objective seems to have changed hands.

use itertools::Itertools;

use crate::battle::{Base, Due, SETUP, Tabletop};
use crate::engine::{Cx, Id, Place, Spot, World, text};

fn is_claim_of(due: &Due, objective: &Id) -> bool {
    let line = due.line();
    line.verb == "hold" && line.words.first().is_some_and(|word| objective.is(word))
}

impl<R: Tabletop> World<'_, R> {
    /// The side that has a unit there, with no enemy or enemy blind beside it.
    fn occupier<'p>(place: &Place, troops: &[(&'p R::Piece, Spot)]) -> Option<&'p Id> {
        let present = troops.iter().filter(|(_, at)| place.is_held_from(*at)).map(|(piece, _)| *piece).collect_vec();
        let side = present.iter().map(|piece| piece.side.as_ref()).all_equal_value().ok()?;
        side.filter(|_| present.iter().any(|piece| Base::alias(piece).is_none()))
    }

    /// Whether an objective seems to have passed to this side, and nobody has yet said that it has.
    pub(in crate::battle) fn has_claim(&self, side: &Id, objective: &Id) -> bool {
        let is_its = |due: &Due| due.line().words.get(1).is_some_and(|word| side.is(word));
        self.turn_state().due.iter().any(|due| is_claim_of(due, objective) && is_its(due))
    }

    pub(in crate::battle) fn drop_claim(&mut self, objective: &Id) {
        if self.turn_state().due.iter().any(|due| is_claim_of(due, objective)) {
            self.turn_state_mut().due.retain(|due| !is_claim_of(due, objective));
        }
    }
}

impl<R: Tabletop> Cx<'_, R> {
    /// Only what happens at an objective raises the question, so one that the players have passed over stays so.
    pub(super) fn review_objectives(&mut self) {
        let (before, terrain) = (self.before(), self.terrain());
        let standing = |piece: &R::Piece| (piece.at, piece.status, piece.sight.clone());
        let changed = self.changes().filter(|(was, is)| was.map(standing) != is.map(standing));
        let spots =
            changed.flat_map(|(was, is)| [was.and_then(|it| before.spot_of(it)), is.and_then(|it| self.spot_of(it))]);
        let spots = spots.flatten().collect_vec();
        for objective in self.scenario().victory.objectives.iter().filter(|_| !before.in_phase(SETUP)) {
            let Some(place) = terrain.place_of_objective(&objective.id) else { continue };
            if !spots.iter().any(|spot| place.is_held_from(*spot)) {
                continue;
            }
            let taker = World::<R>::occupier(place, &self.in_plain_sight()).cloned();
            self.drop_claim(&objective.id);
            if let Some(side) = taker.filter(|side| self.holder_of(objective) != Some(side)) {
                let why =
                    format!("{} seems to have passed to {}", text::capitalised(place.title()), self.title_of(&side));
                self.make_due(Due { verb: format!("hold {} {side}", objective.id).into(), ..Due::new("", [], why) });
            }
        }
    }
}
