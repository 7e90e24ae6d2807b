//! The names that a formula may use where it stands.

use std::fmt;
use std::rc::Rc;

use indexmap::{IndexMap, IndexSet};
use rustc_hash::{FxHashMap, FxHashSet};

use super::input::Mistake;
use super::{Name, Selector, Slot, Stat};
use crate::battle::file_rules::{Gauge, OwnerKind};
use crate::engine::{Id, limits, text};

/// All that a file may refer to.
#[derive(Default)]
pub struct Names {
    pub tracks: IndexSet<Id>,
    /// Who keeps each track that is not a unit's.
    pub keepers: FxHashMap<Id, OwnerKind>,
    pub markers: IndexSet<Id>,
    pub types: IndexSet<Id>,
    pub tags: IndexSet<Id>,
    /// The numbers and tags of all the weapons.
    pub weapon_stats: IndexSet<Id>,
    pub phases: IndexSet<Id>,
    pub tables: IndexSet<Id>,
    pub cards: IndexSet<Id>,
    pub orders: IndexSet<Id>,
    pub features: Vec<Feature>,
    /// The keys that the system's own verbs have.
    pub keys: Vec<char>,
}

/// Something that only some rules have, and some steps need.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Feature {
    Goes,
    Lead,
    Finishing,
    Turn,
    Bag,
    Hands,
    Pool,
    Pack,
    Blinds,
}

impl Feature {
    pub fn needs(self) -> &'static str {
        match self {
            Self::Goes => "a rules file whose sides or units have goes",
            Self::Lead => "a rules file in which one side goes first; here the cards decide, or nobody does",
            Self::Finishing => "a rules file in which sides take turns to pick units",
            Self::Turn | Self::Blinds => "a rules file; this system keeps its own turn",
            Self::Bag => "a rules file with a card that has `one_per`",
            Self::Hands => "a rules file with a card that has `hand: true`",
            Self::Pool => "a rules file with `spend`, which says what a die buys",
            Self::Pack => "a rules file with a `pack`",
        }
    }
}

/// Where a phrase stands, which decides what it can speak of.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum PhraseContext {
    /// A table, which may have a target and a weapon.
    Roll,
    /// One of a weapon's numbers.
    Weapon,
    /// Something that happens to one side or its pieces.
    Piece,
    /// Something that happens to every side.
    Event,
}

/// Names, of which the longest that starts a text is the one meant.
#[derive(Clone)]
pub struct Lexicon<T>(IndexMap<String, T>);

impl<T> Default for Lexicon<T> {
    fn default() -> Self {
        Self(IndexMap::new())
    }
}

/// The longest id, after the longest word that may stand before it.
const LONGEST_NAME: usize = limits::ID_CHARACTERS + "previous.".len();

impl<T> Lexicon<T> {
    /// The first meaning of a name stands.
    pub fn add(&mut self, name: &str, meaning: T) {
        self.0.entry(text::folded(name).collect()).or_insert(meaning);
    }

    pub fn get(&self, name: &str) -> Option<&T> {
        self.0.get(&text::folded(name).collect::<String>())
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.0.keys().map(String::as_str)
    }

    /// The length and the meaning of the name that starts this text.
    pub fn longest(&self, text: &str) -> Option<(usize, &T)> {
        let word = text.char_indices().take(LONGEST_NAME).take_while(|(_, c)| !c.is_whitespace());
        let ends = word.map(|(at, c)| at + c.len_utf8()).filter(|end| !continues_a_word(&text[*end..]));
        ends.filter_map(|end| Some((end, self.get(&text[..end])?))).last()
    }
}

pub(super) fn continues_a_word(rest: &str) -> bool {
    rest.strip_prefix('.').unwrap_or(rest).starts_with(|c: char| c.is_alphanumeric() || c == '_')
}

/// A file's [`Names`], laid out for reading formulas.
pub struct Vocabulary {
    pub stats: Lexicon<Stat>,
    pub(super) others: Lexicon<Name>,
    pub tracks: Lexicon<(Id, OwnerKind)>,
    pub markers: Lexicon<Id>,
    pub tables: Lexicon<Id>,
    pub cards: Lexicon<Id>,
    pub orders: Lexicon<Id>,
    pub features: Vec<Feature>,
}

