//! What every piece has, whatever its system.

use std::fmt;
use std::ops::DerefMut;
use std::rc::Rc;

use rustc_hash::FxHashSet;
use serde::{Deserialize, Deserializer, Serialize};

use super::{Marker, Seat, Tabletop, field_name, kind};
use crate::engine::{Field, GamePiece, Id, Kind, Refusal, Spot, World, is_default, words};

words! {
    pub enum Status {
        Active = "active",
        Destroyed = "destroyed",
        Dead = "dead",
        Removed = "removed",
        Merged = "merged",
        Captured = "captured",
        Gone = "gone",
        Lost = "lost",
Withdrawn = "withdrawn",
    }
}

/// How much the enemy knows of a piece, and so of all that belongs to it.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Sight {
    #[default]
    Seen,
    /// On a blind with this neutral id.
    Blind(Id),
    /// Not even a blind shows.
    Unseen,
    /// This piece stands for an enemy's blind in a viewer's state. It is never saved.
    Masked,
}

#[serde_with::apply(_ => #[serde(default, skip_serializing_if = "is_default")])]
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Base {
    pub id: Id,
    pub name: Option<Rc<str>>,
    /// A side is its own.
    pub side: Option<Id>,
    /// The command or force that it belongs to.
    pub parent: Option<Id>,
    pub status: Status,
    pub strength: u32,
    pub full: u32,
    pub sight: Sight,
    /// An estimate. A unit with none stands in line with its command.
    pub at: Option<Spot>,
    /// It has had its activation this turn.
    pub acted: bool,
    #[serde(deserialize_with = "without_spare_capacity")]
    pub markers: Vec<Marker>,
    pub note: String,
}

/// A long game keeps every version of a piece. Most have one marker, in a list that was read with room for four.
fn without_spare_capacity<'de, D: Deserializer<'de>>(saved: D) -> Result<Vec<Marker>, D::Error> {
    Vec::deserialize(saved).map(|markers| markers.to_vec())
}

impl Base {
    pub fn new(id: Id, side: Option<&Id>) -> Self {
        Self { id, side: side.cloned(), ..Self::default() }
    }

    pub fn is_active(&self) -> bool {
        self.status == Status::Active
    }

    /// Whether it is out of play and counts against its side.
    pub fn is_lost(&self) -> bool {
        !matches!(self.status, Status::Active | Status::Withdrawn)
    }

    pub fn is_of(&self, side: &Id) -> bool {
        self.side.as_ref() == Some(side)
    }

    pub fn is_in(&self, parent: &Id) -> bool {
        self.parent.as_ref() == Some(parent)
    }

    /// Its neutral id, if it is a blind.
    pub fn alias(&self) -> Option<&Id> {
        match &self.sight {
            Sight::Blind(alias) => Some(alias),
            Sight::Masked => Some(&self.id),
            Sight::Seen | Sight::Unseen => None,
        }
    }

    /// What the log calls it: its id, or its neutral id while it is a blind.
    pub fn handle(&self) -> &Id {
        self.alias().unwrap_or(&self.id)
    }

    /// Its display name, or else its id.
    pub fn title(&self) -> &str {
        self.name.as_deref().unwrap_or(self.id.as_str())
    }

    /// Takes off up to `loss`, and returns how much came off. At 0 it is destroyed.
    pub fn reduce(&mut self, loss: u32) -> u32 {
        let lost = loss.min(self.strength);
        self.strength -= lost;
        if lost > 0 && self.strength == 0 {
            self.status = Status::Destroyed;
        }
        lost
    }

    /// Corrects the strength. `full` only ever rises with it.
    pub fn set_strength(&mut self, strength: u32) {
        (self.strength, self.full) = (strength, self.full.max(strength));
        match (self.status, strength) {
            (Status::Active, 0) => self.status = Status::Destroyed,
            (Status::Destroyed | Status::Merged, 1..) => self.status = Status::Active,
            _ => {}
        }
    }
}

/// Prints its [handle](Base::handle), so that a blind's true id cannot slip into the log.
impl fmt::Display for Base {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.handle().fmt(f)
    }
}

