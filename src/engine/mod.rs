//! What every game needs and no game defines: dice, command lines, steps, history and views.
//!
//! Nothing here touches a terminal, a file or a clock.

mod audience;
mod command;
mod cx;
mod dice;
mod edits;
mod files;
mod game;
mod ground;
mod id;
mod inches;
pub mod limits;
mod moves;
mod position;
mod profile;
mod record;
mod refusal;
mod rules;
mod settings;
mod situation;

pub mod text;
mod value;
mod view;
pub(crate) mod work;
mod world;

pub use audience::{Audience, Viewer};
pub use command::*;
pub use cx::Cx;
pub use dice::*;
pub use files::*;
pub use game::*;
pub use ground::*;
pub use id::Id;
pub use inches::Inches;
pub use moves::{Author, Move};
pub use position::Position;
pub use profile::{Profile, Stat, TableChanges, WeaponProfile};
pub use record::{Entry, Logged, Luck, Seen, Tone};
pub use refusal::{Asking, NotPlayed, Outcome, Refusal, Then};
pub use rules::{Allowance, BLIND, Data, GamePiece, PIECE, Referee, Rules, Setup, Template, Variant};
pub use settings::{CommonSettings, PlayerDice};
pub use situation::*;
pub(crate) use value::words;
pub use value::{Kind, Typed, Value, Word};
pub use view::*;
pub use world::World;

/// Lets saved records leave out every field that holds its default.
pub fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}
