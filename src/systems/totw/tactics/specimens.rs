//! Pieces with only what bears on an attack, and the lines by which they are tried against each other.

use crate::battle::{ATTACKER, TARGET};
use crate::engine::{Line, Manner, TroopKind};
use crate::systems::totw::fire::{Weapon, mortar_span};
use crate::systems::totw::prelude::*;

/// An enemy blind is taken for a drilled company of this many figures, and so is a blank of our own.
pub const USUAL_COMPANY: u32 = 8;

/// More than a volley is likely to kill, so that targets of every strength share one trial.
const AMPLE_STRENGTH: u32 = 12;

/// Further than any table is long.
const ANY_RANGE: Inches = Inches::whole(1_000);

const BATTERY: &str = "trial-battery";

/// A command stands for its first unit.
pub fn of(world: &World, piece: &Piece) -> Option<Piece> {
    let unit = match piece {
        Piece::Side(_) => return Some(Side::default().into_piece()),
        Piece::Unit(unit) => of_unit(world, unit),
        Piece::Command(command) => of_unit(world, leading_unit(world, command)?),
        Piece::Blank(blank) => {
            let base = Base { strength: USUAL_COMPANY, full: USUAL_COMPANY, ..Base::default() };
            Unit { base, cover: blank.blind.cover, ..Unit::default() }
        }
        _ => return None,
    };
    Some(unit.into_piece())
}

pub fn leading_unit<'w>(world: &'w World, command: &'w Command) -> Option<&'w Rc<Unit>> {
    command.units(world).min_by_key(|unit| (!unit.arm.has_rifles(), unit.arm != Arm::Gun))
}

fn of_unit(world: &World, unit: &Unit) -> Unit {
    let full = if unit.arm.is_troops() { unit.strength } else { unit.full };
    let mut base = Base { strength: unit.strength, full, ..Base::default() };
    if unit.is_suppressed() {
        base.mark(&marker::SUPPRESSED);
    }
    Unit {
        base,
        training: unit.counts_as(world),
        ammo: None,
        strafes: unit.strafes.min(1),
        bursts: unit.bursts.min(1),
        goes: 0,
        inside: None,
        aboard: None,
        backed_by: None,
        leaders: Vec::new(),
        lost_to_fire: 0,
        fired_moving: false,
        ..*unit
    }
}

pub fn as_target(specimen: &mut Piece) {
    if let Some(unit) = Unit::of_mut(specimen).filter(|unit| unit.arm.is_troops()) {
        unit.set_strength(AMPLE_STRENGTH);
        (unit.traits, unit.gun, unit.mortar, unit.bursts) = Default::default();
    }
}

pub fn range_edges(tables: &Tables, unit: &Unit) -> Vec<Inches> {
    let (harm, aim, inch) = (&tables.vehicles.harm, &tables.fire.aim, Inches::whole(1));
    let Some(weapon) = Weapon::of(unit) else {
        return Vec::from_iter((unit.arm == Arm::Aircraft).then_some(ANY_RANGE));
    };
    let mut edges = match (weapon, weapon.bands(tables)) {
        (_, Some(bands)) => vec![bands.point_blank, bands.effective, bands.extreme.unwrap_or(ANY_RANGE)],
        (Weapon::Mortar, _) => vec![mortar_span(tables, unit).from - inch, mortar_span(tables, unit).to],
        _ => vec![tables.weapons.flamethrower.reach],
    };
    let piercing = match weapon {
        Weapon::Mg => Some(&harm.mg),
        Weapon::Gun { calibre: Calibre::Light, .. } => Some(&harm.light_gun),
        Weapon::Gun { calibre: Calibre::Heavy, .. } => Some(&harm.heavy_gun),
        Weapon::Gun { .. } => Some(&harm.medium_gun),
        _ => None,
    };
    edges.extend(piercing.into_iter().flat_map(|reach| [reach.light, reach.heavy]));
    edges.extend(weapon.is_gun().then_some(aim.close_under - inch));
    edges.sort();
    edges.dedup();
    edges
}

pub fn trial(kind: TroopKind, manner: Manner, range: Inches, pieces: &mut Vec<Piece>) -> Option<Line> {
    let between = |verb| Line::new(verb).word(ATTACKER).word(TARGET);
    let attacker = Unit::of_mut(pieces.iter_mut().nth_back(1)?)?;
    Some(match (manner, kind) {
        (Manner::MeleeUnderFire, _) => return None,
        (Manner::Melee, _) => between("melee"),
        (_, TroopKind::Aircraft) => between(if attacker.bombs > 0 { "bomb" } else { "strafe" }),
        (_, TroopKind::Battery) => {
            let battery = Command { base: Base::new(BATTERY.into(), attacker.side.as_ref()), ..Command::default() };
            attacker.parent = Some(battery.id.clone());
            pieces.push(battery.into_piece());
            // One gun's share, as if the barrage had been called.
            Line::new("barrage").word(BATTERY).word(TARGET).key("range", range).key("force", "yes")
        }
        (Manner::Fire, _) => between("fire").key("range", range),
        (Manner::FireOnTheMove, _) => between("fire").key("range", range).key("moving", "yes"),
    })
}