/// A system's enum of pieces, as [`pieces!`] declares it.
pub trait HasBase: GamePiece + DerefMut<Target = Base> {
    fn seat(&self) -> Option<&Rc<Seat>>;
    fn seat_mut(&mut self) -> Option<&mut Seat>;
    fn from_seat(seat: Seat) -> Self;
}

/// Declares a system's enum of pieces from structs that each have a field `base: Base`.
///
/// `pieces! { pub enum Piece { Side = "side", Unit = "unit" } }` lets procedures call
/// `cx.get::<Unit>(id)`. The enum and the structs deref to [`Base`], and the structs print as it does.
/// With `Unit = "unit" as FUNCTION` a struct prints what that gives instead.
/// The enum gains a variant for a player's [`Seat`].
macro_rules! pieces {
    ($(#[$meta:meta])* $visibility:vis enum $piece:ident { $($variant:ident = $kind:literal $(as $called:path)?),+ $(,)? }) => {
        $(#[$meta])*
        #[derive(Clone, Debug, PartialEq, Eq, Hash, serde::Serialize, serde::Deserialize)]
        $visibility enum $piece {
            $($variant(std::rc::Rc<$variant>),)+
            Seat(std::rc::Rc<$crate::battle::Seat>),
        }

        impl std::ops::Deref for $piece {
            type Target = $crate::battle::Base;
            fn deref(&self) -> &Self::Target {
                match self {
                    $(Self::$variant(piece) => &piece.base,)+
                    Self::Seat(seat) => &seat.base,
                }
            }
        }

        impl std::ops::DerefMut for $piece {
            fn deref_mut(&mut self) -> &mut Self::Target {
                match self {
                    $(Self::$variant(piece) => &mut std::rc::Rc::make_mut(piece).base,)+
                    Self::Seat(seat) => &mut std::rc::Rc::make_mut(seat).base,
                }
            }
        }

        impl $crate::battle::HasBase for $piece {
            fn seat(&self) -> Option<&std::rc::Rc<$crate::battle::Seat>> {
                if let Self::Seat(seat) = self { Some(seat) } else { None }
            }
            fn seat_mut(&mut self) -> Option<&mut $crate::battle::Seat> {
                if let Self::Seat(seat) = self { Some(std::rc::Rc::make_mut(seat)) } else { None }
            }
            fn from_seat(seat: $crate::battle::Seat) -> Self {
                Self::Seat(seat.into())
            }
        }

        impl $crate::engine::GamePiece for $piece {
            fn id(&self) -> &$crate::engine::Id {
                &self.id
            }
            fn kind(&self) -> &'static str {
                match self {
                    $(Self::$variant(_) => $kind,)+
                    Self::Seat(_) => $crate::battle::PLAYER,
                }
            }
            fn alias(&self) -> Option<&$crate::engine::Id> {
                $crate::battle::Base::alias(self)
            }
            fn owner(&self) -> Option<&$crate::engine::Id> {
                self.side.as_ref()
            }
            fn parent(&self) -> Option<&$crate::engine::Id> {
                self.parent.as_ref()
            }
            fn label(&self) -> &str {
                self.name.as_deref().unwrap_or_default()
            }
        }

        $(
            impl $crate::engine::Variant<$piece> for $variant {
                const KIND: &'static str = $kind;
                fn of(piece: &$piece) -> Option<&std::rc::Rc<Self>> {
                    if let $piece::$variant(piece) = piece { Some(piece) } else { None }
                }
                fn of_mut(piece: &mut $piece) -> Option<&mut Self> {
                    if let $piece::$variant(piece) = piece { Some(std::rc::Rc::make_mut(piece)) } else { None }
                }
                fn into_piece(self) -> $piece {
                    $piece::$variant(self.into())
                }
            }

            impl std::ops::Deref for $variant {
                type Target = $crate::battle::Base;
                fn deref(&self) -> &Self::Target {
                    &self.base
                }
            }

            impl std::ops::DerefMut for $variant {
                fn deref_mut(&mut self) -> &mut Self::Target {
                    &mut self.base
                }
            }

            impl std::fmt::Display for $variant {
                fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
                    f.pad([$($called(self),)? self.base.handle().as_str()][0])
                }
            }
        )+
    };
}
pub(crate) use pieces;

