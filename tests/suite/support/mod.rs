//! What the tests share.

pub mod case_files;
mod program;
mod random_player;
mod table;

pub use program::Program;
pub use random_player::RandomPlayer;
pub use table::Table;
