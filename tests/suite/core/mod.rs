//! Tests of the engine, the store and the subcommands, and those that hold for every system.

mod amendments;
mod authority;
mod docs;
mod durability;
mod language;
mod layers;
mod limits;
mod platforms;
mod random_play;
mod scenarios;
mod secrets;
mod subcommands;
