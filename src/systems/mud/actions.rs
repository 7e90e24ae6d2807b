//! Spending action dice: to move, to fire, to spot or on a task.

use itertools::Itertools;

use super::actors::{self, ACTORS, action_dice, actor, actors_of, pick};
use super::markers::{LOST_BOTTLE, SHOCK};
use super::pieces::{Formation, Piece};
use super::{ACCOUNTS, Mud, big_men, measures};
use crate::battle::file_rules::{Rolls, TOTAL};
use crate::battle::{END, heading_arg};
use crate::engine::{
    Arg, Authority, Cx, DialogCx, Dice, DiceRow, GamePiece, Id, Inches, NotPlayed, Offer, Outcome, ParamName, Pick,
    Refusal, Roll, Spec, Suggestion, Then, Verb, World, args,
};

args! {
    struct ActionArgs {
        group: Id = Arg::piece(ACTORS, "The Group, Formation or blind"),
        throw: Option<u32> = Arg::key("How many action dice it spends; 1 if left out"),
    }
}

args! {
    struct MoveArgs {
        group: Id = Arg::piece(ACTORS, "The Group, Formation or blind"),
        throw: Option<u32> = Arg::key("How many action dice it spends; 1 if left out"),
        to: Option<Id> = heading_arg(),
    }
}

impl MoveArgs {
    fn action(&self) -> ActionArgs {
        ActionArgs { group: self.group.clone(), throw: self.throw }
    }
}

pub fn verbs() -> [Verb<Mud>; 4] {
    // `spend` says whose go it is, since a Group's go after the Snifter begins with its first action.
    let spec = |name, help, key| Spec::new(name, help).section(ACCOUNTS).key(key).by(Authority::Owner);
    let move_spec = spec("move", "Spends action dice on a move, and works out how far", 'm')
        .count(TOTAL, "What the dice add up to");
    [
        Verb::with_dialog(move_spec, move_group, suggest_move),
        Verb::with_dialog(
            spec("fire", "Spends action dice on fire, which you resolve from your book", 'f'),
            fire,
            suggest,
        ),
        Verb::with_dialog(
            spec("spot", "Spends action dice on spotting, which you resolve from your book", 's'),
            spot,
            suggest,
        ),
        Verb::with_dialog(
            spec("task", "Spends action dice on a task, which you resolve from your book", 'j'),
            task,
            suggest,
        ),
    ]
    .map(|verb| verb.offered(offer))
}

/// Takes the action dice off the piece or its Groups, and returns how many.
fn spend(cx: &mut Cx<Mud>, piece: &Piece, args: &ActionArgs) -> Result<u32, NotPlayed> {
    let (throw, most) = (args.throw.unwrap_or(1), cx.tables().accounts.action_dice);
    if throw == 0 {
        return Err(Refusal::new("`throw` is at least 1").into());
    }
    let actors = actors_of(cx, piece);
    // After the Snifter a go costs no initiative, so it needs no line of its own.
    if cx.in_phase(END) {
        big_men::give_go(cx, &actors.iter().filter(|actor| !actor.acted).collect_vec())?;
    }
    for actor in &actors {
        let is_its_go = cx.turn_state().active.contains(&actor.id);
        let left = if is_its_go { cx.piece(&actor.id).map_or(0, Piece::actions) } else { most };
        if throw > left {
            cx.forbid(ACCOUNTS, format_args!("{} has {} left", actor.handle(), action_dice(left)))?;
        }
        if is_its_go {
            cx.piece_mut(&actor.id)?.set_actions(left.saturating_sub(throw));
        } else {
            cx.warn(ACCOUNTS, format_args!("It is not {}'s go.", actor.handle()));
        }
        if actor.has(&LOST_BOTTLE) && actor.alias().is_none() {
            cx.remind("", format_args!("{} has lost its bottle: see your book for what it may do.", actor.id));
        }
    }
    // Each action may be resolved on a table.
    if cx.turn_state().own.rolls != Rolls::default() {
        actors.iter().chain([piece]).for_each(|actor| cx.turn_state_mut().own.rolls.forget(&actor.id));
    }
    Ok(throw)
}

/// What a move that spends so many action dice throws.
pub fn move_dice(world: &World<Mud>, action_dice: u32) -> Dice {
    let each = world.tables().accounts.move_dice;
    each.die.times(each.count.saturating_mul(action_dice))
}

/// The inches that shock takes off a move. A Formation keeps to the pace of its worst Group.
pub fn drag(world: &World<Mud>, piece: &Piece) -> u32 {
    let shock = actors_of(world, piece).iter().map(|actor| actor.amount(&SHOCK)).max().unwrap_or(0);
    shock.saturating_mul(world.tables().accounts.inches_per_shock)
}

/// How far a move that spends so many action dice goes, on average.
pub fn mean_move(world: &World<Mud>, piece: &Piece, action_dice: u32) -> Inches {
    let dice = move_dice(world, action_dice);
    let total = f64::from(dice.count) * dice.die.faces().map(f64::from).sum::<f64>() / dice.die.faces().count() as f64;
    (total - f64::from(drag(world, piece))).max(0.0).into()
}

