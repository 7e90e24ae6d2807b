//! Plays the lines of one step on an overlay of the position, and writes its record.

use itertools::Itertools;

use super::DiceMode;
use super::apply::{apply, bind};
use crate::engine::command::{Binder, Bound};
use crate::engine::cx::Notes;
use crate::engine::dice::{DiceSource, Recall, Respondent, Streams, Thrower};
use crate::engine::edits::Edits;
use crate::engine::position::EventOf;
use crate::engine::record::{Fact, StepRecord};
use crate::engine::{
    Audience, Author, Cx, Entry, Id, Line, Move, NotPlayed, PlayerDice, Position, Referee, Refusal, Seen, Setup,
    Stream, Tone, World,
};

/// What a step is played on, and by whom.
pub struct StepContext<'a, R: Referee> {
    pub setup: &'a Setup<R>,
    pub position: &'a Position<R>,
    pub by: &'a Author,
    pub seed: u64,
}

/// Where a step's dice and cards come from.
pub struct DiceSettings<'a> {
    pub mode: DiceMode,
    /// Which draw on a stream the step takes, given the stream and how often the step has drawn on it already.
    pub draw: &'a dyn Fn(&Id, usize) -> u32,
    /// Set for a step that has been played before.
    pub recall: Option<Recall>,
    /// What its dialog has been asked so far.
    pub asked: Vec<String>,
    /// Somebody has seen a card that is still to come.
    pub is_deck_known: bool,
    /// The dice are not the game's own, so the step must stop at the first of them.
    pub is_preview: bool,
    /// Somebody may read its log.
    pub is_heard: bool,
}

impl<'a> DiceSettings<'a> {
    pub fn new(mode: DiceMode, draw: &'a dyn Fn(&Id, usize) -> u32) -> Self {
        Self { mode, draw, recall: None, asked: Vec::new(), is_deck_known: false, is_preview: false, is_heard: true }
    }
}

pub struct PlayedStep<R: Referee> {
    pub record: StepRecord,
    pub events: Vec<EventOf<R>>,
    /// The program rolled a die that nobody had seen.
    pub has_new_dice: bool,
}

/// Why a step was not played, and what had come to light by then.
pub struct Halt {
    pub why: NotPlayed,
    pub seen: Vec<Seen>,
    /// An earlier line of the step had shown something, so the reason may give it away.
    pub is_revealing: bool,
}

impl From<Refusal> for Halt {
    fn from(refusal: Refusal) -> Self {
        Self { why: refusal.into(), seen: Vec::new(), is_revealing: false }
    }
}

/// A step as far as its lines have gone.
struct Progress<R: Referee> {
    edits: Edits<R>,
    record: StepRecord,
    /// Each line as played, and as the public may know it.
    lines: Vec<(Line, Option<Line>)>,
    has_new_dice: bool,
}

impl<R: Referee> Progress<R> {
    fn seen(&self) -> Vec<Seen> {
        self.has_new_dice.then_some(Seen::Dice).into_iter().chain(self.record.seen.iter().copied()).unique().collect()
    }
}

