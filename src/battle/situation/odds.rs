//! Turns an attack that the opponent is weighing into a trial between two specimens.

use std::cell::OnceCell;
use std::hash::BuildHasher;

use rustc_hash::FxBuildHasher;

use super::{ATTACKER, TARGET, Tactics};
use crate::battle::Base;
use crate::engine::{Attack, Condition, Exchange, Id, Inches, Line, Manner, Shelter, Trial, Troop, TroopKind, World};

/// Strengths above this are rounded down to an even number, which halves the trials of close combat.
const EXACT_STRENGTH: u32 = 6;

#[derive(Clone, Copy)]
enum Part {
    Attacker,
    Target,
    Defender,
}

struct Specimen<R: Tactics> {
    piece: R::Piece,
    digest: u64,
    edges: Vec<Inches>,
}

/// Each troop in each [`Part`], made when first wanted.
pub struct Specimens<R: Tactics> {
    troops: Vec<[OnceCell<Option<Specimen<R>>>; 3]>,
    /// The sides, and a digest of them and the settings.
    setting: OnceCell<(Vec<R::Piece>, u64)>,
}

impl<R: Tactics> Specimens<R> {
    pub fn new(troops: usize) -> Self {
        Self { troops: (0..troops).map(|_| Default::default()).collect(), setting: OnceCell::new() }
    }

    fn of(&self, world: &World<R>, troop: &Troop, part: Part) -> Option<&Specimen<R>> {
        let make = || {
            let real = world.piece(&troop.id)?;
            let mut piece = bare::<R>(R::specimen(world, real)?, real, Id::default());
            match part {
                Part::Attacker => R::shelter(&mut piece, Shelter::Open),
                Part::Target => R::as_target(&mut piece),
                Part::Defender => {}
            }
            let edges = if matches!(part, Part::Attacker) { R::range_edges(world, &piece) } else { Vec::new() };
            Some(Specimen { digest: FxBuildHasher.hash_one(&piece), piece, edges })
        };
        self.troops.get(troop.index)?[part as usize].get_or_init(make).as_ref()
    }

    fn setting(&self, world: &World<R>) -> &(Vec<R::Piece>, u64) {
        self.setting.get_or_init(|| {
            let sides = world.sides().filter_map(|id| world.piece(id));
            let sides = sides.filter_map(|side| Some(bare::<R>(R::specimen(world, side)?, side, side.id.clone())));
            let sides: Vec<_> = sides.collect();
            let digest = FxBuildHasher.hash_one((&sides, world.settings()));
            (sides, digest)
        })
    }

    pub fn odds(&self, world: &World<R>, attack: Attack) -> Option<Exchange> {
        let is_melee = matches!(attack.manner, Manner::Melee | Manner::MeleeUnderFire);
        let attacker = self.of(world, attack.by, Part::Attacker)?;
        let range = match is_melee {
            true => Inches::ZERO,
            false => attacker.edges.iter().copied().find(|edge| attack.inches <= f32::from(*edge))?,
        };
        let target = self.of(world, attack.on, if is_melee { Part::Defender } else { Part::Target })?;
        let joined_by = match attacker.piece.strength.saturating_add(attack.joined_by) {
            all if attack.joined_by > 0 && all > EXACT_STRENGTH => attack.joined_by - all % 2,
            _ => attack.joined_by,
        };
        let (sides, setting) = self.setting(world);
        let is_battery = attack.by.kind == TroopKind::Battery;
        let circumstances = (attack.manner, range, attack.shelter, joined_by, is_battery);
        world.trial(FxBuildHasher.hash_one((setting, attacker.digest, target.digest, circumstances)), || {
            let parties = [ATTACKER, TARGET].map(Id::new);
            let (mut by, mut on) = (attacker.piece.clone(), target.piece.clone());
            [by.id, on.id] = parties.clone();
            let strength = by.strength.saturating_add(joined_by);
            by.set_strength(strength);
            attack.shelter.inspect(|shelter| R::shelter(&mut on, *shelter));
            let mut pieces = sides.iter().cloned().chain([by, on]).collect();
            let line = R::trial(world, attack.by.kind, attack.manner, range, &mut pieces)?;
            Some(Trial { pieces, line, parties, state: state::<R>, setback: R::setback })
        })
    }

    /// The odds of a line that says for itself how [`ATTACKER`] and [`TARGET`] stand.
    pub fn odds_of_line(&self, world: &World<R>, [by, on]: [&Troop; 2], line: Line) -> Option<Exchange> {
        let (by, on) = (self.of(world, by, Part::Defender)?, self.of(world, on, Part::Defender)?);
        let (sides, setting) = self.setting(world);
        world.trial(FxBuildHasher.hash_one((setting, by.digest, on.digest, &line)), || {
            let (parties, [mut by, mut on]) = ([ATTACKER, TARGET].map(Id::new), [by, on].map(|it| it.piece.clone()));
            [by.id, on.id] = parties.clone();
            let pieces = sides.iter().cloned().chain([by, on]).collect();
            Some(Trial { pieces, line, parties, state: state::<R>, setback: R::setback })
        })
    }
}

fn bare<R: Tactics>(mut specimen: R::Piece, real: &Base, id: Id) -> R::Piece {
    let (strength, full, markers) = (specimen.strength, specimen.full, std::mem::take(&mut specimen.markers));
    *specimen = Base { strength, full, markers, ..Base::new(id, real.side.as_ref()) };
    specimen
}

fn state<R: Tactics>(piece: &R::Piece) -> (u32, Condition) {
    if piece.is_active() { (piece.strength, R::condition(piece)) } else { (0, Condition::Beaten) }
}
