//! Runs the lines of one step on a scratch copy of the state.

use itertools::Itertools;

use super::DiceMode;
use crate::engine::command::{Binder, Bound};
use crate::engine::cx::Notes;
use crate::engine::dice::{DiceSource, Streams, Thrower};
use crate::engine::edits::Edits;
use crate::engine::position::EventOf;
use crate::engine::step::{Fact, StepRecord};
use crate::engine::{
    Answers, Audience, Cx, Entry, Id, Line, NotPlayed, Position, Referee, Refusal, Setup, Stream, Then, Viewer, World,
    limits,
};

/// Everything about a step but its lines.
pub struct StepContext<'a, R: Referee> {
    pub setup: &'a Setup<R>,
    pub position: &'a Position<R>,
    pub viewer: &'a Viewer,
    pub seed: u64,
}

/// Where a step's dice come from.
pub struct DiceSettings<'a> {
    pub mode: DiceMode,
    pub answers: Option<&'a Answers>,
    /// How many lines in force have drawn on a stream.
    pub draws: &'a dyn Fn(&str) -> u64,
}

/// A step as far as its lines have gone.
struct Progress<R: Referee> {
    edits: Edits<R>,
    account: StepRecord,
    /// Each line as played, and as the public may know it.
    lines: Vec<(Line, Option<Line>)>,
    asked: Vec<String>,
}

impl<'a, R: Referee> StepContext<'a, R> {
    pub fn world(&self, edits: Edits<R>) -> World<'a, R> {
        World::new(self.setup, self.position).with(edits)
    }

    pub fn cx<'c>(&self, world: World<'c, R>, thrower: Thrower<'c>, notes: Option<Notes>) -> Cx<'c, R>
    where
        'a: 'c,
    {
        Cx {
            world,
            thrower,
            viewer: self.viewer,
            seed: self.seed,
            forced: false,
            first_round: true,
            facts: Vec::new(),
            notes,
            scope: None,
        }
    }

    pub fn run(
        &self,
        text: &str,
        lines: &[Line],
        settings: &DiceSettings,
    ) -> Result<(StepRecord, Vec<EventOf<R>>), NotPlayed> {
        let mut progress =
            Progress { edits: Edits::default(), account: StepRecord::default(), lines: Vec::new(), asked: Vec::new() };
        for line in lines {
            if let Err(mut stop) = self.run_line(line, settings, &mut progress) {
                if let NotPlayed::Ask(asking) = &mut stop {
                    asking.log =
                        progress.account.log.into_iter().filter(|entry| entry.to.includes(self.viewer)).collect();
                }
                return Err(stop);
            }
        }
        let Progress { edits, mut account, lines: played, .. } = progress;
        let rewritten = !played.iter().map(|(line, _)| line).eq(lines);
        account.line = if rewritten { played.iter().map(|(line, _)| line).join("; ") } else { text.trim().to_owned() };
        if played.iter().any(|(_, public)| public.is_some()) {
            account.public = Some(played.iter().map(|(line, public)| public.as_ref().unwrap_or(line)).join("; "));
        }
        let world = self.world(edits);
        account.turn = R::turn(world.turn_state());
        Ok((account, world.edits.pruned(self.position).into_events()))
    }

    fn run_line(&self, line: &Line, settings: &DiceSettings, progress: &mut Progress<R>) -> Result<(), NotPlayed> {
        let Progress { edits, account, lines, asked } = progress;
        let world = self.world(std::mem::take(edits));
        let Bound { verb, args, names, mut public, subjects } = Binder::new(&world, self.viewer).bind(line)?;
        let mut stream_names = Vec::new();
        let mut stream_of = |subject: &Id| {
            let name = format!("{} {subject}", verb.spec.name).trim().to_lowercase();
            let drawn =
                (settings.draws)(&name) + account.streams.iter().filter(|earlier| **earlier == name).count() as u64;
            let stream = Stream::new(self.seed, &name, drawn);
            stream_names.push(name);
            stream
        };
        let mut subjects = subjects.into_iter().sorted().dedup();
        let common = stream_of(&subjects.next().unwrap_or_default());
        let mut streams = Streams::new(common, subjects.map(|id| (id.clone(), stream_of(&id))).collect());
        let source = match (settings.answers, settings.mode) {
            (Some(answers), _) => DiceSource::Dialog { answers, streams: &mut streams, asked },
            (None, DiceMode::App) => DiceSource::Program(&mut streams),
            (None, DiceMode::Table) => DiceSource::Nowhere,
        };
        let mut cx = self.cx(world, Thrower::new(&args, source, true), Some(Notes::default()));
        cx.forced = args.forced;
        let outcome = run_rounds(&mut cx, |cx| (verb.run)(cx, &args)).and_then(|()| R::settle(&mut cx));

        let notes = cx.notes.take().unwrap_or_default();
        let to = audience_of(&cx.world, &names).and(&notes.to);
        account.log.extend(
            notes.log.into_iter().map(|(entry, own)| if own { entry } else { Entry { to: to.clone(), ..entry } }),
        );
        outcome?;
        cx.thrower.check_all_used()?;

        let (mut line, is_veiled) = (line.clone(), public != *line);
        if settings.answers.is_some() {
            cx.thrower.write_into(&mut line);
            cx.thrower.write_into(&mut public);
        }
        lines.push((line, is_veiled.then_some(public)));
        if cx.thrower.has_rolled() {
            account.streams.extend(stream_names);
        }
        account.faces.extend(cx.thrower.faces());
        account.facts = cx.facts.into_iter().map(|fact| Fact { to: fact.to.and(&to), ..fact }).collect();
        account.seen.extend(notes.seen);
        account.luck.extend(notes.luck);
        account.names.extend(names.into_iter().filter(|_| to == Audience::All));
        account.to = to.and(&account.to);
        *edits = cx.world.edits;
        Ok(())
    }
}

pub fn run_rounds<R: Referee>(
    cx: &mut Cx<R>,
    round: impl Fn(&mut Cx<R>) -> Result<Then, NotPlayed>,
) -> Result<(), NotPlayed> {
    for _ in 0..limits::ROUNDS {
        if round(cx)? == Then::Done {
            return Ok(());
        }
        cx.first_round = false;
    }
    Err(Refusal::new(format!("there is still no result after {} rounds", limits::ROUNDS)).into())
}

/// Who may know all these pieces now or, for one that has been removed, might before.
pub fn audience_of<R: Referee>(world: &World<R>, names: &[Id]) -> Audience {
    let before = world.before();
    let audiences = names
        .iter()
        .filter_map(|id| [world, &before].into_iter().find_map(|world| Some(R::audience(world, world.piece(id)?))));
    audiences.fold(Audience::All, |all, one| all.and(&one))
}
