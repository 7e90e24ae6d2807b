//! Shooting: who may, acquiring, the hits and the killing zone.

use std::rc::Rc;

use itertools::{Itertools, izip};

use super::orders::{self, Restriction};
use super::pieces::{Arm, CHARGED, Cover, DISORDERED, ENGAGED, FIRED, Formation, LIMBERED, MOVED, Trait, Unit};
use super::volley::{Ranging, Volley, reach};
use super::{Method, Tin, fire_dialog, morale};
use crate::battle::{HITS, kind};
use crate::engine::{
    Arg, Authority, Cx, DiceRow, Id, Inches, Kind, NotPlayed, Offer, Outcome, ParamName, PerRow, Refusal, Roll, Spec,
    Suggestion, Then, Totals, Verb, World, args,
};

pub const SECTION: &str = "Shooting";

const BEHIND_HITS: ParamName = ParamName::new("behind-hits");

args! {
    pub struct FireArgs {
        firers: Vec<Id> = Arg::piece(kind::UNIT, "Who shoots"),
        target: Id = Arg::piece(kind::UNIT, "At whom"),
        range: PerRow<Inches> = Arg::key("The range in inches").keys(fire_dialog::RANGE_KEYS),
        cover: Option<Cover> = Arg::key("The target's cover, which is remembered").keys(fire_dialog::COVER_KEYS),
        indirect: bool = Arg::key("A gun shoots without a line of sight, for an order"),
        behind: Option<Id> = Arg::key("The next unit in the killing zone").of(Kind::Piece(kind::UNIT)).advanced(),
    }
}

args! {
    struct LoseSightArgs {
        gun: Id = Arg::piece(kind::UNIT, "The gun"),
    }
}

pub fn verbs() -> Vec<Verb<Tin>> {
    let fire_spec = Spec::new("fire", "Shoots at a unit")
        .section(SECTION)
        .key('f')
        .by(Authority::OwnerInGo)
        .count(HITS, "The hits that players counted")
        .count(BEHIND_HITS, "The hits that players counted in the killing zone");
    let sight_spec = Spec::new("lose-sight", "Records that a gun no longer sees the target that it acquired")
        .section(SECTION)
        .by(Authority::Owner);
    vec![
        Verb::with_dialog(fire_spec, fire, fire_dialog::suggest).offered(fire_dialog::offer),
        Verb::with_dialog(sight_spec, lose_sight, |dialog, _, _| laid_guns(dialog)).offered(offer_lose_sight),
    ]
}

pub fn restriction(unit: &Unit) -> Restriction {
    match unit.acts_as() {
        _ if unit.has(&DISORDERED) => Some("is disordered, and may not shoot"),
        _ if unit.has(&ENGAGED) => Some("is engaged, and may not shoot"),
        _ if unit.has(&CHARGED) => Some("has charged: a unit shoots or charges in a move, not both"),
        Arm::Cavalry => Some("is mounted, and does not shoot"),
        Arm::Infantry if unit.formation == Formation::Column => Some("is in column, and does not shoot"),
        Arm::Infantry if unit.has(&MOVED) => Some("has made a full move, and may not shoot"),
        Arm::Mg | Arm::Gun if unit.has_moved() => Some("has moved, and may not shoot"),
        _ => None,
    }
}

pub fn may_shoot(unit: &Unit) -> bool {
    !unit.has(&FIRED) && restriction(unit).is_none()
}

/// One unit's part in a shot.
pub struct Shot {
    pub firer: Rc<Unit>,
    pub range: Inches,
}

fn fire(cx: &mut Cx<Tin>, args: &FireArgs) -> Outcome {
    let (target, indirect) = (&args.target, args.indirect);
    if let Some(cover) = args.cover {
        cx.edit::<Unit>(target)?.cover = cover;
    }
    let target = cx.get::<Unit>(target)?;
    let behind = killing_zone(cx, args)?;
    let (firers, rows) = orders::addressed(cx, &args.firers, SECTION, |unit, _| restriction(unit))?;
    let ranges = rows.into_iter().map(|row| args.range.row(row).copied().unwrap_or_default());
    let shots = firers.into_iter().zip(ranges).map(|(firer, range)| Shot { firer, range }).collect_vec();
    for shot in &shots {
        take_aim(cx, shot, &target, indirect)?;
    }
    let volleys = volleys(cx, &shots, &target, indirect)?;
    let hits = roll_hits(cx, "to hit", HITS, &shots, &volleys, behind.is_none())?;
    let lost = cx.take_off(SECTION, &target.id, hits.iter().sum())?;
    cx.fact("dice", volleys.iter().map(|volley| volley.dice.count).sum::<u32>());
    cx.fact("hits", hits.iter().sum::<u32>());
    cx.fact("lost", lost);
    if let Some(behind) = behind {
        let misses = izip!(&shots, &volleys, hits).map(|(shot, volley, hits)| {
            Volley::new(cx, &shot.firer, &behind).with_count(volley.dice.count.saturating_sub(hits))
        });
        let misses = misses.collect_vec();
        let hits = roll_hits(cx, "in the killing zone", BEHIND_HITS, &shots, &misses, true)?;
        let lost = cx.take_off(SECTION, &behind.id, hits.iter().sum())?;
        cx.fact("lost-behind", lost);
    }
    morale::concede(cx);
    Ok(Then::Done)
}

fn killing_zone(cx: &mut Cx<Tin>, args: &FireArgs) -> Result<Option<Rc<Unit>>, Refusal> {
    let Some(id) = &args.behind else { return Ok(None) };
    let behind = cx.get::<Unit>(id)?;
    cx.require_active(&behind)?;
    if args.firers.contains(id) || args.target == *id {
        return Err(Refusal::under(SECTION, format!("{behind} cannot stand behind the target as well")));
    }
    let zone = cx.tables().shooting.killing_zone;
    cx.remind(SECTION, format_args!("{behind} must be next in the line of fire, within {zone} inches of the target."));
    Ok(Some(behind))
}

