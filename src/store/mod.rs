//! The only code that reads or writes game files.

mod campaign;
mod catalogue;
mod error;
mod files;
mod home;
mod journal;
mod pages;
mod reader;
pub mod roster;
mod scenario;
mod session;
mod trial;

pub use campaign::{open_battle, return_result};
pub use catalogue::{Listing, ListingKind, shipped, shipped_names};
pub use error::Error;
pub use files::{decode, free_path, is_ron, read_bytes, typed_path, write_file, write_new};
pub use home::{Home, SavedGame, downloads};
pub use pages::{PageKind, dispatch_path, names_html, write_page};
pub use reader::{Reader, is_save, sample_game};
pub use scenario::{Options, ScenarioFile};
pub use session::Session;
pub use trial::trial;

pub use crate::systems::interruption_keys;
