//! Section 8: strafing, bombing and flak.

use super::fire::{self, Shot, Weapon};
use super::prelude::*;
use super::{losses, spotting};

args! {
    struct StrafeArgs {
        plane: Id = Arg::piece(kind::UNIT, "The aircraft"),
        target: Id = fire::target_arg("What it attacks"),
        cover: Option<Cover> = fire::cover_arg(),
    }
}

args! {
    struct BombArgs {
        plane: Id = Arg::piece(kind::UNIT, "The aircraft"),
        target: Id = fire::target_arg("What it attacks"),
        cover: Option<Cover> = fire::cover_arg(),
        throw: Option<u32> = Arg::key("How many of its bomb dice; all if left out"),
    }
}

args! {
    struct FlakArgs {
        firers as "firer": Vec<Id> = Arg::piece(kind::UNIT, "Infantry and MGs that are attacked, or close by"),
        plane: Id = Arg::piece(kind::UNIT, "The aircraft"),
    }
}

pub fn verbs() -> Vec<Verb> {
    let attack = |name, help| {
        let spec = Spec::new(name, help).section("8").by(Authority::OwnerInGo);
        spec.count(HITS, "Hits that players counted, before any extra ones")
    };
    let strafe_spec = attack("strafe", "Makes one of an aircraft's strafing runs").key('p');
    let bomb_spec = attack("bomb", "Drops some of an aircraft's bombs").key('d');
    let flak_spec = Spec::new("flak", "Fires at an aircraft before it attacks")
        .section("8.1")
        .key('z')
        .interrupting()
        .by(Authority::Owner);
    vec![
        Verb::with_dialog(strafe_spec, strafe, suggest_strafe).offered(|world| offer_attack(world, Weapon::Strafing)),
        Verb::with_dialog(bomb_spec, bomb, suggest_bomb).offered(|world| offer_attack(world, Weapon::Bombs)),
        Verb::with_dialog(flak_spec, flak, suggest_flak).offered(offer_flak),
    ]
}

fn planes<'w>(world: &'w World) -> impl Iterator<Item = &'w Rc<Unit>> {
    units(world)
        .filter(|unit| unit.arm == Arm::Aircraft && !unit.command(world).is_some_and(|flight| flight.is_awaited()))
}

fn cannot_attack(plane: &Unit, weapon: Weapon) -> Option<Restriction> {
    Restriction::first([
        (plane.has(&marker::DRIVEN_OFF), "8.1", "has been driven off"),
        (weapon == Weapon::Strafing && plane.strafes == 0, "8", "has no strafing run left"),
        (weapon == Weapon::Bombs && plane.bombs == 0, "8", "has no bomb left"),
    ])
}

fn armed<'w>(world: &'w World, weapon: Weapon) -> impl Iterator<Item = &'w Rc<Unit>> {
    planes(world).filter(move |plane| cannot_attack(plane, weapon).is_none())
}

pub fn is_about_to_attack(world: &World, plane: &Unit) -> bool {
    let is_ready = plane.arm == Arm::Aircraft && !plane.has(&marker::FIRED) && !plane.has(&marker::DRIVEN_OFF);
    is_ready && world.is_acting(plane) && is_time_for(world, &[Phase::Guns])
}

fn offer_attack(world: &World, weapon: Weapon) -> Offer {
    let is_overhead = planes(world).next().is_some();
    offer_for(is_overhead, armed(world, weapon), "no aircraft can make this attack", |it| is_about_to_attack(world, it))
}

fn suggest_plane(world: &World, weapon: Weapon) -> Suggestion {
    likeliest(world, armed(world, weapon).sorted_by_key(|plane| plane.has(&marker::FIRED)))
}

fn suggest_strafe(dialog: &DialogCx, args: &StrafeArgs, param: ParamName) -> Suggestion {
    match (param, dialog.find::<Unit>(&args.plane)) {
        (StrafeArgs::plane, _) => suggest_plane(dialog, Weapon::Strafing),
        (StrafeArgs::target, Some(plane)) => fire::suggest_target(dialog, &plane, None),
        (StrafeArgs::cover, _) => fire::suggest_cover(dialog, Some(&args.target)),
        _ => Suggestion::default(),
    }
}

fn suggest_bomb(dialog: &DialogCx, args: &BombArgs, param: ParamName) -> Suggestion {
    match (param, dialog.find::<Unit>(&args.plane)) {
        (BombArgs::plane, _) => suggest_plane(dialog, Weapon::Bombs),
        (BombArgs::target, Some(plane)) => fire::suggest_target(dialog, &plane, None),
        (BombArgs::throw, Some(plane)) => counts(1, plane.bombs),
        (BombArgs::cover, _) => fire::suggest_cover(dialog, Some(&args.target)),
        _ => Suggestion::default(),
    }
}

fn plane(cx: &Cx, id: &Id) -> Result<Rc<Unit>, NotPlayed> {
    let plane = in_play::<Unit>(cx, id)?;
    if plane.arm == Arm::Aircraft { Ok(plane) } else { refuse("8", format_args!("{plane} is not an aircraft")) }
}

fn strafe(cx: &mut Cx, args: &StrafeArgs) -> Outcome {
    let plane = plane(cx, &args.plane)?;
    enforce(cx, &plane, cannot_attack(&plane, Weapon::Strafing))?;
    cx.edit::<Unit>(&plane.id)?.strafes = plane.strafes.saturating_sub(1);
    let shot = Shot::plain(&plane.id, Weapon::Strafing, cx.tables().weapons.aircraft.strafing_groups, None);
    attack(cx, &plane, shot, &args.target, args.cover)
}

