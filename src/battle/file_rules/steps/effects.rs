//! Carries out one effect, on each piece that it falls on.

use itertools::Itertools;

use super::run::dice_count;
use super::{Action, Change, Effect, Run};
use crate::battle::file_rules::formula::{Name, Selector, Stat, Tree};
use crate::battle::file_rules::scene::Pieces;
use crate::battle::file_rules::{FileRules, Flow, OwnerKind, STRENGTH};
use crate::battle::{Due, Status};
use crate::engine::{GamePiece, Id, NotPlayed, limits};

impl<R: FileRules> Run<'_, '_, R> {
    pub(super) fn effect(&mut self, effect: &Effect) -> Result<(), NotPlayed> {
        if let Action::Roll(table) = &effect.action
            && self.cx.lookup(table).is_ok_and(|table| table.owner_kind == OwnerKind::Nobody)
        {
            self.call_for_roll(table, None, effect.selector);
            return Ok(());
        }
        let concerned = self.cx.concerned(effect.selector, &self.scene);
        let may_be_nobody = matches!(effect.selector, Selector::Leader | Selector::Others | Selector::Friends);
        if concerned.is_empty() && !may_be_nobody {
            let who = if effect.selector == Selector::Target { "target" } else { "piece" };
            self.cx.remind("", format_args!("No {who} was named, so \"{}\" is not recorded.", effect.text));
        }
        for id in self.bearers(effect, &concerned) {
            let own = self.is_read_by_bearer(effect, &id).then(|| Pieces::from_elem(id.clone(), 1));
            let own = own.map(|own| std::mem::replace(&mut self.scene.own, own));
            let outer = self.cx.speak_to(Some(self.cx.audience_of(&id)));
            let performed = self.perform(effect, &id);
            self.cx.speak_to(outer);
            own.into_iter().for_each(|own| self.scene.own = own);
            performed?;
        }
        Ok(())
    }

    /// An effect on several pieces of its own goes by each one's own tracks.
    fn is_read_by_bearer(&self, effect: &Effect, bearer: &Id) -> bool {
        let is_above = |piece: &R::Piece| piece.id == *bearer || piece.is_in(bearer) || piece.is_of(bearer);
        let goes_by_a_track = matches!(
            &effect.action,
            Action::Change { amount, .. } if matches!(amount.only_name(), Some(Name::Of(Selector::Own, Stat::Track(..))))
        );
        effect.selector == Selector::Own
            && match &self.scene.own[..] {
                [only] if self.cx.piece(only).is_some_and(is_above) => goes_by_a_track && self.moved.is_none(),
                _ => true,
            }
    }

    /// The pieces on which an effect falls. One that names a command or a side falls on each of its units.
    fn bearers(&self, Effect { action, selector, .. }: &Effect, concerned: &Pieces) -> Pieces {
        let is_leader = |id: &Id| self.cx.piece(id).is_some_and(|piece| piece.kind() == "leader");
        let keeper = |id: &Id| match action {
            Action::Change { keeper: OwnerKind::Unit, .. } if *selector == Selector::Leader => None,
            Action::Change { keeper, .. } => Some(*keeper),
            Action::Roll(table) => Some(self.cx.lookup(table).map_or(OwnerKind::Nobody, |table| table.owner_kind)),
            Action::Flow(Flow::EndGo | Flow::KeepDie | Flow::Reveal) => None,
            Action::Mark(..) | Action::Unmark(_) | Action::Destroy | Action::Flow(Flow::Order(_)) => {
                Some(if is_leader(id) { OwnerKind::Leader } else { OwnerKind::Unit })
            }
            _ => Some(OwnerKind::Side),
        };
        let reach = |id: &Id| keeper(id).map_or(Pieces::from_elem(id.clone(), 1), |it| self.cx.keepers(id, it));
        match &concerned[..] {
            [only] => reach(only),
            several => several.iter().flat_map(reach).unique().collect(),
        }
    }

