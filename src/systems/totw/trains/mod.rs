//! Armoured trains: how they move, and what is done to them by hand.

mod damage;

use super::movement::MoveArgs;
pub use damage::{lose_points, take_hits};

use super::prelude::*;
use super::vehicles;

args! {
    struct UncoupleArgs {
        carriage: Id = Arg::piece(kind::UNIT, "The carriage"),
        under_fire as "under-fire": bool = Arg::key("The work is done under fire"),
    }
}

pub fn verbs() -> Vec<Verb> {
    let spec = Spec::new("uncouple", "Parts a carriage from a train that stands for a turn")
        .section("Trains")
        .by(Authority::OwnerInGo);
    let offer = |world: &World| Offer::shown_if(coupled(world).next().is_some());
    [Verb::with_dialog(spec, uncouple, suggest_uncouple).offered(offer)].into_iter().chain(damage::verbs()).collect()
}

fn suggest_uncouple(dialog: &DialogCx, _: &UncoupleArgs, param: ParamName) -> Suggestion {
    if param == UncoupleArgs::carriage { likeliest(dialog, coupled(dialog)) } else { Suggestion::default() }
}

fn trains<'w>(world: &'w World) -> impl Iterator<Item = &'w Rc<Command>> {
    commands(world).filter(|command| command.is_train() && command.sight == Sight::Seen)
}

/// A train's engine and carriages that are whole and still coupled.
pub fn carriages<'w>(world: &'w World, train: &'w Command) -> impl Iterator<Item = &'w Rc<Unit>> {
    train.units(world).filter(|unit| unit.arm.is_on_rails() && !unit.has(&marker::UNCOUPLED))
}

/// Wrecks too: they are what a crew most wants to be rid of.
fn coupled<'w>(world: &'w World) -> impl Iterator<Item = &'w Rc<Unit>> {
    world.all::<Unit>().filter(|unit| unit.arm == Arm::Carriage && !unit.has(&marker::UNCOUPLED))
}

/// The fewest and the most dice that it may move with now.
pub fn speeds(world: &World, train: &Command) -> (u32, u32) {
    let change = world.tables().vehicles.trains.speed_change;
    let most = train.speed.saturating_add(change).min(train.speed_dice.unwrap_or(0));
    if train.has(&marker::RUNAWAY) {
        (train.speed, train.speed)
    } else {
        (train.speed.saturating_sub(change).min(most), most)
    }
}

pub fn cannot_run(world: &World, train: &Command) -> Option<Restriction> {
    let is_aboard = |unit: &&Rc<Unit>| unit.train(world).is_some_and(|its| its.id == train.id);
    let has_fired = units(world).filter(|unit| unit.has(&marker::FIRED)).any(|unit| is_aboard(&unit));
    Restriction::first([
        (train.has(&marker::DERAILED), "Trains", "is derailed"),
        (!carriages(world, train).any(|unit| unit.arm == Arm::Engine), "Trains", "has no engine"),
        (train.has(&marker::HALTED), "Trains", "is halted"),
        (has_fired, "Trains", "has fired, and so must stand"),
    ])
}

pub fn move_train(cx: &mut Cx, train: &Command, args: &MoveArgs) -> Result<Inches, NotPlayed> {
    let (least, most) = speeds(cx, train);
    let Some(dice) = args.throw else {
        return refuse("Trains", format_args!("a train's move needs throw=N: from {least} to {most} dice"));
    };
    let restriction = cannot_run(cx, train);
    enforce(cx, train, restriction.filter(|_| dice > 0))?;
    if restriction.is_none() && !(least..=most).contains(&dice) {
        cx.forbid("Trains", format_args!("{train} can move with {least} to {most} dice in this turn"))?;
    }
    let slowed = carriages(cx, train).map(|unit| unit.amount(&marker::SLOWED)).max().unwrap_or(0);
    let thrown = Inches::from(cx.throw("Trains", "to move", &train.id, Die::Average.times(dice))?);
    let percent = 100 + if train.order == Order::Retire { cx.tables().movement.retire_percent } else { 0 };
    let inches = (thrown.scaled(percent, 100) - slowed.into()).max(Inches::ZERO);
    cx.instruct("Trains", format_args!("Move {train} {inches}\"."));
    let moved = cx.edit::<Command>(&train.id)?;
    (moved.speed, moved.pace) = (dice, inches);
    moved.mark(&marker::MOVED);
    cx.head_for(&train.id, args.to.as_ref(), inches)?;
    apply_brakes(cx, train)?;
    Ok(inches)
}

/// Jammed brakes stop a train after its one more move.
fn apply_brakes(cx: &mut Cx, train: &Command) -> Result<(), Refusal> {
    let turns = train.amount(&marker::BRAKING);
    if turns > 0 {
        cx.base_mut(&train.id)?.unmark(&marker::BRAKING);
        cx.place_for("Trains", &train.id, &marker::HALTED, 1, Ends::AfterGoes(turns))?;
    }
    Ok(())
}

fn stop(cx: &mut Cx, id: &Id) -> Result<(), Refusal> {
    let train = cx.edit::<Command>(id)?;
    (train.speed, train.pace) = (0, Inches::ZERO);
    Ok(())
}

pub fn begin_go(cx: &mut Cx, train: &Command) -> Result<(), Refusal> {
    vehicles::list_repair(cx, train);
    if cannot_run(cx, train).is_some() {
        return stop(cx, &train.id);
    }
    if let (least @ 1.., most) = speeds(cx, train) {
        cx.remind("Trains", format_args!("{train} cannot stop: it must move with {least} to {most} dice."));
    }
    Ok(())
}

/// A train that was not moved has stood.
pub fn end_go(cx: &mut Cx, train: &Command) -> Result<(), Refusal> {
    if train.has(&marker::MOVED) || train.has(&marker::RUNAWAY) {
        return Ok(());
    }
    stop(cx, &train.id)?;
    about(cx, &train.id, |cx| apply_brakes(cx, train))
}

fn uncouple(cx: &mut Cx, args: &UncoupleArgs) -> Outcome {
    let carriage = cx.get::<Unit>(&args.carriage)?;
    let Some(train) = carriage.train(cx).filter(|_| carriage.arm == Arm::Carriage) else {
        return refuse("Trains", format_args!("{carriage} is not a carriage of any train"));
    };
    enforce(cx, &train, Restriction::first([(train.speed > 0, "Trains", "must stand for a turn to uncouple")]))?;
    check_go(cx, &train, &[Phase::Movement, Phase::Guns]);
    let dice = Die::D6.one().at_least(signed(cx.tables().vehicles.trains.uncouples_on));
    let is_under_fire = args.under_fire || cx.gives_faces();
    let is_free = !is_under_fire || cx.test("Trains", "to uncouple", &carriage.id, dice)?;
    if is_free {
        cx.place("Trains", &carriage.id, &marker::UNCOUPLED, 1)?;
    }
    cx.base_mut(&train.id)?.mark(&marker::MOVED);
    cx.fact("result", if is_free { "uncoupled" } else { "failed" });
    Ok(Then::Done)
}
