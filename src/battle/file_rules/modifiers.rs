//! A table's modifiers, and which of them apply to a roll.

use std::fmt;

use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::lookup::MODS;
use super::{FileRules, Formula, Lookup, Scene};
use crate::engine::{Id, Inches, Refusal, Shelter, World};

/// A modifier that players tick, unless `when` or `per` lets the program see it for itself.
#[serde_with::apply(_ => #[serde(default)])]
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct TickBox {
    #[serde_with(skip_apply)]
    pub id: Id,
    pub name: String,
    /// Added to the total, to each die that needs a score, or to `mods`.
    pub add: Formula,
    /// Added to the number of dice.
    pub dice: Formula,
    pub when: Option<Formula>,
    pub per: Option<Formula>,
    /// Only one of a group applies.
    pub group: Option<Id>,
    /// If positions are kept, it starts ticked when the target seems to be so placed.
    pub ground: Option<Placing>,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub enum Placing {
    Within(Inches),
    Beyond(Inches),
    /// Of either kind.
    Cover,
    Soft,
    Hard,
    /// The roller has moved in its go.
    Moved,
}

/// How a roller and its target seem to stand.
#[derive(Clone, Copy)]
pub struct Aim {
    pub range: Inches,
    pub shelter: Shelter,
    pub has_moved: bool,
}

impl Aim {
    pub(super) fn between<R: FileRules>(world: &World<R>, roller: &Id, target: &Id) -> Option<Self> {
        let line = world.sightline(roller, target)?;
        let has_moved = world.piece(roller).is_some_and(|piece| R::has_moved(world, piece));
        Some(Self { range: line.range, shelter: world.terrain().shelter_at(line.to), has_moved })
    }

    /// The boxes that it calls for, and of each group only the first.
    pub(super) fn ticks<'t>(self, boxes: impl Iterator<Item = &'t TickBox>) -> impl Iterator<Item = &'t Id> {
        let likely = boxes.filter(move |tick| tick.is_offered() && tick.ground.is_some_and(|it| it.holds(self)));
        likely.unique_by(|tick| tick.group.as_ref().unwrap_or(&tick.id)).map(|tick| &tick.id)
    }
}

impl Placing {
    fn holds(self, Aim { range, shelter, has_moved }: Aim) -> bool {
        match self {
            Self::Within(inches) => range <= inches,
            Self::Beyond(inches) => range > inches,
            Self::Cover => shelter > Shelter::Open,
            Self::Soft => shelter == Shelter::Soft,
            Self::Hard => shelter == Shelter::Hard,
            Self::Moved => has_moved,
        }
    }
}

/// A modifier, with what it comes to for one roll.
pub struct Applied<'t> {
    tick: &'t TickBox,
    pub add: i64,
    pub dice: i64,
}

impl TickBox {
    pub(super) fn title(&self) -> &str {
        if self.name.is_empty() { self.id.as_str() } else { &self.name }
    }

    /// One with `per` is a choice when it has rivals in a group.
    pub(super) fn is_offered(&self) -> bool {
        self.when.is_none() && (self.per.is_none() || self.group.is_some())
    }

    /// What it does, as far as that is known before the roll.
    pub(super) fn describe(&self) -> String {
        let known = |formula: &Formula| formula.constant().unwrap_or(0);
        let per = self.per.as_ref().map(|per| format!(" per {per}")).unwrap_or_default();
        format!("{}{per}", Applied { tick: self, add: known(&self.add), dice: known(&self.dice) })
    }
}

/// "soft cover -1", "rapid fire +2 dice".
impl fmt::Display for Applied<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(self.tick.title())?;
        if self.add != 0 {
            write!(f, " {:+}", self.add)?;
        }
        match self.dice {
            0 => Ok(()),
            dice @ (-1 | 1) => write!(f, " {dice:+} die"),
            dice => write!(f, " {dice:+} dice"),
        }
    }
}

impl Lookup {
    /// The modifiers that apply. Each gives its name a value in the scene, and with `extra` they make `mods`.
    pub(super) fn apply<R: FileRules>(
        &self,
        world: &World<R>,
        scene: &mut Scene,
        ticked: &[&TickBox],
        extra: i64,
    ) -> Result<Vec<Applied<'_>>, Refusal> {
        let mut applied: Vec<Applied> = Vec::new();
        for (slot, tick) in (self.first_modifier_slot()..).zip(&self.modifiers) {
            let is_rival = |other: &TickBox| tick.group.is_some() && other.group == tick.group;
            let applies = match &tick.when {
                _ if ticked.iter().any(|it| it.id == tick.id) => true,
                _ if ticked.iter().copied().chain(applied.iter().map(|it| it.tick)).any(is_rival) => false,
                Some(condition) => world.holds(condition, scene)?,
                None => tick.per.is_some(),
            };
            let times =
                tick.per.as_ref().filter(|_| applies).map_or(Ok(applies.into()), |it| world.value(it, scene))?;
            scene.set(slot, (times != 0).into());
            if times != 0 {
                let [add, dice] = [&tick.add, &tick.dice].map(|it| world.value(it, scene));
                applied.push(Applied { tick, add: add?.saturating_mul(times), dice: dice?.saturating_mul(times) });
            }
        }
        scene.set(MODS, applied.iter().map(|it| it.add).fold(extra, i64::saturating_add));
        Ok(applied)
    }
}
