//! Section 5: firing. Every attack becomes [`Shot`]s, which [`resolve`] rolls against [`Target`]s.

mod ammunition;
mod barrage;
mod dialog;
mod direct;
mod scatter;
mod shot;
mod target;
mod volley;

use crate::engine::ParamName;
pub use ammunition::{list_unsupplied_guns, spend_sure_shot};
pub use barrage::{able_guns, batteries, silence};
pub use dialog::{interdictors, last_target, suggest_cover, suggest_target};
pub use direct::{cannot_fire, moves_or_fires, reserve_if_idle};
pub use shot::{Shot, Weapon, dice_of};
pub use target::{Target, cover_arg, target_arg, targets};
pub use volley::resolve;

use super::prelude::Verb;

/// The key under which players give the aiming dice that they counted as on target.
const ON_TARGET: ParamName = ParamName::new("on-target");

pub fn verbs() -> Vec<Verb> {
    direct::verbs().into_iter().chain(barrage::verbs()).chain([ammunition::verb()]).collect()
}
