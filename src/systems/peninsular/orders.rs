//! Standing orders: what a force does while its player is away.

use std::rc::Rc;

use itertools::Itertools;

use super::data::Event;

use super::ground::{area_pick, division_pick, force_pick, only_among, word};
use super::pieces::{DIVISION, Defence, Division, FORCE, Force, Orders, Player};
use super::secrets::{in_private, require_command, staff};
use super::{Cx, Dialog, Theatre, Verb, section};
use crate::battle::END;
use crate::engine::{
    Arg, Authority, Id, Kind, Offer, Outcome, ParamName, Pick, Refusal, Spec, Suggestion, Then, Tone, Viewer, args,
    text,
};

/// The cards that need no further choice, so that standing orders can play them.
const PLAYABLE: [Event; 7] = [
    Event::SiegeArtillery,
    Event::Logistics,
    Event::SurpriseMove,
    Event::Bridging,
    Event::JointCommand,
    Event::KeptItInMyPocket,
    Event::Ambush,
];

args! {
    struct OrdersArgs {
        forces: Vec<Id> = Arg::piece(FORCE, "The forces; these orders replace any that they have"),
        to: Option<Id> = Arg::key("Where it marches; it holds its ground if left out"),
        attack: bool = Arg::key("It attacks an enemy who is next to it after its march"),
        defend: Option<Defence> = Arg::key("What it does if it is attacked; its player is asked if left out"),
        back: Option<Id> = Arg::key("What it makes for when it withdraws or retreats; supply if left out"),
        leave: Vec<Id> = Arg::key("The divisions that stay in a fortress from which it withdraws").of(Kind::Piece(DIVISION)),
        support: bool = Arg::key("It joins any battle of its side that it can reach"),
        play: Vec<Event> = Arg::key("The event cards to play for it when they have a use"),
        cancel: bool = Arg::key("It has no orders, and the campaign waits for its player").advanced(),
    }
}

pub fn verb() -> Verb {
    // An army that passes between players is not always its next player's own, so the rule checks who gives them.
    let spec = Spec::new("orders", "Leaves a force secret standing orders, which `proceed` carries out")
        .section(section::ARMIES)
        .key('o')
        .by(Authority::Anyone);
    Verb::with_dialog(spec, give_orders, suggest).offered(|world| {
        Offer::Available.provided(world.forces().any(|force| !force.veiled), "orders are secret, so use a private view")
    })
}

/// Whether the force is this player's in the turn that is about to begin.
pub fn is_about_to_have(world: &Theatre, force: &Force, player: &Id) -> bool {
    let turn = if world.is_before_the_first_card() {
        u32::from(world.settings().skip_set_up)
    } else if world.in_phase(END) {
        world.turn_state().turn.saturating_add(1)
    } else {
        return false;
    };
    world.tables().armies.army(&force.army).is_ok_and(|army| army.player_in(turn) == Some(player))
}

fn give_orders(cx: &mut Cx, args: &OrdersArgs) -> Outcome {
    let forces: Vec<Rc<Force>> = args.forces.iter().map(|id| cx.get(id)).try_collect()?;
    for force in &forces {
        if !matches!(cx.viewer(), Viewer::Player(player) if is_about_to_have(cx, force, player)) {
            require_command(cx, force)?;
        }
        in_private(cx, &staff(cx, force))?;
    }
    if let Some(card) = args.play.iter().find(|card| !PLAYABLE.contains(card)) {
        let why =
            format!("standing orders cannot play {}; they can play {}", card.title(), text::listed(PLAYABLE, "or"));
        return Err(Refusal::under(section::ARMIES, why).into());
    }
    let leaving: Vec<Rc<Division>> = args.leave.iter().map(|id| cx.get(id)).try_collect()?;
    if let Some(stranger) = leaving.iter().find(|division| !forces.iter().any(|force| division.is_in(&force.id))) {
        return Err(
            Refusal::under(section::ARMIES, format!("{stranger} is not with {}", text::listed(&forces, "or"))).into()
        );
    }
    let area = |id: &Option<Id>| id.as_ref().map(|id| cx.map().area(id).map(|area| area.id.clone())).transpose();
    let (to, back, play) = (area(&args.to)?, area(&args.back)?, args.play.iter().copied().unique().collect());
    let orders =
        Orders { to, attack: args.attack, defend: args.defend.unwrap_or_default(), back, leave: Vec::new(), play };
    for force in &forces {
        let leave = leaving.iter().filter(|division| division.is_in(&force.id)).map(|it| it.id.clone()).collect();
        let ordered = cx.edit::<Force>(&force.id)?;
        ordered.orders = (!args.cancel).then(|| Orders { leave, ..orders.clone() });
        ordered.will_support = args.support && !args.cancel;
        cx.say_with(Tone::Plain, section::ARMIES, |world| {
            Some(format!("{force}. {}", sentence(world, &*world.find::<Force>(&force.id)?)))
        });
    }
    Ok(Then::Done)
}

