mod battle;
mod engine;
mod systems;
