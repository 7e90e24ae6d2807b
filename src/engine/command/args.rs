//! A verb's arguments as a struct. One declaration gives its fields, its parameters and their names.

use std::fmt;

use super::{Param, Shown, Values, Written};
use crate::engine::{Kind, Typed, Value};

/// The arguments of a verb, as [`args!`] declares them.
pub trait Arguments: 'static {
    fn params() -> Vec<Param>;
    /// What a line leaves out is the type's default, so this reads a line that is half written too.
    fn read(values: &Values) -> Self;
}

/// For a verb that takes nothing.
impl Arguments for () {
    fn params() -> Vec<Param> {
        Vec::new()
    }

    fn read(_: &Values) -> Self {}
}

/// Declares a verb's arguments. Each field also gives a [`ParamName`] to match on, such as `FireArgs::range`.
///
/// ```text
/// args! {
///     struct FireArgs {
///         firer: Vec<Id> = Arg::piece(kind::UNIT, "Who fires"),
///         range: PerRow<Inches> = Arg::key("How far"),
///         cover: Option<Cover> = Arg::key("The target's cover"),
///         danger_close as "danger-close": bool = Arg::key("Friends are near").advanced(),
///     }
/// }
/// ```
///
/// A line may leave out an `Option`, a `bool`, and a `Vec` that is a key. It must give anything else.
macro_rules! args {
    ($(#[$meta:meta])* $visibility:vis struct $name:ident {
        $($field:ident $(as $word:literal)?: $type:ty = $arg:expr),+ $(,)?
    }) => {
        $(#[$meta])*
        $visibility struct $name {
            $(pub $field: $type,)+
        }

        #[allow(non_upper_case_globals, reason = "each is spelt as its field is")]
        impl $name {
            $(pub const $field: $crate::engine::ParamName<'static> =
                $crate::engine::ParamName::new([$($word,)? stringify!($field)][0]);)+
        }

        impl $crate::engine::Arguments for $name {
            fn params() -> Vec<$crate::engine::Param> {
                vec![$($crate::engine::Arg::declare::<$type>($arg, Self::$field)),+]
            }

            fn read(values: &$crate::engine::Values) -> Self {
                Self { $($field: values.read(Self::$field),)+ }
            }
        }
    };
}
pub(crate) use args;

/// The name of a parameter.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ParamName<'a>(&'a str);

impl<'a> ParamName<'a> {
    pub const fn new(name: &'a str) -> Self {
        Self(name)
    }

    pub const fn as_str(self) -> &'a str {
        self.0
    }
}

impl fmt::Display for ParamName<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(self.0)
    }
}

/// What a field's name and type do not say of its parameter.
pub struct Arg {
    param: Param,
    item: Option<Kind>,
    required: Option<bool>,
    takes_none: bool,
}

impl Arg {
    /// `name=value`
    pub fn key(help: &'static str) -> Self {
        Self { param: Param::key::<bool>("", help), item: None, required: None, takes_none: false }
    }

    /// A bare word.
    pub fn word(help: &'static str) -> Self {
        Self::key(help).with(|param| param.place = Written::Word)
    }

    /// All the bare words that are left.
    pub fn rest(help: &'static str) -> Self {
        Self::key(help).with(|param| param.place = Written::Rest).optional()
    }

    /// A bare word that names a piece of one of these kinds.
    pub fn piece(kinds: &'static [&'static str], help: &'static str) -> Self {
        Self::word(help).of(Kind::Piece(kinds))
    }

    /// Narrows what one item may be, such as an id to [`Kind::Piece`].
    pub fn of(self, item: Kind) -> Self {
        Self { item: Some(item), ..self }
    }

    /// The word `none` is accepted too, so the field is an `Option` or a `Vec`.
    pub fn or_none(self) -> Self {
        Self { takes_none: true, ..self }
    }

    pub fn required(self) -> Self {
        Self { required: Some(true), ..self }
    }

    /// A line may leave it out, and it is then its type's default.
    pub fn optional(self) -> Self {
        Self { required: Some(false), ..self }
    }

    pub fn advanced(self) -> Self {
        self.with(|param| param.shown = Shown::Advanced)
    }

    /// A player may not give it.
    pub fn umpire_only(self) -> Self {
        self.with(|param| param.is_umpire_only = true)
    }

    /// A player may name only his own pieces here, as in the verb's first parameter for pieces.
    pub fn own(self) -> Self {
        self.with(|param| param.names_own = true)
    }

    /// It is a key that names what the verb acts on, as a bare word would.
    pub fn target(self) -> Self {
        self.with(|param| param.is_target = true)
    }

    /// The keys that its picks may have in a dialog.
    pub fn keys(self, keys: &'static str) -> Self {
        self.with(|param| param.keys = keys)
    }

    fn with(mut self, change: impl FnOnce(&mut Param)) -> Self {
        change(&mut self.param);
        self
    }

    pub fn declare<T: Typed>(self, name: ParamName<'static>) -> Param {
        let (kind, is_required) = match T::kind() {
            Kind::OrNone(kind) => (*kind.clone(), kind.is_list() && self.param.place == Written::Word),
            kind => (kind.clone(), kind != Kind::Flag),
        };
        let kind = self.item.into_iter().fold(kind, Kind::with_item);
        Param {
            name: name.as_str().into(),
            kind: if self.takes_none { Kind::OrNone(Box::new(kind)) } else { kind },
            required: self.required.unwrap_or(is_required),
            per_row: T::IS_PER_ROW,
            ..self.param
        }
    }
}

/// One value for all the pieces of the verb's first parameter, or one for each.
#[derive(Clone, Debug)]
pub struct PerRow<T>(Vec<T>);

impl<T> PerRow<T> {
    /// `None` if the line gives no value.
    pub fn row(&self, row: usize) -> Option<&T> {
        self.0.get(row).or(self.0.first())
    }
}

impl<T> Default for PerRow<T> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<T: Typed> Typed for PerRow<T> {
    const IS_PER_ROW: bool = true;

    fn kind() -> Kind {
        Kind::List(Box::new(T::kind()))
    }

    fn to_value(&self) -> Value {
        self.0.to_value()
    }

    fn from_value(value: &Value) -> Option<Self> {
        Vec::from_value(value).map(Self)
    }
}
