//! Dialogs that know nothing of games: a menu, a prompt, an offer and a page to read.

mod menu;
mod offer;
mod pager;
mod prompt;

pub use menu::Menu;
pub use offer::Offer;
pub use pager::Pager;
pub use prompt::Prompt;