/// Whether it is part of the way through its go.
pub fn has_spent_dice(world: &World<Mud>, piece: &Piece) -> bool {
    world.turn_state().active.contains(&piece.id) && piece.actions() < world.tables().accounts.action_dice
}

fn move_group(cx: &mut Cx<Mud>, args: &MoveArgs) -> Outcome {
    let piece = actor(cx, &args.group)?;
    let throw = spend(cx, &piece, &args.action())?;
    let (dice, drag) = (move_dice(cx, throw), drag(cx, &piece));
    let why = if drag > 0 { format!("shock -{drag}") } else { String::new() };
    let roll = Roll::new(ACCOUNTS, "moves").row(DiceRow::new(piece.handle(), dice).why(&why)).counted_as(TOTAL);
    let total: u32 = cx.roll(&roll)?.iter().sum();
    if total < dice.count {
        return Err(Refusal::new(format!("total={total} is impossible: {dice} score at least {}", dice.count)).into());
    }
    let inches = Inches::from(total.saturating_sub(drag));
    let (who, yards) = (piece.handle(), f64::from(measures::yards(cx.tables(), inches)));
    cx.fact("inches", inches);
    if inches == Inches::ZERO {
        cx.instruct(ACCOUNTS, format_args!("{who} stays where it is."));
    } else {
        cx.instruct(ACCOUNTS, format_args!("Move {who} up to {inches}\" ({yards:.0} yards)."));
        for mover in actors_of(cx, &piece) {
            cx.head_for(&mover.id, args.to.as_ref(), inches)?;
        }
    }
    Ok(Then::Done)
}

fn fire(cx: &mut Cx<Mud>, args: &ActionArgs) -> Outcome {
    forbid_blind(cx, args)?;
    let instruction = match cx.tables().lookups.iter().any(|table| table.shoots.is_some()) {
        true => "Resolve it on your own table for shooting.",
        false => "Resolve it from your own book, and record it with `lose` and `shock`.",
    };
    by_the_book(cx, args, "fire", instruction)
}

fn spot(cx: &mut Cx<Mud>, args: &ActionArgs) -> Outcome {
    by_the_book(cx, args, "spotting", "Resolve it from your own book, and `reveal` any blind that is spotted.")
}

fn task(cx: &mut Cx<Mud>, args: &ActionArgs) -> Outcome {
    forbid_blind(cx, args)?;
    by_the_book(cx, args, "a task", "Resolve it from your own book.")
}

fn forbid_blind(cx: &mut Cx<Mud>, args: &ActionArgs) -> Result<(), NotPlayed> {
    match actor(cx, &args.group)?.alias() {
        Some(blind) => cx.forbid(ACCOUNTS, format_args!("{blind} is a blind, which may only move and spot")),
        None => Ok(()),
    }
}

/// An action for which the program keeps only the count of dice.
fn by_the_book(cx: &mut Cx<Mud>, args: &ActionArgs, action: &str, instruction: &str) -> Outcome {
    let piece = actor(cx, &args.group)?;
    let spent = action_dice(spend(cx, &piece, args)?);
    cx.explain(ACCOUNTS, format_args!("{} spends {spent} on {action}.", piece.handle()));
    cx.instruct("", instruction);
    Ok(Then::Done)
}

/// The action dice that a piece could spend now.
pub fn dice_left(world: &World<Mud>, piece: &Piece) -> u32 {
    let fresh = world.tables().accounts.action_dice;
    let left = |actor: &Piece| if world.in_phase(END) && !actor.acted { fresh } else { actor.actions() };
    actors_of(world, piece).iter().map(left).min().unwrap_or(0)
}

/// The Formations, Groups and blinds that have action dice.
fn ready<'w>(world: &'w World<Mud>) -> impl Iterator<Item = &'w Piece> {
    let formations = world.all::<Formation>().filter(|formation| formation.alias().is_none());
    let formations = formations.filter_map(|formation| world.piece(&formation.id));
    formations.chain(actors::all(world)).filter(|piece| dice_left(world, piece) > 0)
}

fn offer(world: &World<Mud>) -> Offer {
    Offer::timely_if(ready(world).next().is_some())
}

fn suggest_move(world: &DialogCx<Mud>, args: &MoveArgs, param: ParamName) -> Suggestion {
    if param == MoveArgs::to {
        world.suggest_headings(Some(&args.group))
    } else {
        suggest(world, &args.action(), param)
    }
}

fn suggest(world: &DialogCx<Mud>, args: &ActionArgs, param: ParamName) -> Suggestion {
    if param == ActionArgs::group {
        let ready = ready(world).collect_vec();
        let first = ready.first().map(|piece| piece.handle().clone());
        let picks = if ready.is_empty() { actors::all(world).collect() } else { ready };
        return Suggestion::among(picks.into_iter().map(pick)).starting_at(first);
    }
    let left = world.piece(&args.group).map(|piece| dice_left(world, piece));
    let most = left.filter(|left| *left > 0).unwrap_or(1).min(world.tables().accounts.action_dice);
    match param {
        ActionArgs::throw => Suggestion::among((1..=most).map(|count| Pick::new(count).label(action_dice(count))))
            .starting_at(Some(most)),
        _ => Suggestion::default(),
    }
}
