//! The dialogs of `call`, `barrage` and `observer`.

use super::targets::{suggest_cover, suggest_target, suggest_together};
use crate::systems::totw::fire::barrage::{
    BarrageArgs, CallArgs, ObserverArgs, able_guns, barrage, batteries, call, has_fired, is_called_on, is_off_table,
    observer,
};
use crate::systems::totw::fire::ranges::gun_ranges;
use crate::systems::totw::fire::{ON_TARGET, scatter, silence};
use crate::systems::totw::prelude::*;

pub fn verbs() -> [Verb; 3] {
    let call_spec = Spec::new("call", "Spends a battery's go on calling a barrage for later turns")
        .section("5.3")
        .key('k')
        .by(Authority::OwnerInGo);
    let barrage_spec = Spec::new("barrage", "Fires all a battery's guns at what it has called on")
        .section("5.3")
        .key('w')
        .by(Authority::OwnerInGo)
        .count(HITS, "Hits that players counted, before any doubling")
        .count(ON_TARGET, "Aiming dice that players counted as on target")
        .count(scatter::FALL, scatter::FALL_HELP);
    let observer_spec = Spec::new("observer", "Silences a battery whose observer is lost or has moved")
        .section("5.5")
        .by(Authority::Owner);
    [
        Verb::with_dialog(call_spec, call, suggest_call)
            .offered(|world| offer(world, free(world), "no battery can call")),
        Verb::with_dialog(barrage_spec, barrage, suggest_barrage)
            .offered(|world| offer(world, ranged_in(world), "it must be called in an earlier turn")),
        Verb::with_dialog(observer_spec, observer, suggest_observer)
            .offered(|world| Offer::shown_if(batteries(world).next().is_some())),
    ]
}

fn free<'w>(world: &'w World) -> impl Iterator<Item = &'w Rc<Command>> {
    batteries(world).filter(|battery| silence(battery).is_none())
}

fn ranged_in<'w>(world: &'w World) -> impl Iterator<Item = &'w Rc<Command>> {
    free(world).filter(|battery| battery.call.as_ref().is_some_and(|call| call.turn < world.turn_state().turn))
}

fn offer<'w>(world: &'w World, ready: impl Iterator<Item = &'w Rc<Command>>, why_not: &str) -> Offer {
    offer_for(batteries(world).next().is_some(), ready, why_not, |battery| {
        world.is_acting(battery) && is_time_for(world, &[Phase::Guns]) && !has_fired(world, battery)
    })
}

fn targets_for(world: &World, battery: &Command) -> Suggestion {
    able_guns(world, battery).next().map(|gun| suggest_target(world, gun, None)).unwrap_or_default()
}

fn suggest_call(world: &DialogCx, args: &CallArgs, param: ParamName) -> Suggestion {
    match (param, world.find::<Command>(&args.command)) {
        (CallArgs::command, _) => likeliest(world, free(world)),
        (CallArgs::targets, Some(battery)) => {
            let mut targets = targets_for(world, &battery);
            targets.picks.push(Pick::new("none").label("only a place, or stop firing"));
            targets
        }
        (CallArgs::place, Some(battery)) => Suggestion::relevant_if(is_off_table(world, &battery)),
        _ => Suggestion::default(),
    }
}

fn suggest_barrage(world: &DialogCx, args: &BarrageArgs, param: ParamName) -> Suggestion {
    match (param, world.find::<Command>(&args.command)) {
        (BarrageArgs::command, _) => likeliest(world, ranged_in(world)),
        (BarrageArgs::targets, Some(battery)) => {
            let mut picks = targets_for(world, &battery).picks;
            let is_called = |pick: &Pick| {
                world.piece_or_alias(&Id::new(&pick.value)).is_some_and(|target| is_called_on(&battery, target))
            };
            picks.sort_by_cached_key(|pick| !is_called(pick));
            // A call on a blind that has since been seen says nothing of which of its units are under it.
            let is_named =
                |pick: &&Pick| battery.call.iter().flat_map(|call| &call.targets).any(|id| id.is(&pick.value));
            let named =
                Some(picks.iter().filter(is_named).map(|pick| &pick.value).join(",")).filter(|ids| !ids.is_empty());
            let called = named.or_else(|| picks.first().filter(|pick| is_called(pick)).map(|pick| pick.value.clone()));
            Suggestion::among(picks).starting_at(called)
        }
        (BarrageArgs::range, Some(battery)) => {
            let last = world.last::<BarrageArgs>(&battery.id).filter(|last| last.args.targets == args.targets);
            let last = last.map(|last| last.args.range);
            Suggestion::among(gun_ranges(world.tables(), false))
                .starting_at(last.or(Some(world.tables().fire.bands.gun.effective)))
        }
        (BarrageArgs::cover, _) => suggest_cover(world, args.targets.first()),
        (BarrageArgs::together, _) => suggest_together(&args.targets),
        _ => Suggestion::default(),
    }
}

fn suggest_observer(dialog: &DialogCx, _: &ObserverArgs, param: ParamName) -> Suggestion {
    if param == ObserverArgs::command { likeliest(dialog, batteries(dialog)) } else { Suggestion::default() }
}
