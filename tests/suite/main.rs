//! Every test that is not a case file. One binary, so that it is linked once.

mod atlas;
mod core;
mod custom;
mod ground;
mod island;
mod mud;
mod opponent;
mod pages;
mod peninsular;
mod screen;
mod setup;
mod simon;
mod support;
mod tin;
mod totw;
