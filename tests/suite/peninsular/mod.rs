//! The Peninsular campaign: what case files cannot say.

mod data;
mod handover;
mod long_game;
mod map;
