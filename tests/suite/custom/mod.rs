//! Rules files: how they are found and read, and what is said of their mistakes.

mod files;
mod keys;
mod mistakes;
mod opponent;
mod sizes;
mod steps;