/// Checks one unit's shot, pays for it, and marks the unit as having fired.
fn take_aim(cx: &mut Cx<Tin>, Shot { firer, range }: &Shot, target: &Unit, indirect: bool) -> Result<(), NotPlayed> {
    cx.require_enemies(firer, target)?;
    if let Some(reach) = reach(&cx.tables().shooting, firer).filter(|reach| range > reach) {
        cx.forbid(SECTION, format_args!("{firer} reaches only {reach} inches"))?;
    }
    if firer.has(&FIRED) {
        cx.warn(SECTION, format_args!("Out of sequence: {firer} has already shot."));
    }
    if indirect {
        if firer.arm != Arm::Gun {
            return Err(Refusal::under(SECTION, format!("{firer} is not a gun, so it needs a line of sight")).into());
        }
        orders::spend(cx, firer, 1)?;
        remind_of_terrain(cx, firer);
    }
    cx.base_mut(&firer.id)?.mark(&FIRED);
    Ok(())
}

fn remind_of_terrain(cx: &mut Cx<Tin>, gun: &Unit) {
    let near = cx.tables().shooting.dead_ground;
    if gun.is(Trait::Howitzer) {
        cx.remind(SECTION, format_args!("{gun} is a howitzer: no terrain stops it."));
    } else {
        let terrain = format!("terrain within {near} inches of itself or of the target");
        cx.remind(SECTION, format_args!("{gun} cannot shoot over high hills, or over {terrain}."));
    }
}

fn must_acquire(world: &World<Tin>, firer: &Unit, indirect: bool) -> bool {
    firer.arm == Arm::Gun && (indirect || world.settings().combat == Method::A)
}

/// Each firer's dice, once the guns have rolled to acquire. A gun that fails has none.
pub fn volleys(cx: &mut Cx<Tin>, shots: &[Shot], target: &Unit, indirect: bool) -> Result<Vec<Volley>, NotPlayed> {
    let failed = lay_guns(cx, shots, target, indirect)?;
    let volleys = shots.iter().map(|Shot { firer, .. }| {
        let volley = Volley::new(cx, firer, target);
        if failed.contains(&firer.id) { volley.with_count(0) } else { volley }
    });
    Ok(volleys.collect())
}

/// Unlimbers the guns and rolls for those that must acquire the target. Returns those that fail.
fn lay_guns(cx: &mut Cx<Tin>, shots: &[Shot], target: &Unit, indirect: bool) -> Result<Vec<Id>, NotPlayed> {
    let mut searching = Vec::new();
    for Shot { firer, range } in shots.iter().filter(|shot| shot.firer.arm == Arm::Gun) {
        if firer.has(&LIMBERED) {
            cx.base_mut(&firer.id)?.unmark(&LIMBERED);
            cx.instruct(SECTION, format_args!("Unlimber {firer}."));
        }
        if firer.acquired.as_ref() != Some(&target.id) {
            cx.edit::<Unit>(&firer.id)?.acquired = None;
            if must_acquire(cx, firer, indirect) {
                searching.push((&firer.id, Ranging::new(cx, firer, *range)));
            }
        }
    }
    let rows = searching.iter().map(|(gun, ranging)| DiceRow::new(gun, ranging.die()).why(ranging));
    let found = cx.roll(&Roll::new(SECTION, "to acquire").rows(rows))?;
    let mut failed = Vec::new();
    for (&(gun, _), found) in searching.iter().zip(found) {
        if found > 0 {
            cx.edit::<Unit>(gun)?.acquired = Some(target.id.clone());
            cx.explain(SECTION, format_args!("{gun} has acquired {target}."));
        } else {
            cx.explain(SECTION, format_args!("{gun} does not find the range, and its shot is over."));
            failed.push(gun.clone());
        }
    }
    if shots.iter().any(|shot| must_acquire(cx, &shot.firer, indirect)) {
        cx.fact("acquired", failed.is_empty());
    }
    Ok(failed)
}

pub fn roll_hits(
    cx: &mut Cx<Tin>,
    purpose: &str,
    count_key: ParamName<'static>,
    shots: &[Shot],
    volleys: &[Volley],
    pooled: bool,
) -> Result<Totals, NotPlayed> {
    let rows = shots.iter().zip(volleys).map(|(shot, volley)| DiceRow::new(&shot.firer.id, volley.dice).why(volley));
    cx.roll(&Roll::new(SECTION, purpose).rows(rows).counted_as(count_key).pooled(pooled))
}

fn lose_sight(cx: &mut Cx<Tin>, args: &LoseSightArgs) -> Outcome {
    let gun = &args.gun;
    let target = cx.edit::<Unit>(gun)?.acquired.take();
    let target = target.ok_or_else(|| Refusal::under(SECTION, format!("{gun} has acquired no target")))?;
    cx.explain(SECTION, format_args!("{gun} has lost sight of {target}, and must acquire it afresh."));
    Ok(Then::Done)
}

fn laid_guns(world: &World<Tin>) -> Suggestion {
    Suggestion::of_pieces(world.units().filter(|gun| gun.acquired.is_some()).map(|gun| &gun.base))
}

fn offer_lose_sight(world: &World<Tin>) -> Offer {
    Offer::shown_if(world.units().any(|unit| unit.arm == Arm::Gun))
        .provided(!laid_guns(world).picks.is_empty(), "no gun has acquired a target")
}
