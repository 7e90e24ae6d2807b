//! What follows when a unit loses figures: suppression (5.9), and its leaders' tests (11.1.2).

use smallvec::{SmallVec, smallvec};

use super::prelude::*;
use super::{command, trains, vehicles, works};

words! { enum Cause { Fire = "fire", Melee = "melee", Other = "other", Guns = "guns" } }

args! {
    struct LoseArgs {
        units as "unit": Vec<Id> = Arg::piece(&["unit", "feature"], "Who takes the loss"),
        amount: u32 = Arg::word("Figures or points lost by each"),
        cause: Cause = Arg::key("Fire suppresses; guns also bring down heavy buildings").optional(),
    }
}

pub fn verbs() -> Vec<Verb> {
    let spec = Spec::new("lose", "Records losses worked out by hand, with all their consequences")
        .section("5.9")
        .key('x')
        .interrupting()
        .by(Authority::Owner)
        .story(Story::Effect);
    vec![Verb::with_dialog(spec, lose, suggest_lose).offered(|_| Offer::Timely)]
}

fn suggest_lose(world: &DialogCx, _: &LoseArgs, param: ParamName) -> Suggestion {
    match param {
        LoseArgs::units => {
            let mut picks = among(units(world).sorted_by_key(|unit| unit.side == world.turn_state().side));
            picks.picks.extend(among(world.all::<Feature>().filter(|feature| feature.strength > 0)).picks);
            picks
        }
        LoseArgs::cause => Suggestion::default().starting_at(Some(Cause::Fire)),
        _ => Suggestion::default(),
    }
}

fn lose(cx: &mut Cx, args: &LoseArgs) -> Outcome {
    args.units.iter().try_for_each(|id| cx.require_active(cx.base(id)?))?;
    let lost =
        args.units.iter().map(|id| lose_by_hand(cx, id, args.amount, args.cause)).fold_ok(0, u32::saturating_add)?;
    cx.fact("lost", lost);
    Ok(Then::Done)
}

fn lose_by_hand(cx: &mut Cx, id: &Id, loss: u32, cause: Cause) -> Result<u32, NotPlayed> {
    Ok(match (cx.find::<Unit>(id), cause) {
        (None, _) => works::damage(cx, id, loss)?,
        (Some(unit), Cause::Fire | Cause::Guns) if unit.arm.is_armour() => vehicles::take_hits(cx, id, loss)?,
        (Some(unit), Cause::Fire | Cause::Guns) if unit.arm.is_on_rails() => trains::lose_points(cx, &unit, loss)?,
        (Some(unit), Cause::Fire) if unit.arm.is_troops() => to_fire(cx, id, loss, 0)?,
        (Some(unit), Cause::Guns) if unit.arm.is_troops() => to_fire(cx, id, loss, loss)?,
        _ => casualties(cx, "", id, loss)?,
    })
}

/// Takes figures or points off a unit, with no leader test; returns how many came off.
pub fn reduce(cx: &mut Cx, section: &str, id: &Id, loss: u32) -> Result<u32, Refusal> {
    let lost = take_off(cx, section, id, loss)?;
    leave_if_gone(cx, id)?;
    Ok(lost)
}

/// As [`reduce`], with the tests of its leaders.
pub fn casualties(cx: &mut Cx, section: &str, id: &Id, loss: u32) -> Result<u32, NotPlayed> {
    let lost = take_off(cx, section, id, loss)?;
    if lost > 0 {
        let unit = cx.get::<Unit>(id)?;
        if unit.arm.is_troops() {
            unit.leaders.iter().try_for_each(|leader| test_leader(cx, leader, lost))?;
        }
        if !unit.is_active() {
            leave_if_gone(cx, id)?;
        }
    }
    Ok(lost)
}

