//! Section 5: firing. Every attack becomes [`Shot`]s, which [`resolve`] rolls against [`Target`]s.
//!
//! The files are listed in the book's order.

// 5: who fires at what.
mod direct;
mod target;
mod targeting;
mod volley;
mod weapon;

// 5.1 and 5.4: the firer's groups, the score that they need, and what the hits do.
mod shot;

mod dice;
mod hits;

// 5.3 and 5.5: guns.
mod aim;
mod barrage;

// 5.6
mod interdiction;

// 5.7
mod ammunition;

// 5.8
mod limits;
mod scatter;

// 7: armour.
mod harm;

// Not in the book: keys, suggestions and what dialogs remember.
mod dialog;
mod ranges;

pub use ammunition::{list_unsupplied_guns, spend_sure_shot};
pub use barrage::{able_guns, batteries, is_called_on};
pub use dialog::{interdictors, last_target, suggest_cover, suggest_target};
pub use interdiction::{may_interdict, reserve_if_idle};
pub use limits::{cannot_fire, moves_or_fires, phases_of, silence};
pub use shot::{Shot, dice_of};
pub use target::{Nature, Target};
pub use targeting::{cover_arg, target_arg, targets};
pub use volley::resolve;
pub use weapon::{Weapon, mortar_span};

use super::prelude::{ParamName, Verb};

/// The key under which players give the aiming dice that they counted as on target.
const ON_TARGET: ParamName = ParamName::new("on-target");

pub fn verbs() -> Vec<Verb> {
    dialog::verbs().chain([ammunition::verb()]).collect()
}
