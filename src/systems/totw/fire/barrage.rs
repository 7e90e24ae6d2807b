//! Barrages and their observers (5.3, 5.5).

use super::ranges::RANGE_KEYS;
use super::scatter::{self, Sharing};
use super::targeting::check_hostile;
use super::volley::{refuse_a_count, resolve_among};
use super::{Shot, Weapon, ammunition, cover_arg, silence, target_arg, targets};
use crate::systems::totw::prelude::*;

words! { pub enum Fate { Lost = "lost", Moved = "moved" } }

args! {
    pub struct CallArgs {
        command: Id = Arg::piece(kind::COMMAND, "The battery"),
        targets as "target": Vec<Id> = target_arg("What it will fall on; none, with no place, stops it").or_none(),
        place: String = Arg::key("The place at which off-table guns fire").optional(),
    }
}

args! {
    pub struct BarrageArgs {
        command: Id = Arg::piece(kind::COMMAND, "The battery"),
        targets as "target": Vec<Id> = target_arg("Who is under it; with several, each die on target is diced for"),
        range: Inches = Arg::key("Inches from the observer, or else from the guns").keys(RANGE_KEYS),
        cover: Option<Cover> = cover_arg(),
        danger_close as "danger-close": bool = Arg::key("Friends are too near the target").advanced(),
        smoke: bool = Arg::key("The observer looks through smoke").advanced(),
        together: bool = scatter::together_arg(),
    }
}

args! {
    pub struct ObserverArgs {
        command: Id = Arg::piece(kind::COMMAND, "The battery"),
        fate: Fate = Arg::word("What became of him"),
    }
}

/// The guns of a command that are fit to fire.
pub fn able_guns<'w>(world: &'w World, battery: &'w Command) -> impl Iterator<Item = &'w Rc<Unit>> {
    battery.units(world).filter(|unit| unit.arm == Arm::Gun && !unit.is_helpless() && !unit.has(&marker::NO_AMMO))
}

/// The commands with guns enough for a barrage.
pub fn batteries<'w>(world: &'w World) -> impl Iterator<Item = &'w Rc<Command>> {
    let guns = units(world).filter(|unit| unit.arm == Arm::Gun).filter_map(|gun| gun.parent.as_ref()).counts();
    let fewest = world.tables().fire.barrage.fewest_guns.max(1) as usize;
    commands(world).filter(move |command| guns.get(&command.id).is_some_and(|guns| *guns >= fewest))
}

pub fn has_fired(world: &World, battery: &Command) -> bool {
    able_guns(world, battery).any(|gun| gun.has(&marker::FIRED))
}

pub fn is_off_table(world: &World, battery: &Command) -> bool {
    able_guns(world, battery).any(|gun| gun.is(Trait::OffTable))
}

/// A call on a blind holds for its units once they are seen.
pub fn is_called_on(battery: &Command, target: &Base) -> bool {
    battery.call.iter().flat_map(|call| &call.targets).any(|called| target.id == *called || target.is_in(called))
}

/// The battery's guns, once it is clear that they may fire together.
fn ready_guns(cx: &mut Cx, battery: &Command) -> Result<Vec<Rc<Unit>>, NotPlayed> {
    let guns = able_guns(cx, battery).cloned().collect_vec();
    if guns.is_empty() || battery.is_awaited() {
        return refuse("5.3", format_args!("{battery} has no gun that can fire"));
    }
    enforce(cx, battery, silence(battery))?;
    check_go(cx, battery, &[Phase::Guns]);
    if has_fired(cx, battery) {
        cx.warn("2", format_args!("{battery} has already used its go."));
    }
    Ok(guns)
}

