//! Whom a formula is about, and what its names come to.

use itertools::Itertools;
use smallvec::SmallVec;

use super::formula::{Leaf, Name, Scope, Selector, Slot, Stat, Tree};
use super::{FileRules, Formula, OwnerKind, Scores, Span, Weapon};
use crate::engine::{GamePiece, Id, Refusal, World};

pub(super) type Pieces = SmallVec<[Id; 2]>;

/// Whom a roll, a card or a threshold concerns, and the numbers that it has named so far.
#[derive(Clone, Debug, Default)]
pub struct Scene<'t> {
    pub(super) own: Pieces,
    pub(super) target: Option<Id>,
    /// The weapon in use, and how many of it the roller has.
    pub(super) weapon: Option<(&'t Weapon, u32)>,
    pub(super) locals: SmallVec<[i64; 16]>,
}

impl<'t> Scene<'t> {
    pub fn of<'i>(own: impl IntoIterator<Item = &'i Id>) -> Self {
        Self { own: own.into_iter().cloned().collect(), ..Self::default() }
    }

    /// With the number that [`Scope::naming`] named.
    pub fn given(mut self, number: i64) -> Self {
        self.set(Scope::GIVEN, number);
        self
    }

    pub(super) fn get(&self, slot: Slot) -> i64 {
        self.locals.get(slot).copied().unwrap_or(0)
    }

    pub(super) fn set(&mut self, slot: Slot, value: i64) {
        self.locals.resize(self.locals.len().max(slot + 1), 0);
        self.locals[slot] = value;
    }

    pub(super) fn weapon_number(&self, stat: &Id) -> Option<&'t Tree> {
        self.weapon?.0.numbers.get(stat)?.tree.get()
    }
}

