//! What the tests share.

pub mod case_files;
mod program;
mod random_player;
mod test_game;

pub use program::Program;
pub use random_player::RandomPlayer;
pub use test_game::{TestGame, shipped_scenarios};
