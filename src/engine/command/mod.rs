//! The command language: lines as typed, verbs as declared, and the arguments that join them.

mod args;
mod bind;
mod field;
mod line;
mod verb;

pub use args::Args;
pub(super) use bind::{Binder, Bound};
pub(crate) use field::field;
pub use field::{Field, KindSpec, PieceKind};
pub use line::Line;
pub use verb::{Fields, Offer, Param, Place, Shown, Spec, Suggestion, Verb};
