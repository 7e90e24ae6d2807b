//! Direct fire and interdiction: who may shoot, and what it costs them (5, 5.6, 5.8).

use super::{Shot, Weapon, ammunition, dialog, resolve, silence, target_param, targets};
use crate::engine::Typed;
use crate::systems::totw::prelude::*;
use crate::systems::totw::sequence::out_of_turn;
use crate::systems::totw::spotting;

pub fn verbs() -> [Verb; 2] {
    let spec = |name, help| {
        Spec::new(name, help)
            .param(Param::piece("firer", kind::UNIT, "Who fires").list())
            .param(target_param("A unit, a blind, wire or a train; with several, each die is diced for").list())
            .param(Param::key::<Range>("range", "Inches, or for rifles and MGs the band").required().per_row())
            .param(Param::key::<Cover>("cover", "The target's cover, remembered until it moves"))
            .param(Param::key::<bool>("moving", "The firer will move afterwards"))
            .param(Param::key::<bool>("smoke", "The fire passes through smoke").advanced())
            .param(Param::count("hits", "Hits that players counted, before any doubling"))
            .param(Param::count("on-target", "A gun's aiming dice that players counted as on target"))
    };
    [
        Verb::new(
            spec("fire", "Fires rifles, MGs, guns and other weapons at a target in sight").section("5").key('f'),
            fire,
        )
        .offered(dialog::offer_fire)
        .suggesting(dialog::suggest_fire),
        Verb::new(
            spec("interdict", "Uses reserved fire during the enemy's go").section("5.6").key('i').interrupting(),
            fire,
        )
        .offered(dialog::offer_interdict)
        .suggesting(dialog::suggest_interdict),
    ]
}

fn fire(cx: &mut Cx, args: &Args) -> Outcome {
    let firers: Vec<Rc<Unit>> = args.ids("firer").map(|id| in_play(cx, id)).try_collect()?;
    let moving = args.flag("moving");
    let mut shots = Vec::new();
    for (row, unit) in firers.iter().enumerate() {
        let Some(weapon) = Weapon::of(unit) else {
            let hint = if unit.arm == Arm::Aircraft { "uses `strafe` or `bomb`" } else { "cannot fire" };
            return refuse("5", format_args!("{unit} {hint}"));
        };
        spotting::give_away(cx, unit)?;
        enforce(cx, unit, cannot_fire(cx, unit, moving))?;
        let range = args.for_row("range", row).ok_or_else(|| Refusal::new("`range` is missing"))?;
        let mut shot = Shot::by(cx, unit, weapon, range, moving)?;
        shot.own.add_if(args.flag("smoke"), &cx.tables().fire.modifiers.smoke);
        shots.push(shot);
    }
    ammunition::refuse_a_count(args, &shots)?;
    if gives_only_hits(args) {
        for shot in &mut shots {
            shot.aim.take_if(|aim| !aim.may_be_last);
        }
    }
    if cx.explains() {
        advise(cx, &firers);
    }
    let targets = targets(cx, args, &mut shots)?;
    // Only what everyone knows may be remembered for the next dialog.
    let known =
        args.ids("target").next().and_then(|id| cx.piece(id)).filter(|it| it.alias().is_some() || !cx.is_hidden(it));
    let known = known.map(|target| target.handle().clone());
    resolve(cx, &mut shots, &targets)?;
    for (row, firer) in firers.iter().enumerate() {
        ammunition::spend_sure_shot(cx, firer)?;
        let unit = cx.edit::<Unit>(&firer.id)?;
        unit.fired_moving = (moving || firer.has(&marker::MOVED)) && (firer.fired_moving || !firer.has(&marker::FIRED));
        (unit.last_target, unit.last_range) = (known.clone(), args.for_row("range", row));
        unit.bursts = unit.bursts.saturating_sub(1);
        unit.mark(&marker::FIRED);
        unit.unmark(&marker::RESERVED);
    }
    Ok(Then::Done)
}

/// Players who count a gun's hits, and say nothing of its aim, have rolled that too.
fn gives_only_hits(args: &Args) -> bool {
    let hits = args.value("hits").items();
    let are_counted = !hits.is_empty() && hits.iter().all(|count| u32::from_value(count).is_some());
    are_counted && args.value("on-target").items().is_empty() && args.faces().is_empty()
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

fn advise(cx: &mut Cx, firers: &[Rc<Unit>]) {
    let in_turn = || firers.iter().filter(|unit| !may_interdict(cx, unit));
    let out_of_sequence = in_turn().find_map(|unit| out_of_turn(cx, unit, phases_of(unit)));
    let second_shot =
        || in_turn().find(|unit| unit.has(&marker::FIRED)).map(|unit| format!("{unit} has already fired."));
    if let Some(warning) = out_of_sequence.or_else(second_shot) {
        cx.warn("2", warning);
    }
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
