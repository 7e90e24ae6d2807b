//! The values that lines carry, pieces show and procedures report, and their Rust types.

use std::borrow::Cow;
use std::collections::BTreeSet;
use std::fmt;

use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::{Id, Inches};

/// A name that is usually in the program, and sometimes from a file.
pub type Word = Cow<'static, str>;

#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub enum Value {
    #[default]
    Nothing,
    Flag(bool),
    Whole(i64),
    Inches(Inches),
    Word(Word),
    Id(Id),
    List(Vec<Value>),
}

impl Value {
    /// A list's items; any other value is a list of one, and nothing is a list of none.
    pub fn items(&self) -> &[Self] {
        match self {
            Self::Nothing => &[],
            Self::List(items) => items,
            one => std::slice::from_ref(one),
        }
    }
}

/// Prints as it would be typed in a line.
impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Nothing => f.write_str("none"),
            Self::List(items) if items.is_empty() => f.write_str("none"),
            Self::Flag(flag) => f.write_str(if *flag { "yes" } else { "no" }),
            Self::Whole(number) => number.fmt(f),
            Self::Inches(inches) => inches.fmt(f),
            Self::Word(word) => word.fmt(f),
            Self::Id(id) => id.fmt(f),
            Self::List(items) => items.iter().format(",").fmt(f),
        }
    }
}

/// What may be typed for a parameter or a field.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Kind {
    Flag,
    Whole,
    /// A whole number that may be below 0.
    Signed,
    Inches,
    /// A distance, or one of these words for a band.
    InchesOr(&'static [&'static str]),
    Choice(Vec<Word>),
    /// A display name.
    Name,
    Text,
    /// Any one word; the procedure judges it.
    Word,
    /// The id of a piece that the line makes.
    NewId,
    /// The id of a piece of one of these kinds; [`PIECE`](super::PIECE) stands for any.
    /// With [`BLIND`](super::BLIND) among them, the line may be played on a blind in public.
    Piece(&'static [&'static str]),
    /// What players counted on their own dice, or `_` where they give faces instead.
    Count,
    List(Box<Kind>),
    /// `none` is accepted too.
    OrNone(Box<Kind>),
}

impl Kind {
    /// The kind of one item, under any list or `none`.
    pub fn item(&self) -> &Self {
        match self {
            Self::List(inner) | Self::OrNone(inner) => inner.item(),
            item => item,
        }
    }

    pub fn is_list(&self) -> bool {
        match self {
            Self::OrNone(inner) => inner.is_list(),
            other => matches!(other, Self::List(_)),
        }
    }

    pub(super) fn with_item(self, item: Self) -> Self {
        match self {
            Self::List(inner) => Self::List(Box::new(inner.with_item(item))),
            Self::OrNone(inner) => Self::OrNone(Box::new(inner.with_item(item))),
            _ => item,
        }
    }
}

/// A Rust type that can be typed in a line and shown in a view.
pub trait Typed: Sized {
    /// See [`PerRow`](super::PerRow).
    const IS_PER_ROW: bool = false;

    fn kind() -> Kind;
    fn to_value(&self) -> Value;
    fn from_value(value: &Value) -> Option<Self>;
}

impl<T: Typed> From<T> for Value {
    fn from(typed: T) -> Self {
        typed.to_value()
    }
}

impl From<&'static str> for Value {
    fn from(word: &'static str) -> Self {
        Self::Word(word.into())
    }
}

macro_rules! typed {
    ($type:ty, $kind:ident, |$this:ident| $to:expr, $pattern:pat => $from:expr) => {
        impl Typed for $type {
            fn kind() -> Kind {
                Kind::$kind
            }
            fn to_value(&self) -> Value {
                let $this = self;
                $to
            }
            fn from_value(value: &Value) -> Option<Self> {
                if let $pattern = value { $from } else { None }
            }
        }
    };
}

typed!(bool, Flag, |flag| Value::Flag(*flag), Value::Flag(flag) => Some(*flag));
typed!(u32, Whole, |n| Value::Whole((*n).into()), Value::Whole(n) => (*n).try_into().ok());
typed!(i32, Whole, |n| Value::Whole((*n).into()), Value::Whole(n) => (*n).try_into().ok());
typed!(i64, Signed, |n| Value::Whole(*n), Value::Whole(n) => Some(*n));
typed!(Inches, Inches, |inches| Value::Inches(*inches), Value::Inches(inches) => Some(*inches));
typed!(Id, Word, |id| Value::Id(id.clone()), Value::Id(id) => Some(id.clone()));
typed!(String, Name, |text| Value::Word(text.clone().into()), Value::Word(text) => Some(text.to_string()));

impl<T: Typed> Typed for Option<T> {
    fn kind() -> Kind {
        Kind::OrNone(Box::new(T::kind()))
    }
    fn to_value(&self) -> Value {
        self.as_ref().map_or(Value::Nothing, T::to_value)
    }
    fn from_value(value: &Value) -> Option<Self> {
        if *value == Value::Nothing { Some(None) } else { T::from_value(value).map(Some) }
    }
}

macro_rules! typed_collection {
    ($collection:ident $(, $bound:ident)?) => {
        impl<T: Typed $(+ $bound)?> Typed for $collection<T> {
            fn kind() -> Kind {
                Kind::OrNone(Box::new(Kind::List(Box::new(T::kind()))))
            }
            fn to_value(&self) -> Value {
                Value::List(self.iter().map(T::to_value).collect())
            }
            fn from_value(value: &Value) -> Option<Self> {
                value.items().iter().map(T::from_value).collect()
            }
        }
    };
}

typed_collection!(Vec);
typed_collection!(BTreeSet, Ord);

/// Declares an enum whose variants are words of the command language. The first is the default.
///
/// Files spell a variant as Rust does (`PointBlank`); lines and views use its word (`point-blank`).
macro_rules! words {
    ($(#[$meta:meta])* $visibility:vis enum $name:ident {
        $(#[$first_meta:meta])* $first:ident = $first_word:literal
        $(, $(#[$variant_meta:meta])* $variant:ident = $word:literal)* $(,)?
    }) => {
        $(#[$meta])*
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, serde::Serialize, serde::Deserialize)]
        $visibility enum $name {
            #[default]
            $(#[$first_meta])* $first,
            $($(#[$variant_meta])* $variant,)*
        }

        impl $name {
            pub const ALL: &'static [Self] = &[Self::$first $(, Self::$variant)*];

            pub const fn word(self) -> &'static str {
                match self {
                    Self::$first => $first_word,
                    $(Self::$variant => $word,)*
                }
            }

            pub fn from_word(word: &str) -> Option<Self> {
                Self::ALL.iter().copied().find(|variant| variant.word() == word)
            }
        }

        impl std::fmt::Display for $name {
            fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
                f.pad(self.word())
            }
        }

        impl $crate::engine::Typed for $name {
            fn kind() -> $crate::engine::Kind {
                $crate::engine::Kind::Choice(Self::ALL.iter().map(|variant| variant.word().into()).collect())
            }
            fn to_value(&self) -> $crate::engine::Value {
                self.word().into()
            }
            fn from_value(value: &$crate::engine::Value) -> Option<Self> {
                if let $crate::engine::Value::Word(word) = value { Self::from_word(word) } else { None }
            }
        }
    };
}
pub(crate) use words;
