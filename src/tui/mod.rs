//! The screen. Nothing here names a system.
//!
//! An [`App`] holds a stack of [`Screen`]s, and [`run`] connects it to the terminal.

mod alt_codes;
mod app;
pub mod atlas;
pub mod board;
pub mod builder;
mod context;
mod dialog;
pub mod display;
mod game;
mod home;
mod importer;
mod input;
mod key_bar;
mod open_game;
mod opposition;
mod pages;
mod paste;
mod popups;
mod screen;
mod terminal;
mod theme;
pub mod widgets;

#[cfg(feature = "harness")]
pub use alt_codes::AltCodes;
pub use app::App;
pub use context::Context;
pub use home::{open_files, open_save};
pub use input::Input;
pub use open_game::OpenGame;
#[cfg(feature = "harness")]
pub use paste::burst_text;
pub use screen::{Action, KeyHint, Screen};
pub use terminal::{check_terminal, run};
pub use theme::Theme;
