//! What effects and verbs alike do to pieces.

use itertools::Itertools;

use super::{FileRules, STRENGTH};
use crate::battle::{MarkerSpec, Status};
use crate::engine::{Cx, Id, NotPlayed, Refusal, World, limits};

impl<R: FileRules> World<'_, R> {
    /// Forgets the rolls that are due on tables which a reloaded file no longer has.
    pub fn drop_lost_tables(&mut self) {
        let tables = R::lookups(self.tables());
        let stands = |verb: &str| !verb.starts_with("table ") || tables.iter().any(|table| table.line() == verb);
        self.turn_state_mut().due.retain(|due| stands(&due.verb));
    }
}

impl<R: FileRules> Cx<'_, R> {
    pub fn move_track(&mut self, id: &Id, track: &Id, level: i64) -> Result<(), NotPlayed> {
        if track.is(STRENGTH) {
            return self.move_strength(id, level);
        }
        let most = i64::from(limits::AMOUNT);
        Ok(R::set_level(self, id, track, level.clamp(-most, most))?)
    }

    /// Strength never rises above what the unit started with.
    pub(super) fn move_strength(&mut self, id: &Id, level: i64) -> Result<(), NotPlayed> {
        let unit = self.base(id)?;
        let (was, level) = (unit.strength, level.clamp(0, unit.full.max(unit.strength).into()) as u32);
        if level > was {
            self.base_mut(id)?.set_strength(level);
            self.instruct("", format_args!("Give {id} back {}: {level} now.", level - was));
        }
        self.take_off("", id, was.saturating_sub(level))?;
        Ok(())
    }

    /// Lifts a marker, if it is there, and says so.
    pub fn lift(&mut self, id: &Id, marker: &MarkerSpec) -> Result<(), Refusal> {
        if self.base(id)?.has(marker) {
            let piece = self.base_mut(id)?;
            piece.unmark(marker);
            let who = piece.handle().clone();
            self.instruct("", format_args!("Lift {who}'s {} marker.", marker.name));
        }
        Ok(())
    }

    /// The game ends once one side is left. Until then, a beaten side takes its troops home.
    pub(super) fn defeat(&mut self, side: &Id, why: &str) -> Result<(), Refusal> {
        let is_rival = |other: &&Id| *other != side && self.base(other).is_ok_and(|other| other.is_active());
        let others = self.sides().filter(is_rival).cloned().collect_vec();
        if others.len() < 2 {
            self.finish(others.into_iter().next(), why);
            return Ok(());
        }
        let title = self.title_of(side);
        self.instruct("", format_args!("{title} is beaten: {why}. Take its troops off the table."));
        self.edit_each(|piece| piece.is_of(side) && piece.is_active(), |piece| piece.status = Status::Gone)
    }
}