impl Vocabulary {
    pub fn of(names: &Names) -> Self {
        let (mut stats, mut others, mut tracks) = (Lexicon::default(), Lexicon::default(), Lexicon::default());
        for id in &names.tracks {
            let keeper = names.keepers.get(id).copied().unwrap_or_default();
            stats.add(id.as_str(), Stat::Track(id.clone(), keeper));
            tracks.add(id.as_str(), (id.clone(), keeper));
        }
        for id in names.markers.iter().chain(&names.types).chain(&names.tags) {
            stats.add(id.as_str(), Stat::Label(id.clone()));
        }
        stats.add("full", Stat::Full);
        stats.add("units", Stat::Units);
        stats.add("acted", Stat::Acted);
        let gauges = [
            (Feature::Finishing, "finished", Gauge::Finished),
            (Feature::Turn, "moving", Gauge::Moving),
            (Feature::Pool, "pool", Gauge::Pool),
            (Feature::Pack, "pack", Gauge::Pack),
        ];
        for (_, name, gauge) in gauges.into_iter().filter(|(feature, ..)| names.features.contains(feature)) {
            stats.add(name, Stat::Side(gauge));
        }
        for id in &names.cards {
            others.add("dealt", Name::Game(Gauge::Dealt(None)));
            others.add(&format!("dealt.{id}"), Name::Game(Gauge::Dealt(Some(id.clone()))));
            others.add(&format!("card.{id}"), Name::Game(Gauge::Card(id.clone())));
            others.add(&format!("previous.{id}"), Name::Game(Gauge::Previous(id.clone())));
            others.add(&format!("running.{id}"), Name::Game(Gauge::Running(id.clone())));
            if names.features.contains(&Feature::Hands) {
                stats.add(&format!("held.{id}"), Stat::Side(Gauge::Held(id.clone())));
            }
        }
        names.phases.iter().for_each(|id| others.add(&format!("phase.{id}"), Name::Phase(id.clone())));
        names.weapon_stats.iter().for_each(|id| others.add(&format!("weapon.{id}"), Name::Weapon(id.clone())));
        others.add("weapon.count", Name::WeaponCount);
        others.add("turn", Name::Turn);
        let listed = |ids: &IndexSet<Id>| {
            let mut lexicon = Lexicon::default();
            ids.iter().for_each(|id| lexicon.add(id.as_str(), id.clone()));
            lexicon
        };
        let [markers, tables, cards, orders] = [&names.markers, &names.tables, &names.cards, &names.orders].map(listed);
        Self { stats, others, tracks, markers, tables, cards, orders, features: names.features.clone() }
    }
}

/// What the formulas and steps of one scope have turned out to need.
#[derive(Clone, Debug, Default)]
pub struct Uses {
    pub target: bool,
    pub weapon: bool,
    /// Some effect changes a strength.
    pub strength: bool,
    pub victory: bool,
    pub slots: FxHashSet<Slot>,
    /// The names that a roll gives.
    pub rolled: IndexSet<Slot>,
    pub runs: Vec<Called>,
}

/// A table that a step runs.
#[derive(Clone, Debug)]
pub struct Called {
    pub table: Id,
    /// The asks that the step answers.
    pub asks: Vec<Id>,
    pub needs_score: bool,
}

pub struct Scope {
    pub words: Rc<Vocabulary>,
    pub context: PhraseContext,
    /// The table's own names, which come before a piece's.
    pub locals: Lexicon<Slot>,
    /// Those that come after a piece's.
    pub fallbacks: Lexicon<Slot>,
    pub may_throw: bool,
    pub uses: Uses,
    pub mistakes: Vec<Mistake>,
    pub(super) depth: usize,
    pub(super) is_counting: bool,
}

impl Scope {
    /// The slot of the one name that [`Scope::naming`] gives, and of a table's score.
    pub const GIVEN: Slot = 0;

    pub fn new(words: Rc<Vocabulary>, context: PhraseContext) -> Self {
        let (locals, fallbacks, uses, mistakes) = Default::default();
        let may_throw = context == PhraseContext::Weapon;
        Self { words, context, locals, fallbacks, may_throw, uses, mistakes, depth: 0, is_counting: false }
    }

    /// With a name for a number that the rules will give.
    pub fn naming(mut self, name: &str) -> Self {
        self.locals.add(name, Self::GIVEN);
        self
    }

    /// The length and the meaning of the name that starts this text.
    pub(super) fn longest(&self, text: &str) -> Option<(usize, Name)> {
        let local = |(length, slot): (usize, &Slot)| (length, Name::Local(*slot));
        let stat = self.words.stats.longest(text).map(|(length, stat)| (length, Name::Of(Selector::Own, stat.clone())));
        let other = self.words.others.longest(text).map(|(length, name)| (length, name.clone()));
        // Of names that are equally long, the last is taken.
        let found = [other, self.fallbacks.longest(text).map(local), stat, self.locals.longest(text).map(local)];
        found.into_iter().flatten().max_by_key(|(length, _)| *length)
    }

    pub(super) fn names(&self) -> impl Iterator<Item = &str> {
        let own = self.locals.names().chain(self.fallbacks.names());
        own.chain(self.words.stats.names()).chain(self.words.others.names())
    }
}

/// The parser's input must be printable.
impl fmt::Debug for Scope {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_struct("Scope").finish_non_exhaustive()
    }
}
