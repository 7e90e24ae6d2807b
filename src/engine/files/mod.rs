//! The RON texts that a game is made from. `store` fetches them; this module reads them.

mod loader;
mod outline;
mod scenario;
mod source;

pub use loader::{DataFault, TableLoader};
pub use scenario::{Campaign, Objective, Scenario, ScenarioSide, Victory};
pub use source::{Fault, Source, from_record, to_file, to_record};
