//! The ways in which a procedure can end.

use std::fmt;

use super::{Entry, Question, Seen};

/// What every procedure returns.
pub type Outcome = Result<Then, NotPlayed>;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Then {
    Done,
    /// Run the procedure again on the state that it left: another round.
    Again,
}

/// Why a line was not carried out. Either way, nothing has changed.
#[derive(Debug)]
pub enum NotPlayed {
    Ask(Box<Asking>),
    Refused(Refusal),
}

/// A question that holds up a line, and what had happened before it.
#[derive(Debug)]
pub struct Asking {
    pub question: Question,
    pub log: Vec<Entry>,
    /// What giving the line up now could not take back.
    pub seen: Vec<Seen>,
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub struct Refusal {
    pub reason: String,
    /// The rule book's section, or nothing if the line itself is at fault.
    pub section: String,
    /// Whether `force=yes` would carry the line out.
    pub can_force: bool,
    /// The fields that the line lacks, any one of which may put it right. The likeliest comes first.
    pub wants: &'static [&'static str],
}

impl Refusal {
    pub fn new(reason: impl fmt::Display) -> Self {
        Self::under("", reason)
    }

    /// A refusal by a rule that cannot be forced, because the line would have no meaning.
    pub fn under(section: &str, reason: impl fmt::Display) -> Self {
        Self { reason: reason.to_string(), section: section.to_owned(), can_force: false, wants: &[] }
    }

    pub fn wanting(self, wants: &'static [&'static str]) -> Self {
        Self { wants, ..self }
    }
}

impl fmt::Display for Refusal {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.reason)?;
        if !self.section.is_empty() {
            write!(f, " ({})", self.section)?;
        }
        Ok(())
    }
}

impl From<Refusal> for NotPlayed {
    fn from(refusal: Refusal) -> Self {
        Self::Refused(refusal)
    }
}

impl NotPlayed {
    /// For callers that cannot answer questions.
    pub fn into_refusal(self) -> Refusal {
        match self {
            Self::Refused(refusal) => refusal,
            Self::Ask(_) => Refusal::new("the line needs an answer that was not given"),
        }
    }
}
