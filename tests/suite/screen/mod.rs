//! The screen, driven by its keys.

mod dialog;
mod driver;
mod game;
mod home;
mod robustness;
mod terminal;

pub use driver::Driver;
