//! Hits on a train, its passengers and its engine, and crashes.

use super::{stop, trains};
use crate::systems::totw::fire::{self, Shot, Target, Weapon};
use crate::systems::totw::prelude::*;
use crate::systems::totw::{losses, vehicles};

words! { enum Obstacle { Barricade = "barricade", Train = "train", Vehicle = "vehicle" } }

args! {
    struct CrashArgs {
        train: Id = Arg::piece(kind::COMMAND, "The train"),
        into: Obstacle = Arg::key("What is on the line"),
        other: Option<Id> = Arg::key("The other train, or the unit on the line").of(Kind::Piece(&["command", "unit"])).target(),
    }
}

args! {
    struct BlastArgs {
        unit: Id = Arg::piece(kind::UNIT, "The unit"),
    }
}

pub fn verbs() -> [Verb; 2] {
    let crash_spec =
        Spec::new("crash", "Runs a train into something, which it never does on purpose").section("Trains");
    let blast_spec = Spec::new("blast", "Rolls for a unit beside an engine whose boiler has burst")
        .section("Trains")
        .by(Authority::Owner)
        .count(HITS, "The hit, if players counted it");
    [
        Verb::with_dialog(crash_spec, crash, suggest_crash)
            .offered(|world| Offer::shown_if(trains(world).next().is_some())),
        Verb::with_dialog(blast_spec, blast, suggest_blast).offered(offer_blast),
    ]
}

/// Hits on an engine or carriage. Returns the points and figures lost.
pub fn take_hits(cx: &mut Cx, id: &Id, hits: u32) -> Result<u32, NotPlayed> {
    let (carriage, table) = (cx.get::<Unit>(id)?, &cx.tables().vehicles.trains);
    let passengers = carriage.passengers(cx).cloned().collect_vec();
    let (on_carriage, on_passengers) = if hits == 0 || passengers.is_empty() {
        (hits, 0)
    } else if carriage.open {
        let through = Die::D6.times(hits).at_least(signed(table.open_carriage_hit) + 1);
        let through = cx.throw("Trains", "for hits on passengers", id, through)?;
        (hits - through, through)
    } else {
        let through = Die::D6.times(hits).at_most(signed(table.closed_passenger_hit));
        (hits, cx.throw("Trains", "for hits on passengers", id, through)?)
    };
    let mut lost = lose_points(cx, &carriage, on_carriage)?;
    for (unit, share) in passengers.iter().zip(losses::in_rotation(&passengers, on_passengers)) {
        lost += about(cx, &unit.id, |cx| losses::to_fire(cx, &unit.id, share, 0))?;
    }
    Ok(lost)
}

/// Takes points that fire has cost an engine or carriage, and rolls for what they do to an engine.
pub fn lose_points(cx: &mut Cx, carriage: &Unit, loss: u32) -> Result<u32, NotPlayed> {
    let id = &carriage.id;
    let points = losses::reduce(cx, "Trains", id, loss)?;
    if let Some(train) = carriage.train(cx).filter(|_| carriage.arm == Arm::Engine && points > 0) {
        if cx.base(id)?.is_active() {
            damage_engine(cx, &train, id)?;
        }
        if !cx.base(id)?.is_active() {
            stop(cx, &train.id)?;
        }
    }
    Ok(points)
}

fn damage_engine(cx: &mut Cx, train: &Command, engine: &Id) -> Result<(), NotPlayed> {
    let low_roll = |cx: &mut Cx, purpose| cx.test("Trains", purpose, engine, Die::D6.one().at_most(3));
    // A marker on a blind would tell everyone that it hides a train.
    let place = |cx: &mut Cx, marker: &MarkerSpec, amount| {
        cx.place("Trains", &train.id, &MarkerSpec { secret: train.sight != Sight::Seen, ..marker.clone() }, amount)
    };
    match vehicles::roll_for_a_double(cx, "Trains", "for damage, on a double", engine)? {
        Some(1) => {
            let is_ahead = low_roll(cx, "for the cut to be ahead")?;
            place(cx, if is_ahead { &marker::TRACK_CUT_AHEAD } else { &marker::TRACK_CUT_BEHIND }, 1)?;
        }
        Some(face @ 2..=4) => {
            let left = train.speed_dice.unwrap_or(0).saturating_sub(if face == 2 { 1 } else { 2 });
            cx.edit::<Command>(&train.id)?.speed_dice = Some(left);
            cx.explain("Trains", format_args!("{train} loses steam: it moves with {left} dice at most."));
        }
        Some(5) if low_roll(cx, "for the brakes to jam, not fail")? => {
            let turns = cx.throw("Trains", "for turns halted", engine, Die::D6.one())?;
            place(cx, &marker::BRAKING, turns)?;
        }
        Some(5) => place(cx, &marker::RUNAWAY, 1)?,
        Some(6) => {
            losses::remove(cx, "Trains", engine, Status::Destroyed)?;
            cx.base_mut(engine)?.mark(&marker::BOILER_BURST);
            let reach = cx.tables().vehicles.trains.blast_reach;
            cx.remind("Trains", format_args!("The boiler bursts: use `blast` on each unit within {reach}\"."));
        }
        _ => {}
    }
    Ok(())
}

