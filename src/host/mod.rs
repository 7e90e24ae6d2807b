//! What stands between the people and the save: dialogs as data, and the moves that come from phones.
//!
//! The screen and the pages only draw what is here.

pub mod dialog;
mod inbox;
pub mod phone;

pub use inbox::{Inbox, Reply, Request, let_galloper_play};
