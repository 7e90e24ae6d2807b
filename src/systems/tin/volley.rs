//! The shooting table: the dice of each weapon and the score that each target calls for, by either method.

use std::fmt;

use super::pieces::{Arm, Cover, ENTRENCHED, Formation, Trait, Unit};
use super::tables::Shooting;
use super::{Method, Tin};
use crate::engine::{Dice, Die, Inches, Modifiers, World};

/// How a target stands, from safest to most exposed.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Exposure {
    Entrenched,
    Fortified,
    InCover,
    Shielded,
    Extended,
    Column,
}

impl Exposure {
    fn of(target: &Unit, method: Method) -> Self {
        match (target.cover, target.formation) {
            _ if target.has(&ENTRENCHED) => Self::Entrenched,
            (Cover::Fortified, _) => Self::Fortified,
            (Cover::Covered, _) => Self::InCover,
            _ if method == Method::B && target.is(Trait::Shield) => Self::Shielded,
            (Cover::Open, Formation::Extended) => Self::Extended,
            (Cover::Open, Formation::Column) => Self::Column,
        }
    }
}

/// One unit's dice at one target. It prints as the reason for them.
pub struct Volley {
    pub dice: Dice,
    exposure: Exposure,
    method: Method,
}

impl Volley {
    pub fn new(world: &World<Tin>, firer: &Unit, target: &Unit) -> Self {
        let (table, method) = (&world.tables().shooting, world.settings().combat);
        let exposure = Exposure::of(target, method);
        let count = weapon_dice(table, method, firer);
        let count = match (method, exposure) {
            (Method::B, _) | (Method::A, Exposure::Extended) => count,
            (Method::A, Exposure::Column) => count.saturating_mul(table.a.column_times),
            (Method::A, _) => (count / table.a.cover_divides.max(1)).max(1),
        };
        let needs = match (method, exposure) {
            (Method::A, _) => weapon_needs(table, firer),
            (Method::B, Exposure::Entrenched | Exposure::Fortified) => table.b.fortified,
            (Method::B, Exposure::InCover | Exposure::Shielded) => table.b.cover,
            (Method::B, Exposure::Extended) => table.b.extended,
            (Method::B, Exposure::Column) => table.b.column,
        };
        Self { dice: Die::D6.times(count).at_least(needs), exposure, method }
    }

    /// The same score, for another number of dice.
    pub fn with_count(mut self, count: u32) -> Self {
        self.dice.count = count;
        self
    }
}

impl fmt::Display for Volley {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let target = match self.exposure {
            Exposure::Entrenched => "entrenched",
            Exposure::Fortified => "fortified",
            Exposure::InCover => "in cover",
            Exposure::Shielded => "behind a gun shield",
            Exposure::Extended => "extended in the open",
            Exposure::Column => "in column in the open",
        };
        write!(f, "method {}, target {target}", self.method)
    }
}

/// A weapon's dice before the target is considered.
pub fn weapon_dice(table: &Shooting, method: Method, firer: &Unit) -> u32 {
    match (firer.arm, method) {
        (Arm::Infantry | Arm::Cavalry, _) => firer.dice_at(table.figures_per_die),
        (Arm::Mg, Method::A) => table.a.mg_dice,
        (Arm::Mg, Method::B) => table.b.mg_dice,
        (Arm::Gun, Method::A) => *table.a.gun_dice.of(firer.calibre),
        (Arm::Gun, Method::B) => table.b.gun_dice,
    }
}

/// The score that a weapon needs in method a.
pub fn weapon_needs(table: &Shooting, firer: &Unit) -> i32 {
    match firer.arm {
        Arm::Infantry | Arm::Cavalry => table.a.rifles_need,
        Arm::Mg => table.a.mg_needs,
        Arm::Gun => table.a.gun_needs,
    }
}

/// Guns have no limit.
pub fn reach(table: &Shooting, firer: &Unit) -> Option<Inches> {
    match firer.arm {
        Arm::Infantry | Arm::Cavalry => Some(table.rifle_range),
        Arm::Mg => Some(table.mg_range),
        Arm::Gun => None,
    }
}

/// A gun's roll to find the range. It prints as the reason for its score.
pub struct Ranging<'t> {
    range: Inches,
    feet: i32,
    modifiers: Modifiers<'t>,
}

impl<'t> Ranging<'t> {
    pub fn new(world: &World<'t, Tin>, gun: &Unit, range: Inches) -> Self {
        let table = &world.tables().shooting;
        let mut modifiers = Modifiers::default();
        modifiers.add_if(world.settings().combat == Method::A, table.a.acquiring.of(gun.calibre));
        let feet = (f64::from(range) / f64::from(table.acquiring_step)).ceil().max(1.0) as i32;
        Self { range, feet, modifiers }
    }

    pub fn die(&self) -> Dice {
        Die::D6.one().at_least(self.feet.saturating_sub(self.modifiers.total()))
    }
}

impl fmt::Display for Ranging<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{} inches calls for {}", self.range, self.feet)?;
        if self.modifiers.total() == 0 { Ok(()) } else { write!(f, ", {}", self.modifiers) }
    }
}
