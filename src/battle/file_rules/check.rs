//! Finds the mistakes in what players have written, says how to mend each, and resolves the names in its formulas.

use std::fmt::Display;
use std::rc::Rc;

use indexmap::IndexSet;
use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::formula::input::{self, Input, Parsed};
use super::formula::parse;
use super::formula::{Scope, Slot, Vocabulary};
use super::steps::parse as step;
use super::{Formula, Names, PhraseContext, Scores, Steps, Weapon};
use crate::engine::{DataFault, Id, limits, text};

/// What checking a file has found.
#[derive(Clone, Debug, Default)]
pub struct Findings {
    pub faults: Vec<DataFault>,
    pub warnings: Vec<DataFault>,
}

pub struct Checker<'n> {
    pub names: &'n Names,
    words: Rc<Vocabulary>,
    pub found: Findings,
}

impl<'n> Checker<'n> {
    pub fn new(names: &'n Names) -> Self {
        Self { names, words: Vocabulary::of(names).into(), found: Findings::default() }
    }

    /// Finding a fault's line means reading the file again, so only so many are listed.
    fn is_full(&self) -> bool {
        self.found.faults.len() >= limits::FAULTS
    }

    pub fn fault(&mut self, path: impl Display, cause: impl Display) {
        if !self.is_full() {
            self.found.faults.push(DataFault::new(path, cause));
        }
    }

    pub fn fault_if(&mut self, wrong: bool, path: impl Display, cause: impl Display) {
        if wrong {
            self.fault(path, cause);
        }
    }

    pub(super) fn warn(&mut self, path: impl Display, cause: impl Display) {
        if self.found.warnings.len() < limits::FAULTS {
            self.found.warnings.push(DataFault::new(path, cause));
        }
    }

    /// The ids of a list must each be one word, and differ.
    pub fn ids<'i>(&mut self, list: &str, what: &str, ids: impl IntoIterator<Item = &'i Id>) {
        let mut met = FxHashSet::default();
        for (place, id) in ids.into_iter().enumerate() {
            if let Err(refusal) = Id::typed(id.as_str()) {
                let joined = id.as_str().split_whitespace().join("-");
                let hint = if Id::typed(&joined).is_ok() { format!("; try `{joined}`") } else { String::new() };
                self.fault(format_args!("{list}.{place}"), format_args!("{refusal}{hint}"));
            } else if !met.insert(id) {
                self.fault(format_args!("{list}.{place}"), format_args!("two {what} are called `{id}`; rename one"));
            }
        }
    }

    pub fn known(&mut self, path: impl Display, what: &str, id: &Id, among: &IndexSet<Id>) {
        if !self.is_full() && !among.contains(id) {
            let hint = if among.is_empty() { "; none is declared" } else { "" };
            self.fault(path, text::unknown(what, id.as_str(), among.iter().map(Id::as_str)) + hint);
        }
    }

    pub fn scope(&self, context: PhraseContext) -> Scope {
        Scope::new(self.words.clone(), context)
    }

    /// Reads a text, and lists its mistakes with the character at which each is.
    fn read<T>(
        &mut self,
        path: impl Display,
        (text, preface): (&str, &str),
        scope: &mut Scope,
        read: impl FnOnce(&mut Input) -> Parsed<T>,
    ) -> Option<T> {
        let read = if self.is_full() { None } else { input::whole(text, scope, read) };
        for mistake in scope.mistakes.drain(..).take(limits::FAULTS.saturating_sub(self.found.faults.len())) {
            let before = text.get(..text.len().saturating_sub(mistake.left)).unwrap_or_default();
            let fault = DataFault::new(&path, format_args!("{preface}{}", mistake.cause));
            self.found.faults.push(DataFault { character: Some(before.chars().count()), ..fault });
        }
        read
    }

    /// A formula about one piece, with no names of its own.
    pub fn formula<'f>(&mut self, path: impl Display, formula: impl Into<Option<&'f Formula>>) {
        self.formula_in(path, formula, &mut self.scope(PhraseContext::Piece));
    }

    pub fn formula_in<'f>(&mut self, path: impl Display, formula: impl Into<Option<&'f Formula>>, scope: &mut Scope) {
        if let Some(formula) = formula.into().filter(|formula| formula.tree.get().is_none())
            && let Some(tree) = self.read(path, (formula.text(), ""), scope, parse::field)
        {
            formula.tree.get_or_init(|| tree);
        }
    }

    pub fn scores(&mut self, path: impl Display, scores: &Scores, scope: &mut Scope) {
        if let Scores::Worked(text, cell) = scores
            && let Some(band) = self.read(path, (text, &format!("`{text}` is not a score: ")), scope, parse::band)
        {
            cell.get_or_init(|| band);
        }
    }

    /// A `then` that is no part of a table.
    pub fn steps(&mut self, list: &str, steps: &Steps, context: PhraseContext) {
        let mut scope = self.scope(context);
        self.declare(list, steps, &mut scope, &mut (Scope::GIVEN + 1));
        self.steps_in(list, steps, &mut scope);
    }

    /// Gives a slot, from `next` on, to each name that these steps give and the scope lacks. It returns them all.
    pub(super) fn declare(&mut self, list: &str, steps: &Steps, scope: &mut Scope, next: &mut Slot) -> Vec<(Id, Slot)> {
        let mut names = Vec::new();
        for (place, line) in steps.lines.iter().enumerate().filter(|(_, it)| it.len() <= 4 * limits::FORMULA_CHARACTERS)
        {
            for name in step::names_given(line) {
                let slot = scope.locals.get(name).copied().unwrap_or_else(|| std::mem::replace(next, *next + 1));
                scope.locals.add(name, slot);
                names.push((Id::new(name), slot));
                if self.words.tracks.get(name).is_some() {
                    let cause =
                        format!("`let {name}` hides the track `{name}`, which formulas here must call `own.{name}`");
                    self.warn(format_args!("{list}.{place}"), cause);
                }
            }
        }
        names
    }

    pub(super) fn steps_in(&mut self, list: &str, steps: &Steps, scope: &mut Scope) {
        let (mut read, mut has_failed) = (Vec::new(), false);
        scope.may_throw = true;
        for (place, line) in steps.lines.iter().enumerate() {
            // An `else` is not at fault because its `if` could not be read.
            if has_failed && line.trim_start().to_lowercase().starts_with("else") {
                read.push(step::stand_in_if());
            }
            let path = format_args!("{list}.{place}");
            has_failed = self.read(path, (line, ""), scope, |input| step::line(input, &mut read)).is_none();
        }
        scope.may_throw = false;
        steps.read.get_or_init(|| read);
    }

    pub fn weapons(&mut self, list: &str, weapons: &[Weapon]) {
        self.ids(list, "weapons", weapons.iter().map(|weapon| &weapon.id));
        for (place, weapon) in weapons.iter().enumerate() {
            self.ids(&format!("{list}.{place}.tags"), "tags", &weapon.tags);
            for (name, number) in &weapon.numbers {
                let path = format_args!("{list}.{place}.numbers.{name}");
                if let Err(refusal) = Id::typed(name.as_str()) {
                    self.fault(path, refusal);
                }
                self.formula_in(path, number, &mut self.scope(PhraseContext::Weapon));
            }
        }
    }
}
