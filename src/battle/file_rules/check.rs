//! Finds the mistakes in what players have written, and says how to mend each.

use std::fmt::Display;

use indexmap::IndexSet;
use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::lookup::TickBox;
use super::reading::totals;
use super::wording::{Amount, EffectKind, Selector};
use super::{Condition, Effect, Lookup, OwnerKind, Span};
use crate::engine::{DataFault, Id, limits, text};

/// All that a file may refer to.
#[derive(Default)]
pub struct Names {
    pub tracks: IndexSet<Id>,
    pub markers: IndexSet<Id>,
    pub types: IndexSet<Id>,
    pub phases: IndexSet<Id>,
    pub tables: IndexSet<Id>,
}

/// Where a phrase stands, which decides what it can speak of.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum PhraseContext {
    /// A roll, which has a score and may have a target.
    Roll,
    /// Something that happens to one side or its pieces.
    Piece,
    /// Something that happens to both sides.
    Event,
}

pub struct Checker<'n> {
    pub names: &'n Names,
    pub faults: Vec<DataFault>,
}

impl<'n> Checker<'n> {
    pub fn new(names: &'n Names) -> Self {
        Self { names, faults: Vec::new() }
    }

    /// Finding a fault's line means reading the file again, so only so many are listed.
    fn is_full(&self) -> bool {
        self.faults.len() >= limits::FAULTS
    }

    pub fn fault(&mut self, path: impl Display, cause: impl Display) {
        if !self.is_full() {
            self.faults.push(DataFault::new(path, cause));
        }
    }

