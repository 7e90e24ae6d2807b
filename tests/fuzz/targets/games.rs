//! Games that are made once, since making one takes far longer than playing an input.

use std::cell::RefCell;
use std::collections::HashMap;

use galloper::harness::engine::Game;
use galloper::harness::store::{Home, Options, ScenarioFile};

thread_local! {
    static GAMES: RefCell<HashMap<String, Box<dyn Game>>> = {
        let (home, options) = (Home::at("no such folder".as_ref()), Options { seed: Some(1), ..Options::default() });
        let game = |id: &str| ScenarioFile::find(&home, id).unwrap().game(&home, &options).unwrap();
        RefCell::new(home.listings().iter().map(|listing| (listing.id.clone(), game(&listing.id))).collect())
    };
}

/// Gives `play` the start of the game that the input's first line names, and the other lines.
pub fn with_game(input: &[u8], play: impl FnOnce(&mut dyn Game, std::str::Lines)) {
    let input = String::from_utf8_lossy(input);
    let mut lines = input.lines();
    GAMES.with_borrow_mut(|games| {
        if let Some(game) = lines.next().and_then(|id| games.get_mut(id)) {
            game.seek(0);
            play(game.as_mut(), lines);
        }
    });
}
