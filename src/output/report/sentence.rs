//! A sentence of the story, which can take in the next.

use std::fmt;

use itertools::Itertools;

use super::names::Name;
use crate::engine::text::{capitalised, listed};

/// The most things that one sentence says of its subject.
const MOST_CLAUSES: usize = 3;

pub struct Sentence {
    /// There are none if its one clause says it all.
    pub(super) subjects: Vec<Name>,
    pub(super) clauses: Vec<String>,
}

impl Sentence {
    pub fn whole(text: &str) -> Self {
        Self { subjects: Vec::new(), clauses: vec![text.to_owned()] }
    }

    /// Takes in the next sentence if it says the same of somebody else, or more of the same subject.
    pub fn absorb(&mut self, next: &Self) -> bool {
        let any = |test: fn(&str) -> bool| self.clauses.iter().any(|clause| test(clause));
        // Two losses of the same size are not one, and "was" would no longer agree.
        let is_same = self.clauses == next.clauses
            && self.subjects.is_empty() == next.subjects.is_empty()
            && !any(|it| it.contains(char::is_numeric) && (it.contains("lost ") || it.contains("took ")));
        let has_same_subject = self.subjects == next.subjects;
        if is_same && (has_same_subject || !any(|it| it.starts_with("was ") || it.starts_with("were "))) {
            self.subjects.extend(next.subjects.iter().filter(|_| !has_same_subject).cloned());
            return true;
        }
        let goes_on = has_same_subject
            && !self.subjects.is_empty()
            && !any(|it| it.contains(','))
            && self.clauses.len() + next.clauses.len() <= MOST_CLAUSES;
        if goes_on {
            self.clauses.extend(next.clauses.iter().cloned());
        }
        goes_on
    }
}

impl fmt::Display for Sentence {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let words = format!("{} {}", Name::all(&self.subjects).words, listed(self.clauses.iter().dedup(), "and"));
        let stop = if words.ends_with(['.', '!', '?']) { "" } else { "." };
        write!(f, "{}{stop}", capitalised(words.trim_start()))
    }
}
