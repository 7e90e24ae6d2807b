//! Who can look at a game, and what each of them sees.

use crate::engine::{Audience, GamePiece, Position, Referee, Viewer, World};

impl<R: Referee> World<'_, R> {
    /// The umpire, the table, and then each side.
    pub(super) fn viewers(&self) -> Vec<Viewer> {
        let sides = self.pieces().filter(|piece| piece.owner() == Some(piece.id()));
        [Viewer::Umpire, Viewer::Table].into_iter().chain(sides.map(|side| Viewer::Player(side.id().clone()))).collect()
    }

    pub(super) fn hides_pieces(&self) -> bool {
        self.pieces().any(|piece| R::audience(self, piece) != Audience::All)
    }

    /// The position as this viewer may know it.
    pub(super) fn known_to(&self, viewer: &Viewer) -> Position<R> {
        if *viewer == Viewer::Umpire {
            return self.position().clone();
        }
        let mut known = R::known_to(self, viewer);
        known.common_settings = self.common_settings().clone();
        known.reloaded.clone_from(&self.position().reloaded);
        known
    }
}
