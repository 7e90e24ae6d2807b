//! The verbs that every system has.

mod corrections;
mod forces;
mod markers;
mod nickname;
mod record;
mod turn;

pub use nickname::nickname_verb;

use super::Tabletop;
use crate::engine::Verb;

/// A system's own verbs, then the shared ones. One of its own replaces a shared one of the same name.
pub fn verbs<R: Tabletop>(own: impl IntoIterator<Item = Verb<R>>) -> Vec<Verb<R>> {
    let mut verbs: Vec<Verb<R>> = own.into_iter().collect();
    // A campaign has no table.
    let ground = super::ground::verbs().into_iter().filter(|_| R::HAS_SEATS);
    for shared in itertools::chain!(
        turn::verbs(),
        forces::verbs(),
        markers::verbs(),
        record::verbs(),
        corrections::verbs(),
        ground
    ) {
        if !verbs.iter().any(|verb| verb.spec.name == shared.spec.name) {
            verbs.push(shared);
        }
    }
    verbs
}
