//! Pieces as the choices of a dialog.

use itertools::Itertools;

use super::Base;
use crate::engine::{Pick, Suggestion};

impl Suggestion {
    pub fn of_pieces<'p>(pieces: impl IntoIterator<Item = &'p Base>) -> Self {
        Self::among(
            pieces.into_iter().map(|piece| Pick::new(piece.handle()).label(piece.name.as_deref().unwrap_or_default())),
        )
    }

    /// The rows that start ticked.
    pub fn ticking<'p>(self, pieces: impl IntoIterator<Item = &'p Base>) -> Self {
        self.starting_at(Some(pieces.into_iter().map(Base::handle).join(",")).filter(|ids| !ids.is_empty()))
    }
}
