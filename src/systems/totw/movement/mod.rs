//! Section 6: moving blinds, units and leaders, and keeping control.

mod blinds;
mod control;
mod dialog;
mod rate;

pub use blinds::refill_impetus;
pub use control::{control_needs, drop_needless_tests, list_control_test};
pub use rate::{Route, cannot_move, hurry_or_hinder, needs_escort, rate};

use super::prelude::*;
use super::sequence::out_of_turn;
use super::{trains, vehicles, works};

args! {
    pub struct MoveArgs {
        who: Vec<Id> = Arg::piece(&["unit", "command", BLIND, "leader"], "Who moves"),
        to: Option<Id> = crate::battle::heading_arg(),
        going: Going = Arg::key("The worst going met").keys(dialog::GOING_KEYS).optional(),
        with: Option<Id> = Arg::key("The company that an MG goes with").of(Kind::Piece(kind::UNIT)),
        cover: Option<Cover> = Arg::key("The cover in which it ends").keys(COVER_KEYS),
        base: Option<BlindBase> = Arg::key("A blind's new base, for one point").keys("nabc"),
        open: Option<u32> = Arg::key("A blind's points spent in the open"),
        bad: Option<u32> = Arg::key("A blind's points spent in bad going"),
        throw: Option<u32> = Arg::key("How many dice a vehicle or train throws"),
        into: Option<Id> = Arg::key("The building or carriage that it enters").of(Kind::Piece(&["feature", "unit"])).advanced(),
        debus: bool = Arg::key("Passengers get out of the truck"),
        embark: bool = Arg::key("Passengers get into the truck"),
        back: bool = Arg::key("It moves away from the enemy"),
        about_face as "about-face": bool = Arg::key("Cavalry turns about").advanced(),
        through: bool = Arg::key("Cavalry passes through friends").advanced(),
    }
}

pub fn verbs() -> Vec<Verb> {
    let spec = Spec::new("move", "Moves units, a whole command, a blind, a leader or a train")
        .section("6")
        .key('m')
        .by(Authority::OwnerInGo);
    vec![Verb::with_dialog(spec, move_verb, dialog::suggest).offered(dialog::offer), control::verb()]
}

pub fn phases_of(piece: &Piece) -> &'static [Phase] {
    match piece {
        Piece::Leader(_) => &[Phase::Movement, Phase::Command],
        Piece::Unit(unit) if unit.arm == Arm::Gun || unit.arm.is_vehicle() => &[Phase::Movement, Phase::Guns],
        Piece::Command(command) if command.alias().is_none() => &[Phase::Movement, Phase::Guns],
        _ => &[Phase::Movement],
    }
}

fn move_verb(cx: &mut Cx, args: &MoveArgs) -> Outcome {
    let movers = args.who.iter().filter_map(|id| cx.piece(id).cloned()).collect_vec();
    warn_of_sequence(cx, &movers);
    let mut first = None;
    for mover in &movers {
        cx.require_active(mover)?;
        let spends_impetus = args.open.is_some() || args.bad.is_some() || args.base.is_some();
        if mover.alias().is_none() && spends_impetus {
            return refuse("6.1", format_args!("{} is not a blind, so it has no impetus to spend", mover.id));
        }
        let inches = match mover {
            blind if blind.alias().is_some() => blinds::move_blind(cx, blind, args)?,
            Piece::Unit(unit) => move_unit(cx, unit, args)?,
            Piece::Command(train) if train.is_train() => trains::move_train(cx, train, args)?,
            Piece::Command(command) => move_command(cx, command, args)?,
            leader => move_leader(cx, leader, args)?,
        };
        first.get_or_insert(inches);
    }
    cx.fact("inches", first.unwrap_or_default());
    Ok(Then::Done)
}

fn warn_of_sequence(cx: &mut Cx, movers: &[Piece]) {
    let has_own_card = |mover: &Piece| match mover {
        Piece::Leader(leader) if leader.role == Role::Chief => cx.turn_state().side == leader.side,
        _ => cx.turn_state().card.as_ref() == Some(&mover.id),
    };
    let early =
        movers.iter().filter(|mover| !has_own_card(mover)).find_map(|mover| out_of_turn(cx, mover, phases_of(mover)));
    let again = movers.iter().find(|mover| mover.alias().is_none() && mover.has(&marker::MOVED));
    if let Some(warning) = early.or_else(|| again.map(|mover| format!("{} has already moved.", mover.id))) {
        cx.warn("2", warning);
    }
}

fn move_leader(cx: &mut Cx, leader: &Base, args: &MoveArgs) -> Result<Inches, Refusal> {
    let table = &cx.tables().movement;
    let is_slow = matches!(args.going, Going::Bad | Going::Obstacle);
    let inches = if is_slow { table.leader_in_bad_going } else { table.leader };
    cx.instruct("6.2", format_args!("Move {leader} up to {inches}\"."));
    // Others may move on cards of their own, which start no go and so would not lift the marker.
    if cx.find::<Leader>(&leader.id).is_some_and(|leader| leader.role == Role::Officer) {
        cx.base_mut(&leader.id)?.mark(&marker::MOVED);
    }
    Ok(inches)
}

