//! What Galloper needs to play a side. Unless players have typed in their tables, they resolve its attacks.

use std::rc::Rc;

use itertools::Itertools;

use super::markers::{LOST_BOTTLE, SHOCK};
use super::pieces::{Group, Piece};
use super::{Mud, actions, actors, big_men, wind};
use crate::battle::file_rules::tactics;
use crate::battle::{Battlefield, Tactics, Viewpoint};
use crate::engine::{Action, Attack, Condition, Exchange, Go, Id, Line, Manner, Proposal, Timing, Troop, World};

/// A Big Man rallies a Group that has this much shock before he activates anyone.
const HEAVY_SHOCK: u32 = 3;

impl Tactics for Mud {
    const FIRES_TOGETHER: bool = false;

    fn troops(view: &Viewpoint<Self>) -> Vec<Troop> {
        tactics::troops(view, |piece, it| troop(view, piece, it))
    }

    fn condition(piece: &Piece) -> Condition {
        if piece.has(&LOST_BOTTLE) { Condition::Beaten } else { Condition::Steady }
    }

    fn specimen(world: &World<Self>, piece: &Piece) -> Option<Piece> {
        let mut specimen =
            if matches!(piece, Piece::Side(_)) { piece } else { tactics::stands_for(world, piece)? }.clone();
        specimen.set_actions(0);
        Some(specimen)
    }

    fn odds(field: &Battlefield<Self>, attack: Attack) -> Option<Exchange> {
        tactics::odds(field, attack)
    }

    fn setback(after: &World<Self>, id: &Id) -> Condition {
        tactics::setback(after, id)
    }

    fn duties(field: &Battlefield<Self>) -> Vec<Proposal> {
        let is_due = field.view.is_due(wind::VERB, None) && field.outlook.go != Go::Theirs;
        let wind = is_due.then(|| Proposal::new([Line::new(wind::VERB)]).because("The wind must be rolled for."));
        wind.into_iter().chain(tactics::duties(field)).collect()
    }

    fn chores(field: &Battlefield<Self>) -> Vec<Proposal> {
        field.ours().filter_map(|troop| spotting(field, troop)).chain(initiatives(field)).collect()
    }

    fn write(field: &Battlefield<Self>, action: &Action) -> Option<Proposal> {
        let spend = |verb, troop: &Troop, kept: u32| {
            let dice = field.view.piece(&troop.id).map_or(0, |piece| dice_left(&field.view, piece));
            Line::new(verb).word(&troop.handle).key("throw", dice.saturating_sub(kept))
        };
        Some(match action {
            Action::Move { who, to, will_fire } => {
                Proposal::new(who.iter().zip(will_fire).map(|(troop, will_fire)| {
                    spend("move", troop, (*will_fire).into()).key("to", tactics::short_of(field, troop, to))
                }))
            }
            Action::Charge { who, target } => {
                let lines = who.iter().map(|troop| spend("move", troop, 0).key("to", &target.id));
                Proposal::new(lines).because(tactics::tell_charge(field, who, target))
            }
            Action::Fire { who, target, ranges, .. } => {
                let by = who.first()?;
                let manner = if by.has_moved { Manner::FireOnTheMove } else { Manner::Fire };
                let (line, table) =
                    tactics::attack(field, Attack { inches: *ranges.first()?, ..Attack::new(by, target, manner) })?;
                // With no table, `fire` itself tells the players to resolve it.
                Proposal::new([spend("fire", by, 0)].into_iter().chain(table.map(|_| line)))
            }
            Action::Fight { who, target } => {
                let by = who.first()?;
                let (line, _) = tactics::attack(field, Attack::new(by, target, Manner::Melee))?;
                Proposal::new([line]).because(format_args!("{} fights {}: they are in contact.", by.id, target.id))
            }
            Action::Reveal(blind) => Proposal::new([Line::new("reveal").word(&blind.handle)]),
            Action::Order(_) => return None,
        })
    }
}

/// A hidden Group goes by the dice of its blind.
fn dice_left(view: &Viewpoint<Mud>, piece: &Piece) -> u32 {
    let blind = piece.parent.as_ref().and_then(|id| view.piece(id)).filter(|parent| parent.alias().is_some());
    let has_finished = view.turn_state().finished.contains(view.side());
    if piece.is_of(view.side()) && !has_finished { actions::dice_left(view, blind.unwrap_or(piece)) } else { 0 }
}

