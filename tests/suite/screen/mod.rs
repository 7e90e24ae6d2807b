//! The screen, driven by its keys.

mod amending;
mod budgets;
mod consoles;
mod desktop;
mod dialog;
mod driver;
mod fidelity;
mod game;
mod home;
mod reading;
mod robustness;
mod slips;
mod snapshots;
mod solo;
#[cfg(unix)]
mod terminal;

pub use driver::Driver;
