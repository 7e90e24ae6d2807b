//! A look-up table, as a file gives it.

use serde::{Deserialize, Serialize};

use super::rows::Rows;
use super::wording::Selector;
use super::{Condition, FileRules, OwnerKind, Span};
use crate::engine::{DiceSum, Id, Refusal, World, text};

#[serde_with::apply(_ => #[serde(default)])]
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Lookup {
    #[serde_with(skip_apply)]
    pub id: Id,
    pub name: String,
    /// Where the players' book has it.
    pub section: String,
    #[serde(rename = "for")]
    pub owner_kind: OwnerKind,
    /// The phase in which it is offered first.
    pub phase: Option<Id>,
    #[serde_with(skip_apply)]
    pub dice: DiceSum,
    /// The dice are thrown once for each point of this track,
    pub per: Option<Condition>,
    /// or for each so many points, rounded down.
    pub every: Option<u32>,
    /// The opponent's dice, whose total is taken off.
    pub against: Option<DiceSum>,
    /// What each die needs. Without it the dice are added up.
    pub hits: Option<Span>,
    /// The best face always hits, and the worst always misses.
    pub naturals: bool,
    /// The table on which each hit becomes a die.
    pub hits_go_to: Option<Id>,
    pub modifiers: Vec<TickBox>,
    pub rows: Rows,
}

/// A modifier that players tick, unless `when` or `per` lets the program see it for itself.
#[serde_with::apply(_ => #[serde(default)])]
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct TickBox {
    #[serde_with(skip_apply)]
    pub id: Id,
    pub name: String,
    /// Added to the total, or to each die that needs a score.
    pub add: i32,
    /// Added to the number of dice.
    pub dice: i32,
    pub when: Option<Condition>,
    pub per: Option<Condition>,
    /// Only one of a group may be ticked.
    pub group: Option<Id>,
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
        let following = |table: &&Self| all.iter().find(|next| Some(&next.id) == table.hits_go_to.as_ref());
        // One more than there are shows a circle.
        std::iter::successors(Some(self), following).take(all.len() + 1)
    }

    pub(super) fn has_target(&self) -> bool {
        let conditions = self.modifiers.iter().flat_map(|tick| [&tick.when, &tick.per]).chain([&self.per]).flatten();
        self.rows.has_target() || conditions.map(|condition| condition.selector).any(|it| it == Selector::Target)
    }
}

impl TickBox {
    pub(super) fn title(&self) -> &str {
        if self.name.is_empty() { self.id.as_str() } else { &self.name }
    }

    pub(super) fn is_automatic(&self) -> bool {
        self.when.is_some() || self.per.is_some()
    }

    /// "soft cover -1", "rapid fire +2 dice".
    pub(super) fn describe(&self, times: u32) -> String {
        let (add, dice) = (i64::from(self.add) * i64::from(times), i64::from(self.dice) * i64::from(times));
        let add = if add == 0 { String::new() } else { format!(" {add:+}") };
        let dice = match dice {
            0 => String::new(),
            -1 | 1 => format!(" {dice:+} die"),
            _ => format!(" {dice:+} dice"),
        };
        format!("{}{add}{dice}", self.title())
    }
}

impl<'a, R: FileRules> World<'a, R> {
    pub(super) fn lookup(&self, id: &Id) -> Result<&'a Lookup, Refusal> {
        let all = R::lookups(self.tables());
        let unknown = || Refusal::new(text::unknown("table", id.as_str(), all.iter().map(|table| table.id.as_str())));
        all.iter().find(|table| table.id == *id).ok_or_else(unknown)
    }
}
