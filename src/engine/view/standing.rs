//! How near a battle is to its end.

use crate::engine::Id;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Standing {
    pub last_turn: Option<u32>,
    /// Each objective's id, and the side that holds it.
    pub objectives: Vec<(Id, Option<Id>)>,
    /// One for each side, if losses can end the battle.
    pub losses: Vec<Losses>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Losses {
    pub side: Id,
    pub lost: u64,
    /// The loss at which it breaks, by the troops that are in sight.
    pub break_point: u64,
    /// What is counted, such as "figures".
    pub counted_in: &'static str,
    /// Its blinds may hide more troops, which would put the break point higher.
    pub has_blinds: bool,
}