impl<'a, R: Referee> StepContext<'a, R> {
    pub fn world(&self, edits: Edits<R>) -> World<'a, R> {
        World::new(self.setup, self.position).with(edits)
    }

    /// The context of one line, which nobody is listening to until it is given notes.
    pub fn cx<'c>(&self, world: World<'c, R>, thrower: Thrower<'c>) -> Cx<'c, R>
    where
        'a: 'c,
    {
        Cx::new(world, thrower, self.by, self.seed)
    }

    pub fn play(&self, mv: &Move, dice: &mut DiceSettings) -> Result<PlayedStep<R>, Halt> {
        if let Some(tables) = &mv.tables {
            return Ok(self.reload(mv, tables)?);
        }
        let world = self.world(Edits::default());
        // A misspelt verb is known before anything is seen.
        mv.lines.iter().try_for_each(|line| Binder::new(&world, &self.by.viewer).verb(&line.verb).map(drop))?;
        let record = StepRecord { by: Some(self.by.clone()), ..StepRecord::default() };
        let mut progress = Progress { edits: Edits::default(), record, lines: Vec::new(), has_new_dice: false };
        for line in &mv.lines {
            let is_revealing = !progress.seen().is_empty();
            if let Err(why) = self.play_line(line, mv, dice, &mut progress) {
                return Err(self.halt(why, progress, is_revealing));
            }
        }
        let Progress { edits, mut record, lines, has_new_dice } = progress;
        let is_rewritten = !lines.iter().map(|(line, _)| line).eq(&mv.lines);
        record.line = if is_rewritten { lines.iter().map(|(line, _)| line).join("; ") } else { mv.text() };
        if lines.iter().any(|(_, public)| public.is_some()) {
            record.public = Some(lines.iter().map(|(line, public)| public.as_ref().unwrap_or(line)).join("; "));
        }
        let world = self.world(edits);
        record.turn = R::turn(world.turn_state());
        Ok(PlayedStep { record, events: world.edits.pruned(self.position).into_events(), has_new_dice })
    }

    fn halt(&self, mut why: NotPlayed, progress: Progress<R>, is_revealing: bool) -> Halt {
        let seen = progress.seen();
        if let NotPlayed::Ask(asking) = &mut why {
            // Players' own dice count too: they could give the line up and roll again.
            let dice = (!progress.record.streams.is_empty()).then_some(Seen::Dice);
            asking.seen = dice.into_iter().chain(seen.iter().copied()).unique().collect();
            asking.log = progress.record.log.into_iter().filter(|entry| entry.to.includes(&self.by.viewer)).collect();
        }
        Halt { why, seen, is_revealing }
    }

    fn play_line(
        &self,
        line: &Line,
        mv: &Move,
        dice: &mut DiceSettings,
        progress: &mut Progress<R>,
    ) -> Result<(), NotPlayed> {
        let Progress { edits, record, lines, has_new_dice } = progress;
        let world = self.world(std::mem::take(edits));
        let bound = bind(&world, self.by, line)?;
        let (mut streams, draws) = self.streams(&bound, dice, record);
        let is_rolled_for = bound.verb.spec.rolls_itself
            || mv.is_rolled_for
            || (self.by.player.is_some() && world.common_settings().player_dice == PlayerDice::App);
        let can_roll = is_rolled_for || mv.answers.is_some() || dice.mode == DiceMode::App;
        let source = if can_roll { DiceSource::Program(&mut streams) } else { DiceSource::Nowhere };
        let respondent = match &mv.answers {
            Some(answers) => {
                Respondent::Dialog { answers, asked: &mut dice.asked, for_dice: !is_rolled_for || dice.is_preview }
            }
            None => Respondent::Nobody,
        };
        let is_replayed = dice.recall.is_some();
        let mut cx = self.cx(world, Thrower::new(&bound.args, source, respondent).recording(dice.recall.as_mut()));
        (cx.notes, cx.is_replayed, cx.is_deck_known) =
            (dice.is_heard.then(Notes::default), is_replayed, dice.is_deck_known);
        if lines.is_empty() && !mv.reason.is_empty() {
            cx.say(Tone::Reason, "", &mv.reason);
        }
        let outcome = apply(&mut cx, &bound);

        let notes = cx.notes.take().unwrap_or_default();
        let to = audience_of(&cx.world, &bound.names).and(&notes.to);
        let addressed = |(entry, own): (Entry, bool)| if own { entry } else { Entry { to: to.clone(), ..entry } };
        record.log.extend(notes.log.into_iter().map(addressed));
        record.seen.extend(notes.seen);
        if cx.thrower.has_rolled() {
            record.streams.extend(draws.iter().map(|(stream, _)| stream.clone()));
            record.draws.extend(draws.iter().map(|(_, draw)| draw));
        }
        let (mut played, mut public) = (line.clone(), Some(bound.public.clone()).filter(|public| public != line));
        [&mut played].into_iter().chain(&mut public).for_each(|line| cx.thrower.write_into(line));
        let rolled = cx.thrower.take_rolled();
        *has_new_dice |= rolled.has_new_dice;
        outcome?;

        lines.push((played, public));
        record.answers.extend(rolled.answers);
        record.facts = cx.facts.into_iter().map(|fact| Fact { to: fact.to.and(&to), ..fact }).collect();
        record.luck.extend(notes.luck);
        record.names.extend(bound.names.iter().filter(|_| to == Audience::All).cloned());
        record.to = to.and(&record.to);
        *edits = cx.world.edits;
        Ok(())
    }

    /// The program's dice for a line, and the draw that it takes on each of their streams.
    fn streams(&self, line: &Bound<R>, dice: &DiceSettings, so_far: &StepRecord) -> (Streams, Vec<(Id, u32)>) {
        let mut draws = Vec::new();
        let mut stream_of = |subject: &Id| {
            let name = Id::new(&format!("{} {subject}", line.verb.spec.name).trim().to_lowercase());
            let draw = (dice.draw)(&name, so_far.streams.iter().filter(|earlier| **earlier == name).count());
            let stream = Stream::new(self.seed, name.as_str(), draw.into());
            draws.push((name, draw));
            stream
        };
        let mut subjects = line.subjects.iter().cloned().sorted().dedup();
        let common = stream_of(&subjects.next().unwrap_or_default());
        let streams = Streams::new(common, subjects.map(|id| (id.clone(), stream_of(&id))).collect());
        (streams, draws)
    }
}

/// Who may know all these pieces now or, for one that has been removed, might before.
pub fn audience_of<R: Referee>(world: &World<R>, names: &[Id]) -> Audience {
    let before = world.before();
    let audiences = names
        .iter()
        .filter_map(|id| [world, &before].into_iter().find_map(|world| Some(R::audience(world, world.piece(id)?))));
    audiences.fold(Audience::All, |all, one| all.and(&one))
}