fn engines<'w>(world: &'w World) -> impl Iterator<Item = &'w Rc<Unit>> {
    world.all::<Unit>().filter(|unit| unit.arm == Arm::Engine)
}

fn offer_blast(world: &World) -> Offer {
    offer_for(engines(world).next().is_some(), engines(world), "", |engine| engine.has(&marker::BOILER_BURST))
}

fn suggest_blast(world: &DialogCx, _: &BlastArgs, _: ParamName) -> Suggestion {
    let exposed = units(world).filter(|unit| unit.is_on_the_ground());
    among(exposed.sorted_by_key(|unit| !unit.arm.is_on_rails() && unit.aboard.is_none()))
}

fn blast(cx: &mut Cx, args: &BlastArgs) -> Outcome {
    let unit = in_play::<Unit>(cx, &args.unit)?;
    if unit.arm == Arm::Aircraft {
        return refuse("Trains", format_args!("{unit} is out of its reach"));
    }
    if !engines(cx).any(|engine| engine.has(&marker::BOILER_BURST) && !cx.is_hidden(engine)) {
        cx.warn("Trains", "No boiler has burst in this turn.");
    }
    let target = Target::unit(cx, &unit);
    fire::resolve(cx, &mut [Shot::plain(&Id::new("boiler"), Weapon::Blast, 1, Some(Band::Effective))], &[target])
}

fn suggest_crash(world: &DialogCx, args: &CrashArgs, param: ParamName) -> Suggestion {
    match (param, args.into) {
        (CrashArgs::train, _) => likeliest(world, trains(world)),
        (CrashArgs::other, Obstacle::Barricade) => irrelevant(),
        (CrashArgs::other, Obstacle::Train) => among(trains(world).filter(|other| other.id != args.train)),
        (CrashArgs::other, Obstacle::Vehicle) => {
            among(units(world).filter(|unit| unit.arm == Arm::Gun || unit.arm.is_armour() || unit.arm.is_truck()))
        }
        _ => Suggestion::default(),
    }
}

fn train_named(cx: &Cx, id: &Id) -> Result<Rc<Command>, NotPlayed> {
    let train = cx.find::<Command>(id).filter(|train| train.is_train() && train.sight == Sight::Seen);
    train.map_or_else(|| refuse("Trains", format_args!("{id} is not a train in plain sight")), Ok)
}

fn crash(cx: &mut Cx, args: &CrashArgs) -> Outcome {
    let train = train_named(cx, &args.train)?;
    let other = args.other.as_ref().filter(|other| **other != train.id);
    let result = match args.into {
        Obstacle::Train => {
            for id in [&train.id].into_iter().chain(other) {
                train_named(cx, id)?;
                derail(cx, id)?;
                cx.place("Trains", id, &marker::ABANDONED, 1)?;
            }
            "derailed"
        }
        Obstacle::Vehicle => {
            run_down(cx, other)?;
            "through"
        }
        Obstacle::Barricade => hit_barricade(cx, &train)?,
    };
    cx.fact("result", result);
    Ok(Then::Done)
}

fn derail(cx: &mut Cx, id: &Id) -> Result<(), Refusal> {
    stop(cx, id)?;
    cx.base_mut(id)?.unmark(&marker::RUNAWAY);
    cx.place("Trains", id, &marker::DERAILED, 1)
}

fn run_down(cx: &mut Cx, victim: Option<&Id>) -> Result<(), Refusal> {
    match victim.map(|id| in_play::<Unit>(cx, id)).transpose()? {
        Some(unit) if unit.arm == Arm::Gun || unit.arm.is_vehicle() => {
            losses::remove(cx, "Trains", &unit.id, Status::Destroyed)?
        }
        Some(unit) => cx.explain("Trains", format_args!("{unit} jumps clear.")),
        None => {
            cx.remind("Trains", "A gun or vehicle on the line is destroyed (name it in other=); troops jump clear.")
        }
    }
    Ok(())
}

fn hit_barricade(cx: &mut Cx, train: &Command) -> Result<&'static str, NotPlayed> {
    let table = &cx.tables().vehicles.trains;
    let why = format!("up to {} it is derailed, up to {} halted", table.derailed_up_to, table.halted_up_to);
    let face = roll_for(cx, "Trains", "at the barricade", &train.id, Die::D6.one(), &why)?;
    if face <= table.derailed_up_to {
        derail(cx, &train.id)?;
        return Ok("derailed");
    }
    if face > table.halted_up_to {
        cx.instruct("Trains", format_args!("{train} smashes through: take the barricade off."));
        return Ok("through");
    }
    let inches = cx.throw("Trains", "to come to a halt", &train.id, table.halts_within)?;
    stop(cx, &train.id)?;
    cx.instruct("Trains", format_args!("{train} halts within {inches}\"."));
    cx.fact("inches", inches);
    Ok("halted")
}
