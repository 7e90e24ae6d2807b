//! What Galloper needs to play a side by players' own tables, whatever the turn is.

mod attacks;
mod by_hand;
mod lines;
mod troops;

pub use attacks::{attack, odds, setback, tell_charge};
pub use by_hand::verb as attack_verb;
pub use lines::{duties, roll, short_of, spotting};
pub use troops::{by_urgency, is_in_contact, stands_for, troops};

/// The two sorts of attack.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Combat {
    Shooting,
    Melee,
}
