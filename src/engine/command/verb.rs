//! A verb: its declaration, its procedure, and what its dialog offers.

use std::any::TypeId;

use super::{Arguments, DialogCx, ParamName, Spec, Values};
use crate::engine::{Cx, Outcome, Pick, Rules, World};

/// A verb's procedure, with its arguments.
pub type Procedure<R> = Box<dyn Fn(&mut Cx<R>) -> Outcome>;

type Prepare<R> = Box<dyn Fn(&Values) -> Procedure<R>>;
type Suggest<R> = Box<dyn Fn(&DialogCx<R>, &Values, ParamName) -> Suggestion>;

pub struct Verb<R: Rules> {
    pub spec: Spec,
    pub(in crate::engine) offer: fn(&World<R>) -> Offer,
    pub(in crate::engine) prepare: Prepare<R>,
    pub(in crate::engine) suggest: Suggest<R>,
    pub(in crate::engine) args_type: TypeId,
    extend: fn(Spec, &R::Tables) -> Spec,
}

impl<R: Rules> Verb<R> {
    pub fn new<A: Arguments>(spec: Spec, run: fn(&mut Cx<R>, &A) -> Outcome) -> Self {
        Self::with_dialog(spec, run, |_, _, _| Suggestion::default())
    }

    /// `suggest` gives a dialog the choices and the likely value of one parameter, from the arguments so far.
    pub fn with_dialog<A: Arguments>(
        mut spec: Spec,
        run: fn(&mut Cx<R>, &A) -> Outcome,
        suggest: fn(&DialogCx<R>, &A, ParamName) -> Suggestion,
    ) -> Self {
        spec.params.splice(..0, A::params());
        Self {
            spec,
            offer: |_| Offer::Available,
            prepare: Box::new(move |values| {
                let args = A::read(values);
                Box::new(move |cx| run(cx, &args))
            }),
            suggest: Box::new(move |dialog, values, param| suggest(dialog, &A::read(values), param)),
            args_type: TypeId::of::<A>(),
            extend: |spec, _| spec,
        }
    }

    /// Lets a game's own tables give the verb further keys, which its rule reads with [`Cx::given`].
    pub fn extended(self, extend: fn(Spec, &R::Tables) -> Spec) -> Self {
        Self { extend, ..self }
    }

    pub(in crate::engine) fn for_tables(self, tables: &R::Tables) -> Self {
        Self { spec: (self.extend)(self.spec, tables), ..self }
    }

    /// Says how the screen should offer the verb just now. A typed line is never held to it.
    pub fn offered(self, offer: fn(&World<R>) -> Offer) -> Self {
        Self { offer, ..self }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Offer {
    /// This game's forces or period have no use for it.
    Hidden,
    /// It cannot be used now, for this reason.
    Disabled(String),
    Available,
    /// It belongs to this moment of the turn, so it goes on the key bar.
    Timely,
}

impl Offer {
    /// Disabled for this reason, unless `possible`.
    pub fn provided(self, possible: bool, reason: &str) -> Self {
        if possible || self == Self::Hidden { self } else { Self::Disabled(reason.to_owned()) }
    }

    pub fn shown_if(useful: bool) -> Self {
        if useful { Self::Available } else { Self::Hidden }
    }

    pub fn timely_if(timely: bool) -> Self {
        if timely { Self::Timely } else { Self::Available }
    }
}

/// What a dialog should offer for one parameter.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Suggestion {
    /// The choices worth offering, likeliest first. Left empty, all that the kind allows are filled in.
    pub picks: Vec<Pick>,
    /// The value to start from. For the rows of a dialog it is those that start ticked, with commas.
    pub default: Option<String>,
    /// The parameter means nothing with these arguments, so the dialog leaves it out.
    pub irrelevant: bool,
    /// With these arguments the line cannot do without it, so the dialog asks for it.
    pub required: bool,
}

impl Suggestion {
    pub fn among(picks: impl IntoIterator<Item = Pick>) -> Self {
        Self { picks: picks.into_iter().collect(), ..Self::default() }
    }

    pub fn relevant_if(relevant: bool) -> Self {
        Self { irrelevant: !relevant, ..Self::default() }
    }

    pub fn starting_at(self, default: Option<impl ToString>) -> Self {
        Self { default: default.map(|value| value.to_string()), ..self }
    }
}
