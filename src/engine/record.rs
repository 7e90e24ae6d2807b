//! What a step says of itself: its line, explanation, facts and dice.

use serde::{Deserialize, Serialize};

use super::dice::KeyedAnswer;
use super::{Audience, Author, Id, Value, Viewer, Word, is_default};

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
    /// What the opponent does, and why.
    Reason,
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

impl Entry {
    /// A sentence for everyone.
    pub fn new(tone: Tone, text: impl Into<String>) -> Self {
        Self { text: text.into(), tone, ..Self::default() }
    }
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

impl Fact {
    pub fn new(name: &'static str, value: impl Into<Value>) -> Self {
        Self { name: name.into(), value: value.into(), to: Audience::All }
    }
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

/// What undoing a step cannot make players forget.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub enum Seen {
    Dice,
    Cards,
    Secrets,
}

impl Seen {
    pub(super) fn word(self) -> &'static str {
        match self {
            Self::Dice => "Dice",
            Self::Cards => "Cards",
            Self::Secrets => "Secrets",
        }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(super) enum Role {
    #[default]
    Played,
    /// It put an earlier step right, and changes nothing itself.
    Amendment,
    /// It only keeps the place of a step that an amendment dropped.
    Dropped,
}

/// A step without its events.
#[serde_with::apply(_ => #[serde(default, skip_serializing_if = "is_default")])]
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct StepRecord {
    pub line: String,
    /// `None` in format 1.
    pub by: Option<Author>,
    pub role: Role,
    /// Who may know that the line was played.
    pub to: Audience,
    /// The line with neutral ids, where that differs.
    pub public: Option<String>,
    /// The pieces that the public line names: if one is hidden later, so is the line.
    pub names: Vec<Id>,
    pub turn: u32,
    /// Its counts, faces and cards.
    pub answers: Vec<KeyedAnswer>,
    /// Format 1 has only the faces, in order.
    pub faces: Box<[u32]>,
    /// The dice streams that its lines drew on,
    pub streams: Vec<Id>,
    /// and which draw on each they took.
    pub draws: Vec<u32>,
    /// What it showed, besides dice.
    pub seen: Vec<Seen>,
    pub luck: Vec<Luck>,
    #[serde_with(skip_apply)]
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub facts: Vec<Fact>,
    pub log: Vec<Entry>,
}

impl StepRecord {
    pub fn public_line(&self) -> &str {
        self.public.as_ref().unwrap_or(&self.line)
    }

    /// Its line, for a viewer who may know of it.
    pub fn line_for(&self, viewer: &Viewer) -> &str {
        if *viewer == Viewer::Umpire { &self.line } else { self.public_line() }
    }

    pub fn reason(&self) -> String {
        self.log.iter().find(|entry| entry.tone == Tone::Reason).map(|entry| entry.text.clone()).unwrap_or_default()
    }

    pub fn cards_dealt(&self) -> usize {
        self.seen.iter().filter(|seen| **seen == Seen::Cards).count()
    }

    /// The step as `viewer` may know it, if he may know any of it.
    pub fn known_to(&self, viewer: &Viewer) -> Option<Logged> {
        let log: Vec<Entry> = self.log.iter().filter(|entry| entry.to.includes(viewer)).cloned().collect();
        let knows_line = self.to.includes(viewer);
        let line = if knows_line { self.line_for(viewer) } else { "" };
        let facts = self.facts.iter().filter(|fact| fact.to.includes(viewer));
        (knows_line || !log.is_empty()).then(|| Logged {
            line: line.to_owned(),
            by: None,
            is_amendment: self.role == Role::Amendment,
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
    /// The name of the player who gave it, unless the umpire did.
    pub by: Option<String>,
    pub is_amendment: bool,
    pub turn: u32,
    pub log: Vec<Entry>,
    pub facts: Vec<(Word, Value)>,
    pub luck: Vec<Luck>,
}
