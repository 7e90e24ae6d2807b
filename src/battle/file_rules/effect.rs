//! Carries out effects, and measures conditions.

use itertools::Itertools;

use super::wording::{Amount, Change, EffectKind, Selector};
use super::{Condition, Effect, FileRules, OwnerKind, STRENGTH};
use crate::battle::{Due, MarkerSpec, Status};
use crate::engine::{Cx, GamePiece, Id, NotPlayed, Refusal, World, limits};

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

impl<R: FileRules> World<'_, R> {
    fn concerned(&self, selector: Selector, parties: &Parties) -> Vec<Id> {
        let sides = parties.own.iter().filter_map(|id| self.piece(id)?.side.as_ref()).unique();
        match selector {
            Selector::Own => parties.own.clone(),
            Selector::Target => parties.target.iter().cloned().collect(),
            Selector::Side => sides.cloned().collect(),
            Selector::Enemy => sides.filter_map(|side| self.enemy_of(side)).cloned().collect(),
            Selector::All => self.sides().cloned().collect(),
        }
    }

    /// A track's level; for a marker, its amount; for a type of unit, 1 or 0.
    pub fn measure(&self, condition: &Condition, parties: &Parties) -> u32 {
        let concerned = self.concerned(condition.selector, parties);
        let owner_kind = R::owner_kind(self.tables(), &condition.name);
        let ids = match owner_kind {
            Some(owner_kind) => concerned.iter().flat_map(|id| self.reach(id, owner_kind)).unique().collect(),
            None => concerned,
        };
        let measure = |piece: &R::Piece| match owner_kind {
            Some(_) => R::level(self, piece, &condition.name),
            None => {
                let placed = piece.markers.iter().filter(|marker| condition.name.is(&marker.name));
                let is_of_type = R::type_of(piece) == Some(&condition.name);
                placed.map(|marker| marker.amount).fold(is_of_type.into(), u32::saturating_add)
            }
        };
        ids.iter().filter_map(|id| self.piece(id)).map(measure).fold(0, u32::saturating_add)
    }

    /// The pieces on which an effect falls. One that names a command or a side falls on each of its units.
    fn bearers(&self, effect_kind: &EffectKind, concerned: &[Id]) -> Vec<Id> {
        let is_leader = |id: &Id| self.piece(id).is_some_and(|piece| piece.kind() == "leader");
        let owner_kind = |id: &Id| match effect_kind {
            EffectKind::Change(track, ..) => R::owner_kind(self.tables(), track).unwrap_or(OwnerKind::Nobody),
            EffectKind::Roll(table) => self.lookup(table).map_or(OwnerKind::Nobody, |table| table.owner_kind),
            EffectKind::Win | EffectKind::Defeat => OwnerKind::Side,
            _ if is_leader(id) => OwnerKind::Leader,
            _ => OwnerKind::Unit,
        };
        concerned.iter().flat_map(|id| self.reach(id, owner_kind(id))).unique().collect()
    }
}

impl<R: FileRules> Cx<'_, R> {
    /// Carries out effects in order. The caller then calls [`FileRules::follow_up`].
    pub fn carry_out(&mut self, effects: &[Effect], parties: &Parties, why: &str) -> Result<(), NotPlayed> {
        for effect in effects {
            if let EffectKind::Roll(table) = &effect.effect_kind
                && self.lookup(table).is_ok_and(|table| table.owner_kind == OwnerKind::Nobody)
            {
                self.call_for_roll(table, None, why);
                continue;
            }
            let concerned = self.concerned(effect.selector, parties);
            if concerned.is_empty() {
                let who = if effect.selector == Selector::Target { "target" } else { "piece" };
                self.remind("", format_args!("No {who} was named, so \"{effect}\" is not recorded."));
            }
            for id in self.bearers(&effect.effect_kind, &concerned) {
                let to = self.audience_of(&id);
                // An effect on several pieces of its own goes by each one's own tracks.
                let each =
                    (effect.selector == Selector::Own).then(|| Parties { score: parties.score, ..Parties::of([&id]) });
                self.with_audience(to, |cx| {
                    cx.perform(&effect.effect_kind, &id, each.as_ref().unwrap_or(parties), why)
                })?;
            }
        }
        Ok(())
    }

    fn perform(&mut self, effect_kind: &EffectKind, id: &Id, parties: &Parties, why: &str) -> Result<(), NotPlayed> {
        let spec = |name: &Id| R::marker(self.tables(), name);
        match effect_kind {
            EffectKind::Win | EffectKind::Defeat if self.turn_state().over.is_some() => {}
            EffectKind::Win => self.finish(Some(id.clone()), why),
            EffectKind::Defeat => self.finish(self.enemy_of(id).cloned(), why),
            _ if !self.base(id)?.is_active() => {}
            EffectKind::Change(track, change, amount) => {
                let amount = match amount {
                    Amount::Fixed(amount) => *amount,
                    Amount::Score => parties.score,
                    Amount::Track(name) => {
                        self.measure(&Condition { selector: Selector::Own, name: name.clone() }, parties)
                    }
                    Amount::Dice(dice) => u32::try_from(self.throw_sum("", track.as_str(), id, dice)?).unwrap_or(0),
                };
                self.change(id, track, *change, amount)?;
            }
            EffectKind::Mark(name) => spec(name).map_or(Ok(()), |marker| self.place("", id, &marker, 1))?,
            EffectKind::Unmark(name) => spec(name).map_or(Ok(()), |marker| self.lift(id, &marker))?,
            EffectKind::Roll(table) => self.call_for_roll(table, Some(id), why),
            EffectKind::Destroy => self.destroy(id)?,
        }
        Ok(())
    }

    fn change(&mut self, id: &Id, track: &Id, change: Change, amount: u32) -> Result<(), NotPlayed> {
        let level = self.piece(id).map_or(0, |piece| R::level(self, piece, track));
        let level = match change {
            Change::Raise => level.saturating_add(amount),
            Change::Lower => level.saturating_sub(amount),
            Change::Set => amount,
        };
        self.move_track(id, track, level)
    }

    /// Moves any track. Strength never rises above what the unit started with.
    pub fn move_track(&mut self, id: &Id, track: &Id, level: u32) -> Result<(), NotPlayed> {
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

    fn destroy(&mut self, id: &Id) -> Result<(), NotPlayed> {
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
