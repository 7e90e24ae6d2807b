//! Battles.

mod record;

pub use record::*;
