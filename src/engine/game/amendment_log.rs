//! What an amendment says of itself: which steps changed, and what to change on the table.

use indexmap::IndexMap;
use itertools::Itertools;

use super::live::LiveGame;
use super::undo::{seen_in, told_to};
use crate::engine::record::{Role, StepRecord};
use crate::engine::{Audience, Entry, Id, Line, Move, Position, Referee, Refusal, Seen, Tone, Viewer, World, text};

pub struct AmendmentLog<'a, R: Referee> {
    game: &'a LiveGame<R>,
    back: usize,
    record: StepRecord,
}

impl<'a, R: Referee> AmendmentLog<'a, R> {
    pub fn new(game: &'a LiveGame<R>, request: &Move, back: usize) -> Self {
        let by = Some(request.by.clone());
        Self {
            game,
            back,
            record: StepRecord { line: request.text(), by, role: Role::Amendment, ..StepRecord::default() },
        }
    }

    pub fn replaced(&mut self, old: &StepRecord, new: &StepRecord) {
        let to = self.game.audience(old).and(&new.to);
        let said = match old.role {
            Role::Dropped => format!("Amended: `{}` takes the place of a dropped line.", new.public_line()),
            _ => format!("Amended: `{}` is now `{}`.", old.public_line(), new.public_line()),
        };
        self.say(to.clone(), Tone::Plain, said, "A private line is amended.");
        self.record
            .log
            .extend(new.log.iter().filter(|entry| entry.tone == Tone::Warning && !old.log.contains(entry)).cloned());
        self.record.log.extend(seen_in(&[old]).filter(|_| !old.seen.is_empty() && old.log != new.log));
        self.record.public = new
            .public
            .as_ref()
            .map(|public| Line::amending(self.back, &Line::split(public).unwrap_or_default()).to_string());
        self.record.names.extend(old.names.iter().chain(&new.names).unique().cloned());
        self.record.facts.clone_from(&new.facts);
        self.record.to = to;
    }

    pub fn dropped(&mut self, old: &StepRecord) {
        self.record.to = self.game.audience(old);
        self.drop(old, format!("Dropped: {}", old.public_line()), Tone::Plain);
    }

    pub fn no_longer_fits(&mut self, old: &StepRecord, why: Option<&Refusal>) {
        let why = why.map(|why| format!(": {why}")).unwrap_or_default();
        self.drop(old, format!("Dropped `{}`, which no longer fits{why}.", old.public_line()), Tone::Warning);
    }

    fn drop(&mut self, old: &StepRecord, said: String, tone: Tone) {
        self.say(self.game.audience(old), tone, said, "A private line is dropped.");
        self.record.names.extend(old.names.iter().cloned());
        self.record.log.extend(seen_in(&[old]));
    }

    pub fn played_again(&mut self, old: &StepRecord, new: &StepRecord, stale_counts: &[Id]) {
        let (line, to) = (new.public_line(), self.game.audience(old).and(&new.to));
        let mut say = |tone, text| self.record.log.push(Entry { to: to.clone(), ..Entry::new(tone, text) });
        if !stale_counts.is_empty() {
            let who = text::listed(stale_counts.iter().unique(), "and");
            say(Tone::Warning, format!("In `{line}` the count for {who} stands, though the dice would now differ."));
        }
        let results = |step: &StepRecord| {
            step.facts
                .iter()
                .filter(|fact| fact.to == to)
                .map(|fact| (fact.name.clone(), fact.value.clone()))
                .collect_vec()
        };
        if results(old) != results(new) {
            say(Tone::Reminder, format!("`{line}` now comes out differently, as the log shows."));
        }
    }

    fn say(&mut self, to: Audience, tone: Tone, open: String, veiled: &str) {
        self.record.log.extend(told_to(to, tone, open, veiled.to_owned()));
    }

    pub fn finish(mut self, amended: &Position<R>, newly_seen: &[Seen]) -> StepRecord {
        let changes = self.table_changes(amended);
        if changes.iter().all(|entry| entry.to != Audience::All) {
            self.record.log.push(Entry::new(Tone::Plain, "Nothing that everyone can see changes on the table."));
        }
        let log = self.record.log.into_iter().chain(changes).unique_by(|entry| (entry.text.clone(), entry.to.clone()));
        StepRecord {
            log: log.collect(),
            turn: R::turn(amended.turn_state()),
            seen: newly_seen.iter().copied().find(|seen| *seen == Seen::Secrets).into_iter().collect(),
            ..self.record
        }
    }

    /// Each viewer is told the difference between the two positions as he knows them, so no secret can slip in.
    fn table_changes(&self, amended: &Position<R>) -> Vec<Entry> {
        let setup = &self.game.setup;
        let mut told = IndexMap::<String, Audience>::new();
        let mut viewers = self.game.world().viewers();
        viewers.rotate_left(1);
        for viewer in viewers {
            let [was, is] = [self.game.history.position(), amended].map(|it| World::new(setup, it).known_to(&viewer));
            for change in R::differences(&World::new(setup, &was), &World::new(setup, &is)) {
                match (told.entry(change).or_insert_with(|| Audience::of(&viewer)), &viewer) {
                    (Audience::Only(players), Viewer::Player(id)) if !players.contains(id) => players.push(id.clone()),
                    _ => {}
                }
            }
        }
        told.into_iter().map(|(change, to)| Entry { to, ..Entry::new(Tone::Do, change) }).collect()
    }
}