    pub fn fault_if(&mut self, wrong: bool, path: impl Display, cause: impl Display) {
        if wrong {
            self.fault(path, cause);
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
        self.known_in_any(path, what, id, &[among]);
    }

    fn known_in_any(&mut self, path: impl Display, what: &str, id: &Id, lists: &[&IndexSet<Id>]) {
        if !self.is_full() && !lists.iter().any(|list| list.contains(id)) {
            let hint = if lists.iter().all(|list| list.is_empty()) { "; none is declared" } else { "" };
            self.fault(path, text::unknown(what, id.as_str(), lists.iter().copied().flatten().map(Id::as_str)) + hint);
        }
    }

    /// A `when`, which may name a marker, a track or a type.
    pub fn condition(&mut self, path: &str, condition: &Condition, context: PhraseContext) {
        let Names { tracks, markers, types, .. } = self.names;
        self.known_in_any(path, "marker, track or type", &condition.name, &[markers, tracks, types]);
        self.selector(path, condition.selector, context);
    }

    fn selector(&mut self, path: &str, selector: Selector, context: PhraseContext) {
        let cause = "only a table has a `target`; use `enemy`, or move this to a table";
        self.fault_if(selector == Selector::Target && context != PhraseContext::Roll, path, cause);
    }

    pub fn effects(&mut self, list: &str, effects: &[Effect], context: PhraseContext) {
        let names = self.names;
        for (place, effect) in effects.iter().enumerate() {
            let path = &format!("{list}.{place}");
            self.selector(path, effect.selector, context);
            match &effect.effect_kind {
                EffectKind::Change(track, _, amount) => {
                    self.known(path, "track", track, &names.tracks);
                    if let Amount::Track(other) = amount {
                        self.known(path, "track", other, &names.tracks);
                    }
                    let cause = "only a table has a `score`; give a number or dice";
                    self.fault_if(*amount == Amount::Score && context != PhraseContext::Roll, path, cause);
                }
                EffectKind::Mark(marker) | EffectKind::Unmark(marker) => {
                    self.known(path, "marker", marker, &names.markers)
                }
                EffectKind::Roll(table) => self.known(path, "table", table, &names.tables),
                EffectKind::Win | EffectKind::Defeat => {
                    let cause = format_args!("`{effect}` would fall on both sides; put it where one side is meant");
                    self.fault_if(context == PhraseContext::Event || effect.selector == Selector::All, path, cause);
                }
                EffectKind::Destroy => {}
            }
        }
    }

    pub fn lookups(&mut self, list: &str, tables: &[Lookup]) {
        self.ids(list, "tables", tables.iter().map(|table| &table.id));
        for (place, table) in tables.iter().enumerate() {
            let path = &format!("{list}.{place}");
            if let Some(phase) = &table.phase {
                self.known(format_args!("{path}.phase"), "phase", phase, &self.names.phases);
            }
            self.dice(path, table);
            self.onward(path, table, tables);
            self.ids(&format!("{path}.modifiers"), "modifiers", table.modifiers.iter().map(|tick| &tick.id));
            for (place, tick) in table.modifiers.iter().enumerate() {
                self.tick_box(&format!("{path}.modifiers.{place}"), tick);
            }
            for (place, row) in table.rows.iter().enumerate() {
                let path = &format!("{path}.rows.{place}");
                self.effects(&format!("{path}.then"), &row.then, PhraseContext::Roll);
                self.fault_if(row.text.trim().is_empty(), path, "a row needs a `text` to say what happens");
                let ends_game =
                    row.then.iter().any(|effect| matches!(effect.effect_kind, EffectKind::Win | EffectKind::Defeat));
                let cause = "a table for nobody cannot say who wins; write `for: Side`";
                self.fault_if(ends_game && table.owner_kind == OwnerKind::Nobody, path, cause);
            }
            self.overlaps(path, table);
            self.gaps(path, table);
        }
    }

    fn dice(&mut self, path: &str, table: &Lookup) {
        if let Some(track) = &table.per {
            self.known(format_args!("{path}.per"), "track", &track.name, &self.names.tracks);
        }
        let every = format_args!("{path}.every");
        self.fault_if(table.every == Some(0), every, "`every` is at least 1");
        self.fault_if(table.every.is_some() && table.per.is_none(), every, "`every` needs `per` to name a track");
        let cause = "`against` compares totals, so it cannot go with `hits`; take one out";
        self.fault_if(table.against.is_some() && table.hits.is_some(), format_args!("{path}.against"), cause);
        let cause = "dice that each need a score are of one kind, such as \"3d6\"; put the rest in `modifiers`";
        self.fault_if(table.hits.is_some() && table.dice.alike().is_none(), format_args!("{path}.dice"), cause);
        let cause = "`naturals` is for dice that each need a score; add `hits`, or give a row `natural: true`";
        self.fault_if(table.naturals && table.hits.is_none(), format_args!("{path}.naturals"), cause);
    }

    fn onward(&mut self, path: &str, table: &Lookup, all: &[Lookup]) {
        let Some(next) = &table.hits_go_to else { return };
        let path = format_args!("{path}.hits_go_to");
        self.known(path, "table", next, &self.names.tables);
        self.fault_if(table.hits.is_none(), path, "only hits can go on; add `hits: \"4+\"` or the like");
        let cause = format_args!("the hits of `{}` go round for ever; take `hits_go_to` off the last table", table.id);
        self.fault_if(table.chain(all).skip(1).any(|later| later.id == table.id), path, cause);
    }

    fn tick_box(&mut self, path: &str, tick: &TickBox) {
        for (field, condition) in [("when", &tick.when), ("per", &tick.per)] {
            if let Some(condition) = condition {
                self.condition(&format!("{path}.{field}"), condition, PhraseContext::Roll);
            }
        }
        let cause = format_args!("the modifier `{}` changes nothing; give it `add` or `dice`", tick.id);
        self.fault_if(tick.add == 0 && tick.dice == 0, path, cause);
    }

    fn overlaps(&mut self, path: &str, table: &Lookup) {
        let rows = table.rows.iter().enumerate().sorted_by_key(|(_, row)| (row.natural, row.roll));
        for ((_, lower), (place, row)) in rows.tuple_windows() {
            if let Some(both) = row.roll.shared(lower.roll).filter(|_| row.natural == lower.natural) {
                let cause = format!(
                    "the table `{}` has an overlap: {both} is in both \"{}\" and \"{}\"; narrow one of them",
                    table.id, lower.roll, row.roll
                );
                self.fault(format_args!("{path}.rows.{place}"), cause);
            }
        }
    }

    /// Every score between the rows needs a row, and so does all that the dice can show unmodified.
    fn gaps(&mut self, path: &str, table: &Lookup) {
        let rows = table.rows.iter().enumerate().filter(|(_, row)| !row.natural).sorted_by_key(|(_, row)| row.roll);
        let rows = rows.map(|(place, row)| (place, row.roll)).collect_vec();
        let Some(&(last, _)) = rows.last() else {
            let cause = format_args!("the table `{}` needs `rows`, such as (roll: \"4+\", text: \"Hit\")", table.id);
            return self.fault_if(table.hits_go_to.is_none(), path, cause);
        };
        let natural = match (table.hits, &table.per) {
            (None, None) => totals(&table.dice),
            (None, Some(_)) => totals(&table.dice.clone().with_count(1)),
            (Some(_), _) => Span::new(0, table.dice.first().throws()),
        };
        let opposed = table.against.as_ref().map_or(Span::new(0, 0), totals);
        let natural = Span::new(natural.low - opposed.high, natural.high - opposed.low);
        let mut gap = |place: usize, missing: Span| {
            let cause = format!("the table `{}` has a gap: no row takes {missing}; add one, or widen a row", table.id);
            // A d66 shows nothing between 16 and 21.
            let is_skipped = |score: i64| natural.contains(score) && !table.dice.can_show(score - table.dice.constant);
            let is_gap = (missing.low..=missing.high).any(|score| table.hits.is_some() || !is_skipped(score));
            self.fault_if(
                missing.low <= missing.high && (is_gap || table.against.is_some()),
                format_args!("{path}.rows.{place}"),
                cause,
            );
        };
        // A modifier can bring any score between the rows, but a natural row can stand for an end.
        let is_natural = |score: &i64| table.rows.natural_row(*score).is_some();
        let lowest = (natural.low..=natural.high).find(|score| !is_natural(score)).unwrap_or(natural.high);
        let highest = (natural.low..=natural.high).rfind(|score| !is_natural(score)).unwrap_or(natural.low);
        let mut covered: Option<i64> = None;
        for (place, roll) in rows {
            if roll.low > i64::MIN && covered != Some(i64::MAX) {
                gap(place, Span::new(covered.map_or(lowest, |high| high + 1), roll.low - 1));
            }
            covered = covered.max(Some(roll.high));
        }
        if let Some(high) = covered.filter(|high| *high < highest) {
            gap(last, Span::new(high + 1, highest));
        }
    }
}
