//! The screen, driven by its keys.

mod driver;

pub use driver::Driver;
