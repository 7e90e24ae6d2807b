//! Puts an earlier step right, and plays the later ones again with the same dice and cards.

use std::collections::VecDeque;

use itertools::Itertools;

use super::amendment_log::AmendmentLog;
use super::draws::Draws;
use super::history::SavedLine;
use super::live::LiveGame;
use super::own_verbs::AmendArgs;
use super::past::PastStep;
use super::step::{DiceSettings, Halt, PlayedStep};
use crate::engine::dice::{Given, KeyedAnswer, Recall};
use crate::engine::position::EventOf;
use crate::engine::record::{Role, StepRecord};
use crate::engine::{
    Arguments, Entry, Id, Move, NotPlayed, Position, Referee, Refusal, Seen, Tone, Typed, Values, Viewer, World,
};

/// An amendment as far as it has gone.
struct Replay<'a, R: Referee> {
    game: &'a LiveGame<R>,
    /// The move that asks for the amendment.
    request: &'a Move,
    position: Position<R>,
    draws: Draws,
    spare_faces: VecDeque<u32>,
    /// What its dialog has been asked so far.
    asked: Vec<String>,
    /// What the steps have shown that they did not show the first time.
    newly_seen: Vec<Seen>,
    steps: Vec<(Box<StepRecord>, Vec<EventOf<R>>)>,
}

impl<R: Referee> LiveGame<R> {
    pub(super) fn amend(&self, request: &Move, values: &Values) -> Result<SavedLine<EventOf<R>>, Halt> {
        let args = AmendArgs::read(values);
        let replacement = replacement(request, &args)?;
        let (position, past) = self.rewind(&request.by.viewer, args.back as usize)?;
        let Some((first, later)) = past.split_first() else {
            return Err(Refusal::new("there is nothing to amend").into());
        };
        let mut replay = Replay {
            game: self,
            request,
            position,
            draws: self.history.draws().clone(),
            spare_faces: values.faces().iter().filter_map(u32::from_value).collect(),
            asked: Vec::new(),
            newly_seen: Vec::new(),
            steps: Vec::new(),
        };
        let mut log = AmendmentLog::new(self, request, args.back as usize);

        match replacement {
            Some(mv) => match replay.replace(first, mv, values.forced) {
                Ok(played) => log.replaced(first.record, played),
                Err(halt) => return Err(replay.with_what_was_seen(halt)),
            },
            None => {
                replay.drop(first);
                log.dropped(first.record);
            }
        }
        for (back, step) in (1..=later.len()).rev().zip(later) {
            match replay.play_again(step) {
                Ok((played, stale)) => log.played_again(step.record, played, &stale),
                Err(Halt { why: NotPlayed::Refused(refusal), .. }) if values.forced => {
                    log.no_longer_fits(step.record, replay.may_know_why(step).then_some(&refusal));
                    replay.drop(step);
                }
                Err(halt) => return Err(replay.misfit(step, back, halt)),
            }
        }
        if !replay.spare_faces.is_empty() {
            let left_over = replay.spare_faces.iter().format(",");
            return Err(
                replay.with_what_was_seen(Refusal::new(format!("no step needs these dice: {left_over}")).into())
            );
        }
        Ok(SavedLine::Amend(Box::new(log.finish(&replay.position, &replay.newly_seen)), replay.steps))
    }
}

/// The move that is to take the step's place; `None` if the step is dropped.
fn replacement(request: &Move, args: &AmendArgs) -> Result<Option<Move>, Refusal> {
    let read = args.line.as_ref().map(|line| Move::read(&request.by, line)).transpose()?;
    match (read.filter(|mv| !mv.lines.is_empty()), args.drop) {
        (Some(mut mv), false) => {
            mv.answers.clone_from(&request.answers);
            Ok(Some(mv))
        }
        (None, true) => Ok(None),
        _ => Err(Refusal::new("`amend` needs either line=\"...\" or drop=yes")),
    }
}

