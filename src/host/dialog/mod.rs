//! A move that is being put together, as data.

mod chances;
mod draft;
mod field;
mod preview;
mod slot;

pub use chances::chances;
pub use draft::{ActorRow, MoveDraft, rows_param};
pub use field::Field;
pub use preview::Preview;
pub use slot::Slot;

use crate::engine::{Author, Authority, Game, Id, Kind, Line, Param, Spec, Suggestion, View};

/// The game as one author has it before him.
pub struct Perspective<'a> {
    pub game: &'a dyn Game,
    pub by: Author,
    pub view: &'a View,
}

impl Perspective<'_> {
    pub fn owns(&self, piece: &str) -> bool {
        self.game.owns(&self.by, &Id::new(piece))
    }

    /// What the rules offer for a parameter, without the pieces that this author may not name there.
    pub fn suggest(&self, spec: &Spec, line: &Line, param: &Param) -> Suggestion {
        let mut suggestion = self.game.suggest(&self.by.viewer, line, &param.name);
        let is_actors = spec.actors().is_some_and(|actors| actors.name == param.name);
        let must_own = (is_actors || param.names_own) && matches!(param.kind.item(), Kind::Piece(_));
        if self.by.player.is_some() && must_own && spec.authority != Authority::Anyone {
            suggestion.picks.retain(|pick| self.owns(&pick.value));
            let own = suggestion.default.iter().flat_map(|ids| ids.split(',')).filter(|id| self.owns(id));
            suggestion.default = Some(own.collect::<Vec<_>>().join(",")).filter(|own| !own.is_empty());
        }
        suggestion
    }
}