pub fn call(cx: &mut Cx, args: &CallArgs) -> Outcome {
    let battery = in_play::<Command>(cx, &args.command)?;
    let (targets, place) = (args.targets.clone(), args.place.clone());
    if targets.is_empty() && place.is_empty() {
        cx.edit::<Command>(&battery.id)?.call = None;
        cx.explain("5.3", format_args!("{battery} has no barrage called now."));
        return Ok(Then::Done);
    }
    let guns = ready_guns(cx, &battery)?;
    for id in &targets {
        check_hostile(cx, id, battery.side.as_slice(), "5.3", "battery")?;
    }
    if guns.iter().any(|gun| gun.has(&marker::MOVED)) {
        cx.warn("5.3", format_args!("{battery} has moved, and a call takes its whole go."));
    }
    for gun in guns {
        cx.base_mut(&gun.id)?.mark(&marker::FIRED);
    }
    let names: Vec<String> = targets.iter().map(|id| cx.base(id).map(Base::to_string)).try_collect()?;
    let on = text::listed(names.iter().chain(Some(&place).filter(|place| !place.is_empty())), "and");
    cx.explain("5.3", format_args!("{battery} calls a barrage on {on}. It may fall from the next turn."));
    let repeated = battery.call.as_ref().filter(|call| call.targets == targets && call.place == place);
    let turn = repeated.map_or(cx.turn_state().turn, |call| call.turn);
    cx.edit::<Command>(&battery.id)?.call = Some(Call { targets, place, turn });
    Ok(Then::Done)
}

pub fn barrage(cx: &mut Cx, args: &BarrageArgs) -> Outcome {
    let battery = in_play::<Command>(cx, &args.command)?;
    let guns = ready_guns(cx, &battery)?;
    check_barrage(cx, &battery, &guns, args)?;
    let range = Range::Measured(args.range);
    let mut shots: Vec<Shot> = guns.iter().map(|gun| Shot::by(cx, gun, Weapon::Barrage, range, false)).try_collect()?;
    shots.iter_mut().for_each(|shot| shot.own.add_if(args.smoke, &cx.tables().fire.modifiers.smoke));
    refuse_a_count(cx, &shots)?;
    let table = &cx.tables().fire.barrage;
    let (walk, danger) = (table.walk, table.danger_close);
    cx.remind("5.3", format_args!("The observer must see it, and may walk it {walk}\". No friend within {danger}\"."));
    let targets = targets(cx, &args.targets, args.cover, &mut shots)?;
    let sharing = Sharing::of(cx, args.together);
    resolve_among(cx, &mut shots, &targets, sharing)?;
    for gun in &guns {
        ammunition::spend_sure_shot(cx, gun)?;
        cx.base_mut(&gun.id)?.mark(&marker::FIRED);
    }
    Ok(Then::Done)
}

fn check_barrage(cx: &mut Cx, battery: &Command, guns: &[Rc<Unit>], args: &BarrageArgs) -> Result<(), NotPlayed> {
    // Only the players know who is at a place, or who stands beside the unit that was called on.
    let names_a_place = battery.call.as_ref().is_some_and(|call| !call.place.is_empty());
    let is_at_a_place = is_off_table(cx, battery) && (names_a_place || cx.settings().period == Period::Spain);
    let is_its_target = |id| cx.base(id).is_ok_and(|target| is_called_on(battery, target));
    let is_on_call = is_at_a_place || args.targets.iter().any(is_its_target);
    let was_called = battery.call.as_ref().is_some_and(|call| call.turn < cx.turn_state().turn);
    let restriction = Restriction::first([
        (guns.len() < cx.tables().fire.barrage.fewest_guns as usize, "5.3", "has too few guns for a barrage"),
        (!was_called || !is_on_call, "5.3", "did not call a barrage on that target in an earlier turn"),
        (args.danger_close, "5.3", "may not shell a target so near to friends"),
        (guns.iter().any(|gun| gun.has(&marker::MOVED)), "5.8", "moves or fires, but not both"),
    ]);
    enforce(cx, battery, restriction)
}

pub fn observer(cx: &mut Cx, args: &ObserverArgs) -> Outcome {
    let battery = in_play::<Command>(cx, &args.command)?;
    if !battery.units(cx).any(|unit| unit.arm == Arm::Gun) {
        return refuse("5.5", format_args!("{battery} has no guns, and so no observer"));
    }
    cx.explain("5.5", format_args!("{battery}'s observer is {}: any call is forgotten.", args.fate));
    cx.edit::<Command>(&battery.id)?.call = None;
    // On a blind, the marker would say that it hides guns.
    let silent = MarkerSpec { secret: battery.sight != Sight::Seen, ..marker::SILENT.clone() };
    cx.place_for("5.5", &battery.id, &silent, 1, Ends::AfterGoes(cx.tables().fire.barrage.silent_goes))?;
    Ok(Then::Done)
}
