//! What a step says of itself: its line, explanation, facts and dice.

use serde::{Deserialize, Serialize};

use super::{Audience, Id, Value, Viewer, Word, is_default};

/// What a log entry is for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Tone {
    /// What happened, and why.
    #[default]
    Plain,
    /// A new turn, phase or card.
    Heading,
    Dice,
    /// What players must do to the table.
    Do,
    Reminder,
    Warning,
    /// A rule of Galloper's own has acted in place of the author's.
    StandIn,
    /// A player's diary entry.
    Note,
}

/// One sentence of the log.
#[serde_with::apply(_ => #[serde(default, skip_serializing_if = "is_default")])]
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Entry {
    pub text: String,
    pub section: String,
    pub tone: Tone,
    pub to: Audience,
}

impl std::fmt::Display for Entry {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        match self.section.as_str() {
            "" => f.write_str(&self.text),
            section => write!(f, "{} ({section})", self.text),
        }
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Fact {
    pub name: Word,
    pub value: Value,
    #[serde(default, skip_serializing_if = "is_default")]
    pub to: Audience,
}

/// How one player's dice did in a step, against what chance alone would give. Higher is luckier.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Luck {
    pub player: Id,
    pub dice: u32,
    pub scored: u32,
    pub mean: f32,
    pub variance: f32,
}

/// What undoing a step cannot make players forget, besides dice.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Seen {
    Cards,
    Secrets,
}

/// A step without its events.
#[serde_with::apply(_ => #[serde(default, skip_serializing_if = "is_default")])]
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct StepRecord {
    pub line: String,
    /// Who may know that the line was played.
    pub to: Audience,
    /// The line with neutral ids, where that differs.
    pub public: Option<String>,
    /// The pieces that the public line names: if one is hidden later, so is the line.
    pub names: Vec<Id>,
    pub turn: u32,
    pub faces: Vec<u32>,
    /// The dice streams that its lines drew on.
    pub streams: Vec<String>,
    pub seen: Vec<Seen>,
    pub luck: Vec<Luck>,
    #[serde_with(skip_apply)]
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub facts: Vec<Fact>,
    pub log: Vec<Entry>,
}

impl StepRecord {
    /// The step as `viewer` may know it, if he may know any of it.
    pub fn known_to(&self, viewer: &Viewer) -> Option<Logged> {
        let log: Vec<Entry> = self.log.iter().filter(|entry| entry.to.includes(viewer)).cloned().collect();
        let knows_line = self.to.includes(viewer);
        let line = match (&self.public, viewer) {
            _ if !knows_line => "",
            (None, _) | (_, Viewer::Umpire) => &self.line,
            (Some(public), _) => public,
        };
        let facts = self.facts.iter().filter(|fact| fact.to.includes(viewer));
        (knows_line || !log.is_empty()).then(|| Logged {
            line: line.to_owned(),
            turn: self.turn,
            log,
            facts: facts.map(|fact| (fact.name.clone(), fact.value.clone())).collect(),
            luck: if knows_line { self.luck.clone() } else { Vec::new() },
        })
    }
}

/// A step, or an undo, as one viewer may know it.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Logged {
    /// Empty for an undo or a redo, and for a private line with public effects.
    pub line: String,
    pub turn: u32,
    pub log: Vec<Entry>,
    pub facts: Vec<(Word, Value)>,
    pub luck: Vec<Luck>,
}