impl<R: Referee> Replay<'_, R> {
    /// Plays a move in a step's place. It returns the new record, and the pieces whose counts may be out of date.
    fn play(&mut self, step: &PastStep, mv: &Move, is_rewritten: bool) -> Result<(&StepRecord, Vec<Id>), Halt> {
        let old = step.record;
        let draw = |stream: &Id, nth: usize| {
            let own = old.streams.iter().zip(&old.draws).filter(|(own, _)| *own == stream).map(|(_, draw)| *draw);
            own.chain((0..).map(|beyond| self.draws.free(stream, beyond))).nth(nth).unwrap_or_default()
        };
        let mut dice = DiceSettings {
            recall: Some(Recall::new(&step.answers, is_rewritten, self.spare_faces.clone())),
            asked: std::mem::take(&mut self.asked),
            is_deck_known: is_rewritten,
            ..DiceSettings::new(self.game.dice, &draw)
        };
        let played = self.game.context(&self.position, &mv.by).play(mv, &mut dice);
        let (recall, asked) = (dice.recall.unwrap_or_default(), dice.asked);
        self.asked = asked;
        let PlayedStep { mut record, events, has_new_dice } = played?;

        self.spare_faces = recall.spare;
        let cards = |answers: &[KeyedAnswer]| {
            answers.iter().filter(|answer| matches!(answer.given, Given::Card(_))).cloned().collect_vec()
        };
        let news = [
            (Seen::Dice, has_new_dice),
            (Seen::Cards, cards(&record.answers).iter().any(|card| !step.answers.contains(card))),
            (Seen::Secrets, record.seen.contains(&Seen::Secrets) && record.log != old.log),
        ];
        self.newly_seen.extend(news.into_iter().filter(|(_, is_new)| *is_new).map(|(seen, _)| seen));
        self.draws.release(old);
        self.draws.take(&mut record);
        self.position.apply_all(events.iter().cloned());
        Ok((self.keep(record, events), recall.stale))
    }

    /// `force=yes` on the amendment holds for its new line too, where that needs it.
    fn replace(&mut self, step: &PastStep, mut mv: Move, is_forced: bool) -> Result<&StepRecord, Halt> {
        // It stays the opponent's step, or he would play it again.
        if !step.record.reason().is_empty() {
            "Galloper's step, as it has been put right.".clone_into(&mut mv.reason);
        }
        match self.play(step, &mv, true) {
            Err(Halt { why: NotPlayed::Refused(refusal), .. }) if refusal.can_force && is_forced => {
                self.asked.clear();
                self.play(step, &mv.forced(), true)?;
            }
            outcome => drop(outcome?),
        }
        self.steps.last().map(|(record, _)| record.as_ref()).ok_or_else(|| Refusal::new("nothing was played").into())
    }

    fn play_again(&mut self, step: &PastStep) -> Result<(&StepRecord, Vec<Id>), Halt> {
        if step.record.role != Role::Played {
            let turn = R::turn(self.position.turn_state());
            return Ok((self.keep(StepRecord { turn, ..step.record.clone() }, Vec::new()), Vec::new()));
        }
        let by = step.by.as_ref().ok_or_else(|| Refusal::new("its record does not say enough to play it again"))?;
        let mut mv = Move::read(by, &step.record.line)?;
        mv.tables.clone_from(&step.tables);
        mv.reason = step.record.reason();
        // A question about a step that he may not know would give it away.
        mv.answers = self.request.answers.clone().filter(|_| self.may_know_why(step));
        self.play(step, &mv, false)
    }

    /// A dropped step keeps its place, so that steps are still counted as they are for `undo`.
    fn drop(&mut self, step: &PastStep) {
        self.draws.release(step.record);
        let turn = R::turn(self.position.turn_state());
        let by = Some(self.request.by.clone());
        self.keep(StepRecord { role: Role::Dropped, turn, by, ..StepRecord::default() }, Vec::new());
    }

    fn keep(&mut self, record: StepRecord, events: Vec<EventOf<R>>) -> &StepRecord {
        &self.steps.push_mut((Box::new(record), events)).0
    }

    /// Whether all that the rules say of this step rests on what the amendment's author knows.
    fn may_know_why(&self, step: &PastStep) -> bool {
        let viewer = &self.request.by.viewer;
        let knew_no_more = step.by.as_ref().is_some_and(|by| [viewer, &Viewer::Table].contains(&&by.viewer));
        *viewer == Viewer::Umpire
            || (self.game.audience(step.record).includes(viewer)
                && (knew_no_more || !World::new(&self.game.setup, &self.position).hides_pieces()))
    }

    /// What stopped a step, as what stops the amendment.
    fn with_what_was_seen(&self, mut halt: Halt) -> Halt {
        halt.is_revealing |= !self.newly_seen.is_empty();
        halt.seen = halt.seen.iter().chain(&self.newly_seen).copied().unique().collect();
        if let NotPlayed::Ask(asking) = &mut halt.why {
            asking.seen.clone_from(&halt.seen);
        }
        halt
    }

    fn misfit(&self, step: &PastStep, back: usize, mut halt: Halt) -> Halt {
        let may_know_why = self.may_know_why(step);
        let name = match self.game.audience(step.record).includes(&self.request.by.viewer) {
            true => format!("`{}`", step.record.public_line()),
            false => "a private step".to_owned(),
        };
        // It showed these the first time too.
        halt.seen.retain(|seen| !step.record.seen.contains(seen));
        halt.is_revealing &= !halt.seen.is_empty();
        match &mut halt.why {
            NotPlayed::Ask(asking) => {
                asking.log.insert(0, Entry::new(Tone::Warning, format!("A later step now needs more: {name}.")));
            }
            NotPlayed::Refused(refusal) if may_know_why => {
                let reason = format!("{name}, {back} back, no longer fits: {refusal}");
                *refusal = Refusal { can_force: true, ..Refusal::new(reason) };
            }
            NotPlayed::Refused(refusal) => {
                *refusal = Refusal { can_force: true, ..Refusal::new(format!("{name} no longer fits")) };
                halt.seen.push(Seen::Secrets);
            }
        }
        self.with_what_was_seen(halt)
    }
}