impl<R: FileRules> World<'_, R> {
    pub(super) fn concerned(&self, selector: Selector, scene: &Scene) -> Pieces {
        let own = || scene.own.iter().filter_map(|id| self.piece(id));
        let sides = || own().filter_map(|piece| piece.side.as_ref()).unique();
        match selector {
            Selector::Own => scene.own.clone(),
            Selector::Target => scene.target.iter().cloned().collect(),
            Selector::Command => {
                own().map(|piece| piece.parent.as_ref().unwrap_or(&piece.id)).unique().cloned().collect()
            }
            Selector::Side => sides().cloned().collect(),
            Selector::Enemy => {
                sides().flat_map(|side| self.sides().filter(move |other| *other != side)).unique().cloned().collect()
            }
            Selector::All => self.sides().cloned().collect(),
            Selector::Leader => own().filter_map(|piece| self.leader_of(piece)).unique().cloned().collect(),
            Selector::Others | Selector::Friends => {
                let group = if selector == Selector::Others { Selector::Command } else { Selector::Side };
                let mut units = self.keepers_among(&self.concerned(group, scene), OwnerKind::Unit);
                units.retain(|unit| !scene.own.contains(unit));
                units
            }
        }
    }

    /// A leader is his own. Anyone else's is the first of the command's, or the side's, that is on the table.
    fn leader_of<'w>(&'w self, piece: &'w R::Piece) -> Option<&'w Id> {
        if piece.kind() == OwnerKind::Leader.kind() {
            return Some(&piece.id);
        }
        let group = piece.parent.as_ref().unwrap_or(&piece.id);
        self.present(OwnerKind::Leader).find(|it| it.is_in(group) || it.is_of(group)).map(|leader| &leader.id)
    }

    /// [`World::reach`], which is quick for the usual piece that keeps its own tracks.
    pub(super) fn keepers(&self, id: &Id, kind: OwnerKind) -> Pieces {
        match self.piece(id) {
            Some(piece) if piece.kind() == kind.kind() => Pieces::from_elem(id.clone(), 1),
            _ => self.reach(id, kind).into(),
        }
    }

    fn keepers_among(&self, ids: &[Id], kind: OwnerKind) -> Pieces {
        match ids {
            [only] => self.keepers(only, kind),
            several => several.iter().flat_map(|id| self.reach(id, kind)).unique().collect(),
        }
    }

    /// The value of a formula that throws no dice.
    pub fn value(&self, formula: &Formula, scene: &Scene) -> Result<i64, Refusal> {
        formula.tree.get().map_or(Ok(0), |tree| self.value_of(tree, scene))
    }

    pub fn holds(&self, condition: &Formula, scene: &Scene) -> Result<bool, Refusal> {
        Ok(self.value(condition, scene)? != 0)
    }

    pub fn span(&self, scores: &Scores, scene: &Scene) -> Result<Span, Refusal> {
        match scores {
            Scores::Fixed(span) => Ok(*span),
            Scores::Worked(_, band) => {
                band.get().map_or(Ok(Span::new(1, 0)), |band| band.span(|tree| self.value_of(tree, scene)))
            }
        }
    }

    fn value_of(&self, tree: &Tree, scene: &Scene) -> Result<i64, Refusal> {
        tree.value(&mut |leaf, argument| self.read(leaf, argument, scene))
    }

    pub(super) fn read(&self, leaf: &Leaf, argument: Option<i64>, scene: &Scene) -> Result<i64, Refusal> {
        Ok(match &leaf.name {
            Name::Local(slot) => scene.get(*slot),
            // A leader has the units' tracks that his type gives him.
            Name::Of(Selector::Leader, Stat::Track(track, OwnerKind::Unit)) => {
                let as_his = Stat::Track(track.clone(), OwnerKind::Leader);
                self.stat(&as_his, &self.concerned(Selector::Leader, scene), argument)
            }
            Name::Of(selector, stat) => self.stat(stat, &self.concerned(*selector, scene), argument),
            Name::Count(selector, condition) => {
                let (mut each, mut count) = (scene.clone(), 0);
                for unit in self.keepers_among(&self.concerned(*selector, scene), OwnerKind::Unit) {
                    each.own = Pieces::from_elem(unit, 1);
                    count += i64::from(self.value_of(condition, &each)? != 0);
                }
                count
            }
            Name::Weapon(stat) => match scene.weapon_number(stat) {
                Some(tree) => self.value_of(tree, scene)?,
                None => scene.weapon.is_some_and(|(weapon, _)| weapon.tags.contains(stat)).into(),
            },
            Name::WeaponCount => scene.weapon.map_or(0, |(_, count)| count.into()),
            Name::Turn => self.turn_state().turn.into(),
            Name::Phase(phase) => phase.is(&self.turn_state().phase).into(),
            Name::Game(gauge) => R::gauge(self, gauge, None, None),
            Name::Dice(dice) => {
                return Err(Refusal::new(format!("a weapon's `{dice}` can be thrown only by a step")));
            }
        })
    }

    /// What these pieces have between them.
    fn stat(&self, stat: &Stat, ids: &[Id], argument: Option<i64>) -> i64 {
        let sum = |ids: &[Id], of: &dyn Fn(&R::Piece) -> i64| {
            ids.iter().filter_map(|id| self.piece(id)).map(of).fold(0, i64::saturating_add)
        };
        let kept_by = |kind| self.keepers_among(ids, kind);
        match stat {
            Stat::Track(track, keeper) => sum(&kept_by(*keeper), &|piece| R::level(self, piece, track)),
            Stat::Label(name) => sum(ids, &|piece| {
                let placed = piece.markers.iter().filter(|marker| name.is(&marker.name));
                let is_such = R::type_of(piece) == Some(name) || R::tags(piece).contains(name);
                placed.map(|marker| i64::from(marker.amount)).sum::<i64>() + i64::from(is_such)
            }),
            Stat::Full => sum(&kept_by(OwnerKind::Unit), &|piece| piece.full.into()),
            Stat::Units => sum(&kept_by(OwnerKind::Unit), &|piece| piece.is_active().into()),
            Stat::Acted => sum(ids, &|piece| self.has_acted(piece).into()),
            Stat::Side(gauge) => sum(&kept_by(OwnerKind::Side), &|side| R::gauge(self, gauge, Some(side), argument)),
        }
    }

    /// Whether it has had its go in this turn, by itself or with its command.
    pub fn has_acted(&self, piece: &R::Piece) -> bool {
        piece.acted || piece.parent.as_ref().and_then(|parent| self.piece(parent)).is_some_and(|command| command.acted)
    }
}
