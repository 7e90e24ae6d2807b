//! What a system says so that Galloper can play a side: who may do what, and which lines do it.

use super::{Battlefield, Viewpoint};
use crate::battle::Tabletop;
use crate::engine::{
    Action, Area, Attack, Condition, Exchange, Id, Inches, Line, Manner, Proposal, Shelter, Temper, Troop, TroopKind,
    World,
};

/// The ids of the two pieces in a trial. No player's piece is there to clash with them.
pub const ATTACKER: &str = "trial-attacker";
pub const TARGET: &str = "trial-target";

/// No rule is written again here. The odds come from running the system's own lines on specimens of its pieces.
pub trait Tactics: Tabletop {
    /// Whether several attackers fight one close combat.
    const FIGHTS_TOGETHER: bool = false;
    /// Whether several may fire at one target in one step.
    const FIRES_TOGETHER: bool = true;

    /// Both sides' troops, with what each may do just now.
    fn troops(view: &Viewpoint<Self>) -> Vec<Troop>;

    fn condition(_piece: &Self::Piece) -> Condition {
        Condition::Steady
    }

    fn temper(_view: &Viewpoint<Self>) -> Option<Temper> {
        None
    }

    /// Whether moves are paid for out of a small store just now.
    fn is_rationed(_view: &Viewpoint<Self>) -> bool {
        false
    }

    /// Whether a side might act in its enemy's go just now, with nothing due.
    fn may_interrupt(_world: &World<Self>, _side: &Id) -> bool {
        false
    }

    /// Whether it must let the enemy finish his part of a go that they share.
    fn must_wait(_view: &Viewpoint<Self>) -> bool {
        false
    }

    fn may_change_orders(_view: &Viewpoint<Self>) -> bool {
        false
    }

    /// Where the scenario has a command or a unit start.
    fn deploys_in(world: &World<Self>, piece: &Self::Piece) -> Option<Area> {
        Self::post(world, piece).map(|place| place.area())
    }

    /// A side, a unit or a blind, with only what bears on an attack. The fewer that differ, the fewer trials are run.
    ///
    /// Of its [`Base`](crate::battle::Base), only the strength and the markers are kept.
    fn specimen(world: &World<Self>, piece: &Self::Piece) -> Option<Self::Piece>;

    /// See [`Situation::odds`](crate::engine::Situation::odds). A system that has its own needs none of the next four.
    fn odds(field: &Battlefield<Self>, attack: Attack) -> Option<Exchange> {
        field.specimens.odds(&field.view, attack)
    }

    /// Takes from a specimen whatever makes no difference to those who shoot at it.
    fn as_target(_specimen: &mut Self::Piece) {}

    /// Gives a specimen this cover in place of its own.
    fn shelter(_specimen: &mut Self::Piece, _shelter: Shelter) {}

    /// The ranges, nearest first, at which a specimen's fire changes. Beyond the last it does not fire.
    fn range_edges(_world: &World<Self>, _specimen: &Self::Piece) -> Vec<Inches> {
        Vec::new()
    }

    /// The line by which [`ATTACKER`] attacks [`TARGET`]. They are the last two `pieces`, to which it may add.
    fn trial(_: &World<Self>, _: TroopKind, _: Manner, _range: Inches, _pieces: &mut Vec<Self::Piece>) -> Option<Line> {
        None
    }

    /// Any harm that a trial has done to a piece, and that [`Tactics::condition`] does not show.
    fn setback(_after: &World<Self>, _piece: &Id) -> Condition {
        Condition::Steady
    }

    /// See [`Situation::duties`](crate::engine::Situation::duties).
    fn duties(field: &Battlefield<Self>) -> Vec<Proposal> {
        field.view.turn_state().due.iter().filter_map(|due| field.view.own_due(due)).collect()
    }

    /// See [`Situation::chores`](crate::engine::Situation::chores).
    fn chores(_field: &Battlefield<Self>) -> Vec<Proposal> {
        Vec::new()
    }

    /// See [`Situation::write`](crate::engine::Situation::write).
    fn write(field: &Battlefield<Self>, action: &Action) -> Option<Proposal>;
}
