//! The game as it stood some steps ago, and what those steps recorded.

use std::borrow::Cow;
use std::rc::Rc;

use itertools::Itertools;

use super::history::History;
use super::live::LiveGame;
use super::own_verbs::AMEND;
use super::step::DiceSettings;
use super::undo::take;
use super::{DiceMode, Reopened};
use crate::engine::dice::KeyedAnswer;
use crate::engine::position::Event;
use crate::engine::record::{Role, StepRecord};
use crate::engine::{Author, GamePiece, Id, Line, Move, Position, Referee, Refusal, Shown, Viewer, World, limits};

pub struct PastStep<'a> {
    pub record: &'a StepRecord,
    /// `None` if its record does not say, and that cannot be worked out.
    pub by: Option<Author>,
    pub answers: Cow<'a, [KeyedAnswer]>,
    /// Those that it took in, if it was a `reload`.
    pub tables: Option<Rc<str>>,
}

impl<R: Referee> LiveGame<R> {
    /// The position before the step that is so far back, with that step and the later ones, if he may amend it.
    pub(super) fn rewind(&self, viewer: &Viewer, back: usize) -> Result<(Position<R>, Vec<PastStep<'_>>), Refusal> {
        if back > limits::AMENDED_STEPS {
            return Err(Refusal::new(format!("`{AMEND}` reaches at most {} steps back", limits::AMENDED_STEPS)));
        }
        let steps = take(AMEND, back, self.history.steps_in_force().iter().rev())?;
        match steps.last().map(|step| &step.record) {
            Some(first) if !self.audience(first).includes(viewer) => {
                return Err(Refusal::new("that step is private: amend it in its owner's or the umpire's view"));
            }
            Some(first) if first.role == Role::Amendment => {
                return Err(Refusal::new("that step is itself an amendment: undo it, or amend the same step again"));
            }
            _ => {}
        }
        let mut position = self.history.position().clone();
        let past = steps.into_iter().map(|step| {
            let tables = step.take_back(&mut position).into_iter().find_map(|event| match event {
                Event::Tables(tables) => tables,
                _ => None,
            });
            match &step.record.by {
                Some(by) => PastStep {
                    record: &step.record,
                    by: Some(by.clone()),
                    answers: (&step.record.answers).into(),
                    tables,
                },
                None => self.work_out(&step.record, &position),
            }
        });
        let mut past = past.collect_vec();
        past.reverse();
        self.check_nothing_hidden_since(&position, viewer)?;
        Ok((position, past))
    }

    /// A record of format 1 has no author and no keyed answers. Playing it again where it was played finds them.
    fn work_out<'a>(&self, record: &'a StepRecord, position: &Position<R>) -> PastStep<'a> {
        let draw = |stream: &Id, nth: usize| {
            let own = record.streams.iter().zip(&record.draws).filter(|(own, _)| *own == stream);
            own.map(|(_, draw)| *draw).nth(nth).unwrap_or_default()
        };
        // The least knowledge that will do: with more, a blind's secret breach of the rules would be a refusal.
        let mut viewers = World::new(&self.setup, position).viewers();
        viewers.rotate_left(1);
        let found = viewers.iter().map(Author::knowing).find_map(|by| {
            let mv = Move::read(&by, &record.line).ok()?;
            let again =
                self.context(position, &by).play(&mv, &mut DiceSettings::new(DiceMode::App, &draw)).ok()?.record;
            let faces = again.answers.iter().flat_map(|answer| answer.given.faces());
            (again.to == record.to && faces.eq(record.faces.iter())).then_some((by, again.answers))
        });
        let (by, answers) = found.unzip();
        PastStep { record, by, answers: answers.unwrap_or_default().into(), tables: None }
    }

    /// Forces are often added in the open and hidden afterwards. The position in between would show them.
    fn check_nothing_hidden_since(&self, position: &Position<R>, viewer: &Viewer) -> Result<(), Refusal> {
        let (now, then) = (self.world(), World::new(&self.setup, position));
        let is_known = |world: &World<R>, piece| R::audience(world, piece).includes(viewer);
        let was_known = |id| then.piece(id).is_some_and(|piece| is_known(&then, piece));
        if now.pieces().any(|piece| !is_known(&now, piece) && was_known(piece.id())) {
            return Err(Refusal::new("a piece has been hidden since that step: amend it in the umpire's view"));
        }
        Ok(())
    }

    pub(super) fn reopen_step(&self, viewer: &Viewer, back: usize) -> Result<Reopened, Refusal> {
        let (position, past) = self.rewind(viewer, back)?;
        let step = past.first().ok_or_else(|| Refusal::new("there is nothing to amend"))?;
        let mut lines = Line::split(step.record.line_for(viewer))?;
        for line in &mut lines {
            let params = self
                .world()
                .setup
                .verbs
                .iter()
                .filter(|verb| verb.spec.name == line.verb)
                .flat_map(|verb| &verb.spec.params);
            let answers = params.filter(|param| param.shown == Shown::Never).map(|param| &param.name).collect_vec();
            line.keys.retain(|(key, _)| key != "dice" && answers.iter().all(|answer| *answer != key));
        }
        let mut game = Self::new(self.setup.clone(), History::new(position), self.seed, self.dice);
        game.reopened = Some(step.answers.to_vec());
        Ok(Reopened { game: Box::new(game), lines })
    }
}
