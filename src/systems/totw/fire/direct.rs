//! Direct fire and interdiction: who may shoot, and what it costs them (5, 5.6, 5.8).

use super::scatter::{self, Sharing};
use super::volley::resolve_among;
use super::{ON_TARGET, Target, cover_arg};
use super::{Shot, Weapon, ammunition, dialog, silence, target_arg, targets};
use crate::engine::PerRow;
use crate::engine::Typed;
use crate::systems::totw::prelude::*;
use crate::systems::totw::sequence::out_of_turn;
use crate::systems::totw::spotting;

args! {
    pub struct FireArgs {
        firers as "firer": Vec<Id> = Arg::piece(kind::UNIT, "Who fires"),
        targets as "target": Vec<Id> = target_arg("A unit, a blind, wire or a train; with several, each die is diced for"),
        range: PerRow<Range> = Arg::key("Inches, or for rifles and MGs the band").keys(dialog::RANGE_KEYS),
        cover: Option<Cover> = cover_arg(),
        moving: bool = Arg::key("The firer will move afterwards"),
        smoke: bool = Arg::key("The fire passes through smoke").advanced(),
        together: bool = scatter::together_arg(),
    }
}

pub fn verbs() -> [Verb; 2] {
    let spec = |name, help| {
        Spec::new(name, help)
            .count(HITS, "Hits that players counted, before any doubling")
            .count(ON_TARGET, "A gun's aiming dice that players counted as on target")
            .count(scatter::FALL, scatter::FALL_HELP)
    };
    let fire_spec =
        spec("fire", "Fires rifles, MGs, guns and other weapons at a target in sight").section("5").key('f');
    let interdict_spec = spec("interdict", "Uses reserved fire during the enemy's go").section("5.6").key('i');
    [
        Verb::with_dialog(fire_spec.by(Authority::OwnerInGo), fire, dialog::suggest_fire).offered(dialog::offer_fire),
        Verb::with_dialog(interdict_spec.interrupting().by(Authority::Owner), interdict, dialog::suggest_interdict)
            .offered(dialog::offer_interdict),
    ]
}

fn fire(cx: &mut Cx, args: &FireArgs) -> Outcome {
    let firers: Vec<Rc<Unit>> = args.firers.iter().map(|id| in_play(cx, id)).try_collect()?;
    cx.warn_with("2", |world| out_of_sequence(world, &firers));
    shoot(cx, &firers, args)
}

fn interdict(cx: &mut Cx, args: &FireArgs) -> Outcome {
    let firers: Vec<Rc<Unit>> = args.firers.iter().map(|id| in_play(cx, id)).try_collect()?;
    if let Some(unit) = firers.iter().find(|unit| !may_interdict(cx, unit)) {
        let why = if unit.has(&marker::RESERVED) {
            "keeps its reserved fire for the enemy's go"
        } else {
            "has no fire in reserve"
        };
        cx.warn("5.6", format_args!("{unit} {why}."));
    }
    shoot(cx, &firers, args)
}

fn shoot(cx: &mut Cx, firers: &[Rc<Unit>], args: &FireArgs) -> Outcome {
    let moving = args.moving;
    let mut shots = Vec::new();
    for (row, unit) in firers.iter().enumerate() {
        let Some(weapon) = Weapon::of(unit) else {
            let hint = if unit.arm == Arm::Aircraft { "uses `strafe` or `bomb`" } else { "cannot fire" };
            return refuse("5", format_args!("{unit} {hint}"));
        };
        spotting::give_away(cx, unit)?;
        enforce(cx, unit, cannot_fire(cx, unit, moving))?;
        let range = args.range.row(row).copied().ok_or_else(|| Refusal::new("`range` is missing"))?;
        let mut shot = Shot::by(cx, unit, weapon, range, moving)?;
        shot.own.add_if(args.smoke, &cx.tables().fire.modifiers.smoke);
        shots.push(shot);
    }
    ammunition::refuse_a_count(cx, &shots)?;
    if gives_only_hits(cx) {
        for shot in &mut shots {
            shot.aim.take_if(|aim| !aim.may_be_last);
        }
    }
    remind(cx, firers);
    let targets = targets(cx, &args.targets, args.cover, &mut shots)?;
    let sharing = Sharing::of(cx, args.together);
    resolve_among(cx, &mut shots, &targets, sharing)?;
    if firers.iter().any(|unit| may_interdict(cx, unit)) {
        halt_movers(cx, &targets)?;
    }
    for firer in firers {
        ammunition::spend_sure_shot(cx, firer)?;
        let unit = cx.edit::<Unit>(&firer.id)?;
        unit.fired_moving = (moving || firer.has(&marker::MOVED)) && (firer.fired_moving || !firer.has(&marker::FIRED));

        unit.bursts = unit.bursts.saturating_sub(1);
        unit.mark(&marker::FIRED);
        unit.unmark(&marker::RESERVED);
    }
    Ok(Then::Done)
}

