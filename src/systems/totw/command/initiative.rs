//! An officer's initiative (11.3), and the line of communication (11.4).

use super::{give_order, order_pick, place_param};
use crate::systems::totw::prelude::*;

words! { enum Direction { Advance = "advance", Retreat = "retreat" } }
words! { enum Link { Lost = "lost", Regained = "regained" } }

pub fn verbs() -> [Verb; 2] {
    let initiative_spec = Spec::new("initiative", "Lets an officer try to change his own command's order")
        .section("11.3")
        .key('e')
        .param(Param::piece("command", kind::COMMAND, "His command"))
        .param(Param::word::<Direction>("direction", "Whether the new order is bolder or more cautious"))
        .param(Param::key::<Order>("order", "The order that he wants").required())
        .param(place_param());
    let communications_spec = Spec::new("communications", "Records that a line of communication is lost or regained")
        .section("11.4")
        .param(Param::piece("side", kind::SIDE, "Whose line it is"))
        .param(Param::word::<Link>("event", "What has happened to its marker"))
        .param(Param::key::<Id>("except", "The command sent to retake it").of(Kind::Piece(&["command", BLIND])));
    [
        Verb::new(initiative_spec, initiative).offered(offer).suggesting(suggest_initiative),
        Verb::new(communications_spec, communications).suggesting(suggest_communications),
    ]
}

fn led<'w>(world: &'w World) -> impl Iterator<Item = &'w Rc<Command>> {
    commands(world).filter(|command| command.class.is_some() && command.living_officer(world).is_some())
}

fn offer(world: &World) -> Offer {
    offer_for(true, led(world), "it needs a command with a class and a living officer", |command| {
        world.is_acting(command) && world.in_phase(Phase::Command.word())
    })
}

fn suggest_initiative(world: &World, args: &Args, param: &str) -> Suggestion {
    let command = world.drafted::<Command>(args, "command");
    let class = command.as_ref().and_then(|command| command.class_in(world.tables()));
    match (param, command, class) {
        ("command", ..) => likeliest(world, led(world)),
        ("direction", _, Some(class)) => Suggestion::among([
            Pick::new(Direction::Advance).label(format_args!("needs {}+", class.advance)),
            Pick::new(Direction::Retreat).label(format_args!("needs {}+", class.retreat)),
        ])
        .starting_at(Some(Direction::Advance)),
        ("order", Some(command), Some(class)) => {
            let orders: &[Order] = match args.or_default("direction") {
                Direction::Advance => &[Order::Attack, Order::Engage, Order::Consolidate, Order::Hold],
                Direction::Retreat if class.only_retire => &[Order::Retire],
                Direction::Retreat => &[Order::Retire, Order::Hold, Order::Consolidate, Order::Engage],
            };
            let open = orders.iter().copied().filter(|order| *order != Order::Attack || !command.is_train());
            Suggestion::among(open.map(order_pick))
        }
        _ => Suggestion::default(),
    }
}

fn initiative(cx: &mut Cx, args: &Args) -> Outcome {
    let command = named::<Command>(cx, args, "command")?;
    let (direction, order) = (args.need::<Direction>("direction")?, args.need::<Order>("order")?);
    let Some(class) = command.class_in(cx.tables()) else {
        return refuse("11.3", format_args!("{command} has no class; give it one with `set {} class=`", command.id));
    };
    let retreats = direction == Direction::Retreat;
    let restriction = Restriction::first([
        (command.living_officer(cx).is_none(), "11.3", "has no living officer"),
        (retreats && class.only_retire && order != Order::Retire, "11.3", "can retreat only by retiring"),
        (command.is_train() && order == Order::Attack, "Trains", "is a train, and cannot attack"),
    ]);
    enforce(cx, &command, restriction)?;
    check_go(cx, &command, &[Phase::Command]);
    let needs = if retreats { class.retreat } else { class.advance };
    let why = format!("{} to {direction}", command.class.as_deref().unwrap_or_default());
    let passed = roll_for(cx, "11.3", "for initiative", &command.id, Die::D6.one().at_least(signed(needs)), &why)? > 0;
    if passed {
        give_order(cx, "11.3", &command.id, order, args.or_default("place"))?;
    } else {
        cx.explain("11.3", format_args!("{} keeps its order to {}.", command.title(), command.order));
    }
    cx.fact("needs", needs);
    cx.fact("result", if passed { "passed" } else { "failed" });
    Ok(Then::Done)
}

fn suggest_communications(world: &World, args: &Args, param: &str) -> Suggestion {
    let Some(side) = world.drafted::<Side>(args, "side") else { return Suggestion::default() };
    let is_cut = side.has(&marker::CUT_OFF);
    match param {
        "event" => Suggestion::default().starting_at(Some(if is_cut { Link::Regained } else { Link::Lost })),
        "except" if args.get("event") == Some(Link::Regained) => irrelevant(),
        "except" => among(commands(world).filter(|command| command.is_of(&side.id))),
        _ => Suggestion::default(),
    }
}

fn communications(cx: &mut Cx, args: &Args) -> Outcome {
    let side = cx.get::<Side>(args.id("side")?)?;
    if args.need::<Link>("event")? == Link::Regained {
        cx.base_mut(&side.id)?.unmark(&marker::CUT_OFF);
        cx.explain("11.4", format_args!("{} regained the line of communication. No order changes.", side.title()));
        return Ok(Then::Done);
    }
    let spared = args.ids("except").next().and_then(|id| cx.piece(id)).cloned();
    if let Some(stranger) = spared.as_ref().filter(|spared| !spared.is_of(&side.id)) {
        return refuse("11.4", format_args!("{} is not on that side", stranger.handle()));
    }
    let halts =
        |command: &&Rc<Command>| command.is_of(&side.id) && spared.as_ref().is_none_or(|it| it.id != command.id);
    for command in commands(cx).filter(halts).filter(|command| command.order != Order::Hold).cloned().collect_vec() {
        let halted = cx.edit::<Command>(&command.id)?;
        (halted.order, halted.place) = (Order::Hold, String::new());
    }
    cx.base_mut(&side.id)?.mark(&marker::CUT_OFF);
    let but = spared.map(|spared| format!(" but {}", spared.handle())).unwrap_or_default();
    cx.explain("11.4", format_args!("{} lost the line of communication: every command{but} now holds.", side.title()));
    Ok(Then::Done)
}