    fn perform(&mut self, effect: &Effect, id: &Id) -> Result<(), NotPlayed> {
        let spec = |name: &Id| R::marker(self.cx.tables(), name);
        match &effect.action {
            Action::Win | Action::Defeat if self.cx.turn_state().over.is_some() => {}
            Action::Win => self.cx.finish(Some(id.clone()), self.title),
            Action::Defeat => self.cx.defeat(id, self.title)?,
            Action::Flow(flow) => R::steer(self.cx, flow, id)?,
            _ if !self.cx.base(id)?.is_active() => {}
            Action::Change { track, change, amount, .. } => self.change(id, track, *change, amount)?,
            Action::Mark(name, amount) => {
                let (marker, amount) = (spec(name), self.amount(amount.as_ref(), name.as_str())?);
                marker.filter(|_| amount > 0).map_or(Ok(()), |marker| self.cx.place("", id, &marker, amount))?;
            }
            Action::Unmark(name) => spec(name).map_or(Ok(()), |marker| self.cx.lift(id, &marker))?,
            Action::Roll(table) => self.call_for_roll(table, Some(id), effect.selector),
            Action::Destroy if self.cx.base(id)?.full > 0 => self.move_strength(id, 0)?,
            Action::Destroy => {
                // A leader has no strength to lose.
                self.cx.base_mut(id)?.status = Status::Dead;
                self.cx.instruct("", format_args!("Take {id} off the table."));
            }
            Action::Spend(card, amount) => {
                let flow = Flow::Spend(card.clone(), self.amount(amount.as_ref(), card.as_str())?);
                R::steer(self.cx, &flow, id)?;
            }
            Action::Pick(count) => {
                let flow = Flow::Pick(self.amount(count.as_ref(), "picks")?);
                R::steer(self.cx, &flow, id)?;
            }
            Action::Pool(count, die) => {
                let flow = Flow::Pool(die.times(self.amount(count.as_ref(), "dice")?));
                R::steer(self.cx, &flow, id)?;
            }
            Action::Discard(band) => {
                let flow = Flow::Discard(band.span(|tree| self.explained(tree, "discard"))?);
                R::steer(self.cx, &flow, id)?;
            }
        }
        Ok(())
    }

    /// One, if none is written.
    fn amount(&mut self, tree: Option<&Tree>, what: &str) -> Result<u32, NotPlayed> {
        Ok(dice_count(tree.map_or(Ok(1), |tree| self.explained(tree, what))?).min(limits::AMOUNT))
    }

    fn change(&mut self, id: &Id, track: &Id, change: Change, amount: &Tree) -> Result<(), NotPlayed> {
        let is_strength = track.is(STRENGTH);
        let is_loss = is_strength && change == Change::Lower && !matches!(amount.only_name(), Some(Name::Dice(_)));
        let amount = self.explained(amount, if is_loss { "loss" } else { track.as_str() })?;
        let level = self.cx.piece(id).map_or(0, |piece| R::level(self.cx, piece, track));
        let level = match change {
            Change::Raise => level.saturating_add(amount.max(0)),
            Change::Lower => level.saturating_sub(amount.max(0)),
            Change::Set => amount,
        };
        if is_strength { self.move_strength(id, level) } else { self.cx.move_track(id, track, level) }
    }

    fn move_strength(&mut self, id: &Id, level: i64) -> Result<(), NotPlayed> {
        let Some(moved) = &mut self.moved else { return self.cx.move_strength(id, level) };
        let unit = self.cx.base(id)?;
        let level = dice_count(level).min(unit.full.max(unit.strength));
        if level != unit.strength {
            if !moved.iter().any(|(earlier, _)| earlier == id) {
                moved.push((id.clone(), unit.strength));
            }
            self.cx.base_mut(id)?.strength = level;
        }
        Ok(())
    }

    /// The roll keeps its opponent: the target's is the roller, and anyone else's is the target.
    fn call_for_roll(&mut self, table: &Id, piece: Option<&Id>, selector: Selector) {
        let Ok(table) = self.cx.lookup(table) else { return };
        let opponent = match selector {
            Selector::Target | Selector::Enemy => self.scene.own.iter().exactly_one().ok(),
            _ => self.scene.target.as_ref(),
        };
        let has_target = table.chain(R::lookups(self.cx.tables())).any(|table| table.layout().uses.target);
        let is_troops = |id: &&Id| self.scene.target.is_some() && Some(*id) != piece;
        let target = opponent.filter(is_troops).filter(|_| has_target).cloned();
        // The line names the table already.
        let why = match table.id.is(table.title()) {
            true => format!("Follows from {}", self.title),
            false => format!("{} ({})", table.title(), self.title),
        };
        let due = Due { verb: table.line().into(), target, ..Due::new("", piece, &why) };
        self.cx.remind("", format_args!("Due: {}. {why}.", due.line()));
        self.cx.make_due(due);
    }
}
