//! An officer's initiative (11.3), and the line of communication (11.4).

use super::{give_order, order_pick, place_arg};
use crate::systems::totw::prelude::*;

words! { enum Direction { Advance = "advance", Retreat = "retreat" } }
words! { enum Link { Lost = "lost", Regained = "regained" } }

args! {
    struct InitiativeArgs {
        command: Id = Arg::piece(kind::COMMAND, "His command"),
        direction: Direction = Arg::word("Whether the new order is bolder or more cautious"),
        order: Order = Arg::key("The order that he wants"),
        place: String = place_arg(),
    }
}

args! {
    struct CommunicationsArgs {
        side: Id = Arg::piece(kind::SIDE, "Whose line it is"),
        event: Link = Arg::word("What has happened to its marker"),
        except: Option<Id> = Arg::key("The command sent to retake it").of(Kind::Piece(&["command", BLIND])),
    }
}

pub fn verbs() -> [Verb; 2] {
    let initiative_spec = Spec::new("initiative", "Lets an officer try to change his own command's order")
        .section("11.3")
        .key('e')
        .by(Authority::OwnerInGo);
    let communications_spec = Spec::new("communications", "Records that a line of communication is lost or regained")
        .section("11.4")
        .by(Authority::Owner);
    [
        Verb::with_dialog(initiative_spec, initiative, suggest_initiative).offered(offer),
        Verb::with_dialog(communications_spec, communications, suggest_communications),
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

fn suggest_initiative(world: &DialogCx, args: &InitiativeArgs, param: ParamName) -> Suggestion {
    let command = world.find::<Command>(&args.command);
    let class = command.as_ref().and_then(|command| command.class_in(world.tables()));
    match (param, command, class) {
        (InitiativeArgs::command, ..) => likeliest(world, led(world)),
        (InitiativeArgs::direction, _, Some(class)) => Suggestion::among([
            Pick::new(Direction::Advance).label(format_args!("needs {}+", class.advance)),
            Pick::new(Direction::Retreat).label(format_args!("needs {}+", class.retreat)),
        ])
        .starting_at(Some(Direction::Advance)),
        (InitiativeArgs::order, Some(command), Some(class)) => {
            let orders: &[Order] = match args.direction {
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

fn initiative(cx: &mut Cx, args: &InitiativeArgs) -> Outcome {
    let command = in_play::<Command>(cx, &args.command)?;
    let (direction, order) = (args.direction, args.order);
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
    if command.has(&marker::TRIED_INITIATIVE) {
        cx.warn("11.3", format_args!("The officer of {command} has already tried in this turn."));
    }
    cx.base_mut(&command.id)?.mark(&marker::TRIED_INITIATIVE);
    let needs = if retreats { class.retreat } else { class.advance };
    let why = format!("{} to {direction}", command.class.as_deref().unwrap_or_default());
    let passed = roll_for(cx, "11.3", "for initiative", &command.id, Die::D6.one().at_least(signed(needs)), &why)? > 0;
    if passed {
        give_order(cx, "11.3", &command.id, order, args.place.clone())?;
    } else {
        cx.explain("11.3", format_args!("{} keeps its order to {}.", command.title(), command.order));
    }
    cx.fact("needs", needs);
    cx.fact("result", if passed { "passed" } else { "failed" });
    Ok(Then::Done)
}

fn suggest_communications(world: &DialogCx, args: &CommunicationsArgs, param: ParamName) -> Suggestion {
    let Some(side) = world.find::<Side>(&args.side) else { return Suggestion::default() };
    let is_cut = side.has(&marker::CUT_OFF);
    match param {
        CommunicationsArgs::event => {
            Suggestion::default().starting_at(Some(if is_cut { Link::Regained } else { Link::Lost }))
        }
        CommunicationsArgs::except if args.event == Link::Regained => irrelevant(),
        CommunicationsArgs::except => among(commands(world).filter(|command| command.is_of(&side.id))),
        _ => Suggestion::default(),
    }
}

fn communications(cx: &mut Cx, args: &CommunicationsArgs) -> Outcome {
    let side = cx.get::<Side>(&args.side)?;
    if args.event == Link::Regained {
        cx.base_mut(&side.id)?.unmark(&marker::CUT_OFF);
        cx.explain("11.4", format_args!("{} regained the line of communication. No order changes.", side.title()));
        return Ok(Then::Done);
    }
    let spared = args.except.as_ref().and_then(|id| cx.piece(id)).cloned();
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
