//! Section 5: fire at a target in sight, from the choice of firers to what it costs them.

use super::interdiction::{halt_movers, may_interdict, warn_unless_reserved};
use super::limits::{cannot_fire, out_of_sequence};
use super::ranges::RANGE_KEYS;
use super::scatter::{self, Sharing};
use super::volley::{refuse_a_count, resolve_among};
use super::{ON_TARGET, Shot, Weapon, ammunition, cover_arg, target_arg, targets};
use crate::engine::{PerRow, Typed};
use crate::systems::totw::prelude::*;
use crate::systems::totw::spotting;

args! {
    pub struct FireArgs {
        firers as "firer": Vec<Id> = Arg::piece(kind::UNIT, "Who fires"),
        targets as "target": Vec<Id> = target_arg("A unit, a blind, wire or a train; with several, each die is diced for"),
        range: PerRow<Range> = Arg::key("Inches, or for rifles and MGs the band").keys(RANGE_KEYS),
        cover: Option<Cover> = cover_arg(),
        moving: bool = Arg::key("The firer will move afterwards"),
        smoke: bool = Arg::key("The fire passes through smoke").advanced(),
        together: bool = scatter::together_arg(),
    }
}

pub fn fire(cx: &mut Cx, args: &FireArgs) -> Outcome {
    let firers: Vec<Rc<Unit>> = args.firers.iter().map(|id| in_play(cx, id)).try_collect()?;
    cx.warn_with("2", |world| out_of_sequence(world, &firers));
    shoot(cx, &firers, args)
}

pub fn interdict(cx: &mut Cx, args: &FireArgs) -> Outcome {
    let firers: Vec<Rc<Unit>> = args.firers.iter().map(|id| in_play(cx, id)).try_collect()?;
    warn_unless_reserved(cx, &firers);
    shoot(cx, &firers, args)
}

fn shoot(cx: &mut Cx, firers: &[Rc<Unit>], args: &FireArgs) -> Outcome {
    let mut shots = shots(cx, firers, args)?;
    remind(cx, firers);
    let targets = targets(cx, &args.targets, args.cover, &mut shots)?;
    let sharing = Sharing::of(cx, args.together);
    resolve_among(cx, &mut shots, &targets, sharing)?;
    if firers.iter().any(|unit| may_interdict(cx, unit)) {
        halt_movers(cx, &targets)?;
    }
    for firer in firers {
        mark_as_fired(cx, firer, args.moving)?;
    }
    Ok(Then::Done)
}

/// Each firer's shot, if it may fire. All are worked out before any die is rolled.
fn shots<'t>(cx: &mut Cx<'t>, firers: &[Rc<Unit>], args: &FireArgs) -> Result<Vec<Shot<'t>>, NotPlayed> {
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
    refuse_a_count(cx, &shots)?;
    if gives_only_hits(cx) {
        for shot in &mut shots {
            shot.aim.take_if(|aim| !aim.may_be_last);
        }
    }
    Ok(shots)
}

fn mark_as_fired(cx: &mut Cx, firer: &Unit, moving: bool) -> Result<(), Refusal> {
    ammunition::spend_sure_shot(cx, firer)?;
    let unit = cx.edit::<Unit>(&firer.id)?;
    unit.fired_moving = (moving || firer.has(&marker::MOVED)) && (firer.fired_moving || !firer.has(&marker::FIRED));
    unit.bursts = unit.bursts.saturating_sub(1);
    unit.mark(&marker::FIRED);
    unit.unmark(&marker::RESERVED);
    Ok(())
}

/// Players who count a gun's hits, and say nothing of its aim, have rolled that too.
fn gives_only_hits(cx: &Cx) -> bool {
    let hits = cx.given(HITS);
    let are_counted = !hits.is_empty() && hits.iter().all(|count| u32::from_value(count).is_some());
    are_counted && cx.given(ON_TARGET).is_empty() && !cx.gives_faces()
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
