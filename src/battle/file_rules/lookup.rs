//! A table, as a file gives it: dice and rows to look up, or steps.

use std::cell::OnceCell;
use std::fmt;

use serde::{Deserialize, Serialize};

use super::formula::{Slot, Uses};
use super::modifiers::TickBox;
use super::rows::Rows;
use super::{FileRules, Formula, OwnerKind, Scores, Steps};
use crate::engine::{DiceSum, Id, Refusal, World, text};

/// The slot of `mods`. Those of the asks follow it, then the modifiers', and then those that `let` gives.
pub(super) const MODS: Slot = 1;

#[serde_with::apply(_ => #[serde(default)])]
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Lookup {
    #[serde_with(skip_apply)]
    pub id: Id,
    pub name: String,
    /// Where the players' book has it.
    pub section: String,
    /// The key that opens its dialog.
    pub key: Option<String>,
    #[serde(rename = "for")]
    pub owner_kind: OwnerKind,
    /// The phase in which it is offered first.
    pub phase: Option<Id>,
    /// A player may roll on it more than once in a go.
    pub again: bool,
    /// Its target is on the roller's own side.
    pub friendly: bool,
    /// It is there for other tables' steps, and is not offered.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub hidden: bool,
    /// It is for shooting, up to so many inches.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub shoots: Option<Formula>,
    /// It is for close combat.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub fights: bool,
    /// It is for spotting blinds.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub spots: bool,
    /// A move must be rolled for on it, and is then of so many inches.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub moves: Option<Formula>,
    /// When Galloper, playing a side, should roll on it or, if it moves or attacks, roll on it again.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub useful: Option<Formula>,
    pub asks: Vec<Ask>,
    /// Which weapons it is for.
    pub with: Option<Formula>,
    pub dice: Option<TableDice>,
    /// The dice are thrown once for each point of this,
    pub per: Option<Formula>,
    /// or for each so many points, rounded down.
    pub every: Option<Formula>,
    /// The opponent's dice, whose total is taken off.
    pub against: Option<DiceSum>,
    /// What each die needs. Without it the dice are added up.
    pub hits: Option<Scores>,
    /// The best face always hits, and the worst always misses.
    pub naturals: bool,
    /// The table on which each hit becomes a die.
    pub hits_go_to: Option<Id>,
    pub modifiers: Vec<TickBox>,
    pub rows: Rows,
    /// These run once, and `steps` or the rows once for each weapon.
    pub before: Steps,
    pub steps: Steps,
    pub after: Steps,
    #[serde_with(skip_apply)]
    #[serde(skip)]
    pub(super) layout: OnceCell<Layout>,
}

/// A number that the player types.
#[serde_with::apply(_ => #[serde(default)])]
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Ask {
    #[serde_with(skip_apply)]
    pub id: Id,
    pub text: String,
    /// With this, he need not.
    pub default: Option<Formula>,
}

/// What checking a table has learnt of it.
#[derive(Clone, Debug, Default)]
pub struct Layout {
    /// The names that `let` gives.
    pub names: Vec<(Id, Slot)>,
    /// Those that each weapon has afresh.
    pub each_weapon: Vec<(Id, Slot)>,
    pub uses: Uses,
    /// Where `moves` finds the roller's usual rate.
    pub pace: Slot,
    /// The tracks that it raises on its target.
    pub harms: Vec<Id>,
    /// The tables on which it has its target roll.
    pub provokes: Vec<Id>,
}

impl Ask {
    /// Whether it is for the inches to the target.
    pub(super) fn is_range(&self) -> bool {
        self.id.is("range") || self.id.is("distance")
    }
}

impl Layout {
    /// The names whose values come from dice.
    pub(super) fn rolled(&self) -> impl Iterator<Item = &Id> {
        self.names.iter().filter(|(_, slot)| self.uses.rolled.contains(slot)).map(|(name, _)| name)
    }

    /// Where the table keeps what it gives back to a step that runs it.
    pub(super) fn score(&self) -> Option<Slot> {
        self.names.iter().find(|(name, _)| name.is("score")).map(|(_, slot)| *slot)
    }
}

/// `2d6+1`, or `(FORMULA)d6`.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct TableDice {
    pub count: Option<Formula>,
    pub sum: DiceSum,
}

impl TryFrom<String> for TableDice {
    type Error = Refusal;

    fn try_from(text: String) -> Result<Self, Refusal> {
        let (count, sum) = text.split_at(text.rfind(')').filter(|_| text.starts_with('(')).map_or(0, |at| at + 1));
        Ok(Self { count: (!count.is_empty()).then(|| Formula::quoted(count)), sum: sum.parse()? })
    }
}

impl fmt::Display for TableDice {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.count.iter().try_for_each(|count| count.fmt(f))?;
        self.sum.fmt(f)
    }
}

impl From<TableDice> for String {
    fn from(dice: TableDice) -> Self {
        dice.to_string()
    }
}

impl Lookup {
    pub fn title(&self) -> &str {
        if self.name.is_empty() { self.id.as_str() } else { &self.name }
    }

    /// The start of a line that rolls on it.
    pub(super) fn line(&self) -> String {
        format!("table {}", self.id)
    }

    /// This table, and those to which its hits go in turn.
    pub(super) fn chain<'t>(&'t self, all: &'t [Self]) -> impl Iterator<Item = &'t Self> + Clone {
        let following = |table: &&Self| table.hits_go_to.as_ref().and_then(|id| all.iter().find(|it| it.id == *id));
        // One more than there are shows a circle.
        std::iter::successors(Some(self), following).take(all.len() + 1)
    }

    pub(super) fn layout(&self) -> &Layout {
        self.layout.get_or_init(Layout::default)
    }

    /// A table that is run runs no other, so none can go round for ever.
    pub(super) fn check_runnable(&self, layout: &Layout) -> Result<(), Refusal> {
        let id = &self.id;
        if self.dice.is_some() {
            Err(Refusal::new(format!("`run` is for a table of `steps`; for one of rows, write `roll {id}`")))
        } else if layout.uses.runs.is_empty() {
            Ok(())
        } else {
            Err(Refusal::new(format!("`{id}` runs a table itself, so no step can run it; write `roll {id}`")))
        }
    }

    pub(super) fn first_modifier_slot(&self) -> Slot {
        MODS + 1 + self.asks.len()
    }

    /// Whether it counts the dice that show a face, besides those that hit.
    pub(super) fn counts_naturals(&self) -> bool {
        self.hits.is_some() && self.rows.iter().any(|row| row.natural)
    }
}

impl<'a, R: FileRules> World<'a, R> {
    pub fn lookup(&self, id: &Id) -> Result<&'a Lookup, Refusal> {
        let all = R::lookups(self.tables());
        let unknown = || Refusal::new(text::unknown("table", id.as_str(), all.iter().map(|table| table.id.as_str())));
        all.iter().find(|table| table.id == *id).ok_or_else(unknown)
    }
}