fn take_off(cx: &mut Cx, section: &str, id: &Id, loss: u32) -> Result<u32, Refusal> {
    if loss == 0 || cx.get::<Unit>(id)?.arm.is_troops() {
        return cx.take_off(section, id, loss);
    }
    let vehicle = cx.base_mut(id)?;
    let (lost, left) = (vehicle.reduce(loss), vehicle.strength);
    if lost > 0 {
        let outcome = if left == 0 { "it is destroyed".to_owned() } else { format!("{left} left") };
        cx.instruct(section, format_args!("{id} loses {}: {outcome}.", text::counted(lost, "point", "points")));
    }
    Ok(lost)
}

/// Troops' losses to fire, of which up to `by_guns` are to guns.
pub fn to_fire(cx: &mut Cx, id: &Id, loss: u32, by_guns: u32) -> Result<u32, NotPlayed> {
    let lost = casualties(cx, "5.1", id, loss)?;
    if lost == 0 {
        return Ok(0);
    }
    works::shake_building(cx, id, lost, by_guns.min(lost))?;
    let limit = cx.tables().fire.suppressing_losses;
    let unit = cx.edit::<Unit>(id)?;
    unit.lost_to_fire = unit.lost_to_fire.saturating_add(lost);
    if unit.is_active() && unit.lost_to_fire >= limit {
        unit.lost_to_fire = 0;
        cx.place("5.9", id, &marker::SUPPRESSED, 1)?;
    }
    Ok(lost)
}

fn test_leader(cx: &mut Cx, id: &Id, lost: u32) -> Result<(), NotPlayed> {
    let Some(leader) = cx.find::<Leader>(id).filter(|leader| leader.is_active()) else { return Ok(()) };
    let periods = &cx.tables().periods;
    let mut why = Modifiers::default();
    why.add_if(leader.role == Role::Adviser, &periods.spain.adviser_test);
    why.add_if(leader.role == Role::Specialist, &periods.russia.specialist_test);
    let dice = Die::D10.one().at_least(signed(lost) + 1 - why.total());
    if roll_for(cx, "11.1.2", "to survive", id, dice, &why)? == 0 {
        cx.instruct("11.1.2", format_args!("{} is killed: take him off.", leader.title()));
        cx.base_mut(id)?.status = Status::Dead;
        command::detach(cx, id)?;
    }
    Ok(())
}

/// Takes a whole unit out of play, with no leader test.
pub fn remove(cx: &mut Cx, section: &str, id: &Id, status: Status) -> Result<(), Refusal> {
    let unit = cx.base_mut(id)?;
    unit.status = status;
    if !matches!(status, Status::Captured | Status::Gone) {
        unit.strength = 0;
    }
    cx.instruct(section, format_args!("{id} is {status}: take it off."));
    leave_if_gone(cx, id)
}

/// The leaders and passengers of a unit that is out of play are on their own.
fn leave_if_gone(cx: &mut Cx, id: &Id) -> Result<(), Refusal> {
    let unit = cx.get::<Unit>(id)?;
    if unit.is_active() {
        return Ok(());
    }
    for leader in &unit.leaders {
        cx.edit::<Leader>(leader)?.with.retain(|with| with != id);
        cx.edit::<Unit>(id)?.leaders.clear();
    }
    if unit.arm == Arm::Carriage && unit.status == Status::Destroyed {
        cx.remind("Trains", format_args!("The wreck of {id} blocks the line, and anyone aboard gets down."));
        edit_units(cx, |unit| unit.aboard.as_ref() == Some(id), |unit| unit.aboard = None)?;
    }
    Ok(())
}

/// Each unit's share of a loss that falls on them one at a time, in rotation.
pub fn in_rotation(units: &[Rc<Unit>], loss: u32) -> SmallVec<[u32; 4]> {
    if let [only] = units {
        return smallvec![loss.min(only.strength)];
    }
    let mut shares: SmallVec<[u32; 4]> = units.iter().map(|_| 0).collect();
    let mut left = loss;
    while left > 0 {
        let before = left;
        for (share, unit) in shares.iter_mut().zip(units) {
            if left > 0 && *share < unit.strength {
                (*share, left) = (*share + 1, left - 1);
            }
        }
        if left == before {
            break;
        }
    }
    shares
}
