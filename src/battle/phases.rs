//! The names of the phases that are no system's own.

pub const SETUP: &str = "setup";
pub const CARD: &str = "card";
pub const END: &str = "end";
