//! Screens that only look on: a second display that follows a save, and the replay. Neither writes or locks anything.

mod banner;
mod replay;
mod sight;
mod watch;

pub use replay::{demonstration, replay};
pub use watch::watch;
