//! A scenario's victory rule: a turn limit, objectives held and a share of strength lost.

use rustc_hash::FxHashSet;

use super::{Sight, Tabletop};
use crate::engine::{Audience, Cx, DataFault, Id, Losses, Objective, Over, Standing, Tone, World, text};

impl<R: Tabletop> World<'_, R> {
    pub(super) fn holder_of<'w>(&'w self, objective: &'w Objective) -> Option<&'w Id> {
        self.turn_state().held.get(&objective.id).unwrap_or(&objective.holder).as_ref()
    }

    fn points_of(&self, side: &Id) -> u32 {
        let held =
            self.scenario().victory.objectives.iter().filter(|objective| self.holder_of(objective) == Some(side));
        held.fold(0, |points, objective| points.saturating_add(objective.points))
    }

    /// A side's losses against a share of its strength.
    fn losses_of(&self, side: &Id, percent: u32) -> Losses {
        let (mut left, mut full) = (0, 0);
        for piece in self.pieces().filter(|piece| piece.is_of(side) && R::counts_for_victory(piece)) {
            left += if piece.is_lost() { 0 } else { u64::from(piece.strength) };
            full += u64::from(piece.full);
        }
        Losses {
            side: side.clone(),
            lost: full.saturating_sub(left),
            break_point: (full * u64::from(percent)).div_ceil(100),
            counted_in: R::STRENGTH.1,
            has_blinds: self
                .pieces()
                .any(|piece| piece.is_of(side) && piece.sight == Sight::Masked && piece.is_active()),
        }
    }

    fn has_lost(&self, side: &Id, percent: u32) -> bool {
        let losses = self.losses_of(side, percent);
        losses.break_point > 0 && losses.lost >= losses.break_point
    }

    pub(super) fn standing(&self) -> Standing {
        let victory = &self.scenario().victory;
        let losses =
            |side| victory.losses.map(|percent| self.losses_of(side, percent)).or_else(|| R::losses(self, side));
        Standing {
            last_turn: victory.turns,
            objectives: victory.objectives.iter().map(|it| (it.id.clone(), self.holder_of(it).cloned())).collect(),
            losses: self.sides().filter_map(losses).collect(),
        }
    }

    /// The rule in sentences, with who holds what.
    pub(super) fn victory_rule(&self) -> Vec<String> {
        let victory = &self.scenario().victory;
        let tie = victory
            .on_a_tie
            .as_ref()
            .map_or("it is a draw".to_owned(), |side| format!("the game goes to {}", self.title_of(side)));
        let limit = victory.turns.map(|turns| {
            format!("After turn {turns} the side with more objective points wins; on equal points {tie}.")
        });
        let losses = victory
            .losses
            .map(|percent| format!("A side that has lost {percent}% of its strength at the end of a turn is beaten."));
        let objectives = victory.objectives.iter().map(|objective| {
            let holder = self.holder_of(objective).map_or("nobody".to_owned(), |side| self.title_of(side));
            format!(
                "{} ({}, {}): held by {holder}.",
                objective.name,
                objective.id,
                text::counted(objective.points, "point", "points")
            )
        });
        let least = victory
            .least_turns
            .map(|turns| format!("The game lasts at least {}.", text::counted(turns, "full turn", "full turns")));
        least.into_iter().chain(limit).chain(losses).chain(objectives).collect()
    }

    /// How the game ended. A save of format 1 gives the limit of losses as if it were the loss.
    pub(super) fn outcome(&self) -> Option<Over> {
        let mut over = self.turn_state().over.clone()?;
        if let Some(percent) = self.scenario().victory.losses {
            let beaten = self.sides().filter(|side| over.winner.as_ref() != Some(side));
            let beaten = text::listed(beaten.map(|side| self.title_of(side)), "and");
            if over.why == format!("{beaten} lost {percent}% of their strength") {
                over.why = beaten_by_losses(&beaten, percent);
            }
        }
        Some(over)
    }

    /// What is wrong with the victory rule, or with the attacker.
    pub(super) fn scenario_faults(&self) -> Vec<DataFault> {
        let (scenario, victory) = (self.scenario(), &self.scenario().victory);
        let mut faults = Vec::new();
        let mut blame = |path: &str, cause: Option<String>| {
            faults.extend(cause.map(|cause| DataFault::new(path, cause)));
        };
        let unknown = |side: &Option<Id>| {
            let side = side.as_ref().filter(|side| !self.sides().any(|known| known == *side))?;
            Some(text::unknown("side", side.as_str(), self.sides().map(Id::as_str)))
        };
        blame("attacker", unknown(&scenario.attacker));
        blame("victory.turns", (victory.turns == Some(0)).then(|| "`turns` is at least 1".to_owned()));
        let is_no_share = matches!(victory.losses, Some(0 | 101..));
        blame("victory.losses", is_no_share.then(|| "`losses` is a percentage from 1 to 100".to_owned()));
        blame("victory.on_a_tie", unknown(&victory.on_a_tie));
        let mut ids = FxHashSet::default();
        for (place, Objective { id, holder, .. }) in victory.objectives.iter().enumerate() {
            let path = format!("victory.objectives.{place}");
            blame(&path, Id::typed(id.as_str()).err().map(|refusal| refusal.reason));
            blame(&path, (!ids.insert(id)).then(|| format!("two objectives are called `{id}`")));
            blame(&path, unknown(holder));
        }
        faults
    }
}

impl<R: Tabletop> Cx<'_, R> {
    /// Ends the game; with no winner, in a draw.
    pub fn finish(&mut self, winner: Option<Id>, why: impl ToString) {
        let (why, result) = (
            why.to_string(),
            winner.as_ref().map_or("A draw".to_owned(), |side| format!("Victory to {}", self.title_of(side))),
        );
        self.with_audience(Audience::All, |cx| cx.say(Tone::Heading, "", format_args!("{result}: {why}.")));
        self.turn_state_mut().over = Some(Over { winner, why });
    }

    pub(super) fn judge_victory(&mut self) {
        let victory = &self.scenario().victory;
        if self.turn_state().over.is_some() {
            return;
        }
        if let Some(percent) = victory.losses {
            let (beaten, standing): (Vec<Id>, Vec<Id>) =
                self.sides().cloned().partition(|side| self.has_lost(side, percent));
            if !beaten.is_empty() && standing.len() < 2 {
                let beaten = text::listed(beaten.iter().map(|side| self.title_of(side)), "and");
                return self.finish(standing.first().cloned(), beaten_by_losses(&beaten, percent));
            }
        }
        if victory.turns.is_some_and(|turns| self.turn_state().turn >= turns) {
            let is_beaten = |side: &Id| victory.losses.is_some_and(|percent| self.has_lost(side, percent));
            let standing =
                || self.sides().filter(|side| self.base(side).is_ok_and(|it| it.is_active()) && !is_beaten(side));
            let best = standing().map(|side| self.points_of(side)).max().unwrap_or(0);
            let leaders: Vec<&Id> = standing().filter(|side| self.points_of(side) == best).collect();
            let winner = if let [only] = leaders[..] { Some(only.clone()) } else { victory.on_a_tie.clone() };
            let score = text::listed(
                self.sides().map(|side| format!("{} {}", self.title_of(side), self.points_of(side))),
                "and",
            );
            self.finish(winner, format!("the last turn is over, with objective points of {score}"));
        }
    }
}

fn beaten_by_losses(beaten: &str, percent: u32) -> String {
    format!("{beaten} lost at least {percent}% of their strength")
}