/// The fields `name`, `note` and `status`, which every kind of piece has.
pub fn name_and_note<T: DerefMut<Target = Base> + 'static>() -> [Field<T>; 3] {
    let rename = |piece: &mut T, name: String| piece.name = (!name.is_empty()).then(|| name.into());
    [
        Field::new("name", "Its name in full", |piece: &T| piece.title().to_owned(), rename),
        Field::new(
            "note",
            "Anything worth remembering",
            |piece: &T| piece.note.clone(),
            |piece, note| piece.note = note,
        )
        .of(Kind::Text)
        .advanced(),
        Field::new(
            "status",
            "Whether it is still in play",
            |piece: &T| piece.status,
            |piece, status| piece.status = status,
        )
        .advanced(),
    ]
}

/// The fields `strength` and `full`.
pub fn strength_fields<T: DerefMut<Target = Base> + 'static>(help: &'static str) -> [Field<T>; 2] {
    [
        Field::new(
            field_name::STRENGTH,
            help,
            |piece: &T| piece.strength,
            |piece, strength| piece.set_strength(strength),
        ),
        Field::new("full", "Its strength at the start", |piece: &T| piece.full, |piece, full| piece.full = full)
            .advanced(),
    ]
}

/// The field by which a piece belongs: `side=` for `None`, or else `in=` a piece of these kinds.
pub fn belonging<T: DerefMut<Target = Base> + 'static>(within: Option<&'static [&'static str]>) -> Field<T> {
    let field = match within {
        None => {
            Field::new(field_name::SIDE, "Whose it is", |piece: &T| piece.side.clone(), |piece, side| piece.side = side)
        }
        Some(_) => Field::new(
            field_name::IN,
            "What it belongs to",
            |piece: &T| piece.parent.clone(),
            |piece, parent| piece.parent = parent,
        ),
    };
    let mut field = field.required();
    field.param.kind = Kind::Piece(within.unwrap_or(kind::SIDE));
    field
}

impl<R: Tabletop> World<'_, R> {
    pub fn base(&self, id: &Id) -> Result<&Base, Refusal> {
        self.piece(id).map(|piece| &**piece).ok_or_else(|| Refusal::new(format!("there is no piece `{id}`")))
    }

    pub fn base_mut(&mut self, id: &Id) -> Result<&mut Base, Refusal> {
        self.piece_mut(id).map(|piece| &mut **piece)
    }

    /// A piece's display name, or else its id.
    pub fn title_of(&self, id: &Id) -> String {
        self.piece(id).map_or(id.as_str(), |piece| R::log_name(piece).unwrap_or(piece.title())).to_owned()
    }

    /// What the log calls a piece: its `log_name`, or else its [handle](Base::handle).
    pub fn handle_of(&self, id: &Id) -> String {
        self.piece(id).map_or(id.as_str(), |piece| R::log_name(piece).unwrap_or(piece.handle().as_str())).to_owned()
    }

    pub fn sides(&self) -> impl Iterator<Item = &Id> {
        self.pieces().filter(|piece| piece.is_of(&piece.id)).map(|side| &side.id)
    }

    /// The other side of a two-sided game.
    pub fn enemy_of(&self, side: &Id) -> Option<&Id> {
        self.sides().find(|other| *other != side)
    }

    /// The pieces that belong to a command or force.
    pub fn members<'w>(&'w self, parent: &'w Id) -> impl Iterator<Item = &'w R::Piece> {
        self.group(parent).filter(move |piece| piece.is_in(parent))
    }

    /// These pieces and all that belongs to them.
    pub fn with_members(&self, ids: &[Id]) -> Vec<&R::Piece> {
        let wanted: FxHashSet<&Id> = ids.iter().collect();
        let is_wanted = |piece: &&R::Piece| [&piece.id].into_iter().chain(&piece.parent).any(|id| wanted.contains(id));
        self.around(ids).filter(is_wanted).collect()
    }

    /// Edits each piece that `needs` it. The others stay out of the step's record.
    pub fn edit_each(&mut self, needs: impl Fn(&Base) -> bool, edit: impl Fn(&mut Base)) -> Result<(), Refusal> {
        let ids: Vec<Id> = self.pieces().filter(|piece| needs(piece)).map(|piece| piece.id.clone()).collect();
        ids.iter().try_for_each(|id| self.base_mut(id).map(&edit))
    }
}
