//! The only code that reads or writes game files.

mod balance;
mod campaign;
mod catalogue;
mod error;
mod files;
mod home;
mod journal;
mod links;
mod pages;
mod paths;
mod preferences;
mod reader;
pub mod roster;
mod scenario;
mod session;
mod sync;
mod trial;

pub use balance::Contest;
pub use campaign::{open_battle, resolve_battle, return_result};
pub use catalogue::{Listing, ListingKind, shipped, shipped_names};
pub use error::Error;
pub use files::{decode, free_path, is_ron, open_file, read_bytes, write_file, write_new};
pub use home::{Home, SavedGame, downloads};
pub use links::Links;
pub use pages::{PageKind, names_html, page_path, write_page};
pub use paths::{full_path, typed_path};
pub use preferences::{Characters, Preferences};
pub use reader::{Reader, Version, is_save, sample_game};
pub use scenario::{Options, ScenarioFile};
pub use session::Session;
#[cfg(all(unix, feature = "harness"))]
pub use sync::sync_plainly_if_refused;
pub use trial::trial;

pub use crate::systems::interruption_keys;
