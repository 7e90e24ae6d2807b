//! Rules that players write down themselves: tables, formulas, steps, weapons and hands of cards.

mod authority;
mod changes;
mod check;
mod check_purposes;
mod check_tables;
mod dialog;
mod flow;
mod formula;
mod hands;
mod lookup;
mod modifiers;
mod reading;
mod resolution;
mod rows;
mod scene;
mod span;
mod steps;
mod table;
pub mod tactics;
mod weapons;

use serde::{Deserialize, Serialize};

pub use authority::Rolls;
pub use check::{Checker, Findings};
pub use dialog::{panel as tables_panel, shortcuts};
pub use flow::{Flow, Gauge};
pub use formula::{Feature, Formula, Names, PhraseContext, fixed, fixed_or_none};
pub use hands::Hands;
pub use lookup::Lookup;
pub use scene::Scene;
pub use span::{Scores, Span};
pub use steps::Steps;
pub use table::verb as table_verb;
pub use weapons::{Carried, Weapon};

use super::{MarkerSpec, Tabletop};
use crate::engine::{Audience, Cx, GamePiece, Id, Inches, NotPlayed, ParamName, Refusal, World};

/// The track that every unit has.
pub const STRENGTH: &str = super::field_name::STRENGTH;

/// The key under which players give what their dice add up to.
pub const TOTAL: ParamName = ParamName::new("total");
/// The key under which players count the dice that show a natural row.
const NATURAL: ParamName = ParamName::new("natural");

/// What a system adds to [`Tabletop`] so that players' own tables can read and change its pieces.
pub trait FileRules: Tabletop {
    fn lookups(tables: &Self::Tables) -> &[Lookup];

    fn weapons(tables: &Self::Tables) -> impl Iterator<Item = &Weapon> + Clone;

    fn marker(tables: &Self::Tables, name: &Id) -> Option<MarkerSpec> {
        Self::markers(tables).into_iter().find(|spec| name.is(&spec.name))
    }

    fn level(world: &World<Self>, piece: &Self::Piece, track: &Id) -> i64;

    /// Moves a track as near to `level` as its limits allow, and says so.
    fn set_level(cx: &mut Cx<Self>, piece: &Id, track: &Id, level: i64) -> Result<(), Refusal>;

    /// Carries out whatever follows from the tracks that have moved.
    fn follow_up(cx: &mut Cx<Self>) -> Result<(), NotPlayed>;

    /// Whether it stands on the table for all to see.
    fn is_present(world: &World<Self>, piece: &Self::Piece) -> bool {
        piece.is_active() && Self::audience(world, piece) == Audience::All
    }

    fn type_of(_piece: &Self::Piece) -> Option<&Id> {
        None
    }

    fn tags(_piece: &Self::Piece) -> &[Id] {
        &[]
    }

    fn carried(piece: &Self::Piece) -> &[Carried];

    /// Carries out an effect on the turn. A file may have only those that [`Names::features`] allows, as with the rest.
    fn steer(_cx: &mut Cx<Self>, _flow: &Flow, _piece: &Id) -> Result<(), NotPlayed> {
        Ok(())
    }

    /// `face` asks for only those dice of a pool that show it.
    fn gauge(_world: &World<Self>, _gauge: &Gauge, _side: Option<&Self::Piece>, _face: Option<i64>) -> i64 {
        0
    }

    /// Whether an effect has ended its go.
    fn has_stopped(_world: &World<Self>, _piece: &Self::Piece) -> bool {
        false
    }

    /// How many cards of each value, from 1 up, the pack of a piece's side has left. It is never empty.
    fn pack(_cx: &mut Cx<Self>, _piece: &Id) -> Result<Vec<u32>, Refusal> {
        Err(Refusal::new("these rules have no pack"))
    }

    fn take_card(_cx: &mut Cx<Self>, _piece: &Id, _value: u32) -> Result<(), Refusal> {
        Ok(())
    }

    /// Whether it has moved on the map in its present go.
    fn has_moved(_world: &World<Self>, _piece: &Self::Piece) -> bool {
        false
    }

    /// The inches of its usual move.
    fn pace(_world: &World<Self>, _piece: &Self::Piece) -> Inches {
        Inches::ZERO
    }

    /// Notes how far a roll has let a piece go in its next move on the map.
    fn allow_move(_cx: &mut Cx<Self>, _piece: &Id, _inches: u32) -> Result<(), Refusal> {
        Ok(())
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