/// Moves those of its units that can, and says why the others stay.
fn move_command(cx: &mut Cx, command: &Command, args: &MoveArgs) -> Result<Inches, NotPlayed> {
    let units = command.units(cx).cloned().collect_vec();
    let any_to_go = units.iter().any(|unit| !unit.has(&marker::MOVED) && left_behind(cx, unit, args).is_none());
    if !any_to_go && units.iter().any(|unit| unit.has(&marker::MOVED)) {
        cx.warn("2", format_args!("{command} has already moved."));
    }
    let mut first = None;
    for unit in units {
        let has_gone = Restriction::first([(any_to_go && unit.has(&marker::MOVED), "6.2", "has moved")]);
        match has_gone.or_else(|| left_behind(cx, &unit, args)) {
            Some(restriction) => cx.explain(restriction.section, format_args!("{unit} stays: it {}.", restriction.why)),
            None => {
                let inches = move_unit(cx, &unit, args)?;
                first.get_or_insert(inches);
            }
        }
    }
    first.map_or_else(|| refuse("6.2", format_args!("no unit of {command} can move")), Ok)
}

/// Why a unit cannot go with its command.
fn left_behind(world: &World, unit: &Unit, args: &MoveArgs) -> Option<Restriction> {
    let restriction = Restriction::first([
        (unit.arm == Arm::Aircraft, "8", "is flying"),
        (unit.aboard.is_some(), "Trains", "is aboard a train"),
        (needs_escort(world, unit) && args.with.is_none(), "6.2", "moves only with a company"),
    ]);
    restriction.or_else(|| cannot_move(unit, Route::of(args)))
}

fn move_unit(cx: &mut Cx, unit: &Unit, args: &MoveArgs) -> Result<Inches, NotPlayed> {
    if unit.arm == Arm::Aircraft {
        return refuse("8", format_args!("{unit} flies where it likes: use `strafe` or `bomb`"));
    }
    if unit.arm.is_on_rails() {
        return refuse("Trains", format_args!("{unit} moves only with its whole train"));
    }
    if cx.is_hidden(unit) {
        cx.forbid("6.1", format_args!("{unit} is hidden, and moves with its blind"))?;
    }
    let route = Route::of(args);
    enforce(cx, unit, cannot_move(unit, route))?;
    let inches = if unit.arm.is_vehicle() {
        let Some(inches) = vehicles::drive(cx, unit, args)? else { return Ok(Inches::ZERO) };
        inches
    } else {
        march(cx, unit, route, args)?
    };
    arrive(cx, unit, args, inches)?;
    Ok(inches)
}

fn march(cx: &mut Cx, unit: &Unit, route: Route, args: &MoveArgs) -> Result<Inches, NotPlayed> {
    if unit.aboard.is_some() {
        cx.remind("5.8", format_args!("{unit} leaves the train in column."));
        cx.edit::<Unit>(&unit.id)?.formation = Formation::Column;
    }
    if let Some(escort) = args.with.as_ref().filter(|_| matches!(unit.arm, Arm::Mg | Arm::Mortar)) {
        let escort = in_play::<Unit>(cx, escort)?;
        if escort.arm != Arm::Infantry || escort.side != unit.side {
            cx.forbid("6.2", format_args!("{unit} goes only with its own side's infantry, which {escort} is not"))?;
        }
        if escort.is_suppressed() || escort.is_helpless() {
            cx.forbid("6.2", format_args!("{escort} cannot move, so {unit} cannot go with it"))?;
        }
        let inches = rate(cx, &escort, route).value;
        cx.instruct("6.2", format_args!("Move {unit} {inches}\" with {escort}."));

        return Ok(inches);
    }
    if needs_escort(cx, unit) {
        cx.forbid("6.2", format_args!("{unit} moves alone only when consolidating; name a company in with="))?;
    }
    let working = rate(cx, &*cx.get::<Unit>(&unit.id)?, route);
    let freedom = if unit.arm == Arm::Infantry { "" } else { "up to " };
    cx.instruct("6.2", format_args!("Move {unit} {freedom}{}\" [{working}].", working.value));
    Ok(working.value)
}

/// Leaves the old position behind, and takes up the new.
fn arrive(cx: &mut Cx, unit: &Unit, args: &MoveArgs, inches: Inches) -> Result<(), NotPlayed> {
    let moved = cx.edit::<Unit>(&unit.id)?;
    (moved.cover, moved.inside, moved.aboard) = (Cover::Open, None, None);
    moved.mark(&marker::MOVED);
    moved.unmark(&marker::TURNED_OUT);
    cx.head_for(&unit.id, args.to.as_ref(), inches)?;
    if let Some(cover) = args.cover {
        cx.edit::<Unit>(&unit.id)?.cover = cover;
    }
    if args.through && unit.arm == Arm::Cavalry {
        cx.place("6.2", &unit.id, &marker::DISORDERED, 1)?;
    }
    let Some(shelter) = args.into.as_ref() else { return Ok(()) };
    match cx.find::<Unit>(shelter) {
        None => works::enter(cx, &unit.id, shelter)?,
        Some(carriage) if carriage.arm == Arm::Carriage && carriage.is_active() && unit.arm.is_troops() => {
            cx.edit::<Unit>(&unit.id)?.aboard = Some(shelter.clone());
        }
        Some(other) => return refuse("6.2", format_args!("{unit} cannot ride in {other}")),
    }
    cx.explain("6.2", format_args!("{unit} is now in {shelter}."));
    Ok(())
}
