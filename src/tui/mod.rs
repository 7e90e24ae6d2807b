//! The screen. Nothing here names a system.

pub mod atlas;
pub mod builder;
