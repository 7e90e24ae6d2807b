//! Named fields of pieces and settings. One declaration serves `add`, `set`, dialogs and views.

use std::rc::Rc;

use super::Param;
use crate::engine::{Kind, Lazy, Typed, Value, Variant, Word};

type Setter<T> = Rc<dyn Fn(&mut T, &Value)>;

pub struct Field<T> {
    pub param: Param,
    get: Rc<dyn Fn(&T) -> Value>,
    /// `None` for a field that only the rules change.
    set: Option<Setter<T>>,
    /// Whether such a thing has this field at all. A line may give it anyway.
    applies: Rc<dyn Fn(&T) -> bool>,
}

/// `field!(Unit.training, "training", "How well it is trained")` declares a plain struct field.
macro_rules! field {
    ($owner:ident $(.$path:ident)+, $name:expr, $help:expr) => {
        $crate::engine::Field::<$owner>::new($name, $help, |owner| Clone::clone(&owner$(.$path)+), |owner, value| owner$(.$path)+ = value)
    };
}
pub(crate) use field;

impl<T: 'static> Field<T> {
    pub fn new<V: Typed>(
        name: impl Into<Word>,
        help: impl Into<Word>,
        get: impl Fn(&T) -> V + 'static,
        set: impl Fn(&mut T, V) + 'static,
    ) -> Self {
        let set = move |owner: &mut T, value: &Value| {
            if let Some(value) = V::from_value(value) {
                set(owner, value);
            }
        };
        Self { set: Some(Rc::new(set)), ..Self::read_only(name, help, get) }
    }

    pub fn read_only<V: Typed>(name: impl Into<Word>, help: impl Into<Word>, get: impl Fn(&T) -> V + 'static) -> Self {
        Self {
            param: Param::key::<V>(name, help),
            get: Rc::new(move |owner| get(owner).to_value()),
            set: None,
            applies: Rc::new(|_| true),
        }
    }

    /// Narrows what may be typed, such as an id to [`Kind::Piece`].
    pub fn of(self, item: Kind) -> Self {
        Self { param: self.param.of(item), ..self }
    }

    /// `add` must give it.
    pub fn required(self) -> Self {
        Self { param: self.param.required(), ..self }
    }

    pub fn advanced(self) -> Self {
        Self { param: self.param.advanced(), ..self }
    }

    /// It says what sort of piece or game this is, so the force builder asks for it first and keeps it in sight.
    pub fn defining(self) -> Self {
        Self { param: Param { is_defining: true, ..self.param }, ..self }
    }

    /// Dialogs offer it only for what passes this test.
    pub fn only_if(self, applies: fn(&T) -> bool) -> Self {
        Self { applies: Rc::new(applies), ..self }
    }

    pub fn applies_to(&self, owner: &T) -> bool {
        (self.applies)(owner)
    }

    pub fn get(&self, owner: &T) -> Value {
        (self.get)(owner)
    }

    pub fn set(&self, owner: &mut T, value: &Value) {
        if let Some(set) = &self.set {
            set(owner, value);
        }
    }

    pub fn can_be_set(&self) -> bool {
        self.set.is_some()
    }

    /// The same field, on a whole of which `T` is a part.
    pub fn within<W: 'static>(self, part: fn(&W) -> Option<&T>, part_mut: fn(&mut W) -> Option<&mut T>) -> Field<W> {
        let Self { param, get, set, applies } = self;
        let lift = |set: Setter<T>| -> Setter<W> {
            Rc::new(move |whole, value| {
                if let Some(part) = part_mut(whole) {
                    set(part, value);
                }
            })
        };
        Field {
            param,
            get: Rc::new(move |whole| part(whole).map(|part| get(part)).unwrap_or_default()),
            set: set.map(lift),
            applies: Rc::new(move |whole| part(whole).is_some_and(|part| applies(part))),
        }
    }
}

/// A kind of piece, and its fields.
pub struct PieceKind<P> {
    pub name: &'static str,
    pub help: &'static str,
    pub fields: Rc<[Field<P>]>,
    /// What `add` starts from; `None` if only the rules make such pieces.
    pub fresh: Option<P>,
}

impl<P: 'static> PieceKind<P> {
    pub fn new<T: Variant<P> + Default>(help: &'static str, fields: impl IntoIterator<Item = Field<T>>) -> Self {
        let fields = fields.into_iter().map(|field| field.within(|piece| T::of(piece).map(Rc::as_ref), T::of_mut));
        Self { name: T::KIND, help, fields: fields.collect(), fresh: Some(T::default().into_piece()) }
    }

    pub fn never_added(self) -> Self {
        Self { fresh: None, ..self }
    }

    pub fn field(&self, name: &str) -> Option<&Field<P>> {
        self.fields.iter().find(|field| field.param.name == name)
    }

    /// Each field of a piece of this kind, by name.
    pub fn values(&self, piece: P) -> Lazy<Vec<(Word, Value)>> {
        let fields = self.fields.clone();
        Lazy::new(move || fields.iter().map(|field| (field.param.name.clone(), field.get(&piece))).collect())
    }

    pub(in crate::engine) fn spec(&self) -> KindSpec {
        let fields = self.fields.iter().filter(|field| field.can_be_set()).map(|field| field.param.clone());
        KindSpec { name: self.name, help: self.help, can_be_added: self.fresh.is_some(), fields: fields.collect() }
    }
}

/// A kind of piece, for those who do not know the system.
#[derive(Clone, Debug)]
pub struct KindSpec {
    pub name: &'static str,
    pub help: &'static str,
    pub can_be_added: bool,
    pub fields: Vec<Param>,
}