/// "Orders: march on Zafra, attack, and stand if attacked."
pub fn sentence(world: &Theatre, force: &Force) -> String {
    let Some(orders) = &force.orders else { return "No standing orders.".to_owned() };
    let name = |area: &Id| world.map().name_of(area).to_owned();
    let listed = |start: &str, items: Vec<String>| {
        (!items.is_empty()).then(|| format!("{start} {}", text::listed(items, "and")))
    };
    let parts = [
        Some(match orders.to.as_ref().filter(|goal| **goal != force.area) {
            Some(goal) => format!("march on {}", name(goal)),
            None => "hold".to_owned(),
        }),
        orders.attack.then(|| "attack".to_owned()),
        Some(format!("{} if attacked", orders.defend)),
        orders.back.as_ref().map(|area| format!("fall back on {}", name(area))),
        listed("garrison with", orders.leave.iter().map(|id| world.title_of(id)).collect()),
        force.will_support.then(|| "support others".to_owned()),
        listed("play", orders.play.iter().map(|card| card.title().to_owned()).collect()),
    ];
    format!("Orders: {}.", parts.into_iter().flatten().join("; "))
}

/// Each value starts from the force's present orders.
fn suggest(world: &Dialog, args: &OrdersArgs, param: ParamName) -> Suggestion {
    let Some(force) =
        args.forces.first().and_then(|id| world.find::<Force>(id)).filter(|_| param != OrdersArgs::forces)
    else {
        let forces = world.forces().filter(|force| !force.veiled).sorted_by_key(|force| force.orders.is_some());
        return Suggestion::among(forces.map(|force| force_pick(world, force)));
    };
    let orders = force.orders.clone().unwrap_or_default();
    let nearest_first = || {
        let paths = world.map().paths(&force.area, u32::MAX, |_, _| true);
        Suggestion::among(paths.iter().filter_map(|path| path.last().copied()).map(area_pick))
    };
    let flag = |is_set: bool| Suggestion::default().starting_at(is_set.then_some("yes"));
    let withdraws = args.defend == Some(Defence::Withdraw);
    match param {
        OrdersArgs::to => nearest_first().starting_at(orders.to),
        OrdersArgs::attack => flag(orders.attack),
        OrdersArgs::defend => Suggestion::default().starting_at(Some(orders.defend)),
        OrdersArgs::back => nearest_first().starting_at(orders.back),
        OrdersArgs::leave => {
            let divisions = world.divisions_of(&force.id).into_iter().filter(|_| withdraws);
            let kept = orders.leave.iter().filter(|id| world.piece(id).is_some_and(|it| it.is_in(&force.id)));
            only_among(divisions.map(|it| division_pick(world, &it)).collect())
                .starting_at(Some(kept.map(|id| word(world, id)).join(",")))
        }
        OrdersArgs::support => flag(force.will_support),
        OrdersArgs::play => {
            let hand = world.find::<Player>(&force.player()).map(|player| player.hand.clone()).unwrap_or_default();
            let cards = PLAYABLE.into_iter().filter(|card| hand.contains(card) || orders.play.contains(card));
            only_among(cards.map(Pick::new).collect()).starting_at(Some(orders.play.iter().join(",")))
        }
        _ => Suggestion::default(),
    }
}
