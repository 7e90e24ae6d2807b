//! Galloper keeps a tabletop wargame: whose go it is, what to roll and why, and what it did.
//!
//! The library offers one function, [`main`]. Scripts and other programs use the subcommands and
//! their JSON, which `docs/subcommands.md` describes. `docs/architecture.md` is the guide to the code.

mod battle;
mod cli;
mod engine;
mod host;
mod opponent;
mod output;
mod store;
mod systems;
mod tui;
mod web;

/// The example of docs/adding-a-rule-set.md, which is built only for the tests that play it.
#[cfg(feature = "harness")]
#[path = "../docs/example/volley.rs"]
mod volley;

pub use cli::main;

/// The project's own tests and benchmarks reach in through here. It is no part of the public interface.
#[cfg(feature = "harness")]
#[doc(hidden)]
pub mod harness {
    pub static EXAMPLE: engine::System = engine::System::of::<crate::volley::Volley>();

    pub mod engine {
        pub use crate::engine::*;
    }
    pub mod opponent {
        pub use crate::opponent::*;
    }
    pub mod output {
        pub use crate::output::*;
    }
    pub mod store {
        pub use crate::store::*;
    }
    pub mod tui {
        pub use crate::tui::*;
    }
    pub mod web {
        pub use crate::web::*;
    }
}