/// A unit that interdiction suppresses stops where it is, and that was its move (5.6).
fn halt_movers(cx: &mut Cx, targets: &[Target]) -> Result<(), Refusal> {
    for target in targets.iter().filter(|target| !target.is_suppressed) {
        let is_halted = |unit: &Rc<Unit>| unit.is_active() && unit.is_suppressed() && cx.is_acting(unit);
        if let Some(unit) = cx.find::<Unit>(&target.id).filter(is_halted) {
            cx.base_mut(&unit.id)?.mark(&marker::MOVED);
            cx.instruct("5.6", format_args!("{unit} halts where it was shot at, and counts as having moved."));
        }
    }
    Ok(())
}

/// Players who count a gun's hits, and say nothing of its aim, have rolled that too.
fn gives_only_hits(cx: &Cx) -> bool {
    let hits = cx.given(HITS);
    let are_counted = !hits.is_empty() && hits.iter().all(|count| u32::from_value(count).is_some());
    are_counted && cx.given(ON_TARGET).is_empty() && !cx.gives_faces()
}

/// Crew-served weapons, and a vehicle's gun, move or fire.
pub fn moves_or_fires(unit: &Unit) -> bool {
    unit.arm.is_mg() || matches!(Weapon::of(unit), Some(Weapon::Gun { .. } | Weapon::Mortar))
}

pub fn cannot_fire(world: &World, unit: &Unit, moving: bool) -> Option<Restriction> {
    let train = unit.train(world);
    let is_abandoned = unit.arm.is_on_rails() && train.as_ref().is_some_and(|train| train.has(&marker::ABANDONED));
    let restriction = Restriction::first([
        (unit.has(&marker::ROUTED), "10", "is routed"),
        (unit.has(&marker::STUNNED), "10", "is stunned"),
        (unit.has(&marker::NO_AMMO), "5.7", "has no ammunition"),
        (unit.has(&marker::GASSED), "Russia", "is full of fumes"),
        (unit.arm == Arm::Flamethrower && unit.bursts == 0, "9.2", "has no burst left"),
        (unit.is(Trait::OffTable), "5.3", "is off the table, and fires only barrages"),
        (moves_or_fires(unit) && (moving || unit.has(&marker::MOVED)), "5.8", "moves or fires, but not both"),
        (is_abandoned, "Trains", "has been abandoned"),
        (train.is_some_and(|train| train.speed > 0), "Trains", "fires only while the train stands"),
    ]);
    restriction.or_else(|| silence(&*unit.command(world).filter(|_| unit.arm == Arm::Gun)?))
}

pub(super) fn phases_of(unit: &Unit) -> &'static [Phase] {
    if unit.arm == Arm::Gun || !unit.arm.is_troops() {
        &[Phase::Guns]
    } else if unit.arm == Arm::Mortar {
        &[Phase::Fire, Phase::Guns]
    } else {
        &[Phase::Fire]
    }
}

pub(super) fn may_interdict(world: &World, unit: &Unit) -> bool {
    unit.has(&marker::RESERVED) && world.turn_state().side != unit.side
}

fn out_of_sequence(world: &World, firers: &[Rc<Unit>]) -> Option<String> {
    let in_turn = || firers.iter().filter(|unit| !may_interdict(world, unit));
    let second_shot =
        || in_turn().find(|unit| unit.has(&marker::FIRED)).map(|unit| format!("{unit} has already fired."));
    in_turn().find_map(|unit| out_of_turn(world, unit, phases_of(unit))).or_else(second_shot)
}

fn remind(cx: &mut Cx, firers: &[Rc<Unit>]) {
    let Some(first) = firers.first() else { return };
    let (section, reminder) = match Weapon::of(first) {
        _ if may_interdict(cx, first) => {
            ("5.6", "A mover halts if it is suppressed; otherwise it goes on at its new rate.")
        }
        Some(Weapon::Gun { .. }) => ("5.3", "The gun must see its target."),
        Some(Weapon::Mortar) if first.mortar == Some(MortarSize::Medium) => {
            ("9.1", "The target must be under observation.")
        }
        Some(Weapon::Mortar) => ("9.1", "Some friend must see the target."),
        _ => ("5.8", "An enemy who is charging comes first, then one within charge reach."),
    };
    cx.remind(section, reminder);
}

/// Infantry and MGs that did nothing in their go hold their fire (5.6).
pub fn reserve_if_idle(cx: &mut Cx, unit: &Unit) -> Result<(), Refusal> {
    let was_idle = !unit.has(&marker::MOVED) && !unit.has(&marker::FIRED) && !unit.is_helpless();
    if was_idle && matches!(unit.arm, Arm::Infantry | Arm::Mg) {
        cx.base_mut(&unit.id)?.mark(&marker::RESERVED);
    }
    Ok(())
}
