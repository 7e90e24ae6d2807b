//! What a system says so that Galloper can play a side: who may do what, and which lines do it.

use super::{Battlefield, Viewpoint};
use crate::battle::Tabletop;
use crate::engine::{
    Action, Area, Condition, Id, Inches, Line, Manner, Proposal, Shelter, Temper, Troop, TroopKind, World,
};

/// The ids of the two pieces in a trial. No player's piece is there to clash with them.
pub const ATTACKER: &str = "trial-attacker";
pub const TARGET: &str = "trial-target";

/// No rule is written again here. The odds come from running the system's own lines on specimens of its pieces.
pub trait Tactics: Tabletop {
    /// Whether several attackers fight one close combat.
    const FIGHTS_TOGETHER: bool = false;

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

    /// Takes from a specimen whatever makes no difference to those who shoot at it.
    fn as_target(_specimen: &mut Self::Piece) {}

    /// Gives a specimen this cover in place of its own.
    fn shelter(specimen: &mut Self::Piece, shelter: Shelter);

    /// The ranges, nearest first, at which a specimen's fire changes. Beyond the last it does not fire.
    fn range_edges(world: &World<Self>, specimen: &Self::Piece) -> Vec<Inches>;

    /// The line by which [`ATTACKER`] attacks [`TARGET`]. They are the last two `pieces`, to which it may add.
    fn trial(
        world: &World<Self>,
        kind: TroopKind,
        manner: Manner,
        range: Inches,
        pieces: &mut Vec<Self::Piece>,
    ) -> Option<Line>;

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
