//! Steps: what a table does, and what follows from a row, a card, a threshold or a reminder.

mod calling;
mod effects;
pub(super) mod parse;
mod rolling;
mod run;

use std::cell::OnceCell;

use serde::{Deserialize, Serialize};

pub(super) use run::Run;

use super::formula::{Band, Selector, Slot, Tree};
use super::{Flow, OwnerKind};
use crate::engine::{DiceSum, Die, Id, ParamName, words};

/// The times that one `repeat` runs at most.
const MOST_REPEATS: i64 = 1000;

/// A list of steps, as a file gives it. Checking the file reads them, once.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Steps {
    pub(super) lines: Vec<String>,
    #[serde(skip)]
    pub(super) read: OnceCell<Vec<Step>>,
}

impl Steps {
    /// The words that start a phrase, and so cannot name a track.
    pub const WORDS: [&str; 11] =
        ["own", "target", "side", "enemy", "all", "mark", "unmark", "roll", "destroy", "win", "defeat"];

    pub fn is_empty(&self) -> bool {
        self.lines.is_empty()
    }

    pub(super) fn steps(&self) -> &[Step] {
        self.read.get().map_or(&[], Vec::as_slice)
    }

    /// Whether it is a plain list of effects, with nothing to decide or to say.
    pub fn are_only_effects(&self) -> bool {
        self.steps().iter().all(|step| matches!(step, Step::Effect(_)))
    }

    /// The tracks that it may raise on its target.
    pub(super) fn harms(&self) -> impl Iterator<Item = &Id> {
        on_the_target(self.steps()).into_iter().filter_map(|action| match action {
            Action::Change { track, change: Change::Raise, .. } => Some(track),
            _ => None,
        })
    }

    /// The tables on which it may have its target roll.
    pub(super) fn provokes(&self) -> impl Iterator<Item = &Id> {
        on_the_target(self.steps()).into_iter().filter_map(|action| match action {
            Action::Roll(table) => Some(table),
            _ => None,
        })
    }
}

fn on_the_target(steps: &[Step]) -> Vec<&Action> {
    let within = steps.iter().flat_map(|step| match step {
        Step::Effect(Effect { selector: Selector::Target, action, .. }) => vec![action],
        Step::If(branches) => branches.iter().flat_map(|branch| on_the_target(&branch.body)).collect(),
        Step::Repeat(_, body) => on_the_target(body),
        _ => Vec::new(),
    });
    within.collect()
}

#[derive(Clone, Debug)]
pub enum Step {
    Let(Local, Tree),
    Roll(Rolling),
    Run(Calling),
    /// The first branch whose test holds is taken. The last may have none.
    If(Vec<Branch>),
    Repeat(Tree, Vec<Step>),
    Speak(Voice, Vec<Phrase>),
    Stop,
    Effect(Effect),
}

#[derive(Clone, Debug)]
pub struct Branch {
    test: Option<Tree>,
    body: Vec<Step>,
}

#[derive(Clone, Debug)]
pub struct Local {
    name: Id,
    slot: Slot,
    /// Where a line may give the number in place of its dice.
    key: Option<ParamName<'static>>,
}

words! {
    pub enum Voice { Say = "say", Result = "result", Refuse = "refuse" }
}

#[derive(Clone, Debug)]
pub enum Phrase {
    Words(String),
    Number(Tree),
}

#[derive(Clone, Debug)]
pub struct Rolling {
    names: Vec<Local>,
    is_targets: bool,
    count: Option<Tree>,
    /// `None` for cards.
    dice: Option<DiceSum>,
    /// One for each name; with none, the dice are added up.
    bands: Vec<Band>,
    /// What is added to a total.
    plus: Option<Tree>,
}

/// Another table's steps, run at once.
#[derive(Clone, Debug)]
pub struct Calling {
    table: Id,
    /// The target and the roller change places.
    is_targets: bool,
    asks: Vec<(Id, Tree)>,
    /// The name that takes the table's `score`.
    name: Option<Local>,
}

#[derive(Clone, Debug)]
pub struct Effect {
    text: String,
    selector: Selector,
    action: Action,
}

#[derive(Clone, Debug)]
enum Action {
    Change {
        track: Id,
        keeper: OwnerKind,
        change: Change,
        amount: Tree,
    },
    Mark(Id, Option<Tree>),
    Unmark(Id),
    /// A roll on this table falls due.
    Roll(Id),
    Destroy,
    Win,
    Defeat,
    Flow(Flow),
    Spend(Id, Option<Tree>),
    Pick(Option<Tree>),
    Pool(Option<Tree>, Die),
    Discard(Band),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Change {
    Raise,
    Lower,
    Set,
}
