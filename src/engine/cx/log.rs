//! What a procedure reports: its facts and its log, and who may know them.

use std::fmt::Display;

use super::Cx;
use crate::engine::record::Fact;
use crate::engine::{Audience, Entry, Refusal, Rules, Seen, Tone, Value, World};

impl<'a, R: Rules> Cx<'a, R> {
    /// Reports a result, as a field of `last` and to `odds`. A later fact of the same name replaces it.
    pub fn fact(&mut self, name: &'static str, value: impl Into<Value>) {
        let fact = Fact { name: name.into(), value: value.into(), to: self.scope.clone().unwrap_or_default() };
        match self.facts.iter_mut().find(|earlier| earlier.name == name) {
            Some(earlier) => *earlier = fact,
            None => self.facts.push(fact),
        }
    }

    /// Adds to a fact that has an entry for each round.
    pub fn append_fact(&mut self, name: &'static str, value: impl Into<Value>) {
        if self.notes.is_some() {
            let earlier = self.facts.iter().find(|fact| fact.name == name).map_or(&[][..], |fact| fact.value.items());
            self.fact(name, Value::List(earlier.iter().cloned().chain([value.into()]).collect()));
        }
    }

    /// Logs a sentence. Pass `format_args!`, which costs nothing while odds are being worked out.
    pub fn say(&mut self, tone: Tone, section: &str, text: impl Display) {
        if let Some(notes) = &mut self.notes {
            let to = self.scope.clone().unwrap_or_default();
            notes
                .log
                .push((Entry { text: text.to_string(), section: section.to_owned(), tone, to }, self.scope.is_some()));
        }
    }

    /// Logs a sentence that takes some working out. `words` cannot change the game, so it is skipped if nobody listens.
    pub fn say_with<T: Into<Option<String>>>(
        &mut self,
        tone: Tone,
        section: &str,
        words: impl FnOnce(&World<'a, R>) -> T,
    ) {
        if let Some(text) = self.notes.as_ref().and_then(|_| words(&self.world).into()) {
            self.say(tone, section, text);
        }
    }

    pub fn explain(&mut self, section: &str, text: impl Display) {
        self.say(Tone::Plain, section, text);
    }

    /// Says what to do to the table.
    pub fn instruct(&mut self, section: &str, text: impl Display) {
        self.say(Tone::Do, section, text);
    }

    pub fn remind(&mut self, section: &str, text: impl Display) {
        self.say(Tone::Reminder, section, text);
    }

    /// Notes that the line is out of sequence. The umpire's is carried out all the same, and a player's is refused.
    pub fn warn(&mut self, section: &str, text: impl Display) {
        let may_know = self.scope.as_ref().is_none_or(|scope| scope.includes(self.viewer()));
        if self.held_to_the_rules().is_some() && may_know && self.breach.is_none() {
            self.breach = Some(Refusal::under(section, text.to_string().trim_end_matches('.')));
        }
        self.say(Tone::Warning, section, text);
    }

    /// As [`Cx::warn`], where it takes some working out whether there is anything to warn of.
    pub fn warn_with(&mut self, section: &str, words: impl FnOnce(&World<'a, R>) -> Option<String>) {
        if (self.notes.is_some() || self.held_to_the_rules().is_some())
            && let Some(text) = words(&self.world)
        {
            self.warn(section, text);
        }
    }

    /// Warns of something that is no fault of the line's author, so that a player's line stands.
    pub fn caution(&mut self, section: &str, text: impl Display) {
        self.say(Tone::Warning, section, text);
    }

    /// Says that `what` is a rule of ours, kept in the data file `file`.
    pub fn stand_in(&mut self, what: impl Display, file: &str) {
        self.say(
            Tone::StandIn,
            "",
            format_args!("Galloper's stand-in, not the author's rule: {what}. Change it in {file}."),
        );
    }

    /// Gives the entries and facts of `speak` an audience of their own.
    ///
    /// Others have the line's: whoever may know all the pieces that it names.
    pub fn with_audience<T>(&mut self, audience: Audience, speak: impl FnOnce(&mut Self) -> T) -> T {
        let outer = self.scope.replace(audience);
        let result = speak(self);
        self.scope = outer;
        result
    }

    /// As [`Cx::with_audience`], for a caller that cannot pass a closure. It gives back the audience to restore.
    pub fn speak_to(&mut self, audience: Option<Audience>) -> Option<Audience> {
        std::mem::replace(&mut self.scope, audience)
    }

    /// Makes the line itself a secret, though it names no hidden piece.
    pub fn keep_secret(&mut self, audience: &Audience) {
        if let Some(notes) = &mut self.notes {
            notes.to = notes.to.clone().and(audience);
        }
    }

    /// Records that players have seen something that an undo cannot take back.
    pub fn saw(&mut self, seen: Seen) {
        if let Some(notes) = self.notes.as_mut().filter(|notes| !notes.seen.contains(&seen)) {
            notes.seen.push(seen);
        }
    }
}