fn troop(view: &Viewpoint<Mud>, piece: &Piece, troop: Troop) -> Troop {
    let (dice, most) = (dice_left(view, piece), view.tables().accounts.action_dice);
    // What a Group that has lost its bottle must do is in the book, so Galloper leaves it to the players.
    let is_fit = troop.condition == Condition::Steady;
    let has_attacked = view.seating.has_named("fire", &piece.id)
        || view.seating.played.iter().any(|line| view.is_attack_by(line, &piece.id));
    let has_moved = actions::has_spent_dice(view, piece) && !view.seating.has_named("fire", &piece.id);
    let (acts, is_group) = (is_fit && dice > 0 && !has_attacked, !troop.is_blind && !troop.is_hidden);
    let slower = f32::from(actions::mean_move(view, piece, most.saturating_sub(1)));
    Troop {
        firing_pace: (is_group && troop.is_armed && slower > 0.0).then(|| slower / troop.pace[0]),
        movement: Timing::now_if(acts && dice == most && !troop.is_hidden),
        fire: Timing::now_if(acts && troop.is_armed && !troop.is_blind),
        may_fight: troop.is_ours
            && is_fit
            && is_group
            && has_moved
            && !has_attacked
            && tactics::is_in_contact(view, &troop),
        is_armed: troop.is_armed && is_fit,
        can_charge: troop.can_charge && is_fit,
        has_moved,
        ..troop
    }
}

/// Dice that are good for nothing else go on spotting.
fn spotting(field: &Battlefield<Mud>, troop: &Troop) -> Option<Proposal> {
    let dice = dice_left(&field.view, field.view.piece(&troop.id)?);
    if dice == 0 || troop.is_hidden || troop.condition != Condition::Steady {
        return None;
    }
    let (reason, roll) = tactics::spotting(field, troop)?;
    let spot = Line::new("spot").word(&troop.handle).key("throw", dice);
    Some(Proposal::new([spot].into_iter().chain(roll.filter(|_| !troop.is_blind))).because(reason))
}

/// What the Big Man who is up does next, best first.
fn initiatives(field: &Battlefield<Mud>) -> Vec<Proposal> {
    let view = &field.view;
    let Some(big_man) = big_men::up(view).filter(|big_man| big_man.is_of(view.side())) else { return Vec::new() };
    let ours = || actors::all(view).filter(|piece| piece.is_of(view.side()));
    let shocked = view.all::<Group>().filter(|group| ours().any(|it| it.id == group.id && it.alias().is_none()));
    let worst = shocked.filter(|group| group.has(&SHOCK)).max_by_key(|group| group.amount(&SHOCK));
    let rally = |group: &Rc<Group>| {
        let reason = format!("{} rallies {}: it has the most shock.", big_man.title(), group.id);
        Proposal::new([Line::new("rally").word(&group.id)]).because(reason)
    };
    let is_pressing = |group: &&Rc<Group>| group.amount(&SHOCK) >= HEAVY_SHOCK || group.has(&LOST_BOTTLE);

    // One initiative moves a whole Formation.
    let idle = ours().filter(|piece| !piece.acted && piece.alias().is_none() && !piece.has(&LOST_BOTTLE));
    let idle = idle.map(|group| group.parent.as_ref().and_then(|id| view.piece(id)).unwrap_or(group));
    let activate = |(piece, why): (&Piece, &str)| {
        let reason = format!("{} activates {}: {why}.", big_man.title(), piece.id);
        Proposal::new([Line::new("activate").word(&piece.id)]).because(reason)
    };
    let activations = tactics::by_urgency(field, idle.unique_by(|piece| &piece.id)).into_iter().map(activate);
    let uses =
        worst.filter(is_pressing).map(rally).into_iter().chain(activations).chain(worst.map(rally)).collect_vec();
    if big_man.initiative > 0 || uses.is_empty() {
        return uses;
    }
    let reason = format!("{} spends a Command Initiative card: he has more to do.", big_man.title());
    vec![Proposal::new([Line::new("play")]).because(reason)]
}
