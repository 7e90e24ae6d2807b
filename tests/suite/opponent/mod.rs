//! Galloper as a player, and the balance of scenarios.

mod balance;
mod fairness;
mod tactics;

use std::path::Path;

use galloper::harness::engine::Id;
use galloper::harness::opponent::{self, Decision, Sort, Style, Weights};
use galloper::harness::store::{Home, Options};

use crate::support::TestGame;

fn weights() -> Weights {
    Home::at(Path::new("no such folder")).weights().unwrap()
}

/// A game in which Galloper plays a side.
fn solo(scenario: &str, side: &str, seed: u64) -> TestGame {
    let settings = vec![("opponent".to_owned(), side.to_owned())];
    TestGame::with(scenario, &Options { seed: Some(seed), settings, ..Options::default() })
}

fn decision(game: &TestGame, side: &str) -> Option<Decision> {
    opponent::decide(game.game.as_ref(), &Id::new(side), Style::Best, &weights())
}

/// Plays all that a side has to do just now, short of ending its go, and returns each line with its reason.
fn play_go(game: &mut TestGame, side: &str) -> Vec<(String, String)> {
    let mut played = Vec::new();
    while let Some(decision) = decision(game, side).filter(|decision| decision.sort != Sort::End) {
        decision.play(|mv| game.game.play(mv)).unwrap();
        played.push((decision.mv.text(), decision.mv.reason));
        assert!(played.len() < 200, "the go does not end: {played:?}");
    }
    played
}

fn lines(played: &[(String, String)]) -> Vec<&str> {
    played.iter().map(|(line, _)| line.as_str()).collect()
}
