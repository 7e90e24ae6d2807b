//! The spot of each piece: its own, its place in its command's line, or where it would start.

use itertools::Itertools;

use crate::battle::{Base, SETUP, Sight, Tabletop};
use crate::engine::{Crowd, Cx, GamePiece, Id, Refusal, Shelter, Spot, Survey, World};

/// The inches between the units of a command that has not spread out.
const INTERVAL: f32 = 3.0;
const UNITS_IN_A_RANK: usize = 5;
/// A command keeps within cover that is at least this wide, and spills out of any that is narrower.
const FRONTAGE: f32 = 10.0;

impl<R: Tabletop> World<'_, R> {
    /// Whether it is a unit, a command or a blind that stands on the table.
    pub fn is_on_table(&self, piece: &R::Piece) -> bool {
        let has_come =
            |piece: &R::Piece| piece.is_active() && piece.sight != Sight::Unseen && R::has_a_spot(self, piece);
        (Base::alias(piece).is_some() || ["unit", "command"].contains(&piece.kind()))
            && has_come(piece)
            && piece.parent.as_ref().and_then(|parent| self.piece(parent)).is_none_or(has_come)
    }

    pub fn survey(&self) -> Survey<'_> {
        Survey { terrain: self.terrain(), measurements: &self.turn_state().measurements }
    }

    /// Each unit and blind on the table, hidden units included.
    pub fn placed(&self) -> Vec<(&R::Piece, Spot)> {
        let is_troops = |piece: &&R::Piece| piece.kind() == "unit" || Base::alias(piece).is_some();
        self.pieces().filter(is_troops).filter_map(|piece| Some((piece, self.spot_of(piece)?))).collect()
    }

    /// Each blind, and each unit that everyone can see.
    pub fn in_plain_sight(&self) -> Vec<(&R::Piece, Spot)> {
        let mut placed = self.placed();
        placed.retain(|(piece, _)| Base::alias(piece).is_some() || !self.is_hidden(piece));
        placed
    }

    /// Those of [`World::in_plain_sight`], as a side's troops meet them.
    pub fn crowd(&self, side: Option<&Id>) -> Crowd {
        let mut crowd = Crowd::default();
        for (piece, at) in self.in_plain_sight() {
            if piece.side.as_ref() == side { &mut crowd.friends } else { &mut crowd.enemies }.push(at);
        }
        crowd
    }

    pub fn spot_of(&self, piece: &R::Piece) -> Option<Spot> {
        if !self.keeps_positions() || !self.is_on_table(piece) {
            return None;
        }
        match (piece.at, piece.parent.as_ref().and_then(|parent| self.piece(parent))) {
            (Some(at), _) => Some(at),
            (None, None) => Some(self.within_reach(piece, self.starting_spot(piece))),
            (None, Some(command)) => match R::post(self, piece) {
                Some(place) => Some(place.at),
                None => Some(self.spot_in_line(piece, command, self.spot_of(command)?)),
            },
        }
    }

    /// The nearest that a piece can come to a spot.
    pub(super) fn within_reach(&self, piece: &R::Piece, spot: Spot) -> Spot {
        R::runs_on_rails(piece).then(|| self.terrain().nearest_on_railway(spot)).flatten().unwrap_or(spot)
    }

    /// Where somebody would point to if he named it. A command that is in sight is where its first unit is.
    pub fn whereabouts(&self, piece: &R::Piece) -> Option<Spot> {
        let mut units = self.members(&piece.id).filter(|_| Base::alias(piece).is_none());
        units.find_map(|unit| self.spot_of(unit)).or_else(|| self.spot_of(piece))
    }

    fn spot_in_line(&self, unit: &Base, command: &Base, anchor: Spot) -> Spot {
        let (terrain, units) = (self.terrain(), self.members(&command.id).filter(|it| it.kind() == "unit"));
        let (nth, count) =
            units.fold((0, 0), |(nth, count), other| (if other.id == unit.id { count } else { nth }, count + 1));
        let (rank, file) = (nth / UNITS_IN_A_RANK, nth % UNITS_IN_A_RANK);
        let files = (count - rank * UNITS_IN_A_RANK).min(UNITS_IN_A_RANK);
        let edge = terrain.edge(command.side.as_ref().unwrap_or(&command.id));
        let across = file as f32 - files.saturating_sub(1) as f32 / 2.0;
        let spot = anchor + (edge.right() * across - edge.forward * rank as f32) * INTERVAL;
        let mut cover = terrain.places_at(anchor).filter(|place| place.cover > Shelter::Open).map(|place| place.area());
        terrain.table.nearest(cover.find(|it| it.extent(edge.right()) >= FRONTAGE).map_or(spot, |it| it.nearest(spot)))
    }

    /// A guess for a piece that nobody has placed. For a blind it rests only on what everyone can see.
    fn starting_spot(&self, piece: &R::Piece) -> Spot {
        if let Some(place) = R::post(self, piece).filter(|_| Base::alias(piece).is_none()) {
            return place.at;
        }
        let edge = self.terrain().edge(piece.side.as_ref().unwrap_or(&piece.id));
        if !self.before().in_phase(SETUP) && self.before().keeps_positions() {
            return R::entry(self, piece).unwrap_or(edge.spot(0.5, 0.0));
        }
        let row = self.pieces().filter(|it| it.side == piece.side && it.parent.is_none() && self.is_on_table(it));
        let (before, count) =
            row.fold((0.0, 0.0), |(before, count), it| (before + f32::from(it.handle() < piece.handle()), count + 1.0));
        edge.spot((before + 0.5) / f32::max(count, 1.0), 0.75)
    }
}

impl<R: Tabletop> Cx<'_, R> {
    /// Once play has begun, a guess must not shift as other pieces come and go.
    pub(super) fn fix_starting_spots(&mut self) -> Result<(), Refusal> {
        if self.in_phase(SETUP) {
            return Ok(());
        }
        // Nor does a unit move by joining a command or leaving one.
        let before = self.before();
        let regrouped = self.changes().filter_map(|(was, is)| was.zip(is)).filter(|(was, is)| was.parent != is.parent);
        let kept = regrouped.filter(|(_, is)| is.at.is_none()).map(|(was, _)| (was.id.clone(), before.spot_of(was)));
        for (id, at) in kept.collect_vec() {
            self.base_mut(&id)?.at = at;
        }
        let unplaced = self.pieces().filter(|piece| piece.at.is_none() && piece.parent.is_none());
        for (id, at) in unplaced.filter_map(|piece| Some((piece.id.clone(), self.spot_of(piece)?))).collect_vec() {
            self.base_mut(&id)?.at = Some(at);
        }
        Ok(())
    }

    /// Puts a piece on a spot, with all that belongs to it, in whatever cover is there.
    pub fn put_at(&mut self, id: &Id, at: Spot) -> Result<(), Refusal> {
        self.base_mut(id)?.at = Some(at);
        R::arrived(self, id, at)?;
        for unit in self.members(id).filter(|unit| self.is_on_table(unit)).map(|unit| unit.id.clone()).collect_vec() {
            self.base_mut(&unit)?.at = None;
            if let Some(at) = self.piece(&unit).and_then(|unit| self.spot_of(unit)) {
                R::arrived(self, &unit, at)?;
            }
        }
        Ok(())
    }
}
