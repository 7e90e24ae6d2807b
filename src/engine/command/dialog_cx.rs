//! What a dialog's suggestions work from. Dialogs remember through the history, so no rule keeps anything for them.

use std::any::TypeId;
use std::ops::Deref;
use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::{Arguments, Line, Spec, Values};
use crate::engine::{Id, Rules, Value, World, text};

/// The latest lines that a viewer knows, latest first with their turns, under each bare word that they hold.
#[derive(Default)]
pub struct RecentLines(FxHashMap<String, Vec<Rc<(Line, u32)>>>);

impl RecentLines {
    pub fn new(latest_first: impl Iterator<Item = (Line, u32)>) -> Self {
        let mut lines = Self::default();
        for played in latest_first.map(Rc::new) {
            for word in played.0.words.iter().flat_map(|list| list.split(',')) {
                lines.0.entry(text::folded(word).collect()).or_default().push(played.clone());
            }
        }
        lines
    }

    fn naming(&self, piece: &Id) -> impl Iterator<Item = &(Line, u32)> + use<'_> {
        self.0.get(&text::folded(piece.as_str()).collect::<String>()).into_iter().flatten().map(Rc::as_ref)
    }
}

/// The game as the viewer knows it, to which this derefs, and the moves that he has seen.
pub struct DialogCx<'a, R: Rules> {
    pub(in crate::engine) world: &'a World<'a, R>,
    pub(in crate::engine) recent: &'a dyn Fn() -> Rc<RecentLines>,
    pub(in crate::engine) read: &'a dyn Fn(&Spec, &Line) -> Values,
}

/// A move that a piece has made.
pub struct Earlier<A> {
    /// A piece that has since been removed or hidden is left out.
    pub args: A,
    /// The piece's place among those that acted, for a [`PerRow`](super::PerRow).
    pub row: usize,
    pub turn: u32,
}

impl<'a, R: Rules> Deref for DialogCx<'a, R> {
    type Target = World<'a, R>;

    fn deref(&self) -> &Self::Target {
        self.world
    }
}

impl<R: Rules> DialogCx<'_, R> {
    /// The latest move with such arguments in which this piece acted.
    pub fn last<A: Arguments>(&self, piece: &Id) -> Option<Earlier<A>> {
        self.last_where(piece, |_| true)
    }

    pub fn last_where<A: Arguments>(&self, piece: &Id, wanted: impl Fn(&A) -> bool) -> Option<Earlier<A>> {
        (self.recent)().naming(piece).find_map(|(line, turn)| {
            let verb = self.setup.verbs.iter().find(|verb| verb.spec.name == line.verb);
            let spec = &verb.filter(|verb| verb.args_type == TypeId::of::<A>())?.spec;
            let values = (self.read)(spec, line);
            let row =
                values.value(&spec.actors()?.name).items().iter().position(|it| *it == Value::Id(piece.clone()))?;
            Some(Earlier { args: A::read(&values), row, turn: *turn }).filter(|earlier| wanted(&earlier.args))
        })
    }
}
