//! Section 8: strafing, bombing and flak.

use super::fire::{self, Shot, Weapon};
use super::prelude::*;
use super::{losses, spotting};

pub fn verbs() -> Vec<Verb> {
    let attack = |name, help| {
        Spec::new(name, help)
            .section("8")
            .param(Param::piece("plane", kind::UNIT, "The aircraft"))
            .param(fire::target_param("What it attacks"))
            .param(Param::key::<Cover>("cover", "The target's cover, remembered until it moves"))
            .param(Param::count("hits", "Hits that players counted, before any extra ones"))
    };
    let strafe_spec = attack("strafe", "Makes one of an aircraft's strafing runs").key('p');
    let bomb_spec = attack("bomb", "Drops some of an aircraft's bombs")
        .key('d')
        .param(Param::key::<u32>("throw", "How many of its bomb dice; all if left out"));
    let flak_spec = Spec::new("flak", "Fires at an aircraft before it attacks")
        .section("8.1")
        .key('z')
        .param(Param::piece("firer", kind::UNIT, "Infantry and MGs that are attacked, or close by").list())
        .param(Param::piece("plane", kind::UNIT, "The aircraft"));
    vec![
        Verb::new(strafe_spec, strafe)
            .offered(|world| offer_attack(world, Weapon::Strafing))
            .suggesting(|world, args, param| suggest_attack(world, args, param, Weapon::Strafing)),
        Verb::new(bomb_spec, bomb)
            .offered(|world| offer_attack(world, Weapon::Bombs))
            .suggesting(|world, args, param| suggest_attack(world, args, param, Weapon::Bombs)),
        Verb::new(flak_spec, flak).offered(offer_flak).suggesting(suggest_flak),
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

fn suggest_attack(world: &World, args: &Args, param: &str, weapon: Weapon) -> Suggestion {
    match (param, world.drafted::<Unit>(args, "plane")) {
        ("plane", _) => likeliest(world, armed(world, weapon).sorted_by_key(|plane| plane.has(&marker::FIRED))),
        ("target", Some(plane)) => fire::suggest_target(world, &plane),
        ("throw", Some(plane)) => counts(1, plane.bombs),
        ("cover", _) => fire::suggest_cover(world, args),
        _ => Suggestion::default(),
    }
}

fn plane(cx: &Cx, args: &Args) -> Result<Rc<Unit>, NotPlayed> {
    let plane = named::<Unit>(cx, args, "plane")?;
    if plane.arm == Arm::Aircraft { Ok(plane) } else { refuse("8", format_args!("{plane} is not an aircraft")) }
}

fn strafe(cx: &mut Cx, args: &Args) -> Outcome {
    let plane = plane(cx, args)?;
    enforce(cx, &plane, cannot_attack(&plane, Weapon::Strafing))?;
    cx.edit::<Unit>(&plane.id)?.strafes = plane.strafes.saturating_sub(1);
    attack(cx, args, &plane, Weapon::Strafing, cx.tables().weapons.aircraft.strafing_groups)
}

fn bomb(cx: &mut Cx, args: &Args) -> Outcome {
    let plane = plane(cx, args)?;
    enforce(cx, &plane, cannot_attack(&plane, Weapon::Bombs))?;
    let dice = args.get("throw").unwrap_or(plane.bombs);
    if dice == 0 {
        return refuse("8", "`throw` is at least 1");
    }
    if dice > plane.bombs && plane.bombs > 0 {
        cx.forbid("8", format_args!("{plane} has only {}", text::counted(plane.bombs, "bomb die", "bomb dice")))?;
    }
    cx.edit::<Unit>(&plane.id)?.bombs = plane.bombs.saturating_sub(dice);
    attack(cx, args, &plane, Weapon::Bombs, dice)
}

fn attack(cx: &mut Cx, args: &Args, plane: &Unit, weapon: Weapon, groups: u32) -> Outcome {
    spotting::give_away(cx, plane)?;
    check_go(cx, plane, &[Phase::Guns]);
    if plane.has(&marker::FIRED) {
        cx.warn("2", format_args!("{plane} has already attacked."));
    }
    let reach = cx.tables().weapons.flak.reach;
    cx.remind("8.1", format_args!("Flak comes first: infantry and MGs attacked, or within {reach}\"."));
    cx.base_mut(&plane.id)?.mark(&marker::FIRED);
    let mut shots = [Shot::plain(&plane.id, weapon, groups, None)];
    let targets = fire::targets(cx, args, &mut shots)?;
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

fn has_flak(unit: &Unit) -> bool {
    matches!(unit.arm, Arm::Infantry | Arm::Mg)
}

fn offer_flak(world: &World) -> Offer {
    offer_for(planes(world).next().is_some(), planes(world), "", |plane| is_about_to_attack(world, plane))
}

fn suggest_flak(world: &World, args: &Args, param: &str) -> Suggestion {
    if param == "plane" {
        let firer = world.drafted::<Unit>(args, "firer");
        return likeliest(world, planes(world).filter(|plane| firer.iter().all(|firer| firer.side != plane.side)));
    }
    let attacker = planes(world).min_by_key(|plane| !world.is_acting(plane)).and_then(|plane| plane.side.as_ref());
    among(units(world).filter(|unit| has_flak(unit) && !unit.is_helpless() && unit.side.as_ref() != attacker))
}

fn flak(cx: &mut Cx, args: &Args) -> Outcome {
    let plane = plane(cx, args)?;
    let firers: Vec<Rc<Unit>> = args.ids("firer").map(|id| in_play(cx, id)).try_collect()?;
    for unit in &firers {
        let restriction = Restriction::first([
            (!has_flak(unit), "8.1", "is neither infantry nor an MG"),
            (unit.side == plane.side, "8.1", "is on the aircraft's side"),
            (unit.is_helpless(), "10", "is in no state to fire"),
        ]);
        enforce(cx, unit, restriction)?;
    }
    let table = &cx.tables().weapons.flak;
    for unit in &firers {
        spotting::give_away(cx, unit)?;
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
