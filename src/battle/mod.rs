//! What tabletop games share: sides, pieces with strength and timed markers, blinds, the turn and victory.

mod base;
mod blinds;
mod deck;
mod differences;
mod due;
pub mod file_rules;
mod formation;
mod ground;
mod losses;
mod marker;
mod phases;
mod picks;
mod players;
mod referee;
mod sequence;
mod situation;
mod story;
mod tabletop;
mod turn_state;
mod verbs;
mod victory;
mod view;

pub(crate) use base::pieces;
pub use base::{Base, HasBase, Sight, Status, belonging, name_and_note, strength_fields};
pub use blinds::audience;
pub use deck::{Card, Deck};
pub use due::{Due, Lasts};
pub use formation::FormationTemplate;
pub use ground::heading_arg;
pub use marker::{Ends, Marker, MarkerSpec};
pub use phases::{CARD, END, SETUP};
pub use players::{PLAYER, Seat};
pub use referee::{begin, settle};
pub use sequence::{Advance, Detour, Moment, Sequence};
pub use situation::{ATTACKER, Battlefield, TARGET, Tactics, Viewpoint, is_waiting, named, situation, with_ranges};
pub use tabletop::Tabletop;
pub use turn_state::TurnState;
pub use verbs::{nickname_verb, verbs};
pub use view::view;

/// The key under which players give the hits that they counted.
pub const HITS: crate::engine::ParamName = crate::engine::ParamName::new("hits");

/// The names of shared fields, for a system that asks which of them a line gave.
pub mod field_name {
    pub const IN: &str = "in";
    pub const SIDE: &str = "side";
    pub const STRENGTH: &str = "strength";

    /// What a sentence calls a field.
    pub(super) fn in_words(name: &str) -> String {
        if name == IN { "command".to_owned() } else { name.replace('-', " ") }
    }
}

/// The kinds of piece that most systems have, for [`Arg::piece`](crate::engine::Arg::piece).
pub mod kind {
    pub const SIDE: &[&str] = &["side"];
    pub const COMMAND: &[&str] = &["command"];
    pub const UNIT: &[&str] = &["unit"];
    pub const LEADER: &[&str] = &["leader"];
    pub const FEATURE: &[&str] = &["feature"];
}
