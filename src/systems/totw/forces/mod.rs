//! Building forces: the fields of each piece, what `add` and `set` complete, and what an enemy may see of them.

mod blanks;
mod edit;
mod fields;
mod secrets;
mod templates;

pub use blanks::blank_allowance;
pub use edit::{edited, removing};
pub use fields::kinds;
pub use secrets::{mask, redact};
pub use templates::templates;
