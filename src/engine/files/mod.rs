//! The RON texts that a game is made from. `store` fetches them; this module reads them.

mod outline;
mod scenario;
mod shelf;
mod source;

pub use scenario::{Campaign, Objective, Scenario, ScenarioSide};
pub use shelf::{Flaw, Shelf};
pub use source::{Fault, Source, from_record, to_record};