fn bomb(cx: &mut Cx, args: &BombArgs) -> Outcome {
    let plane = plane(cx, &args.plane)?;
    enforce(cx, &plane, cannot_attack(&plane, Weapon::Bombs))?;
    let dice = args.throw.unwrap_or(plane.bombs);
    if dice == 0 {
        return refuse("8", "`throw` is at least 1");
    }
    if dice > plane.bombs && plane.bombs > 0 {
        cx.forbid("8", format_args!("{plane} has only {}", text::counted(plane.bombs, "bomb die", "bomb dice")))?;
    }
    cx.edit::<Unit>(&plane.id)?.bombs = plane.bombs.saturating_sub(dice);
    attack(cx, &plane, Shot::plain(&plane.id, Weapon::Bombs, dice, None), &args.target, args.cover)
}

fn attack<'t>(cx: &mut Cx<'t>, plane: &Unit, shot: Shot<'t>, target: &Id, cover: Option<Cover>) -> Outcome {
    spotting::give_away(cx, plane)?;
    check_go(cx, plane, &[Phase::Guns]);
    if plane.has(&marker::FIRED) {
        cx.warn("2", format_args!("{plane} has already attacked."));
    }
    let reach = cx.tables().weapons.flak.reach;
    cx.remind("8.1", format_args!("Flak comes first: infantry and MGs attacked, or within {reach}\"."));
    cx.base_mut(&plane.id)?.mark(&marker::FIRED);
    edit_units(cx, |unit| unit.has(&marker::FIRED_FLAK), |unit| unit.unmark(&marker::FIRED_FLAK))?;
    let mut shots = [shot];
    let targets = fire::targets(cx, std::slice::from_ref(target), cover, &mut shots)?;
    fire::resolve(cx, &mut shots, &targets)
}

pub fn end_go(cx: &mut Cx, unit: &Unit) -> Result<(), Refusal> {
    if unit.arm != Arm::Aircraft {
        return Ok(());
    }
    let goes = unit.goes.saturating_add(1);
    cx.edit::<Unit>(&unit.id)?.goes = goes;
    if goes >= cx.tables().weapons.aircraft.goes {
        about(cx, &unit.id, |cx| losses::remove(cx, "8", &unit.id, Status::Gone))?;
    }
    Ok(())
}

pub fn has_flak(unit: &Unit) -> bool {
    matches!(unit.arm, Arm::Infantry | Arm::Mg)
}

fn offer_flak(world: &World) -> Offer {
    offer_for(planes(world).next().is_some(), planes(world), "", |plane| is_about_to_attack(world, plane))
}

fn suggest_flak(world: &DialogCx, args: &FlakArgs, param: ParamName) -> Suggestion {
    if param == FlakArgs::plane {
        let firer = first_unit(world, &args.firers);
        return likeliest(world, planes(world).filter(|plane| firer.iter().all(|firer| firer.side != plane.side)));
    }
    let attacker = planes(world).min_by_key(|plane| !world.is_acting(plane)).and_then(|plane| plane.side.as_ref());
    among(units(world).filter(|unit| has_flak(unit) && !unit.is_helpless() && unit.side.as_ref() != attacker))
}

fn flak(cx: &mut Cx, args: &FlakArgs) -> Outcome {
    let plane = plane(cx, &args.plane)?;
    let firers: Vec<Rc<Unit>> = args.firers.iter().map(|id| in_play(cx, id)).try_collect()?;
    for unit in &firers {
        let restriction = Restriction::first([
            (!has_flak(unit), "8.1", "is neither infantry nor an MG"),
            (unit.side == plane.side, "8.1", "is on the aircraft's side"),
            (unit.is_helpless(), "10", "is in no state to fire"),
        ]);
        enforce(cx, unit, restriction)?;
    }
    if !cx.is_acting(&plane) {
        cx.warn("8.1", format_args!("{plane} is not about to attack."));
    } else if let Some(unit) = firers.iter().find(|unit| unit.has(&marker::FIRED_FLAK)) {
        cx.warn("8.1", format_args!("{unit} has already tried its flak."));
    }
    let table = &cx.tables().weapons.flak;
    for unit in &firers {
        spotting::give_away(cx, unit)?;
        cx.base_mut(&unit.id)?.mark(&marker::FIRED_FLAK);
        if !cx.test("8.1", "for flak", &unit.id, Die::D6.one().at_least(signed(table.hit_on)))? {
            continue;
        }
        let why = format!("{}+ drives it off, {}+ brings it down", table.driven_off_on, table.shot_down_on);
        let face = roll_for(cx, "8.1", "for its effect", &unit.id, Die::D6.one(), &why)?;
        if face >= table.shot_down_on {
            losses::remove(cx, "8.1", &plane.id, Status::Destroyed)?;
            cx.fact("result", "shot-down");
            return Ok(Then::Done);
        }
        if face >= table.driven_off_on {
            cx.place("8.1", &plane.id, &marker::DRIVEN_OFF, 1)?;
            cx.fact("result", "driven-off");
            return Ok(Then::Done);
        }
    }
    cx.explain("8.1", format_args!("{plane} comes on unharmed."));
    cx.fact("result", "missed");
    Ok(Then::Done)
}
