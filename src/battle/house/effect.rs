//! Carries out effects, and looks for clues.

use itertools::Itertools;

use super::wording::{Amount, Change, Deed, Whom};
use super::{Clue, Effect, House, Keeper, STRENGTH};
use crate::battle::{Due, MarkerSpec, Status};
use crate::engine::{Cx, Id, Record, Refusal, Stop, World, limits};

/// Whom a roll, a card or a threshold concerns.
#[derive(Clone, Debug, Default)]
pub struct Parties {
    pub own: Vec<Id>,
    pub target: Option<Id>,
    /// What the table was read with.
    pub score: u32,
}

impl Parties {
    pub fn of<'i>(own: impl IntoIterator<Item = &'i Id>) -> Self {
        Self { own: own.into_iter().cloned().collect(), ..Self::default() }
    }
}

impl<R: House> World<'_, R> {
    fn concerned(&self, whom: Whom, parties: &Parties) -> Vec<Id> {
        let sides = parties.own.iter().filter_map(|id| self.piece(id)?.side.as_ref()).unique();
        match whom {
            Whom::Own => parties.own.clone(),
            Whom::Target => parties.target.iter().cloned().collect(),
            Whom::Side => sides.cloned().collect(),
            Whom::Enemy => sides.filter_map(|side| self.enemy_of(side)).cloned().collect(),
            Whom::All => self.sides().cloned().collect(),
        }
    }

    /// A track's level; for a marker, its amount; for a type of unit, 1 or 0.
    pub fn measure(&self, clue: &Clue, parties: &Parties) -> u32 {
        let concerned = self.concerned(clue.whom, parties);
        let keeper = R::keeper(self.tables(), &clue.name);
        let ids = match keeper {
            Some(keeper) => concerned.iter().flat_map(|id| self.reach(id, keeper)).unique().collect(),
            None => concerned,
        };
        let measure = |piece: &R::Piece| match keeper {
            Some(_) => R::level(self, piece, &clue.name),
            None => {
                let placed = piece.markers.iter().filter(|marker| clue.name.is(&marker.name));
                let is_of_type = R::type_of(piece) == Some(&clue.name);
                placed.map(|marker| marker.amount).fold(is_of_type.into(), u32::saturating_add)
            }
        };
        ids.iter().filter_map(|id| self.piece(id)).map(measure).fold(0, u32::saturating_add)
    }

    /// The pieces on which a deed falls. One that names a command or a side falls on each of its units.
    fn bearers(&self, deed: &Deed, concerned: &[Id]) -> Vec<Id> {
        let is_leader = |id: &Id| self.piece(id).is_some_and(|piece| piece.kind() == "leader");
        let keeper = |id: &Id| match deed {
            Deed::Change(track, ..) => R::keeper(self.tables(), track).unwrap_or(Keeper::Nobody),
            Deed::Roll(table) => self.lookup(table).map_or(Keeper::Nobody, |table| table.keeper),
            Deed::Win | Deed::Defeat => Keeper::Side,
            _ if is_leader(id) => Keeper::Leader,
            _ => Keeper::Unit,
        };
        concerned.iter().flat_map(|id| self.reach(id, keeper(id))).unique().collect()
    }
}

impl<R: House> Cx<'_, R> {
    /// Carries out effects in order. The caller then calls [`House::follow_up`].
    pub fn carry_out(&mut self, effects: &[Effect], parties: &Parties, why: &str) -> Result<(), Stop> {
        for effect in effects {
            if let Deed::Roll(table) = &effect.deed
                && self.lookup(table).is_ok_and(|table| table.keeper == Keeper::Nobody)
            {
                self.call_for_roll(table, None, why);
                continue;
            }
            let concerned = self.concerned(effect.whom, parties);
            if concerned.is_empty() {
                let who = if effect.whom == Whom::Target { "target" } else { "piece" };
                self.remind("", format_args!("No {who} was named, so \"{effect}\" is not recorded."));
            }
            for id in self.bearers(&effect.deed, &concerned) {
                let to = self.audience_of(&id);
                // An effect on several pieces of its own goes by each one's own tracks.
                let each = (effect.whom == Whom::Own).then(|| Parties { score: parties.score, ..Parties::of([&id]) });
                self.telling(to, |cx| cx.perform(&effect.deed, &id, each.as_ref().unwrap_or(parties), why))?;
            }
        }
        Ok(())
    }

    fn perform(&mut self, deed: &Deed, id: &Id, parties: &Parties, why: &str) -> Result<(), Stop> {
        let spec = |name: &Id| R::markers(self.tables()).into_iter().find(|spec| name.is(&spec.name));
        match deed {
            Deed::Win | Deed::Defeat if self.board().over.is_some() => {}
            Deed::Win => self.finish(Some(id.clone()), why),
            Deed::Defeat => self.finish(self.enemy_of(id).cloned(), why),
            _ if !self.base(id)?.is_active() => {}
            Deed::Change(track, change, amount) => {
                let amount = match amount {
                    Amount::Fixed(amount) => *amount,
                    Amount::Score => parties.score,
                    Amount::Track(name) => self.measure(&Clue { whom: Whom::Own, name: name.clone() }, parties),
                    Amount::Dice(dice) => self.throw("", track.as_str(), id, *dice)?,
                };
                self.change(id, track, *change, amount)?;
            }
            Deed::Mark(name) => spec(name).map_or(Ok(()), |marker| self.place("", id, &marker, 1))?,
            Deed::Unmark(name) => spec(name).map_or(Ok(()), |marker| self.lift(id, &marker))?,
            Deed::Roll(table) => self.call_for_roll(table, Some(id), why),
            Deed::Destroy => self.destroy(id)?,
        }
        Ok(())
    }

    fn change(&mut self, id: &Id, track: &Id, change: Change, amount: u32) -> Result<(), Stop> {
        let level = self.piece(id).map_or(0, |piece| R::level(self, piece, track));
        let level = match change {
            Change::Raise => level.saturating_add(amount),
            Change::Lower => level.saturating_sub(amount),
            Change::Set => amount,
        };
        self.move_track(id, track, level)
    }

    /// Moves any track. Strength never rises above what the unit started with.
    pub fn move_track(&mut self, id: &Id, track: &Id, level: u32) -> Result<(), Stop> {
        if !track.is(STRENGTH) {
            return Ok(R::set_level(self, id, track, level.min(limits::AMOUNT))?);
        }
        let unit = self.base(id)?;
        let (was, level) = (unit.strength, level.min(unit.full.max(unit.strength)));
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

    fn destroy(&mut self, id: &Id) -> Result<(), Stop> {
        let strength = self.base(id)?.strength;
        if strength > 0 {
            self.take_off("", id, strength)?;
        } else {
            // A leader has no strength to lose.
            self.base_mut(id)?.status = Status::Dead;
            self.instruct("", format_args!("Take {id} off the table."));
        }
        Ok(())
    }

    fn call_for_roll(&mut self, table: &Id, piece: Option<&Id>, why: &str) {
        let Ok(table) = self.lookup(table) else { return };
        let why = format!("{} ({why})", table.title());
        let due = Due { verb: table.line().into(), ..Due::new("", piece, &why) };
        self.remind("", format_args!("Due: {}, {why}.", due.line()));
        self.make_due(due);
    }
}
