//! Undo and redo, and the notices that say what could not be taken back.

use itertools::Itertools;

use super::history::SavedLine;
use super::live::LiveGame;
use super::own_verbs::StepsArgs;
use crate::engine::position::EventOf;
use crate::engine::record::{Role, StepRecord};
use crate::engine::{Audience, Author, Entry, Move, Referee, Refusal, Seen, Tone, text};

/// How many undone lines an undo's notice quotes.
const QUOTED_LINES: usize = 5;

impl<R: Referee> LiveGame<R> {
    pub(super) fn undo(&self, by: &Author, args: &StepsArgs) -> Result<SavedLine<EventOf<R>>, Refusal> {
        let count = args.steps.unwrap_or(1) as usize;
        if by.player.is_some() {
            self.check_own_undo(by, count)?;
        }
        let steps = take("undo", count, self.history.done().rev())?;
        Ok(SavedLine::Undo(count, self.quote("Undid", &steps).into_iter().chain(seen_in(&steps)).collect()))
    }

    pub(super) fn redo(&self, args: &StepsArgs) -> Result<SavedLine<EventOf<R>>, Refusal> {
        let count = args.steps.unwrap_or(1) as usize;
        Ok(SavedLine::Redo(count, self.quote("Redid", &take("redo", count, self.history.undone())?)))
    }

    fn check_own_undo(&self, by: &Author, count: usize) -> Result<(), Refusal> {
        let is_his = |step: &&StepRecord| step.by.as_ref().is_some_and(|author| author.player == by.player);
        let latest = self.history.done().next_back().filter(|_| count == 1 && self.history.undone().len() == 0);
        match latest.filter(is_his) {
            None => Err(Refusal::new("a player may undo only his own latest step, if nobody has acted since")),
            Some(step) if step.seen.is_empty() => Ok(()),
            Some(_) => Err(Refusal::new("that step showed a card or a secret, so only the umpire may undo it")),
        }
    }

    fn quote(&self, did: &str, steps: &[&StepRecord]) -> Vec<Entry> {
        let played = steps.iter().filter(|step| step.role != Role::Dropped).collect_vec();
        let quoted = played.iter().take(QUOTED_LINES).flat_map(|step| {
            let (open, veiled) = (format!("{did}: {}", step.public_line()), format!("{did} a private line."));
            told_to(self.audience(step), Tone::Plain, open, veiled)
        });
        let more = played.len().checked_sub(QUOTED_LINES).filter(|more| *more > 0);
        quoted.chain(more.map(|more| Entry::new(Tone::Plain, format!("{did} {more} more.")))).collect()
    }
}

/// The notice of a move that was not played, after these things had been seen.
pub fn given_up<E>(mv: &Move, seen: &[Seen]) -> SavedLine<E> {
    let line = Entry { to: Audience::of(&mv.by.viewer), ..Entry::new(Tone::Plain, format!("Given up: {}", mv.text())) };
    let what = text::listed(seen.iter().map(|seen| seen.word().to_lowercase()), "and");
    let by = mv.by.player.as_ref().map(|player| format!(" by {player}")).unwrap_or_default();
    let warning = format!("A line was given up{by}. {} had been seen.", text::capitalised(&what));
    SavedLine::GivenUp(seen.to_vec(), vec![line, Entry::new(Tone::Warning, warning)])
}

/// A sentence for those who may know it and, if that is not everyone, one that says less.
pub fn told_to(to: Audience, tone: Tone, open: String, veiled: String) -> impl Iterator<Item = Entry> {
    let veiled = (to != Audience::All).then(|| Entry::new(tone, veiled));
    veiled.into_iter().chain([Entry { to, ..Entry::new(tone, open) }])
}

/// Warns of what players saw in steps that are being taken back. Of a private step, that too is private.
pub fn seen_in<'s>(steps: &'s [&StepRecord]) -> impl Iterator<Item = Entry> + 's {
    let seen = steps.iter().flat_map(|step| {
        let dice = (!step.streams.is_empty()).then_some(Seen::Dice);
        dice.into_iter().chain(step.seen.iter().copied().sorted()).map(|seen| (seen, &step.to))
    });
    let warning = |(seen, to): (Seen, &Audience)| Entry {
        to: to.clone(),
        ..Entry::new(Tone::Warning, format!("{} had been seen.", seen.word()))
    };
    seen.unique().map(warning)
}

/// The first `count` of these steps, which `verb` is to work on.
pub fn take<S>(verb: &str, count: usize, steps: impl Iterator<Item = S>) -> Result<Vec<S>, Refusal> {
    let steps = steps.take(count).collect_vec();
    Err(Refusal::new(match steps.len() {
        _ if count == 0 => format!("`{verb}` takes 1 or more lines"),
        0 => format!("there is nothing to {verb}"),
        1 if count > 1 => format!("there is only 1 line to {verb}"),
        fewer if fewer < count => format!("there are only {fewer} lines to {verb}"),
        _ => return Ok(steps),
    }))
}
