//! What the tests share.

mod program;
mod table;

pub use program::Program;
pub use table::Table;
