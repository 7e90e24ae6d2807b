//! One step of a battle, told from its actions and from what it changed.
//!
//! The log says what to do to the table and why, which suits the players and not a reader.

use std::collections::HashSet;
use std::fmt;

use itertools::Itertools;

use super::effects::{self, Effect};
use super::names::{Name, Names, within_a_sentence};
use crate::battle::SHARED_PHRASES;
use crate::engine::text::capitalised;
use crate::engine::{ActionView, Id, Logged, Objective, Phrase, PieceView, Story, Tone, Value, View, Word, Wording};

pub struct Sentence {
    /// Empty unless others who did the same can be added to it.
    subjects: Vec<Name>,
    rest: String,
}

impl Sentence {
    pub fn whole(text: &str) -> Self {
        Self { subjects: Vec::new(), rest: text.to_owned() }
    }

    /// Takes in the next sentence if it says the same, perhaps of somebody else.
    pub fn absorb(&mut self, next: &Self) -> bool {
        let is_alike = self.rest == next.rest && self.subjects.is_empty() == next.subjects.is_empty();
        let is_state = ["was ", "were "].iter().any(|verb| self.rest.starts_with(verb));
        let absorbs = is_alike
            && !self.rest.contains(" lost ")
            && !self.rest.starts_with("lost ")
            && (!is_state || self.subjects == next.subjects);
        if absorbs {
            self.subjects.extend(next.subjects.iter().cloned());
        }
        absorbs
    }
}

impl fmt::Display for Sentence {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let words = format!("{} {}", Name::all(self.subjects.iter().cloned()).words, self.rest);
        let stop = if words.ends_with(['.', '!', '?']) { "" } else { "." };
        write!(f, "{}{stop}", capitalised(words.trim_start()))
    }
}

/// What it takes to tell any step of one game.
pub struct Teller<'a> {
    pub wording: Wording,
    pub objectives: Vec<Objective>,
    /// The pieces that the viewer knows at the end of the game.
    pub known: HashSet<&'a Id>,
}

/// The log's own sentences, without its dice and reminders.
pub fn as_logged(step: &Logged, actions: &[ActionView]) -> Vec<Sentence> {
    let told = step.log.iter().filter(|entry| matches!(entry.tone, Tone::Plain | Tone::Do));
    told.filter(|_| story_of(actions) != Story::Untold).map(|entry| Sentence::whole(&entry.text)).collect()
}

fn story_of(actions: &[ActionView]) -> Story {
    actions.first().map_or(Story::Action, |action| action.story)
}

/// A phrase with its names filled in.
struct Deed<'a> {
    sentence: Sentence,
    /// The piece whose name ends it, if one does.
    object: Option<&'a Id>,
    named: Vec<&'a Id>,
}

impl Teller<'_> {
    pub fn tell(&self, step: &Logged, actions: &[ActionView], views: [&View; 2]) -> Vec<Sentence> {
        let story = story_of(actions);
        if story == Story::Untold {
            return Vec::new();
        }
        let names = Names::new(views, &self.wording);
        // Only the last line's facts are kept.
        let deeds =
            actions.iter().enumerate().filter(|(_, action)| !action.is_garbled).filter_map(|(place, action)| {
                self.deed(action, if place + 1 == actions.len() { &step.facts } else { &[] }, &names)
            });
        let mut deeds = deeds.collect_vec();
        let is_named = |id: &Id| deeds.iter().any(|deed| deed.named.contains(&id));
        let (entrances, mut effects): (Vec<_>, Vec<_>) =
            effects::between(views, story, &names, &self.wording, &self.known)
                .into_iter()
                .partition(|it| it.is_entrance);
        let entrances = entrances.into_iter().filter(|it| !is_named(&it.piece.id)).collect_vec();
        if let [deed] = deeds.as_mut_slice() {
            let has_missed = step.facts.iter().any(|(name, value)| name == "hits" && *value == Value::Whole(0));
            if let Some(place) = effects.iter().position(|effect| Some(&effect.piece.id) == deed.object) {
                deed.sentence.rest += &format!(", which {}", effects.remove(place).change);
            } else if has_missed && effects.is_empty() && deed.object.is_some() {
                deed.sentence.rest += ", to no effect";
            }
        }
        // A state that the phrase has just told of needs no second sentence.
        effects.retain(|effect| deeds.iter().all(|deed| deed.sentence.rest != effect.change));
        let told = |effect: Effect| Sentence { subjects: vec![effect.name], rest: effect.change };
        let deeds = deeds.into_iter().map(|deed| deed.sentence);
        entrances.into_iter().map(told).chain(deeds).chain(effects.into_iter().map(told)).collect()
    }

    fn deed<'a>(&self, action: &ActionView, facts: &[(Word, Value)], names: &Names<'a>) -> Option<Deed<'a>> {
        let value = |wanted: &str| {
            let mut given = action.values.iter().chain(facts).filter(|(_, value)| !value.items().is_empty());
            given.find(|(name, _)| name == wanted).map(|(_, value)| value)
        };
        let fits = |phrase: &&Phrase| {
            let holds = |(name, wanted): (&str, &str)| value(name).is_some_and(|value| value.to_string() == wanted);
            phrase.verb == action.verb && phrase.when.is_none_or(holds)
        };
        let mut phrases = self.wording.phrases.iter().chain(SHARED_PHRASES).filter(fits);
        phrases.find_map(|phrase| self.fill(phrase.text, &value, names))
    }

    /// `None` if the line lacks something that the text speaks of.
    fn fill<'a, 'v>(
        &self,
        text: &str,
        value: &dyn Fn(&str) -> Option<&'v Value>,
        names: &Names<'a>,
    ) -> Option<Deed<'a>> {
        let mut parts = text.split('{');
        let mut deed = Deed { sentence: Sentence::whole(parts.next()?), object: None, named: Vec::new() };
        let mut first: Option<Name> = None;
        for part in parts {
            let (key, after) = part.split_once('}')?;
            if key == "was" {
                deed.sentence.rest += &format!("{}{after}", first.as_ref()?.was());
                deed.object = None;
                continue;
            }
            let (name, pieces) = self.name(key, value(key)?, names);
            deed.object = pieces.iter().exactly_one().ok().filter(|_| after.is_empty()).map(|piece| &piece.id);
            deed.named.extend(pieces.iter().flat_map(|piece| [&piece.id].into_iter().chain(&piece.parent)));
            if first.is_none() && deed.sentence.rest.is_empty() {
                deed.sentence = Sentence { subjects: vec![name.clone()], rest: after.trim_start().to_owned() };
            } else {
                deed.sentence.rest += &format!("{}{after}", name.words);
            }
            first.get_or_insert(name);
        }
        Some(deed)
    }

    fn name<'a>(&self, key: &str, value: &Value, names: &Names<'a>) -> (Name, Vec<&'a PieceView>) {
        let objective = self.objectives.iter().find(|it| key == "objective" && it.id.is(&value.to_string()));
        let ids = value.items().iter().filter(|_| objective.is_none() && !["table", "order"].contains(&key));
        let pieces = ids.filter_map(|item| if let Value::Id(id) = item { names.piece(id) } else { None }).collect_vec();
        let words = match objective {
            _ if !pieces.is_empty() => return (names.several(&pieces), pieces),
            Some(objective) => within_a_sentence(&objective.name),
            None => value.to_string(),
        };
        (Name { words, is_plural: false }, pieces)
    }
}
