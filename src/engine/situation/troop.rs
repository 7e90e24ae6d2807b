//! A unit or a blind, as the opponent thinks of it.

use crate::engine::{Area, Footing, Id, Shelter, Spot};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TroopKind {
    Foot,
    Horse,
    /// Machine guns, mortars and whatever else follows the foot.
    Support,
    Gun,
    Vehicle,
    /// It can attack anywhere on the table.
    Aircraft,
    /// Guns that fire together at whatever a friend can see. Its strength is their number.
    Battery,
}

/// From best to worst.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Condition {
    #[default]
    Steady,
    /// Slowed, or the like.
    Hindered,
    /// Suppressed, or the like.
    Shaken,
    /// Driven from its ground.
    Beaten,
}

/// When troops may do something, within the present go.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Timing {
    #[default]
    Never,
    Now,
    Later,
}

impl Timing {
    pub fn now_if(may: bool) -> Self {
        if may { Self::Now } else { Self::Never }
    }
}

/// What its orders let it do.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Orders {
    #[default]
    Free,
    /// It must try to close.
    Attack,
    /// It may not come within so many inches of the enemy.
    Engage(f32),
    /// Its moves must end within this.
    Hold(Area),
    /// It may only move away from the enemy.
    Retire,
}

#[derive(Clone, Debug)]
pub struct Troop {
    /// Its place in [`Outlook::troops`](super::Outlook::troops).
    pub index: usize,
    pub id: Id,
    /// What everyone calls it.
    pub handle: Id,
    /// Those who take an order together: its command, or else itself.
    pub group: Id,
    pub command: Option<Id>,
    pub is_ours: bool,
    pub kind: TroopKind,
    /// A blind has that of the unit that it is taken for.
    pub strength: u32,
    pub full: u32,
    pub condition: Condition,
    pub at: Spot,
    /// The cover that the game has it in.
    pub shelter: Shelter,
    /// It stands on the table, where it can be attacked.
    pub is_target: bool,
    pub is_blind: bool,
    /// It is one of ours, under a blind.
    pub is_hidden: bool,
    /// It has moved in this go.
    pub has_moved: bool,
    pub has_fired: bool,
    /// It is an enemy at whom one of ours has moved in this go.
    pub is_charged: bool,
    /// The inches of its move over open ground, bad going and an obstacle.
    pub pace: [f32; 3],
    /// The share of its move that is left if it also fires. `None` if it cannot do both.
    pub firing_pace: Option<f32>,
    /// The share of its move with which it charges.
    pub charging_pace: f32,
    pub barred_by: Footing,
    /// It moves only beside foot of its own group.
    pub needs_escort: bool,
    pub orders: Orders,
    pub movement: Timing,
    pub fire: Timing,
    /// It could fire in a go of its own.
    pub is_armed: bool,
    /// If it does nothing, it may fire in the enemy's go.
    pub can_reserve: bool,
    /// It could charge in a go of its own.
    pub can_charge: bool,
    /// It may now fight an enemy who is in contact.
    pub may_fight: bool,
    /// For a battery, the targets on which its fire can fall at once. On any other it must first be called.
    pub laid_on: Vec<Id>,
    /// For a battery, how near to a friend its fire may fall.
    pub safe_distance: f32,
}

impl Troop {
    /// One that can do nothing.
    pub fn new(id: &Id, kind: TroopKind, at: Spot) -> Self {
        Self {
            index: 0,
            id: id.clone(),
            handle: id.clone(),
            group: id.clone(),
            command: None,
            is_ours: false,
            kind,
            strength: 0,
            full: 0,
            condition: Condition::Steady,
            at,
            shelter: Shelter::Open,
            is_target: false,
            is_blind: false,
            is_hidden: false,
            has_moved: false,
            has_fired: false,
            is_charged: false,
            pace: [0.0; 3],
            firing_pace: None,
            charging_pace: 1.0,
            barred_by: Footing::Impassable,
            needs_escort: false,
            orders: Orders::Free,
            movement: Timing::Never,
            fire: Timing::Never,
            is_armed: false,
            can_reserve: false,
            can_charge: false,
            may_fight: false,
            laid_on: Vec::new(),
            safe_distance: 0.0,
        }
    }

    pub fn pace_over(&self, footing: Footing) -> f32 {
        self.pace[(footing as usize).min(self.pace.len() - 1)]
    }

    /// It is in plain sight on the table, as a unit or a blind.
    pub fn is_in_sight(&self) -> bool {
        !self.is_hidden && !matches!(self.kind, TroopKind::Aircraft | TroopKind::Battery)
    }
}
