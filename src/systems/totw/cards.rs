//! Section 2.2: the cards, the regulars' bonus and reinforcements.

use super::movement;
use super::prelude::*;
use super::sequence::play;
use super::settings::Play;
use crate::battle::Card;

words! {
    /// The cards whose ids are `SIDE-word`.
    pub enum SideCard {
        Blinds = "blinds",
        Chief = "chief",
        Gifted = "gifted",
        Regular = "regular",
        Reinforcements = "reinforcements",
    }
}

impl SideCard {
    fn id(self, side: &Id) -> Id {
        side.suffixed(self.word())
    }

    /// Whether this side's card of this sort is the one that has been dealt.
    pub fn is_up(self, world: &World, side: &Id) -> bool {
        world.in_phase(CARD) && world.turn_state().card == Some(self.id(side))
    }
}

pub fn is_of_side(card: &Id, side: &Id) -> bool {
    SideCard::ALL.iter().any(|sort| sort.id(side) == *card)
}

pub fn all(world: &World) -> Vec<Card> {
    let sides = world.all::<Side>().flat_map(|side| side_cards(world, side));
    sides.chain(command_cards(world)).chain(commissar_cards(world)).collect()
}

fn awaits_its_go(command: &Command) -> bool {
    command.is_active() && command.sight == Sight::Seen && !command.acted
}

/// One card, found without going through the others.
pub fn one(world: &World, id: &Id) -> Option<Card> {
    if let Some(side) = world.all::<Side>().take(2).find(|side| is_of_side(id, &side.id)) {
        return side_cards(world, side).into_iter().find(|card| card.id == *id);
    }
    let commands = world.group(id).filter_map(Command::of).collect_vec();
    (!commands.is_empty()).then(|| command_card(id, &commands))
}

fn command_cards(world: &World) -> Vec<Card> {
    let mut sharing = indexmap::IndexMap::<&Id, Vec<&Rc<Command>>>::new();
    for command in world.all::<Command>() {
        sharing.entry(command.card_id()).or_default().push(command);
    }
    sharing.into_iter().map(|(id, commands)| command_card(id, &commands)).collect()
}

fn command_card(id: &Id, commands: &[&Rc<Command>]) -> Card {
    // A shared card must not name a command that is still hidden.
    let all_hidden = commands.iter().all(|command| command.sight != Sight::Seen);
    let named = commands.iter().filter(|command| all_hidden || command.sight == Sight::Seen);
    let title = text::listed(named.map(|command| command.title()), "and");
    let waiting = commands.iter().filter(|command| awaits_its_go(command)).map(|command| command.id.clone());
    Card::new(id.clone(), title, commands.first().and_then(|command| command.side.as_ref()))
        .text("It spots, fires, moves and fights.")
        .activating(waiting.collect())
}

fn side_cards(world: &World, side: &Side) -> Vec<Card> {
    let card =
        |sort: SideCard, title| Card::new(sort.id(&side.id), format!("{}: {title}", side.title()), Some(&side.id));
    let has_chief = side.living_chief(world).is_some();
    let orders = "He may move, rally and try to change orders.";
    let mut cards = vec![
        card(SideCard::Blinds, "blinds")
            .text("Each blind moves and spots.")
            .activating(on_blinds_card(world, &side.id)),
        card(SideCard::Chief, "commander").text(orders).live_if(has_chief),
    ];
    if side.gifted {
        cards.push(card(SideCard::Gifted, "gifted commander").text(orders).live_if(has_chief));
    }
    if side.regular_bonus {
        let bonus = card(SideCard::Regular, "regulars").text("One command of regulars that has not acted may go now.");
        cards.push(bonus.live_if(ready_regulars(world).any(|command| command.is_of(&side.id))));
    }
    if world.all::<Command>().any(|command| command.is_of(&side.id) && command.arrives.is_some()) {
        let blank = card(SideCard::Reinforcements, "reinforcements").text("They come one card nearer.");
        let live = reinforcements(world, &side.id).next().is_some();
        cards.push(Card { to: Audience::player(&side.id), ..blank.live_if(live) });
    }
    cards
}

/// A side's blinds, and any command that was spotted after its own card had been passed over.
fn on_blinds_card(world: &World, side: &Id) -> Vec<Id> {
    let passed_over: rustc_hash::FxHashSet<&Id> = world.turn_state().deck.drawn.iter().collect();
    let missed = |piece: &Piece| matches!(piece, Piece::Command(command) if awaits_its_go(command) && passed_over.contains(command.card_id()));
    let waiting = world.pieces().filter(|piece| piece.is_of(side) && piece.is_active() && !piece.acted);
    waiting.filter(|piece| piece.alias().is_some() || missed(piece)).map(|piece| piece.id.clone()).collect()
}

fn commissar_cards(world: &World) -> impl Iterator<Item = Card> {
    world.all::<Leader>().filter(|leader| leader.role == Role::Commissar).map(|commissar| {
        Card::new(commissar.id.clone(), commissar.title(), commissar.side.as_ref())
            .text("The commissar may move, rally or re-form.")
            .live_if(commissar.is_active() && !world.is_hidden(commissar))
    })
}

