//! The verbs' keys, and what their dialogs offer and remember. No rule is here.

mod barrage;
mod direct;
mod targets;

pub use direct::{interdictors, last_target};
pub use targets::{suggest_cover, suggest_target};

use crate::systems::totw::prelude::Verb;

pub fn verbs() -> impl Iterator<Item = Verb> {
    direct::verbs().into_iter().chain(barrage::verbs())
}
