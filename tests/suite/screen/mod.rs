//! The screen, driven by its keys.

mod amending;
mod budgets;
mod dialog;
mod driver;
mod game;
mod home;
mod robustness;
mod snapshots;
mod terminal;

pub use driver::Driver;