fn reinforcements<'w>(world: &'w World, side: &'w Id) -> impl Iterator<Item = &'w Rc<Command>> {
    world
        .all::<Command>()
        .filter(move |command| command.is_of(side) && command.is_awaited() && command.arrives.is_some())
}

pub fn on_dealt(cx: &mut Cx, card: &Card) -> Result<(), NotPlayed> {
    let Some(side) = card.side.as_ref().filter(|side| card.id == SideCard::Reinforcements.id(side)) else {
        return Ok(());
    };
    for command in reinforcements(cx, side).cloned().collect_vec() {
        let (seen, needed) = (command.waited.saturating_add(1), command.arrives.unwrap_or_default());
        cx.edit::<Command>(&command.id)?.waited = seen;
        let title = command.title();
        about(cx, &command.id, |cx| cx.explain("2.2", format_args!("{title}: card {seen} of {needed}.")));
        if seen >= needed {
            bring_on(cx, &command.id)?;
        }
    }
    Ok(())
}

/// With alternate moves, `arrives` is a turn.
pub fn bring_on_by_turn(cx: &mut Cx, side: &Id) -> Result<(), NotPlayed> {
    let is_time = |command: &&Rc<Command>| command.arrives.is_some_and(|turn| turn <= cx.turn_state().turn);
    let arriving = reinforcements(cx, side).filter(is_time).cloned().collect_vec();
    arriving.iter().try_for_each(|command| bring_on(cx, &command.id))
}

/// Puts a command on the table on a blind. In its side's alternate move it acts at once.
pub fn bring_on(cx: &mut Cx, id: &Id) -> Result<(), NotPlayed> {
    let blind = edit_blind(cx, id)?;
    blind.base = blind.base.max(BlindBase::A);
    cx.hide(id)?;
    movement::refill_impetus(cx, id)?;
    let command = cx.get::<Command>(id)?;
    let side = command.side.as_ref().map(|side| cx.title_of(side)).unwrap_or_default();
    cx.with_audience(Audience::All, |cx| {
        cx.instruct("2.2", format_args!("{side}: bring on the blind {command}, base {}.", command.blind.base));
    });
    about(cx, id, |cx| cx.explain("2.2", format_args!("{command} is {}.", command.title())));
    if play(cx) == Play::Alternate && cx.turn_state().side == command.side && !command.acted {
        cx.begin_go(vec![id.clone()])?;
    }
    Ok(())
}

args! {
    struct ActivateArgs {
        command: Id = Arg::piece(kind::COMMAND, "A command of regulars that has not acted"),
    }
}

pub fn verbs() -> Vec<Verb> {
    let spec = Spec::new("activate", "Gives a command of regulars its go on the regulars' card")
        .section("2.2")
        .key('a')
        .by(Authority::OwnerInGo);
    vec![Verb::with_dialog(spec, activate, |world, _, _| among(on_the_bonus(world))).offered(offer_activate)]
}

fn ready_regulars<'w>(world: &'w World) -> impl Iterator<Item = &'w Rc<Command>> {
    commands(world).filter(|command| awaits_its_go(command) && command.is_of_training(world, Training::Regular))
}

/// The commands that may use the card that is up.
pub fn on_the_bonus<'w>(world: &'w World) -> impl Iterator<Item = &'w Rc<Command>> {
    let turn_state = world.turn_state();
    let side =
        turn_state.side.as_ref().filter(|side| turn_state.active.is_empty() && SideCard::Regular.is_up(world, side));
    side.into_iter().flat_map(|side| ready_regulars(world).filter(|command| command.is_of(side)))
}

fn offer_activate(world: &World) -> Offer {
    let useful = play(world) == Play::Cards && world.all::<Side>().any(|side| side.regular_bonus);
    offer_for(useful, on_the_bonus(world), "it needs the regulars' card", |_| true)
}

fn activate(cx: &mut Cx, args: &ActivateArgs) -> Outcome {
    let command = in_play::<Command>(cx, &args.command)?;
    if command.acted || command.sight != Sight::Seen {
        let why = if command.acted { "has had its go in this turn" } else { "is hidden, and goes with the blinds" };
        return refuse("2.2", format_args!("{} {why}", command.id));
    }
    let has_card = command.side.as_ref().is_some_and(|side| SideCard::Regular.is_up(cx, side));
    let restriction = Restriction::first([
        (!command.is_of_training(cx, Training::Regular), "2.2", "is not a command of regulars"),
        (has_card && !cx.turn_state().active.is_empty(), "2.2", "cannot go too: the card is for one command"),
    ]);
    enforce(cx, &command, restriction)?;
    if !has_card {
        cx.warn("2.2", "Its side's regulars' card is not up.");
    }
    cx.explain("2.2", format_args!("{} takes its go now.", command.title()));
    cx.begin_go(vec![command.id.clone()])?;
    Ok(Then::Done)
}
