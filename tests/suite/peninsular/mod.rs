//! The Peninsular campaign: what case files cannot say.

mod by_message;
mod data;
mod handover;
mod long_game;
mod map;
