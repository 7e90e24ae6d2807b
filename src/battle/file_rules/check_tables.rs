//! The mistakes that a table can hold.

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use super::formula::Scope;
use super::lookup::{Layout, MODS, TableDice};
use super::reading::totals;
use super::table::OWN_KEYS;
use super::{Checker, Formula, Lookup, NATURAL, OwnerKind, PhraseContext, Span, Steps, TOTAL};
use crate::battle::HITS;
use crate::engine::{Id, SCREEN_KEYS};

impl Checker<'_> {
    pub fn lookups(&mut self, list: &str, tables: &[Lookup]) {
        self.ids(list, "tables", tables.iter().map(|table| &table.id));
        let (mut keys, mut layouts) = (FxHashSet::default(), Vec::new());
        for (place, table) in tables.iter().enumerate() {
            let path = &format!("{list}.{place}");
            if let Some(phase) = &table.phase {
                self.known(format_args!("{path}.phase"), "phase", phase, &self.names.phases);
            }
            self.key(path, table, &mut keys);
            self.ids(&format!("{path}.modifiers"), "modifiers", table.modifiers.iter().map(|tick| &tick.id));
            self.ids(&format!("{path}.asks"), "asks", table.asks.iter().map(|ask| &ask.id));
            let earlier = self.found.faults.len();
            let layout = self.formulas(path, table);
            if self.found.faults.len() == earlier {
                self.uses(path, table, &layout);
            }
            layouts.push(layout);
            match &table.dice {
                Some(dice) => self.rows(path, table, dice, tables),
                None => self.stepped(path, table),
            }
        }
        let known = tables.iter().zip(&layouts).map(|(table, layout)| (&table.id, (table, layout))).collect();
        for (place, (table, layout)) in tables.iter().zip(&layouts).enumerate() {
            let layout = self.runs(&format!("{list}.{place}"), layout, &known);
            table.layout.get_or_init(|| layout);
        }
        self.asks(list, tables);
        self.purposes(list, tables);
    }

    /// Checks the tables that one runs, and gives its layout with what they need.
    fn runs(&mut self, path: &str, layout: &Layout, known: &FxHashMap<&Id, (&Lookup, &Layout)>) -> Layout {
        let mut whole = layout.clone();
        for called in &layout.uses.runs {
            let Some((table @ Lookup { id, asks, .. }, theirs)) = known.get(&called.table) else { continue };
            whole.uses.target |= theirs.uses.target;
            whole.uses.strength |= theirs.uses.strength;
            if let Err(refusal) = table.check_runnable(theirs) {
                self.fault(path, refusal.reason);
                continue;
            }
            for stray in called.asks.iter().filter(|given| asks.iter().all(|ask| ask.id != **given)) {
                self.fault(path, format_args!("`{id}` has no ask `{stray}`; add it to that table's `asks`"));
            }
            for ask in asks.iter().filter(|ask| ask.default.is_none() && !called.asks.contains(&ask.id)) {
                self.fault(path, format_args!("`{id}` asks for a number: write `run {id} {} = ...`", ask.id));
            }
            let cause = format_args!("`{id}` gives no number back; give it a step `let score = ...`");
            self.fault_if(called.needs_score && theirs.score().is_none(), path, cause);
        }
        whole
    }

    fn key(&mut self, path: &str, table: &Lookup, taken: &mut FxHashSet<char>) {
        let Some(key) = &table.key else { return };
        let is_free =
            |key: &char| !SCREEN_KEYS.contains(*key) && !self.names.keys.contains(key) && !taken.contains(key);
        match key.chars().exactly_one().ok().filter(char::is_ascii_alphabetic).filter(is_free) {
            Some(key) => drop(taken.insert(key)),
            None => {
                let free = ('a'..='z').filter(is_free).join(" ");
                self.fault(format_args!("{path}.key"), format_args!("`{key}` is not a free letter; try one of {free}"));
            }
        }
    }

    /// Reads every formula and step, each with the names that have a value by the time that it is needed.
    fn formulas(&mut self, path: &str, table: &Lookup) -> Layout {
        let scope = &mut self.scope(PhraseContext::Roll);
        for (place, ask) in table.asks.iter().enumerate() {
            self.formula_in(format_args!("{path}.asks.{place}.default"), &ask.default, scope);
            scope.locals.add(ask.id.as_str(), MODS + 1 + place);
        }
        self.formula_in(format_args!("{path}.with"), &table.with, scope);
        scope.uses.weapon |= table.with.is_some();
        let modifiers = || (table.first_modifier_slot()..).zip(&table.modifiers);
        for (place, (slot, tick)) in modifiers().enumerate() {
            let fields = [
                ("when", tick.when.as_ref()),
                ("per", tick.per.as_ref()),
                ("add", Some(&tick.add)),
                ("dice", Some(&tick.dice)),
            ];
            for (field, formula) in fields {
                self.formula_in(format_args!("{path}.modifiers.{place}.{field}"), formula, scope);
            }
            scope.fallbacks.add(tick.id.as_str(), slot);
        }
        scope.fallbacks.add("mods", MODS);
        if table.dice.is_none() {
            modifiers().for_each(|(slot, tick)| scope.locals.add(tick.id.as_str(), slot));
        }
        let next = &mut (table.first_modifier_slot() + table.modifiers.len());
        let once =
            [("before", &table.before), ("after", &table.after)].map(|(field, it)| (format!("{path}.{field}"), it));
        let first = self.declare(&once[0].0, once[0].1, scope, next);
        let count = table.dice.as_ref().and_then(|dice| dice.count.as_ref());
        for (field, formula) in [("dice", count), ("per", table.per.as_ref()), ("every", table.every.as_ref())] {
            self.formula_in(format_args!("{path}.{field}"), formula, scope);
        }
        table.hits.iter().for_each(|hits| self.scores(format_args!("{path}.hits"), hits, scope));
        for (place, row) in table.rows.iter().enumerate() {
            self.scores(format_args!("{path}.rows.{place}.roll"), &row.roll, scope);
        }
        if table.dice.is_some() {
            ["score", "hits"].iter().for_each(|name| scope.locals.add(name, Scope::GIVEN));
        }
        let rows = table.rows.iter().enumerate().map(|(place, row)| (format!("{path}.rows.{place}.then"), &row.then));
        let middle = rows.chain([(format!("{path}.steps"), &table.steps)]).collect_vec();
        let own = middle.iter().flat_map(|(list, steps)| self.declare(list, steps, scope, next)).unique().collect_vec();
        let last = self.declare(&once[1].0, once[1].1, scope, next);
        once.iter().chain(&middle).for_each(|(list, steps)| self.steps_in(list, steps, scope));
        scope.fallbacks.add("pace", *next);
        self.formula_in(format_args!("{path}.moves"), &table.moves, scope);
        let lists = || once.iter().chain(&middle).map(|(_, steps)| *steps);
        let is_shared = |name: &(Id, usize)| name.1 < table.first_modifier_slot() || first.contains(name);
        Layout {
            each_weapon: own.iter().filter(|name| !is_shared(name)).cloned().collect(),
            names: first.iter().chain(&own).chain(&last).unique().cloned().collect(),
            uses: std::mem::take(&mut scope.uses),
            pace: *next,
            harms: lists().flat_map(Steps::harms).unique().cloned().collect(),
            provokes: lists().flat_map(Steps::provokes).unique().cloned().collect(),
        }
    }

    /// What the table has and never uses, or uses and cannot have.
    fn uses(&mut self, path: &str, table: &Lookup, Layout { uses, .. }: &Layout) {
        let cause = "a table for nobody cannot say who wins; write `for: Side`";
        self.fault_if(uses.victory && table.owner_kind == OwnerKind::Nobody, path, cause);
        let is_summed = table.dice.is_some() || uses.slots.contains(&MODS);
        for (place, tick) in table.modifiers.iter().enumerate() {
            let (path, id) = (format_args!("{path}.modifiers.{place}"), &tick.id);
            let is_named = uses.slots.contains(&(table.first_modifier_slot() + place));
            let cause = match (tick.add.is_zero(), tick.dice.is_zero(), &table.dice) {
                (_, false, None) => format!("steps throw their own dice; write `{id}` into the number of dice instead"),
                (false, _, None) if !is_summed => {
                    format!("no step uses `mods`, so the `add` of `{id}` is never counted")
                }
                (true, true, None) if !is_named => format!("the modifier `{id}` changes nothing; name it in a step"),
                (true, true, _) if !is_named => format!("the modifier `{id}` changes nothing; give it `add` or `dice`"),
                _ => continue,
            };
            self.fault(path, cause);
        }
        for (place, ask) in table.asks.iter().enumerate().filter(|(place, _)| !uses.slots.contains(&(MODS + 1 + place)))
        {
            self.warn(format_args!("{path}.asks.{place}"), format_args!("no formula uses `{}`", ask.id));
        }
    }

    /// An ask is a key of the line, as every rolled name is.
    fn asks(&mut self, list: &str, tables: &[Lookup]) {
        let rolled = tables.iter().flat_map(|table| table.layout().rolled()).map(|name| name.key());
        let taken: FxHashSet<&str> =
            rolled.chain(OWN_KEYS).chain([TOTAL, HITS, NATURAL].map(|it| it.as_str())).collect();
        for (table, Lookup { asks, .. }) in tables.iter().enumerate() {
            for (place, ask) in asks.iter().enumerate().filter(|(_, ask)| taken.contains(ask.id.key())) {
                let cause = format_args!("`{}=` means something else in a line already; rename this ask", ask.id);
                self.fault(format_args!("{list}.{table}.asks.{place}"), cause);
            }
        }
    }

    fn stepped(&mut self, path: &str, table: &Lookup) {
        let cause = format_args!("the table `{}` needs `steps`, or else `dice` and `rows`", table.id);
        self.fault_if(table.steps.is_empty(), path, cause);
        let fields = [
            ("per", table.per.is_some()),
            ("every", table.every.is_some()),
            ("against", table.against.is_some()),
            ("hits", table.hits.is_some()),
            ("naturals", table.naturals),
            ("hits_go_to", table.hits_go_to.is_some()),
            ("rows", !table.rows.is_empty()),
        ];
        for (field, _) in fields.iter().filter(|(_, is_given)| *is_given && !table.steps.is_empty()) {
            let cause = format_args!("`{field}` goes with `dice`; in a table of `steps`, write it as a step");
            self.fault(format_args!("{path}.{field}"), cause);
        }
    }

    fn rows(&mut self, path: &str, table: &Lookup, dice: &TableDice, all: &[Lookup]) {
        let mut field =
            |wrong: bool, field: &str, cause: &str| self.fault_if(wrong, format_args!("{path}.{field}"), cause);
        field(!table.steps.is_empty(), "steps", "a table has `steps` in place of `dice` and `rows`, not as well");
        let is_below_one = table.every.as_ref().and_then(Formula::constant).is_some_and(|every| every < 1);
        field(is_below_one, "every", "`every` is at least 1");
        field(table.every.is_some() && table.per.is_none(), "every", "`every` needs `per` to name a track");
        let cause = "`against` compares totals, so it cannot go with `hits`; take one out";
        field(table.against.is_some() && table.hits.is_some(), "against", cause);
        let cause = "dice that each need a score are of one kind, such as \"3d6\"; put the rest in `modifiers`";
        field(table.hits.is_some() && dice.sum.alike().is_none(), "dice", cause);
        let cause = "`naturals` is for dice that each need a score; add `hits`, or give a row `natural: true`";
        field(table.naturals && table.hits.is_none(), "naturals", cause);
        self.onward(path, table, all);
        for (place, row) in table.rows.iter().enumerate() {
            let cause = "a row needs a `text` to say what happens";
            self.fault_if(row.text.trim().is_empty(), format_args!("{path}.rows.{place}"), cause);
        }
        self.overlaps(path, table);
        // Where a row's scores are a formula, the nearest row takes whatever none does.
        if table.rows.worked().next().is_none() {
            self.gaps(path, table, dice);
        }
    }

    fn onward(&mut self, path: &str, table: &Lookup, all: &[Lookup]) {
        let Some(next) = &table.hits_go_to else { return };
        let path = format_args!("{path}.hits_go_to");
        self.known(path, "table", next, &self.names.tables);
        self.fault_if(table.hits.is_none(), path, "only hits can go on; add `hits: \"4+\"` or the like");
        let cause = format_args!("the hits of `{}` go round for ever; take `hits_go_to` off the last table", table.id);
        self.fault_if(table.chain(all).skip(1).any(|later| later.id == table.id), path, cause);
        let has_steps = |next: &Lookup| next.dice.is_none() || !next.before.is_empty() || !next.after.is_empty();
        let cause = "hits go only to a table of `dice` and `rows`; write both rolls as the steps of one table";
        self.fault_if(table.chain(all).nth(1).is_some_and(has_steps), path, cause);
    }

    fn overlaps(&mut self, path: &str, table: &Lookup) {
        let pairs =
            [&table.rows.modified, &table.rows.natural].into_iter().flat_map(|rows| rows.iter().tuple_windows());
        for ((lower, _), (roll, place)) in pairs {
            if let Some(both) = roll.shared(*lower) {
                let cause = format!(
                    "the table `{}` has an overlap: {both} is in both \"{lower}\" and \"{roll}\"; narrow one of them",
                    table.id
                );
                self.fault(format_args!("{path}.rows.{place}"), cause);
            }
        }
    }

    /// Every score between the rows needs a row, and so does all that the dice can show unmodified.
    fn gaps(&mut self, path: &str, table: &Lookup, TableDice { count, sum }: &TableDice) {
        let Some(&(_, last)) = table.rows.modified.last() else {
            let cause = format_args!("the table `{}` needs `rows`, such as (roll: \"4+\", text: \"Hit\")", table.id);
            return self.fault_if(table.hits_go_to.is_none(), path, cause);
        };
        let natural = match (&table.hits, table.per.as_ref().or(count.as_ref())) {
            (None, None) => totals(sum),
            (None, Some(_)) => totals(&sum.clone().with_count(1)),
            (Some(_), _) => Span::new(0, sum.first().throws()),
        };
        let opposed = table.against.as_ref().map_or(Span::new(0, 0), totals);
        let natural = Span::new(natural.low - opposed.high, natural.high - opposed.low);
        let mut gap = |place: usize, missing: Span| {
            let cause = format!("the table `{}` has a gap: no row takes {missing}; add one, or widen a row", table.id);
            // A d66 shows nothing between 16 and 21.
            let is_skipped = |score: i64| natural.contains(score) && !sum.can_show(score - sum.constant);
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
        for &(roll, place) in &table.rows.modified {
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
