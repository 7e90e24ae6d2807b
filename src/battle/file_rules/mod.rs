//! Rules that players write down themselves: look-up tables, what their results do, and hands of cards.

mod authority;
mod check;
mod dialog;
mod effect;
mod hands;
mod lookup;
mod reading;
mod rows;
mod span;
mod table;
mod wording;

use serde::{Deserialize, Serialize};

pub use authority::Rolls;
pub use check::{Checker, Names, PhraseContext};
pub use dialog::panel as tables_panel;
pub use effect::Parties;
pub use hands::Hands;
pub use lookup::Lookup;
pub use span::Span;
pub use table::verb as table_verb;
pub use wording::{Condition, Effect};

use super::{MarkerSpec, Tabletop};
use crate::engine::{Audience, Cx, GamePiece, Id, NotPlayed, ParamName, Refusal, World};

/// The track that every unit has.
pub const STRENGTH: &str = super::field_name::STRENGTH;

/// The key under which players give what their dice add up to.
pub const TOTAL: ParamName = ParamName::new("total");

/// What a system adds to [`Tabletop`] so that players' own tables can read and change its pieces.
pub trait FileRules: Tabletop {
    fn lookups(tables: &Self::Tables) -> &[Lookup];

    /// Who keeps this track; `None` if it is not one.
    fn owner_kind(tables: &Self::Tables, track: &Id) -> Option<OwnerKind>;

    fn marker(tables: &Self::Tables, name: &Id) -> Option<MarkerSpec> {
        Self::markers(tables).into_iter().find(|spec| name.is(&spec.name))
    }

    fn level(world: &World<Self>, piece: &Self::Piece, track: &Id) -> u32;

    /// Moves a track as near to `level` as its limits allow, and says so.
    fn set_level(cx: &mut Cx<Self>, piece: &Id, track: &Id, level: u32) -> Result<(), Refusal>;

    /// Carries out whatever follows from the tracks that have moved.
    fn follow_up(cx: &mut Cx<Self>) -> Result<(), NotPlayed>;

    /// Whether it stands on the table for all to see.
    fn is_present(world: &World<Self>, piece: &Self::Piece) -> bool {
        piece.is_active() && Self::audience(world, piece) == Audience::All
    }

    fn type_of(_piece: &Self::Piece) -> Option<&Id> {
        None
    }

    fn rolls(own: &Self::Own) -> &Rolls;
    fn rolls_mut(own: &mut Self::Own) -> &mut Rolls;

    /// Refuses a player a roll that is not due, unless this is the piece's time for it.
    fn check_time_to_roll(world: &World<Self>, piece: &Self::Piece, table: &Lookup) -> Result<(), Refusal>;
}

/// The kind of piece that a track, a table or a card is for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum OwnerKind {
    #[default]
    Unit,
    Command,
    Leader,
    Side,
    Nobody,
}

impl OwnerKind {
    pub fn kind(self) -> &'static str {
        match self {
            Self::Unit => "unit",
            Self::Command => "command",
            Self::Leader => "leader",
            Self::Side => "side",
            Self::Nobody => "nobody",
        }
    }
}

impl<R: FileRules> World<'_, R> {
    /// The pieces of one kind that are on the table.
    pub fn present(&self, owner_kind: OwnerKind) -> impl Iterator<Item = &R::Piece> {
        self.pieces().filter(move |piece| piece.kind() == owner_kind.kind() && R::is_present(self, piece))
    }

    /// The piece itself if it is of this kind, or else what it belongs to, or else what belongs to it.
    pub fn reach(&self, from: &Id, owner_kind: OwnerKind) -> Vec<Id> {
        let Some(piece) = self.piece(from) else { return Vec::new() };
        let above = [Some(from), piece.parent.as_ref(), piece.side.as_ref()];
        let is_kept = |id: &&Id| self.piece(id).is_some_and(|piece| piece.kind() == owner_kind.kind());
        match above.into_iter().flatten().find(is_kept) {
            Some(id) => vec![id.clone()],
            None => {
                let below = self.present(owner_kind).filter(|other| other.is_in(from) || other.is_of(from));
                below.map(|other| other.id.clone()).collect()
            }
        }
    }
}
