//! The screen. Nothing here names a system.

pub mod atlas;
pub mod builder;
mod context;
pub mod display;
mod input;
mod screen;
mod table;
mod theme;
pub mod widgets;

pub use context::Context;
pub use input::Input;
pub use screen::{Action, KeyHint, Screen};
pub use table::Table;
pub use theme::Theme;
