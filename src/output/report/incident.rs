//! One step of a battle, told from its actions and from what it changed.
//!
//! The log says what to do to the table and why, which suits the players and not a reader.

use std::collections::HashSet;

use itertools::Itertools;

use super::effects::{self, Effect};
use super::names::{Name, Names, within_a_sentence};
use super::sentence::Sentence;
use crate::engine::text::listed;
use crate::engine::{
    ActionView, BLIND, Id, Logged, Objective, Phrase, PieceView, Story, Tone, Value, View, Word, Wording,
};

/// What it takes to tell any step of one game.
pub struct Teller<'a> {
    pub wording: Wording,
    pub shared_phrases: &'static [Phrase],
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
    subjects: Vec<Name>,
    text: String,
    /// The pieces that the phrase speaks of first.
    actors: Vec<&'a Id>,
    /// The piece whose name ends it, if one does.
    object: Option<&'a Id>,
    named: Vec<&'a Id>,
}

/// Leaves out of an effect what the deeds have told already, and what is only book-keeping.
fn trim(effect: &mut Effect, deeds: &[Deed]) {
    let id = &effect.piece.id;
    if (effect.is_entrance || effect.piece.kind == "blank") && deeds.iter().any(|deed| deed.named.contains(&id)) {
        effect.changes.clear();
        return;
    }
    if effect.changes.is_empty() && !deeds.iter().any(|deed| deed.actors.contains(&id)) {
        effect.changes = std::mem::take(&mut effect.counts);
    }
    let is_told =
        |state: &str| deeds.iter().any(|deed| deed.named.contains(&id) && deed.text.to_lowercase().contains(state));
    effect.changes.retain(|change| !change.strip_prefix("was ").or(change.strip_prefix("were ")).is_some_and(is_told));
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
        let mut effects = effects::between(views, story, &names, &self.wording, &self.known);
        effects.iter_mut().for_each(|effect| trim(effect, &deeds));
        effects.retain(|effect| !effect.changes.is_empty());
        if let [deed] = deeds.as_mut_slice() {
            let has_missed = step.facts.iter().any(|(name, value)| name == "hits" && *value == Value::Whole(0));
            if let Some(place) = effects.iter().position(|effect| Some(&effect.piece.id) == deed.object) {
                deed.text += &format!(", which {}", listed(effects.remove(place).changes, "and"));
            } else if has_missed && effects.is_empty() && deed.object.is_some() {
                deed.text += ", to no effect";
            }
        }
        // Troops come into sight before they act, but after they are spotted.
        let names_a_blind =
            deeds.iter().flat_map(|deed| &deed.named).filter_map(|id| names.piece(id)).any(|it| it.kind == BLIND);
        let (first, last): (Vec<_>, Vec<_>) =
            effects.into_iter().partition(|effect| effect.is_entrance && !names_a_blind);
        let told = |effect: Effect| Sentence { subjects: vec![effect.name], clauses: effect.changes };
        let deeds = deeds.into_iter().map(|deed| Sentence { subjects: deed.subjects, clauses: vec![deed.text] });
        first.into_iter().map(told).chain(deeds).chain(last.into_iter().map(told)).collect()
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
        let mut phrases = self.wording.phrases.iter().chain(self.shared_phrases).filter(fits);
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
        let mut deed = Deed {
            subjects: Vec::new(),
            text: parts.next()?.to_owned(),
            actors: Vec::new(),
            object: None,
            named: Vec::new(),
        };
        let mut first: Option<Name> = None;
        for part in parts {
            let (key, after) = part.split_once('}')?;
            if key == "was" {
                deed.text += &format!("{}{after}", first.as_ref()?.was());
                deed.object = None;
                continue;
            }
            let (each, pieces) = self.names(key, value(key)?, names);
            let name = Name::all(&each);
            if first.is_none() {
                deed.actors = pieces.iter().map(|piece| &piece.id).collect();
            }
            deed.object = pieces.iter().exactly_one().ok().filter(|_| after.is_empty()).map(|piece| &piece.id);
            deed.named.extend(pieces.iter().flat_map(|piece| [&piece.id].into_iter().chain(&piece.parent)));
            if first.is_none() && deed.text.is_empty() {
                (deed.subjects, deed.text) = (each, after.trim_start().to_owned());
            } else {
                deed.text += &format!("{}{after}", name.words);
            }
            first.get_or_insert(name);
        }
        Some(deed)
    }

    fn names<'a>(&self, key: &str, value: &Value, names: &Names<'a>) -> (Vec<Name>, Vec<&'a PieceView>) {
        let objective = self.objectives.iter().find(|it| key == "objective" && it.id.is(&value.to_string()));
        let ids = value.items().iter().filter(|_| objective.is_none() && !["table", "order"].contains(&key));
        let pieces = ids.filter_map(|item| if let Value::Id(id) = item { names.piece(id) } else { None }).collect_vec();
        let words = match objective {
            _ if !pieces.is_empty() => return (names.several(&pieces), pieces),
            Some(objective) => within_a_sentence(&objective.name),
            // A table's result is written as a sentence of its own.
            None if key == "result" => value.to_string().trim_end_matches('.').to_lowercase(),
            None => value.to_string(),
        };
        (vec![Name::of(words)], pieces)
    }
}
