//! The command language: lines as typed, verbs as declared, and the arguments that join them.

mod args;
mod bind;
mod dialog_cx;
mod field;
mod line;
mod spec;
mod values;
mod verb;

pub(crate) use args::args;
pub use args::{Arg, Arguments, ParamName, PerRow};
pub(super) use bind::{Binder, Bound};
pub use dialog_cx::DialogCx;
pub(super) use dialog_cx::RecentLines;
pub(crate) use field::field;
pub use field::{Field, KindSpec, PieceKind};
pub use line::Line;
pub use spec::{Authority, Fields, Param, Shown, Spec, Story, Written};
pub use values::{GivenFields, Values};
use verb::Procedure;
pub use verb::{Offer, Suggestion, Verb};
